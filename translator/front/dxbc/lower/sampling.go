package lower

import (
	"slices"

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
func (l *Lifter) bindSampled(texture, sampler *dxbc.Operand) (image, state ir.Value, dimension dxbc.Dimension) {
	bound := l.bindTexels(texture, dxbc.Resource, dxbc.Resource)
	if !l.b.Resource(bound.handle).HasMips() {
		l.malformed("a %v cannot be sampled", bound.dimension)
	}
	dimension = bound.dimension
	return bound.handle, l.bind(sampler, dxbc.Sampler, dxbc.Sampler).handle, dimension
}

func (l *Lifter) sample(op *sampling, o []dxbc.Operand) {
	b := &l.b
	more := o[len(o)-len(op.more):]
	texture, sampler := &o[len(o)-len(more)-2], &o[len(o)-len(more)-1]
	sources := o[l.in.Op.Info().Results:]

	var s ir.Sampling
	var dimension dxbc.Dimension
	s[ir.SampleImage], s[ir.SampleSampler], dimension = l.bindSampled(texture, sampler)
	shape := l.shape(s[ir.SampleImage])
	s[ir.SampleCoord] = l.joined(&sources[0], shape.Coords(), ir.F32)
	for i, operand := range op.more {
		n := 1
		if operand == ir.SampleGradX || operand == ir.SampleGradY {
			n = shape.Axes
		}
		s[operand] = l.joined(&more[i], n, ir.F32)
	}
	if bits, ok := b.Const(s[ir.SampleMinLevel]); ok && bits == 0 {
		s[ir.SampleMinLevel] = ir.None // which spares a feature
	}
	if op.kind == filtersLevelZero {
		s[ir.SampleLevel] = b.F32(0)
	}
	s[ir.SampleOffset] = l.texelOffset(op, &sources[1], shape)

	isCube, isGather := shape.Sizes != shape.Coords(), op.kind >= gathers
	if isCube && s[ir.SampleOffset] != ir.None || isGather && !isCube && shape.Axes != 2 {
		l.malformed("it cannot be used like this on a %v", dimension)
	}
	if s[ir.SampleReference] != ir.None {
		if dimension == dxbc.Texture3D || b.Resource(s[ir.SampleImage]).Texel() != ir.F32 {
			l.malformed("this %v cannot hold depths", dimension)
		}
		b.Resource(s[ir.SampleImage]).Binding.Compares, b.Resource(s[ir.SampleSampler]).Binding.Compares = true, true
	}
	var flags ir.Flags
	if l.wantsStatus(o) {
		flags = ir.Sparse
	}
	var texel, resident ir.Value
	if isGather {
		// A comparison always takes red: that is all that a depth format has.
		texel = b.Gather(&s, uint32(sampler.Swizzle[0]), flags)
	} else {
		texel = b.Sample(&s, flags)
	}
	if flags == ir.Sparse {
		resident = b.Emit(ir.OpResident, ir.Bool, 0, 0, texel)
	}
	l.writeRead(o, texture, texel, resident)
}

func (l *Lifter) texelOffset(op *sampling, operand *dxbc.Operand, shape ir.ImageShape) ir.Value {
	const offsetBits = 6
	b := &l.b
	var offset vector
	switch {
	case op.kind == gathersAtOffset:
		offset = l.source(operand, firstLanes(shape.Axes), ir.U32)
		for axis := range shape.Axes {
			offset[axis] = b.Bits(ir.OpBitsS, offset[axis], b.U32(0), b.U32(offsetBits))
		}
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
	image, sampler, _ := l.bindSampled(&o[2], &o[3])
	coords := l.joined(&o[1], l.shape(image).Axes, ir.F32)
	l.writeInfo(&o[0], &o[2], l.b.Emit(ir.OpImageLod, ir.F32.Vec(2), 0, 0, image, sampler, coords))
}
