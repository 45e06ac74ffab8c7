package check

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"shadercache/internal/vulkan"
	"shadercache/translator/contract"
	"shadercache/translator/contract/pipeline"
)

// A Run is one case on its way through a device. A Guest binds its resources through it.
type Run struct {
	Case    *Case
	Batch   *vulkan.Batch
	Modules []Module // in pipeline order

	descriptors map[*contract.Binding][]vulkan.Descriptor
	heap        heap
	textures    []*Texture

	specialising

	// A guest may set these when it binds.
	viewportShift float32 // in pixels, to the right and down
	specConstant  func(contract.Stage, contract.SpecConstant) uint32
	captures      []*vulkan.Capture

	compared bool
	mismatch Mismatch
}

// linkModules sorts the modules of one pipeline, and fits each to the one before it.
func linkModules(modules []Module) ([]Module, error) {
	var ordered []Module
	for _, stage := range pipeline.StageOrder {
		if i := slices.IndexFunc(modules, func(m Module) bool { return m.Reflection.Stage == stage }); i >= 0 {
			ordered = append(ordered, modules[i])
		}
	}
	switch {
	case len(ordered) != len(modules) || len(modules) == 0:
		return nil, errors.New("each shader needs a stage of its own")
	case ordered[len(ordered)-1].Reflection.Stage == contract.Compute && len(modules) > 1:
		return nil, errors.New("a compute shader cannot be linked")
	case ordered[0].Reflection.Stage.HasWorkgroups() && slices.ContainsFunc(ordered, takesVertices):
		return nil, errors.New("only a pixel shader can follow a mesh shader")
	}
	for i := 1; i < len(ordered); i++ {
		if ordered[i].SPIRV == nil { // it is WGSL, which its host links
			continue
		}
		var err error
		if ordered[i].SPIRV, err = pipeline.LinkStage(&ordered[i-1].Reflection, &ordered[i].Reflection, ordered[i].SPIRV); err != nil {
			return nil, err
		}
	}
	return ordered, nil
}

func takesVertices(m Module) bool {
	return !m.Reflection.Stage.HasWorkgroups() && m.Reflection.Stage != contract.Pixel
}

func newRun(c *Case, modules []Module) (*Run, error) {
	ordered, err := linkModules(modules)
	if err != nil {
		return nil, err
	}
	if stage := modules[0].Reflection.Stage; stage != c.Stage {
		return nil, fmt.Errorf("the case's stage is %v, but its shader's is %v", c.Stage, stage)
	}
	r := &Run{Case: c, Modules: ordered, descriptors: map[*contract.Binding][]vulkan.Descriptor{}}
	if (r.module(contract.Hull) == nil) != (r.module(contract.Domain) == nil) {
		return nil, errors.New("a hull shader and a domain shader must be linked to each other")
	}
	if r.module(contract.Amplification) != nil && r.module(contract.Mesh) == nil {
		return nil, errors.New("an amplification shader must be linked to a mesh shader")
	}
	return r, nil
}

func (r *Run) module(stage contract.Stage) *Module {
	for i := range r.Modules {
		if r.Modules[i].Reflection.Stage == stage {
			return &r.Modules[i]
		}
	}
	return nil
}

// ownFeatures lists what the run needs beyond its modules.
func (r *Run) ownFeatures() (names []string) {
	switch {
	case r.Case.Stage == contract.Compute:
	case r.module(contract.Pixel) == nil && r.module(contract.Mesh) == nil:
		names = contract.TransformFeedback.Set().Names()
	case len(r.Case.Draw.Viewports) > 1:
		names = contract.MultiViewport.Set().Names()
	}
	if r.Case.Draw != nil && r.Case.Draw.Multiview {
		names = append(names, "multiview")
	}
	if r.isSparse() {
		names = append(names, vulkan.SparseFeatures...)
	}
	return names
}

// isSparse reports whether a module asks what is resident. Its resources are then sparse,
// so that they can be unmapped, and because lavapipe crashes when asked about others.
func (r *Run) isSparse() bool {
	return slices.ContainsFunc(r.Modules, func(m Module) bool { return m.Reflection.Features.Has(contract.ShaderResourceResidency) })
}

// Bindings yields each binding that the guest must fill, with the reflection that lists it.
func (r *Run) Bindings(yield func(*contract.Reflection, *contract.Binding) bool) {
	for i := range r.Modules {
		reflection := &r.Modules[i].Reflection
		for j := range reflection.Bindings {
			b := &reflection.Bindings[j]
			if b.Origin != contract.OffsetBlock && b.Origin != contract.OffsetTable && !yield(reflection, b) {
				return
			}
		}
	}
}

// Bind fills a binding with images or samplers, or with buffers of the guest's own making.
func (r *Run) Bind(b *contract.Binding, elements ...vulkan.Descriptor) {
	for _, element := range elements {
		r.Batch.CheckStorageFormat(b, element)
	}
	r.descriptors[b] = elements
}

// Differs notes one way in which the results are not as expected.
func (r *Run) Differs(format string, args ...any) {
	const listed = 6
	if r.mismatch.Count++; r.mismatch.Count <= listed {
		r.mismatch.First = append(r.mismatch.First, fmt.Sprintf(format, args...))
	}
}

func (r *Run) execute(limit time.Duration) (*Case, error) {
	inspect, err := r.Case.Guest.Bind(r)
	if err != nil {
		return nil, err
	}
	program, err := r.program()
	if err != nil {
		return nil, err
	}
	var outputs *outputSet
	if r.Case.Stage == contract.Compute {
		r.Batch.Dispatch(r.Batch.NewCompute(program), r.Case.Dispatch)
	} else if outputs, err = r.draw(program); err != nil {
		return nil, err
	}
	r.recordReadbacks()
	if err := r.Batch.Submit(limit); err != nil {
		return nil, err
	}

	got := *r.Case
	if outputs != nil {
		got.ExpectOutputs = r.compareOutputs(outputs)
	}
	got.Guest = inspect()
	r.checkHeap()
	switch {
	case r.mismatch.Count > 0:
		return &got, &r.mismatch
	case !r.compared:
		return &got, errors.New("the case expects nothing")
	}
	return &got, nil
}

// program gathers the modules with what is bound to them.
func (r *Run) program() (vulkan.Program, error) {
	r.PlaceMemory()
	push, err := r.bindMemory()
	if err != nil {
		return vulkan.Program{}, err
	}
	program := vulkan.Program{PushConstants: push}
	for _, m := range r.Modules {
		shader := m.shader(r.Case.Draw.samples())
		for _, constant := range m.Reflection.SpecConstants {
			if r.specConstant != nil {
				shader.Constants[constant.ID] = r.specConstant(m.Reflection.Stage, constant)
			}
		}
		for i := range shader.Bindings {
			b, elements := &shader.Bindings[i], r.descriptors[&m.Reflection.Bindings[i]]
			if len(elements) == 0 {
				return program, fmt.Errorf("nothing is bound to set %d, binding %d", b.Set, b.Binding)
			}
			b.Descriptors = elements
			if m.Reflection.Bindings[i].Count == 0 {
				b.Count = uint32(len(elements))
			}
		}
		program.Shaders = append(program.Shaders, shader)
	}
	return program, nil
}

// shader describes the module as a pipeline stage, with nothing bound yet.
func (m *Module) shader(samples uint32) vulkan.Shader {
	shader := vulkan.Shader{Stage: m.Reflection.Stage, SPIRV: m.SPIRV, Constants: map[uint32]uint32{}, SubgroupSize: m.Reflection.SubgroupSize}
	for _, constant := range m.Reflection.SpecConstants {
		if constant.Meaning == contract.RasterizerSamples {
			shader.Constants[constant.ID] = samples
		}
	}
	for _, b := range m.Reflection.Bindings {
		shader.Bindings = append(shader.Bindings, vulkan.Binding{Set: b.Set, Binding: b.Binding, Type: b.Type, Count: max(b.Count, 1)})
	}
	return shader
}
