package amdgpu

import (
	"math/bits"
	"slices"

	isa "shadercache/translator/amdgpu"
	"shadercache/translator/contract"
	"shadercache/translator/internal/scratch"
	"shadercache/translator/structure"
)

// This file joins the scalar values of different blocks.

// A blockFlow is what passes into and out of a block.
type blockFlow struct {
	writes, live sgprSet // live as it begins
	defs, phis   span    // of values
	definers     span
	exposed      span
	exec         valueID // as it begins
}

type links struct {
	flows   []blockFlow // by block
	exposed []int32     // the uses of values from before their block
	phiArgs []valueID
	atExit  []valueID // by block, then by reg; right only where that is live
}

// closeBlock notes what a block that has just been described reads and writes.
func (l *Lifter) closeBlock(f *blockFlow, firstUse int, written *regSet) {
	var reads, writes [4]uint64 // a slot's bit falls in the last two
	exposed := slices.Grow(l.exposed, len(l.uses)-firstUse)
	exposed, count := exposed[:cap(exposed)], len(exposed)
	for i, first := firstUse, valueID(f.defs.first); i < len(l.uses); i++ {
		if u := &l.uses[i]; u.value < first {
			reads[min(u.reg/64, 2)] |= 1 << (u.reg % 64)
			exposed[count] = int32(i)
			count++
		}
	}
	defs := l.values[f.defs.first:]
	for i := range defs {
		if r := defs[i].reg; r < firstSlot {
			writes[r/64] |= 1 << (r % 64)
		} else {
			written.add(r)
		}
	}
	written[0], written[1] = written[0]|writes[0], written[1]|writes[1]
	f.exposed, l.exposed = span{int32(len(l.exposed)), int32(count)}, exposed[:count]
	// Every vector instruction reads EXEC, and none lists it.
	f.live, f.writes = sgprSet{reads[0], reads[1] | 3<<(isa.Exec%64)}, sgprSet{writes[0], writes[1]}
}

// findLive finds the registers that a block, or one after it, reads before it writes them.
// A slot is taken to be live everywhere.
func (l *Lifter) findLive() {
	const maxSweeps = 16
	for sweep, changed := 0, true; changed; sweep++ {
		changed = false
		for _, n := range slices.Backward(l.order) {
			f, after := &l.flows[n], sgprSet{}
			for _, to := range l.graph.Successors(n) {
				after = after.with(l.flows[to].live)
			}
			if sweep == maxSweeps {
				f.live = sgprSet{^uint64(0), ^uint64(0)}
			} else if live := f.live.with(after.without(f.writes)); live != f.live {
				f.live, changed = live, len(l.loops) > 0
			}
		}
	}
}

func (l *Lifter) exitState(n structure.Node) []valueID {
	return l.atExit[int(n)*l.regs():][:l.regs()]
}

// link gives the exposed uses their values.
func (l *Lifter) link() {
	if len(l.blocks)*l.regs() > 4*maxValues {
		l.refuse(contract.TooLarge, "the shader has too many branches")
		return
	}
	l.spreadWrites()
	l.findLive()
	l.atExit, l.phiArgs = scratch.Resized(l.atExit, len(l.blocks)*l.regs()), l.phiArgs[:0]
	firstPhi := len(l.values)
	for _, n := range l.order {
		f, state := &l.flows[n], l.exitState(n)
		if l.placePhis(n, f, state); len(l.values)+len(l.phiArgs) > 2*maxValues {
			l.refuse(contract.TooLarge, "too many registers meet at the shader's branches")
			return
		}
		uses, values := l.uses, l.values
		for _, i := range l.exposed[f.exposed.first:f.exposed.end] {
			u := &uses[i]
			u.value = state[u.reg]
			values[u.value].traits |= leavesBlock
		}
		f.exec = state[isa.Exec]
		defs := values[f.defs.first:f.defs.end]
		for i := range defs {
			state[defs[i].reg] = valueID(f.defs.first) + valueID(i)
		}
	}
	if len(l.values) > firstPhi {
		l.fillPhis()
	}
}

func (l *Lifter) fillPhis() {
	for n := range l.flows {
		f := &l.flows[n]
		if f.phis.first == f.phis.end {
			continue
		}
		values, args := l.values, l.phiArgs
		phis := values[f.phis.first:f.phis.end]
		for edge, p := range l.preds.Successors(structure.Node(n)) {
			state := l.exitState(p)
			for i := range phis {
				arg := state[phis[i].reg]
				args[int(phis[i].source)+edge] = arg
				values[arg].traits |= leavesBlock
			}
		}
		for i := 0; n == 0 && i < len(phis); i++ {
			args[phis[i].extent-1] = valueID(phis[i].reg)
		}
	}
}

var entryState = func() (state [maxRegs]valueID) {
	for r := range state {
		state[r] = valueID(r)
	}
	return state
}()

// placePhis sets the state at a block's start. If a backward edge reaches it, it has a phi for
// each live register that its loop writes, or for all if another entry can bring other values.
func (l *Lifter) placePhis(n structure.Node, f *blockFlow, state []valueID) {
	preds := l.preds.Successors(n)
	edges := int32(len(preds))
	if n == 0 {
		copy(state, entryState[:])
		edges++ // from the start of the shader
	} else {
		copy(state, l.exitState(preds[0]))
	}
	if f.phis = (span{}); edges == 1 {
		return
	}
	var differ regSet
	for i, p := range preds {
		switch {
		case l.rank[p] < l.rank[n]:
			if i > 0 {
				differ.addUnlike(state, l.exitState(p), f.live)
			}
		case l.loops[l.loopOf[n]].dispatch:
			for r := range state {
				differ.add(reg(r))
			}
		default:
			for w, written := range l.loops[l.loopOf[n]].scalars[:(len(state)+63)/64] {
				differ[w] |= written
			}
		}
	}
	differ[0], differ[1] = differ[0]&f.live.low, differ[1]&f.live.high
	f.phis.first = int32(len(l.values))
	for w, rest := range differ[:(len(state)+63)/64] {
		for ; rest != 0; rest &= rest - 1 {
			r, id, first := reg(64*w+bits.TrailingZeros64(rest)), valueID(len(l.values)), int32(len(l.phiArgs))
			l.values, l.phiArgs = append(l.values, value{}), slices.Grow(l.phiArgs, int(edges))[:first+edges]
			v := &l.values[id]
			v.kind, v.reg, v.inst, v.source, v.extent, v.root, v.under = phi, r, int32(n), first, first+edges, noValue, notYet
			if state[r] = id; r&^1 == isa.Exec {
				l.execs = append(l.execs, id)
			}
		}
	}
	f.phis.end = int32(len(l.values))
}
