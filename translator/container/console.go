package container

import (
	"encoding/binary"

	"shadercache/translator/contract"
	"shadercache/translator/contract/console"
)

// A program is a console shader with what its container says of the GPU's state.
type program struct {
	isa   contract.ISA
	stage contract.Stage
	code  []byte
	state console.State
}

func (p *program) shader() contract.Shader {
	return contract.Shader{ISA: p.isa, Stage: p.stage, Code: p.code, State: p.state.Bytes()}
}

// Hardware registers, by their address in words.
const (
	shaderRegisters  = 0x2C00
	contextRegisters = 0xA000

	regPSProgram   = 0x2C08
	regVSProgram   = 0x2C48
	regCSProgram   = 0x2E0C
	regNumThreadX  = 0x2E07
	regPSInputCntl = 0xA191
)

var registerKeys = map[uint32]console.StateKey{
	0x2C0A: console.KeyRsrc1, 0x2C0B: console.KeyRsrc2, // pixel
	0x2C4A: console.KeyRsrc1, 0x2C4B: console.KeyRsrc2, // vertex
	0x2C8A: console.KeyRsrc1, 0x2C8B: console.KeyRsrc2, // the PS5's vertex
	0x2E12: console.KeyRsrc1, 0x2E13: console.KeyRsrc2, // compute
	0xA08F: console.KeyCBShaderMask,
	0xA1B1: console.KeyVSOutConfig,
	0xA1B3: console.KeyPSInputEna,
	0xA1B4: console.KeyPSInputAddr,
	0xA1B6: console.KeyPSInControl,
	0xA1B8: console.KeyBarycCntl,
	0xA1C3: console.KeyPosFormat,
	0xA1C4: console.KeyZFormat,
	0xA1C5: console.KeyColFormat,
	0xA203: console.KeyDBShaderControl,
	0xA207: console.KeyVSOutCntl,
}

// setRegister records a hardware register, if it is one that a translation can depend on.
func (p *program) setRegister(address, value uint32) {
	if key, ok := registerKeys[address]; ok {
		p.state.Set(key, 0, value)
	} else if axis := address - regNumThreadX; axis < 3 {
		p.state.Set(console.KeyWorkgroupSize, axis, value&0xFFFF)
	} else if input := address - regPSInputCntl; input < maxPixelInputs {
		p.state.Set(console.KeyPSInputCntl, input, value)
	}
}

const maxPixelInputs = 32

// setFlat records the one bit of SPI_PS_INPUT_CNTL that does not depend on the vertex shader.
func (p *program) setFlat(input int, flat uint32) {
	const flatShade = 10
	p.state.SetBits(console.KeyPSInputCntl, uint32(input), 1<<flatShade, flat<<flatShade)
}

// fields reads little-endian numbers at offsets that come from the data itself. A read
// past the end gives zero and sets short, so a parser checks once, after a run of reads.
type fields struct {
	data  []byte
	short bool   // a read has failed
	reach uint64 // the end of the furthest read that did not
}

func (f *fields) bytes(at, n uint64) []byte {
	if size := uint64(len(f.data)); at > size || n > size-at {
		f.short = true
		return nil
	}
	f.reach = max(f.reach, at+n)
	return f.data[at : at+n : at+n]
}

func (f *fields) number(at, size uint64) uint64 {
	var word [8]byte
	copy(word[:], f.bytes(at, size))
	return binary.LittleEndian.Uint64(word[:])
}

func (f *fields) u8(at uint64) uint64   { return f.number(at, 1) }
func (f *fields) u16(at uint64) uint64  { return f.number(at, 2) }
func (f *fields) u32(at uint64) uint64  { return f.number(at, 4) }
func (f *fields) u64(at uint64) uint64  { return f.number(at, 8) }
func (f *fields) word(at uint64) uint32 { return uint32(f.u32(at)) }

// has is a question, so it fails no read.
func (f *fields) has(at uint64, text string) bool {
	short := f.short
	found := string(f.bytes(at, uint64(len(text)))) == text
	f.short = short
	return found
}

func damaged(at uint64, format string, args ...any) *contract.Refusal {
	return contract.Refuse(contract.Malformed, int(min(at, 1<<31-1)), "", format, args...)
}

func cutShort(what string) *contract.Refusal {
	return damaged(0, "the %s is cut short: it names bytes past the end of its file", what)
}
