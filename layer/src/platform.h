// What the layer needs from the operating system: linux.c and windows.c each provide it.
#ifndef PLATFORM_H
#define PLATFORM_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { PATH_LIMIT = 4096 };

// One lock guards all that threads share. It is never held over a call to the driver or the disk.
void lock(void);
void unlock(void);
void wait_for_work(void); // with the lock held, which it gives up while it waits
void announce_work(void);

// Starts run_writer on a thread that takes none of the program's signals.
bool start_writer_thread(void);
void sleep_a_millisecond(void);

typedef intptr_t file_handle;
enum { NO_FILE = -1 };

file_handle file_create(const char *path);
bool file_write(file_handle file, uint64_t offset, const void *bytes, size_t size);
void file_truncate(file_handle file, uint64_t size);
void file_close(file_handle file);
int last_error(void);

// Each of these leaves UTF-8 text, which is empty if there is none or it does not fit.
void get_capture_folder(char path[PATH_LIMIT]); // absolute, since programs change folder
void get_home_folder(char path[PATH_LIMIT]);
void get_executable(char path[PATH_LIMIT]);

enum { BUILD_ID_LIMIT = 32 };
size_t get_build_id(uint8_t id[BUILD_ID_LIMIT]);

bool get_random(uint64_t *value);

#endif
