package index

import (
	"encoding/binary"

	"shadercache/storage/pack"
	"shadercache/translator/contract"
)

// A table finds the first row that has an id. It keeps only eight bytes of each id, and
// confirms the rest in the listing, so that a million rows cost about 30 MB of heap.
type table struct {
	idAt     func(*pack.Listing, int) contract.ID
	byPrefix map[uint64]slot
	clashes  map[contract.ID]slot // ids whose prefix another id took first
}

// A slot is a Place with no pointer for the garbage collector to follow.
type slot struct{ object, row uint32 }

func newTable(idAt func(*pack.Listing, int) contract.ID) table {
	return table{idAt: idAt, byPrefix: map[uint64]slot{}, clashes: map[contract.ID]slot{}}
}

func prefix(id contract.ID) uint64 { return binary.LittleEndian.Uint64(id[:]) }

func (t *table) len() int { return len(t.byPrefix) + len(t.clashes) }

func (t *table) find(x *Index, id contract.ID) (Place, bool) {
	s, ok := t.byPrefix[prefix(id)]
	if ok && t.idAt(x.Listing(x.byNumber[s.object]), int(s.row)) != id {
		s, ok = t.clashes[id]
	}
	if !ok {
		return Place{}, false
	}
	return Place{x.byNumber[s.object], int(s.row)}, true
}

func (t *table) insert(x *Index, at Place) {
	id, s := t.idAt(x.Listing(at.Pack), at.Row), slot{at.Pack.number, uint32(at.Row)}
	if _, taken := t.byPrefix[prefix(id)]; !taken {
		t.byPrefix[prefix(id)] = s
	} else if _, known := t.find(x, id); !known {
		t.clashes[id] = s
	}
}
