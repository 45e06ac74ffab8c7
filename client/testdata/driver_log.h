/* The part of driver.c that lists pipelines and writes play logs. */

#define WORDS(...) hex((uint32_t[]){__VA_ARGS__}, sizeof (uint32_t[]){__VA_ARGS__})
#define LIST(list, count) WORDS(count), hex(list, (count) * sizeof *(list))

/* Writes the binary form again, then what each stage finds. */
static void listed(const shc_pipeline *p) {
	uint32_t states[SHC_MAX_DYNAMIC_STATES];
	WORDS(SHC_PIPELINE_FORMAT, p->robustness, 4, p->layout.sets, p->layout.unbounded, p->layout.push_bytes, p->layout.push_set, p->stage_count);
	for (const shc_stage *s = p->stages; s < p->stages + p->stage_count; s++) {
		WORDS(s->stage), hex(s->shader, 32), WORDS(s->subgroup_size, s->full_subgroups), LIST(s->constants, s->constant_count);
		WORDS((uint32_t)s->state.size / 16), hex(s->state.data, s->state.size);
	}
	LIST(p->vertex_bindings, p->vertex_binding_count), LIST(p->attributes, p->attribute_count), LIST(p->targets, p->target_count);
	WORDS(2 + sizeof p->fixed / 4, (uint32_t)p->dynamic, (uint32_t)(p->dynamic >> 32)), hex(&p->fixed, sizeof p->fixed);
	printf(",");
	hex(states, 4 * shc_dynamic_states(p, states));
	for (const shc_stage *s = p->stages; s < p->stages + p->stage_count; s++) {
		shc_status status = shc_lookup_stage(&cache, s, &entry);
		printf(",%d:", status);
		if (shc_decode(&decoder, &entry) == SHC_OK) hash(decoder.spirv, decoder.spirv_size);
	}
}

static void list_pipelines(void) {
	uint64_t since = long_word();
	shc_pipeline *p = malloc(sizeof *p);
	shc_status status;
	printf("%lx/%zu", cache.revision, cache.pipeline_count);
	for (size_t position = 0; (status = shc_next_pipeline(&cache, since, &position, p)) != SHC_NOT_FOUND;) {
		printf(" ");
		if (status == SHC_OK) listed(p);
		else printf("damaged");
	}
	free(p);
}

static shc_log *play;

static void open_log(void) {
	size_t size;
	char *path = block(&size);
	shc_log_limits limits;
	limits.buffer_bytes = word(), limits.file_bytes = word();
	printf("%s", shc_status_text(shc_log_open(&play, path, &limits)));
	free(path);
}

static void close_log(void) {
	shc_status status = shc_log_flush(play);
	printf("%lu", shc_log_dropped(play));
	if (shc_log_close(play) != SHC_OK || status != SHC_OK) printf(" failed");
	play = NULL;
}

static void log_miss(void) {
	draw d;
	size_t size;
	const shc_cache *from = word() ? &cache : NULL;
	read_query(&d);
	void *code = block(&size);
	shc_log_miss(play, from, &query, code, size);
	free(code), end_query(&d);
}

/* The query's live state serves every stage. */
static void log_pipeline(void) {
	draw d;
	shc_pipeline p;
	shc_bytes description;
	const shc_cache *from = word() ? &cache : NULL;
	read_query(&d);
	void *data = block(&description.size);
	const shc_live *live[SHC_MAX_STAGES] = {query.live, query.live, query.live, query.live, query.live};
	description.data = data;
	if (shc_parse_pipeline(&p, description)) shc_log_pipeline(play, from, &p, query.live ? live : NULL);
	free(data), end_query(&d);
}

/* Logs compute pipelines of the shaders 0 to 999, and flushes now and then. */
static void *log_many(void *flush) {
	shc_pipeline p = {.stage_count = 1, .stages = {{.stage = SHC_STAGE_COMPUTE}}};
	for (uint32_t i = 0; i < 1000; i++) {
		memcpy(p.stages[0].shader, &i, 4);
		shc_log_pipeline(play, &cache, &p, NULL);
		if (flush && i % 100 == 0) shc_log_flush(play);
	}
	return NULL;
}

static void *flush_log(void *unused) { return shc_log_flush(play), unused; }

static void log_threads(void) {
	pthread_t ids[4];
	for (int i = 0; i < 4; i++) pthread_create(&ids[i], NULL, log_many, ids);
	for (int i = 0; i < 4; i++) pthread_join(ids[i], NULL);
}

/* Logs while a flush is stuck in a write, to a pipe that is too small for its record. */
static void log_while_stuck(void) {
	static char code[1 << 20];
	shc_query q = SHC_ZERO;
	FILE *file = play->file;
	pthread_t flusher;
	int ends[2];
	if (pipe(ends) != 0) exit(1);
	setvbuf(play->file = fdopen(ends[1], "wb"), NULL, _IONBF, 0);
	shc_log_miss(play, NULL, &q, code, sizeof code);
	pthread_create(&flusher, NULL, flush_log, NULL);
	if (read(ends[0], code, 1) != 1) exit(1);
	log_many(NULL);
	for (size_t left = sizeof code; left > 0;) left -= (size_t)read(ends[0], code, left);
	pthread_join(flusher, NULL);
	fclose(play->file), close(ends[0]);
	play->file = file;
}
