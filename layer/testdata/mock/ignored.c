// Each scenario leaves pointers dangling where the specification says that they are ignored.
#include "client.h"

// Fills a pipeline, lets the body change it, and makes it.
#define GRAPHICS(name) \
	static void change_##name(struct graphics *g); \
	SCENARIO(name) \
	{ \
		struct graphics g; \
		fill_graphics(&g); \
		change_##name(&g); \
		make_graphics(&g); \
	} \
	static void change_##name(struct graphics *g)

GRAPHICS(whole) { (void)g; }

GRAPHICS(discard)
{
	g->rasterization.rasterizerDiscardEnable = VK_TRUE;
	g->info.stageCount = 3;
	g->info.pViewportState = unmapped;
	g->info.pMultisampleState = unmapped;
	g->info.pDepthStencilState = unmapped;
	g->info.pColorBlendState = unmapped;
	g->rendering.pColorAttachmentFormats = unmapped;
}

GRAPHICS(dynamic_discard)
{
	g->rasterization.rasterizerDiscardEnable = VK_TRUE;
	set_dynamic(g, VK_DYNAMIC_STATE_RASTERIZER_DISCARD_ENABLE);
}

GRAPHICS(no_tessellation)
{
	g->stages[1] = g->stages[3];
	g->info.stageCount = 2;
	g->assembly.topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST;
	g->info.pTessellationState = unmapped;
}

GRAPHICS(mesh)
{
	change_no_tessellation(g);
	g->stages[0].stage = VK_SHADER_STAGE_MESH_BIT_EXT;
	g->info.pVertexInputState = unmapped;
	g->info.pInputAssemblyState = unmapped;
}

GRAPHICS(dynamic_vertex_input)
{
	set_dynamic(g, VK_DYNAMIC_STATE_VERTEX_INPUT_EXT);
	g->info.pVertexInputState = unmapped;
}

GRAPHICS(no_vertex_buffers) { g->vertex = (VkPipelineVertexInputStateCreateInfo){g->vertex.sType, NULL, 0, 0, unmapped, 0, unmapped}; }

GRAPHICS(dynamic_viewport)
{
	set_dynamic(g, VK_DYNAMIC_STATE_VIEWPORT);
	set_dynamic(g, VK_DYNAMIC_STATE_SCISSOR);
	g->viewport.pViewports = unmapped;
	g->viewport.pScissors = unmapped;
}

GRAPHICS(dynamic_viewport_count)
{
	set_dynamic(g, VK_DYNAMIC_STATE_VIEWPORT_WITH_COUNT);
	set_dynamic(g, VK_DYNAMIC_STATE_SCISSOR_WITH_COUNT);
	g->viewport.pViewports = unmapped;
	g->viewport.pScissors = unmapped;
}

GRAPHICS(dynamic_sample_mask)
{
	set_dynamic(g, VK_DYNAMIC_STATE_SAMPLE_MASK_EXT);
	g->multisample.pSampleMask = unmapped;
}

static void set_blending_dynamic(struct graphics *g)
{
	set_dynamic(g, VK_DYNAMIC_STATE_COLOR_BLEND_ENABLE_EXT);
	set_dynamic(g, VK_DYNAMIC_STATE_COLOR_BLEND_EQUATION_EXT);
	set_dynamic(g, VK_DYNAMIC_STATE_COLOR_WRITE_MASK_EXT);
}

GRAPHICS(dynamic_blending)
{
	set_blending_dynamic(g);
	g->blend.pAttachments = unmapped;
}

SCENARIO(dynamic_advanced_blending)
{
	VkPhysicalDeviceBlendOperationAdvancedFeaturesEXT features = {TYPE(PHYSICAL_DEVICE_BLEND_OPERATION_ADVANCED_FEATURES_EXT), NULL, VK_TRUE};
	close_device();
	open_device(NULL, &(VkDeviceCreateInfo){TYPE(DEVICE_CREATE_INFO), &features});
	struct graphics g;
	fill_graphics(&g);
	change_dynamic_blending(&g);
	set_dynamic(&g, VK_DYNAMIC_STATE_COLOR_BLEND_ADVANCED_EXT);
	make_graphics(&g);
}

GRAPHICS(dynamic_color_write)
{
	static VkPipelineColorWriteCreateInfoEXT writes = {TYPE(PIPELINE_COLOR_WRITE_CREATE_INFO_EXT), .attachmentCount = 1};
	writes.pColorWriteEnables = unmapped;
	chain(&g->blend, &writes);
	set_dynamic(g, VK_DYNAMIC_STATE_COLOR_WRITE_ENABLE_EXT);
}

static void dangle_discard_rectangles(struct graphics *g)
{
	static VkPipelineDiscardRectangleStateCreateInfoEXT rectangles = {TYPE(PIPELINE_DISCARD_RECTANGLE_STATE_CREATE_INFO_EXT), .discardRectangleCount = 2};
	rectangles.pDiscardRectangles = unmapped;
	chain(&g->info, &rectangles);
}

GRAPHICS(dynamic_discard_rectangles)
{
	dangle_discard_rectangles(g);
	set_dynamic(g, VK_DYNAMIC_STATE_DISCARD_RECTANGLE_EXT);
}

static void dangle_sample_locations(struct graphics *g, VkBool32 enable)
{
	static VkPipelineSampleLocationsStateCreateInfoEXT locations = {TYPE(PIPELINE_SAMPLE_LOCATIONS_STATE_CREATE_INFO_EXT)};
	locations.sampleLocationsEnable = enable;
	locations.sampleLocationsInfo = (VkSampleLocationsInfoEXT){.pNext = unmapped, .sampleLocationsCount = 4, .pSampleLocations = unmapped};
	chain(&g->multisample, &locations);
}

GRAPHICS(sample_locations_off) { dangle_sample_locations(g, VK_FALSE); }

GRAPHICS(dynamic_sample_locations)
{
	dangle_sample_locations(g, VK_TRUE);
	set_dynamic(g, VK_DYNAMIC_STATE_SAMPLE_LOCATIONS_EXT);
}

static void dangle_depth_clamp(struct graphics *g, VkDepthClampModeEXT mode)
{
	static VkPipelineViewportDepthClampControlCreateInfoEXT clamp = {TYPE(PIPELINE_VIEWPORT_DEPTH_CLAMP_CONTROL_CREATE_INFO_EXT)};
	clamp.depthClampMode = mode;
	clamp.pDepthClampRange = unmapped;
	chain(&g->viewport, &clamp);
}

GRAPHICS(depth_clamp_to_viewport) { dangle_depth_clamp(g, VK_DEPTH_CLAMP_MODE_VIEWPORT_RANGE_EXT); }

GRAPHICS(dynamic_depth_clamp)
{
	dangle_depth_clamp(g, VK_DEPTH_CLAMP_MODE_USER_DEFINED_RANGE_EXT);
	set_dynamic(g, VK_DYNAMIC_STATE_DEPTH_CLAMP_RANGE_EXT);
}

GRAPHICS(no_color_formats)
{
	g->rendering.colorAttachmentCount = 0;
	g->rendering.pColorAttachmentFormats = unmapped;
	g->info.pColorBlendState = unmapped;
}

GRAPHICS(undefined_color_formats)
{
	static const VkFormat undefined;
	g->rendering.pColorAttachmentFormats = &undefined;
	g->info.pColorBlendState = unmapped;
}

GRAPHICS(no_depth_format)
{
	g->rendering.depthAttachmentFormat = VK_FORMAT_UNDEFINED;
	g->info.pDepthStencilState = unmapped;
}

GRAPHICS(no_rendering_info)
{
	g->info.pNext = NULL;
	g->info.pDepthStencilState = unmapped;
	g->info.pColorBlendState = unmapped;
}

static void dangle_resolve_formats(struct graphics *g)
{
	static VkCustomResolveCreateInfoEXT resolve = {TYPE(CUSTOM_RESOLVE_CREATE_INFO_EXT), .colorAttachmentCount = 1};
	resolve.pColorAttachmentFormats = unmapped;
	chain(&g->info, &resolve);
}

static void dangle_locations(struct graphics *g)
{
	static VkRenderingAttachmentLocationInfo locations = {TYPE(RENDERING_ATTACHMENT_LOCATION_INFO), .colorAttachmentCount = 1};
	locations.pColorAttachmentLocations = unmapped;
	chain(&g->info, &locations);
}

static void dangle_input_indices(struct graphics *g)
{
	static VkRenderingInputAttachmentIndexInfo indices;
	indices = (VkRenderingInputAttachmentIndexInfo){TYPE(RENDERING_INPUT_ATTACHMENT_INDEX_INFO), NULL, 1, unmapped, unmapped, unmapped};
	chain(&g->info, &indices);
}

static void use_render_pass(struct graphics *g, uint32_t color, uint32_t depth)
{
	g->info.renderPass = make_render_pass(color, depth);
	g->info.subpass = 1;
	g->rendering.pColorAttachmentFormats = unmapped;
	dangle_resolve_formats(g);
	dangle_locations(g);
	dangle_input_indices(g);
}

GRAPHICS(render_pass) { use_render_pass(g, 0, 1); }

GRAPHICS(unused_color)
{
	use_render_pass(g, VK_ATTACHMENT_UNUSED, 1);
	g->info.pColorBlendState = unmapped;
}

GRAPHICS(unused_depth)
{
	use_render_pass(g, 0, VK_ATTACHMENT_UNUSED);
	g->info.pDepthStencilState = unmapped;
}

GRAPHICS(empty_subpass)
{
	use_render_pass(g, 0, 1);
	g->info.subpass = 0;
	g->info.pDepthStencilState = unmapped;
	g->info.pColorBlendState = unmapped;
}

GRAPHICS(empty_subpass2)
{
	VkAttachmentReference2 unused = {TYPE(ATTACHMENT_REFERENCE_2), .attachment = VK_ATTACHMENT_UNUSED};
	VkSubpassDescription2 subpass = {TYPE(SUBPASS_DESCRIPTION_2), .pInputAttachments = unmapped, .colorAttachmentCount = 1,
		.pColorAttachments = &unused, .pDepthStencilAttachment = &unused, .pPreserveAttachments = unmapped};
	VkRenderPassCreateInfo2 info = {TYPE(RENDER_PASS_CREATE_INFO_2), NULL, 0, 0, unmapped, 1, &subpass, 0, unmapped, 0, unmapped};
	VK(CreateRenderPass2, &info, NULL, &g->info.renderPass);
	g->info.pDepthStencilState = unmapped;
	g->info.pColorBlendState = unmapped;
}

GRAPHICS(empty_specialization)
{
	static VkSpecializationInfo specialization;
	specialization = (VkSpecializationInfo){0, unmapped, 0, unmapped};
	g->stages[0].pSpecializationInfo = &specialization;
}

GRAPHICS(bindings_without_samplers)
{
	VkDescriptorSetLayout sets[] = {
		make_set_layout(VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, 2, unmapped),
		make_set_layout(VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE, 2, unmapped),
		make_set_layout(VK_DESCRIPTOR_TYPE_SAMPLER, 0, unmapped),
	};
	g->info.layout = make_layout(COUNT(sets), sets);
}

static VkPipeline library_of(VkGraphicsPipelineLibraryFlagsEXT subsets)
{
	struct graphics g;
	fill_graphics(&g);
	if (!(subsets & GEOMETRY))
		dangle_discard_rectangles(&g);
	if (!(subsets & FRAGMENT))
		dangle_input_indices(&g);
	if (!(subsets & OUTPUT)) {
		dangle_locations(&g);
		dangle_resolve_formats(&g);
	}
	return make_library(&g, subsets);
}

SCENARIO(input_library) { library_of(INPUT); }
SCENARIO(geometry_library) { library_of(GEOMETRY); }
SCENARIO(fragment_library) { library_of(FRAGMENT); }
SCENARIO(output_library) { library_of(OUTPUT); }

// Links libraries, and gives some subsets too. All the state dangles.
static void link_with(VkGraphicsPipelineLibraryFlagsEXT subsets, uint32_t count, const VkPipeline *libraries)
{
	VkGraphicsPipelineLibraryCreateInfoEXT own = {TYPE(GRAPHICS_PIPELINE_LIBRARY_CREATE_INFO_EXT), .flags = subsets};
	VkPipelineLibraryCreateInfoKHR linked = {TYPE(PIPELINE_LIBRARY_CREATE_INFO_KHR), subsets ? &own : NULL, count, libraries};
	struct graphics g = {.info = {TYPE(GRAPHICS_PIPELINE_CREATE_INFO), &linked, 0, 0, unmapped, unmapped, unmapped, unmapped,
		unmapped, unmapped, unmapped, unmapped, unmapped, .layout = make_layout(0, NULL)}};
	make_graphics(&g);
}

SCENARIO(linked)
{
	VkPipeline libraries[] = {library_of(INPUT), library_of(GEOMETRY), library_of(FRAGMENT), library_of(OUTPUT)};
	link_with(0, COUNT(libraries), libraries);
}

SCENARIO(linked_to_discard)
{
	struct graphics g;
	fill_graphics(&g);
	g.rasterization.rasterizerDiscardEnable = VK_TRUE;
	g.info.pViewportState = unmapped;
	VkPipeline library = make_library(&g, INPUT | GEOMETRY);
	link_with(FRAGMENT | OUTPUT, 1, &library);
}

SCENARIO(linked_to_mesh)
{
	struct graphics g;
	fill_graphics(&g);
	change_mesh(&g);
	VkPipeline library = make_library(&g, GEOMETRY | FRAGMENT | OUTPUT);
	link_with(INPUT, 1, &library);
}
