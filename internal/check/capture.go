package check

import (
	"fmt"
	"math/bits"
	"slices"

	"shadercache/internal/check/helper"
	"shadercache/internal/vulkan"
	"shadercache/translator/contract"
)

// A tap is one word of an output variable.
type tap struct {
	port helper.Port
	word int
}

// A tapped is one component of an output, with every place where the module writes it.
type tapped struct {
	name      string
	variable  *contract.Variable
	component int
	taps      []tap // the location comes first
}

func tapOutput(reflection *contract.Reflection, o *Output) ([]tapped, error) {
	components, err := o.components()
	if err != nil {
		return nil, err
	}
	var all []tapped
	for _, component := range components {
		v, err := outputVariable(reflection, o, component)
		if err != nil {
			return nil, err
		}
		t := tapped{name: o.name(component), variable: v, component: component}
		if isSplit(reflection, v) {
			t.taps = append(t.taps, tap{port: helper.Port{Location: uint32(v.Location), Component: uint32(component)}})
		} else if v.Location != contract.NoLocation {
			t.taps = append(t.taps, tap{helper.Port{Location: uint32(v.Location)}, component})
		}
		if helper.CanCapture(v.Builtin) {
			t.taps = append(t.taps, tap{helper.Port{Builtin: v.Builtin}, builtinWord(reflection, v, component)})
		}
		if len(t.taps) == 0 {
			return nil, fmt.Errorf("%s cannot be captured", t.name)
		}
		all = append(all, t)
	}
	return all, nil
}

// isSplit reports whether the location of an output is a scalar for each component.
func isSplit(reflection *contract.Reflection, v *contract.Variable) bool {
	var mask uint8
	for _, other := range reflection.Outputs {
		if other.Location == v.Location {
			mask |= other.Mask
		}
	}
	return reflection.Geometry.SplitOutputs && v.Location != contract.NoLocation && mask != 0b1111
}

// builtinWord returns where a component of v lies in its built-in variable.
func builtinWord(reflection *contract.Reflection, v *contract.Variable, component int) int {
	if v.Builtin == contract.Position {
		return component
	}
	// Distances count up in register and component order; other built-ins have one word.
	word := 0
	for _, other := range reflection.Outputs {
		if other.Builtin != v.Builtin || other.Stream != v.Stream || other.Register > v.Register {
			continue
		}
		if other.Register == v.Register {
			other.Mask &= 1<<component - 1
		}
		word += bits.OnesCount8(other.Mask)
	}
	return word
}

// A feedback says how a module writes transform feedback buffers, one for each stream.
type feedback struct {
	strides [4]uint32
	// words returns the places of a component in its stream's vertices, which must agree.
	words func(t *tapped) []int
}

// bufferOf returns the buffer that has an output, after arrangeFeedback.
func bufferOf(reflection *contract.Reflection, v *contract.Variable) (buffer uint32, captured bool) {
	if reflection.Geometry.CaptureStrides == [4]uint32{} {
		return uint32(v.Stream), true
	}
	return reflection.CaptureBuffer(v)
}

// arrangeFeedback makes the last stage capture the taps, unless it captures already.
func arrangeFeedback(shader *vulkan.Shader, reflection *contract.Reflection, all []tapped) (feedback, error) {
	if strides := reflection.Geometry.CaptureStrides; strides != [4]uint32{} {
		return feedback{strides, func(t *tapped) []int { return []int{int(t.variable.CaptureOffset)/4 + t.component} }}, nil
	}
	if len(all) == 0 {
		return feedback{}, nil
	}
	var ports []helper.Port
	for _, t := range all {
		for _, tap := range t.taps {
			ports = append(ports, tap.port)
		}
	}
	patched, layout, err := helper.Capture(shader.SPIRV, ports)
	if err != nil {
		return feedback{}, err
	}
	shader.SPIRV = patched
	return feedback{[4]uint32{uint32(4 * layout.Stride)}, func(t *tapped) (words []int) {
		for _, tap := range t.taps {
			word := layout.Start[tap.port] + tap.word
			if tap.word >= layout.Words[tap.port] {
				word = layout.Stride // which the caller refuses
			}
			words = append(words, word)
		}
		return words
	}}, nil
}

// capture draws with rasterisation off, and keeps the vertices of the last stage.
func (r *Run) capture(program vulkan.Program, state *vulkan.Graphics, call *vulkan.Draw) (*outputSet, error) {
	reflection := &r.Modules[len(r.Modules)-1].Reflection
	outputs := r.wantedOutputs()
	taps := make([][]tapped, len(outputs))
	room := 4096 // vertices beyond those expected, so that a surplus shows
	var err error
	for i := range outputs {
		if taps[i], err = tapOutput(reflection, &outputs[i]); err != nil {
			return nil, err
		}
		room = max(room, 8*len(outputs[i].Values))
	}
	all := slices.Concat(taps...)
	f, err := arrangeFeedback(&program.Shaders[len(program.Shaders)-1], reflection, all)
	if err != nil {
		return nil, err
	}
	for _, t := range all {
		buffer, captured := bufferOf(reflection, t.variable)
		if !captured {
			return nil, fmt.Errorf("%s cannot be captured beside the shader's own stream-out", t.name)
		}
		if int(buffer) >= len(f.strides) || 4*slices.Max(f.words(&t)) >= int(f.strides[buffer]) {
			return nil, fmt.Errorf("the module does not write all that reflection says of %s", t.name)
		}
	}
	for stream, stride := range f.strides {
		if stride > 0 && r.captures == nil {
			call.Captures = append(call.Captures, make([]*vulkan.Capture, stream-len(call.Captures))...)
			call.Captures = append(call.Captures, r.Batch.NewCapture(room*int(stride)))
		}
	}
	state.Discard = true
	r.Batch.Draw(r.Batch.NewGraphics(program, state), call)

	return &outputSet{outputs: outputs, rowName: "vertex", read: func(i int) [][]uint32 {
		buffer, _ := bufferOf(reflection, taps[i][0].variable)
		vertices, stride := call.Captures[buffer].Bytes(), int(f.strides[buffer])
		var firsts []int
		for _, t := range taps[i] {
			words := f.words(&t)
			firsts = append(firsts, words[0])
			for vertex, copies := range gather(vertices, stride, words) {
				if last := copies[len(copies)-1]; last != copies[0] {
					r.Differs("%s of vertex %d is 0x%08x at its location but 0x%08x as a built-in", t.name, vertex, copies[0], last)
				}
			}
		}
		return gather(vertices, stride, firsts)
	}}, nil
}
