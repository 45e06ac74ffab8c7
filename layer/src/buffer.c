#include "buffer.h"

#include <stdint.h>
#include <string.h>

#include "heap.h"

enum { SPARE = 512 };

static bool grow(struct buffer *buffer, size_t more)
{
	if (more > SIZE_MAX / 2)
		return false;
	size_t capacity = 2 * buffer->size + more + SPARE;
	char *bytes = heap_resize(buffer->bytes, capacity);
	if (!bytes)
		return false;
	buffer->bytes = bytes;
	buffer->capacity = capacity;
	return true;
}

char *buffer_extend(struct buffer *buffer, size_t size)
{
	if (!buffer->failed && size >= buffer->capacity - buffer->size)
		buffer->failed = !grow(buffer, size);
	if (buffer->failed)
		return NULL;
	buffer->size += size;
	return buffer->bytes + buffer->size - size;
}

void buffer_append(struct buffer *buffer, const void *bytes, size_t size)
{
	char *room = buffer_extend(buffer, size);
	if (room)
		memcpy(room, bytes, size);
}

void buffer_trim(struct buffer *buffer)
{
	char *bytes = heap_resize(buffer->bytes, buffer->size);
	if (!bytes)
		return;
	buffer->bytes = bytes;
	buffer->capacity = buffer->size;
}

void buffer_free(struct buffer *buffer)
{
	heap_free(buffer->bytes);
	*buffer = (struct buffer){0};
}
