package execution

import (
	"fmt"
	"math"
	"math/big"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	ct "shadercache/internal/testsupport/consoletest"
	"shadercache/translator/contract/statefile"
)

// Number formats, as the PS4 numbers them.
const (
	unorm = iota
	snorm
	uscaled
	sscaled
	unsigned
	signed
	floating = 7
)

// A format is a data format and a number format.
type format struct {
	data, number, unified uint32
	widths                []int // from x on
}

// formats lists all that the manuals allow in a buffer, in the order of the PS5's numbers.
func formats() (all []format) {
	for i, widths := range [][]int{
		{8}, {16}, {8, 8}, {32}, {16, 16}, {11, 11, 10}, {10, 11, 11}, {2, 10, 10, 10}, {10, 10, 10, 2},
		{8, 8, 8, 8}, {32, 32}, {16, 16, 16, 16}, {32, 32, 32}, {32, 32, 32, 32},
	} {
		for _, number := range []uint32{unorm, snorm, uscaled, sscaled, unsigned, signed, floating} {
			if hasFloats := slices.Max(widths) > 10; number == floating && hasFloats || number != floating && (widths[0] < 32 || number >= unsigned) {
				all = append(all, format{uint32(i + 1), number, uint32(len(all) + 1), widths})
			}
		}
	}
	return all
}

func (f format) String() string { return fmt.Sprint("format ", f.unified) }

func (f format) size() (bits int) {
	for _, w := range f.widths {
		bits += w
	}
	return bits / 8
}

func (f format) isInteger() bool { return f.number == unsigned || f.number == signed }

// field gives the seven bits of a V# or an instruction that name the format.
func (f format) field(target ct.Target, inInstruction bool) uint32 {
	if inInstruction {
		return pick(target, f.number<<4|f.data, f.unified)
	}
	return pick(target, f.data<<3|f.number, f.unified)
}

// decode returns an element's components as register contents, and 0 for those it lacks.
func (f format) decode(element []byte) (components [4]uint32) {
	element = slices.Clone(element[:f.size()])
	slices.Reverse(element)
	all := new(big.Int).SetBytes(element)
	for i, w := range f.widths {
		raw := new(big.Int).And(all, big.NewInt(1<<w-1)).Uint64()
		all.Rsh(all, uint(w))
		extended := int64(raw<<(64-w)) >> (64 - w)
		components[i] = math.Float32bits(float32(map[uint32]float64{
			unorm: float64(raw) / float64(int64(1)<<w-1), snorm: max(-1, float64(extended)/float64(int64(1)<<(w-1)-1)),
			uscaled: float64(raw), sscaled: float64(extended),
		}[f.number]))
		switch {
		case f.number == signed:
			components[i] = uint32(extended)
		case f.number == unsigned || w == 32:
			components[i] = uint32(raw)
		case f.number == floating && w == 16:
			components[i] = math.Float32bits(float32(kind('h').read(raw).f))
		case f.number == floating:
			components[i] = math.Float32bits(float32(smallFloat(raw, w-5)))
		}
	}
	return components
}

// nearest returns what reading back a stored register gives: the value, clamped and rounded.
func (f format) nearest(component int, register uint32) uint32 {
	w, x := f.widths[component], float64(math.Float32frombits(register))
	top, half := int64(1)<<w-1, int64(1)<<(w-1)-1
	switch {
	case w == 32:
		return register
	case f.number == unsigned:
		return min(register, uint32(top))
	case f.number == signed:
		return uint32(max(-half-1, min(half, int64(int32(register)))))
	case f.number == unorm:
		x = float64(normalised(0, top)('f', float(x), value{}, value{}).i()) / float64(top)
	case f.number == snorm:
		x = float64(normalised(-half, half)('f', float(x), value{}, value{}).i()) / float64(half)
	case f.number == uscaled:
		x = float64(saturate(x, 0, top).i())
	case f.number == sscaled:
		x = float64(saturate(x, -half-1, half).i())
	default:
		x = narrowed(x, w)
	}
	return math.Float32bits(float32(x))
}

// narrowed rounds toward zero. Floats of 10 and 11 bits have no sign.
func narrowed(x float64, width int) float64 {
	if width == 16 {
		return kind('h').read(half(x, math.Trunc)).f
	} else if math.Signbit(x) && x == x {
		return 0
	}
	return smallFloat(half(x, math.Trunc)&0x7FFF>>(15-width), width-5)
}

func (f format) alike(got, want uint32) bool {
	return got == want || !f.isInteger() && kind('f').alike(uint64(got), uint64(want), fewULPs)
}

var _ = suite("formats", func() (programs []program) {
	for _, target := range consoles {
		for i, f := range formats() {
			// Each console runs every format one way, and half of them the other way too.
			programs = append(programs, formatProgram(target, f, "buffer", 4, [4]int{6, 5, 4, 7}))
			if (i+int(target.ISA))%2 == 0 {
				programs = append(programs, formatProgram(target, f, "tbuffer", 1+i/2%4, [4]int{4, 5, 6, 7}))
			}
		}
		for n := 1; n <= 4; n++ {
			programs = append(programs, inBothWays(formatProgram(target, formats()[52+4*n], "buffer", n, [4]int{7, 1, 0, 4}))...)
		}
	}
	// The PS4's format 6 has no zero: bytes of -128, -1, 0 and 127 are these many 255ths.
	noZero := storing("snorm_nz", ct.PS4, `buffer_load_format_xyzw v[4:7], off, s[4:7], 0; buffer_store_format_xyzw v[4:7], off, s[8:11], 0 offset:4
		v_mov_b32 v8, 0x437f0000; v_mul_f32 v4, v8, v4; v_mul_f32 v5, v8, v5; v_mul_f32 v6, v8, v6; v_mul_f32 v7, v8, v7; v_mov_b32 v9, 0
		v_cvt_rpi_i32_f32 v4, v4; v_cvt_rpi_i32_f32 v5, v5; v_cvt_rpi_i32_f32 v6, v6; v_cvt_rpi_i32_f32 v7, v7
		buffer_store_dword v9, off, s[0:3], 0; buffer_store_dwordx4 v[4:7], off, s[0:3], 0 offset:8`, 0, 0x7F00FF80, 1<<32-255, 1<<32-1, 1, 255)
	noZero = withHalfFormats(format{unified: 10<<3 | 6}, noZero)
	noZero.guest.Memory[1].Hex = ct.Words(0x7F00FF80, 0)
	return slices.Concat(programs, inBothWays(noZero), halfFormatPrograms())
})

func formattedBuffer(target ct.Target, address uint64, f format, selects [4]int, records int) []uint32 {
	word3 := uint32(selects[0]|selects[1]<<3|selects[2]<<6|selects[3]<<9) | f.field(target, false)<<12 | pick[uint32](target, 0, 1<<24|1<<28)
	return []uint32{uint32(address), uint32(address>>32) | uint32(f.size())<<16, uint32(records), word3}
}

// formatProgram loads 64 elements of random bytes, and stores edge values to as many. The last
// two of each are out of range.
func formatProgram(target ct.Target, f format, family string, channels int, selects [4]int) program {
	const inRange = 62
	random := rand.New(rand.NewPCG(uint64(f.unified), 1))
	in := make([]byte, 64*f.size())
	for i := range in {
		in[i] = [...]byte{0, 0x80, 0xFF, byte(random.Uint32()), byte(random.Uint32()), byte(random.Uint32())}[random.IntN(6)]
	}
	var registers []uint32
	for i := range 4 * 64 {
		registers = append(registers, uint32(map[bool]kind{true: 'u', false: 'f'}[f.isInteger()].edge(i+i/edgeCount)))
	}
	p := program{name: fmt.Sprint(family, " ", f, " channels ", channels), target: target}
	described, typed := f, ""
	if family == "tbuffer" {
		described.number, described.unified, typed = unorm, 1, fmt.Sprintf("format:%d ", f.field(target, true))
	}
	p.source = fmt.Sprintf(`v_lshlrev_b32 v1, 4, v0; buffer_load_dwordx4 v[4:7], v1, s[0:3], 0 offen; %[1]s_store_format_%[2]s %[3]s, v0, s[8:11], 0 %[4]sidxen
		%[1]s_load_format_%[2]s %[3]s, v0, s[4:7], 0 %[4]sidxen; buffer_store_dwordx4 v[4:7], v1, s[0:3], 0 offen`, family, "xyzw"[:channels], vgprs(4, channels), typed)
	stored := blank("stored", workAddress, len(in))
	stored.Fill = 0x55
	p.guest.Memory = []statefile.Region{region("in", inAddress, in), region("out", outAddress, ct.Words(registers...)), stored}
	p.guest.UserSGPRs = words(slices.Concat(rawBuffer(target, outAddress, 4*len(registers)),
		formattedBuffer(target, inAddress, described, selects, inRange), formattedBuffer(target, workAddress, described, selects, inRange))...)
	p.verify = func(t *testing.T, regions map[string][]byte) {
		for lane := range 64 {
			source := make([]byte, 16)
			if lane < inRange {
				source = in[lane*f.size():]
			}
			x, got := f.decode(source), wordsOf(regions["out"][16*lane:])
			one := map[bool]uint32{true: 1, false: math.Float32bits(1)}[f.isInteger()]
			for c := range channels {
				if want := [8]uint32{1: one, 4: x[0], x[1], x[2], x[3]}[selects[c]]; !f.alike(got[c], want) {
					t.Fatalf("channel %d of % x loads as %#x, want %#x", c, source[:f.size()], got[c], want)
				}
			}
			element := regions["stored"][lane*f.size():][:f.size()]
			if lane >= inRange {
				if strings.Trim(string(element), "\x55") != "" {
					t.Errorf("a store out of range left % x", element)
				}
				continue
			}
			for component := range f.widths {
				var register uint32
				if c := slices.Index(selects[:channels], 4+component); c >= 0 {
					register = registers[4*lane+c]
				}
				if got, want := f.decode(element)[component], f.nearest(component, register); !f.alike(got, want) {
					t.Fatalf("%#x is stored in component %d as %#x, want %#x", register, component, got, want)
				}
			}
		}
	}
	return p
}

// halfFormatPrograms move unorm bytes of 0, 51, 255 and 102 to halves and back.
func halfFormatPrograms() (programs []program) {
	f := formats()[55]
	const untouched = 0xABCD
	halves := [5]uint32{0, 0x3266, 0x3C00, 0x3666, untouched}
	for _, family := range []string{"buffer", "tbuffer"} {
		for n := 1; n <= 4; n++ {
			loaded := halves
			for i := n; i < 4; i++ {
				loaded[i] = untouched
			}
			source := fmt.Sprintf(`v_mov_b32 v2, 0xabcdabcd; v_mov_b32 v3, v2; %[1]s_load_format_d16_%[2]s %[3]s, off, s[4:7], 0 %[4]s
				%[1]s_store_format_d16_%[2]s %[3]s, off, s[8:11], 0 %[4]s offset:8; buffer_store_dwordx2 v[2:3], off, s[0:3], 0`,
				family, "xyzw"[:n], vgprs(2, (n+1)/2), map[string]string{"tbuffer": "format:56"}[family])
			programs = append(programs, withHalfFormats(f, storing(fmt.Sprint(family, " d16 ", n), ct.PS5, source,
				loaded[0]|loaded[1]<<16, loaded[2]|loaded[3]<<16, uint32(0x66FF3300&(uint64(1)<<(8*n)-1)))))
		}
	}
	return append(programs, withHalfFormats(f, storing("d16_hi", ct.PS5, `v_mov_b32 v2, 0x1234; buffer_load_format_d16_hi_x v2, off, s[4:7], 0 offset:4
		buffer_store_format_d16_hi_x v2, off, s[8:11], 0 offset:4; buffer_store_dword v2, off, s[0:3], 0`, 0x3C001234, 0xFF)))
}

func withHalfFormats(f format, p program) program {
	p = p.reading(0x66FF3300, 0xFF)
	p.guest.UserSGPRs = append(p.guest.UserSGPRs, p.guest.UserSGPRs[:4]...)
	for _, word3 := range []int{7, 11} {
		p.guest.UserSGPRs[word3] = p.guest.UserSGPRs[word3]&^(127<<12) | statefile.Word(f.unified<<12)
	}
	return p
}
