#include "heap.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

enum { LIMIT = 256 << 20, FILLING = 64 << 20 };

union header {
	size_t size; // of the block and this header
	max_align_t alignment;
};

static atomic_size_t used;

void *heap_resize(void *block, size_t size)
{
	if (size > LIMIT)
		return NULL;
	union header *old = block ? (union header *)block - 1 : NULL;
	size_t old_size = old ? old->size : 0;
	size_t new_size = size + sizeof *old;

	size_t growth = new_size - old_size; // wraps around for a block that shrinks
	size_t total = atomic_fetch_add(&used, growth) + growth;
	union header *moved = total <= LIMIT || new_size <= old_size ? realloc(old, new_size) : NULL;
	if (!moved) {
		used -= growth;
		return NULL;
	}
	moved->size = new_size;
	return moved + 1;
}

void *heap_new(size_t size)
{
	void *block = heap_resize(NULL, size);
	return block ? memset(block, 0, size) : NULL;
}

void heap_free(void *block)
{
	if (!block)
		return;
	union header *header = (union header *)block - 1;
	used -= header->size;
	free(header);
}

bool heap_is_filling(void) { return used > FILLING; }
