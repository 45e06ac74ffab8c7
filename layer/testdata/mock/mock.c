#include "mock.h"

#include <stdatomic.h>
#include <string.h>
#include <vulkan/vk_layer.h>

_Thread_local VkDevice device;
_Thread_local uint64_t forced_handle;
_Thread_local uint32_t failing_pipelines;
_Thread_local VkResult failure;

static VkNegotiateLayerInterface layer = {LAYER_NEGOTIATE_INTERFACE_STRUCT, .loaderLayerInterfaceVersion = 2};

struct dispatchable {
	void *key;
	VkInstance instance; // of a device
};

static void *new_dispatchable(void)
{
	struct dispatchable *object = calloc(1, sizeof *object);
	object->key = object;
	return object;
}

static VkResult create_instance(const void *, const void *, void **instance)
{
	*instance = new_dispatchable();
	return VK_SUCCESS;
}

static VkResult create_device(void *, const void *, const void *, void **made)
{
	*made = new_dispatchable();
	return VK_SUCCESS;
}

static void destroy_dispatchable(void *object, const void *) { free(object); }

static uint64_t new_handle(void)
{
	static atomic_ullong last = 1000;
	return forced_handle ? forced_handle : ++last;
}

static VkResult create(void *, const void *, const void *, uint64_t *handle)
{
	if (!failure)
		*handle = new_handle();
	return failure;
}

static VkResult create_pipelines(void *, uint64_t, uint32_t count, const void *, const void *, uint64_t *handles)
{
	for (uint32_t i = 0; i < count; i++)
		handles[i] = failing_pipelines >> i & 1 ? 0 : new_handle();
	return failure;
}

static void destroy(void *, uint64_t, const void *) {}

static void identify_module(void *, uint64_t module, VkShaderModuleIdentifierEXT *id)
{
	id->identifierSize = sizeof module;
	memcpy(id->identifier, &module, sizeof module);
}

static void identify_code(void *, const VkShaderModuleCreateInfo *info, VkShaderModuleIdentifierEXT *id)
{
	id->identifierSize = 20;
	memcpy(id->identifier, info->pCode, id->identifierSize);
}

static PFN_vkVoidFunction driver_function(void *, const char *name)
{
	static const struct {
		const char *prefix;
		void *function;
	} functions[] = {
		{"vkCreateInstance", create_instance},
		{"vkDestroyInstance", destroy_dispatchable},
		{"vkCreateDevice", create_device},
		{"vkDestroyDevice", destroy_dispatchable},
		{"vkCreateGraphicsPipelines", create_pipelines},
		{"vkCreateComputePipelines", create_pipelines},
		{"vkGetShaderModuleIdentifierEXT", identify_module},
		{"vkGetShaderModuleCreateInfoIdentifierEXT", identify_code},
		{"vkCreateRenderPass2KHR", NULL},
		{"vkCreate", create},
		{"vkDestroy", destroy},
	};
	for (size_t i = 0; i < COUNT(functions); i++)
		if (strncmp(name, functions[i].prefix, strlen(functions[i].prefix)) == 0)
			return functions[i].function;
	return NULL;
}

PFN_vkVoidFunction layer_function(const char *name) { return layer.pfnGetDeviceProcAddr(device, name); }

VkResult vkNegotiateLoaderLayerInterfaceVersion(VkNegotiateLayerInterface *);

void open_device(const VkApplicationInfo *application, const VkDeviceCreateInfo *given)
{
	if (!layer.pfnGetInstanceProcAddr)
		CHECK(vkNegotiateLoaderLayerInterfaceVersion(&layer) == VK_SUCCESS);

	VkLayerInstanceLink instance_link = {.pfnNextGetInstanceProcAddr = (PFN_vkGetInstanceProcAddr)driver_function};
	VkLayerInstanceCreateInfo links = {TYPE(LOADER_INSTANCE_CREATE_INFO), .function = VK_LAYER_LINK_INFO, .u.pLayerInfo = &instance_link};
	VkLayerInstanceCreateInfo callback = {TYPE(LOADER_INSTANCE_CREATE_INFO), &links, VK_LOADER_DATA_CALLBACK};
	VkInstanceCreateInfo instance_info = {TYPE(INSTANCE_CREATE_INFO), &callback, .pApplicationInfo = application};
	VkInstance instance;
	CHECK(((PFN_vkCreateInstance)layer.pfnGetInstanceProcAddr(NULL, "vkCreateInstance"))(&instance_info, NULL, &instance) == VK_SUCCESS);
	CHECK(links.u.pLayerInfo == NULL);

	VkDeviceCreateInfo info = given ? *given : (VkDeviceCreateInfo){TYPE(DEVICE_CREATE_INFO)};
	VkLayerDeviceLink device_link = {NULL, (PFN_vkGetInstanceProcAddr)driver_function, (PFN_vkGetDeviceProcAddr)driver_function};
	VkLayerDeviceCreateInfo device_links = {TYPE(LOADER_DEVICE_CREATE_INFO), info.pNext, VK_LAYER_LINK_INFO, .u.pLayerInfo = &device_link};
	info.pNext = &device_links;
	struct dispatchable physical = {.key = instance};
	CHECK(((PFN_vkCreateDevice)layer.pfnGetInstanceProcAddr(instance, "vkCreateDevice"))((VkPhysicalDevice)&physical, &info, NULL, &device) == VK_SUCCESS);
	((struct dispatchable *)device)->instance = instance;
	CHECK(layer_function("vkCreateRenderPass2KHR") == NULL); // the layer offers only what the driver has
}

void close_device(void)
{
	VkInstance instance = ((struct dispatchable *)device)->instance;
	VK(DestroyDevice, NULL);
	((PFN_vkDestroyInstance)layer.pfnGetInstanceProcAddr(instance, "vkDestroyInstance"))(instance, NULL);
	device = NULL;
}
