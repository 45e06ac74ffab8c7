package capture

import (
	"cmp"
	"errors"
	"fmt"
	"math/bits"
	"slices"

	"shadercache/capture/schema"
	"shadercache/translator/contract"
)

// rules are those of Vulkan's that keep a driver within the arrays and objects that it is given.
// They are not all of its valid usage.
var rules = map[*schema.Struct]func(*Info) error{
	schema.DescriptorSetLayoutCreateInfo: checkSetLayout,
	schema.DescriptorSetLayoutBinding:    func(i *Info) error { return noNull(i, "pImmutableSamplers") },
	schema.PipelineLibraryCreateInfoKHR:  func(i *Info) error { return noNull(i, "pLibraries") },
	schema.RenderPassCreateInfo:          checkRenderPass,
	schema.RenderPassCreateInfo2:         checkRenderPass,
	schema.SpecializationInfo:            checkSpecialization,
	schema.PipelineShaderStageCreateInfo: func(i *Info) error { return required(i, "module") },
	schema.ComputePipelineCreateInfo:     checkCompute,
	schema.GraphicsPipelineCreateInfo:    func(i *Info) error { return newGraphics(i).check() },

	schema.VertexInputBindingDescription:        checkVertexBinding,
	schema.VertexInputAttributeDescription:      checkVertexBinding,
	schema.VertexInputBindingDivisorDescription: checkVertexBinding,
	schema.PipelineColorBlendStateCreateInfo:    checkBlending,
	schema.PipelineMultisampleStateCreateInfo: func(i *Info) error {
		return ensure(bits.OnesCount64(i.Uint("rasterizationSamples")) == 1, "the number of samples is not a power of two")
	},
	schema.PipelineViewportDepthClampControlCreateInfoEXT: func(i *Info) error {
		return ensure(i.Has("depthClampMode") == i.Has("pDepthClampRange"), "a depth clamp has no range")
	},
}

func ensure(holds bool, problem string) error {
	if holds {
		return nil
	}
	return errors.New(problem)
}

func required(i *Info, member string) error {
	if i.Has(member) {
		return nil
	}
	return fmt.Errorf("%s.%s is missing", i.Type.Name, member)
}

func noNull(i *Info, member string) error {
	if slices.Contains(i.IDs(member), contract.ID{}) {
		return fmt.Errorf("%s.%s holds a null handle", i.Type.Name, member)
	}
	return nil
}

// matches reports whether a list that runs beside another is as long as it, or empty.
func matches(count uint64, other []*Info) bool { return count == 0 || count == uint64(len(other)) }

func checkSetLayout(i *Info) error {
	bindings := i.Structs("pBindings")
	typeLists := i.Find(schema.MutableDescriptorTypeCreateInfoEXT).Structs("pMutableDescriptorTypeLists")
	numbers := map[uint64]bool{}
	for n, b := range bindings {
		if b.Uint("descriptorType") == mutableDescriptor && n >= len(typeLists) {
			return errors.New("a mutable binding has no list of types")
		}
		numbers[b.Uint("binding")] = true
	}
	return cmp.Or(
		ensure(len(numbers) == len(bindings), "a set layout has a binding twice"),
		ensure(matches(i.Find(schema.DescriptorSetLayoutBindingFlagsCreateInfo).Uint("bindingCount"), bindings), "the bindings and their flags differ in number"),
	)
}

func checkRenderPass(pass *Info) error {
	const external = 1<<32 - 1
	subpasses := pass.Structs("pSubpasses")
	inRange := true
	attachment := func(n uint64) { inRange = inRange && (n < pass.Uint("attachmentCount") || n == unusedAttachment) }
	subpass := func(n uint64) { inRange = inRange && (n < uint64(len(subpasses)) || n == external) }
	pass.Walk(func(i *Info) {
		switch i.Type {
		case schema.AttachmentReference, schema.AttachmentReference2:
			attachment(i.Uint("attachment"))
		case schema.SubpassDescription, schema.SubpassDescription2:
			for _, n := range i.Words("pPreserveAttachments") {
				attachment(uint64(n))
			}
		case schema.SubpassDependency, schema.SubpassDependency2:
			subpass(i.Uint("srcSubpass"))
			subpass(i.Uint("dstSubpass"))
		case schema.InputAttachmentAspectReference:
			n := i.Uint("subpass")
			inRange = inRange && n < uint64(len(subpasses)) && i.Uint("inputAttachmentIndex") < subpasses[n].Uint("inputAttachmentCount")
		}
	})
	views := pass.Find(schema.RenderPassMultiviewCreateInfo)
	return cmp.Or(
		required(pass, "pSubpasses"),
		ensure(inRange, "a render pass names an attachment or a subpass that it lacks"),
		ensure(matches(views.Uint("subpassCount"), subpasses), "the subpasses and their view masks differ in number"),
		ensure(matches(views.Uint("dependencyCount"), pass.Structs("pDependencies")), "the dependencies and their view offsets differ in number"),
	)
}

func checkSpecialization(i *Info) error {
	const widestConstant = 8
	for _, e := range i.Structs("pMapEntries") {
		if e.Uint("size") > widestConstant || e.Uint("offset")+e.Uint("size") > i.Uint("dataSize") {
			return errors.New("a specialisation constant is too wide, or outside its data")
		}
	}
	return nil
}

// needsLayout is false for a pipeline that takes its descriptors from heaps.
func needsLayout(pipeline *Info) error {
	const descriptorHeap = 1 << 36
	if pipeline.PipelineFlags()&descriptorHeap != 0 {
		return nil
	}
	return required(pipeline, "layout")
}

func checkCompute(i *Info) error {
	return cmp.Or(needsLayout(i), ensure(i.Struct("stage").Uint("stage") == computeStage, "a compute pipeline has another stage"))
}

func checkVertexBinding(i *Info) error {
	if limit := maxima["vertexBindingDescriptionCount"] - 1; i.Uint("binding") > limit {
		return limitError("a vertex binding", i.Uint("binding"), limit)
	}
	return nil
}

func checkBlending(i *Info) error {
	if n := i.Uint("attachmentCount"); n > maxColors {
		return limitError("the number of blended attachments", n, maxColors)
	}
	writes := i.Find(schema.PipelineColorWriteCreateInfoEXT)
	return ensure(writes.Uint("attachmentCount") <= maxColors && (!writes.Has("pColorWriteEnables") || writes.Uint("attachmentCount") >= i.Uint("attachmentCount")),
		"the blended attachments and their write switches differ in number")
}

func (g graphics) check() error {
	if err := cmp.Or(g.checkStages(), g.checkStaticLists()); err != nil {
		return err
	}
	if g.Has("renderPass") {
		return g.checkStates(Subpass{}) // Fit knows the subpass
	}
	return g.checkStates(g.rendering())
}

func (g graphics) checkStages() error {
	var seen uint64
	for _, s := range g.Structs("pStages") {
		stage := s.Uint("stage")
		if bits.OnesCount64(stage) != 1 || stage&graphicsStages&^seen == 0 {
			return errors.New("a graphics pipeline has a stage twice, or one that is not for graphics")
		}
		seen |= stage
	}
	if g.parts.Has(PreRasterizationPart) && seen&(vertexStage|meshStage) == 0 {
		return errors.New("a graphics pipeline has neither a vertex nor a mesh stage")
	}
	if seen != 0 {
		return needsLayout(g.Info)
	}
	return nil
}

// checkStaticLists covers the lists that may be null only if their state is dynamic.
func (g graphics) checkStaticLists() error {
	static := func(state *Info, count, list string, dynamic uint32) error {
		if !state.Has(count) || g.dynamic.Has(dynamic) {
			return nil
		}
		return required(state, list)
	}
	viewports := g.Struct("pViewportState")
	return cmp.Or(
		static(viewports, "viewportCount", "pViewports", schema.DynamicViewport),
		static(viewports, "scissorCount", "pScissors", schema.DynamicScissor),
		static(g.Struct("pColorBlendState").Find(schema.PipelineColorWriteCreateInfoEXT), "attachmentCount", "pColorWriteEnables", schema.DynamicColorWriteEnableEXT),
		static(g.Find(schema.PipelineDiscardRectangleStateCreateInfoEXT), "discardRectangleCount", "pDiscardRectangles", schema.DynamicDiscardRectangleEXT),
	)
}

// checkStates makes sure that a pipeline has each block of state that a driver will read.
func (g graphics) checkStates(s Subpass) error {
	// A library that is linked in may turn rasterisation off, or have a mesh stage, which takes no vertices.
	certain := g.parts.Has(PreRasterizationPart) || !g.links()
	for _, block := range stateBlocks {
		needed := g.parts.Has(block.parts) && block.read(g) && (block.spared == nil || !g.dynamic.Has(block.spared...))
		switch block.member {
		case "pVertexInputState", "pInputAssemblyState":
			needed = needed && certain
		case "pMultisampleState":
			needed = needed && certain && g.parts.Has(FragmentOutputPart)
		case "pDepthStencilState":
			needed = needed && certain && s.UsesDepth
		case "pColorBlendState":
			needed = needed && certain && s.UsesColor
		}
		if needed && !g.Has(block.member) {
			return required(g.Info, block.member)
		}
	}
	blend := g.Struct("pColorBlendState")
	dynamic := g.dynamic.Has(schema.DynamicColorBlendEnableEXT, schema.DynamicColorBlendEquationEXT, schema.DynamicColorWriteMaskEXT)
	return ensure(blend == nil || dynamic || !s.UsesColor || len(blend.Structs("pAttachments")) >= s.Colors, "a colour attachment has no blend state")
}
