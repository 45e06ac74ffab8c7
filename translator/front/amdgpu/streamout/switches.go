package streamout

import (
	"maps"
	"slices"

	"shadercache/translator/contract"
	"shadercache/translator/contract/console"
	"shadercache/translator/front/amdgpu/descriptor"
	"shadercache/translator/front/amdgpu/isa"
	"shadercache/translator/front/amdgpu/program"
	"shadercache/translator/front/cfg"
)

// Vulkan captures every line or triangle that is drawn, and has no limit but a buffer's size. So a draw
// must have no other way to turn stream-out off, cut it short or move it. This file looks for one in
// the backward slice of the counts and the stores (Weiser, "Program slicing", 1981), which has what
// decides their operands, their EXEC and the branches around them.

type slicer struct {
	*finder
	hasGS bool

	insts   map[*program.Inst]bool
	values  map[program.ValueID]bool
	blocks  map[cfg.Node]bool // whose branches around them are in the slice
	exprs   map[descriptor.Expr]bool
	places  map[*program.Inst]ldsPlace
	pending []*program.Inst
	culprit *program.Inst // the first that is found to read data of the draw
}

func (f *finder) checkSwitches(hasGS bool) error {
	s := &slicer{
		finder: f, hasGS: hasGS, insts: map[*program.Inst]bool{}, values: map[program.ValueID]bool{},
		blocks: map[cfg.Node]bool{}, exprs: map[descriptor.Expr]bool{}, places: map[*program.Inst]ldsPlace{},
	}
	for _, b := range f.Buffers {
		s.exprs[b.vsharp.Words[2]] = true
		s.add(b.counter.maker)
	}
	for _, e := range f.pinned {
		s.exprs[e] = true
	}
	s.complete()
	if f.corners == 1 {
		// Points have streams of their own, so anything may decide their number, and the stores may go by that.
		s.culprit = nil
		maps.DeleteFunc(s.insts, func(in *program.Inst, _ bool) bool { return in.IsVector() && !in.Has(isa.GDS) })
	}
	for in := range f.All {
		if f.BufferOf[in] != nil || in.AccessesDS() && in.Has(isa.GDS) && in.Dst == isa.None && f.mayReachCounter(in) {
			s.add(in)
		}
	}
	s.complete()
	if s.culprit == nil {
		return nil
	}
	return s.culprit.Refuse(contract.Unsupported, "by what it reads, a draw may turn stream-out off, limit it or move it, but Vulkan goes only by the size of a V#")
}

func (f *finder) mayReachCounter(in *program.Inst) bool {
	for lane := range MaxBuffers {
		at, known := f.counterOf(in, lane)
		if !known || slices.ContainsFunc(f.Buffers, func(b *Buffer) bool { return b.Counter == at }) {
			return true
		}
	}
	return false
}

func (s *slicer) add(in *program.Inst) {
	if !s.insts[in] {
		s.insts[in], s.pending = true, append(s.pending, in)
	}
}

func (s *slicer) blame(in *program.Inst) {
	if s.culprit == nil {
		s.culprit = in
	}
}

func (s *slicer) complete() {
	for ; len(s.pending) > 0 && s.effort > 0; s.pending = s.pending[1:] {
		in := s.pending[0]
		isStore := s.BufferOf[in] != nil
		switch {
		case in.AccessesDS() && !in.Has(isa.GDS) && in.Dst != isa.None:
			if s.hasGS && !s.placeOf(in).known {
				continue // a thread's own record, which says what the GS has emitted, both to draw and to stream out
			}
			s.addStoresFor(in)
		case in.Op.Family == isa.SMEM, in.Op.Family > isa.DS && !isStore:
			s.blame(in)
		}
		for _, u := range s.Uses(in) {
			if !isStore || u.Role != program.AsAddress {
				s.addValue(u.Value, in)
			}
		}
		s.addBranchesAround(in.Block)
		if in.IsVector() {
			s.addValue(s.ExecBefore(in), in)
			s.addWriters(in, isStore)
		}
	}
}

func (s *slicer) addWriters(in *program.Inst, onlyAddress bool) {
	sources := in.VectorSources()
	if onlyAddress {
		sources[len(sources)-1] = program.Span{}
	}
	for _, span := range sources {
		for n := span.First; n < span.End; n++ {
			for _, writer := range s.EveryWriter(in, isa.V0+isa.Operand(n), &s.effort) {
				s.add(writer)
			}
		}
	}
}

func (s *slicer) addValue(id program.ValueID, reader *program.Inst) {
	for pending := []program.ValueID{id}; len(pending) > 0; pending = pending[1:] {
		id := s.Values[pending[0]].Root
		v := &s.Values[id]
		e, traced := s.descriptors.Value(id)
		traced = traced && v.Entries&groupCounts == 0 // a number of primitives is followed to what decides it
		switch {
		case traced && !s.isAccountedFor(e):
			s.blame(reader)
		case traced || s.values[id] || v.Kind == program.AtEntry:
		case v.Kind == program.Phi:
			pending = append(pending, s.Args(v)...)
			for _, from := range s.Predecessors.Successors(v.Block()) {
				s.addBranch(from)
				s.addBranchesAround(from)
			}
		default:
			s.add(s.Maker(v))
		}
		s.values[id] = true
	}
}

// isAccountedFor reports whether an expression has only constants, the buffers' sizes and what is guarded.
func (s *slicer) isAccountedFor(id descriptor.Expr) bool {
	is, asked := s.exprs[id]
	if !asked {
		e := s.state.Lookup(id)
		is = e.Op == console.ExprConst || e.Op > console.ExprLoad && e.Op <= console.ExprSelect
		for _, operand := range []descriptor.Expr{e.A, e.B, e.C}[:e.Op.Arity()] {
			is = is && s.isAccountedFor(operand)
		}
		s.exprs[id] = is
	}
	return is
}

func (s *slicer) addBranch(n cfg.Node) {
	if len(s.Successors(n)) > 1 {
		s.add(s.Last(n))
	}
}

// addBranchesAround adds those that may skip a block, or run it again.
func (s *slicer) addBranchesAround(block cfg.Node) {
	if s.blocks[block] {
		return
	}
	s.blocks[block] = true
	s.effort -= len(s.Order)
	leads := map[cfg.Node]bool{block: true}
	for _, n := range slices.Backward(s.Order) {
		var comes, skips bool
		for _, to := range s.Successors(n) {
			if s.Rank[to] > s.Rank[n] {
				comes, skips = comes || leads[to], skips || !leads[to]
			}
		}
		leads[n] = leads[n] || comes
		if comes && skips || s.shareLoop(n, block) {
			s.addBranch(n)
		}
	}
}

func (s *slicer) shareLoop(a, b cfg.Node) bool {
	x, y := s.LoopOf[a], s.LoopOf[b]
	if x == cfg.NoLoop || y == cfg.NoLoop {
		return false
	}
	for s.Loops[x].Outer != cfg.NoLoop {
		x = s.Loops[x].Outer
	}
	for s.Loops[y].Outer != cfg.NoLoop {
		y = s.Loops[y].Outer
	}
	return x == y
}

// An ldsPlace has the words that an instruction moves in its first lanes. If its address is not
// known, they are those at the constant part of it, where an array would start.
type ldsPlace struct {
	words []uint32
	known bool
}

func (s *slicer) placeOf(in *program.Inst) ldsPlace {
	place, found := s.places[in]
	if found {
		return place
	}
	words := wordsOfLDS(in)
	if words == nil {
		words = []ldsWord{{offset: uint32(in.Imm)}}
	}
	for lane := range 2 * MaxBuffers {
		address := s.operand(in, in.Src[0], lane)
		for _, word := range words {
			place.words = append(place.words, (address.constant+word.offset)/4)
		}
		place.known = address.isConstant() && !in.Op.Has(isa.ByLaneID)
		if !place.known {
			break
		}
	}
	s.places[in] = place
	return place
}

// addStoresFor adds the earlier stores to the words of a load. If none is known to be, it adds them all.
func (s *slicer) addStoresFor(load *program.Inst) {
	var all, matching []*program.Inst
	wanted := s.placeOf(load)
	for in := range s.All {
		s.effort--
		isEarlier := s.Rank[in.Block] < s.Rank[load.Block] || in.Block == load.Block && in.Index < load.Index
		if !in.AccessesDS() || in.Has(isa.GDS) || in.Op.Does == isa.Load || !isEarlier && !s.shareLoop(in.Block, load.Block) {
			continue
		}
		all = append(all, in)
		if wanted.known && slices.ContainsFunc(s.placeOf(in).words, func(word uint32) bool { return slices.Contains(wanted.words, word) }) {
			matching = append(matching, in)
		}
	}
	if matching == nil {
		matching = all
	}
	for _, in := range matching {
		s.add(in)
	}
}
