package translator

import (
	"shadercache/translator/container"
	"shadercache/translator/contract"
	"shadercache/translator/front"
	"shadercache/translator/front/amdgpu"
	d3d9 "shadercache/translator/front/d3d9/lower"
	dxbc "shadercache/translator/front/dxbc/lower"
	dxil "shadercache/translator/front/dxil/lower"
)

// A language is what the translator knows of an instruction set.
type language struct {
	newFrontEnd func() front.End
	quirks      contract.Quirks // applied to every shader
}

// Direct3D does not promise zeros in shared memory, but too many games count on them.
var direct3DQuirks = contract.QuirksOf(contract.ZeroSharedMemory)

var languages = [...]language{
	contract.DXBC:  {func() front.End { return new(dxbc.FrontEnd) }, direct3DQuirks},
	contract.GCN:   {func() front.End { return new(amdgpu.FrontEnd) }, 0},
	contract.RDNA2: {func() front.End { return new(amdgpu.FrontEnd) }, 0},
	contract.DXIL:  {func() front.End { return new(dxil.FrontEnd) }, direct3DQuirks},
	contract.D3D9:  {func() front.End { return new(d3d9.FrontEnd) }, 0},
}

// frontEnd returns the front end for s, which it makes at first use.
func (t *Translator) frontEnd(s *contract.Shader) (front.End, error) {
	if refusal := container.Diagnose(s); refusal != nil {
		return nil, refusal
	}
	if int(s.ISA) >= len(languages) || languages[s.ISA].newFrontEnd == nil {
		return nil, contract.Refuse(contract.Unsupported, 0, "", "%v shaders are not translated", s.ISA)
	}
	if t.frontEnds[s.ISA] == nil {
		t.frontEnds[s.ISA] = languages[s.ISA].newFrontEnd()
	}
	return t.frontEnds[s.ISA], nil
}
