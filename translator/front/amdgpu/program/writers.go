package program

import (
	"cmp"
	"iter"
	"slices"

	"shadercache/translator/front/amdgpu/isa"
	"shadercache/translator/front/cfg"
)

// VGPRs are not in SSA form, so what needs their values searches back for the instructions that
// wrote them. A write hides the earlier ones only if it is known to reach all the reader's lanes.

// Writers returns the instructions whose results an instruction may read from a VGPR. It gives nil
// if that may still hold its value at entry, or if the search uses up its effort.
func (p *Program) Writers(reader *Inst, vgpr isa.Operand, effort *int) (found []*Inst) {
	s := writerSearch{p, reader, vgpr, effort}
	for writer := range s.until(s.reachesAllLanes) {
		if writer == nil {
			return nil
		}
		if !slices.Contains(found, writer) {
			found = append(found, writer)
		}
	}
	if *effort <= 0 {
		return nil
	}
	return found
}

// LastWriter looks at the last write of a VGPR on each path to a reader. It returns the one that comes
// latest in the program's order, and whether that is the only one. It ignores lanes and the value at
// entry, and isOnly is false once the effort runs out.
func (p *Program) LastWriter(reader *Inst, vgpr isa.Operand, effort *int) (latest *Inst, isOnly bool) {
	s := writerSearch{p, reader, vgpr, effort}
	several := false
	for writer := range s.until(func(*Inst) bool { return true }) {
		if writer == nil || writer == latest {
			continue
		}
		several = latest != nil
		if latest == nil || cmp.Or(cmp.Compare(p.Rank[writer.Block], p.Rank[latest.Block]), cmp.Compare(writer.Index, latest.Index)) > 0 {
			latest = writer
		}
	}
	return latest, latest != nil && !several && *effort > 0
}

type writerSearch struct {
	*Program
	reader *Inst
	vgpr   isa.Operand
	effort *int // what is left
}

// until yields the writers on each path back from the reader, as far as one that hides the earlier
// ones. It yields nil for a path that comes to the program's entry.
func (s *writerSearch) until(hides func(writer *Inst) bool) iter.Seq[*Inst] {
	return func(yield func(*Inst) bool) {
		seen := map[cfg.Node]bool{}
		var search func(n cfg.Node, end int32) (goesOn bool)
		search = func(n cfg.Node, end int32) bool {
			for writer := s.before(n, end); writer != nil; writer = s.before(n, writer.Index) {
				if goesOn := yield(writer); !goesOn || hides(writer) {
					return goesOn
				}
			}
			for _, from := range s.Predecessors.Successors(n) {
				if seen[from] {
					continue
				}
				seen[from] = true
				if *s.effort <= 0 || !search(from, s.Blocks[from].End) {
					return false
				}
			}
			return n != 0 || yield(nil)
		}
		search(s.reader.Block, s.reader.Index)
	}
}

// before returns the last writer in a block before an index. It gives nil if there is none, or no effort is left.
func (s *writerSearch) before(n cfg.Node, end int32) *Inst {
	for i := end - 1; i >= s.Blocks[n].First; i-- {
		*s.effort--
		if *s.effort <= 0 {
			break
		}
		if s.Insts[i].MayWrite.Has(int32(s.vgpr - isa.V0)) {
			return &s.Insts[i]
		}
	}
	return nil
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
func (p *Program) EveryWriter(reader *Inst, vgpr isa.Operand, effort *int) (found []*Inst) {
	type stretch struct {
		block cfg.Node
		end   int32
		lanes ValueID // those that no later writer has reached
	}
	s := writerSearch{p, reader, vgpr, effort}
	seen := map[stretch]bool{}
	for pending := []stretch{{reader.Block, reader.Index, p.ExecBefore(reader)}}; len(pending) > 0 && *effort > 0; pending = pending[1:] {
		at := pending[0]
		for writer := s.before(at.block, at.end); writer != nil; writer = s.before(at.block, writer.Index) {
			found, at.lanes = append(found, writer), s.lanesLeft(writer, at.lanes)
			if at.lanes == NoValue {
				break
			}
		}
		for _, from := range p.Predecessors.Successors(at.block) {
			next := stretch{from, p.Blocks[from].End, at.lanes}
			if at.lanes != NoValue && !seen[next] && !p.comesWithout(from, at.block, at.lanes) {
				seen[next], pending = true, append(pending, next)
			}
		}
	}
	return found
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
