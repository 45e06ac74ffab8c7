package engine

import (
	"cmp"
	"maps"
	"slices"
)

func (p *pak) readIndex() ([]pakEntry, error) {
	r := p.index.fields()
	unrealString(r) // where the files are mounted
	if p.version >= pakPackedIndex {
		return p.readPackedIndex(r)
	}
	var entries []pakEntry
	for range r.count(48) {
		name := unrealString(r)
		if record := p.readRecord(r); record.flags&pakFlagDeleted == 0 {
			entries = append(entries, pakEntry{name, record.at})
		}
	}
	return entries, r.err
}

func (p *pak) readPackedIndex(r *fields) ([]pakEntry, error) {
	r.take(4 + 8) // the count of files, and a seed for hashes of their paths
	if hasPathHashes := r.u32() != 0; hasPathHashes {
		r.take(8 + 8 + sha1Size)
	}
	var directory extent
	if hasDirectory := r.u32() != 0; hasDirectory {
		directory = p.extent(r.size64(), r.size64())
		r.take(sha1Size)
	}

	// The directory refers to a packed entry by its position, and to a full one by a negative number.
	entries := map[int32]pakEntry{}
	packed := fieldsOf(r.array(1), le)
	for packed.left() > 0 && packed.err == nil {
		position := int32(packed.at)
		entries[position] = pakEntry{at: packedEntryOffset(packed)}
	}
	for i := range r.count(48) {
		if record := p.readRecord(r); record.flags&pakFlagDeleted == 0 {
			entries[int32(-1-i)] = pakEntry{at: record.at}
		}
	}
	if err := cmp.Or(r.err, packed.err); err != nil {
		return nil, err
	}
	if directory.size > 0 && p.version < pakFlatDirectory {
		if err := nameEntries(directory.fields(), entries); err != nil {
			return nil, err
		}
	}
	return slices.Collect(maps.Values(entries)), nil
}

// packedEntryOffset reads an entry whose first word says which fields follow, and how wide they are.
func packedEntryOffset(r *fields) int64 {
	const (
		blockSizeMask  = 0x3F // all set if the size follows
		encrypted      = 1 << 22
		methodMask     = 0x3F << 23
		shortStored    = 1 << 29
		shortPlainSize = 1 << 30
		shortOffset    = 1 << 31
	)
	flags := r.u32()
	field := func(short uint32) int64 {
		if flags&short != 0 {
			return r.size32()
		}
		return r.size64()
	}
	if flags&blockSizeMask == blockSizeMask {
		r.u32()
	}
	offset := field(shortOffset)
	field(shortPlainSize)
	if flags&methodMask != 0 {
		field(shortStored)
	}
	if blocks := int64(flags >> 6 & 0xFFFF); blocks > 1 || flags&encrypted != 0 {
		r.take(4 * blocks)
	}
	return offset
}

func nameEntries(directory *fields, entries map[int32]pakEntry) error {
	const longestFolder = 1024 // it is repeated for each of its files
	for range directory.count(8) {
		folder := unrealString(directory)
		folder = folder[:min(len(folder), longestFolder)]
		for range directory.count(8) {
			name := unrealString(directory)
			reference := int32(directory.u32())
			if entry, ok := entries[reference]; ok {
				entries[reference] = pakEntry{folder + name, entry.at}
			}
		}
	}
	return directory.err
}
