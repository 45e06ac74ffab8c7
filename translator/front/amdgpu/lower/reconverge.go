package lower

import (
	"slices"

	"shadercache/translator/contract"
	"shadercache/translator/ir"
	"shadercache/translator/pass"
)

// A lane operation needs all of its quad or subgroup. The invocations diverge at the guard of a store
// or of a bounds check and, if they run apart, at a branch on a mask. SPIR-V promises that they
// reconverge at the end of a construct only if the whole draw or workgroup entered it, and all leave
// it there (see "Uniform Control Flow" in its specification). We count on that for the outermost
// constructs, as long as no invocation has returned. For anything more the module asks for maximal
// reconvergence, which older devices lack.

// branches are sets of the IR's ifs and switches, each in ascending order.
type branches struct {
	divergent []ir.Value // a wave's invocations may take different arms
	uniform   []ir.Value // see whenUniform
}

// whenUniform emits code under a condition that is the same in the whole wave, and so is no guard.
func (l *thread) whenUniform(cond ir.Value, emit func()) {
	first := len(l.b.Insts)
	l.b.If(cond)
	if len(l.b.Insts) > first {
		l.branches.uniform = append(l.branches.uniform, ir.Value(len(l.b.Insts)-1))
	}
	emit()
	l.b.EndIf()
}

// noteDivergence covers the branches that have been emitted from an index on.
func (l *module) noteDivergence(first int) {
	for at := ir.Value(first); int(at) < len(l.b.Insts); at++ {
		if op := l.b.Insts[at].Op; op == ir.OpIf || op == ir.OpSwitch {
			if _, uniform := slices.BinarySearch(l.branches.uniform, at); !uniform {
				l.branches.divergent = append(l.branches.divergent, at)
			}
		}
	}
}

// askForReconvergence takes a finished function. It blames a refusal on an instruction.
func (l *module) askForReconvergence(f *ir.Func, blame *inst) {
	if len(l.branches.divergent) == 0 || !slices.ContainsFunc(f.Insts, func(in ir.Inst) bool { return in.Op.IsSubgroup() }) {
		return
	}
	f.Info.Reconverges = needsReconvergence(f, l.branches.divergent)
	l.in = blame
	switch {
	case !f.Info.Reconverges:
	case l.target.Options.ForWebGPU:
		l.unsupported("WebGPU has no promise that lanes reconverge after a branch")
	case !l.target.Profile.Features.Has(contract.ShaderMaximalReconvergence):
		l.unsupported("a lane operation after a divergent branch needs %v, which the profile lacks", contract.ShaderMaximalReconvergence)
	}
}

// needsReconvergence reports whether a lane operation may follow a divergent branch whose end SPIR-V promises nothing of.
func needsReconvergence(f *ir.Func, divergent []ir.Value) bool {
	var (
		depth, loops int
		diverged     bool
		returned     bool
		repeats      bool // the open loops have a lane operation, which follows whatever is in them
	)
	for at, live := range new(pass.Liveness).Run(f) {
		if !live {
			continue
		}
		switch op := f.Insts[at].Op; op {
		case ir.OpIf, ir.OpSwitch:
			_, diverges := slices.BinarySearch(divergent, ir.Value(at))
			if diverges && repeats {
				return true
			}
			diverged = diverged || diverges
			depth++
		case ir.OpLoop:
			depth++
			loops++
		case ir.OpEndIf, ir.OpEndSwitch:
			depth--
		case ir.OpEndLoop:
			depth--
			loops--
		case ir.OpReturn, ir.OpKill:
			returned = true
		default:
			if op.IsSubgroup() && diverged {
				return true
			}
			repeats = repeats || op.IsSubgroup()
		}
		repeats = repeats && loops > 0
		diverged = diverged && (depth > 0 || returned)
	}
	return false
}
