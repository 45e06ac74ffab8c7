package check

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"shadercache/internal/check/helper"
	"shadercache/internal/vulkan"
	"shadercache/translator/contract"
	"shadercache/translator/contract/pipeline"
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
	// Cache asks for a pipeline cache that holds the pipeline alone.
	Cache bool
	// Unoptimized keeps the driver from fitting the stages to each other.
	Unoptimized bool
	// Robust enables robustBufferAccess2, whether or not a module needs it.
	Robust bool
	// Color is the format of the targets that take floats, in place of one of 32 bits.
	Color vulkan.Format
	// Constants gives some specialisation constants of the earliest stage, by id.
	Constants map[uint32]uint32
}

// Compile builds a pipeline from a module and from partner stages that fit its reflection.
func (r *Runner) Compile(name string, m Module, options CompileOptions) Result {
	return r.Link(name, []Module{m}, options)
}

// Link is Compile for the modules of neighbouring stages. Statistics are of the first.
func (r *Runner) Link(name string, modules []Module, options CompileOptions) Result {
	ordered, err := linkModules(modules)
	if err != nil {
		return Conclude(name, err)
	}
	var extra []string
	if options.Statistics {
		extra = []string{vulkan.StatisticsFeature}
	}
	if options.Robust {
		extra = append(extra, contract.RobustBufferAccess2.String())
	}
	device, err := r.device(modules, extra...)
	if err != nil {
		return Conclude(name, err)
	}
	batch := device.NewBatch()
	defer batch.Close()
	batch.Unoptimized = options.Unoptimized
	if options.Cache {
		batch.StartCache()
	}
	pipeline, err := compile(batch, ordered, &options)
	if err != nil {
		return Conclude(name, err)
	}
	result := Conclude(name, batch.Err())
	result.Unvalidated = r.unvalidated(modules)
	result.Statistics = batch.Statistics(pipeline, modules[0].Reflection.Stage)
	if options.Cache {
		result.Cache = batch.Cache()
	}
	return result
}

func compile(batch *vulkan.Batch, modules []Module, options *CompileOptions) (*vulkan.Pipeline, error) {
	const maxPushConstants = 4096
	var program vulkan.Program
	for _, m := range modules {
		push := int(m.Reflection.PushConstants.Offset) + int(m.Reflection.PushConstants.Size)
		if push > maxPushConstants {
			return nil, fmt.Errorf("no device has %d bytes of push constants", push)
		}
		program.Shaders, program.PushConstants = append(program.Shaders, m.shader(1)), extend(program.PushConstants, push)
	}
	maps.Copy(program.Shaders[0].Constants, options.Constants)
	front, back := &modules[0].Reflection, &modules[len(modules)-1].Reflection
	if front.Stage == contract.Compute {
		return batch.NewCompute(program), nil
	}

	state := &vulkan.Graphics{
		Extent: [3]uint32{1, 1, 1}, Viewports: []vulkan.Viewport{{Width: 1, Height: 1}}, DepthComparison: vulkan.CompareAlways,
	}
	state.Topology, state.PatchPoints = defaultTopology(modules)
	if back.Stage == contract.Vertex {
		state.Topology = vulkan.TriangleList // as most draws are
	}
	before, err := stagesBefore(front, state)
	if err != nil {
		return nil, err
	}
	after, err := stagesAfter(back, state)
	if err != nil {
		return nil, err
	}
	for i, format := range state.Colors {
		if format == vulkan.RGBA32Float {
			state.Colors[i] = cmp.Or(options.Color, format)
		}
	}
	program.Shaders = slices.Concat(before, program.Shaders, after)
	return batch.NewGraphics(program, state), nil
}

// stagesBefore returns what must feed a module, and sets the vertex input.
func stagesBefore(front *contract.Reflection, state *vulkan.Graphics) (shaders []vulkan.Shader, err error) {
	in := helper.LinkOf(front.Inputs)
	switch front.Stage {
	case contract.Amplification, contract.Mesh:
		return nil, nil
	case contract.Vertex:
		state.Attributes, err = new(Draw).Attributes(front)
		return nil, err
	case contract.Domain:
		shaders = []vulkan.Shader{{Stage: contract.Hull, SPIRV: helper.Hull(in, state.PatchPoints)}}
		in = helper.Link{}
	}
	const guaranteedAttributes = 16
	for i := range min(len(in.Locations)+1, guaranteedAttributes) {
		state.Attributes = append(state.Attributes, vulkan.Attribute{Location: uint32(i), Format: vulkan.RGBA32Uint})
	}
	return slices.Insert(shaders, 0, vulkan.Shader{Stage: contract.Vertex, SPIRV: helper.Vertex(in.Locations, len(state.Attributes))}), nil
}

// stagesAfter returns what must follow a module, and sets the targets.
func stagesAfter(back *contract.Reflection, state *vulkan.Graphics) (shaders []vulkan.Shader, err error) {
	out := helper.LinkOf(back.Outputs)
	switch back.Stage {
	case contract.Pixel:
		state.Depth = depthFormat(back)
		state.Colors, err = colorFormats(back)
		return nil, err
	case contract.Hull:
		shaders = []vulkan.Shader{{Stage: contract.Domain, SPIRV: helper.Domain(out, back.Tessellation.Domain)}}
		out = helper.Link{}
	case contract.Amplification:
		shaders = []vulkan.Shader{{Stage: contract.Mesh, SPIRV: helper.Mesh()}}
	case contract.Mesh:
		out = helper.Link{Locations: slices.Concat(out.Locations, out.PatchLocations), FromMesh: true}
	}
	state.Colors = []vulkan.Format{vulkan.RGBA32Float}
	pixel := helper.Pixel(out)
	if back.Geometry.SplitOutputs || back.Stage == contract.Mesh {
		pixel, err = pipeline.LinkStage(back, &contract.Reflection{Inputs: back.Outputs}, pixel)
	}
	return append(shaders, vulkan.Shader{Stage: contract.Pixel, SPIRV: pixel}), err
}
