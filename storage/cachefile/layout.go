package cachefile

import (
	"bufio"
	"bytes"
	"cmp"
	"fmt"
	"io"
	"slices"

	"github.com/cespare/xxhash/v2"

	"shadercache/translator/contract"
)

// sortEntries puts the entries in their one order, and drops repeats.
func (w *Writer) sortEntries() error {
	for i := range w.entries {
		e := &w.entries[i]
		for part, index := range e.parts {
			if index != 0 && w.blobs.at(index).same == 0 {
				return fmt.Errorf("the entry of shader %v needs %v, which was not added", e.shader, w.blobs.at(index).id)
			}
			e.parts[part] = w.blobs.at(index).same
		}
	}
	var failure error
	counts := map[blobIndex]int{0: 0}
	guards := func(e *entry) int {
		index := e.parts[ReflectionPart]
		if _, ok := counts[index]; !ok {
			var reflection contract.Reflection
			data, err := w.read(nil, index)
			failure = cmp.Or(failure, err, reflection.UnmarshalBinary(data))
			counts[index] = len(reflection.Guards)
		}
		return counts[index]
	}
	slices.SortFunc(w.entries, func(a, b entry) int {
		order := bytes.Compare(a.shader[:], b.shader[:])
		if order != 0 || a == b {
			return order
		}
		order = cmp.Compare(guards(&b), guards(&a))
		for part := range PartCount {
			order = cmp.Or(order, bytes.Compare(w.blobs.at(a.parts[part]).id[:], w.blobs.at(b.parts[part]).id[:]))
		}
		return order
	})
	w.entries = slices.Compact(w.entries)
	return failure
}

// A layout is the place of everything in the file.
type layout struct {
	*Writer
	order     []blobIndex // by first use, so that an entry's own blobs are neighbours
	positions []uint64    // of each blob in its section, plus one
	blobBytes uint64
}

func (w *Writer) layOut() *layout {
	l := &layout{Writer: w, positions: make([]uint64, w.blobs.count)}
	place := func(index blobIndex) {
		if index != 0 && l.positions[index] == 0 {
			l.order, l.positions[index] = append(l.order, index), l.blobBytes+1
			l.blobBytes += blobHeaderSize + uint64(w.blobs.at(index).size)
		}
	}
	for i := range w.entries {
		for _, index := range w.entries[i].parts {
			place(index)
		}
	}
	for _, p := range w.pipelines {
		place(p.description)
	}
	return l
}

func (l *layout) buckets() []byte {
	count := max(1, len(l.entries)/2)
	table := make([]byte, 0, 4*(count+1))
	first := 0
	for bucket := range count + 1 {
		for first < len(l.entries) && bucketOf(&l.entries[first].shader, count) < bucket {
			first++
		}
		table = le.AppendUint32(table, uint32(first))
	}
	return table
}

func (l *layout) header(sizes [sectionCount]uint64) []byte {
	info := l.info.Game + "\x00" + l.info.Profile + "\x00" + l.info.Translator + "\x00"
	header := []byte(magic)
	for _, word := range []uint32{Format, l.info.Contract, sectionCount, uint32(len(info))} {
		header = le.AppendUint32(header, word)
	}
	header = le.AppendUint64(header, uint64(l.revision()))
	at := uint64(len(header) + sectionCount*sectionSize + len(info) + checksumSize)
	for i, size := range sizes {
		header = le.AppendUint64(le.AppendUint64(le.AppendUint64(header, uint64(i+bucketSection)), at), size)
		at += size
	}
	header = append(header, info...)
	return le.AppendUint64(header, xxhash.Sum64(header))
}

func (l *layout) write(to io.Writer) (written int64, err error) {
	out := bufio.NewWriterSize(to, 256<<10)
	put := func(data []byte) {
		n, _ := out.Write(data) // Flush returns the error
		written += int64(n)
	}
	buckets := l.buckets()
	put(l.header([...]uint64{uint64(len(buckets)), uint64(len(l.entries)) * entrySize, l.blobBytes, uint64(len(l.pipelines)) * pipelineSize}))
	put(buckets)

	var data []byte
	for _, e := range l.entries {
		var hashes [PartCount]uint64
		data = append(data[:0], e.shader[:]...)
		for part, index := range e.parts {
			data, hashes[part] = le.AppendUint64(data, l.positions[index]), l.blobs.at(index).hash
		}
		put(le.AppendUint64(data, entryChecksum(data, hashes)))
	}
	for _, index := range l.order {
		if data, err = l.read(le.AppendUint32(data[:0], l.blobs.at(index).size), index); err != nil {
			return written, err
		}
		put(data)
	}
	for _, p := range l.pipelines {
		data = le.AppendUint32(le.AppendUint64(data[:0], l.positions[p.description]), p.added)
		put(le.AppendUint64(data, pipelineChecksum(data, l.blobs.at(p.description).hash)))
	}
	return written, out.Flush()
}
