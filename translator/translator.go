// Package translator turns guest shaders into SPIR-V and reflection. It does no I/O and
// starts no goroutines, and its output is the same on every machine.
package translator

import "shadercache/translator/contract"

// A Refusal says why a shader was not translated.
type Refusal = contract.Refusal

// A Result is a translated shader.
type Result struct {
	SPIRV      []byte
	Reflection contract.Reflection
}

// A Translator reuses its buffers from one shader to the next, so each goroutine keeps
// its own. The zero value is ready to use.
type Translator struct {
	// Unoptimized turns off folding and value numbering, to tell their faults from others.
	Unoptimized bool
}

// Translate returns the module for s, which is valid until the next call. An error is a
// *Refusal, or else a fault of the translator.
func (t *Translator) Translate(s *contract.Shader, _ *contract.Profile) (*Result, error) {
	return nil, noFrontEnd(s.ISA)
}

// IR returns the text form of the program that Translate would write as SPIR-V.
func (t *Translator) IR(s *contract.Shader, _ *contract.Profile) (string, error) {
	return "", noFrontEnd(s.ISA)
}

// Disassemble returns the guest's own assembly for s.
func Disassemble(s *contract.Shader) (string, error) {
	return "", noFrontEnd(s.ISA)
}

func noFrontEnd(isa contract.ISA) error {
	return contract.Refuse(contract.Unsupported, 0, "", "%v shaders are not translated", isa)
}
