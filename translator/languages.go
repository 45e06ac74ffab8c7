package translator

import (
	"shadercache/translator/container"
	"shadercache/translator/contract"
	"shadercache/translator/front"
	"shadercache/translator/front/amdgpu"
	dxbc "shadercache/translator/front/dxbc/lower"
	dxil "shadercache/translator/front/dxil/lower"
)

// A language is what the translator knows of an instruction set.
type language struct {
	name        string
	newFrontEnd func() front.End // nil if the language is recognised only to be refused
	quirks      contract.Quirks  // applied to every shader
}

// Direct3D does not promise zeros in shared memory, but too many games count on them.
var direct3DQuirks = contract.QuirksOf(contract.ZeroSharedMemory)

var languages = [...]language{
	contract.DXBC: {"DXBC", func() front.End { return new(dxbc.FrontEnd) }, direct3DQuirks},

	contract.GCN:   {"PS4 code", func() front.End { return new(amdgpu.FrontEnd) }, 0},
	contract.RDNA2: {"PS5 code", func() front.End { return new(amdgpu.FrontEnd) }, 0},

	contract.DXIL: {"DXIL", func() front.End { return new(dxil.FrontEnd) }, direct3DQuirks},

	contract.D3D9: {"Direct3D 9 bytecode (Shader Model 1 to 3)", nil, 0},
}

// frontEnd returns the front end for s, which it makes at first use.
func (t *Translator) frontEnd(s *contract.Shader) (front.End, error) {
	if refusal := container.Diagnose(s); refusal != nil {
		return nil, refusal
	}
	if int(s.ISA) >= len(languages) {
		return nil, contract.Refuse(contract.Unsupported, 0, "", "%v shaders are not translated", s.ISA)
	}
	language := &languages[s.ISA]
	if language.newFrontEnd == nil {
		return nil, contract.Refuse(contract.Unsupported, 0, "", "%s is not translated", language.name)
	}
	if t.frontEnds[s.ISA] == nil {
		t.frontEnds[s.ISA] = language.newFrontEnd()
	}
	return t.frontEnds[s.ISA], nil
}
