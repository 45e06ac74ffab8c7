package engine

import (
	"cmp"
	"fmt"
	"path"
	"strings"
)

// A Valve package is where both Source engines keep their .vcs files. Its index (_dir.vpk) is a
// tree of extensions, folders and names. A file may start with bytes in the tree, and has the rest
// in a numbered data file or after the tree. Nothing is compressed.
const (
	vpkMagic     = "\x34\x12\xAA\x55"
	vpkAfterTree = 0x7FFF // in place of a data file's number
)

func resemblesVPK(_ string, head []byte) bool { return hasMagic(head, vpkMagic) }

func readVPK(f *file) error {
	header := f.extent(4, 8).fields()
	version := header.u32()
	tree := f.extent(12, header.size32())
	switch {
	case header.err != nil:
		return header.err
	case version == 2:
		tree.at += 16 // the sizes of the data, checksums and signature
	case version != 1:
		return unknownVersion("Valve's package format", version)
	}
	r := tree.fields()
	for extension := r.cString(); extension != ""; extension = r.cString() {
		for folder := r.cString(); folder != ""; folder = r.cString() {
			for name := r.cString(); name != ""; name = r.cString() {
				// A space stands for no folder, or no extension.
				name = path.Join(strings.TrimSpace(folder), strings.TrimSuffix(name+"."+extension, ". "))
				if err := readVPKEntry(f, name, r, tree.at+tree.size); err != nil {
					return err
				}
			}
		}
	}
	return r.err
}

func readVPKEntry(f *file, name string, r *fields, treeEnd int64) error {
	r.u32() // a checksum
	startSize := int64(r.u16())
	number := r.u16()
	rest := f.extent(r.size32(), r.size32())
	r.u16() // an end mark
	start := r.take(startSize)
	err := f.sink.Spend(len(name)) // one long folder may be repeated in every name
	switch {
	case r.err != nil || err != nil:
		return cmp.Or(r.err, err)
	case isBulk(name):
		return f.sink.Skip(name)
	case number == vpkAfterTree:
		rest.at += treeEnd
	case rest.size > 0:
		rest.in, err = f.companion(fmt.Sprintf("%s_%03d.vpk", strings.TrimSuffix(f.name, "_dir.vpk"), number))
		if err != nil {
			return f.survive("", err)
		}
	}
	return f.member(name, wholeOf(f.join([]block{storedBlock(inMemory(start)), storedBlock(rest)})))
}
