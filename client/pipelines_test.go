package client

import (
	"encoding/hex"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"strings"
	"testing"

	"shadercache/storage/cachefile"
	"shadercache/translator/contract"
	"shadercache/translator/contract/console"
	"shadercache/translator/contract/pipeline"
)

func computePipeline(shader string) *pipeline.Pipeline {
	return &pipeline.Pipeline{Stages: []pipeline.Stage{{Stage: contract.Compute, Shader: idOf(shader)}}}
}

func graphicsPipeline(vertex, pixel string) *pipeline.Pipeline {
	p := &pipeline.Pipeline{
		Stages: []pipeline.Stage{
			{Stage: contract.Vertex, Shader: idOf(vertex), SubgroupSize: 32},
			{Stage: contract.Pixel, Shader: idOf(pixel), Constants: []pipeline.Constant{{ID: 0, Value: 4}, {ID: 3, Value: 9}}},
		},
		Robustness:     pipeline.RobustBufferAccess,
		Layout:         pipeline.Layout{Sets: 2, PushBytes: 16},
		VertexBindings: []pipeline.VertexBinding{{Stride: 24}, {Binding: 1, Stride: 16, PerInstance: 1, Divisor: 2}},
		Attributes:     []pipeline.Attribute{{Format: 109}, {Location: 1, Binding: 1, Format: 103, Offset: 8}},
		Targets:        []pipeline.Target{{Format: 37, Blend: 1, SrcColor: 6, DstColor: 7, WriteMask: 15}, {Format: 97, WriteMask: 3}},
		Fixed: pipeline.Fixed{
			Dynamic:  pipeline.DynamicCullMode | pipeline.DynamicScissorCount | pipeline.DynamicDepthClip,
			Topology: 3, Samples: 4, LineWidth: pipeline.One, DepthFormat: 126, DepthTest: 1, DepthCompare: 1, ProvokingLast: 1,
		},
	}
	p.Normalize()
	return p
}

func stored(p *pipeline.Pipeline, added uint32) cachefile.Pipeline {
	return cachefile.Pipeline{Description: p.Append(nil), Added: added}
}

func buildWith(tb testing.TB, info cachefile.Info, pipelines []cachefile.Pipeline, samples ...sample) []byte {
	w := writerOf(tb, info, samples...)
	for _, p := range pipelines {
		must(tb, w.AddPipeline(p))
	}
	return finish(tb, w)
}

// listInC returns a text for each pipeline, as describeListed does.
func (r *readers) listInC(since Revision) []string {
	r.tb.Helper()
	got := strings.Split(cReader.ask(r.tb, words(askPipelines).long(uint64(since))), " ")
	if want := fmt.Sprintf("%x/%d", uint64(r.cache.Revision()), r.cache.PipelineCount()); got[0] != want {
		r.tb.Fatalf("the revision and count are %s in C, and %s in Go", got[0], want)
	}
	for i, text := range got[1:] {
		form, rest, _ := strings.Cut(text, ",")
		var p pipeline.Pipeline
		if data, _ := hex.DecodeString(form); p.UnmarshalBinary(data) == nil {
			got[1+i] = fmt.Sprintf("%x,%s", p.Append(nil), rest)
		}
	}
	return got[1:]
}

func (r *readers) describeListed(p *pipeline.Pipeline) string {
	if p == nil {
		return "damaged"
	}
	text := fmt.Sprintf("%x,%x", p.Append(nil), words(p.Fixed.Dynamic.States()...))
	for i := range p.Stages {
		entry, err := r.cache.Stage(&p.Stages[i])
		if miss, missed := errors.AsType[*Miss](err); missed {
			text += fmt.Sprintf(",%d:", miss.Reason)
			continue
		}
		text += ",0:"
		if spirv, err := entry.SPIRV(nil); err == nil {
			text += contract.Sum(spirv).String()
		}
	}
	return text
}

// list returns nil for a damaged pipeline.
func (r *readers) list(since Revision) (listed []*pipeline.Pipeline) {
	r.tb.Helper()
	var want []string
	for p, err := range r.cache.Pipelines(since) {
		if miss, _ := errors.AsType[*Miss](err); (p == nil) != (miss != nil && miss.Reason == Damaged) {
			r.tb.Fatalf("got %v with %v", p, err)
		}
		listed, want = append(listed, p), append(want, r.describeListed(p))
	}
	if got := r.listInC(since); !slices.Equal(got, want) {
		r.tb.Fatalf("the readers differ:\n C: %s\nGo: %s", got, want)
	}
	return listed
}

func samePipelines(a, b []*pipeline.Pipeline) bool {
	return slices.EqualFunc(a, b, func(x, y *pipeline.Pipeline) bool { return x == y || x != nil && y != nil && x.ID() == y.ID() })
}

func TestPipelinesAreListedInOrderOrSinceARevision(t *testing.T) {
	a, b, c, d := graphicsPipeline("v", "p"), computePipeline("z"), computePipeline("a"), graphicsPipeline("v", "q")
	r := openBoth(t, buildWith(t, ours, []cachefile.Pipeline{stored(a, 4), stored(b, 1), stored(c, 7), stored(d, 4)}), anyDevice)
	now := r.cache.Revision()
	at := func(number Revision) Revision { return now - Revision(now.Number()) + number }
	for since, want := range map[Revision][]*pipeline.Pipeline{
		0: {a, b, c, d}, at(1): {a, c, d}, at(3): {a, c, d}, at(4): {c}, now: {},
		at(8): {a, b, c, d}, at(4) ^ 1<<32: {a, b, c, d}, // a host that began again, and another host
	} {
		if got := r.list(since); !samePipelines(got, want) {
			t.Errorf("since %x: got %d pipelines, want %d", since, len(got), len(want))
		}
	}
	if none := openBoth(t, build(t, ours), anyDevice); none.cache.Revision() != 0 || none.list(now) != nil {
		t.Error("a cache with no pipelines has some")
	}
}

// Nobody knows what an export follows, so it must never pass for one that was built already.
func TestAnotherExportListsEverything(t *testing.T) {
	export := func(module string, shaders ...string) *readers {
		var pipelines []cachefile.Pipeline
		for _, shader := range shaders {
			pipelines = append(pipelines, stored(computePipeline(shader), 0))
		}
		return openBoth(t, buildWith(t, ours, pipelines, sample{shader: "a", module: module}), anyDevice)
	}
	built := export("A", "a").cache.Revision()
	if same, more, rebuilt := export("A", "a").list(built), export("A", "a", "b").list(built), export("B", "a").list(built); len(same) != 0 || len(more) != 2 || len(rebuilt) != 1 {
		t.Errorf("listed %d, %d and %d pipelines", len(same), len(more), len(rebuilt))
	}
}

func TestEachStageFindsItsOwnEntry(t *testing.T) {
	entry := func(waveSize uint32, more ...console.Guard) contract.Reflection {
		return contract.Reflection{
			Stage: contract.Compute, Guards: append([]console.Guard{{Key: console.KeyWaveSize, Mask: console.AllBits, Value: waveSize}}, more...),
			Expressions: []console.Expr{{Op: console.ExprUserData}, {Op: console.ExprUserData, Imm: 1}, {Op: console.ExprLoad, B: 1, Imm: 12}},
		}
	}
	stride := console.Guard{Key: console.KeyDescriptor, Index: 2, Mask: 0xFF0000, Value: 0x100000}
	samples := []sample{{"s", "wide", entry(64), nil}, {"s", "narrow", entry(32), nil}, {"s", "folded", entry(64, stride), nil}, {"s", "doubles", entry(16), nil}}
	samples[3].reflection.Features = contract.ShaderFloat64.Set()
	var pipelines []cachefile.Pipeline
	for _, reflection := range []contract.Reflection{entry(64), entry(32), entry(64, stride), entry(16), entry(8)} {
		pipelines = append(pipelines, stored(new(pipeline.Compute(idOf("s"), &reflection)), 0))
	}
	r := openBoth(t, buildWith(t, ours, pipelines, samples...), Device{})
	var got []string
	for _, p := range r.list(0) {
		e, err := r.cache.Stage(&p.Stages[0])
		if err != nil {
			got = append(got, err.Error())
			continue
		}
		spirv, _ := e.SPIRV(nil)
		got = append(got, string(spirv[:len(spirv)/8]))
	}
	if want := []string{"wide", "narrow", "folded", "the module needs shaderFloat64", "the shader is not in the cache"}; !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}

	foreign := cachefile.Info{Translator: "vkd3d"}
	r = openBoth(t, buildWith(t, foreign, pipelines[:1], samples[0]), Device{Translator: "vkd3d"})
	if _, err := r.cache.Stage(&r.list(0)[0].Stages[0]); err != nil {
		t.Errorf("another translator's entry: %v", err)
	}
}

func TestReadersAgreeOnRandomStages(t *testing.T) {
	c := newChance(2)
	var samples []sample
	var pipelines []cachefile.Pipeline
	for i := range 300 {
		s := sample{shader: fmt.Sprint(i / 3), module: fmt.Sprint(i), reflection: c.reflection()}
		s.reflection.Stage, s.reflection.SubgroupSize = contract.Compute, contract.SubgroupSizes{}
		for n := range s.reflection.Guards {
			s.reflection.Guards[n].Value = uint32(i%2) & s.reflection.Guards[n].Mask // no entry contradicts itself
		}
		stage := pipeline.StageOf(idOf(s.shader), &s.reflection)
		samples, pipelines = append(samples, s), append(pipelines, stored(&pipeline.Pipeline{Stages: []pipeline.Stage{stage}}, 0))
	}
	if listed := openBoth(t, buildWith(t, ours, pipelines, samples...), anyDevice).list(0); len(listed) != 300 || slices.Contains(listed, nil) {
		t.Error("pipelines were lost")
	}
}

func TestAnyDamagedByteCostsOnePipeline(t *testing.T) {
	want := []*pipeline.Pipeline{computePipeline("a"), graphicsPipeline("v", "p"), computePipeline("b")}
	data := buildWith(t, ours, []cachefile.Pipeline{stored(want[0], 1), stored(want[1], 2), stored(want[2], 1)})
	for at := len(build(t, ours)); at < len(data); at++ {
		flipped := slices.Clone(data)
		flipped[at] ^= 1 << (at % 8)
		got := openBoth(t, flipped, anyDevice).list(0)
		lost := slices.Index(got, nil)
		if lost < 0 || !samePipelines(got, slices.Replace(slices.Clone(want), lost, lost+1, nil)) {
			t.Fatalf("byte %d: got %v", at, got)
		}
	}
}

func TestListingHoldsOnePipeline(t *testing.T) {
	var pipelines []cachefile.Pipeline
	for i := range 20_000 {
		pipelines = append(pipelines, stored(graphicsPipeline("v", fmt.Sprint(i)), 0))
	}
	data := buildWith(t, ours, pipelines)
	held := func() int64 {
		var stats runtime.MemStats
		runtime.GC()
		runtime.GC() // which empties the pools
		runtime.ReadMemStats(&stats)
		return int64(stats.HeapAlloc)
	}
	before, listed := held(), 0
	cache, err := OpenBytes(data, anyDevice)
	must(t, err)
	for range cache.Pipelines(0) {
		if listed++; listed == 19_999 && held()-before > 100<<10 {
			t.Errorf("listing holds %d bytes", held()-before)
		}
	}
	if listed != 20_000 {
		t.Errorf("listed %d", listed)
	}
}

// FuzzPipeline puts any description behind a right checksum. C checks only its form, so it may
// accept what Go does not.
func FuzzPipeline(f *testing.F) {
	cReader.prepare(f)
	reflection := newChance(3).reflection()
	reflection.Stage = contract.Compute
	f.Add(graphicsPipeline("s", "s").Append(nil))
	f.Add(new(pipeline.Compute(idOf("s"), &reflection)).Append(nil))
	f.Fuzz(func(t *testing.T, description []byte) {
		if len(description) == 0 {
			return
		}
		r := openBoth(t, buildWith(t, ours, []cachefile.Pipeline{{Description: description}}, sample{"s", "A", reflection, nil}), anyDevice)
		var p pipeline.Pipeline
		if p.UnmarshalBinary(description) == nil && slices.Equal(p.Append(nil), description) {
			r.list(0)
		} else if got := r.listInC(0); len(got) != 1 {
			t.Errorf("C lists %q", got)
		}
	})
}
