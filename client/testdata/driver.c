/* Answers requests on standard input with the C reader, a line each, so that the Go tests
 * can compare it with the Go reader. A request is a run of 32-bit words and sized blocks. */
#define _POSIX_C_SOURCE 200809L
#define SHADERCACHE_IMPLEMENTATION
#include "shadercache.h"

#include <pthread.h>

enum { OPEN_MEMORY, OPEN_PATH, LOOKUP, SHADER_ID, FETCH, THREADS,
       PIPELINES, OPEN_LOG, CLOSE_LOG, LOG_MISS, LOG_PIPELINE, LOG_THREADS, LOG_WHILE_STUCK, LINK };

static uint32_t word(void) {
	uint8_t bytes[4];
	if (fread(bytes, 4, 1, stdin) != 1) exit(0);
	return shc_le32(bytes);
}

static uint64_t long_word(void) {
	uint64_t low = word();
	return (uint64_t)word() << 32 | low;
}

/* The allocation is exact, so that the sanitizer sees any read past it. */
static void *block(size_t *size) {
	void *data = malloc(*size = word());
	if (*size && fread(data, *size, 1, stdin) != 1) exit(1);
	return data;
}

static void hex(const void *data, size_t size) {
	for (size_t i = 0; i < size; i++) printf("%02x", ((const uint8_t *)data)[i]);
}

static void hash(const void *data, size_t size) {
	uint8_t id[32];
	shc_shader_id(data, size, id);
	hex(id, sizeof id);
}

static void leb128(const uint64_t *numbers, size_t count) {
	for (size_t i = 0; i < count; i++) {
		uint64_t n = numbers[i];
		for (; n >= 128; n >>= 7) printf("%02x", (unsigned)(n & 127) | 128);
		printf("%02x", (unsigned)n);
	}
}

#define PUT(...) leb128((uint64_t[]){__VA_ARGS__}, sizeof (uint64_t[]){__VA_ARGS__} / 8)
#define EACH(type, list, count) PUT(count); for (const type *x = list; x != list + count; x++)

static void variables(const shc_variable *list, uint32_t count) {
	EACH(shc_variable, list, count) {
		PUT(strlen(x->semantic));
		hex(x->semantic, strlen(x->semantic));
		PUT(x->semantic_index, (uint32_t)x->guest_register + 1, x->mask, x->type, (uint32_t)x->location + 1, x->builtin,
		    x->interpolation, x->patch, x->stream, x->capture_offset);
	}
}

static uint32_t is_set(const void *group, size_t size) {
	static const char zeros[128];
	return memcmp(group, zeros, size) != 0;
}

static uint32_t present(const void *group, size_t size, uint32_t flags) {
	PUT(is_set(group, size) | flags << 1);
	return is_set(group, size);
}

/* Writes the binary form again, field by field. */
static void reflection(const shc_reflection *r) {
	PUT(SHC_REFLECTION_FORMAT, r->contract, r->isa, r->stage, r->vulkan);
	uint64_t low = r->features, high = r->more_features;
	for (; high || low >= 128; low = low >> 7 | high << 57, high >>= 7) printf("%02x", (unsigned)(low & 127) | 128);
	PUT(low);
	EACH(shc_expression, r->expressions, r->expression_count) PUT(x->op, x->a, x->b, x->c, x->imm);
	EACH(shc_guard, r->guards, r->guard_count) PUT(x->key, x->index, x->mask, x->value);
	EACH(shc_resource, r->resources, r->resource_count) {
		PUT(x->kind);
		for (int i = 0; i < 8; i++) PUT(x->words[i]);
	}
	EACH(shc_table_word, r->table, r->table_count) PUT(x->source, x->index, x->word);
	EACH(shc_binding, r->bindings, r->binding_count)
		PUT(x->set, x->binding, x->type, x->count, x->origin, x->space, x->guest_register, x->dimension, x->number, x->flags,
		    x->stride, x->min_size, x->offsets, x->slot);
	variables(r->inputs, r->input_count);
	variables(r->outputs, r->output_count);
	PUT(r->push_constants.offset, r->push_constants.size);
	EACH(shc_spec_constant, r->spec_constants, r->spec_constant_count) PUT(x->id, x->meaning, x->default_value);
	EACH(shc_interface, r->interfaces, r->interface_count) PUT(x->slot, x->count);
	const uint32_t *size = r->compute.workgroup_size, *strides = r->geometry.capture_strides;
	uint32_t mesh = is_set(&r->mesh, sizeof r->mesh), sizes = is_set(&r->subgroup_size, sizeof r->subgroup_size);
	if (present(&r->compute, sizeof r->compute, mesh | sizes << 1)) PUT(size[0], size[1], size[2], r->compute.shared_bytes);
	if (mesh) PUT(r->mesh.output, r->mesh.max_vertices, r->mesh.max_primitives, r->mesh.payload_bytes);
	if (sizes) PUT(r->subgroup_size.least, r->subgroup_size.most, r->subgroup_size.preferred);
	uint32_t targets = is_set(r->geometry.capture_targets, sizeof r->geometry.capture_targets);
	if (present(&r->geometry, sizeof r->geometry, r->geometry.split_outputs | targets << 1))
		PUT(r->geometry.input, r->geometry.output, r->geometry.max_vertices, r->geometry.instances, strides[0], strides[1], strides[2], strides[3]);
	for (int i = 0; targets && i < 4; i++) PUT(r->geometry.capture_targets[i].resource, r->geometry.capture_targets[i].counter, r->geometry.capture_targets[i].unit);
	if (present(&r->tessellation, sizeof r->tessellation, 0))
		PUT(r->tessellation.domain, r->tessellation.spacing, r->tessellation.output, r->tessellation.input_points, r->tessellation.output_points);
}

typedef struct { shc_guard *facts; size_t size; } facts;

static uint32_t live_state(void *user, uint32_t key, uint32_t index, uint32_t *value) {
	const facts *known = user;
	for (size_t i = 0; i < known->size / sizeof *known->facts; i++)
		if (known->facts[i].key == key && known->facts[i].index == index) return *value = known->facts[i].value, known->facts[i].mask;
	return 0;
}

/* The same memory as guestMemory in the Go tests. */
static int live_read(void *user, uint64_t address, uint32_t *value) {
	(void)user;
	*value = (uint32_t)(address * UINT64_C(0x9E3779B97F4A7C15) >> 32);
	return address % 61 != 0;
}

static shc_cache cache;
static shc_entry entry;
static shc_decoder decoder;
static shc_query query;
static void *file;

/* As if all but every third buffer were bound exactly. */
static void constants(const shc_reflection *r) {
	uint8_t *exact = malloc(r->resource_count);
	printf(" constants");
	for (uint32_t i = 0; i < r->resource_count; i++) {
		exact[i] = i % 3 != 2;
		printf(" %d", shc_fits_exactly(&entry, i));
	}
	for (uint32_t i = 0; i < r->spec_constant_count; i++) printf(" %x", shc_descriptor_constant(&entry, &r->spec_constants[i], exact));
	free(exact);
}

static void hit(void) {
	const shc_reflection *r = &entry.reflection;
	uint32_t *offsets = malloc(4 * r->resource_count), *table = malloc(shc_fill_table(&entry, NULL, NULL));
	shc_bytes notes;
	reflection(r);
	printf(" values ");
	hex(entry.values, 4 * r->expression_count);
	for (uint32_t i = 0; i < r->resource_count; i++) {
		uint32_t descriptor[8];
		uint64_t address, size;
		shc_descriptor(&entry, i, descriptor);
		shc_buffer_range(r->isa, descriptor, &address, &size);
		printf(" resource ");
		hex(descriptor, sizeof descriptor);
		printf(" %lx %lx %u", address, size, shc_image_number(r->isa, descriptor[1]));
		offsets[i] = 100 + i;
		if (r->resources[i].kind < SHC_RESOURCE_IMAGE_TABLE) continue;
		printf(" record %d ", shc_table_record(&entry, query.live, i, 3, descriptor));
		hex(descriptor, sizeof descriptor);
	}
	printf(" table ");
	hex(table, shc_fill_table(&entry, offsets, table));
	constants(r);
	printf(" module ");
	if (shc_decode(&decoder, &entry) == SHC_OK) hash(decoder.spirv, decoder.spirv_size);
	if (shc_file(&entry, "notes", &notes) == SHC_OK) printf(" notes "), hex(notes.data, notes.size);
	free(offsets), free(table);
}

typedef struct { facts known; void *user_data; shc_live live; } draw;

static void read_query(draw *d) {
	size_t size;
	void *id = block(&size);
	memcpy(query.shader, id, size);
	query.isa = word(), query.stage = word(), query.live = word() ? &d->live : NULL;
	d->known.facts = block(&d->known.size);
	d->user_data = block(&size);
	d->live = (shc_live){&d->known, live_state, live_read, d->user_data, size / 4, long_word()};
	free(id);
}

static void end_query(draw *d) { query.live = NULL, free(d->known.facts), free(d->user_data); }

static void lookup(void) {
	draw d;
	read_query(&d);
	shc_status status = shc_lookup(&cache, &query, &entry);
	const shc_miss *m = &entry.miss;
	printf("%d ", status);
	if (status == SHC_OK) hit();
	if (status != SHC_OK && shc_decode(&decoder, &entry) == SHC_OK) printf("a module after a miss");
	if (status == SHC_OLD_VULKAN) printf("%u", m->vulkan);
	if (status == SHC_MISSING_FEATURES) printf("%lx %lx", m->features, m->more_features);
	if (status == SHC_OVER_LIMIT) printf("%s %u %u", shc_limit_name(m->limit), m->needed, m->allowed);
	if (status == SHC_UNREADABLE) printf("%lx", m->address);
	if (status == SHC_GUARD_FAILED)
		printf("%x %x %x %x %x %s", m->guard.key, m->guard.index, m->guard.mask, m->guard.value, m->live_value, m->live_unknown ? "true" : "false");
	end_query(&d);
}

/* Links the module of the last lookup to the shader that the request names. */
static void link_after(void) {
	draw d;
	shc_entry before = SHC_ZERO;
	read_query(&d);
	if (!shc_lookup(&cache, &query, &before) && !shc_link_stage(&decoder, &before.reflection, &entry.reflection))
		printf("%s ", decoder.linked ? "true" : "false"), hex(decoder.spirv, decoder.spirv_size);
	shc_entry_free(&before), end_query(&d);
}

static void open_cache(uint32_t how) {
	size_t size, name_size;
	shc_device device = SHC_ZERO;
	shc_close(&cache);
	free(file);
	file = block(&size);
	char *translator = block(&name_size);
	device.translator = *translator ? translator : NULL;
	device.vulkan = word(), device.features = long_word(), device.more_features = long_word();
	for (int i = 0; i < SHC_LIMIT_COUNT; i++) device.limits[i] = word();
	if ((how == OPEN_PATH ? shc_open(&cache, file, &device) : shc_open_memory(&cache, file, size, &device)) != SHC_OK) {
		printf("error ");
		hex(cache.error, strlen(cache.error));
	} else {
		hex(cache.game, strlen(cache.game)), printf(" ");
		hex(cache.profile, strlen(cache.profile)), printf(" %zu", cache.entry_count);
	}
	free(translator);
}

/* Repeats the last lookup, and counts the results that equal its module. */
static void *repeat(void *same) {
	shc_entry own_entry = SHC_ZERO;
	shc_decoder own = SHC_ZERO;
	for (int i = 0; i < 500; i++)
		*(int *)same += !shc_lookup(&cache, &query, &own_entry) && !shc_decode(&own, &own_entry) &&
		                own.spirv_size == decoder.spirv_size && !memcmp(own.spirv, decoder.spirv, own.spirv_size);
	shc_entry_free(&own_entry), shc_decoder_free(&own);
	return NULL;
}

static void threads(void) {
	pthread_t ids[4];
	int same[4] = {0};
	for (int i = 0; i < 4; i++) pthread_create(&ids[i], NULL, repeat, &same[i]);
	for (int i = 0; i < 4; i++) pthread_join(ids[i], NULL), printf("%d ", same[i]);
}

static void fetch(const void *code, size_t size) {
	shc_fetch parsed;
	if (!shc_parse_fetch(code, size, &parsed)) return;
	printf("%u", parsed.code_words);
	if (parsed.plain) printf(" %u ", parsed.count), hex(parsed.attributes, 4 * parsed.count);
}

#include "driver_log.h"

int main(void) {
	for (;; printf("\n"), fflush(stdout)) {
		uint32_t request = word();
		if (request == OPEN_MEMORY || request == OPEN_PATH) open_cache(request);
		if (request == LOOKUP) lookup();
		if (request == LINK) link_after();
		if (request == THREADS) threads();
		if (request == PIPELINES) list_pipelines();
		if (request == OPEN_LOG) open_log();
		if (request == CLOSE_LOG) close_log();
		if (request == LOG_MISS) log_miss();
		if (request == LOG_PIPELINE) log_pipeline();
		if (request == LOG_THREADS) log_threads();
		if (request == LOG_WHILE_STUCK) log_while_stuck();
		if (request == SHADER_ID || request == FETCH) {
			size_t size;
			void *code = block(&size);
			(request == FETCH ? fetch : hash)(code, size);
			free(code);
		}
	}
}
