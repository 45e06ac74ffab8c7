package consoletest

import (
	"fmt"
	"strconv"
	"strings"
	"sync"

	"shadercache/translator/front/amdgpu/isa"
)

// A Line is an instruction of a source, with its operands numbered as in a VOP3 source field.
type Line struct {
	Mnemonic string
	Operands []isa.Operand
	Literal  uint32 // or the offset of a memory instruction
	Target   int    // of a branch: the number of its line
}

var namedOperands = map[string]isa.Operand{
	"vcc": isa.VCC, "vcc_lo": isa.VCC, "vcc_hi": isa.VCC + 1, "m0": isa.M0, "exec": isa.Exec, "exec_lo": isa.Exec,
}

// Parse reads a small part of LLVM's syntax, with lines parted by semicolons too: scalar and
// vector arithmetic, branches to labels, s_load, DS, and buffer accesses with offen. It panics on
// anything else.
func Parse(source string) (lines []Line) {
	labels, targets := map[string]int{}, map[int]string{}
	for text := range strings.FieldsFuncSeq(source, func(r rune) bool { return r == ';' || r == '\n' }) {
		words := strings.FieldsFunc(text, func(r rune) bool { return r == ' ' || r == ',' || r == '\t' })
		for len(words) > 0 && strings.HasSuffix(words[0], ":") {
			labels[strings.TrimSuffix(words[0], ":")] = len(lines)
			words = words[1:]
		}
		if len(words) == 0 {
			continue
		}
		line := Line{Mnemonic: strings.TrimSuffix(words[0], "_e64")}
		for _, word := range words[1:] {
			if strings.Contains(line.Mnemonic, "branch") {
				targets[len(lines)] = word
			} else {
				line.add(word)
			}
		}
		lines = append(lines, line)
	}
	for i, label := range targets {
		target, found := labels[label]
		if !found {
			panic("no label " + label)
		}
		lines[i].Target = target
	}
	return lines
}

func (l *Line) add(word string) {
	number := func(text string) int64 {
		text, _, _ = strings.Cut(strings.TrimPrefix(text, "["), ":")
		n, err := strconv.ParseInt(text, 0, 64)
		if err != nil {
			panic(fmt.Sprintf("%s: %v", l.Mnemonic, err))
		}
		return n
	}
	o, named := namedOperands[word]
	switch offset, isOffset := strings.CutPrefix(word, "offset:"); {
	case word == "offen":
		return
	case isOffset:
		l.Literal = uint32(number(offset))
		return
	case named:
	case word[0] == 's':
		o = isa.Operand(number(word[1:]))
	case word[0] == 'v':
		o = isa.V0 + isa.Operand(number(word[1:]))
	case number(word) == -1:
		o = isa.MinusOne
	case uint64(number(word)) <= 64:
		o = isa.Zero + isa.Operand(number(word))
	default:
		o, l.Literal = isa.Literal, uint32(number(word))
	}
	l.Operands = append(l.Operands, o)
}

var opsByName = sync.OnceValue(func() (index [2]map[string]*isa.Op) {
	for gen := range isa.Generation(len(index)) {
		index[gen] = map[string]*isa.Op{}
		for _, op := range isa.Ops() {
			if op.In(gen) {
				index[gen][op.Name] = op
			}
		}
	}
	return index
})

// Encode is Assemble for what Parse reads, with no outside tool. Vector arithmetic becomes VOP3, if it can.
func Encode(target Target, lines []Line) []byte {
	gen := isa.GenerationOf(target.ISA)
	var words []uint32
	starts := make([]int, len(lines))
	for i := range lines {
		starts[i] = len(words)
		words = append(words, lines[i].encode(gen)...)
	}
	for i, line := range lines {
		if strings.Contains(line.Mnemonic, "branch") {
			words[starts[i]] |= uint32(uint16(starts[line.Target] - starts[i] - 1))
		}
	}
	return Words(words...)
}

func (l *Line) encode(gen isa.Generation) []uint32 {
	op := opsByName()[gen][l.Mnemonic]
	if op == nil {
		panic("no instruction " + l.Mnemonic)
	}
	var o [4]uint32
	for i, operand := range l.Operands {
		o[i] = uint32(operand)
	}
	code, rdna := uint32(op.Codes[gen]), uint32(gen)
	scalar := func(word uint32) []uint32 {
		if o[0] == uint32(isa.Literal) || o[1] == uint32(isa.Literal) || o[2] == uint32(isa.Literal) {
			return []uint32{word, l.Literal}
		}
		return []uint32{word}
	}
	switch op.Family {
	case isa.SOP2:
		return scalar(0x80000000 | code<<23 | o[0]<<16 | o[2]<<8 | o[1])
	case isa.SOP1:
		return scalar(0xbe800000 | o[0]<<16 | code<<8 | o[1])
	case isa.SOPC:
		return scalar(0xbf000000 | code<<16 | o[1]<<8 | o[0])
	case isa.SOPP:
		return []uint32{0xbf800000 | code<<16}
	case isa.SMEM:
		offset := o[2] - uint32(isa.Zero)
		if gen == isa.GCN {
			return []uint32{0xc0000100 | code<<22 | o[0]<<15 | o[1]/2<<9 | offset}
		}
		return []uint32{0xf4000000 | code<<18 | o[0]<<6 | o[1]/2, uint32(isa.Null)<<25 | offset}
	case isa.VALU:
		if op.Does == isa.Swap {
			return []uint32{0x7e000000 | o[0]&0xff<<17 | code&0x7f<<9 | o[1]}
		}
		return []uint32{(0x34+rdna)<<26 | code<<(17-rdna) | o[0]&0xff, o[3]<<18 | o[2]<<9 | o[1]}
	case isa.DS:
		if op.Does == isa.Store || op.Does == isa.Atomic {
			return []uint32{0xd8000000 | code<<18 | l.Literal, o[1]&0xff<<8 | o[0]&0xff}
		}
		return []uint32{0xd8000000 | code<<18 | l.Literal, o[0]&0xff<<24 | o[1]&0xff}
	case isa.MUBUF:
		return []uint32{0xe0001000 | code<<18 | l.Literal, o[3]<<24 | o[2]/4<<16 | o[0]&0xff<<8 | o[1]&0xff}
	}
	panic("no encoding of " + l.Mnemonic)
}
