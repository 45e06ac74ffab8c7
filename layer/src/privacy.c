#include "privacy.h"

#include <string.h>

#include "platform.h"

enum { SPIRV_HEADER_WORDS = 5 };

enum {
	OP_SOURCE_CONTINUED = 2,
	OP_SOURCE = 3,
	OP_STRING = 7,
	OP_FUNCTION = 54,
	OP_MODULE_PROCESSED = 330,
};

// A home folder of "/" or "C:\" would match any text.
enum { SHORTEST_HOME = 4 };

static bool is_separator(char c) { return c == '/' || c == '\\'; }
static bool is_letter(char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z'); }

// Returns the size of the UTF-8 character that starts a text, or 0 if there is none.
static size_t character_size(const unsigned char *text)
{
	if (text[0] < 0x80)
		return 1;
	if (text[0] < 0xc2 || text[0] > 0xf4)
		return 0;
	size_t size = 2u + (text[0] >= 0xe0) + (text[0] >= 0xf0);
	uint32_t code = text[0] & 0x7fu >> size;
	for (size_t i = 1; i < size; i++) {
		if ((text[i] & 0xc0) != 0x80)
			return 0;
		code = code << 6 | (text[i] & 0x3f);
	}
	bool overlong = (size == 3 && code < 0x800) || (size == 4 && code < 0x10000);
	bool surrogate = code >= 0xd800 && code <= 0xdfff;
	return overlong || surrogate || code > 0x10ffff ? 0 : size;
}

void copy_without_path(char name[NAME_LIMIT], const char *text)
{
	for (const char *next = text; *next; next++)
		if (is_separator(*next))
			text = next + 1;
	size_t length = 0;
	while (text[length] && length + 4 < NAME_LIMIT) {
		size_t size = character_size((const unsigned char *)text + length);
		if (size)
			memcpy(name + length, text + length, size);
		else
			name[length++] = '?';
		length += size;
	}
	name[length] = 0;
}

// The text may instead be source code, which often starts with a comment.
static bool starts_with_absolute_path(const char *text, size_t size)
{
	if (size < 3)
		return false;
	bool on_drive = is_letter(text[0]) && text[1] == ':' && is_separator(text[2]);
	bool on_network = text[0] == '\\' && text[1] == '\\';
	bool from_root = text[0] == '/' && text[1] != '/' && text[1] != '*';
	return on_drive || on_network || from_root;
}

static bool mentions_home(const char *text, size_t size)
{
	char home[PATH_LIMIT];
	get_home_folder(home);
	size_t length = strlen(home);
	for (size_t at = 0; length >= SHORTEST_HOME && at + length <= size; at++) {
		size_t same = 0;
		while (same < length && (text[at + same] == home[same] || (is_separator(text[at + same]) && is_separator(home[same]))))
			same++;
		if (same == length)
			return true;
	}
	return false;
}

// Paths also stand in quotes after #line and #include, and among a compiler's arguments.
static bool holds_path(const char *text, size_t size, bool is_command)
{
	for (size_t at = 0; at < size; at++) {
		bool starts_word = at == 0 || text[at - 1] == '"' || (is_command && (text[at - 1] == ' ' || text[at - 1] == '='));
		if (starts_word && starts_with_absolute_path(text + at, size - at))
			return true;
	}
	return mentions_home(text, size);
}

// The word of an instruction where its free text starts, or 0.
static size_t text_position(uint32_t opcode)
{
	switch (opcode) {
	case OP_SOURCE_CONTINUED:
	case OP_MODULE_PROCESSED:
		return 1;
	case OP_STRING:
		return 2;
	case OP_SOURCE:
		return 4;
	default:
		return 0;
	}
}

bool module_holds_path(const uint32_t *words, size_t count)
{
	for (size_t at = SPIRV_HEADER_WORDS; at < count;) {
		uint32_t opcode = words[at] & 0xffff;
		size_t length = words[at] >> 16;
		if (opcode == OP_FUNCTION || length == 0 || length > count - at)
			return false;
		size_t text = text_position(opcode);
		if (text && text < length && holds_path((const char *)&words[at + text], 4 * (length - text), opcode == OP_MODULE_PROCESSED))
			return true;
		at += length;
	}
	return false;
}
