// The parts of Vulkan and of its loader's interface that the layer uses, beside the generated create-infos.
#ifndef VULKAN_H
#define VULKAN_H

#include <stddef.h>
#include <stdint.h>

_Static_assert(sizeof(void *) == 8, "the tables describe a 64-bit system");

#include "vulkan_gen.h"

typedef int32_t VkResult;
enum { VK_SUCCESS = 0, VK_ERROR_OUT_OF_HOST_MEMORY = -1, VK_ERROR_INITIALIZATION_FAILED = -3 };

// An instance, a physical device or a device. The loader keeps a pointer at its start, which an
// instance shares with its physical devices.
typedef void *const *Dispatchable;

typedef void (*Function)(void);
typedef Function (*GetProcAddr)(Dispatchable, const char *name);

enum {
	STYPE_LoaderInstanceCreateInfo = 47,
	STYPE_LoaderDeviceCreateInfo = 48,
	STYPE_PhysicalDeviceFeatures2 = 1000059000,
	STYPE_PhysicalDeviceBlendOperationAdvancedFeaturesEXT = 1000148000,
	STYPE_PipelineShaderStageModuleIdentifierCreateInfoEXT = 1000462002,
	STYPE_PipelineBinaryInfoKHR = 1000483002,
};

enum dynamic_state {
	DYNAMIC_VIEWPORT = 0,
	DYNAMIC_SCISSOR = 1,
	DYNAMIC_LINE_WIDTH = 2,
	DYNAMIC_DEPTH_BIAS = 3,
	DYNAMIC_BLEND_CONSTANTS = 4,
	DYNAMIC_DEPTH_BOUNDS = 5,
	DYNAMIC_STENCIL_COMPARE_MASK = 6,
	DYNAMIC_STENCIL_WRITE_MASK = 7,
	DYNAMIC_STENCIL_REFERENCE = 8,
	DYNAMIC_DISCARD_RECTANGLE = 1000099000,
	DYNAMIC_SAMPLE_LOCATIONS = 1000143000,
	DYNAMIC_VIEWPORT_WITH_COUNT = 1000267003,
	DYNAMIC_SCISSOR_WITH_COUNT = 1000267004,
	DYNAMIC_VERTEX_INPUT = 1000352000,
	DYNAMIC_RASTERIZER_DISCARD_ENABLE = 1000377001,
	DYNAMIC_COLOR_WRITE_ENABLE = 1000381000,
	DYNAMIC_SAMPLE_MASK = 1000455006,
	DYNAMIC_COLOR_BLEND_ENABLE = 1000455010,
	DYNAMIC_COLOR_BLEND_EQUATION = 1000455011,
	DYNAMIC_COLOR_WRITE_MASK = 1000455012,
	DYNAMIC_SAMPLE_LOCATIONS_ENABLE = 1000455017,
	DYNAMIC_COLOR_BLEND_ADVANCED = 1000455018,
	DYNAMIC_DEPTH_CLAMP_RANGE = 1000582000,
};

#define CREATE_DERIVATIVE 0x4u
#define CREATE_CAPTURE_STATISTICS 0x40u
#define CREATE_CAPTURE_INTERNAL_REPRESENTATIONS 0x80u
#define CREATE_FAIL_ON_COMPILE_REQUIRED 0x100u
#define CREATE_EARLY_RETURN_ON_FAILURE 0x200u
#define CREATE_LIBRARY 0x800u
#define CREATE_CAPTURE_DATA 0x80000000u

enum { SUBSET_VERTEX_INPUT = 1, SUBSET_PRE_RASTERIZATION = 2, SUBSET_FRAGMENT_SHADER = 4, SUBSET_FRAGMENT_OUTPUT = 8 };
enum { STAGE_TESSELLATION_CONTROL = 0x2, STAGE_TESSELLATION_EVALUATION = 0x4, STAGE_MESH = 0x80 };
enum { DESCRIPTOR_SAMPLER = 0, DESCRIPTOR_COMBINED_IMAGE_SAMPLER = 1 };
enum { FORMAT_UNDEFINED = 0, DEPTH_CLAMP_USER_DEFINED_RANGE = 1, LAYER_LINK_INFO = 0 };
#define ATTACHMENT_UNUSED UINT32_MAX

typedef struct VkBase {
	uint32_t sType;
	const struct VkBase *pNext;
} VkBase;

static inline const void *find_in_chain(const void *chain, uint32_t type)
{
	const VkBase *link = chain;
	while (link && link->sType != type)
		link = link->pNext;
	return link;
}

// Any structure of features.
typedef struct {
	VkBase base;
	uint32_t enabled[];
} VkFeatures;

typedef struct {
	VkBase base;
	const char *pApplicationName;
	uint32_t applicationVersion;
	const char *pEngineName;
	uint32_t engineVersion, apiVersion;
} VkApplicationInfo;

// Only its first members.
typedef struct {
	VkBase base;
	uint32_t flags;
	const VkApplicationInfo *pApplicationInfo;
} VkInstanceCreateInfo;

typedef struct {
	VkBase base;
	uint32_t flags, queueCreateInfoCount;
	const void *pQueueCreateInfos;
	uint32_t enabledLayerCount;
	const char *const *ppEnabledLayerNames;
	uint32_t enabledExtensionCount;
	const char *const *ppEnabledExtensionNames;
	const uint32_t *pEnabledFeatures;
} VkDeviceCreateInfo;

typedef struct {
	VkBase base;
	uint32_t identifierSize;
	uint8_t identifier[32];
} VkShaderModuleIdentifierEXT;

typedef struct {
	VkBase base;
	uint32_t identifierSize;
	const uint8_t *pIdentifier;
} VkPipelineShaderStageModuleIdentifierCreateInfoEXT;

// Only its first members.
typedef struct {
	VkBase base;
	uint32_t binaryCount;
} VkPipelineBinaryInfoKHR;

// What lies below a layer. Only a device's link has the last member.
typedef struct VkLayerLink {
	struct VkLayerLink *pNext;
	GetProcAddr pfnNextGetInstanceProcAddr, pfnNextGetDeviceProcAddr;
} VkLayerLink;

typedef struct {
	VkBase base;
	uint32_t function;
	VkLayerLink *pLayerInfo;
} VkLayerCreateInfo;

typedef struct {
	VkBase base;
	uint32_t loaderLayerInterfaceVersion;
	GetProcAddr pfnGetInstanceProcAddr, pfnGetDeviceProcAddr, pfnGetPhysicalDeviceProcAddr;
} VkNegotiateLayerInterface;

#endif
