// The objects of one device.
//
// An object is described when the program makes it, since the create-info lasts no longer than that
// call. Its entry is then held until a pipeline needs it, or dropped if nothing can need it any more.
// Equal objects are one object. Any thread may call these functions; each takes the lock itself.
#ifndef CAPTURE_H
#define CAPTURE_H

#include "archive.h"

// What pipelines must know of an object: a render pass has a byte for each subpass, a library has one.
enum trait {
	SUBPASS_USES_COLOR = 1 << 0,
	SUBPASS_USES_DEPTH_STENCIL = 1 << 1,
	LIBRARY_DISCARDS = 1 << 2,
	LIBRARY_HAS_MESH_STAGE = 1 << 3,
};

struct object {
	uint64_t label;
	enum tag tag;
	size_t users;        // handles, drafts, held objects, and for good the archive
	struct entry *entry; // NULL once the archive has it
	struct buffer needs; // struct object *
	size_t trait_count;
	uint8_t traits[];
};

// An object that is being described.
struct draft {
	struct capture *capture;
	enum tag tag;
	struct buffer json, needs, traits;
	size_t label_at; // in json
	enum omission omission;
	uint32_t unknown_type;
};

// Takes over the application's entry.
struct capture *capture_open(const char *folder, uint64_t run, struct entry *application, uint64_t label);
void capture_close(struct capture *capture);

// Starts a draft under a key of Fossilize's, as far as the place for its value.
void draft_begin(struct draft *draft, struct capture *capture, enum tag tag, const char *key);
void draft_end_json(struct draft *draft);

// Leaves the object out. The first reason counts.
void draft_omit(struct draft *draft, enum omission reason);
void draft_omit_unknown(struct draft *draft, uint32_t structure_type);

// Each makes a draft need an object and returns it, or leaves the draft out and returns NULL.
const struct object *draft_need(struct draft *draft, enum tag tag, uint64_t handle);
const struct object *draft_need_identified(struct draft *draft, uint64_t identifier);
const struct object *draft_need_inline(struct draft *draft, struct draft *module);

// Each ends a draft. A pipeline goes to the archive, after all that it needs.
void draft_finish(struct draft *draft, uint64_t handle); // 0 if nothing will refer to it
void draft_finish_identified(struct draft *module, uint64_t identifier);

void capture_identify(struct capture *capture, uint64_t module, uint64_t identifier);
void capture_forget(struct capture *capture, enum tag tag, uint64_t handle);

#endif
