// One walk over the tables writes any create-info as Fossilize's JSON.
#ifndef WALK_H
#define WALK_H

#include "capture.h"
#include "graphics.h"
#include "tables.h"

struct walk {
	struct draft draft;
	struct graphics graphics; // all zeros, but for a graphics pipeline
	struct buffer specialization;
};

// Writes the value of a draft that has been begun.
void walk_create_info(struct walk *walk, enum structure_id id, const void *info);

// Clears what Vulkan ignores from a copy of a structure. Returns false if it ignores all of it.
bool apply_rules(struct walk *walk, enum structure_id id, union any_structure *copy);

bool is_passed_over(uint32_t structure_type);

#endif
