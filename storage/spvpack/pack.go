package spvpack

import (
	"encoding/binary"
	"math"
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
	out := slices.Grow(dst, 2*len(module)+2*binary.MaxVarintLen64)
	out = out[:cap(out)]
	start, end := min(4*headerWords, len(module)&^3), len(module)&^3
	for {
		at := put(out, put(out, len(dst), uint64(end/4)), uint64(len(module)-end))
		for i := 0; i < start; i += 4 {
			at = put(out, at, uint64(le.Uint32(module[i:])))
		}
		at, left := p.instructions(out, at, module[start:end])
		if left == 0 {
			return append(out[:at], module[end:]...)
		}
		// Whatever follows the last whole instruction is copied, which changes the counts.
		end -= left
	}
}

func put(out []byte, at int, n uint64) int {
	for ; n >= 0x80; n >>= 7 {
		out[at] = byte(n) | 0x80
		at++
	}
	out[at] = byte(n)
	return at + 1
}

// instructions returns where its output ends, and how much of the code is no instruction.
func (p *Packer) instructions(out []byte, at int, code []byte) (end, left int) {
	p.keys, p.slotOf = [slots]shapeKey{}, [len(p.slotOf)]uint8{}
	p.global = [len(p.global)]bool{0: true, 1: true} // small literals
	var last uint32
	defined, inFunctions := 0, false
	for len(code) >= 4 {
		head := le.Uint32(code)
		op, size := head&0xFFFF, 4*int(head>>16)
		if size == 0 || size > len(code) {
			break
		}
		kind := onlyOperands
		if op < uint32(len(layouts)) {
			kind = layouts[op]
		}
		for size < 4*operandsAt[kind%layoutCount] {
			kind--
		}

		previous, key := last, shapeKey{headAndType: uint64(head)}
		switch kind {
		case extended:
			key.instruction = le.Uint64(code[12:])
			fallthrough
		case typed:
			key.headAndType, last = le.Uint64(code), le.Uint32(code[8:])
		case result:
			last = le.Uint32(code[4:])
		default:
			previous-- // so that nothing is skipped
		}
		if skip := last - previous - 1; skip <= longSkip-shortSkip {
			out[at] = byte(skip) + shortSkip - 1
			at += int(min(skip, 1))
		} else {
			out[at] = longSkip
			at = put(out, at+1, uint64(skip<<1^uint32(int32(skip)>>31)))
		}
		if kind == onlyOperands {
			previous = last
		}
		if !inFunctions {
			if inFunctions = op == opFunction; op < opDecorate && kind != onlyOperands {
				p.global[last%uint32(len(p.global))] = true
			}
		}

		slot := &p.slotOf[key.hash()]
		if known := &p.keys[*slot%slots]; known.headAndType == key.headAndType && known.instruction == key.instruction {
			out[at] = *slot
			at++
		} else {
			*slot = uint8(defined % slots)
			p.keys[*slot%slots] = key
			defined++
			at = key.define(out, at, kind)
		}
		for i := 4 * operandsAt[kind%layoutCount]; i < size; i += 4 {
			// A type, constant or variable keeps its own number, except where it is new.
			word := le.Uint32(code[i : i+4])
			if back := last + ahead - word; back < near && back < word && (word > previous || !p.global[word%uint32(len(p.global))]) {
				out[at] = byte(back<<1 | 1)
				at++
			} else {
				at = put(out, at, uint64(word)<<1)
			}
		}
		code = code[size:]
	}
	return at, len(code)
}

// A shapeKey is a shape in the form that is quickest to compare. Its layout follows from its head.
type shapeKey struct {
	headAndType uint64
	instruction uint64 // of an extended set
}

func (k shapeKey) hash() uint32 {
	return (uint32(k.headAndType) + uint32(k.headAndType>>32)<<8 + uint32(k.instruction)<<20 + uint32(k.instruction>>32)<<13) * 0x9E3779B1 >> (32 - hashBits)
}

func (k shapeKey) define(out []byte, at int, kind layout) int {
	head := uint32(k.headAndType)
	out[at] = defineShape
	at = put(out, put(out, at+1, uint64(head&0xFFFF)), uint64(head>>16<<2|uint32(kind)))
	fixed := [...]uint64{k.headAndType >> 32, k.instruction & math.MaxUint32, k.instruction >> 32}
	for _, word := range fixed[:fixedWords[kind]] {
		at = put(out, at, word)
	}
	return at
}
