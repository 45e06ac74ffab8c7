package engine

import (
	"bufio"
	"bytes"
	"compress/bzip2"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zlib"
	"github.com/klauspost/compress/zstd"
	"github.com/pierrec/lz4/v4"
	"github.com/ulikunitz/xz/lzma"
)

// A method is a way to compress a block, by its name in lower case. Unreal's files spell it out.
type method string

const (
	methodStored method = ""
	methodLZ4    method = "lz4"  // a bare block
	methodLZMA   method = "lzma" // five bytes of properties, then the stream
	methodZlib   method = "zlib"
	methodGzip   method = "gzip"
	methodZstd   method = "zstd"
	methodBzip2  method = "bzip2"
	methodOodle  method = "oodle"
)

const (
	lzmaPropertiesSize = 5
	lz4MaxExpansion    = 255
	// unknownSize stands for a plain size that the format does not record.
	unknownSize = -1
	// maxUnknownSize is twice the largest shader. Unreal ends a group of them at 1 MiB.
	maxUnknownSize = 32 << 20
)

var errWrongSize = errors.New("a block does not unpack to its stated size")

// A block is bytes that are compressed as one.
type block struct {
	stored    extent
	method    method
	plainSize int64
}

func storedBlock(e extent) block { return block{e, methodStored, e.size} }

// codecs holds what is costly to make for each of a hundred thousand small blocks.
type codecs struct {
	zstd         *zstd.Decoder
	dictionaries map[uint32][]byte // for zstd, by id
	scratch      []byte
}

func (c *codecs) close() {
	if c.zstd != nil {
		c.zstd.Close()
		c.zstd = nil
	}
}

// unpack returns a block's plain bytes.
func (f *file) unpack(b block) (io.Reader, error) {
	stored, err := b.stored.open()
	if err != nil {
		return nil, err
	}
	var plain io.Reader
	switch b.method {
	case methodStored:
		plain = stored
	case methodLZ4, methodZstd:
		plain, err = f.unpackWhole(b)
	case methodLZMA:
		plain, err = f.openLZMA(stored, b.plainSize)
	case methodZlib:
		plain, err = zlib.NewReader(stored)
	case methodGzip:
		plain, err = gzip.NewReader(stored)
	case methodBzip2:
		plain = bzip2.NewReader(stored)
	case methodOodle:
		err = errOodle
	default:
		err = Unreadable(fmt.Sprintf("the compression method %q is not known: %s", b.method, DumpInstead))
	}
	return &unpacked{plain, b.plainSize, f.sink}, err
}

// An unpacked stream is held to its stated size and to the sink's bounds.
type unpacked struct {
	plain io.Reader
	left  int64
	sink  Sink
}

func (u *unpacked) Read(p []byte) (int, error) {
	n, err := u.plain.Read(p)
	if overspent := u.sink.Spend(n); overspent != nil {
		return 0, overspent
	}
	if u.left == unknownSize {
		return n, err
	}
	if int64(n) > u.left || err == io.EOF && int64(n) < u.left {
		return 0, errWrongSize
	}
	u.left -= int64(n)
	return n, err
}

// unpackWhole serves the methods whose decoders work in memory.
func (f *file) unpackWhole(b block) (io.Reader, error) {
	stored, err := b.stored.bytes()
	if err != nil {
		return nil, err
	}
	var plain []byte
	if b.method == methodLZ4 {
		plain, err = f.codecs.unpackLZ4(stored, b.plainSize)
	} else {
		plain, err = f.codecs.unpackZstd(stored)
	}
	if err != nil {
		return nil, err
	}
	return bytes.NewReader(plain), f.sink.Spend(len(plain))
}

func (c *codecs) unpackLZ4(stored []byte, plainSize int64) ([]byte, error) {
	if plainSize > maxPart {
		return nil, errTooLarge
	}
	room := plainSize
	if plainSize == unknownSize {
		room = maxUnknownSize
	}
	room = min(room, lz4MaxExpansion*int64(len(stored)))
	// The size is only a claim so far, so it costs no allocation of its own.
	c.scratch = slices.Grow(c.scratch[:0], int(room))
	n, err := lz4.UncompressBlock(stored, c.scratch[:room])
	if err != nil {
		return nil, err
	}
	if plainSize != unknownSize && int64(n) != plainSize {
		return nil, errWrongSize
	}
	return bytes.Clone(c.scratch[:n]), nil
}

func (c *codecs) unpackZstd(stored []byte) (plain []byte, err error) {
	if c.zstd == nil {
		dictionaries := zstd.WithDecoderDicts(slices.Collect(maps.Values(c.dictionaries))...)
		c.zstd, err = zstd.NewReader(nil, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxMemory(maxPart), dictionaries)
		if err != nil {
			return nil, err
		}
	}
	plain, err = c.zstd.DecodeAll(stored, nil)
	if errors.Is(err, zstd.ErrUnknownDictionary) {
		return nil, errNoDictionary
	}
	return plain, err
}

func (f *file) openLZMA(stored io.Reader, plainSize int64) (io.Reader, error) {
	var properties [lzmaPropertiesSize]byte
	if _, err := io.ReadFull(stored, properties[:]); err != nil {
		return nil, err
	}
	window := LZMAWindow(properties[:], uint64(plainSize))
	if window > maxPart {
		return nil, errTooLarge
	}
	if err := f.sink.Spend(int(window)); err != nil {
		return nil, err
	}
	return NewLZMAReader(properties[:], uint64(plainSize), stored)
}

// LZMAWindow returns the memory that NewLZMAReader would take.
func LZMAWindow(properties []byte, plainSize uint64) uint64 {
	return min(uint64(le.Uint32(properties[1:])), plainSize)
}

// NewLZMAReader reads an LZMA stream whose five bytes of properties and size are kept apart from it.
func NewLZMAReader(properties []byte, plainSize uint64, stream io.Reader) (io.Reader, error) {
	header := le.AppendUint32([]byte{properties[0]}, uint32(LZMAWindow(properties, plainSize)))
	header = le.AppendUint64(header, plainSize)
	return lzma.NewReader(bufio.NewReader(io.MultiReader(bytes.NewReader(header), stream)))
}
