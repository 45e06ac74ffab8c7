package engine

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"
	"unicode/utf16"
)

// An Unreal .pak is its files, an index and a footer. Each file starts with a record of its size
// and blocks, so the index is needed only for names and offsets. Since version 10 it has its
// entries in a packed form, and the names in a directory apart, which a game may leave out.
const (
	pakMagic = "\xE1\x12\x6F\x5A"

	pakNoTimestamps    = 2
	pakCompression     = 3
	pakEncryptedIndex  = 4
	pakRelativeOffsets = 5
	pakNamedMethods    = 8
	pakFrozenIndex     = 9
	pakPackedIndex     = 10
	pakFlatDirectory   = 13
	newestPak          = 14

	pakFlagEncrypted = 1
	pakFlagDeleted   = 2

	sha1Size       = 20
	methodNameSize = 32
)

type pak struct {
	*file
	version     uint32
	index       extent
	methods     []method
	shortMethod bool // a record has a byte for its method, as in Unreal 4.22 alone
}

type pakEntry struct {
	name string // empty if the pak has no directory
	at   int64
}

// A pakRecord describes one file.
type pakRecord struct {
	at, plainSize, blockSize int64
	method                   method
	blocks                   []byte // a start and an end for each
	flags                    uint8
}

func resemblesPak(name string, head []byte) bool {
	r := fieldsOf(head, le)
	at, storedSize, plainSize := r.size64(), r.size64(), r.size64()
	// What does not compress may be stored a little larger than it is.
	startsWithRecord := at == 0 && storedSize > 0 && 2*plainSize >= storedSize && plainSize < 1<<36
	return startsWithRecord || strings.HasSuffix(name, ".pak")
}

func readPak(f *file) error {
	p := &pak{file: f}
	if err := p.readFooter(); err != nil {
		return err
	}
	entries, err := p.readIndex()
	if err != nil {
		return err
	}
	slices.SortStableFunc(entries, func(a, b pakEntry) int { return cmp.Compare(a.at, b.at) })
	for _, entry := range entries {
		if err := p.readEntry(entry); err != nil {
			return err
		}
	}
	if keepsShadersInMaterials(entries) {
		return errInMaterials
	}
	return nil
}

const errInMaterials Unreadable = "the game has no shader archive, and the shaders inside its materials are not read: " + DumpInstead

// keepsShadersInMaterials judges a game's main pak, which is the one with the engine's own shaders.
// With an I/O store the assets are elsewhere, and so may be the archives.
func keepsShadersInMaterials(entries []pakEntry) bool {
	var isMain, hasAssets, hasArchive bool
	for _, entry := range entries {
		name := strings.ToLower(path.Base(entry.name))
		isMain = isMain || strings.HasPrefix(name, "globalshadercache-")
		hasAssets = hasAssets || isPackage(name)
		hasArchive = hasArchive || strings.HasSuffix(name, shaderArchiveExtension)
	}
	return isMain && hasAssets && !hasArchive
}

func (p *pak) readFooter() error {
	const longestFooter, shortestFooter = 512, 44
	tail, err := p.upTo(max(0, p.Size()-longestFooter), longestFooter).bytes()
	if err != nil {
		return err
	}
	at := bytes.LastIndex(tail[:max(0, len(tail)-shortestFooter+len(pakMagic))], []byte(pakMagic))
	if at < 1 {
		return p.withoutFooter()
	}
	r := fieldsOf(tail[at+len(pakMagic):], le)
	p.version = r.u32()
	p.index = p.extent(r.size64(), r.size64())
	r.take(sha1Size)
	isFrozen := p.version == pakFrozenIndex && r.u8() != 0
	switch {
	case p.version >= pakEncryptedIndex && tail[at-1] == 1:
		return errEncrypted
	case p.version == 0 || p.version > newestPak || isFrozen:
		return unknownVersion("Unreal's pak format", p.version)
	case p.version < pakNamedMethods:
		return nil
	}
	p.methods = unrealMethods(r.data[r.at:], methodNameSize)
	p.shortMethod = p.version == pakNamedMethods && r.left() == 4*methodNameSize
	return nil
}

// withoutFooter tells a pak that was cut from the many other formats with its extension.
func (p *pak) withoutFooter() error {
	head, err := p.upTo(0, 64).bytes()
	if err == nil && strings.HasSuffix(p.name, ".pak") && resemblesPak("", head) {
		return errors.New("the pak's footer is missing")
	}
	return cmp.Or(err, ErrOtherFormat)
}

// unrealMethods reads a list of names. Method 0 is not in it.
func unrealMethods(names []byte, nameSize int) []method {
	methods := []method{methodStored}
	for name := range slices.Chunk(names, nameSize) {
		name, _, _ = bytes.Cut(name, []byte{0})
		methods = append(methods, method(bytes.ToLower(name)))
	}
	return methods
}

func numberedMethod(methods []method, number uint32) method {
	if number == 0 {
		return methodStored
	}
	if int64(number) >= int64(len(methods)) || methods[number] == methodStored {
		return method(fmt.Sprint(number))
	}
	return methods[number]
}

// unrealString reads a string, whose length is negative if it is in UTF-16.
func unrealString(r *fields) string {
	length := int64(int32(r.u32()))
	if length >= 0 {
		return strings.TrimRight(string(r.take(length)), "\x00")
	}
	var units []uint16
	for unit := range slices.Chunk(r.take(-2*length), 2) {
		units = append(units, le.Uint16(unit))
	}
	return strings.TrimRight(string(utf16.Decode(units)), "\x00")
}

func (p *pak) readMethod(r *fields) method {
	if p.shortMethod {
		return numberedMethod(p.methods, uint32(r.u8()))
	}
	number := r.u32()
	if p.version >= pakNamedMethods {
		return numberedMethod(p.methods, number)
	}
	// These were flags. The third stood for a plugin, which was Oodle.
	return numberedMethod([]method{1: methodZlib, 2: methodGzip, 4: methodOodle}, number&0xF)
}

func (p *pak) readRecord(r *fields) pakRecord {
	record := pakRecord{at: r.size64()}
	r.size64() // the stored size
	record.plainSize = r.size64()
	record.method = p.readMethod(r)
	if p.version < pakNoTimestamps {
		r.size64()
	}
	r.take(sha1Size)
	if p.version < pakCompression {
		return record
	}
	if record.method != methodStored {
		record.blocks = r.array(16)
	}
	record.flags = r.u8()
	record.blockSize = r.size32()
	return record
}

func (p *pak) readEntry(entry pakEntry) error {
	if isBulk(entry.name) {
		return p.sink.Skip(entry.name)
	}
	name := cmp.Or(entry.name, fmt.Sprintf("%#x", entry.at))
	content, err := p.open(entry.at)
	if isCompressed := content.in != p.SectionReader; err == nil && isCompressed && isPackage(name) {
		return p.sink.Skip(name)
	}
	if err == nil {
		return p.member(name, content)
	}
	// Thousands of other files may be encrypted or in Oodle, and would bury the few that matter.
	_, isSound := errors.AsType[Unreadable](err)
	switch {
	case entry.name == "":
		return p.survive("", err)
	case isSound && (isPackage(name) || !strings.Contains(strings.ToLower(name), "shader")):
		return p.sink.Skip(name)
	}
	return p.survive(name, err)
}

// isPackage knows Unreal's assets, which are too many to unpack. A material has shaders of its own
// only if the game has no shader archive, and then they are compressed once more.
func isPackage(name string) bool {
	return slices.Contains([]string{".uasset", ".uexp", ".umap"}, strings.ToLower(path.Ext(name)))
}

// open returns the content of the file whose record is at a position.
func (p *pak) open(at int64) (extent, error) {
	// A record's length depends on its count of blocks.
	var r *fields
	var record pakRecord
	for size := int64(256); ; size *= 16 {
		r = p.upTo(at, size).fields()
		record = p.readRecord(r)
		if r.err == nil || int64(len(r.data)) < size {
			break
		}
	}
	switch {
	case r.err != nil:
		return extent{}, r.err
	case record.flags&pakFlagEncrypted != 0:
		return extent{}, errEncrypted
	case record.method == methodOodle:
		return extent{}, errOodle
	case record.method == methodStored:
		return p.extent(at+int64(r.at), record.plainSize), nil
	}
	if p.version < pakRelativeOffsets {
		at = 0
	}
	var blocks []block
	left := max(0, record.plainSize)
	for span := range slices.Chunk(record.blocks, 16) {
		start, end := int64(le.Uint64(span)), int64(le.Uint64(span[8:]))
		b := block{p.extent(at+start, end-start), record.method, min(left, record.blockSize)}
		if len(record.blocks) == len(span) { // a file of one block need not state its size
			b.plainSize = left
		}
		blocks = append(blocks, b)
		left -= b.plainSize
	}
	return extent{p.join(blocks), 0, record.plainSize}, nil
}
