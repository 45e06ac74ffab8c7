package translator

import (
	"shadercache/translator/contract"
	"shadercache/translator/contract/console"
	amdgpu "shadercache/translator/front/amdgpu/isa"
	"shadercache/translator/front/amdgpu/lower"
	"shadercache/translator/ir"
)

// amdgpuFrontEnd serves both consoles.
type amdgpuFrontEnd struct{ lower.Lifter }

func (e *amdgpuFrontEnd) lift(f *ir.Func, s *contract.Shader, profile *contract.Profile, options ir.Options) error {
	return e.Lift(f, s, profile, options)
}

func (e *amdgpuFrontEnd) mnemonic(offset int) string { return e.Mnemonic(offset) }

func (e *amdgpuFrontEnd) disassemble(s *contract.Shader) (string, error) {
	var state console.State
	if err := state.UnmarshalBinary(s.State); err != nil {
		return "", contract.Refuse(contract.Malformed, 0, "", "%v", err)
	}
	waveSize, _ := state.Get(console.KeyWaveSize, 0)
	return amdgpu.Syntax{Gen: lower.Generation(s.ISA), Wave32: waveSize == 32}.Disassemble(s.Code), nil
}
