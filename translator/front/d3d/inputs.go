package d3d

import (
	"shadercache/translator/contract"
	"shadercache/translator/ir"
)

// inputs says where each component of the readable interface registers comes from.
type inputs struct {
	vertexIn  [IORegisters]slot // v# and vicp
	points    [IORegisters]slot // vocp
	patchIn   [IORegisters]slot // a domain shader's vpc
	vertices  uint32            // in an input primitive or patch; zero if inputs are not arrays
	modes     [IORegisters][4]contract.Interpolation
	perSample bool
	perVertex uint32 // the registers that a pixel shader reads at each vertex of its triangle

	evaluation Evaluation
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

// A File is a set of registers through which stages meet.
type File uint8

// The files.
const (
	InputFile       File = iota // a vertex's or a pixel's inputs, or those of each input vertex
	OutputPointFile             // a hull shader's finished control points
	PatchFile                   // the patch constants
	OutputFile                  // what the shader has written so far
)

func isPerSample(mode contract.Interpolation) bool {
	return mode == contract.PerspectiveSample || mode == contract.LinearSample
}

// Interpolate declares how some components of a pixel shader's input register vary.
func (sh *Shader) Interpolate(register uint32, components uint8, mode contract.Interpolation) {
	for rest := components; rest != 0; rest &= rest - 1 {
		sh.modes[register][lowest(rest)] = mode
	}
	if isPerSample(mode) {
		sh.RunPerSample()
	}
}

// ReadAtVertices lets a pixel shader read a register as each vertex of its triangle has it, by giving
// ReadRegister a vertex. Without one it reads the first, as for any input that is not interpolated.
func (sh *Shader) ReadAtVertices(register uint32) { sh.perVertex |= 1 << register }

// RunPerSample makes a pixel shader run for each sample. Declaring the sample index does that,
// whether it is used or not.
func (sh *Shader) RunPerSample() {
	sh.perSample = true
	sh.b.Ports[sh.BuiltinPort(ir.Port{Builtin: contract.SampleID, Type: ir.U32})].Keep = true
}

// pixelBuiltins and vertexBuiltins are the system values that the pipeline generates.
var (
	pixelBuiltins = []ir.Port{
		RenderTargetArrayIndex: {Builtin: contract.Layer, Type: ir.U32},
		ViewportArrayIndex:     {Builtin: contract.ViewportIndex, Type: ir.U32},
		PrimitiveID:            {Builtin: contract.PrimitiveID, Type: ir.U32},
		IsFrontFace:            {Builtin: contract.FrontFacing, Type: ir.Bool},
		SampleIndex:            {Builtin: contract.SampleID, Type: ir.U32},
		ShadingRate:            {Builtin: contract.ShadingRate, Type: ir.U32},
	}
	vertexBuiltins = []ir.Port{
		VertexID:   {Builtin: contract.VertexIndex, Type: ir.U32},
		InstanceID: {Builtin: contract.InstanceIndex, Type: ir.U32},
	}
)

// inputBuiltin returns the built-in that an input is read from, if it is.
func (sh *Shader) inputBuiltin(e *SignatureElement) ir.Port {
	switch stage := sh.stage; {
	case stage == contract.Vertex:
		return lookUp(vertexBuiltins, uint32(e.SystemValue))
	case stage == contract.Pixel && e.SystemValue == Barycentrics:
		panic(contract.Refuse(contract.Unsupported, e.Offset, "", "SV_Barycentrics belongs to Shader Model 6"))
	case stage == contract.Pixel && isPosition(e):
		port := ir.Port{Builtin: contract.FragCoord, Type: ir.F32.Vec(4)}
		switch mode := sh.modeOf(e); {
		case mode == contract.LinearCentroid || mode == contract.PerspectiveCentroid:
			port.Interpolation = contract.PerspectiveCentroid
		case isPerSample(mode):
			port.Interpolation = contract.PerspectiveSample
		}
		return port
	case stage == contract.Pixel:
		return lookUp(pixelBuiltins, uint32(e.SystemValue))
	case isPosition(e):
		return ir.Port{Builtin: contract.Position, Type: ir.F32.Vec(4), Length: sh.vertices}
	}
	return ir.Port{}
}

// modeOf returns how a pixel shader's input is interpolated.
func (sh *Shader) modeOf(e *SignatureElement) (mode contract.Interpolation) {
	if numberOf(e) != contract.Float {
		return contract.Flat
	}
	for rest := e.Mask; rest != 0; rest &= rest - 1 {
		mode = max(mode, sh.modes[e.Register][lowest(rest)])
	}
	return mode
}

func (sh *Shader) declareInputSignatures(all Signatures) {
	for i := range all.Inputs {
		e := &all.Inputs[i]
		if !inRegister(e) {
			continue
		}
		s := &sh.vertexIn[e.Register]
		switch builtin := sh.inputBuiltin(e); {
		case builtin.Builtin != contract.NoBuiltin:
			sh.list(e, sh.placeBuiltin(s, e, builtin))
		case sh.stage == contract.Vertex:
			sh.list(e, sh.place(s, e, formatPort(e)))
		default:
			port := sh.place(s, e, ir.Port{Location: e.Register, Type: ir.F32.Vec(4), Length: sh.vertices})
			if p := &sh.b.Ports[port]; sh.stage == contract.Pixel {
				// All of a register has one mode, but only the elements in use declare it.
				p.Interpolation = max(p.Interpolation, sh.modeOf(e))
				if sh.perVertex>>e.Register&1 != 0 {
					p.Interpolation, p.Length = contract.PerVertex, 3
				}
			}
			sh.list(e, port)
		}
	}
	for i := range sh.b.Elements {
		e := &sh.b.Elements[i]
		e.Interpolation = sh.b.Ports[e.Port].Interpolation
	}
	for i := range all.Patch {
		if e := &all.Patch[i]; sh.stage == contract.Domain && inRegister(e) {
			sh.list(e, sh.place(&sh.patchIn[e.Register], e, ir.Port{Location: patchLocation(e.Register), Type: ir.F32.Vec(4), Patch: true}))
		}
	}
}

// place puts an element at its register's location, and returns that port.
func (sh *Shader) place(s *slot, e *SignatureElement, port ir.Port) uint32 {
	if !s.located {
		s.port, s.located = sh.b.AddPort(port), true
	}
	s.present |= e.Mask
	return s.port
}

func (sh *Shader) placeBuiltin(s *slot, e *SignatureElement, p ir.Port) uint32 {
	port := sh.BuiltinPort(p)
	for rest := e.Mask; rest != 0; rest &= rest - 1 {
		s.builtins[lowest(rest)] = builtinPart{p.Builtin, uint8(lowest(rest) - lowest(e.Mask)), port}
	}
	s.present, s.hasBuiltins = s.present|e.Mask, true
	return port
}

// WholeInput returns all of an input register that is one location of one vertex, and else None.
func (sh *Shader) WholeInput(register uint32) ir.Value {
	if sh.vertices > 0 || register >= IORegisters {
		return ir.None
	}
	if s := &sh.vertexIn[register]; s.located && !s.hasBuiltins {
		return sh.readPort(s.port, ir.None)
	}
	return ir.None
}

// VertexCount returns how many vertices a file has, or zero if it is not an array.
func (sh *Shader) VertexCount(file File) uint32 {
	switch file {
	case InputFile:
		return sh.vertices
	case OutputPointFile:
		return sh.b.Info.Tessellation.OutputPoints
	}
	return 0
}

// HasRegister reports whether a register may be read.
func (sh *Shader) HasRegister(file File, register uint32) bool {
	slots := sh.slotsOf(file)
	return slots == nil || slots[register].present != 0
}

// slotsOf returns a file's registers, or nil if they are the shader's own variables.
func (sh *Shader) slotsOf(file File) *[IORegisters]slot {
	switch {
	case file == InputFile:
		return &sh.vertexIn
	case file == OutputPointFile:
		return &sh.points
	case file == PatchFile && sh.stage != contract.Hull:
		return &sh.patchIn
	}
	return nil
}

// ReadRegister reads some components of a register. The vertex is None unless the file is an array,
// and then must be below its VertexCount.
func (sh *Shader) ReadRegister(file File, register uint32, vertex ir.Value, components uint8) (v Vector) {
	if slots := sh.slotsOf(file); slots != nil {
		return sh.readSlot(&slots[register], vertex, components)
	}
	first := sh.written
	if file == PatchFile {
		first = sh.patch
	}
	for rest := components; rest != 0; rest &= rest - 1 {
		v[lowest(rest)] = sh.b.Get(component(first, register, lowest(rest)))
	}
	return v
}

func (sh *Shader) readSlot(s *slot, vertex ir.Value, components uint8) (v Vector) {
	location := ir.None
	for rest := components; rest != 0; rest &= rest - 1 {
		switch c := lowest(rest); {
		case s.builtins[c].builtin != contract.NoBuiltin:
			v[c] = sh.readBuiltin(s.builtins[c], vertex)
		case !s.located:
			v[c] = sh.b.U32(0)
		default:
			if location == ir.None {
				location = sh.readPort(s.port, vertex)
			}
			v[c] = sh.b.Extract(location, c)
		}
	}
	return v
}

func (sh *Shader) readPort(number uint32, vertex ir.Value) ir.Value {
	switch port := &sh.b.Ports[number]; {
	case port.Output:
		return sh.b.Emit(ir.OpReadOutput, port.Type, 0, number, vertex)
	case port.Interpolation == contract.PerVertex:
		if vertex == ir.None {
			vertex = sh.b.U32(0)
		}
	case port.Length == 0 && vertex != ir.None:
		sh.Malformed("this input has no value for each vertex")
	case sh.evaluation.op != ir.OpNop && port.Builtin == contract.NoBuiltin && port.Interpolation != contract.Flat:
		return sh.b.Emit(sh.evaluation.op, port.Type, 0, number, sh.evaluation.where)
	}
	return sh.b.Input(number, vertex)
}

func (sh *Shader) readBuiltin(part builtinPart, vertex ir.Value) ir.Value {
	b := sh.b
	v := b.Extract(sh.readPort(part.port, vertex), int(part.component))
	switch part.builtin {
	case contract.FrontFacing:
		return b.Mask(v)
	case contract.VertexIndex: // Vulkan counts these two from the draw's base, and Direct3D from 0
		return b.Binary(ir.OpSub, v, sh.BuiltinInput(contract.BaseVertex, ir.U32))
	case contract.InstanceIndex:
		return b.Binary(ir.OpSub, v, sh.BuiltinInput(contract.BaseInstance, ir.U32))
	case contract.FragCoord:
		return sh.pixelPosition(v, part)
	}
	return v
}
