package cachefile

import (
	"bytes"
	"iter"
	"strings"
	"sync"

	"github.com/cespare/xxhash/v2"

	"shadercache/translator/contract"
)

// A Cache is a view of a file's bytes. It is safe for concurrent use.
type Cache struct {
	Info     Info
	Revision Revision

	buckets, entries, blobs, pipelines []byte

	crowded sync.Map // the *shaderEntries of each shader with many, once Chosen has read them
}

// A Record is an entry as it is stored. Its blobs are part of the file; nil if absent.
type Record struct {
	Shader contract.ID
	Parts  [PartCount][]byte
}

// Link names the record's blobs by their hashes.
func (r *Record) Link() Link {
	link := Link{Shader: r.Shader}
	for part, blob := range r.Parts {
		if blob != nil {
			link.Parts[part] = contract.Sum(blob)
		}
	}
	return link
}

// ParseInfo says what a cache is for. It needs only the header, so the rest may be cut off.
func ParseInfo(data []byte) (Info, error) {
	info, _, err := parseHeader(data)
	return info, err
}

func parseHeader(data []byte) (info Info, sections []byte, err error) {
	if !bytes.HasPrefix(data, []byte(magic)) {
		return Info{}, nil, ErrNotCache
	}
	if len(data) < fixedHeaderSize {
		return Info{}, nil, damaged("it is truncated")
	}
	if format := le.Uint32(data[8:]); format != Format {
		return Info{}, nil, &VersionError{"format", format, Format}
	}
	count, infoSize := le.Uint32(data[16:]), le.Uint32(data[20:])
	if count > maxSections || infoSize > maxInfoSize {
		return Info{}, nil, damaged("its header is too long")
	}
	infoAt := fixedHeaderSize + sectionSize*int(count)
	end := infoAt + int(infoSize)
	if len(data) < end+checksumSize || xxhash.Sum64(data[:end]) != le.Uint64(data[end:]) {
		return Info{}, nil, damaged("its header fails its checksum")
	}
	names := strings.Split(string(data[infoAt:end]), "\x00")
	if len(names) < 4 {
		return Info{}, nil, damaged("its header lacks a name")
	}
	return Info{names[0], names[1], names[2], le.Uint32(data[12:])}, data[fixedHeaderSize:infoAt], nil
}

// Parse checks a file's header, and reads nothing else. The Cache keeps data.
func Parse(data []byte) (*Cache, error) {
	info, sections, err := parseHeader(data)
	if err != nil {
		return nil, err
	}
	c := &Cache{Info: info, Revision: Revision(le.Uint64(data[24:]))}
	for section := sections; len(section) > 0; section = section[sectionSize:] {
		at, size := le.Uint64(section[8:]), le.Uint64(section[16:])
		if at > uint64(len(data)) || size > uint64(len(data))-at {
			return nil, damaged("it is truncated")
		}
		switch content := data[at : at+size]; le.Uint64(section) {
		case bucketSection:
			c.buckets = content
		case entrySection:
			c.entries = content
		case blobSection:
			c.blobs = content
		case pipelineSection:
			c.pipelines = content
		}
	}
	if len(c.buckets) < 8 {
		return nil, damaged("it has no table")
	}
	return c, nil
}

// Len returns the number of entries.
func (c *Cache) Len() int { return len(c.entries) / entrySize }

// Record returns entry i, where entries are in order of shader id. It checks the entry's
// checksum, which covers its blobs.
func (c *Cache) Record(i int) (Record, error) {
	entry := c.entries[i*entrySize:][:entrySize]
	record := Record{Shader: contract.ID(entry)}
	var hashes [PartCount]uint64
	for part := range PartCount {
		position := le.Uint64(entry[len(record.Shader)+8*int(part):])
		if position == 0 {
			continue
		}
		blob, ok := sized(c.blobs, position-1)
		if !ok {
			return Record{}, damaged("an entry points outside the file")
		}
		record.Parts[part], hashes[part] = blob, xxhash.Sum64(blob)
	}
	if entryChecksum(entry, hashes) != le.Uint64(entry[entrySize-checksumSize:]) {
		return Record{}, damaged("an entry fails its checksum")
	}
	return record, nil
}

// Find yields a shader's entries, the one with most guards first. A damaged entry yields an
// error, and the rest still follow.
func (c *Cache) Find(id contract.ID) iter.Seq2[Record, error] {
	return func(yield func(Record, error) bool) {
		bounds := c.buckets[4*bucketOf(&id, len(c.buckets)/4-1):]
		from, to := le.Uint32(bounds), le.Uint32(bounds[4:])
		if from > to || uint64(to) > uint64(c.Len()) {
			yield(Record{}, damaged("its table points outside the file"))
			return
		}
		// Not a binary search, which one damaged id would lead astray for others.
		for i := int(from); i < int(to); i++ {
			if contract.ID(c.entries[i*entrySize:]) == id && !yield(c.Record(i)) {
				return
			}
		}
	}
}
