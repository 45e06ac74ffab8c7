#define WIN32_LEAN_AND_MEAN
#include <windows.h>

#include <ntsecapi.h>

#include "archive.h"
#include "platform.h"

static SRWLOCK mutex = SRWLOCK_INIT;
static CONDITION_VARIABLE work = CONDITION_VARIABLE_INIT;

void lock(void) { AcquireSRWLockExclusive(&mutex); }
void unlock(void) { ReleaseSRWLockExclusive(&mutex); }
void wait_for_work(void) { SleepConditionVariableSRW(&work, &mutex, INFINITE, 0); }
void announce_work(void) { WakeConditionVariable(&work); }

BOOL WINAPI DllMain(HINSTANCE module, DWORD reason, void *reserved)
{
	(void)reserved;
	if (reason == DLL_PROCESS_ATTACH) {
		// The writer thread may outlive the loader's use of the library, so it is never unloaded.
		DWORD flags = GET_MODULE_HANDLE_EX_FLAG_PIN | GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS;
		return GetModuleHandleExW(flags, (const WCHAR *)module, &module);
	}
	if (reason == DLL_PROCESS_DETACH) {
		// Windows has ended every other thread by now, perhaps one that held the lock.
		InitializeSRWLock(&mutex);
		replace_writer();
	}
	return TRUE;
}

static DWORD WINAPI writer_main(void *unused)
{
	(void)unused;
	run_writer();
	return 0;
}

bool start_writer_thread(void)
{
	HANDLE thread = CreateThread(NULL, 0, writer_main, NULL, 0, NULL);
	return thread && CloseHandle(thread);
}

void sleep_a_millisecond(void) { Sleep(1); }

file_handle file_create(const char *path)
{
	WCHAR wide[PATH_LIMIT];
	if (!MultiByteToWideChar(CP_UTF8, 0, path, -1, wide, PATH_LIMIT))
		return NO_FILE;
	// The file's name is random. One that exists was begun by a writer thread that the exit cut short.
	DWORD sharing = FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE;
	return (file_handle)CreateFileW(wide, GENERIC_WRITE, sharing, NULL, OPEN_ALWAYS, FILE_ATTRIBUTE_NORMAL, NULL);
}

bool file_write(file_handle file, uint64_t offset, const void *bytes, size_t size)
{
	OVERLAPPED position = {.Offset = (DWORD)offset, .OffsetHigh = (DWORD)(offset >> 32)};
	DWORD written;
	return WriteFile((HANDLE)file, bytes, (DWORD)size, &written, &position) && written == size;
}

void file_truncate(file_handle file, uint64_t size)
{
	if (SetFilePointerEx((HANDLE)file, (LARGE_INTEGER){.QuadPart = (LONGLONG)size}, NULL, FILE_BEGIN))
		SetEndOfFile((HANDLE)file);
}

void file_close(file_handle file) { CloseHandle((HANDLE)file); }
int last_error(void) { return (int)GetLastError(); }

static bool fits(DWORD length) { return length > 0 && length < PATH_LIMIT; }

static void to_utf8(char path[PATH_LIMIT], const WCHAR *wide, DWORD length)
{
	if (!fits(length) || !WideCharToMultiByte(CP_UTF8, 0, wide, -1, path, PATH_LIMIT, NULL, NULL))
		path[0] = 0;
}

void get_capture_folder(char path[PATH_LIMIT])
{
	WCHAR given[PATH_LIMIT], full[PATH_LIMIT];
	path[0] = 0;
	if (fits(GetEnvironmentVariableW(L"SHADERCACHE_CAPTURE_DIR", given, PATH_LIMIT)))
		to_utf8(path, full, GetFullPathNameW(given, PATH_LIMIT, full, NULL));
}

void get_home_folder(char path[PATH_LIMIT])
{
	WCHAR wide[PATH_LIMIT];
	to_utf8(path, wide, GetEnvironmentVariableW(L"USERPROFILE", wide, PATH_LIMIT));
}

void get_executable(char path[PATH_LIMIT])
{
	WCHAR wide[PATH_LIMIT];
	to_utf8(path, wide, GetModuleFileNameW(NULL, wide, PATH_LIMIT));
}

// An executable's link time and size are what Microsoft's symbol servers know it by.
size_t get_build_id(uint8_t id[BUILD_ID_LIMIT])
{
	const IMAGE_DOS_HEADER *image = (const void *)GetModuleHandleW(NULL);
	const IMAGE_NT_HEADERS *headers = (const void *)((const char *)image + image->e_lfanew);
	uint64_t both = (uint64_t)headers->FileHeader.TimeDateStamp << 32 | headers->OptionalHeader.SizeOfImage;
	for (size_t i = 0; i < sizeof both; i++)
		id[i] = (uint8_t)(both >> (56 - 8 * i));
	return sizeof both;
}

bool get_random(uint64_t *value) { return RtlGenRandom(value, sizeof *value); }
