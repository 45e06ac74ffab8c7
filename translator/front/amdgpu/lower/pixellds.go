package lower

import (
	"shadercache/translator/front/amdgpu/isa"
	"shadercache/translator/ir"
)

// A pixel shader that is short of VGPRs keeps spills and arrays in LDS, where each lane has bytes
// of its own: its number times a stride, in rows that are a wave of strides long. Vulkan gives
// pixels no shared memory, but these need no sharing. So this file proves from the IR of an
// address that it stays within the lane's own bytes, and puts those in a private array.

// A laneAddress is the terms that add up to an address.
type laneAddress struct {
	stride   uint32 // by which the lane's number is multiplied; 0 before that is found
	constant uint32
	others   []ir.Value
}

// ownLocation returns where a pixel keeps an address of LDS, if no other lane can reach that.
func (l *memory) ownLocation(in *inst, address ir.Value, offset uint32) (at location, ok bool) {
	const depth = 8
	b, a := l.b, laneAddress{constant: offset}
	l.collectTerms(&a, address, 1, depth)
	if a.stride == 0 || a.stride%4 != 0 || a.stride >= maxLDSBytes || l.laneStride != 0 && l.laneStride != a.stride {
		return at, false
	}
	l.laneStride = a.stride
	row := a.stride * l.waveSize
	rows, within := b.u32(a.constant/row*row), b.u32(a.constant%row)
	reach := uint64(a.constant%row) + uint64(max(1, in.Op.Dst.Bits()/8))
	for _, term := range a.others {
		if row&(row-1) == 0 && b.alignment(term, depth) >= row {
			rows = b.add(rows, term)
		} else {
			within = b.add(within, term)
			reach += uint64(b.UpperBound(term))
		}
	}
	if reach > uint64(a.stride) || in.Op.Does == isa.Atomic && in.Op.Dst.Bits() == 64 {
		return at, false
	}
	at = location{space: inSpills, address: pair{low: b.add(b.BinaryImm(ir.OpDivU, rows, l.waveSize), within)}, valid: b.yes}
	r := b.Resource(l.bound(&at, 0))
	r.Length = max(r.Length, (min(b.UpperBound(rows), maxLDSBytes)/l.waveSize+a.stride)/4)
	return at, true
}

// collectTerms adds a multiple of a word to an address. Of a VGPR that inactive lanes did not
// write, it takes the active ones' value.
func (l *memory) collectTerms(a *laneAddress, v ir.Value, times uint32, depth int) {
	b := l.b
	in := b.Insts[v]
	if value, known := b.Const(v); known {
		a.constant += times * uint32(value)
		return
	}
	var factor uint64
	scales := false
	if in.Op == ir.OpShl || in.Op == ir.OpMul {
		factor, scales = b.Const(in.Args[1])
	}
	switch {
	case v == l.ownLane():
		a.stride += times
	case depth > 0 && in.Op == ir.OpSelect && b.implies(b.Get(l.ownVar(isa.Exec)), true, in.Args[0], true, depth):
		l.collectTerms(a, in.Args[1], times, depth-1)
	case depth > 0 && (in.Op == ir.OpAdd || in.Op == ir.OpOr && l.areDisjoint(in.Args[0], in.Args[1])):
		l.collectTerms(a, in.Args[0], times, depth-1)
		l.collectTerms(a, in.Args[1], times, depth-1)
	case depth > 0 && scales && in.Op == ir.OpShl:
		l.collectTerms(a, in.Args[0], times<<factor, depth-1)
	case depth > 0 && scales:
		l.collectTerms(a, in.Args[0], times*uint32(factor), depth-1)
	default:
		a.others = append(a.others, b.mul(v, b.u32(times)))
	}
}

// areDisjoint reports whether two words have no bit in common, so that their OR is their sum.
func (l *memory) areDisjoint(x, y ir.Value) bool {
	const depth = 4
	b := l.b
	return b.UpperBound(x) < b.alignment(y, depth) || b.UpperBound(y) < b.alignment(x, depth)
}
