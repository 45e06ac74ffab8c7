package pack

import (
	"bytes"
	"cmp"
	"container/heap"
	"encoding/binary"
	"iter"

	"shadercache/translator/contract"
)

// Limits on one member of a list.
const (
	MaxStateSize = 128 << 10
	MaxNameSize  = 1 << 10
	// MinMemberSize is that of a member with no state and no name.
	MinMemberSize = idSize + 4
)

// A Member is a shader as one dump supplied it. The same code with another state is
// another member.
type Member struct {
	ID    contract.ID
	ISA   contract.ISA
	Stage contract.Stage
	State []byte
	Name  []byte // where the dump had it, or empty for a logged miss; no part of its identity
}

// Compare orders members by identity. A shader's member with no state comes first.
func (m *Member) Compare(other *Member) int {
	if c := bytes.Compare(m.ID[:], other.ID[:]); c != 0 {
		return c
	}
	return cmp.Or(bytes.Compare(m.State, other.State), cmp.Compare(m.ISA, other.ISA), cmp.Compare(m.Stage, other.Stage))
}

// CompareNamed is Compare, and then orders a member's names, with none last.
func (m *Member) CompareNamed(other *Member) int {
	if c := m.Compare(other); c != 0 {
		return c
	}
	return cmp.Or(cmp.Compare(min(len(other.Name), 1), min(len(m.Name), 1)), bytes.Compare(m.Name, other.Name))
}

// A List is members, encoded one after another in the order of Compare, with no repeats.
type List []byte

// Append adds a member at the end.
func (l List) Append(m *Member) List {
	l = append(append(l, m.ID[:]...), byte(m.ISA), byte(m.Stage))
	l = append(binary.AppendUvarint(l, uint64(len(m.State))), m.State...)
	return append(binary.AppendUvarint(l, uint64(len(m.Name))), m.Name...)
}

// Next decodes the first member into m, which then points into the list, and returns the
// rest. It reports false at the end of the list or where it is cut short.
func (l List) Next(m *Member) (rest List, ok bool) {
	if len(l) < idSize+2 {
		return nil, false
	}
	m.ID, m.ISA, m.Stage = contract.ID(l), contract.ISA(l[idSize]), contract.Stage(l[idSize+1])
	if m.State, rest, ok = cutField(l[idSize+2:], MaxStateSize); ok {
		m.Name, rest, ok = cutField(rest, MaxNameSize)
	}
	return rest, ok
}

func cutField(data []byte, limit uint64) (field, rest []byte, ok bool) {
	size, n := binary.Uvarint(data)
	if n <= 0 || size > limit || size > uint64(len(data)-n) {
		return nil, nil, false
	}
	end := n + int(size)
	return data[n:end:end], data[end:], true
}

// Check reports a list that is cut short or out of order.
func (l List) Check() error {
	var last, m Member
	for n := 0; len(l) > 0; n++ {
		var ok bool
		if l, ok = l.Next(&m); !ok {
			return damaged("member %d is cut short or too large", n)
		}
		if n > 0 && last.Compare(&m) >= 0 {
			return damaged("member %d is out of order", n)
		}
		last = m
	}
	return nil
}

// All yields the members in order. Each is valid until the next.
func (l List) All() iter.Seq[*Member] {
	return func(yield func(*Member) bool) {
		var m Member
		for rest, ok := l.Next(&m); ok && yield(&m); {
			rest, ok = rest.Next(&m)
		}
	}
}

// Merge yields the members of several lists in order, each once, with its least name.
func Merge(lists []List) iter.Seq[*Member] {
	if len(lists) == 1 {
		return lists[0].All()
	}
	return func(yield func(*Member) bool) {
		for m := range MergeSources(lists) {
			if !yield(m) {
				return
			}
		}
	}
}

// MergeSources is Merge, with the position of the first list that has each member.
func MergeSources(lists []List) iter.Seq2[*Member, int] {
	return func(yield func(*Member, int) bool) {
		var heads cursors
		for i, l := range lists {
			if c := (&cursor{rest: l, list: i}); c.advance() {
				heap.Push(&heads, c)
			}
		}
		for len(heads) > 0 {
			m, first := heads[0].member, heads[0].list
			for len(heads) > 0 && heads[0].member.Compare(&m) == 0 {
				if first = min(first, heads[0].list); heads[0].advance() {
					heap.Fix(&heads, 0)
				} else {
					heap.Pop(&heads)
				}
			}
			if !yield(&m, first) {
				return
			}
		}
	}
}

type cursor struct {
	member Member
	rest   List
	list   int
}

func (c *cursor) advance() (ok bool) {
	c.rest, ok = c.rest.Next(&c.member)
	return ok
}

// cursors is a heap with the least member on top.
type cursors []*cursor

func (h cursors) Len() int      { return len(h) }
func (h cursors) Swap(i, j int) { h[i], h[j] = h[j], h[i] }
func (h *cursors) Push(c any)   { *h = append(*h, c.(*cursor)) }

func (h cursors) Less(i, j int) bool { return h[i].member.CompareNamed(&h[j].member) < 0 }

func (h *cursors) Pop() any {
	last := (*h)[len(*h)-1]
	*h = (*h)[:len(*h)-1]
	return last
}
