package amdgpu

import isa "shadercache/translator/amdgpu"

// entryReads says which of the first 32 VGPRs are read while they hold their first values.
type entryReads struct {
	possibly     uint32 // leaves out none, so a guard may rest on it
	likely       uint32 // read before any write, in the order of the code; for guesses
	interpolated uint32 // those of the likely that serve as barycentrics
}

func (s span) mask() uint32 { return uint32(uint64(1)<<min(s.end, 32) - uint64(1)<<min(s.first, 32)) }

// mayRead returns every one of the first 32 VGPRs that an instruction could read.
func (in *inst) mayRead() (named, all uint32) {
	if in.narrow() {
		named = 1<<(in.Src[0]-isa.V0) | 1<<(in.Src[1]-isa.V0) | 1<<(in.Src[2]-isa.V0)
		return named, named
	}
	for _, read := range in.vectorSources() {
		named |= read.mask()
	}
	switch all = named; {
	case in.Op.Does == isa.MoveRelative:
		all = ^uint32(0)
	case in.Op.Family == isa.MIMG:
		for n := 1; n <= len(in.More) && in.Address(n) != isa.None; n++ {
			all |= 1 << (in.Address(n) - isa.V0)
		}
	}
	return named, all
}

// eachAtEntry visits the instructions with the VGPRs that every lane has overwritten by
// then, and with those that any earlier instruction writes. It ends once all that matter are overwritten.
func (l *Lifter) eachAtEntry(matter uint32, visit func(in *inst, overwritten, touched uint32)) {
	var overwritten, touched uint32
	straight := true
	for _, n := range l.order {
		code := l.code(n)
		for i := range code {
			in := &code[i]
			visit(in, overwritten, touched)
			written := in.vectorResults()[0].mask()
			keeps := in.keepsPart() || in.Has(isa.D16) || in.Encoding >= isa.DPP16 || in.Op.Does == isa.WriteLane || in.Op.Does == isa.MoveRelative
			if touched |= written; straight && !keeps && l.allActive(in) {
				if overwritten |= written; matter&^overwritten == 0 {
					return
				}
			}
		}
		straight = straight && len(l.graph.Successors(n)) == 1
	}
}

// entryReads is right for the VGPRs that matter.
func (l *Lifter) entryReads(matter uint32) (r entryReads) {
	l.eachAtEntry(matter, func(in *inst, overwritten, touched uint32) {
		named, all := in.mayRead()
		r.possibly, r.likely = r.possibly|all&^overwritten, r.likely|named&^touched
		if in.Op.Does == isa.Interpolate {
			r.interpolated |= named &^ touched
		}
	})
	return r
}

// bitsExtracted returns the bits of a VGPR's first value that the shader may depend on.
func (l *Lifter) bitsExtracted(vgpr isa.Operand) (used uint32) {
	l.eachAtEntry(1<<(vgpr-isa.V0), func(in *inst, overwritten, _ uint32) {
		if _, all := in.mayRead(); all&^overwritten>>(vgpr-isa.V0)&1 == 0 {
			return
		}
		offset, knownOffset := in.Constant(in.Src[1], isa.U32)
		width, knownWidth := in.Constant(in.Src[2], isa.U32)
		if in.Op.Does == isa.FieldExtract && knownOffset && knownWidth {
			used |= (1<<(width&31) - 1) << (offset & 31)
		} else {
			used = ^uint32(0)
		}
	})
	return used
}
