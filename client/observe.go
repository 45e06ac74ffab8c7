package client

import (
	"errors"

	"shadercache/storage/playlog"
	"shadercache/translator/contract"
	"shadercache/translator/contract/console"
)

// registersOf says which of a key's words a miss records, whether or not a guard has asked yet:
// a translation for the new state may read more of them than the last one did. The stage is
// unknown for all stages. A run of words ends at the first that the emulator does not know.
func registersOf(key console.StateKey) (stage contract.Stage, words uint32, run bool) {
	switch key {
	case console.KeyDescriptor, console.KeyImageNumber:
		return contract.StageUnknown, 0, false
	case console.KeyWorkgroupSize:
		return contract.Compute, 3, false
	case console.KeyPSInputCntl:
		return contract.Pixel, 32, false
	case console.KeyColorNumber:
		return contract.Pixel, 8, false
	case console.KeyPSInputEna, console.KeyPSInputAddr, console.KeyPSInControl, console.KeyBarycCntl,
		console.KeyZFormat, console.KeyColFormat, console.KeyCBShaderMask, console.KeyDBShaderControl:
		return contract.Pixel, 1, false
	case console.KeyVSOutConfig, console.KeyPosFormat, console.KeyVSOutCntl, console.KeyFetchCount:
		return contract.Vertex, 1, false
	case console.KeyStepRate:
		return contract.Vertex, 2, false
	case console.KeyFetchCode:
		return contract.Vertex, console.MaxFetchWords, true
	case console.KeyFetchAttribute:
		return contract.Vertex, console.MaxFetchWords / 2, true
	}
	return contract.StageUnknown, 1, false
}

func observeRegisters(s *console.State, stage contract.Stage, live *console.Live) {
	for key := console.StateKey(0); key.Known(); key++ {
		only, words, run := registersOf(key)
		for i := uint32(0); i < words && (only == contract.StageUnknown || only == stage); i++ {
			value, known := live.State.Get(key, i)
			if s.SetBits(key, i, known, value); run && known == 0 {
				break
			}
		}
	}
}

// observe returns what a hit's entry assumes. For a miss it returns what a new entry has to fit,
// and the record, but for its code. A nil cache misses.
func (c *Cache) observe(q Query) ([]console.Fact, *playlog.Miss) {
	m := &playlog.Miss{ID: q.Shader, Shader: contract.Shader{ISA: q.ISA, Stage: q.Stage}}
	m.Reason = playlog.Reason(NotFound)
	var state console.State
	if c != nil {
		entry, err := c.Lookup(q)
		miss, missed := errors.AsType[*Miss](err)
		if !missed {
			state = entry.Reflection.Plan().Assumed()
			return state.Facts(), nil
		}
		m.Reason = playlog.Reason(miss.Reason)
		if miss.Reason == OverLimit {
			m.Reason, m.Index = playlog.OverLimit, uint16(miss.Excess.Limit)
		}
		if mismatch, ok := errors.AsType[*console.Mismatch](miss); ok {
			if mismatch.Unknown {
				m.Reason = playlog.StateUnknown
			}
			if m.Key = mismatch.Guard.Key; !m.Key.OfExpression() {
				m.Index = uint16(mismatch.Guard.Index)
			}
		}
		for _, r := range c.reflections(q.Shader) {
			if q.Live != nil && q.admits(r) {
				m.ISA, m.Stage = r.ISA, r.Stage
				r.Plan().Observe(&state, q.Live)
			}
		}
	}
	if q.Live != nil {
		observeRegisters(&state, m.Stage, q.Live)
	}
	m.State = state.Bytes()
	return state.Facts(), m
}
