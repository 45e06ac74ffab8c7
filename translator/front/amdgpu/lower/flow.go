package lower

import (
	"slices"

	"shadercache/translator/contract"
	"shadercache/translator/contract/console"
	"shadercache/translator/front/amdgpu/isa"
	"shadercache/translator/front/amdgpu/program"
	"shadercache/translator/front/amdgpu/wave"
	"shadercache/translator/front/cfg"
	"shadercache/translator/ir"
)

// A walker emits a program's blocks in their structured order.
type walker struct {
	*thread
	alu    *alu
	memory *memory
	images *images

	labels []ir.Label // by step
	label  ir.Var     // of a dispatch, or the next block of a linear module
	scopes []scope
	loops  int // how many have been opened

	openLoops []cfg.LoopInfo // of a linear module

	// What a block's last instruction chooses by: the taken side has outcome == takenIf.
	outcome ir.Value
	takenIf bool
}

// A scope is an open construct.
type scope struct {
	tested  int      // how many assumptions held before it
	outcome ir.Value // of an If
	truth   bool     // what that is in the arm at hand
	isExec  bool     // it is the own bit of EXEC
	divided bool
}

func newWalker(l *thread) *walker {
	memory := newMemory(l)
	return &walker{
		thread: l, alu: &alu{l}, memory: memory, images: newImages(memory),
		labels: make([]ir.Label, len(l.program.Steps)), label: l.b.NewVars(1),
	}
}

func (l *walker) walk() {
	if l.memory.locksLDS && l.launch.Stage != contract.Compute {
		l.unsupported("outside compute shaders, 64-bit atomics on LDS are not translated")
		return
	}
	if l.plan.Mode == wave.Series {
		l.walkInSeries()
		return
	}
	l.enterProgram()
	l.memory.openLock()
	emit := l.structuredStep
	if l.plan.Linear {
		emit = l.linearStep
	}
	for i, step := range l.program.Steps {
		if l.refusal == nil {
			emit(i, step)
		}
	}
}

func (l *walker) structuredStep(i int, step cfg.Step) {
	b, first := l.b, len(l.b.Insts)
	switch step.Kind {
	case cfg.Code:
		l.block(step.Node)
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
		l.closeIf(step.Node)
	case cfg.Switch:
		l.openScope(scope{})
		b.Switch(l.outcome)
	case cfg.Dispatch:
		l.openScope(scope{})
		b.Switch(b.take(l.label, ir.U32))
	case cfg.Case:
		l.forgetTests(l.scopes[len(l.scopes)-1].tested)
		label := uint32(step.Arg)
		if l.isBlock(step.Node) {
			label = l.offsetOf(l.program.Successors(step.Node)[step.Arg])
		}
		b.Case([]uint32{label}, step.Arg == 0)
	case cfg.Block:
		l.openScope(scope{})
		l.labels[i] = b.Block()
	case cfg.Loop:
		l.labels[i] = l.openLoop()
	case cfg.EndSwitch, cfg.EndBlock:
		l.leadTo(step.Node)
		l.closeScope()
		b.EndSwitch()
	case cfg.EndLoop:
		l.closeScope()
		b.EndLoop()
	case cfg.Break:
		l.fixAssumedMasks(step.Node)
		l.leadTo(step.Node)
		b.Break(l.labels[step.Arg])
	case cfg.Continue:
		b.Continue(l.labels[step.Arg])
	case cfg.SetLabel:
		b.Set(l.label, b.u32(uint32(step.Arg)))
	}
	if (step.Kind == cfg.If || step.Kind == cfg.Switch) && l.isBlock(step.Node) && l.plan.Diverges(step.Node) {
		l.noteDivergence(first)
	}
	b.Unread(nil)
}

// isBlock tells the program's blocks from the nodes that the structurizer adds.
func (l *walker) isBlock(n cfg.Node) bool { return n >= 0 && int(n) < len(l.program.Blocks) }

func (l *walker) offsetOf(n cfg.Node) uint32 { return l.program.Body(n)[0].Offset }

func (l *walker) openScope(s scope) {
	s.tested = len(l.tested)
	l.scopes = append(l.scopes, s)
	l.nesting++
}

func (l *walker) closeScope() {
	l.nesting--
	l.forgetTests(l.scopes[l.nesting].tested)
	l.scopes = l.scopes[:l.nesting]
}

func (l *walker) openIf(truth bool) {
	b := l.b
	l.openScope(scope{outcome: l.outcome, truth: truth, isExec: b.Get(l.ownVar(isa.Exec)) == l.outcome})
	if truth {
		b.If(l.outcome)
	} else {
		b.If(b.not(l.outcome))
	}
	l.assume(l.outcome, truth)
}

// endArm gives EXEC back its name if the arm saved and restored it, so that it needs no phi.
func (l *walker) endArm() *scope {
	s, exec := &l.scopes[len(l.scopes)-1], l.ownVar(isa.Exec)
	if s.isExec && l.b.Get(exec) == l.b.Bool(s.truth) {
		l.b.Set(exec, s.outcome)
	}
	l.forgetTests(s.tested)
	return s
}

func (l *walker) closeIf(next cfg.Node) {
	b := l.b
	s, left, firstPhi := *l.endArm(), !b.Reachable(), len(b.Insts)
	l.closeScope()
	l.leadTo(next)
	b.EndIf()
	l.tags.noteJoin(&s, firstPhi)
	if left && !s.divided {
		l.assume(s.outcome, !s.truth)
	}
}

// leadTo spares the phis of the registers that a block does not need, on an edge to it.
func (l *walker) leadTo(n cfg.Node) {
	if !l.isBlock(n) {
		return
	}
	words := len(l.unread) / 2
	for i, live := range l.program.Live[n][:words] {
		l.unread[1+i], l.unread[1+words+i] = ^live, ^live
	}
	l.b.Unread(l.unread)
}

// fixAssumedMasks gives constants to the masks that a block needs, before a break to it leaves
// the scope that knows them.
func (l *walker) fixAssumedMasks(to cfg.Node) {
	if !l.isBlock(to) {
		return
	}
	for r := range l.program.Live[to].All {
		if own := l.b.Peek(l.ownVar(r)); l.assumed(own) != own {
			l.b.Set(l.ownVar(r), l.assumed(own))
		}
	}
}

// openLoop gives a phi to each register whose value at the loop's start is needed. An irreducible
// or a linear loop has no single start, so there all that it writes gets one.
func (l *walker) openLoop() ir.Label {
	p := l.program
	loop, writes := &p.Loops[l.loops], &p.LoopWrites[l.loops]
	l.loops++
	l.openScope(scope{})
	carried := slices.Clone(l.alwaysCarried)
	carry := func(r reg, bits, own bool) {
		if bits && r != program.SCC {
			carried = append(carried, ir.Carried{Var: bitsVar(r), Type: ir.U32})
		}
		if own || bits && r == program.SCC {
			carried = append(carried, ir.Carried{Var: l.ownVar(r), Type: ir.Bool})
		}
	}
	if header := p.Order[loop.First]; loop.Irreducible || l.plan.Linear {
		carried = append(carried, ir.Carried{Var: l.label, Type: ir.U32})
		for r := range writes.Scalars.All {
			carry(r, true, true)
		}
	} else {
		for id := range p.Phis(header).All {
			r := p.Values[id].Reg
			staysActive := r == isa.Exec && l.plan.StartsActive(header)
			if staysActive {
				l.b.Set(l.ownVar(r), l.b.yes)
			}
			carry(r, l.plan.Needs(id, wave.Bits), l.plan.Needs(id, wave.Own) && !staysActive)
		}
	}
	for n := range writes.Vectors.All {
		carried = append(carried, ir.Carried{Var: l.vgprVars + ir.Var(n)})
	}
	l.unfenced = true
	entries := l.tags.beforeLoop()
	label := l.b.Loop(carried)
	l.tags.noteLoop(entries)
	return label
}

// at makes an instruction the one that what follows is blamed on.
func (l *walker) at(in *inst) {
	l.in, l.lastBallot = in, ballot{}
	l.b.At(int(in.Site))
}

func (l *walker) block(n cfg.Node) {
	body := l.program.Body(n)
	for i := 0; i < len(body) && l.refusal == nil; i++ {
		in, first := &body[i], len(l.b.Insts)
		l.at(in)
		l.instruction(in)
		if in.IsVector() || l.plan.Mode == wave.Apart {
			l.noteDivergence(first)
		}
		if l.b.Size() > ir.MaxSize {
			l.refusal = ir.TooLarge(int(l.in.Site))
		}
	}
	l.mergeVGPRs()
	l.spread = l.spread[:0]
}

// decide computes the outcome of a block with several successors.
func (l *walker) decide(n cfg.Node) {
	next, in := l.program.Successors(n), l.program.Last(n)
	if len(next) < 2 {
		return
	}
	l.at(in)
	l.takenIf = in.Op.Arg == 1
	switch in.Op.Does {
	case isa.BranchSCC:
		l.outcome = l.scc()
	case isa.BranchVCC:
		l.outcome = l.anyIn(in, isa.VCC)
	case isa.BranchExec:
		l.outcome = l.anyIn(in, isa.Exec)
	default:
		l.outcome = l.inCode(l.word(in, in.Src[0]))
		if len(next) == 2 {
			l.outcome, l.takenIf = l.b.equals(l.outcome, l.offsetOf(next[0])), true
		}
	}
}

func (l *walker) anyIn(in *inst, o isa.Operand) ir.Value {
	if l.plan.Votes(in) {
		return l.anyLane(l.mask(in, o))
	}
	return l.anyBits(in, o)
}

func (l *walker) instruction(in *inst) {
	if in.IsVector() {
		l.exec() // so that it is not first made within some guard
		l.tags.follow(in)
	}
	if l.plan.WaitsForLDS(in) && l.plan.Mode != wave.Series {
		l.b.barrier(ir.FenceShared)
	}
	l.memory.notePosition(in)
	switch op := in.Op; {
	case op.Does == isa.Nop:
		l.wait(in)
	case op.Does == isa.Invalidate:
		if l.plan.StandsForBarrier(in) {
			l.stage.waitForGroup()
		}
		l.b.Effect(ir.OpBarrier, ir.FenceDevice, 0)
	case op.Family <= isa.SOPP:
		l.scalar(in)
	case op.Family == isa.SMEM:
		l.memory.scalarLoad(in)
	case l.plan.Mode == wave.Copies && l.differsByQuad(in), l.plan.Pads(in):
		l.inEveryCopy(in)
	case op.Family <= isa.VOP3P || op.Family == isa.DS && !in.AccessesDS():
		l.alu.vector(in)
	case op.Family == isa.VINTRP:
		l.stage.interpolate(in)
	case op.Family == isa.EXP:
		l.stage.export(in)
	case op.Family == isa.MIMG:
		l.unfenced = true
		l.images.image(in)
	default:
		l.memory.instruction(in)
	}
	if l.launch.LoneVertex {
		l.followLaneNumbers(in)
	}
}

func (l *walker) scalar(in *inst) {
	const rsrc2TrapHandler = 1 << 6
	switch in.Op.Does {
	case isa.End:
		l.dropVGPRs()
		l.stage.end(in)
		if !l.plan.Linear {
			l.b.Return()
		}
	case isa.Barrier:
		l.stage.waitForGroup()
	case isa.Message:
		l.stage.message(in)
	case isa.Trap:
		// With no handler the hardware passes over it, which is how games ship their assertions.
		if l.state.Read(console.KeyRsrc2, 0, rsrc2TrapHandler, 0) != 0 {
			l.unsupported("a trap is translated only where no handler is present")
		}
	case isa.SetRegister, isa.SetMode:
		l.setHardwareRegister(in)
	case isa.GetRegister:
		l.checkModeRead(in)
		l.alu.scalar(in)
	case isa.MoveRelative:
		l.alu.scalarRelative(in)
	default:
		l.alu.scalar(in)
	}
}

// wait turns a wait for all of a wave's memory accesses into a fence, in a shader that
// shows by glc or by an invalidation that it talks to other workgroups.
func (l *walker) wait(in *inst) {
	const vmCount = 0xc00f
	if !l.program.Coherent || !l.unfenced {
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
