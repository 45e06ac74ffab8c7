package client

import (
	"errors"

	"shadercache/storage/playlog"
	"shadercache/translator/contract"
	"shadercache/translator/contract/console"
)

// A stageSet has a bit for each contract.Stage.
type stageSet uint16

const (
	everyStage stageSet = 1<<16 - 1
	exporting  stageSet = 1<<contract.Vertex | 1<<contract.Domain | 1<<contract.Geometry // those that may be last before the rasteriser
)

// registersOf says which of a key's words a miss records, whether or not a guard has asked yet:
// a translation for the new state may read more of them than the last one did. A run of words
// ends at the first that the emulator does not know.
func registersOf(key console.StateKey) (stages stageSet, words uint32, run bool) {
	switch key {
	case console.KeyDescriptor, console.KeyImageNumber:
		return 0, 0, false
	case console.KeyWorkgroupSize:
		return 1 << contract.Compute, 3, false
	case console.KeyPSInputCntl:
		return 1 << contract.Pixel, 32, false
	case console.KeyColorNumber:
		return 1 << contract.Pixel, 8, false
	case console.KeyPSInputEna, console.KeyPSInputAddr, console.KeyPSInControl, console.KeyBarycCntl,
		console.KeyZFormat, console.KeyColFormat, console.KeyCBShaderMask, console.KeyDBShaderControl:
		return 1 << contract.Pixel, 1, false
	case console.KeyVSOutConfig, console.KeyPosFormat, console.KeyVSOutCntl, console.KeyStrmoutConfig, console.KeyESGSRingItemSize:
		return exporting, 1, false
	case console.KeyStrmoutVtxStride:
		return exporting, 4, false
	case console.KeyNextStage:
		return 1<<contract.Vertex | 1<<contract.Domain, 1, false
	case console.KeyHOSTessLevel:
		return 1 << contract.Hull, 2, false
	case console.KeyLDSBytes, console.KeyShaderStagesEn:
		return exporting | 1<<contract.Hull, 1, false
	case console.KeyPartnerID:
		return 1<<contract.Geometry | 1<<contract.Hull, console.PartnerIDWords, true
	case console.KeyPartnerCode:
		return 1<<contract.Geometry | 1<<contract.Hull, console.MaxPartnerWords, true
	case console.KeyPartnerRsrc2, console.KeyGSInputVertices, console.KeyGSOutPrimType, console.KeyGSMaxVertOut, console.KeyGSInstanceCnt,
		console.KeyNGGSubgrpCntl:
		return 1 << contract.Geometry, 1, false
	case console.KeyLSStride:
		return 1<<contract.Vertex | 1<<contract.Hull, 1, false
	case console.KeyLSHSConfig, console.KeyTFParam:
		return 1<<contract.Hull | 1<<contract.Domain, 1, false
	case console.KeyFetchCount:
		return 1 << contract.Vertex, 1, false
	case console.KeyStepRate:
		return 1 << contract.Vertex, 2, false
	case console.KeyFetchCode:
		return 1 << contract.Vertex, console.MaxFetchWords, true
	case console.KeyFetchAttribute:
		return 1 << contract.Vertex, console.MaxFetchWords / 2, true
	}
	return everyStage, 1, false
}

func observeRegisters(s *console.State, stage contract.Stage, live *console.Live) {
	for key := console.StateKey(0); key.Known(); key++ {
		stages, words, run := registersOf(key)
		for i := uint32(0); i < words && stages>>stage&1 != 0; i++ {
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
