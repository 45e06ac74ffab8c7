package remote

import (
	"cmp"
	"encoding/binary"
	"slices"

	"shadercache/storage/pack"
	"shadercache/storage/plays"
)

// A Draft is the shaders of one dump, or else its captures, not yet part of a game. The zero value is empty.
type Draft struct {
	Plays plays.Builder // what its runs used

	members pack.List // in the order of the dump
	starts  []start
	shaders int // how many of the members are code
}

// A start locates a member. Nearly every comparison is settled by the prefix of its id.
type start struct {
	prefix uint64
	offset int
}

func (d *Draft) add(m *pack.Member) {
	d.starts = append(d.starts, start{binary.BigEndian.Uint64(m.ID[:]), len(d.members)})
	d.members = d.members.Append(m)
	if m.IsShader() {
		d.shaders++
	}
}

// sorted keeps, of a repeated shader's names, the least.
func (d *Draft) sorted() pack.List {
	var a, b pack.Member
	slices.SortFunc(d.starts, func(x, y start) int {
		if x.prefix != y.prefix {
			return cmp.Compare(x.prefix, y.prefix)
		}
		d.members[x.offset:].Next(&a)
		d.members[y.offset:].Next(&b)
		return a.CompareNamed(&b)
	})
	list := make(pack.List, 0, len(d.members))
	for i, s := range d.starts {
		if d.members[s.offset:].Next(&b); i == 0 || a.Compare(&b) != 0 {
			list, a = list.Append(&b), b
		}
	}
	return list
}
