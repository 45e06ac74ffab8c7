package check

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"shadercache/internal/vulkan"
	"shadercache/translator/contract"
	"shadercache/translator/contract/direct3d9"
)

// Direct3D9 is the Guest of a case of Shader Model 1 to 3. It does what docs/reference/direct3d9.md asks of a client.
type Direct3D9 struct {
	Direct3D
	State direct3d9.State `json:"state,omitzero"`
}

const rgba8Unorm vulkan.Format = 37

// Shaders returns the shader and the one linked to it.
func (d *Direct3D9) Shaders(*Case) (shaders []contract.Shader, err error) {
	for _, c := range d.code() {
		shaders = append(shaders, contract.Shader{ISA: contract.D3D9, Code: c.Bytes})
	}
	return shaders, nil
}

// Bind fills each binding with its register's resource, or with a blank one.
func (d *Direct3D9) Bind(r *Run) (Inspection, error) {
	if err := d.prepare(r); err != nil {
		return nil, err
	}
	for reflection, b := range r.Bindings {
		f, err := d.fileFor(r, reflection.Stage, b)
		if err == nil {
			err = f.bind(reflection.Stage, b)
		}
		if err != nil {
			return nil, err
		}
	}
	return func() Guest { return d }, nil
}

func (r *webRun) bindDirect3D9(d *Direct3D9) (Inspection, error) {
	if err := d.prepare(r.Run); err != nil {
		return nil, err
	}
	for i := range r.Shaders {
		s := &r.Shaders[i]
		state := d.stateOf(s.Reflection.Stage)
		for _, c := range s.Reflection.WebGPU.Constants {
			var meaning contract.SpecMeaning
			if meaning.UnmarshalText([]byte(c.Meaning)) == nil {
				s.Constants[c.Name] = state.Constant(meaning)
			}
		}
		for _, b := range s.Reflection.Bindings {
			f, err := d.fileFor(r.Run, s.Reflection.Stage, &b)
			if err == nil {
				s.Slots[b.Binding], err = r.bindRegister(f, s, &b)
			}
			if err != nil {
				return nil, err
			}
		}
	}
	return func() Guest { return d }, nil
}

// prepare checks the case, and sets what the run needs besides bindings.
func (d *Direct3D9) prepare(r *Run) error {
	if len(d.ExpectResources) > 0 || len(d.ClassInstances) > 0 {
		return fmt.Errorf(`a %v case has no "expect_resources" or "class_instances"`, contract.D3D9)
	}
	all, room := &registerFile{run: r, placed: map[register]*liveResource{}}, maxCaseBytes
	for i := range d.Resources {
		res, err := all.add(&d.Resources[i])
		if err != nil {
			return fmt.Errorf("resource %s: %w", d.Resources[i].Register, err)
		}
		room -= len(res.initial)
		if room < 0 {
			return fmt.Errorf("the resources take more than %d MiB", maxCaseBytes>>20)
		}
	}
	r.viewportShift = 0.5
	r.specConstant = func(stage contract.Stage, constant contract.SpecConstant) uint32 {
		return d.stateOf(stage).Constant(constant.Meaning)
	}
	return nameBySemantic(r)
}

// resource returns what a stage has in a register, or nil.
func (d *Direct3D9) resource(stage contract.Stage, origin contract.Origin, number uint32) *Resource {
	var shared *Resource
	for i := range d.Resources {
		res := &d.Resources[i]
		switch n, ok := registerNumber(res.Register, origin.String()); {
		case !ok || n != number:
		case res.Stage == stage:
			return res
		case res.Stage == contract.StageUnknown:
			shared = res
		}
	}
	return shared
}

var samplerModes = map[Kind]direct3d9.SamplerMode{Texture2D: direct3d9.Flat, TextureCube: direct3d9.Cube, Texture3D: direct3d9.Volume}

// stateOf returns the case's state, with the mode that its texture calls for where a sampler has none.
func (d *Direct3D9) stateOf(stage contract.Stage) *direct3d9.State {
	state := d.State
	state.Samplers = nil
	for n := range uint32(direct3d9.Samplers) {
		s, mode := d.State.Sampler(n), direct3d9.NoTexture
		if texture := d.resource(stage, contract.ShaderResource, n); texture != nil {
			mode = samplerModes[texture.Kind]
		}
		s.Mode = cmp.Or(s.Mode, mode)
		state.Samplers = append(state.Samplers, s)
	}
	return &state
}

// fileFor returns a file that holds just what a binding gets.
func (d *Direct3D9) fileFor(r *Run, stage contract.Stage, b *contract.Binding) (*registerFile, error) {
	chosen := *blankResource(b)
	listed := d.resource(stage, b.Origin, b.Register)
	isShadow := d.State.Sampler(b.Register).Mode == direct3d9.Shadow
	switch {
	case b.Origin == contract.ConstantBuffer && b.Register == direct3d9.StateBuffer:
		chosen = Resource{Kind: ConstantBuffer, Hex: d.State.Buffer()}
	case b.Origin == contract.ConstantBuffer:
		chosen = *cmp.Or(listed, &Resource{Kind: ConstantBuffer})
	case b.Origin == contract.SamplerState:
		chosen = *cmp.Or(listed, &Resource{Kind: SamplerState})
		chosen.Comparison = ""
		if b.Compares {
			chosen.Comparison = "less_equal"
		}
	case listed != nil && kindDimensions[listed.Kind] == b.Dimension && b.Compares == isShadow:
		chosen = *listed
	case !b.Compares:
		chosen.Format = rgba8Unorm // which every device can filter
	}
	chosen.Register = fmt.Sprintf("%v%d", b.Origin, b.Register)
	f := &registerFile{run: r, placed: map[register]*liveResource{}}
	_, err := f.add(&chosen)
	return f, err
}

// nameBySemantic gives the run a copy of its case in which each element that has a semantic has the
// register for it. Between the stages, the guest's numbers are not unique, so the run gets its own.
func nameBySemantic(r *Run) error {
	front, back := &r.Modules[0].Reflection, &r.Modules[len(r.Modules)-1].Reflection
	if front.Stage == contract.Pixel {
		front.Inputs = renumbered(front.Inputs)
	}
	if back.Stage == contract.Vertex {
		back.Outputs = renumbered(back.Outputs)
	}
	c, draw := *r.Case, *r.Case.Draw
	draw.Inputs = nil
	for _, input := range r.Case.Draw.Inputs {
		i := slices.IndexFunc(front.Inputs, named(input.Semantic))
		switch {
		case i >= 0:
			input.Register = fmt.Sprint("v", front.Inputs[i].Register)
		case input.Semantic != "": // the shader does not read it
			continue
		case front.Stage == contract.Pixel:
			return fmt.Errorf(`the input %s has no "semantic"`, input.Register)
		}
		draw.Inputs = append(draw.Inputs, input)
	}
	c.Draw, c.ExpectOutputs = &draw, slices.Clone(c.ExpectOutputs)
	for n := range c.ExpectOutputs {
		output := &c.ExpectOutputs[n]
		i := slices.IndexFunc(back.Outputs, named(output.Semantic))
		switch {
		case strings.EqualFold(output.Register, depthRegister):
		case i >= 0:
			output.Register = fmt.Sprint("o", back.Outputs[i].Register)
		default:
			return fmt.Errorf(`no output has the "semantic" %q`, output.Semantic)
		}
	}
	r.Case = &c
	return nil
}

func renumbered(variables []contract.Variable) []contract.Variable {
	variables = slices.Clone(variables)
	for i := range variables {
		v := &variables[i]
		v.Register = int32(i)
		if first := slices.IndexFunc(variables, named(strings.TrimPrefix(semanticOf(v), "FLAT"))); first >= 0 {
			v.Register = int32(first)
		}
	}
	return variables
}

func semanticOf(v *contract.Variable) string { return fmt.Sprint(v.Semantic, v.SemanticIndex) }

// named matches a semantic, whose index may be left out if it is 0.
func named(semantic string) func(contract.Variable) bool {
	return func(v contract.Variable) bool {
		return v.Semantic != "" && (strings.EqualFold(semanticOf(&v), semantic) || strings.EqualFold(semanticOf(&v), semantic+"0"))
	}
}
