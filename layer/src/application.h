// The entry that says which program made a device, and how.
#ifndef APPLICATION_H
#define APPLICATION_H

#include "capture.h"
#include "privacy.h"
#include "vulkan.h"

struct application {
	char name[NAME_LIMIT], engine[NAME_LIMIT];
	uint32_t version, engine_version, api_version;
};

void remember_application(struct application *application, const VkApplicationInfo *info);

// Returns NULL if no capture is asked for, or none can be made.
struct capture *start_capture(const struct application *application, const VkDeviceCreateInfo *device);

#endif
