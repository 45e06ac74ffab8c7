// The devices that the layer stands in front of, and the calls on them that it watches.
#ifndef DEVICE_H
#define DEVICE_H

#include <stdbool.h>

#include "capture.h"
#include "vulkan.h"

enum call {
	CREATE_SAMPLER,
	CREATE_SET_LAYOUT,
	CREATE_PIPELINE_LAYOUT,
	CREATE_MODULE,
	CREATE_RENDER_PASS,
	CREATE_RENDER_PASS2,
	CREATE_RENDER_PASS2_KHR,
	CREATE_GRAPHICS_PIPELINES,
	CREATE_COMPUTE_PIPELINES,
	DESTROY_SAMPLER,
	DESTROY_SET_LAYOUT,
	DESTROY_PIPELINE_LAYOUT,
	DESTROY_MODULE,
	DESTROY_RENDER_PASS,
	DESTROY_PIPELINE,
	GET_MODULE_IDENTIFIER,
	GET_CODE_IDENTIFIER,
	CALL_COUNT,
};

struct hook {
	const char *name;
	Function function;
};

extern const struct hook hooks[CALL_COUNT];

struct device {
	struct device *next;
	void *key;
	struct capture *capture; // NULL if nothing is captured
	bool coherent_advanced_blending;
	GetProcAddr get_proc_addr; // this and the rest belong to what lies below the layer
	Function destroy, calls[CALL_COUNT];
};

struct device *find_device(Dispatchable device);

// In the child of a fork: the devices so far are the parent's to capture.
void abandon_captures(void);

#endif
