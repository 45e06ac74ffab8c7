// All that the layer allocates for captures comes from here, so that one limit bounds it.
#ifndef HEAP_H
#define HEAP_H

#include <stdbool.h>
#include <stddef.h>

// Both return NULL past the limit. A block that cannot be resized stays as it was.
void *heap_new(size_t size); // zeroed
void *heap_resize(void *block, size_t size);
void heap_free(void *block);

// Says whether it is time to write out what is only held in case a pipeline wants it.
bool heap_is_filling(void);

#endif
