#define _GNU_SOURCE
#include <errno.h>
#include <fcntl.h>
#include <link.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#include "archive.h"
#include "device.h"
#include "platform.h"

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t work = PTHREAD_COND_INITIALIZER;

void lock(void) { pthread_mutex_lock(&mutex); }
void unlock(void) { pthread_mutex_unlock(&mutex); }
void wait_for_work(void) { pthread_cond_wait(&work, &mutex); }
void announce_work(void) { pthread_cond_signal(&work); }

// A child has no writer thread, and may have inherited the lock from a thread that it lacks.
static void after_fork(void)
{
	mutex = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
	work = (pthread_cond_t)PTHREAD_COND_INITIALIZER;
	abandon_captures();
	abandon_archives();
}

__attribute__((constructor)) static void on_load(void) { pthread_atfork(NULL, NULL, after_fork); }

// The library is linked so that it is never unloaded: this runs only at exit.
__attribute__((destructor)) static void on_unload(void) { await_writer(); }

static void *writer_main(void *unused)
{
	run_writer();
	return unused;
}

bool start_writer_thread(void)
{
	pthread_attr_t attributes;
	if (pthread_attr_init(&attributes) != 0)
		return false;
	pthread_attr_setdetachstate(&attributes, PTHREAD_CREATE_DETACHED);

	// A new thread inherits its creator's mask. On Linux, sigprocmask acts on the calling thread alone.
	sigset_t all, before;
	sigfillset(&all);
	sigprocmask(SIG_SETMASK, &all, &before);
	pthread_t thread;
	int error = pthread_create(&thread, &attributes, writer_main, NULL);
	sigprocmask(SIG_SETMASK, &before, NULL);

	pthread_attr_destroy(&attributes);
	return error == 0;
}

void sleep_a_millisecond(void) { nanosleep(&(struct timespec){.tv_nsec = 1000000}, NULL); }

file_handle file_create(const char *path) { return open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666); }

bool file_write(file_handle file, uint64_t offset, const void *bytes, size_t size)
{
	for (size_t done = 0; done < size;) {
		ssize_t written = pwrite((int)file, (const char *)bytes + done, size - done, (off_t)(offset + done));
		if (written > 0)
			done += (size_t)written;
		else if (written == 0 || errno != EINTR)
			return false;
	}
	return true;
}

void file_truncate(file_handle file, uint64_t size)
{
	while (ftruncate((int)file, (off_t)size) != 0 && errno == EINTR)
		continue;
}

void file_close(file_handle file) { close((int)file); }
int last_error(void) { return errno; }

static void append_path(char path[PATH_LIMIT], const char *part)
{
	size_t length = strlen(path);
	if (length + strlen(part) < PATH_LIMIT)
		strcpy(path + length, part);
	else
		path[0] = 0;
}

void get_capture_folder(char path[PATH_LIMIT])
{
	path[0] = 0;
	const char *folder = secure_getenv("SHADERCACHE_CAPTURE_DIR");
	if (!folder || !folder[0])
		return;
	if (folder[0] != '/' && getcwd(path, PATH_LIMIT - 1))
		append_path(path, "/");
	append_path(path, folder);
}

void get_home_folder(char path[PATH_LIMIT])
{
	path[0] = 0;
	const char *home = getenv("HOME");
	if (home)
		append_path(path, home);
}

static bool ends_with(const char *text, const char *end)
{
	return strlen(text) >= strlen(end) && strcasecmp(text + strlen(text) - strlen(end), end) == 0;
}

void get_executable(char path[PATH_LIMIT])
{
	// Under Wine the executable is Wine's loader, which puts the program's path in its first argument.
	path[0] = 0;
	if (ends_with(program_invocation_name, ".exe")) {
		append_path(path, program_invocation_name);
		return;
	}
	ssize_t length = readlink("/proc/self/exe", path, PATH_LIMIT - 1);
	path[length > 0 && length < PATH_LIMIT - 1 ? length : 0] = 0;

	static const char replaced[] = " (deleted)";
	if (ends_with(path, replaced))
		path[strlen(path) - strlen(replaced)] = 0;
}

struct build_id {
	uint8_t *bytes;
	size_t size;
};

static size_t round_up(size_t size, size_t unit) { return (size + unit - 1) / unit * unit; }

static void search_notes(const char *notes, size_t size, size_t alignment, struct build_id *id)
{
	for (size_t at = 0; at + sizeof(ElfW(Nhdr)) <= size;) {
		const ElfW(Nhdr) *note = (const void *)(notes + at);
		size_t name = at + sizeof *note;
		size_t content = round_up(name + note->n_namesz, alignment);
		if (content + note->n_descsz > size)
			return;
		if (note->n_type == NT_GNU_BUILD_ID && note->n_namesz == 4 && memcmp(notes + name, "GNU", 4) == 0) {
			id->size = note->n_descsz < BUILD_ID_LIMIT ? note->n_descsz : BUILD_ID_LIMIT;
			memcpy(id->bytes, notes + content, id->size);
		}
		at = round_up(content + note->n_descsz, alignment);
	}
}

static int search_executable(struct dl_phdr_info *image, size_t size, void *id)
{
	(void)size;
	for (int i = 0; i < image->dlpi_phnum; i++) {
		const ElfW(Phdr) *segment = &image->dlpi_phdr[i];
		if (segment->p_type != PT_NOTE)
			continue;
		const char *notes = (const char *)(image->dlpi_addr + segment->p_vaddr);
		search_notes(notes, segment->p_memsz, segment->p_align == 8 ? 8 : 4, id);
	}
	return 1; // the first image is the executable
}

size_t get_build_id(uint8_t id[BUILD_ID_LIMIT])
{
	struct build_id found = {id, 0};
	dl_iterate_phdr(search_executable, &found);
	return found.size;
}

// glibc has a function for this only since 2.25.
bool get_random(uint64_t *value) { return syscall(SYS_getrandom, value, sizeof *value, 0) == sizeof *value; }
