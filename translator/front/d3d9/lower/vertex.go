package lower

import (
	"shadercache/translator/contract"
	"shadercache/translator/contract/direct3d9"
	"shadercache/translator/front/d3d"
	"shadercache/translator/front/d3d9"
	"shadercache/translator/ir"
)

var (
	positionSemantic  = d3d9.Semantic{Usage: d3d9.Position}
	pointSizeSemantic = d3d9.Semantic{Usage: d3d9.PointSize}
)

// beginVertex reads the inputs, and gives the outputs what a pixel shader sees if they are not written.
func (l *lifter) beginVertex() {
	for _, d := range l.inputs {
		l.readAttribute(int(d.register), d.Usage.String(), d.Index)
	}
	if l.p.Version < d3d9.Version20 { // Direct3D 8 has no declarations, and goes by the register
		for registers := l.named[d3d9.Input]; registers != 0; registers &= registers - 1 {
			l.readAttribute(lowest(registers), "", 0)
		}
	}
	if l.p.Version < d3d9.Version30 {
		one := d3d.Splat(l.b.F32(1))
		l.b.SetFour(l.variable(d3d9.ColorOutput, 0), maskXYZW, &one)
		l.b.Set(l.variable(d3d9.RasterOutput, d3d9.OutFog), one[0])
	}
}

func (l *lifter) readAttribute(register int, semantic string, index uint8) {
	if l.inputValues[register][0] == ir.None {
		port := l.addPort(ir.Port{Location: uint32(register)}, semantic, index, register, maskXYZW)
		l.inputValues[register] = l.d3d.Split(l.b.Input(port, ir.None), maskXYZW)
	}
}

func (l *lifter) endVertex() {
	if l.p.Version < d3d9.Version30 {
		l.writeImpliedOutputs()
		return
	}
	position, size := d3d.Splat(l.b.F32(0)), ir.None
	positionRegister, taken := noRegister, reserveLocations(l.outputs)
	for _, d := range l.outputs {
		v := l.floats(d3d9.Output, d.register)
		for c := range v {
			if d.mask>>c&1 == 0 {
				v[c] = l.b.F32(0)
			}
		}
		switch d.Semantic {
		case positionSemantic:
			position, positionRegister = v, int(d.register)
			continue
		case pointSizeSemantic:
			size = v[lowest(d.mask|maskW)]
		}
		l.writeVarying(d, l.locate(d.Semantic, &taken), v)
	}
	l.writePosition(positionRegister, position)
	l.writePointSize(size)
}

// writeImpliedOutputs ends a shader whose registers imply their semantics.
func (l *lifter) writeImpliedOutputs() {
	b := &l.b
	write := func(s d3d9.Semantic, register int, mask uint8, v vector) {
		location, _ := fixedLocation(s)
		l.writeVarying(declaration{s, uint16(register), mask}, location, v)
	}
	for registers := l.named[d3d9.Output]; registers != 0; registers &= registers - 1 {
		n := lowest(registers)
		write(texCoord(n), n, maskXYZW, l.floats(d3d9.Output, uint16(n)))
	}
	for registers := l.named[d3d9.ColorOutput] | 1; registers != 0; registers &= registers - 1 {
		n := lowest(registers)
		write(color(n), n, maskXYZW, l.saturate(l.floats(d3d9.ColorOutput, uint16(n))))
	}
	fog := d3d.Splat(b.F32(0))
	fog[0] = b.Unary(ir.OpSaturate, l.floats(d3d9.RasterOutput, d3d9.OutFog)[0])
	write(fogSemantic, 0, 1, fog)

	l.writePosition(0, l.floats(d3d9.RasterOutput, d3d9.OutPosition))
	size := ir.None
	if l.named[d3d9.RasterOutput]>>d3d9.OutPointSize&1 != 0 {
		size = l.floats(d3d9.RasterOutput, d3d9.OutPointSize)[0]
	}
	l.writePointSize(size)
}

func (l *lifter) saturate(v vector) vector {
	for c := range v {
		v[c] = l.b.Unary(ir.OpSaturate, v[c])
	}
	return v
}

func (l *lifter) writeVarying(d declaration, location uint32, v vector) {
	value := l.b.Vector(v[:]...)
	l.b.Output(l.addPort(ir.Port{Output: true, Location: location}, d.Usage.String(), d.Index, int(d.register), d.mask), ir.None, value)
	if hasFlatCopy(d.Semantic) {
		port := ir.Port{Output: true, Location: flatColorLocation + uint32(d.Index)}
		l.b.Output(l.addPort(port, flatColorName, d.Index, int(d.register), d.mask), ir.None, value)
	}
}

// writePosition also writes its distance from each clip plane. A plane that is off is all zeros.
func (l *lifter) writePosition(register int, v vector) {
	b := &l.b
	position := b.Vector(v[:]...)
	b.Output(l.addPort(ir.Port{Output: true, Builtin: contract.Position}, d3d9.Position.String(), 0, register, maskXYZW), ir.None, position)
	if l.forWebGPU {
		return
	}
	port := b.AddPort(ir.Port{Output: true, Builtin: contract.ClipDistance, Type: ir.F32, Length: direct3d9.ClipPlanes})
	l.list(port, "CLIPPLANES", 0, noRegister, maskXYZW)
	l.list(port, "CLIPPLANES", 1, noRegister, 1<<(direct3d9.ClipPlanes-4)-1)
	clips := l.isOn(contract.ClipPlanes)
	for plane := range uint32(direct3d9.ClipPlanes) {
		distance := b.Dot(position, l.row(direct3d9.StateBuffer, direct3d9.ClipPlaneRow+plane))
		b.Output(port, b.U32(plane), b.Select(clips, distance, b.F32(0)))
	}
}

// writePointSize takes the state's size in place of None.
func (l *lifter) writePointSize(size ir.Value) {
	if l.forWebGPU {
		return
	}
	b, state := &l.b, l.state(direct3d9.PointRow)
	if size == ir.None {
		size = state[0]
	}
	size = b.Binary(ir.OpFMin, b.Binary(ir.OpFMax, size, state[1]), state[2])
	b.Output(l.d3d.BuiltinPort(ir.Port{Output: true, Builtin: contract.PointSize, Type: ir.F32}), ir.None, size)
}
