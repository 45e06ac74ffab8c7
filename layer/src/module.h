// Shader modules, in each way that a program can give one.
#ifndef MODULE_H
#define MODULE_H

#include "capture.h"
#include "vulkan.h"

// Begins a draft and writes all of it. It does not look at the chain, which may be a stage's.
void describe_module(struct draft *draft, struct capture *capture, const VkShaderModuleCreateInfo *info);

// Makes a pipeline need a stage's module, be it a handle, code in the chain or an identifier.
const struct object *need_module(struct draft *pipeline, const VkPipelineShaderStageCreateInfo *stage);

#endif
