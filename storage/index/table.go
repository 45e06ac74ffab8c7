package index

import (
	"encoding/binary"
	"iter"
	"math/rand/v2"
	"slices"
	"sync/atomic"

	"shadercache/storage/pack"
	"shadercache/translator/contract"
)

// A table finds the first row that has an id. It is a hash table with linear probing, whose slots hold
// 32 bits of hash and a ref. The whole id is confirmed in the listing, so a row costs about 16 bytes.
//
// A copy of a table is a snapshot that needs no lock. It shares its slots with the one writer, who only
// ever fills empty ones, and it ignores the refs to pages that were added after it was made.
type table struct {
	idAt  func(*pack.Listing, int) contract.ID
	slots []uint64
	pages []Place // the first row of each
	// published counts the pages that snapshots have, and that therefore take no further rows.
	published int
	count     int
}

// A ref is a Place with no pointer for the garbage collector to follow: a page, and a row in it.
// The first page is unused, so that 0 is none.
type ref uint32

const pageRows = 64

// multiplier is secret, so that no submitter can search for ids that crowd one part of a table.
var multiplier = rand.Uint64() | 1

func hash(id *contract.ID) uint64 { return binary.LittleEndian.Uint64(id[:]) * multiplier >> 32 }

func newTable(idAt func(*pack.Listing, int) contract.ID) table {
	return table{idAt: idAt, slots: make([]uint64, 1), pages: make([]Place, 1), published: 1}
}

func (t *table) home(hash uint64) int { return int(hash * uint64(len(t.slots)) >> 32) }

func (t *table) after(slot int) int {
	if slot+1 == len(t.slots) {
		return 0
	}
	return slot + 1
}

// place returns the zero Place for no ref.
func (t *table) place(r ref) Place {
	page := t.pages[r/pageRows]
	return Place{page.Pack, page.Row + int(r%pageRows)}
}

// candidate returns the first ref from a slot on that has this hash, or else none and an empty slot.
func (t *table) candidate(hash uint64, from int) (found ref, slot int) {
	for slot = from; ; slot = t.after(slot) {
		value := atomic.LoadUint64(&t.slots[slot])
		if value == 0 || value>>32 == hash && int(ref(value)/pageRows) < len(t.pages) {
			return ref(value), slot
		}
	}
}

func (t *table) id(r ref) contract.ID {
	at := t.place(r)
	return t.idAt(&at.Pack.listing, at.Row)
}

// probe returns an id's ref, or else the empty slot where it belongs.
func (t *table) probe(id *contract.ID) (found ref, slot int) {
	h := hash(id)
	found, slot = t.candidate(h, t.home(h))
	for found != 0 && t.id(found) != *id {
		found, slot = t.candidate(h, t.after(slot))
	}
	return found, slot
}

// prefetch reads what probes for some ids will. A lone probe waits for main memory twice, but these
// loads do not depend on each other, so the processor overlaps them.
func (t *table) prefetch(ids []contract.ID) {
	for i := range ids {
		atomic.LoadUint64(&t.slots[t.home(hash(&ids[i]))])
	}
	for i := range ids {
		h := hash(&ids[i])
		if found, _ := t.candidate(h, t.home(h)); found != 0 {
			t.id(found)
		}
	}
}

// prefetched yields the first rows of a pack with their ids, each valid until the next.
func (t *table) prefetched(o *Object, rows int) iter.Seq2[int, *contract.ID] {
	return func(yield func(int, *contract.ID) bool) {
		ids := make([]contract.ID, 0, min(Batch, rows))
		for first := 0; first < rows; first += Batch {
			ids = ids[:0]
			for row := first; row < min(first+Batch, rows); row++ {
				ids = append(ids, t.idAt(&o.listing, row))
			}
			t.prefetch(ids)
			for i := range ids {
				if !yield(first+i, &ids[i]) {
					return
				}
			}
		}
	}
}

func (t *table) has(ids []contract.ID) []bool {
	has := make([]bool, 0, len(ids))
	for batch := range slices.Chunk(ids, Batch) {
		t.prefetch(batch)
		for i := range batch {
			found, _ := t.probe(&batch[i])
			has = append(has, found != 0)
		}
	}
	return has
}

func (t *table) find(id *contract.ID) (Place, bool) {
	found, _ := t.probe(id)
	return t.place(found), found != 0
}

// reserve makes room for more rows. Snapshots keep the old slots.
func (t *table) reserve(rows int) {
	needed := t.count + rows
	if 3*needed < 2*len(t.slots) {
		return
	}
	old := t.slots
	t.slots = make([]uint64, max(2*needed, 2*len(old)))
	for _, value := range old {
		if value == 0 {
			continue
		}
		slot := t.home(value >> 32)
		for t.slots[slot] != 0 {
			slot = t.after(slot)
		}
		t.slots[slot] = value
	}
}

// insert needs reserved room. It returns 0 if an earlier row has the id.
func (t *table) insert(id *contract.ID, at Place) ref {
	found, slot := t.probe(id)
	if found != 0 {
		return 0
	}
	page := Place{at.Pack, at.Row - at.Row%pageRows}
	if len(t.pages) == t.published || t.pages[len(t.pages)-1] != page {
		t.pages = append(t.pages, page)
	}
	added := ref((len(t.pages)-1)*pageRows + at.Row%pageRows)
	atomic.StoreUint64(&t.slots[slot], hash(id)<<32|uint64(added))
	t.count++
	return added
}
