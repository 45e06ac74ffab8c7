package client

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/cespare/xxhash/v2"
	"github.com/klauspost/compress/zstd"

	"shadercache/storage/cachefile"
	"shadercache/storage/spvpack"
	"shadercache/translator"
	"shadercache/translator/contract"
	"shadercache/translator/contract/console"
	"shadercache/translator/front/dxbc/dxbctest"
)

// A chance makes reflections that use every field, and states that often match them.
type chance struct{ *rand.Rand }

func newChance(seed uint64) chance { return chance{rand.New(rand.NewPCG(seed, 0))} }

func (c chance) word() uint32 {
	return []uint32{0, 1, 31, 32, 1 << 31, console.AllBits, c.Uint32(), c.Uint32(), c.Uint32()}[c.IntN(9)]
}

func pick[E enumeration](c chance) E {
	for {
		if e := E(c.IntN(40)); e.String() != fmt.Sprintf("unknown(%d)", uint8(e)) {
			return e
		}
	}
}

func (c chance) descriptorType() contract.DescriptorType {
	if t := contract.DescriptorType(c.IntN(int(contract.StorageBuffer) + 2)); t <= contract.StorageBuffer {
		return t
	}
	return contract.AccelerationStructure
}

func (c chance) variable() contract.Variable {
	return contract.Variable{
		Semantic: "TEXCOORD"[:c.IntN(9)], SemanticIndex: c.word(), Register: int32(c.word()), Mask: uint8(c.word()),
		Type: pick[contract.Number](c), Location: int32(c.word()), Builtin: pick[contract.Builtin](c),
		Interpolation: pick[contract.Interpolation](c), Patch: c.IntN(2) == 0, Stream: uint8(c.word()), CaptureOffset: c.word(),
	}
}

func (c chance) reflection() contract.Reflection {
	r := contract.Reflection{
		Contract: c.word(), ISA: contract.GCN + contract.ISA(c.IntN(2)), Stage: pick[contract.Stage](c),
		Vulkan: pick[contract.VulkanVersion](c), Features: contract.FeatureSet{First: contract.Features(c.Uint64()), More: contract.MoreFeatures(c.Uint64())}.Common(contract.EveryFeature()),
		Expressions:   []console.Expr{{Imm: c.word()}},
		PushConstants: contract.PushConstants{Offset: c.word(), Size: c.word()},
		Compute:       contract.ComputeInfo{WorkgroupSize: [3]uint32{c.word(), c.word(), c.word()}, SharedBytes: c.word()},
		Geometry: contract.GeometryInfo{
			Input: pick[contract.Primitive](c), Output: pick[contract.Primitive](c), MaxVertices: c.word(), Instances: c.word(),
			CaptureStrides: [4]uint32{c.word(), c.word(), c.word(), c.word()},
		},
		Tessellation: contract.TessellationInfo{
			Domain: pick[contract.Primitive](c), Spacing: pick[contract.Spacing](c), Output: pick[contract.Primitive](c),
			InputPoints: c.word(), OutputPoints: c.word(),
		},
	}
	if c.IntN(2) == 0 {
		r.Mesh = contract.MeshInfo{Output: pick[contract.Primitive](c), MaxVertices: c.word(), MaxPrimitives: c.word(), PayloadBytes: c.word()}
	}
	if c.IntN(2) == 0 {
		r.SubgroupSize = contract.SubgroupSizes{Least: c.word(), Most: c.word(), Preferred: c.word()}
	}
	r.Geometry.SplitOutputs = r.Geometry.Instances%2 == 0
	expression := func() console.ExprID { return console.ExprID(c.IntN(len(r.Expressions))) }
	for range c.IntN(60) {
		e := console.Expr{Op: pick[console.ExprOp](c), Imm: c.word()}
		if c.IntN(3) == 0 {
			e.Op = console.ExprConst
		}
		for _, operand := range []*console.ExprID{&e.A, &e.B, &e.C}[:e.Op.Arity()] {
			*operand = expression()
		}
		r.Expressions = append(r.Expressions, e)
	}
	for i := range c.IntN(5) {
		resource := console.Resource{Kind: pick[console.ResourceKind](c)}
		for n := range resource.Kind.Words() {
			resource.Words[n] = expression()
		}
		r.Resources = append(r.Resources, resource)
		r.Geometry.CaptureTargets[i] = contract.CaptureTarget{Resource: uint32(i), Counter: r.Geometry.MaxVertices, Unit: r.Geometry.Instances}
		r.Table = append(r.Table, console.TableWord{Index: uint32(expression())}, console.TableWord{Source: console.FromBufferOffset, Index: uint32(i)})
		for word := range uint8(console.LayoutWords) {
			r.Table = append(r.Table, console.TableWord{Source: console.FromBufferLayout, Index: uint32(i), Word: word})
		}
		r.Bindings = append(r.Bindings, contract.Binding{
			Set: c.word(), Binding: c.word(), Type: c.descriptorType(), Count: c.word(), Origin: pick[contract.Origin](c),
			Space: c.word(), Register: uint32(i), Dimension: pick[contract.Dimension](c), Number: pick[contract.Number](c),
			Reads: c.IntN(2) == 0, Writes: c.IntN(2) == 0, Atomics: c.IntN(2) == 0, Compares: c.IntN(2) == 0,
			Stride: c.word(), MinSize: c.word(), Offsets: pick[contract.OffsetSource](c), Slot: c.word(),
		})
		r.Inputs, r.Outputs = append(r.Inputs, c.variable()), append(r.Outputs, c.variable(), c.variable())
		r.SpecConstants = append(r.SpecConstants, contract.SpecConstant{ID: c.word(), Default: c.word()})
		r.Interfaces = append(r.Interfaces, contract.Interface{Slot: c.word(), Count: c.word()})
	}
	for range c.IntN(3) {
		g := console.Guard{Key: pick[console.StateKey](c), Index: uint32(c.IntN(2)), Mask: 1, Value: c.Uint32() & 1}
		if c.IntN(2) == 0 {
			g.Key, g.Index = console.KeyDescriptor+console.StateKey(c.IntN(2)), uint32(expression())
		} else if g.Key.OfExpression() {
			g.Index = 0
		}
		r.Guards = append(r.Guards, g)
	}
	for _, e := range r.Expressions {
		if e.Op == console.ExprLoad && c.IntN(2) == 0 {
			r.Guards = append(r.Guards, console.MayBeStale(e.A))
		}
	}
	return r
}

func (c chance) live() *console.Live {
	live := &console.Live{UserData: []uint32{c.word(), c.word()}, CodeAddress: c.Uint64()}
	for range 100 {
		live.State.SetBits(pick[console.StateKey](c), uint32(c.IntN(2)), c.word(), c.word())
	}
	return live
}

func TestReadersAgreeOnRandomEntries(t *testing.T) {
	const shaders = 1500
	c := newChance(1)
	var samples []sample
	for i := range 2 * shaders {
		samples = append(samples, sample{shader: fmt.Sprint(i / 2), module: fmt.Sprint(i % 50), reflection: c.reflection()})
	}
	r := openBoth(t, build(t, ours, samples...), anyDevice)
	outcomes := map[Reason]int{}
	for i := range shaders {
		if _, miss := r.lookup(Query{Shader: idOf(fmt.Sprint(i)), Live: c.live()}); miss != nil {
			outcomes[miss.Reason]++
		} else {
			outcomes[0]++
		}
	}
	if outcomes[0] < shaders/2 || outcomes[GuardFailed] == 0 || outcomes[Unreadable] == 0 || outcomes[Damaged] != 0 {
		t.Errorf("the outcomes are %v", outcomes)
	}
}

func TestReadersAgreeOnEveryImageFormat(t *testing.T) {
	for _, isa := range []contract.ISA{contract.GCN, contract.RDNA2} {
		r := contract.Reflection{ISA: isa}
		for format := range console.ExprID(1 << 10) {
			r.Expressions = append(r.Expressions, console.Expr{Imm: uint32(format) << 20})
			r.Resources = append(r.Resources, console.Resource{Words: [8]console.ExprID{1: format}})
		}
		openBoth(t, build(t, ours, sample{"s", "A", r, nil}), anyDevice).wantModule(Query{Shader: idOf("s")}, "A")
	}
}

// FuzzFile changes a whole file, and mends its header's checksum to get past that.
func FuzzFile(f *testing.F) {
	cReader.prepare(f)
	pipelines := []cachefile.Pipeline{stored(computePipeline("0"), 1), stored(graphicsPipeline("1", "2"), 2)}
	f.Add(buildWith(f, ours, pipelines, sample{shader: "0", module: "A"}, sample{shader: "1", module: "B"}, sample{shader: "2", module: "A"}, sample{shader: "3", module: "A"}))
	f.Fuzz(func(t *testing.T, data []byte) {
		if data = slices.Clone(data); len(data) >= 24 {
			le := binary.LittleEndian
			if end := 32 + 24*uint64(le.Uint32(data[16:])) + uint64(le.Uint32(data[20:])); end+8 <= uint64(len(data)) {
				le.PutUint64(data[end:], xxhash.Sum64(data[:end]))
			}
		}
		r := openBoth(t, data, anyDevice)
		if r.err == nil {
			r.list(r.cache.Revision() - 1)
		}
		for i := 0; r.err == nil && i < 4; i++ {
			if _, miss := r.lookup(Query{Shader: idOf(fmt.Sprint(i))}); miss == nil {
				r.wantModule(Query{Shader: idOf(fmt.Sprint(i))}, "ABAA"[i:i+1])
			}
		}
	})
}

// FuzzEntry puts any bytes behind right checksums, as a faulty publisher could.
func FuzzEntry(f *testing.F) {
	cReader.prepare(f)
	for seed, module := range seedModules(f) {
		r := newChance(uint64(seed)).reflection()
		reflection, _ := r.MarshalBinary()
		f.Add(reflection, new(spvpack.Packer).Pack(nil, module), []byte("a\x00\x01\x00\x00\x00b"))
	}
	compressor, err := zstd.NewWriter(nil, zstd.WithEncoderConcurrency(1), zstd.WithSingleSegment(true))
	must(f, err)
	live := newChance(0).live()
	f.Fuzz(func(t *testing.T, reflection, packed, files []byte) {
		w, err := cachefile.NewWriter("", ours)
		must(t, err)
		link := cachefile.Link{Shader: idOf("s")}
		for part, blob := range [][]byte{reflection, compressor.EncodeAll(packed, nil), files} {
			if len(blob) > 0 {
				link.Parts[part], err = contract.Sum(blob), errors.Join(err, w.AddBlob(blob))
			}
		}
		must(t, err)
		w.AddLink(link)
		_, _ = openBoth(t, finish(t, w), anyDevice).lookup(Query{Shader: link.Shader, Live: live}) // the readers must agree
	})
}

func FuzzFetchShader(f *testing.F) {
	cReader.prepare(f)
	const load, wait, fetch, ret = 0xC0840300, 0xBF8C007F, 0xE00C2000, 0xBE802000
	f.Add([]byte(words(load, load+0x20004, wait, fetch, 0x80020400, fetch-0x80000, 0x80030803, ret, 0)))
	f.Add([]byte(words(load, 0x4A0000FF, ret, fetch, 0x80020400, ret)))
	f.Add([]byte(words(load, fetch)))
	f.Fuzz(func(t *testing.T, code []byte) {
		var state console.State
		var want string
		if state.SetFetchCode(code) {
			runs := map[console.StateKey][]uint32{}
			for _, fact := range state.Facts() {
				runs[fact.Key] = append(runs[fact.Key], fact.Value)
			}
			want = fmt.Sprint(len(runs[console.KeyFetchCode]))
			for _, count := range runs[console.KeyFetchCount] {
				want += fmt.Sprintf(" %d %x", count, words(runs[console.KeyFetchAttribute]...))
			}
		}
		if got := cReader.ask(t, words(askFetch).block(code)); got != want {
			t.Errorf("C says %q, and Go says %q", got, want)
		}
	})
}

func seedModules(tb testing.TB) [][]byte {
	shader := contract.Shader{ISA: contract.DXBC, Code: dxbctest.MustAssemble(tb,
		"ps_5_0; dcl_input_ps linear v0; dcl_output o0; sqrt r0, v0; if_nz r0.x; mul r0, r0, l(2.5); endif; mov o0, r0; ret")}
	result, err := new(translator.Translator).Translate(&shader, &contract.BuiltinProfiles()[0])
	must(tb, err)
	return [][]byte{result.SPIRV, []byte("not SPIR-V, and not whole words")}
}
