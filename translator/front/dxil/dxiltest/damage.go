package dxiltest

import (
	"bytes"
	"encoding/binary"
	"math/rand/v2"
	"slices"

	"shadercache/translator/front/dxil/bitcode"
)

// A step is a record, or the start or the end of a block.
type step struct {
	entry    bitcode.Entry
	code     uint64
	operands []uint64
	block    uint32
}

// Damage changes a few numbers in the records of a sound shader. The bitstream stays whole, so that
// the damage reaches what reads the records. With no changes it only drops the abbreviations.
func Damage(rng *rand.Rand, container []byte, changes int) []byte {
	const programHeader, symbols = 24, 14
	start := bytes.LastIndex(container, []byte("BC\xC0\xDE"))
	size := binary.LittleEndian.Uint32(container[start-4:])
	steps := readSteps(container[start:][:size])
	for changes > 0 {
		s := &steps[rng.IntN(len(steps))]
		if len(s.operands) == 0 || s.block == symbols {
			continue
		}
		changes--
		switch at := &s.operands[rng.IntN(len(s.operands))]; rng.IntN(8) {
		case 0:
			s.code = rng.Uint64N(48)
		case 1:
			*at ^= 1 << rng.IntN(34)
		case 2, 3:
			*at = rng.Uint64N(20)
		default:
			*at += rng.Uint64N(9) - 4
		}
	}
	b := NewBits()
	for _, s := range steps {
		switch s.entry {
		case bitcode.Block:
			b.Enter(s.code)
		case bitcode.Record:
			b.Record(s.code, s.operands...)
		case bitcode.End:
			b.End()
		}
	}
	return Container(binary.LittleEndian.Uint32(container[start-programHeader:]), b.Bytes)
}

func readSteps(code []byte) (steps []step) {
	var r bitcode.Reader
	var open []uint32
	r.Reset(code)
	for entry := r.Next(); entry != bitcode.End || len(open) > 0; entry = r.Next() {
		s := step{entry: entry, code: uint64(r.Code)}
		switch entry {
		case bitcode.Block:
			open = append(open, r.Code)
			r.Enter()
		case bitcode.Record:
			s.operands, s.block = slices.Clone(r.Operands), open[len(open)-1]
		case bitcode.End:
			open = open[:len(open)-1]
		}
		steps = append(steps, s)
	}
	return steps
}
