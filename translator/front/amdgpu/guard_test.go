package amdgpu_test

import (
	"errors"
	"slices"
	"strings"
	"testing"

	ct "shadercache/internal/testsupport/consoletest"
	"shadercache/translator/contract"
	"shadercache/translator/contract/console"
	"shadercache/translator/front/amdgpu"
	"shadercache/translator/ir"
)

// reflectionOf lifts a program with the given state, and returns its guards and expressions.
func reflectionOf(t *testing.T, target ct.Target, stage contract.Stage, source string, state *console.State) *contract.Reflection {
	t.Helper()
	var l amdgpu.FrontEnd
	profile, _ := contract.BuiltinProfile(contract.DefaultProfile)
	code := ct.Assemble(t, target, strings.ReplaceAll(source+"; s_endpgm", ";", "\n"))
	if err := l.Lift(new(ir.Func), &contract.Shader{ISA: target.ISA, Stage: stage, Code: code, State: state.Bytes()}, &profile, ir.Options{Optimize: true}); err != nil {
		t.Fatalf("%s: %v", source, err)
	}
	r := &contract.Reflection{ISA: target.ISA}
	l.Finish(r)
	return r
}

func TestTheGuessAtAStrideHoldsEveryOffset(t *testing.T) {
	for store, want := range map[string]uint32{
		"ds_write_b32 v1, v0 offset:20":          32,
		"ds_write2_b32 v1, v0, v0 offset0:9":     48,
		"ds_write2st64_b32 v1, v0, v0 offset1:1": 272,
	} {
		r := reflectionOf(t, ct.PS4, contract.Vertex, "s_mov_b32 m0, -1; "+store, new(console.State))
		if !slices.Contains(r.Guards, console.Guard{Key: console.KeyLSStride, Mask: console.AllBits, Value: want}) {
			t.Errorf("%s: want a stride of %d in %v", store, want, r.Guards)
		}
	}
}

func TestOnlyAnIndexedVectorMoveMayReadTheSteppedInstance(t *testing.T) {
	for move, reads := range map[string]bool{"v_movrels_b32 v4, v0": true, "s_movrels_b32 s4, s0; v_mov_b32 v4, s4": false} {
		r := reflectionOf(t, ct.PS4, contract.Vertex, "s_mov_b32 m0, s3; "+move+"; exp pos0 v4, v4, v4, v4 done", new(console.State))
		if slices.ContainsFunc(r.Guards, func(g console.Guard) bool { return g.Key == console.KeyStepRate }) != reads {
			t.Errorf("%s: the guards are %v", move, r.Guards)
		}
	}
}

// Each row changes bits of state that the result of its program depends on. For the keys of
// descriptors, the index is that of the user data.
func TestOtherStateDoesNotMatch(t *testing.T) {
	const (
		store  = "; buffer_store_dword v1, v0, s[0:3], 0 offen"
		colour = "; exp mrt0 v2, v2, v2, v2 done vm"
		sample = "image_sample v2, v0, s[0:7], s[8:11] dmask:1" + colour
		fetch  = "s_swappc_b64 s[0:1], s[0:1]; exp pos0 v4, v5, v6, v7 done"
		emit   = "s_sendmsg sendmsg(MSG_GS, GS_OP_EMIT, 1)"
		local  = "s_mov_b32 m0, -1; ds_write_b32 v1, v0"
	)
	const geometry, hull = contract.Geometry, contract.Hull
	const compute, pixel, vertex = contract.Compute, contract.Pixel, contract.Vertex
	covered := []console.StateKey{
		// These say how the hardware carries what the code and the other keys already show.
		console.KeyPSInputEna, console.KeyPSInControl, console.KeyZFormat, console.KeyCBShaderMask, console.KeyVSOutConfig, console.KeyPosFormat,
		console.KeyPartnerCode, // its id stands for it
	}
	for _, c := range []struct {
		key         console.StateKey
		index, bits uint32
		stage       contract.Stage
		source      string
	}{
		{console.KeyWaveSize, 0, 32 ^ 64, compute, "v_mov_b32 v1, 1" + store},
		{console.KeyWorkgroupSize, 0, 1, compute, "v_mov_b32 v1, 1" + store},
		{console.KeyWorkgroupSize, 2, 2, compute, "v_mov_b32 v1, 1" + store},
		{console.KeyRsrc1, 0, 1 << 21, compute, "v_add_f32_e64 v1, v0, v0 clamp" + store},
		{console.KeyRsrc1, 0, 1 << 23, compute, "v_add_f32_e64 v1, v0, v0 mul:2" + store},
		{console.KeyRsrc1, 0, 1 << 12, compute, "v_add_f32 v1, v0, v0" + store},
		{console.KeyRsrc1, 0, 1 << 16, compute, "v_mul_f32 v1, 1.0, v0" + store},
		{console.KeyRsrc1, 0, 1 << 19, compute, "v_cvt_f16_f32 v1, v0" + store},
		{console.KeyRsrc2, 0, 1 << 1, pixel, "s_mov_b32 m0, s2; s_bitcmp1_b32 s2, 31; s_cselect_b32 s0, 1, 0; v_mov_b32 v2, s0" + colour},
		{console.KeyRsrc2, 0, 1 << 1, compute, "v_mov_b32 v1, s4" + store},
		{console.KeyRsrc2, 0, 1 << 15, compute, "s_mov_b32 m0, -1; ds_read_b32 v1, v0" + store},
		{console.KeyScratchBytesPerWave, 0, 1 << 10, compute, "scratch_load_dword v1, v0, off" + store},
		{console.KeyPSInputAddr, 0, 1 << 8, pixel, colour},
		{console.KeyPSInputCntl, 1, 1, pixel, "v_interp_p1_f32 v2, v0, attr1.x; v_interp_p2_f32 v2, v1, attr1.x" + colour},
		{console.KeyPSInputCntl, 1, 1 << 10, pixel, "v_interp_p1_f32 v2, v0, attr1.x; v_interp_p2_f32 v2, v1, attr1.x" + colour},
		{console.KeyBarycCntl, 0, 1 << 20, pixel, colour},
		{console.KeyColFormat, 0, 1, pixel, "exp mrt0 v2, v2, v2, v2 done compr vm"},
		{console.KeyColorNumber, 0, 2, pixel, colour},
		{console.KeyDBShaderControl, 0, 1, pixel, "exp mrtz v2, off, off, off done vm"},
		{console.KeyHostSubgroupSize, 0, 128, pixel, "v_readlane_b32 s9, v2, 40; v_mov_b32 v2, s9" + colour},
		{console.KeyVSOutCntl, 0, 1, vertex, "exp pos0 v0, v0, v0, v0; exp pos1 v0, v0, v0, v0 done"},
		{console.KeyStepRate, 1, 2, vertex, "exp pos0 v2, v2, v2, v2 done"},
		{console.KeyFetchCount, 0, 2, vertex, fetch},
		{console.KeyFetchAttribute, 0, 1 << 28, vertex, fetch},
		{console.KeyFetchCode, 0, 1, vertex, fetch},
		{console.KeyDescriptor, 3, 3 << 28, pixel, sample},
		{console.KeyDescriptor, 3, 1 << 23, compute, "buffer_load_dword v1, off, s[0:3], 0; v_readfirstlane_b32 s9, v1; v_mov_b32 v1, s9" + store},
		{console.KeyDescriptor, 8, 1 << 15, pixel, sample},
		{console.KeyDescriptor, 0, 1, compute, "s_setreg_b32 hwreg(HW_REG_MODE), s0; v_add_f32 v1, v0, v0" + store},
		{console.KeyDescriptor, 1, 49 << 20, pixel, "image_load v2, v0, s[0:7] dmask:1" + colour}, // an FMASK
		{console.KeyDescriptor, 1, 49 << 20, pixel, "image_load v[2:5], v0, s[0:7] dmask:15" + colour},
		{console.KeyClientBinds, 0, console.BindsTables, pixel, "v_readfirstlane_b32 s20, v2; s_load_dwordx8 s[0:7], s[0:1], s20; " + sample},
		{console.KeyClientBinds, 0, console.BindsWaveOrder, compute, "ds_ordered_count v1, v0 offset:0x300 gds" + store},
		{console.KeyImageNumber, 1, 4 << 26, pixel, sample},
		{console.KeyNextStage, 0, 1, vertex, local},
		{console.KeyLSStride, 0, 16, vertex, local},
		{console.KeyLSStride, 0, 16, hull, local},
		{console.KeyLDSBytes, 0, 512, hull, local},
		{console.KeyLSHSConfig, 0, 1, contract.Domain, "exp pos0 v0, v0, v0, v0 done"},
		{console.KeyLSHSConfig, 0, 1 << 14, hull, local},
		{console.KeyTFParam, 0, 1 << 3, hull, local},
		{console.KeyHOSTessLevel, 0, 1 << 23, hull, local},
		{console.KeyHOSTessLevel, 1, 1 << 30, hull, local},
		{console.KeyPartnerID, 7, 1, geometry, emit},
		{console.KeyPartnerRsrc2, 0, 1 << 9, geometry, emit},
		{console.KeyGSInputVertices, 0, 2, geometry, emit},
		{console.KeyGSOutPrimType, 0, 2, geometry, emit},
		{console.KeyGSMaxVertOut, 0, 1, geometry, emit},
		{console.KeyGSInstanceCnt, 0, 1, geometry, emit},
		{console.KeyNGGSubgrpCntl, 0, 4, geometry, "exp prim v0, off, off, off done"},
		{console.KeyShaderStagesEn, 0, 1 << 25, geometry, "exp prim v0, off, off, off done"},
		{console.KeyESGSRingItemSize, 0, 8, geometry, "buffer_load_dword v1, v2, s[0:3], 0 offen glc"},
		{console.KeyStrmoutConfig, 0, 1 << 4, geometry, emit},
		{console.KeyStrmoutConfig, 0, 1 << 4, geometry, "s_sendmsg sendmsg(MSG_GS, GS_OP_EMIT, 0)"},
		{console.KeyStrmoutConfig, 0, 1 << 31, geometry, "s_sendmsg sendmsg(MSG_GS, GS_OP_EMIT, 0)"},
		{console.KeyStrmoutVtxStride, 0, 1, geometry, emit},
	} {
		target, supplied := ct.PS4, new(console.State)
		switch c.key {
		case console.KeyWaveSize, console.KeyScratchBytesPerWave, console.KeyNGGSubgrpCntl:
			target = ct.PS5
		case console.KeyShaderStagesEn:
			target = ct.PS5
			supplied.Set(console.KeyGSMaxVertOut, 0, 0)
		case console.KeyFetchCode:
			supplied.SetFetchCode(ct.Words(0x7E080280, 0xBE802000)) // v_mov_b32 v4, 0; s_setpc_b64 s[0:1]
		}
		if c.stage == geometry && target == ct.PS4 {
			supplied.SetPartner(ct.Assemble(t, target, "s_lshl_b32 s3, s2, 2\nbuffer_store_dword v0, off, s[4:7], s3\ns_endpgm"))
		}
		r := reflectionOf(t, target, c.stage, c.source, supplied)
		live := &console.Live{UserData: []uint32{3: 9 << 28, 15: 0}} // a 2D image of floats
		for _, g := range r.Guards {
			if !g.Key.OfExpression() {
				live.State.Set(g.Key, g.Index, g.Value)
			}
		}
		if _, err := r.Match(nil, live); err != nil {
			t.Errorf("%v: the state that was assumed: %v", c.key, err)
		}
		if value, _ := live.State.Get(c.key, c.index); c.key.OfExpression() {
			live.UserData[c.index] ^= c.bits
		} else {
			live.State.Set(c.key, c.index, value^c.bits)
		}
		_, err := r.Match(nil, live)
		if miss, ok := errors.AsType[*console.Mismatch](err); !ok || miss.Guard.Key != c.key {
			t.Errorf("%v[%d] with bits %#x changed: got %v", c.key, c.index, c.bits, err)
		}
		covered = append(covered, c.key)
	}
	for key := console.StateKey(0); !strings.HasPrefix(key.String(), "unknown"); key++ {
		if !slices.Contains(covered, key) {
			t.Errorf("no row changes %v", key)
		}
	}
}

// A PS5 program that is merged with a later stage is looked up as a vertex shader too.
func TestCodeThatMayBeMergedGuardsTheNextStage(t *testing.T) {
	const position = "; exp pos0 v5, v5, v5, v5 done"
	for source, want := range map[string]bool{
		"exp prim v0, off, off, off done" + position:         false,
		"ds_write_b32 v3, v5; s_barrier; ds_read_b32 v4, v3": true,
	} {
		assumed := reflectionOf(t, ct.PS5, contract.Vertex, source, new(console.State)).Plan().Assumed()
		if next, _ := assumed.Get(console.KeyNextStage, 0); (contract.Stage(next) == contract.Pixel) != want {
			t.Errorf("%s: the guard on the next stage is %d", source, next)
		}
	}
}

func TestGuesses(t *testing.T) {
	const store = "; buffer_store_dword v1, v0, s[0:3], 0 offen"
	attribute := func(vgpr, components, slot uint8) uint32 {
		return console.FetchAttribute{VGPR: vgpr, Components: components, Slot: slot, TableSGPR: 2}.Word()
	}
	for _, c := range []struct {
		target ct.Target
		stage  contract.Stage
		source string
		key    console.StateKey
		want   []uint32 // by index
	}{
		{ct.PS4, contract.Compute, "v_mad_u32_u24 v0, s6, 16, v0; v_mad_u32_u24 v1, s7, 4, v1" + store, console.KeyWorkgroupSize, []uint32{16, 4, 1}},
		{ct.PS4, contract.Compute, "s_lshl_b32 s9, s9, 8; v_add_i32 v0, vcc, s9, v0; v_mov_b32 v1, s8" + store, console.KeyWorkgroupSize, []uint32{256, 1, 1}},
		{ct.PS4, contract.Compute, "s_lshl_b32 s9, s9, 8; v_add_i32 v0, vcc, s9, v0; v_mov_b32 v1, s8" + store, console.KeyRsrc2, []uint32{9<<1 | 1<<7}},
		{ct.PS5, contract.Compute, "v_lshl_add_u32 v0, s4, 3, v0; v_lshl_add_u32 v1, s5, 3, v1" + store, console.KeyRsrc2, []uint32{4<<1 | 3<<7}},
		{ct.PS4, contract.Compute, "s_nop 0" + store, console.KeyWorkgroupSize, []uint32{8, 8, 1}},
		{ct.PS5, contract.Compute, "v_lshlrev_b32 v2, 4, v0; ds_write_b32 v2, v0; ds_read_b32 v1, v2 offset:2048" + store, console.KeyRsrc2, []uint32{4<<1 | 6<<15}},
		{ct.PS4, contract.Pixel, "s_load_dwordx4 s[8:11], s[0:1], 0; buffer_store_dword v0, off, s[8:11], s3 offset:4", console.KeyRsrc2, []uint32{2<<1 | 1}},
		{ct.PS4, contract.Compute, "s_add_u32 s0, s0, s5; v_mad_u32_u24 v1, s4, 64, v0" + store, console.KeyRsrc2, []uint32{4<<1 | 1<<7 | 1}},
		{ct.PS5Wave32, contract.Compute, "v_cmp_eq_u32 s5, 1, v0; v_cndmask_b32 v1, 0, 1, s5" + store, console.KeyWaveSize, []uint32{32}},
		{ct.PS4, contract.Vertex, "s_swappc_b64 s[0:1], s[0:1]; v_mov_b32 v7, 1.0; exp pos0 v4, v5, v6, v7 done; exp param0 v12, v13, v7, v7",
			console.KeyFetchAttribute, []uint32{attribute(4, 3, 0), attribute(12, 2, 1)}},
	} {
		var got []uint32
		for _, g := range reflectionOf(t, c.target, c.stage, c.source, new(console.State)).Guards {
			if g.Key == c.key {
				got = append(got, g.Value)
			}
		}
		if !slices.Equal(got, c.want) {
			t.Errorf("%s: %v is guessed as %#x, want %#x", c.source, c.key, got, c.want)
		}
	}
}

// The PS5's compiler passes a mask of quads in the S#, which the client must not be asked for.
func TestSamplerIsTracedWithoutItsUnusedBits(t *testing.T) {
	r := reflectionOf(t, ct.PS5, contract.Pixel, `s_quadmask_b64 vcc, exec; s_and_b32 s12, vcc_lo, 0xffff; s_lshl_b32 s12, s12, 12; s_or_b32 s11, s11, s12
		image_sample v2, v[2:3], s[0:7], s[8:11] dmask:1 dim:SQ_RSRC_IMG_2D; exp mrt0 v2, v2, v2, v2 done vm`, new(console.State))
	if slices.ContainsFunc(r.Guards, func(g console.Guard) bool { return g.Key == console.KeyHostSubgroupSize }) {
		t.Error("the mask made it depend on the subgroup size")
	}
}
