package lower

import (
	"slices"

	"shadercache/translator/front/d3d"
	"shadercache/translator/front/dxbc"
	"shadercache/translator/ir"
)

type samplingKind uint8

const (
	notSampling samplingKind = iota
	filters
	filtersLevelZero
	gathers
	gathersAtOffset // the offset is an operand, after the coordinate
)

// A sampling is an instruction whose sources are a coordinate, a texture, a sampler, and then more.
type sampling struct {
	kind samplingKind
	more []int // what each further source is, as an index into ir.Sampling
}

func takes(kind samplingKind, more ...int) sampling { return sampling{kind, more} }

var samplings = [dxbc.OpcodeCount]sampling{
	dxbc.OpSample:      takes(filters),
	dxbc.OpSampleB:     takes(filters, ir.SampleBias),
	dxbc.OpSampleL:     takes(filters, ir.SampleLevel),
	dxbc.OpSampleD:     takes(filters, ir.SampleGradX, ir.SampleGradY),
	dxbc.OpSampleC:     takes(filters, ir.SampleReference),
	dxbc.OpSampleCLZ:   takes(filtersLevelZero, ir.SampleReference),
	dxbc.OpSampleCLS:   takes(filters, ir.SampleMinLevel),
	dxbc.OpSampleBCLS:  takes(filters, ir.SampleBias, ir.SampleMinLevel),
	dxbc.OpSampleLS:    takes(filters, ir.SampleLevel),
	dxbc.OpSampleDCLS:  takes(filters, ir.SampleGradX, ir.SampleGradY, ir.SampleMinLevel),
	dxbc.OpSampleCCLS:  takes(filters, ir.SampleReference, ir.SampleMinLevel),
	dxbc.OpSampleCLZS:  takes(filtersLevelZero, ir.SampleReference),
	dxbc.OpGather4:     takes(gathers),
	dxbc.OpGather4S:    takes(gathers),
	dxbc.OpGather4C:    takes(gathers, ir.SampleReference),
	dxbc.OpGather4CS:   takes(gathers, ir.SampleReference),
	dxbc.OpGather4PO:   takes(gathersAtOffset),
	dxbc.OpGather4POS:  takes(gathersAtOffset),
	dxbc.OpGather4POC:  takes(gathersAtOffset, ir.SampleReference),
	dxbc.OpGather4POCS: takes(gathersAtOffset, ir.SampleReference),
}

// implicit reports whether the level comes from the neighbouring pixels.
func (s *sampling) implicit() bool {
	return s.kind == filters && !slices.Contains(s.more, ir.SampleLevel) && !slices.Contains(s.more, ir.SampleGradX)
}

// bindSampled resolves a texture that can be filtered, and its sampler.
func (l *Lifter) bindSampled(texture, sampler *dxbc.Operand) (image d3d.Bound, state ir.Value) {
	image = l.bindTexels(texture, dxbc.Resource, dxbc.Resource)
	l.d3d.CheckSampled(image)
	return image, l.bind(sampler, dxbc.Sampler, dxbc.Sampler).Handle
}

func (l *Lifter) sample(op *sampling, o []dxbc.Operand) {
	b := &l.b
	more := o[len(o)-len(op.more):]
	texture, sampler := &o[len(o)-len(more)-2], &o[len(o)-len(more)-1]
	sources := o[l.in.Op.Info().Results:]

	image, state := l.bindSampled(texture, sampler)
	s, shape := ir.Sampling{ir.SampleSampler: state}, l.d3d.Shape(image)
	s[ir.SampleCoord] = l.joined(&sources[0], shape.Coords(), ir.F32)
	for i, operand := range op.more {
		n := 1
		if operand == ir.SampleGradX || operand == ir.SampleGradY {
			n = shape.Axes
		}
		s[operand] = l.joined(&more[i], n, ir.F32)
	}
	if op.kind == filtersLevelZero {
		s[ir.SampleLevel] = b.F32(0)
	}
	s[ir.SampleOffset] = l.texelOffset(op, &sources[1], shape)
	texel, resident := l.d3d.Sample(image, &s, d3d.Lookup{Gathers: op.kind >= gathers, Component: uint32(sampler.Swizzle[0]), WantsStatus: l.wantsStatus(o)})
	l.writeRead(o, texture, texel, resident)
}

func (l *Lifter) texelOffset(op *sampling, operand *dxbc.Operand, shape ir.ImageShape) ir.Value {
	b := &l.b
	var offset vector
	switch {
	case op.kind == gathersAtOffset:
		offset = l.source(operand, firstLanes(shape.Axes), ir.U32)
		return d3d.GatherOffset(b, offset[:shape.Axes])
	case l.in.TexelOffset == [3]int8{}:
		return ir.None
	default:
		for axis := range shape.Axes {
			offset[axis] = b.U32(uint32(l.in.TexelOffset[axis]))
		}
	}
	return b.Vector(offset[:shape.Axes]...)
}

func (l *Lifter) levelOfDetail(o []dxbc.Operand) {
	image, sampler := l.bindSampled(&o[2], &o[3])
	coords := l.joined(&o[1], l.d3d.Shape(image).Axes, ir.F32)
	l.writeInfo(&o[0], &o[2], l.d3d.LevelOfDetail(image, sampler, coords))
}
