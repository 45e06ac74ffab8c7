package console

import (
	"encoding/binary"
	"errors"
	"slices"

	"shadercache/translator/contract/internal/enum"
)

// A StateKey names a word, or a numbered run of words, of a console's GPU state.
type StateKey uint8

// The values of StateKey. A hardware register has the layout of AMD's manuals.
const (
	KeyWaveSize            StateKey = iota // 32 or 64
	KeyWorkgroupSize                       // index 0 to 2: x, y, z
	KeyRsrc1                               // the stage's PGM_RSRC1
	KeyRsrc2                               // the stage's PGM_RSRC2
	KeyScratchBytesPerWave                 // private memory
	KeyPSInputEna                          // SPI_PS_INPUT_ENA
	KeyPSInputAddr                         // SPI_PS_INPUT_ADDR
	KeyPSInControl                         // SPI_PS_IN_CONTROL
	KeyPSInputCntl                         // index 0 to 31: SPI_PS_INPUT_CNTL_n
	KeyBarycCntl                           // SPI_BARYC_CNTL
	KeyZFormat                             // SPI_SHADER_Z_FORMAT
	KeyColFormat                           // SPI_SHADER_COL_FORMAT
	KeyCBShaderMask                        // CB_SHADER_MASK
	KeyDBShaderControl                     // DB_SHADER_CONTROL
	KeyVSOutConfig                         // SPI_VS_OUT_CONFIG
	KeyPosFormat                           // SPI_SHADER_POS_FORMAT
	KeyVSOutCntl                           // PA_CL_VS_OUT_CNTL
	KeyStepRate                            // index 0 and 1: VGT_INSTANCE_STEP_RATE_n
	KeyFetchCode                           // index n: word n of the fetch shader
	KeyFetchCount                          // how many attributes the fetch shader loads
	KeyFetchAttribute                      // index n: the Word of its FetchAttribute n
	KeyHostSubgroupSize                    // the subgroup size that the host pipeline will have
	KeyDescriptor                          // a word of a V#, T# or S#
	KeyImageNumber                         // the Number of the format in word 1 of a T#
	KeyColorNumber                         // index 0 to 7: the Number of the format of the target that MRT n goes to
	KeyNextStage                           // the Stage after a vertex or domain shader: hull, geometry, or else pixel
	KeyPartnerID                           // index 0 to 7: the words of the partner's id; see SetPartner
	KeyPartnerCode                         // index n: word n of the partner, which no guard asks for
	KeyPartnerRsrc2                        // the PGM_RSRC2 of a copy shader
	KeyLDSBytes                            // the LDS that a group of a draw's threads is given
	KeyGSInputVertices                     // of each primitive that a geometry shader takes
	KeyGSOutPrimType                       // VGT_GS_OUT_PRIM_TYPE
	KeyGSMaxVertOut                        // VGT_GS_MAX_VERT_OUT, or 0 if the GS is not enabled
	KeyGSInstanceCnt                       // VGT_GS_INSTANCE_CNT
	KeyESGSRingItemSize                    // VGT_ESGS_RING_ITEMSIZE
	KeyLSStride                            // the bytes of a vertex in LDS, or 0 if LS and HS are one program
	KeyLSHSConfig                          // VGT_LS_HS_CONFIG
	KeyTFParam                             // VGT_TF_PARAM
	KeyStrmoutConfig                       // VGT_STRMOUT_CONFIG
	KeyStrmoutVtxStride                    // index 0 to 3: VGT_STRMOUT_VTX_STRIDE_n
	KeyClientBinds                         // the Binds bits of what the client can bind
	KeyNGGSubgrpCntl                       // GE_NGG_SUBGRP_CNTL
	KeyShaderStagesEn                      // VGT_SHADER_STAGES_EN
	KeyHOSTessLevel                        // index 0 and 1: VGT_HOS_MAX_TESS_LEVEL and VGT_HOS_MIN_TESS_LEVEL
)

var stateKeyNames = enum.Names[StateKey]{
	"wave_size", "workgroup_size", "rsrc1", "rsrc2", "scratch_bytes_per_wave", "ps_input_ena",
	"ps_input_addr", "ps_in_control", "ps_input_cntl", "baryc_cntl", "z_format", "col_format",
	"cb_shader_mask", "db_shader_control", "vs_out_config", "pos_format", "vs_out_cntl",
	"step_rate", "fetch_code", "fetch_count", "fetch_attribute", "host_subgroup_size",
	"descriptor", "image_number", "color_number",
	"next_stage", "partner_id", "partner_code", "partner_rsrc2", "lds_bytes",
	"gs_input_vertices", "gs_out_prim_type", "gs_max_vert_out", "gs_instance_cnt", "esgs_ring_itemsize",
	"ls_stride", "ls_hs_config", "tf_param", "strmout_config", "strmout_vtx_stride",
	"client_binds", "ngg_subgrp_cntl", "shader_stages_en", "hos_tess_level",
}

// The bits of KeyClientBinds. A module that needs one has a guard on it, so a client that does not
// know of such a binding misses.
const (
	BindsTables         uint32 = 1 << iota // arrays for tables of T#s and S#s
	BindsWaveOrder                         // the buffer that puts workgroups in order
	BindsCaptureTargets                    // transform feedback buffers and their counters, as reflection names them
)

func (k StateKey) String() string { return stateKeyNames.Name(k) }

// MarshalText writes the value's name.
func (k StateKey) MarshalText() ([]byte, error) { return []byte(k.String()), nil }

// UnmarshalText reads a value's name.
func (k *StateKey) UnmarshalText(text []byte) error { return stateKeyNames.Parse(k, text) }

// OfExpression reports whether the key's words are found by evaluating an expression.
// The index is then an ExprID in a Guard, and that expression's name in a State.
func (k StateKey) OfExpression() bool { return k == KeyDescriptor || k == KeyImageNumber }

// AllBits is the mask of a whole word.
const AllBits = ^uint32(0)

// A Fact gives some bits of one word of state.
type Fact struct {
	Key   StateKey
	Index uint32
	Mask  uint32 // the bits that are known
	Value uint32 // zero outside Mask
}

// State is what is known of a console's GPU state. It holds no addresses. The zero
// value knows nothing.
type State struct {
	facts []Fact // in order of key, then index
}

func (f *Fact) word() uint64 { return uint64(f.Key)<<32 | uint64(f.Index) }

// find returns where a word is in the list, or would be. A translation asks at most instructions.
func (s *State) find(key StateKey, index uint32) (at int, found bool) {
	want := uint64(key)<<32 | uint64(index)
	for end := len(s.facts); at < end; {
		middle := (at + end) / 2
		if word := s.facts[middle].word(); word < want {
			at = middle + 1
		} else if end = middle; word == want {
			return middle, true
		}
	}
	return at, false
}

// Set gives a whole word.
func (s *State) Set(key StateKey, index, value uint32) { s.SetBits(key, index, AllBits, value) }

// SetBits gives the bits of a word that are in mask, and keeps what is known of the others.
func (s *State) SetBits(key StateKey, index, mask, value uint32) {
	if mask == 0 {
		return
	}
	i, found := s.find(key, index)
	if !found {
		s.facts = slices.Insert(s.facts, i, Fact{Key: key, Index: index})
	}
	f := &s.facts[i]
	f.Mask, f.Value = f.Mask|mask, f.Value&^mask|value&mask
}

// Get returns a word and the mask of its known bits.
func (s *State) Get(key StateKey, index uint32) (value, known uint32) {
	if i, found := s.find(key, index); found {
		return s.facts[i].Value, s.facts[i].Mask
	}
	return 0, 0
}

// Merge adds the facts of other, which win over those of s.
func (s *State) Merge(other *State) {
	for _, f := range other.facts {
		s.SetBits(f.Key, f.Index, f.Mask, f.Value)
	}
}

// Facts lists what is known, in order of key and index. The caller must not change it.
func (s *State) Facts() []Fact { return s.facts }

// Reset forgets everything and keeps the memory.
func (s *State) Reset() { s.facts = s.facts[:0] }

const (
	stateFormat = 1
	factSize    = 13
)

// Bytes returns the canonical form, for Shader.State: nil if nothing is known.
func (s *State) Bytes() []byte {
	if len(s.facts) == 0 {
		return nil
	}
	out := append(make([]byte, 0, 1+factSize*len(s.facts)), stateFormat)
	for _, f := range s.facts {
		out = append(out, byte(f.Key))
		out = binary.LittleEndian.AppendUint32(out, f.Index)
		out = binary.LittleEndian.AppendUint32(out, f.Mask)
		out = binary.LittleEndian.AppendUint32(out, f.Value)
	}
	return out
}

var errState = errors.New("the supplied state is not in canonical form")

// UnmarshalBinary reads what Bytes wrote, and nothing else: equal states have equal bytes.
func (s *State) UnmarshalBinary(data []byte) error {
	s.Reset()
	if len(data) == 0 {
		return nil
	}
	if data[0] != stateFormat || len(data) == 1 || len(data)%factSize != 1 {
		return errState
	}
	le := binary.LittleEndian
	for data = data[1:]; len(data) > 0; data = data[factSize:] {
		f := Fact{StateKey(data[0]), le.Uint32(data[1:]), le.Uint32(data[5:]), le.Uint32(data[9:])}
		ordered := len(s.facts) == 0 || s.facts[len(s.facts)-1].word() < f.word()
		if !ordered || int(f.Key) >= len(stateKeyNames) || f.Mask == 0 || f.Value&^f.Mask != 0 {
			s.Reset()
			return errState
		}
		s.facts = append(s.facts, f)
	}
	return nil
}
