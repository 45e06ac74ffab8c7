package engine

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"io"

	"github.com/dustin/go-humanize"
)

// maxPart bounds what is held in memory at once: a table, or a block that cannot be streamed.
const maxPart = 256 << 20

var errTooLarge = Unreadable(fmt.Sprintf("a table or block in it has over %s: %s", humanize.IBytes(maxPart), DumpInstead))

var le, be = binary.LittleEndian, binary.BigEndian

// A file is what a format's reader works on.
type file struct {
	*io.SectionReader
	name   string // without its folder, in lower case
	sink   Sink
	codecs *codecs
}

// metered makes each read count, so that entries which overlap cannot multiply the work unseen.
func (f *file) metered(content *io.SectionReader) *io.SectionReader {
	return io.NewSectionReader(meter{content, f.sink}, 0, content.Size())
}

type meter struct {
	content io.ReaderAt
	sink    Sink
}

func (m meter) ReadAt(p []byte, at int64) (int, error) {
	n, err := m.content.ReadAt(p, at)
	if overspent := m.sink.Spend(n); overspent != nil {
		return 0, overspent
	}
	return n, err
}

func (f *file) companion(name string) (*io.SectionReader, error) {
	content, err := f.sink.Companion(name)
	if err != nil {
		return nil, err
	}
	return f.metered(content), nil
}

// survive reports a fault in one part of the file. It returns nil if the rest may be read.
func (f *file) survive(name string, err error) error {
	if err == nil {
		return nil
	}
	return f.sink.Failed(name, err)
}

// search unpacks a block for the sink.
func (f *file) search(name string, b block) error {
	plain, err := f.unpack(b)
	if err != nil {
		return err
	}
	return f.sink.Search(name, plain)
}

// An extent is a run of bytes that a file claims to have.
type extent struct {
	in       *io.SectionReader
	at, size int64
}

func (f *file) extent(at, size int64) extent { return extent{f.SectionReader, at, size} }

func inMemory(data []byte) extent {
	size := int64(len(data))
	return extent{io.NewSectionReader(bytes.NewReader(data), 0, size), 0, size}
}

func (e extent) open() (*io.SectionReader, error) {
	if e.at < 0 || e.size < 0 || e.at > e.in.Size() || e.size > e.in.Size()-e.at {
		return nil, io.ErrUnexpectedEOF
	}
	return io.NewSectionReader(e.in, e.at, e.size), nil
}

func (e extent) bytes() ([]byte, error) {
	content, err := e.open()
	if err != nil {
		return nil, err
	}
	if e.size > maxPart {
		return nil, errTooLarge
	}
	data := make([]byte, e.size)
	_, err = io.ReadFull(content, data)
	return data, err
}

// fields reads an extent as little-endian fields.
func (e extent) fields() *fields {
	data, err := e.bytes()
	return &fields{data: data, order: le, err: err}
}

// upTo returns what the file has of size bytes at a position, for a header of varying length.
func (f *file) upTo(at, size int64) extent { return f.extent(at, min(size, f.Size()-at)) }

// fields reads a header or a table in order. After the first error it gives zeros, so a run of
// reads needs one check of err at its end.
type fields struct {
	data  []byte
	at    int
	order binary.ByteOrder
	err   error
}

func fieldsOf(data []byte, order binary.ByteOrder) *fields { return &fields{data: data, order: order} }

func (r *fields) left() int { return len(r.data) - r.at }

func (r *fields) take(size int64) []byte {
	if r.err == nil && (size < 0 || size > int64(r.left())) {
		r.err = io.ErrUnexpectedEOF
	}
	if r.err != nil {
		return nil
	}
	r.at += int(size)
	return r.data[r.at-int(size) : r.at]
}

func (r *fields) number(size int64) []byte {
	if data := r.take(size); data != nil {
		return data
	}
	return make([]byte, size)
}

func (r *fields) u8() uint8   { return r.number(1)[0] }
func (r *fields) u16() uint16 { return r.order.Uint16(r.number(2)) }
func (r *fields) u32() uint32 { return r.order.Uint32(r.number(4)) }

// size32 and size64 read a size or an offset.
func (r *fields) size32() int64 { return int64(r.u32()) }
func (r *fields) size64() int64 { return int64(r.order.Uint64(r.number(8))) }

// count reads how many elements follow, each of which has at least the given size.
func (r *fields) count(elementSize int64) int {
	n := r.size32()
	if r.err == nil && n*elementSize > int64(r.left()) {
		r.err = io.ErrUnexpectedEOF
	}
	if r.err != nil {
		return 0
	}
	return int(n)
}

// array reads a count and that many elements.
func (r *fields) array(elementSize int64) []byte { return r.take(r.size32() * elementSize) }

func (r *fields) align(to int) { r.take(int64(-r.at & (to - 1))) }

func (r *fields) cString() string {
	if r.err != nil {
		return ""
	}
	text := r.take(int64(bytes.IndexByte(r.data[r.at:], 0)))
	r.take(1)
	return string(text)
}

// word returns the little-endian word at a position of a file's head, or 0 past its end.
func word(head []byte, at int) uint32 {
	if at+4 > len(head) {
		return 0
	}
	return le.Uint32(head[at:])
}

func hasMagic(head []byte, magic string) bool { return bytes.HasPrefix(head, []byte(magic)) }
