package client

import (
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"shadercache/internal/testsupport/testenv"
	"shadercache/storage/cachefile"
	"shadercache/storage/playlog"
	"shadercache/translator/contract"
	"shadercache/translator/contract/pipeline"
)

type needs = map[contract.Limit]uint32

// wideGeometry is the reflection of a shader with seven components at each of 144 vertices, as
// a module that declares whole vectors has it: two of them, a position and a layer.
var wideGeometry = contract.Reflection{
	Stage: contract.Geometry, Geometry: contract.GeometryInfo{MaxVertices: 144, Instances: 1},
	Outputs: []contract.Variable{
		{Location: contract.NoLocation, Builtin: contract.Position, Mask: 15}, {Location: 1, Mask: 3}, {Location: 2, Builtin: contract.Layer, Mask: 1},
	},
}

// limitCases have needs that are counted by hand from each source.
var limitCases = []struct {
	source string
	want   needs
}{{
	`vs_5_0; dcl_constantbuffer cb0[2000], immediateIndexed; dcl_input v20; dcl_output_siv o0, position
	dcl_output_siv o1.xyz, clip_distance; dcl_output_siv o2.xy, cull_distance; mov o0, v20; mov o1.xyz, cb0[1999]; mov o2.xy, v20; ret`,
	needs{
		contract.MaxBoundSets: 1, contract.MaxUniformRange: 32000, contract.MaxVertexAttributes: 21,
		contract.MaxVertexOutputs: 4 + 1 + 2*4 + 5, // the position, the point size, two locations and the distances
		contract.MaxClipDistances: 3, contract.MaxCullDistances: 2, contract.MaxDistances: 5,
	},
}, {
	`vs_5_0; dcl_output o24.x; mov o24.x, l(0); ret`, needs{contract.MaxVertexOutputs: 100},
}, {
	`ps_5_1; dcl_constantbuffer cb0[0:2][1], immediateIndexed, space=0; dcl_sampler s0[0:4], mode_default, space=0
	dcl_resource_texture2d (float,float,float,float) t0[0:6], space=0; dcl_uav_raw u0[8:11], space=0
	dcl_uav_typed_texture2d (float,float,float,float) u1[12:13], space=0; dcl_input_ps linear v17; dcl_output o0; dcl_output o5
	gather4_po o0, v17.xyxx, cb0[0][0].xyxx, t0[0].xyzw, s0[0].x; mov o5, v17
	store_raw u0[8].x, l(0), l(0); store_uav_typed u1[12].xyzw, l(0), v17; ret`,
	needs{
		contract.MaxBoundSets: 2, contract.MaxStageUniformBuffers: 3, contract.MaxStageSamplers: 5, contract.MaxStageSampledImages: 7,
		contract.MaxStageStorageBuffers: 4, contract.MaxStageStorageImages: 2, contract.MaxLayoutUniformBuffers: 3, contract.MaxLayoutSamplers: 5,
		contract.MaxLayoutSampledImages: 7, contract.MaxLayoutStorageBuffers: 4, contract.MaxLayoutStorageImages: 2,
		contract.MaxStageResources: 3 + 7 + 4 + 2 + 2, contract.MaxPixelCombinedOutputs: 4 + 2 + 2,
		contract.MaxPixelInputs: 72, contract.MaxPixelOutputs: 6, contract.MinGatherOffset: 32, contract.MaxGatherOffset: 31,
	},
}, {
	hullShader,
	needs{
		contract.MaxPatchSize: 3, contract.MaxHullInputs: 8, contract.MaxHullOutputs: 8, contract.MaxPatchOutputs: 120,
		contract.MaxHullTotalOutputs: 3*8 + 4*4,
	},
}, {
	domainShader, needs{contract.MaxPatchSize: 3, contract.MaxDomainInputs: 8, contract.MaxDomainOutputs: 4 + 4 + 1},
}, {
	geometryShader(100, "dcl_gsinstances 5; dcl_output o1", "mov o1, v[0][1]"),
	needs{
		contract.MaxGeometryInvocations: 5, contract.MaxGeometryVertices: 100, contract.MaxGeometryInputs: 8, contract.MaxGeometryOutputs: 8,
		contract.MaxGeometryTotalOutputs: 800,
	},
}, {
	`gs_5_0; dcl_inputprimitive point; dcl_maxout 2; dcl_stream m0; dcl_outputtopology pointlist; dcl_output o0
	dcl_stream m2; dcl_outputtopology pointlist; dcl_output o0; dcl_output o1
	mov o0, l(0); emit_stream m0; mov o0, l(0); mov o1, l(0); emit_stream m2; ret`,
	needs{
		contract.MaxCaptureStreams: 3, contract.MaxCaptureBuffers: 3, contract.MaxCaptureStreamBytes: 32, contract.MaxCaptureBufferBytes: 32,
		contract.MaxCaptureStride: 32,
	},
}, {
	`cs_5_0; dcl_uav_raw u0; dcl_tgsm_raw g0, 20000; dcl_thread_group 8, 4, 16; dcl_input vThreadIDInGroupFlattened; dcl_temps 1
	store_raw g0.x, vThreadIDInGroupFlattened, l(1); sync_g_t; ld_raw r0.x, l(0), g0.x; store_raw u0.x, l(0), r0.x; ret`,
	needs{
		contract.MaxWorkgroupX: 8, contract.MaxWorkgroupY: 4, contract.MaxWorkgroupZ: 16, contract.MaxWorkgroupInvocations: 512,
		contract.MaxSharedBytes: 20000,
	},
}}

func TestAModuleMissesJustPastEachLimit(t *testing.T) {
	tried := needs{}
	try := func(reflection contract.Reflection, want needs) {
		data := build(t, ours, sample{shader: "0", module: "A", reflection: reflection})
		for limit, needed := range want {
			device := anyDevice
			device.Limits[limit] = needed
			if _, miss := openBoth(t, data, device).lookup(nth(0)); miss != nil {
				t.Errorf("%v: with %v of %d: %v", reflection.Stage, limit, needed, miss)
			}
			if device.Limits[limit]--; needed == 1 {
				continue // a limit of 0 is the default
			}
			excess := contract.Excess{Limit: limit, Needed: needed, Allowed: needed - 1}
			if _, miss := openBoth(t, data, device).lookup(nth(0)); miss == nil || miss.Reason != OverLimit || miss.Excess != excess {
				t.Errorf("%v: got %v, want a miss for %v", reflection.Stage, miss, excess)
			}
		}
		maps.Copy(tried, want)
	}
	profile, _ := contract.BuiltinProfile(contract.DefaultProfile)
	for _, c := range limitCases {
		try(translate(t, c.source, &profile).Reflection, c.want)
	}
	try(contract.Reflection{PushConstants: contract.PushConstants{Offset: 128, Size: 16}}, needs{contract.MaxPushConstants: 144})
	try(wideGeometry, needs{contract.MaxGeometryTotalOutputs: 13 * 144})
	split := wideGeometry
	split.Geometry.SplitOutputs = true
	try(split, needs{contract.MaxGeometryTotalOutputs: (4 + 2 + 1 + 1) * 144})
	if len(tried) != len(anyDevice.Limits) {
		t.Errorf("only these limits were tried: %v", tried)
	}
}

func TestADeviceThatGivesNoLimitsHasDirect3Ds(t *testing.T) {
	fits := wideGeometry
	fits.Geometry.MaxVertices = 1024 / 13
	fits.Bindings = []contract.Binding{{Type: contract.SampledImage, Count: 100_000}}
	stage := pipeline.Stage{Stage: contract.Geometry, Shader: idOf("wide")}
	record := graphicsPipeline("0", "1")
	record.Stages = []pipeline.Stage{record.Stages[0], stage}
	data := buildWith(t, ours, []cachefile.Pipeline{stored(record, 1)},
		sample{shader: "wide", module: "A", reflection: wideGeometry}, sample{shader: "fits", module: "B", reflection: fits})
	r := openBoth(t, data, Device{Vulkan: contract.Vulkan13})
	r.wantModule(Query{Shader: idOf("fits")}, "B")
	r.wantMiss(Query{Shader: idOf("wide")}, OverLimit, "needs maxGeometryTotalOutputComponents of 1872")
	if listed := r.listInC(0); len(r.list(0)) != 1 || !strings.HasSuffix(listed[0], fmt.Sprintf(",%d:", OverLimit)) {
		t.Errorf("the pipeline's stage does not miss: %v", listed)
	}

	w := openWriters(t, logPaths(t), r.cache, LogLimits{})
	w.miss(Query{}, []byte("wide"))
	if got := w.close(0).misses; len(got) != 1 || got[0].Reason != playlog.OverLimit || got[0].Name() != "over_limit maxGeometryTotalOutputComponents" {
		t.Errorf("the log has %+v", got)
	}
}

// With one limit at a time, each need of each entry decides a lookup.
func TestReadersAgreeOnRandomNeeds(t *testing.T) {
	c := newChance(3)
	var samples []sample
	for i := range 60 {
		r := c.reflection()
		r.Guards, r.ISA = nil, pick[contract.ISA](c)
		for n := range r.Inputs {
			r.Inputs[n].Location, r.Outputs[n].Location = c.Int32N(4), c.Int32N(4)
		}
		samples = append(samples, sample{shader: fmt.Sprint(i), module: "A", reflection: r})
	}
	data := build(t, ours, samples...)
	for limit := range anyDevice.Limits {
		device, misses := anyDevice, 0
		device.Limits[limit] = 1
		r := openBoth(t, data, device)
		for i := range samples {
			if _, miss := r.lookup(nth(i)); miss != nil && miss.Reason == OverLimit {
				misses++
			}
		}
		if misses == 0 {
			t.Errorf("no entry passes %v", contract.Limit(limit))
		}
	}
}

func TestLimitsComeFromVulkansStructures(t *testing.T) {
	type core struct {
		MaxImageDimension1D, MaxGeometryTotalOutputComponents uint32
		MaxComputeWorkGroupSize                               [3]uint32
		MinTexelGatherOffset                                  int32
	}
	type capture struct{ maxTransformFeedbackStreams uint32 }
	want := contract.Limits{
		contract.MaxGeometryTotalOutputs: 16384, contract.MaxWorkgroupX: 128, contract.MaxWorkgroupY: 256, contract.MaxWorkgroupZ: 64,
		contract.MinGatherOffset: 8, contract.MaxCaptureStreams: 1,
	}
	if got, err := contract.VulkanLimits(&core{4096, 16384, [3]uint32{128, 256, 64}, -8}, capture{1}); err != nil || got != want {
		t.Errorf("got %v, %v", got, err)
	}
	for _, wrong := range []any{struct{ Limits core }{}, 3, nil, (*core)(nil)} {
		if _, err := contract.VulkanLimits(wrong); err == nil {
			t.Errorf("a %T passes for limits", wrong)
		}
	}

	gcc := testenv.Compiler(t, "gcc", testenv.Zstd, testenv.VulkanHeaders)
	program := filepath.Join(t.TempDir(), "limits")
	must(t, os.WriteFile(program+".c", []byte(`
#include <vulkan/vulkan.h>
#define SHADERCACHE_IMPLEMENTATION
#include "shadercache.h"
int main(void) {
	VkPhysicalDeviceTransformFeedbackPropertiesEXT capture = {
		.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_TRANSFORM_FEEDBACK_PROPERTIES_EXT, .maxTransformFeedbackStreams = 1};
	VkPhysicalDeviceProperties2 properties = {.pNext = &capture, .properties.limits = {
		.maxImageDimension1D = 4096, .maxGeometryTotalOutputComponents = 16384, .maxComputeWorkGroupSize = {128, 256, 64}, .minTexelGatherOffset = -8}};
	shc_device device = SHC_ZERO;
	shc_vulkan_limits(&device, &properties);
	return fwrite(device.limits, sizeof device.limits, 1, stdout) != 1;
}
`), 0o666))
	compile(t, gcc, "-std=c99", "-o", program, program+".c", "-lzstd")
	if got, err := exec.Command(program).Output(); err != nil || string(got) != string(words(want[:]...)) {
		t.Errorf("C gives %x, %v", got, err)
	}
}
