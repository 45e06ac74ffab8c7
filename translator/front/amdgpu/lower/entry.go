package lower

import (
	"shadercache/translator/contract"
	"shadercache/translator/contract/console"
	"shadercache/translator/front/amdgpu/isa"
	"shadercache/translator/ir"
)

// An entryValue is what an SGPR holds when the shader starts.
type entryValue struct {
	kind entryKind
	n    uint32
}

type entryKind uint8

const (
	undefined entryKind = iota // reads as 0
	userData                   // register n
	fixed                      // the constant n
	groupID                    // axis n
	groupSize
	scratchOffset // 0, since each invocation has scratch memory of its own
)

// Fields of PGM_RSRC2.
const (
	rsrc2Scratch     = 1 << 0
	rsrc2UserCount   = 31 << 1
	rsrc2TrapHandler = 1 << 6
	rsrc2UserCountHi = 1 << 27 // RDNA2's graphics stages
	rsrc2StreamOut   = 31 << 8 // GCN's vertex stage
)

func (l *Lifter) isDefined(v *value) bool {
	return v.kind != atEntry || v.reg&^1 == isa.Exec || v.reg < firstSlot && l.entry[v.reg].kind != undefined
}

func (l *Lifter) entryExpr(r reg) (expr, bool) {
	switch {
	case r&^1 == isa.Exec:
	case r >= firstSlot || l.entry[r].kind == undefined || l.entry[r].kind == fixed:
		return l.state.Const(l.entry[min(r, regSCC)].n), true
	case l.entry[r].kind == userData:
		return l.state.Expr(console.Expr{Op: console.ExprUserData, Imm: l.entry[r].n}), true
	}
	return 0, false
}

func (l *Lifter) setUserData(first reg, count uint32) {
	for n := range count {
		l.entry[first+reg(n)] = entryValue{userData, n}
	}
}

func (l *Lifter) describeEntry() {
	clear(l.entry[:])
	l.values[isa.Exec].facts, l.hasScratch = isMask, false
	if l.waveSize == 64 {
		l.values[isa.Exec+1].facts = isMask
	}
	if l.stage == contract.Compute {
		l.describeCompute()
	} else {
		l.describeGraphics()
	}
}

// giveScratchOffset places the SGPR that has the wave's offset in scratch memory.
func (l *Lifter) giveScratchOffset(r reg) {
	l.entry[r], l.values[r].facts, l.hasScratch = entryValue{kind: scratchOffset}, isScratch, true
}

// describeGraphics takes every SGPR that could be user data to be that. The system SGPRs
// that follow it serve only the hardware, but for the offset into scratch memory.
func (l *Lifter) describeGraphics() {
	const ps5VertexUserData, ps5VertexScratch = 8, 5
	if l.gen == isa.RDNA2 && l.stage == contract.Vertex {
		// The primitive-shader prologue sets EXEC from these counts: a full wave, alone in its group.
		n := l.waveSize
		l.entry[2], l.entry[3] = entryValue{fixed, n<<12 | n<<22}, entryValue{fixed, n | n<<8 | 1<<28}
		l.giveScratchOffset(ps5VertexScratch)
		l.setUserData(ps5VertexUserData, 32)
		return
	}
	l.setUserData(0, 16<<l.gen)
	if !l.storesToBuffers {
		return
	}
	guess := l.guessDrawSGPRs()
	if l.state.Read(console.KeyRsrc2, 0, rsrc2Scratch, guess) == 0 {
		return
	}
	at := l.state.Read(console.KeyRsrc2, 0, rsrc2UserCount, guess) >> 1
	if l.gen == isa.RDNA2 {
		at += l.state.Read(console.KeyRsrc2, 0, rsrc2UserCountHi, 0) >> 27 << 5
	}
	if l.stage == contract.Pixel {
		at++ // the primitive mask
	} else if l.state.Read(console.KeyRsrc2, 0, rsrc2StreamOut, 0) != 0 {
		l.unsupported("stream-out is not translated")
	}
	l.giveScratchOffset(reg(at))
}

// enter sets the registers that the shader starts with.
func (l *Lifter) enter() {
	exists := l.b.Bool(true)
	switch {
	case l.stage == contract.Compute:
		if exists = l.enterCompute(); l.locksLDS {
			l.openLock()
		}
	case l.stage == contract.Pixel && l.wave:
		exists = l.not(l.isHelper())
	}
	l.values[isa.Exec+1].part = 1
	eachBit(l.neededAtEntry[:], func(r reg) {
		switch id := valueID(r); {
		case l.values[id].demand == 0 || r == regSCC:
		case l.has(id, isMask):
			l.setMask(id, exists)
		case l.wave || l.wants(id, needBits):
			l.setInteger(id, l.entryBits(r))
		default:
			l.setInteger(id, l.u32(0))
		}
	})
	// The stages set VGPRs with setEntryVGPR, in inactive lanes too.
	switch l.stage {
	case contract.Pixel:
		l.enterPixel()
	case contract.Vertex:
		l.enterVertex()
	}
}

func (l *Lifter) entryBits(r reg) ir.Value {
	if e, ok := l.entryExpr(r); ok {
		return l.tableValue(e)
	}
	return l.systemSGPR(l.entry[r])
}

// setEntryVGPR gives a VGPR its first value, a U32 or an F32.
func (l *Lifter) setEntryVGPR(n int, v ir.Value) { l.b.Set(vgprVars+ir.Var(n), v) }

func (l *Lifter) isHelper() ir.Value {
	return l.builtin(ir.Port{Builtin: contract.HelperInvocation, Type: ir.Bool})
}
