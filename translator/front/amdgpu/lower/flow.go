package lower

import (
	"shadercache/translator/contract"
	"shadercache/translator/front/amdgpu/isa"
	"shadercache/translator/front/cfg"
	"shadercache/translator/internal/scratch"
	"shadercache/translator/ir"
)

// flow is the state of the walk over the structured program.
type flow struct {
	labels  []ir.Label // by step
	carried []ir.Carried
	// alwaysCarried lists a stage's own variables, which any loop may change.
	alwaysCarried []ir.Carried
	label         ir.Var   // of a dispatch, or the next block of a linear program
	running       ir.Value // true, but in a linear program
	unfenced      bool     // memory has been touched since the last fence

	// What a block's last instruction chooses by: the taken side has outcome == takenIf.
	outcome ir.Value
	takenIf bool

	assumptions
	scopes []scope
	memos
}

// A scope is an open construct.
type scope struct {
	tested  int
	memos   int
	outcome ir.Value // of an If
	truth   bool     // what that is in the arm at hand
	isExec  bool     // it is EXEC's lane
	divided bool
}

func (l *Lifter) emit() {
	b := &l.b
	l.forgetTests(0)
	l.labels, l.scopes, l.alwaysCarried = scratch.Zeroed(l.labels, len(l.steps)), l.scopes[:0], l.alwaysCarried[:0]
	l.declareRegisters()
	l.label, l.running, l.unfenced = b.NewVars(1), l.yes, false
	l.lanes = lanes{quadCopies: quadCopies{spread: l.spread[:0]}}
	l.images.reset()
	l.enter()
	if l.linear {
		l.emitLinear()
	} else {
		l.emitStructured()
	}
	l.finishResources()
}

func (l *Lifter) emitStructured() {
	b := &l.b
	loops := l.loops
	for i, step := range l.steps {
		if l.refusal != nil {
			return
		}
		switch step.Kind {
		case cfg.Code:
			l.emitBlock(step.Node)
			l.decide(step.Node)
		case cfg.If:
			l.openIf(l.takenIf == (step.Arg == 0))
		case cfg.Else:
			s := l.endArm()
			l.leadTo(step.Node)
			b.Else()
			s.truth, s.divided = !s.truth, true
			l.assume(s.outcome, s.truth)
		case cfg.EndIf:
			s, left := *l.endArm(), !b.Reachable()
			l.scopes = l.scopes[:len(l.scopes)-1]
			first := len(b.Insts)
			l.leadTo(step.Node)
			b.EndIf()
			if l.noteJoin(&s, first); left && !s.divided {
				l.assume(s.outcome, !s.truth)
			}
		case cfg.Switch:
			l.openScope()
			b.Switch(l.outcome)
		case cfg.Dispatch:
			l.openScope()
			b.Switch(l.take(l.label, ir.U32))
		case cfg.Case:
			l.leave(&l.scopes[len(l.scopes)-1])
			label := uint32(step.Arg)
			if int(step.Node) < len(l.blocks) {
				label = l.code(l.graph.Successors(step.Node)[step.Arg])[0].Offset
			}
			b.Case([]uint32{label}, step.Arg == 0)
		case cfg.Block:
			l.openScope()
			l.labels[i] = b.Block()
		case cfg.Loop:
			l.openScope()
			l.labels[i], loops = l.openLoop(&loops[0], loops[0].dispatch), loops[1:]
		case cfg.EndSwitch, cfg.EndBlock:
			l.leadTo(step.Node)
			l.closeScope()
			b.EndSwitch()
		case cfg.EndLoop:
			l.closeScope()
			b.EndLoop()
		case cfg.Break:
			l.settleMasks(step.Node)
			l.leadTo(step.Node)
			b.Break(l.labels[step.Arg])
		case cfg.Continue:
			b.Continue(l.labels[step.Arg])
		case cfg.SetLabel:
			b.Set(l.label, l.u32(uint32(step.Arg)))
		}
		b.Unread(nil)
	}
}

func (l *Lifter) openScope() {
	l.scopes = append(l.scopes, scope{tested: len(l.tested), memos: len(l.made)})
}

func (l *Lifter) closeScope() {
	l.leave(&l.scopes[len(l.scopes)-1])
	l.scopes = l.scopes[:len(l.scopes)-1]
}

func (l *Lifter) openIf(truth bool) {
	b := &l.b
	isExec := b.Get(execVar) == l.outcome
	l.scopes = append(l.scopes, scope{tested: len(l.tested), memos: len(l.made), outcome: l.outcome, truth: truth, isExec: isExec})
	if truth {
		b.If(l.outcome)
	} else {
		b.If(l.not(l.outcome))
	}
	l.assume(l.outcome, truth)
}

// endArm gives EXEC back its name if the arm saved and restored it, so that it needs no phi.
func (l *Lifter) endArm() *scope {
	s, exec := &l.scopes[len(l.scopes)-1], execVar
	if s.isExec && l.b.Get(exec) == l.truth(s.truth) {
		l.b.Set(exec, s.outcome)
	}
	l.leave(s)
	return s
}

// leave forgets what held only in the arm, case or body that ends here.
func (l *Lifter) leave(s *scope) {
	l.forgetTests(s.tested)
	l.forgetMemos(s.memos)
}

func (l *Lifter) openLoop(it *loop, withLabel bool) ir.Label {
	l.carried = append(l.carried[:0], l.alwaysCarried...)
	if withLabel {
		l.carried = append(l.carried, ir.Carried{Var: l.label, Type: ir.U32})
	}
	// A register needs a phi only where its value at the loop's start is wanted. A dispatch
	// or a linear program has no single start, so there all that the loop writes gets one.
	var bits, lanes regSet
	if header := l.flows[l.order[it.blocks.first]].phis; withLabel {
		bits, lanes = it.scalars, it.scalars
	} else {
		for id := valueID(header.first); id < valueID(header.end); id++ {
			v := &l.values[id]
			if v.reg == isa.Exec && v.demand == laneDemands && !l.wave && l.laneIn(isa.Exec) == l.yes && l.keepsLaneActive(it, id) {
				continue
			}
			if v.demand&needBits != 0 && v.reg != regSCC {
				bits.add(v.reg)
			}
			if v.demand&needLane != 0 || v.reg == regSCC && v.demand != 0 {
				lanes.add(v.reg)
			}
		}
	}
	eachBit(bits[:], func(r reg) { l.carried = append(l.carried, ir.Carried{Var: bitVar(r), Type: ir.U32}) })
	eachBit(lanes[:], func(r reg) { l.carried = append(l.carried, ir.Carried{Var: laneVar(r), Type: ir.Bool}) })
	eachBit(it.vectors[:], func(v reg) { l.carried = append(l.carried, ir.Carried{Var: vgprVar(v)}) })
	l.unfenced = true
	return l.loopCarrying(l.carried)
}

// at makes an instruction the one that what follows is blamed on.
func (l *Lifter) at(in *inst) {
	l.in = in
	l.b.At(int(in.site))
}

func (l *Lifter) emitBlock(n cfg.Node) {
	clear(l.recent[:firstSlot])
	clear(l.recentLanes[:])
	code := l.code(n)
	for i := range code {
		in := &code[i]
		if in.way == byNothing && !l.coherent {
			continue
		}
		switch l.at(in); {
		case in.way == byPlainVector && !l.copiesQuad:
			l.plainVector(in)
		case in.way == byMaskLogic && l.maskLogic(in):
		case in.way == byPlainScalar && l.plainScalar(in):
		default:
			// The short ways make too little to pass the limit by much.
			if l.instruction(in); l.b.Size() > ir.MaxSize {
				l.refusal = ir.TooLarge(int(in.site))
			}
		}
		if l.refusal != nil {
			return
		}
	}
	l.mergeVGPRs()
	l.spread = l.spread[:0]
}

// decide computes the outcome of a block with several successors.
func (l *Lifter) decide(n cfg.Node) {
	next, in := l.graph.Successors(n), l.last(n)
	if len(next) < 2 {
		return
	}
	l.at(in)
	l.takenIf, l.lastBallot = in.Op.Arg == 1, ballot{}
	switch in.Op.Does {
	case isa.BranchSCC:
		l.outcome = l.scc()
	case isa.BranchVCC:
		l.outcome = l.anyIn(in, isa.VCC)
	case isa.BranchExec:
		l.outcome = l.anyIn(in, isa.Exec)
	default:
		if l.outcome = l.inCode(l.word(in, in.Src[0])); len(next) == 2 {
			l.outcome, l.takenIf = l.equals(l.outcome, l.code(next[0])[0].Offset), true
		}
	}
}

func (l *Lifter) anyIn(in *inst, o isa.Operand) ir.Value {
	if l.testsMask(in) {
		return l.anyLane(in, l.mask(in, o))
	}
	return l.anyBits(in, o)
}

func (l *Lifter) instruction(in *inst) {
	l.lastBallot.of = ir.None
	if in.Op.Family <= isa.SOPP && in.Op.Does != isa.Nop && in.Op.Does != isa.Invalidate {
		l.scalar(in)
		return
	}
	if in.Op.Family > isa.SMEM {
		l.exec() // so that it is not first made within some guard
	}
	if in.is(needsLockstep) {
		l.barrier(ir.FenceShared)
	}
	if l.stage == contract.Pixel && in.Op.Family > isa.SMEM && in.Op.Family != isa.VINTRP {
		l.followTags(in)
	}
	switch op := in.Op; {
	case op.Does == isa.Nop:
		l.wait(in)
	case op.Does == isa.Invalidate:
		l.b.Effect(ir.OpBarrier, ir.FenceDevice, 0)
	case op.Family == isa.SMEM:
		l.scalarLoad(in)
	case l.copiesQuad && l.differsByQuad(in):
		l.inEveryCopy(in)
	case op.Family <= isa.VOP3P:
		l.vector(in)
	case op.Family == isa.VINTRP && l.stage == contract.Pixel:
		l.interpolate(in)
	case op.Family == isa.DS:
		l.dataShare(in)
	case in.Has(isa.ToLDS) && (op.Family != isa.MUBUF || op.Does != isa.Load && op.Does != isa.LoadFormat || op.Arg != 1 ||
		op.Dst == isa.F16 || op.Has(isa.LowHalf|isa.HighHalf)):
		l.unsupported("only a buffer's loads of one word are translated when they go straight to LDS")
	case op.Family == isa.MUBUF, op.Family == isa.MTBUF:
		l.buffer(in)
	case op.Family >= isa.FLAT && op.Family <= isa.GLOBAL:
		l.flat(in)
	case op.Family == isa.MIMG:
		l.unfenced = true
		l.image(in)
	case op.Family == isa.EXP && l.stage == contract.Pixel:
		l.exportPixel(in)
	case op.Family == isa.EXP && l.stage == contract.Vertex:
		l.exportVertex(in)
	default:
		l.refuse(contract.Malformed, "the instruction has no place in a %v shader", l.stage)
	}
}

// wait turns a wait for all of a wave's memory accesses into a fence, in a shader that
// shows by glc or by an invalidation that it talks to other workgroups.
func (l *Lifter) wait(in *inst) {
	const vmCount = 0xc00f
	if !l.coherent || !l.unfenced {
		return
	}
	counter := uint16(in.Imm)
	if l.gen == isa.GCN {
		counter &= 15
	}
	if name := in.Op.Name; name == "s_waitcnt" && counter&vmCount == 0 || name == "s_waitcnt_vscnt" && counter == 0 {
		l.b.Effect(ir.OpBarrier, ir.FenceDevice, 0)
		l.unfenced = false
	}
}

func (l *Lifter) end() {
	if l.stage == contract.Pixel {
		l.leavePixel()
	}
	if !l.linear {
		l.b.Return()
	}
}
