package pipeline

import (
	"errors"
	"fmt"
	"math/bits"
	"slices"

	"shadercache/translator/contract"
	"shadercache/translator/contract/console"
)

// Vulkan numbers its uncompressed colour formats from 1, and its depth formats after them.
const (
	lastColorFormat = 123
	stencilOnly     = 127 // later formats have depth and stencil, earlier ones only depth
	lastDepthFormat = 130
)

// laterColorFormats are A4R4G4B4, A4B4G4R4, A1B5G5R5 and A8.
var laterColorFormats = []uint32{1000340000, 1000340001, 1000470000, 1000470001}

// Validate checks a normalised record against the limits, and against those of Vulkan's rules
// that depend on neither the modules nor the device. Fit checks the modules.
func (p *Pipeline) Validate() error {
	if err := p.validateStages(); err != nil {
		return err
	}
	switch {
	case p.Robustness&^allRobustness != 0:
		return fmt.Errorf("robustness %#x has unknown bits", uint32(p.Robustness))
	case p.Layout.PushBytes%4 != 0:
		return fmt.Errorf("push_bytes %d is not a multiple of 4", p.Layout.PushBytes)
	}
	if err := checkRanges(p.Layout.fields()); err != nil || p.IsCompute() {
		return err
	}
	return errors.Join(p.validateVertexInput(), p.validateTargets(), p.validateFixed())
}

func checkRanges(fields []field) error {
	const exponent = 0x7F800000
	for _, f := range fields {
		switch {
		case f.max == finite && *f.word&exponent == exponent:
			return fmt.Errorf("%s is not a finite number", f.name)
		case *f.word > f.max:
			return fmt.Errorf("%s is %#x, and may be at most %#x", f.name, *f.word, f.max)
		}
	}
	return nil
}

func (p *Pipeline) validateStages() error {
	previous := -1
	for i := range p.Stages {
		s := &p.Stages[i]
		if rank(s.Stage) <= previous {
			return fmt.Errorf("the stage %v is unknown or comes twice", s.Stage)
		}
		previous = rank(s.Stage)
		if err := s.validate(); err != nil {
			return fmt.Errorf("the %v stage: %w", s.Stage, err)
		}
	}
	switch {
	case p.IsCompute():
	case p.Has(contract.Compute), p.Has(contract.Vertex) == p.Has(contract.Mesh):
		return errors.New("a pipeline has either a compute shader alone, or a vertex shader, or a mesh shader")
	case p.Has(contract.Mesh) && (p.Has(contract.Hull) || p.Has(contract.Geometry)),
		p.Has(contract.Vertex) && p.Has(contract.Amplification):
		return errors.New("a mesh shader goes only with amplification and pixel shaders")
	case p.Has(contract.Hull) != p.Has(contract.Domain):
		return errors.New("hull and domain shaders go together")
	}
	return nil
}

func (s *Stage) validate() error {
	switch {
	case len(s.State) > MaxFacts:
		return tooMany("words of state", len(s.State), MaxFacts)
	case len(s.Constants) > MaxConstants:
		return tooMany("specialisation constants", len(s.Constants), MaxConstants)
	case slices.ContainsFunc(s.State, func(f console.Fact) bool { return !f.Key.Known() }):
		return errors.New("its state has an unknown key")
	case s.SubgroupSize > 128 || bits.OnesCount32(s.SubgroupSize) > 1:
		return fmt.Errorf("subgroup size %d is not a power of two up to 128", s.SubgroupSize)
	case s.FullSubgroups && !s.Stage.HasWorkgroups():
		return errors.New("only a compute shader, or another with workgroups, can require full subgroups")
	}
	for i := 1; i < len(s.Constants); i++ {
		if s.Constants[i].ID <= s.Constants[i-1].ID {
			return fmt.Errorf("specialisation constant %d comes twice", s.Constants[i].ID)
		}
	}
	return nil
}

func tooMany(what string, count, limit int) error {
	return fmt.Errorf("%d %s are more than the limit of %d", count, what, limit)
}

func (p *Pipeline) validateVertexInput() error {
	var bindings, locations uint64
	for _, b := range p.VertexBindings {
		if err := checkRanges(b.fields()); err != nil {
			return fmt.Errorf("a vertex binding's %w", err)
		}
		if bindings>>b.Binding&1 != 0 {
			return fmt.Errorf("vertex binding %d comes twice", b.Binding)
		}
		bindings |= 1 << b.Binding
	}
	for _, a := range p.Attributes {
		if err := checkRanges(a.fields()); err != nil {
			return fmt.Errorf("an attribute's %w", err)
		}
		if a.Format == 0 || locations>>a.Location&1 != 0 || bindings>>a.Binding&1 == 0 {
			return fmt.Errorf("attribute %d comes twice, or lacks a format or its binding", a.Location)
		}
		locations |= 1 << a.Location
	}
	return nil
}

func (p *Pipeline) validateTargets() error {
	if len(p.Targets) > MaxTargets {
		return tooMany("colour targets", len(p.Targets), MaxTargets)
	}
	for i, t := range p.Targets {
		if err := checkRanges(t.fields()); err != nil {
			return fmt.Errorf("target %d's %w", i, err)
		}
		if t.Format > lastColorFormat && !slices.Contains(laterColorFormats, t.Format) {
			return fmt.Errorf("target %d's format %d is not one to render colour to", i, t.Format)
		}
	}
	return nil
}

func (p *Pipeline) validateFixed() error {
	f := &p.Fixed
	if err := checkRanges(f.fields()); err != nil {
		return err
	}
	switch tessellates := p.Has(contract.Hull); {
	case f.Dynamic&^allDynamic != 0:
		return fmt.Errorf("dynamic state %#x has unknown bits", uint64(f.Dynamic))
	case f.DepthFormat != 0 && (f.DepthFormat <= lastColorFormat || f.DepthFormat == stencilOnly):
		return fmt.Errorf("format %d has no depth", f.DepthFormat)
	case f.StencilFormat != 0 && f.StencilFormat < stencilOnly:
		return fmt.Errorf("format %d has no stencil", f.StencilFormat)
	case f.DepthFormat != 0 && f.StencilFormat != 0 && f.DepthFormat != f.StencilFormat:
		return errors.New("the depth and stencil formats differ")
	case bits.OnesCount32(f.Samples) != 1:
		return fmt.Errorf("%d samples are not a power of two", f.Samples)
	case tessellates != (f.Topology == PatchList):
		return errors.New("tessellation and a list of patches go together")
	case tessellates && !f.MayBe(f.PatchPoints, DynamicPatchPoints):
		return errors.New("a patch has no control points")
	}
	return nil
}
