package execution

import (
	"slices"
	"testing"

	"shadercache/internal/check"
	"shadercache/internal/testsupport/checktest"
	ct "shadercache/internal/testsupport/consoletest"
	"shadercache/translator/contract"
	"shadercache/translator/contract/statefile"
)

// inRecords gives a program's second V# records. They are followed by more words of memory.
func inRecords(p program, stride, records uint32) program {
	p = p.reading(numbered(128)...)
	d := p.guest.UserSGPRs[4:]
	d[1], d[2] = d[1]|statefile.Word(stride<<16), statefile.Word(records)
	if p.target.ISA == contract.RDNA2 && stride != 0 {
		d[3] = d[3]&^(3<<28) | 1<<28
	}
	return p
}

// exactPrograms are where a device's bounds would differ from the guest's range check, if a module
// left it all to the device.
func exactPrograms(target ct.Target) []program {
	loading := func(name, source string, stride, records uint32, want func(lane uint32) (uint32, bool)) program {
		return inRecords(storing(name, target, source+storeV1, perLane(func(lane uint32) uint32 {
			value, inRange := want(lane)
			return value * uint32(bit(inRange))
		})...), stride, records)
	}
	pair := pick(target, "BUF_DATA_FORMAT_32_32,BUF_NUM_FORMAT_UINT", "BUF_FMT_32_32_UINT")
	short := storing("stores across the end", target, "v_lshlrev_b32 v4, 4, v0; v_mov_b32 v1, 7; v_mov_b32 v2, 8; v_mov_b32 v3, 9; buffer_store_dwordx4 v[0:3], v4, s[0:3], 0 offen",
		0, 7, 8, 9, 1, 7).reading(0)
	return []program{
		loading("an index that wraps", "v_lshlrev_b32 v2, 26, v0; v_or_b32 v2, 1, v2; buffer_load_dword v1, v2, s[4:7], 0 idxen offset:4", 64, 3,
			func(lane uint32) (uint32, bool) { return 1068, lane == 0 }),
		loading("records that are no whole words", "buffer_load_ushort v1, v0, s[4:7], 0 idxen offset:4", 6, 10,
			func(lane uint32) (uint32, bool) { return (1004 + 6*lane) * uint32(bit(lane%2 == 0)), lane < 10 }),
		loading("a load across the end", "v_lshlrev_b32 v2, 2, v0; buffer_load_dwordx2 v[2:3], v2, s[4:7], 0 offen; v_mov_b32 v1, v3", 0, 24,
			func(lane uint32) (uint32, bool) { return 1004 + 4*lane, lane < 5 }),
		loading("a word that is not aligned", "buffer_load_dword v1, v0, s[4:7], 0 offen", 0, 24,
			func(lane uint32) (uint32, bool) { return 1000 + lane&^3, lane <= 20 }),
		loading("an element across the end", "v_lshlrev_b32 v2, 2, v0; tbuffer_load_format_x v1, v2, s[4:7], 0 format:["+pair+"] offen", 0, 24,
			func(lane uint32) (uint32, bool) { return 1000 + 4*lane, lane < 5 }),
		loading("constants across the end", "s_buffer_load_dwordx8 s[8:15], s[4:7], 0; s_waitcnt 0; v_mov_b32 v1, s13; v_or_b32 v1, s14, v1", 8, 3,
			func(uint32) (uint32, bool) { return 1020, true }),
		short,
	}
}

func runSpecialised(t *testing.T, c *check.Case, modules []check.Module) {
	t.Helper()
	checktest.Require(t, checktest.With(t, func(r *check.Runner) check.Result {
		r.General = false
		return r.RunModules(c, modules)
	}))
}

func TestExactBindings(t *testing.T) {
	for _, target := range consoles {
		for _, p := range exactPrograms(target) {
			t.Run(p.name+"/"+target.String(), func(t *testing.T) {
				t.Parallel()
				c := p.asCase(t)
				modules, err := check.Translate(c, checktest.Profile(t, pick(target, "vulkan1.3", "vulkan1.3-robust")))
				if err != nil {
					t.Fatal(err)
				}
				live, _ := c.Guest.(*check.Console).Draw(c) // it has been translated
				r := &modules[0].Reflection
				values, _ := r.Evaluate(nil, live) // which reads no memory
				for i := range uint32(len(r.Resources)) {
					if !r.FitsExactly(values, i) {
						t.Errorf("resource %d cannot be bound exactly", i)
					}
				}
				runSpecialised(t, c, modules)
			})
		}
	}
}

// The target has floats all the same, so that it shows what a unorm target would be given.
func TestUnormTargets(t *testing.T) {
	p := shading("unorm", ct.PS4, `s_buffer_load_dwordx4 s[8:11], s[0:3], 0; s_waitcnt 0; v_mov_b32 v4, s9; v_mov_b32 v5, s11
		v_cvt_pkrtz_f16_f32 v10, s8, v4; v_cvt_pkrtz_f16_f32 v11, s10, v5
		exp mrt0 v10, v10, v11, v11 compr; exp mrt1 v10, v10, v11, v11 done compr vm`,
		always(check.Bits(floatWords(65504, -2, 0x1.554p-2, 0x1.ffcp-1)...))).reading(floatWords(70000, -2, 0x1.557ffp-2, 0x1.fffffp-1)...)
	p.outputs = append(p.outputs, output("o1", "xyzw", contract.Float, always(check.Bits(floatWords(1, 0, 0x1.554p-2, 0x1.ffcp-1)...))))
	c := p.asCase(t)
	modules, err := check.Translate(c, check.Options{})
	if err != nil {
		t.Fatal(err)
	}
	constants := modules[0].Reflection.SpecConstants
	constants[slices.IndexFunc(constants, func(c contract.SpecConstant) bool { return c.Meaning == contract.UnormTargets })].Default = 1 << 1
	runSpecialised(t, c, modules)
}
