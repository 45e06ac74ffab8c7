#include "client.h"

#include <string.h>

void *unmapped = (void *)0x100; // no system maps the first page

static struct {
	const char *name;
	void (*play)(void);
} scenarios[128];
static size_t scenario_count;

void add_scenario(const char *name, void (*play)(void))
{
	scenarios[scenario_count].name = name;
	scenarios[scenario_count++].play = play;
}

int main(int argc, char **argv)
{
	CHECK(argc == 2);
	size_t i = 0;
	while (i < scenario_count && strcmp(scenarios[i].name, argv[1]) != 0)
		i++;
	CHECK(i < scenario_count);
	open_device(NULL, NULL);
	scenarios[i].play();
	close_device();
}

void fill_code(struct code *code, uint32_t number)
{
	*code = (struct code){
		{0x07230203, 0x10000, 0, number, 0, 0x20011, 1},
		{TYPE(SHADER_MODULE_CREATE_INFO), .codeSize = sizeof code->words, .pCode = code->words},
	};
}

VkShaderModule make_module(uint32_t number)
{
	struct code code;
	fill_code(&code, number);
	VkShaderModule module = NULL;
	VK(CreateShaderModule, &code.info, NULL, &module);
	return module;
}

VkPipelineLayout make_layout(uint32_t set_count, const VkDescriptorSetLayout *sets)
{
	VkPipelineLayoutCreateInfo info = {
		TYPE(PIPELINE_LAYOUT_CREATE_INFO), .flags = VK_PIPELINE_LAYOUT_CREATE_INDEPENDENT_SETS_BIT_EXT,
		.setLayoutCount = set_count, .pSetLayouts = set_count ? sets : unmapped, .pPushConstantRanges = unmapped,
	};
	VkPipelineLayout layout;
	VK(CreatePipelineLayout, &info, NULL, &layout);
	return layout;
}

VkDescriptorSetLayout make_set_layout(VkDescriptorType type, uint32_t count, const VkSampler *samplers)
{
	VkDescriptorSetLayoutBinding binding = {3, type, count, VK_SHADER_STAGE_ALL, samplers};
	VkDescriptorSetLayoutCreateInfo info = {TYPE(DESCRIPTOR_SET_LAYOUT_CREATE_INFO), .bindingCount = 1, .pBindings = &binding};
	VkDescriptorSetLayout layout;
	VK(CreateDescriptorSetLayout, &info, NULL, &layout);
	return layout;
}

VkSampler make_sampler(float max_lod, const void *next)
{
	VkSamplerCreateInfo info = {TYPE(SAMPLER_CREATE_INFO), next, .maxLod = max_lod};
	VkSampler sampler;
	VK(CreateSampler, &info, NULL, &sampler);
	return sampler;
}

VkRenderPass make_render_pass(uint32_t color, uint32_t depth)
{
	VkAttachmentDescription attachments[] = {
		{.format = VK_FORMAT_R8G8B8A8_UNORM, .samples = 1, .finalLayout = VK_IMAGE_LAYOUT_GENERAL},
		{.format = VK_FORMAT_D16_UNORM, .samples = 1, .finalLayout = VK_IMAGE_LAYOUT_GENERAL},
	};
	VkAttachmentReference to_color = {color, VK_IMAGE_LAYOUT_GENERAL}, to_depth = {depth, VK_IMAGE_LAYOUT_GENERAL};
	VkSubpassDescription subpasses[] = {
		{.pInputAttachments = unmapped, .pColorAttachments = unmapped, .pResolveAttachments = unmapped, .pPreserveAttachments = unmapped},
		{.colorAttachmentCount = 1, .pColorAttachments = &to_color, .pDepthStencilAttachment = &to_depth},
	};
	VkRenderPassCreateInfo info = {TYPE(RENDER_PASS_CREATE_INFO), NULL, 0, 2, attachments, 2, subpasses, 0, unmapped};
	VkRenderPass pass;
	VK(CreateRenderPass, &info, NULL, &pass);
	return pass;
}

static VkPipelineShaderStageCreateInfo stage_info(VkShaderStageFlagBits stage, VkShaderModule module)
{
	return (VkPipelineShaderStageCreateInfo){TYPE(PIPELINE_SHADER_STAGE_CREATE_INFO), .stage = stage, .module = module, .pName = "main"};
}

VkComputePipelineCreateInfo compute_info(VkShaderModule module, VkPipelineLayout layout)
{
	return (VkComputePipelineCreateInfo){
		TYPE(COMPUTE_PIPELINE_CREATE_INFO), .stage = stage_info(VK_SHADER_STAGE_COMPUTE_BIT, module), .layout = layout, .basePipelineHandle = unmapped,
	};
}

void make_compute(VkComputePipelineCreateInfo info)
{
	VkPipeline pipeline;
	CHECK(VK(CreateComputePipelines, NULL, 1, &info, NULL, &pipeline) == VK_SUCCESS);
	VK(DestroyPipeline, pipeline, NULL);
}

void make_numbered(uint32_t number)
{
	VkShaderModule module = make_module(number);
	VkPipelineLayout layout = make_layout(0, NULL);
	make_compute(compute_info(module, layout));
	VK(DestroyShaderModule, module, NULL);
	VK(DestroyPipelineLayout, layout, NULL);
}

void fill_graphics(struct graphics *g)
{
	static const VkVertexInputBindingDescription binding = {0, 16};
	static const VkVertexInputAttributeDescription attribute = {.format = VK_FORMAT_R32G32_SFLOAT};
	static const VkViewport viewport = {0, 480, 640.5f, -480, 0, 1};
	static const VkRect2D scissor = {{1, 2}, {640, 480}};
	static const VkSampleMask mask = 1;
	static const VkPipelineColorBlendAttachmentState attachment = {.colorWriteMask = 15};
	static const VkFormat format = VK_FORMAT_R8G8B8A8_UNORM;
	*g = (struct graphics){
		.info = {TYPE(GRAPHICS_PIPELINE_CREATE_INFO), &g->rendering, 0, 4, g->stages, &g->vertex, &g->assembly, &g->tessellation, &g->viewport,
			&g->rasterization, &g->multisample, &g->depth, &g->blend, &g->dynamic, make_layout(0, NULL), .basePipelineHandle = unmapped},
		.stages = {
			stage_info(VK_SHADER_STAGE_VERTEX_BIT, make_module(1)),
			stage_info(VK_SHADER_STAGE_TESSELLATION_CONTROL_BIT, make_module(2)),
			stage_info(VK_SHADER_STAGE_TESSELLATION_EVALUATION_BIT, make_module(3)),
			stage_info(VK_SHADER_STAGE_FRAGMENT_BIT, make_module(4)),
		},
		.vertex = {TYPE(PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO), NULL, 0, 1, &binding, 1, &attribute},
		.assembly = {TYPE(PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO), .topology = VK_PRIMITIVE_TOPOLOGY_PATCH_LIST},
		.tessellation = {TYPE(PIPELINE_TESSELLATION_STATE_CREATE_INFO), .patchControlPoints = 3},
		.viewport = {TYPE(PIPELINE_VIEWPORT_STATE_CREATE_INFO), NULL, 0, 1, &viewport, 1, &scissor},
		.rasterization = {TYPE(PIPELINE_RASTERIZATION_STATE_CREATE_INFO), .lineWidth = 1},
		.multisample = {TYPE(PIPELINE_MULTISAMPLE_STATE_CREATE_INFO), .rasterizationSamples = 1, .pSampleMask = &mask},
		.depth = {TYPE(PIPELINE_DEPTH_STENCIL_STATE_CREATE_INFO), .depthTestEnable = VK_TRUE},
		.blend = {TYPE(PIPELINE_COLOR_BLEND_STATE_CREATE_INFO), .attachmentCount = 1, .pAttachments = &attachment},
		.dynamic = {TYPE(PIPELINE_DYNAMIC_STATE_CREATE_INFO), .pDynamicStates = unmapped},
		.rendering = {TYPE(PIPELINE_RENDERING_CREATE_INFO), NULL, 0, 1, &format, VK_FORMAT_D16_UNORM},
		.library = {TYPE(GRAPHICS_PIPELINE_LIBRARY_CREATE_INFO_EXT)},
	};
}

void set_dynamic(struct graphics *g, VkDynamicState state)
{
	g->dynamic.pDynamicStates = g->dynamic_states;
	g->dynamic_states[g->dynamic.dynamicStateCount++] = state;
}

void chain(void *structure, void *next)
{
	VkBaseOutStructure *base = structure;
	((VkBaseOutStructure *)next)->pNext = base->pNext;
	base->pNext = next;
}

VkPipeline make_graphics(const struct graphics *g)
{
	VkPipeline pipeline;
	CHECK(VK(CreateGraphicsPipelines, NULL, 1, &g->info, NULL, &pipeline) == VK_SUCCESS);
	return pipeline;
}

VkPipeline make_library(struct graphics *g, VkGraphicsPipelineLibraryFlagsEXT subsets)
{
	VkGraphicsPipelineCreateInfo *info = &g->info;
	info->flags |= VK_PIPELINE_CREATE_LIBRARY_BIT_KHR;
	g->library.flags = subsets;
	chain(info, &g->library);
	if (!(subsets & INPUT)) {
		info->pVertexInputState = unmapped;
		info->pInputAssemblyState = unmapped;
	}
	if (!(subsets & GEOMETRY)) {
		info->pStages += 3;
		info->stageCount -= 3;
		info->pTessellationState = unmapped;
		info->pViewportState = unmapped;
		info->pRasterizationState = unmapped;
	}
	if (!(subsets & FRAGMENT)) {
		info->stageCount--;
		info->pDepthStencilState = unmapped;
	}
	if (!(subsets & OUTPUT)) {
		info->pColorBlendState = unmapped;
		g->rendering.pColorAttachmentFormats = unmapped;
	}
	if (!(subsets & (FRAGMENT | OUTPUT)))
		info->pMultisampleState = unmapped;
	if (!(subsets & (GEOMETRY | FRAGMENT))) {
		info->pStages = unmapped;
		info->stageCount = 2;
		info->layout = unmapped;
	}
	if (subsets == INPUT)
		info->renderPass = unmapped;
	return make_graphics(g);
}
