package program

import "shadercache/translator/front/amdgpu/isa"

// A Survey is what kinds of work a program does anywhere.
type Survey struct {
	WritesMemory    bool // other than LDS
	StoresToBuffers bool
	Coherent        bool // loads must see the stores of other workgroups
	UsesApertures   bool // flat addresses may lead to LDS or scratch memory
	TopVGPR         int  // the highest that any instruction names

	actions [256]bool
}

// Does reports whether any instruction has an action.
func (s *Survey) Does(a isa.Action) bool { return s.actions[a] }

func (s *Survey) survey(in *Inst) {
	op := in.Op
	s.actions[op.Does] = true
	for _, o := range in.Src {
		s.UsesApertures = s.UsesApertures || o >= isa.SharedBase && o < isa.SharedBase+4
	}
	s.WritesMemory = s.WritesMemory || in.ChangesMemory()
	switch op.Does {
	case isa.GetRegister:
		id, _, _ := in.RegisterField()
		s.UsesApertures = s.UsesApertures || id == isa.RegisterMemoryBases
	case isa.Store, isa.StoreFormat, isa.ImageStore:
		s.StoresToBuffers = s.StoresToBuffers || op.Family == isa.MUBUF && op.Does == isa.Store
		s.Coherent = s.Coherent || in.Has(isa.GLC)
	case isa.Load, isa.LoadFormat, isa.ImageLoad:
		s.Coherent = s.Coherent || in.IsVector() && in.Has(isa.GLC|isa.GDS)
	case isa.Invalidate:
		s.Coherent = true
	}
}

// ReadsAcrossGroups reports whether the program may depend on the order in which another
// workgroup of its dispatch writes. A write with glc alone does not show that: the reader
// would have to pass its own cache too.
func (g *Graph) ReadsAcrossGroups() bool {
	return g.Does(isa.Invalidate) || g.Coherent && g.Any(func(in *Inst) bool {
		switch in.Op.Does {
		case isa.Load, isa.LoadFormat, isa.ImageLoad, isa.Atomic, isa.ImageAtomic:
			return in.Has(isa.GLC | isa.GDS)
		}
		return false
	})
}
