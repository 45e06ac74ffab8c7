package execution

import (
	"fmt"

	"shadercache/internal/check"
	ct "shadercache/internal/testsupport/consoletest"
	"shadercache/translator/contract/statefile"
)

var _ = suite("order and time", func() (programs []program) {
	for _, target := range allTargets {
		programs = append(programs, orderedCounts(target))
	}
	// The loop waits for a million ticks. Then both halves of the time must not have gone back.
	for _, target := range consoles {
		for _, read := range pick(target, []string{"s_memtime"}, []string{"s_memtime", "s_memrealtime"}) {
			programs = append(programs, storing(read, target, read+" s[20:21]; again: "+read+` s[22:23]; s_waitcnt 0; s_sub_u32 s24, s22, s20; s_subb_u32 s25, s23, s21
				s_cmp_lt_u32 s24, 1000000; s_cbranch_scc1 again; s_add_u32 s25, s25, 7; v_mov_b32 v1, s25; buffer_store_dword v1, off, s[0:3], 0`, 7))
		}
	}
	return programs
})

// orderedCounts has three groups of 128 threads. Each wave adds the global number of its first
// active thread, which is its fourth, to one counter, and then swaps that of its first into another.
func orderedCounts(target ct.Target) program {
	const groups, threads = 3, 128
	sum, swapped := uint32(1000), uint32(77)
	var want []uint32
	for first := uint32(0); first < groups*threads; first += target.Wave {
		for lane := range target.Wave {
			want = append(want, sum*uint32(bit(lane >= 3)), swapped)
		}
		sum, swapped = sum+first+3, first
	}
	p := storing("ds_ordered_count", target, fmt.Sprintf(`v_mov_b32 v1, 128; v_mad_u32_u24 v1, s4, v1, v0; v_mov_b32 v2, 0; v_and_b32 v4, %d, v0; s_mov_b32 m0, 0x80000
		v_cmp_le_u32 VCC, 3, v4; s_and_saveexec_MASK SAVED, VCC; ds_ordered_count v2, v1 offset:0x104 gds; s_mov_MASK EXEC, SAVED
		ds_ordered_count v3, v1 offset:0x1300 gds; s_waitcnt 0; v_lshlrev_b32 v1, 3, v1; buffer_store_dwordx2 v[2:3], v1, s[0:3], 0 offen`, target.Wave-1), want...)
	p.groups, p.guest.WorkgroupSize = groups, []*statefile.Word{word(threads), word(1), word(1)}
	p.guest.GDS, p.guest.ExpectGDS = check.Hex(ct.Words(0, 0, 77, 1000)), check.Hex(ct.Words(0, 0, swapped, sum))
	return p
}
