package client

import (
	"fmt"
	"testing"

	"shadercache/translator/contract"
	"shadercache/translator/contract/console"
)

// describeConstants is as if all but every third buffer were bound exactly.
func describeConstants(e *Entry) (text string) {
	r := &e.Reflection
	var exact []bool
	for i := range uint32(len(r.Resources)) {
		exact = append(exact, i%3 != 2)
		text += map[bool]string{false: " 0", true: " 1"}[r.FitsExactly(e.Values, i)]
	}
	for _, c := range r.SpecConstants {
		text += fmt.Sprintf(" %x", r.DescriptorConstant(c, e.Values, exact))
	}
	return text
}

func TestBufferConstants(t *testing.T) {
	const (
		swizzled, addsLane = 1 << 31, 1 << 23
		float4, float4PS5  = 14<<15 | 7<<12 | 0xfac, 77<<12 | 0xfac
		given, exact       = 1, 3
	)
	for _, c := range []struct {
		name                         string
		isa                          contract.ISA
		word1, records, word3, reach uint32
		want                         uint32
	}{
		{"bytes", contract.GCN, 0, 64, float4, console.ReachAnyOffset, exact},
		{"bytes that end within a word", contract.GCN, 0, 62, float4, 0, given},
		{"nothing", contract.GCN, 16 << 16, 0, float4, 0, 16<<16 | given},
		{"an soffset", contract.GCN, 0, 64, float4, console.ReachPastRange, given},
		{"records", contract.GCN, 20<<16 | 0xff, 3, float4, 20, 20<<16 | exact},
		{"records shorter than the reach", contract.GCN, 20 << 16, 3, float4, 24, 20<<16 | given},
		{"records shorter than their format", contract.GCN, 12 << 16, 3, float4, 0, 12<<16 | given},
		{"over 2 GiB", contract.GCN, 16 << 16, 1<<27 + 1, float4, 0, 16<<16 | given},
		{"swizzled", contract.GCN, swizzled | 16<<16, 8, float4, 0, 0},
		{"the lane added", contract.RDNA2, 16 << 16, 8, float4PS5 | addsLane, 0, 0},
		{"mode 0", contract.RDNA2, 16 << 16, 8, float4PS5, 0, 16<<16 | exact},
		{"mode 1", contract.RDNA2, 16 << 16, 8, float4PS5 | 1<<28, 16, 16<<16 | exact},
		{"mode 1 with no stride", contract.RDNA2, 0, 8, float4PS5 | 1<<28, 0, given},
		{"mode 2", contract.RDNA2, 16 << 16, 8, float4PS5 | 2<<28, 0, 16<<16 | given},
		{"mode 2 with no stride", contract.RDNA2, 0, 8, float4PS5 | 2<<28, 0, given},
		{"mode 3", contract.RDNA2, 0, 8, float4PS5 | 3<<28, 4, exact},
		{"mode 3 with a stride", contract.RDNA2, 16 << 16, 8, float4PS5 | 3<<28, 0, 16<<16 | given},
	} {
		reflection := contract.Reflection{
			ISA:         c.isa,
			Expressions: []console.Expr{{}, {Imm: c.word1}, {Imm: c.records}, {Imm: c.word3}},
			Resources:   []console.Resource{{Words: [8]console.ExprID{0, 1, 2, 3}}},
			Bindings:    []contract.Binding{{Type: contract.StorageBuffer, Count: 1, Origin: contract.GuestBuffer, Stride: c.reach}},
			Table:       []console.TableWord{{Index: 3}, {Source: console.FromBufferOffset}},
			SpecConstants: []contract.SpecConstant{
				{ID: contract.SpecID(contract.BufferRecords, 1), Meaning: contract.BufferRecords},
				{ID: contract.SpecID(contract.BufferFormat, 1), Meaning: contract.BufferFormat},
				// These name no buffer.
				{ID: contract.SpecID(contract.BufferFormat, 0), Meaning: contract.BufferFormat, Default: 5},
				{ID: contract.SpecID(contract.BufferFormat, 2), Meaning: contract.BufferFormat, Default: 6},
				{ID: contract.SpecID(contract.UnormTargets, 1), Meaning: contract.UnormTargets, Default: 7},
			},
		}
		entry := openBoth(t, build(t, ours, sample{"s", "A", reflection, nil}), anyDevice).wantModule(Query{Shader: idOf("s")}, "A")
		want := fmt.Sprintf(" %d %x %x 5 6 7", c.want>>1&1, c.want, 1<<31|c.word3&0x7ffff)
		if got := describeConstants(entry); got != want {
			t.Errorf("%s: got%s, want%s", c.name, got, want)
		}
		if got := reflection.DescriptorConstant(reflection.SpecConstants[0], entry.Values, nil); got != c.want&^2 {
			t.Errorf("%s: bound in the usual way, the constant is %#x", c.name, got)
		}
	}
}

func TestOneLevelConstant(t *testing.T) {
	for word3, want := range map[uint32]string{0x90000fac: " 1", 0x90033fac: " 1", 0x90030fac: " 0", 0x90043fac: " 0"} {
		reflection := contract.Reflection{
			ISA: contract.GCN, Expressions: []console.Expr{{Imm: word3}}, Table: []console.TableWord{{}},
			SpecConstants: []contract.SpecConstant{{ID: contract.SpecID(contract.OneLevel, 0), Meaning: contract.OneLevel}},
		}
		entry := openBoth(t, build(t, ours, sample{"s", "A", reflection, nil}), anyDevice).wantModule(Query{Shader: idOf("s")}, "A")
		if got := describeConstants(entry); got != want {
			t.Errorf("%#x gives%s", word3, got)
		}
	}
}
