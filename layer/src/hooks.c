// The calls that the layer watches. Each reaches the driver unchanged. An object is recorded after the
// driver has made it, and forgotten before the driver destroys it and may reuse its handle.
#include "device.h"
#include "hash.h"
#include "module.h"
#include "walk.h"

typedef VkResult (*Create)(Dispatchable, const void *info, const void *allocator, uint64_t *handle);
typedef VkResult (*CreatePipelines)(Dispatchable, uint64_t cache, uint32_t count, const void *infos, const void *allocator, uint64_t *handles);
typedef void (*Destroy)(Dispatchable, uint64_t handle, const void *allocator);
typedef void (*GetModuleIdentifier)(Dispatchable, uint64_t module, VkShaderModuleIdentifierEXT *);
typedef void (*GetCodeIdentifier)(Dispatchable, const VkShaderModuleCreateInfo *, VkShaderModuleIdentifierEXT *);

static const struct kind {
	enum tag tag;
	enum structure_id create_info;
	const char *key; // in Fossilize's JSON
} kinds[CALL_COUNT] = {
	[CREATE_SAMPLER] = {TAG_SAMPLER, ID_SamplerCreateInfo, "samplers"},
	[CREATE_SET_LAYOUT] = {TAG_SET_LAYOUT, ID_DescriptorSetLayoutCreateInfo, "setLayouts"},
	[CREATE_PIPELINE_LAYOUT] = {TAG_PIPELINE_LAYOUT, ID_PipelineLayoutCreateInfo, "pipelineLayouts"},
	[CREATE_RENDER_PASS] = {TAG_RENDER_PASS, ID_RenderPassCreateInfo, "renderPasses"},
	[CREATE_RENDER_PASS2] = {TAG_RENDER_PASS, ID_RenderPassCreateInfo2, "renderPasses2"},
	[CREATE_RENDER_PASS2_KHR] = {TAG_RENDER_PASS, ID_RenderPassCreateInfo2, "renderPasses2"},
	[CREATE_GRAPHICS_PIPELINES] = {TAG_GRAPHICS, ID_GraphicsPipelineCreateInfo, "graphicsPipelines"},
	[CREATE_COMPUTE_PIPELINES] = {TAG_COMPUTE, ID_ComputePipelineCreateInfo, "computePipelines"},
};

static void record_module(struct capture *capture, const VkShaderModuleCreateInfo *info, uint64_t handle)
{
	struct draft draft;
	describe_module(&draft, capture, info);
	for (const VkBase *link = info->pNext; link; link = link->pNext)
		if (!is_passed_over(link->sType))
			draft_omit_unknown(&draft, link->sType);
	draft_finish(&draft, handle);
}

static void record_object(struct capture *capture, const struct kind *kind, const void *info, uint64_t handle)
{
	struct walk walk = {0};
	draft_begin(&walk.draft, capture, kind->tag, kind->key);
	if (kind->create_info == ID_RenderPassCreateInfo)
		analyze_render_pass(&walk.draft, info);
	if (kind->create_info == ID_RenderPassCreateInfo2)
		analyze_render_pass2(&walk.draft, info);
	walk_create_info(&walk, kind->create_info, info);
	draft_finish(&walk.draft, handle);
}

static void record_pipeline(const struct device *device, const struct kind *kind, const void *info, uint64_t handle)
{
	struct walk walk = {.graphics.coherent_advanced_blending = device->coherent_advanced_blending};
	draft_begin(&walk.draft, device->capture, kind->tag, kind->key);
	// Vulkan ignores the modules of a pipeline that is made from binaries.
	const VkPipelineBinaryInfoKHR *binaries = find_in_chain(info, STYPE_PipelineBinaryInfoKHR);
	if (binaries && binaries->binaryCount > 0)
		draft_omit(&walk.draft, OMITTED_NO_CODE);
	else if (kind->tag == TAG_GRAPHICS)
		analyze_graphics(&walk.graphics, &walk.draft, info);
	if (!walk.draft.omission)
		walk_create_info(&walk, kind->create_info, info);
	draft_finish(&walk.draft, walk.graphics.is_library ? handle : 0);
}

static VkResult create(enum call call, Dispatchable vk, const void *info, const void *allocator, uint64_t *handle)
{
	struct device *device = find_device(vk);
	VkResult result = ((Create)device->calls[call])(vk, info, allocator, handle);
	if (result != VK_SUCCESS || !device->capture)
		return result;
	if (call == CREATE_MODULE)
		record_module(device->capture, info, *handle);
	else
		record_object(device->capture, &kinds[call], info, *handle);
	return result;
}

static VkResult create_pipelines(enum call call, Dispatchable vk, uint64_t cache, uint32_t count, const char *infos, const void *allocator, uint64_t *handles)
{
	struct device *device = find_device(vk);
	VkResult result = ((CreatePipelines)device->calls[call])(vk, cache, count, infos, allocator, handles);
	// Whatever the result, the pipelines that were not made are null and the others are sound.
	size_t stride = structures[kinds[call].create_info].size;
	for (uint32_t i = 0; device->capture && i < count; i++)
		if (handles[i])
			record_pipeline(device, &kinds[call], infos + i * stride, handles[i]);
	return result;
}

static void destroy(enum call call, enum tag tag, Dispatchable vk, uint64_t handle, const void *allocator)
{
	struct device *device = find_device(vk);
	if (device->capture)
		capture_forget(device->capture, tag, handle);
	((Destroy)device->calls[call])(vk, handle, allocator);
}

static uint64_t identifier_key(const VkShaderModuleIdentifierEXT *id) { return hash_bytes(id->identifier, id->identifierSize); }

static void get_module_identifier(Dispatchable vk, uint64_t module, VkShaderModuleIdentifierEXT *id)
{
	struct device *device = find_device(vk);
	((GetModuleIdentifier)device->calls[GET_MODULE_IDENTIFIER])(vk, module, id);
	if (device->capture)
		capture_identify(device->capture, module, identifier_key(id));
}

// With a warm driver cache, this may be the only call that shows a shader's code.
static void get_code_identifier(Dispatchable vk, const VkShaderModuleCreateInfo *info, VkShaderModuleIdentifierEXT *id)
{
	struct device *device = find_device(vk);
	((GetCodeIdentifier)device->calls[GET_CODE_IDENTIFIER])(vk, info, id);
	if (!device->capture)
		return;
	struct draft draft;
	describe_module(&draft, device->capture, info);
	draft_finish_identified(&draft, identifier_key(id));
}

#define CREATE_HOOK(name, call) \
	static VkResult name(Dispatchable vk, const void *info, const void *allocator, uint64_t *handle) \
	{ \
		return create(call, vk, info, allocator, handle); \
	}
#define PIPELINES_HOOK(name, call) \
	static VkResult name(Dispatchable vk, uint64_t cache, uint32_t count, const void *infos, const void *allocator, uint64_t *handles) \
	{ \
		return create_pipelines(call, vk, cache, count, infos, allocator, handles); \
	}
#define DESTROY_HOOK(name, call, tag) \
	static void name(Dispatchable vk, uint64_t handle, const void *allocator) \
	{ \
		destroy(call, tag, vk, handle, allocator); \
	}

CREATE_HOOK(create_sampler, CREATE_SAMPLER)
CREATE_HOOK(create_set_layout, CREATE_SET_LAYOUT)
CREATE_HOOK(create_pipeline_layout, CREATE_PIPELINE_LAYOUT)
CREATE_HOOK(create_module, CREATE_MODULE)
CREATE_HOOK(create_render_pass, CREATE_RENDER_PASS)
CREATE_HOOK(create_render_pass2, CREATE_RENDER_PASS2)
CREATE_HOOK(create_render_pass2_khr, CREATE_RENDER_PASS2_KHR)
PIPELINES_HOOK(create_graphics_pipelines, CREATE_GRAPHICS_PIPELINES)
PIPELINES_HOOK(create_compute_pipelines, CREATE_COMPUTE_PIPELINES)
DESTROY_HOOK(destroy_sampler, DESTROY_SAMPLER, TAG_SAMPLER)
DESTROY_HOOK(destroy_set_layout, DESTROY_SET_LAYOUT, TAG_SET_LAYOUT)
DESTROY_HOOK(destroy_pipeline_layout, DESTROY_PIPELINE_LAYOUT, TAG_PIPELINE_LAYOUT)
DESTROY_HOOK(destroy_module, DESTROY_MODULE, TAG_MODULE)
DESTROY_HOOK(destroy_render_pass, DESTROY_RENDER_PASS, TAG_RENDER_PASS)
DESTROY_HOOK(destroy_pipeline, DESTROY_PIPELINE, TAG_GRAPHICS)

const struct hook hooks[CALL_COUNT] = {
	[CREATE_SAMPLER] = {"vkCreateSampler", (Function)create_sampler},
	[CREATE_SET_LAYOUT] = {"vkCreateDescriptorSetLayout", (Function)create_set_layout},
	[CREATE_PIPELINE_LAYOUT] = {"vkCreatePipelineLayout", (Function)create_pipeline_layout},
	[CREATE_MODULE] = {"vkCreateShaderModule", (Function)create_module},
	[CREATE_RENDER_PASS] = {"vkCreateRenderPass", (Function)create_render_pass},
	[CREATE_RENDER_PASS2] = {"vkCreateRenderPass2", (Function)create_render_pass2},
	[CREATE_RENDER_PASS2_KHR] = {"vkCreateRenderPass2KHR", (Function)create_render_pass2_khr},
	[CREATE_GRAPHICS_PIPELINES] = {"vkCreateGraphicsPipelines", (Function)create_graphics_pipelines},
	[CREATE_COMPUTE_PIPELINES] = {"vkCreateComputePipelines", (Function)create_compute_pipelines},
	[DESTROY_SAMPLER] = {"vkDestroySampler", (Function)destroy_sampler},
	[DESTROY_SET_LAYOUT] = {"vkDestroyDescriptorSetLayout", (Function)destroy_set_layout},
	[DESTROY_PIPELINE_LAYOUT] = {"vkDestroyPipelineLayout", (Function)destroy_pipeline_layout},
	[DESTROY_MODULE] = {"vkDestroyShaderModule", (Function)destroy_module},
	[DESTROY_RENDER_PASS] = {"vkDestroyRenderPass", (Function)destroy_render_pass},
	[DESTROY_PIPELINE] = {"vkDestroyPipeline", (Function)destroy_pipeline},
	[GET_MODULE_IDENTIFIER] = {"vkGetShaderModuleIdentifierEXT", (Function)get_module_identifier},
	[GET_CODE_IDENTIFIER] = {"vkGetShaderModuleCreateInfoIdentifierEXT", (Function)get_code_identifier},
};
