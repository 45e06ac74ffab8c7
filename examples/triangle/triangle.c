/* Draws a textured triangle with two shaders from a cache file, binding from their reflection
 * alone, and writes the picture as a PPM. `make triangle` builds and runs it.
 *
 *     triangle CACHE VERTEX_SHADER PIXEL_SHADER OUT.ppm [PLAY_LOG]
 *
 * The shaders are the guest's own, as files: DXBC, or for the pixel shader also PS4 code. They
 * give the ids to look up, and go in the play log if they miss. The Vulkan objects here live
 * until the process ends. */
#include <vulkan/vulkan.h>
#define SHADERCACHE_IMPLEMENTATION
#include "shadercache.h"

#include "ps4.h"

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
static uint32_t family, robustness;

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

	VkPhysicalDeviceVulkan13Features *newest = INFO(PhysicalDeviceVulkan13Features, PHYSICAL_DEVICE_VULKAN_1_3_FEATURES, .pNext = NULL);
	VkPhysicalDeviceFeatures2 *features = INFO(PhysicalDeviceFeatures2, PHYSICAL_DEVICE_FEATURES_2,
		.pNext = INFO(PhysicalDeviceVulkan11Features, PHYSICAL_DEVICE_VULKAN_1_1_FEATURES,
		.pNext = INFO(PhysicalDeviceVulkan12Features, PHYSICAL_DEVICE_VULKAN_1_2_FEATURES, .pNext = newest)));
	VkPhysicalDeviceProperties2 *properties = INFO(PhysicalDeviceProperties2, PHYSICAL_DEVICE_PROPERTIES_2,
		.pNext = INFO(PhysicalDeviceVulkan11Properties, PHYSICAL_DEVICE_VULKAN_1_1_PROPERTIES,
		.pNext = INFO(PhysicalDeviceVulkan12Properties, PHYSICAL_DEVICE_VULKAN_1_2_PROPERTIES, .pNext = NULL)));
	vkGetPhysicalDeviceFeatures2(gpu, features);
	vkGetPhysicalDeviceProperties2(gpu, properties);
	robustness = (features->features.robustBufferAccess ? SHC_ROBUST_BUFFER_ACCESS : 0) | (newest->robustImageAccess ? SHC_ROBUST_IMAGE_ACCESS : 0);
	VK(vkCreateDevice(gpu, INFO(DeviceCreateInfo, DEVICE_CREATE_INFO, .pNext = features, .queueCreateInfoCount = 1,
		.pQueueCreateInfos = INFO(DeviceQueueCreateInfo, DEVICE_QUEUE_CREATE_INFO, .queueFamilyIndex = family, .queueCount = 1,
			.pQueuePriorities = &(float){1})), NULL, &device));
	shc_device abilities = {.vulkan = 3, .features = shc_vulkan_features(features) | shc_vulkan_features(properties)};
	abilities.more_features = shc_vulkan_more_features(features) | shc_vulkan_more_features(properties);
	shc_vulkan_limits(&abilities, properties);
	return abilities;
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

static VkDescriptorSetLayout make_set_layout(const shc_reflection *r, int stage) {
	VkDescriptorSetLayoutBinding slots[MOST];
	VkDescriptorSetLayout layout;
	for (uint32_t i = 0; i < r->binding_count; i++)
		slots[i] = (VkDescriptorSetLayoutBinding){r->bindings[i].binding, (VkDescriptorType)r->bindings[i].type, r->bindings[i].count, stage_bits[stage], NULL};
	VK(vkCreateDescriptorSetLayout(device, INFO(DescriptorSetLayoutCreateInfo, DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
		.bindingCount = r->binding_count, .pBindings = slots), NULL, &layout));
	return layout;
}

/* Makes a stage's descriptor set: each binding says which of the guest's resources it is. */
static VkDescriptorSet bind(const shc_entry *entry, int stage, VkImageView texture, VkDescriptorSetLayout layout) {
	VkDescriptorPoolSize sizes[] = {{VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, MOST}, {VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, MOST},
		{VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE, MOST}, {VK_DESCRIPTOR_TYPE_SAMPLER, MOST}};
	VkDescriptorPool pool;
	VkDescriptorSet set;
	VK(vkCreateDescriptorPool(device, INFO(DescriptorPoolCreateInfo, DESCRIPTOR_POOL_CREATE_INFO, .maxSets = 1, .poolSizeCount = 4, .pPoolSizes = sizes), NULL, &pool));
	VK(vkAllocateDescriptorSets(device, INFO(DescriptorSetAllocateInfo, DESCRIPTOR_SET_ALLOCATE_INFO,
		.descriptorPool = pool, .descriptorSetCount = 1, .pSetLayouts = &layout), &set));

	for (uint32_t i = 0; i < entry->reflection.binding_count; i++) {
		const shc_binding *b = &entry->reflection.bindings[i];
		const VkBufferUsageFlags usage = VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT | VK_BUFFER_USAGE_STORAGE_BUFFER_BIT;
		VkDescriptorBufferInfo range = {.range = VK_WHOLE_SIZE};
		VkDescriptorImageInfo picture = {.imageLayout = VK_IMAGE_LAYOUT_GENERAL};
		uint32_t words[8];
		uint64_t address, size;
		if (b->count != 1 || (b->origin < SHC_ORIGIN_GUEST_BUFFER && b->guest_register != 0)) {
			FAIL("this example binds only cb0, t0 and s0");
		} else if (b->origin == SHC_ORIGIN_CB) {
			range.buffer = make_buffer(usage, b->min_size, constants[stage], sizeof constants[stage]).handle;
		} else if (b->origin == SHC_ORIGIN_GUEST_BUFFER) {
			shc_descriptor(entry, b->guest_register, words);
			shc_buffer_range(entry->reflection.isa, words, &address, &size);
			if (address != PS4_TINT) FAIL("the V# is not the tint's");
			range.buffer = make_buffer(usage, size, constants[stage], sizeof constants[stage]).handle;
		} else if (b->origin == SHC_ORIGIN_FLAT_TABLE) {
			buffer table = make_buffer(usage, shc_fill_table(entry, NULL, NULL), "", 0);
			shc_fill_table(entry, NULL, (uint32_t *)(void *)table.bytes);
			range.buffer = table.handle;
		} else if (b->type == VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE && b->dimension == SHC_DIM_2D) {
			picture.imageView = texture;
		} else if (b->type == VK_DESCRIPTOR_TYPE_SAMPLER) {
			VK(vkCreateSampler(device, INFO(SamplerCreateInfo, SAMPLER_CREATE_INFO, .magFilter = VK_FILTER_NEAREST), NULL, &picture.sampler));
		} else {
			FAIL("this example binds only constants, a 2D texture and a sampler");
		}
		vkUpdateDescriptorSets(device, 1, INFO(WriteDescriptorSet, WRITE_DESCRIPTOR_SET, .dstSet = set, .dstBinding = b->binding,
			.descriptorCount = 1, .descriptorType = (VkDescriptorType)b->type, .pImageInfo = &picture, .pBufferInfo = &range), 0, NULL);
	}
	return set;
}

/* Describes the draw's pipeline. The vertex layout meets the shader's inputs by semantic, as in Direct3D. */
static shc_pipeline describe(const shc_query queries[2], const shc_reflection *vertex) {
	shc_pipeline p = {
		.robustness = robustness, .layout.sets = 2, .stage_count = 2,
		.vertex_binding_count = 1, .vertex_bindings = {{.stride = sizeof vertices[0]}},
		.target_count = 1, .targets = {{.format = format, .write_mask = 15}},
		.fixed = {.topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST, .viewports = 1, .samples = 1, .line_width = 0x3F800000 /* 1.0f */},
	};
	for (int stage = VERTEX; stage <= PIXEL; stage++) {
		p.stages[stage].stage = queries[stage].stage;
		memcpy(p.stages[stage].shader, queries[stage].shader, 32);
	}
	for (uint32_t i = 0; i < vertex->input_count && p.attribute_count < SHC_MAX_ATTRIBUTES; i++) {
		const shc_variable *v = &vertex->inputs[i];
		int position = strcmp(v->semantic, "POSITION") == 0;
		if (v->location >= 0)
			p.attributes[p.attribute_count++] = (shc_attribute){(uint32_t)v->location, 0,
				position ? VK_FORMAT_R32G32B32A32_SFLOAT : VK_FORMAT_R32G32_SFLOAT, position ? 0 : 4 * sizeof(float)};
	}
	return p;
}

typedef struct { VkPipeline handle; VkPipelineLayout layout; VkDescriptorSetLayout sets[2]; } pipeline;

/* Builds a pipeline from the few fields that this example uses. An emulator reads them all. */
static pipeline build(const shc_pipeline *p, const shc_entry entries[2], VkPipelineCache driver_cache) {
	static shc_decoder decoder;
	pipeline built;
	VkPipelineShaderStageCreateInfo stages[2];
	VkVertexInputAttributeDescription attributes[SHC_MAX_ATTRIBUTES];
	for (int stage = VERTEX; stage <= PIXEL; stage++) {
		stages[stage] = *INFO(PipelineShaderStageCreateInfo, PIPELINE_SHADER_STAGE_CREATE_INFO, .stage = stage_bits[stage], .pName = "main");
		if (entries[stage].reflection.binding_count > MOST || shc_decode(&decoder, &entries[stage]) != SHC_OK) FAIL("a module cannot be used");
		if (stage > VERTEX && shc_link_stage(&decoder, &entries[stage - 1].reflection, &entries[stage].reflection) != SHC_OK) FAIL("the stages cannot be linked");
		VK(vkCreateShaderModule(device, INFO(ShaderModuleCreateInfo, SHADER_MODULE_CREATE_INFO,
			.pCode = decoder.spirv, .codeSize = decoder.spirv_size), NULL, &stages[stage].module));
		built.sets[stage] = make_set_layout(&entries[stage].reflection, stage);
	}
	for (uint32_t i = 0; i < p->attribute_count; i++)
		attributes[i] = (VkVertexInputAttributeDescription){p->attributes[i].location, 0, (VkFormat)p->attributes[i].format, p->attributes[i].offset};
	VK(vkCreatePipelineLayout(device, INFO(PipelineLayoutCreateInfo, PIPELINE_LAYOUT_CREATE_INFO, .setLayoutCount = 2, .pSetLayouts = built.sets), NULL, &built.layout));
	VK(vkCreateGraphicsPipelines(device, driver_cache, 1, INFO(GraphicsPipelineCreateInfo, GRAPHICS_PIPELINE_CREATE_INFO,
		.pNext = INFO(PipelineRenderingCreateInfo, PIPELINE_RENDERING_CREATE_INFO, .colorAttachmentCount = 1, .pColorAttachmentFormats = &(VkFormat){p->targets[0].format}),
		.stageCount = 2, .pStages = stages, .layout = built.layout,
		.pVertexInputState = INFO(PipelineVertexInputStateCreateInfo, PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO,
			.vertexBindingDescriptionCount = 1, .pVertexBindingDescriptions = &(VkVertexInputBindingDescription){.stride = p->vertex_bindings[0].stride},
			.vertexAttributeDescriptionCount = p->attribute_count, .pVertexAttributeDescriptions = attributes),
		.pInputAssemblyState = INFO(PipelineInputAssemblyStateCreateInfo, PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO, .topology = (VkPrimitiveTopology)p->fixed.topology),
		.pViewportState = INFO(PipelineViewportStateCreateInfo, PIPELINE_VIEWPORT_STATE_CREATE_INFO, .viewportCount = 1, .scissorCount = 1),
		.pDynamicState = INFO(PipelineDynamicStateCreateInfo, PIPELINE_DYNAMIC_STATE_CREATE_INFO,
			.dynamicStateCount = 2, .pDynamicStates = (VkDynamicState[]){VK_DYNAMIC_STATE_VIEWPORT, VK_DYNAMIC_STATE_SCISSOR}),
		.pRasterizationState = INFO(PipelineRasterizationStateCreateInfo, PIPELINE_RASTERIZATION_STATE_CREATE_INFO, .lineWidth = 1),
		.pMultisampleState = INFO(PipelineMultisampleStateCreateInfo, PIPELINE_MULTISAMPLE_STATE_CREATE_INFO, .rasterizationSamples = 1),
		.pColorBlendState = INFO(PipelineColorBlendStateCreateInfo, PIPELINE_COLOR_BLEND_STATE_CREATE_INFO,
			.attachmentCount = 1, .pAttachments = &(VkPipelineColorBlendAttachmentState){.colorWriteMask = p->targets[0].write_mask})), NULL, &built.handle));
	return built;
}

/* Has the driver compile what earlier players used. An emulator does this on other threads. */
static void build_ahead(const shc_cache *cache, VkPipelineCache driver_cache) {
	static shc_entry entries[2];
	shc_pipeline p;
	shc_status status;
	int count = 0;
	for (size_t position = 0; (status = shc_next_pipeline(cache, 0, &position, &p)) != SHC_NOT_FOUND;) {
		if (status != SHC_OK || p.stage_count != 2 || p.stages[PIXEL].stage != SHC_STAGE_PIXEL || p.vertex_binding_count != 1 || p.target_count != 1) continue;
		if (shc_lookup_stage(cache, &p.stages[VERTEX], &entries[VERTEX]) || shc_lookup_stage(cache, &p.stages[PIXEL], &entries[PIXEL])) continue;
		build(&p, entries, driver_cache);
		count++;
	}
	printf("built %d of %zu pipelines ahead\n", count, cache->pipeline_count);
}

/* Looks up the shader in a file, as when the game draws with it. Returns 0 after logging a miss. */
static int look_up(const shc_cache *cache, shc_log *log, const char *path, shc_query *query, shc_entry *entry) {
	static uint8_t code[1 << 20];
	FILE *file = fopen(path, "rb");
	if (!file) FAIL("%s: %s", path, strerror(errno));
	size_t size = fread(code, 1, sizeof code, file);
	fclose(file);
	shc_shader_id(code, size, query->shader);
	if (memcmp(code, "DXBC", 4) != 0) query->isa = SHC_ISA_GCN, query->live = &ps4_draw;
	shc_status status = shc_lookup(cache, query, entry);
	if (status == SHC_OK) return 1;
	shc_log_miss(log, cache, query, code, size);
	fprintf(stderr, "%s: %s\n", path, shc_status_text(status));
	return 0;
}

int main(int argc, char **argv) {
	if (argc != 5 && argc != 6) FAIL("usage: triangle CACHE VERTEX_SHADER PIXEL_SHADER OUT.ppm [PLAY_LOG]");
	shc_device abilities = open_device();
	shc_cache cache;
	shc_log *log = NULL;
	VkPipelineCache driver_cache;
	if (shc_open(&cache, argv[1], &abilities) != SHC_OK) FAIL("%s: %s", argv[1], cache.error);
	if (argc == 6 && shc_log_open(&log, argv[5], NULL) != SHC_OK) FAIL("%s cannot be opened as a play log", argv[5]);
	VK(vkCreatePipelineCache(device, INFO(PipelineCacheCreateInfo, PIPELINE_CACHE_CREATE_INFO, .flags = 0), NULL, &driver_cache));
	build_ahead(&cache, driver_cache);

	static shc_entry entries[2];
	shc_query queries[2] = {{.stage = SHC_STAGE_VERTEX}, {.stage = SHC_STAGE_PIXEL}};
	int hits = 0;
	for (int stage = VERTEX; stage <= PIXEL; stage++) hits += look_up(&cache, log, argv[2 + stage], &queries[stage], &entries[stage]);
	shc_pipeline description = describe(queries, &entries[VERTEX].reflection);
	shc_log_pipeline(log, &cache, &description, (const shc_live *[]){queries[VERTEX].live, queries[PIXEL].live});
	/* An emulator flushes on another thread as it goes, and translates what missed by itself. */
	if (shc_log_close(log) != SHC_OK) FAIL("%s cannot be written", argv[5]);
	if (hits < 2) return 1;
	pipeline built = build(&description, entries, driver_cache);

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

	VkDescriptorSet sets[2];
	for (int stage = VERTEX; stage <= PIXEL; stage++) sets[stage] = bind(&entries[stage], stage, texture.view, built.sets[stage]);
	vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, built.handle);
	vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, built.layout, 0, 2, sets, 0, NULL);
	vkCmdSetViewport(commands, 0, 1, &(VkViewport){0, SIZE, SIZE, -SIZE, 0, 1}); /* Direct3D's y points up */
	vkCmdSetScissor(commands, 0, 1, &(VkRect2D){{0, 0}, {SIZE, SIZE}});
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
