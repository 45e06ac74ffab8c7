// An archive starts with Fossilize's header and a tally of what was left out. The tally has a fixed
// size and is rewritten in place. Entries follow, each handed to the system as soon as it is queued,
// so that a killed program loses next to nothing.
#include "archive.h"

#include <inttypes.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>

#include "hash.h"
#include "heap.h"
#include "platform.h"

enum { UNKNOWN_TYPE_LIMIT = 8, PATIENCE_MS = 3000 };

struct tally {
	uint32_t counts[OMISSION_LIMIT];
	uint32_t unknown_types[UNKNOWN_TYPE_LIMIT];
	uint32_t unknown_type_count;
};

struct prologue {
	char magic[16];
	struct entry_header header;
	char tally[320];
};

struct archive {
	struct archive *next;
	struct entry *first, *last;
	struct tally tally;
	bool started, tally_changed, closed;

	// The rest is the writer's alone.
	uint64_t run;
	char path[PATH_LIMIT + 32];
	file_handle file;
	uint64_t size;
	bool failed;
};

static struct archive *archives;
static bool writer_running, exiting;

// Exit reads these without the lock, which the exiting thread may hold if a signal brought it there.
static atomic_bool writer_busy;
static atomic_uint steps_done;

static bool has_work(const struct archive *archive)
{
	return archive->closed || (archive->started && (archive->first || archive->tally_changed));
}

static void notify(const struct archive *archive)
{
	if (!has_work(archive))
		return;
	writer_busy = true;
	announce_work();
}

struct archive *archive_open(const char *folder, uint64_t run)
{
	if (!writer_running)
		writer_running = start_writer_thread();
	struct archive *archive = writer_running ? heap_new(sizeof *archive) : NULL;
	if (!archive)
		return NULL;
	snprintf(archive->path, sizeof archive->path, "%s/%016" PRIx64 ".foz", folder, run);
	archive->run = run;
	archive->file = NO_FILE;
	archive->size = sizeof(struct prologue);
	archive->tally_changed = true;
	archive->next = archives;
	archives = archive;
	return archive;
}

void archive_add(struct archive *archive, struct entry *entry)
{
	if (archive->first)
		archive->last->next = entry;
	else
		archive->first = entry;
	archive->last = entry;
	notify(archive);
}

static void note_unknown_type(struct tally *tally, uint32_t type)
{
	for (uint32_t i = 0; i < tally->unknown_type_count; i++)
		if (tally->unknown_types[i] == type)
			return;
	if (tally->unknown_type_count < UNKNOWN_TYPE_LIMIT)
		tally->unknown_types[tally->unknown_type_count++] = type;
}

void archive_count(struct archive *archive, enum omission reason, uint32_t unknown_type)
{
	archive->tally.counts[reason]++;
	if (reason == OMITTED_UNKNOWN_STRUCTURE)
		note_unknown_type(&archive->tally, unknown_type);
	archive->tally_changed = true;
	notify(archive);
}

void archive_start(struct archive *archive)
{
	archive->started = true;
	notify(archive);
}

void archive_close(struct archive *archive)
{
	archive->closed = true;
	notify(archive);
}

// After one failure nothing more is written, as later entries may need the one that was lost.
static void write_at(struct archive *archive, uint64_t offset, const void *bytes, size_t size)
{
	if (archive->failed)
		return;
	if (archive->file == NO_FILE)
		archive->file = file_create(archive->path);
	if (archive->file != NO_FILE && file_write(archive->file, offset, bytes, size))
		return;
	archive->failed = true;
	fprintf(stderr, "shadercache: capture has stopped: cannot write %s (error %d)\n", archive->path, last_error());
	if (archive->file != NO_FILE && offset == archive->size)
		file_truncate(archive->file, offset);
}

static void format_tally(char *text, size_t size, uint64_t run, const struct tally *tally)
{
	const uint32_t *counts = tally->counts;
	int length = snprintf(text, size,
		"{\"version\":%d,\"run\":\"%016" PRIx64 "\",\"leftOut\":{\"unknownStructure\":%u,\"noCode\":%u,"
		"\"path\":%u,\"memory\":%u,\"dependency\":%u},\"structures\":[",
		FORMAT_VERSION, run, counts[OMITTED_UNKNOWN_STRUCTURE], counts[OMITTED_NO_CODE],
		counts[OMITTED_PATH], counts[OMITTED_MEMORY], counts[OMITTED_DEPENDENCY]);
	for (uint32_t i = 0; i < tally->unknown_type_count; i++)
		length += snprintf(text + length, size - (size_t)length, i ? ",%u" : "%u", tally->unknown_types[i]);
	memset(text + length, ' ', size - (size_t)length);
	memcpy(text + length, "]}", 2);
}

static void write_prologue(struct archive *archive)
{
	struct tally tally = archive->tally;
	unlock();
	struct prologue prologue = {.magic = {'\x81', 'F', 'O', 'S', 'S', 'I', 'L', 'I', 'Z', 'E', 'D', 'B', 0, 0, 0, FORMAT_VERSION}};
	format_tally(prologue.tally, sizeof prologue.tally, archive->run, &tally);
	entry_header_fill(&prologue.header, TAG_LEFT_OUT, archive->run, sizeof prologue.tally);
	prologue.header.crc = hash_crc32(prologue.tally, sizeof prologue.tally);
	write_at(archive, 0, &prologue, sizeof prologue);
	lock();
	archive->tally_changed = memcmp(&tally, &archive->tally, sizeof tally) != 0;
}

// The entry stays queued until it is written, so that replace_writer can take over at any point.
static void write_first_entry(struct archive *archive)
{
	struct entry *entry = archive->first;
	size_t size = sizeof entry->header + entry->header.size;
	unlock();
	entry->header.crc = hash_crc32(entry->payload, entry->header.size);
	write_at(archive, archive->size, &entry->header, size);
	lock();
	archive->size += size;
	archive->first = entry->next;
	if (!exiting) // an ended thread may have left the heap locked
		heap_free(entry);
}

static void discard(struct archive **place)
{
	struct archive *archive = *place;
	*place = archive->next;
	if (exiting)
		return;
	unlock();
	if (archive->file != NO_FILE)
		file_close(archive->file);
	while (archive->first) {
		struct entry *entry = archive->first;
		archive->first = entry->next;
		heap_free(entry);
	}
	heap_free(archive);
	lock();
}

// Does one piece of work, if there is any. It is called with the lock, which it gives up for the disk.
static bool step(void)
{
	struct archive **place = &archives;
	while (*place && !has_work(*place))
		place = &(*place)->next;
	struct archive *archive = *place;
	if (!archive)
		return false;

	if (archive->started && archive->tally_changed)
		write_prologue(archive);
	else if (archive->started && archive->first)
		write_first_entry(archive);
	else
		discard(place);
	steps_done++;
	return true;
}

void run_writer(void)
{
	lock();
	while (archives) {
		writer_busy = step();
		if (!writer_busy)
			wait_for_work();
	}
	writer_busy = false;
	writer_running = false;
	unlock();
}

void await_writer(void)
{
	for (int stalled = 0; writer_busy && stalled < PATIENCE_MS;) {
		unsigned before = steps_done;
		sleep_a_millisecond();
		stalled = steps_done == before ? stalled + 1 : 0;
	}
}

void replace_writer(void)
{
	exiting = true;
	lock();
	while (step())
		continue;
	unlock();
}

void abandon_archives(void)
{
	archives = NULL;
	writer_running = false;
	writer_busy = false;
}
