package lower

import (
	"math/bits"
	"slices"

	"shadercache/translator/contract"
	"shadercache/translator/front/amdgpu/isa"
	"shadercache/translator/front/cfg"
)

// This file joins the scalar values of different blocks.

// A blockFlow is what passes into and out of a block.
type blockFlow struct {
	writes, live    sgprSet // live as it begins
	defs, phis      span    // of values
	definers, execs span
	exposed         span
	exec            valueID // as it begins
	state, readers  int32   // its row of links.states, and how many blocks have yet to read that
}

type links struct {
	flows      []blockFlow // by block
	exposed    []int32     // the uses of values from before their block
	phiArgs    []valueID
	states     []valueID // rows by reg, each as a block ends; right only where that is live
	freeStates []int32
}

// isStraight reports whether the program is one block that runs once. There is nothing to link then,
// as its description starts from the values at entry.
func (l *Lifter) isStraight() bool { return len(l.steps) == 1 }

// closeBlock notes what a block that has just been described reads and writes.
func (l *Lifter) closeBlock(f *blockFlow, firstUse int, written *regSet) {
	if l.isStraight() {
		f.phis, f.exposed, f.exec = span{}, span{}, valueID(isa.Exec)
		return
	}
	// Which uses are exposed is hard to predict, so this does not branch on it. A slot's bit
	// falls in the third word, and that of a use which does not count in the fourth.
	var reads, writes [4]uint64
	exposed, uses := slices.Grow(l.exposed, len(l.uses)-firstUse), l.uses
	exposed, count := exposed[:cap(exposed)], len(exposed)
	for i, first := firstUse, valueID(f.defs.first); i < len(uses); i++ {
		isExposed, r := uint32(uses[i].value-first)>>31, uint32(uses[i].reg)
		reads[(min(r/64, 2)|3*(1-isExposed))%4] |= 1 << (r % 64)
		exposed[count] = int32(i)
		count += int(isExposed)
	}
	defs := l.values[f.defs.first:]
	for i := range defs {
		writes[min(defs[i].reg/64, 2)] |= 1 << (defs[i].reg % 64)
	}
	for i := 0; writes[2] != 0 && i < len(defs); i++ {
		written.add(defs[i].reg)
	}
	written[0], written[1] = written[0]|writes[0], written[1]|writes[1]
	f.exposed, l.exposed = span{int32(len(l.exposed)), int32(count)}, exposed[:count]
	// Every vector instruction reads EXEC, and none lists it.
	f.live, f.writes = sgprSet{reads[0], reads[1] | 3<<(isa.Exec%64)}, sgprSet{writes[0], writes[1]}
}

// findLive finds the registers that a block, or one after it, reads before it writes them.
// A slot is taken to be live everywhere.
func (l *Lifter) findLive() {
	const maxSweeps = 16 // each serves one more level of loops; after them, take everything to be live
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
				// Only the blocks that lead back here have seen less.
				preds := l.preds.Successors(n)
				f.live, changed = live, changed || len(preds) > 0 && l.rank[preds[len(preds)-1]] >= l.rank[n]
			}
		}
	}
}

func (l *Lifter) exitState(n cfg.Node) []valueID {
	return l.states[l.flows[n].state:][:l.regs()]
}

// link gives the exposed uses their values.
func (l *Lifter) link() {
	if l.isStraight() {
		return
	}
	l.spreadWrites()
	l.findLive()
	l.states, l.freeStates, l.phiArgs = l.states[:0], l.freeStates[:0], l.phiArgs[:0]
	for rank, n := range l.order {
		f := &l.flows[n]
		state := l.enterBlock(n, f)
		if len(l.values)+len(l.phiArgs) > 2*maxValues || len(l.states) > 4*maxValues {
			l.refuse(contract.TooLarge, "too many registers meet at the shader's branches")
			return
		}
		uses, values := l.uses, l.values
		for _, i := range l.exposed[f.exposed.first:f.exposed.end] {
			u := &uses[i]
			u.value = state[u.reg]
			v := &values[u.value]
			v.traits, v.lastRead = v.traits|leavesBlock, 2*position(rank)
		}
		defs, id := values[f.defs.first:f.defs.end], valueID(f.defs.first)
		f.exec, f.readers = state[isa.Exec], 0
		for i := range defs {
			state[defs[i].reg] = id + valueID(i)
		}
		for _, to := range l.graph.Successors(n) {
			if l.rank[to] > int32(rank) {
				f.readers++
			} else {
				edge, _ := slices.BinarySearchFunc(l.preds.Successors(to), int32(rank), func(p cfg.Node, rank int32) int { return int(l.rank[p] - rank) })
				l.bring(l.flows[to].phis, edge, state)
			}
		}
		if f.readers == 0 {
			l.freeStates = append(l.freeStates, f.state)
		}
	}
}

// bring gives phis their operands for an edge.
func (l *Lifter) bring(of span, edge int, state []valueID) {
	values, args := l.values, l.phiArgs
	phis := values[of.first:of.end]
	for i := range phis {
		arg := state[phis[i].reg]
		args[int(phis[i].source)+edge] = arg
		values[arg].traits |= leavesBlock
	}
}

// enterBlock returns the state as a block begins. It takes over its first predecessor's row if it can.
func (l *Lifter) enterBlock(n cfg.Node, f *blockFlow) []valueID {
	preds, first := l.preds.Successors(n), entryState[:l.regs()]
	forward := preds
	for len(forward) > 0 && l.rank[forward[len(forward)-1]] >= l.rank[n] {
		forward = forward[:len(forward)-1]
	}
	if len(forward) > 0 {
		first = l.exitState(forward[0])
	}
	if f.phis = (span{}); len(preds) > 1 || len(preds) > len(forward) {
		l.placePhis(n, f, forward, first)
	}
	for _, p := range slices.Backward(forward) {
		if from := &l.flows[p]; from.readers == 1 {
			l.freeStates = append(l.freeStates, from.state)
		} else {
			from.readers--
		}
	}
	if last := len(l.freeStates) - 1; last >= 0 {
		f.state, l.freeStates = l.freeStates[last], l.freeStates[:last]
	} else {
		f.state, l.states = int32(len(l.states)), append(l.states, first...)
	}
	state := l.exitState(n)
	if &state[0] != &first[0] {
		copy(state, first)
	}
	for id := f.phis.first; id < f.phis.end; id++ {
		state[l.values[id].reg] = valueID(id)
	}
	return state
}

var entryState = func() (state [maxRegs]valueID) {
	for r := range state {
		state[r] = valueID(r)
	}
	return state
}()

// placePhis is for a block where edges meet. If one goes backward, it has a phi for each live
// register that its loop writes, or for all if another entry can bring other values.
func (l *Lifter) placePhis(n cfg.Node, f *blockFlow, forward []cfg.Node, state []valueID) {
	var differ regSet
	for i := 1; i < len(forward); i++ {
		differ.addUnlike(state, l.exitState(forward[i]), f.live)
	}
	edges := int32(len(l.preds.Successors(n)))
	if int(edges) > len(forward) {
		it := &l.loops[l.loopOf[n]]
		for w, written := range it.scalars[:(len(state)+63)/64] {
			differ[w] |= written
		}
		for r := 0; it.dispatch && r < len(state); r++ {
			differ.add(reg(r))
		}
	}
	if n == 0 {
		edges++ // from the start of the shader
	}
	differ[0], differ[1] = differ[0]&f.live.low, differ[1]&f.live.high
	f.phis.first = int32(len(l.values))
	for w, rest := range differ[:(len(state)+63)/64] {
		for ; rest != 0; rest &= rest - 1 {
			r, id, first := reg(64*w+bits.TrailingZeros64(rest)), valueID(len(l.values)), int32(len(l.phiArgs))
			l.values, l.phiArgs = append(l.values, value{}), slices.Grow(l.phiArgs, int(edges))[:first+edges]
			v := &l.values[id]
			v.kind, v.reg, v.inst, v.source, v.extent, v.root = phi, r, int32(n), first, first+edges, noValue
			if r&^1 == isa.Exec {
				l.noteHalfOfExec(r, id)
			}
		}
	}
	if f.phis.end = int32(len(l.values)); n == 0 {
		l.bring(f.phis, int(edges)-1, state)
	}
	for edge, p := range forward {
		l.bring(f.phis, edge, l.exitState(p))
	}
}
