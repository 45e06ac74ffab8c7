package conformance

import (
	"fmt"
	"math"
	"strconv"
	"strings"
)

// A want is the right bits of a result, and a test for others that are allowed too.
type want struct {
	bits uint64
	also func(got uint64) bool
}

func (w want) matches(got uint64) bool { return got == w.bits || w.also != nil && w.also(got) }

func (w want) or(other want) want {
	return want{w.bits, func(got uint64) bool { return w.matches(got) || other.matches(got) }}
}

var anything = want{also: func(uint64) bool { return true }}

func exactly[T int | int32 | uint32](n T) want { return want{bits: uint64(uint32(n))} }

func truth(holds bool) want {
	if holds {
		return exactly(-1)
	}
	return exactly(0)
}

const (
	smallestNormal = 0x1p-126
	ulp            = 0x1p-23 // at most, relative to the value
)

func toFloat(bits uint64) float64 { return float64(math.Float32frombits(uint32(bits))) }
func floatBits(f float64) uint64  { return uint64(math.Float32bits(float32(f))) }

// single wants f rounded to 32 bits. Any NaN stands for another, and a denormal may be flushed (3.1.3.2).
func single(f float64) want {
	return want{floatBits(f), func(got uint64) bool {
		return math.IsNaN(f) && math.IsNaN(toFloat(got)) || math.Abs(f) < smallestNormal && got == floatBits(math.Copysign(0, f))
	}}
}

// within allows an absolute error, except where the right result is infinite.
func within(f, slack float64) want {
	return single(f).or(want{bits: floatBits(f), also: func(got uint64) bool {
		return slack > 0 && !math.IsInf(f, 0) && math.Abs(toFloat(got)-f) <= slack
	}})
}

func relative(f, share float64) want { return within(f, share*math.Abs(f)) }

func double(f float64) want {
	return want{math.Float64bits(f), func(got uint64) bool { return math.IsNaN(f) && math.IsNaN(math.Float64frombits(got)) }}
}

// word reads an integer, or a float: a number with a point or an exponent, inf or nan.
func word(text string) uint32 {
	if n, err := strconv.ParseInt(text, 0, 64); err == nil {
		return uint32(n)
	}
	f, err := strconv.ParseFloat(text, 32)
	if err != nil {
		panic(err)
	}
	return math.Float32bits(float32(f))
}

func fields(text string) []string { return strings.Fields(strings.ReplaceAll(text, ",", " ")) }

func words(text string) (list []uint32) {
	for _, field := range fields(text) {
		list = append(list, word(field))
	}
	return list
}

// wanted reads a word, _ for any, or ~ and a float that may be off by as much as filtering is.
func wanted(text string) want {
	switch number, rough := strings.CutPrefix(text, "~"); {
	case text == "_":
		return anything
	case text == "nan":
		return single(math.NaN())
	case rough:
		return within(toFloat(uint64(word(number))), 1.0/128)
	}
	return exactly(word(text))
}

func show(bits uint64, wide bool) string {
	if wide {
		return fmt.Sprintf("%#x (%g)", bits, math.Float64frombits(bits))
	}
	return fmt.Sprintf("%#x (%g)", bits, math.Float32frombits(uint32(bits)))
}
