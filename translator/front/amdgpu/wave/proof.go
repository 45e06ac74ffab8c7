package wave

import (
	"cmp"
	"container/heap"
	"math"
	"slices"

	"shadercache/translator/contract"
	"shadercache/translator/front/amdgpu/isa"
	"shadercache/translator/front/amdgpu/launch"
	"shadercache/translator/front/amdgpu/program"
)

// This file proves that a thread which runs apart does what it would do in its wave.
//
// What it proves. Take any one thread, and follow two runs of the program: the wave's, of which
// only that thread's lane is watched, and the thread's own, in which a test of a mask sees its
// bit alone. Then both runs make the same stores, atomics and exports, with the same operands, at
// the same place in the same iteration of each loop. And the thread's run ends if the wave's does.
//
// What it needs. LDS is accessed in the wave's order, which barriers.go sees to. No other memory
// is read while another thread may be writing it, except with glc or by an atomic.
//
// The method. It is an abstract interpretation of the product of the two runs, as in relational
// verification (Barthe, Crespo and Kunz, "Relational verification using product programs", 2011).
// The runs step together while they are at the same place. Where the wave may take a branch for
// some other lane, they diverge; whichever is behind then steps alone, until they reconverge.
// state.go has what is known at each pair of places, and step.go what an instruction does to that.
// States are kept apart by the bits that steer EXEC, which is trace partitioning (Rival and
// Mauborgne, "The trace partitioning abstract domain", 2007), so that no idiom of any compiler
// has to be recognised.
//
// Uniformity. A test of a mask, or a read of the first lane, is uniform if every active lane can
// answer it for itself. Each is assumed to be so until some state shows otherwise, and then the
// states that relied on it are stepped again. The watched thread is any thread, so what no state
// refutes holds for all.

// A proof is what the product of the two runs shows.
type proof struct {
	failure    *program.Inst // where the runs may differ, or where the proof grew too long
	derivative *program.Inst // one that only some of a quad may come to
	blocks     []blockFacts
}

type blockFacts struct {
	divergent  bool // one run may execute some of it without the other
	startsIdle bool // the thread may come to it with its bit of EXEC clear
}

// maxPartitions bounds the states at one pair of places. Any more are joined with the nearest.
const maxPartitions = 12

type prover struct {
	*Plan
	proof
	cells
	schedule

	waveNumber  uint64             // the SGPRs that tell a workgroup's waves apart
	refuted     []bool             // by instruction: it is not uniform
	reliedOn    map[int32][]*state // by instruction: the states that took it to be uniform
	origin      *state             // the stored state that is being stepped
	trustsLoads bool               // a V# may be guarded not to add the lane's number
	wouldTrust  bool               // that would have made some load uniform

	effort int // what is left, which keeps the time linear
	*proofMemory
}

// proofMemory holds nothing that outlasts one exploration.
type proofMemory struct {
	states  map[uint64]*state // the first partition, by state.key
	pending queue
	symbols symbols
	results []result
	cases   []*state

	kept  []*state // for clone, which has handed out the first few
	used  int
	spare []*state // joined with others, and so free again
}

func (m *proofMemory) reset() {
	const maxCleared = 1 << 10 // clearing a map takes as long as it has ever been large
	if m.states == nil || len(m.states) > maxCleared {
		m.states = map[uint64]*state{}
	}
	clear(m.states)
	m.pending, m.spare = m.pending[:0], m.spare[:0]
	m.used, m.symbols.last = 0, 0
}

// involvesLanes reports whether an instruction changes EXEC, or reads a mask or what came from a
// VGPR. Without any that does, the two runs are the same run.
func (p *Plan) involvesLanes(in *program.Inst) bool {
	code := p.program
	return in.Op.Does == isa.WriteLane || in.Op.Src[2] == isa.Mask || code.SetsExec(in) ||
		slices.ContainsFunc(code.Uses(in), func(u program.Use) bool { return code.Has(u.Value, program.Mask|program.FromLanes) })
}

func prove(plan *Plan, memory *proofMemory) proof {
	code := plan.program
	for in := range code.All {
		if plan.crossesLanes(in) {
			return proof{failure: in}
		}
	}
	if !code.Any(plan.involvesLanes) {
		return proof{blocks: make([]blockFacts, len(code.Blocks))}
	}
	p := &prover{
		Plan: plan, cells: findCells(plan), schedule: scheduleOf(code), waveNumber: plan.launch.Entries(launch.GroupSize),
		effort: min(1<<16+1<<10*len(code.Insts), 1<<25), proofMemory: memory,
	}
	p.explore()
	if p.failure != nil && p.wouldTrust && p.effort > 0 {
		p.trustsLoads = true // only now, since each such load costs a guard
		p.explore()
	}
	const maxKeptStates = 1 << 16 // bounds what a large program leaves behind
	if len(memory.kept) > maxKeptStates {
		*memory = proofMemory{}
	}
	return p.proof
}

func (p *prover) explore() {
	code := p.program
	p.proof = proof{blocks: make([]blockFacts, len(code.Blocks))}
	p.refuted, p.reliedOn = make([]bool, len(code.Insts)), map[int32][]*state{}
	p.reset()
	p.exploreFrom(p.entryState(yes))

	// A lane with no thread can refute an assumption. In a dispatch it must also have no effect;
	// in a draw it could be given none in any mode.
	if p.launch.Threads%code.WaveSize != 0 || p.launch.Stage != contract.Compute && len(p.reliedOn) > 0 {
		absent := p.entryState(no)
		absent.at[apart] = noThread
		p.exploreFrom(absent)
	}
}

func (p *prover) exploreFrom(entry *state) {
	p.reach(entry, &p.program.Insts[0])
	for len(p.pending) > 0 && p.failure == nil {
		p.origin = heap.Pop(&p.pending).(*state)
		p.origin.queued = false
		p.advance(p.clone(p.origin))
	}
}

func (p *prover) fail(in *program.Inst) { p.failure = cmp.Or(p.failure, in) }

// assumeUniform records whether a state bears out that an instruction is uniform, and reports
// whether that may still be relied on.
func (p *prover) assumeUniform(in *program.Inst, holds, relies bool) bool {
	switch {
	case p.refuted[in.Index]:
	case !holds:
		p.refuted[in.Index] = true
		for _, s := range p.reliedOn[in.Index] {
			p.enqueue(s)
		}
		delete(p.reliedOn, in.Index)
	case relies:
		p.reliedOn[in.Index] = append(p.reliedOn[in.Index], p.origin)
	}
	return !p.refuted[in.Index]
}

// advance steps the runs that are behind, as far as the end of their block, a change of EXEC or a vote.
func (p *prover) advance(s *state) {
	runs := s.behind()
	code := p.program
	in := &code.Insts[s.at[runs[0]].inst]
	facts := &p.proof.blocks[in.Block]
	if len(runs) == 1 && s.at[apart] != noThread {
		facts.divergent = true
	}
	if runs[len(runs)-1] == apart && in.Index == code.Blocks[in.Block].First && s.bits[execCell][apart] != yes {
		facts.startsIdle = true
	}
	e, last := step{prover: p, s: s, in: in, runs: runs}, code.Last(in.Block)
	for _, r := range runs {
		e.active[r] = s.bits[execCell][r] == yes
	}
	for ; p.failure == nil; e.in = &code.Insts[e.in.Index+1] {
		e.execute()
		p.effort -= 1 + len(code.Uses(e.in))
		if e.setsExec || e.votes || e.in == last {
			e.fork()
			return
		}
	}
}

// reach takes a state that an instruction has led to.
func (p *prover) reach(s *state, from *program.Inst) {
	if s.at[apart].repeats && s.at[apart].position < s.at[inWave].position {
		p.fail(from) // the thread goes round a loop that its wave has left, and may never end
	}
	if first := s.behind(); s.at[first[0]].repeats {
		for _, r := range first {
			s.at[r] = p.placeOf(s.at[r].inst)
		}
	}
	if s.at[inWave].hasEnded() && s.at[apart].hasEnded() {
		if s.at[apart] != noThread && s.bits[killedCell][inWave] != s.bits[killedCell][apart] {
			p.fail(from)
		}
		return
	}
	p.merge(s)
	if p.effort < 0 {
		p.fail(from)
	}
}

// merge joins a state with its partition, and queues that if it has learnt anything.
func (p *prover) merge(s *state) {
	const costOfState = 32
	s.signature = p.signatureOf(s)
	first := p.states[s.key()]
	var nearest *state
	least, partitions := math.MaxInt, 0
	for other := first; other != nil && least > 0; other = other.next {
		if distance, comparable := other.signature.distance(&s.signature); comparable && distance < least && other.at == s.at {
			nearest, least = other, distance
		}
		partitions++
	}
	p.effort -= len(bothRuns) * len(s.bits)
	if nearest == nil || least > 0 && partitions < maxPartitions {
		p.effort -= costOfState
		s.next, p.states[s.key()], nearest = first, s, s
	} else {
		p.spare = append(p.spare, s)
		if !nearest.join(s, &p.symbols) {
			return
		}
	}
	p.enqueue(nearest)
}

func (p *prover) enqueue(s *state) {
	if !s.queued {
		s.queued = true
		heap.Push(&p.pending, s)
	}
}

// A queue gives the state that is furthest behind first, so that few are stepped twice.
type queue []*state

func (q queue) Len() int           { return len(q) }
func (q queue) Less(i, j int) bool { return q[i].position() < q[j].position() }
func (q queue) Swap(i, j int)      { q[i], q[j] = q[j], q[i] }
func (q *queue) Push(s any)        { *q = append(*q, s.(*state)) }

func (q *queue) Pop() any {
	last := (*q)[len(*q)-1]
	*q = (*q)[:len(*q)-1]
	return last
}
