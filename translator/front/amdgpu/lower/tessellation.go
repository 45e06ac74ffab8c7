package lower

import (
	"shadercache/translator/contract"
	"shadercache/translator/front/amdgpu/isa"
	"shadercache/translator/front/amdgpu/launch"
	"shadercache/translator/ir"
)

// A hull module runs a group that has one patch. Its first invocation runs all of the threads in
// series, and the others only carry the result to the domain module, as patch.go describes.
type hullStage struct {
	plainStage
	invocation       ir.Value
	offChip, factors ir.Value
}

// factorWords has room for a control word, and then a quad's factors.
const factorWords = 1 + 6

func newHullStage(l *thread) stage {
	b, patch := l.b, &l.launch.Patch
	b.Info.Tessellation = patch.TessellationInfo
	b.Info.Tessellation.OutputPoints = carrierPoints
	s := &hullStage{plainStage: plainStage{l}, invocation: b.builtin(ir.Port{Builtin: contract.InvocationID, Type: ir.U32})}
	lds := l.ownLDS(max(l.launch.LDSBytes, patch.InputPoints*l.launch.LocalStride))
	s.factors = l.privateWords(new(declared), factorWords)
	s.offChip = l.privateWords(new(declared), patch.Bytes/4)
	if patch.OffChip {
		l.patchOut = l.newPatchWriter(s.offChip)
	} else {
		l.patchOut = l.newPatchWriter(lds)
	}
	b.If(b.equals(s.invocation, 0))
	l.patchOut.clearDirectory()
	for n := range uint32(factorWords) {
		b.Store(s.factors, b.u32(n), b.zero, ir.Unchecked)
	}
	s.placeInputs(lds)
	return s
}

// placeInputs puts the control points in LDS, as the vertex stage would have.
func (l *hullStage) placeInputs(lds ir.Value) {
	b, points, words := l.b, l.launch.Patch.InputPoints, l.launch.LocalStride/4
	if words == 0 {
		return
	}
	b.repeat(b.u32(points), func(point ir.Value) {
		for n := range words {
			at := b.addImm(b.mul(point, b.u32(words)), n)
			b.Store(lds, at, l.inputRow(n/4, point, points)[n%4], ir.Unchecked)
			if n%4 == 0 || n == words-1 {
				l.patchOut.noteWrite(lds, at)
			}
		}
	})
}

func (l *hullStage) lane() ir.Value { return l.laneNumber }
func (l *hullStage) hasLDS() bool   { return true }
func (l *hullStage) waitForGroup()  {}

// enter has the control point's number above that of the patch in its group. A merged program also
// gets what the vertex stage starts with.
func (l *hullStage) enter() ir.Value {
	l.setEntryVGPR(0, l.primitiveID())
	l.setEntryVGPR(1, l.b.shl(l.laneNumber, 8))
	if l.gen == isa.RDNA2 && l.launch.LocalStride == 0 {
		fed := l.fedRow(0, l.launch.Patch.InputPoints)
		vertex, instance := fed[0], fed[1]
		l.setEntryVGPR(2, vertex)
		l.setEntryVGPR(3, l.laneNumber)
		l.setEntryVGPR(5, instance)
	}
	return l.b.yes
}

func (l *hullStage) ringAccess(m *memory, in *inst) bool {
	ring, named := l.launch.RingOf(in)
	switch {
	case !named:
	case ring == launch.FactorRing:
		m.inWords(in, l.factors, m.ringAddress(in))
	default:
		m.inWords(in, l.offChip, m.ringAddress(in))
	}
	return named
}

func (l *hullStage) finish() {
	l.outputFactors()
	l.patchOut.pack()
	l.b.EndIf()
	l.patchOut.handOver(l.invocation)
}

// outputFactors takes the edges' factors and then the inside's. A line's two are in the other order
// than Vulkan's. Off chip, the PS4 has a control word before them.
func (l *hullStage) outputFactors() {
	b, patch := l.b, &l.launch.Patch
	first := uint32(0)
	if l.gen == isa.GCN && patch.OffChip {
		first = 1
	}
	outer, inner := []uint32{0, 1, 2, 3}, []uint32{4, 5}
	switch patch.Domain {
	case contract.Lines:
		outer, inner = []uint32{1, 0}, nil
	case contract.Triangles:
		outer, inner = []uint32{0, 1, 2}, []uint32{3}
	}
	output := func(levels contract.Builtin, length uint32, words []uint32) {
		port := l.portFor(ir.Port{Output: true, Builtin: levels, Type: ir.F32, Length: length, Patch: true})
		for i, word := range words {
			b.Output(port, b.u32(uint32(i)), l.clampFactor(b.floatOf(b.Load(l.factors, b.u32(first+word), 1, ir.Unchecked))))
		}
	}
	output(contract.TessLevelOuter, 4, outer)
	output(contract.TessLevelInner, 2, inner)
}

// clampFactor leaves alone a factor that culls its patch: a NaN, or one that is not above 0.
func (l *hullStage) clampFactor(factor ir.Value) ir.Value {
	b := l.b
	least, most := l.launch.FactorRange()
	low, high := b.floatOf(b.u32(least)), b.floatOf(b.u32(most))
	factor = b.Select(b.Binary(ir.OpFLt, high, factor), high, factor)
	return b.Select(b.and(b.Binary(ir.OpFLt, b.F32(0), factor), b.Binary(ir.OpFLt, factor, low)), low, factor)
}

// A domainStage exports as a vertex shader does. Its patch is the first of its group.
type domainStage struct{ vertexStage }

func newDomainStage(l *thread) stage {
	l.patchIn = l.newPatchReader()
	return domainStage{vertexStage{plainStage{l}}}
}

func (l *thread) newPatchReader() *patchReader {
	l.b.Info.Tessellation = contract.TessellationInfo{Domain: l.launch.Patch.Domain, InputPoints: carrierPoints}
	return &patchReader{l.module, l.carrierFor(&l.launch.Patch)}
}

func (l *module) placeInPatch() (u, v ir.Value) {
	place := l.b.builtin(ir.Port{Builtin: contract.TessCoord, Type: ir.F32.Vec(3)})
	return l.b.Extract(place, 0), l.b.Extract(place, 1)
}

func (l domainStage) enter() ir.Value {
	b, first := l.b, 0
	if l.gen == isa.RDNA2 {
		first = 5
	}
	u, v := l.placeInPatch()
	l.setEntryVGPR(first, u)
	l.setEntryVGPR(first+1, v)
	l.setEntryVGPR(first+3, l.primitiveID())
	l.enterProbe(l.primitiveID())
	l.sizePoints(l.launch.Patch.Output)
	return b.yes
}

func (l domainStage) ringAccess(m *memory, in *inst) bool {
	if _, named := l.launch.RingOf(in); !named {
		return false
	}
	if in.Dst == isa.None {
		l.unsupported("a domain shader's patch is translated only as it is read")
		return true
	}
	address := m.ringAddress(in)
	for i := range m.wholeWords(in) {
		l.setVGPR(in.Dst+isa.Operand(i), l.patchIn.load(l.b.addImm(address, 4*uint32(i))))
	}
	return true
}
