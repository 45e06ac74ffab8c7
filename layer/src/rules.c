// What vk.xml does not say: when Vulkan ignores a member. An ignored pointer may dangle, and an ignored
// number may be stray memory of the player's. The walk follows only what these rules leave.
#include <string.h>

#include "walk.h"

// These say how a call behaves, not what it compiles. A base pipeline is only a hint.
#define CALL_FLAGS \
	(CREATE_DERIVATIVE | CREATE_CAPTURE_STATISTICS | CREATE_CAPTURE_INTERNAL_REPRESENTATIONS | \
		CREATE_FAIL_ON_COMPILE_REQUIRED | CREATE_EARLY_RETURN_ON_FAILURE | CREATE_CAPTURE_DATA)

static uint32_t pipeline_flags(uint32_t flags, const void *chain)
{
	return find_in_chain(chain, STYPE_PipelineCreateFlags2CreateInfo) ? 0 : flags & ~CALL_FLAGS;
}

static void compute_rule(VkComputePipelineCreateInfo *info)
{
	info->flags = pipeline_flags(info->flags, info->pNext);
	info->basePipelineHandle = 0;
	info->basePipelineIndex = -1;
}

static void graphics_rule(const struct graphics *g, VkGraphicsPipelineCreateInfo *info)
{
	info->flags = pipeline_flags(info->flags, info->pNext);
	info->basePipelineHandle = 0;
	info->basePipelineIndex = -1;

	bool input = g->subsets & SUBSET_VERTEX_INPUT;
	bool geometry = g->subsets & SUBSET_PRE_RASTERIZATION;
	bool fragment = g->subsets & SUBSET_FRAGMENT_SHADER;
	bool output = g->subsets & SUBSET_FRAGMENT_OUTPUT;

	if (!geometry && !fragment)
		info->stageCount = 0;
	if (!geometry && !fragment && !g->links)
		info->layout = 0;
	if (!g->has_render_pass) {
		info->renderPass = 0;
		info->subpass = 0;
	}
	if (!input || is_dynamic(g, DYNAMIC_VERTEX_INPUT))
		info->pVertexInputState = NULL;
	if (!input)
		info->pInputAssemblyState = NULL;
	if (!geometry || !(g->stages & (STAGE_TESSELLATION_CONTROL | STAGE_TESSELLATION_EVALUATION)))
		info->pTessellationState = NULL;
	if (!geometry || g->discards)
		info->pViewportState = NULL;
	if (!geometry)
		info->pRasterizationState = NULL;
	if (!fragment && !output)
		info->pMultisampleState = NULL;
	if (!fragment || !g->uses_depth_stencil)
		info->pDepthStencilState = NULL;
	if (!output || !g->uses_color)
		info->pColorBlendState = NULL;
}

static void viewport_rule(const struct graphics *g, VkPipelineViewportStateCreateInfo *state)
{
	if (is_dynamic(g, DYNAMIC_VIEWPORT_WITH_COUNT))
		state->viewportCount = 0;
	if (is_dynamic(g, DYNAMIC_SCISSOR_WITH_COUNT))
		state->scissorCount = 0;
	if (is_dynamic(g, DYNAMIC_VIEWPORT))
		state->pViewports = NULL;
	if (is_dynamic(g, DYNAMIC_SCISSOR))
		state->pScissors = NULL;
}

static void rasterization_rule(const struct graphics *g, VkPipelineRasterizationStateCreateInfo *state)
{
	if (is_dynamic(g, DYNAMIC_LINE_WIDTH))
		state->lineWidth = 1;
	if (is_dynamic(g, DYNAMIC_DEPTH_BIAS)) {
		state->depthBiasConstantFactor = 0;
		state->depthBiasClamp = 0;
		state->depthBiasSlopeFactor = 0;
	}
}

static void stencil_rule(const struct graphics *g, VkStencilOpState *state)
{
	if (is_dynamic(g, DYNAMIC_STENCIL_COMPARE_MASK))
		state->compareMask = 0;
	if (is_dynamic(g, DYNAMIC_STENCIL_WRITE_MASK))
		state->writeMask = 0;
	if (is_dynamic(g, DYNAMIC_STENCIL_REFERENCE))
		state->reference = 0;
}

static void depth_stencil_rule(const struct graphics *g, VkPipelineDepthStencilStateCreateInfo *state)
{
	if (is_dynamic(g, DYNAMIC_DEPTH_BOUNDS)) {
		state->minDepthBounds = 0;
		state->maxDepthBounds = 0;
	}
}

static void blend_rule(const struct graphics *g, VkPipelineColorBlendStateCreateInfo *state)
{
	if (is_dynamic(g, DYNAMIC_BLEND_CONSTANTS))
		memset(state->blendConstants, 0, sizeof state->blendConstants);

	bool all_dynamic = is_dynamic(g, DYNAMIC_COLOR_BLEND_ENABLE) && is_dynamic(g, DYNAMIC_COLOR_BLEND_EQUATION) &&
		is_dynamic(g, DYNAMIC_COLOR_WRITE_MASK) && (is_dynamic(g, DYNAMIC_COLOR_BLEND_ADVANCED) || !g->coherent_advanced_blending);
	if (!all_dynamic)
		return;
	// Older drivers still read the count, which the format keeps only as the length of the list.
	static const VkPipelineColorBlendAttachmentState blanks[32];
	state->pAttachments = blanks;
	if (state->attachmentCount > sizeof blanks / sizeof *blanks)
		state->attachmentCount = 0;
}

static void sample_locations_rule(const struct graphics *g, VkPipelineSampleLocationsStateCreateInfoEXT *state)
{
	bool may_be_enabled = state->sampleLocationsEnable || is_dynamic(g, DYNAMIC_SAMPLE_LOCATIONS_ENABLE);
	if (!may_be_enabled || is_dynamic(g, DYNAMIC_SAMPLE_LOCATIONS))
		state->sampleLocationsInfo = (VkSampleLocationsInfoEXT){0};
}

static bool renders_dynamically(const struct graphics *g, uint32_t subsets) { return !g->has_render_pass && (g->subsets & subsets); }

static bool rendering_rule(const struct graphics *g, VkPipelineRenderingCreateInfo *info)
{
	if (!(g->subsets & SUBSET_FRAGMENT_OUTPUT))
		*info = (VkPipelineRenderingCreateInfo){.viewMask = info->viewMask};
	return renders_dynamically(g, SUBSET_PRE_RASTERIZATION | SUBSET_FRAGMENT_SHADER | SUBSET_FRAGMENT_OUTPUT);
}

static bool custom_resolve_rule(const struct graphics *g, VkCustomResolveCreateInfoEXT *info)
{
	if (!(g->subsets & SUBSET_FRAGMENT_OUTPUT))
		*info = (VkCustomResolveCreateInfoEXT){.customResolve = info->customResolve};
	return renders_dynamically(g, SUBSET_FRAGMENT_SHADER | SUBSET_FRAGMENT_OUTPUT);
}

static void copy_constants(char *to, size_t size, const VkSpecializationInfo *from)
{
	for (uint32_t i = 0; i < from->mapEntryCount; i++) {
		const VkSpecializationMapEntry *entry = &from->pMapEntries[i];
		if (entry->offset < size && entry->size <= size - entry->offset)
			memcpy(to + entry->offset, (const char *)from->pData + entry->offset, entry->size);
	}
}

// Bytes that no constant uses, such as a structure's padding, become zeros. Stages often share one
// structure and each names a part of it. Drivers hash the whole, so the others' parts stay too.
static void specialization_rule(struct walk *walk, VkSpecializationInfo *info)
{
	walk->specialization.size = 0;
	char *used = buffer_extend(&walk->specialization, info->dataSize);
	if (used) {
		memset(used, 0, info->dataSize);
		copy_constants(used, info->dataSize, info);
		for (uint32_t i = 0; i < walk->graphics.shader_count; i++) {
			const VkSpecializationInfo *other = walk->graphics.shaders[i].pSpecializationInfo;
			if (other && other->pData == info->pData)
				copy_constants(used, info->dataSize, other);
		}
	} else {
		draft_omit(&walk->draft, OMITTED_MEMORY);
	}
	info->pData = used;
}

static void binding_rule(VkDescriptorSetLayoutBinding *binding)
{
	if (binding->descriptorType != DESCRIPTOR_SAMPLER && binding->descriptorType != DESCRIPTOR_COMBINED_IMAGE_SAMPLER)
		binding->pImmutableSamplers = NULL;
}

bool apply_rules(struct walk *walk, enum structure_id id, union any_structure *copy)
{
	const struct graphics *g = &walk->graphics;
	switch (id) {
	case ID_DescriptorSetLayoutBinding:
		binding_rule(&copy->DescriptorSetLayoutBinding);
		break;
	case ID_SpecializationInfo:
		specialization_rule(walk, &copy->SpecializationInfo);
		break;
	case ID_ComputePipelineCreateInfo:
		compute_rule(&copy->ComputePipelineCreateInfo);
		break;
	case ID_GraphicsPipelineCreateInfo:
		graphics_rule(g, &copy->GraphicsPipelineCreateInfo);
		break;
	case ID_PipelineCreateFlags2CreateInfo:
		copy->PipelineCreateFlags2CreateInfo.flags &= ~(uint64_t)CALL_FLAGS;
		break;
	case ID_PipelineViewportStateCreateInfo:
		viewport_rule(g, &copy->PipelineViewportStateCreateInfo);
		break;
	case ID_PipelineViewportDepthClampControlCreateInfoEXT: {
		VkPipelineViewportDepthClampControlCreateInfoEXT *clamp = &copy->PipelineViewportDepthClampControlCreateInfoEXT;
		if (clamp->depthClampMode != DEPTH_CLAMP_USER_DEFINED_RANGE || is_dynamic(g, DYNAMIC_DEPTH_CLAMP_RANGE))
			clamp->pDepthClampRange = NULL;
		break;
	}
	case ID_PipelineRasterizationStateCreateInfo:
		rasterization_rule(g, &copy->PipelineRasterizationStateCreateInfo);
		break;
	case ID_PipelineMultisampleStateCreateInfo:
		if (is_dynamic(g, DYNAMIC_SAMPLE_MASK))
			copy->PipelineMultisampleStateCreateInfo.pSampleMask = NULL;
		break;
	case ID_PipelineSampleLocationsStateCreateInfoEXT:
		sample_locations_rule(g, &copy->PipelineSampleLocationsStateCreateInfoEXT);
		break;
	case ID_PipelineDepthStencilStateCreateInfo:
		depth_stencil_rule(g, &copy->PipelineDepthStencilStateCreateInfo);
		break;
	case ID_StencilOpState:
		stencil_rule(g, &copy->StencilOpState);
		break;
	case ID_PipelineColorBlendStateCreateInfo:
		blend_rule(g, &copy->PipelineColorBlendStateCreateInfo);
		break;
	case ID_PipelineColorWriteCreateInfoEXT:
		if (is_dynamic(g, DYNAMIC_COLOR_WRITE_ENABLE))
			copy->PipelineColorWriteCreateInfoEXT.pColorWriteEnables = NULL;
		break;
	case ID_PipelineDiscardRectangleStateCreateInfoEXT:
		if (is_dynamic(g, DYNAMIC_DISCARD_RECTANGLE))
			copy->PipelineDiscardRectangleStateCreateInfoEXT.pDiscardRectangles = NULL;
		return g->subsets & SUBSET_PRE_RASTERIZATION;
	case ID_PipelineRenderingCreateInfo:
		return rendering_rule(g, &copy->PipelineRenderingCreateInfo);
	case ID_CustomResolveCreateInfoEXT:
		return custom_resolve_rule(g, &copy->CustomResolveCreateInfoEXT);
	case ID_RenderingAttachmentLocationInfo:
		return renders_dynamically(g, SUBSET_FRAGMENT_OUTPUT);
	case ID_RenderingInputAttachmentIndexInfo:
		return renders_dynamically(g, SUBSET_FRAGMENT_SHADER);
	default:
		break;
	}
	return true;
}
