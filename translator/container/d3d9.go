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
	d3d9Nop     = 0
	d3d9DefB    = 47
	d3d9DefI    = 48
	d3d9Def     = 81

	d3d9MaxLength = 15 // of an instruction's operands, in tokens

	// An operand's top bit is set and two reserved bits are clear.
	d3d9OperandMask = 0x8000C000
	d3d9Operand     = 0x80000000
)

// A program is a shader, even a damaged one, if this many of its operands are in good order. No
// compressor or picture leaves as many, and few files but a shader start with the smaller number.
const (
	provingOperands        = longestUnmoved / 4
	provingOperandsAtStart = 4
)

// d3d9 probes a signature that starts at the major version, one byte into the token.
func (s *search) d3d9(data []byte, at int) (Found, int) {
	start := at - 1
	position := s.base + int64(start)
	if start < 0 || !startsD3D9(data[start:]) || position < s.nextD3D9 {
		return Found{}, at + 1
	}
	code := data[start:min(len(data), start+MaxShaderSize)]
	walk := walkD3D9(code)
	isSound := walk.whole && s.program.Decode(code[:walk.end]) == nil
	s.nextD3D9 = position + 4*int64(walk.steps)

	var isShader bool
	switch {
	case !hasConstantTable(code):
		isShader = isSound || walk.operands >= provingOperands || position == 0 && (walk.whole || walk.operands >= provingOperandsAtStart)
	case position == 0:
		isShader = true
	case walk.whole && tableHasMoved(code[:walk.end]), !walk.whole && s.isCompressedD3D9(code):
		s.sawCompressed = true
	default:
		isShader = true
	}
	if !isShader {
		return Found{}, at + 1
	}
	if !walk.whole {
		walk.end = nextShader(code, walk.end)
	}
	return shaderAt(contract.D3D9, data, start, start+walk.end)
}

// startsD3D9 reports whether data starts with a version token.
func startsD3D9(data []byte) bool {
	if len(data) < 4 {
		return false
	}
	minor, major := data[0], data[1]
	return (minor <= 4 || minor == 0xFF) && major >= 1 && major <= 3 && d3d9Stage(data) != contract.StageUnknown
}

// Compilers put a constant table in a comment after the version token. Its header has that token again.
const (
	constantTableTag = "CTAB"
	tableAt          = 12
	tableCreatorAt   = tableAt + 4
	tableVersionAt   = tableAt + 8
	tableTargetAt    = tableAt + 24
	tableHeaderSize  = 28
)

func hasConstantTable(code []byte) bool {
	return len(code) >= tableAt && string(code[4:6]) == "\xFE\xFF" && string(code[8:tableAt]) == constantTableTag
}

// nextShader returns where another shader starts inside a damaged one, or else the given end.
func nextShader(code []byte, end int) int {
	for at := 4; at < end; at++ {
		isOwnVersion := at == tableVersionAt && hasConstantTable(code)
		if !isOwnVersion && startsD3D9(code[at:]) || bytes.HasPrefix(code[at:], []byte(dxbcMagic)) {
			return at
		}
	}
	return end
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

// A d3d9Walk is how far some bytes have the shape of a program.
type d3d9Walk struct {
	whole    bool
	end      int // just past the end token, or else past the instruction that is at fault
	steps    int // tokens read, which leaves out the bodies of comments
	operands int // of the instructions that are in good order, without literals
}

func walkD3D9(code []byte) (w d3d9Walk) {
	token := func(at int) uint32 {
		if at+4 > len(code) {
			return 1 << 30 // neither an operand nor the end
		}
		return binary.LittleEndian.Uint32(code[at:])
	}
	isOperand := func(at int) bool { return token(at)&d3d9OperandMask == d3d9Operand && !startsD3D9(code[at:]) }
	hasLengths := code[1] >= 2
	for at := 4; at+4 <= len(code); w.steps++ {
		instruction := token(at)
		opcode := instruction & 0xFFFF
		at += 4
		w.end = at
		switch {
		case instruction == d3d9End:
			w.whole = w.operands > 0
			return w
		case instruction>>31 != 0:
			return w
		case opcode == d3d9Comment:
			at += 4 * int(instruction>>16)
			continue
		case opcode > d3d9DefI && opcode < 64, opcode > 96 && opcode != d3d9Phase:
			return w
		}

		operands, literals := 0, 0
		switch opcode {
		case d3d9Def, d3d9DefI:
			literals = 5 // with their register
		case d3d9DefB:
			literals = 2
		default:
			for isOperand(at + 4*operands) {
				operands++
			}
		}
		length := operands + literals
		at += 4 * length
		w.steps += length
		if length > d3d9MaxLength || opcode == d3d9Nop && length > 0 || hasLengths && length != int(instruction>>24&15) {
			w.end = min(len(code), at+4*d3d9MaxLength)
			return w
		}
		w.operands += operands
	}
	w.end = len(code)
	return w
}
