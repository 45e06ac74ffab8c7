#ifndef HASH_H
#define HASH_H

#include <stddef.h>
#include <stdint.h>

// Spreads each bit of a value over the result, and maps no two values to one.
uint64_t hash_mix(uint64_t value);

// Labels content. It is quick, and no defence against a forger: readers work out their own names.
uint64_t hash_bytes(const void *bytes, size_t size);

// The CRC-32 of zlib and Ethernet. Only one thread at a time may call it.
uint32_t hash_crc32(const void *bytes, size_t size);

#endif
