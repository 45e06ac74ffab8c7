package check

import (
	"errors"
	"fmt"
	"slices"

	"shadercache/internal/vulkan"
	"shadercache/internal/webgpu"
	"shadercache/translator"
	"shadercache/translator/back/wgsl"
	"shadercache/translator/contract"
)

// A webRun is a case on its way through WebGPU, bound from reflection as docs/reference/wgsl.md says.
type webRun struct {
	*Run
	webgpu.Job

	memory   [][]*Memory // by buffer: the pieces that it is made of
	textures []*Texture
}

// RunWGSL translates a case's shaders to WGSL and runs them. The result is a Skip if the
// case itself, and not its shaders, has what WebGPU or the device lacks.
func RunWGSL(device webgpu.Device, c *Case, unoptimized bool) Result {
	got, err := runWGSL(device, c, unoptimized)
	result := Conclude(c.Name, err)
	result.Got = got
	return result
}

func lacks(format string, args ...any) error {
	return &vulkan.MissingError{Features: []string{fmt.Sprintf(format, args...)}}
}

func newWebRun(c *Case, unoptimized bool) (*webRun, error) {
	if err := c.validate(); err != nil {
		return nil, err
	}
	shaders, err := c.Guest.Shaders(c)
	if err != nil {
		return nil, err
	}
	r := new(webRun)
	var modules []Module
	for _, shader := range shaders {
		t := translator.Translator{Unoptimized: unoptimized, Verify: true}
		module, err := t.WGSL(&shader)
		if err != nil {
			return nil, err
		}
		modules, r.Shaders = append(modules, Module{Reflection: module.Reflection.Reflection}), append(r.Shaders, webgpu.NewShader(module))
	}
	slices.SortFunc(r.Shaders, func(a, b webgpu.Shader) int { return int(a.Reflection.WebGPU.Group) - int(b.Reflection.WebGPU.Group) })
	r.Run, err = newRun(c, modules)
	return r, err
}

func runWGSL(device webgpu.Device, c *Case, unoptimized bool) (*Case, error) {
	r, err := newWebRun(c, unoptimized)
	if err != nil {
		return nil, err
	}
	inspect, err := r.bind()
	if err != nil {
		return nil, err
	}
	var outputs func(*webgpu.Outcome) *outputSet
	if c.Stage == contract.Compute {
		r.Dispatch = c.Dispatch
	} else if outputs, err = r.draw(); err != nil {
		return nil, err
	}
	r.place()
	outcome, err := r.do(device)
	if err != nil {
		return nil, err
	}
	r.receive(outcome)

	got := *c
	if outputs != nil {
		got.ExpectOutputs = r.compareOutputs(outputs(outcome))
	}
	switch got.Guest = inspect(); {
	case r.mismatch.Count > 0:
		return &got, &r.mismatch
	case !r.compared:
		return &got, errors.New("the case expects nothing")
	}
	return &got, nil
}

func (r *webRun) do(device webgpu.Device) (*webgpu.Outcome, error) {
	outcome, err := device.Do(&r.Job)
	if err == nil && outcome.Lacks != "" {
		return nil, lacks("%s", outcome.Lacks)
	}
	return outcome, err
}

func (r *webRun) bind() (Inspection, error) {
	for i := range r.Shaders {
		s, d := &r.Shaders[i], r.Case.Draw
		for _, c := range s.Reflection.WebGPU.Constants {
			if s.Constants[c.Name] = 0; c.Meaning == contract.RasterizerSamples.String() {
				s.Constants[c.Name] = d.samples()
			}
		}
		if at := s.Reflection.WebGPU.DrawBase; at != nil {
			s.Slots[*at] = r.buffer(r.NewMemory("the draw's base", Words(d.FirstVertex+uint32(d.BaseVertex), d.FirstInstance)))
		}
	}
	switch guest := r.Case.Guest.(type) {
	case *Direct3D:
		return r.bindDirect3D(guest)
	case *Direct3D9:
		return r.bindDirect3D9(guest)
	case *Console:
		return r.bindConsole(guest)
	}
	return nil, fmt.Errorf("a %T cannot run on WebGPU", r.Case.Guest)
}

// buffer returns the buffer that holds some pieces of memory, one after another.
func (r *webRun) buffer(pieces ...*Memory) webgpu.Slot {
	i := slices.IndexFunc(r.memory, func(other []*Memory) bool { return slices.Equal(other, pieces) })
	if i < 0 {
		i, r.memory = len(r.memory), append(r.memory, pieces)
	}
	return webgpu.Slot{Index: i}
}

// place fills the job's buffers, and gives all memory a place for what it holds afterwards.
func (r *webRun) place() {
	r.heap.buffer = new(vulkan.Buffer)
	for _, m := range r.heap.pieces {
		m.offset, r.heap.buffer.Bytes = len(r.heap.buffer.Bytes), append(r.heap.buffer.Bytes, m.initial...)
	}
	for _, pieces := range r.memory {
		var data []byte
		for _, m := range pieces {
			data = append(data, m.initial...)
		}
		r.Buffers = append(r.Buffers, data)
	}
}

func (r *webRun) receive(outcome *webgpu.Outcome) {
	for i, data := range outcome.Buffers {
		for _, m := range r.memory[i] {
			data = data[copy(m.Bytes(), data):]
		}
	}
	for i, data := range outcome.Textures {
		if data != nil {
			r.textures[i].initial = data
		}
	}
}

// layoutOf returns the entry of a binding in its shader's bind group.
func layoutOf(s *webgpu.Shader, b *contract.Binding) *wgsl.LayoutEntry {
	return &s.Reflection.WebGPU.Layout[b.Binding]
}
