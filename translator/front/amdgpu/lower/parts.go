package lower

import (
	"math/bits"

	"shadercache/translator/contract"
	"shadercache/translator/front/amdgpu/isa"
	"shadercache/translator/front/amdgpu/launch"
	"shadercache/translator/front/amdgpu/program"
	"shadercache/translator/ir"
)

// Vulkan limits what one invocation of a geometry shader emits, and a guest's primitives can pass that
// once they are taken apart. Then several invocations each run the whole program, and emit a part of
// its primitives. They come out in the order of the invocations, which is the guest's.

const (
	guaranteedComponents  = 1024
	guaranteedInvocations = 32
)

type parts struct {
	*builder
	count, primitivesEach uint32
	part, instance        ir.Value
	emitted               ir.Var // counts the primitives of every part; a loop that emits must carry it
}

// divideOutput is for a program that makes at most so many primitives, with vertices of so many components.
func (l *thread) divideOutput(primitives, components uint32) *parts {
	b, guest := l.b, &l.launch.Geometry
	p := &parts{builder: b, count: 1, part: b.zero, instance: b.zero, emitted: b.NewVars(1)}
	if !l.program.Any(l.showsRepetition) {
		fitting := max(guaranteedComponents/(components*guest.Corners()), 1)
		p.count = min((primitives+fitting-1)/fitting, guaranteedInvocations/guest.Instances)
	}
	p.primitivesEach = (primitives + p.count - 1) / p.count
	b.Info.Geometry.MaxVertices, b.Info.Geometry.Instances = p.primitivesEach*guest.Corners(), p.count*guest.Instances
	if b.Info.Geometry.Instances > 1 {
		invocation := b.builtin(ir.Port{Builtin: contract.InvocationID, Type: ir.U32})
		p.instance = b.BinaryImm(ir.OpDivU, invocation, p.count)
		p.part = b.sub(invocation, b.mul(p.instance, b.u32(p.count)))
	}
	return p
}

// showsRepetition reports whether it would matter that each part does an instruction. Only the first
// writes to GDS, where drivers count for their queries, so no part may read that.
func (l *thread) showsRepetition(in *inst) bool {
	if in.Has(isa.GDS) {
		return in.Dst != isa.None && l.streamOut == nil
	}
	_, toRing := l.launch.RingOf(in)
	isRecorded := l.streamOut != nil && l.streamOut.BufferOf[in] != nil
	return in.ChangesMemory() && !toRing && !isRecorded && in.Op.Family != isa.SCRATCH && !l.descriptors.Of(in).InScratch
}

// globalDataShare does an instruction on GDS once for the guest's group, however many invocations run that.
func (l *memory) globalDataShare(in *inst) {
	switch {
	case l.launch.Role == launch.Feeder: // it returns nothing, and the geometry module does it
	case l.recorder != nil:
		l.recorder.count(l, in)
	case l.parts != nil && l.parts.count > 1:
		l.b.when(l.b.equals(l.parts.part, 0))
		l.dataShare(in)
		l.b.endWhen(ir.None)
	default:
		l.dataShare(in)
	}
}

// emit makes the next primitive, if it is of the invocation's part.
func (p *parts) emit(stream, corners uint32, output func(corner ir.Value)) {
	isOwn, n := p.yes, p.Get(p.emitted)
	if p.count > 1 {
		isOwn = p.Binary(ir.OpEq, p.BinaryImm(ir.OpDivU, n, p.primitivesEach), p.part)
	}
	p.If(isOwn)
	p.repeat(p.u32(corners), func(corner ir.Value) {
		output(corner)
		p.Effect(ir.OpEmitVertex, 0, stream)
	})
	p.Effect(ir.OpEndPrimitive, 0, stream)
	p.EndIf()
	p.Set(p.emitted, p.addImm(n, 1))
}

// exportedComponents counts those of a program's vertex, as Vulkan's limits do.
func (l *thread) exportedComponents(p *program.Program) uint32 {
	const position, distances = 4, 0xffff
	var control uint32
	if p.Any(func(in *inst) bool {
		return in.Op.Does == isa.Export && in.Target > isa.TargetPos0 && in.Target < isa.TargetPos0+4
	}) {
		control = l.positionLayoutOf(p)
	}
	if l.launch.Geometry.Output == contract.Points {
		control |= usesPointSize
	}
	components := position + bits.OnesCount32(control&(distances|usesPointSize|usesLayer|usesViewport))
	for _, mask := range parameterMasks(p) {
		if mask != 0 && !l.b.Info.Geometry.SplitOutputs {
			mask = 15
		}
		components += bits.OnesCount8(mask)
	}
	return uint32(components)
}
