#include "entry.h"

#include "json.h"

enum { UNCOMPRESSED = 1 };

void entry_header_fill(struct entry_header *header, enum tag tag, uint64_t label, size_t size)
{
	format_hex(header->tag, sizeof header->tag, tag);
	format_hex(header->label, sizeof header->label, label);
	header->stored_size = (uint32_t)size;
	header->compression = UNCOMPRESSED;
	header->size = (uint32_t)size;
}

void entry_begin(struct buffer *out)
{
	static const struct entry blank;
	buffer_append(out, &blank, sizeof blank);
	json_open(out, '{');
	json_number_member(out, "version", FORMAT_VERSION);
}

struct entry *entry_finish(struct buffer *out, enum tag tag, uint64_t label)
{
	if (out->failed) {
		buffer_free(out);
		return NULL;
	}
	buffer_trim(out);
	struct entry *entry = (struct entry *)out->bytes;
	entry_header_fill(&entry->header, tag, label, out->size - sizeof *entry);
	*out = (struct buffer){0};
	return entry;
}

// Fossilize's tools look a link up by this hash of what it says.
static uint64_t link_label(uint64_t application, enum tag tag, uint64_t label)
{
	uint32_t words[] = {(uint32_t)application, (uint32_t)(application >> 32), tag, (uint32_t)label, (uint32_t)(label >> 32)};
	uint64_t hash = 0xcbf29ce484222325;
	for (size_t i = 0; i < sizeof words / sizeof *words; i++)
		hash = hash * 0x100000001b3 ^ words[i];
	return hash;
}

struct entry *entry_link(uint64_t application, enum tag tag, uint64_t label)
{
	struct buffer out = {0};
	entry_begin(&out);
	json_key(&out, "link");
	json_open(&out, '{');
	json_key(&out, "application");
	json_label(&out, application);
	json_number_member(&out, "tag", tag);
	json_key(&out, "hash");
	json_label(&out, label);
	json_close(&out, '}');
	json_close(&out, '}');
	return entry_finish(&out, TAG_LINK, link_label(application, tag, label));
}
