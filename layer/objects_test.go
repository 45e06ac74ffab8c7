package layer_test

import (
	"bytes"
	"encoding/hex"
	"maps"
	"math"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"shadercache/capture"
	"shadercache/capture/schema"
)

// The client crashes if the layer follows a pointer that is ignored. This checks that it follows the others.
func (c client) testIgnoredPointers(t *testing.T) {
	const all = "VertexInput InputAssembly Tessellation Viewport Rasterization Multisample DepthStencil ColorBlend"
	without := func(states ...string) string {
		return strings.Join(slices.DeleteFunc(strings.Fields(all), func(s string) bool { return slices.Contains(states, s) }), " ")
	}
	for want, scenarios := range map[string]string{
		all: `whole dynamic_discard no_vertex_buffers dynamic_viewport dynamic_viewport_count dynamic_sample_mask dynamic_blending
			dynamic_advanced_blending dynamic_color_write dynamic_discard_rectangles sample_locations_off dynamic_sample_locations
			depth_clamp_to_viewport dynamic_depth_clamp render_pass empty_specialization bindings_without_samplers`,
		without("Tessellation"):                                          "no_tessellation",
		without("VertexInput"):                                           "dynamic_vertex_input",
		without("VertexInput", "InputAssembly", "Tessellation"):          "mesh",
		without("ColorBlend"):                                            "no_color_formats undefined_color_formats unused_color",
		without("DepthStencil"):                                          "no_depth_format unused_depth",
		without("DepthStencil", "ColorBlend"):                            "no_rendering_info empty_subpass empty_subpass2",
		without("Viewport", "Multisample", "DepthStencil", "ColorBlend"): "discard",
		"VertexInput InputAssembly":                                      "input_library",
		"Tessellation Viewport Rasterization":                            "geometry_library",
		"Multisample DepthStencil":                                       "fragment_library",
		"Multisample ColorBlend":                                         "output_library",
		"":                                                               "linked linked_to_discard linked_to_mesh",
	} {
		for scenario := range strings.FieldsSeq(scenarios) {
			t.Run(scenario, func(t *testing.T) {
				a := c.play(t, scenario)
				pipelines := a.pipelines()
				if len(pipelines) == 0 || len(a.Notes()) > 0 {
					t.Fatalf("%d pipelines; %v", len(pipelines), a.Notes())
				}
				last := pipelines[len(pipelines)-1]
				got := slices.DeleteFunc(strings.Fields(all), func(s string) bool { return !last.Has("p" + s + "State") })
				if strings.Join(got, " ") != want {
					t.Errorf("it has %v, want %s", got, want)
				}
			})
		}
	}
}

func (c client) testPipelines(t *testing.T) {
	type counts = map[string]int
	everyThird := slices.DeleteFunc(upTo(3000), func(n uint32) bool { return n%3 != 1 })
	for scenario, want := range map[string]struct {
		numbers []uint32
		leftOut counts
	}{
		"unused_and_repeated": {numbers: []uint32{2, 1}},
		"reused_handle":       {numbers: upTo(3)},
		"shared_handle":       {numbers: upTo(1)},
		"many_handles":        {numbers: everyThird},
		"failed_calls":        {numbers: []uint32{2, 3}},
		"identifiers":         {upTo(2), counts{"noCode": 1}},
		"binaries":            {upTo(1), counts{"noCode": 1}},
		"unknown_structure":   {[]uint32{2}, counts{"unknownStructure": 2, "dependency": 3}},
		"debug_text":          {upTo(2), counts{"path": 5, "dependency": 5}},
		"threads":             {numbers: upTo(500)},
		"exit_with_device":    {numbers: upTo(20)},
		"exit_at_once":        {numbers: upTo(500)},
		"stalled_disk":        {numbers: upTo(20)},
		"signals":             {numbers: upTo(1)},
	} {
		t.Run(scenario, func(t *testing.T) {
			a := c.play(t, scenario)
			equal(t, "pipelines", a.numbers(), want.numbers)
			if !maps.Equal(a.NotCaptured, want.leftOut) {
				t.Errorf("left out %v, want %v", a.NotCaptured, want.leftOut)
			}
			lacks(t, a, "secret")
		})
	}
}

func equal[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}

func lacks(t *testing.T, a *archive, text string) {
	t.Helper()
	if bytes.Contains(a.raw, []byte(text)) {
		t.Errorf("the archive holds %q", text)
	}
}

func float(i *capture.Info, member string) float32 {
	return math.Float32frombits(uint32(i.Uint(member)))
}

// commaLocale returns the environment for a locale that writes 0.5 as 0,5.
func commaLocale(t *testing.T) []string {
	dir := t.TempDir()
	run(t, "localedef", "-i", "de_DE", "-f", "ISO-8859-1", filepath.Join(dir, "comma"))
	return []string{"LOCPATH=" + dir, "LC_ALL=comma"}
}

func (c client) testSamplers(t *testing.T) {
	a := c.play(t, "immutable_samplers", commaLocale(t)...)
	sets := a.decode(only(t, a.pipelines()).ID("layout")).IDs("pSetLayouts")
	if len(sets) != 2 || a.objects[sets[0]] != nil {
		t.Fatalf("got the sets %v, want none and then one", sets)
	}
	var lods []float32
	for _, id := range only(t, a.decode(sets[1]).Structs("pBindings")).IDs("pImmutableSamplers") {
		lods = append(lods, float(a.decode(id), "maxLod"))
	}
	equal(t, "maxLod", lods, []float32{0.1, math.MaxFloat32, -1e-40})
}

func (c client) testStage(t *testing.T) {
	a := c.play(t, "inline_and_specialized")
	stage := only(t, a.pipelines()).Struct("stage")
	equal(t, "code", hex.EncodeToString(a.objects[stage.ID("module")]), "03022307"+"00000100"+"00000000"+"07000000"+"00000000"+"11000200"+"01000000")
	equal(t, "name", stage.Text("pName"), "a \"name\"\\\n")
	equal(t, "data", stage.Struct("pSpecializationInfo").Text("pData"), "a\x00\x00\x00bcde\x00\x00")
	equal(t, "subgroup size", only(t, stage.Chain).Uint("requiredSubgroupSize"), 32)
	lacks(t, a, "secret")

	var data []string
	for _, stage := range only(t, c.play(t, "shared_specialization").pipelines()).Structs("pStages") {
		data = append(data, stage.Struct("pSpecializationInfo").Text("pData"))
	}
	equal(t, "shared data", data, []string{"ab\x00\x00cd", "\x00\x00ef\x00\x00", "", "ab\x00\x00cd"})
}

func (c client) testForms(t *testing.T) {
	a := c.play(t, "forms")
	p := only(t, a.pipelines())
	set := a.decode(only(t, a.decode(p.ID("layout")).IDs("pSetLayouts")))
	sampler := a.decode(only(t, set.Structs("pBindings")[1].IDs("pImmutableSamplers")))
	viewport := p.Struct("pViewportState")
	scissor := only(t, viewport.Structs("pScissors"))
	locations := only(t, p.Struct("pMultisampleState").Chain).Struct("sampleLocationsInfo")
	mappings := only(t, p.Structs("pStages")[0].Chain).Structs("pMappings")

	equal(t, "border colour", only(t, sampler.Chain).Words("customBorderColor"), []uint32{1, 2, 3, math.MaxUint32})
	equal(t, "mutable types", only(t, set.Chain).Structs("pMutableDescriptorTypeLists")[0].Words("pDescriptorTypes"), []uint32{2, 7})
	equal(t, "viewport width", float(only(t, viewport.Structs("pViewports")), "width"), 640.5)
	equal(t, "viewport height", float(only(t, viewport.Structs("pViewports")), "height"), -480)
	equal(t, "scissor y", scissor.Struct("offset").Uint("y"), 2)
	equal(t, "scissor width", scissor.Struct("extent").Uint("width"), 640)
	equal(t, "sample mask", p.Struct("pMultisampleState").Words("pSampleMask"), []uint32{1})
	equal(t, "sample location", float(only(t, locations.Structs("pSampleLocations")), "y"), 0.75)
	equal(t, "stipple", only(t, p.Struct("pRasterizationState").Chain).Uint("lineStipplePattern"), 0xf0f0)
	equal(t, "flags", p.PipelineFlags(), 1<<34)
	equal(t, "depth index", p.Find(schema.RenderingInputAttachmentIndexInfo).Words("pDepthInputAttachmentIndex"), []uint32{5})
	equal(t, "push offset", mappings[0].Struct("sourceData").Uint("pushDataOffset"), 24)
	equal(t, "embedded sampler", mappings[1].Struct("sourceData").Struct("constantOffset").Struct("pEmbeddedSampler").Uint("magFilter"), 1)
}

func (c client) testLibraries(t *testing.T) {
	a := c.play(t, "nested_libraries")
	ids := only(t, a.Runs).Pipelines
	if len(ids) != 3 {
		t.Fatalf("got %d pipelines, want 3", len(ids))
	}
	for i, p := range a.pipelines()[1:] {
		equal(t, "library", only(t, p.Find(schema.PipelineLibraryCreateInfoKHR).IDs("pLibraries")), ids[i])
	}
}

func (c client) testApplication(t *testing.T) {
	a := c.play(t, "application")
	_, buildID, _ := strings.Cut(string(run(t, "readelf", "--notes", string(c))), "Build ID: ")
	equal(t, "variant", *a.variant(), capture.Variant{
		Application: "Pokémon ?.exe", ApplicationVersion: 3, Engine: "DXVK", EngineVersion: 4, APIVersion: 1<<22 | 3<<12,
		Executable: "client", BuildID: strings.Fields(buildID)[0], Complete: true,
		Extensions: []string{"VK_EXT_robustness2", "VK_KHR_swapchain"},
		Features:   []string{"dynamicRendering", "inheritedQueries", "nullDescriptor", "robustBufferAccess"},
	})
	equal(t, "file", a.name, hex.EncodeToString(a.Runs[0].ID[:])+".foz")
	lacks(t, a, "secret")
	lacks(t, a, os.TempDir())

	const forFossilize = `{"robustBufferAccess":1,"pNext":[{"sType":1000286000,"robustBufferAccess2":0,"robustImageAccess2":0,"nullDescriptor":1}]}`
	if !bytes.Contains(a.raw, []byte(forFossilize)) {
		t.Errorf("the archive lacks %s", forFossilize)
	}
}

func (c client) testOnlyWhatIsUsed(t *testing.T) {
	equal(t, "archives without a pipeline", len(c.playAll(t, "nothing_used")), 0)
	lacks(t, c.play(t, "stray_memory"), "424242")

	a := c.play(t, "unused_and_repeated")
	for key, want := range map[string]int{"samplers": 0, "shaderModules": 2, "pipelineLayouts": 1, "computePipelines": 2} {
		equal(t, key, bytes.Count(a.raw, []byte(key)), want)
	}
}
