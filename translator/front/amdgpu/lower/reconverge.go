package lower

import (
	"slices"

	"shadercache/translator/contract"
	"shadercache/translator/front/amdgpu/wave"
	"shadercache/translator/front/cfg"
	"shadercache/translator/ir"
)

// Invocations that run together take the guest's branches together. They diverge only within one
// instruction, at the guard of a store or of a bounds check. Vulkan does not promise that they
// reconverge after it unless the module asks, so a module asks if a lane operation may follow.

type guards struct {
	firstGuarded int // the first instruction of the IR that may follow a guard, or 0
	loopStart    int // of the last outermost loop
}

// whenUniform emits code under a condition that is the same in the whole wave, and so is no guard.
func (l *thread) whenUniform(cond ir.Value, emit func()) {
	if l.uniformMarkers == nil {
		l.uniformMarkers = map[int]bool{}
	}
	mark := func(step func()) {
		first := len(l.b.Insts)
		step()
		for at := first; at < len(l.b.Insts); at++ {
			l.uniformMarkers[at] = true
		}
	}
	mark(func() { l.b.If(cond) })
	emit()
	mark(l.b.EndIf)
}

// noteGuards looks at what has been emitted for a block.
func (l *walker) noteGuards(n cfg.Node, first int) {
	if l.firstGuarded != 0 {
		return
	}
	at := first
	for at < len(l.b.Insts) && (!l.b.Insts[at].Op.IsMarker() || l.uniformMarkers[at]) {
		at++
	}
	switch {
	case at == len(l.b.Insts):
	case l.program.LoopOf[n] != cfg.NoLoop:
		l.firstGuarded = l.loopStart
	default:
		l.firstGuarded = at
	}
}

// askForReconvergence lets a quad do without, in a profile that lacks it: there a quad operation
// counts on no more than a derivative does.
func (l *walker) askForReconvergence() {
	b := l.b
	b.Info.Reconverges = l.firstGuarded != 0 && slices.ContainsFunc(b.Insts[l.firstGuarded:], func(in ir.Inst) bool {
		return in.Op == ir.OpBallot || in.Op == ir.OpShuffle || in.Op == ir.OpQuadBroadcast
	})
	if b.Info.Reconverges && l.plan.Mode == wave.Subgroup && !l.target.Profile.Features.Has(contract.ShaderMaximalReconvergence) {
		l.in = l.plan.Because
		l.unsupported("needs %v, which the profile lacks", contract.ShaderMaximalReconvergence)
	}
}
