#include "capture.h"

#include <string.h>

#include "hash.h"
#include "heap.h"
#include "json.h"
#include "map.h"
#include "platform.h"

struct capture {
	struct archive *archive;
	uint64_t application;
	struct map by_label;
	struct map by_handle; // with a count, as a driver may give equal objects one handle
	struct map by_identifier;
};

struct capture *capture_open(const char *folder, uint64_t run, struct entry *application, uint64_t label)
{
	struct capture *capture = heap_new(sizeof *capture);
	lock();
	struct archive *archive = capture ? archive_open(folder, run) : NULL;
	if (archive)
		archive_add(archive, application);
	unlock();
	if (!archive) {
		heap_free(application);
		heap_free(capture);
		return NULL;
	}
	capture->archive = archive;
	capture->application = label;
	return capture;
}

static void free_object(struct object *object)
{
	heap_free(object->entry);
	buffer_free(&object->needs);
	heap_free(object);
}

void capture_close(struct capture *capture)
{
	lock();
	archive_close(capture->archive);
	unlock();
	for (size_t i = 0; i < capture->by_label.capacity; i++)
		if (capture->by_label.slots[i].object)
			free_object(capture->by_label.slots[i].object);
	map_free(&capture->by_label);
	map_free(&capture->by_handle);
	map_free(&capture->by_identifier);
	heap_free(capture);
}

// From here to draft_begin, functions are called with the lock held.

static size_t need_count(const struct buffer *needs) { return needs->size / sizeof(struct object *); }
static struct object *need_at(const struct buffer *needs, size_t i) { return ((struct object **)needs->bytes)[i]; }
static bool is_pipeline(enum tag tag) { return tag == TAG_GRAPHICS || tag == TAG_COMPUTE; }

static void release(struct capture *capture, struct object *object);

static void release_needs(struct capture *capture, struct buffer *needs)
{
	for (size_t i = 0; i < need_count(needs); i++)
		release(capture, need_at(needs, i));
	buffer_free(needs);
}

static void release(struct capture *capture, struct object *object)
{
	if (!object || --object->users > 0)
		return;
	map_remove(&capture->by_label, map_find(&capture->by_label, object->tag, object->label));
	release_needs(capture, &object->needs);
	free_object(object);
}

// Hands an object to the archive. Its label stays, so that it is written only once.
static void keep(struct capture *capture, struct object *object)
{
	if (!object->entry)
		return;
	for (size_t i = 0; i < need_count(&object->needs); i++)
		keep(capture, need_at(&object->needs, i));
	release_needs(capture, &object->needs);
	archive_add(capture->archive, object->entry);
	object->entry = NULL;
	object->users++;

	struct entry *link = is_pipeline(object->tag) ? entry_link(capture->application, object->tag, object->label) : NULL;
	if (link)
		archive_add(capture->archive, link);
}

// Gives an object a name in a map, in place of any other object of that name.
static struct slot *name(struct capture *capture, struct map *map, uint64_t key, struct object *object)
{
	struct slot *slot = map_find(map, object->tag, key);
	object->users++;
	if (slot) {
		release(capture, slot->object);
		slot->object = object;
		return slot;
	}
	slot = map_add(map, object->tag, key, object);
	if (!slot)
		release(capture, object);
	return slot;
}

// Takes a use of an object for a draft.
static const struct object *add_need(struct draft *draft, struct object *object, enum omission if_missing)
{
	if (!object) {
		draft_omit(draft, if_missing);
		return NULL;
	}
	buffer_append(&draft->needs, &object, sizeof object);
	if (draft->needs.failed)
		return NULL;
	object->users++;
	return object;
}

static struct object *find(const struct map *map, enum tag tag, uint64_t key)
{
	struct slot *slot = map_find(map, tag, key);
	return slot ? slot->object : NULL;
}

// Returns the known object that equals a new one, or else makes the new one known.
static struct object *intern(struct capture *capture, struct object *fresh)
{
	struct object *known = find(&capture->by_label, fresh->tag, fresh->label);
	if (!known && map_add(&capture->by_label, fresh->tag, fresh->label, fresh))
		return fresh;
	release_needs(capture, &fresh->needs);
	free_object(fresh);
	return known;
}

// Ends a draft, given what seal made of it. The caller has one use of the result.
static struct object *admit(struct draft *draft, struct object *fresh)
{
	struct capture *capture = draft->capture;
	struct object *object = fresh ? intern(capture, fresh) : NULL;
	release_needs(capture, &draft->needs);
	if (object)
		object->users++;
	else
		archive_count(capture->archive, draft->omission ? draft->omission : OMITTED_MEMORY, draft->unknown_type);

	if (is_pipeline(draft->tag) || (draft->tag == TAG_MODULE && heap_is_filling())) {
		if (object)
			keep(capture, object);
		archive_start(capture->archive);
	}
	return object;
}

void draft_begin(struct draft *draft, struct capture *capture, enum tag tag, const char *key)
{
	*draft = (struct draft){.capture = capture, .tag = tag};
	entry_begin(&draft->json);
	json_key(&draft->json, key);
	json_open(&draft->json, '{');
	draft->label_at = draft->json.size + 1;
	json_key(&draft->json, "0000000000000000");
}

void draft_end_json(struct draft *draft)
{
	json_close(&draft->json, '}');
	json_close(&draft->json, '}');
}

void draft_omit(struct draft *draft, enum omission reason)
{
	if (!draft->omission)
		draft->omission = reason;
}

void draft_omit_unknown(struct draft *draft, uint32_t structure_type)
{
	if (!draft->omission)
		draft->unknown_type = structure_type;
	draft_omit(draft, OMITTED_UNKNOWN_STRUCTURE);
}

// Labels a draft and makes an object of it, or returns NULL. This is the slow part, and needs no lock.
static struct object *seal(struct draft *draft)
{
	bool whole = !draft->omission && !draft->json.failed && !draft->needs.failed && !draft->traits.failed;
	struct object *object = whole ? heap_new(sizeof *object + draft->traits.size) : NULL;
	if (object) {
		uint64_t hash = hash_bytes(draft->json.bytes, draft->json.size);
		object->label = hash ? hash : 1; // 0 stands for no object
		object->tag = draft->tag;
		format_hex(draft->json.bytes + draft->label_at, 16, object->label);
		object->entry = entry_finish(&draft->json, object->tag, object->label);
		object->needs = draft->needs;
		draft->needs = (struct buffer){0};
		object->trait_count = draft->traits.size;
		if (object->trait_count)
			memcpy(object->traits, draft->traits.bytes, object->trait_count);
	}
	buffer_free(&draft->json);
	buffer_free(&draft->traits);
	return object;
}

const struct object *draft_need(struct draft *draft, enum tag tag, uint64_t handle)
{
	lock();
	const struct object *object = add_need(draft, find(&draft->capture->by_handle, tag, handle), OMITTED_DEPENDENCY);
	unlock();
	return object;
}

const struct object *draft_need_identified(struct draft *draft, uint64_t identifier)
{
	lock();
	const struct object *object = add_need(draft, find(&draft->capture->by_identifier, TAG_MODULE, identifier), OMITTED_NO_CODE);
	unlock();
	return object;
}

const struct object *draft_need_inline(struct draft *draft, struct draft *module)
{
	struct object *fresh = seal(module);
	lock();
	struct object *object = admit(module, fresh);
	const struct object *needed = add_need(draft, object, OMITTED_DEPENDENCY);
	release(draft->capture, object);
	unlock();
	return needed;
}

void draft_finish(struct draft *draft, uint64_t handle)
{
	struct capture *capture = draft->capture;
	struct object *fresh = seal(draft);
	lock();
	struct object *object = admit(draft, fresh);
	struct slot *slot = object && handle ? name(capture, &capture->by_handle, handle, object) : NULL;
	if (slot)
		slot->count++;
	release(capture, object);
	unlock();
}

void draft_finish_identified(struct draft *module, uint64_t identifier)
{
	struct capture *capture = module->capture;
	struct object *fresh = seal(module);
	lock();
	struct object *object = admit(module, fresh);
	if (object)
		name(capture, &capture->by_identifier, identifier, object);
	release(capture, object);
	unlock();
}

void capture_identify(struct capture *capture, uint64_t module, uint64_t identifier)
{
	lock();
	struct object *object = find(&capture->by_handle, TAG_MODULE, module);
	if (object)
		name(capture, &capture->by_identifier, identifier, object);
	unlock();
}

void capture_forget(struct capture *capture, enum tag tag, uint64_t handle)
{
	lock();
	struct slot *slot = map_find(&capture->by_handle, tag, handle);
	if (slot && --slot->count == 0) {
		release(capture, slot->object);
		map_remove(&capture->by_handle, slot);
	}
	unlock();
}
