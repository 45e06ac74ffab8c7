// Package direct3d9 is the part of the binding contract that Direct3D 8 and 9 shaders add: the
// render and sampler state that those APIs apply around a shader. A module reads all of it from
// specialisation constants and one uniform buffer, so it serves every state.
// docs/reference/direct3d9.md describes it for clients in any language.
package direct3d9

import (
	"cmp"
	"encoding/binary"
	"math"

	"shadercache/translator/contract"
	"shadercache/translator/contract/internal/enum"
)

// The registers of a module's bindings whose origin is cb.
const (
	FloatConstants = iota // c#, a row each
	IntConstants          // i#, a row each
	BoolConstants         // b#, a word each
	StateBuffer           // see State.Buffer
)

// Counts of what the state has.
const (
	Samplers   = 16
	ClipPlanes = 6
	BumpStages = 6
)

// The rows of the state buffer.
const (
	PointRow     = 0 // size, least size, greatest size
	AlphaRow     = 1 // the scale of alpha, and the reference times that
	FogColorRow  = 2
	FogRangeRow  = 3 // start, end, density
	ClipPlaneRow = 4
	BumpRow      = ClipPlaneRow + ClipPlanes // two for each stage: the matrix; luminance scale and offset
	StateRows    = BumpRow + 2*BumpStages
)

// The layout of the sampler_modes constants, which have four bits for each sampler.
const (
	SamplerBits     = 4
	SamplersPerWord = 32 / SamplerBits
	ModeBits        = 3 // the low ones; the one above says that coordinates are projected
)

// FogByW, added to a FogMode, takes the distance from w and not from z.
const FogByW = 8

// State is what a draw's shaders depend on besides their constants and textures. The zero value is
// Direct3D's default, with the kinds of texture that the shader declares.
type State struct {
	Samplers []Sampler `json:"samplers,omitempty"` // by register

	Fog        FogMode    `json:"fog,omitzero"`
	FogByW     bool       `json:"fog_by_w,omitzero"`
	FogColor   [3]float32 `json:"fog_color,omitzero"`
	FogStart   float32    `json:"fog_start,omitzero"`
	FogEnd     float32    `json:"fog_end,omitzero"`
	FogDensity float32    `json:"fog_density,omitzero"`

	AlphaTest      AlphaTest `json:"alpha_test,omitzero"`
	AlphaReference uint8     `json:"alpha_reference,omitzero"`
	AlphaScale     float32   `json:"alpha_scale,omitzero"` // alpha is rounded to steps of one over this; zero means 255

	FlatShading  bool    `json:"flat_shading,omitzero"`
	PointSprites bool    `json:"point_sprites,omitzero"` // only in a draw of points
	PointSize    float32 `json:"point_size,omitzero"`    // zero means 1
	PointSizeMin float32 `json:"point_size_min,omitzero"`
	PointSizeMax float32 `json:"point_size_max,omitzero"` // zero means 64

	ClipPlanes [][4]float32 `json:"clip_planes,omitempty"` // those that are enabled
}

// A Sampler is the state of one sampler and of its texture stage.
type Sampler struct {
	Mode      SamplerMode `json:"mode,omitzero"`
	Projected bool        `json:"projected,omitzero"`

	BumpMatrix      [4]float32 `json:"bump_matrix,omitzero"` // 00, 01, 10, 11
	LuminanceScale  float32    `json:"luminance_scale,omitzero"`
	LuminanceOffset float32    `json:"luminance_offset,omitzero"`
}

// Sampler returns the state of a sampler register.
func (s *State) Sampler(register uint32) Sampler {
	if register < uint32(len(s.Samplers)) {
		return s.Samplers[register]
	}
	return Sampler{}
}

// Constant returns the value of a specialisation constant.
func (s *State) Constant(meaning contract.SpecMeaning) (value uint32) {
	switch meaning {
	case contract.SamplerModes0, contract.SamplerModes8:
		first := uint32(meaning-contract.SamplerModes0) * SamplersPerWord
		for i := range uint32(SamplersPerWord) {
			sampler := s.Sampler(first + i)
			value |= (uint32(sampler.Mode) | bit(sampler.Projected)<<ModeBits) << (SamplerBits * i)
		}
	case contract.FogMode:
		if s.Fog != NoFog {
			value = uint32(s.Fog) + FogByW*bit(s.FogByW)
		}
	case contract.AlphaTest:
		value = uint32(s.AlphaTest)
	case contract.FlatShading:
		value = bit(s.FlatShading)
	case contract.PointSprites:
		value = bit(s.PointSprites)
	case contract.ClipPlanes:
		value = bit(len(s.ClipPlanes) > 0)
	}
	return value
}

func bit(set bool) uint32 {
	if set {
		return 1
	}
	return 0
}

// Buffer returns the contents of the state buffer, which both stages can share.
func (s *State) Buffer() []byte {
	var rows [StateRows][4]float32
	alphaScale := cmp.Or(s.AlphaScale, math.MaxUint8)
	rows[PointRow] = [4]float32{cmp.Or(s.PointSize, 1), s.PointSizeMin, cmp.Or(s.PointSizeMax, 64)}
	rows[AlphaRow] = [4]float32{alphaScale, float32(math.Round(float64(s.AlphaReference) * float64(alphaScale) / math.MaxUint8))}
	copy(rows[FogColorRow][:], s.FogColor[:])
	rows[FogRangeRow] = [4]float32{s.FogStart, s.FogEnd, s.FogDensity}
	copy(rows[ClipPlaneRow:BumpRow], s.ClipPlanes)
	for stage := range uint32(BumpStages) {
		sampler := s.Sampler(stage)
		rows[BumpRow+2*stage] = sampler.BumpMatrix
		rows[BumpRow+2*stage+1] = [4]float32{sampler.LuminanceScale, sampler.LuminanceOffset}
	}
	data, _ := binary.Append(nil, binary.LittleEndian, rows) // an array of floats always has an encoding
	return data
}

// A SamplerMode says what is bound to a sampler, and so which of its bindings a module reads.
type SamplerMode uint8

// The values of SamplerMode.
const (
	AsDeclared SamplerMode = iota
	Flat
	Cube
	Volume
	Shadow // a depth format, which is compared with the third coordinate
	Fetch4
	NoTexture
)

var samplerModeNames = enum.Names[SamplerMode]{"declared", "2d", "cube", "volume", "shadow", "fetch4", "none"}

func (m SamplerMode) String() string { return samplerModeNames.Name(m) }

// MarshalText writes the value's name.
func (m SamplerMode) MarshalText() ([]byte, error) { return []byte(m.String()), nil }

// UnmarshalText reads a value's name.
func (m *SamplerMode) UnmarshalText(text []byte) error { return samplerModeNames.Parse(m, text) }

// A FogMode is a D3DFOGMODE of table fog, or else VertexFog.
type FogMode uint8

// The values of FogMode.
const (
	NoFog FogMode = iota
	ExpFog
	Exp2Fog
	LinearFog
	VertexFog // the factor is the vertex shader's oFog
)

var fogModeNames = enum.Names[FogMode]{"none", "exp", "exp2", "linear", "vertex"}

func (m FogMode) String() string { return fogModeNames.Name(m) }

// MarshalText writes the value's name.
func (m FogMode) MarshalText() ([]byte, error) { return []byte(m.String()), nil }

// UnmarshalText reads a value's name.
func (m *FogMode) UnmarshalText(text []byte) error { return fogModeNames.Parse(m, text) }

// An AlphaTest is the set of ways in which alpha can stand to the reference and fail. That is 8
// less the D3DCMPFUNC.
type AlphaTest uint8

// The members of AlphaTest.
const (
	FailsBelow AlphaTest = 1 << iota
	FailsEqual
	FailsAbove
)

var alphaTestNames = enum.Names[AlphaTest]{"always", "greater_equal", "not_equal", "greater", "less_equal", "equal", "less", "never"}

func (t AlphaTest) String() string { return alphaTestNames.Name(t) }

// MarshalText writes the name of the comparison that passes.
func (t AlphaTest) MarshalText() ([]byte, error) { return []byte(t.String()), nil }

// UnmarshalText reads that name.
func (t *AlphaTest) UnmarshalText(text []byte) error { return alphaTestNames.Parse(t, text) }
