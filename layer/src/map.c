// Open addressing with linear probing, at most half full.
#include "map.h"

#include "hash.h"
#include "heap.h"

static size_t home(const struct map *map, uint32_t kind, uint64_t key)
{
	return (size_t)(hash_mix(key) + kind) & (map->capacity - 1);
}

// Returns the slot that holds a key, or else the empty one where it belongs.
static struct slot *probe(const struct map *map, uint32_t kind, uint64_t key)
{
	for (size_t i = home(map, kind, key);; i = (i + 1) & (map->capacity - 1)) {
		struct slot *slot = &map->slots[i];
		if (!slot->object || (slot->key == key && slot->kind == kind))
			return slot;
	}
}

struct slot *map_find(const struct map *map, uint32_t kind, uint64_t key)
{
	if (!map->used)
		return NULL;
	struct slot *slot = probe(map, kind, key);
	return slot->object ? slot : NULL;
}

static bool grow(struct map *map)
{
	struct map larger = {.used = map->used, .capacity = map->capacity ? 2 * map->capacity : 64};
	larger.slots = heap_new(larger.capacity * sizeof *larger.slots);
	if (!larger.slots)
		return false;
	for (size_t i = 0; i < map->capacity; i++) {
		const struct slot *slot = &map->slots[i];
		if (slot->object)
			*probe(&larger, slot->kind, slot->key) = *slot;
	}
	map_free(map);
	*map = larger;
	return true;
}

struct slot *map_add(struct map *map, uint32_t kind, uint64_t key, struct object *object)
{
	if (2 * map->used >= map->capacity && !grow(map))
		return NULL;
	struct slot *slot = probe(map, kind, key);
	*slot = (struct slot){.key = key, .kind = kind, .object = object};
	map->used++;
	return slot;
}

void map_remove(struct map *map, struct slot *slot)
{
	size_t mask = map->capacity - 1;
	size_t gap = (size_t)(slot - map->slots);
	// A later slot moves back into the gap if a search for it would have passed through there.
	for (size_t i = (gap + 1) & mask; map->slots[i].object; i = (i + 1) & mask) {
		size_t from_home = (i - home(map, map->slots[i].kind, map->slots[i].key)) & mask;
		if (from_home >= ((i - gap) & mask)) {
			map->slots[gap] = map->slots[i];
			gap = i;
		}
	}
	map->slots[gap].object = NULL;
	map->used--;
}

void map_free(struct map *map)
{
	heap_free(map->slots);
	*map = (struct map){0};
}
