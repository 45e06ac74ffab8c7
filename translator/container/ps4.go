package container

import (
	"shadercache/translator/contract"
	"shadercache/translator/contract/console"
)

const (
	sbMagic     = "Shdr"
	footerMagic = "OrbShdr"
	footerSize  = 28

	// A compiled program starts with `s_mov_b32 vcc_hi, L`, where L leads to the footer.
	programMagic = "\xFF\x03\xEB\xBE"
)

// Kinds of usage slot.
const (
	usageFetchShader   = 0x12
	usageVertexBuffers = 0x17
)

// footerStages is indexed by the footer's type.
var footerStages = [16]contract.Stage{
	contract.Pixel, contract.Vertex, contract.Vertex, contract.Vertex, contract.Compute,
	contract.Geometry, 7: contract.Hull, 8: contract.Domain,
}

// footerNextStages has what follows a vertex shader that runs as ES or LS.
var footerNextStages = [16]contract.Stage{2: contract.Geometry, 3: contract.Hull}

// A ps4Program is code, then usage slots, then a footer.
type ps4Program struct {
	program
	slots []byte // four bytes each: usage, API slot, first register, flags
	end   uint64
}

// slotRegister returns the user SGPR of the first slot of a kind.
func (p *ps4Program) slotRegister(usage byte) (register uint8, ok bool) {
	for slot := p.slots; len(slot) > 0; slot = slot[4:] {
		if slot[0] == usage && slot[2] < 16 {
			return slot[2], true
		}
	}
	return 0, false
}

// linkedFooter returns where the first instruction of the program at start says its footer is.
func linkedFooter(f *fields, start uint64) (footer uint64, ok bool) {
	if !f.has(start, programMagic) {
		return 0, false
	}
	// The link counts eight bytes, so a footer at an odd word comes just after where it leads.
	if footer = start + 8*(f.u32(start+4)+1); f.has(footer+4, footerMagic) {
		footer += 4
	}
	return footer, f.has(footer, footerMagic)
}

func parsePS4Program(f *fields, start, footer uint64) (ps4Program, *contract.Refusal) {
	p := ps4Program{program: program{isa: contract.GCN}, end: footer + footerSize}
	if f.bytes(footer, footerSize) == nil {
		return p, cutShort("PS4 program")
	}
	info := f.u32(footer + 8)
	length, kind := info>>8, info>>2&15
	slotBytes := 4 * f.u8(footer+13)
	tables := slotBytes + 4*f.u8(footer+12)
	switch {
	case footer < start || !f.has(footer, footerMagic):
		return p, damaged(footer, "the PS4 program has no %s footer", footerMagic)
	case length == 0 || length%4 != 0 || length > footer-start:
		return p, damaged(footer+9, "the footer gives %d bytes of code, but %d come before it", length, footer-start)
	case footerStages[kind] == contract.StageUnknown:
		return p, damaged(footer+8, "the footer has the unknown shader type %d", kind)
	}
	p.stage, p.code = footerStages[kind], f.bytes(start, length)
	if next := footerNextStages[kind]; next != contract.StageUnknown {
		p.state.Set(console.KeyNextStage, 0, uint32(next))
	}
	if tables <= footer-start {
		p.slots = f.bytes(footer-tables, slotBytes)
	}
	return p, nil
}

// Types of .sb container.
const (
	sbVertex  = 1
	sbPixel   = 2
	sbCompute = 4
)

// sbRegisters lists the registers that follow PGM_LO and PGM_HI in a stage block.
var sbRegisters = map[uint64][]console.StateKey{
	sbVertex: {console.KeyRsrc1, console.KeyRsrc2, console.KeyVSOutConfig, console.KeyPosFormat, console.KeyVSOutCntl},
	sbPixel: {
		console.KeyRsrc1, console.KeyRsrc2, console.KeyZFormat, console.KeyColFormat, console.KeyPSInputEna,
		console.KeyPSInputAddr, console.KeyPSInControl, console.KeyBarycCntl, console.KeyDBShaderControl,
		console.KeyCBShaderMask,
	},
	sbCompute: {console.KeyRsrc1, console.KeyRsrc2},
}

// isSB reports whether data, which starts with "Shdr", has the rest of a container's header.
func isSB(f *fields) bool {
	return f.u16(4) < 256 && f.u16(6) < 256 && f.u8(8)-1 < 7 && f.u8(9) >= 6
}

const sbStageBlock = 16

func sbProgramAt(f *fields) uint64 { return sbStageBlock + 4*f.u8(9) }

// parseSB reads a PS4 .sb container from its "Shdr" on.
func parseSB(f *fields) (ps4Program, *contract.Refusal) {
	kind, start := f.u8(8), sbProgramAt(f)
	sizes := f.u32(sbStageBlock)
	footer, linked := linkedFooter(f, start)
	if !linked {
		footer = start + max(sizes&(1<<23-1), footerSize) - footerSize
	}
	p, refusal := parsePS4Program(f, start, footer)
	if refusal != nil {
		return p, refusal
	}
	stage := &fields{data: f.data[sbStageBlock:start]}
	for i, key := range sbRegisters[kind] {
		p.state.Set(key, 0, stage.word(16+4*uint64(i)))
	}
	slotBytes := 4 * (sizes >> 24)
	switch kind {
	case sbVertex:
		p.setFetchLayout(stage.bytes(40+slotBytes, 4*stage.u8(36)))
	case sbPixel:
		for i := range min(stage.u8(56), maxPixelInputs) {
			p.setFlat(int(i), uint32(stage.u16(60+slotBytes+2*i)>>10))
		}
	case sbCompute:
		for axis := range uint32(3) {
			p.setRegister(regNumThreadX+axis, stage.word(24+4*uint64(axis)))
		}
	}
	if stage.short {
		return p, damaged(9, "the container's stage block of %d bytes is too short for its contents", len(stage.data))
	}
	return p, nil
}

// setFetchLayout describes the fetch shader that the system would make from the input
// semantics: per vertex, with each V# at the table slot of its semantic.
func (p *ps4Program) setFetchLayout(inputs []byte) {
	_, fetches := p.slotRegister(usageFetchShader)
	table, hasTable := p.slotRegister(usageVertexBuffers)
	if !fetches || !hasTable && len(inputs) > 0 {
		return
	}
	var layout []console.FetchAttribute
	for ; len(inputs) > 0; inputs = inputs[4:] {
		layout = append(layout, console.FetchAttribute{
			Slot: inputs[0], VGPR: inputs[1], Components: inputs[2], TableSGPR: table,
		})
	}
	p.state.SetFetchLayout(layout)
}
