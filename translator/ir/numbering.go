package ir

import "slices"

// A region is an arm, a case or a loop body: the reach of the values made in it.
type region uint32

const wholeFunc region = 0

// numbering finds earlier pure instructions, in a hash table with open addressing.
type numbering struct {
	slots  []numbered
	spare  []numbered
	used   int
	closed []bool // by region
}

type numbered struct {
	value  Value
	region region
}

const firstTableSize = 1 << 10

func (n *numbering) reset() {
	n.slots, n.used = grow(n.slots, firstTableSize), 0
	n.closed = append(n.closed[:0], false)
}

func (n *numbering) open() region {
	n.closed = append(n.closed, false)
	return region(len(n.closed) - 1)
}

func hashInst(f *Func, in *Inst) uint32 {
	const odd = 0x9e3779b97f4a7c15
	h := (uint64(in.Op) | uint64(in.Type)<<8 | uint64(in.Flags)<<16 | uint64(in.Args[2])<<32) * odd
	if ops[in.Op].args == list {
		for _, arg := range f.list(in) {
			h = (h ^ h>>32 ^ uint64(arg)) * odd
		}
	} else {
		h = (h ^ h>>32 ^ uint64(in.Args[0]) ^ uint64(in.Args[1])<<32) * odd
	}
	return uint32((h ^ h>>32) * odd >> 32)
}

// find returns an instruction equal to in whose region is open, appending in if there
// is none. An operand list must be the last thing in f.Lists.
func (n *numbering) find(f *Func, in Inst, here region) Value {
	isList := ops[in.Op].args == list
	mask := uint32(len(n.slots) - 1)
	i := hashInst(f, &in) & mask
	for ; n.slots[i].value != None; i = (i + 1) & mask {
		slot := n.slots[i]
		old := &f.Insts[slot.value]
		if isList && !sameListInst(f, old, &in) || !isList && *old != in {
			continue
		}
		if n.closed[slot.region] {
			n.used--
			break
		}
		if isList {
			f.Lists = f.Lists[:in.Args[0]]
		}
		return slot.value
	}
	v := Value(len(f.Insts))
	f.Insts = append(f.Insts, in)
	n.slots[i] = numbered{v, here}
	if n.used++; n.used*2 > len(n.slots) {
		n.enlarge(f)
	}
	return v
}

func sameListInst(f *Func, a, b *Inst) bool {
	return a.Op == b.Op && a.Type == b.Type && a.Flags == b.Flags && a.Args[2] == b.Args[2] &&
		slices.Equal(f.list(a), f.list(b))
}

func (n *numbering) enlarge(f *Func) {
	n.spare = n.spare[:0]
	for _, slot := range n.slots {
		if slot.value != None && !n.closed[slot.region] {
			n.spare = append(n.spare, slot)
		}
	}
	size := len(n.slots)
	for size < 6*len(n.spare) {
		size *= 2
	}
	n.slots, n.used = grow(n.slots, size), len(n.spare)
	mask := uint32(size - 1)
	for _, slot := range n.spare {
		i := hashInst(f, &f.Insts[slot.value]) & mask
		for n.slots[i].value != None {
			i = (i + 1) & mask
		}
		n.slots[i] = slot
	}
}
