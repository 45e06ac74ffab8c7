// Growing bytes. After one failure to grow, a buffer takes no more and stays failed.
#ifndef BUFFER_H
#define BUFFER_H

#include <stdbool.h>
#include <stddef.h>

struct buffer {
	char *bytes;
	size_t size, capacity;
	bool failed;
};

// Adds room at the end and returns it, or NULL.
char *buffer_extend(struct buffer *buffer, size_t size);
void buffer_append(struct buffer *buffer, const void *bytes, size_t size);
void buffer_trim(struct buffer *buffer);
void buffer_free(struct buffer *buffer);

#endif
