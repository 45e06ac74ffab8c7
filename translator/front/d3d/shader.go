// Package d3d is what Direct3D's front ends share: resources and their bindings, signatures,
// the rules of each stage, and Direct3D's arithmetic. It works on IR values and plain
// descriptions, and knows nothing of how a shader model encodes them.
//
// A front end starts a builder, fills in its Info, and starts a [Shader] on it. It declares
// resources and signatures, lowers the code, and calls [Shader.End] wherever the invocation ends
// and [Shader.Finish] once. Whatever the shader does wrong panics with a *contract.Refusal, which
// the front end turns into an error with [CatchRefusal], so that no single read needs a check.
package d3d

import (
	"shadercache/translator/contract"
	"shadercache/translator/ir"
)

// A Cursor knows which of the guest's instructions is being lowered.
type Cursor interface {
	// Current returns its offset and mnemonic. The mnemonic is empty if there is none.
	Current() (offset int, mnemonic string)
}

// A Shader is the state of one translation. It keeps its memory from one shader to the next.
type Shader struct {
	b       *ir.Builder
	profile *contract.Profile
	cursor  Cursor
	stage   contract.Stage

	semanticByText map[string]string

	resources
	inputs
	outputs
	discards
	meshOutputs
}

// Start begins a shader in a builder that has just been started.
func (sh *Shader) Start(b *ir.Builder, isa contract.ISA, stage contract.Stage, profile *contract.Profile, cursor Cursor) {
	b.Info.ISA, b.Info.Stage, b.Info.FlushDenormals = isa, stage, true
	sh.b, sh.profile, sh.cursor, sh.stage = b, profile, cursor, stage
	sh.resources.reset()
	sh.inputs = inputs{}
	sh.outputs.reset(b)
	sh.discards = discards{discarded: b.NewVars(1)}
}

// End writes the outputs and ends the invocation, on the path that is being lowered.
func (sh *Shader) End() {
	if !sh.b.Reachable() {
		return
	}
	sh.killIfDiscarded()
	if sh.stage != contract.Geometry {
		sh.flush(0, ir.None)
	}
	sh.b.Return()
}

// Finish completes the IR.
func (sh *Shader) Finish() error {
	sh.markCoherent()
	return sh.b.Finish()
}

// CatchRefusal, when deferred, turns a refusal into an error.
func CatchRefusal(err *error) {
	switch stop := recover().(type) {
	case nil:
	case *contract.Refusal:
		*err = stop
	default:
		panic(stop)
	}
}

// Refuse stops the translation and blames the current instruction.
func (sh *Shader) Refuse(kind contract.RefusalKind, format string, args ...any) {
	offset, mnemonic := sh.cursor.Current()
	panic(contract.Refuse(kind, offset, mnemonic, format, args...))
}

// Malformed refuses a shader that breaks Direct3D's rules.
func (sh *Shader) Malformed(format string, args ...any) {
	sh.Refuse(contract.Malformed, format, args...)
}

// OnlyIn refuses a shader of any other stage.
func (sh *Shader) OnlyIn(stage contract.Stage) {
	if sh.stage != stage {
		sh.Malformed("only a %v shader may use this", stage)
	}
}

// InRange returns a value, or refuses the shader if that is outside its range.
func (sh *Shader) InRange(what string, value, least, most uint32) uint32 {
	if value < least || value > most {
		sh.Malformed("%s must be from %d to %d", what, least, most)
	}
	return value
}

// MayComputePosition reports whether the stage comes before the rasteriser.
func (sh *Shader) MayComputePosition() bool {
	return sh.stage != contract.Pixel && sh.stage != contract.Compute && sh.stage != contract.Amplification
}
