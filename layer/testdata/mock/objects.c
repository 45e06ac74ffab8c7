// Scenarios about what is recorded, and what is left out.
#include <locale.h>
#include <math.h>
#include <string.h>

#include "client.h"

SCENARIO(nothing_used)
{
	make_module(1);
	make_sampler(1, NULL);
}

SCENARIO(unused_and_repeated)
{
	make_module(9);
	make_sampler(1, NULL);
	make_numbered(2);
	make_numbered(1);
	make_numbered(2);
}

SCENARIO(immutable_samplers)
{
	setlocale(LC_ALL, "");
	VkSampler samplers[] = {make_sampler(0.1f, NULL), make_sampler(INFINITY, NULL), make_sampler(-1e-40f, NULL)};
	VkDescriptorSetLayout sets[] = {NULL, make_set_layout(VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER, COUNT(samplers), samplers)};
	VkPipelineLayout layout = make_layout(COUNT(sets), sets);
	VK(DestroyDescriptorSetLayout, sets[1], NULL);
	for (size_t i = 0; i < COUNT(samplers); i++)
		VK(DestroySampler, samplers[i], NULL);
	make_compute(compute_info(make_module(1), layout));
}

SCENARIO(inline_and_specialized)
{
	struct code code;
	fill_code(&code, 7);
	VkSpecializationMapEntry entries[] = {{5, 0, 1}, {6, 4, 4}};
	VkComputePipelineCreateInfo info = compute_info(NULL, make_layout(0, NULL));
	info.stage.pSpecializationInfo = &(VkSpecializationInfo){2, entries, 10, "a???bcde??"};
	info.stage.pName = "a \"name\"\\\n";
	chain(&info.stage, &(VkPipelineShaderStageRequiredSubgroupSizeCreateInfo){TYPE(PIPELINE_SHADER_STAGE_REQUIRED_SUBGROUP_SIZE_CREATE_INFO), NULL, 32});
	chain(&info.stage, &code.info);
	chain(&info.stage, &(VkDebugUtilsObjectNameInfoEXT){TYPE(DEBUG_UTILS_OBJECT_NAME_INFO_EXT), .pObjectName = "secret"});
	chain(&info, &(VkPipelineCreationFeedbackCreateInfo){TYPE(PIPELINE_CREATION_FEEDBACK_CREATE_INFO), NULL, unmapped, 1, unmapped});
	make_compute(info);
}

SCENARIO(shared_specialization)
{
	static const char shared[] = "ab??cd", own[] = "??ef??";
	struct graphics g;
	fill_graphics(&g);
	g.stages[0].pSpecializationInfo = &(VkSpecializationInfo){1, &(VkSpecializationMapEntry){0, 0, 2}, 6, shared};
	g.stages[1].pSpecializationInfo = &(VkSpecializationInfo){1, &(VkSpecializationMapEntry){0, 2, 2}, 6, own};
	g.stages[3].pSpecializationInfo = &(VkSpecializationInfo){1, &(VkSpecializationMapEntry){0, 4, 2}, 6, shared};
	make_graphics(&g);
}

SCENARIO(reused_handle)
{
	VkPipelineLayout layout = make_layout(0, NULL);
	forced_handle = 7;
	for (uint32_t number = 1; number <= 3; number++) {
		VkShaderModule module = make_module(number);
		make_compute(compute_info(module, layout));
		VK(DestroyShaderModule, module, NULL);
	}
}

// Objects of every kind share one handle, and two equal modules do.
SCENARIO(shared_handle)
{
	forced_handle = 7;
	VkPipelineLayout layout = make_layout(0, NULL);
	VkShaderModule first = make_module(1), second = make_module(1);
	VK(DestroySampler, make_sampler(1, NULL), NULL);
	VK(DestroyShaderModule, first, NULL);
	make_compute(compute_info(second, layout));
}

SCENARIO(many_handles)
{
	enum { MANY = 3000 };
	static VkShaderModule modules[MANY];
	for (uint32_t i = 0; i < MANY; i++)
		modules[i] = make_module(i + 1);
	for (uint32_t i = 0; i < MANY; i++)
		if (i % 3)
			VK(DestroyShaderModule, modules[i], NULL);
	VkPipelineLayout layout = make_layout(0, NULL);
	for (uint32_t i = 0; i < MANY; i += 3)
		make_compute(compute_info(modules[i], layout));
}

SCENARIO(failed_calls)
{
	VkPipelineLayout layout = make_layout(0, NULL);
	VkComputePipelineCreateInfo infos[4];
	for (uint32_t i = 0; i < COUNT(infos); i++)
		infos[i] = compute_info(make_module(i + 1), layout);
	VkPipeline pipelines[2];

	failure = VK_PIPELINE_COMPILE_REQUIRED;
	failing_pipelines = 1;
	CHECK(VK(CreateComputePipelines, NULL, 2, infos, NULL, pipelines) == failure);
	failure = VK_ERROR_OUT_OF_DEVICE_MEMORY;
	failing_pipelines = 2;
	CHECK(VK(CreateComputePipelines, NULL, 2, infos + 2, NULL, pipelines) == failure);
	CHECK(VK(CreateSampler, unmapped, NULL, unmapped) == failure);
}

// One library is destroyed before the pipeline that holds it is linked in turn.
SCENARIO(nested_libraries)
{
	struct graphics g;
	fill_graphics(&g);
	VkPipeline inner = make_library(&g, INPUT | GEOMETRY);
	VK(DestroyShaderModule, g.stages[0].module, NULL);

	fill_graphics(&g);
	VkPipelineLibraryCreateInfoKHR linked = {TYPE(PIPELINE_LIBRARY_CREATE_INFO_KHR), NULL, 1, &inner};
	chain(&g.info, &linked);
	VkPipeline outer = make_library(&g, FRAGMENT | OUTPUT);
	VK(DestroyPipeline, inner, NULL);

	linked = (VkPipelineLibraryCreateInfoKHR){linked.sType, NULL, 1, &outer};
	g.info = (VkGraphicsPipelineCreateInfo){g.info.sType, &linked, .layout = g.info.layout};
	make_graphics(&g);
	VK(DestroyPipeline, outer, NULL);
}

static void make_identified(const VkShaderModuleIdentifierEXT *id)
{
	VkComputePipelineCreateInfo info = compute_info(NULL, make_layout(0, NULL));
	info.flags = VK_PIPELINE_CREATE_FAIL_ON_PIPELINE_COMPILE_REQUIRED_BIT;
	info.stage.pNext = &(VkPipelineShaderStageModuleIdentifierCreateInfoEXT){
		TYPE(PIPELINE_SHADER_STAGE_MODULE_IDENTIFIER_CREATE_INFO_EXT), NULL, id->identifierSize, id->identifier};
	make_compute(info);
}

SCENARIO(identifiers)
{
	VkShaderModuleIdentifierEXT id = {TYPE(SHADER_MODULE_IDENTIFIER_EXT)};
	VkShaderModule module = make_module(1);
	VK(GetShaderModuleIdentifierEXT, module, &id);
	VK(DestroyShaderModule, module, NULL);
	make_identified(&id);

	struct code code;
	fill_code(&code, 2);
	VK(GetShaderModuleCreateInfoIdentifierEXT, &code.info, &id);
	make_identified(&id);

	id.identifier[0]++;
	make_identified(&id);
}

SCENARIO(binaries)
{
	VkPipelineBinaryInfoKHR binaries = {TYPE(PIPELINE_BINARY_INFO_KHR), NULL, 0, unmapped};
	VkComputePipelineCreateInfo info = compute_info(make_module(1), make_layout(0, NULL));
	info.pNext = &binaries;
	make_compute(info);

	binaries.binaryCount = 1;
	info.stage.module = NULL;
	info.stage.pNext = &(VkShaderModuleCreateInfo){TYPE(SHADER_MODULE_CREATE_INFO), .codeSize = 64, .pCode = unmapped};
	make_compute(info);
}

SCENARIO(unknown_structure)
{
	VkBaseInStructure unknown = {.sType = 1999999000};
	VkSampler sampler = make_sampler(1, &unknown);
	VkDescriptorSetLayout set = make_set_layout(VK_DESCRIPTOR_TYPE_SAMPLER, 1, &sampler);
	make_compute(compute_info(make_module(1), make_layout(1, &set)));
	make_numbered(2);

	struct graphics g;
	fill_graphics(&g);
	chain(&g.rasterization, &unknown);
	make_graphics(&g);
}

// Makes a pipeline from a module that has one debug instruction.
static void make_with_text(uint32_t number, uint32_t opcode, uint32_t operands, const char *text)
{
	uint32_t words[64] = {0x07230203, 0x10000, 0, number};
	uint32_t length = 1 + operands + (uint32_t)strlen(text) / 4 + 1;
	words[5] = length << 16 | opcode;
	strcpy((char *)&words[6 + operands], text);
	VkComputePipelineCreateInfo info = compute_info(NULL, make_layout(0, NULL));
	info.stage.pNext = &(VkShaderModuleCreateInfo){TYPE(SHADER_MODULE_CREATE_INFO), .codeSize = 4 * (5 + length), .pCode = words};
	make_compute(info);
}

SCENARIO(debug_text)
{
	enum { SOURCE = 3, STRING = 7, PROCESSED = 330 };
	make_with_text(1, STRING, 1, "shaders/water.frag");
	make_with_text(2, SOURCE, 3, "/* a */ // b\nfloat f = a /b;");
	make_with_text(3, STRING, 1, "/mnt/secret/water.frag");
	make_with_text(4, STRING, 1, "D:\\secret\\water.hlsl");
	make_with_text(5, SOURCE, 3, "#line 1 \"/mnt/secret/water.frag\"");
	make_with_text(6, SOURCE, 3, "// from Z:\\home\\secret\\water.hlsl");
	make_with_text(7, PROCESSED, 0, "dxc -I /mnt/secret");
}

SCENARIO(stray_memory)
{
	struct graphics g;
	fill_graphics(&g);
	const float stray = 424242;
	g.rasterization.lineWidth = g.rasterization.depthBiasClamp = g.depth.maxDepthBounds = g.blend.blendConstants[2] = stray;
	g.depth.front.reference = g.depth.back.compareMask = g.depth.back.writeMask = g.info.subpass = g.info.basePipelineIndex = stray;
	for (VkDynamicState state = VK_DYNAMIC_STATE_LINE_WIDTH; state <= VK_DYNAMIC_STATE_STENCIL_REFERENCE; state++)
		set_dynamic(&g, state);
	make_graphics(&g);
}

SCENARIO(application)
{
	VkApplicationInfo application = {TYPE(APPLICATION_INFO), NULL, "Z:\\home/secret\\Pok\xc3\xa9mon \xe9.exe", 3, "DXVK", 4, VK_API_VERSION_1_3};
	VkPhysicalDeviceRobustness2FeaturesEXT robustness = {TYPE(PHYSICAL_DEVICE_ROBUSTNESS_2_FEATURES_EXT), .nullDescriptor = VK_TRUE};
	VkPhysicalDeviceVulkan13Features vulkan13 = {TYPE(PHYSICAL_DEVICE_VULKAN_1_3_FEATURES), &robustness, .dynamicRendering = VK_TRUE};
	VkPhysicalDeviceFeatures2 core = {TYPE(PHYSICAL_DEVICE_FEATURES_2), &vulkan13, {.robustBufferAccess = VK_TRUE, .inheritedQueries = VK_TRUE}};
	const char *extensions[] = {"VK_KHR_swapchain", "VK_EXT_robustness2"};
	close_device();
	open_device(&application, &(VkDeviceCreateInfo){TYPE(DEVICE_CREATE_INFO), &core, .ppEnabledLayerNames = unmapped, .enabledExtensionCount = 2, extensions});
	make_numbered(1);
}

SCENARIO(exit_at_once)
{
	for (uint32_t number = 1; number <= 500; number++)
		make_numbered(number);
	exit(0);
}

// Two instances with a device each, whose objects have the same handles.
SCENARIO(two_devices)
{
	forced_handle = 7;
	VkDevice first = device;
	VkComputePipelineCreateInfo info = compute_info(make_module(1), make_layout(0, NULL));
	open_device(NULL, &(VkDeviceCreateInfo){TYPE(DEVICE_CREATE_INFO), .pEnabledFeatures = &(VkPhysicalDeviceFeatures){.geometryShader = VK_TRUE}});
	make_numbered(2);
	close_device();
	device = first;
	make_compute(info);
}

// Has each form that Fossilize's JSON gives to a member.
SCENARIO(forms)
{
	VkSampler sampler = make_sampler(1, &(VkSamplerCustomBorderColorCreateInfoEXT){TYPE(SAMPLER_CUSTOM_BORDER_COLOR_CREATE_INFO_EXT), NULL, {.uint32 = {1, 2, 3, ~0u}}});
	VkDescriptorType types[] = {VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER};
	VkMutableDescriptorTypeListEXT lists[] = {{2, types}, {0, unmapped}};
	VkMutableDescriptorTypeCreateInfoEXT mutable = {TYPE(MUTABLE_DESCRIPTOR_TYPE_CREATE_INFO_EXT), NULL, 2, lists};
	VkDescriptorSetLayoutBinding bindings[] = {{0, VK_DESCRIPTOR_TYPE_MUTABLE_EXT, 9, 1}, {1, VK_DESCRIPTOR_TYPE_SAMPLER, 1, 1, &sampler}};
	VkDescriptorSetLayout set;
	VK(CreateDescriptorSetLayout, &(VkDescriptorSetLayoutCreateInfo){TYPE(DESCRIPTOR_SET_LAYOUT_CREATE_INFO), &mutable, 0, 2, bindings}, NULL, &set);

	struct graphics g;
	fill_graphics(&g);
	g.info.layout = make_layout(1, &set);
	VkSampleLocationEXT location = {0.25f, 0.75f};
	chain(&g.multisample, &(VkPipelineSampleLocationsStateCreateInfoEXT){
		TYPE(PIPELINE_SAMPLE_LOCATIONS_STATE_CREATE_INFO_EXT), NULL, VK_TRUE, {TYPE(SAMPLE_LOCATIONS_INFO_EXT), NULL, 1, {1, 1}, 1, &location}});
	chain(&g.rasterization, &(VkPipelineRasterizationLineStateCreateInfo){TYPE(PIPELINE_RASTERIZATION_LINE_STATE_CREATE_INFO), NULL, 1, VK_TRUE, 2, 0xf0f0});
	chain(&g.info, &(VkPipelineCreateFlags2CreateInfo){TYPE(PIPELINE_CREATE_FLAGS_2_CREATE_INFO), NULL, VK_PIPELINE_CREATE_2_ENABLE_LEGACY_DITHERING_BIT_EXT});
	chain(&g.info, &(VkRenderingInputAttachmentIndexInfo){TYPE(RENDERING_INPUT_ATTACHMENT_INDEX_INFO), NULL, 1, .pDepthInputAttachmentIndex = &(uint32_t){5}});
	VkDescriptorSetAndBindingMappingEXT mappings[] = {
		{TYPE(DESCRIPTOR_SET_AND_BINDING_MAPPING_EXT), NULL, 0, 0, 1, 1, VK_DESCRIPTOR_MAPPING_SOURCE_PUSH_DATA_EXT, {.constantOffset = {24, 0, unmapped}}},
		{TYPE(DESCRIPTOR_SET_AND_BINDING_MAPPING_EXT), NULL, 0, 1, 1, 1, VK_DESCRIPTOR_MAPPING_SOURCE_HEAP_WITH_CONSTANT_OFFSET_EXT,
			{.constantOffset = {.pEmbeddedSampler = &(VkSamplerCreateInfo){TYPE(SAMPLER_CREATE_INFO), .magFilter = VK_FILTER_LINEAR}}}},
	};
	chain(&g.stages[0], &(VkShaderDescriptorSetAndBindingMappingInfoEXT){TYPE(SHADER_DESCRIPTOR_SET_AND_BINDING_MAPPING_INFO_EXT), NULL, 2, mappings});
	make_graphics(&g);
}
