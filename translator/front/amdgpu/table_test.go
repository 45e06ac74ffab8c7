package amdgpu_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	ct "shadercache/internal/testsupport/consoletest"
	"shadercache/translator"
	"shadercache/translator/contract"
	"shadercache/translator/contract/console"
	"shadercache/translator/front/amdgpu"
)

const (
	tableAt      = 0x12_0000_0000
	recordBytes  = 64
	pickRecord   = "v_readfirstlane_b32 s12, v2; s_lshl_b32 s12, s12, 6; "
	loadImage    = "s_load_dwordx8 s[16:23], s[0:1], s12; "
	sampleToMRT0 = "image_sample v2, v0, s[16:23], s[8:11] dmask:1; exp mrt0 v2, v2, v2, v2 done vm"
)

func shaderOf(t *testing.T, target ct.Target, stage contract.Stage, source string) *contract.Shader {
	t.Helper()
	return &contract.Shader{ISA: target.ISA, Stage: stage, Code: ct.Assemble(t, target, strings.ReplaceAll(source+"; s_endpgm", ";", "\n"))}
}

func translate(s *contract.Shader) (*translator.Result, error) {
	profile, _ := contract.BuiltinProfile(contract.DefaultProfile)
	return new(translator.Translator).Translate(s, &profile)
}

// drawOf translates a shader, and returns a draw with the registers that it assumed. s[0:1] points at
// the table, and only the given records of that are mapped.
func drawOf(t *testing.T, s *contract.Shader, records map[uint64]console.Descriptor) (*contract.Reflection, *console.Live) {
	t.Helper()
	result, err := translate(s)
	if err != nil {
		t.Fatal(err)
	}
	live := &console.Live{State: result.Reflection.Plan().Assumed(), UserData: []uint32{1: tableAt >> 32, 15: 0}}
	live.Read = func(address uint64) (uint32, bool) {
		record, mapped := records[(address-tableAt)/recordBytes]
		return record[address/4%8], mapped
	}
	return &result.Reflection, live
}

func TestATableThatGoesOnPastItsEndIsAMiss(t *testing.T) {
	image, sampler := console.Descriptor{3: 9 << 28}, console.Descriptor{1: 0xfff000}
	const fixedImage = "s_load_dwordx8 s[16:23], s[0:1], 0; s_load_dwordx4 s[8:11], s[0:1], s12; "
	for _, c := range []struct {
		source string
		record uint64
		holds  console.Descriptor
		misses bool
	}{
		{pickRecord + loadImage, 65535, image, false},
		{pickRecord + loadImage, 65536, console.Descriptor{}, false},
		{pickRecord + loadImage, 65536, image, true},
		{pickRecord + loadImage, 69000, image, true},
		{pickRecord + "s_and_b32 s12, s12, 0xffc0; " + loadImage, 65536, image, false},
		{pickRecord + "s_min_u32 s12, s12, s2; " + loadImage, 65536, image, false},
		{pickRecord + fixedImage, 65535, sampler, false},
		{pickRecord + fixedImage, 65536, sampler, true},
	} {
		s := shaderOf(t, ct.PS4, contract.Pixel, c.source+sampleToMRT0)
		r, live := drawOf(t, s, map[uint64]console.Descriptor{0: image, c.record: c.holds})
		_, err := r.Match(nil, live)
		if _, missed := errors.AsType[*console.Mismatch](err); missed != c.misses || err != nil && !missed {
			t.Errorf("%s with %x in record %d: got %v", c.source, c.holds, c.record, err)
		}
		if !c.misses {
			continue
		}
		var learnt console.State
		r.Plan().Learn(&learnt, live)
		s.State = learnt.Bytes()
		if _, err := translate(s); err == nil || !strings.Contains(err.Error(), "past 65536 records") {
			t.Errorf("%s rebuilt for record %d: got %v", c.source, c.record, err)
		}
	}
}

// The PS4's compiler clears an S#'s anisotropy if the T# has one level.
func TestASamplerIsBoundWithAndWithoutAnisotropy(t *testing.T) {
	const wraps, anisotropic = 0x92, 4 << 9
	const edit = "s_bfe_u32 s13, s19, 0x8000c; s_and_b32 s14, s8, 0xfffff1ff; s_cmp_eq_u32 s13, 0; s_cselect_b32 s8, s14, s8; "
	for _, loadSampler := range []string{"", "s_load_dwordx4 s[8:11], s[2:3], s12; "} {
		s := shaderOf(t, ct.PS4, contract.Pixel, pickRecord+loadImage+loadSampler+edit+sampleToMRT0)
		r, live := drawOf(t, s, map[uint64]console.Descriptor{0: {wraps | anisotropic}})
		live.UserData[3], live.UserData[8] = tableAt>>32, wraps|anisotropic
		values, err := r.Match(nil, live)
		if err != nil {
			t.Fatal(err)
		}
		var bound []uint32
		for _, b := range r.Bindings {
			if b.Origin != contract.GuestSampler {
				continue
			}
			resource := r.Resources[b.Register]
			d := resource.Descriptor(values)
			if resource.Kind.IsTable() {
				d, _ = d.Record(resource.Kind, 0, live)
			}
			bound = append(bound, d[0])
		}
		slices.Sort(bound)
		if want := []uint32{wraps, wraps | anisotropic}; !slices.Equal(bound, want) {
			t.Errorf("%q: the samplers start with %#x, want %#x", loadSampler, bound, want)
		}
	}
}

func TestDescriptorsThatAreChosenTogetherAreSampledTogether(t *testing.T) {
	const arms = 6
	var source strings.Builder
	for n := range arms {
		fmt.Fprintf(&source, "s_load_dwordx8 s[16:23], s[0:1], %d; s_load_dwordx4 s[8:11], s[0:1], %d; v_cmp_eq_u32 vcc, %d, v2; s_cbranch_vccnz go; ", 12*n, 12*n+8, n)
	}
	s := shaderOf(t, ct.PS4, contract.Pixel, source.String()+"go: "+sampleToMRT0)
	profile, _ := contract.BuiltinProfile(contract.DefaultProfile)
	found, err := new(amdgpu.FrontEnd).Analyze(s, &profile)
	if err != nil {
		t.Fatal(err)
	}
	if listing := found.Descriptors.String(); strings.Count(listing, ", or ") != arms-1 {
		t.Errorf("want %d pairs, got %s", arms, listing)
	}
}
