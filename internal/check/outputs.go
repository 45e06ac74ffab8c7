package check

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"shadercache/translator/contract"
)

// An Output is an Element that the last stage writes.
type Output struct {
	Element
	System    contract.Builtin `json:"system,omitzero"` // the built-in that it must be
	Stream    uint8            `json:"stream,omitzero"`
	Tolerance float64          `json:"tolerance,omitzero"`
}

// An Order says how captured vertices are paired with the expected rows.
type Order string

// The values of Order. An empty one means InOrder.
const (
	InOrder          Order = "in_order"
	DistinctVertices Order = "vertices"  // the same set of vertices, each any number of times
	AnyLineOrder     Order = "lines"     // the same lines in any order, each in either direction
	AnyTriangleOrder Order = "triangles" // the same triangles in any order, each from any corner but with its winding
)

// UnmarshalText reads an order's name.
func (o *Order) UnmarshalText(text []byte) error {
	return parseName(o, text, InOrder, DistinctVertices, AnyLineOrder, AnyTriangleOrder)
}

// An outputSet is the outputs that a draw reads back.
type outputSet struct {
	outputs []Output
	rowName string // "vertex" or "sample"
	// read returns, after the run, the bits of the components of outputs[i] in each row.
	read func(i int) [][]uint32
	// blank gives what a component of outputs[i] holds where nothing was drawn; nil for vertices.
	blank func(i int) uint32
}

// wantedOutputs returns the outputs that the case expects. If it expects none, it returns
// all that the last stage has, so that the run can report them.
func (r *Run) wantedOutputs() []Output {
	outputs := slices.Clone(r.Case.ExpectOutputs)
	if len(outputs) > 0 {
		return outputs
	}
	last := &r.Modules[len(r.Modules)-1].Reflection
	for _, v := range last.Outputs {
		if _, captured := bufferOf(last, &v); !captured {
			continue
		}
		o := Output{Stream: v.Stream, Element: Element{
			Register: fmt.Sprint("o", v.Register), Semantic: fmt.Sprint(v.Semantic, v.SemanticIndex), Type: v.Type,
		}}
		for i, name := range componentNames {
			if v.Mask>>i&1 != 0 {
				o.Components += string(name)
			}
		}
		switch {
		case v.Builtin == contract.FragDepth:
			o.Register, o.Components, o.Type = depthRegister, "x", contract.Float
		case v.Builtin == contract.StencilRef:
			o.Register, o.Components, o.Type = stencilRegister, "x", contract.Uint
		case v.Mask == 0 || v.Register < 0 || v.Location == contract.NoLocation && v.Builtin != contract.Position:
			continue
		}
		outputs = append(outputs, o)
	}
	return outputs
}

// outputVariable finds the variable that holds a component of an output.
func outputVariable(reflection *contract.Reflection, o *Output, component int) (*contract.Variable, error) {
	n, numbered := registerNumber(o.Register, "o")
	if !numbered && (o.Register != "" || o.System == contract.NoBuiltin) {
		return nil, fmt.Errorf("%q is not an output register", o.Register)
	}
	for i := range reflection.Outputs {
		v := &reflection.Outputs[i]
		if v.Stream != o.Stream || v.Mask>>component&1 == 0 || numbered && v.Register != int32(n) || !numbered && v.Builtin != o.System {
			continue
		}
		if o.System != contract.NoBuiltin && v.Builtin != o.System {
			return nil, fmt.Errorf("reflection gives %s the built-in %v, not %v", o.name(component), v.Builtin, o.System)
		}
		return v, nil
	}
	return nil, fmt.Errorf("reflection lists no output %s", o.name(component))
}

func (o *Output) name(component int) string {
	name := cmp.Or(o.Register, o.System.String()) + "." + componentNames[component:component+1]
	if o.Stream != 0 {
		name += fmt.Sprintf(" of stream %d", o.Stream)
	}
	return name
}

// compareOutputs notes how the outputs differ from the case's, and returns them as found.
func (r *Run) compareOutputs(set *outputSet) []Output {
	found := slices.Clone(set.outputs)
	streams := map[uint8][]column{}
	for i := range found {
		c := column{want: &set.outputs[i], got: set.read(i)}
		c.components, _ = c.want.components() // checked before the run
		if set.blank != nil {
			c.blank = new(set.blank(i))
		}
		found[i].Values = c.values()
		streams[c.want.Stream] = append(streams[c.want.Stream], c)
	}
	if len(r.Case.ExpectOutputs) == 0 {
		return found
	}
	r.compared = true
	for _, stream := range slices.Sorted(maps.Keys(streams)) {
		r.compareRows(streams[stream], set.rowName)
	}
	return found
}
