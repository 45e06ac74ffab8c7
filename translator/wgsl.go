package translator

import (
	"slices"

	"shadercache/translator/back/wgsl"
	"shadercache/translator/contract"
	"shadercache/translator/front/dxbc"
)

// WGSL translates s for WebGPU. The module is valid until the next call. An error is a
// *Refusal, or else a fault of the translator.
func (t *Translator) WGSL(s *contract.Shader) (*wgsl.Module, error) {
	front, err := t.prepare(s, new(wgsl.Profile()))
	if err != nil {
		return nil, err
	}
	var options wgsl.Options
	if front == &t.dxbc {
		options.GroupCoherent = !slices.ContainsFunc(t.dxbc.program.Insts, declaresGloballyCoherent)
	} else if !t.amdgpu.ReadsAcrossGroups() {
		options = wgsl.Options{GroupCoherent: true, BarriersOnly: true}
	}
	module, err := wgsl.Write(&t.current, t.live, options)
	if err != nil {
		return nil, blame(front, err)
	}
	if front == &t.amdgpu {
		t.amdgpu.Finish(&module.Reflection.Reflection)
	}
	return module, nil
}

// Without such a UAV, Direct3D's widest fence reaches no further than the workgroup.
func declaresGloballyCoherent(in dxbc.Inst) bool {
	isUAV := in.Op == dxbc.OpDclUAVTyped || in.Op == dxbc.OpDclUAVRaw || in.Op == dxbc.OpDclUAVStructured
	return isUAV && in.Control(0, 13)&dxbc.GloballyCoherent != 0
}
