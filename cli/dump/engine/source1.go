package engine

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"
)

// A Source .vcs file has one shader in all its combinations of options.
//
//   - Version 1 stores them plainly, and needs no reader.
//   - Versions 2 and 4 store one of them, and each as its differences from that one.
//   - Versions 3, 5 and 6 have a run of blocks for each static combination.
//
// From version 4 on, the header ends with a checksum of the source text.
const (
	vcsChecksum   = 4
	newestSource1 = 6

	vcsEndOfBlocks = 0xFFFFFFFF
	vcsSizeMask    = 1<<30 - 1

	valveLZMAMagic = "LZMA"
)

func resemblesSource1(name string, head []byte) bool {
	version, dynamicCombos := word(head, 0), word(head, 8)
	if strings.HasSuffix(name, ".vcs") {
		return version >= 2 && version < 256
	}
	// Under another name, it is known by its first run, which lies just past its tables.
	records, firstRun := int64(word(head, 20)), int64(word(head, 32))
	pastRecords := firstRun - (28 + 8*records)
	return dynamicCombos > 0 && records > 1 && (version == 5 && pastRecords == 0 || version == 6 && pastRecords%8 == 4)
}

func readSource1(f *file) error {
	header := f.upTo(0, 28).fields()
	version := header.u32()
	combos := header.size32()
	header.take(12)          // the count of dynamic combinations, flags, and a mask of centroid inputs
	count := header.size32() // of records, or of bytes in the reference
	if version >= vcsChecksum {
		header.u32()
	}
	switch {
	case version > newestSource1:
		return unknownVersion("Source's shader format", version)
	case header.err != nil:
		return header.err
	case version == 2 || version == 4:
		return readDifferences(f, f.extent(int64(header.at), count), combos)
	}
	records := f.extent(int64(header.at), 8*count).fields()
	for records.left() > 8 && records.err == nil { // the last only marks the end
		combo := records.u32()
		if err := f.survive("", readCombo(f, combo, records.size32())); err != nil {
			return err
		}
	}
	return records.err
}

// readCombo reads a run of blocks, each after a word with its method and size.
func readCombo(f *file, combo uint32, at int64) error {
	for i := 0; ; i++ {
		header := f.extent(at, 4).fields()
		tag := header.u32()
		if header.err != nil || tag == vcsEndOfBlocks {
			return header.err
		}
		b := storedBlock(f.extent(at+4, int64(tag&vcsSizeMask)))
		at += 4 + b.stored.size
		var err error
		switch tag >> 30 {
		case 0:
			b.method, b.plainSize = methodBzip2, unknownSize
		case 1:
			b, err = valveLZMA(f, b.stored.at)
		case 3:
			err = errors.New("a block has no known method")
		}
		if err == nil {
			err = f.search(fmt.Sprintf("%d.%d", combo, i), b)
		}
		if err != nil {
			return err
		}
	}
}

// valveLZMA reads the header that both Source engines put before an LZMA stream.
func valveLZMA(f *file, at int64) (block, error) {
	const headerSize = 12
	header := f.extent(at, headerSize).fields()
	if string(header.take(4)) != valveLZMAMagic {
		return block{}, cmp.Or(header.err, errors.New("an LZMA block has no header"))
	}
	plainSize := header.size32()
	return block{f.extent(at+headerSize, lzmaPropertiesSize+header.size32()), methodLZMA, plainSize}, nil
}

func readDifferences(f *file, reference extent, combos int64) error {
	base, err := reference.bytes()
	if err != nil {
		return err
	}
	entries := f.extent(reference.at+reference.size, 8*combos).fields()
	for combo := 0; entries.left() > 0 && entries.err == nil; combo++ {
		stored := f.extent(int64(int32(entries.u32())), entries.size32())
		if stored.at < 0 || stored.size == 0 { // the combination is never used
			continue
		}
		code, err := stored.bytes()
		if err == nil && len(base) > 0 {
			code, err = applyDifferences(base, code, f.sink)
		}
		if err == nil {
			err = f.search(strconv.Itoa(combo), storedBlock(inMemory(code)))
		}
		if err := f.survive("", err); err != nil {
			return err
		}
	}
	return entries.err
}

// applyDifferences runs a list of steps, each of which takes bytes from the list itself or copies
// them from base, at a distance from where the last copy ended.
func applyDifferences(base, list []byte, sink Sink) (code []byte, err error) {
	r, from := fieldsOf(list, le), 0
	for r.left() > 0 && r.err == nil && len(code) <= maxPart {
		var literal []byte
		var size, distance int
		switch step := r.u8(); {
		case step == 0:
			size, distance = int(r.u16()), int(int16(r.u16()))
		case step < 0x80:
			literal = r.take(int64(step))
		case step > 0x80:
			size, distance = int(step&0x7F), int(int8(r.u8()))
		case hasMagic(list[r.at:], "\x00"):
			literal = r.take(r.size32() >> 8)
		default:
			size, distance = int(r.u8()), int(int16(r.u16()))
		}
		from += distance
		if from < 0 || from+size > len(base) {
			return nil, io.ErrUnexpectedEOF
		}
		if err := sink.Spend(size); err != nil {
			return nil, err
		}
		code = append(append(code, literal...), base[from:from+size]...)
		from += size
	}
	if len(code) > maxPart {
		return nil, errTooLarge
	}
	return code, r.err
}
