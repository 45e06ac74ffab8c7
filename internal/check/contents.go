package check

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"encoding/hex"
	"fmt"
	"math"
	"slices"
	"strings"
)

// Hex is bytes that JSON spells in hex.
type Hex []byte

// Words makes little-endian bytes of 32-bit words.
func Words(words ...uint32) Hex {
	data := Hex{}
	for _, w := range words {
		data = binary.LittleEndian.AppendUint32(data, w)
	}
	return data
}

// Floats makes little-endian bytes of 32-bit floats.
func Floats(floats ...float32) Hex {
	data := Hex{}
	for _, f := range floats {
		data = binary.LittleEndian.AppendUint32(data, math.Float32bits(f))
	}
	return data
}

func wordAt(data []byte, index int) uint32 { return binary.LittleEndian.Uint32(data[4*index:]) }

// MarshalText writes hex digits.
func (h Hex) MarshalText() ([]byte, error) { return hex.AppendEncode(nil, h), nil }

// UnmarshalText reads hex digits, which spaces may separate.
func (h *Hex) UnmarshalText(text []byte) (err error) {
	*h, err = hex.AppendDecode(nil, bytes.Join(bytes.Fields(text), nil))
	return err
}

// Padded returns a copy of the bytes, filled up to size.
func (h Hex) Padded(size int, fill byte) ([]byte, error) {
	if size < len(h) || size > maxCaseBytes {
		return nil, fmt.Errorf("%d bytes of hex do not fit a size of %d, or that is above %d MiB", len(h), size, maxCaseBytes>>20)
	}
	return slices.Concat(h, bytes.Repeat([]byte{fill}, size-len(h))), nil
}

// Unpadded returns a copy of data without the fill at its end.
func Unpadded(data []byte, fill byte) Hex {
	end := len(data)
	for end > 0 && data[end-1] == fill {
		end--
	}
	return slices.Clone(data[:end])
}

// A Comparison is a rule for whether memory holds what is expected.
type Comparison string

// The values of Comparison. An empty one means Exact.
const (
	Exact     Comparison = "exact"
	F32       Comparison = "f32"       // ordinary floats within a tolerance, all other words identical
	ExactF32  Comparison = "exact_f32" // identical words, except that any NaN matches any NaN
	ExactF64  Comparison = "exact_f64" // the same for doubles
	Unordered Comparison = "unordered" // the same elements in any order
)

// UnmarshalText reads a comparison's name.
func (c *Comparison) UnmarshalText(text []byte) error {
	return parseName(c, text, Exact, F32, ExactF32, ExactF64, Unordered)
}

func parseName[N ~string](name *N, text []byte, known ...N) error {
	i := slices.IndexFunc(known, func(k N) bool { return strings.EqualFold(string(k), string(text)) })
	if i < 0 {
		return fmt.Errorf("%q is not one of %q", text, known)
	}
	*name = known[i]
	return nil
}

// equivalent reports whether two units of memory match although their bits differ.
func (c Comparison) equivalent(got, want uint64, tolerance float64) bool {
	switch g, w := uint32(got), uint32(want); c {
	case F32:
		return isOrdinary(g) && isOrdinary(w) && floatsMatch(g, w, tolerance)
	case ExactF32:
		return math.IsNaN(float64(math.Float32frombits(g))) && math.IsNaN(float64(math.Float32frombits(w)))
	case ExactF64:
		return math.IsNaN(math.Float64frombits(got)) && math.IsNaN(math.Float64frombits(want))
	}
	return false
}

// A MemoryRule says how to compare one resource.
type MemoryRule struct {
	Compare   Comparison
	Tolerance float64
	Stride    int // bytes in an element, for Unordered; zero means four
}

// CompareMemory notes each word in which the resource called name breaks the rule.
func (r *Run) CompareMemory(name string, got, want []byte, rule MemoryRule) {
	r.compared = true
	if len(got) != len(want) {
		r.Differs("%s has %d bytes, want %d", name, len(got), len(want))
		return
	}
	unit := 4
	switch rule.Compare {
	case ExactF64:
		unit = 8
	case Unordered:
		sorted := func(data []byte) []byte {
			return bytes.Join(slices.SortedFunc(slices.Chunk(data, cmp.Or(rule.Stride, 4)), bytes.Compare), nil)
		}
		name, got, want = name+" (sorted)", sorted(got), sorted(want)
	}
	read := func(data []byte, at int) uint64 {
		var padded [8]byte
		copy(padded[:unit], data[at:])
		return binary.LittleEndian.Uint64(padded[:])
	}
	for at := 0; at < len(got); at += unit {
		if g, w := read(got, at), read(want, at); g != w && !rule.Compare.equivalent(g, w, rule.Tolerance) {
			r.Differs("%s at byte %d: got %s, want %s", name, at, rule.Compare.describe(g), rule.Compare.describe(w))
		}
	}
}

func (c Comparison) describe(bits uint64) string {
	switch c {
	case F32, ExactF32:
		return fmt.Sprintf("0x%08x (%g)", bits, math.Float32frombits(uint32(bits)))
	case ExactF64:
		return fmt.Sprintf("0x%016x (%g)", bits, math.Float64frombits(bits))
	}
	return fmt.Sprintf("0x%08x", bits)
}
