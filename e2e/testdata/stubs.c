// RADV's null device has a real compiler and a real disk cache, but no memory and no queue. These
// stubs stand in for all that needs those, so that a program runs on it and draws nothing. Modules,
// samplers, layouts, render passes and pipelines still go to the driver. Nothing is ever freed.
#include <stdlib.h>

#include "probe.h"

// Most stubs read no argument. The caller cleans up the stack, so one function serves for all.
static VkResult succeed(void) { return VK_SUCCESS; }

// Every handle points to one of these.
struct object {
	void *dispatch_table; // the loader writes this in a command buffer
	VkDeviceSize size;
	char bytes[];
};

static void *new_object(VkDeviceSize size, size_t room)
{
	struct object *object = calloc(1, sizeof *object + room);
	object->size = size;
	return object;
}

static VkResult create(VkDevice, const void *, const void *, void **handle)
{
	*handle = new_object(1, 0);
	return VK_SUCCESS;
}

static VkResult create_buffer(VkDevice, const VkBufferCreateInfo *info, const void *, VkBuffer *buffer)
{
	*buffer = new_object(info->size, 0);
	return VK_SUCCESS;
}

static VkResult allocate_memory(VkDevice, const VkMemoryAllocateInfo *info, const void *, VkDeviceMemory *memory)
{
	*memory = new_object(info->allocationSize, info->allocationSize);
	return VK_SUCCESS;
}

static VkResult allocate_sets(VkDevice, const VkDescriptorSetAllocateInfo *info, VkDescriptorSet *sets)
{
	for (uint32_t i = 0; i < info->descriptorSetCount; i++)
		sets[i] = new_object(0, 0);
	return VK_SUCCESS;
}

static VkResult allocate_commands(VkDevice, const VkCommandBufferAllocateInfo *info, VkCommandBuffer *buffers)
{
	for (uint32_t i = 0; i < info->commandBufferCount; i++)
		buffers[i] = new_object(0, 0);
	return VK_SUCCESS;
}

static VkResult map_memory(VkDevice, struct object *memory, VkDeviceSize offset, VkDeviceSize, VkMemoryMapFlags, void **address)
{
	*address = memory->bytes + offset;
	return VK_SUCCESS;
}

static void get_needs(VkDevice, const struct object *resource, VkMemoryRequirements *needs)
{
	*needs = (VkMemoryRequirements){.size = resource->size, .alignment = 16, .memoryTypeBits = 1};
}

// An image's question has the same layout as a buffer's.
static void get_needs2(VkDevice device, const VkBufferMemoryRequirementsInfo2 *question, VkMemoryRequirements2 *needs)
{
	get_needs(device, (const struct object *)question->buffer, &needs->memoryRequirements);
}

static void get_memory(VkPhysicalDevice, VkPhysicalDeviceMemoryProperties *memory)
{
	*memory = (VkPhysicalDeviceMemoryProperties){
		.memoryTypeCount = 1,
		.memoryTypes[0].propertyFlags = VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT | VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT |
			VK_MEMORY_PROPERTY_HOST_COHERENT_BIT | VK_MEMORY_PROPERTY_HOST_CACHED_BIT,
		.memoryHeapCount = 1,
		.memoryHeaps[0] = {4ull << 30, VK_MEMORY_HEAP_DEVICE_LOCAL_BIT},
	};
}

static void get_memory2(VkPhysicalDevice physical, VkPhysicalDeviceMemoryProperties2 *memory) { get_memory(physical, &memory->memoryProperties); }

PFN_vkVoidFunction find_stub(const char *name)
{
	static const struct hook answers[] = {
		HOOK(vkCreateBuffer, create_buffer),
		HOOK(vkAllocateMemory, allocate_memory),
		HOOK(vkAllocateDescriptorSets, allocate_sets),
		HOOK(vkAllocateCommandBuffers, allocate_commands),
		HOOK(vkMapMemory, map_memory),
		HOOK(vkGetBufferMemoryRequirements, get_needs),
		HOOK(vkGetImageMemoryRequirements, get_needs),
		HOOK(vkGetBufferMemoryRequirements2, get_needs2),
		HOOK(vkGetImageMemoryRequirements2, get_needs2),
		HOOK(vkGetPhysicalDeviceMemoryProperties, get_memory),
		HOOK(vkGetPhysicalDeviceMemoryProperties2, get_memory2),
		{0},
	};
	// A call is stubbed if its name has one of these, unless it only asks what the hardware can do.
	static const char *const subjects[] = {
		"vkCmd", "vkQueue", "WaitIdle", "Memory", "Buffer", "Image", "Framebuffer", "Pool", "DescriptorSets", "Fence", "Semaphore", NULL,
	};
	PFN_vkVoidFunction answer = find_hook(answers, name);
	if (answer || strstr(name, "PhysicalDevice"))
		return answer;
	for (const char *const *subject = subjects; *subject; subject++)
		if (strstr(name, *subject))
			return strstr(name, "vkCreate") ? (PFN_vkVoidFunction)create : (PFN_vkVoidFunction)succeed;
	return NULL;
}
