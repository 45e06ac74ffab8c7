package lower

import "shadercache/translator/front/amdgpu/isa"

// ReadsAcrossGroups reports whether the last shader may depend on the order in which another
// workgroup of its dispatch writes. A write with glc alone does not show that: the reader
// would have to pass its own cache too.
func (l *Lifter) ReadsAcrossGroups() bool {
	for i := range l.insts {
		switch in := &l.insts[i]; in.Op.Does {
		case isa.Invalidate:
			return true
		case isa.Load, isa.LoadFormat, isa.ImageLoad, isa.Atomic, isa.ImageAtomic:
			if l.coherent && in.Has(isa.GLC|isa.GDS) {
				return true
			}
		}
	}
	return false
}
