package program

import (
	"slices"

	"shadercache/translator/front/amdgpu/isa"
	"shadercache/translator/front/cfg"
)

// VGPRs are not in SSA form, so what needs their values searches back for the instructions that
// wrote them. A write hides the earlier ones only if it is known to reach all the reader's lanes.

// Writers returns the instructions whose results an instruction may read from a VGPR. It gives nil
// if that may still hold its value at entry, or if the search uses up its effort.
func (p *Program) Writers(reader *Inst, vgpr isa.Operand, effort *int) []*Inst {
	s := writerSearch{Program: p, reader: reader, effort: effort, seen: map[cfg.Node]bool{}}
	s.read.Put(Span{int32(vgpr - isa.V0), int32(vgpr-isa.V0) + 1}, true)
	if !s.search(reader.Block, reader.Index) {
		return nil
	}
	return s.found
}

type writerSearch struct {
	*Program
	reader *Inst
	read   VGPRSet
	effort *int
	seen   map[cfg.Node]bool
	found  []*Inst
}

func (s *writerSearch) search(n cfg.Node, end int32) (complete bool) {
	for i := end - 1; i >= s.Blocks[n].First; i-- {
		*s.effort--
		if *s.effort <= 0 {
			return false
		}
		if in := &s.Insts[i]; s.read.Meets(in.MayWrite()) {
			if !slices.Contains(s.found, in) {
				s.found = append(s.found, in)
			}
			if s.reachesAllLanes(in) {
				return true
			}
		}
	}
	for _, from := range s.Predecessors.Successors(n) {
		if s.seen[from] {
			continue
		}
		s.seen[from] = true
		if !s.search(from, s.Blocks[from].End) {
			return false
		}
	}
	return n != 0
}

func (s *writerSearch) reachesAllLanes(writer *Inst) bool {
	if s.AllActive(writer) {
		return true
	}
	within := subsetProof{s, s.Values[s.operands[writer.Index].exec].Root, s.Rank[writer.Block], map[ValueID]bool{}}
	return s.reader.Op.Does != isa.ReadLane && within.holds(s.operands[s.reader.Index].exec)
}

// A subsetProof shows that a mask has no lane that another lacks.
type subsetProof struct {
	*writerSearch
	whole ValueID
	since int32 // the rank of a block where that is EXEC. An earlier phi may bring it from a past iteration.
	phis  map[ValueID]bool
}

func (p *subsetProof) holds(id ValueID) bool {
	*p.effort--
	if id == NoValue || *p.effort <= 0 {
		return false
	}
	if p.isEmptyMask(&p.Values[id]) {
		return true
	}
	id = p.Values[id].Root
	v := &p.Values[id]
	switch {
	case id == p.whole:
		return true
	case v.Kind == Phi:
		return p.holdsOfPhi(id)
	case v.Kind == Balloted:
		return p.holds(p.operands[v.at].exec)
	case v.Kind != LaneWise || p.Maker(v).Op.Does != isa.Logic:
		return false
	}
	in := p.Maker(v)
	x, y := p.Used(in, in.Src[0]), p.Used(in, in.Src[1])
	switch in.Op.Arg {
	case isa.LogicAnd:
		return p.holds(y) || p.holds(x)
	case isa.LogicAndN2:
		return p.holds(x)
	case isa.LogicOr, isa.LogicXor:
		return p.holds(x) && p.holds(y)
	}
	return false
}

// isEmptyMask reports whether a value is of a move of 0 to all the registers of a mask.
func (p *subsetProof) isEmptyMask(v *Value) bool {
	_, isLiteral := p.Literal(v)
	return isLiteral && p.Maker(v).Src[0] == isa.Zero && p.Maker(v).Op.Dst.Words() == p.MaskWords()
}

// holdsOfPhi assumes what it has to show while it looks round a loop.
func (p *subsetProof) holdsOfPhi(id ValueID) bool {
	if holds, asked := p.phis[id]; asked {
		return holds
	}
	holds := p.Rank[p.Values[id].Block()] > p.since
	p.phis[id] = holds
	for _, arg := range p.Args(&p.Values[id]) {
		holds = holds && p.holds(arg)
	}
	if !holds {
		clear(p.phis) // what was shown meanwhile may rest on the assumption
	}
	return holds
}

// ExecBefore returns the low half of EXEC as an instruction starts.
func (p *Program) ExecBefore(in *Inst) ValueID { return p.operands[in.Index].exec }

// EveryWriter is Writers for a VGPR that may also hold its value at entry, or be set in both arms of an if.
// What it returns is whole only if some effort is left.
func (p *Program) EveryWriter(reader *Inst, vgpr isa.Operand, effort *int) []*Inst {
	type stretch struct {
		block cfg.Node
		end   int32
		lanes ValueID // those that no later writer has reached
	}
	s := writerSearch{Program: p, reader: reader, effort: effort}
	s.read.Put(Span{int32(vgpr - isa.V0), int32(vgpr-isa.V0) + 1}, true)
	seen := map[stretch]bool{}
	for pending := []stretch{{reader.Block, reader.Index, p.ExecBefore(reader)}}; len(pending) > 0 && *effort > 0; pending = pending[1:] {
		at := pending[0]
		for i := at.end - 1; i >= p.Blocks[at.block].First && at.lanes != NoValue; i-- {
			*effort--
			if in := &p.Insts[i]; s.read.Meets(in.MayWrite()) {
				s.found, at.lanes = append(s.found, in), s.lanesLeft(in, at.lanes)
			}
		}
		for _, from := range p.Predecessors.Successors(at.block) {
			next := stretch{from, p.Blocks[from].End, at.lanes}
			if at.lanes != NoValue && !seen[next] && !p.comesWithout(from, at.block, at.lanes) {
				seen[next], pending = true, append(pending, next)
			}
		}
	}
	return s.found
}

// lanesLeft returns a mask that has those of some lanes which a writer may not reach, or NoValue if there are none.
func (s *writerSearch) lanesLeft(writer *Inst, lanes ValueID) ValueID {
	within := func(whole ValueID) bool {
		whole = s.Values[whole].Root
		proof := subsetProof{s, whole, s.Rank[writer.Block], map[ValueID]bool{}}
		return whole == ValueID(isa.Exec) || proof.holds(lanes)
	}
	exec := s.Root(s.ExecBefore(writer))
	switch {
	case writer.Op.Does == isa.WriteLane || writer.Op.Does == isa.MoveRelative:
	case within(exec.Root):
		return NoValue
	case exec.Kind == LaneWise && s.Maker(exec).Op.Does == isa.Logic && s.Maker(exec).Op.Arg == isa.LogicAndN2:
		otherwise := s.Maker(exec)
		both, first := s.Used(otherwise, otherwise.Src[0]), s.Used(otherwise, otherwise.Src[1])
		if bits, _ := otherwise.Constant(otherwise.Src[0], isa.U32); first != NoValue && (^uint32(bits) == 0 || both != NoValue && within(both)) {
			return first
		}
	}
	return lanes
}

// comesWithout reports whether an edge is taken only if a mask is empty.
func (p *Program) comesWithout(from, to cfg.Node, mask ValueID) bool {
	next := p.Successors(from)
	return p.TakenWithNoLanes(from, to) && next[0] != next[1] && p.Root(p.ExecBefore(p.Last(from))) == p.Root(mask)
}
