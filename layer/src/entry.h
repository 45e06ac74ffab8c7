// An entry of a Fossilize archive: a header, JSON, and for a module its code.
#ifndef ENTRY_H
#define ENTRY_H

#include <stdint.h>

#include "buffer.h"

enum { FORMAT_VERSION = 6 };

enum tag {
	TAG_APPLICATION,
	TAG_SAMPLER,
	TAG_SET_LAYOUT,
	TAG_PIPELINE_LAYOUT,
	TAG_MODULE,
	TAG_RENDER_PASS,
	TAG_GRAPHICS,
	TAG_COMPUTE,
	TAG_LINK,
	TAG_LEFT_OUT = 0x100, // ours: Fossilize passes over tags that it does not know
};

// As it lies in the file. Every system that the layer runs on is little-endian.
struct entry_header {
	char tag[24], label[16]; // hexadecimal
	uint32_t stored_size, compression, crc, size;
};

struct entry {
	struct entry *next; // in an archive's queue
	struct entry_header header;
	char payload[];
};

void entry_header_fill(struct entry_header *header, enum tag tag, uint64_t label, size_t size);

// Starts an entry in an empty buffer, as far as the first member of its JSON.
void entry_begin(struct buffer *out);

// Takes the entry out of its buffer, for heap_free. Returns NULL if the buffer has failed.
struct entry *entry_finish(struct buffer *out, enum tag tag, uint64_t label);

// Makes the entry that ties an object to its program, which matters once archives are merged.
struct entry *entry_link(uint64_t application, enum tag tag, uint64_t label);

#endif
