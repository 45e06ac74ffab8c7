package conformance

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"shadercache/internal/check"
	"shadercache/internal/testsupport/checktest"
	"shadercache/internal/testsupport/testenv"
	"shadercache/translator/contract"
)

// The runner puts each view with a dynamic offset at an odd multiple of 4 bytes.
func TestABuiltInProfileServesViewsAtAnyOffset(t *testing.T) {
	c := (&testCase{
		shaders: []string{`cs_5_0; dcl_resource_structured t0, 12; dcl_uav_structured u0, 12; dcl_thread_group 1, 1, 1
			ld_structured r0.xyz, l(1), l(0), t0.xyzx; store_structured u0.xyz, l(0), l(0), r0; ret`},
		resources: []check.Resource{structured("t0", 12, counting(10, 6)), structured("u0", 12, data("0 0 0"))},
		memory:    []check.Expected{holds("u0", "13 14 15")},
	}).build(t)
	options := checktest.Profile(t, "vulkan1.3-offsets")
	modules, err := translate(c, options)
	if err != nil || slices.ContainsFunc(modules[0].Reflection.Bindings, func(b contract.Binding) bool { return b.Offsets == contract.NoOffsets }) {
		t.Fatalf("%v, or a view has no offset", err)
	}
	checktest.Run(t, c, options)
}

// No device here binds so many buffers, so the module is only validated.
func TestMoreBuffersThanSlots(t *testing.T) {
	const buffers = 4000
	var declarations, code strings.Builder
	for i := range buffers {
		fmt.Fprintf(&declarations, "dcl_uav_raw u%d;", i)
		fmt.Fprintf(&code, "store_raw u%d.x, l(0), l(1);", i)
	}
	c := (&testCase{shaders: []string{"cs_5_0; dcl_thread_group 1, 1, 1;" + declarations.String() + code.String() + "ret"}}).build(t)
	options := checktest.Profile(t, contract.DefaultProfile)
	options.Profile.DynamicOffsets = true
	modules, err := translate(c, options)
	if err != nil {
		t.Fatal(err)
	}
	validator := testenv.NewValidator(t, options.Profile.Vulkan)
	validator.Add(t.Name(), modules[0].SPIRV)
	if err := validator.Run(); err != nil {
		t.Error(err)
	}

	type place struct {
		source contract.OffsetSource
		slot   uint32
	}
	r, places := &modules[0].Reflection, map[place]bool{}
	for _, b := range r.Bindings {
		switch {
		case b.Origin == contract.OffsetBlock && b.MinSize > 16384:
			t.Errorf("the block has %d bytes, which not every device can bind", b.MinSize)
		case b.Offsets == contract.OffsetsInTable && r.Bindings[b.Slot].Origin != contract.OffsetTable:
			t.Errorf("u%d has no table", b.Register)
		case b.Offsets != contract.NoOffsets:
			places[place{b.Offsets, b.Slot}] = true
		}
	}
	if len(places) != buffers {
		t.Errorf("%d buffers have %d slots", buffers, len(places))
	}
}
