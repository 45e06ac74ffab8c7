// Writes JSON into a buffer. Each function puts a comma first where one is due.
#ifndef JSON_H
#define JSON_H

#include <stdint.h>

#include "buffer.h"

void json_open(struct buffer *out, char bracket);
void json_close(struct buffer *out, char bracket);
void json_key(struct buffer *out, const char *key);

void json_unsigned(struct buffer *out, uint64_t value);
void json_signed(struct buffer *out, int32_t value);
void json_float(struct buffer *out, float value);
void json_text(struct buffer *out, const char *text);
void json_base64(struct buffer *out, const uint8_t *bytes, size_t size);
void json_label(struct buffer *out, uint64_t label);

void json_number_member(struct buffer *out, const char *key, uint64_t value);
void json_text_member(struct buffer *out, const char *key, const char *text);

// Fills a field with a number in hexadecimal, with zeros first and no terminator.
void format_hex(char *field, size_t width, uint64_t value);

#endif
