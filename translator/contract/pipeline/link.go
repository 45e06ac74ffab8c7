package pipeline

import (
	"errors"
	"fmt"
	"slices"

	"shadercache/translator/contract"
)

// Linked is a record together with one build's modules: all that a driver is given.
type Linked struct {
	Pipeline
	// These have an element for each stage.
	Entries []*contract.Reflection
	Modules [][]byte
}

// Link checks a valid record against its entries, and prepares their SPIR-V for it.
func Link(p *Pipeline, entries []*contract.Reflection, modules [][]byte) (*Linked, error) {
	if err := p.Fit(entries); err != nil {
		return nil, err
	}
	const headerBytes = 20
	for i, spirv := range modules {
		if len(spirv) < headerBytes || len(spirv)%4 != 0 {
			return nil, fmt.Errorf("the %v module is not SPIR-V", p.Stages[i].Stage)
		}
	}
	l := &Linked{*p, entries, slices.Clone(modules)}
	if last := len(modules) - 1; p.DualSource() && p.Stages[last].Stage == contract.Pixel {
		var err error
		if l.Modules[last], err = withSecondSource(modules[last]); err != nil {
			return nil, err
		}
	}
	return l, nil
}

// withSecondSource moves the output at location 1 to location 0 and index 1.
func withSecondSource(spirv []byte) ([]byte, error) {
	const opVariable, opDecorate, output, location, index = 59, 71, 3, 30, 32
	decorated := map[uint32]int{} // by variable at location 1: where its decoration starts
	for at := 20; at < len(spirv); {
		word := func(i int) uint32 { return le.Uint32(spirv[at+4*i:]) }
		size := 4 * int(word(0)>>16)
		if size == 0 || at+size > len(spirv) {
			return nil, errors.New("the pixel module is cut short")
		}
		switch op := word(0) & 0xFFFF; {
		case size < 16:
		case op == opDecorate && word(2) == location && word(3) == 1:
			decorated[word(1)] = at
		case op == opVariable && word(3) == output && decorated[word(2)] != 0:
			start := decorated[word(2)]
			both := appendWords(nil, 4<<16|opDecorate, word(2), location, 0, 4<<16|opDecorate, word(2), index, 1)
			return slices.Concat(spirv[:start], both, spirv[start+16:]), nil
		}
		at += size
	}
	return spirv, nil
}

// ID digests the record and its modules, so it changes whenever the driver's work does.
func (l *Linked) ID() contract.ID {
	text := l.Append(nil)
	for _, spirv := range l.Modules {
		id := contract.Sum(spirv)
		text = append(text, id[:]...)
	}
	return contract.Sum(text)
}

// Vulkan returns the oldest version that can load every module.
func (l *Linked) Vulkan() contract.VulkanVersion {
	version := contract.Vulkan11
	for _, entry := range l.Entries {
		version = max(version, entry.Vulkan)
	}
	return version
}

// Robust returns the robustness that the emulator had, and that the modules need.
func (l *Linked) Robust() Robustness {
	robust := l.Robustness
	for _, entry := range l.Entries {
		if entry.Features.Has(contract.RobustBufferAccess2) {
			robust |= RobustBufferAccess2
		}
		if entry.Features.Has(contract.RobustImageAccess2) {
			robust |= RobustImageAccess2
		}
	}
	if robust&RobustBufferAccess2 != 0 {
		robust |= RobustBufferAccess // Vulkan wants them together
	}
	return robust
}
