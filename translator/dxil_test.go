package translator_test

import (
	"bytes"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"shadercache/internal/testsupport/testenv"
	"shadercache/internal/testsupport/webgputest"
	"shadercache/translator"
	"shadercache/translator/contract"
	"shadercache/translator/front/dxil/dxiltest"
	"shadercache/translator/ir"
)

func dxilShader(code []byte) *contract.Shader {
	return &contract.Shader{ISA: contract.DXIL, Code: code}
}

// leftOut matches the refusals of the kinds of shader that are not translated.
var leftOut = regexp.MustCompile("a library|sampler feedback|AGS|NVAPI")

// dxilCorpus returns every nth shader, or all under `make check-all`, less those that are left out.
func dxilCorpus(t *testing.T, n int) (files []testenv.File) {
	var tr translator.Translator
	for i, file := range testenv.SharedFiles(t, "corpus/dxil", ".dxil") {
		if i%n != 0 && os.Getenv("SHADERCHECK_ALL") == "" {
			continue
		}
		if _, err := tr.Translate(dxilShader(file.Data), richProfile()); err == nil {
			files = append(files, file)
		} else if !leftOut.MatchString(err.Error()) {
			t.Errorf("%s: %v", file.Name, err)
		}
	}
	return files
}

func richProfile() *contract.Profile {
	return &contract.Profile{Name: "every feature", Vulkan: contract.Vulkan13, Features: contract.EveryFeature(), PushConstantBytes: 128}
}

func TestDXILTranslatesToValidSPIRV(t *testing.T) {
	validate := func(t *testing.T, tr *translator.Translator, files []testenv.File, profile *contract.Profile) {
		validator := testenv.NewValidator(t, profile.Vulkan)
		for _, file := range files {
			result, err := tr.Translate(dxilShader(file.Data), profile)
			if err == nil {
				validator.Add(file.Name, result.SPIRV)
			} else if !lacksFeature(err, profile) || profile.Vulkan == contract.Vulkan13 && strings.Contains(file.Name, "apps/") {
				t.Errorf("%s: %v", file.Name, err)
			}
		}
		if err := validator.Run(); err != nil {
			t.Error(err)
		}
	}
	all, some := dxilCorpus(t, 1), dxilCorpus(t, 12)
	if len(all) != 882+337 {
		t.Errorf("%d shaders translate", len(all))
	}
	for _, profile := range append(everyProfile(), *richProfile()) {
		t.Run(profile.Name, func(t *testing.T) {
			files := some
			if profile.Name == contract.DefaultProfile {
				files = all
			}
			validate(t, &translator.Translator{Verify: true}, files, &profile)
		})
	}
	t.Run("unoptimized", func(t *testing.T) {
		validate(t, &translator.Translator{Verify: true, Unoptimized: true}, some, defaultProfile())
	})
}

func TestDXILOutputDependsOnlyOnTheRecords(t *testing.T) {
	var reused translator.Translator
	rng := rand.New(rand.NewPCG(1, 0))
	for _, file := range dxilCorpus(t, 5) {
		fresh, err := new(translator.Translator).Translate(dxilShader(file.Data), richProfile())
		_, _ = reused.Translate(dxilShader(dxiltest.Damage(rng, file.Data, 3)), richProfile()) // which may stop anywhere
		warm, warmErr := reused.Translate(dxilShader(dxiltest.Damage(rng, file.Data, 0)), richProfile())
		if err := errors.Join(err, warmErr); err != nil {
			t.Fatal(file.Name, err)
		}
		if !bytes.Equal(encode(t, warm), encode(t, fresh)) {
			t.Errorf("%s: a reused translator, or bitcode without abbreviations, gives other output", file.Name)
		}
	}
}

func TestAWarmTranslatorDoesNotAllocateForDXIL(t *testing.T) {
	var tr translator.Translator
	files, profile, shader := dxilCorpus(t, 5), richProfile(), dxilShader(nil)
	all := func() {
		for _, file := range files {
			shader.Code = file.Data
			if _, err := tr.Translate(shader, profile); err != nil {
				t.Fatal(err)
			}
		}
	}
	all()
	all()
	if each := testing.AllocsPerRun(1, all) / float64(len(files)); each > 0.05 {
		t.Errorf("%.2f allocations a shader", each)
	}
}

func TestDXILsIRReadsBack(t *testing.T) {
	var tr translator.Translator
	for _, file := range dxilCorpus(t, 7) {
		text, err := tr.IR(dxilShader(file.Data), richProfile())
		if err != nil {
			t.Fatal(file.Name, err)
		}
		if f, err := ir.Parse(text); err != nil {
			t.Errorf("%s: %v", file.Name, err)
		} else if f.String() != text {
			t.Errorf("%s prints differently once parsed", file.Name)
		}
	}
}

func TestDXILIsRefusedOrValidWGSL(t *testing.T) {
	var batch webgputest.Batch
	var tr translator.Translator
	files := dxilCorpus(t, 12)
	for _, file := range files {
		if module := wgslOrRefuse(t, &tr, dxilShader(file.Data)); module != nil {
			batch.Add(file.Name, module)
		}
	}
	if t.Logf("%d of %d have WGSL", batch.Len(), len(files)); batch.Len() < len(files)/3 {
		t.Error("too few")
	}
	webgputest.Each(t, func(t *testing.T, host *webgputest.Host) { batch.Compile(t, host) })
}

func TestDXILListing(t *testing.T) {
	text, err := translator.Disassemble(dxilShader(dxiltest.MustAssemble(t, `cs_6_6
		threads 8 1 1
		%out = resource u3 raw_buffer space=2
		save %out (shl (ThreadId 0) 2) (Sin 0.5)`)))
	for _, want := range []string{"compute 6.6", "u3", "ThreadId", "shl", "Sin", "0.5", "BufferStore"} {
		if !strings.Contains(text, want) {
			t.Errorf("no %q in %v\n%s", want, err, text)
		}
	}
}

func TestDXILRefusals(t *testing.T) {
	const (
		cs = "cs_6_6\nthreads 4 1 1\n%n = ThreadId 0\n"

		malformed, unsupported, tooLarge = contract.Malformed, contract.Unsupported, contract.TooLarge
	)
	var nested strings.Builder
	for i := range 2000 {
		fmt.Fprintf(&nested, "br (icmp_ugt %%n %d) in%d out%d\nin%d:\n", i, i, i, i)
	}
	for i := range 2000 {
		fmt.Fprintf(&nested, "br out%d\nout%[1]d:\nBarrier 2\n", 1999-i)
	}
	for _, c := range []struct {
		source       string
		kind         contract.RefusalKind
		inst, reason string
	}{
		{"lib_6_3", unsupported, "", "library"},
		{"cs_6_9\nthreads 1 1 1", unsupported, "", "6.9"},
		{"ps_6_5\nWriteSamplerFeedback", unsupported, "WriteSamplerFeedback", "sampler feedback"},
		{cs + "TraceRay", unsupported, "TraceRay", "ray-tracing"},
		{cs + "AtomicCompareExchange (resource u0 raw_buffer space=0x7FFF0ADE) 0 _ _ 1 2", unsupported, "", "AGS"},
		{cs + "BufferUpdateCounter (resource u1 structured_buffer bytes=256 struct=class.RWStructuredBuffer<NvShaderExtnStruct>) 1", unsupported, "", "NVAPI"},
		{cs + "BufferUpdateCounter (resource u63 structured_buffer bytes=864 struct=class.RWStructuredBuffer<IntelExtensionStruct>) 1", unsupported, "", "Intel"},
		{cs + "store (select (trunc.i1 %n) (alloca.i32) (alloca.i32)) 1", unsupported, "", "several variables"},
		{"cs_6_0", malformed, "", ""},
		{cs + "wave_sizes 12 16 0", malformed, "", "power of two"},
		{cs + "Discard 1", malformed, "Discard", "compute"},
		{cs + "CreateHandle 0 3 0 0", malformed, "CreateHandle", ""},
		{cs + "BufferStore (resource t0 raw_buffer) 0 _ 1 _ _ _ 1", malformed, "BufferStore", ""},
		{cs + "Sin %n", malformed, "Sin", ""},
		{cs + "RayQuery_Proceed.i1 0", malformed, "RayQuery_Proceed", "no ray query"},
		{cs + "br (trunc.i1 %n) a b\na:\nbr b\nb:\nbr a", malformed, "", "several entries"},
		{cs + "store (gep (alloca.i32[100000000]) %n) 1", tooLarge, "", ""},
		{cs + "alloca.i32" + strings.Repeat("[1]", 100), tooLarge, "", "nest"},
		{cs + nested.String(), tooLarge, "", ""},
	} {
		t.Run(c.source[:min(len(c.source), 120)], func(t *testing.T) {
			refusal := refusalOf(t, dxilShader(dxiltest.MustAssemble(t, c.source)), defaultProfile())
			if refusal.Kind != c.kind || c.inst != "" && refusal.Inst != c.inst || !strings.Contains(refusal.Reason, c.reason) || refusal.Offset == 0 {
				t.Errorf("got %q, want a %v %s: %s", refusal, c.kind, c.inst, c.reason)
			}
		})
	}
}

func TestEveryCutOfDXILIsRefused(t *testing.T) {
	whole := dxiltest.MustAssemble(t, "cs_6_0\nthreads 1 1 1\nsave (resource u0 raw_buffer) 0 1")
	bitcode := whole[bytes.Index(whole, []byte("BC\xC0\xDE")):]
	for size := range len(bitcode) {
		for _, code := range [][]byte{whole[:size], dxiltest.Container(0x50060, bitcode[:size])} {
			if refusal := refusalOf(t, dxilShader(code), defaultProfile()); refusal.Kind != contract.Malformed || refusal.Offset > len(code) {
				t.Errorf("%d bytes: %v", len(code), refusal)
			}
		}
	}
}

func TestDXILReflection(t *testing.T) {
	translate := func(source string) contract.Reflection {
		result, err := new(translator.Translator).Translate(dxilShader(dxiltest.MustAssemble(t, source)), richProfile())
		if err != nil {
			t.Fatal(err)
		}
		return result.Reflection
	}
	r := translate(`cs_6_8
		threads 32 1 1
		wave_sizes 16 64 32
		attribute fp32-denorm-mode preserve
		%t = AnnotateHandle (CreateHandleFromHeap (ThreadId 0) 0 1) {2;0x409}
		save (resource u3 raw_buffer space=2) 0 (fadd (extract (TextureLoad.f32 %t 0 0 0) 0) 1.0)`)
	heap := slices.IndexFunc(r.Bindings, func(b contract.Binding) bool { return b.Space == contract.HeapSpace })
	if len(r.Bindings) != 2 || heap < 0 || r.Bindings[heap].Count != 0 || r.Bindings[heap].Dimension != contract.Dim2D {
		t.Errorf("bindings %+v", r.Bindings)
	}
	if want := (contract.SubgroupSizes{Least: 16, Most: 64, Preferred: 32}); r.SubgroupSize != want {
		t.Errorf("subgroup sizes %+v", r.SubgroupSize)
	}
	for _, name := range []string{"subgroupSizeControl", "runtimeDescriptorArray", "shaderSampledImageArrayNonUniformIndexing", "shaderDenormPreserveFloat32"} {
		if !slices.Contains(r.Features.Names(), name) {
			t.Errorf("%s is not among %v", name, r.Features)
		}
	}
	r = translate("ms_6_5\nthreads 4 1 1\nmesh 8 3 1 0\nSetMeshOutputCounts 0 0")
	if want := (contract.MeshInfo{Output: contract.Lines, MaxVertices: 8, MaxPrimitives: 3}); r.Mesh != want || r.Compute.WorkgroupSize[0] != 4 {
		t.Errorf("mesh %+v in %+v", r.Mesh, r.Compute)
	}
}
