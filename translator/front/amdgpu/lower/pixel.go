package lower

import (
	"math/bits"

	"shadercache/translator/contract"
	"shadercache/translator/contract/console"
	"shadercache/translator/front/amdgpu/isa"
	"shadercache/translator/front/amdgpu/wave"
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

type pixelStage struct {
	plainStage
	interpolation
	killed ir.Var
}

func newPixelStage(l *thread) stage {
	l.tags = &tags{thread: l, loopEntries: map[ir.Value]ir.Value{}}
	return &pixelStage{plainStage: plainStage{l}, killed: l.b.NewVars(1)}
}

func (l *pixelStage) hasQuads() bool { return true }
func (l *pixelStage) waitForGroup()  {} // a wave of pixels is a group by itself

func (l *pixelStage) isHelper() ir.Value {
	return l.b.builtin(ir.Port{Builtin: contract.HelperInvocation, Type: ir.Bool})
}

func (l *pixelStage) lane() ir.Value {
	lane := l.b.builtin(ir.Port{Builtin: contract.SubgroupInvocationID, Type: ir.U32, Interpolation: contract.Flat})
	if l.plan.Mode == wave.Subgroup {
		return lane
	}
	return l.b.andImm(lane, 3)
}

// enter starts a helper active if no pixel can tell, which spares each VGPR a choice.
func (l *pixelStage) enter() ir.Value {
	b := l.b
	b.Set(l.killed, b.no)
	l.alwaysCarried = append(l.alwaysCarried, ir.Carried{Var: l.killed, Type: ir.Bool})
	for in := range l.program.All {
		if in.Op.Does == isa.Interpolate && (in.Op.Arg != stepMove || in.Imm != sourceP0) {
			l.blended |= 1 << in.Attr
		}
	}
	if l.program.WritesMemory {
		l.orderDepthTest()
	}

	next := 0
	give := func(values ...ir.Value) {
		for _, v := range values {
			l.setEntryVGPR(next, v)
			if tag, isTag := b.Const(v); isTag && tag >= firstTag {
				l.tags.mayHold.Put(int32(next), true)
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
		case input == pullModel && !l.target.ReadsVertices:
			// An i where a j belongs fails to interpolate, so any use takes the other way.
			i, _ := l.barycentrics(contract.Perspective)
			give(i, i, b.Extract(l.fragCoord(), 3))
		case input == pullModel:
			i, j := l.barycentrics(contract.Perspective)
			overW := b.Extract(l.fragCoord(), 3)
			give(b.fmul(i, overW), b.fmul(j, overW), overW)
		case input < lineStipple:
			give(l.barycentrics(barycentricModes[input]))
		default:
			give(l.pixelInput(input))
		}
	}
	if l.plan.Independent {
		return b.yes
	}
	return b.not(l.isHelper())
}

func (l *pixelStage) fragCoord() ir.Value {
	return l.b.builtin(ir.Port{Builtin: contract.FragCoord, Type: ir.F32.Vec(4)})
}

func (l *pixelStage) sampleID() ir.Value {
	return l.b.builtin(ir.Port{Builtin: contract.SampleID, Type: ir.U32, Interpolation: contract.Flat})
}

func (l *pixelStage) pixelInput(input int) ir.Value {
	b := l.b
	switch input {
	case positionX, positionY:
		position, control := b.Extract(l.fragCoord(), input-positionX), l.state.Read(console.KeyBarycCntl, 0, positionAtSample|positionFromCorner, 0)
		if control&positionAtSample != 0 {
			b.Ports[b.Insts[l.sampleID()].Imm()].Keep = true // which makes the host shade each sample
		}
		if control&positionFromCorner != 0 {
			return b.fadd(position, b.F32(-0.5))
		}
		return position
	case positionZ:
		return b.Extract(l.fragCoord(), 2)
	case positionW:
		return b.Binary(ir.OpFDiv, b.F32(1), b.Extract(l.fragCoord(), 3))
	case frontFace:
		front := b.builtin(ir.Port{Builtin: contract.FrontFacing, Type: ir.Bool})
		if l.state.Read(console.KeyBarycCntl, 0, faceAsInteger, uint32(l.gen)*faceAsInteger) != 0 {
			return b.oneIf(front)
		}
		return b.Select(front, b.F32(1), b.F32(-1))
	case ancillary:
		return l.ancillary()
	case sampleCoverage:
		return b.Input(b.AddPort(ir.Port{Builtin: contract.SampleMask, Type: ir.U32, Length: 1}), b.u32(0))
	case fixedPosition:
		whole := func(axis int) ir.Value { return b.Convert(ir.OpFToU, ir.U32, b.Extract(l.fragCoord(), axis)) }
		return b.or(whole(0), b.shl(whole(1), 16))
	}
	return b.F32(0) // the line stipple, which a console's system never turns on
}

// ancillary holds the sample's number and the layer. Reading the first makes the host shade
// each sample, so a field is left out if the shader only ever extracts others.
func (l *pixelStage) ancillary() ir.Value {
	b := l.b
	const sampleBits, layerBits = 15 << 8, 0x7ff << 16
	word, used := b.u32(0), l.bitsExtracted(l.ancillaryVGPR())
	if used&sampleBits != 0 {
		word = b.shl(l.sampleID(), 8)
	}
	if used&layerBits != 0 {
		word = b.or(word, b.shl(b.builtin(ir.Port{Builtin: contract.Layer, Type: ir.U32, Interpolation: contract.Flat}), 16))
	}
	return word
}

func (l *pixelStage) ancillaryVGPR() int {
	const pairs = 1<<lineStipple - 1
	before := l.state.Read(console.KeyPSInputAddr, 0, 1<<ancillary-1, 0)
	return bits.OnesCount32(before) + bits.OnesCount32(before&pairs) + int(before>>pullModel&1)
}

// orderDepthTest is for a shader on which it matters when the depth test runs.
func (l *pixelStage) orderDepthTest() {
	l.b.Info.EarlyTests = l.state.Read(console.KeyDBShaderControl, 0, depthBeforeShader, 0) != 0
}

// guessPixelInputs takes the registers that are read after the barycentrics to be the position.
func (l *pixelStage) guessPixelInputs() uint32 {
	const maxPairs, maxOthers = 3, 4
	read, interpolated := l.likelyRead(1<<(2*maxPairs+maxOthers) - 1)
	pairs := min(max(1, (bits.Len32(interpolated)+1)/2), maxPairs)
	others := min(max(0, bits.Len32(read)-2*pairs), maxOthers)
	return [...]uint32{1: 1 << perspectiveCentre, 1<<perspectiveCentre | 1<<linearCentre, 3<<perspectiveCentre | 1<<linearCentre}[pairs] |
		(1<<others-1)<<positionX
}

// likelyRead is for guesses. It returns those of some VGPRs that are read before any write, in the
// order of the code, and which of them serve as barycentrics.
func (l *pixelStage) likelyRead(untouched uint32) (read, interpolated uint32) {
	for _, n := range l.program.Order {
		body := l.program.Body(n)
		for i := range body {
			in := &body[i]
			named, written := in.FirstVGPRs()
			read |= named & untouched
			if in.Op.Does == isa.Interpolate {
				interpolated |= named & untouched
			}
			untouched &^= written
			if untouched&^interpolated == 0 {
				return read, interpolated
			}
		}
	}
	return read, interpolated
}

// bitsExtracted returns the bits of a VGPR's first value that the shader may depend on.
func (l *pixelStage) bitsExtracted(vgpr int) (used uint32) {
	for in := range l.program.EntryReaders(1 << vgpr) {
		offset, knownOffset := in.Constant(in.Src[1], isa.U32)
		width, knownWidth := in.Constant(in.Src[2], isa.U32)
		if in.Op.Does != isa.FieldExtract || !knownOffset || !knownWidth {
			return console.AllBits
		}
		used |= (1<<(width&31) - 1) << (offset & 31)
	}
	return used
}

func (l *pixelStage) barycentrics(mode contract.Interpolation) (i, j ir.Value) {
	if !l.target.ReadsVertices {
		return l.b.u32(firstTag + 2*uint32(mode)), l.b.u32(firstTag + 2*uint32(mode) + 1)
	}
	b, port := l.b, ir.Port{Builtin: contract.BaryCoord, Type: ir.F32.Vec(3)}
	if mode >= contract.Linear {
		port.Builtin = contract.BaryCoordNoPersp
	}
	weights := b.builtin(port)
	weights = l.interpolatedAt(b.Insts[weights].Imm(), mode)
	return b.Extract(weights, 1), b.Extract(weights, 2)
}
