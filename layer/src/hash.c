#include "hash.h"

#include <string.h>

// The constants are SplitMix64's.
uint64_t hash_mix(uint64_t value)
{
	value = (value ^ value >> 30) * 0xbf58476d1ce4e5b9;
	value = (value ^ value >> 27) * 0x94d049bb133111eb;
	return value ^ value >> 31;
}

uint64_t hash_bytes(const void *bytes, size_t size)
{
	const char *next = bytes;
	uint64_t hash = size;
	uint64_t word;
	for (; size >= sizeof word; size -= sizeof word, next += sizeof word) {
		memcpy(&word, next, sizeof word);
		hash = (hash << 27 | hash >> 37) * 5 + hash_mix(word);
	}
	word = 0;
	memcpy(&word, next, size);
	return hash_mix(hash_mix(hash) ^ word);
}

static uint32_t remainders[256];

static void fill_remainders(void)
{
	for (uint32_t byte = 0; byte < 256; byte++) {
		uint32_t remainder = byte;
		for (int bit = 0; bit < 8; bit++)
			remainder = remainder >> 1 ^ (remainder & 1 ? 0xedb88320 : 0);
		remainders[byte] = remainder;
	}
}

uint32_t hash_crc32(const void *bytes, size_t size)
{
	if (!remainders[255])
		fill_remainders();
	uint32_t crc = UINT32_MAX;
	for (const uint8_t *next = bytes; size > 0; size--, next++)
		crc = crc >> 8 ^ remainders[(crc ^ *next) & 255];
	return ~crc;
}
