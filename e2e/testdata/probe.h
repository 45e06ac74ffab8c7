#include <string.h>
#include <vulkan/vulkan_core.h>

struct hook {
	const char *name;
	PFN_vkVoidFunction function;
};

#define HOOK(name, function) {#name, (PFN_vkVoidFunction)function}

// The list ends with a hook that has no name.
static inline PFN_vkVoidFunction find_hook(const struct hook *hooks, const char *name)
{
	while (hooks->name && strcmp(hooks->name, name) != 0)
		hooks++;
	return hooks->function;
}

PFN_vkVoidFunction find_stub(const char *name);
