#include "walk.h"

#include <string.h>

#include "json.h"
#include "module.h"

static void write_structure(struct walk *walk, enum structure_id id, const void *source, enum form form);

static uint64_t load_unsigned(const char *at, size_t size)
{
	uint64_t value = 0;
	memcpy(&value, at, size);
	return value;
}

static uint64_t label_of(const struct object *object) { return object ? object->label : 0; }

// A module may be found through the chain of the stage that names it, which is the parent.
static uint64_t resolve(struct walk *walk, enum tag tag, uint64_t handle, const void *parent)
{
	if (tag == TAG_MODULE)
		return label_of(need_module(&walk->draft, parent));
	return handle ? label_of(draft_need(&walk->draft, tag, handle)) : 0;
}

static void write_member(struct walk *walk, const struct member *member, const char *parent, bool keyed);

static void write_union(struct walk *walk, const struct structure *type, const char *at, uint32_t selector)
{
	json_open(&walk->draft.json, '{');
	const struct member *member = type->members, *end = member + type->member_count;
	while (member < end && member->selection != selector)
		member++;
	if (member < end)
		write_member(walk, member, at, true);
	else
		draft_omit_unknown(&walk->draft, STYPE_DescriptorSetAndBindingMappingEXT); // it holds the only union
	json_close(&walk->draft.json, '}');
}

static void write_element(struct walk *walk, const struct member *member, const char *parent, const char *at)
{
	struct buffer *out = &walk->draft.json;
	switch (member->type) {
	case TYPE_UINT16:
	case TYPE_UINT32:
	case TYPE_UINT64:
	case TYPE_BYTE:
		json_unsigned(out, load_unsigned(at, member->size));
		break;
	case TYPE_INT32:
		json_signed(out, (int32_t)load_unsigned(at, member->size));
		break;
	case TYPE_FLOAT32: {
		float value;
		memcpy(&value, at, sizeof value);
		json_float(out, value);
		break;
	}
	case TYPE_TEXT:
		json_text(out, at);
		break;
	case TYPE_REFERENCE:
		json_label(out, resolve(walk, member->refers_to, load_unsigned(at, member->size), parent));
		break;
	case TYPE_STRUCTURE:
		if (structures[member->structure].is_union)
			write_union(walk, &structures[member->structure], at, (uint32_t)load_unsigned(parent + member->selector_offset, 4));
		else
			write_structure(walk, member->structure, at, member->form);
		break;
	}
}

static size_t element_count(const struct member *member, const char *parent)
{
	if (member->shape != SHAPE_LIST)
		return member->shape == SHAPE_ARRAY ? member->length : 1;
	size_t count = load_unsigned(parent + member->count_offset, member->count_size);
	return member->per ? (count + member->per - 1) / member->per : count;
}

static void write_member(struct walk *walk, const struct member *member, const char *parent, bool keyed)
{
	struct buffer *out = &walk->draft.json;
	const char *first = parent + member->offset;
	if (member->shape == SHAPE_POINTER || member->shape == SHAPE_LIST)
		memcpy(&first, first, sizeof first);
	// The pointer of an empty list is ignored.
	size_t count = first ? element_count(member, parent) : 0;
	if (count == 0 && (member->optional || member->shape == SHAPE_POINTER))
		return;

	if (keyed && member->form != FORM_FLATTENED)
		json_key(out, member->key);
	if (member->type == TYPE_BYTE) {
		json_base64(out, (const uint8_t *)first, count);
	} else if (member->shape == SHAPE_ARRAY || member->shape == SHAPE_LIST) {
		json_open(out, '[');
		for (size_t i = 0; i < count && !out->failed; i++)
			write_element(walk, member, parent, first + i * member->size);
		json_close(out, ']');
	} else {
		write_element(walk, member, parent, first);
	}
}

static void write_members(struct walk *walk, const struct structure *type, const union any_structure *copy, bool keyed)
{
	for (size_t i = 0; i < type->member_count; i++)
		write_member(walk, &type->members[i], (const char *)copy, keyed);
}

bool is_passed_over(uint32_t structure_type)
{
	for (size_t i = 0; i < PASSED_OVER_COUNT; i++)
		if (passed_over[i] == structure_type)
			return true;
	return false;
}

static bool names_a_module(uint32_t structure_type)
{
	return structure_type == STYPE_ShaderModuleCreateInfo || structure_type == STYPE_PipelineShaderStageModuleIdentifierCreateInfoEXT;
}

static enum structure_id find_extension(uint32_t structure_type)
{
	enum structure_id id = 0;
	while (id < STRUCTURE_COUNT && !(structures[id].is_extension && structures[id].type == structure_type))
		id++;
	return id;
}

static void write_chain(struct walk *walk, const VkBase *link)
{
	struct buffer *out = &walk->draft.json;
	bool open = false;
	for (; link; link = link->pNext) {
		if (is_passed_over(link->sType) || names_a_module(link->sType))
			continue;
		enum structure_id id = find_extension(link->sType);
		if (id == STRUCTURE_COUNT) {
			draft_omit_unknown(&walk->draft, link->sType);
			continue;
		}
		union any_structure copy;
		memcpy(&copy, link, structures[id].size);
		if (!apply_rules(walk, id, &copy))
			continue;
		if (!open) {
			json_key(out, "pNext");
			json_open(out, '[');
			open = true;
		}
		json_open(out, '{');
		json_number_member(out, "sType", link->sType);
		write_members(walk, &structures[id], &copy, true);
		json_close(out, '}');
	}
	if (open)
		json_close(out, ']');
}

static void write_structure(struct walk *walk, enum structure_id id, const void *source, enum form form)
{
	struct buffer *out = &walk->draft.json;
	const struct structure *type = &structures[id];
	union any_structure copy;
	memcpy(&copy, source, type->size);
	apply_rules(walk, id, &copy);

	switch (form) {
	case FORM_FLATTENED:
	case FORM_BARE:
		write_members(walk, type, &copy, form == FORM_FLATTENED);
		break;
	case FORM_TUPLE:
		json_open(out, '[');
		write_members(walk, type, &copy, false);
		json_close(out, ']');
		break;
	case FORM_KEYED:
	case FORM_TYPED:
		json_open(out, '{');
		if (form == FORM_TYPED)
			json_number_member(out, "sType", type->type);
		write_members(walk, type, &copy, true);
		if (type->chained)
			write_chain(walk, copy.chained.pNext);
		json_close(out, '}');
		break;
	}
}

void walk_create_info(struct walk *walk, enum structure_id id, const void *info)
{
	write_structure(walk, id, info, FORM_KEYED);
	draft_end_json(&walk->draft);
	buffer_free(&walk->specialization);
}
