package lower

import (
	"shadercache/translator/front/d3d"
	"shadercache/translator/front/dxbc"
	"shadercache/translator/ir"
)

// bindTexels resolves an operand that must be a texture or a typed buffer.
func (l *Lifter) bindTexels(o *dxbc.Operand, file, orFile dxbc.File) d3d.Bound {
	image := l.bind(o, file, orFile)
	if image.HasWords() {
		l.d3d.Malformed("a %v has no texels", image.Dimension)
	}
	return image
}

// wantsStatus reports whether the instruction has a status operand that is not null.
func (l *Lifter) wantsStatus(o []dxbc.Operand) bool {
	return l.in.Op.Info().Results == 2 && lanesOf(&o[1]) != 0
}

// writeRead stores what an image read gave, through the resource's swizzle, and whether
// it was resident unless that is None.
func (l *Lifter) writeRead(o []dxbc.Operand, resource *dxbc.Operand, texel, resident ir.Value) {
	var v vector
	l.pick(&v, texel, resource, lanesOf(&o[0]))
	l.store(&o[0], &v)
	if resident != ir.None {
		l.assign(&o[1], d3d.Splat(l.b.Mask(resident)))
	}
}

func (l *Lifter) loadTexel(o []dxbc.Operand) {
	b, op := &l.b, l.in.Op
	sources, file := o[op.Info().Results:], dxbc.Resource
	if op == dxbc.OpLdUAVTyped || op == dxbc.OpLdUAVTypedS {
		file = dxbc.UAV
	}
	image := l.bindTexels(&sources[1], file, file)
	shape := l.d3d.Shape(image)
	if shape.Sizes != shape.Coords() || shape.Multisampled != (len(sources) == 3) {
		l.d3d.Malformed("it cannot read a %v", image.Dimension)
	}

	const levelLane = 3
	coords := l.source(&sources[0], firstLanes(shape.Coords()), ir.U32)
	for axis, offset := range l.in.TexelOffset[:shape.Axes] {
		if offset != 0 {
			coords[axis] = b.BinaryImm(ir.OpAdd, coords[axis], uint32(offset))
		}
	}
	levelOrSample := ir.None
	if shape.Multisampled {
		levelOrSample = l.scalar(&sources[2], ir.U32)
	} else if b.Resource(image.Handle).HasMips() {
		levelOrSample = l.source(&sources[0], 1<<levelLane, ir.U32)[levelLane]
	}
	coord := b.Vector(coords[:shape.Coords()]...)
	l.setPrecise(lanesOf(&o[0]))
	texel, resident := l.d3d.LoadTexel(image, coord, levelOrSample, l.wantsStatus(o))
	l.writeRead(o, &sources[1], texel, resident)
}

func (l *Lifter) storeTexel(o []dxbc.Operand) {
	b := &l.b
	image := l.bindTexels(&o[0], dxbc.UAV, dxbc.UAV)
	coords := l.joined(&o[1], l.d3d.Shape(image).Coords(), ir.U32)
	texel := l.storedData(&o[2], 4, b.Resource(image.Handle).Texel())
	l.d3d.StoreTexel(image, coords, texel)
}

func (l *Lifter) imageInfo(o []dxbc.Operand) {
	b := &l.b
	image := l.bindTexels(&o[2], dxbc.Resource, dxbc.UAV)
	if image.Dimension == d3d.Buffer {
		l.d3d.Malformed("a buffer is not a texture")
	}
	shape, v := l.d3d.Shape(image), l.d3d.TextureSize(image, l.scalar(&o[1], ir.U32))

	if form := l.in.Control(0, 2); form != dxbc.ResinfoUint {
		extents := shape.Sizes - (shape.Coords() - shape.Axes)
		l.setPrecise(lanesOf(&o[0]))
		for i := range v {
			if v[i] = b.Convert(ir.OpUToF, ir.F32, v[i]); form == dxbc.ResinfoReciprocal && i < extents {
				v[i] = d3d.Reciprocal(b, &vector{v[i]})
			}
		}
	}
	l.write(&o[0], swizzle(&o[2], v))
}

func (l *Lifter) sampleCount(o *dxbc.Operand) ir.Value {
	if o.File == dxbc.Rasterizer {
		return l.d3d.RasterizerSamples()
	}
	return l.d3d.SampleCount(l.bindTexels(o, dxbc.Resource, dxbc.Resource))
}

// writeInfo stores the first components of a query through the resource's swizzle. The rest are 0.
func (l *Lifter) writeInfo(result, resource *dxbc.Operand, info ir.Value) {
	l.write(result, swizzle(resource, l.d3d.Split(info, firstLanes(4))))
}

func (l *Lifter) sampleInfo(o []dxbc.Operand) {
	count := l.sampleCount(&o[1])
	if l.in.Control(0, 1) == 0 {
		count = l.b.Convert(ir.OpUToF, ir.F32, count)
	}
	l.writeInfo(&o[0], &o[1], count)
}

func (l *Lifter) samplePosition(o []dxbc.Operand) {
	l.writeInfo(&o[0], &o[1], l.d3d.StandardPosition(l.sampleCount(&o[1]), l.scalar(&o[2], ir.U32)))
}
