// The form of tables_gen.c. Package capture/schema, which it is made from, explains the terms.
#ifndef TABLES_H
#define TABLES_H

#include <stdbool.h>

#include "entry.h"
#include "vulkan.h"

enum type { TYPE_UINT16, TYPE_UINT32, TYPE_INT32, TYPE_UINT64, TYPE_FLOAT32, TYPE_BYTE, TYPE_TEXT, TYPE_REFERENCE, TYPE_STRUCTURE };
enum shape { SHAPE_SINGLE, SHAPE_ARRAY, SHAPE_POINTER, SHAPE_LIST };
enum form { FORM_KEYED, FORM_FLATTENED, FORM_TUPLE, FORM_BARE, FORM_TYPED };

struct member {
	const char *key;
	uint16_t offset, size; // the size is that of one element
	enum type type;
	enum shape shape;
	enum form form;
	enum structure_id structure;
	enum tag refers_to;

	uint16_t length;                   // of an array
	uint16_t count_offset, count_size; // of a list
	uint16_t per;                      // how many of the count's units an element holds, if not one
	bool optional;

	uint16_t selector_offset; // of a union
	uint32_t selection;       // in a union
};

struct structure {
	const struct member *members;
	uint16_t member_count, size;
	uint32_t type; // sType
	bool chained, is_extension, is_union;
};

struct feature_set {
	uint32_t type;
	bool in_fossilize; // Fossilize's own format records it
	const char *const *names; // NULL after the last
};

extern const struct structure structures[STRUCTURE_COUNT];
extern const struct feature_set feature_sets[FEATURE_SET_COUNT];

// The structures that return results or serve tools.
extern const uint32_t passed_over[PASSED_OVER_COUNT];

#endif
