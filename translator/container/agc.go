package container

import (
	"shadercache/translator/contract"
	"shadercache/translator/contract/console"
)

const (
	elfMagic = "\x7FELF"

	// The text of a PS5 shader ends with a trailer.
	trailerMagic = "barefoot"
	trailerSize  = 48
)

// agcStages is indexed by the header's type. A vertex shader has the geometry type. The front
// half of a hull shader is a vertex shader, and both halves of a geometry shader are of that stage.
var agcStages = [...]contract.Stage{
	contract.Compute, contract.Pixel, contract.Vertex, contract.Hull,
	contract.Geometry, contract.Vertex, contract.Geometry, contract.Hull,
}

const agcWholeHull, agcHullFront = 3, 5

// laterStageKeys has the registers that only a hull, domain or geometry shader depends on.
var laterStageKeys = map[uint32]console.StateKey{
	0x2D0A: console.KeyRsrc1, 0x2D0B: console.KeyRsrc2, // hull
	0xA29B: console.KeyGSOutPrimType,
	0xA2AB: console.KeyESGSRingItemSize,
	0xA2CE: console.KeyGSMaxVertOut,
	0xA2D3: console.KeyNGGSubgrpCntl,
	0xA2D6: console.KeyLSHSConfig,
	0xA2DB: console.KeyTFParam,
	0xA2E4: console.KeyGSInstanceCnt,
}

// isAMDELF reports whether data, which starts like an ELF file, is a 64-bit one for an AMD GPU.
func isAMDELF(f *fields) bool {
	const machineAMDGPU = 224
	return f.u8(4) == 2 && f.u8(5) == 1 && f.u16(18) == machineAMDGPU
}

// An elfSection is a run of an ELF file.
type elfSection struct{ at, size uint64 }

// agcSections finds the two sections of a PS5 shader.
func agcSections(f *fields) (header, text elfSection) {
	const entrySize, maxSections = 64, 256
	table, count := f.u64(40), min(f.u16(60), maxSections)
	if len(f.bytes(table, entrySize*count)) == 0 {
		return header, text
	}
	names := f.u64(table + entrySize*min(f.u16(62), count-1) + 24)
	for entry := table; entry < table+entrySize*count; entry += entrySize {
		section := elfSection{f.u64(entry + 24), f.u64(entry + 32)}
		if name := names + f.u32(entry); f.has(name, ".shader_text\x00") {
			text = section
		} else if f.has(name, ".shader_header\x00") {
			header = section
		}
	}
	return header, text
}

// parseAGC reads a PS5 shader from its ELF file. With no refusal and no code, the file is
// some other program for an AMD GPU.
func parseAGC(f *fields) (p program, codeAt uint64, refusal *contract.Refusal) {
	p.isa = contract.RDNA2
	header, text := agcSections(f)
	h := &fields{data: f.bytes(header.at, header.size)}
	code := f.bytes(text.at, text.size)
	size, kind := h.u32(0x44), h.u8(0x5A)
	switch {
	case f.short:
		return p, 0, cutShort("PS5 shader's ELF file")
	case header.size == 0 && text.size == 0:
		return p, 0, nil
	case !h.has(0, "1234") || h.short:
		return p, 0, damaged(header.at, "the PS5 shader has no AGC header")
	case size == 0 || size%4 != 0 || size > text.size:
		return p, 0, damaged(header.at+0x44, "the header gives %d bytes of code, but the text has %d", size, text.size)
	case kind >= uint64(len(agcStages)):
		return p, 0, contract.Refuse(contract.Unsupported, int(header.at+0x5A), "", "AGC shader type %d is not translated", kind)
	}
	p.stage, p.code = agcStages[kind], code[:size]
	p.readAGCHeader(h, kind)
	if h.short {
		return p, 0, damaged(header.at, "a table lies outside the AGC header's %d bytes", header.size)
	}
	return p, text.at, nil
}

func (p *program) readAGCHeader(h *fields, kind uint64) {
	var later console.State
	// An offset counts from its own field, and 0 says that the table is absent.
	table := func(field uint64) (at uint64, present bool) { return field + h.u64(field), h.u64(field) != 0 }
	for _, list := range []struct {
		field, count uint64
		base         uint32
	}{{0x18, h.u8(0x5B), contextRegisters}, {0x20, h.u8(0x5C), shaderRegisters}} {
		for at, present := table(list.field); present && list.count > 0; list.count, at = list.count-1, at+8 {
			p.setRegister(list.base+h.word(at), h.word(at+4))
			if key, ok := laterStageKeys[list.base+h.word(at)]; ok {
				later.Set(key, 0, h.word(at+4))
			}
		}
	}
	var stagesEnabled, dispatchModifier uint32
	specials, hasSpecials := table(0x28)
	if hasSpecials {
		stagesEnabled, dispatchModifier = h.word(specials+12), h.word(specials+16)
	}
	wave := uint32(64)
	setWave := func(known bool, is32 uint32) {
		if known {
			wave >>= is32 & 1
			p.state.Set(console.KeyWaveSize, 0, wave)
		}
	}
	switch {
	case kind == agcHullFront:
		setWave(hasSpecials, stagesEnabled>>21)
		p.state.Set(console.KeyNextStage, 0, uint32(contract.Hull))
	case p.stage == contract.Hull:
		setWave(hasSpecials, stagesEnabled>>21)
		if kind == agcWholeHull {
			p.state.Set(console.KeyLSStride, 0, 0)
		}
	case p.stage == contract.Geometry:
		setWave(hasSpecials, stagesEnabled>>22)
	case p.stage == contract.Compute:
		setWave(hasSpecials, dispatchModifier>>15)
	case p.stage == contract.Pixel:
		control, known := p.state.Get(console.KeyPSInControl, 0)
		setWave(known != 0, control>>15)
		if inputs, present := table(0x30); present {
			for i := range min(h.u32(0x50), maxPixelInputs) {
				p.setFlat(int(i), h.word(inputs+4*i)>>22)
			}
		}
	default:
		setWave(hasSpecials, stagesEnabled>>22)
		const hullEnabled, geometryEnabled = 1 << 2, 1 << 5
		if stagesEnabled&geometryEnabled != 0 {
			p.stage = contract.Geometry
		} else if stagesEnabled&hullEnabled != 0 {
			p.stage = contract.Domain
		}
	}
	if p.stage == contract.Hull || p.stage == contract.Domain || p.stage == contract.Geometry {
		p.state.Merge(&later)
	}
	if words := uint32(h.u16(0x54)); words != 0 {
		p.state.Set(console.KeyScratchBytesPerWave, 0, 4*words*wave)
	}
}
