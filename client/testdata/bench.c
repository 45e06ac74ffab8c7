/* bench CACHE WORK times the C reader beside vkd3d-shader, on the shaders that vkd3d accepts.
 * WORK has two counts, that many sized shaders, and that many ids; id i is of shader i modulo
 * their count. It prints mean microseconds for an open (wall time), and for a lookup with
 * decompression, an id and a translation (CPU time); then how many shaders it compared. */
#define SHADERCACHE_IMPLEMENTATION
#include "shadercache.h"

#include <time.h>
#include <vkd3d_shader.h>

static double now(clockid_t clock) {
	struct timespec t;
	clock_gettime(clock, &t);
	return t.tv_sec * 1e6 + t.tv_nsec / 1e3;
}

static double cpu(void) { return now(CLOCK_PROCESS_CPUTIME_ID); }

static int translate(shc_bytes shader) {
	struct vkd3d_shader_code spirv;
	struct vkd3d_shader_compile_info info = {
		.type = VKD3D_SHADER_STRUCTURE_TYPE_COMPILE_INFO, .source = {shader.data, shader.size},
		.source_type = VKD3D_SHADER_SOURCE_DXBC_TPF, .target_type = VKD3D_SHADER_TARGET_SPIRV_BINARY,
	};
	if (vkd3d_shader_compile(&info, &spirv, NULL) < 0) return 0;
	vkd3d_shader_free_shader_code(&spirv);
	return 1;
}

int main(int argc, char **argv) {
	enum { OPENS = 100, ROUNDS = 3 };
	shc_device device = {3, UINT64_MAX, NULL};
	shc_cache cache = SHC_ZERO;
	shc_entry entry = SHC_ZERO;
	shc_decoder decoder = SHC_ZERO;
	shc_query query = SHC_ZERO;
	shc_bytes work;
	if (argc != 3 || shc_map(argv[2], &work)) return 1;

	size_t count = shc_le32(work.data), ids = shc_le32(work.data + 4), at = 8, accepted = 0, lookups = 0;
	shc_bytes *shaders = calloc(count, sizeof *shaders);
	for (size_t i = 0; i < count; i++) {
		if (!shc_sized(work, at, &shaders[i])) return 1;
		at += 4 + shaders[i].size;
		if (translate(shaders[i])) accepted++;
		else shaders[i].size = 0;
	}

	double start = now(CLOCK_MONOTONIC);
	for (int i = 0; i < OPENS; i++) {
		shc_close(&cache);
		if (shc_open(&cache, argv[1], &device)) return 1;
	}
	printf("%f ", (now(CLOCK_MONOTONIC) - start) / OPENS);

	/* Each entry is read once, in no order of the file, so the page faults count too. */
	start = cpu();
	for (size_t i = 0; i < ids / count * count; i++) {
		if (shaders[i % count].size == 0) continue;
		memcpy(query.shader, work.data + at + 32 * i, 32);
		if (shc_lookup(&cache, &query, &entry) || shc_decode(&decoder, &entry) || decoder.spirv[2] != i) return 1;
		lookups++;
	}
	printf("%f ", (cpu() - start) / lookups);

	volatile uint8_t sink = 0;
	start = cpu();
	for (size_t i = 0; i < ROUNDS * count; i++) {
		if (shaders[i % count].size) shc_shader_id(shaders[i % count].data, shaders[i % count].size, query.shader);
		sink ^= query.shader[0];
	}
	printf("%f ", (cpu() - start) / (ROUNDS * accepted));

	start = cpu();
	for (size_t i = 0; i < ROUNDS * count; i++)
		if (shaders[i % count].size) translate(shaders[i % count]);
	printf("%f %zu\n", (cpu() - start) / (ROUNDS * accepted), accepted);
	return 0;
}
