// The layer's place in the Vulkan loader's chain: instances, devices, and the lookup of functions.
#include <stdlib.h>
#include <string.h>

#include "application.h"
#include "device.h"
#include "platform.h"

#ifdef _WIN32
#define EXPORT __declspec(dllexport)
#else
#define EXPORT __attribute__((visibility("default")))
#endif

enum { INTERFACE_VERSION = 2 };

typedef VkResult (*CreateInstance)(const VkInstanceCreateInfo *, const void *allocator, Dispatchable *instance);
typedef VkResult (*CreateDevice)(Dispatchable physical, const VkDeviceCreateInfo *, const void *allocator, Dispatchable *device);
typedef void (*DestroyDispatchable)(Dispatchable, const void *allocator);

struct instance {
	struct instance *next;
	void *key;
	Dispatchable handle;
	struct application application;
	GetProcAddr get_proc_addr; // this and the next belong to what lies below the layer
	Function destroy;
};

static struct instance *instances;
static struct device *devices;

static struct instance **instance_place(Dispatchable handle)
{
	struct instance **place = &instances;
	while (*place && (*place)->key != *handle)
		place = &(*place)->next;
	return place;
}

static struct device **device_place(Dispatchable handle)
{
	struct device **place = &devices;
	while (*place && (*place)->key != *handle)
		place = &(*place)->next;
	return place;
}

static struct instance *find_instance(Dispatchable handle)
{
	lock();
	struct instance *instance = *instance_place(handle);
	unlock();
	return instance;
}

struct device *find_device(Dispatchable handle)
{
	lock();
	struct device *device = *device_place(handle);
	unlock();
	return device;
}

void abandon_captures(void)
{
	for (struct device *device = devices; device; device = device->next)
		device->capture = NULL;
}

// Takes this layer's link from the loader's list, which leaves the next layer's first.
static const VkLayerLink *take_link(const void *chain, uint32_t type)
{
	VkLayerCreateInfo *info = (VkLayerCreateInfo *)find_in_chain(chain, type);
	while (info && info->function != LAYER_LINK_INFO)
		info = (VkLayerCreateInfo *)find_in_chain(info->base.pNext, type);
	if (!info)
		return NULL;
	const VkLayerLink *link = info->pLayerInfo;
	info->pLayerInfo = link->pNext;
	return link;
}

static VkResult create_instance(const VkInstanceCreateInfo *info, const void *allocator, Dispatchable *handle)
{
	const VkLayerLink *link = take_link(info->base.pNext, STYPE_LoaderInstanceCreateInfo);
	if (!link)
		return VK_ERROR_INITIALIZATION_FAILED;
	struct instance *instance = calloc(1, sizeof *instance);
	if (!instance)
		return VK_ERROR_OUT_OF_HOST_MEMORY;
	instance->get_proc_addr = link->pfnNextGetInstanceProcAddr;
	VkResult result = ((CreateInstance)instance->get_proc_addr(NULL, "vkCreateInstance"))(info, allocator, handle);
	if (result != VK_SUCCESS) {
		free(instance);
		return result;
	}
	instance->handle = *handle;
	instance->key = **handle;
	instance->destroy = instance->get_proc_addr(*handle, "vkDestroyInstance");
	remember_application(&instance->application, info->pApplicationInfo);

	lock();
	instance->next = instances;
	instances = instance;
	unlock();
	return result;
}

static void destroy_instance(Dispatchable handle, const void *allocator)
{
	if (!handle)
		return;
	lock();
	struct instance **place = instance_place(handle);
	struct instance *instance = *place;
	*place = instance->next;
	unlock();
	((DestroyDispatchable)instance->destroy)(handle, allocator);
	free(instance);
}

static VkResult create_device(Dispatchable physical, const VkDeviceCreateInfo *info, const void *allocator, Dispatchable *handle)
{
	const struct instance *instance = find_instance(physical);
	const VkLayerLink *link = take_link(info->base.pNext, STYPE_LoaderDeviceCreateInfo);
	if (!instance || !link)
		return VK_ERROR_INITIALIZATION_FAILED;
	struct device *device = calloc(1, sizeof *device);
	if (!device)
		return VK_ERROR_OUT_OF_HOST_MEMORY;
	device->get_proc_addr = link->pfnNextGetDeviceProcAddr;
	VkResult result = ((CreateDevice)link->pfnNextGetInstanceProcAddr(instance->handle, "vkCreateDevice"))(physical, info, allocator, handle);
	if (result != VK_SUCCESS) {
		free(device);
		return result;
	}
	device->key = **handle;
	device->destroy = device->get_proc_addr(*handle, "vkDestroyDevice");
	for (size_t call = 0; call < CALL_COUNT; call++)
		device->calls[call] = device->get_proc_addr(*handle, hooks[call].name);
	const VkFeatures *blending = find_in_chain(info->base.pNext, STYPE_PhysicalDeviceBlendOperationAdvancedFeaturesEXT);
	device->coherent_advanced_blending = blending && blending->enabled[0];
	device->capture = start_capture(&instance->application, info);

	lock();
	device->next = devices;
	devices = device;
	unlock();
	return result;
}

static void destroy_device(Dispatchable handle, const void *allocator)
{
	if (!handle)
		return;
	lock();
	struct device **place = device_place(handle);
	struct device *device = *place;
	*place = device->next;
	unlock();
	if (device->capture)
		capture_close(device->capture);
	((DestroyDispatchable)device->destroy)(handle, allocator);
	free(device);
}

static Function get_device_proc_addr(Dispatchable handle, const char *name)
{
	if (strcmp(name, "vkGetDeviceProcAddr") == 0)
		return (Function)get_device_proc_addr;
	if (strcmp(name, "vkDestroyDevice") == 0)
		return (Function)destroy_device;
	const struct device *device = find_device(handle);
	if (!device)
		return NULL;
	for (size_t call = 0; device->capture && call < CALL_COUNT; call++)
		if (device->calls[call] && strcmp(name, hooks[call].name) == 0)
			return hooks[call].function;
	return device->get_proc_addr(handle, name);
}

static Function get_instance_proc_addr(Dispatchable handle, const char *name)
{
	static const struct hook own[] = {
		{"vkGetInstanceProcAddr", (Function)get_instance_proc_addr},
		{"vkCreateInstance", (Function)create_instance},
		{"vkDestroyInstance", (Function)destroy_instance},
		{"vkCreateDevice", (Function)create_device},
		{"vkGetDeviceProcAddr", (Function)get_device_proc_addr},
	};
	for (size_t i = 0; i < sizeof own / sizeof *own; i++)
		if (strcmp(name, own[i].name) == 0)
			return own[i].function;
	const struct instance *instance = handle ? find_instance(handle) : NULL;
	return instance ? instance->get_proc_addr(handle, name) : NULL;
}

EXPORT VkResult vkNegotiateLoaderLayerInterfaceVersion(VkNegotiateLayerInterface *offer)
{
	if (offer->loaderLayerInterfaceVersion < INTERFACE_VERSION)
		return VK_ERROR_INITIALIZATION_FAILED;
	offer->loaderLayerInterfaceVersion = INTERFACE_VERSION;
	offer->pfnGetInstanceProcAddr = get_instance_proc_addr;
	offer->pfnGetDeviceProcAddr = get_device_proc_addr;
	offer->pfnGetPhysicalDeviceProcAddr = NULL;
	return VK_SUCCESS;
}
