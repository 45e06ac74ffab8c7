package lower

import (
	"shadercache/translator/contract"
	"shadercache/translator/front/dxbc"
	"shadercache/translator/ir"
)

// inputs says where each component of the readable interface registers comes from.
type inputs struct {
	vertexIn  [ioRegisters]slot // v# and vicp
	points    [ioRegisters]slot // vocp
	patchIn   [ioRegisters]slot // a domain shader's vpc
	vertices  uint32            // in an input primitive or patch; zero if inputs are not arrays
	modes     [ioRegisters][4]contract.Interpolation
	perSample bool

	hasInterface bool
	evaluation   evaluation
}

// A slot is one register. Its components come from its location, or from built-ins.
type slot struct {
	present     uint8
	located     bool
	hasBuiltins bool
	port        uint32 // of the location
	builtins    [4]builtinPart
}

type builtinPart struct {
	builtin   contract.Builtin
	component uint8
	port      uint32
}

var interpolations = []contract.Interpolation{
	1: contract.Flat, 2: contract.Perspective, 3: contract.PerspectiveCentroid, 4: contract.Linear,
	5: contract.LinearCentroid, 6: contract.PerspectiveSample, 7: contract.LinearSample,
}

func isPerSample(mode contract.Interpolation) bool {
	return mode == contract.PerspectiveSample || mode == contract.LinearSample
}

func (l *Lifter) declareInput(in *dxbc.Inst, o *dxbc.Operand) {
	if l.p.Stage != contract.Pixel || o.File != dxbc.Input {
		return
	}
	register := l.inRange("a v register", o.Values[0], 0, ioRegisters-1)
	mode := lookUp(interpolations, in.Control(0, 4))
	for rest := lanesOf(o); rest != 0; rest &= rest - 1 {
		l.modes[register][lowest(rest)] = mode
	}
	// Declaring either of these makes the shader run for each sample, used or not.
	if in.Op.Info().Words > 0 && dxbc.SystemValue(l.p.Word(in, 0)) == dxbc.SampleIndex || isPerSample(mode) {
		l.perSample = true
		l.b.Ports[l.builtinPort(ir.Port{Builtin: contract.SampleID, Type: ir.U32})].Keep = true
	}
}

// pixelBuiltins and vertexBuiltins are the system values that the pipeline generates.
var (
	pixelBuiltins = []ir.Port{
		dxbc.RenderTargetArrayIndex: {Builtin: contract.Layer, Type: ir.U32},
		dxbc.ViewportArrayIndex:     {Builtin: contract.ViewportIndex, Type: ir.U32},
		dxbc.PrimitiveID:            {Builtin: contract.PrimitiveID, Type: ir.U32},
		dxbc.IsFrontFace:            {Builtin: contract.FrontFacing, Type: ir.Bool},
		dxbc.SampleIndex:            {Builtin: contract.SampleID, Type: ir.U32},
		dxbc.ShadingRate:            {Builtin: contract.ShadingRate, Type: ir.U32},
	}
	vertexBuiltins = []ir.Port{
		dxbc.VertexID:   {Builtin: contract.VertexIndex, Type: ir.U32},
		dxbc.InstanceID: {Builtin: contract.InstanceIndex, Type: ir.U32},
	}
)

// inputBuiltin returns the built-in that an input is read from, if it is.
func (l *Lifter) inputBuiltin(e *dxbc.SignatureElement) ir.Port {
	switch stage := l.p.Stage; {
	case stage == contract.Vertex:
		return lookUp(vertexBuiltins, uint32(e.SystemValue))
	case stage == contract.Pixel && e.SystemValue == dxbc.Barycentrics:
		panic(contract.Refuse(contract.Unsupported, e.Offset, "", "SV_Barycentrics belongs to Shader Model 6"))
	case stage == contract.Pixel && isPosition(e):
		port := ir.Port{Builtin: contract.FragCoord, Type: ir.F32.Vec(4)}
		switch mode := l.modeOf(e); {
		case mode == contract.LinearCentroid || mode == contract.PerspectiveCentroid:
			port.Interpolation = contract.PerspectiveCentroid
		case isPerSample(mode):
			port.Interpolation = contract.PerspectiveSample
		}
		return port
	case stage == contract.Pixel:
		return lookUp(pixelBuiltins, uint32(e.SystemValue))
	case isPosition(e):
		return ir.Port{Builtin: contract.Position, Type: ir.F32.Vec(4), Length: l.vertices}
	}
	return ir.Port{}
}

// modeOf returns how a pixel shader's input is interpolated.
func (l *Lifter) modeOf(e *dxbc.SignatureElement) (mode contract.Interpolation) {
	if numberOf(e) != contract.Float {
		return contract.Flat
	}
	for rest := e.Mask; rest != 0; rest &= rest - 1 {
		mode = max(mode, l.modes[e.Register][lowest(rest)])
	}
	return mode
}

func (l *Lifter) declareInputSignatures() {
	for i := range l.p.Inputs {
		e := &l.p.Inputs[i]
		if !inRegister(e) {
			continue
		}
		s := &l.vertexIn[e.Register]
		switch builtin := l.inputBuiltin(e); {
		case builtin.Builtin != contract.NoBuiltin:
			l.list(e, l.placeBuiltin(s, e, builtin))
		case l.p.Stage == contract.Vertex:
			l.list(e, l.place(s, e, formatPort(e)))
		default:
			port := l.place(s, e, ir.Port{Location: e.Register, Type: ir.F32.Vec(4), Length: l.vertices})
			if p := &l.b.Ports[port]; l.p.Stage == contract.Pixel {
				// All of a register has one mode, but only the elements in use declare it.
				p.Interpolation = max(p.Interpolation, l.modeOf(e))
			}
			l.list(e, port)
		}
	}
	for i := range l.b.Elements {
		e := &l.b.Elements[i]
		e.Interpolation = l.b.Ports[e.Port].Interpolation
	}
	for i := range l.p.Patch {
		if e := &l.p.Patch[i]; l.p.Stage == contract.Domain && inRegister(e) {
			l.list(e, l.place(&l.patchIn[e.Register], e, ir.Port{Location: patchLocation(e.Register), Type: ir.F32.Vec(4), Patch: true}))
		}
	}
}

// place puts an element at its register's location, and returns that port.
func (l *Lifter) place(s *slot, e *dxbc.SignatureElement, port ir.Port) uint32 {
	if !s.located {
		s.port, s.located = l.b.AddPort(port), true
	}
	s.present |= e.Mask
	return s.port
}

func (l *Lifter) placeBuiltin(s *slot, e *dxbc.SignatureElement, p ir.Port) uint32 {
	port := l.builtinPort(p)
	for rest := e.Mask; rest != 0; rest &= rest - 1 {
		s.builtins[lowest(rest)] = builtinPart{p.Builtin, uint8(lowest(rest) - lowest(e.Mask)), port}
	}
	s.present, s.hasBuiltins = s.present|e.Mask, true
	return port
}

// plainInput returns all of a v# register that is one location at a fixed index, or None.
func (l *Lifter) plainInput(o *dxbc.Operand) ir.Value {
	if l.vertices > 0 || o.Indices != 1 || o.Values[0] >= ioRegisters || o.IsRelative(0) {
		return ir.None
	}
	if s := &l.vertexIn[o.Values[0]]; s.located && !s.hasBuiltins {
		return l.readPort(s.port, ir.None)
	}
	return ir.None
}

// readInterface reads a register of v#, vicp, vocp, vpc or o#.
func (l *Lifter) readInterface(o *dxbc.Operand, components uint8) (v vector) {
	b := &l.b
	vertex, registerIndex := ir.None, 0
	if count := l.vertexCount(o.File); count > 0 {
		vertex, registerIndex = b.BinaryImm(ir.OpMinU, l.index(o, 0), count-1), 1
	}
	if int(o.Indices) != registerIndex+1 {
		l.malformed("%v has the wrong number of indices for this stage", o.File)
	}
	if !o.IsRelative(registerIndex) {
		register := l.inRange("a register", o.Values[registerIndex], 0, ioRegisters-1)
		if slots := l.slotsOf(o.File); slots != nil && slots[register].present == 0 {
			l.malformed("it reads a %v register that the signature lacks", o.File)
		}
		return l.readRegister(o.File, register, vertex, components)
	}
	index := l.index(o, registerIndex)
	v = splat(b.U32(0))
	for registers := l.candidates(o.File); registers != 0; registers &= registers - 1 {
		register := uint32(lowest(registers))
		isThis, candidate := b.BinaryImm(ir.OpEq, index, register), l.readRegister(o.File, register, vertex, components)
		for rest := components; rest != 0; rest &= rest - 1 {
			c := lowest(rest)
			v[c] = l.selectBits(isThis, candidate[c], v[c])
		}
	}
	return v
}

func (l *Lifter) vertexCount(file dxbc.File) uint32 {
	switch sameFile(file) {
	case dxbc.Input:
		return l.vertices
	case dxbc.OutputControlPoint:
		return l.b.Info.Tessellation.OutputPoints
	}
	return 0
}

// slotsOf returns a file's registers, or nil if they are the shader's own variables.
func (l *Lifter) slotsOf(file dxbc.File) *[ioRegisters]slot {
	switch {
	case sameFile(file) == dxbc.Input:
		return &l.vertexIn
	case file == dxbc.OutputControlPoint:
		return &l.points
	case file == dxbc.PatchConstant && l.p.Stage != contract.Hull:
		return &l.patchIn
	}
	return nil
}

func (l *Lifter) readRegister(file dxbc.File, register uint32, vertex ir.Value, components uint8) (v vector) {
	if slots := l.slotsOf(file); slots != nil {
		return l.readSlot(&slots[register], vertex, components)
	}
	first := l.written
	if file == dxbc.PatchConstant {
		first = l.patch
	}
	for rest := components; rest != 0; rest &= rest - 1 {
		v[lowest(rest)] = l.b.Get(component(first, register, lowest(rest)))
	}
	return v
}

func (l *Lifter) readSlot(s *slot, vertex ir.Value, components uint8) (v vector) {
	location := ir.None
	for rest := components; rest != 0; rest &= rest - 1 {
		switch c := lowest(rest); {
		case s.builtins[c].builtin != contract.NoBuiltin:
			v[c] = l.readBuiltin(s.builtins[c], vertex)
		case !s.located:
			v[c] = l.b.U32(0)
		default:
			if location == ir.None {
				location = l.readPort(s.port, vertex)
			}
			v[c] = l.b.Extract(location, c)
		}
	}
	return v
}

func (l *Lifter) readPort(number uint32, vertex ir.Value) ir.Value {
	switch port := &l.b.Ports[number]; {
	case port.Output:
		return l.b.Emit(ir.OpReadOutput, port.Type, 0, number, vertex)
	case l.evaluation.op != ir.OpNop && port.Builtin == contract.NoBuiltin && port.Interpolation != contract.Flat:
		return l.b.Emit(l.evaluation.op, port.Type, 0, number, l.evaluation.where)
	}
	return l.b.Input(number, vertex)
}

func (l *Lifter) readBuiltin(part builtinPart, vertex ir.Value) ir.Value {
	b := &l.b
	v := b.Extract(l.readPort(part.port, vertex), int(part.component))
	switch part.builtin {
	case contract.FrontFacing:
		return b.Mask(v)
	case contract.VertexIndex: // Vulkan counts these two from the draw's base, and Direct3D from 0
		return b.Binary(ir.OpSub, v, l.builtinInput(contract.BaseVertex, ir.U32))
	case contract.InstanceIndex:
		return b.Binary(ir.OpSub, v, l.builtinInput(contract.BaseInstance, ir.U32))
	case contract.FragCoord:
		return l.pixelPosition(v, part)
	}
	return v
}

// readSpecialInput reads a register that has no number.
func (l *Lifter) readSpecialInput(file dxbc.File, components uint8) vector {
	b := &l.b
	special := lookUp(specialInputs, uint32(file))
	switch {
	case file == dxbc.CycleCounter:
		l.refuse(contract.Unsupported, "vCycleCounter is for debugging drivers, and is not translated")
	case file == dxbc.InputPrimitiveID && l.p.Stage != contract.Vertex && l.p.Stage != contract.Compute:
		return splat(l.builtinInput(contract.PrimitiveID, ir.U32))
	case special.stage != l.p.Stage:
		l.malformed("a %v shader cannot read %v", l.p.Stage, file)
	case file == dxbc.ForkInstanceID || file == dxbc.JoinInstanceID:
		return splat(l.instance)
	case file == dxbc.InputCoverage:
		return splat(l.coverage())
	}
	v := l.builtinInput(special.builtin, special.t)
	switch {
	case special.t == ir.Bool:
		return splat(b.Select(v, b.U32(1), b.U32(0)))
	case special.t.Count() == 1:
		return splat(v)
	}
	return l.split(v, components)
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
