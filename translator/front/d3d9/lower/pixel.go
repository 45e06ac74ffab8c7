package lower

import (
	"math"
	"slices"

	"shadercache/translator/contract"
	"shadercache/translator/contract/direct3d9"
	"shadercache/translator/front/d3d"
	"shadercache/translator/front/d3d9"
	"shadercache/translator/ir"
)

// beginPixel reads every input that the shader names.
func (l *lifter) beginPixel() {
	if l.p.Version < d3d9.Version30 {
		l.readImpliedInputs()
	} else {
		l.readDeclaredInputs()
	}
	b := &l.b
	if l.named[d3d9.Misc]>>d3d9.InPosition&1 != 0 { // Direct3D 9 has the centres of pixels at whole numbers
		at := l.fragCoord()
		l.misc[d3d9.InPosition] = vector{b.Unary(ir.OpFloor, at[0]), b.Unary(ir.OpFloor, at[1]), b.F32(0), b.F32(0)}
	}
	if l.named[d3d9.Misc]>>d3d9.InFace&1 != 0 {
		l.misc[d3d9.InFace] = d3d.Splat(b.Select(l.d3d.BuiltinInput(contract.FrontFacing, ir.Bool), b.F32(1), b.F32(-1)))
	}
}

func (l *lifter) fragCoord() vector {
	return l.d3d.Split(l.d3d.BuiltinInput(contract.FragCoord, ir.F32.Vec(4)), maskXYZW)
}

func (l *lifter) readImpliedInputs() {
	for registers := l.named[d3d9.Texture]; registers != 0; registers &= registers - 1 {
		n := lowest(registers)
		l.texCoords[n] = l.readVarying(d3d9.Texture, declaration{texCoord(n), uint16(n), maskXYZW}, uint32(n))
		if l.isPixel11() {
			l.b.SetFour(l.variable(d3d9.Texture, uint16(n)), maskXYZW, &l.texCoords[n])
		}
	}
	for registers := l.named[d3d9.Input]; registers != 0; registers &= registers - 1 {
		n := lowest(registers)
		l.inputValues[n] = l.readVarying(d3d9.Input, declaration{color(n), uint16(n), maskXYZW}, colorLocation+uint32(n))
		if l.isPixel1() {
			l.inputValues[n] = l.saturate(l.inputValues[n])
		}
	}
}

func (l *lifter) readDeclaredInputs() {
	taken := reserveLocations(l.inputs)
	var values [maxDeclarations]vector
	for i, d := range l.inputs {
		if first := slices.IndexFunc(l.inputs, func(other declaration) bool { return other.Semantic == d.Semantic }); first < i {
			values[i] = values[first]
		} else {
			values[i] = l.readVarying(d3d9.Input, d, l.locate(d.Semantic, &taken))
		}
		register := &l.inputValues[d.register]
		if register[0] == ir.None {
			*register = d3d.Splat(l.b.F32(0))
		}
		for rest := d.mask; rest != 0; rest &= rest - 1 {
			register[lowest(rest)] = values[i][lowest(rest)]
		}
	}
}

// readVarying gives what the pipeline makes of a semantic. Colours are always at the centroid.
func (l *lifter) readVarying(file d3d9.File, d declaration, location uint32) vector {
	b := &l.b
	input := func(semantic string, location uint32, mode contract.Interpolation) ir.Value {
		port := ir.Port{Location: location, Interpolation: mode, BySemantic: true}
		return b.Input(l.addPort(port, semantic, d.Index, int(d.register), d.mask), ir.None)
	}
	mode := contract.Perspective
	if d.Usage == d3d9.Color || l.centroids[file]>>d.register&1 != 0 {
		mode = contract.PerspectiveCentroid
	}
	value := input(d.Usage.String(), location, mode)
	switch {
	case hasFlatCopy(d.Semantic):
		value = b.Select(l.isOn(contract.FlatShading), input(flatColorName, flatColorLocation+uint32(d.Index), contract.Flat), value)
	case d.Usage == d3d9.TexCoord && !l.forWebGPU:
		sprite := l.d3d.Split(l.d3d.BuiltinInput(contract.PointCoord, ir.F32.Vec(2)), maskXY)
		value = b.Select(l.isOn(contract.PointSprites), b.Vector(sprite[0], sprite[1], b.F32(0), b.F32(0)), value)
	}
	return l.d3d.Split(value, maskXYZW)
}

func (l *lifter) endPixel() {
	b := &l.b
	file, targets := d3d9.Target, l.named[d3d9.Target]
	if l.isPixel1() {
		file, targets = d3d9.Temp, 1
	}
	if l.named[d3d9.DepthOutput] != 0 {
		l.d3d.DeclarePixelOutput(d3d.Depth)
		if !l.isPixel1() {
			b.Set(l.d3d.PixelOutputVar(d3d.Depth), l.floats(d3d9.DepthOutput, 0)[0])
		}
	}
	for ; targets != 0; targets &= targets - 1 {
		n := lowest(targets)
		v := l.floats(file, uint16(n))
		if n == 0 {
			l.testAlpha(v[3])
		}
		if n == 0 && l.p.Version < d3d9.Version30 {
			v = l.fog(v)
		}
		port := l.addPort(ir.Port{Output: true, Location: uint32(n)}, d3d9.Color.String(), uint8(n), n, maskXYZW)
		b.Output(port, ir.None, b.Vector(v[:]...))
	}
}

// testAlpha compares at the precision of the target, so that a colour equals the reference that it came from.
func (l *lifter) testAlpha(alpha ir.Value) {
	b, state := &l.b, l.state(direct3d9.AlphaRow)
	rounded, reference := b.Unary(ir.OpRoundEven, b.Binary(ir.OpFMul, alpha, state[0])), state[1]
	outcome := b.Select(l.compare(d3d9.Equal, rounded, reference), b.U32(uint32(direct3d9.FailsEqual)), b.U32(uint32(direct3d9.FailsAbove)))
	outcome = b.Select(l.compare(d3d9.Less, rounded, reference), b.U32(uint32(direct3d9.FailsBelow)), outcome)
	b.If(b.NonZero(b.Binary(ir.OpAnd, outcome, l.specConstant(contract.AlphaTest))))
	b.Kill()
	b.EndIf()
}

func (l *lifter) fog(v vector) vector {
	b := &l.b
	visibility := b.Unary(ir.OpSaturate, l.visibility())
	isOn, fog := l.isOn(contract.FogMode), l.state(direct3d9.FogColorRow)
	for c := range 3 {
		v[c] = b.Select(isOn, l.mad(visibility, l.sub(v[c], fog[c]), fog[c]), v[c])
	}
	return v
}

// visibility returns the fog factor, which is 1 where there is no fog.
func (l *lifter) visibility() ir.Value {
	b, word := &l.b, l.specConstant(contract.FogMode)
	mode := b.BinaryImm(ir.OpAnd, word, direct3d9.FogByW-1)
	is := func(want direct3d9.FogMode) ir.Value { return b.BinaryImm(ir.OpEq, mode, uint32(want)) }

	at, state := l.fragCoord(), l.state(direct3d9.FogRangeRow)
	distance := b.Select(b.BinaryImm(ir.OpLtU, word, direct3d9.FogByW), at[2], l.reciprocal(at[3]))
	start, end, density := state[0], state[1], state[2]
	linear := b.Binary(ir.OpFDiv, l.sub(end, distance), l.sub(end, start))
	thickness := b.Binary(ir.OpFMul, distance, density)
	thickness = b.Select(is(direct3d9.Exp2Fog), l.mul(thickness, thickness), thickness)
	exponential := b.Unary(ir.OpExp2, l.mul(thickness, b.F32(-math.Log2E)))

	fromVertex := l.readVarying(d3d9.RasterOutput, declaration{fogSemantic, 0, 1}, fogLocation)[0]
	return b.Select(is(direct3d9.VertexFog), fromVertex, b.Select(is(direct3d9.LinearFog), linear, exponential))
}
