package check

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"shadercache/internal/check/helper"
	"shadercache/internal/vulkan"
	"shadercache/internal/webgpu"
	"shadercache/translator/back/wgsl"
	"shadercache/translator/contract"
)

var (
	webTopologies = map[Topology]string{
		"": "triangle-list", "points": "point-list", "lines": "line-list", "line_strip": "line-strip",
		"triangles": "triangle-list", "triangle_strip": "triangle-strip",
	}
	webAttributes = map[contract.Number]string{contract.Float: "float32x4", contract.Uint: "uint32x4", contract.Sint: "sint32x4"}
)

// draw adds the case's draw to the job, and returns what reads its outputs.
func (r *webRun) draw() (func(*webgpu.Outcome) *outputSet, error) {
	if err := r.feed(); err != nil {
		return nil, err
	}
	if r.module(contract.Pixel) == nil {
		return r.capture()
	}
	return r.render()
}

// feed gives the first stage its inputs.
func (r *webRun) feed() error {
	d, front := r.Case.Draw, &r.Modules[0].Reflection
	attributes, err := d.Attributes(front)
	switch {
	case err != nil:
		return err
	case webTopologies[d.Topology] == "" || d.Layers > 1 || len(d.Viewports) > 1 || d.samples() != 1 && d.samples() != 4:
		return lacks("such a draw")
	}
	r.Draw = &webgpu.Draw{
		Topology: webTopologies[d.Topology], Samples: d.samples(), ClearBits: blankBits, ClearDepth: blankDepth, DepthCompare: "always",
	}
	r.Draw.VertexBuffers = []webgpu.VertexBuffer{interleave(d, attributes, false), interleave(d, attributes, true)}
	if front.Stage == contract.Pixel {
		r.Shaders = slices.Insert(r.Shaders, 0, feeder(&r.Shaders[0].Reflection))
	}
	raise(&r.Shaders[0], "maxVertexAttributes", len(attributes))
	return nil
}

func interleave(d *Draw, attributes []vulkan.Attribute, perInstance bool) webgpu.VertexBuffer {
	attributes = slices.DeleteFunc(slices.Clone(attributes), func(a vulkan.Attribute) bool { return a.PerInstance != perInstance })
	buffer := webgpu.VertexBuffer{StepMode: "vertex", ArrayStride: vectorBytes * len(attributes)}
	if perInstance {
		buffer.StepMode = "instance"
	}
	for i, a := range attributes {
		buffer.Attributes = append(buffer.Attributes, webgpu.Attribute{ShaderLocation: a.Location, Format: webAttributes[a.Format.Number()], Offset: vectorBytes * i})
	}
	for row := range d.rowsRead(perInstance) {
		for _, a := range attributes {
			buffer.Data = append(buffer.Data, a.Data[vectorBytes*row:][:vectorBytes]...)
		}
	}
	return buffer
}

// raise asks for more attributes or varyings than the guest's shader needs.
func raise(s *webgpu.Shader, limit string, need int) {
	const usual = 16
	if w := &s.Reflection.WebGPU; need > usual {
		if w.Limits == nil {
			w.Limits = map[string]uint32{}
		}
		w.Limits[limit] = max(w.Limits[limit], uint32(need))
	}
}

// feeder returns a vertex shader that passes the attributes of Draw.attributes to a pixel shader.
func feeder(pixel *wgsl.Reflection) webgpu.Shader {
	var inputs, members, values string
	for i, location := range helper.LinkOf(pixel.Inputs).Locations {
		v := pixel.WebGPU.Varyings[slices.IndexFunc(pixel.WebGPU.Varyings, func(v wgsl.Varying) bool { return v.Location == location })]
		inputs += fmt.Sprintf(", @location(%d) a%[1]d: vec4u", i+1)
		members += fmt.Sprintf(", @location(%d) @interpolate(%s) m%[1]d: %[3]s", location, v.Interpolate, v.Type)
		values += fmt.Sprintf(", bitcast<%s>(a%d)", v.Type, i+1)
	}
	return webgpu.Shader{Text: fmt.Sprintf(`struct Fed { @builtin(position) at: vec4f%s }
		@vertex fn main(@location(0) at: vec4u%s) -> Fed { return Fed(bitcast<vec4f>(at)%s); }`, members, inputs, values)}
}

func (r *webRun) render() (func(*webgpu.Outcome) *outputSet, error) {
	d, reflection := r.Case.Draw, &r.module(contract.Pixel).Reflection
	var state vulkan.Graphics
	var call vulkan.Draw
	if err := d.rasterState(&state, &call, r.viewportShift); err != nil {
		return nil, err
	}
	if r.Draw.ClearDepth = call.ClearDepth; d.DepthBelow != nil {
		r.Draw.DepthCompare = "less"
	}
	v := state.Viewports[0]
	r.Draw.Target, r.Draw.Indices = d.Target, d.Indices
	r.Draw.Calls = []webgpu.Call{{
		Viewport: [4]float32{v.X, v.Y, v.Width, v.Height}, Count: d.Vertices + uint32(len(d.Indices)),
		Base: d.BaseVertex + int32(d.FirstVertex), Instances: d.instances(), FirstInstance: d.FirstInstance,
	}}
	if d.samples() > 1 {
		if len(r.Case.ExpectOutputs) > 0 {
			return nil, lacks("multisampled targets of four 32-bit channels")
		}
		return nil, nil
	}

	formats, err := colorFormats(reflection)
	if err != nil {
		return nil, err
	}
	for _, format := range formats {
		r.Draw.Colors = append(r.Draw.Colors, webFormat(format))
	}
	outputs := r.wantedOutputs()
	parts := make([]targetPart, len(outputs))
	for i := range outputs {
		if parts[i], err = partOf(reflection, &outputs[i]); err != nil {
			return nil, err
		}
	}
	return func(outcome *webgpu.Outcome) *outputSet {
		read := func(i int) [][]uint32 {
			if parts[i].aspect == vulkan.Depth {
				return gather(outcome.Depth, 4, []int{0})
			}
			components, _ := outputs[i].components() // checked by partOf
			return gather(outcome.Colors[parts[i].location], vectorBytes, components)
		}
		blank := func(i int) uint32 {
			return map[vulkan.Aspect]uint32{vulkan.Color: blankBits, vulkan.Depth: math.Float32bits(call.ClearDepth)}[parts[i].aspect]
		}
		return &outputSet{outputs, "pixel", read, blank}
	}, nil
}

// capture draws each vertex as a point on a pixel of its own, whose shader stores the vertex's
// outputs. WebGPU has no transform feedback.
func (r *webRun) capture() (func(*webgpu.Outcome) *outputSet, error) {
	d := r.Case.Draw
	if cmp.Or(d.Topology, "points") != "points" {
		return nil, lacks("a way to capture primitives")
	}
	outputs := r.wantedOutputs()
	words := make([][]int, len(outputs))
	var members []string
	for i := range outputs {
		components, err := outputs[i].components()
		if err != nil {
			return nil, err
		}
		for _, component := range components {
			v, err := outputVariable(&r.Modules[0].Reflection, &outputs[i], component)
			if err != nil {
				return nil, err
			}
			member := fmt.Sprint("location", v.Location)
			if v.Builtin == contract.Position {
				member = "position"
			} else if v.Location == contract.NoLocation {
				return nil, lacks("a way to capture %v", v.Builtin)
			}
			if !slices.Contains(members, member) {
				members = append(members, member)
			}
			words[i] = append(words[i], 4*slices.Index(members, member)+component)
		}
	}

	r.Draw.Topology = "point-list"
	for instance := range d.instances() {
		for i := range d.Vertices + uint32(len(d.Indices)) {
			vertex := int32(d.FirstVertex + i)
			if len(d.Indices) > 0 {
				vertex = int32(d.Indices[i]) + d.BaseVertex
			}
			r.Draw.Calls = append(r.Draw.Calls, webgpu.Call{
				Viewport: [4]float32{float32(len(r.Draw.Calls)), 0, 1, 1}, Count: 1, Base: vertex, Instances: 1, FirstInstance: d.FirstInstance + instance,
			})
		}
	}
	r.Draw.Target = [2]uint32{uint32(len(r.Draw.Calls)), 1}
	stride := vectorBytes * max(len(members), 1)
	captured := r.NewMemory("the captured vertices", make([]byte, stride*len(r.Draw.Calls)))
	r.addCapture(members, r.buffer(captured))
	return func(*webgpu.Outcome) *outputSet {
		return &outputSet{outputs: outputs, rowName: "vertex", read: func(i int) [][]uint32 { return gather(captured.Bytes(), stride, words[i]) }}
	}, nil
}

// addCapture makes the vertex shader return some members of its outputs as plain bits.
func (r *webRun) addCapture(members []string, buffer webgpu.Slot) {
	var declarations, values, stores string
	for i, member := range members {
		declarations += fmt.Sprintf(", @location(%d) @interpolate(flat) m%[1]d: vec4u", i)
		values += fmt.Sprintf(", bitcast<vec4u>(out.%s)", member)
		stores += fmt.Sprintf("vertices[u32(v.at.x) * %d + %d] = v.m%[2]d;", len(members), i)
	}
	captured := fmt.Sprintf("struct Captured { @builtin(position) at: vec4f%s }\n", declarations)
	vertex := &r.Shaders[0]
	vertex.Text = strings.NewReplacer("-> Outputs", "-> Captured", "return out;", "return Captured(vec4f(0, 0, 0, 1)"+values+");").Replace(vertex.Text) + captured

	const fragmentStage = 2
	pixel := webgpu.Shader{Slots: []webgpu.Slot{buffer}, Text: captured +
		"@group(1) @binding(0) var<storage, read_write> vertices: array<vec4u>; @fragment fn main(v: Captured) {" + stores + "}"}
	pixel.Reflection.WebGPU = wgsl.WebGPU{
		Group: 1, Layout: []wgsl.LayoutEntry{{Visibility: fragmentStage, Buffer: &wgsl.BufferLayout{Type: "storage"}}},
	}
	raise(&pixel, "maxInterStageShaderVariables", len(members)+1) // a point takes one
	r.Shaders = append(r.Shaders, pixel)
}
