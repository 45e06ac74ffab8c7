package lower

import "shadercache/translator/front/amdgpu/isa"

// survey is what kinds of work a shader does anywhere.
type survey struct {
	writesMemory    bool
	storesToBuffers bool
	coherent        bool // loads must see the stores of other workgroups
	mayUseLDS       bool
	apertures       bool // flat addresses may lead to LDS or scratch
	locksLDS        bool // some 64-bit LDS atomic cannot be done in halves
	wideFlat        bool // a flat atomic has 64 bits
	hasDPP          bool
}

func (s *survey) surveyMemory(in *inst) {
	op := in.Op
	if op.Family < isa.DS {
		return
	}
	shared := op.Family == isa.DS && !in.Has(isa.GDS)
	s.mayUseLDS = s.mayUseLDS || shared || op.Family == isa.FLAT || in.Has(isa.ToLDS)
	switch op.Does {
	case isa.Store, isa.StoreFormat, isa.ImageStore:
		s.writesMemory = s.writesMemory || !shared
		s.storesToBuffers = s.storesToBuffers || op.Family == isa.MUBUF && op.Does == isa.Store
		s.coherent = s.coherent || in.Has(isa.GLC)
	case isa.Atomic, isa.ImageAtomic, isa.Append, isa.Consume:
		s.writesMemory = s.writesMemory || !shared
		s.locksLDS = s.locksLDS || shared && op.Dst.Bits() == 64 && !splitsInHalves(op)
		s.wideFlat = s.wideFlat || op.Family == isa.FLAT && op.Dst.Bits() == 64
	case isa.Load, isa.LoadFormat, isa.ImageLoad:
		s.coherent = s.coherent || in.Has(isa.GLC|isa.GDS)
	case isa.Invalidate:
		s.coherent = true
	}
}
