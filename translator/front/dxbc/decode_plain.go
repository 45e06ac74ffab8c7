package dxbc

import "encoding/binary"

// Most instructions are a token and plain operands: a token with up to two literal indices,
// or with immediate words. This file reads those, in functions that call no others and so
// keep their values in registers. All else, and every fault, is left to the reader.

const (
	// maxOperands is the most that any instruction has.
	maxOperands = 8
	// longestPlain bounds the words of an instruction that is read here.
	longestPlain = 1<<5 - 1
)

// A window shows the words from the start of an instruction on, so that reading them takes
// no bounds check.
type window [4 * (longestPlain + 2 + len(Operand{}.Values))]byte

// plainRun decodes instructions for as long as they are plain and there is room for them,
// and returns where it stopped.
func (p *Program) plainRun(at, end int) int {
	for at+len(window{}) <= len(p.data) && len(p.Insts) < min(cap(p.Insts), MaxInstructions) && len(p.operands)+maxOperands <= cap(p.operands) {
		tokens := (*window)(p.data[at:])
		token := binary.LittleEndian.Uint32(tokens[:])
		count, length := plainOperandCounts[token&0x7ff], token>>24 // with the extended bit
		first, next := len(p.operands), at+4*int(length)
		if count > maxOperands || length > longestPlain || next > end ||
			plainOperands(p.operands[first:first+int(count)], tokens) != length {
			break
		}
		p.operands, p.Insts = p.operands[:first+int(count)], p.Insts[:len(p.Insts)+1]
		in := &p.Insts[len(p.Insts)-1]
		*in = Inst{}
		in.Offset, in.Token, in.Op, in.operands, in.firstOperand = uint32(at), token, Opcode(token&0x7ff), count, uint32(first)
		at = next
	}
	return at
}

// plainOperands returns the number of words up to the end of the operands, which is more than
// longestPlain if they are not plain.
func plainOperands(operands []Operand, tokens *window) (at uint32) {
	at = 1
	for i := range operands {
		if at > longestPlain {
			break
		}
		o, words := &operands[i], (*[5 * 4]byte)(tokens[4*uint(at):])
		token := binary.LittleEndian.Uint32(words[:])
		*o = Operand{}
		if token>>22 != 0 {
			// Of the extensions, only a negation or an absolute value is plain.
			extension := binary.LittleEndian.Uint32(words[4:])
			if token>>22 != extendedBit>>22 || extension&^0xc0 != 1 {
				return longestPlain + 1
			}
			o.Modifier, words, at = Modifier(extension>>6), (*[5 * 4]byte)(tokens[4*uint(at)+4:]), at+1
		}
		values := plainValueCounts[token>>8&0x3ff0|token&0xf]
		keep := &firstWords[values&7]
		low, high := binary.LittleEndian.Uint64(words[4:])&keep[0], binary.LittleEndian.Uint64(words[12:])&keep[1]
		o.Values[0], o.Values[1], o.Values[2], o.Values[3] = uint32(low), uint32(low>>32), uint32(high), uint32(high>>32)
		o.Lanes, o.File, o.Indices = lanesByToken[token%uint32(len(lanesByToken))], File(token>>12), uint8(token>>20&3)
		at += 1 + uint32(values)
	}
	return at
}

// firstWords has masks that keep the first n of four words.
var firstWords = [8][2]uint64{1: {1<<32 - 1}, 2: {1<<64 - 1}, 3: {1<<64 - 1, 1<<32 - 1}, 4: {1<<64 - 1, 1<<64 - 1}}

// plainOperandCounts is more than maxOperands for an opcode that is never plain.
var plainOperandCounts = func() (counts [1 << 11]uint8) {
	for i := range counts {
		op := Opcode(i)
		if counts[i] = uint8(op.Info().Operands); op.Info().Name == "" || op.Info().Words > 0 || op.Info().Form == BindingDeclaration || op == OpCustomData || op == OpFcall {
			counts[i] = maxOperands + 1
		}
	}
	return counts
}()

// plainValueCounts says how many words follow a token, by its index count, its file and its
// low four bits. It is longestPlain for an operand that is not plain.
var plainValueCounts = func() (counts [1 << 14]uint8) {
	for i := range counts {
		lanes, file, indices := &lanesByToken[i&0xf], File(i>>4), uint8(i>>12)
		switch {
		case lanes.defined && file == Immediate32 && indices == 0 && lanes.Components > 0:
			counts[i] = lanes.Components
		case lanes.defined && file < FileCount && file != Immediate32 && file != Immediate64:
			counts[i] = indices
		default:
			counts[i] = longestPlain
		}
	}
	return counts
}()
