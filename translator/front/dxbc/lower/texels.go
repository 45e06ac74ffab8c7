package lower

import (
	"math"

	"shadercache/translator/front/dxbc"
	"shadercache/translator/ir"
)

func (l *Lifter) shape(handle ir.Value) ir.ImageShape {
	return ir.Shape(l.b.Resource(handle).Binding.Dimension)
}

// bindTexels resolves an operand that must be a texture or a typed buffer.
func (l *Lifter) bindTexels(o *dxbc.Operand, file, orFile dxbc.File) bound {
	image := l.bind(o, file, orFile)
	if image.hasWords() {
		l.malformed("a %v has no texels", image.dimension)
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
		l.assign(&o[1], splat(l.b.Mask(resident)))
	}
}

func (l *Lifter) loadTexel(o []dxbc.Operand) {
	b, op := &l.b, l.in.Op
	sources, file := o[op.Info().Results:], dxbc.Resource
	if op == dxbc.OpLdUAVTyped || op == dxbc.OpLdUAVTypedS {
		file = dxbc.UAV
	}
	image := l.bindTexels(&sources[1], file, file)
	image.read = true
	shape := l.shape(image.handle)
	if shape.Sizes != shape.Coords() || shape.Multisampled != (len(sources) == 3) {
		l.malformed("it cannot read a %v", image.dimension)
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
	} else if b.Resource(image.handle).HasMips() {
		levelOrSample = l.source(&sources[0], 1<<levelLane, ir.U32)[levelLane]
	}
	coord := b.Vector(coords[:shape.Coords()]...)
	if l.wantsStatus(o) {
		texel, resident := b.FetchSparse(image.handle, coord, levelOrSample)
		l.writeRead(o, &sources[1], texel, resident)
	} else {
		l.writeRead(o, &sources[1], b.Fetch(image.handle, coord, levelOrSample, l.loadRule(image.view, &o[0], ir.CheckWhole)), ir.None)
	}
}

func (l *Lifter) storeTexel(o []dxbc.Operand) {
	b := &l.b
	image := l.bindTexels(&o[0], dxbc.UAV, dxbc.UAV)
	image.written = true
	coords := l.joined(&o[1], l.shape(image.handle).Coords(), ir.U32)
	texel := l.storedData(&o[2], 4, b.Resource(image.handle).Texel())
	b.If(l.notDiscarded())
	b.ImageStore(image.handle, coords, texel, ir.CheckWhole)
	b.EndIf()
}

// imageInfo gives the sizes, which are 0 for a level that does not exist, and the level count in w.
func (l *Lifter) imageInfo(o []dxbc.Operand) {
	b := &l.b
	image := l.bindTexels(&o[2], dxbc.Resource, dxbc.UAV)
	if image.dimension == dxbc.Buffer {
		l.malformed("a buffer is not a texture")
	}
	shape, level := l.shape(image.handle), l.scalar(&o[1], ir.U32)
	exists, levels := b.BinaryImm(ir.OpEq, level, 0), b.U32(1)
	if b.Resource(image.handle).HasMips() {
		levels = b.Emit(ir.OpImageLevels, ir.U32, 0, 0, image.handle)
		exists, level = b.ClampLevel(image.handle, level)
	} else {
		level = ir.None
	}
	v := l.split(b.ImageSize(image.handle, level), firstLanes(3))
	for i := range shape.Sizes {
		v[i] = b.Select(exists, v[i], b.U32(0))
	}
	v[3] = levels

	if form := l.in.Control(0, 2); form != dxbc.ResinfoUint {
		extents := shape.Sizes - (shape.Coords() - shape.Axes)
		l.setPrecise(lanesOf(&o[0]))
		for i := range v {
			if v[i] = b.Convert(ir.OpUToF, ir.F32, v[i]); form == dxbc.ResinfoReciprocal && i < extents {
				v[i] = reciprocal(b, &vector{v[i]})
			}
		}
	}
	l.write(&o[0], swizzle(&o[2], v))
}

func (l *Lifter) sampleCount(o *dxbc.Operand) ir.Value {
	if o.File == dxbc.Rasterizer {
		return l.rasterizerSamples()
	}
	image := l.bindTexels(o, dxbc.Resource, dxbc.Resource)
	if !l.shape(image.handle).Multisampled {
		l.malformed("a %v has no samples", image.dimension)
	}
	return l.b.Emit(ir.OpImageSamples, ir.U32, 0, 0, image.handle)
}

// writeInfo stores the first components of a query through the resource's swizzle. The rest are 0.
func (l *Lifter) writeInfo(result, resource *dxbc.Operand, info ir.Value) {
	l.write(result, swizzle(resource, l.split(info, firstLanes(4))))
}

func (l *Lifter) sampleInfo(o []dxbc.Operand) {
	count := l.sampleCount(&o[1])
	if l.in.Control(0, 1) == 0 {
		count = l.b.Convert(ir.OpUToF, ir.F32, count)
	}
	l.writeInfo(&o[0], &o[1], count)
}

// standardPositions holds the sample patterns that Direct3D and Vulkan share, in
// sixteenths of a pixel from its centre. That of n samples starts at index n.
var standardPositions = [32][2]int8{
	{}, {0, 0},
	{4, 4}, {-4, -4},
	{-2, -6}, {6, -2}, {-6, 2}, {2, 6},
	{1, -3}, {-1, 3}, {5, 1}, {-3, -5}, {-5, 5}, {-7, -1}, {3, 7}, {7, -7},
	{1, 1}, {-1, -3}, {-3, 2}, {4, -1}, {-5, -2}, {2, 5}, {5, 3}, {3, -5},
	{-2, 6}, {0, -7}, {-4, -6}, {-6, 4}, {-8, 0}, {7, -4}, {6, 7}, {-7, -8},
}

func (l *Lifter) samplePosition(o []dxbc.Operand) {
	l.writeInfo(&o[0], &o[1], l.standardPosition(l.sampleCount(&o[1]), l.scalar(&o[2], ir.U32)))
}

// standardPosition returns a sample's offset from the pixel's centre, or zero if there is no such sample.
func (l *Lifter) standardPosition(count, sample ir.Value) ir.Value {
	b := &l.b
	table := ir.Resource{Space: ir.Table, Float: true, Start: uint32(len(b.Data)), Length: uint32(len(standardPositions))}
	if !l.samplePositions.declared {
		for _, at := range standardPositions {
			b.Data = append(b.Data, math.Float32bits(float32(at[0])/16), math.Float32bits(float32(at[1])/16), 0, 0)
		}
	}
	row := b.Select(b.Binary(ir.OpLtU, sample, count), b.Binary(ir.OpAdd, count, sample), b.U32(0))
	return b.LoadRow(b.Handle(l.samplePositions.get(l, table), ir.None, 0), row, ir.CheckWhole)
}
