package fossilize_test

import (
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"shadercache/capture"
	"shadercache/capture/capturetest"
	"shadercache/capture/schema"
	"shadercache/translator/contract"
)

// An inventor makes up objects from the schema, with any structure and any dynamic state.
type inventor struct {
	*rand.Rand
	objects  capture.Objects
	made     map[capture.Kind][]contract.ID // that later ones may refer to
	outlines map[contract.ID]capture.Outline
	run      capture.Run
}

func invent(pipelines int) *inventor {
	v := &inventor{Rand: rand.New(rand.NewPCG(1, 2)), objects: capture.Objects{}, made: map[capture.Kind][]contract.ID{}, outlines: map[contract.ID]capture.Outline{}}
	var features []string
	for _, set := range schema.FeatureSets {
		features = append(features, set.Features...)
	}
	slices.Sort(features)
	v.run.Variant = v.objects.Add(capturetest.Variant("everything", slices.DeleteFunc(slices.Compact(features), func(string) bool { return v.IntN(4) == 0 })...))
	v.made[capture.ModuleKind] = []contract.ID{v.objects.Add(capturetest.Module(capturetest.Vertex, 0)), v.objects.Add(capturetest.Module(capturetest.Vertex, 1))}
	for _, t := range []*schema.Struct{
		schema.SamplerCreateInfo, schema.DescriptorSetLayoutCreateInfo, schema.PipelineLayoutCreateInfo,
		schema.RenderPassCreateInfo, schema.RenderPassCreateInfo2, schema.ComputePipelineCreateInfo,
	} {
		for range 1 + pipelines/16 {
			v.object(t)
		}
	}
	for range pipelines {
		v.object(schema.GraphicsPipelineCreateInfo)
	}
	return v
}

// object tries until it has a sound one.
func (v *inventor) object(t *schema.Struct) {
	for {
		info := v.structure(t)
		outline, err := info.Fit(func(id contract.ID) capture.Outline { return v.outlines[id] })
		if err != nil {
			continue
		}
		o, err := info.Encode()
		if err != nil || v.objects[o.ID()] != nil {
			continue
		}
		id := v.objects.Add(o)
		v.outlines[id] = outline
		if o.Kind().IsPipeline() {
			v.run.Pipelines = append(v.run.Pipelines, id)
		}
		if o.Kind() != capture.GraphicsKind || outline.Library {
			v.made[o.Kind()] = append(v.made[o.Kind()], id)
		}
		return
	}
}

func (v *inventor) structure(t *schema.Struct) *capture.Info {
	info := capture.New(t)
	for i := range t.Members {
		info.Values[i] = v.value(info, &t.Members[i])
	}
	for _, e := range schema.Structs {
		if slices.Contains(e.Extends, t) && v.IntN(3) == 0 {
			info.Extend(v.structure(e))
		}
	}
	v.adjust(info)
	return info
}

func (v *inventor) value(parent *capture.Info, m *schema.Member) (value capture.Value) {
	n := max(m.Len, 1)
	switch {
	case m.Selector != "":
		union, selected := capture.New(m.Struct), v.IntN(len(m.Struct.Members))
		union.Values[selected] = v.value(union, &m.Struct.Members[selected])
		parent.Set(m.Selector, m.Struct.Members[selected].Selection)
		return capture.Value{Structs: []*capture.Info{union}}
	case m.Type == schema.Text:
		return capture.Value{Data: []byte("m\"a\\in")}
	case m.Optional && v.IntN(8) == 0:
		return value
	case m.Shape == schema.List:
		n = int(m.Length(parent.Uint(m.Count)))
	case m.Shape == schema.Single && m.Type != schema.Structure && m.Type != schema.Reference:
		return capture.Value{Number: v.number(m)}
	}
	for range n {
		switch m.Type {
		case schema.Structure:
			value.Structs = append(value.Structs, v.structure(m.Struct))
		case schema.Reference:
			var id contract.ID
			if made := v.made[capture.KindOf(m.Handle)]; len(made) > 0 && v.IntN(12) > 0 {
				id = made[v.IntN(len(made))]
			}
			value.Data = append(value.Data, id[:]...)
		default:
			value.Data = le.AppendUint64(value.Data, v.number(m))[:len(value.Data)+m.ElementSize()]
		}
	}
	return value
}

func (v *inventor) number(m *schema.Member) uint64 {
	switch {
	case m.Type == schema.Float32:
		return uint64(math.Float32bits(float32(v.NormFloat64())))
	case m.Type == schema.Int32:
		return uint64(uint32(v.IntN(5) - 2))
	case m.Form == schema.Implied || m.Name == "size" || m.Name == "dataSize" || m.Name == "offset":
		return v.Uint64N(3)
	case m.Enum != nil && m.Enum.Name == "VkBlendFactor":
		return v.Uint64N(6) * 2 // Fossilize forgets the constants of the odd ones that use them
	case m.Enum != nil && !m.Enum.Mask:
		return v.Uint64N(4)
	case m.Type == schema.Uint64:
		return v.Uint64N(4) << 36
	}
	return v.Uint64N(2)
}

// adjust sets what chance would seldom get right.
func (v *inventor) adjust(info *capture.Info) {
	const library = 0x800
	switch info.Type {
	case schema.SpecializationInfo:
		info.SetData("pData", []byte{1, 2, 200, byte(v.Uint32())})
	case schema.PipelineMultisampleStateCreateInfo:
		info.Set("rasterizationSamples", 4).SetWords("pSampleMask", []uint32{5}[:v.IntN(2)]...)
	case schema.FragmentShadingRateAttachmentInfoKHR:
		if reference := info.Struct("pFragmentShadingRateAttachment"); reference != nil {
			reference.Chain = nil // Fossilize refuses one here
		}
	case schema.PipelineViewportDepthClampControlCreateInfoEXT:
		info.Set("depthClampMode", v.Uint64N(2))
	case schema.GraphicsPipelineLibraryCreateInfoEXT:
		info.Set("flags", v.Uint64N(16))
	case schema.PipelineCreateFlags2CreateInfo:
		info.Set("flags", info.Uint("flags")|v.Uint64N(2)*library)
	case schema.PipelineDynamicStateCreateInfo:
		info.SetWords("pDynamicStates", v.dynamicStates()...)
	case schema.ComputePipelineCreateInfo:
		info.Struct("stage").Set("stage", uint64(capturetest.Compute))
	case schema.GraphicsPipelineCreateInfo:
		var stages []*capture.Info
		for _, bit := range [][]uint64{{0x1, 0x10}, {0x10, 0x1}, {0x1, 0x2, 0x4, 0x10}, {0x40, 0x80}}[v.IntN(4)] {
			stages = append(stages, v.structure(schema.PipelineShaderStageCreateInfo).Set("stage", bit))
		}
		info.SetStructs("pStages", stages...).Set("flags", v.Uint64N(2)*library)
		if v.IntN(2) == 0 {
			info.Clear("renderPass")
		}
		clearWhatFossilizeDrops(info)
	}
}

// Fossilize reads these members, but writes zeros in their place.
func clearWhatFossilizeDrops(pipeline *capture.Info) {
	if pipeline.IsLibrary() && !pipeline.Parts().Has(capture.PreRasterizationPart|capture.FragmentShaderPart) {
		pipeline.Clear("layout")
	}
	blend, dynamic := pipeline.Struct("pColorBlendState"), pipeline.Dynamic()
	if blend != nil && (dynamic.Has(schema.DynamicColorBlendEnableEXT) || dynamic.Has(schema.DynamicColorBlendEquationEXT)) {
		blend.SetWords("blendConstants", 0, 0, 0, 0)
	}
}

func (v *inventor) dynamicStates() (states []uint32) {
	t := schema.PipelineDynamicStateCreateInfo
	odds := 2 + v.IntN(6)
	for _, r := range t.Members[t.Index("pDynamicStates")].Enum.Ranges {
		for state := r.First; state <= r.Last; state++ {
			if v.IntN(odds) == 0 {
				states = append(states, state)
			}
		}
	}
	return states
}

// The digest is of the names in the archive that fossilize-rehash (commit de951cf) made of this
// one. -rehash repeats that, and also reads what Fossilize wrote.
func TestEveryStructure(t *testing.T) {
	const confirmed = "6bd788b2ab0a77f02147633a6145f6a4f9a2303646fdf5b9394c7f563332f095"
	v := invent(800)
	archive := write(t, v.objects, v.run)
	summary, objects := read(t, archive)
	if len(summary.Runs) != 1 || !reflect.DeepEqual(summary.Runs[0].Pipelines, v.run.Pipelines) || summary.Runs[0].Variant != v.run.Variant {
		t.Fatalf("writing and reading changed the run: %q", summary.Notes())
	}
	seen := map[*schema.Struct]bool{schema.ShaderModuleCreateInfo: true, schema.SamplerYcbcrConversionInfo: true}
	for _, o := range objects {
		if info, err := o.Decode(); err == nil {
			info.Walk(func(i *capture.Info) { seen[i.Type] = true })
		}
	}
	for _, s := range schema.Structs {
		if !seen[s] {
			t.Errorf("no object has a %s", s.Name)
		}
	}
	if ours := names(t, archive); digest(ours) != confirmed {
		t.Errorf("the hashes of %d objects are not those that Fossilize gave", len(ours))
	}
	if rewritten := checkWithFossilize(t, archive); rewritten != nil {
		theirSummary, theirs := read(t, rewritten)
		lost := slices.DeleteFunc(v.run.Pipelines, func(id contract.ID) bool { return theirs[id] != nil })
		if len(lost) > 0 {
			t.Errorf("%d pipelines come back from Fossilize changed: %q", len(lost), theirSummary.Notes())
		}
	}
}
