package bitcode_test

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"shadercache/translator/front/dxil/bitcode"
	"shadercache/translator/front/dxil/dxiltest"
)

// walk describes a stream, and counts its operands. It skips the blocks of id 99.
func walk(data []byte) (string, int, *bitcode.Error) {
	var r bitcode.Reader
	var text strings.Builder
	operands := 0
	r.Reset(data)
	for depth := 0; depth >= 0 && r.Err() == nil; {
		switch entry := r.Next(); {
		case entry == bitcode.Record:
			fmt.Fprint(&text, r.Code, r.Operands, " ")
			operands += len(r.Operands)
		case entry == bitcode.End:
			text.WriteString("}")
			depth--
		case r.Code == 99:
			r.Skip()
		default:
			fmt.Fprint(&text, r.Code, "{")
			r.Enter()
			depth++
		}
	}
	return text.String(), operands, r.Err()
}

// These write the parts of an abbreviation, as LLVM's "Bitcode File Format" gives them.
const fixed, variable, array, char6, blob = 1, 2, 3, 4, 5

type field struct{ encoding, value uint64 } // a literal has no encoding

func define(b *dxiltest.Bits, fields ...field) *dxiltest.Bits {
	b.Fixed(2, dxiltest.IDWidth).Variable(uint64(len(fields)), 5)
	for _, f := range fields {
		switch f.encoding {
		case 0:
			b.Fixed(1, 1).Variable(f.value, 8)
		case fixed, variable:
			b.Fixed(0, 1).Fixed(f.encoding, 3).Variable(f.value, 5)
		default:
			b.Fixed(0, 1).Fixed(f.encoding, 3)
		}
	}
	return b
}

func use(b *dxiltest.Bits, n uint64) *dxiltest.Bits { return b.Fixed(4+n, dxiltest.IDWidth) }

func everything() []byte {
	b := dxiltest.NewBits().Enter(8).Record(1, 0, 31, 32, math.MaxUint64)
	define(b.Enter(0).Record(1, 12), field{0, 7}, field{fixed, 3}, field{variable, 4}).End()
	b.Enter(99).Fixed(math.MaxUint64, 64).End()
	b.Enter(12)
	define(b, field{fixed, 2}, field{fixed, 0}, field{encoding: array}, field{encoding: char6})
	define(b, field{0, 9}, field{encoding: blob})
	use(b, 0).Fixed(5, 3).Variable(300, 4)
	use(b, 1).Fixed(3, 2).Variable(3, 6).Fixed(0, 6).Fixed(52, 6).Fixed(63, 6)
	use(b, 2).Variable(2, 6).Align().Fixed(0x0201, 16).Align()
	return b.End().Record(2).End().Bytes
}

func TestEveryEncoding(t *testing.T) {
	const want = "8{1 [0 31 32 18446744073709551615] 12{7 [5 300] 3 [0 97 48 95] 9 [1 2] }2 [] }}"
	if got, _, err := walk(everything()); got != want || err != nil {
		t.Errorf("got %q and %v, want %q", got, err, want)
	}
}

func TestEveryCutIsAnError(t *testing.T) {
	whole := everything()
	for size := 5; size < len(whole); size++ {
		if _, _, err := walk(whole[:size]); err == nil || err.Offset > size {
			t.Errorf("%d of %d bytes: got %v", size, len(whole), err)
		}
	}
}

func TestBadStreams(t *testing.T) {
	type bits = dxiltest.Bits
	for _, c := range []struct {
		reason   string
		tooLarge bool
		write    func(b *bits)
	}{
		{"not defined", false, func(b *bits) { use(b, 0) }},
		{"not defined", false, func(b *bits) { use(define(b.Enter(9), field{0, 1}).End(), 0) }},
		{"is empty", false, func(b *bits) { define(b) }},
		{"take no bits", false, func(b *bits) { define(b, field{0, 1}, field{encoding: array}, field{fixed, 0}) }},
		{"misplaced blob", false, func(b *bits) { define(b, field{encoding: blob}) }},
		{"33 bits", false, func(b *bits) { define(b, field{fixed, 33}) }},
		{"1 bits", false, func(b *bits) { define(b, field{variable, 1}) }},
		{"undefined encoding", false, func(b *bits) { define(b, field{encoding: 6}) }},
		{"over 64 bits", false, func(b *bits) { b.Fixed(3, dxiltest.IDWidth).Fixed(math.MaxUint64, 64).Fixed(math.MaxUint64, 64) }},
		{"room for", false, func(b *bits) { b.Fixed(3, dxiltest.IDWidth).Variable(1, 6).Variable(1<<40, 6) }},
		{"where its header says", false, func(b *bits) { b.Fixed(0, 64) }},
		{"operands in a record", true, func(b *bits) { b.Record(1, make([]uint64, bitcode.MaxRecordOperands+1)...) }},
		{"operands in an abbreviation", true, func(b *bits) { define(b, make([]field, bitcode.MaxAbbreviationOperands+1)...) }},
		{"abbreviations", true, func(b *bits) {
			for range bitcode.MaxAbbreviations + 1 {
				define(b, field{})
			}
		}},
		{"nested blocks", true, func(b *bits) {
			for range bitcode.MaxDepth {
				defer b.Enter(9).End()
			}
		}},
	} {
		b := dxiltest.NewBits().Enter(8)
		c.write(b)
		_, _, err := walk(b.End().Bytes)
		if err == nil || !strings.Contains(err.Reason, c.reason) || err.TooLarge != c.tooLarge || err.Offset < 12 {
			t.Errorf("got %+v, want %q inside the block", err, c.reason)
		}
	}
}

func FuzzReader(f *testing.F) {
	f.Add(everything())
	f.Fuzz(func(t *testing.T, data []byte) {
		const mostInABit = bitcode.MaxAbbreviationOperands / 2
		_, operands, err := walk(data)
		if operands > 8*mostInABit*len(data) || err != nil && err.Offset > max(len(data), 4) {
			t.Errorf("%d bytes give %d operands and %v", len(data), operands, err)
		}
	})
}
