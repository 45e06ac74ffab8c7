// Which of its state a graphics pipeline uses. The rest is ignored, and its pointers may dangle.
#ifndef GRAPHICS_H
#define GRAPHICS_H

#include "capture.h"
#include "vulkan.h"

struct graphics {
	const VkPipelineDynamicStateCreateInfo *dynamic;
	uint32_t subsets; // that this create-info gives, not those that it links
	const VkPipelineShaderStageCreateInfo *shaders;
	uint32_t shader_count; // 0 where they are ignored
	uint32_t stages;
	bool is_library, links, discards, has_render_pass;
	bool uses_color, uses_depth_stencil;
	bool coherent_advanced_blending; // a feature of the device
};

// Also gives the draft its traits as a library.
void analyze_graphics(struct graphics *graphics, struct draft *draft, const VkGraphicsPipelineCreateInfo *info);

bool is_dynamic(const struct graphics *graphics, enum dynamic_state state);

// Each gives a render pass the traits of its subpasses.
void analyze_render_pass(struct draft *draft, const VkRenderPassCreateInfo *info);
void analyze_render_pass2(struct draft *draft, const VkRenderPassCreateInfo2 *info);

#endif
