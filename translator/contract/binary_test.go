package contract

import (
	"bytes"
	"encoding/json"
	"reflect"
	"strings"
	"testing"

	"shadercache/translator/contract/console"
)

// eachLeaf visits every number, flag and string below v, giving each list one element.
func eachLeaf(v reflect.Value, path string, visit func(path string, leaf reflect.Value)) {
	switch v.Kind() {
	case reflect.Struct:
		for i := range v.NumField() {
			eachLeaf(v.Field(i), path+"."+v.Type().Field(i).Name, visit)
		}
	case reflect.Slice:
		v.Set(reflect.MakeSlice(v.Type(), 1, 1))
		fallthrough
	case reflect.Array:
		for i := range v.Len() {
			eachLeaf(v.Index(i), path, visit)
		}
	default:
		visit(path, v)
	}
}

func TestBinaryFormHasEveryField(t *testing.T) {
	var r Reflection
	leaves := map[reflect.Value]string{}
	eachLeaf(reflect.ValueOf(&r).Elem(), "Reflection", func(path string, leaf reflect.Value) { leaves[leaf] = path })
	for leaf, path := range leaves {
		switch {
		case leaf.CanUint():
			leaf.SetUint(1<<leaf.Type().Bits() - 1)
		case leaf.CanInt():
			leaf.SetInt(-1)
		case leaf.Kind() == reflect.Bool:
			leaf.SetBool(true)
		default:
			leaf.SetString("TEXCOORD")
		}
		data, _ := r.MarshalBinary()
		var back Reflection
		if err := back.UnmarshalBinary(data); err != nil && err != console.ErrReference { //nolint:errorlint // never wrapped
			t.Errorf("%s: %v", path, err)
		}
		if !reflect.DeepEqual(&r, &back) {
			t.Errorf("%s is lost: add it to binary.go, docs/reference/reflection-format.md and the C header", path)
		}
		leaf.SetZero()
	}
}

func sampleReflection() *Reflection {
	return &Reflection{
		Contract: Version, ISA: GCN, Stage: Pixel, Vulkan: Vulkan13, Features: StencilExport.Set(),
		Bindings: []Binding{{Type: StorageBuffer, Count: 1, Origin: GuestBuffer, Reads: true}},
		Inputs:   []Variable{{Semantic: "PARAM", Register: -1, Mask: 15, Type: Float, Location: 200}},
		Guards:   []console.Guard{{Key: console.KeyRsrc1, Mask: 1 << 21}, {Key: console.KeyDescriptor, Index: 1, Mask: 0xF0, Value: 0x90}},
		Expressions: []console.Expr{
			{Op: console.ExprUserData, Imm: 2}, {Op: console.ExprLoad, Imm: 16}, {Op: console.ExprSelect, A: 1, C: 1},
		},
		Resources: []console.Resource{{Kind: console.BufferResource, Words: [8]console.ExprID{0, 1, 2, 1}}},
		Table:     []console.TableWord{{Index: 2}, {Source: console.FromBufferOffset}, {Source: console.FromBufferLayout, Word: console.LayoutStride}},
		Compute:   ComputeInfo{WorkgroupSize: [3]uint32{64, 1, 1}},
	}
}

// The bytes are written out from docs/reference/reflection-format.md.
func TestBinaryFormIsAsDocumented(t *testing.T) {
	r := Reflection{
		Contract: 1, ISA: GCN, Stage: Compute, Vulkan: Vulkan13,
		Expressions: []console.Expr{{Op: console.ExprUserData, Imm: 2}},
		Guards:      []console.Guard{{Key: console.KeyRsrc2, Mask: 0x3E, Value: 6}},
		Table:       []console.TableWord{{}},
		Bindings:    []Binding{{Binding: 3, Type: UniformBuffer, Count: 1, Origin: FlatTable, Reads: true, MinSize: 16}},
		Outputs:     []Variable{{Semantic: "A", Register: -1, Mask: 1, Location: 4}},
		Compute:     ComputeInfo{WorkgroupSize: [3]uint32{256, 1, 1}},
	}
	want := []byte{
		1, 1, 2, 3, 3, 0,
		1, 1, 0, 0, 0, 2,
		1, 3, 0, 0x3E, 6,
		0,
		1, 0, 0, 0,
		1, 0, 3, 6, 1, 14, 0, 0, 0, 0, 1, 0, 16, 0, 0,
		0,
		1, 1, 'A', 0, 0, 1, 0, 5, 0, 0, 0, 0, 0,
		0, 0, 0, 0,
		1, 0x80, 2, 1, 1, 0,
		0, 0,
	}
	if got, _ := r.MarshalBinary(); !bytes.Equal(got, want) {
		t.Errorf("got  %v\nwant %v", got, want)
	}
}

func TestReflectionRoundTripsThroughJSON(t *testing.T) {
	data, err := json.Marshal(sampleReflection())
	if err != nil {
		t.Fatal(err)
	}
	var back Reflection
	if err := json.Unmarshal(data, &back); err != nil || !reflect.DeepEqual(&back, sampleReflection()) {
		t.Errorf("%s came back as %+v, %v", data, back, err)
	}
}

func TestBinaryFormAllocatesNothingOnceWarm(t *testing.T) {
	r, back := sampleReflection(), new(Reflection)
	var data []byte
	if n := testing.AllocsPerRun(10, func() {
		data, _ = r.AppendBinary(data[:0])
		if err := back.UnmarshalBinary(data); err != nil {
			t.Fatal(err)
		}
	}); n != 0 {
		t.Errorf("%v allocations", n)
	}
}

func TestDamagedReflectionIsAnError(t *testing.T) {
	data, _ := sampleReflection().MarshalBinary()
	var r Reflection
	for n := range data {
		if r.UnmarshalBinary(data[:n]) == nil {
			t.Errorf("accepted the first %d bytes of %d", n, len(data))
		}
	}
	if r.UnmarshalBinary(append(data, 0)) == nil {
		t.Error("accepted a trailing byte")
	}
	data[0] = 9
	if err := r.UnmarshalBinary(data); err == nil || !strings.Contains(err.Error(), "format 9; this version reads format 1") {
		t.Errorf("a newer format gave %v", err)
	}
}

func FuzzReflection(f *testing.F) {
	seed, _ := sampleReflection().MarshalBinary()
	f.Add(seed)
	f.Fuzz(func(t *testing.T, data []byte) {
		r := sampleReflection() // what it held must not show through
		if r.UnmarshalBinary(data) != nil {
			return
		}
		var fresh Reflection
		again, _ := r.MarshalBinary()
		if err := fresh.UnmarshalBinary(data); err != nil {
			t.Fatal(err)
		}
		if want, _ := fresh.MarshalBinary(); !bytes.Equal(again, want) {
			t.Fatalf("read %x into a used value, %x into a new one", again, want)
		}
		live := console.Live{UserData: []uint32{1, 2, 3}, Read: func(a uint64) (uint32, bool) { return uint32(a), true }}
		_, _ = r.Match(nil, &live)
		values, err := r.Evaluate(nil, &live)
		if err != nil {
			t.Fatal(err)
		}
		r.Plan().Learn(new(console.State), &live)
		r.AppendTable(nil, values, make([]uint32, len(r.Resources)))
		r.Plan().GuardHash()
	})
}
