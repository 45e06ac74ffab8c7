package pipeline

import (
	"bytes"
	"encoding/binary"
	"errors"
	"reflect"
	"slices"
	"strings"
	"testing"

	"shadercache/translator/contract"
	"shadercache/translator/contract/console"
)

func sample() *Pipeline {
	return &Pipeline{
		Stages: []Stage{
			{Stage: contract.Vertex, Shader: contract.ID{1}, State: []console.Fact{{Key: console.KeyFetchCount, Mask: 0xFF, Value: 2}}},
			{Stage: contract.Pixel, Shader: contract.ID{2}, Constants: []Constant{{0, 4}, {3, 9}}},
		},
		Robustness:     RobustBufferAccess,
		Layout:         Layout{Sets: 2},
		VertexBindings: []VertexBinding{{0, 24, 0, 0}, {1, 16, 1, 2}},
		Attributes:     []Attribute{{0, 0, 109, 0}, {1, 1, 103, 8}},
		Targets:        []Target{{Format: 37, Blend: 1, SrcColor: 6, DstColor: 7, WriteMask: 15}, {Format: 97, WriteMask: 3}},
		Fixed: Fixed{
			Dynamic: DynamicCullMode | DynamicDepthClip, Topology: 3, Viewports: 1, Samples: 4, LineWidth: One,
			DepthFormat: 126, DepthTest: 1, DepthCompare: 1,
		},
	}
}

func TestRoundTrip(t *testing.T) {
	var got Pipeline
	if err := got.UnmarshalBinary(sample().Append(nil)); err != nil || !reflect.DeepEqual(&got, sample()) {
		t.Fatalf("got %+v, %v", got, err)
	}
}

func TestComputeFormIsAsDocumented(t *testing.T) {
	p := Pipeline{Stages: []Stage{{Stage: contract.Compute, Shader: contract.ID{7}, SubgroupSize: 64, FullSubgroups: true}}}
	want := appendWords(nil, 1, 0, 0, 1, 3, 7, 0, 0, 0, 0, 0, 0, 0, 64, 1, 0, 0, 0, 0, 0, 0)
	if got := p.Append(nil); !bytes.Equal(got, want) {
		t.Fatalf("got %x, want %x", got, want)
	}
}

// A C writer copies a struct, so the words must be in the order of the fields, with none left out.
func TestFieldsFollowTheStructs(t *testing.T) {
	for _, v := range []interface{ fields() []field }{new(Layout), new(Constant), new(VertexBinding), new(Attribute), new(Target), new(Fixed)} {
		for i, f := range v.fields() {
			*f.word = uint32(i + 1)
		}
		want, err := binary.Append(nil, le, v)
		if _, fixed := v.(*Fixed); fixed {
			want = want[8:]
		}
		if got := appendFields(nil, v.fields()); err != nil || !bytes.Equal(got, want) {
			t.Errorf("%T: got %x, want %x (%v)", v, got, want, err)
		}
	}
	if allDynamic != 1<<len(dynamicStates)-1 {
		t.Error("the dynamic states and their table differ in length")
	}
}

func TestWhatVulkanIgnoresDoesNotCount(t *testing.T) {
	for name, change := range map[string]func(*Pipeline){
		"stage order":       func(p *Pipeline) { p.Stages[0], p.Stages[1] = p.Stages[1], p.Stages[0] },
		"attribute order":   func(p *Pipeline) { p.Attributes[0], p.Attributes[1] = p.Attributes[1], p.Attributes[0] },
		"dynamic value":     func(p *Pipeline) { p.Fixed.CullMode = 0xDEAD },
		"unused factor":     func(p *Pipeline) { p.Targets[1].SrcColor = 0xDEAD },
		"unused constants":  func(p *Pipeline) { p.Fixed.BlendConstants[2] = One },
		"no stencil":        func(p *Pipeline) { p.Fixed.StencilTest, p.Fixed.Front.Reference = 1, 5 },
		"absent samples":    func(p *Pipeline) { p.Fixed.MaskedSamples = 0xF0 },
		"vertex divisor":    func(p *Pipeline) { p.VertexBindings[0].Divisor = 1 },
		"unknown fact bits": func(p *Pipeline) { p.Stages[0].State[0].Value |= 0x100 },
	} {
		p := sample()
		change(p)
		if err := p.UnmarshalBinary(p.Append(nil)); err != nil || p.ID() != sample().ID() {
			t.Errorf("%s: got %+v, %v", name, p, err)
		}
	}
}

func TestRefusals(t *testing.T) {
	for want, change := range map[string]func(*Pipeline){
		"comes twice":           func(p *Pipeline) { p.Stages[1].Stage = contract.Vertex },
		"compute shader alone":  func(p *Pipeline) { p.Stages[1].Stage = contract.Compute },
		"hull and domain":       func(p *Pipeline) { p.Stages[1].Stage = contract.Hull },
		"unknown key":           func(p *Pipeline) { p.Stages[0].State[0].Key = 200 },
		"constant 3":            func(p *Pipeline) { p.Stages[1].Constants[0].ID = 3 },
		"subgroup size 48":      func(p *Pipeline) { p.Stages[1].SubgroupSize = 48 },
		"or its binding":        func(p *Pipeline) { p.Attributes[0].Binding = 5 },
		"colour targets: 9":     func(p *Pipeline) { p.Targets = make([]Target, 9) },
		"format 131":            func(p *Pipeline) { p.Targets[0].Format = 131 },
		"src_color":             func(p *Pipeline) { p.Targets[0].SrcColor = 19 },
		"has no depth":          func(p *Pipeline) { p.Fixed.DepthFormat = 37 },
		"3 samples":             func(p *Pipeline) { p.Fixed.Samples = 3 },
		"list of patches":       func(p *Pipeline) { p.Fixed.Topology = PatchList },
		"line_width is not a":   func(p *Pipeline) { p.Fixed.LineWidth = 0x7FC00000 },
		"dynamic state":         func(p *Pipeline) { p.Fixed.Dynamic |= 1 << 63 },
		"unbounded is 0x200000": func(p *Pipeline) { p.Layout.Unbounded = 1 << 21 },
	} {
		p := sample()
		change(p)
		if err := p.UnmarshalBinary(p.Append(nil)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	whole := sample().Append(nil)
	for n := range whole {
		if new(Pipeline).UnmarshalBinary(whole[:n]) == nil {
			t.Errorf("%d of %d bytes were accepted", n, len(whole))
		}
	}
}

func TestLaterWordsMustBeZero(t *testing.T) {
	rest := sample().Append(nil)[16:]
	for word, want := range []error{nil, ErrNewer} {
		data := append(appendWords(nil, Format, 1, 5, 2, 0, 0, 0, uint32(word)), rest...)
		if err := new(Pipeline).UnmarshalBinary(data); !errors.Is(err, want) {
			t.Errorf("a fifth word of %d: got %v, want %v", word, err, want)
		}
	}
}

func TestChoose(t *testing.T) {
	entry := func(guards ...console.Guard) *contract.Reflection {
		return &contract.Reflection{Stage: contract.Pixel, Guards: guards}
	}
	format := func(v uint32) console.Guard { return console.Guard{Key: console.KeyColFormat, Mask: 15, Value: v} }
	wave := console.Guard{Key: console.KeyWaveSize, Mask: 0xFF, Value: 64}
	stage := StageOf(contract.ID{}, entry(format(4)))
	for name, c := range map[string]struct {
		entries []*contract.Reflection
		want    int
	}{
		"the same build":    {[]*contract.Reflection{entry(format(4), wave), entry(format(9)), entry(format(4)), entry()}, 2},
		"a guard was added": {[]*contract.Reflection{entry(format(9), wave), entry(format(4), wave)}, 1},
		"a guard has gone":  {[]*contract.Reflection{entry()}, 0},
		"none agrees":       {[]*contract.Reflection{entry(format(9)), {Stage: contract.Vertex}}, -1},
	} {
		if got, _ := chooserOf(c.entries).Choose(&stage); got != c.want {
			t.Errorf("%s: got %d, want %d", name, got, c.want)
		}
	}
}

func TestDerive(t *testing.T) {
	entries := []*contract.Reflection{{Stage: contract.Vertex}, {
		Stage: contract.Pixel, PushConstants: contract.PushConstants{Offset: 64, Size: 8},
		Bindings: []contract.Binding{{Set: 1, Binding: 1, Type: contract.SampledImage}, {Set: 1, Type: contract.Sampler, Count: 2}},
	}}
	sets, push := (&Layout{Sets: 3, Unbounded: 99, PushSet: 2}).Derive(entries)
	want := []SetLayout{{}, {1, []SetBinding{{0, contract.Sampler, 2, 0x10}, {1, contract.SampledImage, 99, 0x10}}}, {}}
	if !reflect.DeepEqual(sets, want) || !reflect.DeepEqual(push, []PushRange{{0x10, 64, 8}}) {
		t.Errorf("got %v and %v", sets, push)
	}
	if _, push := (&Layout{PushBytes: 128}).Derive(entries); !reflect.DeepEqual(push, []PushRange{{0x11, 0, 128}}) {
		t.Errorf("got %v", push)
	}
}

func FuzzUnmarshal(f *testing.F) {
	f.Add(sample().Append(nil))
	f.Add(new(Compute(contract.ID{1}, &contract.Reflection{Stage: contract.Compute})).Append(nil))
	f.Fuzz(func(t *testing.T, data []byte) {
		var first, second Pipeline
		if first.UnmarshalBinary(data) != nil {
			return
		}
		canonical := first.Append(nil)
		if err := second.UnmarshalBinary(canonical); err != nil || !bytes.Equal(second.Append(nil), canonical) {
			t.Fatalf("%+v came back as %+v, %v", first, second, err)
		}
	})
}

func TestShadersAreFoundAfterAnyLayout(t *testing.T) {
	for _, layout := range []Layout{{}, {Sets: 2}, {PushBytes: 64}} {
		p := sample()
		p.Layout = layout
		want := []contract.ID{p.Stages[0].Shader, p.Stages[1].Shader}
		if got := AppendShaders(nil, p.Append(nil)); !slices.Equal(got, want) {
			t.Errorf("with %+v: got %v, want %v", layout, got, want)
		}
	}
}
