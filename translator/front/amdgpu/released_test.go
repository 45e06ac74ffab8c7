package amdgpu_test

import (
	"slices"
	"testing"

	ct "shadercache/internal/testsupport/consoletest"
	"shadercache/translator/contract"
	"shadercache/translator/contract/console"
)

// The first release's readers take an entry for damaged, and so miss, if it has a key past theirs or
// a feature past the first 64. Each module that their clients could not bind must have one.
func TestTheFirstReleaseMissesWhatItCannotBind(t *testing.T) {
	const position = "exp pos0 v0, v0, v0, v0 done"
	const local = "s_mov_b32 m0, -1; ds_write_b32 v1, v0"
	const image = "v[2:3], v[0:1], s[0:7] dmask:3"
	const streamsOut, buffer0 = 1 << 12, 1 << 8
	for _, c := range []struct {
		name   string
		target ct.Target
		stage  contract.Stage
		source string
		key    console.StateKey
		value  uint32
	}{
		{name: "a table of images", target: ct.PS4, stage: contract.Pixel, source: pickRecord + loadImage + sampleToMRT0},
		{name: "a table of samplers", target: ct.PS4, stage: contract.Pixel, source: pickRecord + "s_load_dwordx8 s[16:23], s[0:1], 0; s_load_dwordx4 s[8:11], s[0:1], s12; " + sampleToMRT0},
		{name: "an ordered count", target: ct.PS4, stage: contract.Compute, source: "ds_ordered_count v1, v0 offset:0x300 gds"},
		{name: "a 64-bit image", target: ct.PS4, stage: contract.Compute, source: "image_atomic_umax " + image},
		{name: "a multisampled store", target: ct.PS5, stage: contract.Compute, source: "image_store v4, v[0:2], s[0:7] dmask:1 dim:SQ_RSRC_IMG_2D_MSAA"},
		{name: "LS", target: ct.PS4, stage: contract.Vertex, source: local},
		{name: "ES", target: ct.PS4, stage: contract.Vertex, source: "buffer_store_dword v0, off, s[0:3], s4 glc slc"},
		{name: "a merged program's vertex stage", target: ct.PS5, stage: contract.Vertex, source: position, key: console.KeyNextStage, value: uint32(contract.Geometry)},
		{name: "stream-out", target: ct.PS4, stage: contract.Vertex, source: "s_lshl_b32 s6, s6, 2; buffer_store_dword v0, off, s[0:3], s6; " + position,
			key: console.KeyRsrc2, value: streamsOut | buffer0 | 4<<1},
		{name: "hull", target: ct.PS4, stage: contract.Hull, source: local},
		{name: "domain", target: ct.PS5, stage: contract.Domain, source: position},
		{name: "geometry", target: ct.PS5, stage: contract.Geometry, source: "exp prim v0, off, off, off done; " + position},
	} {
		s := shaderOf(t, c.target, c.stage, c.source)
		if c.value != 0 {
			var state console.State
			state.Set(c.key, 0, c.value)
			s.State = state.Bytes()
		}
		r, _ := drawOf(t, s, nil)
		hasNewKey := slices.ContainsFunc(r.Guards, func(g console.Guard) bool { return g.Key > console.KeyColorNumber })
		if !hasNewKey && !r.Features.Has(contract.ShaderImageInt64Atomics) && !r.Features.Has(contract.ShaderStorageImageMultisample) {
			t.Errorf("%s: the guards are %v, and the features %v", c.name, r.Guards, r.Features)
		}
	}
}
