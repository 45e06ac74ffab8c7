package program

import (
	"slices"

	"shadercache/translator/contract"
	"shadercache/translator/front/amdgpu/isa"
	"shadercache/translator/front/cfg"
	"shadercache/translator/internal/scratch"
)

// Linking walks the blocks once, in their structured order, with the value that each register
// holds. A join gets a phi for each live register whose values differ, and a loop's header one
// for each live register that the loop writes. This is the single pass of Brandis and Mössenböck
// ("Single-pass generation of static single-assignment form for structured languages", 1994).

// Link returns the SSA form of the last graph, for a wave of 32 or 64 lanes. In a stage with quads,
// s_wqm works on masks. An error is a *contract.Refusal.
func (r *Reader) Link(waveSize uint32, hasQuads bool) (*Program, error) {
	g, p := &r.graph, &r.program
	*p = Program{
		Graph: g, WaveSize: waveSize, hasQuads: hasQuads, Values: p.Values, uses: p.uses[:0], phiArgs: p.phiArgs[:0],
		operands: scratch.Resized(p.operands, len(g.Insts)), phis: scratch.Zeroed(p.phis, len(g.Blocks)),
	}
	p.findSlots()
	p.Values = scratch.Resized(p.Values, p.Regs())
	for id := range p.Values {
		p.Values[id] = Value{Kind: AtEntry, Reg: Reg(id), Root: ValueID(id)}
	}
	p.Values[isa.Exec+1].Part = 1
	if err := p.describe(); err != nil {
		return nil, err
	}
	p.findLoopWrites()
	p.Live = p.Liveness(func(Use) bool { return true })
	l := linker{Program: p, exits: make([][]ValueID, len(g.Blocks)), readers: make([]int32, len(g.Blocks))}
	if err := l.link(); err != nil {
		return nil, err
	}
	return p, p.findFacts()
}

func (p *Program) findLoopWrites() {
	p.LoopWrites = make([]Writes, len(p.Loops))
	for in := range p.All {
		loop := p.LoopOf[in.Block]
		if loop == cfg.NoLoop {
			continue
		}
		for id := range p.Defs(in).All {
			p.LoopWrites[loop].Scalars.Put(p.Values[id].Reg, true)
		}
		p.LoopWrites[loop].Vectors.Add(&in.MayWrite)
	}
	for i, inner := range slices.Backward(p.Loops) {
		if inner.Outer != cfg.NoLoop {
			p.LoopWrites[inner.Outer].Scalars.Add(&p.LoopWrites[i].Scalars)
			p.LoopWrites[inner.Outer].Vectors.Add(&p.LoopWrites[i].Vectors)
		}
	}
}

// Liveness returns the registers that are live as each block begins, by the uses that count.
// EXEC always is. It errs toward too many.
func (p *Program) Liveness(counts func(Use) bool) []RegSet {
	const maxSweeps = 16 // each serves one more level of loops
	live, effects := make([]RegSet, len(p.Blocks)), make([]struct{ reads, writes RegSet }, len(p.Blocks))
	for n, block := range p.Blocks {
		effect := &effects[n]
		for i := block.End - 1; i >= block.First; i-- {
			p.StepBack(&effect.reads, &p.Insts[i], counts)
		}
		effect.reads.Put(isa.Exec, true)
		effect.reads.Put(isa.Exec+1, true)
		for id := p.operands[block.First].defs.First; id < p.operands[block.End-1].defs.End; id++ {
			effect.writes.Put(p.Values[id].Reg, true)
		}
	}
	for range maxSweeps {
		again := false
		for _, n := range slices.Backward(p.Order) {
			set := p.LiveAfter(n, live)
			set.Remove(&effects[n].writes)
			set.Add(&effects[n].reads)
			again = again || set != live[n] && p.IsLoopHeader(n)
			live[n] = set
		}
		if !again {
			return live
		}
	}
	var all RegSet
	for r := range Reg(p.Regs()) {
		all.Put(r, true)
	}
	return slices.Repeat([]RegSet{all}, len(live))
}

// LiveAfter returns what is live as a block ends.
func (p *Program) LiveAfter(n cfg.Node, live []RegSet) (set RegSet) {
	for _, to := range p.Successors(n) {
		set.Add(&live[to])
	}
	return set
}

// StepBack turns what is live after an instruction into what is live before it. It takes no
// account of the vector instructions' use of EXEC.
func (p *Program) StepBack(live *RegSet, in *Inst, counts func(Use) bool) {
	for id := range p.Defs(in).All {
		live.Put(p.Values[id].Reg, false)
	}
	for _, u := range p.Uses(in) {
		if counts(u) {
			live.Put(u.Reg, true)
		}
	}
}

type linker struct {
	*Program
	exits   [][]ValueID // by block, then by register; right only where that is live
	readers []int32     // by block: how many later blocks have yet to read its exit
	spare   [][]ValueID
	rows    int // how many have been made
}

func (l *linker) link() error {
	for _, n := range l.Order {
		state := l.enter(n)
		if len(l.Values)+len(l.phiArgs) > 2*maxValues || l.rows*l.Regs() > 4*maxValues {
			return contract.Refuse(contract.TooLarge, 0, "", "too many registers meet at the shader's branches")
		}
		for i := l.Blocks[n].First; i < l.Blocks[n].End; i++ {
			in := &l.Insts[i]
			l.operands[i].exec = state[isa.Exec]
			uses := l.Uses(in)
			for k := range uses {
				uses[k].Value = state[uses[k].Reg]
			}
			for id := range l.Defs(in).All {
				state[l.Values[id].Reg] = id
			}
		}
		l.exits[n] = state
		for _, to := range l.Successors(n) {
			if l.IsBackward(n, to) {
				edge, _ := slices.BinarySearchFunc(l.Predecessors.Successors(to), n, func(a, b cfg.Node) int { return int(l.Rank[a] - l.Rank[b]) })
				l.bring(to, edge, state)
			} else {
				l.readers[n]++
			}
		}
		if l.readers[n] == 0 {
			l.spare = append(l.spare, state)
		}
	}
	return nil
}

// bring gives a block's phis their arguments for an edge.
func (l *linker) bring(n cfg.Node, edge int, state []ValueID) {
	for id := range l.Phis(n).All {
		phi := &l.Values[id]
		l.Args(phi)[edge] = state[phi.Reg]
	}
}

// enter places a block's phis, and returns what the registers then hold.
func (l *linker) enter(n cfg.Node) []ValueID {
	forward := l.Predecessors.Successors(n)
	for len(forward) > 0 && l.IsBackward(forward[len(forward)-1], n) {
		forward = forward[:len(forward)-1]
	}
	state := l.newRow()
	if len(forward) > 0 {
		copy(state, l.exits[forward[0]])
	} else {
		for r := range state {
			state[r] = ValueID(r)
		}
	}
	if len(forward) > 1 || l.IsLoopHeader(n) {
		l.placePhis(n, forward, state)
	}
	if n == 0 {
		l.bring(n, len(l.Predecessors.Successors(n)), state)
	}
	for edge, from := range forward {
		l.bring(n, edge, l.exits[from])
		l.readers[from]--
		if l.readers[from] == 0 {
			l.spare = append(l.spare, l.exits[from])
		}
	}
	for id := range l.Phis(n).All {
		state[l.Values[id].Reg] = id
	}
	return state
}

func (l *linker) newRow() []ValueID {
	if len(l.spare) == 0 {
		l.rows++
		return make([]ValueID, l.Regs())
	}
	row := l.spare[len(l.spare)-1]
	l.spare = l.spare[:len(l.spare)-1]
	return row
}

func (l *linker) placePhis(n cfg.Node, forward []cfg.Node, first []ValueID) {
	edges := len(l.Predecessors.Successors(n))
	if n == 0 {
		edges++
	}
	differs := func(r Reg) bool {
		// Another entry of an irreducible loop can bring another value of any register.
		if loop := l.LoopOf[n]; l.IsLoopHeader(n) && (l.Loops[loop].Irreducible || l.LoopWrites[loop].Scalars.Has(r)) {
			return true
		}
		return slices.ContainsFunc(forward, func(from cfg.Node) bool { return l.exits[from][r] != first[r] })
	}
	l.phis[n].First = int32(len(l.Values))
	for r := range l.Live[n].All {
		if differs(r) {
			l.Values = append(l.Values, Value{Kind: Phi, Reg: r, Root: NoValue, at: int32(n), source: int32(len(l.phiArgs))})
			l.phiArgs = append(l.phiArgs, make([]ValueID, edges)...)
		}
	}
	l.phis[n].End = int32(len(l.Values))
}
