#include "application.h"

#include <string.h>

#include "hash.h"
#include "json.h"
#include "platform.h"
#include "tables.h"

void remember_application(struct application *application, const VkApplicationInfo *info)
{
	if (!info)
		return;
	if (info->pApplicationName)
		copy_without_path(application->name, info->pApplicationName);
	if (info->pEngineName)
		copy_without_path(application->engine, info->pEngineName);
	application->version = info->applicationVersion;
	application->engine_version = info->engineVersion;
	application->api_version = info->apiVersion;
}

static void write_application(struct buffer *out, const struct application *application)
{
	json_key(out, "applicationInfo");
	json_open(out, '{');
	if (application->name[0])
		json_text_member(out, "applicationName", application->name);
	if (application->engine[0])
		json_text_member(out, "engineName", application->engine);
	json_number_member(out, "applicationVersion", application->version);
	json_number_member(out, "engineVersion", application->engine_version);
	json_number_member(out, "apiVersion", application->api_version);
	json_close(out, '}');
}

// Returns a device's VkBool32 for each of a set's features, or NULL if it did not give the set.
static const uint32_t *enabled_in(const VkDeviceCreateInfo *device, uint32_t set_type)
{
	const VkFeatures *features = find_in_chain(device->base.pNext, set_type);
	if (features)
		return features->enabled;
	return set_type == STYPE_PhysicalDeviceFeatures2 ? device->pEnabledFeatures : NULL;
}

static const char *member_name(const char *feature)
{
	const char *dot = strchr(feature, '.');
	return dot ? dot + 1 : feature;
}

// Fossilize's own member has only the few features that are known to change what drivers compile.
static void write_fossilize_features(struct buffer *out, const VkDeviceCreateInfo *device)
{
	const uint32_t *core = enabled_in(device, STYPE_PhysicalDeviceFeatures2);
	json_key(out, "physicalDeviceFeatures");
	json_open(out, '{');
	json_number_member(out, "robustBufferAccess", core && core[0]);
	json_key(out, "pNext");
	json_open(out, '[');
	for (const struct feature_set *set = feature_sets; set < feature_sets + FEATURE_SET_COUNT; set++) {
		const uint32_t *enabled = set->in_fossilize ? enabled_in(device, set->type) : NULL;
		if (!enabled)
			continue;
		json_open(out, '{');
		json_number_member(out, "sType", set->type);
		for (size_t i = 0; set->names[i]; i++)
			json_number_member(out, member_name(set->names[i]), enabled[i] != 0);
		json_close(out, '}');
	}
	json_close(out, ']');
	json_close(out, '}');
}

static void write_device(struct buffer *out, const VkDeviceCreateInfo *device)
{
	json_key(out, "extensions");
	json_open(out, '[');
	for (uint32_t i = 0; i < device->enabledExtensionCount; i++)
		json_text(out, device->ppEnabledExtensionNames[i]);
	json_close(out, ']');

	json_key(out, "features");
	json_open(out, '[');
	for (const struct feature_set *set = feature_sets; set < feature_sets + FEATURE_SET_COUNT; set++) {
		const uint32_t *enabled = enabled_in(device, set->type);
		for (size_t i = 0; enabled && set->names[i]; i++)
			if (enabled[i])
				json_text(out, set->names[i]);
	}
	json_close(out, ']');
}

static void write_executable(struct buffer *out)
{
	char path[PATH_LIMIT], name[NAME_LIMIT];
	get_executable(path);
	copy_without_path(name, path);
	json_text_member(out, "executable", name);

	uint8_t id[BUILD_ID_LIMIT];
	char digits[2 * BUILD_ID_LIMIT + 1] = {0};
	size_t size = get_build_id(id);
	for (size_t i = 0; i < size; i++)
		format_hex(digits + 2 * i, 2, id[i]);
	json_text_member(out, "buildId", digits);
}

struct capture *start_capture(const struct application *application, const VkDeviceCreateInfo *device)
{
	char folder[PATH_LIMIT];
	get_capture_folder(folder);
	uint64_t run;
	if (!folder[0] || !get_random(&run))
		return NULL;

	struct buffer out = {0};
	entry_begin(&out);
	write_application(&out, application);
	write_fossilize_features(&out, device);
	json_key(&out, "shadercache");
	json_open(&out, '{');
	json_key(&out, "run");
	json_label(&out, run);
	write_executable(&out);
	write_device(&out, device);
	json_close(&out, '}');
	json_close(&out, '}');

	uint64_t label = out.failed ? 0 : hash_bytes(out.bytes, out.size);
	struct entry *entry = entry_finish(&out, TAG_APPLICATION, label);
	return entry ? capture_open(folder, run, entry, label) : NULL;
}
