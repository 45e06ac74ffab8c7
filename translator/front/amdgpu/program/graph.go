// Package program turns machine code into what the later phases read. [Reader.Decode] finds the
// reachable instructions and their control-flow graph. [Reader.Link] then puts the scalar registers in
// static single assignment form, and finds which of their values are lane masks.
//
// A lane is one of a wave's 32 or 64 places for a thread, and a mask has a bit for each lane.
package program

import (
	"shadercache/translator/contract"
	"shadercache/translator/front/amdgpu/isa"
	"shadercache/translator/front/cfg"
)

// A Graph is the reachable code, with every call expanded.
type Graph struct {
	Gen    isa.Generation
	Code   []byte
	Insts  []Inst
	Blocks []Span // of Insts
	Edges  cfg.Graph
	cfg.Layout
	Survey

	JumpTables   []JumpTable
	AssumedJumps []AssumedJump
}

// An Inst is a reachable instruction. A subroutine's are repeated for each call.
type Inst struct {
	isa.Inst
	Index int32 // in Graph.Insts
	Block cfg.Node
	Site  uint32 // the offset to blame: its own, or that of the call of a fetch shader

	// Every VGPR that it could read, and write. How many address registers an image takes depends
	// on its T#, and M0 can reach any register. They are fixed at decoding.
	MayRead, MayWrite VGPRSet

	HasAssumedTarget bool // see AssumedJump
	ReadsJumpTable   bool
	InBackHalf       bool // it is of the second program of a PS5 stage, and its Site is the jump there
}

// A Span is a range of indices.
type Span struct{ First, End int32 }

// Body returns the instructions of a block.
func (g *Graph) Body(n cfg.Node) []Inst { return g.Insts[g.Blocks[n].First:g.Blocks[n].End] }

// Last returns the instruction that ends a block.
func (g *Graph) Last(n cfg.Node) *Inst { return &g.Insts[g.Blocks[n].End-1] }

// Successors returns where a block can go. A branch's target comes first.
func (g *Graph) Successors(n cfg.Node) []cfg.Node { return g.Edges.Successors(n) }

// TakenWithNoLanes reports whether an edge is the side of a branch on EXEC that is taken when that is empty.
func (g *Graph) TakenWithNoLanes(from, to cfg.Node) bool {
	next := g.Successors(from)
	return len(next) == 2 && g.Last(from).Op.Does == isa.BranchExec && (next[0] == to) == (g.Last(from).Op.Arg == 0)
}

// All yields each instruction.
func (g *Graph) All(yield func(*Inst) bool) {
	for i := range g.Insts {
		if !yield(&g.Insts[i]) {
			return
		}
	}
}

// Any reports whether some instruction passes a test.
func (g *Graph) Any(test func(*Inst) bool) bool {
	for in := range g.All {
		if test(in) {
			return true
		}
	}
	return false
}

// Refuse returns a *contract.Refusal that blames the instruction, or the whole shader if that is nil.
func (in *Inst) Refuse(kind contract.RefusalKind, format string, args ...any) error {
	if in == nil {
		return contract.Refuse(kind, 0, "", format, args...)
	}
	return contract.Refuse(kind, int(in.Site), in.Op.Name, format, args...)
}

// IsScalarALU reports whether the instruction is scalar arithmetic.
func (in *Inst) IsScalarALU() bool { return in.Op.Family <= isa.SOPC }

// IsVector reports whether the instruction does its work for each lane.
func (in *Inst) IsVector() bool {
	return in.Op.Family > isa.SMEM && in.Op.Does != isa.Nop && in.Op.Does != isa.Invalidate
}

// AccessesDS reports whether the instruction reads or writes LDS or GDS, and does not just move words between lanes.
func (in *Inst) AccessesDS() bool { return in.Op.Family == isa.DS && in.Op.Does >= isa.Load }

// ChangesMemory reports whether the instruction writes to memory other than LDS.
func (in *Inst) ChangesMemory() bool {
	switch in.Op.Does {
	case isa.Store, isa.StoreFormat, isa.ImageStore, isa.Atomic, isa.ImageAtomic, isa.Append, isa.Consume, isa.OrderedCount:
		return in.Op.Family != isa.DS || in.Has(isa.GDS)
	}
	return false
}

// ReadsGivenLane reports whether the instruction names a lane to read, by a number or by a pattern.
func (in *Inst) ReadsGivenLane() bool {
	switch in.Op.Does {
	case isa.ReadLane, isa.PermuteRow, isa.Swizzle, isa.Permute, isa.PermuteBack:
		return true
	}
	return in.Encoding >= isa.DPP16
}

// SourceType also covers the instructions whose second source is their destination.
func (in *Inst) SourceType(i int) isa.Type {
	if t := in.Op.Src[i]; t != isa.Void || in.Src[i] == isa.None {
		return t
	}
	return in.Op.Dst
}

// ScalarResults returns how many registers a scalar instruction writes from Dst on.
func (in *Inst) ScalarResults() int {
	if in.Op.Family == isa.SMEM {
		return int(in.Op.Arg)
	}
	return in.Op.Dst.Words()
}
