// Package statefile reads and writes the JSON that describes the GPU's state for a console shader.
package statefile

import (
	"encoding/binary"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"shadercache/translator/contract"
	"shadercache/translator/contract/console"
)

// A StateFile is the JSON that goes beside a console shader to replace guesses with
// facts. Every key is optional. docs/reference/console-dumps.md describes them.
type StateFile struct {
	ISA   contract.ISA   `json:"isa,omitzero"`
	Stage contract.Stage `json:"stage,omitzero"`

	WaveSize            *Word             `json:"wave_size,omitempty"`
	WorkgroupSize       []*Word           `json:"workgroup_size,omitempty"`
	Rsrc1               *Word             `json:"rsrc1,omitempty"`
	Rsrc2               *Word             `json:"rsrc2,omitempty"`
	ScratchBytesPerWave *Word             `json:"scratch_bytes_per_wave,omitempty"`
	PSInputEna          *Word             `json:"ps_input_ena,omitempty"`
	PSInputAddr         *Word             `json:"ps_input_addr,omitempty"`
	PSInControl         *Word             `json:"ps_in_control,omitempty"`
	PSInputCntl         []*Word           `json:"ps_input_cntl,omitempty"`
	BarycCntl           *Word             `json:"baryc_cntl,omitempty"`
	ZFormat             *Word             `json:"z_format,omitempty"`
	ColFormat           *Word             `json:"col_format,omitempty"`
	CBShaderMask        *Word             `json:"cb_shader_mask,omitempty"`
	DBShaderControl     *Word             `json:"db_shader_control,omitempty"`
	VSOutConfig         *Word             `json:"vs_out_config,omitempty"`
	PosFormat           *Word             `json:"pos_format,omitempty"`
	VSOutCntl           *Word             `json:"vs_out_cntl,omitempty"`
	StepRate            []*Word           `json:"step_rate,omitempty"`
	ColorNumber         []contract.Number `json:"color_number,omitempty"`
	HostSubgroupSize    *Word             `json:"host_subgroup_size,omitempty"`

	NextStage        contract.Stage `json:"next_stage,omitzero"`
	PartnerCode      HexBytes       `json:"partner_code,omitempty"`
	PartnerRsrc2     *Word          `json:"partner_rsrc2,omitempty"`
	LDSBytes         *Word          `json:"lds_bytes,omitempty"`
	GSInputVertices  *Word          `json:"gs_input_vertices,omitempty"`
	GSOutPrimType    *Word          `json:"gs_out_prim_type,omitempty"`
	GSMaxVertOut     *Word          `json:"gs_max_vert_out,omitempty"`
	GSInstanceCnt    *Word          `json:"gs_instance_cnt,omitempty"`
	NGGSubgrpCntl    *Word          `json:"ngg_subgrp_cntl,omitempty"`
	ShaderStagesEn   *Word          `json:"shader_stages_en,omitempty"`
	ESGSRingItemSize *Word          `json:"esgs_ring_itemsize,omitempty"`
	LSStride         *Word          `json:"ls_stride,omitempty"`
	LSHSConfig       *Word          `json:"ls_hs_config,omitempty"`
	TFParam          *Word          `json:"tf_param,omitempty"`
	HOSTessLevel     []*Word        `json:"hos_tess_level,omitempty"`
	StrmoutConfig    *Word          `json:"strmout_config,omitempty"`
	StrmoutVtxStride []*Word        `json:"strmout_vtx_stride,omitempty"`

	FetchCode   HexBytes                 `json:"fetch_code,omitempty"`
	FetchLayout []console.FetchAttribute `json:"fetch_layout,omitzero"`

	// One draw's descriptors. Only their layout is kept; see console.Plan.Learn.
	UserSGPRs   []Word       `json:"user_sgprs,omitempty"`
	CodeAddress GuestAddress `json:"code_address,omitzero"`
	Memory      []Region     `json:"memory,omitempty"`
}

// A Region is a piece of guest memory: Hex, padded to Size with the byte Fill.
type Region struct {
	Name    string       `json:"name,omitempty"`
	Address GuestAddress `json:"address"`
	Size    Word         `json:"size,omitzero"`
	Fill    uint8        `json:"fill,omitzero"`
	Hex     HexBytes     `json:"hex"`
}

// Len returns the size of the region in bytes.
func (r *Region) Len() uint64 { return max(uint64(r.Size), uint64(len(r.Hex))) }

func (f *StateFile) singles() map[console.StateKey]**Word {
	return map[console.StateKey]**Word{
		console.KeyWaveSize: &f.WaveSize, console.KeyRsrc1: &f.Rsrc1, console.KeyRsrc2: &f.Rsrc2,
		console.KeyScratchBytesPerWave: &f.ScratchBytesPerWave, console.KeyPSInputEna: &f.PSInputEna,
		console.KeyPSInputAddr: &f.PSInputAddr, console.KeyPSInControl: &f.PSInControl, console.KeyBarycCntl: &f.BarycCntl,
		console.KeyZFormat: &f.ZFormat, console.KeyColFormat: &f.ColFormat, console.KeyCBShaderMask: &f.CBShaderMask,
		console.KeyDBShaderControl: &f.DBShaderControl, console.KeyVSOutConfig: &f.VSOutConfig,
		console.KeyPosFormat: &f.PosFormat, console.KeyVSOutCntl: &f.VSOutCntl, console.KeyHostSubgroupSize: &f.HostSubgroupSize,
		console.KeyPartnerRsrc2: &f.PartnerRsrc2, console.KeyLDSBytes: &f.LDSBytes, console.KeyGSInputVertices: &f.GSInputVertices,
		console.KeyGSOutPrimType: &f.GSOutPrimType, console.KeyGSMaxVertOut: &f.GSMaxVertOut, console.KeyGSInstanceCnt: &f.GSInstanceCnt,
		console.KeyESGSRingItemSize: &f.ESGSRingItemSize, console.KeyLSStride: &f.LSStride, console.KeyLSHSConfig: &f.LSHSConfig,
		console.KeyTFParam: &f.TFParam, console.KeyStrmoutConfig: &f.StrmoutConfig, console.KeyNGGSubgrpCntl: &f.NGGSubgrpCntl,
		console.KeyShaderStagesEn: &f.ShaderStagesEn,
	}
}

type wordRun struct {
	key   console.StateKey
	words *[]*Word // nil where a word is not known
	limit int
}

func (f *StateFile) runs() []wordRun {
	return []wordRun{
		{console.KeyWorkgroupSize, &f.WorkgroupSize, 3}, {console.KeyPSInputCntl, &f.PSInputCntl, 32}, {console.KeyStepRate, &f.StepRate, 2},
		{console.KeyStrmoutVtxStride, &f.StrmoutVtxStride, 4},
		{console.KeyHOSTessLevel, &f.HOSTessLevel, 2},
	}
}

const (
	maxWorkgroupThreads = 1024
	maxColorTargets     = 8
)

// validate reports values that no console can have.
func (f *StateFile) validate() error {
	for _, run := range f.runs() {
		if len(*run.words) > run.limit {
			return fmt.Errorf("%v has %d numbers; the most is %d", run.key, len(*run.words), run.limit)
		}
	}
	threads := uint64(1)
	for _, n := range f.WorkgroupSize {
		if n != nil {
			threads *= uint64(min(*n, maxWorkgroupThreads+1))
		}
	}
	for _, a := range f.FetchLayout {
		if a.Components < 1 || a.Components > 4 || a.IndexVGPR > 3 || a.Slot > 63 || a.TableSGPR > 14 || a.TableSGPR%2 != 0 {
			return fmt.Errorf("fetch_layout: no fetch shader can load %+v", a)
		}
	}
	for _, r := range f.Memory {
		if r.Size != 0 && uint64(r.Size) < r.Len() {
			return fmt.Errorf("memory at %#x has %d bytes of hex, but its size is %d", uint64(r.Address), len(r.Hex), r.Size)
		}
	}
	switch {
	case f.ISA != contract.ISAUnknown && !f.ISA.IsConsole():
		return fmt.Errorf("isa is %v, but only gcn and rdna2 shaders take state", f.ISA)
	case f.WaveSize != nil && *f.WaveSize != 32 && *f.WaveSize != 64:
		return fmt.Errorf("wave_size is 32 or 64, not %d", *f.WaveSize)
	case threads == 0 || threads > maxWorkgroupThreads:
		return fmt.Errorf("workgroup_size must make 1 to %d threads", maxWorkgroupThreads)
	case len(f.ColorNumber) > maxColorTargets:
		return fmt.Errorf("color_number has %d names; the most is %d", len(f.ColorNumber), maxColorTargets)
	case len(f.UserSGPRs) > console.MaxUserData:
		return fmt.Errorf("user_sgprs has %d numbers; the most is %d", len(f.UserSGPRs), console.MaxUserData)
	case !slices.Contains([]contract.Stage{contract.StageUnknown, contract.Hull, contract.Geometry, contract.Pixel}, f.NextStage):
		return fmt.Errorf("next_stage is hull, geometry or pixel, not %v", f.NextStage)
	case len(f.PartnerCode)%4 != 0 || len(f.PartnerCode) > 4*console.MaxPartnerWords:
		return fmt.Errorf("partner_code has %d bytes, but must be at most %d whole words", len(f.PartnerCode), console.MaxPartnerWords)
	case len(f.FetchLayout) > 64:
		return fmt.Errorf("fetch_layout has %d attributes; the most is 64", len(f.FetchLayout))
	}
	return nil
}

// Live returns the state that the file describes.
func (f *StateFile) Live() (*console.Live, error) {
	if err := f.validate(); err != nil {
		return nil, err
	}
	live := &console.Live{CodeAddress: uint64(f.CodeAddress), Read: f.read}
	for _, w := range f.UserSGPRs {
		live.UserData = append(live.UserData, uint32(w))
	}
	for key, word := range f.singles() {
		if *word != nil {
			live.State.Set(key, 0, uint32(**word))
		}
	}
	for _, run := range f.runs() {
		for i, word := range *run.words {
			if word != nil {
				live.State.Set(run.key, uint32(i), uint32(*word))
			}
		}
	}
	for i, number := range f.ColorNumber {
		if number != contract.NumberNone {
			live.State.Set(console.KeyColorNumber, uint32(i), uint32(number))
		}
	}
	if f.NextStage != contract.StageUnknown {
		live.State.Set(console.KeyNextStage, 0, uint32(f.NextStage))
	}
	if len(f.PartnerCode) != 0 {
		live.State.SetPartner(f.PartnerCode)
	}
	if f.FetchLayout != nil {
		live.State.SetFetchLayout(f.FetchLayout)
	}
	if len(f.FetchCode) != 0 && !live.State.SetFetchCode(f.FetchCode) {
		return nil, errors.New("fetch_code does not end with s_setpc_b64")
	}
	return live, nil
}

func (f *StateFile) read(address uint64) (uint32, bool) {
	for i := range f.Memory {
		r := &f.Memory[i]
		if at := address - uint64(r.Address)&console.AddressMask; at < r.Len() && at+4 <= r.Len() {
			word := [4]byte{r.Fill, r.Fill, r.Fill, r.Fill}
			copy(word[:], r.Hex[min(at, uint64(len(r.Hex))):])
			return binary.LittleEndian.Uint32(word[:]), true
		}
	}
	return 0, false
}

// New describes a draw that missed the cache. Of guest memory it keeps the words
// that the shader's entries, if it has any, read to find their descriptors.
func New(isa contract.ISA, stage contract.Stage, live *console.Live, entries ...*contract.Reflection) *StateFile {
	f := &StateFile{ISA: isa, Stage: stage, CodeAddress: GuestAddress(live.CodeAddress)}
	word := func(key console.StateKey, index int) *Word {
		if value, known := live.State.Get(key, uint32(index)); known == console.AllBits {
			return new(Word(value))
		}
		return nil
	}
	for key, field := range f.singles() {
		*field = word(key, 0)
	}
	for _, run := range f.runs() {
		for i := range run.limit {
			if w := word(run.key, i); w != nil {
				*run.words = append(append(*run.words, make([]*Word, i-len(*run.words))...), w)
			}
		}
	}
	for i := range maxColorTargets {
		if w := word(console.KeyColorNumber, i); w != nil && *w <= Word(contract.Sint) {
			f.ColorNumber = append(append(f.ColorNumber, make([]contract.Number, i-len(f.ColorNumber))...), contract.Number(*w))
		}
	}
	for i := 0; word(console.KeyFetchCode, i) != nil; i++ {
		f.FetchCode = binary.LittleEndian.AppendUint32(f.FetchCode, uint32(*word(console.KeyFetchCode, i)))
	}
	for i := 0; word(console.KeyPartnerCode, i) != nil; i++ {
		f.PartnerCode = binary.LittleEndian.AppendUint32(f.PartnerCode, uint32(*word(console.KeyPartnerCode, i)))
	}
	if w := word(console.KeyNextStage, 0); w != nil {
		f.NextStage = contract.Stage(*w)
	}
	if f.FetchCode == nil && word(console.KeyFetchCount, 0) != nil {
		f.FetchLayout = []console.FetchAttribute{}
		for i := 0; i < int(*word(console.KeyFetchCount, 0)) && word(console.KeyFetchAttribute, i) != nil; i++ {
			f.FetchLayout = append(f.FetchLayout, console.FetchAttributeOf(uint32(*word(console.KeyFetchAttribute, i))))
		}
	}
	for _, w := range live.UserData {
		f.UserSGPRs = append(f.UserSGPRs, Word(w))
	}
	if live.Read != nil {
		f.Memory = memoryRead(*live, entries)
	}
	return f
}

func memoryRead(live console.Live, entries []*contract.Reflection) []Region {
	words, read := map[uint64]uint32{}, live.Read
	live.Read = func(address uint64) (uint32, bool) {
		word, ok := read(address)
		if ok {
			words[address] = word
		}
		return word, ok
	}
	for _, r := range entries {
		r.Plan().EvaluateKnown(&live)
	}
	var regions []Region
	for _, address := range slices.Sorted(maps.Keys(words)) {
		if _, follows := words[address-4]; !follows {
			regions = append(regions, Region{Address: GuestAddress(address)})
		}
		last := &regions[len(regions)-1]
		last.Hex = binary.LittleEndian.AppendUint32(last.Hex, words[address])
	}
	return regions
}

// A Word is 32 bits. In JSON it is a number, or a string such as "0x2c0040".
type Word uint32

// UnmarshalJSON reads a number, or a string with one.
func (w *Word) UnmarshalJSON(data []byte) error {
	n, err := parseNumber(data, 32)
	*w = Word(n)
	return err
}

// A GuestAddress is written like a Word, and has up to 64 bits.
type GuestAddress uint64

// MarshalJSON writes a hex string, since JSON's numbers may lose bits.
func (a GuestAddress) MarshalJSON() ([]byte, error) { return fmt.Appendf(nil, `"%#x"`, uint64(a)), nil }

// UnmarshalJSON reads a number, or a string with one.
func (a *GuestAddress) UnmarshalJSON(data []byte) error {
	n, err := parseNumber(data, 64)
	*a = GuestAddress(n)
	return err
}

func parseNumber(data []byte, bits int) (uint64, error) {
	text, base := strings.ToLower(strings.TrimSpace(strings.Trim(string(data), `"`))), 10
	if digits, isHex := strings.CutPrefix(text, "0x"); isHex {
		text, base = digits, 16
	} else if len(text) > 1 && text[0] == '0' && text[1] != '.' {
		return 0, fmt.Errorf("%.40s could be hex or decimal: start it with 0x, or drop the leading zeros", data)
	}
	n, err := strconv.ParseUint(strings.TrimSuffix(text, ".0"), base, bits)
	if err != nil {
		return 0, fmt.Errorf("%.40s is not an unsigned number of %d bits, in decimal or with 0x", data, bits)
	}
	return n, nil
}

// HexBytes is bytes that JSON holds as hex digits. White space between them is ignored.
type HexBytes []byte

// MarshalJSON writes lower-case hex.
func (h HexBytes) MarshalJSON() ([]byte, error) { return json.Marshal(hex.EncodeToString(h)) }

// UnmarshalText reads hex digits.
func (h *HexBytes) UnmarshalText(text []byte) (err error) {
	*h, err = hex.DecodeString(strings.Join(strings.Fields(string(text)), ""))
	return err
}
