package lower

import (
	"shadercache/translator/front/amdgpu/isa"
	"shadercache/translator/front/amdgpu/launch"
	"shadercache/translator/ir"
)

// A domainFeeder is the domain module of a PS5 program that is merged with a geometry shader. It
// hands on its place in the patch, and what it has read there: see launch.PatchReads.
type domainFeeder struct {
	vertexStage
	patch *patchReader
	words ir.Value
}

func newDomainFeeder(l *thread) stage {
	l.ownLDS(0) // nothing that it runs reads LDS
	words := l.privateWords(new(declared), launch.FirstPatchWord+4*rowsFor(l.launch.PatchReads.Words))
	return &domainFeeder{vertexStage{plainStage{l}}, l.newPatchReader(), words}
}

func (l *domainFeeder) lane() ir.Value { return l.laneNumber }
func (l *domainFeeder) hasLDS() bool   { return true }
func (l *domainFeeder) export(*inst)   {}

func (l *domainFeeder) systemSGPR(sgpr launch.SGPR) ir.Value { return l.waveCounts(sgpr) }

func (l *domainFeeder) enter() ir.Value {
	u, v := l.placeInPatch()
	l.setPrimitiveVGPRs([4]ir.Value{u, l.primitiveID(), v, l.b.zero})
	return l.b.yes
}

func (l *domainFeeder) ringAccess(m *memory, in *inst) bool {
	b := l.b
	place, reads := l.launch.PatchReads.Place[in]
	if !reads {
		return false
	}
	address := m.ringAddress(in)
	for i := range uint32(m.wholeWords(in)) {
		word := l.patch.load(b.addImm(address, 4*i))
		l.setVGPR(in.Dst+isa.Operand(i), word)
		b.If(b.equals(l.laneNumber, 0))
		b.Store(l.words, b.u32(place+i), word, ir.Unchecked)
		b.EndIf()
	}
	return true
}

func (l *domainFeeder) finish() {
	b := l.b
	u, v := l.placeInPatch()
	b.Output(l.rowPort(ir.Port{Output: true}), ir.None, b.Vector(u, b.floatOf(l.primitiveID()), v, b.F32(0)))
	for n := range rowsFor(l.launch.PatchReads.Words) {
		row := launch.FirstPatchWord/4 + n
		b.Output(l.rowPort(ir.Port{Output: true, Location: row}), ir.None, b.rowOf(l.words, b.u32(4*row)))
	}
}

// ringAccess gives a read of the patch what it gave in the domain module.
func (l *primitiveStage) ringAccess(m *memory, in *inst) bool {
	place, reads := l.launch.PatchReads.Place[in]
	if !reads {
		return l.recorder != nil && l.recorder.store(m, in)
	}
	for i := range uint32(m.wholeWords(in)) {
		l.setVGPR(in.Dst+isa.Operand(i), l.fedRow((place+i)/4, l.launch.Geometry.InputVertices)[(place+i)%4])
	}
	return true
}
