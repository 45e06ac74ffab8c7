#include "module.h"

#include "hash.h"
#include "json.h"
#include "privacy.h"

static size_t varint_size(uint32_t word) { return 1u + (word >= 1u << 7) + (word >= 1u << 14) + (word >= 1u << 21) + (word >= 1u << 28); }

// Each word is unsigned LEB128.
static void encode_words(char *out, const uint32_t *words, size_t count)
{
	for (size_t i = 0; i < count; i++) {
		uint32_t word = words[i];
		for (; word >= 0x80; word >>= 7)
			*out++ = (char)(word | 0x80);
		*out++ = (char)word;
	}
}

void describe_module(struct draft *draft, struct capture *capture, const VkShaderModuleCreateInfo *info)
{
	draft_begin(draft, capture, TAG_MODULE, "shaderModules");
	size_t count = info->codeSize / sizeof *info->pCode;
	// Drivers know a module by a hash of all its bytes, so one with the path cut out would be of no use.
	if (module_holds_path(info->pCode, count)) {
		draft_omit(draft, OMITTED_PATH);
		return;
	}
	size_t size = 0;
	for (size_t i = 0; i < count; i++)
		size += varint_size(info->pCode[i]);

	struct buffer *out = &draft->json;
	json_open(out, '{');
	json_number_member(out, "varintOffset", 0);
	json_number_member(out, "varintSize", size);
	json_number_member(out, "codeSize", count * sizeof *info->pCode);
	json_number_member(out, "flags", 0);
	json_close(out, '}');
	draft_end_json(draft);
	buffer_append(out, "", 1);
	char *room = buffer_extend(out, size);
	if (room)
		encode_words(room, info->pCode, count);
}

const struct object *need_module(struct draft *pipeline, const VkPipelineShaderStageCreateInfo *stage)
{
	if (pipeline->omission) // its code may then be ignored
		return NULL;
	if (stage->module)
		return draft_need(pipeline, TAG_MODULE, stage->module);

	const VkShaderModuleCreateInfo *code = find_in_chain(stage->pNext, STYPE_ShaderModuleCreateInfo);
	if (code) {
		struct draft module;
		describe_module(&module, pipeline->capture, code);
		return draft_need_inline(pipeline, &module);
	}

	const VkPipelineShaderStageModuleIdentifierCreateInfoEXT *named = find_in_chain(stage->pNext, STYPE_PipelineShaderStageModuleIdentifierCreateInfoEXT);
	if (named && named->identifierSize > 0)
		return draft_need_identified(pipeline, hash_bytes(named->pIdentifier, named->identifierSize));
	draft_omit(pipeline, OMITTED_NO_CODE);
	return NULL;
}
