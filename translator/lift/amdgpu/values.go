package amdgpu

import (
	"math/bits"
	"slices"

	isa "shadercache/translator/amdgpu"
	"shadercache/translator/contract"
	"shadercache/translator/internal/scratch"
	"shadercache/translator/structure"
)

// A reg is a scalar register, SCC, or a spill slot: one lane of a VGPR that v_writelane
// and v_readlane name by a constant.
type reg = isa.Operand

const (
	regSCC    reg = isa.Null // which no register has
	firstSlot reg = 128
	maxSlots      = 512
	maxRegs       = int(firstSlot) + maxSlots
	maxValues     = 1 << 22
)

// A valueID numbers what a scalar register holds between two writes. The entry value of
// register r is r.
type valueID int32

const noValue valueID = -1

type valueKind uint8

const (
	atEntry  valueKind = iota
	phi                // its operands are in scalars.phiArgs
	integer            // computed on bits
	copied             // from its source
	crossed            // copied to the other half of a pair, so only its bits carry over
	laneWise           // each bit depends only on the same lane of the sources
	tested             // an SCC that asks whether sources, or their lane-wise result, are zero
	balloted           // a vector instruction's bit for each lane
	indexed            // s_movreld may have replaced its source
	spoiled            // a slot whose VGPR was written whole
)

type value struct {
	kind   valueKind
	part   uint8 // which word of the instruction's result
	facts  fact
	demand demand
	traced traceState
	reg    reg
	inst   int32 // for a phi, its block
	source int32 // the use that it copies; for a phi, its first operand
	root   valueID
	under  valueID // see uniformity
	expr   contract.ExprID
}

// A role is what an instruction reads a register as.
type role uint8

const (
	asBits    role = iota
	asLanes        // a mask, or a source of a lane-wise operation
	asAddress      // a descriptor or base, whose bits are needed only if it cannot be traced
	asElement      // one of the registers that M0 chooses among
	asSource       // needed only by the copy that names it
	asVector       // a slot, read as part of its VGPR
)

type use struct {
	value valueID
	reg   reg
	role  role
	part  uint8
}

type regSet [maxRegs / 64]uint64

func (s *regSet) add(r reg) { s[r/64] |= 1 << (r % 64) }

func (s *regSet) each(visit func(reg)) {
	for i, w := range s {
		for ; w != 0; w &= w - 1 {
			visit(reg(64*i + bits.TrailingZeros64(w)))
		}
	}
}

// A loop is what one Loop step holds.
type loop struct {
	blocks   span // of program.order
	outer    int32
	lastExit int32  // the furthest place in order that an edge from it reaches
	scalars  regSet // written
	vectors  regSet

	dispatch bool     // it has several entries
	parts    bool     // invocations that run alone may leave it at different times
	parted   position // the end of the innermost such loop around its blocks, or 0
}

// scalars is the SSA form of the scalar registers.
type scalars struct {
	values  []value
	uses    []use
	phiArgs []valueID
	phis    []span // by block

	slots    []slot
	slotsOf  [256]span // by VGPR
	topVGPR  int       // the highest that any instruction names
	loops    []loop
	loopOf   []int32 // by block; -1 outside any
	rank     []int32 // by block: its place in order
	atExit   []valueID
	entry    [firstSlot]entryValue
	depth    int // of the trace in progress
	worklist []valueID
}

func (l *Lifter) regs() int { return int(firstSlot) + len(l.slots) }

func (l *Lifter) usesOf(in *inst) []use { return l.uses[in.uses.first:in.uses.end] }

func (l *Lifter) defsOf(in *inst) []value { return l.values[in.defs.first:in.defs.end] }

func (l *Lifter) argsOf(v *value) []valueID {
	return l.phiArgs[v.source:][:l.edgesInto(structure.Node(v.inst))]
}

// edgesInto counts the start of the shader as an edge into the first block.
func (l *Lifter) edgesInto(n structure.Node) int {
	if n == 0 {
		return len(l.preds.Successors(n)) + 1
	}
	return len(l.preds.Successors(n))
}

// used returns the value that an instruction reads from a register.
func (l *Lifter) used(in *inst, r reg) valueID {
	for _, u := range l.usesOf(in) {
		if u.reg == r {
			return u.value
		}
	}
	return noValue
}

// defined returns the value that an instruction leaves in a register.
func (l *Lifter) defined(in *inst, r reg) valueID {
	for id := in.defs.end - 1; id >= in.defs.first; id-- {
		if l.values[id].reg == r {
			return valueID(id)
		}
	}
	return noValue
}

// findLoops notes the registers that each loop writes.
func (l *Lifter) findLoops() {
	l.loops, l.loopOf, l.rank = l.loops[:0], scratch.Zeroed(l.loopOf, len(l.blocks)), scratch.Zeroed(l.rank, len(l.blocks))
	open, seen := int32(-1), int32(0)
	for _, step := range l.steps {
		switch step.Kind {
		case structure.Loop:
			l.loops = append(l.loops, loop{blocks: span{first: seen}, outer: open, dispatch: int(step.Node) >= len(l.blocks)})
			open = int32(len(l.loops) - 1)
		case structure.EndLoop:
			inner := &l.loops[open]
			inner.blocks.end = seen
			if open = inner.outer; open >= 0 {
				for i := range inner.scalars {
					l.loops[open].scalars[i] |= inner.scalars[i]
					l.loops[open].vectors[i] |= inner.vectors[i]
				}
			}
		case structure.Code:
			l.loopOf[step.Node], l.rank[step.Node] = open, seen
			if seen++; open >= 0 {
				l.noteWrites(&l.loops[open], l.code(step.Node))
			}
		}
	}
	for _, n := range l.order {
		for _, to := range l.graph.Successors(n) {
			if index := l.loopOf[n]; index >= 0 {
				l.loops[index].lastExit = max(l.loops[index].lastExit, l.rank[to])
			}
		}
	}
	for _, inner := range slices.Backward(l.loops) {
		if inner.outer >= 0 {
			l.loops[inner.outer].lastExit = max(l.loops[inner.outer].lastExit, inner.lastExit)
		}
	}
}

func (l *Lifter) noteWrites(it *loop, code []inst) {
	for i := range code {
		for _, def := range l.defsOf(&code[i]) {
			it.scalars.add(def.reg)
		}
		for _, written := range code[i].vectorResults() {
			for v := written.first; v < written.end; v++ {
				it.vectors.add(reg(v))
			}
		}
	}
}

func (l *Lifter) exitState(n structure.Node) []valueID {
	return l.atExit[int(n)*l.regs():][:l.regs()]
}

// link gives each use its value. A block that a backward edge reaches has a phi for all
// that its loop writes, or for every register if another entry can bring other values.
func (l *Lifter) link() {
	if len(l.blocks)*l.regs() > 4*maxValues {
		l.refuse(contract.TooLarge, "the shader has too many branches")
		return
	}
	l.findLoops()
	l.atExit, l.phis, l.phiArgs = scratch.Zeroed(l.atExit, len(l.blocks)*l.regs()), scratch.Zeroed(l.phis, len(l.blocks)), l.phiArgs[:0]
	for _, n := range l.order {
		state := l.exitState(n)
		if l.placePhis(n, state); len(l.values)+len(l.phiArgs) > 2*maxValues {
			l.refuse(contract.TooLarge, "too many registers meet at the shader's branches")
			return
		}
		code := l.code(n)
		for i := range code {
			in := &code[i]
			in.exec = state[isa.Exec]
			for u := in.uses.first; u < in.uses.end; u++ {
				l.uses[u].value = state[l.uses[u].reg]
			}
			for id := in.defs.first; id < in.defs.end; id++ {
				state[l.values[id].reg] = valueID(id)
			}
		}
	}
	for n, phis := range l.phis {
		for id := phis.first; id < phis.end; id++ {
			v := &l.values[id]
			args := l.argsOf(v)
			args[len(args)-1] = valueID(v.reg) // stays only in the entry block, which has one more
			for i, p := range l.preds.Successors(structure.Node(n)) {
				args[i] = l.exitState(p)[v.reg]
			}
		}
	}
}

func (l *Lifter) placePhis(n structure.Node, state []valueID) {
	preds := l.preds.Successors(n)
	if n == 0 {
		for r := range state {
			state[r] = valueID(r)
		}
	} else {
		copy(state, l.exitState(preds[0]))
	}
	var differ regSet
	for _, p := range preds {
		if l.rank[p] >= l.rank[n] && l.loops[l.loopOf[n]].dispatch {
			for r := range state {
				differ.add(reg(r))
			}
		} else if l.rank[p] >= l.rank[n] {
			for i, w := range l.loops[l.loopOf[n]].scalars {
				differ[i] |= w
			}
		} else if p != preds[0] {
			for r, v := range l.exitState(p) {
				if v != state[r] {
					differ.add(reg(r))
				}
			}
		}
	}
	l.phis[n].first = int32(len(l.values))
	differ.each(func(r reg) {
		state[r] = valueID(len(l.values))
		first := int32(len(l.phiArgs))
		l.phiArgs = append(l.phiArgs, make([]valueID, l.edgesInto(n))...)
		l.values = append(l.values, value{kind: phi, reg: r, inst: int32(n), source: first, root: noValue, under: notYet})
	})
	l.phis[n].end = int32(len(l.values))
}
