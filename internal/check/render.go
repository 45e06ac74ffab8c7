package check

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"shadercache/internal/vulkan"
	"shadercache/translator/contract"
)

const (
	depthRegister   = "oDepth"
	stencilRegister = "oStencilRef"

	// What targets hold where nothing is drawn.
	blankBits  = 0xcdcdcdcd
	blankDepth = 0.7654321

	maxColorTargets = 8
)

// A targetPart is the colour target at a location, or depth, or stencil.
type targetPart struct {
	aspect   vulkan.Aspect
	location int32
}

// colorFormats gives a format for each location that a pixel module writes.
func colorFormats(reflection *contract.Reflection) ([]vulkan.Format, error) {
	var formats []vulkan.Format
	for _, v := range reflection.Outputs {
		if v.Location >= maxColorTargets {
			return nil, fmt.Errorf("a pixel module cannot write location %d", v.Location)
		}
		for len(formats) <= int(v.Location) {
			formats = append(formats, vulkan.NoFormat)
		}
		if v.Location >= 0 {
			formats[v.Location] = vulkan.VectorFormat(v.Type)
		}
	}
	return formats, nil
}

// depthFormat gives the depth target that a pixel module's outputs call for, if any.
func depthFormat(reflection *contract.Reflection) vulkan.Format {
	format := vulkan.NoFormat
	for _, v := range reflection.Outputs {
		switch v.Builtin {
		case contract.StencilRef:
			return vulkan.D32FloatS8Uint
		case contract.FragDepth:
			format = vulkan.D32Float
		}
	}
	return format
}

func partOf(reflection *contract.Reflection, o *Output) (targetPart, error) {
	components, err := o.components()
	if err != nil {
		return targetPart{}, err
	}
	part, number := targetPart{aspect: vulkan.Color}, contract.Float
	switch {
	case strings.HasPrefix(strings.ToLower(o.Register), strings.ToLower(depthRegister)):
		part.aspect = vulkan.Depth
	case strings.EqualFold(o.Register, stencilRegister):
		part.aspect, number = vulkan.Stencil, contract.Uint
	default:
		for _, component := range components {
			v, err := outputVariable(reflection, o, component)
			if err != nil {
				return part, err
			}
			if v.Location < 0 {
				return part, fmt.Errorf("reflection gives %s no location", o.Register)
			}
			part.location, number = v.Location, v.Type
		}
	}
	if o.Type != number {
		return part, fmt.Errorf("%s is of type %v, but the case expects %v", o.Register, number, o.Type)
	}
	return part, nil
}

// rasterState sets the size and the tests of the draw.
func (d *Draw) rasterState(state *vulkan.Graphics, call *vulkan.Draw, viewportShift float32) error {
	state.Extent, state.Samples = [3]uint32{d.Target[0], d.Target[1], max(d.Layers, 1)}, d.samples()
	if n := float64(d.Target[0]) * float64(d.Target[1]) * float64(state.Extent[2]) * float64(state.Samples); n == 0 || n > maxTargetSamples {
		return fmt.Errorf(`a pixel shader needs a "target" of 1 to %d samples in all`, maxTargetSamples)
	}
	if d.Order != "" && d.Order != InOrder {
		return fmt.Errorf(`pixels cannot have the "order" %q`, d.Order)
	}
	state.Viewports, state.Multiview = nil, d.Multiview
	for _, v := range d.Viewports {
		state.Viewports = append(state.Viewports, vulkan.Viewport{X: v[0], Y: v[1], Width: v[2], Height: v[3]})
	}
	if len(d.Viewports) == 0 {
		size := cmp.Or(d.Viewport, [2]float32{float32(d.Target[0]), float32(d.Target[1])})
		state.Viewports = []vulkan.Viewport{{Width: size[0], Height: size[1]}}
	}
	for i := range state.Viewports {
		state.Viewports[i].X += viewportShift
		state.Viewports[i].Y += viewportShift
	}
	state.DepthComparison, call.ClearBits, call.ClearDepth = vulkan.CompareAlways, blankBits, blankDepth
	if d.DepthBelow != nil {
		state.DepthComparison, state.Depth, call.ClearDepth = comparisons["less"], vulkan.D32Float, *d.DepthBelow
	}
	return nil
}

// render draws into targets of 32-bit components.
func (r *Run) render(program vulkan.Program, state *vulkan.Graphics, call *vulkan.Draw) (*outputSet, error) {
	reflection := &r.module(contract.Pixel).Reflection
	err := r.Case.Draw.rasterState(state, call, r.viewportShift)
	if err != nil {
		return nil, err
	}
	if state.Colors, err = colorFormats(reflection); err != nil {
		return nil, err
	}
	state.Depth = cmp.Or(depthFormat(reflection), state.Depth)

	outputs := r.wantedOutputs()
	parts := make([]targetPart, len(outputs))
	for i := range outputs {
		if parts[i], err = partOf(reflection, &outputs[i]); err != nil {
			return nil, err
		}
		switch parts[i].aspect {
		case vulkan.Stencil:
			state.Depth = vulkan.D32FloatS8Uint
		case vulkan.Depth:
			state.Depth = cmp.Or(state.Depth, vulkan.D32Float)
		}
	}

	targets := r.newTargets(state, call)
	r.Batch.Draw(r.Batch.NewGraphics(program, state), call)
	readers := map[targetPart]func() []byte{}
	for _, part := range parts {
		if readers[part] == nil {
			readers[part] = readTarget(r.Batch, targets[part], part.aspect)
		}
	}

	set := &outputSet{outputs: outputs, rowName: "pixel"}
	if state.Samples > 1 {
		set.rowName = "sample"
	}
	set.read = func(i int) [][]uint32 {
		components, _ := outputs[i].components() // checked by partOf
		return gather(readers[parts[i]](), vectorBytes, components)
	}
	set.blank = func(i int) uint32 {
		return map[vulkan.Aspect]uint32{
			vulkan.Color: blankBits, vulkan.Depth: math.Float32bits(call.ClearDepth), vulkan.Stencil: blankBits & 0xff,
		}[parts[i].aspect]
	}
	return set, nil
}

// gather picks the same words from each record of stride bytes.
func gather(data []byte, stride int, words []int) [][]uint32 {
	var rows [][]uint32
	for record := range slices.Chunk(data[:len(data)/stride*stride], stride) {
		var row []uint32
		for _, word := range words {
			row = append(row, wordAt(record, word))
		}
		rows = append(rows, row)
	}
	return rows
}

// newTargets makes the targets that the state describes, and adds them to the call.
func (r *Run) newTargets(state *vulkan.Graphics, call *vulkan.Draw) map[targetPart]*vulkan.Image {
	info := vulkan.ImageInfo{Dimension: contract.Dim2DArray, Extent: state.Extent, Samples: state.Samples, Usage: vulkan.Target}
	if state.Samples > 1 {
		info.Dimension, info.Usage = contract.Dim2DMSArray, vulkan.Target|vulkan.Sampled
	}
	targets := map[targetPart]*vulkan.Image{}
	add := func(format vulkan.Format, parts ...targetPart) {
		if info.Format = format; format != vulkan.NoFormat {
			image := r.Batch.NewImage(info)
			call.Targets = append(call.Targets, image)
			for _, part := range parts {
				targets[part] = image
			}
		}
	}
	for location, format := range state.Colors {
		add(format, targetPart{vulkan.Color, int32(location)})
	}
	add(state.Depth, targetPart{aspect: vulkan.Depth}, targetPart{aspect: vulkan.Stencil})
	return targets
}
