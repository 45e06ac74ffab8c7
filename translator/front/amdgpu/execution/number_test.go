package execution

import (
	"math"
	"strings"
)

// A kind is the type of an operand: h, f, d are floats; w, u, U unsigned and s, i, I
// signed integers, of 16, 32 and 64 bits. A p is two halves, and a t a small float.
type kind byte

func (k kind) isFloat() bool  { return strings.IndexByte("hfdt", byte(k)) >= 0 }
func (k kind) isSigned() bool { return strings.IndexByte("siI", byte(k)) >= 0 }

func (k kind) bits() uint {
	switch k {
	case 'h', 'w', 's':
		return 16
	case 'd', 'U', 'I':
		return 64
	}
	return 32
}

func (k kind) mask() uint64 { return ^uint64(0) >> (64 - k.bits()) }

// A value is an operand or a result. Integers are extended to 64 bits as their kind says.
type value struct {
	u    uint64
	f    float64
	flag bool // a carry, a comparison or SCC
}

func (v value) i() int64 { return int64(v.u) }

func num[T ~int | ~int64 | ~uint64 | ~uint32 | ~int32](n T) value { return value{u: uint64(n)} }
func float(f float64) value                                       { return value{f: f} }

func bit(set bool) uint64 {
	if set {
		return 1
	}
	return 0
}

func (k kind) read(bits uint64) value {
	v := value{u: bits & k.mask()}
	switch {
	case k.isSigned():
		v.u = uint64(int64(bits<<(64-k.bits())) >> (64 - k.bits()))
	case k == 'h':
		v.f = smallFloat(v.u&0x7FFF, 10) * (1 - 2*float64(v.u>>15))
	case k == 'd':
		v.f = math.Float64frombits(bits)
	case k.isFloat():
		v.f = float64(math.Float32frombits(uint32(bits)))
	}
	return v
}

func (k kind) write(v value) uint64 {
	switch {
	case k == 'h':
		return half(v.f, math.RoundToEven)
	case k == 'd':
		return math.Float64bits(v.f)
	case k.isFloat():
		return uint64(math.Float32bits(float32(v.f)))
	}
	return v.u & k.mask()
}

func (k kind) round(f float64) float64 { return k.read(k.write(float(f))).f }

// smallFloat reads an unsigned float with five bits of exponent.
func smallFloat(bits uint64, mantissaBits int) float64 {
	exponent, mantissa := int(bits>>mantissaBits), float64(bits&(1<<mantissaBits-1))
	switch {
	case exponent == 31 && mantissa == 0:
		return math.Inf(1)
	case exponent == 31:
		return math.NaN()
	case exponent == 0:
		return math.Ldexp(mantissa, -14-mantissaBits)
	}
	return math.Ldexp(1+math.Ldexp(mantissa, -mantissaBits), exponent-15)
}

func half(f float64, round func(float64) float64) uint64 {
	sign := bit(math.Signbit(f)) << 15
	switch f = math.Abs(f); {
	case f != f:
		return 0x7E00
	case math.IsInf(f, 0):
		return sign | 0x7C00
	}
	exponent := max(math.Ilogb(f), -14)
	bits := uint64(exponent+14)<<10 + uint64(round(math.Ldexp(f, 10-exponent)))
	return sign | min(bits, 0x7BFF+uint64(round(0.9))) // only rounding to nearest overflows
}

// saturate truncates a float to an integer within limits. NaN gives 0.
func saturate(f float64, low, high int64) value {
	if f != f {
		return value{}
	}
	return num(int64(max(min(f, float64(high)), float64(low))))
}

var (
	nan, inf = math.NaN(), math.Inf(1)

	edgeFloats = []float64{
		0, math.Copysign(0, -1), 1, -1, 0.5, 1.5, 2.5, -2.5, -5.5, 0.1, -0.3, 0.999, 3.25, 255.5, 1e-7,
		-1234.567, 65504, 70000, 3e9, -1e10, 3e38, inf, -inf, nan,
	}
	smallFloats = []float64{0, 0.125, 0.25, -0.25, 0.3, 0.5, 0.75, 0.9, 1, -1.1, 2.6, 17.25}
	edgeWords   = []uint64{
		0, 1, 2, 3, 7, 16, 31, 32, 33, 63, 64, 0xFF, 0x7FFF, 0x8000, 0xFFFF, 0x00080004, 0x0020001C, 0x00800001,
		0x12345678, 0x7FFFFFFF, 0x80000000, 0x9ABCDEF0, 0xFFFFFFFB, 0xFFFFFFFF,
	}
)

const edgeCount = 24

// edge returns the register contents for the nth edge value. What a narrow kind leaves
// unused is filled too, since an instruction must ignore it.
func (k kind) edge(n int) uint64 {
	n %= edgeCount
	switch k {
	case 't':
		return k.write(float(smallFloats[n%len(smallFloats)]))
	case 'h', 'p':
		return kind('h').write(float(edgeFloats[n])) | kind('h').write(float(edgeFloats[(5*n+2)%edgeCount]))<<16
	case 'f', 'd':
		return k.write(float(edgeFloats[n]))
	case 'w', 's':
		return edgeWords[n]&0xFFFF | edgeWords[(5*n+2)%edgeCount]<<16&0xFFFF0000
	case 'U', 'I':
		return edgeWords[n] | [...]uint64{0, 0, edgeWords[n], 0x80000000, 0xFFFFFFFF}[(n+n/23)%5]<<32
	}
	return edgeWords[n]
}

// alike reports whether a result is as wanted. Any NaN stands for another, an f32 denormal
// may be flushed, and the tolerance is relative.
func (k kind) alike(got, want uint64, tolerance float64) bool {
	if k == 'p' {
		return kind('h').alike(got, want, tolerance) && kind('h').alike(got>>16, want>>16, tolerance)
	}
	g, w := k.read(got), k.read(want)
	switch {
	case g.u == w.u || !k.isFloat():
		return g.u == w.u
	case w.f != w.f:
		return g.f != g.f
	case k.bits() == 32 && w.f != 0 && math.Abs(w.f) < 0x1p-126 && g.f == 0:
		return true
	}
	scale := math.Abs(w.f)
	if tolerance >= absolute {
		scale = max(scale, 1)
	}
	return tolerance != 0 && !math.IsInf(w.f, 0) && math.Abs(g.f-w.f) <= tolerance*scale
}

// Tolerances.
const (
	eitherZero = 1e-300 // exact, but for the sign of a zero
	fewULPs    = 1e-6
	absolute   = 2e-3 // and any larger: what Vulkan promises of sin and log, or a half's last bit
)
