/* Draws a textured triangle with two shaders from a cache file, binding from their reflection
 * alone, and writes the picture as a PPM. `make triangle` builds and runs it.
 *
 *     triangle CACHE VERTEX_SHADER_ID PIXEL_SHADER_ID OUT.ppm
 *
 * An emulator gets the ids from shc_shader_id, when the game creates its shaders. The Vulkan
 * objects here live until the process ends. */
#include <vulkan/vulkan.h>
#define SHADERCACHE_IMPLEMENTATION
#include "shadercache.h"

#define FAIL(...) (fprintf(stderr, __VA_ARGS__), fputc('\n', stderr), exit(1))
#define VK(call) ((call) < 0 ? FAIL("%s failed", #call) : (void)0)
/* A pointer to one of Vulkan's structures. */
#define INFO(Type, TYPE, ...) (&(Vk##Type){.sType = VK_STRUCTURE_TYPE_##TYPE, __VA_ARGS__})

enum { SIZE = 64, VERTEX = 0, PIXEL = 1, MOST = 16 };
static const VkFormat format = VK_FORMAT_R8G8B8A8_UNORM;
static const VkShaderStageFlagBits stage_bits[2] = {VK_SHADER_STAGE_VERTEX_BIT, VK_SHADER_STAGE_FRAGMENT_BIT};

/* What the game would have bound. Each stage's cb0 is a matrix or a tint. */
static const float constants[2][16] = {{0.75f, 0, 0, 0, 0, 0.75f, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1}, {1, 1, 0.6f, 1}};
static const float vertices[3][6] = {{-1, -1, 0, 1, 0, 1}, {0, 1, 0, 1, 0.5f, 0}, {1, -1, 0, 1, 1, 1}}; /* POSITION, TEXCOORD */
static const uint8_t texels[4][4] = {{255, 0, 0, 255}, {0, 255, 0, 255}, {0, 0, 255, 255}, {255, 255, 255, 255}};

static VkPhysicalDevice gpu;
static VkDevice device;
static uint32_t family;

/* Creates a device with its core features on, and describes it for the cache. */
static shc_device open_device(void) {
	VkInstance instance;
	VkQueueFamilyProperties families[MOST];
	uint32_t count = 1;
	VK(vkCreateInstance(INFO(InstanceCreateInfo, INSTANCE_CREATE_INFO,
		.pApplicationInfo = INFO(ApplicationInfo, APPLICATION_INFO, .apiVersion = VK_API_VERSION_1_3)), NULL, &instance));
	VK(vkEnumeratePhysicalDevices(instance, &count, &gpu));
	if (count == 0) FAIL("there is no Vulkan device");
	vkGetPhysicalDeviceQueueFamilyProperties(gpu, &(uint32_t){MOST}, families);
	while (!(families[family].queueFlags & VK_QUEUE_GRAPHICS_BIT)) family++;

	VkPhysicalDeviceFeatures2 *features = INFO(PhysicalDeviceFeatures2, PHYSICAL_DEVICE_FEATURES_2,
		.pNext = INFO(PhysicalDeviceVulkan11Features, PHYSICAL_DEVICE_VULKAN_1_1_FEATURES,
		.pNext = INFO(PhysicalDeviceVulkan12Features, PHYSICAL_DEVICE_VULKAN_1_2_FEATURES,
		.pNext = INFO(PhysicalDeviceVulkan13Features, PHYSICAL_DEVICE_VULKAN_1_3_FEATURES, .pNext = NULL))));
	VkPhysicalDeviceProperties2 *properties = INFO(PhysicalDeviceProperties2, PHYSICAL_DEVICE_PROPERTIES_2,
		.pNext = INFO(PhysicalDeviceVulkan11Properties, PHYSICAL_DEVICE_VULKAN_1_1_PROPERTIES,
		.pNext = INFO(PhysicalDeviceVulkan12Properties, PHYSICAL_DEVICE_VULKAN_1_2_PROPERTIES, .pNext = NULL)));
	vkGetPhysicalDeviceFeatures2(gpu, features);
	vkGetPhysicalDeviceProperties2(gpu, properties);
	VK(vkCreateDevice(gpu, INFO(DeviceCreateInfo, DEVICE_CREATE_INFO, .pNext = features, .queueCreateInfoCount = 1,
		.pQueueCreateInfos = INFO(DeviceQueueCreateInfo, DEVICE_QUEUE_CREATE_INFO, .queueFamilyIndex = family, .queueCount = 1,
			.pQueuePriorities = &(float){1})), NULL, &device));
	return (shc_device){.vulkan = 3, .features = shc_vulkan_features(features) | shc_vulkan_features(properties)};
}

/* Looks a shader up, and hands its module to the driver. */
static VkPipelineShaderStageCreateInfo load(const shc_cache *cache, const char *id, int stage, shc_entry *entry) {
	static shc_decoder decoder;
	shc_query query = {.stage = stage == VERTEX ? SHC_STAGE_VERTEX : SHC_STAGE_PIXEL};
	VkShaderModule module;
	for (int i = 0; i < 32; i++)
		if (strlen(id) != 64 || sscanf(id + 2 * i, "%2hhx", &query.shader[i]) != 1) FAIL("%s is not a shader id", id);
	shc_status status = shc_lookup(cache, &query, entry);
	if (status == SHC_OK) status = shc_decode(&decoder, entry);
	if (status != SHC_OK) FAIL("%s: %s", id, shc_status_text(status)); /* an emulator would translate it now */
	VK(vkCreateShaderModule(device, INFO(ShaderModuleCreateInfo, SHADER_MODULE_CREATE_INFO,
		.pCode = decoder.spirv, .codeSize = decoder.spirv_size), NULL, &module));
	return *INFO(PipelineShaderStageCreateInfo, PIPELINE_SHADER_STAGE_CREATE_INFO, .stage = stage_bits[stage], .module = module, .pName = "main");
}

static VkDeviceMemory allocate(VkMemoryRequirements needs, VkMemoryPropertyFlags flags) {
	VkPhysicalDeviceMemoryProperties memories;
	VkDeviceMemory memory;
	uint32_t type = 0;
	vkGetPhysicalDeviceMemoryProperties(gpu, &memories);
	while (!(needs.memoryTypeBits >> type & 1) || (memories.memoryTypes[type].propertyFlags & flags) != flags) type++;
	VK(vkAllocateMemory(device, INFO(MemoryAllocateInfo, MEMORY_ALLOCATE_INFO, .allocationSize = needs.size, .memoryTypeIndex = type), NULL, &memory));
	return memory;
}

typedef struct { VkBuffer handle; uint8_t *bytes; } buffer;

/* Makes a buffer of size bytes that starts with the data, and has zeros after it. */
static buffer make_buffer(VkBufferUsageFlags usage, size_t size, const void *data, size_t data_size) {
	buffer b;
	VkMemoryRequirements needs;
	void *bytes;
	VK(vkCreateBuffer(device, INFO(BufferCreateInfo, BUFFER_CREATE_INFO, .size = size, .usage = usage), NULL, &b.handle));
	vkGetBufferMemoryRequirements(device, b.handle, &needs);
	VkDeviceMemory memory = allocate(needs, VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT);
	VK(vkBindBufferMemory(device, b.handle, memory, 0));
	VK(vkMapMemory(device, memory, 0, size, 0, &bytes));
	b.bytes = memcpy(memset(bytes, 0, size), data, data_size < size ? data_size : size);
	return b;
}

typedef struct { VkImage handle; VkImageView view; VkBufferImageCopy whole; } image;

static image make_image(VkCommandBuffer commands, VkImageUsageFlags usage, uint32_t side) {
	const VkImageSubresourceRange all = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1};
	image i = {.whole = {.imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1}, .imageExtent = {side, side, 1}}};
	VkMemoryRequirements needs;
	VK(vkCreateImage(device, INFO(ImageCreateInfo, IMAGE_CREATE_INFO, .imageType = VK_IMAGE_TYPE_2D, .format = format,
		.extent = i.whole.imageExtent, .mipLevels = 1, .arrayLayers = 1, .samples = 1, .usage = usage), NULL, &i.handle));
	vkGetImageMemoryRequirements(device, i.handle, &needs);
	VK(vkBindImageMemory(device, i.handle, allocate(needs, 0), 0));
	VK(vkCreateImageView(device, INFO(ImageViewCreateInfo, IMAGE_VIEW_CREATE_INFO, .image = i.handle,
		.viewType = VK_IMAGE_VIEW_TYPE_2D, .format = format, .subresourceRange = all), NULL, &i.view));
	vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_TOP_OF_PIPE_BIT, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, 0, 0, NULL, 0, NULL, 1,
		INFO(ImageMemoryBarrier, IMAGE_MEMORY_BARRIER, .dstAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
			.newLayout = VK_IMAGE_LAYOUT_GENERAL, .image = i.handle, .subresourceRange = all));
	return i;
}

static void barrier(VkCommandBuffer commands) {
	vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT | VK_PIPELINE_STAGE_HOST_BIT, 0, 1,
		INFO(MemoryBarrier, MEMORY_BARRIER, .srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT, .dstAccessMask = VK_ACCESS_MEMORY_READ_BIT), 0, NULL, 0, NULL);
}

/* Makes a stage's descriptor set: each binding says which of the guest's registers it is. */
static VkDescriptorSet bind(const shc_reflection *r, int stage, VkImageView texture, VkDescriptorSetLayout *layout) {
	VkDescriptorSetLayoutBinding slots[MOST];
	VkDescriptorPoolSize sizes[] = {{VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, MOST}, {VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE, MOST}, {VK_DESCRIPTOR_TYPE_SAMPLER, MOST}};
	VkDescriptorPool pool;
	VkDescriptorSet set;
	for (uint32_t i = 0; i < r->binding_count; i++) {
		const shc_binding *b = &r->bindings[i];
		if (i == MOST || b->set != (uint32_t)stage || b->guest_register != 0 || b->count != 1) FAIL("this example binds only cb0, t0 and s0");
		slots[i] = (VkDescriptorSetLayoutBinding){b->binding, (VkDescriptorType)b->type, b->count, stage_bits[stage], NULL};
	}
	VK(vkCreateDescriptorSetLayout(device, INFO(DescriptorSetLayoutCreateInfo, DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
		.bindingCount = r->binding_count, .pBindings = slots), NULL, layout));
	VK(vkCreateDescriptorPool(device, INFO(DescriptorPoolCreateInfo, DESCRIPTOR_POOL_CREATE_INFO, .maxSets = 1, .poolSizeCount = 3, .pPoolSizes = sizes), NULL, &pool));
	VK(vkAllocateDescriptorSets(device, INFO(DescriptorSetAllocateInfo, DESCRIPTOR_SET_ALLOCATE_INFO,
		.descriptorPool = pool, .descriptorSetCount = 1, .pSetLayouts = layout), &set));

	for (uint32_t i = 0; i < r->binding_count; i++) {
		const shc_binding *b = &r->bindings[i];
		VkDescriptorBufferInfo range = {.range = VK_WHOLE_SIZE};
		VkDescriptorImageInfo picture = {.imageLayout = VK_IMAGE_LAYOUT_GENERAL};
		if (b->origin == SHC_ORIGIN_CB && b->type == VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER)
			range.buffer = make_buffer(VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT, b->min_size, constants[stage], sizeof constants[stage]).handle;
		else if (b->origin == SHC_ORIGIN_T && b->dimension == SHC_DIM_2D)
			picture.imageView = texture;
		else if (b->origin == SHC_ORIGIN_S)
			VK(vkCreateSampler(device, INFO(SamplerCreateInfo, SAMPLER_CREATE_INFO, .magFilter = VK_FILTER_NEAREST), NULL, &picture.sampler));
		else
			FAIL("this example binds only cb0, t0 and s0");
		vkUpdateDescriptorSets(device, 1, INFO(WriteDescriptorSet, WRITE_DESCRIPTOR_SET, .dstSet = set, .dstBinding = b->binding,
			.descriptorCount = 1, .descriptorType = (VkDescriptorType)b->type, .pImageInfo = &picture, .pBufferInfo = &range), 0, NULL);
	}
	return set;
}

/* Matches the vertex layout to the shader's inputs by semantic, as Direct3D does. */
static VkPipeline make_pipeline(const VkPipelineShaderStageCreateInfo stages[2], const shc_reflection *vertex, VkPipelineLayout layout) {
	VkVertexInputAttributeDescription attributes[MOST];
	VkPipeline pipeline;
	uint32_t count = 0;
	for (uint32_t i = 0; i < vertex->input_count && count < MOST; i++) {
		const shc_variable *v = &vertex->inputs[i];
		int position = strcmp(v->semantic, "POSITION") == 0;
		if (v->location >= 0)
			attributes[count++] = (VkVertexInputAttributeDescription){(uint32_t)v->location, 0,
				position ? VK_FORMAT_R32G32B32A32_SFLOAT : VK_FORMAT_R32G32_SFLOAT, position ? 0 : 4 * sizeof(float)};
	}
	VK(vkCreateGraphicsPipelines(device, VK_NULL_HANDLE, 1, INFO(GraphicsPipelineCreateInfo, GRAPHICS_PIPELINE_CREATE_INFO,
		.pNext = INFO(PipelineRenderingCreateInfo, PIPELINE_RENDERING_CREATE_INFO, .colorAttachmentCount = 1, .pColorAttachmentFormats = &format),
		.stageCount = 2, .pStages = stages, .layout = layout,
		.pVertexInputState = INFO(PipelineVertexInputStateCreateInfo, PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO,
			.vertexBindingDescriptionCount = 1, .pVertexBindingDescriptions = &(VkVertexInputBindingDescription){.stride = sizeof vertices[0]},
			.vertexAttributeDescriptionCount = count, .pVertexAttributeDescriptions = attributes),
		.pInputAssemblyState = INFO(PipelineInputAssemblyStateCreateInfo, PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO, .topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST),
		/* Direct3D's y points up, so the viewport's height is negative. */
		.pViewportState = INFO(PipelineViewportStateCreateInfo, PIPELINE_VIEWPORT_STATE_CREATE_INFO,
			.viewportCount = 1, .pViewports = &(VkViewport){0, SIZE, SIZE, -SIZE, 0, 1}, .scissorCount = 1, .pScissors = &(VkRect2D){{0, 0}, {SIZE, SIZE}}),
		.pRasterizationState = INFO(PipelineRasterizationStateCreateInfo, PIPELINE_RASTERIZATION_STATE_CREATE_INFO, .lineWidth = 1),
		.pMultisampleState = INFO(PipelineMultisampleStateCreateInfo, PIPELINE_MULTISAMPLE_STATE_CREATE_INFO, .rasterizationSamples = 1),
		.pColorBlendState = INFO(PipelineColorBlendStateCreateInfo, PIPELINE_COLOR_BLEND_STATE_CREATE_INFO,
			.attachmentCount = 1, .pAttachments = &(VkPipelineColorBlendAttachmentState){.colorWriteMask = 15})), NULL, &pipeline));
	return pipeline;
}

int main(int argc, char **argv) {
	if (argc != 5) FAIL("usage: triangle CACHE VERTEX_SHADER_ID PIXEL_SHADER_ID OUT.ppm");
	shc_device abilities = open_device();
	shc_cache cache;
	static shc_entry entries[2];
	if (shc_open(&cache, argv[1], &abilities) != SHC_OK) FAIL("%s: %s", argv[1], cache.error);
	VkPipelineShaderStageCreateInfo stages[2] = {load(&cache, argv[2], VERTEX, &entries[VERTEX]), load(&cache, argv[3], PIXEL, &entries[PIXEL])};

	VkCommandPool pool;
	VkCommandBuffer commands;
	VK(vkCreateCommandPool(device, INFO(CommandPoolCreateInfo, COMMAND_POOL_CREATE_INFO, .queueFamilyIndex = family), NULL, &pool));
	VK(vkAllocateCommandBuffers(device, INFO(CommandBufferAllocateInfo, COMMAND_BUFFER_ALLOCATE_INFO, .commandPool = pool, .commandBufferCount = 1), &commands));
	VK(vkBeginCommandBuffer(commands, INFO(CommandBufferBeginInfo, COMMAND_BUFFER_BEGIN_INFO, .flags = 0)));
	image texture = make_image(commands, VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT, 2);
	image target = make_image(commands, VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_TRANSFER_SRC_BIT, SIZE);
	buffer pixels = make_buffer(VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT, 4 * SIZE * SIZE, texels, sizeof texels);
	buffer mesh = make_buffer(VK_BUFFER_USAGE_VERTEX_BUFFER_BIT, sizeof vertices, vertices, sizeof vertices);
	vkCmdCopyBufferToImage(commands, pixels.handle, texture.handle, VK_IMAGE_LAYOUT_GENERAL, 1, &texture.whole);
	barrier(commands);

	VkDescriptorSetLayout set_layouts[2];
	VkDescriptorSet sets[2];
	VkPipelineLayout layout;
	for (int stage = VERTEX; stage <= PIXEL; stage++) sets[stage] = bind(&entries[stage].reflection, stage, texture.view, &set_layouts[stage]);
	VK(vkCreatePipelineLayout(device, INFO(PipelineLayoutCreateInfo, PIPELINE_LAYOUT_CREATE_INFO, .setLayoutCount = 2, .pSetLayouts = set_layouts), NULL, &layout));
	vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, make_pipeline(stages, &entries[VERTEX].reflection, layout));
	vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, layout, 0, 2, sets, 0, NULL);
	vkCmdBindVertexBuffers(commands, 0, 1, &mesh.handle, &(VkDeviceSize){0});
	vkCmdBeginRendering(commands, INFO(RenderingInfo, RENDERING_INFO, .renderArea = {{0, 0}, {SIZE, SIZE}}, .layerCount = 1, .colorAttachmentCount = 1,
		.pColorAttachments = INFO(RenderingAttachmentInfo, RENDERING_ATTACHMENT_INFO, .imageView = target.view,
			.imageLayout = VK_IMAGE_LAYOUT_GENERAL, .loadOp = VK_ATTACHMENT_LOAD_OP_CLEAR)));
	vkCmdDraw(commands, 3, 1, 0, 0);
	vkCmdEndRendering(commands);
	barrier(commands);
	vkCmdCopyImageToBuffer(commands, target.handle, VK_IMAGE_LAYOUT_GENERAL, pixels.handle, 1, &target.whole);
	barrier(commands);
	VK(vkEndCommandBuffer(commands));

	VkQueue queue;
	vkGetDeviceQueue(device, family, 0, &queue);
	VK(vkQueueSubmit(queue, 1, INFO(SubmitInfo, SUBMIT_INFO, .commandBufferCount = 1, .pCommandBuffers = &commands), VK_NULL_HANDLE));
	VK(vkQueueWaitIdle(queue));

	FILE *out = fopen(argv[4], "wb");
	if (!out) FAIL("%s: %s", argv[4], strerror(errno));
	fprintf(out, "P6 %d %d 255\n", SIZE, SIZE);
	for (int i = 0; i < SIZE * SIZE; i++) fwrite(pixels.bytes + 4 * i, 3, 1, out);
	shc_entry_free(&entries[VERTEX]);
	shc_entry_free(&entries[PIXEL]);
	shc_close(&cache);
	return fclose(out) != 0;
}
