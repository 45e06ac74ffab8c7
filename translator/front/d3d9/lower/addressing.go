package lower

import (
	"shadercache/translator/contract/direct3d9"
	"shadercache/translator/front/d3d"
	"shadercache/translator/front/d3d9"
	"shadercache/translator/ir"
)

// Before ps_2_0, a texture instruction's destination also names its texture stage, and so its
// sampler. Up to ps_1_3 it names the stage's coordinates too, and each way to compute with those is
// an instruction of its own.

// stage returns the texture stage of the instruction.
func (l *lifter) stage() uint16 {
	o := &l.in.Dst
	if l.isPixel11() {
		l.expect(o, d3d9.Texture)
	}
	if o.Number >= direct3d9.BumpStages {
		l.d3d.Malformed("there is no texture stage %d", o.Number)
	}
	return o.Number
}

// sampleStage reads the stage's texture. Where no mode is given, it is of the usual kind.
func (l *lifter) sampleStage(coords vector, usual direct3d9.SamplerMode) vector {
	return l.sample(l.stage(), usual, &lookup{coords: coords})
}

// stageCoords returns a stage's coordinates, divided by w if the stage is projected.
func (l *lifter) stageCoords(stage uint16) vector {
	b, v := &l.b, l.texCoords[stage]
	return l.project(v, b.Select(b.NonZero(l.samplerBits(stage, direct3d9.ModeBits, 1)), v[3], b.F32(1)))
}

// texCoord lifts texcoord, which makes a colour of the coordinates, and texcrd, which does not.
func (l *lifter) texCoord() vector {
	if !l.isPixel11() {
		return l.source(0, maskXYZW)
	}
	b, v := &l.b, l.texCoords[l.stage()]
	return vector{b.Unary(ir.OpSaturate, v[0]), b.Unary(ir.OpSaturate, v[1]), b.Unary(ir.OpSaturate, v[2]), b.F32(1)}
}

// perturb adds to x and y an offset that has been through a stage's bump matrix.
func (l *lifter) perturb(stage uint16, v, offset vector) vector {
	m := l.state(direct3d9.BumpRow + 2*uint32(stage))
	for c := range 2 {
		v[c] = l.mad(m[2+c], offset[1], l.mad(m[c], offset[0], v[c]))
	}
	return v
}

// dependentRead lifts the instructions that make coordinates from the result of one earlier stage.
func (l *lifter) dependentRead() vector {
	stage, v, zero := l.stage(), l.source(0, maskXYZW), l.b.F32(0)
	switch l.in.Op {
	case d3d9.OpTexreg2ar:
		return l.sampleStage(vector{v[3], v[0], zero}, direct3d9.Flat)
	case d3d9.OpTexreg2gb:
		return l.sampleStage(vector{v[1], v[2], zero}, direct3d9.Flat)
	case d3d9.OpTexreg2rgb:
		return l.sampleStage(v, direct3d9.Flat)
	case d3d9.OpTexdp3:
		return d3d.Splat(l.stageDot())
	case d3d9.OpTexdp3tex:
		return l.sampleStage(vector{l.stageDot(), zero, zero}, direct3d9.Flat)
	}
	texel := l.sampleStage(l.perturb(stage, l.stageCoords(stage), v), direct3d9.Flat)
	if l.in.Op == d3d9.OpTexbeml {
		luminance := l.state(direct3d9.BumpRow + 2*uint32(stage) + 1)
		scale := l.mad(v[2], luminance[0], luminance[1])
		for c := range texel {
			texel[c] = l.mul(texel[c], scale)
		}
	}
	return texel
}

// stageDot multiplies the source by one row of a matrix, which is the stage's coordinates.
func (l *lifter) stageDot() ir.Value {
	v := l.source(0, maskXYZ)
	return l.dot(&l.texCoords[l.stage()], &v, 3)
}

// endMatrix returns the product of the source and a matrix whose last row is this instruction's.
func (l *lifter) endMatrix(rows int) vector {
	if len(l.matrixRows) != rows-1 || int(l.stage()) < rows-1 {
		l.d3d.Malformed("it must follow %d texm3x%dpad", rows-1, rows)
	}
	v := vector{2: l.b.F32(0), 3: l.b.F32(1)}
	copy(v[:], append(l.matrixRows, l.stageDot()))
	l.matrixRows = l.matrixRows[:0]
	return v
}

func (l *lifter) matrixRead() vector {
	if l.in.Op == d3d9.OpTexm3x2tex {
		return l.sampleStage(l.endMatrix(2), direct3d9.Flat)
	}
	v := l.endMatrix(3)
	switch l.in.Op {
	case d3d9.OpTexm3x3:
		return v
	case d3d9.OpTexm3x3spec:
		v = l.reflect(v, l.source(1, maskXYZ))
	case d3d9.OpTexm3x3vspec:
		v = l.reflect(v, l.eyeInCoords(l.stage()))
	}
	return l.sampleStage(v, direct3d9.Cube)
}

// eyeInCoords returns the vector that is spread over the w of a stage and of the two before it.
func (l *lifter) eyeInCoords(last uint16) (eye vector) {
	for c := range 3 {
		eye[c] = l.texCoords[int(last)-2+c][3]
		if eye[c] == ir.None {
			l.d3d.Malformed("the rows of its matrix are not in consecutive stages")
		}
	}
	return eye
}

// reflect mirrors the eye's ray about a normal of any length.
func (l *lifter) reflect(normal, eye vector) (ray vector) {
	scale := l.mul(l.mul(l.dot(&normal, &eye, 3), l.reciprocal(l.dot(&normal, &normal, 3))), l.b.F32(2))
	for c := range 3 {
		ray[c] = l.sub(l.mul(normal[c], scale), eye[c])
	}
	return ray
}

// effect lifts the instructions that have a destination, and do not write it.
func (l *lifter) effect(in *d3d9.Inst) {
	switch in.Op {
	case d3d9.OpTexkill:
		l.kill(in)
	case d3d9.OpTexm3x2pad, d3d9.OpTexm3x3pad:
		l.matrixRows = append(l.matrixRows, l.stageDot())
	case d3d9.OpTexm3x2depth:
		l.setDepth(l.endMatrix(2))
	case d3d9.OpTexdepth:
		l.expect(&in.Dst, d3d9.Temp)
		l.setDepth(l.floats(d3d9.Temp, in.Dst.Number))
	}
}

// setDepth replaces the pixel's depth with x over y.
func (l *lifter) setDepth(v vector) {
	l.named[d3d9.DepthOutput] = 1
	l.b.Set(l.d3d.PixelOutputVar(d3d.Depth), l.quotientOrOne(v[0], v[1]))
}

func (l *lifter) kill(in *d3d9.Inst) {
	b, mask := &l.b, in.Dst.Mask
	if l.isPixel1() {
		mask = maskXYZ
	}
	var v vector
	if in.Dst.File == d3d9.Texture { // the coordinates, whatever a lookup has put in the register
		v = l.texCoords[in.Dst.Number]
	} else {
		register := in.Dst
		register.Swizzle = [4]uint8{0, 1, 2, 3}
		l.read(&v, &register, mask)
	}
	dies := b.Bool(false)
	for rest := mask; rest != 0; rest &= rest - 1 {
		c := lowest(rest)
		negative := l.compare(d3d9.Less, v[c], b.F32(0))
		if in.Predicated {
			negative = b.Binary(ir.OpAnd, negative, l.truth(&in.Predicate, c))
		}
		dies = b.Binary(ir.OpOr, dies, negative)
	}
	l.d3d.Discard(dies, true)
}
