package check

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"shadercache/internal/check/helper"
	"shadercache/internal/vulkan"
	"shadercache/translator/contract"
)

// LoadModule reads an exported module: a .spv file, and the .json file beside it.
func LoadModule(path string) (Module, error) {
	var m Module
	var err error
	if m.SPIRV, err = readBounded(path); err != nil {
		return m, err
	}
	path = strings.TrimSuffix(path, filepath.Ext(path)) + ".json"
	text, err := readBounded(path)
	if err != nil {
		return m, err
	}
	if err := json.Unmarshal(text, &m.Reflection); err != nil {
		return m, fmt.Errorf("%s: %w", path, err)
	}
	if m.Reflection.Contract != contract.Version {
		return m, fmt.Errorf("%s follows binding contract %d, not %d", path, m.Reflection.Contract, contract.Version)
	}
	return m, nil
}

// Save writes the module as LoadModule reads it, as name.spv and name.json.
func (m *Module) Save(folder, name string) error {
	text, err := json.MarshalIndent(&m.Reflection, "", " ")
	if err != nil {
		return err
	}
	return writeFiles(folder, map[string][]byte{name + ".spv": m.SPIRV, name + ".json": append(text, '\n')})
}

// CompileOptions say what to learn from a compilation.
type CompileOptions struct {
	// Statistics asks for the driver's figures on the machine code, such as its instructions.
	Statistics bool
}

// Compile builds a pipeline from a module and from partner stages that fit its reflection.
func (r *Runner) Compile(name string, m Module, options CompileOptions) Result {
	var extra []string
	if options.Statistics {
		extra = []string{vulkan.StatisticsFeature}
	}
	device, err := r.device([]Module{m}, extra...)
	if err != nil {
		return Conclude(name, err)
	}
	batch := device.NewBatch()
	defer batch.Close()
	pipeline, err := m.compile(batch)
	if err != nil {
		return Conclude(name, err)
	}
	result := Conclude(name, batch.Err())
	result.Statistics = batch.Statistics(pipeline, m.Reflection.Stage)
	return result
}

func (m *Module) compile(batch *vulkan.Batch) (*vulkan.Pipeline, error) {
	const maxPushConstants = 4096
	reflection := &m.Reflection
	push := int(reflection.PushConstants.Offset) + int(reflection.PushConstants.Size)
	if push > maxPushConstants || !slices.Contains(pipelineOrder, reflection.Stage) {
		return nil, fmt.Errorf("no pipeline has a %v stage with %d bytes of push constants", reflection.Stage, push)
	}
	program := vulkan.Program{Shaders: []vulkan.Shader{m.shader(1)}, PushConstants: make([]byte, push)}
	if reflection.Stage == contract.Compute {
		return batch.NewCompute(program), nil
	}

	state := &vulkan.Graphics{
		Extent: [3]uint32{1, 1, 1}, Viewports: []vulkan.Viewport{{Width: 1, Height: 1}},
		Colors: []vulkan.Format{vulkan.RGBA32Float}, DepthComparison: vulkan.CompareAlways,
	}
	state.Topology, state.PatchPoints = defaultTopology([]Module{*m})
	in, out := helper.LinkOf(reflection.Inputs), helper.LinkOf(reflection.Outputs)
	add := func(stage contract.Stage, code []byte) {
		program.Shaders = append(program.Shaders, vulkan.Shader{Stage: stage, SPIRV: code})
	}
	var err error
	switch reflection.Stage {
	case contract.Vertex:
		state.Topology = vulkan.TriangleList
		state.Attributes, err = new(Draw).attributes(reflection)
	case contract.Hull:
		add(contract.Domain, helper.Domain(out, reflection.Tessellation.Domain))
		out = helper.Link{}
	case contract.Domain:
		add(contract.Hull, helper.Hull(in, state.PatchPoints))
		in = helper.Link{}
	case contract.Pixel:
		state.Depth = depthFormat(reflection)
		state.Colors, err = colorFormats(reflection)
	}
	if err != nil {
		return nil, err
	}
	if reflection.Stage != contract.Vertex {
		const guaranteedAttributes = 16
		for i := range min(len(in.Locations)+1, guaranteedAttributes) {
			state.Attributes = append(state.Attributes, vulkan.Attribute{Location: uint32(i), Format: vulkan.RGBA32Uint})
		}
		add(contract.Vertex, helper.Vertex(in.Locations, len(state.Attributes)))
	}
	if reflection.Stage != contract.Pixel {
		add(contract.Pixel, helper.Pixel(out))
	}
	return batch.NewGraphics(program, state), nil
}
