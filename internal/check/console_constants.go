package check

import (
	"slices"

	"shadercache/translator/contract"
)

// specialising says how far a run fits a console's modules to its draw.
type specialising struct {
	setsConstants bool
	// exactAlignment is what an exact binding's offset must be a multiple of, or 0 if the device
	// cannot check a binding's bounds.
	exactAlignment int
}

func (r *Runner) specialising(modules []Module) (s specialising, err error) {
	s.setsConstants = !r.General && slices.ContainsFunc(modules, hasConsoleConstants)
	if !s.setsConstants {
		return s, nil
	}
	instance, err := r.instance(instanceKey{modules[0].Reflection.Vulkan, r.Validate})
	if err == nil && instance.Has(contract.RobustBufferAccess2.String()) {
		s.exactAlignment = max(instance.StorageAlignment(), 1)
	}
	return s, err
}

func hasConsoleConstants(m Module) bool {
	return m.Reflection.ISA.IsConsole() && len(m.Reflection.SpecConstants) > 0
}

func (s specialising) features() []string {
	if s.exactAlignment == 0 {
		return nil
	}
	return contract.RobustBufferAccess2.Set().Names()
}

// bindsExactly reports whether a buffer's binding can be just its range, which starts at an offset
// in some memory. With dynamic offsets the device does not know a binding's bounds.
func (s specialising) bindsExactly(m *matched, resource uint32, in *Memory, offset int, size uint64) bool {
	hasWindows := slices.ContainsFunc(m.Bindings, func(b contract.Binding) bool { return b.Offsets != contract.NoOffsets })
	return s.exactAlignment != 0 && offset%s.exactAlignment == 0 && size <= uint64(len(in.initial)-offset) &&
		!hasWindows && m.FitsExactly(m.values, resource)
}

// specialise sets the constants of modules whose buffers have been bound. The targets have floats.
func (r *Run) specialise(modules []matched) {
	if !r.setsConstants {
		return
	}
	r.specConstant = func(stage contract.Stage, constant contract.SpecConstant) uint32 {
		m := &modules[slices.IndexFunc(modules, func(m matched) bool { return m.Stage == stage })]
		return m.DescriptorConstant(constant, m.values, m.exact)
	}
}
