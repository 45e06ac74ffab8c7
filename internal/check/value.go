package check

import (
	"encoding/json"
	"fmt"
	"math"
	"strconv"
	"strings"

	"shadercache/translator/contract"
)

// A Value is one component of an input or of an expected output. The zero Value is null:
// zero as an input, and not compared as an output.
type Value struct {
	kind   valueKind
	number float64
}

type valueKind uint8

const (
	nullValue valueKind = iota
	numberValue
	bitsValue
)

// A Row has a Value for each listed component. A nil row is a discarded pixel.
type Row []Value

// Numbers makes a row that is read as the element's type. An expected NaN matches any NaN.
func Numbers(numbers ...float64) Row {
	row := Row{}
	for _, n := range numbers {
		row = append(row, Value{numberValue, n})
	}
	return row
}

// Bits makes a row of bit patterns, which match only themselves.
func Bits(words ...uint32) Row {
	row := Row{}
	for _, w := range words {
		row = append(row, Value{bitsValue, float64(w)})
	}
	return row
}

// valueOf returns the plainest value that stands for exactly these bits.
func valueOf(bits uint32, t contract.Number) Value {
	switch f := float64(math.Float32frombits(bits)); {
	case t == contract.Uint:
		return Value{numberValue, float64(bits)}
	case t == contract.Sint:
		return Value{numberValue, float64(int32(bits))}
	case isOrdinary(bits):
		shortest, _ := strconv.ParseFloat(strconv.FormatFloat(f, 'g', -1, 32), 64) // it was just formatted
		return Value{numberValue, shortest}
	}
	return Value{bitsValue, float64(bits)}
}

// isOrdinary reports whether bits are a zero or a normal float.
func isOrdinary(bits uint32) bool {
	exponent := bits >> 23 & 0xff
	return bits<<1 == 0 || exponent != 0 && exponent != 0xff
}

// fits reports whether v can be a value of type t.
func (v Value) fits(t contract.Number) bool {
	return v.kind != numberValue || t == contract.Float ||
		v.number == math.Trunc(v.number) && v.number >= math.MinInt32 && v.number <= math.MaxUint32
}

func (v Value) bits(t contract.Number) uint32 {
	if v.kind == numberValue && t == contract.Float {
		return math.Float32bits(float32(v.number))
	}
	return uint32(int64(v.number))
}

func (v Value) matches(got uint32, t contract.Number, tolerance float64) bool {
	switch {
	case v.kind == nullValue || got == v.bits(t):
		return true
	case v.kind == bitsValue || t != contract.Float:
		return false
	case math.IsNaN(v.number):
		return math.IsNaN(float64(math.Float32frombits(got)))
	}
	return floatsMatch(got, v.bits(t), tolerance)
}

func floatsMatch(gotBits, wantBits uint32, tolerance float64) bool {
	got, want := float64(math.Float32frombits(gotBits)), float64(math.Float32frombits(wantBits))
	return !math.IsInf(want, 0) && math.Abs(got-want) <= tolerance*max(1, math.Abs(want))
}

func (v Value) String() string {
	switch {
	case v.kind == nullValue:
		return "null"
	case v.kind == bitsValue:
		return fmt.Sprintf("0x%08x", uint32(v.number))
	case v.number == math.Trunc(v.number) && math.Abs(v.number) <= math.MaxUint32:
		return strconv.FormatFloat(v.number, 'f', -1, 64)
	}
	return strings.ToLower(strings.TrimPrefix(strconv.FormatFloat(v.number, 'g', -1, 64), "+"))
}

// MarshalJSON writes null, a number, "nan", "inf", "-inf", or bits such as "0x80000000".
func (v Value) MarshalJSON() ([]byte, error) {
	if v.kind == bitsValue || math.IsNaN(v.number) || math.IsInf(v.number, 0) {
		return json.Marshal(v.String())
	}
	return []byte(v.String()), nil
}

// UnmarshalJSON reads what MarshalJSON writes.
func (v *Value) UnmarshalJSON(data []byte) error {
	text := strings.ToLower(strings.Trim(string(data), `"`))
	var err error
	if digits, ok := strings.CutPrefix(text, "0x"); ok {
		var bits uint64
		bits, err = strconv.ParseUint(digits, 16, 32)
		*v = Value{bitsValue, float64(bits)}
	} else if string(data) != "null" {
		v.kind = numberValue
		v.number, err = strconv.ParseFloat(text, 64)
	}
	if err != nil {
		return fmt.Errorf(`%.40s is not a number, "nan", "inf" or 32 bits in hex`, data)
	}
	return nil
}
