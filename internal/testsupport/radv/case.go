package radv

import (
	"errors"
	"fmt"
	"slices"

	"shadercache/internal/check"
	"shadercache/translator/contract"
	"shadercache/translator/contract/statefile"
)

// A conversion does for one case what the driver would do at its draw or dispatch.
type conversion struct {
	memory
	from, to *check.Case
	modules  []check.Module
	programs []program
	feeders  []check.ConsoleShader // the vertex stages of merged programs
	bindings []contract.Binding    // of all its stages
}

// Convert compiles the pipeline of a Direct3D case, and returns a console case that runs the
// machine code on the same inputs and expects the same results.
func (c *Compiler) Convert(from *check.Case) (*check.Case, error) {
	guest, ok := from.Guest.(*check.Direct3D)
	if !ok {
		return nil, errors.New("it is not a Direct3D case")
	}
	modules, err := check.Translate(from, check.Options{Profile: sourceProfile})
	if err != nil {
		return nil, err
	}
	to := &check.Case{Name: from.Name, ISA: c.target.ISA.String(), Stage: from.Stage, Dispatch: from.Dispatch}
	v := &conversion{memory: memory{isa: c.target.ISA}, from: from, to: to, modules: modules}
	for _, m := range modules {
		boundArrays(m.Reflection.Bindings, guest.Resources)
		v.bindings = append(v.bindings, m.Reflection.Bindings...)
	}
	if err := v.addResources(guest.Resources); err != nil {
		return nil, err
	}

	if c.target.StreamsOut && !v.streamsOut() {
		if err := v.addStreamOut(); err != nil {
			return nil, err
		}
	}

	// With no pixel shader the outputs are captured, so the driver must not drop or repack them.
	captured := from.Stage != contract.Compute && v.module(contract.Pixel) == nil
	if v.programs, err = c.compile(modules, captured && len(from.ExpectOutputs) > 0); err != nil {
		return nil, err
	}
	converted := new(check.Console)
	for _, p := range v.programs {
		isCopier := p.stage == contract.Compute && from.Stage != contract.Compute
		if captured && p.stage == contract.Pixel || isCopier {
			continue
		}
		if v.makesPrimitives() && (p.stage == contract.Vertex || p.stage == contract.Domain) {
			if to.Stage == p.stage {
				to.Stage = contract.Geometry
			}
			p.stage = contract.Geometry
		}
		shader, err := v.shader(&p)
		if err != nil {
			return nil, fmt.Errorf("the %v stage: %w", p.stage, err)
		}
		if p.stage == to.Stage {
			converted.ConsoleShader = *shader
		} else {
			shader.Stage, shader.File = p.stage, p.stage.String()+".bin"
			converted.Linked = append(converted.Linked, *shader)
		}
	}
	converted.Linked = append(converted.Linked, v.feeders...)
	converted.Memory, converted.ExpectMemory = v.regions, v.expected(guest.ExpectResources)
	if slices.ContainsFunc(v.bindings, needsTelling) {
		converted.Tell = check.TellDescriptors
	}
	to.Guest = converted
	return to, nil
}

// module returns the reflection of one of the case's stages, or nil.
func (v *conversion) module(stage contract.Stage) *contract.Reflection {
	if i := slices.IndexFunc(v.modules, func(m check.Module) bool { return m.Reflection.Stage == stage }); i >= 0 {
		return &v.modules[i].Reflection
	}
	return nil
}

// program returns what the driver has made for a stage, or nil.
func (v *conversion) program(stage contract.Stage) *program {
	if i := slices.IndexFunc(v.programs, func(p program) bool { return p.stage == stage }); i >= 0 {
		return &v.programs[i]
	}
	return nil
}

// needsTelling reports whether the translator should be given a binding's descriptor. It guesses
// that an image is 2D and of floats, and lavapipe is slow to compile a store in every format.
func needsTelling(b contract.Binding) bool {
	return b.Type == contract.StorageTexelBuffer || b.Dimension > contract.DimBuffer && (b.Dimension != contract.Dim2D || b.Number != contract.Float)
}

func word(value uint32) *statefile.Word { return new(statefile.Word(value)) }

// shader gives a program the registers and the user data that all stages have, and then its own.
func (v *conversion) shader(p *program) (*check.ConsoleShader, error) {
	s := &check.ConsoleShader{Bytes: p.code}
	s.WaveSize, s.Rsrc1, s.Rsrc2 = word(uint32(p.WaveSize)), word(p.Rsrc1), word(p.Rsrc2)
	s.ScratchBytesPerWave = word(p.ScratchBytesPerWave)
	for set, at := range p.Sets {
		if at.Count == 0 {
			continue
		}
		address, err := v.addSet(uint32(set), v.bindings)
		if err != nil {
			return nil, err
		}
		pass(s, at, uint32(address))
	}
	unknown := slices.Concat(p.Arguments[scratchArgument+1:streamOutArgument], p.Arguments[queryArgument+1:vertexBuffersArgument])
	if slices.ContainsFunc(unknown, func(at sgprs) bool { return at.Count > 0 }) {
		return nil, errors.New("it takes an argument that is not known")
	}
	v.passStreamOut(p, s)
	return s, stages[p.stage](v, p, s)
}

// pass puts words in user SGPRs, as many as the program takes.
func pass(s *check.ConsoleShader, at sgprs, words ...uint32) {
	for i, w := range words[:min(len(words), int(at.Count))] {
		n := int(at.First) + i
		s.UserSGPRs = append(s.UserSGPRs, make([]statefile.Word, max(0, n+1-len(s.UserSGPRs)))...)
		s.UserSGPRs[n] = statefile.Word(w)
	}
}
