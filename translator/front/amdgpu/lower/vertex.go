package lower

import (
	"math/bits"

	"shadercache/translator/contract"
	"shadercache/translator/contract/console"
	"shadercache/translator/front/amdgpu/isa"
	"shadercache/translator/front/amdgpu/launch"
	"shadercache/translator/front/amdgpu/program"
	"shadercache/translator/front/amdgpu/wave"
	"shadercache/translator/ir"
)

// Fields of PA_CL_VS_OUT_CNTL. Its low bytes enable the eight clip and cull distances.
const (
	usesPointSize  = 1 << 16
	usesLayer      = 1 << 18
	usesViewport   = 1 << 19
	usesKillFlag   = 1 << 20
	hasMiscVector  = 1 << 21
	hasDistances   = 1 << 22 // the first four; the next bit is for the others
	positionLayout = 0xffff | usesPointSize | usesLayer | usesViewport | usesKillFlag | hasMiscVector | 3*hasDistances
)

// In reflection, the position exports follow the 32 parameters.
const firstPositionRegister = 32

var positionVariable = contract.Variable{Type: contract.Float, Register: firstPositionRegister, Location: contract.NoLocation, Builtin: contract.Position}

type vertexStage struct{ plainStage }

func (l vertexStage) lane() ir.Value {
	if l.plan.Mode == wave.Subgroup {
		return l.b.builtin(ir.Port{Builtin: contract.SubgroupInvocationID, Type: ir.U32})
	}
	return l.b.zero
}

// waitForGroup has nothing to do, since a vertex shares no memory.
func (l vertexStage) waitForGroup() {}

func (l vertexStage) message(in *inst) {
	const gsDone, gsAllocate = 3, 9
	switch id := in.Imm & 0x7f; {
	case id == gsAllocate && l.gen == isa.RDNA2 && l.launch.Role == launch.Exporter && l.launch.Stage != contract.Geometry:
		l.checkAllocation(in)
	case id != gsAllocate && id != gsDone:
		l.plainStage.message(in)
	}
}

func (l vertexStage) enter() ir.Value {
	b := l.b
	vertex, instance := l.vertexNumbers()
	// Vulkan needs a size for points, whatever the guest exports.
	b.Output(b.AddPort(ir.Port{Output: true, Builtin: contract.PointSize, Type: ir.F32}), ir.None, b.F32(1))
	if l.gen == isa.RDNA2 {
		l.setEntryVGPR(5, vertex)
		l.setEntryVGPR(8, instance)
		l.enterProbe(vertex)
		return b.yes
	}
	l.setEntryVGPR(0, vertex)
	l.setEntryVGPR(3, instance)
	l.enterSteppedInstance(1, 0, instance)
	l.enterSteppedInstance(2, 1, instance)
	return b.yes
}

// enterSteppedInstance gives a VGPR the instance's number divided by step rate n, if it is read.
func (l vertexStage) enterSteppedInstance(vgpr int, n uint32, instance ir.Value) {
	for range l.program.EntryReaders(1 << vgpr) {
		if rate := l.state.Read(console.KeyStepRate, n, console.AllBits, 1); rate != 0 {
			l.setEntryVGPR(vgpr, l.b.BinaryImm(ir.OpDivU, instance, rate))
		}
		return
	}
}

// exportedWords is exported, but with the halves of a compressed export as floats.
func (l vertexStage) exportedWords(in *inst) [4]ir.Value {
	channels := l.exported(in)
	for i, channel := range channels {
		switch {
		case channel == ir.None:
		case l.launch.IsPadding(in, i):
			channels[i] = l.b.zero
		case in.Has(isa.Compressed):
			channels[i] = l.b.halfToFloat(channel)
		}
	}
	return channels
}

func (l vertexStage) export(in *inst) {
	channels, v := l.exportedWords(in), contract.Variable{Type: contract.Float}
	switch target := int32(in.Target); {
	case in.Mask == 0 || target == isa.TargetNull:
	case target == isa.TargetPrim && l.gen == isa.RDNA2:
		l.checkPrimitive(l.word(in, in.Src[0]))
	case target >= isa.TargetParam:
		n := target - isa.TargetParam
		v.Semantic, v.SemanticIndex, v.Register, v.Location = "PARAM", uint32(n), n, n
		l.exportVector(v, channels)
	case target == isa.TargetPos0:
		l.exportVector(positionVariable, channels)
	case target > isa.TargetPos0 && target < isa.TargetPos0+4:
		l.exportBesidePosition(target-isa.TargetPos0, channels)
	default:
		l.refuse(contract.Malformed, "a vertex shader cannot export to %s", isa.TargetName(in.Target))
	}
}

// exportBesidePosition writes the nth of the vectors that are enabled.
func (l vertexStage) exportBesidePosition(n int32, channels [4]ir.Value) {
	control, register := l.positionLayoutOf(l.program), firstPositionRegister+n
	enabled := control / hasMiscVector & 7
	for range n - 1 {
		enabled &= enabled - 1
	}
	switch vector := bits.TrailingZeros32(enabled); {
	case enabled == 0:
	case vector == 0:
		l.exportMiscVector(control, register, channels)
	default:
		for i, builtin := range [...]contract.Builtin{contract.ClipDistance, contract.CullDistance} {
			distances := uint8(control >> (8 * i))
			port := ir.Port{Builtin: builtin, Type: ir.F32, Length: uint32(bits.OnesCount8(distances))}
			for c, channel := range channels {
				if at := 4*(vector-1) + c; distances>>at&1 != 0 && channel != ir.None {
					l.exportBuiltin(port, register, 1<<c, uint32(bits.OnesCount8(distances&(1<<at-1))), channel)
				}
			}
		}
	}
}

func (l vertexStage) exportMiscVector(control uint32, register int32, channels [4]ir.Value) {
	b := l.b
	size, layer, viewport, viewportAt := channels[0], channels[2], channels[3], uint8(8)
	if l.gen == isa.RDNA2 && layer != ir.None {
		both := b.bitsOf(layer)
		layer, viewport, viewportAt = b.field(both, 0, 16), b.field(both, 16, 4), 4
	}
	if control&usesKillFlag != 0 {
		l.unsupported("a vertex's kill flag is not translated")
	}
	if control&usesPointSize != 0 && size != ir.None {
		l.exportBuiltin(ir.Port{Builtin: contract.PointSize, Type: ir.F32}, register, 1, 0, size)
	}
	if control&usesLayer != 0 && layer != ir.None {
		l.exportBuiltin(ir.Port{Builtin: contract.Layer, Type: ir.U32}, register, 4, 0, layer)
	}
	if control&usesViewport != 0 && viewport != ir.None {
		l.exportBuiltin(ir.Port{Builtin: contract.ViewportIndex, Type: ir.U32}, register, viewportAt, 0, viewport)
	}
}

// positionLayoutOf guesses that a program's further position exports are clip distances.
func (l *module) positionLayoutOf(p *program.Program) uint32 {
	var control uint32
	for in := range p.All {
		if in.Op.Does == isa.Export && (in.Target == isa.TargetPos0+1 || in.Target == isa.TargetPos0+2) {
			n := in.Target - isa.TargetPos0 - 1
			control |= hasDistances<<n | uint32(in.Mask)<<(4*n)
		}
	}
	return l.state.Read(console.KeyVSOutCntl, 0, positionLayout, control)
}
