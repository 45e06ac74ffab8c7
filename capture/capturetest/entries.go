package capturetest

import (
	"bytes"
	"compress/zlib"
	"encoding/binary"
	"hash/crc32"
	"io"
	"slices"
)

// An Entry is one entry of a Fossilize archive, for a test to damage or forge.
type Entry struct {
	Name    string // 24 hex digits of its tag, and 16 of its hash
	Payload []byte // decompressed
}

// Tag is the last digit of the entry's tag, such as '4' for a module.
func (e Entry) Tag() byte { return e.Name[tagDigits-1] }

// Hash is the label that other entries know it by.
func (e Entry) Hash() string { return e.Name[tagDigits:] }

const (
	archiveHeader         = "\x81FOSSILIZEDB\x00\x00\x00\x06"
	tagDigits, nameDigits = 24, 40
	rawFormat             = 1
)

// Split returns the entries of an archive, which must be sound.
func Split(archive []byte) (entries []Entry) {
	const headerSize = nameDigits + 16
	for rest := archive[len(archiveHeader):]; len(rest) > 0; {
		size, format := binary.LittleEndian.Uint32(rest[nameDigits:]), binary.LittleEndian.Uint32(rest[nameDigits+4:])
		payload := rest[headerSize:][:size]
		if format != rawFormat {
			payload = inflate(payload)
		}
		entries = append(entries, Entry{string(rest[:nameDigits]), slices.Clone(payload)})
		rest = rest[headerSize+size:]
	}
	return entries
}

func inflate(stored []byte) []byte {
	r, err := zlib.NewReader(bytes.NewReader(stored))
	if err != nil {
		panic(err)
	}
	payload, err := io.ReadAll(r)
	if err != nil {
		panic(err)
	}
	return payload
}

// Join returns an archive of entries, which it does not compress.
func Join(entries []Entry) []byte {
	archive := []byte(archiveHeader)
	for _, e := range entries {
		archive = append(archive, e.Name...)
		for _, word := range []uint32{uint32(len(e.Payload)), rawFormat, crc32.ChecksumIEEE(e.Payload), uint32(len(e.Payload))} {
			archive = binary.LittleEndian.AppendUint32(archive, word)
		}
		archive = append(archive, e.Payload...)
	}
	return archive
}

// Relabel gives each entry of an archive the hash of the one in its place in another.
func Relabel(archive, like []byte) []byte {
	entries := Split(archive)
	for i, other := range Split(like) {
		old := entries[i].Hash()
		entries[i].Name = other.Name
		for j := range entries {
			entries[j].Payload = bytes.ReplaceAll(entries[j].Payload, []byte(old), []byte(other.Hash()))
		}
	}
	return Join(entries)
}
