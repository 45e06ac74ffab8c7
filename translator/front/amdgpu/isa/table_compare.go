package isa

// A comparison's number within its block is its set of relations.
var (
	floatRelations = [...]string{"f", "lt", "eq", "le", "gt", "lg", "ge", "o", "u", "nge", "nlg", "ngt", "nle", "neq", "nlt", "tru"}
	intRelations   = [...]string{"f", "lt", "eq", "le", "gt", "ne", "ge", "t"}
	typeNames      = [...]string{U8: "u8", I8: "i8", U16: "u16", I16: "i16", F16: "f16", U32: "u32", I32: "i32", F32: "f32", U64: "u64", I64: "i64", F64: "f64"}
)

func compareRows() (rows []row) {
	// Each comparison has a twin, 0x10 further on, that writes EXEC.
	add := func(prefix, relation string, c codes, does Action, s sig, arg int, traits Trait) {
		suffix := "_" + relation + "_" + typeNames[s[1]]
		twin := c.plus(0x10)
		if traits&Pro != 0 {
			twin[GCN] = absent
		}
		rows = append(rows,
			row{prefix + suffix, c, does, s, uint8(arg), traits},
			row{prefix + "x" + suffix, twin, does, s, uint8(arg), WritesExec})
	}
	for r, name := range floatRelations {
		add("v_cmp", name, both(0x00).plus(r), Compare, sig{Mask, F32, F32}, r, 0)
		add("v_cmp", name, both(0x20).plus(r), Compare, sig{Mask, F64, F64}, r, 0)
		add("v_cmps", name, gcn(0x40).plus(r), Compare, sig{Mask, F32, F32}, r, 0)
		add("v_cmps", name, gcn(0x60).plus(r), Compare, sig{Mask, F64, F64}, r, 0)
		if r < Unordered {
			add("v_cmp", name, both(0xc8).plus(r), Compare, sig{Mask, F16, F16}, r, Pro)
		} else {
			add("v_cmp", name, rdna(0xe0).plus(r), Compare, sig{Mask, F16, F16}, r, 0)
		}
	}
	for r, name := range intRelations {
		for i, t := range []Type{I32, I64, U32, U64} {
			add("v_cmp", name, both(0x80).plus(0x20*i+r), Compare, sig{Mask, t, t}, r, 0)
		}
		if r != 0 && r != Less|Equal|Greater {
			add("v_cmp", name, both(0x88).plus(r), Compare, sig{Mask, I16, I16}, r, Pro)
			add("v_cmp", name, both(0xa8).plus(r), Compare, sig{Mask, U16, U16}, r, Pro)
		}
	}
	add("v_cmp", "class", both(0x88), Class, sig{Mask, F32, U32}, 0, 0)
	add("v_cmp", "class", both(0xa8), Class, sig{Mask, F64, U32}, 0, 0)
	add("v_cmp", "class", rdna(0x8f), Class, sig{Mask, F16, U32}, 0, 0)
	return rows
}
