package lower

import (
	"shadercache/translator/contract"
	"shadercache/translator/front/d3d"
	"shadercache/translator/front/dxbc"
	"shadercache/translator/ir"
)

func (l *Lifter) declareInput(in *dxbc.Inst, o *dxbc.Operand) {
	if l.p.Stage != contract.Pixel || o.File != dxbc.Input {
		return
	}
	register := l.d3d.InRange("a v register", o.Values[0], 0, d3d.IORegisters-1)
	l.d3d.Interpolate(register, lanesOf(o), d3d.InterpolationMode(in.Control(0, 4)))
	if in.Op.Info().Words > 0 && d3d.SystemValue(l.p.Word(in, 0)) == d3d.SampleIndex {
		l.d3d.RunPerSample()
	}
}

// plainInput returns all of a v# register that is one location at a fixed index, or None.
func (l *Lifter) plainInput(o *dxbc.Operand) ir.Value {
	if o.Indices != 1 || o.IsRelative(0) {
		return ir.None
	}
	return l.d3d.WholeInput(o.Values[0])
}

var interfaceFiles = [dxbc.FileCount]d3d.File{
	dxbc.Input: d3d.InputFile, dxbc.InputControlPoint: d3d.InputFile, dxbc.OutputControlPoint: d3d.OutputPointFile,
	dxbc.PatchConstant: d3d.PatchFile, dxbc.Output: d3d.OutputFile,
}

// readInterface reads a register of v#, vicp, vocp, vpc or o#.
func (l *Lifter) readInterface(o *dxbc.Operand, components uint8) (v vector) {
	b, file := &l.b, interfaceFiles[o.File]
	vertex, registerIndex := ir.None, 0
	if count := l.d3d.VertexCount(file); count > 0 {
		vertex, registerIndex = b.BinaryImm(ir.OpMinU, l.index(o, 0), count-1), 1
	}
	if int(o.Indices) != registerIndex+1 {
		l.d3d.Malformed("%v has the wrong number of indices for this stage", o.File)
	}
	if !o.IsRelative(registerIndex) {
		register := l.d3d.InRange("a register", o.Values[registerIndex], 0, d3d.IORegisters-1)
		if !l.d3d.HasRegister(file, register) {
			l.d3d.Malformed("it reads a %v register that the signature lacks", o.File)
		}
		return l.d3d.ReadRegister(file, register, vertex, components)
	}
	index := l.index(o, registerIndex)
	v = d3d.Splat(b.U32(0))
	for registers := l.candidates(o.File); registers != 0; registers &= registers - 1 {
		register := uint32(lowest(registers))
		isThis, candidate := b.BinaryImm(ir.OpEq, index, register), l.d3d.ReadRegister(file, register, vertex, components)
		for rest := components; rest != 0; rest &= rest - 1 {
			c := lowest(rest)
			v[c] = l.selectBits(isThis, candidate[c], v[c])
		}
	}
	return v
}

// readSpecialInput reads a register that has no number.
func (l *Lifter) readSpecialInput(file dxbc.File, components uint8) vector {
	b := &l.b
	special := lookUp(specialInputs, uint32(file))
	switch {
	case file == dxbc.CycleCounter:
		l.d3d.Refuse(contract.Unsupported, "vCycleCounter is for debugging drivers, and is not translated")
	case file == dxbc.InputPrimitiveID && l.p.Stage != contract.Vertex && l.p.Stage != contract.Compute:
		return d3d.Splat(l.d3d.BuiltinInput(contract.PrimitiveID, ir.U32))
	case special.stage != l.p.Stage:
		l.d3d.Malformed("a %v shader cannot read %v", l.p.Stage, file)
	case file == dxbc.ForkInstanceID || file == dxbc.JoinInstanceID:
		return d3d.Splat(l.instance)
	case file == dxbc.InputCoverage:
		return d3d.Splat(l.d3d.Coverage())
	}
	v := l.d3d.BuiltinInput(special.builtin, special.t)
	switch {
	case special.t == ir.Bool:
		return d3d.Splat(b.Select(v, b.U32(1), b.U32(0)))
	case special.t.Count() == 1:
		return d3d.Splat(v)
	}
	return l.d3d.Split(v, components)
}

var specialInputs = []struct {
	stage   contract.Stage
	builtin contract.Builtin
	t       ir.Type
}{
	dxbc.ThreadID:                 {contract.Compute, contract.GlobalInvocationID, ir.U32.Vec(3)},
	dxbc.ThreadGroupID:            {contract.Compute, contract.WorkgroupID, ir.U32.Vec(3)},
	dxbc.ThreadIDInGroup:          {contract.Compute, contract.LocalInvocationID, ir.U32.Vec(3)},
	dxbc.ThreadIDInGroupFlattened: {contract.Compute, contract.LocalInvocationIndex, ir.U32},
	dxbc.GSInstanceID:             {contract.Geometry, contract.InvocationID, ir.U32},
	dxbc.OutputControlPointID:     {contract.Hull, contract.InvocationID, ir.U32},
	dxbc.ForkInstanceID:           {stage: contract.Hull},
	dxbc.JoinInstanceID:           {stage: contract.Hull},
	dxbc.DomainPoint:              {contract.Domain, contract.TessCoord, ir.F32.Vec(3)},
	dxbc.InputCoverage:            {stage: contract.Pixel},
	dxbc.InnerCoverage:            {contract.Pixel, contract.FullyCovered, ir.Bool},
}
