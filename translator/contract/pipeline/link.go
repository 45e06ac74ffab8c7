package pipeline

import (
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
	l := &Linked{*p, entries, slices.Clone(modules)}
	for i, stage := range p.Stages {
		var err error
		if i == 0 {
			_, _, err = parseModule(modules[i])
		} else {
			l.Modules[i], err = LinkStage(entries[i-1], entries[i], modules[i])
		}
		if err == nil && stage.Stage == contract.Pixel && p.DualSource() {
			l.Modules[i], err = withSecondSource(l.Modules[i])
		}
		if err != nil {
			return nil, fmt.Errorf("the %v stage: %w", stage.Stage, err)
		}
	}
	return l, nil
}

// withSecondSource moves the output at location 1 to location 0 and index 1.
func withSecondSource(spirv []byte) ([]byte, error) {
	header, body, err := parseModule(spirv)
	if err != nil {
		return nil, err
	}
	outputs := map[uint32]bool{}
	for _, in := range body {
		if in.opcode() == opVariable && in.word(3) == classOutput {
			outputs[in[2]] = true
		}
	}
	const decorate = 4<<16 | opDecorate
	moved := appendWords(nil, header...)
	for _, in := range body {
		if in.opcode() == opDecorate && in.word(2) == decorationLocation && in.word(3) == 1 && outputs[in[1]] {
			moved = appendWords(moved, decorate, in[1], decorationLocation, 0, decorate, in[1], decorationIndex, 1)
		} else {
			moved = appendWords(moved, in...)
		}
	}
	return moved, nil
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
