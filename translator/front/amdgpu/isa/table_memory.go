package isa

import (
	"fmt"
	"slices"
	"strings"
)

func prefixed(prefix string, rows []row) []row {
	rows = slices.Clone(rows)
	for i := range rows {
		rows[i].name = prefix + rows[i].name
	}
	return rows
}

// memoryAtomics lists the atomics that buffers, flat memory and images order alike, from
// swap at first. The 64-bit forms are 0x20 further on.
func memoryAtomics(first codes, does Action, wide bool) (rows []row) {
	for i, a := range []struct {
		name   string
		op     AtomicOp
		t, t64 Type
	}{
		{"swap", AtomicSwap, U32, U64}, {"cmpswap", AtomicCompareSwap, U32, U64},
		{"add", AtomicAdd, U32, U64}, {"sub", AtomicSub, U32, U64}, {},
		{"smin", AtomicMin, I32, I64}, {"umin", AtomicMin, U32, U64},
		{"smax", AtomicMax, I32, I64}, {"umax", AtomicMax, U32, U64},
		{"and", AtomicAnd, U32, U64}, {"or", AtomicOr, U32, U64}, {"xor", AtomicXor, U32, U64},
		{"inc", AtomicInc, U32, U64}, {"dec", AtomicDec, U32, U64},
		{"fcmpswap", AtomicCompareSwap, F32, F64}, {"fmin", AtomicMin, F32, F64}, {"fmax", AtomicMax, F32, F64},
	} {
		if a.name == "" {
			continue
		}
		rows = append(rows, row{"atomic_" + a.name, first.plus(i), does, sig{a.t}, a.op, 0})
		if wide {
			rows = append(rows, row{"atomic_" + a.name + "_x2", first.plus(i + 0x20), does, sig{a.t64}, a.op, 0})
		}
	}
	return rows
}

var accessRows = []row{
	{"load_ubyte", both(0x08), Load, sig{U8}, 1, 0},
	{"load_sbyte", both(0x09), Load, sig{I8}, 1, 0},
	{"load_ushort", both(0x0a), Load, sig{U16}, 1, 0},
	{"load_sshort", both(0x0b), Load, sig{I16}, 1, 0},
	{"load_dword", both(0x0c), Load, sig{U32}, 1, 0},
	{"load_dwordx2", both(0x0d), Load, sig{U32}, 2, 0},
	{"load_dwordx4", both(0x0e), Load, sig{U32}, 4, 0},
	{"load_dwordx3", both(0x0f), Load, sig{U32}, 3, 0},
	{"store_byte", both(0x18), Store, sig{U8}, 1, 0},
	{"store_byte_d16_hi", rdna(0x19), Store, sig{U8}, 1, HighHalf},
	{"store_short", both(0x1a), Store, sig{U16}, 1, 0},
	{"store_short_d16_hi", rdna(0x1b), Store, sig{U16}, 1, HighHalf},
	{"store_dword", both(0x1c), Store, sig{U32}, 1, 0},
	{"store_dwordx2", both(0x1d), Store, sig{U32}, 2, 0},
	{"store_dwordx4", both(0x1e), Store, sig{U32}, 4, 0},
	{"store_dwordx3", both(0x1f), Store, sig{U32}, 3, 0},
	{"load_ubyte_d16", rdna(0x20), Load, sig{U8}, 1, LowHalf},
	{"load_ubyte_d16_hi", rdna(0x21), Load, sig{U8}, 1, HighHalf},
	{"load_sbyte_d16", rdna(0x22), Load, sig{I8}, 1, LowHalf},
	{"load_sbyte_d16_hi", rdna(0x23), Load, sig{I8}, 1, HighHalf},
	{"load_short_d16", rdna(0x24), Load, sig{U16}, 1, LowHalf},
	{"load_short_d16_hi", rdna(0x25), Load, sig{U16}, 1, HighHalf},
}

// formatRows lists the formatted accesses. Those of type F16 pack two channels in a register.
func formatRows(d16 codes) (rows []row) {
	for n := 1; n <= 4; n++ {
		channels := "xyzw"[:n]
		rows = append(rows,
			row{"load_format_" + channels, both(0).plus(n - 1), LoadFormat, sig{U32}, uint8(n), 0},
			row{"store_format_" + channels, both(4).plus(n - 1), StoreFormat, sig{U32}, uint8(n), 0},
			row{"load_format_d16_" + channels, d16.plus(n - 1), LoadFormat, sig{F16}, uint8(n), 0},
			row{"store_format_d16_" + channels, d16.plus(n + 3), StoreFormat, sig{F16}, uint8(n), 0})
	}
	return rows
}

func mtbufRows() []row { return prefixed("tbuffer_", formatRows(rdna(8))) }

func mubufRows() []row {
	return prefixed("buffer_", slices.Concat(formatRows(rdna(0x80)), accessRows, memoryAtomics(both(0x30), Atomic, true), []row{
		{"load_format_d16_hi_x", rdna(0x26), LoadFormat, sig{F16}, 1, HighHalf},
		{"store_format_d16_hi_x", rdna(0x27), StoreFormat, sig{F16}, 1, HighHalf},
		{"wbinvl1_vol", gcn(0x70), Invalidate, sig{}, 0, 0},
		{"wbinvl1", gcn(0x71), Invalidate, sig{}, 0, 0},
		{"gl0_inv", rdna(0x71), Invalidate, sig{}, 0, 0},
		{"gl1_inv", rdna(0x72), Invalidate, sig{}, 0, 0},
	}))
}

func flatRows(f Family) []row {
	rows := slices.Clone(accessRows)
	if f != SCRATCH {
		rows = append(rows, memoryAtomics(both(0x30), Atomic, true)...)
	}
	if f == FLAT {
		return prefixed("flat_", rows)
	}
	for i := range rows {
		rows[i].codes[GCN] = absent
	}
	if f == SCRATCH {
		return prefixed("scratch_", rows)
	}
	return prefixed("global_", rows)
}

func smemRows() []row {
	rows := []row{
		{"s_dcache_inv_vol", gcn(0x1d), Nop, sig{}, 0, 0},
		{"s_memtime", codes{0x1e, 0x24}, ReadClock, sig{U32}, 2, 0},
		{"s_dcache_inv", codes{0x1f, 0x20}, Nop, sig{}, 0, 0},
		{"s_gl1_inv", rdna(0x1f), Nop, sig{}, 0, 0},
		{"s_dcache_wb", rdna(0x21), Nop, sig{}, 0, 0},
		{"s_memrealtime", rdna(0x25), ReadClock, sig{U32}, 2, 0},
		{"s_atc_probe", rdna(0x26), Nop, sig{Void, U64}, 0, 0},
		{"s_atc_probe_buffer", rdna(0x27), Nop, sig{Void, B128}, 0, 0},
		{"s_dcache_discard", rdna(0x28), Inexpressible, sig{Void, U64}, 0, 0},
		{"s_dcache_discard_x2", rdna(0x29), Inexpressible, sig{Void, U64}, 0, 0},
		{"s_get_waveid_in_workgroup", rdna(0x2a), Inexpressible, sig{U32}, 1, 0},
	}
	for i, width := range []string{"", "x2", "x4", "x8", "x16"} {
		n := uint8(1) << i
		rows = append(rows,
			row{"s_load_dword" + width, both(0x00).plus(i), Load, sig{U32, U64}, n, 0},
			row{"s_buffer_load_dword" + width, both(0x08).plus(i), Load, sig{U32, B128}, n, FromBuffer})
		if n <= 4 {
			rows = append(rows,
				row{"s_scratch_load_dword" + width, rdna(0x05).plus(i), Inexpressible, sig{U32, U64}, n, 0},
				row{"s_store_dword" + width, rdna(0x10).plus(i), Inexpressible, sig{U32, U64}, n, 0},
				row{"s_scratch_store_dword" + width, rdna(0x15).plus(i), Inexpressible, sig{U32, U64}, n, 0},
				row{"s_buffer_store_dword" + width, rdna(0x18).plus(i), Inexpressible, sig{U32, B128}, n, FromBuffer})
		}
	}
	for _, a := range memoryAtomics(rdna(0x40), Inexpressible, true) {
		if a.sig[0].Float() {
			continue
		}
		if a.arg > AtomicSub {
			a.codes = a.codes.plus(-1) // the scalar unit leaves no gap after sub
		}
		n := uint8(a.sig[0].Words())
		if a.arg == AtomicCompareSwap {
			n *= 2
		}
		rows = append(rows,
			row{"s_buffer_" + a.name, a.codes, Inexpressible, sig{U32, B128}, n, FromBuffer},
			row{"s_" + a.name, a.codes.plus(0x40), Inexpressible, sig{U32, U64}, n, 0})
	}
	return rows
}

// A DS row's sources are its address and its data operands.
func dsRows() []row {
	const two, two64 = TwoAddresses, TwoAddresses | Stride64
	rows := []row{
		{"nop", both(0x14), Nop, sig{}, 0, 0},
		{"add_f32", rdna(0x15), Atomic, sig{F32, U32, F32}, AtomicAdd, 0},
		{"add_rtn_f32", rdna(0x55), Atomic, sig{F32, U32, F32}, AtomicAdd, Returns},
		{"add_src2_f32", rdna(0x95), Inexpressible, sig{Void, U32}, 0, 0},
		{"gws_sema_release_all", both(0x18), Inexpressible, sig{}, 0, 0},
		{"gws_init", both(0x19), Inexpressible, sig{Void, U32}, 0, 0},
		{"gws_sema_v", both(0x1a), Inexpressible, sig{}, 0, 0},
		{"gws_sema_br", both(0x1b), Inexpressible, sig{Void, U32}, 0, 0},
		{"gws_sema_p", both(0x1c), Inexpressible, sig{}, 0, 0},
		{"gws_barrier", both(0x1d), Inexpressible, sig{Void, U32}, 0, 0},
		{"write_b8", both(0x1e), Store, sig{U8, U32, U32}, 1, 0},
		{"write_b16", both(0x1f), Store, sig{U16, U32, U32}, 1, 0},
		{"wrap_rtn_b32", both(0x34), Atomic, tern(U32), AtomicWrap, Returns},
		{"swizzle_b32", both(0x35), Swizzle, un(U32), 1, Returns},
		{"read_i8", both(0x39), Load, sig{I8, U32}, 1, Returns},
		{"read_u8", both(0x3a), Load, sig{U8, U32}, 1, Returns},
		{"read_i16", both(0x3b), Load, sig{I16, U32}, 1, Returns},
		{"read_u16", both(0x3c), Load, sig{U16, U32}, 1, Returns},
		{"consume", both(0x3d), Consume, sig{U32}, 1, Returns},
		{"append", both(0x3e), Append, sig{U32}, 1, Returns},
		{"ordered_count", both(0x3f), OrderedCount, un(U32), 1, Returns},
		{"condxchg32_rtn_b64", both(0x7e), Inexpressible, sig{U64, U32, U64}, 1, Returns},
		{"write_b8_d16_hi", rdna(0xa0), Store, sig{U8, U32, U32}, 1, HighHalf},
		{"write_b16_d16_hi", rdna(0xa1), Store, sig{U16, U32, U32}, 1, HighHalf},
		{"read_u8_d16", rdna(0xa2), Load, sig{U8, U32}, 1, Returns | LowHalf},
		{"read_u8_d16_hi", rdna(0xa3), Load, sig{U8, U32}, 1, Returns | HighHalf},
		{"read_i8_d16", rdna(0xa4), Load, sig{I8, U32}, 1, Returns | LowHalf},
		{"read_i8_d16_hi", rdna(0xa5), Load, sig{I8, U32}, 1, Returns | HighHalf},
		{"read_u16_d16", rdna(0xa6), Load, sig{U16, U32}, 1, Returns | LowHalf},
		{"read_u16_d16_hi", rdna(0xa7), Load, sig{U16, U32}, 1, Returns | HighHalf},
		{"write_addtid_b32", rdna(0xb0), Store, sig{U32, Void, U32}, 1, ByLaneID},
		{"read_addtid_b32", rdna(0xb1), Load, sig{U32}, 1, Returns | ByLaneID},
		{"permute_b32", rdna(0xb2), Permute, bin(U32), 1, Returns},
		{"bpermute_b32", rdna(0xb3), PermuteBack, bin(U32), 1, Returns},
		{"write_b96", both(0xde), Store, bin(U32), 3, 0},
		{"write_b128", both(0xdf), Store, bin(U32), 4, 0},
		{"read_b96", both(0xfe), Load, un(U32), 3, Returns},
		{"read_b128", both(0xff), Load, un(U32), 4, Returns},
	}
	// The 64-bit forms are 0x40 after the 32-bit ones.
	for wide, types := range [][3]Type{{U32, I32, F32}, {U64, I64, F64}} {
		u, i, f := types[0], types[1], types[2]
		bits, words, base := fmt.Sprint(u.Bits()), uint8(u.Words()), both(0).plus(0x40*wide)
		rows = append(rows, []row{
			{"write_b" + bits, base.plus(0x0d), Store, bin(U32), words, 0},
			{"write2_b" + bits, base.plus(0x0e), Store, tern(U32), words, two},
			{"write2st64_b" + bits, base.plus(0x0f), Store, tern(U32), words, two64},
			{"wrxchg_rtn_b" + bits, base.plus(0x2d), Atomic, sig{u, U32, u}, AtomicSwap, Returns},
			{"wrxchg2_rtn_b" + bits, base.plus(0x2e), Atomic, sig{u, U32, u, u}, AtomicSwap, Returns | two},
			{"wrxchg2st64_rtn_b" + bits, base.plus(0x2f), Atomic, sig{u, U32, u, u}, AtomicSwap, Returns | two64},
			{"read_b" + bits, base.plus(0x36), Load, un(U32), words, Returns},
			{"read2_b" + bits, base.plus(0x37), Load, un(U32), words, Returns | two},
			{"read2st64_b" + bits, base.plus(0x38), Load, un(U32), words, Returns | two64},
			{"write_src2_b" + bits, base.plus(0x8d), Inexpressible, sig{Void, U32}, 0, 0},
		}...)
		for code, a := range []struct {
			name string
			op   AtomicOp
			t    Type
		}{
			{"add_u", AtomicAdd, u}, {"sub_u", AtomicSub, u}, {"rsub_u", AtomicReverseSub, u},
			{"inc_u", AtomicInc, u}, {"dec_u", AtomicDec, u}, {"min_i", AtomicMin, i}, {"max_i", AtomicMax, i},
			{"min_u", AtomicMin, u}, {"max_u", AtomicMax, u}, {"and_b", AtomicAnd, u}, {"or_b", AtomicOr, u},
			{"xor_b", AtomicXor, u}, {"mskor_b", AtomicMaskOr, u},
			0x10: {"cmpst_b", AtomicCompareSwap, u}, {"cmpst_f", AtomicCompareSwap, f},
			{"min_f", AtomicMin, f}, {"max_f", AtomicMax, f},
		} {
			if a.name == "" {
				continue
			}
			name := func(infix string) string { return strings.Replace(a.name, "_", infix, 1) + bits }
			s := sig{a.t, U32, a.t}
			if a.op == AtomicMaskOr || a.op == AtomicCompareSwap {
				s[3] = a.t
			} else {
				rows = append(rows, row{name("_src2_"), base.plus(code + 0x80), Inexpressible, sig{Void, U32}, 0, 0})
			}
			rows = append(rows,
				row{name("_"), base.plus(code), Atomic, s, a.op, 0},
				row{name("_rtn_"), base.plus(code + 0x20), Atomic, s, a.op, Returns})
		}
	}
	return prefixed("ds_", rows)
}
