// The client plays one scenario, which its argument names, on a device of the mock driver.
#ifndef CLIENT_H
#define CLIENT_H

#include "mock.h"

void add_scenario(const char *name, void (*play)(void));

#define SCENARIO(name) \
	static void name(void); \
	__attribute__((constructor)) static void add_##name(void) { add_scenario(#name, name); } \
	static void name(void)

// To follow this is to crash.
extern void *unmapped;

// A module's code is a header whose bound is the given number, and then an OpCapability.
struct code {
	uint32_t words[7];
	VkShaderModuleCreateInfo info;
};
void fill_code(struct code *code, uint32_t number);

VkShaderModule make_module(uint32_t number);
VkPipelineLayout make_layout(uint32_t set_count, const VkDescriptorSetLayout *sets);
VkDescriptorSetLayout make_set_layout(VkDescriptorType type, uint32_t count, const VkSampler *samplers);
VkSampler make_sampler(float max_lod, const void *chain);
VkRenderPass make_render_pass(uint32_t color, uint32_t depth); // attachments 0 and 1, or VK_ATTACHMENT_UNUSED

VkComputePipelineCreateInfo compute_info(VkShaderModule module, VkPipelineLayout layout);
void make_compute(VkComputePipelineCreateInfo info);
void make_numbered(uint32_t number); // a compute pipeline, whose parts it then destroys

// A graphics pipeline that renders dynamically to colour and depth, and uses all of its state.
struct graphics {
	VkGraphicsPipelineCreateInfo info;
	VkPipelineShaderStageCreateInfo stages[4]; // vertex, tessellation control and evaluation, fragment
	VkPipelineVertexInputStateCreateInfo vertex;
	VkPipelineInputAssemblyStateCreateInfo assembly;
	VkPipelineTessellationStateCreateInfo tessellation;
	VkPipelineViewportStateCreateInfo viewport;
	VkPipelineRasterizationStateCreateInfo rasterization;
	VkPipelineMultisampleStateCreateInfo multisample;
	VkPipelineDepthStencilStateCreateInfo depth;
	VkPipelineColorBlendStateCreateInfo blend;
	VkPipelineDynamicStateCreateInfo dynamic;
	VkDynamicState dynamic_states[16];
	VkPipelineRenderingCreateInfo rendering;
	VkGraphicsPipelineLibraryCreateInfoEXT library;
};
void fill_graphics(struct graphics *g);
void set_dynamic(struct graphics *g, VkDynamicState state);
void chain(void *structure, void *next);
VkPipeline make_graphics(const struct graphics *g);

// Makes a library of some subsets. All that belongs to the others dangles.
VkPipeline make_library(struct graphics *g, VkGraphicsPipelineLibraryFlagsEXT subsets);

enum { INPUT = 1, GEOMETRY = 2, FRAGMENT = 4, OUTPUT = 8 };

#endif
