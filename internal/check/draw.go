package check

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"shadercache/internal/check/helper"
	"shadercache/internal/vulkan"
	"shadercache/translator/contract"
)

// A Draw is the draw call of a case that is not compute.
type Draw struct {
	Vertices      uint32   `json:"vertices,omitzero"`
	FirstVertex   uint32   `json:"first_vertex,omitzero"`
	Indices       []uint32 `json:"indices,omitempty"` // in place of Vertices and FirstVertex
	BaseVertex    int32    `json:"base_vertex,omitzero"`
	Instances     uint32   `json:"instances,omitzero"` // zero means one
	FirstInstance uint32   `json:"first_instance,omitzero"`
	Topology      Topology `json:"topology,omitzero"` // by default, what the first stages take

	Groups [3]uint32 `json:"groups,omitzero"` // of a mesh or amplification shader, in place of all these

	Positions []Row   `json:"positions,omitempty"` // when the case has no vertex shader
	Inputs    []Input `json:"inputs,omitempty"`

	// With a pixel shader:
	Target     [2]uint32    `json:"target,omitzero"`
	Layers     uint32       `json:"layers,omitzero"`    // zero means one
	Multiview  bool         `json:"multiview,omitzero"` // each layer is a view
	Samples    uint32       `json:"samples,omitzero"`   // zero means one
	Viewport   [2]float32   `json:"viewport,omitzero"`  // by default, the target's size
	Viewports  [][4]float32 `json:"viewports,omitempty"`
	DepthBelow *float32     `json:"depth_below,omitempty"` // depth starts as this, and the test is "less"

	// Without one:
	Order Order `json:"order,omitzero"`
}

// A Topology names a way to make primitives of vertices.
type Topology string

var topologies = map[Topology]vulkan.Topology{
	"points": vulkan.PointList, "lines": vulkan.LineList, "line_strip": vulkan.LineStrip,
	"triangles": vulkan.TriangleList, "triangle_strip": vulkan.TriangleStrip,
	"lines_adjacency": vulkan.LineListAdjacency, "line_strip_adjacency": vulkan.LineStripAdjacency,
	"triangles_adjacency": vulkan.TriangleListAdjacency, "triangle_strip_adjacency": vulkan.TriangleStripAdjacency,
}

// UnmarshalText reads a topology's name.
func (t *Topology) UnmarshalText(text []byte) error {
	return parseName(t, text, slices.Sorted(maps.Keys(topologies))...)
}

func (d *Draw) instances() uint32 { return max(d.Instances, 1) }

func (d *Draw) samples() uint32 {
	if d == nil {
		return 1
	}
	return max(d.Samples, 1)
}

// rowsRead returns how many rows of an input the draw reaches.
func (d *Draw) rowsRead(perInstance bool) int {
	switch {
	case perInstance:
		return int(d.FirstInstance) + int(d.instances())
	case len(d.Indices) > 0:
		return int(slices.Max(d.Indices)) + int(d.BaseVertex) + 1
	}
	return int(d.FirstVertex) + int(d.Vertices)
}

func (d *Draw) validate() error {
	indexed := len(d.Indices) > 0
	_, knownTopology := topologies[d.Topology]
	switch {
	case d.Multiview && d.Layers > maxViews:
		return fmt.Errorf("a draw may have at most %d views", maxViews)
	case d.Groups != [3]uint32{}:
		return checkGroups("groups", d.Groups)
	case indexed == (d.Vertices > 0) || indexed && d.FirstVertex != 0 || !indexed && d.BaseVertex != 0:
		return errors.New(`a draw needs either "vertices" (and "first_vertex") or "indices" (and "base_vertex")`)
	case indexed && int(slices.Min(d.Indices))+int(d.BaseVertex) < 0:
		return errors.New(`"base_vertex" takes an index below 0`)
	case max(d.rowsRead(false), d.rowsRead(true)) > maxVertices:
		return fmt.Errorf("a draw may reach at most %d vertices and instances", maxVertices)
	case d.Topology != "" && !knownTopology:
		return fmt.Errorf("%q is not a topology", d.Topology)
	}
	return nil
}

// draw records the case's draw. The result holds its outputs once that has run.
func (r *Run) draw(program vulkan.Program) (*outputSet, error) {
	d := r.Case.Draw
	state := &vulkan.Graphics{Extent: [3]uint32{1, 1, 1}, Viewports: []vulkan.Viewport{{Width: 1, Height: 1}}}
	state.Topology, state.PatchPoints = defaultTopology(r.Modules)
	if d.Topology != "" && state.Topology != vulkan.PatchList {
		state.Topology = topologies[d.Topology]
	}
	call := &vulkan.Draw{
		Vertices: d.Vertices, FirstVertex: d.FirstVertex, Indices: d.Indices, BaseVertex: d.BaseVertex,
		Instances: d.instances(), FirstInstance: d.FirstInstance, Groups: d.Groups, Captures: r.captures,
	}

	front := &r.Modules[0].Reflection
	switch {
	case front.Stage.HasWorkgroups() != (d.Groups[0] > 0):
		return nil, errors.New(`a draw has "groups" if, and only if, it has a mesh shader`)
	case front.Stage.HasWorkgroups() && r.module(contract.Pixel) != nil:
		return r.render(program, state, call)
	case front.Stage.HasWorkgroups() && len(r.Case.ExpectOutputs) > 0:
		return nil, errors.New("a mesh shader's outputs can be seen only through a pixel shader")
	case front.Stage.HasWorkgroups():
		state.Discard = true
		r.Batch.Draw(r.Batch.NewGraphics(program, state), call)
		return nil, nil
	}
	var err error
	if state.Attributes, err = d.Attributes(front); err != nil {
		return nil, err
	}
	if front.Stage != contract.Vertex {
		feeder := helper.Vertex(helper.LinkOf(front.Inputs).Locations, len(state.Attributes))
		program.Shaders = slices.Insert(program.Shaders, 0, vulkan.Shader{Stage: contract.Vertex, SPIRV: feeder})
	}

	if r.module(contract.Pixel) != nil {
		return r.render(program, state, call)
	}
	return r.capture(program, state, call)
}

// defaultTopology returns what the modules, in pipeline order, take.
func defaultTopology(modules []Module) (topology vulkan.Topology, patchPoints uint32) {
	for _, m := range modules {
		switch m.Reflection.Stage {
		case contract.Hull, contract.Domain:
			return vulkan.PatchList, max(m.Reflection.Tessellation.InputPoints, 1)
		case contract.Geometry:
			return topologies[Topology(m.Reflection.Geometry.Input.String())], 0
		case contract.Pixel:
			return vulkan.TriangleList, 0
		}
	}
	return vulkan.PointList, 0
}
