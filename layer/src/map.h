// A hash table from a kind and a 64-bit key to an object. All zeros is an empty map.
#ifndef MAP_H
#define MAP_H

#include <stddef.h>
#include <stdint.h>

struct slot {
	uint64_t key;
	uint32_t kind;
	uint32_t count;        // for the map's user
	struct object *object; // NULL in an empty slot
};

struct map {
	struct slot *slots;
	size_t used, capacity;
};

// A slot stays where it is until the map next changes.
struct slot *map_find(const struct map *map, uint32_t kind, uint64_t key);
struct slot *map_add(struct map *map, uint32_t kind, uint64_t key, struct object *object); // NULL without memory
void map_remove(struct map *map, struct slot *slot);
void map_free(struct map *map);

#endif
