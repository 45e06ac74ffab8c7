package translator

import (
	"shadercache/translator/back/wgsl"
	"shadercache/translator/contract"
	"shadercache/translator/front"
)

// WGSL translates s for WebGPU. The module is valid until the next call. An error is a
// *Refusal, or else a fault of the translator.
func (t *Translator) WGSL(s *contract.Shader) (*wgsl.Module, error) {
	end, err := t.prepare(s, new(wgsl.Profile()), toWGSL)
	if err != nil {
		return nil, err
	}
	coherence := end.Coherence()
	options := wgsl.Options{GroupCoherent: coherence != front.DeviceCoherent, BarriersOnly: coherence == front.BarrierCoherent}
	module, err := wgsl.Write(&t.current, t.live, options)
	if err != nil {
		return nil, blame(end, err)
	}
	end.Finish(&module.Reflection.Reflection)
	return module, nil
}
