package execution

import (
	"fmt"
	"slices"

	"shadercache/internal/check"
	ct "shadercache/internal/testsupport/consoletest"
	"shadercache/translator/contract"
	"shadercache/translator/contract/console"
	"shadercache/translator/contract/statefile"
)

var _ = suite("addresses", func() (programs []program) {
	for _, target := range consoles {
		programs = slices.Concat(programs, bufferPrograms(target), scalarLoadPrograms(target), pagePrograms(target))
	}
	return programs
})

// numbered returns words that hold 1000 plus their own byte offset.
func numbered(count int) (in []uint32) {
	for i := range uint32(count) {
		in = append(in, 1000+4*i)
	}
	return in
}

// inBothWays runs a program with its descriptors read at run time, and folded.
func inBothWays(p program) []program {
	told := p
	told.name, told.guest.Tell = p.name+" folded", check.TellDescriptors
	return []program{p, told}
}

func bufferPrograms(target ct.Target) (programs []program) {
	const swizzled, addLane = 1 << 31, 1 << 23
	for _, c := range []struct {
		name            string
		stride, records uint32
		word1, word3    uint32
		rangeMode       uint32 // on the PS5
		operands        string // v2 and v3 are the lane's index and offset
		// at returns the byte that a lane reads, and whether that is in range.
		at func(index, offset uint32) (uint32, bool)
	}{
		{"raw", 0, 24, 0, 0, 3, "v3, s[4:7], 0 offen offset:4", func(_, o uint32) (uint32, bool) { return o + 4, o+4 < 24 }},
		{"indexed", 12, 5, 0, 0, 1, "v2, s[4:7], 0 idxen offset:8", func(i, _ uint32) (uint32, bool) { return 12*i + 8, i < 5 }},
		{"structured", 16, 6, 0, 0, 0, "v[2:3], s[4:7], 0 idxen offen", func(i, o uint32) (uint32, bool) { return 16*i + o, i < 6 && o < 16 }},
		{"scalar offset", 8, 7, 0, 0, 1, "v2, s[4:7], s20 idxen", func(i, _ uint32) (uint32, bool) { return 8*i + 4, i < 7 }},
		{"lane added", 4, 50, 0, addLane, 1, "off, s[4:7], 0", func(i, o uint32) (uint32, bool) { return 32*i + o, 8*i+o/4 < 50 }},
		// Groups of 8 records, interleaved word by word.
		{"swizzled", 32, 7, swizzled, pick[uint32](target, 1<<19, 0), 1, "v[2:3], s[4:7], 0 idxen offen", func(i, o uint32) (uint32, bool) { return 8*o + 4*i, i < 7 }},
	} {
		p := storing(c.name, target, "s_mov_b32 s20, 4; v_lshrrev_b32 v2, 3, v0; v_and_b32 v3, 7, v0; v_lshlrev_b32 v3, 2, v3; buffer_load_dword v1, "+c.operands+storeV1,
			perLane(func(lane uint32) uint32 {
				at, inRange := c.at(lane>>3, lane&7*4)
				return (1000 + at) * uint32(bit(inRange))
			})...).reading(numbered(128)...)
		d := p.guest.UserSGPRs[4:]
		d[1], d[2] = d[1]|statefile.Word(c.stride<<16|c.word1), statefile.Word(c.records)
		if d[3] |= statefile.Word(c.word3); target.ISA == contract.RDNA2 {
			d[3] = d[3]&^(3<<28) | statefile.Word(c.rangeMode<<28)
		} else if c.word3&addLane != 0 {
			d[3] &^= 15 << 15 // with it, the data format would extend the stride
		}
		programs = append(programs, inBothWays(p)...)
	}

	odd := storing("a base at an odd address", target, "buffer_load_ubyte v1, v0, s[4:7], 0 offen"+storeV1,
		perLane(func(lane uint32) uint32 { return (lane + 3) * uint32(bit(lane < 5)) })...).reading(0x03020100, 0x07060504, 0x0B0A0908)
	odd.guest.UserSGPRs[4], odd.guest.UserSGPRs[6] = odd.guest.UserSGPRs[4]+3, 5

	alias := storing("two V#s for one buffer", target, `v_lshlrev_b32 v2, 2, v0; buffer_load_dword v3, v2, s[4:7], 0 offen
		buffer_store_dword v0, v2, s[0:3], 0 offen; s_waitcnt 0; buffer_load_dword v1, v2, s[4:7], 0 offen glc; v_mad_u32_u24 v1, v1, 2, v3`+storeV1,
		perLane(func(lane uint32) uint32 { return 2 * lane })...)
	alias.guest.UserSGPRs = slices.Repeat(alias.guest.UserSGPRs, 2)

	overlap := storing("a load over its own address", target, "v_lshlrev_b32 v1, 2, v0; buffer_load_dwordx3 v[1:3], v1, s[4:7], 0 offen; v_mov_b32 v1, v3"+storeV1,
		perLane(func(lane uint32) uint32 { return 1008 + 4*lane })...).reading(numbered(66)...)
	return append(programs, odd, alias, overlap)
}

func scalarLoadPrograms(target ct.Target) (programs []program) {
	// The PS4's immediates count words, and the PS5's bytes.
	immediate := func(bytes int) int { return bytes / pick(target, 4, 1) }
	for _, from := range []string{"s_load_dword%s %s, s[4:5], %v", "s_buffer_load_dword%s %s, s[4:7], %v"} {
		var source string
		var want []uint32
		for _, n := range []int{1, 2, 4, 8, 16} {
			width, registers := fmt.Sprint("x", n), fmt.Sprintf("s[32:%d]", 31+n)
			if n == 1 {
				width, registers = "", "s32"
			}
			for _, offset := range []any{immediate(12), "s20"} {
				source += fmt.Sprintf("s_buffer_load_dword s20, s[4:7], 0; s_sub_u32 s20, s20, 988; "+from, width, registers, offset) +
					fmt.Sprintf("; s_waitcnt 0; v_mov_b32 v1, s%d; buffer_store_dword v1, off, s[0:3], 0 offset:%d; ", 31+n, 4*len(want))
				want = append(want, uint32(1008+4*n))
			}
		}
		programs = append(programs, storing(from[:8], target, source, want...).reading(numbered(20)...))
	}
	programs = append(programs, storing("a scalar load past the end", target, fmt.Sprintf("s_buffer_load_dwordx2 s[20:21], s[4:7], %d", immediate(4))+
		"; v_mov_b32 v1, s20; v_mov_b32 v2, s21; buffer_store_dwordx2 v[1:2], off, s[0:3], 0", 6, 0).reading(5, 6))

	// A table of tables, a V# that the code edits, and one that it builds around its own constants.
	nested := storing("descriptors behind tables", target, fmt.Sprintf(`s_load_dwordx2 s[20:21], s[4:5], %d; s_add_u32 s20, s20, 8; s_addc_u32 s21, s21, 0
		s_load_dwordx4 s[24:27], s[20:21], %d; s_add_u32 s24, s24, 4; buffer_load_dword v1, off, s[24:27], 0
		`, immediate(8), immediate(8))+addressOf("constants")+`s_mov_b32 s22, 8; s_mov_b32 s23, s3; v_and_b32 v2, 4, v0
		buffer_load_dword v2, v2, s[20:23], 0 offen; v_or_b32 v1, v1, v2`+storeV1+"; s_endpgm; constants: .long 0x100, 0x200",
		perLane(func(lane uint32) uint32 { return 0x55 | 0x100<<(lane>>2&1) })...).
		reading(slices.Concat([]uint32{0x44, 0x55, inAddress & 0xFFFFFFFF, inAddress >> 32}, rawBuffer(target, inAddress, 8))...)
	return append(programs, inBothWays(nested)...)
}

// pagePrograms go through the page table: across a page boundary, and where nothing is mapped.
func pagePrograms(target ct.Target) []program {
	const boundary = 0x21_0000_0000
	pointer := func(address uint64) string {
		return fmt.Sprintf("v_mov_b32 v2, %#x; v_mov_b32 v3, %#x; ", uint32(address), address>>32)
	}
	p := storing("pages", target, pointer(boundary-8)+"flat_load_dwordx4 v[4:7], v[2:3]; buffer_store_dwordx4 v[4:7], off, s[0:3], 0; "+
		pointer(boundary+3*console.PageSize)+"flat_store_dword v[2:3], v4; flat_load_dword v8, v[2:3]; "+
		pointer(0x7FFF_0000_0000)+"flat_atomic_add v9, v[2:3], v4 glc; buffer_store_dwordx2 v[8:9], off, s[0:3], 0 offset:16", 1, 2, 3, 4, 0, 0)
	p.guest.Memory = append(p.guest.Memory, region("across", boundary-8, ct.Words(1, 2, 3, 4)))
	return []program{p}
}
