package container

import (
	"encoding/binary"

	"shadercache/translator/contract"
	"shadercache/translator/contract/console"
)

// An fpPS4 dump is a list of records: a register's address, its length in words less one,
// and its value. The record of a pointer holds what it points at. The first is the program.

// fpUserData gives, by a stage's program register, its first user data register.
var fpUserData = map[uint64]uint64{regVSProgram: 0x2C4C, regPSProgram: 0x2C0C, regCSProgram: 0x2E40}

const (
	ps4UserData = 16

	// The dump has no addresses for its tables, so they get these.
	fpTableAddress = 0xFFF_0000_0000
	fpTableSpacing = 1 << 20
)

func fpRecord(f *fields, at uint64) (register uint64, payload []byte) {
	return f.u16(at), f.bytes(at+4, 4*(f.u16(at+2)+1))
}

// fpFooter finds the footer, which ends the first record.
func fpFooter(f *fields) (footer uint64, ok bool) {
	if footer, ok = linkedFooter(f, 4); ok {
		return footer, true
	}
	footer = max(4+4*(f.u16(2)+1), footerSize) - footerSize
	return footer, f.has(footer, footerMagic)
}

func isFPDump(f *fields) bool {
	if _, known := fpUserData[f.u16(0)]; !known {
		return false
	}
	_, hasFooter := fpFooter(f)
	return hasFooter || f.has(4, programMagic)
}

// parseFPDump reads a whole dump. The draw has the user data and the tables.
func parseFPDump(f *fields) (p ps4Program, draw *console.Live, refusal *contract.Refusal) {
	footer, _ := fpFooter(f)
	if p, refusal = parsePS4Program(f, 4, footer); refusal != nil {
		return p, nil, refusal
	}
	stage, code := fpRecord(f, 0)
	fetchSGPR, fetches := p.slotRegister(usageFetchShader)
	var tables [ps4UserData][]byte
	draw = &console.Live{UserData: make([]uint32, ps4UserData+1)}
	for at := 4 + uint64(len(code)); at < uint64(len(f.data)) && !f.short; {
		register, payload := fpRecord(f, at)
		switch i := register - fpUserData[stage]; {
		case i >= ps4UserData:
			p.setRegister(uint32(register), f.word(at+4))
		case fetches && i == uint64(fetchSGPR):
			p.state.SetFetchCode(payload)
		case len(payload) > 4:
			tables[i] = payload
			draw.UserData[i], draw.UserData[i+1] = uint32(i*fpTableSpacing), fpTableAddress>>32
		default:
			draw.UserData[i] = f.word(at + 4)
		}
		at += 4 + uint64(len(payload))
	}
	if f.short {
		return p, nil, cutShort("fpPS4 dump")
	}
	draw.UserData = draw.UserData[:ps4UserData]
	draw.Read = func(address uint64) (uint32, bool) {
		i, at := (address-fpTableAddress)/fpTableSpacing, address%fpTableSpacing
		if i >= ps4UserData || at >= uint64(len(tables[i])) {
			return 0, false
		}
		return binary.LittleEndian.Uint32(tables[i][at:]), true
	}
	return p, draw, nil
}
