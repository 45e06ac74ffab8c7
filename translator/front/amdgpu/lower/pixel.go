package lower

import (
	"math"
	"math/bits"

	"shadercache/translator/contract"
	"shadercache/translator/contract/console"
	"shadercache/translator/front/amdgpu/isa"
	"shadercache/translator/ir"
)

// The bits of SPI_PS_INPUT_ADDR, in the order of the VGPRs that they fill.
const (
	perspectiveSample = iota
	perspectiveCentre
	perspectiveCentroid
	pullModel
	linearSample
	linearCentre
	linearCentroid
	lineStipple
	positionX
	positionY
	positionZ
	positionW
	frontFace
	ancillary
	sampleCoverage
	fixedPosition
	pixelInputs
)

var barycentricModes = [...]contract.Interpolation{
	perspectiveSample: contract.PerspectiveSample, perspectiveCentre: contract.Perspective, perspectiveCentroid: contract.PerspectiveCentroid,
	linearSample: contract.LinearSample, linearCentre: contract.Linear, linearCentroid: contract.LinearCentroid,
}

// Fields of SPI_BARYC_CNTL and DB_SHADER_CONTROL.
const (
	positionAtSample   = 2 << 16
	positionFromCorner = 1 << 20
	faceAsInteger      = 1 << 24

	exportsDepth      = 1 << 0
	exportsStencil    = 1 << 1
	exportsSampleMask = 1 << 8
	depthBeforeShader = 1 << 12
)

// The formats of SPI_SHADER_COL_FORMAT.
const (
	exportNothing = iota
	export32R
	export32GR
	export32AR
	exportHalves
	exportUnorm16
	exportSnorm16
	exportUint16
	exportSint16
	export32ABGR
)

type pixelStage struct {
	interpolation
	tags
	killed ir.Var
	packed [maxPacked]packedHalves // by VGPR, modulo their number
}

const maxPacked = 32

// packedHalves is a result of v_cvt_pkrtz_f16_f32. An export would only unpack it again.
type packedHalves struct {
	word   ir.Value
	floats [2]ir.Value
}

func (l *Lifter) enterPixel() {
	p := &l.pixel
	*p = pixelStage{tags: tags{joins: p.joins[:0], loopEntries: p.loopEntries[:0], seen: p.seen}, killed: l.b.NewVars(1)}
	l.b.Set(p.killed, l.b.Bool(false))
	l.alwaysCarried = append(l.alwaysCarried, ir.Carried{Var: p.killed, Type: ir.Bool})
	for i := range l.insts {
		if in := &l.insts[i]; in.Op.Does == isa.Interpolate && (in.Op.Arg != stepMove || in.Imm != sourceP0) {
			p.blended |= 1 << in.Attr
		}
	}
	if l.writesMemory {
		l.orderDepthTest()
	}

	next := 0
	give := func(values ...ir.Value) {
		for _, v := range values {
			l.setEntryVGPR(next, v)
			if tag, isTag := l.b.Const(v); isTag && tag >= firstTag {
				p.mayHoldTag[isa.V0+isa.Operand(next)] = 1
			}
			next++
		}
	}
	const all = 1<<pixelInputs - 1
	guess := uint32(0)
	if !l.state.Supplied(console.KeyPSInputAddr, 0, all) {
		guess = l.guessPixelInputs()
	}
	for rest := l.state.Read(console.KeyPSInputAddr, 0, all, guess); rest != 0; rest &= rest - 1 {
		switch input := bits.TrailingZeros32(rest); {
		case input == pullModel && !l.readsVertices:
			// An i where a j belongs fails to interpolate, so any use takes the other way.
			i, _ := l.barycentrics(contract.Perspective)
			give(i, i, l.b.Extract(l.fragCoord(), 3))
		case input == pullModel:
			i, j := l.barycentrics(contract.Perspective)
			overW := l.b.Extract(l.fragCoord(), 3)
			give(l.fmul(i, overW), l.fmul(j, overW), overW)
		case input < lineStipple:
			give(l.barycentrics(barycentricModes[input]))
		default:
			give(l.pixelInput(input))
		}
	}
}

func (l *Lifter) fragCoord() ir.Value {
	return l.builtin(ir.Port{Builtin: contract.FragCoord, Type: ir.F32.Vec(4)})
}

func (l *Lifter) sampleID() ir.Value {
	return l.builtin(ir.Port{Builtin: contract.SampleID, Type: ir.U32, Interpolation: contract.Flat})
}

func (l *Lifter) pixelInput(input int) ir.Value {
	b := &l.b
	switch input {
	case positionX, positionY:
		position, control := b.Extract(l.fragCoord(), input-positionX), l.state.Read(console.KeyBarycCntl, 0, positionAtSample|positionFromCorner, 0)
		if control&positionAtSample != 0 {
			b.Ports[b.Insts[l.sampleID()].Imm()].Keep = true // which makes the host shade each sample
		}
		if control&positionFromCorner != 0 {
			return l.fadd(position, b.F32(-0.5))
		}
		return position
	case positionZ:
		return b.Extract(l.fragCoord(), 2)
	case positionW:
		return b.Binary(ir.OpFDiv, b.F32(1), b.Extract(l.fragCoord(), 3))
	case frontFace:
		front := l.builtin(ir.Port{Builtin: contract.FrontFacing, Type: ir.Bool})
		if l.state.Read(console.KeyBarycCntl, 0, faceAsInteger, uint32(l.gen)*faceAsInteger) != 0 {
			return l.oneIf(front)
		}
		return b.Select(front, b.F32(1), b.F32(-1))
	case ancillary:
		return l.ancillary()
	case sampleCoverage:
		return b.Input(b.AddPort(ir.Port{Builtin: contract.SampleMask, Type: ir.U32, Length: 1}), l.u32(0))
	case fixedPosition:
		whole := func(axis int) ir.Value { return b.Convert(ir.OpFToU, ir.U32, b.Extract(l.fragCoord(), axis)) }
		return l.or(whole(0), l.shl(whole(1), 16))
	}
	return b.F32(0) // the line stipple, which a console's system never turns on
}

// ancillary holds the sample's number and the layer. Reading the first makes the host shade
// each sample, so a field is left out if the shader only ever extracts others.
func (l *Lifter) ancillary() ir.Value {
	const sampleBits, layerBits = 15 << 8, 0x7ff << 16
	word, used := l.u32(0), l.bitsExtracted(isa.V0+isa.Operand(l.ancillaryVGPR()))
	if used&sampleBits != 0 {
		word = l.shl(l.sampleID(), 8)
	}
	if used&layerBits != 0 {
		word = l.or(word, l.shl(l.builtin(ir.Port{Builtin: contract.Layer, Type: ir.U32, Interpolation: contract.Flat}), 16))
	}
	return word
}

func (l *Lifter) ancillaryVGPR() int {
	const pairs = 1<<lineStipple - 1
	before := l.state.Read(console.KeyPSInputAddr, 0, 1<<ancillary-1, 0)
	return bits.OnesCount32(before) + bits.OnesCount32(before&pairs) + int(before>>pullModel&1)
}

// orderDepthTest is for a shader on which it matters when the depth test runs.
func (l *Lifter) orderDepthTest() {
	l.b.Info.EarlyTests = l.state.Read(console.KeyDBShaderControl, 0, depthBeforeShader, 0) != 0
}

func (l *Lifter) exportPixel(in *inst) {
	if in.Has(isa.ValidMask) {
		l.set(l.pixel.killed, l.not(l.exec()))
	}
	switch {
	case in.Mask == 0 || in.Target == isa.TargetNull:
	case in.Target < isa.TargetZ:
		l.exportColor(in)
	case in.Target == isa.TargetZ:
		l.exportDepth(in)
	default:
		l.refuse(contract.Malformed, "a pixel shader cannot export to %s", isa.TargetName(in.Target))
	}
}

func (l *Lifter) exportColor(in *inst) {
	guess := uint32(export32ABGR)
	if in.Has(isa.Compressed) {
		guess = exportHalves
	} else if in.Mask == 1 || in.Mask == 3 {
		guess = uint32(bits.Len8(in.Mask))
	}
	shift := 4 * in.Target
	format := l.state.Read(console.KeyColFormat, 0, 15<<shift, guess<<shift) >> shift
	channels, number := l.exported(in), contract.Float
	switch compressed := format >= exportHalves && format <= exportSint16; {
	case format == exportNothing:
		return
	case format > export32ABGR || compressed != in.Has(isa.Compressed):
		l.refuse(contract.Malformed, "the export does not fit the target's format, %d", format)
		return
	case compressed:
		for i, half := range channels {
			if half == ir.None {
				continue
			}
			// A word that is in reach was made from floats that are, unless it is a constant.
			from := in.Src[i/2]
			p := &l.pixel.packed[uint8(from)%maxPacked]
			if _, constant := l.b.Const(half); format == exportHalves && p.word == l.vgpr(from) && !constant {
				channels[i] = l.cutToHalf(p.floats[i%2])
			} else {
				channels[i] = l.widenExport(format, half)
			}
		}
		if format >= exportUint16 {
			number = contract.Uint + contract.Number(format-exportUint16)
		}
	default:
		number = contract.Number(l.state.Read(console.KeyColorNumber, uint32(in.Target), console.AllBits, uint32(number)))
		switch {
		case format == export32AR && l.gen == isa.RDNA2:
			channels = [4]ir.Value{channels[0], 3: channels[1]}
		case format == export32AR:
			channels = [4]ir.Value{channels[0], 3: channels[3]}
		case format != export32ABGR:
			clear(channels[format:])
		}
	}
	v := contract.Variable{Semantic: "MRT", SemanticIndex: uint32(in.Target), Register: int32(in.Target), Location: int32(in.Target), Type: number}
	if number < contract.Float || number > contract.Sint {
		l.refuse(contract.Malformed, "the state gives the target no class of numbers")
		return
	}
	l.exportVector(v, channels)
}

func (l *Lifter) widenExport(format uint32, half ir.Value) ir.Value {
	b, signed := &l.b, l.extended(half, 0, 16, true)
	switch format {
	case exportUnorm16:
		return b.Binary(ir.OpFDiv, b.Convert(ir.OpUToF, ir.F32, half), b.F32(math.MaxUint16))
	case exportSnorm16:
		return b.Binary(ir.OpFMax, b.Binary(ir.OpFDiv, b.Convert(ir.OpSToF, ir.F32, signed), b.F32(math.MaxInt16)), b.F32(-1))
	case exportUint16:
		return half
	case exportSint16:
		return signed
	}
	return l.halfToFloat(half)
}

func (l *Lifter) exportDepth(in *inst) {
	channels := l.exported(in)
	if in.Has(isa.Compressed) {
		channels[0] = ir.None // 16 bits have room only for the stencil value and the mask
	}
	l.orderDepthTest()
	for i, out := range [...]struct {
		enable uint32
		port   ir.Port
	}{
		{exportsDepth, ir.Port{Builtin: contract.FragDepth, Type: ir.F32}},
		{exportsStencil, ir.Port{Builtin: contract.StencilRef, Type: ir.U32}},
		{exportsSampleMask, ir.Port{Builtin: contract.SampleMask, Type: ir.U32, Length: 1}},
	} {
		if channels[i] != ir.None && l.state.Read(console.KeyDBShaderControl, 0, out.enable, out.enable) != 0 {
			l.exportBuiltin(out.port, -1, 1, 0, channels[i])
		}
	}
}

func (l *Lifter) leavePixel() {
	killed := l.and(l.boolean(l.pixel.killed), l.running)
	if l.is(killed, 0) {
		return
	}
	l.orderDepthTest()
	l.b.If(killed)
	l.b.Kill()
	l.b.EndIf()
}
