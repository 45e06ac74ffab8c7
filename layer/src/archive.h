// Archives, and the one thread that writes them all. Callers only queue.
#ifndef ARCHIVE_H
#define ARCHIVE_H

#include <stdint.h>

#include "entry.h"

// Why an object is left out.
enum omission {
	NOT_OMITTED,
	OMITTED_UNKNOWN_STRUCTURE,
	OMITTED_NO_CODE,
	OMITTED_PATH,
	OMITTED_MEMORY,
	OMITTED_DEPENDENCY,
	OMISSION_LIMIT,
};

// Call these with the lock held. An archive takes over its entries, and frees itself once closed.
struct archive *archive_open(const char *folder, uint64_t run);
void archive_add(struct archive *archive, struct entry *entry);
void archive_count(struct archive *archive, enum omission reason, uint32_t unknown_type);
void archive_start(struct archive *archive); // until then there is no file
void archive_close(struct archive *archive);

void run_writer(void);

// At exit: waits for what is queued, unless the disk has stalled.
void await_writer(void);

// At exit, where the system has already ended the writer thread: does the rest of its work.
void replace_writer(void);

// In the child of a fork: leaves the archives to the parent.
void abandon_archives(void);

#endif
