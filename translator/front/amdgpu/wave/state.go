package wave

import (
	"math"
	"math/bits"
	"slices"

	"shadercache/translator/front/amdgpu/isa"
	"shadercache/translator/front/amdgpu/program"
	"shadercache/translator/front/cfg"
)

// This file has what the proof knows of the two runs, and where they are.

// A run is one of the two executions that the proof compares.
type run uint8

const (
	inWave run = iota
	apart
)

var bothRuns = []run{inWave, apart}

// A place is where a run is. Positions follow the structured order, in which the end of each loop
// has one too: a run that takes a backward edge waits there until the other has finished its
// iteration. A linear module runs its threads in the same order.
type place struct {
	position int32
	inst     int32 // the next to execute
	repeats  bool  // it waits at the end of a loop
}

var (
	ended    = place{position: math.MaxInt32}
	noThread = place{position: math.MaxInt32, inst: -1} // for a lane that the launch does not fill
)

func (p place) hasEnded() bool { return p.position == ended.position }

type schedule struct {
	graph    *program.Graph
	starts   []int32 // by block: its first position
	loopEnds []int32
}

func scheduleOf(p *program.Program) schedule {
	s := schedule{p.Graph, make([]int32, len(p.Blocks)), make([]int32, len(p.Loops))}
	position, open, opened := int32(0), int32(cfg.NoLoop), int32(0)
	for _, step := range p.Steps {
		switch step.Kind {
		case cfg.Code:
			s.starts[step.Node] = position
			position += int32(len(p.Body(step.Node)))
		case cfg.Loop:
			open = opened
			opened++
		case cfg.EndLoop:
			s.loopEnds[open] = position
			position++
			open = p.Loops[open].Outer
		}
	}
	return s
}

func (s *schedule) placeOf(inst int32) place {
	n := s.graph.Insts[inst].Block
	return place{position: s.starts[n] + inst - s.graph.Blocks[n].First, inst: inst}
}

// along returns where a run is once it has taken an edge.
func (s *schedule) along(from, to cfg.Node) place {
	first := s.graph.Blocks[to].First
	if s.graph.IsBackward(from, to) {
		return place{s.loopEnds[s.graph.Repeats(from, to)], first, true}
	}
	return s.placeOf(first)
}

// A symbol stands for a bit. Equal symbols are equal bits, and the lowest bit of one negates it.
type symbol uint32

const (
	no symbol = iota
	yes
)

func (s symbol) isKnown() bool { return s <= yes }

// symbols makes new ones.
type symbols struct {
	last    symbol
	derived []derivation
}

type operands [3]symbol

type derivation struct {
	from   operands
	result symbol
}

func (s *symbols) fresh() symbol {
	s.last += 2
	return s.last
}

// derive returns a fresh symbol for a function of others. Within an instruction or a join, the same
// operands give the same one.
func (s *symbols) derive(from operands) symbol {
	for i := range s.derived {
		if s.derived[i].from == from {
			return s.derived[i].result
		}
	}
	result := s.fresh()
	s.derived = append(s.derived, derivation{from, result})
	return result
}

// A cell holds the thread's bit of a register. In wave64 the wave's run has one for each half of
// a mask, as if the thread were in that half; a mask counts as known only while those agree.
type cell uint16

const (
	outcomeCell cell = iota // of the branch at hand
	killedCell              // the pixel is discarded
	sccCell
	execCell      // and the one after it
	firstFreeCell = execCell + 2
)

type cells struct {
	count  cell
	cellOf []cell // by register; 0 if its bit is never needed
	// steering has the cells, of the first 64, that go on to steer EXEC or a branch on SCC. It is filled in
	// only for the instructions at which a run can stop, which mayFork must know.
	steering []uint64
}

func findCells(plan *Plan) cells {
	p := plan.program
	c := cells{count: firstFreeCell, cellOf: make([]cell, p.Regs()), steering: make([]uint64, len(p.Insts))}
	c.cellOf[program.SCC], c.cellOf[isa.Exec], c.cellOf[isa.Exec+1] = sccCell, execCell, execCell+1
	for id := range p.Values {
		if r := p.Values[id].Reg; c.cellOf[r] == 0 && plan.needs[id]&Own != 0 {
			c.cellOf[r] = c.count
			c.count++
		}
	}
	counts := func(u program.Use) bool { return u.Reg == program.SCC || plan.Needs(u.Value, steers) }
	liveIn := p.Liveness(counts)
	for _, n := range p.Order {
		live, block := p.LiveAfter(n, liveIn), p.Blocks[n]
		for i := block.End - 1; i >= block.First; i-- {
			p.StepBack(&live, &p.Insts[i], counts)
			if i > block.First && !mayFork(p, &p.Insts[i-1]) {
				continue // no run stops here
			}
			for r := range live.All {
				c.steering[i] |= 1 << c.cellOf[r] &^ (1 << outcomeCell)
			}
		}
	}
	return c
}

// mayFork reports whether an instruction changes EXEC or tests a mask.
func mayFork(p *program.Program, in *program.Inst) bool {
	for id := range p.Defs(in).All {
		if v := &p.Values[id]; v.Kind == program.Tested || v.Reg&^1 == isa.Exec {
			return true
		}
	}
	return false
}

// A state is what holds whenever the runs are at a pair of places. Each run's bit of EXEC is known.
type state struct {
	at   [2]place    // by run
	bits [][2]symbol // by cell, then by run
	doubts

	signature signature
	queued    bool
	next      *state // another partition at the same places
}

type doubts struct {
	// What the runs may hold differently. A mask is never the same number in both.
	unequalSGPRs program.RegSet
	unequalVGPRs program.VGPRSet

	// In the wave's run, each register has one uniform value: what its last write would have
	// given an active lane whose sources all held theirs. That of EXEC is true. These are the
	// registers in which the thread may hold something else.
	divergentMasks program.RegSet
	divergentVGPRs program.VGPRSet
}

// entryState is for a lane with the given bit of EXEC.
func (p *prover) entryState(exec symbol) *state {
	s := &state{bits: make([][2]symbol, p.count)}
	s.at = [2]place{p.placeOf(0), p.placeOf(0)}
	s.divergentVGPRs = program.AllVGPRs()
	for r := range program.Reg(p.program.Regs()) {
		id := program.ValueID(r)
		switch {
		case p.program.Has(id, program.Mask):
			s.unequalSGPRs.Put(r, true)
			s.divergentMasks.Put(r, exec != yes)
			s.bits[p.cellOf[r]] = [2]symbol{exec, exec}
		case p.Needs(id, Own):
			bits := p.bitsOfNumber(p.descriptors.Constant(id))
			s.divergentMasks.Put(r, !bits[inWave].isKnown())
			s.bits[p.cellOf[r]] = bits
		}
	}
	return s
}

// bitsOfNumber returns the thread's bit in a word, for each run. Apart it has no lane, so the two
// agree only for a constant that has all lanes or none.
func (p *prover) bitsOfNumber(word uint32, isConstant bool) [2]symbol {
	if isConstant && (word == 0 || ^word == 0) {
		return [2]symbol{symbol(word & 1), symbol(word & 1)}
	}
	return [2]symbol{p.symbols.fresh(), p.symbols.fresh()}
}

// key is the same for states at the same places.
func (s *state) key() (key uint64) {
	for _, at := range s.at {
		code := uint32(at.inst) << 2
		if at.repeats {
			code = uint32(at.position)<<2 | 1
		} else if at.hasEnded() {
			code |= 2
		}
		key = key<<32 | uint64(code)
	}
	return key
}

func (s *state) position() int32 { return min(s.at[inWave].position, s.at[apart].position) }

// behind returns the runs that step next.
func (s *state) behind() []run {
	switch wave, thread := s.at[inWave].position, s.at[apart].position; {
	case wave < thread:
		return bothRuns[:1]
	case thread < wave:
		return bothRuns[1:]
	}
	return bothRuns
}

// unused returns a state that holds anything.
func (m *proofMemory) unused() *state {
	if n := len(m.spare); n > 0 {
		s := m.spare[n-1]
		m.spare = m.spare[:n-1]
		return s
	}
	if m.used == len(m.kept) {
		m.kept = append(m.kept, new(state))
	}
	m.used++
	return m.kept[m.used-1]
}

func (m *proofMemory) clone(s *state) *state {
	other := m.unused()
	bits := append(other.bits[:0], s.bits...)
	*other = *s
	other.bits = bits
	return other
}

// split makes a run's cell known in each case, and adds a case wherever it was not.
func (p *prover) split(cases []*state, r run, c cell) []*state {
	for _, s := range cases {
		if unknown := s.bits[c][r]; !unknown.isKnown() {
			other := p.clone(s)
			s.substitute(unknown, no)
			other.substitute(unknown, yes)
			cases = append(cases, other)
		}
	}
	return cases
}

func (s *state) substitute(unknown, value symbol) {
	for c := range s.bits {
		for r, bit := range &s.bits[c] {
			if bit&^1 == unknown&^1 {
				s.bits[c][r] = value ^ (bit^unknown)&1
			}
		}
	}
}

// joinBits leaves two cells equal, or opposite, if they are so in t too. It reports whether that
// loses anything: a known bit, or a symbol whose cells have gone different ways.
func (s *state) joinBits(t *state, symbols *symbols) bool {
	symbols.derived = symbols.derived[:0]
	for c, theirs := range t.bits {
		if s.bits[c] == theirs {
			continue
		}
		for r, own := range s.bits[c] {
			if negated := own & 1; own != theirs[r] {
				s.bits[c][r] = symbols.derive(operands{own ^ negated, theirs[r] ^ negated}) ^ negated
			}
		}
	}
	for i, d := range symbols.derived {
		replaced := d.from[0]
		alsoReplaces := func(e derivation) bool { return e.from[0] == replaced }
		if replaced.isKnown() || slices.ContainsFunc(symbols.derived[:i], alsoReplaces) || s.holds(replaced) {
			return true
		}
	}
	return false
}

// holds reports whether any cell has a symbol or its negation.
func (s *state) holds(unknown symbol) bool {
	return slices.ContainsFunc(s.bits, func(both [2]symbol) bool { return both[inWave]&^1 == unknown || both[apart]&^1 == unknown })
}

// join keeps what holds in t too, and reports whether that is less.
func (s *state) join(t *state, symbols *symbols) bool {
	changed := s.joinBits(t, symbols)
	if s.doubts == t.doubts {
		return changed
	}
	before := s.doubts
	s.unequalSGPRs.Add(&t.unequalSGPRs)
	s.unequalVGPRs.Add(&t.unequalVGPRs)
	s.divergentMasks.Add(&t.divergentMasks)
	s.divergentVGPRs.Add(&t.divergentVGPRs)
	return changed || s.doubts != before
}

// A signature has, for each run, the cells of EXEC and the steering cells that are known to be clear and to be set.
type signature [2][2]uint64

func (p *prover) signatureOf(s *state) (sig signature) {
	const execCells = 3 << execCell
	for _, r := range bothRuns {
		if s.at[r].hasEnded() {
			continue
		}
		for rest := p.steering[s.at[r].inst] | execCells; rest != 0; rest &= rest - 1 {
			if bit := s.bits[bits.TrailingZeros64(rest)][r]; bit.isKnown() {
				sig[r][bit] |= rest & -rest
			}
		}
	}
	return sig
}

// distance counts what a join with b would lose of a. States that differ in EXEC must not be joined.
func (a *signature) distance(b *signature) (n int, comparable bool) {
	var all uint64
	for r := range a {
		for value := range a[r] {
			lost := a[r][value] &^ b[r][value]
			n += bits.OnesCount64(lost)
			all |= lost
		}
	}
	return n, all>>execCell&1 == 0
}
