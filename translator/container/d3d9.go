package container

import (
	"bytes"
	"encoding/binary"

	"shadercache/translator/contract"
)

// Direct3D 9 bytecode has no container. It is a version token (minor, major, 0xFFFE or
// 0xFFFF), instructions and comments, and an end token, so only walking it proves it.
const (
	d3d9End     = 0x0000FFFF
	d3d9Comment = 0xFFFE
	d3d9Phase   = 0xFFFD
	d3d9DefB    = 47
	d3d9DefI    = 48
	d3d9Def     = 81

	// An operand's top bit is set and two reserved bits are clear.
	d3d9OperandMask = 0x8000C000
	d3d9Operand     = 0x80000000
)

// d3d9 probes a signature that starts at the major version, one byte into the token.
func (s *search) d3d9(data []byte, at int) (Found, int) {
	start := at - 1
	if start < 0 || data[start] > 4 && data[start] != 0xFF || s.base+int64(start) < s.nextD3D9 {
		return Found{}, at + 1
	}
	code := data[start:min(len(data), start+MaxShaderSize)]
	end, steps, whole := walkD3D9(code)
	if !whole {
		s.nextD3D9 = s.base + int64(start+4*steps)
		// The compiler's constant table proves that it is a shader, though a damaged one.
		if len(code) < 12 || string(code[4:6]) != "\xFE\xFF" || string(code[8:12]) != "CTAB" {
			return Found{}, at + 1
		}
		if s.base+int64(start) > 0 && s.isCompressedD3D9(code) {
			s.sawCompressed = true
			return Found{}, at + 1
		}
		end = min(len(code), 12+4*steps, 256)
		if next := bytes.Index(code[:min(len(code), end+3)], []byte(dxbcMagic)); next >= 0 {
			end = next
		}
	}
	return shaderAt(contract.D3D9, data, start, start+end)
}

func d3d9Stage(code []byte) contract.Stage {
	switch version := string(code[min(len(code), 2):min(len(code), 4)]); version {
	case "\xFE\xFF":
		return contract.Vertex
	case "\xFF\xFF":
		return contract.Pixel
	}
	return contract.StageUnknown
}

// walkD3D9 returns the length of the program at the start of code, if it is whole, and
// how many tokens it read.
func walkD3D9(code []byte) (end, steps int, whole bool) {
	token := func(at int) uint32 {
		if at+4 > len(code) {
			return 1 << 30 // neither an operand nor the end
		}
		return binary.LittleEndian.Uint32(code[at:])
	}
	hasLengths, hasOperands := code[1] >= 2, false
	for at := 4; at+4 <= len(code); steps++ {
		instruction := token(at)
		opcode := instruction & 0xFFFF
		at += 4
		switch {
		case instruction == d3d9End:
			return at, steps, hasOperands
		case instruction>>31 != 0:
			return 0, steps, false
		case opcode == d3d9Comment:
			at += 4 * int(instruction>>16)
			continue
		case opcode > d3d9DefI && opcode < 64, opcode > 96 && opcode != d3d9Phase:
			return 0, steps, false
		}

		operands := 0
		switch opcode {
		case d3d9Def, d3d9DefI:
			operands = 5 // a register and four literals
		case d3d9DefB:
			operands = 2
		default:
			for token(at+4*operands)&d3d9OperandMask == d3d9Operand {
				operands++
			}
			hasOperands = hasOperands || operands > 0
		}
		at, steps = at+4*operands, steps+operands
		if hasLengths && operands != int(instruction>>24&15) {
			return 0, steps, false
		}
	}
	return 0, steps, false
}
