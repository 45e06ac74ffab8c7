// Package amdgpu is the front end for the machine code of both consoles.
package amdgpu

import (
	"shadercache/translator/contract"
	"shadercache/translator/contract/console"
	"shadercache/translator/front"
	"shadercache/translator/front/amdgpu/isa"
	"shadercache/translator/front/amdgpu/lower"
)

// FrontEnd is the front.End for GCN and RDNA2. The zero value is ready to use.
type FrontEnd struct{ lower.Lifter }

// Coherence is that of a barrier, unless the shader reads what another workgroup may write.
func (e *FrontEnd) Coherence() front.Coherence {
	if e.ReadsAcrossGroups() {
		return front.DeviceCoherent
	}
	return front.BarrierCoherent
}

// Disassemble lists s as LLVM does.
func (e *FrontEnd) Disassemble(s *contract.Shader) (string, error) {
	var state console.State
	if err := state.UnmarshalBinary(s.State); err != nil {
		return "", contract.Refuse(contract.Malformed, 0, "", "%v", err)
	}
	waveSize, _ := state.Get(console.KeyWaveSize, 0)
	return isa.Syntax{Gen: lower.Generation(s.ISA), Wave32: waveSize == 32}.Disassemble(s.Code), nil
}
