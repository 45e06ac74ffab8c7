package cachefile

import (
	"hash/maphash"

	"shadercache/translator/contract"
)

// A Writer holds several blobs for each of millions of entries, so these types take the place of a
// slice and a map, which would need twice the memory.

type blobIndex uint32

// A blob is stored content, or a place for content that an entry has named first.
type blob struct {
	id      contract.ID
	hash    uint64
	spoolAt int64
	size    uint32
	same    blobIndex // the blob that has the content, maybe this one; 0 until there is one
}

const pageBlobs = 1024

// A blobList grows a page at a time, and so is never copied.
type blobList struct {
	pages []*[pageBlobs]blob
	count blobIndex
}

func (l *blobList) at(index blobIndex) *blob { return &l.pages[index/pageBlobs][index%pageBlobs] }

func (l *blobList) add(id contract.ID) blobIndex {
	index := l.count
	if index%pageBlobs == 0 {
		l.pages = append(l.pages, new([pageBlobs]blob))
	}
	l.count++
	l.at(index).id = id
	return index
}

// A blobSet finds some of a list's blobs by id. It is a hash table with linear probing, which
// leaves the ids in the list.
type blobSet struct {
	list  *blobList
	seed  maphash.Seed
	slots []blobIndex // 0 is empty
	count int
}

func newBlobSet(list *blobList) blobSet {
	return blobSet{list: list, seed: maphash.MakeSeed(), slots: make([]blobIndex, 64)}
}

// slot returns the one that has an id, or else the empty one where it belongs.
func (s *blobSet) slot(id *contract.ID) *blobIndex {
	for at := maphash.Bytes(s.seed, id[:]); ; at++ {
		slot := &s.slots[at%uint64(len(s.slots))]
		if *slot == 0 || s.list.at(*slot).id == *id {
			return slot
		}
	}
}

// find returns 0 for an id that the set lacks.
func (s *blobSet) find(id contract.ID) blobIndex { return *s.slot(&id) }

// named returns the blob that has an id, making a place for it if need be.
func (s *blobSet) named(id contract.ID) blobIndex {
	if 3*s.count >= 2*len(s.slots) {
		s.grow()
	}
	slot := s.slot(&id)
	if *slot == 0 {
		*slot = s.list.add(id)
		s.count++
	}
	return *slot
}

func (s *blobSet) grow() {
	old := s.slots
	s.slots = make([]blobIndex, 2*len(old))
	for _, index := range old {
		if index != 0 {
			*s.slot(&s.list.at(index).id) = index
		}
	}
}
