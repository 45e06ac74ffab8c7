package builder_test

import (
	"encoding/binary"
	"strings"
	"testing"

	"shadercache/capture"
	"shadercache/capture/capturetest"
	"shadercache/capture/schema"
	"shadercache/translator/contract"
	"shadercache/warm"
)

func buildCaptured(b warm.Builder, variant capture.Object, objects capture.Objects, id contract.ID) warm.Outcome {
	return b.Build(&warm.Pipeline{Variant: variant, Object: objects[id], Objects: objects})
}

// libraries adds one for each part of a pipeline.
func libraries(objects capture.Objects, n int, flags uint64) (ids []contract.ID) {
	const library = 0x800
	for part := capture.VertexInputPart; part < capture.AllParts; part <<= 1 {
		info := capturetest.Info(objects, n).Set("flags", library|flags)
		stages := info.Structs("pStages")
		info.SetStructs("pStages", map[capture.Parts][]*capture.Info{capture.PreRasterizationPart: stages[:1], capture.FragmentShaderPart: stages[1:]}[part]...)
		ids = append(ids, capturetest.Add(objects, info.Extend(capture.New(schema.GraphicsPipelineLibraryCreateInfoEXT).Set("flags", uint64(part)))))
	}
	return ids
}

func TestLibrariesAndWhatLinksThem(t *testing.T) {
	const optimizeLink, retainForLink = 0x400, 0x800000
	b, variant, objects := newBuilder(t), capturetest.Variant("game"), capture.Objects{}
	link := func(flags uint64, ids []contract.ID) contract.ID {
		return capturetest.Add(objects, capture.New(schema.GraphicsPipelineCreateInfo).Set("flags", flags).
			SetIDs("layout", capturetest.Info(objects, 0).ID("layout")).
			Extend(capture.New(schema.PipelineLibraryCreateInfoKHR).SetIDs("pLibraries", ids...)))
	}
	first := libraries(objects, 0, 0)
	// The second pipeline comes without its libraries, as when a ledger has those.
	for _, id := range append(first, link(0, first), link(optimizeLink, libraries(objects, 2, retainForLink))) {
		wantBuilt(t, buildCaptured(b, variant, objects, id))
	}
}

// The pipelines of capturetest all have an immutable sampler.
func TestImmutableSamplersBringTheirFeatures(t *testing.T) {
	b, variant, objects := newBuilder(t), capturetest.Variant("game"), capture.Objects{}
	wantBuilt(t, buildCaptured(b, variant, objects, capturetest.Pipeline(objects, 7)))

	sampler := capture.New(schema.SamplerCreateInfo).Set("anisotropyEnable", 1).SetFloat("maxAnisotropy", 4)
	binding := capture.New(schema.DescriptorSetLayoutBinding).Set("stageFlags", uint64(capturetest.Fragment)).
		SetIDs("pImmutableSamplers", capturetest.Add(objects, sampler))
	set := capturetest.Add(objects, capture.New(schema.DescriptorSetLayoutCreateInfo).SetStructs("pBindings", binding))
	layout := capturetest.Add(objects, capture.New(schema.PipelineLayoutCreateInfo).SetIDs("pSetLayouts", set))
	wantBuilt(t, buildCaptured(b, variant, objects, capturetest.Add(objects, capturetest.Info(objects, 0).SetIDs("layout", layout))))
}

// sizedByConstant is a compute shader whose constant 5 gives the width of its workgroups. Its own
// value is one that no device takes.
func sizedByConstant() (module capture.Object) {
	const entry, void, signature, number, vector, width, one, size, label, bound = 1, 2, 3, 4, 5, 6, 7, 8, 9, 10
	words := []uint32{0x07230203, 0x10000, 0, bound, 0}
	for _, instruction := range [][]uint32{
		{17, 1},                                                                         // OpCapability Shader
		{14, 0, 1},                                                                      // OpMemoryModel
		{15, 5, entry, 0x6e69616d, 0},                                                   // OpEntryPoint GLCompute "main"
		{71, width, 1, 5},                                                               // OpDecorate SpecId
		{71, size, 11, 25},                                                              // OpDecorate BuiltIn WorkgroupSize
		{19, void}, {33, signature, void}, {21, number, 32, 0}, {23, vector, number, 3}, // types
		{50, number, width, 1 << 20}, {43, number, one, 1}, {51, vector, size, width, one, one}, // constants
		{54, void, entry, 0, signature}, {248, label}, {253}, {56}, // an empty function
	} {
		words = append(append(words, uint32(len(instruction))<<16|instruction[0]), instruction[1:]...)
	}
	module, _ = binary.Append(nil, binary.LittleEndian, words)
	return module
}

func TestSpecialisationReachesTheDriverAndTheLimits(t *testing.T) {
	b, variant, objects := newBuilder(t), capturetest.Variant("game"), capture.Objects{}
	build := func(width uint32) warm.Outcome {
		entry := capture.NewWith(schema.SpecializationMapEntry, capture.Numbers{"constantID": 5, "offset": 4, "size": 4})
		info := capturetest.Info(objects, 7)
		info.Struct("stage").SetIDs("module", objects.Add(sizedByConstant())).SetStructs("pSpecializationInfo",
			capture.New(schema.SpecializationInfo).SetStructs("pMapEntries", entry).SetData("pData", binary.LittleEndian.AppendUint32(make([]byte, 4), width)))
		return buildCaptured(b, variant, objects, capturetest.Add(objects, info))
	}
	wantBuilt(t, build(64))
	if o := build(70000); o.Verdict != warm.Skipped || !strings.Contains(o.Reason, "maxComputeWorkGroupSize[0] of 70000") {
		t.Error(o)
	}
}

func TestOnlyTheFeaturesThatAPipelineUsesCanSkipIt(t *testing.T) {
	const shadingRateAttachment = 0x200000
	b, objects := newBuilder(t), capture.Objects{}
	variant := capturetest.Variant("game", "attachmentFragmentShadingRate", "a feature of the future")
	wantBuilt(t, buildCaptured(b, variant, objects, capturetest.Pipeline(objects, 0)))
	lacking := capturetest.Add(objects, capturetest.Info(objects, 0).Set("flags", shadingRateAttachment))
	if o := buildCaptured(b, variant, objects, lacking); o.Verdict != warm.Skipped || !strings.Contains(o.Reason, "attachmentFragmentShadingRate") {
		t.Error(o)
	}
}

func TestAMissingObjectFailsItsPipeline(t *testing.T) {
	b, objects := newBuilder(t), capture.Objects{}
	id := capturetest.Pipeline(objects, 0)
	delete(objects, capturetest.Module(capturetest.Fragment, 0).ID())
	if o := buildCaptured(b, capturetest.Variant("game"), objects, id); o.Verdict != warm.Failed || !strings.Contains(o.Reason, "missing") {
		t.Error(o)
	}
}

func TestTheDeviceFitsTheDefaultProfile(t *testing.T) {
	_, abilities, err := newBuilder(t).Identify()
	if profile, _ := contract.BuiltinProfile(contract.DefaultProfile); err != nil || !abilities.Fit(&profile) {
		t.Errorf("got %+v, %v", abilities, err)
	}
}
