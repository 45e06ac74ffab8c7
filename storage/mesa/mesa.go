// Package mesa reads and writes the single-file form of Mesa's shader cache, which is also the
// form of the read-only caches that Mesa takes beside its own.
//
// A database is two files. After a magic number, each is a run of records: a key in 40 hex digits,
// a header of four 32-bit numbers (size, compression, checksum, size again), and a payload. In
// NAME.foz the payload is a cache item. In NAME_idx.foz it is the offset of that item's header.
package mesa

import (
	"bytes"
	"encoding/binary"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
)

// The files of a database are its name with these.
const (
	DataSuffix  = ".foz"
	IndexSuffix = "_idx.foz"
)

const (
	magic        = "\x81FOSSILIZEDB\x00\x00\x00\x06"
	uncompressed = 1
	// noChecksum is not checked. An item has one of its own, which Mesa checks on every read.
	noChecksum = 0

	// KeySize is how much of a key a database keeps, whichever hash Mesa made it with.
	KeySize    = 20
	nameSize   = 2 * KeySize
	headerSize = 16
)

var le = binary.LittleEndian

// An Entry is a key, and then the item that the driver stored under it. Only that driver can read
// the item, which starts with the driver's build and the GPU's name.
type Entry []byte

// Key returns the entry's key. The entry must have one.
func (e Entry) Key() [KeySize]byte { return [KeySize]byte(e) }

var errCut = errors.New("the driver's cache is cut short, as by a full disk")

// Parse returns the entries of a database's data file.
func Parse(data []byte) ([]Entry, error) {
	if len(data) < len(magic) {
		return nil, errCut
	}
	data, ok := bytes.CutPrefix(data, []byte(magic))
	if !ok {
		return nil, errors.New("the driver's cache has an unknown format")
	}
	var entries []Entry
	for len(data) > 0 {
		if len(data) < nameSize+headerSize {
			return nil, errCut
		}
		name, header, rest := data[:nameSize], data[nameSize:], data[nameSize+headerSize:]
		size := le.Uint32(header)
		if uint64(size) > uint64(len(rest)) {
			return nil, errCut
		}
		key, err := hex.AppendDecode(nil, name)
		if err != nil || le.Uint32(header[4:]) != uncompressed {
			return nil, fmt.Errorf("entry %d of the driver's cache has an unknown format", len(entries)+1)
		}
		entries = append(entries, append(key, rest[:size]...))
		data = rest[size:]
	}
	return entries, nil
}

// A Writer streams a database's data file, and keeps its index in memory.
type Writer struct {
	out    io.Writer
	size   uint64
	index  []byte
	record []byte
}

// NewWriter starts a data file.
func NewWriter(out io.Writer) (*Writer, error) {
	_, err := io.WriteString(out, magic)
	return &Writer{out: out, size: uint64(len(magic)), index: []byte(magic)}, err
}

// Add writes an entry.
func (w *Writer) Add(e Entry) error {
	w.index = appendRecord(w.index, e.Key(), le.AppendUint64(nil, w.size+nameSize))
	w.record = appendRecord(w.record[:0], e.Key(), e[KeySize:])
	w.size += uint64(len(w.record))
	_, err := w.out.Write(w.record)
	return err
}

// Index returns the index file of what has been added.
func (w *Writer) Index() []byte { return w.index }

func appendRecord(dst []byte, key [KeySize]byte, payload []byte) []byte {
	dst = hex.AppendEncode(dst, key[:])
	for _, field := range []uint32{uint32(len(payload)), uncompressed, noChecksum, uint32(len(payload))} {
		dst = le.AppendUint32(dst, field)
	}
	return append(dst, payload...)
}
