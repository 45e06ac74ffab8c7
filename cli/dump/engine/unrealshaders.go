package engine

import (
	"bytes"
	"cmp"
	"errors"
	"io"
	"strconv"
	"strings"
)

// An Unreal shader archive (.ushaderbytecode) is a version, tables, and each shader compressed by
// itself. Version 1, until Unreal 4.24, has one table, of a hash and an entry for each shader.
// Version 2 has six, of which the fourth has the entries. A version does not fix the sizes of hashes
// and offsets, so each known layout is tried until one gives entries that make sense.
type archiveLayout struct {
	version    uint32
	tables     []int64 // the size of an element of each
	entries    int     // which table has them
	skipped    int64   // bytes before an entry's offset
	longOffset bool
}

var archiveLayouts = []archiveLayout{
	{version: 2, tables: []int64{20, 20, 16, 17, 16, 4}, entries: 3, longOffset: true},
	{version: 2, tables: []int64{8, 8, 16, 17, 16, 4}, entries: 3, longOffset: true}, // since 5.8
	{version: 1, tables: []int64{37}, skipped: 20, longOffset: true},
	{version: 1, tables: []int64{33}, skipped: 20},
	{version: 1, tables: []int64{32}, skipped: 20},
}

const shaderArchiveExtension = ".ushaderbytecode"

func resemblesShaderArchive(name string, head []byte) bool {
	if strings.HasSuffix(name, shaderArchiveExtension) {
		return true
	}
	version, count := word(head, 0), word(head, 4)
	startsWithHash := len(head) >= 16 && bytes.Count(head[8:16], []byte{0}) <= 2
	return (version == 1 || version == 2) && count > 0 && count < 1<<24 && startsWithHash
}

func readShaderArchive(f *file) error {
	header := f.upTo(0, 4).fields()
	version := header.u32()
	err := cmp.Or(header.err, unknownVersion("Unreal's shader archive", version))
	for _, layout := range archiveLayouts {
		if layout.version != version {
			continue
		}
		var shaders []block
		shaders, err = layout.read(f)
		if err == nil {
			return searchShaderArchive(f, shaders)
		}
		if !errors.Is(err, io.ErrUnexpectedEOF) && !errors.Is(err, errArchiveLayout) && !errors.Is(err, errTooLarge) {
			return err
		}
	}
	if !strings.HasSuffix(f.name, shaderArchiveExtension) {
		return ErrOtherFormat
	}
	return err
}

const errArchiveLayout Unreadable = "its tables are damaged, or in a layout that is not known: " + DumpInstead

func (l *archiveLayout) read(f *file) ([]block, error) {
	var table extent
	at := int64(4)
	for i, elementSize := range l.tables {
		count := f.extent(at, 4).fields()
		elements := f.extent(at+4, count.size32()*elementSize)
		if count.err != nil {
			return nil, count.err
		}
		if i == l.entries {
			table = elements
		}
		at = elements.at + elements.size
	}
	var shaders []block
	var total, end int64
	entries := table.fields()
	for entries.left() > 0 && entries.err == nil {
		entry := fieldsOf(entries.take(l.tables[l.entries]), le)
		entry.take(l.skipped)
		var offset int64
		if l.longOffset {
			offset = entry.size64()
		} else {
			offset = entry.size32()
		}
		b := block{stored: f.extent(at+offset, entry.size32())}
		b.plainSize = entry.size32()
		if b.plainSize > maxPart || b.stored.size > 2*b.plainSize || b.stored.size == 0 && b.plainSize > 0 || offset < 0 {
			return nil, errArchiveLayout
		}
		total += b.stored.size
		end = max(end, offset+b.stored.size)
		shaders = append(shaders, b)
	}
	// The shaders fill the rest of the file, unless it was cut. Then they still lie end to end.
	fillsFile := at+end == f.Size()
	isCut := total == end && total > 0 && strings.HasSuffix(f.name, shaderArchiveExtension)
	if entries.err == nil && !fillsFile && !isCut {
		return nil, errArchiveLayout
	}
	return shaders, entries.err
}

func searchShaderArchive(f *file, shaders []block) error {
	for i, b := range shaders {
		if err := f.survive("", searchUnrealCode(f, strconv.Itoa(i), b)); err != nil {
			return err
		}
	}
	return nil
}

// searchUnrealCode works out a block's method, which is a setting of the game and is not stored:
// zlib in early releases of Unreal 4, then LZ4, and mostly Oodle in Unreal 5. LZ4 has no magic, and
// may start like any of the others, so it is known by unpacking without a fault.
func searchUnrealCode(f *file, name string, b block) error {
	if b.stored.size == b.plainSize {
		return f.search(name, b)
	}
	stored, err := b.stored.bytes()
	if err != nil {
		return err
	}
	plain, err := f.codecs.unpackLZ4(stored, b.plainSize)
	switch {
	case err == nil:
		return f.search(name, storedBlock(inMemory(plain)))
	case len(stored) < 2:
	case stored[0] == 0x78 && be.Uint16(stored)%31 == 0:
		b.method = methodZlib
	case hasMagic(stored, "\x28\xB5\x2F\xFD"):
		b.method = methodZstd
	case stored[0]&0xBF == 0x8C && stored[1]&0x7F >= 5 && stored[1]&0x7F <= 12: // the flags of a first block, then a decoder's number
		b.method = methodOodle
	}
	if b.method == methodStored && b.plainSize != unknownSize {
		return err
	}
	b.stored = inMemory(stored)
	return f.search(name, b)
}
