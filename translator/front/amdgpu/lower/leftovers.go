package lower

import "shadercache/translator/contract"

// Compilers merge masks into registers that hold leftovers, whose bits no active lane reads.
// This file tells those from numbers that are meant as masks. A compiler keeps no instruction
// that serves nothing, so a number that has no other use is meant.

// demandMeantLanes is for when all other demands are known. In a draw any lane may be the first.
func (l *Lifter) demandMeantLanes() {
	if l.wave || l.stage != contract.Compute {
		return
	}
	for _, id := range l.metMasks {
		v := &l.values[id]
		if in := &l.insts[v.inst]; l.servesAsNumber(in) {
			continue
		} else if l.waveSize == 64 && (in.scalarResults() != 2 || v.part != 0 || !l.areLikeNumbers(id, id+1)) {
			l.needWave(in)
		}
		l.need(id, needStrictLane)
	}
	l.spreadDemands()
}

func (d demand) isForNumber() bool { return d&(needBits|needTest) != 0 && d&testedAsMask == 0 }

func (l *Lifter) servesAsNumber(in *inst) bool {
	defs := l.defsOf(in)
	for i := range defs {
		if v := &defs[i]; v.demand.isForNumber() || v.facts&isScratch != 0 || l.values[v.root].traced != untried {
			return true
		}
	}
	return false
}
