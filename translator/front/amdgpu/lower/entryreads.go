package lower

import "shadercache/translator/front/amdgpu/isa"

// This file finds which of the first 32 VGPRs are read while they hold their first values.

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
// then. It ends once all that matter are overwritten.
func (l *Lifter) eachAtEntry(matter uint32, visit func(in *inst, overwritten uint32)) {
	var overwritten uint32
	straight := true
	for _, n := range l.order {
		code := l.code(n)
		for i := range code {
			in := &code[i]
			visit(in, overwritten)
			keeps := in.keepsPart() || in.Has(isa.D16) || in.Encoding >= isa.DPP16 || in.Op.Does == isa.WriteLane || in.Op.Does == isa.MoveRelative
			if straight && !keeps && l.allActive(in) {
				if overwritten |= in.vectorResults()[0].mask(); matter&^overwritten == 0 {
					return
				}
			}
		}
		straight = straight && len(l.graph.Successors(n)) == 1
	}
}

// possiblyRead leaves out none of the VGPRs that matter, so a guard may rest on it.
func (l *Lifter) possiblyRead(matter uint32) (read uint32) {
	l.eachAtEntry(matter, func(in *inst, overwritten uint32) {
		_, all := in.mayRead()
		read |= all &^ overwritten
	})
	return read
}

// likelyRead is for guesses. It returns those of some VGPRs that are read before any write, in the
// order of the code, and which of them serve as barycentrics.
func (l *Lifter) likelyRead(untouched uint32) (read, interpolated uint32) {
	for _, n := range l.order {
		code := l.code(n)
		for i := range code {
			in := &code[i]
			named, _ := in.mayRead()
			if read |= named & untouched; in.Op.Does == isa.Interpolate {
				interpolated |= named & untouched
			}
			if untouched &^= in.vectorResults()[0].mask(); untouched&^interpolated == 0 {
				return read, interpolated
			}
		}
	}
	return read, interpolated
}

// bitsExtracted returns the bits of a VGPR's first value that the shader may depend on.
func (l *Lifter) bitsExtracted(vgpr isa.Operand) (used uint32) {
	l.eachAtEntry(1<<(vgpr-isa.V0), func(in *inst, overwritten uint32) {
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
