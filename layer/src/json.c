#include "json.h"

#include <float.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

static void put(struct buffer *out, char c) { buffer_append(out, &c, 1); }

static void separate(struct buffer *out)
{
	// A zero byte is the end of an entry's header.
	char last = out->size ? out->bytes[out->size - 1] : 0;
	if (last != 0 && last != '{' && last != '[' && last != ':')
		put(out, ',');
}

void json_open(struct buffer *out, char bracket)
{
	separate(out);
	put(out, bracket);
}

void json_close(struct buffer *out, char bracket) { put(out, bracket); }

void json_key(struct buffer *out, const char *key)
{
	json_open(out, '"');
	buffer_append(out, key, strlen(key));
	buffer_append(out, "\":", 2);
}

static void put_digits(struct buffer *out, uint64_t value)
{
	char digits[20];
	size_t first = sizeof digits;
	do {
		digits[--first] = (char)('0' + value % 10);
		value /= 10;
	} while (value);
	buffer_append(out, digits + first, sizeof digits - first);
}

void json_unsigned(struct buffer *out, uint64_t value)
{
	separate(out);
	put_digits(out, value);
}

void json_signed(struct buffer *out, int32_t value)
{
	separate(out);
	if (value < 0)
		put(out, '-');
	put_digits(out, (uint64_t)(value < 0 ? -(int64_t)value : value));
}

// JSON has no infinities and no NaN.
static float nearest_finite(float value)
{
	if (isnan(value))
		return 0;
	if (isinf(value))
		return value < 0 ? -FLT_MAX : FLT_MAX;
	return value;
}

void json_float(struct buffer *out, float value)
{
	value = nearest_finite(value);
	separate(out);
	if (signbit(value)) {
		put(out, '-');
		value = -value;
	}
	if (value < 1e9f && value == (float)(uint32_t)value) {
		put_digits(out, (uint32_t)value);
		buffer_append(out, ".0", 2);
		return;
	}
	// The program's locale chooses what follows the first digit, which may be several bytes.
	char text[48];
	snprintf(text, sizeof text, "%.16e", (double)value);
	const char *fraction = text + 1 + strcspn(text + 1, "0123456789");
	put(out, text[0]);
	put(out, '.');
	buffer_append(out, fraction, strlen(fraction));
}

void json_text(struct buffer *out, const char *text)
{
	json_open(out, '"');
	for (; *text; text++) {
		if ((unsigned char)*text >= ' ' && *text != '"' && *text != '\\') {
			put(out, *text);
			continue;
		}
		char escape[6] = {'\\', 'u'};
		format_hex(escape + 2, 4, (unsigned char)*text);
		buffer_append(out, escape, sizeof escape);
	}
	put(out, '"');
}

void json_base64(struct buffer *out, const uint8_t *bytes, size_t size)
{
	static const char alphabet[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
	json_open(out, '"');
	for (size_t at = 0; at < size; at += 3) {
		size_t taken = size - at < 3 ? size - at : 3;
		uint32_t group = 0;
		for (size_t i = 0; i < taken; i++)
			group |= (uint32_t)bytes[at + i] << (16 - 8 * i);
		for (size_t i = 0; i < 4; i++)
			put(out, i <= taken ? alphabet[group >> (18 - 6 * i) & 63] : '=');
	}
	put(out, '"');
}

void json_label(struct buffer *out, uint64_t label)
{
	char digits[16];
	format_hex(digits, sizeof digits, label);
	json_open(out, '"');
	buffer_append(out, digits, sizeof digits);
	put(out, '"');
}

void json_number_member(struct buffer *out, const char *key, uint64_t value)
{
	json_key(out, key);
	json_unsigned(out, value);
}

void json_text_member(struct buffer *out, const char *key, const char *text)
{
	json_key(out, key);
	json_text(out, text);
}

void format_hex(char *field, size_t width, uint64_t value)
{
	for (size_t i = width; i > 0; i--) {
		field[i - 1] = "0123456789abcdef"[value & 15];
		value >>= 4;
	}
}
