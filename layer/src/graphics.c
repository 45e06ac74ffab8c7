// This follows "Graphics Pipelines" in the Vulkan specification, which divides a pipeline's state into
// four subsets. Each step reads only what the steps before it have shown to be in use.
#include "graphics.h"

bool is_dynamic(const struct graphics *graphics, enum dynamic_state state)
{
	for (uint32_t i = 0; graphics->dynamic && i < graphics->dynamic->dynamicStateCount; i++)
		if (graphics->dynamic->pDynamicStates[i] == (uint32_t)state)
			return true;
	return false;
}

static uint8_t linked_traits(struct draft *draft, const VkPipelineLibraryCreateInfoKHR *linked)
{
	uint8_t traits = 0;
	for (uint32_t i = 0; i < linked->libraryCount; i++) {
		const struct object *library = draft_need(draft, TAG_GRAPHICS, linked->pLibraries[i]);
		if (library)
			traits |= library->traits[0];
	}
	return traits;
}

static uint32_t declared_subsets(const struct graphics *graphics, const VkGraphicsPipelineCreateInfo *info)
{
	const VkGraphicsPipelineLibraryCreateInfoEXT *declared = find_in_chain(info->pNext, STYPE_GraphicsPipelineLibraryCreateInfoEXT);
	if (declared)
		return declared->flags;
	if (graphics->is_library || graphics->links)
		return 0;
	return SUBSET_VERTEX_INPUT | SUBSET_PRE_RASTERIZATION | SUBSET_FRAGMENT_SHADER | SUBSET_FRAGMENT_OUTPUT;
}

static uint8_t own_traits(const struct graphics *graphics, const VkGraphicsPipelineCreateInfo *info)
{
	if (!(graphics->subsets & SUBSET_PRE_RASTERIZATION))
		return 0;
	const VkPipelineRasterizationStateCreateInfo *rasterization = info->pRasterizationState;
	bool discards = rasterization && rasterization->rasterizerDiscardEnable && !is_dynamic(graphics, DYNAMIC_RASTERIZER_DISCARD_ENABLE);
	return (discards ? LIBRARY_DISCARDS : 0) | (graphics->stages & STAGE_MESH ? LIBRARY_HAS_MESH_STAGE : 0);
}

static void analyze_subpass(struct graphics *graphics, struct draft *draft, const VkGraphicsPipelineCreateInfo *info)
{
	const struct object *pass = draft_need(draft, TAG_RENDER_PASS, info->renderPass);
	uint8_t traits = pass && info->subpass < pass->trait_count ? pass->traits[info->subpass] : 0;
	graphics->uses_color = traits & SUBPASS_USES_COLOR;
	graphics->uses_depth_stencil = traits & SUBPASS_USES_DEPTH_STENCIL;
}

static void analyze_formats(struct graphics *graphics, const VkGraphicsPipelineCreateInfo *info)
{
	if (!(graphics->subsets & SUBSET_FRAGMENT_OUTPUT)) {
		graphics->uses_depth_stencil = true; // a fragment shader on its own must be ready for any formats
		return;
	}
	const VkPipelineRenderingCreateInfo *rendering = find_in_chain(info->pNext, STYPE_PipelineRenderingCreateInfo);
	if (!rendering)
		return;
	for (uint32_t i = 0; i < rendering->colorAttachmentCount; i++)
		graphics->uses_color |= rendering->pColorAttachmentFormats[i] != FORMAT_UNDEFINED;
	graphics->uses_depth_stencil = rendering->depthAttachmentFormat != FORMAT_UNDEFINED || rendering->stencilAttachmentFormat != FORMAT_UNDEFINED;
}

void analyze_graphics(struct graphics *graphics, struct draft *draft, const VkGraphicsPipelineCreateInfo *info)
{
	const VkPipelineCreateFlags2CreateInfo *flags2 = find_in_chain(info->pNext, STYPE_PipelineCreateFlags2CreateInfo);
	const VkPipelineLibraryCreateInfoKHR *linked = find_in_chain(info->pNext, STYPE_PipelineLibraryCreateInfoKHR);
	graphics->is_library = (flags2 ? flags2->flags : info->flags) & CREATE_LIBRARY;
	graphics->links = linked && linked->libraryCount > 0;
	graphics->subsets = declared_subsets(graphics, info);
	graphics->dynamic = info->pDynamicState;

	graphics->shaders = info->pStages;
	graphics->shader_count = graphics->subsets & (SUBSET_PRE_RASTERIZATION | SUBSET_FRAGMENT_SHADER) ? info->stageCount : 0;
	for (uint32_t i = 0; i < graphics->shader_count; i++)
		graphics->stages |= graphics->shaders[i].stage;

	uint8_t traits = own_traits(graphics, info) | (linked ? linked_traits(draft, linked) : 0);
	buffer_append(&draft->traits, &traits, 1);
	graphics->discards = traits & LIBRARY_DISCARDS;
	if (graphics->discards)
		graphics->subsets &= ~(uint32_t)(SUBSET_FRAGMENT_SHADER | SUBSET_FRAGMENT_OUTPUT);
	if (traits & LIBRARY_HAS_MESH_STAGE)
		graphics->subsets &= ~(uint32_t)SUBSET_VERTEX_INPUT;
	if (draft->omission) // a library is unknown, and with it what it makes this pipeline ignore
		graphics->subsets = 0;

	graphics->has_render_pass = info->renderPass && (graphics->subsets & ~(uint32_t)SUBSET_VERTEX_INPUT);
	if (graphics->has_render_pass)
		analyze_subpass(graphics, draft, info);
	else
		analyze_formats(graphics, info);
}

static uint8_t trait_if_used(uint32_t attachment, enum trait trait) { return attachment == ATTACHMENT_UNUSED ? 0 : trait; }

void analyze_render_pass(struct draft *draft, const VkRenderPassCreateInfo *info)
{
	for (uint32_t i = 0; i < info->subpassCount; i++) {
		const VkSubpassDescription *subpass = &info->pSubpasses[i];
		uint8_t traits = 0;
		for (uint32_t color = 0; color < subpass->colorAttachmentCount; color++)
			traits |= trait_if_used(subpass->pColorAttachments[color].attachment, SUBPASS_USES_COLOR);
		if (subpass->pDepthStencilAttachment)
			traits |= trait_if_used(subpass->pDepthStencilAttachment->attachment, SUBPASS_USES_DEPTH_STENCIL);
		buffer_append(&draft->traits, &traits, 1);
	}
}

void analyze_render_pass2(struct draft *draft, const VkRenderPassCreateInfo2 *info)
{
	for (uint32_t i = 0; i < info->subpassCount; i++) {
		const VkSubpassDescription2 *subpass = &info->pSubpasses[i];
		uint8_t traits = 0;
		for (uint32_t color = 0; color < subpass->colorAttachmentCount; color++)
			traits |= trait_if_used(subpass->pColorAttachments[color].attachment, SUBPASS_USES_COLOR);
		if (subpass->pDepthStencilAttachment)
			traits |= trait_if_used(subpass->pDepthStencilAttachment->attachment, SUBPASS_USES_DEPTH_STENCIL);
		buffer_append(&draft->traits, &traits, 1);
	}
}
