package isa

// A row is: mnemonic, numbers on {GCN, RDNA2}, action, result and sources, Arg, traits.

var logicOps = []struct {
	name  string
	table uint8
}{
	{"and", LogicAnd}, {"or", LogicOr}, {"xor", LogicXor}, {"andn2", LogicAndN2},
	{"orn2", LogicOrN2}, {"nand", LogicNand}, {"nor", LogicNor}, {"xnor", LogicXnor},
}

// scalarCompares lists the twelve 32-bit comparisons, which SOPC and SOPK order alike.
func scalarCompares(prefix string, first codes) (rows []row) {
	relations := []uint8{Equal, Less | Greater, Greater, Greater | Equal, Less, Less | Equal}
	for i, name := range []string{"eq", "lg", "gt", "ge", "lt", "le"} {
		rows = append(rows,
			row{prefix + name + "_i32", first.plus(i), Compare, sig{Void, I32, I32}, relations[i], SetsSCC},
			row{prefix + name + "_u32", first.plus(i + 6), Compare, sig{Void, U32, U32}, relations[i], SetsSCC})
	}
	return rows
}

func sop2Rows() []row {
	rows := []row{
		{"s_add_u32", both(0x00), Add, bin(U32), 0, SetsSCC},
		{"s_sub_u32", both(0x01), Sub, bin(U32), 0, SetsSCC},
		{"s_add_i32", both(0x02), Add, bin(I32), 0, SetsSCC},
		{"s_sub_i32", both(0x03), Sub, bin(I32), 0, SetsSCC},
		{"s_addc_u32", both(0x04), AddCarry, bin(U32), 0, SetsSCC},
		{"s_subb_u32", both(0x05), SubBorrow, bin(U32), 0, SetsSCC},
		{"s_min_i32", both(0x06), Min, bin(I32), 0, SetsSCC},
		{"s_min_u32", both(0x07), Min, bin(U32), 0, SetsSCC},
		{"s_max_i32", both(0x08), Max, bin(I32), 0, SetsSCC},
		{"s_max_u32", both(0x09), Max, bin(U32), 0, SetsSCC},
		{"s_cselect_b32", both(0x0a), Select, bin(U32), 0, 0},
		{"s_cselect_b64", both(0x0b), Select, bin(U64), 0, 0},
		{"s_lshl_b32", both(0x1e), ShiftLeft, bin(U32), 0, SetsSCC},
		{"s_lshl_b64", both(0x1f), ShiftLeft, sig{U64, U64, U32}, 0, SetsSCC},
		{"s_lshr_b32", both(0x20), ShiftRight, bin(U32), 0, SetsSCC},
		{"s_lshr_b64", both(0x21), ShiftRight, sig{U64, U64, U32}, 0, SetsSCC},
		{"s_ashr_i32", both(0x22), ShiftRight, sig{I32, I32, U32}, 0, SetsSCC},
		{"s_ashr_i64", both(0x23), ShiftRight, sig{I64, I64, U32}, 0, SetsSCC},
		{"s_bfm_b32", both(0x24), FieldMask, bin(U32), 0, 0},
		{"s_bfm_b64", both(0x25), FieldMask, sig{U64, U32, U32}, 0, 0},
		{"s_mul_i32", both(0x26), Mul, bin(I32), 0, 0},
		{"s_bfe_u32", both(0x27), FieldExtract, bin(U32), 0, SetsSCC},
		{"s_bfe_i32", both(0x28), FieldExtract, sig{I32, I32, U32}, 0, SetsSCC},
		{"s_bfe_u64", both(0x29), FieldExtract, sig{U64, U64, U32}, 0, SetsSCC},
		{"s_bfe_i64", both(0x2a), FieldExtract, sig{I64, I64, U32}, 0, SetsSCC},
		{"s_cbranch_g_fork", gcn(0x2b), Inexpressible, sig{Void, U64, U64}, 0, 0},
		{"s_absdiff_i32", both(0x2c), AbsDiff, bin(I32), 0, SetsSCC},
		{"s_lshl1_add_u32", rdna(0x2e), ShiftAdd, bin(U32), 1, SetsSCC},
		{"s_lshl2_add_u32", rdna(0x2f), ShiftAdd, bin(U32), 2, SetsSCC},
		{"s_lshl3_add_u32", rdna(0x30), ShiftAdd, bin(U32), 3, SetsSCC},
		{"s_lshl4_add_u32", rdna(0x31), ShiftAdd, bin(U32), 4, SetsSCC},
		{"s_pack_ll_b32_b16", rdna(0x32), PackHalves, bin(U32), 0, 0},
		{"s_pack_lh_b32_b16", rdna(0x33), PackHalves, bin(U32), 2, 0},
		{"s_pack_hh_b32_b16", rdna(0x34), PackHalves, bin(U32), 3, 0},
		{"s_mul_hi_u32", rdna(0x35), MulHigh, bin(U32), 0, 0},
		{"s_mul_hi_i32", rdna(0x36), MulHigh, bin(I32), 0, 0},
	}
	for i, op := range logicOps {
		rows = append(rows,
			row{"s_" + op.name + "_b32", both(0x0e).plus(2 * i), Logic, bin(U32), op.table, SetsSCC},
			row{"s_" + op.name + "_b64", both(0x0f).plus(2 * i), Logic, bin(U64), op.table, SetsSCC})
	}
	return rows
}

func sopkRows() []row {
	return append(scalarCompares("s_cmpk_", both(0x03)), []row{
		{"s_movk_i32", both(0x00), Move, un(I32), 0, 0},
		{"s_version", rdna(0x01), Nop, sig{}, 0, 0},
		{"s_cmovk_i32", both(0x02), MoveIf, un(I32), 0, 0},
		{"s_addk_i32", both(0x0f), Add, bin(I32), 0, SetsSCC},
		{"s_mulk_i32", both(0x10), Mul, bin(I32), 0, 0},
		{"s_cbranch_i_fork", gcn(0x11), Inexpressible, sig{Void, U64}, 0, 0},
		{"s_getreg_b32", both(0x12), GetRegister, sig{U32}, 0, 0},
		{"s_setreg_b32", both(0x13), SetRegister, sig{Void, U32}, 0, 0},
		{"s_setreg_imm32_b32", both(0x15), SetRegister, sig{Void, U32}, 0, LiteralLast},
		{"s_call_b64", rdna(0x16), Call, sig{U64}, 0, 0},
		{"s_waitcnt_vscnt", rdna(0x17), Nop, sig{Void, U32}, 0, 0},
		{"s_waitcnt_vmcnt", rdna(0x18), Nop, sig{Void, U32}, 0, 0},
		{"s_waitcnt_expcnt", rdna(0x19), Nop, sig{Void, U32}, 0, 0},
		{"s_waitcnt_lgkmcnt", rdna(0x1a), Nop, sig{Void, U32}, 0, 0},
		{"s_subvector_loop_begin", rdna(0x1b), Inexpressible, sig{U32}, 0, 0},
		{"s_subvector_loop_end", rdna(0x1c), Inexpressible, sig{U32}, 0, 0},
	}...)
}

func sop1Rows() []row {
	rows := []row{
		{"s_mov_b32", both(0x03), Move, un(U32), 0, 0},
		{"s_mov_b64", both(0x04), Move, un(U64), 0, 0},
		{"s_cmov_b32", both(0x05), MoveIf, un(U32), 0, 0},
		{"s_cmov_b64", both(0x06), MoveIf, un(U64), 0, 0},
		{"s_not_b32", both(0x07), Logic, un(U32), LogicNot, SetsSCC},
		{"s_not_b64", both(0x08), Logic, un(U64), LogicNot, SetsSCC},
		{"s_wqm_b32", both(0x09), WholeQuad, un(U32), 0, SetsSCC},
		{"s_wqm_b64", both(0x0a), WholeQuad, un(U64), 0, SetsSCC},
		{"s_brev_b32", both(0x0b), Reverse, un(U32), 0, 0},
		{"s_brev_b64", both(0x0c), Reverse, un(U64), 0, 0},
		{"s_bcnt0_i32_b32", both(0x0d), CountBits, un(U32), 0, SetsSCC},
		{"s_bcnt0_i32_b64", both(0x0e), CountBits, sig{U32, U64}, 0, SetsSCC},
		{"s_bcnt1_i32_b32", both(0x0f), CountBits, un(U32), 1, SetsSCC},
		{"s_bcnt1_i32_b64", both(0x10), CountBits, sig{U32, U64}, 1, SetsSCC},
		{"s_ff0_i32_b32", both(0x11), FindLow, un(U32), 0, 0},
		{"s_ff0_i32_b64", both(0x12), FindLow, sig{U32, U64}, 0, 0},
		{"s_ff1_i32_b32", both(0x13), FindLow, un(U32), 1, 0},
		{"s_ff1_i32_b64", both(0x14), FindLow, sig{U32, U64}, 1, 0},
		{"s_flbit_i32_b32", both(0x15), FindHigh, un(U32), 0, 0},
		{"s_flbit_i32_b64", both(0x16), FindHigh, sig{U32, U64}, 0, 0},
		{"s_flbit_i32", both(0x17), FindHigh, sig{U32, I32}, 0, 0},
		{"s_flbit_i32_i64", both(0x18), FindHigh, sig{U32, I64}, 0, 0},
		{"s_sext_i32_i8", both(0x19), SignExtend, un(I32), 8, 0},
		{"s_sext_i32_i16", both(0x1a), SignExtend, un(I32), 16, 0},
		{"s_bitset0_b32", both(0x1b), SetBit, un(U32), 0, 0},
		{"s_bitset0_b64", both(0x1c), SetBit, sig{U64, U32}, 0, 0},
		{"s_bitset1_b32", both(0x1d), SetBit, un(U32), 1, 0},
		{"s_bitset1_b64", both(0x1e), SetBit, sig{U64, U32}, 1, 0},
		{"s_getpc_b64", both(0x1f), GetPC, sig{U64}, 0, 0},
		{"s_setpc_b64", both(0x20), SetPC, sig{Void, U64}, 0, 0},
		{"s_swappc_b64", both(0x21), SwapPC, un(U64), 0, 0},
		{"s_rfe_b64", both(0x22), Inexpressible, sig{Void, U64}, 0, 0},
		{"s_quadmask_b32", both(0x2c), QuadMask, un(U32), 0, SetsSCC},
		{"s_quadmask_b64", both(0x2d), QuadMask, un(U64), 0, SetsSCC},
		{"s_movrels_b32", both(0x2e), MoveRelative, un(U32), RelativeSource, 0},
		{"s_movrels_b64", both(0x2f), MoveRelative, un(U64), RelativeSource, 0},
		{"s_movreld_b32", both(0x30), MoveRelative, un(U32), RelativeDest, 0},
		{"s_movreld_b64", both(0x31), MoveRelative, un(U64), RelativeDest, 0},
		{"s_cbranch_join", gcn(0x32), Inexpressible, sig{Void, U32}, 0, 0},
		{"s_abs_i32", both(0x34), Abs, un(I32), 0, SetsSCC},
		{"s_andn1_saveexec_b64", rdna(0x37), Logic, bin(U64), LogicAndN1, SetsSCC | WritesExec},
		{"s_orn1_saveexec_b64", rdna(0x38), Logic, bin(U64), LogicOrN1, SetsSCC | WritesExec},
		{"s_andn1_wrexec_b64", rdna(0x39), Logic, bin(U64), LogicAndN1, SetsSCC | WritesExec | KeepsResult},
		{"s_andn2_wrexec_b64", rdna(0x3a), Logic, bin(U64), LogicAndN2, SetsSCC | WritesExec | KeepsResult},
		{"s_bitreplicate_b64_b32", rdna(0x3b), Replicate, sig{U64, U32}, 0, 0},
		{"s_andn1_saveexec_b32", rdna(0x44), Logic, bin(U32), LogicAndN1, SetsSCC | WritesExec},
		{"s_orn1_saveexec_b32", rdna(0x45), Logic, bin(U32), LogicOrN1, SetsSCC | WritesExec},
		{"s_andn1_wrexec_b32", rdna(0x46), Logic, bin(U32), LogicAndN1, SetsSCC | WritesExec | KeepsResult},
		{"s_andn2_wrexec_b32", rdna(0x47), Logic, bin(U32), LogicAndN2, SetsSCC | WritesExec | KeepsResult},
		{"s_movrelsd_2_b32", rdna(0x49), MoveRelative, un(U32), RelativeSource | RelativeDest | RelativeSplit, 0},
	}
	for i, op := range logicOps {
		rows = append(rows,
			row{"s_" + op.name + "_saveexec_b64", both(0x24).plus(i), Logic, bin(U64), op.table, SetsSCC | WritesExec},
			row{"s_" + op.name + "_saveexec_b32", rdna(0x3c).plus(i), Logic, bin(U32), op.table, SetsSCC | WritesExec})
	}
	return rows
}

func sopcRows() []row {
	return append(scalarCompares("s_cmp_", both(0x00)), []row{
		{"s_bitcmp0_b32", both(0x0c), TestBit, sig{Void, U32, U32}, 0, SetsSCC},
		{"s_bitcmp1_b32", both(0x0d), TestBit, sig{Void, U32, U32}, 1, SetsSCC},
		{"s_bitcmp0_b64", both(0x0e), TestBit, sig{Void, U64, U32}, 0, SetsSCC},
		{"s_bitcmp1_b64", both(0x0f), TestBit, sig{Void, U64, U32}, 1, SetsSCC},
		{"s_setvskip", gcn(0x10), Inexpressible, sig{Void, U32, U32}, 0, 0},
		{"s_cmp_eq_u64", rdna(0x12), Compare, sig{Void, U64, U64}, Equal, SetsSCC},
		{"s_cmp_lg_u64", rdna(0x13), Compare, sig{Void, U64, U64}, Less | Greater, SetsSCC},
	}...)
}

// No debugger is attached, so the s_cbranch_cdbg forms never branch.
var soppRows = []row{
	{"s_nop", both(0x00), Nop, sig{Void, U16}, 0, 0},
	{"s_endpgm", both(0x01), End, sig{}, 0, 0},
	{"s_branch", both(0x02), Branch, sig{Void, I16}, 0, 0},
	{"s_wakeup", rdna(0x03), Nop, sig{}, 0, 0},
	{"s_cbranch_scc0", both(0x04), BranchSCC, sig{Void, I16}, 0, 0},
	{"s_cbranch_scc1", both(0x05), BranchSCC, sig{Void, I16}, 1, 0},
	{"s_cbranch_vccz", both(0x06), BranchVCC, sig{Void, I16}, 0, 0},
	{"s_cbranch_vccnz", both(0x07), BranchVCC, sig{Void, I16}, 1, 0},
	{"s_cbranch_execz", both(0x08), BranchExec, sig{Void, I16}, 0, 0},
	{"s_cbranch_execnz", both(0x09), BranchExec, sig{Void, I16}, 1, 0},
	{"s_barrier", both(0x0a), Barrier, sig{}, 0, 0},
	{"s_setkill", both(0x0b), Inexpressible, sig{Void, U16}, 0, 0},
	{"s_waitcnt", both(0x0c), Nop, sig{Void, U16}, 0, 0},
	{"s_sethalt", both(0x0d), Inexpressible, sig{Void, U16}, 0, 0},
	{"s_sleep", both(0x0e), Nop, sig{Void, U16}, 0, 0},
	{"s_setprio", both(0x0f), Nop, sig{Void, U16}, 0, 0},
	{"s_sendmsg", both(0x10), Message, sig{Void, U16}, 0, 0},
	{"s_sendmsghalt", both(0x11), Inexpressible, sig{Void, U16}, 0, 0},
	{"s_trap", both(0x12), Trap, sig{Void, U16}, 0, 0},
	{"s_icache_inv", both(0x13), Nop, sig{}, 0, 0},
	{"s_incperflevel", both(0x14), Nop, sig{Void, U16}, 0, 0},
	{"s_decperflevel", both(0x15), Nop, sig{Void, U16}, 0, 0},
	{"s_ttracedata", both(0x16), Nop, sig{}, 0, 0},
	{"s_cbranch_cdbgsys", both(0x17), Nop, sig{Void, I16}, 0, 0},
	{"s_cbranch_cdbguser", both(0x18), Nop, sig{Void, I16}, 0, 0},
	{"s_cbranch_cdbgsys_or_user", both(0x19), Nop, sig{Void, I16}, 0, 0},
	{"s_cbranch_cdbgsys_and_user", both(0x1a), Nop, sig{Void, I16}, 0, 0},
	{"s_endpgm_saved", rdna(0x1b), Inexpressible, sig{}, 0, 0},
	{"s_endpgm_ordered_ps_done", rdna(0x1e), Inexpressible, sig{}, 0, 0},
	{"s_code_end", rdna(0x1f), Inexpressible, sig{}, 0, 0},
	{"s_inst_prefetch", rdna(0x20), Nop, sig{Void, U16}, 0, 0},
	{"s_clause", rdna(0x21), Nop, sig{Void, U16}, 0, 0},
	{"s_wait_idle", rdna(0x22), Nop, sig{}, 0, 0},
	{"s_waitcnt_depctr", rdna(0x23), Nop, sig{Void, U16}, 0, 0},
	{"s_round_mode", rdna(0x24), SetMode, sig{Void, U16}, 0, 0},
	{"s_denorm_mode", rdna(0x25), SetMode, sig{Void, U16}, 4, 0},
	{"s_ttracedata_imm", rdna(0x28), Nop, sig{Void, U16}, 0, 0},
}
