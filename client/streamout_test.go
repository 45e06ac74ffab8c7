package client

import (
	"strings"
	"testing"

	ct "shadercache/internal/testsupport/consoletest"
	"shadercache/translator/contract"
	"shadercache/translator/contract/console"
)

// The program streams out one word of each point, to records whose stride only the V# has. Its counter is
// at byte 8 of GDS. The guess at the stride misses, and both writers then log it.
func TestStreamOutIsLearntWithItsStride(t *testing.T) {
	const stride = 20
	code := ct.Assemble(t, ct.PS5, strings.ReplaceAll(`s_mov_b64 exec, 1; s_bfe_u32 s20, s2, 0x90016; v_mov_b32 v6, s20; s_mov_b32 m0, 0
		ds_ordered_count v6, v6 offset:0xf08 gds; buffer_store_dword v5, v6, s[8:11], 0 idxen; s_endpgm`, ";", "\n"))
	live := &console.Live{UserData: []uint32{0x1000, stride << 16, 100, 0}}
	for key, value := range map[console.StateKey]uint32{
		console.KeyWaveSize: 64, console.KeyRsrc1: 0, console.KeyGSInputVertices: 1, console.KeyGSOutPrimType: 0, console.KeyGSMaxVertOut: 0,
		console.KeyShaderStagesEn: 0, console.KeyClientBinds: console.BindsCaptureTargets,
	} {
		live.State.Set(key, 0, value)
	}
	played := Query{contract.Sum(code), contract.RDNA2, contract.Geometry, live}
	var cache *Cache
	for range 2 {
		w := openWriters(t, logPaths(t), cache, LogLimits{})
		w.miss(played, code)
		misses := w.close(0).misses
		if len(misses) != 1 {
			t.Fatalf("got %d misses", len(misses))
		}
		file, err := fileOf(t, misses[0].Shader)
		must(t, err)
		cache = openBoth(t, file, anyDevice).cache
	}
	entry, err := cache.Lookup(played)
	must(t, err)
	g := &entry.Reflection.Geometry
	if g.CaptureStrides != [4]uint32{stride} || g.CaptureTargets != [4]contract.CaptureTarget{{Counter: 8, Unit: stride}} {
		t.Errorf("the entry has %+v", g)
	}
	live.State.Set(console.KeyClientBinds, 0, 0)
	if _, miss := cache.observe(played); miss == nil || miss.Key != console.KeyClientBinds {
		t.Errorf("for a client that binds no capture targets: got %v", miss)
	}
}
