package execution

import (
	"fmt"
	"slices"
	"strings"

	"shadercache/internal/check"
	ct "shadercache/internal/testsupport/consoletest"
	"shadercache/translator/contract/statefile"
)

const tableAddress = 0x15_FFFF_FFC0 // its later records have another high half

var fmaskOfFourSamples = format{data: 49, number: unsigned, unified: 161}

// A textureTable lays out records, each with a T# whose texels have a region of their own.
type textureTable struct {
	target  ct.Target
	words   []uint32
	regions []statefile.Region
}

func (t *textureTable) add(x texture, texels []uint32, after ...uint32) {
	address := textureAddress + 0x100*uint64(len(t.regions))
	t.words = slices.Concat(t.words, x.descriptor(t.target, address), after)
	t.regions = append(t.regions, region(fmt.Sprint("texture ", len(t.regions)), address, ct.Words(texels...)))
}

// addFloats adds a texture of one texel for each value.
func (t *textureTable) addFloats(values ...float32) {
	for _, v := range values {
		t.add(texture{image2D, 1, 1, 1, 1, r32Float, identity, 0}, floatWords(v))
	}
}

// withTable gives a program a V# of the table in s[4:7], whose first two words serve as a pointer too,
// an S# in s[8:11], and a number in s12.
func (p program) withTable(t *textureTable, number uint32) program {
	p.guest.UserSGPRs = append(slices.Clone(p.guest.UserSGPRs), words(0, 0, 0, 0)...)[:4]
	p.guest.UserSGPRs = slices.Concat(p.guest.UserSGPRs, words(rawBuffer(p.target, tableAddress, 4*len(t.words))...), words(pointSampler...), words(number))
	p.guest.Memory = slices.Concat(p.guest.Memory, t.regions, []statefile.Region{region("table", tableAddress, ct.Words(t.words...))})
	return p
}

// on2D spells an image instruction's last operands.
func on2D(target ct.Target, source string) string {
	return strings.ReplaceAll(source, " 2D", pick(target, "", " dim:SQ_RSRC_IMG_2D"))
}

var _ = suite("tables", func() (programs []program) {
	for _, target := range consoles {
		programs = slices.Concat(programs, loopsOverTables(target), picksByLane(target), heldInLanes(target), indexArithmetic(target), stalePointers(target))
	}
	return programs
})

func loopsOverTables(target ct.Target) (programs []program) {
	const sampleAndAdd = "; s_waitcnt 0; image_sample_lz v5, v[2:3], s[20:27], s[8:11] dmask:1 2D; s_waitcnt 0; v_add_f32 v1, v1, v5; "
	const store = "; done: buffer_store_dword v1, off, s[0:3], 0"
	// The last T# is of a kind that the module is not told of, so a table that ran on to it would miss.
	table := &textureTable{target: target}
	table.addFloats(1, 2, 4, 8, 16)
	table.add(texture{image2D, 1, 1, 1, 1, r32Uint, identity, 0}, []uint32{1})
	for _, c := range []struct {
		name, source string
		want         float32
	}{
		{"a count in user data", "s_mov_b32 s16, 0; again: s_lshl_b32 s17, s16, 5; s_load_dwordx8 s[20:27], s[4:5], s17" + sampleAndAdd +
			"s_add_u32 s16, s16, 1; s_cmp_lg_u32 s16, s12; s_cbranch_scc1 again", 1 + 2 + 4},
		{"a test before the body, and an address by addition", "s_mov_b32 s16, 1; again: s_cmp_le_i32 s12, s16; s_cbranch_scc1 done; s_mul_i32 s17, s16, 32; " +
			"s_add_u32 s18, s17, s4; s_addc_u32 s19, 0, " + pick(target, "s5", "0x15") + "; s_load_dwordx4 s[20:23], s[18:19], " + pick(target, "8", "32") +
			"; s_load_dwordx4 s[24:27], s[18:19], " + pick(target, "12", "48") + sampleAndAdd + "s_add_i32 s16, s16, 1; s_branch again", 4 + 8},
		{"a pointer of 32 bits, and anisotropy turned off by the T#", "s_mov_b32 s16, 0; s_mov_b32 s29, s8; again: s_lshl_b32 s17, s16, 5; s_add_i32 s18, s4, s17; s_mov_b32 s19, s5; " +
			"s_load_dwordx8 s[20:27], s[18:19], 0; s_waitcnt 0; s_bfe_u32 s17, s23, 0x8000c; s_and_b32 s28, s29, 0xfffff1ff; s_cmp_eq_u32 s17, 0; s_cselect_b32 s8, s28, s29" +
			sampleAndAdd + "s_add_u32 s16, s16, 1; s_cmp_lt_u32 s16, 2; s_cbranch_scc1 again", 1 + 2},
		{"a V# that ends the table", "s_mov_b32 s6, 96; s_mov_b32 s16, 4; again: s_lshl_b32 s17, s16, 5; s_buffer_load_dwordx8 s[20:27], s[4:7], s17" + sampleAndAdd +
			"s_sub_u32 s16, s16, 1; s_cbranch_scc0 again", 1 + 2 + 4},
		{"a T# that outlives its loop", "s_mov_b32 s16, 0; again: s_load_dwordx8 s[20:27], s[4:5], s16; s_add_u32 s16, s16, 64; s_cmp_le_u32 s16, 0x80; s_cbranch_scc1 again" +
			sampleAndAdd + "s_nop 0", 16},
	} {
		programs = append(programs, storing(c.name, target, on2D(target, moves[float32](1, 0, 0.5, 0.5)+c.source+store), floatWords(c.want)...).withTable(table, 3))
	}

	// A record has a T# and an S#. The coordinate is past the second of four texels, and wraps, clamps or counts texels.
	pairs := &textureTable{target: target}
	for i, modes := range []uint32{0, 2, 2 | 1<<15} {
		scale := float32(int(1) << (4 * i))
		pairs.add(texture{image2D, 4, 1, 1, 1, r32Float, identity, 0}, floatWords(scale, 2*scale, 4*scale, 8*scale), modes, 0, 0, 0)
	}
	walk := "s_mov_b64 s[18:19], s[4:5]; again: s_load_dwordx8 s[20:27], s[18:19], 0; s_load_dwordx4 s[8:11], s[18:19], " + pick(target, "8", "32") + sampleAndAdd +
		"s_add_u32 s18, s18, 48; s_addc_u32 s19, s19, 0; s_sub_u32 s12, s12, 1; s_cbranch_scc0 again"
	return append(programs, storing("samplers, by a pointer that moves on", target, on2D(target, moves[float32](1, 0, 1.6, 0.5)+walk+store), floatWords(4+8*16+2*256)...).withTable(pairs, 2))
}

// byEachLane runs some code once for each value in v4, with the T# of that record in s[20:27].
func byEachLane(target ct.Target, body string) string {
	return on2D(target, `s_mov_MASK s[42:43], EXEC; again: v_readfirstlane_b32 s16, v4; v_cmp_eq_u32 VCC, s16, v4; s_and_saveexec_MASK SAVED, VCC
		s_lshl_b32 s16, s16, 5; s_load_dwordx8 s[20:27], s[4:5], s16; s_waitcnt 0; `+body+"; s_xor_MASK EXEC, EXEC, SAVED; s_cbranch_execnz again; s_mov_MASK EXEC, s[42:43]; s_waitcnt 0; ")
}

func picksByLane(target ct.Target) []program {
	// Each texture's second level has its own value, which only a right derivative finds.
	mipped := &textureTable{target: target}
	for i := range 4 {
		mipped.add(texture{image2D, 2, 2, 1, 2, r32Float, identity, 0}, floatWords(-1, -1, -1, -1, float32(10+i)))
	}
	mipped.add(texture{image2D, 1, 1, 1, 1, r32Uint, identity, 0}, []uint32{1}) // past what the index can reach
	pixels := shading("a texture for each pixel, with derivatives", target, "s_wqm_MASK EXEC, EXEC; v_add_f32 v4, v2, v3; v_cvt_u32_f32 v4, v4; v_and_b32 v4, 3, v4; "+
		byEachLane(target, "image_sample v10, v[2:3], s[20:27], s[8:11] dmask:1 2D")+"exp mrt0 v10, v10, v2, v3 done vm", func(x, y float64) check.Row {
		value := float64(10 + int(x+y)%4)
		return check.Numbers(value, value, x, y)
	}).withTable(mipped, 0)

	mixed := &textureTable{target: target}
	mixed.addFloats(1.5)
	mixed.add(texture{image2D, 1, 1, 1, 1, r32Uint, identity, 0}, []uint32{7})
	mixed.words = append(mixed.words, make([]uint32, 8)...)
	mixed.add(texture{pick[uint32](target, image3D, image2D), 2, 1, 1, 1, rgba32Sint, identity, 0}, []uint32{0xFFFFFFFD, 0, 0, 0, 0, 0, 0, 0})
	kinds := storing("several kinds in one table, and a null T#", target, "v_and_b32 v4, 3, v0; "+moves(5, 0, 0, 0)+
		byEachLane(target, "image_load v1, v[5:6], s[20:27] dmask:1 2D; image_get_resinfo v2, v5, s[20:27] dmask:1 2D")+"v_xor_b32 v1, v1, v2"+storeV1,
		perLane(func(lane uint32) uint32 { return [4]uint32{floatWords(1.5)[0] ^ 1, 7 ^ 1, 0, 0xFFFFFFFD ^ 2}[lane%4] })...).withTable(mixed, 0)
	kinds.guest.Tell = check.TellDescriptors

	counters := &textureTable{target: target}
	for range 2 {
		counters.add(texture{image2D, 1, 1, 1, 1, r32Uint, identity, 0}, []uint32{100})
	}
	written := storing("atomics on the images of a table", target, "v_cmp_gt_u32 VCC, 10, v0; v_cndmask_b32 v4, 0, 1, VCC; "+moves(5, 0, 0, 1)+
		byEachLane(target, "image_atomic_add v7, v[5:6], s[20:27] dmask:1 2D unorm"), 0).withTable(counters, 0)
	for i, want := range []uint32{154, 110} {
		after := counters.regions[i]
		after.Hex = ct.Words(want)
		written.guest.ExpectMemory = append(written.guest.ExpectMemory, check.ExpectedRegion{Region: after})
	}

	// LLVM computes each lane's address, here under a branch, and keeps that within 4 GiB.
	plain := &textureTable{target: target}
	plain.addFloats(1, 2, 3)
	addresses := storing("an address for each lane", target, on2D(target, moves[float32](1, 9)+moves(5, 0, 0)+`v_cmp_gt_u32 VCC, 40, v0; s_and_saveexec_MASK s[44:45], VCC; s_cbranch_execz done
		v_and_b32 v4, 1, v0; `+pick(target, "v_mad_u32_u24 v4, v4, 32, s4", "v_add_lshl_u32 v4, v4, 1, 5; v_add3_u32 v4, v4, s4, -32")+`; s_mov_b32 s17, s5
		again: v_mov_b32 v7, v4; v_readfirstlane_b32 s16, v7; v_cmp_eq_u32 VCC, s16, v4; s_and_saveexec_MASK SAVED, VCC
		s_load_dwordx8 s[20:27], s[16:17], 0; s_waitcnt 0; image_load v1, v[5:6], s[20:27] dmask:1 2D; s_xor_MASK EXEC, EXEC, SAVED; s_cbranch_execnz again
		done: s_mov_MASK EXEC, s[44:45]; s_waitcnt 0`)+storeV1, perLane(func(lane uint32) uint32 { return floatWords(1, 2, 9, 9)[lane%2+2*uint32(bit(lane >= 40))] })...).withTable(plain, 0)
	merged := storing("an index that only some lanes replace", target, moves(4, 2, 0, 0)+"v_cmp_gt_u32 VCC, 40, v0; s_and_saveexec_MASK SAVED, VCC; v_and_b32 v4, 1, v0; s_mov_MASK EXEC, SAVED; "+
		byEachLane(target, "image_load v1, v[5:6], s[20:27] dmask:1 2D")+storeV1,
		perLane(func(lane uint32) uint32 { return floatWords(1, 2, 3, 3)[lane%2+2*uint32(bit(lane >= 40))] })...).withTable(plain, 0)

	masks := &textureTable{target: target}
	masks.addFloats(5)
	masks.add(texture{image2D, 1, 1, 1, 1, fmaskOfFourSamples, identity, 0}, []uint32{0x1B})
	fmask := storing("an FMASK in a table", target, "v_and_b32 v4, 1, v0; "+moves(5, 0, 0)+byEachLane(target, "image_load v1, v[5:6], s[20:27] dmask:1 2D")+storeV1,
		perLane(func(lane uint32) uint32 { return [2]uint32{floatWords(5)[0], 0x76543210}[lane%2] })...).withTable(masks, 0)
	fmask.guest.Tell = check.TellDescriptors
	return []program{pixels, kinds, written, addresses, merged, fmask}
}

// indexArithmetic computes records 0 to 3 from the lane's number in v4, less a constant that the load adds.
func indexArithmetic(target ct.Target) (programs []program) {
	table := &textureTable{target: target}
	table.addFloats(1, 2, 3, 4)
	subtract := pick(target, "v_add_i32 v4, vcc, -2, v4", "v_add_nc_u32 v4, -2, v4")
	for _, c := range []struct {
		name, index         string
		toPointer, toOffset int // records
		want                [4]float32
	}{
		{"a negative part, and the rest in the load", subtract + "; v_med3_i32 v4, v4, -2, 1", 0, 2, [4]float32{1, 2, 3, 4}},
		{"a negative part, and the rest in the pointer", subtract + "; v_med3_i32 v4, v4, -2, 1", 2, 0, [4]float32{1, 2, 3, 4}},
		{"a signed minimum", "v_not_b32 v4, v4; v_min_i32 v4, -2, v4; v_not_b32 v4, v4; " + subtract + "; v_min_i32 v4, 0, v4", 0, 2, [4]float32{2, 2, 3, 3}},
		{"a negative part, and the rest in user data", subtract + "; v_med3_i32 v4, v4, -2, 1; s_lshl_b32 s16, s12, 5; s_add_u32 s18, s18, s16; s_addc_u32 s19, s19, 0", 0, 0, [4]float32{1, 2, 3, 4}},
		{"a condition of all ones", "v_cmp_eq_u32 vcc, 1, v4; v_cndmask_b32 v4, 0, -1, vcc", 1, 1, [4]float32{3, 2, 3, 3}},
		{"an or that adds", "v_and_b32 v4, 1, v4; v_or_b32 v4, 2, v4", 0, 0, [4]float32{3, 4, 3, 4}},
		{"an exclusive or", "v_xor_b32 v4, 1, v4", 0, 0, [4]float32{2, 1, 4, 3}},
	} {
		loop := byEachLane(target, "image_load v1, v[5:6], s[20:27] dmask:1 2D")
		loop = strings.Replace(loop, "s_load_dwordx8 s[20:27], s[4:5], s16", fmt.Sprintf(`s_ashr_i32 s17, s16, 31; s_add_u32 s16, s16, s18; s_addc_u32 s17, s17, s19
			s_load_dwordx8 s[20:27], s[16:17], %d`, c.toOffset*pick(target, 8, 32)), 1)
		source := fmt.Sprintf("s_add_u32 s18, s4, %d; s_addc_u32 s19, s5, 0; v_and_b32 v4, 3, v0; %s; ", 32*c.toPointer, c.index) + moves(5, 0, 0) + loop
		programs = append(programs, storing("an index with "+c.name, target, source+storeV1,
			perLane(func(lane uint32) uint32 { return floatWords(c.want[lane%4])[0] })...).withTable(table, 2))
	}
	return programs
}

// stalePointers sample through a pointer under a branch that only the GPU can decide.
func stalePointers(target ct.Target) (programs []program) {
	table := &textureTable{target: target}
	table.addFloats(3)
	for _, stale := range []bool{false, true} {
		p := storing(fmt.Sprint("a pointer that is stale: ", stale), target, on2D(target, moves[float32](1, 9, 0.5, 0.5)+`v_cmp_gt_u32 VCC, s12, v0; s_cbranch_vccz done
			s_load_dwordx8 s[20:27], s[4:5], 0; s_waitcnt 0; image_sample_lz v1, v[2:3], s[20:27], s[8:11] dmask:1 2D; s_waitcnt 0
			done: buffer_store_dword v1, off, s[0:3], 0`), floatWords([2]float32{3, 9}[bit(stale)])...).withTable(table, uint32(64*bit(!stale)))
		if stale {
			p.guest.UserSGPRs[4] = 0x7770000
		}
		programs = append(programs, p)
	}
	junk := programs[1]
	junk.name, junk.guest.UserSGPRs, junk.guest.Tell = "a stale pointer to junk", slices.Clone(junk.guest.UserSGPRs), check.TellDescriptors
	junk.guest.Memory = append(slices.Clone(junk.guest.Memory), region("junk", tableAddress>>32<<32|0x7770000, ct.Words(slices.Repeat([]uint32{0xEEEEEEEE}, 8)...)))
	return append(programs, pick(target, []program{junk}, nil)...)
}

var _ = suite("multisampled and wide images", func() (programs []program) {
	for _, target := range consoles {
		load := imageAccess{mnemonic: "image_load", data: 10, first: 20, dmask: 3, kind: image2D}
		programs = append(programs, storing("an FMASK", target, moves(20, 0, 0)+load.on(target)+"buffer_store_dwordx2 v[10:11], off, s[0:3], 0", 0x76543210, 0xFEDCBA98).
			withTexture(texture{image2D, 1, 1, 1, 1, fmaskOfFourSamples, identity, 0}, nil, 0x1B))

		access := func(mnemonic string, data uint32, sample int) string {
			return moves(20, 1, 0, sample) + imageAccess{mnemonic: mnemonic, data: data, first: 20, dmask: 1, kind: imageMSAA}.on(target)
		}
		stored := storing("a store to one sample", target, moves[float32](10, 50)+access("image_store", 10, 2)+access("image_load", 11, 2)+access("image_load", 12, 3)+
			"buffer_store_dwordx2 v[11:12], off, s[0:3], 0", floatWords(50, 7)...).withTexture(texture{imageMSAA, 2, 1, 1, 3, r32Float, identity, 0}, nil, counting(8)...)
		stored.guest.WorkgroupSize = []*statefile.Word{word(1), word(1), word(1)}
		programs = append(programs, stored)
	}
	return append(programs, wideImageAtomics()...)
})

// wideImageAtomics have operands on which the halves alone would give something else.
func wideImageAtomics() (programs []program) {
	const old, data uint64 = 0x8000_0001_FFFF_FFF0, 0x0000_0002_0000_0020
	halves := func(x uint64) []uint32 { return []uint32{uint32(x), uint32(x >> 32)} }
	for i, c := range []struct {
		name string
		want uint64
	}{{"add", old + data}, {"sub", old - data}, {"umin", data}, {"umax", old}, {"smax", data}, {"cmpswap", data}, {"dec", data}} {
		target := consoles[i%2]
		atomic := imageAccess{mnemonic: "image_atomic_" + c.name, data: 10, first: 20, dmask: 3 + 12*uint32(bit(c.name == "cmpswap")), kind: image2D, low: returning}
		p := storing("64-bit image_atomic_"+c.name, target, moves(10, 0x20, 2, 0xFFFFFFF0, 0x80000001)+moves(20, 1, 0)+atomic.on(target)+
			"buffer_store_dwordx2 v[10:11], off, s[0:3], 0", halves(old)...).
			withTexture(texture{image2D, 2, 1, 1, 1, format{data: 11, number: unsigned, unified: 62}, identity, 0}, nil, append(halves(5), halves(old)...)...).
			leavingTexels(append(halves(5), halves(c.want)...)...)
		p.guest.WorkgroupSize = []*statefile.Word{word(1), word(1), word(1)}
		programs = append(programs, p)
	}
	return programs
}
