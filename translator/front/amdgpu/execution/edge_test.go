package execution

import (
	"fmt"
	"math"
	"slices"

	ct "shadercache/internal/testsupport/consoletest"
	"shadercache/translator/contract"
)

// These are the places where the hardware departs from plain arithmetic, by AMD's manuals and
// by what compilers allow for.
var _ = suite("edges", func() (programs []program) {
	for _, target := range consoles {
		programs = slices.Concat(programs, floatEdges(target), integerGathers(target), equalOffsets(target))
	}
	return append(programs, highAddressBits()...)
})

// mapping makes a program in which each source takes v2 to v1, for each pair of an input and its result.
func mapping(name string, target ct.Target, rsrc1 uint32, sources []string, pairs ...[2]uint32) program {
	var source string
	var in, want []uint32
	for i, pair := range pairs {
		in = append(in, pair[0])
		for _, s := range sources {
			source += fmt.Sprintf("buffer_load_dword v2, off, s[4:7], 0 offset:%d; v_mov_b32 v1, 0; %s; buffer_store_dword v1, off, s[0:3], 0 offset:%d; ", 4*i, s, 4*len(want))
			want = append(want, pair[1])
		}
	}
	p := storing(name, target, source, want...).reading(in...)
	p.guest.Rsrc1 = word(rsrc1)
	return p
}

func floatEdges(target ct.Target) []program {
	const (
		keepFloats, keepHalvesIn, keepHalvesOut, limitHalves = 3 << 16, 1 << 18, 1 << 19, 1 << 26

		sign, tiny, leastNormal, infinity = 1 << 31, 0x400000, 0x800000, 0x7F800000
		halfOne, halfMax, halfInfinity    = 0x3C00, 0x7BFF, 0x7C00
	)
	type io = [2]uint32
	f := math.Float32bits
	identities := []string{
		"v_mul_f32 v1, 1.0, v2", "v_mov_b32 v3, 1.0; v_mul_f32 v1, v2, v3", "v_mul_f32_e64 v1, -1.0, -v2",
		"v_subrev_f32 v1, 0, v2", "v_mov_b32 v3, 0x80000000; v_fma_f32 v1, v2, 1.0, v3", "v_ldexp_f32 v1, v2, 0",
	}
	if target.ISA == contract.RDNA2 {
		identities = append(identities, "v_max_f32 v1, v2, v2")
	}
	widen, narrow := []string{"v_cvt_f32_f16 v1, v2"}, []string{"v_cvt_f16_f32 v1, v2"}
	programs := []program{
		mapping("an identity flushes", target, usualRsrc1, identities, io{tiny, 0}, io{sign | 1, sign}, io{leastNormal, leastNormal}, io{f(-2), f(-2)}),
		mapping("an identity flushes a double", target, usualRsrc1&^keepHalvesIn, []string{"v_mov_b32 v3, v2; v_mul_f64 v[4:5], 1.0, v[2:3]; v_or_b32 v1, v4, v5"},
			io{0x80000, 0}, io{0x100000, 0x100000}),
		mapping("v_mad_f32 always flushes", target, usualRsrc1|keepFloats, []string{"v_mad_f32 v1, v2, 1.0, 0"}, io{tiny, 0}, io{f(3), f(3)}),
		mapping("denormal halves are kept", target, usualRsrc1, widen, io{1, f(0x1p-24)}),
		mapping("denormal halves flush as inputs", target, usualRsrc1&^keepHalvesIn, widen, io{0x8001, sign}, io{0x400, f(0x1p-14)}),
		mapping("denormal halves flush as results", target, usualRsrc1&^keepHalvesOut, narrow, io{f(-0x1p-15), 0x8000}, io{f(0x1p-14), 0x400}),
		mapping("halves overflow", target, usualRsrc1, narrow, io{f(1e5), halfInfinity}),
		mapping("a sine's crossings", target, usualRsrc1, []string{"v_sin_f32 v1, v2; v_and_b32 v1, 0x7fffffff, v1"}, io{0, 0}, io{f(0.5), 0}, io{f(-7.5), 0}, io{f(3), 0}),
		mapping("a cosine's crossings", target, usualRsrc1, []string{"v_cos_f32 v1, v2; v_and_b32 v1, 0x7fffffff, v1"}, io{0, f(1)}, io{f(0.25), 0}, io{f(-2.75), 0},
			io{f(300.25), pick(target, f(1), 0)}),
	}
	if target.ISA == contract.GCN {
		return programs
	}
	limited := uint32(usualRsrc1 | limitHalves)
	return append(programs,
		mapping("a half sine's crossings", target, usualRsrc1, []string{"v_sin_f16 v1, v2; v_and_b32 v1, 0x7fff, v1"}, io{0x3800, 0}, io{0xBE00, 0}, io{0x3400, halfOne}),
		mapping("a half cosine's crossings", target, usualRsrc1, []string{"v_cos_f16 v1, v2; v_and_b32 v1, 0x7fff, v1"}, io{0x3400, 0}, io{0x3A00, 0}, io{0x3800, halfOne}),
		mapping("FP16_OVFL in conversions", target, limited, append(narrow, "v_fma_mixlo_f16 v1, v2, 1.0, 0"),
			io{f(1e5), halfMax}, io{f(-65520), 0x8000 | halfMax}, io{infinity, halfInfinity}, io{f(1), halfOne}),
		mapping("FP16_OVFL in arithmetic", target, limited, []string{
			"v_add_f16 v1, v2, v2", "v_mul_f16 v1, v2, v2", "v_pk_fma_f16 v1, v2, v2, v2", "v_exp_f16 v1, v2", "v_mov_b32 v3, 200; v_ldexp_f16 v1, v2, v3",
		}, io{0x7A00, halfMax}, io{halfInfinity, halfInfinity}),
		mapping("FP16_OVFL and a division by zero", target, limited, []string{"v_rcp_f16 v1, v2"}, io{0, halfInfinity}, io{1, halfMax}),
		mapping("FP16_OVFL in MODE", target, limited, []string{"s_getreg_b32 s20, hwreg(HW_REG_MODE, 23, 1); v_mov_b32 v1, s20"}, io{0, 1}))
}

// integerGathers reads a level of 4 by 4 at (1.25, 2.25) texels. The four around that start at
// (0, 1), but on GCN they start at the nearest, (1, 2).
func integerGathers(target ct.Target) (programs []program) {
	var texels []uint32
	for i := range uint32(64 + 16) {
		texels = append(texels, i)
	}
	first := pick[uint32](target, 2*4+1, 1*4+0)
	for _, c := range []struct {
		mnemonic, address string
		x                 texture
		first             uint32
	}{
		{"image_gather4_lz", moves[float32](20, 1.25/4, 2.25/4), texture{image2D, 4, 4, 1, 1, r32Uint, identity, 0}, first},
		{"image_gather4_lz", moves[float32](20, 1.25/4, 2.25/4, 1), texture{image2DArray, 4, 4, 2, 1, r32Uint, identity, 0}, 16 + first},
		{"image_gather4_lz_o", moves(20, 1) + moves[float32](21, 1.25/4, 2.25/4), texture{image2D, 4, 4, 1, 1, r32Uint, identity, 0}, first + 1},
		{"image_gather4_l", moves[float32](20, 1.25/4, 2.25/4, 1), texture{image2D, 8, 8, 1, 2, r32Uint, identity, 0}, 64 + first},
	} {
		access := imageAccess{mnemonic: c.mnemonic, data: 10, first: 20, dmask: 1, kind: c.x.kind}
		p := storing(fmt.Sprint(c.mnemonic, " of integers, type ", c.x.kind), target, c.address+access.on(target)+storeV10, c.first+4, c.first+5, c.first+1, c.first)
		programs = append(programs, p.withTexture(c.x, pointSampler, texels...))
	}
	return programs
}

func equalOffsets(target ct.Target) (programs []program) {
	for _, c := range []struct {
		access string
		want   []uint32 // the two words in LDS, then v12 and v13
	}{
		{"ds_write2_b32 v1, v2, v4 offset0:128 offset1:128", []uint32{2, 7, 0, 0}},
		{"ds_write2st64_b32 v1, v2, v4 offset0:2 offset1:2", []uint32{2, 7, 0, 0}},
		{"ds_write2_b64 v1, v[2:3], v[4:5] offset0:64 offset1:64", []uint32{2, 3, 0, 0}},
		{"ds_wrxchg2_rtn_b32 v[12:13], v1, v2, v4 offset0:128 offset1:128", []uint32{2, 7, 6, 6}},
	} {
		p := storing(c.access, target, "s_mov_b32 m0, -1; "+moves(1, 0, 2, 3, 4, 5, 6, 7)+moves(12, 0, 0)+
			"ds_write_b64 v1, v[6:7] offset:512; "+c.access+"; ds_read_b64 v[10:11], v1 offset:512; s_waitcnt 0; "+storeV10, c.want...)
		const twoGranulesOfLDS = 2 << 15
		p.guest.Rsrc2 = word(twoGranulesOfLDS)
		p.guest.WorkgroupSize = append(p.guest.WorkgroupSize, word(1), word(1), word(1))
		programs = append(programs, p)
	}
	return programs
}

// highAddressBits sets bits 40 to 43 of a V#'s address, and reads through it in each way.
func highAddressBits() (programs []program) {
	for _, c := range [][2]string{
		{"bound", "buffer_load_dword v1, off, s[4:7], 0"},
		{"scalar", "s_buffer_load_dword s8, s[4:7], 0; s_waitcnt 0; v_mov_b32 v1, s8"},
		{"addr64", moves(2, 0, 0) + "buffer_load_dword v1, v[2:3], s[4:7], 0 addr64"},
		{"to a V#", "s_buffer_load_dwordx4 s[8:11], s[4:7], 1; s_waitcnt 0; buffer_load_dword v1, off, s[8:11], 0"},
	} {
		p := storing("high bits of a V#, "+c[0], ct.PS4, c[1]+"; s_waitcnt 0; buffer_store_dword v1, off, s[0:3], 0", 42)
		p = p.reading(append([]uint32{42}, rawBuffer(ct.PS4, inAddress, 4)...)...)
		p.guest.UserSGPRs[5] |= 0xA00
		programs = append(programs, p)
	}
	return programs
}
