// Makes a compute pipeline as DXVK and vkd3d-proton do: from a module that is inline in its stage,
// with specialisation constants and an immutable sampler. The module comes on standard input.
#include <stdio.h>
#include <stdlib.h>
#include <vulkan/vulkan_core.h>

#define TYPE(name) .sType = VK_STRUCTURE_TYPE_##name
#define MUST(call) ((call) == VK_SUCCESS ? (void)0 : (fprintf(stderr, "%s failed\n", #call), exit(1)))

int main(void)
{
	VkInstance instance;
	VkApplicationInfo application = {TYPE(APPLICATION_INFO), .pApplicationName = "inline", .apiVersion = VK_API_VERSION_1_3};
	MUST(vkCreateInstance(&(VkInstanceCreateInfo){TYPE(INSTANCE_CREATE_INFO), .pApplicationInfo = &application}, NULL, &instance));
	VkPhysicalDevice physical[16];
	MUST(vkEnumeratePhysicalDevices(instance, &(uint32_t){16}, physical));

	VkDevice device;
	// Inline modules need graphicsPipelineLibrary, which turns off the cache of RADV 22. It takes them without.
	VkDeviceCreateInfo device_info = {
		TYPE(DEVICE_CREATE_INFO),
		.queueCreateInfoCount = 1, &(VkDeviceQueueCreateInfo){TYPE(DEVICE_QUEUE_CREATE_INFO), .queueCount = 1, &(float){1}},
		.pEnabledFeatures = &(VkPhysicalDeviceFeatures){.robustBufferAccess = VK_TRUE},
	};
	MUST(vkCreateDevice(physical[0], &device_info, NULL, &device));

	VkSampler sampler;
	MUST(vkCreateSampler(device, &(VkSamplerCreateInfo){TYPE(SAMPLER_CREATE_INFO), .magFilter = VK_FILTER_LINEAR, .maxLod = 3}, NULL, &sampler));
	VkDescriptorSetLayout set;
	VkDescriptorSetLayoutBinding binding = {0, VK_DESCRIPTOR_TYPE_SAMPLER, 1, VK_SHADER_STAGE_COMPUTE_BIT, &sampler};
	MUST(vkCreateDescriptorSetLayout(device, &(VkDescriptorSetLayoutCreateInfo){TYPE(DESCRIPTOR_SET_LAYOUT_CREATE_INFO), .bindingCount = 1, &binding}, NULL, &set));
	VkPipelineLayout layout;
	MUST(vkCreatePipelineLayout(device, &(VkPipelineLayoutCreateInfo){TYPE(PIPELINE_LAYOUT_CREATE_INFO), .setLayoutCount = 1, &set}, NULL, &layout));

	static uint32_t code[1024];
	VkShaderModuleCreateInfo module = {TYPE(SHADER_MODULE_CREATE_INFO), .codeSize = fread(code, 1, sizeof code, stdin), code};
	VkSpecializationInfo constants = {2, (VkSpecializationMapEntry[]){{5, 4, 4}, {2, 0, 4}}, 8, (uint32_t[]){99, 64}};
	VkComputePipelineCreateInfo info = {
		TYPE(COMPUTE_PIPELINE_CREATE_INFO), .layout = layout,
		.stage = {TYPE(PIPELINE_SHADER_STAGE_CREATE_INFO), &module, .stage = VK_SHADER_STAGE_COMPUTE_BIT, .pName = "main", &constants},
	};
	VkPipeline pipeline;
	MUST(vkCreateComputePipelines(device, NULL, 1, &info, NULL, &pipeline));

	vkDestroyPipeline(device, pipeline, NULL);
	vkDestroyPipelineLayout(device, layout, NULL);
	vkDestroyDescriptorSetLayout(device, set, NULL);
	vkDestroySampler(device, sampler, NULL);
	vkDestroyDevice(device, NULL);
	vkDestroyInstance(instance, NULL);
}
