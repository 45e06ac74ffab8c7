package d3d

import (
	"shadercache/translator/contract"
	"shadercache/translator/ir"
)

// A discarded pixel must go on running, as its neighbours' derivatives need. Where the profile
// cannot demote it, it goes on with its writes held back, and dies at the end.
type discards struct {
	deferred  bool
	discarded ir.Var // a mask
}

// ExpectDiscardAndDerivatives must come before the code of a shader that has both.
func (sh *Shader) ExpectDiscardAndDerivatives() {
	sh.deferred = !sh.profile.Features.Has(contract.ShaderDemoteToHelperInvocation)
}

// DiscardedVar returns the word that Discard assigns, which a loop around it must carry.
func (sh *Shader) DiscardedVar() ir.Var { return sh.discarded }

// Discard drops the pixel if a condition holds.
func (sh *Shader) Discard(cond ir.Value, derivativeMayFollow bool) {
	b := sh.b
	if sh.deferred && derivativeMayFollow {
		b.Set(sh.discarded, b.Binary(ir.OpOr, b.Bitcast(ir.U32, b.Get(sh.discarded)), b.Mask(cond)))
		return
	}
	b.If(cond)
	if sh.profile.Features.Has(contract.ShaderDemoteToHelperInvocation) {
		b.Effect(ir.OpDemote, 0, 0)
	} else {
		b.Kill()
	}
	b.EndIf()
}

func (sh *Shader) killIfDiscarded() {
	if sh.deferred {
		sh.b.If(sh.b.BinaryImm(ir.OpNe, sh.b.Get(sh.discarded), 0))
		sh.b.Kill()
		sh.b.EndIf()
	}
}

// NotDiscarded returns whether the invocation may still write memory.
func (sh *Shader) NotDiscarded() ir.Value {
	if !sh.deferred {
		return sh.b.Bool(true)
	}
	return sh.b.BinaryImm(ir.OpEq, sh.b.Get(sh.discarded), 0)
}
