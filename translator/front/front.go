// Package front says what a front end does. Each guest language has one in a folder below this,
// and a row in the translator's table of languages.
package front

import (
	"shadercache/translator/contract"
	"shadercache/translator/ir"
)

// An End takes one guest language to the IR. It may keep its memory from one shader to the next.
// Mnemonic, Coherence and Finish are about the shader last lifted.
type End interface {
	// Lift builds s in f. An error is a *contract.Refusal, or else a fault of the front end.
	Lift(f *ir.Func, s *contract.Shader, profile *contract.Profile, options ir.Options) error
	// Mnemonic names the instruction at an offset, or is empty if there is none.
	Mnemonic(offset int) string
	// Coherence says how far the shader counts on its writes being seen.
	Coherence() Coherence
	// Finish adds to a writer's reflection what the IR does not hold.
	Finish(r *contract.Reflection)
	// Disassemble returns the guest's own assembly for s.
	Disassemble(s *contract.Shader) (string, error)
}

// Coherence says which invocations must see a shader's writes while it runs. A target that has
// no fence beyond the workgroup needs to know.
type Coherence uint8

// The values of Coherence, from the strongest need to the weakest.
const (
	DeviceCoherent  Coherence = iota // any invocation, after a fence
	GroupCoherent                    // those of the workgroup, after a fence
	BarrierCoherent                  // those of the workgroup, after a fence that also waits for them
)
