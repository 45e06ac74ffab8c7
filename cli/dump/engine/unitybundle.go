package engine

import (
	"cmp"
	"io"
	"slices"
)

// An asset bundle is a big-endian header and a list of files, which lie end to end in a run of
// blocks. Since Unity 5.3 it is "UnityFS", whose lists of blocks and files are themselves a block.
// Before, it was "UnityRaw", or "UnityWeb" with all that follows the header in one LZMA stream.
const (
	bundleWithBlocks = 6
	bundleAligned    = 7
	newestBundle     = 8
	bundleAlignment  = 16

	bundleMethodMask = 0x3F
	bundleListsAtEnd = 0x80
	bundlePadded     = 0x200 // which meant encryption in China's edition, before 2020.3
	bundleEncrypted  = 0x1400
	blockEncrypted   = 0x100
)

func resemblesUnityBundle(_ string, head []byte) bool {
	return hasMagic(head, "UnityFS\x00") || hasMagic(head, "UnityWeb\x00") || hasMagic(head, "UnityRaw\x00")
}

type bundleFile struct {
	name     string
	at, size int64
}

func readUnityBundle(f *file) error {
	header := f.upTo(0, 4<<10).fields()
	header.order = be
	signature := header.cString()
	version := header.u32()
	header.cString() // the oldest player
	header.cString() // Unity's release
	if version > newestBundle {
		return unknownVersion("Unity's bundle format", version)
	}
	open := openBlockBundle
	if version < bundleWithBlocks {
		open = openWebBundle
	}
	data, files, err := open(f, header, signature, version)
	if err != nil {
		return err
	}
	slices.SortStableFunc(files, func(a, b bundleFile) int { return cmp.Compare(a.at, b.at) })
	for _, file := range files {
		if err := f.member(file.name, extent{data, file.at, file.size}); err != nil {
			return err
		}
	}
	return nil
}

func bundleMethod(flags uint32) method {
	switch flags & bundleMethodMask {
	case 0:
		return methodStored
	case 1:
		return methodLZMA
	case 2, 3:
		return methodLZ4
	}
	return "of a changed Unity"
}

func openBlockBundle(f *file, header *fields, signature string, version uint32) (*io.SectionReader, []bundleFile, error) {
	bundleSize := header.size64()
	lists := block{stored: f.extent(0, header.size32())}
	lists.plainSize = header.size32()
	flags := header.u32()
	lists.method = bundleMethod(flags)
	if signature != "UnityFS" {
		header.u8()
	}
	// Late releases of 2019.4 pad without raising the version. Of what may come next, only
	// lists that are not compressed start with a word of zeros.
	startsWithZeros := lists.method == methodStored && flags&bundleListsAtEnd == 0
	if version >= bundleAligned || !startsWithZeros && hasMagic(header.data[header.at:], "\x00\x00\x00\x00") {
		header.align(bundleAlignment)
	}
	if header.err != nil {
		return nil, nil, header.err
	}
	if flags&bundleEncrypted != 0 || flags&bundlePadded != 0 && version < bundleAligned {
		return nil, nil, errEncrypted
	}
	dataAt := int64(header.at)
	if flags&bundleListsAtEnd != 0 {
		lists.stored.at = bundleSize - lists.stored.size
	} else {
		lists.stored.at = dataAt
		dataAt += lists.stored.size
	}
	if flags&bundlePadded != 0 {
		dataAt += -dataAt & (bundleAlignment - 1)
	}

	r := wholeOf(f.join([]block{lists})).fields()
	r.order = be
	r.take(16) // a hash
	blocks := make([]block, r.count(10))
	for i := range blocks {
		b := &blocks[i]
		b.plainSize = r.size32()
		b.stored = f.extent(dataAt, r.size32())
		blockFlags := uint32(r.u16())
		if blockFlags&blockEncrypted != 0 {
			return nil, nil, errEncrypted
		}
		b.method = bundleMethod(blockFlags)
		dataAt += b.stored.size
	}
	files := make([]bundleFile, r.count(21))
	for i := range files {
		files[i].at = r.size64()
		files[i].size = r.size64()
		r.u32() // flags
		files[i].name = r.cString()
	}
	return f.join(blocks), files, r.err
}

func openWebBundle(f *file, header *fields, signature string, version uint32) (*io.SectionReader, []bundleFile, error) {
	const withChecksum, maxList = 4, 1 << 20
	if version >= withChecksum {
		header.take(20)
	}
	header.u32() // how much a player must download to start
	dataAt := header.size32()
	if header.err != nil {
		return nil, nil, header.err
	}
	all := storedBlock(f.extent(dataAt, f.Size()-dataAt))
	if signature == "UnityWeb" {
		// This stream has its plain size between its properties and its data.
		const streamAt = lzmaPropertiesSize + 8
		size := f.extent(dataAt+lzmaPropertiesSize, 8).fields()
		plainSize := size.size64()
		if size.err != nil || plainSize < 0 {
			return nil, nil, cmp.Or(size.err, errWrongSize)
		}
		stream := f.join([]block{
			storedBlock(f.extent(dataAt, lzmaPropertiesSize)),
			storedBlock(f.extent(dataAt+streamAt, all.stored.size-streamAt)),
		})
		all = block{wholeOf(stream), methodLZMA, plainSize}
	}
	if all.plainSize < 0 {
		return nil, nil, io.ErrUnexpectedEOF
	}
	data := f.join([]block{all})
	r := extent{data, 0, min(maxList, data.Size())}.fields()
	r.order = be
	files := make([]bundleFile, r.count(9))
	for i := range files {
		files[i].name = r.cString()
		files[i].at = r.size32()
		files[i].size = r.size32()
	}
	return data, files, r.err
}
