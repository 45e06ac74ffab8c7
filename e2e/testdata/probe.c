// A Vulkan layer that times a program, for one instance and one device at a time.
//
// The file that PROBE_LOG names gets a line for each call that makes pipelines and for each frame that
// is presented: "pipelines" or "frame", then the nanoseconds that it took by the clock and of CPU time.
// With PROBE_STUBS set, the calls in stubs.c never reach the driver.
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <vulkan/vk_layer.h>

#include "probe.h"

static FILE *log_file;
static VkInstance instance;
static PFN_vkGetInstanceProcAddr next_instance_function;
static PFN_vkGetDeviceProcAddr next_device_function;

#define NEXT(device, name) ((PFN_##name)next_device_function(device, #name))

static long long nanoseconds(clockid_t clock)
{
	struct timespec time;
	clock_gettime(clock, &time);
	return time.tv_sec * 1000000000LL + time.tv_nsec;
}

struct stopwatch {
	clockid_t cpu_clock;
	long long wall, cpu;
};

static struct stopwatch start(clockid_t cpu_clock) { return (struct stopwatch){cpu_clock, nanoseconds(CLOCK_MONOTONIC), nanoseconds(cpu_clock)}; }

static void report(const char *what, struct stopwatch began)
{
	struct stopwatch now = start(began.cpu_clock);
	fprintf(log_file, "%s %lld %lld\n", what, now.wall - began.wall, now.cpu - began.cpu);
	fflush(log_file);
}

static VkResult create_graphics_pipelines(VkDevice device, VkPipelineCache cache, uint32_t count, const VkGraphicsPipelineCreateInfo *infos,
	const VkAllocationCallbacks *allocator, VkPipeline *pipelines)
{
	PFN_vkCreateGraphicsPipelines create = NEXT(device, vkCreateGraphicsPipelines);
	struct stopwatch began = start(CLOCK_THREAD_CPUTIME_ID);
	VkResult result = create(device, cache, count, infos, allocator, pipelines);
	report("pipelines", began);
	return result;
}

// A frame lasts from one present to the next, and its CPU time is that of all the program's threads.
static struct stopwatch frame;
static PFN_vkQueuePresentKHR next_present;

static VkResult present(VkQueue queue, const VkPresentInfoKHR *info)
{
	report("frame", frame);
	frame = start(CLOCK_PROCESS_CPUTIME_ID);
	return next_present(queue, info);
}

// The loader's links have one layout for instances and another for devices, but both start alike.
static void *find_link(const void *chain, VkStructureType type)
{
	const VkLayerInstanceCreateInfo *link = chain;
	while (link->sType != type || link->function != VK_LAYER_LINK_INFO)
		link = link->pNext;
	return (void *)link;
}

static VkResult create_instance(const VkInstanceCreateInfo *info, const VkAllocationCallbacks *allocator, VkInstance *made)
{
	log_file = log_file ? log_file : fopen(getenv("PROBE_LOG"), "a");
	if (!log_file)
		return VK_ERROR_INITIALIZATION_FAILED;
	VkLayerInstanceCreateInfo *link = find_link(info->pNext, VK_STRUCTURE_TYPE_LOADER_INSTANCE_CREATE_INFO);
	next_instance_function = link->u.pLayerInfo->pfnNextGetInstanceProcAddr;
	link->u.pLayerInfo = link->u.pLayerInfo->pNext;
	VkResult result = ((PFN_vkCreateInstance)next_instance_function(NULL, "vkCreateInstance"))(info, allocator, made);
	instance = *made;
	return result;
}

static VkResult create_device(VkPhysicalDevice physical, const VkDeviceCreateInfo *info, const VkAllocationCallbacks *allocator, VkDevice *made)
{
	VkLayerDeviceCreateInfo *link = find_link(info->pNext, VK_STRUCTURE_TYPE_LOADER_DEVICE_CREATE_INFO);
	const VkLayerDeviceLink *below = link->u.pLayerInfo;
	link->u.pLayerInfo = below->pNext;
	next_device_function = below->pfnNextGetDeviceProcAddr;
	VkResult result = ((PFN_vkCreateDevice)below->pfnNextGetInstanceProcAddr(instance, "vkCreateDevice"))(physical, info, allocator, made);
	if (result == VK_SUCCESS)
		next_present = NEXT(*made, vkQueuePresentKHR);
	frame = start(CLOCK_PROCESS_CPUTIME_ID);
	return result;
}

// Replaces a function only if the layers below have it, since programs ask in order to find out.
static PFN_vkVoidFunction replace(const struct hook *hooks, const char *name, PFN_vkVoidFunction below)
{
	PFN_vkVoidFunction own = find_hook(hooks, name);
	if (!own && getenv("PROBE_STUBS"))
		own = find_stub(name);
	return own && below ? own : below;
}

PFN_vkVoidFunction probe_device_function(VkDevice device, const char *name)
{
	static const struct hook hooks[] = {
		HOOK(vkGetDeviceProcAddr, probe_device_function),
		HOOK(vkCreateGraphicsPipelines, create_graphics_pipelines),
		HOOK(vkQueuePresentKHR, present),
		{0},
	};
	return replace(hooks, name, next_device_function(device, name));
}

PFN_vkVoidFunction probe_instance_function(VkInstance handle, const char *name)
{
	static const struct hook hooks[] = {
		HOOK(vkGetInstanceProcAddr, probe_instance_function),
		HOOK(vkCreateDevice, create_device),
		{0},
	};
	if (strcmp(name, "vkCreateInstance") == 0)
		return (PFN_vkVoidFunction)create_instance;
	return next_instance_function ? replace(hooks, name, next_instance_function(handle, name)) : NULL;
}
