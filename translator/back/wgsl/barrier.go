package wgsl

import (
	"math/bits"
	"slices"

	"shadercache/translator/contract"
	"shadercache/translator/ir"
)

// WGSL accepts a barrier only where its own analysis proves that the whole workgroup
// comes to it, and takes all that is read from writable memory to differ between
// invocations. This file repeats that analysis, with one more class of value between.

// A spread says how far a value, or the path to an instruction, may differ in a workgroup.
type spread uint8

const (
	uniform  spread = iota
	unproven        // the same for all, as what one address holds is unless there is a race
	varying
)

// maxSweeps bounds the analysis. A real shader settles in a few.
const maxSweeps = 100

type uniformity struct {
	*writer
	spreads  []spread // by value; for a loop, of the path to its head
	barriers []int32  // by value: how many come before it
	escapes  []bool   // by opener: a jump in it goes past its end
	decides  []bool   // by opener: which way it goes may decide who comes to a barrier
	changed  bool
}

// planBarriers picks the branches whose condition is broadcast from one invocation, which
// WGSL then knows to be uniform, and refuses a barrier for which that is not enough.
func (w *writer) planBarriers() {
	n := len(w.f.Insts)
	w.broadcast = make([]bool, n)
	barriers := make([]int32, n+1)
	for v := range n {
		if barriers[v+1] = barriers[v]; w.live[v] && w.isBarrier(&w.f.Insts[v]) {
			barriers[v+1]++
		}
	}
	if barriers[n] == 0 || w.f.Info.Stage != contract.Compute {
		return
	}
	u := uniformity{w, make([]spread, n), barriers, make([]bool, n), make([]bool, n), true}
	u.findJumps()
	for sweeps := 0; u.changed && w.refusal == nil; sweeps++ {
		if sweeps == maxSweeps {
			w.refuseAs(contract.TooLarge, "its loops are too entangled to prove its barriers uniform")
		}
		u.changed = false
		u.sweep()
	}
}

func (u *uniformity) findJumps() {
	var open []ir.Value
	last := ir.Value(len(u.f.Insts) - 1)
	for v, in := range u.instructions {
		switch in.Op {
		case ir.OpIf, ir.OpLoop, ir.OpSwitch:
			if open = append(open, v); len(open) > maxDepth {
				u.refuseAs(contract.TooLarge, "its branches and loops nest deeper than WGSL allows")
			}
			u.decides[v] = u.hasBarrier(v, u.f.End(v))
		case ir.OpEndIf, ir.OpEndLoop, ir.OpEndSwitch:
			open = open[:len(open)-1]
		case ir.OpBreak, ir.OpContinue:
			target := u.f.Opener(v)
			u.escape(open[slices.Index(open, target)+1:], u.hasBarrier(target, u.f.End(target)))
		case ir.OpReturn:
			u.escape(open, len(open) > 0 && u.hasBarrier(open[0], last))
		}
	}
}

func (u *uniformity) hasBarrier(from, to ir.Value) bool { return u.barriers[to] > u.barriers[from] }

func (u *uniformity) escape(from []ir.Value, skipsBarrier bool) {
	for _, opener := range from {
		u.escapes[opener], u.decides[opener] = true, u.decides[opener] || skipsBarrier
	}
}

func (u *uniformity) raise(v ir.Value, to spread) {
	if to > u.spreads[v] {
		u.spreads[v], u.changed = to, true
	}
}

func (u *uniformity) sweep() {
	// Of the paths before a construct, into each of its arms, and at the worst end of one.
	type paths struct{ before, inside, worst spread }
	var open []paths
	path := uniform
	for v, in := range u.instructions {
		switch in.Op {
		case ir.OpConst, ir.OpBreak, ir.OpContinue, ir.OpReturn:
		case ir.OpIf, ir.OpSwitch:
			condition := u.spreads[in.Args[0]]
			if u.broadcast[v] = condition == unproven && path == uniform && u.decides[v]; u.broadcast[v] {
				condition = uniform
			}
			open = append(open, paths{before: path, inside: max(path, condition)})
			path = max(path, condition)
		case ir.OpLoop:
			open = append(open, paths{before: path})
			path = max(path, u.spreads[v])
		case ir.OpElse, ir.OpCase:
			top := &open[len(open)-1]
			top.worst, path = max(top.worst, path), top.inside
		case ir.OpEndIf, ir.OpEndLoop, ir.OpEndSwitch:
			top, opener := open[len(open)-1], u.f.Opener(v)
			open, path = open[:len(open)-1], max(top.worst, path)
			u.raise(opener, path)
			for phi := range u.f.Phis(v) {
				u.raise(phi, path)
			}
			if !u.escapes[opener] {
				path = top.before
			}
		case ir.OpBarrier:
			if path != uniform && u.isBarrier(in) {
				u.lacks("barriers or fences in control flow that may differ within a workgroup")
			}
		default:
			result := u.source(in)
			for _, arg := range u.f.Args(v) {
				result = max(result, u.spreads[arg])
			}
			if u.isZero(in) {
				result = min(result, unproven)
			}
			u.raise(v, max(path, result))
		}
	}
}

// isZero reports whether an instruction drops every bit that its operand can have. That is
// how a console's code finds its wave, in a workgroup that has only one.
func (u *uniformity) isZero(in *ir.Inst) bool {
	if in.Op != ir.OpAnd && in.Op != ir.OpShrU || in.Type != ir.U32 {
		return false
	}
	operand, known := u.constant(in.Args[1], 0)
	width := bits.Len32(u.f.UpperBound(in.Args[0]))
	if in.Op == ir.OpAnd {
		return known && bits.TrailingZeros32(operand) >= width
	}
	return known && operand >= uint32(width)
}

// source returns the spread of an instruction's result when its operands are uniform.
func (u *uniformity) source(in *ir.Inst) spread {
	switch in.Op {
	case ir.OpInput:
		if u.f.Ports[in.Imm()].Builtin != contract.WorkgroupID {
			return varying
		}
	case ir.OpBallot, ir.OpShuffle, ir.OpQuadBroadcast:
		return varying
	case ir.OpLoad, ir.OpFetch, ir.OpLength, ir.OpImageSize:
		switch r := u.f.Resource(in.Args[0]); {
		case r.Space == ir.Private:
			return varying
		case r.HasWords() && !r.ReadOnly || r.IsStorageImage():
			return unproven
		}
	}
	if in.Op.IsAtomic() {
		return varying
	}
	return uniform
}

// condition returns what an if or a switch goes by.
func (w *writer) condition(opener ir.Value) string {
	in := &w.f.Insts[opener]
	text := w.value(in.Args[0])
	if !w.broadcast[opener] {
		return text
	}
	text = w.call(broadcast, apply("u32", text), w.ownInput(contract.LocalInvocationIndex))
	if in.Op == ir.OpIf {
		text += " != 0u"
	}
	return text
}

// isBarrier reports whether an instruction is a barrier, or a fence that has something to order.
func (w *writer) isBarrier(in *ir.Inst) bool {
	return in.Op == ir.OpBarrier && (in.Flags&ir.WaitForGroup != 0 || w.readsWhatItWrites && !w.options.BarriersOnly)
}

// barrier waits even for a mere fence, since WGSL has none that does not.
func (w *writer) barrier(in *ir.Inst) {
	flags := in.Flags
	switch {
	case !w.isBarrier(in):
		return
	case w.f.Info.Stage != contract.Compute:
		w.lacks("fences outside compute shaders")
	case flags&ir.FenceDevice != 0 && !w.options.GroupCoherent:
		w.lacks("fences across workgroups")
	}
	fencesResources := flags&(ir.FenceGroup|ir.FenceDevice) != 0
	if flags&ir.FenceShared != 0 || !fencesResources {
		w.line("workgroupBarrier();")
	}
	if !fencesResources {
		return
	}
	w.line("storageBarrier();")
	if w.writesTextures {
		addOnce(&w.webgpu.LanguageFeatures, readWriteTextures)
		w.line("textureBarrier();")
	}
}
