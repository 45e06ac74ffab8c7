package execution

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"shadercache/internal/check"
	ct "shadercache/internal/testsupport/consoletest"
	"shadercache/translator"
	"shadercache/translator/contract"
)

// heldInLanes have each lane's T# in v[12:19], from where LLVM's waterfall loop reads it.
func heldInLanes(target ct.Target) (programs []program) {
	waterfall := func(body string) string {
		source := "; s_waitcnt 0; s_mov_MASK s[42:43], EXEC; again: s_mov_MASK s[44:45], EXEC; "
		for n := range 8 {
			source += fmt.Sprintf("v_readfirstlane_b32 s%d, v%d; v_cmp_eq_u32 VCC, s%[1]d, v%[2]d; s_and_MASK s[44:45], s[44:45], VCC; ", 20+n, 12+n)
		}
		return source + "s_and_saveexec_MASK SAVED, s[44:45]; " + body + "; s_xor_MASK EXEC, EXEC, SAVED; s_cbranch_execnz again; s_mov_MASK EXEC, s[42:43]; s_waitcnt 0"
	}
	inHalves := func(load string) string {
		return fmt.Sprintf("; "+load+" offset:16; "+load, "v[16:19]", "v[12:15]")
	}
	selects := "s_load_dwordx16 s[48:63], s[4:5], 0; s_load_dwordx8 s[64:71], s[4:5], " + pick(target, "16", "64") + "; s_waitcnt 0; v_cmp_eq_u32 VCC, 1, v4; v_cmp_eq_u32 s[46:47], 2, v4"
	for n := range 8 {
		selects += fmt.Sprintf(`; v_mov_b32 v8, s%d; v_mov_b32 v9, s%d; v_cndmask_b32 v8, v8, v9, VCC; v_mov_b32 v9, s%d
			v_cndmask_b32 v%d, v8, v9, s[46:47]`, 48+n, 56+n, 64+n, 12+n)
	}
	const noBase, toTable = "s_mov_b64 s[16:17], 0; ", "s_mov_b64 s[16:17], s[4:5]; "
	const addr64, vsharpRest = "buffer_load_dwordx4 %s, v[12:13], s[16:19], 0 addr64", "s_mov_b32 s18, 0; s_mov_b32 s19, 0xf000; v_mov_b32 v5, 0; v_lshl_b64 v[12:13], v[4:5], 5"
	sources := pick(target, map[string]string{
		"an offset from a V#":     toTable + vsharpRest + inHalves(addr64),
		"an address with a carry": noBase + vsharpRest + "; v_mov_b32 v8, s5; v_add_i32 v12, vcc, s4, v12; v_addc_u32 v13, vcc, v8, v13, vcc" + inHalves(addr64),
	}, map[string]string{
		"an offset from SGPRs": "v_lshlrev_b32 v12, 5, v4" + inHalves("global_load_dwordx4 %s, v12, s[4:5]"),
		"an address with a carry": "v_ashrrev_i32 v5, 31, v4; v_lshlrev_b64 v[8:9], 5, v[4:5]; v_add_co_u32 v8, vcc, s4, v8; v_add_co_ci_u32 v9, vcc, s5, v9, vcc" +
			inHalves("global_load_dwordx4 %s, v[8:9], off"),
		"two indices": "v_and_b32 v5, 1, v4; v_lshrrev_b32 v4, 1, v4; v_mad_u64_u32 v[8:9], vcc, v4, 64, s[4:5]; v_lshlrev_b32 v5, 5, v5; " +
			"v_add_co_u32 v8, vcc, v8, v5; v_add_co_ci_u32 v9, vcc, 0, v9, vcc" + inHalves("global_load_dwordx4 %s, v[8:9], off"),
		"an address by a multiply-add": "v_mad_u64_u32 v[8:9], vcc, v4, 32, s[4:5]" + inHalves("flat_load_dwordx4 %s, v[8:9]"),
	})
	sources["selects"] = selects

	table := &textureTable{target: target}
	table.addFloats(1, 2, 3)
	for _, name := range slices.Sorted(maps.Keys(sources)) {
		source := "v_and_b32 v4, 3, v0; v_min_u32 v4, 2, v4; " + sources[name] + "; " + moves(5, 0, 0) + "s_nop 0" + waterfall("image_load v1, v[5:6], s[20:27] dmask:1 2D")
		programs = append(programs, storing("a T# in each lane, from "+name, target, on2D(target, source)+storeV1,
			perLane(func(lane uint32) uint32 { return floatWords(1, 2, 3, 3)[lane%4] })...).withTable(table, 0))

		source = "s_wqm_MASK EXEC, EXEC; v_add_f32 v4, v2, v3; v_cvt_u32_f32 v4, v4; v_and_b32 v4, 3, v4; v_min_u32 v4, 2, v4; " + sources[name] +
			waterfall("image_sample v10, v[2:3], s[20:27], s[8:11] dmask:1 2D") + "; exp mrt0 v10, v10, v2, v3 done vm"
		programs = append(programs, shading("a T# in each pixel, from "+name, target, on2D(target, source), func(x, y float64) check.Row {
			value := float64(1 + min(int(x+y)%4, 2))
			return check.Numbers(value, value, x, y)
		}).withTable(table, 0))
	}
	return programs
}

func TestADescriptorInLanesIsRefusedUnlessItIsOneRecord(t *testing.T) {
	const (
		index   = "v_lshlrev_b32 v8, 5, v0; v_mov_b32 v9, 0; "
		address = ", v[8:9], s[4:7], 0 addr64"
		low     = "buffer_load_dwordx4 v[12:15]" + address + "; "
		high    = "buffer_load_dwordx4 v[16:19]" + address + " offset:16; "
	)
	profile, _ := contract.BuiltinProfile(contract.DefaultProfile)
	for name, c := range map[string]struct{ loads, betweenReads string }{
		"":                                 {loads: index + low + high},
		"halves from two records":          {loads: index + low + "v_lshlrev_b32 v8, 6, v0; " + high},
		"halves of two lanes":              {index + low + high, "v_cmpx_lt_u32 vcc, 3, v0; "},
		"an offset that may be a pointer":  {loads: index + "v_mov_b32 v8, v0; " + low + high},
		"a high half that may be anything": {loads: index + "v_mov_b32 v9, v0; " + low + high},
		"a pointer in each lane, plus a number": {loads: index + `s_ashr_i32 s13, s12, 31; v_mov_b32 v10, s13; v_add_i32 v8, vcc, s12, v8
			v_addc_u32 v9, vcc, v10, v9, vcc; s_mov_b64 s[4:5], 0; ` + low + high},
		"an index of 64 bits":         {loads: "v_lshl_b64 v[8:9], v[0:1], 5; " + low + high},
		"a load that some lanes miss": {loads: index + "v_cmpx_lt_u32 vcc, 3, v0; " + low + high + "s_mov_b64 exec, -1; "},
	} {
		source := c.loads
		for n := range 8 {
			source += fmt.Sprintf("v_readfirstlane_b32 s%d, v%d; ", 20+n, 12+n)
			if n == 3 {
				source += c.betweenReads
			}
		}
		p := storing(name, ct.PS4, source+"image_load v1, v[0:1], s[20:27] dmask:1"+storeV1, 0).withTable(&textureTable{}, 0)
		_, err := new(translator.Translator).Translate(p.shader(t), &profile)
		if isRefused := err != nil && strings.Contains(err.Error(), "cannot be traced"); isRefused != (name != "") {
			t.Errorf("%q: got %v", name, err)
		}
	}
}
