package program

import (
	"shadercache/translator/contract"
	"shadercache/translator/front/amdgpu/isa"
	"shadercache/translator/front/cfg"
)

// This file finds each value's facts, root and entries, by a forward dataflow over the SSA form.
// A fact that a value lacks holds on no path. Roots start unknown and are given up when a phi
// shows two, as in optimistic constant propagation (Wegman and Zadeck, "Constant propagation
// with conditional branches", 1991). Loops are swept until their headers' phis stay as they are.

// A Fact may hold of a value, on some path.
type Fact uint8

// The values of Fact.
const (
	Mask      Fact = 1 << iota // comes from EXEC or a vector instruction, bit by bit
	FromLanes                  // a number that depends on a mask or on a VGPR
	Changing                   // depends on the path taken, so it may differ each time that it is computed
	Spill                      // a slot that v_writelane wrote
	NoSpill                    // a slot that holds what a vector instruction or the launch put in its VGPR

	inherited = FromLanes | Changing
)

// Has reports whether a value may have any of the facts. NoValue has none.
func (p *Program) Has(id ValueID, f Fact) bool { return id != NoValue && p.Values[id].Facts&f != 0 }

// IsInvariant reports whether a value is the same number whenever the wave computes it.
func (p *Program) IsInvariant(id ValueID) bool { return !p.Has(id, Mask|FromLanes|Changing) }

// TestsMask reports whether a branch on VCC or EXEC, or a lane-wise instruction, reads a mask and not only numbers.
func (p *Program) TestsMask(in *Inst) bool {
	for _, u := range p.Uses(in) {
		if u.Role == AsMask && p.Has(u.Value, Mask) {
			return true
		}
	}
	return false
}

// IsCopy reports whether a value is just its source. A v_readlane is that only if it reloads a spill.
func (p *Program) IsCopy(v *Value) bool {
	if v.Kind != Copied && v.Kind != Crossed {
		return false
	}
	from := p.Source(v)
	return from.Reg < FirstSlot || p.Values[from.Value].Facts&(Spill|NoSpill) == Spill
}

type factFinder struct {
	*Program
	literals map[uint32]ValueID
	work     int
}

func (p *Program) findFacts() error {
	const maxWork = 1 << 26
	f := factFinder{Program: p, literals: map[uint32]ValueID{}}
	f.start()
	for rank := int32(0); int(rank) < len(p.Order); {
		blocks := p.Order[rank : rank+1]
		for loop := p.LoopOf[blocks[0]]; loop != cfg.NoLoop; loop = p.Loops[loop].Outer {
			blocks = p.Order[rank:p.Loops[loop].End]
		}
		for f.sweep(blocks) {
			if f.work > maxWork {
				return contract.Refuse(contract.TooLarge, 0, "", "the shader's loops are too tangled to follow its registers through")
			}
		}
		rank += int32(len(blocks))
	}
	return nil
}

func (f *factFinder) start() {
	const threadIDs = 3 // the VGPRs that any stage may start with
	for r := range 64 {
		f.Values[r].Entries = 1 << r
	}
	for part := range Reg(f.MaskWords()) {
		f.Values[isa.Exec+part].Facts = Mask
	}
	for i, s := range f.slots {
		if s.vgpr < threadIDs {
			f.Values[int(FirstSlot)+i].Facts = NoSpill
		}
	}
}

// sweep reports whether it worked from facts that have changed since.
func (f *factFinder) sweep(blocks []cfg.Node) (stale bool) {
	for _, n := range blocks {
		f.updatePhis(n)
		for i := f.Blocks[n].First; i < f.Blocks[n].End; i++ {
			f.update(&f.Insts[i])
		}
	}
	for _, n := range blocks {
		if f.IsLoopHeader(n) && f.updatePhis(n) {
			stale = true
		}
	}
	return stale
}

func (f *factFinder) updatePhis(n cfg.Node) (changed bool) {
	for id := range f.Phis(n).All {
		phi := &f.Values[id]
		before := *phi
		if phi.Root != id { // what was once found to differ stays so, which makes the sweeps end
			phi.Root = NoValue
		}
		for _, arg := range f.Args(phi) {
			from := &f.Values[arg]
			phi.Facts |= from.Facts
			phi.Entries |= from.Entries
			switch {
			case from.Root == NoValue || from.Root == id || from.Root == phi.Root:
			case phi.Root == NoValue:
				phi.Root = from.Root
			default:
				phi.Root = id
				phi.Facts |= Changing
			}
			f.work++
		}
		changed = changed || *phi != before
	}
	return changed
}

func (f *factFinder) update(in *Inst) {
	defs := f.Defs(in)
	f.work += 1 + int(defs.End-defs.First)
	if defs.First == defs.End {
		return
	}
	numberFacts, entries := f.ofNumber(in)
	for id := range defs.All {
		v := &f.Values[id]
		v.Facts, v.Root, v.Entries = numberFacts, id, entries
		switch v.Kind {
		case Overwritten:
			v.Facts, v.Entries = NoSpill, 0
			continue
		case Balloted:
			v.Facts, v.Entries = Mask, 0
		case Copied, Crossed:
			f.updateCopy(v)
		case Indexed:
			v.Facts |= f.Values[f.Source(v).Value].Facts
		case LaneWise, Tested:
			f.updateLaneWise(v, in)
		case Integer:
			if bits, ok := f.Literal(v); ok {
				v.Root = f.firstLiteral(bits, id)
			}
		}
		if v.Reg >= FirstSlot {
			v.Facts |= Spill
		}
	}
}

func (f *factFinder) firstLiteral(bits uint32, id ValueID) ValueID {
	if first, seen := f.literals[bits]; seen {
		return first
	}
	f.literals[bits] = id
	return id
}

// ofNumber returns what holds of a result that is computed from all of an instruction's sources.
func (f *factFinder) ofNumber(in *Inst) (facts Fact, entries uint64) {
	for _, u := range f.Uses(in) {
		from := &f.Values[u.Value]
		facts |= from.Facts & inherited
		entries |= from.Entries
		if from.Facts&Mask != 0 && u.Role != AsSource {
			facts |= FromLanes
		}
	}
	switch op := in.Op; {
	case op.Does == isa.ReadFirstLane || op.Does == isa.ReadLane:
		return facts | FromLanes, entries
	case op.Does == isa.ReadClock, op.Family == isa.SMEM && f.WritesMemory && (f.Does(isa.Invalidate) || in.Has(isa.GLC)):
		return facts | Changing, 0
	case op.Family == isa.SMEM:
		return facts, 0
	}
	return facts, entries
}

func (f *factFinder) updateCopy(v *Value) {
	if !f.IsCopy(v) {
		v.Facts = FromLanes
		return
	}
	from := &f.Values[f.Source(v).Value]
	v.Facts, v.Entries = from.Facts&(inherited|Mask), from.Entries
	if v.Kind == Crossed && v.Facts&Mask != 0 {
		v.Facts = FromLanes
	} else {
		v.Root = from.Root
	}
}

func (f *factFinder) updateLaneWise(v *Value, in *Inst) {
	v.Facts, v.Entries = 0, 0
	for _, u := range f.Uses(in) {
		if u.Role == AsSource || u.Role == AsMask && v.Kind == LaneWise && u.Part != v.Part {
			continue
		}
		from := &f.Values[u.Value]
		v.Facts |= from.Facts & inherited
		v.Entries |= from.Entries
		if u.Role == AsMask {
			v.Facts |= from.Facts & Mask
		}
	}
	if v.Kind == Tested && v.Facts&Mask != 0 {
		v.Facts |= FromLanes
	}
	if v.Kind == LaneWise && v.Part == 0 && f.hasEveryLane(in) {
		v.Root = ValueID(isa.Exec)
	}
}

// hasEveryLane reports whether a lane-wise result has every lane with which the wave began.
func (f *factFinder) hasEveryLane(in *Inst) bool {
	full := func(source int) bool {
		id := f.Used(in, in.Src[source])
		return in.Src[source].IsScalar() && id != NoValue && f.Values[id].Root == ValueID(isa.Exec)
	}
	switch op := in.Op; {
	case op.Does == isa.Logic && op.Arg == isa.LogicOr:
		return full(0) || full(1)
	case op.Does == isa.Logic && op.Arg == isa.LogicAnd:
		return full(0) && full(1)
	}
	return in.Op.Does == isa.WholeQuad && full(0)
}
