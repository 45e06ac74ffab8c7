package consoletest

import (
	"encoding/binary"
	"slices"
)

// A Slot tells the PS4's system what a shader wants in its user SGPRs.
type Slot struct{ Usage, APISlot, Register, Flags uint8 }

// A Program is a PS4 shader as its compiler lays it out.
type Program struct {
	Type  uint32 // the footer's: 0 pixel, 1 vertex, 4 compute
	Body  []byte // the code after the first instruction, which links to the footer
	Slots []Slot
}

func (p Program) slots() []byte {
	data, _ := binary.Append(nil, binary.LittleEndian, p.Slots)
	return data
}

func (p Program) footerAt() int { return (8 + len(p.Body) + 4*len(p.Slots) + 4 + 15) &^ 7 }

// Code returns the bytes that the shader's id covers.
func (p Program) Code() []byte { return append(Words(0xBEEB03FF, uint32(p.footerAt()/8-1)), p.Body...) }

// Bytes returns the code, filler, slots, one word of masks and the footer.
func (p Program) Bytes() []byte {
	code, tables := p.Code(), append(p.slots(), 0, 0, 0, 0)
	return slices.Concat(code, make([]byte, p.footerAt()-len(code)-len(tables)), tables, []byte("OrbShdr\x07"),
		Words(uint32(len(code))<<8|p.Type<<2|1, uint32(len(p.Slots))<<8|1, 0x1111, 0x2222, 0x3333))
}

// SB wraps the program in a .sb container of the given type. The stage block has the
// registers from RSRC1 on with any counts, then the slots, then the semantics.
func (p Program) SB(kind uint8, registers, semantics []uint32) []byte {
	program := p.Bytes()
	rest := slices.Concat(Words(registers...), p.slots(), Words(semantics...))
	blockSize := uint32(16 + len(rest))
	return slices.Concat(make([]byte, 36), []byte("Shdr"), Words(2<<16|7, blockSize/4<<8|uint32(kind), 0),
		Words(uint32(len(p.Slots))<<24|uint32(len(program)), 0, blockSize, 0xFFFFFFFF), rest, program, []byte("names\x00"))
}

// FPRecord returns one record of an fpPS4 dump.
func FPRecord(register uint32, payload []byte) []byte {
	return append(Words(uint32(len(payload)/4-1)<<16|register), payload...)
}

// An AGC is a PS5 shader.
type AGC struct {
	Type                    uint8 // 0 compute, 1 pixel, 2 vertex
	Code                    []byte
	Context, Shader, Inputs []uint32 // registers are pairs of offset and value
	StagesEnabled, Dispatch uint32
}

// Text returns the bytes that the shader's id covers.
func (a AGC) Text() []byte {
	return slices.Concat(a.Code, Words(0xBF9F0000, 0xBF9F0000), []byte("barefoot"), make([]byte, 40))
}

// ELF returns the shader's file.
func (a AGC) ELF() []byte {
	le := binary.LittleEndian
	text, header := a.Text(), make([]byte, 0x60)
	copy(header, "1234\x18")
	for i, table := range [][]uint32{a.Context, a.Shader, {0x25B, 0, 0x2D5, a.StagesEnabled, a.Dispatch}, a.Inputs} {
		if field := 0x18 + 8*i; len(table) > 0 {
			le.PutUint64(header[field:], uint64(len(header)-field))
			header = append(header, Words(table...)...)
		}
	}
	le.PutUint32(header[0x44:], uint32(len(text)))
	le.PutUint32(header[0x50:], uint32(len(a.Inputs)))
	copy(header[0x5A:], []byte{a.Type, byte(len(a.Context) / 2), byte(len(a.Shader) / 2)})

	file, table := make([]byte, 64), make([]byte, 64)
	for i, section := range [][]byte{text, header, []byte("\x00.shader_text\x00.shader_header\x00.shstrtab\x00")} {
		name := []uint32{1, 14, 29}[i]
		table = append(table, Words(name, 1, 0, 0, 0, 0, uint32(len(file)), 0, uint32(len(section)), 0, 0, 0, 4, 0, 0, 0)...)
		file = append(file, section...)
	}
	copy(file, "\x7FELF\x02\x01\x01")
	copy(file[16:], Words(224<<16|2, 1, 0, 0, 0, 0, uint32(len(file)), 0, 0, 64, 64<<16, 3<<16|4))
	return append(file, table...)
}
