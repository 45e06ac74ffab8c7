package direct3d9

import (
	"encoding/binary"
	"encoding/json"
	"testing"

	"shadercache/translator/contract"
)

// Clients in other languages have these numbers from the manual, so they must never change.
func TestStateIsLaidOutAsTheManualSays(t *testing.T) {
	var s State
	if err := json.Unmarshal([]byte(`{
		"samplers": [{"mode": "2d"}, {"mode": "cube", "projected": true, "bump_matrix": [1, 2, 3, 4], "luminance_scale": 5, "luminance_offset": 6},
			{"mode": "volume"}, {"mode": "shadow"}, {"mode": "fetch4"}, {}, {}, {}, {}, {"mode": "none"}],
		"fog": "linear", "fog_by_w": true, "fog_color": [1, 2, 3], "fog_start": 4, "fog_end": 5, "fog_density": 6,
		"alpha_test": "greater", "alpha_reference": 7, "flat_shading": true, "point_size": 3, "point_size_min": 2, "clip_planes": [[9, 8, 7, 6]]
	}`), &s); err != nil {
		t.Fatal(err)
	}
	const d3dFogLinear, d3dCmpGreater = 3, 5
	for meaning, want := range map[contract.SpecMeaning]uint32{
		contract.SamplerModes0: 0x543a1, contract.SamplerModes8: 0x60, contract.FogMode: d3dFogLinear + 8,
		contract.AlphaTest: 8 - d3dCmpGreater, contract.FlatShading: 1, contract.PointSprites: 0, contract.ClipPlanes: 1,
	} {
		if got := s.Constant(meaning); got != want {
			t.Errorf("%v is %#x, want %#x", meaning, got, want)
		}
	}
	var rows [22][4]float32
	if _, err := binary.Decode(s.Buffer(), binary.LittleEndian, &rows); err != nil {
		t.Fatal(err)
	}
	if want := [22][4]float32{{3, 2, 64}, {255, 7}, {1, 2, 3}, {4, 5, 6}, {9, 8, 7, 6}, 12: {1, 2, 3, 4}, 13: {5, 6}}; rows != want {
		t.Errorf("the buffer is %v, want %v", rows, want)
	}
}
