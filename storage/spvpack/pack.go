package spvpack

import (
	"encoding/binary"
	"slices"
)

const (
	opExtInst  = 12
	opFunction = 54
	opDecorate = 71

	hashBits = 10
	// Further back than this, a value is likely to be used again, and its own id repeats better.
	near = 64
)

// layouts has the opcodes that do not start with a type and a result.
var layouts = func() (table [512]layout) {
	for op := range table {
		table[op] = typed
	}
	for _, span := range [][2]int{
		{0, 0}, {2, 6}, {8, 8}, {10, 10}, {14, 17}, {39, 39}, // debug and mode-setting
		{56, 56}, {62, 64}, {99, 99}, // OpFunctionEnd, stores
		{218, 221}, {224, 225}, {228, 228}, // geometry, barriers, OpAtomicStore
		{246, 247}, {249, 257}, {317, 317}, {330, 331}, // control flow, debug
	} {
		for op := span[0]; op <= span[1]; op++ {
			table[op] = onlyOperands
		}
	}
	// Types, labels, strings and imports; and decorations, whose targets rise as results do.
	for _, op := range []int{7, 11, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 32, 33, 71, 72, 248} {
		table[op] = result
	}
	table[opExtInst] = extended
	return table
}()

// Pack appends the packed form of module, which may be any bytes. It allocates only to grow dst.
func (p *Packer) Pack(dst, module []byte) []byte {
	// No word takes more than 8 bytes, so nothing below has to check for room.
	at := len(dst)
	out := slices.Grow(dst, 2*len(module)+2*binary.MaxVarintLen64)
	out = out[:cap(out)]

	// Whatever follows the last whole instruction is copied.
	start := min(4*headerWords, len(module)&^3)
	end := start
	for end+4 <= len(module) {
		size := 4 * int(le.Uint16(module[end+2:]))
		if size == 0 || size > len(module)-end {
			break
		}
		end += size
	}
	at = put(out, put(out, at, uint64(end/4)), uint64(len(module)-end))
	for i := 0; i < start; i += 4 {
		at = put(out, at, uint64(le.Uint32(module[i:])))
	}
	at = p.instructions(out, at, module[start:end])
	return append(out[:at], module[end:]...)
}

func put(out []byte, at int, n uint64) int {
	for ; n >= 0x80; n >>= 7 {
		out[at] = byte(n) | 0x80
		at++
	}
	out[at] = byte(n)
	return at + 1
}

func (p *Packer) instructions(out []byte, at int, code []byte) int {
	*p = Packer{}
	p.global[0], p.global[1] = true, true // small literals
	var last uint32
	defined, inFunctions := 0, false
	for len(code) > 0 {
		s := shape{head: le.Uint32(code)}
		op, inst := s.head&0xFFFF, code[:4*(s.head>>16)]
		code = code[len(inst):]
		if op < uint32(len(layouts)) {
			s.layout = layouts[op]
		}
		for 4*operandsAt[s.layout] > len(inst) {
			s.layout--
		}

		previous := last
		switch s.layout {
		case result:
			last = le.Uint32(inst[4:])
		case extended:
			s.fixed[1], s.fixed[2] = le.Uint32(inst[12:]), le.Uint32(inst[16:])
			fallthrough
		case typed:
			s.fixed[0], last = le.Uint32(inst[4:]), le.Uint32(inst[8:])
		}
		if skip := last - previous - 1; s.layout != onlyOperands && skip != 0 {
			if skip <= longSkip-shortSkip {
				out[at] = byte(skip) + shortSkip - 1
				at++
			} else {
				out[at] = longSkip
				at = put(out, at+1, uint64(skip<<1^uint32(int32(skip)>>31)))
			}
		}
		if !inFunctions {
			if inFunctions = op == opFunction; op < opDecorate && s.layout != onlyOperands {
				p.global[last%uint32(len(p.global))] = true
			}
		}

		slot := &p.slotOf[(s.head+s.fixed[0]<<8+s.fixed[1]<<20+s.fixed[2]<<13)*0x9E3779B1>>(32-hashBits)]
		if p.shapes[*slot%slots] == s {
			out[at] = *slot
			at++
		} else {
			*slot = uint8(defined % slots)
			p.shapes[*slot] = s
			defined++
			out[at] = defineShape
			at = put(out, put(out, at+1, uint64(op)), uint64(s.head>>16<<2|uint32(s.layout)))
			for _, word := range s.fixed[:fixedWords[s.layout]] {
				at = put(out, at, uint64(word))
			}
		}

		operands := inst[4*operandsAt[s.layout]:]
		for ; len(operands) >= 4; operands = operands[4:] {
			// A type, constant or variable keeps its own number, except where it is new.
			word := le.Uint32(operands)
			n, back := uint64(word)<<1, last+ahead-word
			if back < min(word, near) && (word > previous || !p.global[word%uint32(len(p.global))]) {
				n = uint64(back)<<1 | 1
			}
			at = put(out, at, n)
		}
	}
	return at
}
