// A loader above the layer and a driver below it, which reads nothing that it is given.
#ifndef MOCK_H
#define MOCK_H

#define VK_NO_PROTOTYPES
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <vulkan/vulkan_core.h>

#define TYPE(name) .sType = VK_STRUCTURE_TYPE_##name
#define COUNT(array) (uint32_t)(sizeof(array) / sizeof *(array))
#define CHECK(condition) ((condition) ? (void)0 : (fprintf(stderr, "%s:%d: %s\n", __FILE__, __LINE__, #condition), exit(1)))

// Calls a function of the thread's device, through the layer.
#define VK(name, ...) ((PFN_vk##name)layer_function("vk" #name))(device, __VA_ARGS__)

extern _Thread_local VkDevice device;

// What the driver does next on this thread.
extern _Thread_local uint64_t forced_handle;     // if not 0, the handle of every object
extern _Thread_local uint32_t failing_pipelines; // a bit for each of a call's pipelines
extern _Thread_local VkResult failure;           // if set, the result of every call

PFN_vkVoidFunction layer_function(const char *name);

// Each may be NULL. It makes an instance too, and sets the thread's device.
void open_device(const VkApplicationInfo *application, const VkDeviceCreateInfo *info);
void close_device(void);

#endif
