package lower

import (
	"shadercache/translator/contract"
	"shadercache/translator/front/amdgpu/isa"
	"shadercache/translator/front/cfg"
)

// A fact may hold of a scalar value, on some path.
type fact uint8

const (
	isMask     fact = 1 << iota // comes from EXEC or a vector instruction, bit by bit
	isSpill                     // a slot that v_writelane wrote
	isSpoiled                   // a slot that a vector instruction wrote
	isScratch                   // depends on the wave's offset in scratch memory
	varies                      // differs between the invocations of a workgroup
	activeOnly                  // right only in the lanes that were active at a test of a mask
	movedAlone                  // half of a wave64 mask that was copied without the other

	inherited = isScratch | varies | activeOnly
	copiable  = inherited | isMask | movedAlone
)

func (l *Lifter) has(id valueID, f fact) bool { return id != noValue && l.values[id].facts&f != 0 }

// isMaskTest reports whether a value is an SCC that tests a mask, and not a number.
func (v *value) isMaskTest() bool { return v.kind == tested && v.facts&isMask != 0 }

func (l *Lifter) rootOf(id valueID) valueID { return l.values[id].root }

func (l *Lifter) sourceOf(v *value) valueID { return l.uses[v.source].value }

// findFacts sweeps the program once, and each outermost loop until nothing changes in it.
func (l *Lifter) findFacts() {
	const budget = 1 << 26
	spent := 0
	for rank := int32(0); int(rank) < len(l.order); {
		index := l.loopOf[l.order[rank]]
		if index < 0 {
			l.updateBlock(l.order[rank])
			rank++
			continue
		}
		for l.loops[index].outer >= 0 {
			index = l.loops[index].outer
		}
		blocks := l.order[rank:l.loops[index].blocks.end]
		for changed := true; changed; {
			for _, n := range blocks {
				spent += l.updateBlock(n)
			}
			if spent > budget {
				l.refuse(contract.TooLarge, "the shader's loops are too tangled to follow its registers through")
				return
			}
			// Only a phi at the end of a backward edge has been computed from stale facts.
			changed = false
			for _, n := range blocks {
				if preds := l.preds.Successors(n); len(preds) > 0 && l.rank[preds[len(preds)-1]] >= l.rank[n] {
					changed = l.updatePhis(l.flows[n].phis) || changed
				}
			}
		}
		rank += int32(len(blocks))
	}
}

// updateBlock returns how much work it was.
func (l *Lifter) updateBlock(n cfg.Node) int {
	f := &l.flows[n]
	work := 1 + int(f.defs.end-f.defs.first)
	if f.phis.first < f.phis.end {
		l.updatePhis(f.phis)
		work += int(l.values[f.phis.end-1].extent - l.values[f.phis.first].source)
	}
	for _, index := range l.definers[f.definers.first:f.definers.end] {
		switch in := &l.insts[index]; in.way {
		case byMaskLogic:
			l.updateLogic(in)
		case byPlainScalar:
			l.updatePlain(in)
		default:
			l.update(in)
		}
	}
	return work
}

func (l *Lifter) updatePhis(phis span) (changed bool) {
	values := l.values
	for id := valueID(phis.first); id < valueID(phis.end); id++ {
		v := &values[id]
		facts, root := v.facts, noValue
		if v.root == id { // what was once found to differ stays so, which makes the sweeps end
			for _, arg := range l.argsOf(v) {
				facts |= values[arg].facts
			}
			changed, v.facts = changed || facts != v.facts, facts
			continue
		}
		for _, arg := range l.argsOf(v) {
			a := &values[arg]
			switch facts |= a.facts; {
			case a.root == noValue || a.root == id || a.root == root:
			case root == noValue:
				root = a.root
			default:
				root = id
			}
		}
		changed = changed || facts != v.facts || root != v.root
		v.facts, v.root = facts, root
	}
	return changed
}

// isSpillCopy tells a reload from a v_readlane of what a vector instruction wrote.
func (l *Lifter) isSpillCopy(v *value) bool {
	source := l.sourceOf(v)
	return l.uses[v.source].reg < firstSlot || l.has(source, isSpill) && !l.has(source, isSpoiled)
}

// isReload is isSpillCopy for any result of v_readlane or v_readfirstlane.
func (l *Lifter) isReload(v *value) bool { return v.kind != integer && l.isSpillCopy(v) }

func (l *Lifter) update(in *inst) {
	defs := l.defsOf(in)
	for i := range defs {
		v, id := &defs[i], valueID(in.defs.first)+valueID(i)
		v.facts, v.root = 0, id
		switch v.kind {
		case spoiled:
			// What is never reloaded was no spill, and may outlast a write to other lanes.
			if v.facts = isSpoiled; !l.slots[v.reg-firstSlot].reloaded && !l.allActive(in) {
				v.facts |= l.values[l.sourceOf(v)].facts & isSpill
			}
			continue
		case balloted:
			v.facts = isMask
		case copied, crossed:
			if l.updateCopy(v); v.facts&isMask != 0 && l.waveSize == 64 && in.Op.Dst.Words() == 1 {
				v.facts |= movedAlone
			}
		case indexed:
			v.facts = l.values[l.sourceOf(v)].facts&isMask | l.integerFacts(in)
		case integer:
			if i > 0 && defs[i-1].kind == integer {
				v.facts = defs[i-1].facts
			} else {
				v.facts = l.integerFacts(in)
			}
		case laneWise, tested:
			l.updateLaneWise(v, in)
		}
		if v.reg >= firstSlot {
			v.facts |= isSpill
		}
	}
}

// updatePlain is update for a move or for arithmetic on words, which have one or two results.
func (l *Lifter) updatePlain(in *inst) {
	values, uses := l.values, l.usesOf(in)
	first, last := &values[in.defs.first], &values[in.defs.end-1]
	switch first.kind {
	case copied:
		x, y := &values[uses[0].value], &values[uses[len(uses)-1].value]
		first.facts, first.root = x.facts&copiable, x.root
		last.facts, last.root = y.facts&copiable, y.root
		if len(uses) < l.maskWords() && x.facts&isMask != 0 {
			first.facts |= movedAlone
		}
		return
	case crossed:
		l.update(in)
		return
	}
	var facts fact
	if len(uses) > 0 {
		facts = values[uses[0].value].facts | values[uses[len(uses)-1].value].facts
	}
	if facts&isMask != 0 {
		facts |= varies
	}
	first.facts, first.root = facts&inherited, valueID(in.defs.first)
	last.facts, last.root = facts&inherited, valueID(in.defs.end-1)
}

func (l *Lifter) updateCopy(v *value) {
	u := &l.uses[v.source]
	switch source := &l.values[u.value]; {
	case u.reg >= firstSlot && !l.isSpillCopy(v):
		v.facts = varies
	case v.kind == crossed:
		if v.facts, v.root = source.facts&inherited, source.root; source.facts&isMask != 0 {
			v.facts |= varies
		}
	default:
		v.facts, v.root = source.facts&copiable, source.root
	}
}

func (l *Lifter) integerFacts(in *inst) (facts fact) {
	for _, u := range l.usesOf(in) {
		source := l.values[u.value].facts
		if facts |= source & inherited; source&isMask != 0 && u.role != asSource {
			facts |= varies
		}
	}
	if op := in.Op; op.Does == isa.ReadFirstLane || op.Does == isa.ReadLane {
		facts |= varies
	} else if op.Family == isa.SMEM {
		facts &^= isScratch
	}
	return facts
}

func (l *Lifter) updateLaneWise(v *value, in *inst) {
	var facts fact
	for _, u := range l.usesOf(in) {
		if u.role == asSource || u.role == asLanes && v.kind == laneWise && u.part != v.part {
			continue
		}
		source := &l.values[u.value]
		if facts |= source.facts & inherited; u.role != asLanes {
			continue
		}
		facts |= source.facts & isMask
		// EXEC at entry has every lane, so a union with it is the same mask.
		if source.root == valueID(isa.Exec) && in.Op.Arg == isa.LogicOr && v.kind == laneWise && u.part == 0 {
			v.root = source.root
		}
	}
	if v.facts = facts; v.kind == tested {
		v.facts = l.testFacts(in, facts)
	}
}

// updateLogic is updateLaneWise for all the results of an instruction on two masks.
func (l *Lifter) updateLogic(in *inst) {
	const passed = inherited | isMask
	values, uses := l.values, l.usesOf(in)
	id := valueID(in.defs.end) - 1 - valueID(len(uses)/2)
	x, y := &values[uses[0].value], &values[uses[len(uses)/2].value]
	facts, root := (x.facts|y.facts)&passed, id
	if in.Op.Arg == isa.LogicOr && (x.root == valueID(isa.Exec) || y.root == valueID(isa.Exec)) {
		root = valueID(isa.Exec)
	}
	for saved, from := valueID(in.defs.first), len(uses)/2; saved < id; saved, from = saved+1, from+1 {
		exec := &values[uses[from].value]
		values[saved].facts, values[saved].root = exec.facts&copiable, exec.root
	}
	low := &values[id]
	if low.facts, low.root = facts, root; len(uses) == 4 {
		id++
		high := &values[id]
		high.facts, high.root = (values[uses[1].value].facts|values[uses[3].value].facts)&passed, id
		facts |= high.facts
	}
	scc := &values[id+1]
	scc.facts, scc.root = l.testFacts(in, facts), id+1
}

// testFacts returns those of an SCC that tests a value.
func (l *Lifter) testFacts(in *inst, facts fact) fact {
	switch {
	case facts&isMask == 0:
		return facts
	case !l.allActive(in):
		return facts | varies | activeOnly
	}
	return facts | varies
}
