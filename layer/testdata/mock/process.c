// Scenarios about threads, signals, exits and the disk, on Linux.
#define _GNU_SOURCE
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include "client.h"

static atomic_bool disk_stalled;
static atomic_int disk_delay; // microseconds

// The layer finds this before the C library's.
ssize_t pwrite(int file, const void *bytes, size_t size, off_t offset)
{
	while (disk_stalled)
		usleep(1000);
	if (disk_delay)
		usleep(disk_delay);
	return syscall(SYS_pwrite64, file, bytes, size, offset);
}

static void make_many(uint32_t count)
{
	for (uint32_t number = 1; number <= count; number++)
		make_numbered(number);
}

static void *make_on_thread(void *shared)
{
	device = shared;
	make_many(500);
	return NULL;
}

SCENARIO(threads)
{
	pthread_t threads[8];
	for (size_t i = 0; i < COUNT(threads); i++)
		CHECK(pthread_create(&threads[i], NULL, make_on_thread, device) == 0);
	for (size_t i = 0; i < COUNT(threads); i++)
		pthread_join(threads[i], NULL);
}

SCENARIO(exit_with_device)
{
	disk_delay = 1000;
	make_many(20);
	exit(0);
}

SCENARIO(wait_to_be_killed)
{
	make_many(20);
	getchar();
}

// It would hang if any of these calls waited for the disk.
SCENARIO(stalled_disk)
{
	disk_stalled = true;
	make_many(20);
	close_device();
	open_device(NULL, NULL);
	disk_stalled = false;
}

// Passing this limit also raises a signal that ends the process, unless the thread blocks it.
SCENARIO(full_disk)
{
	CHECK(setrlimit(RLIMIT_FSIZE, &(struct rlimit){4000, 4000}) == 0);
	make_many(20);
}

SCENARIO(changed_folder)
{
	CHECK(chdir("/") == 0);
	make_numbered(1);
}

// The signal would end the process if the layer's thread took it.
SCENARIO(signals)
{
	make_numbered(1);
	usleep(20000); // a thread blocks every signal until it has started
	sigset_t set, before;
	sigemptyset(&set);
	sigaddset(&set, SIGUSR1);
	pthread_sigmask(SIG_BLOCK, &set, &before);
	CHECK(!sigismember(&before, SIGUSR1));
	kill(getpid(), SIGUSR1);
	usleep(20000);
	int number;
	CHECK(sigwait(&set, &number) == 0);
}

// The child has an entry of its parent's in the queue, uses its parent's device, and then makes its own.
SCENARIO(forked)
{
	disk_stalled = true;
	make_numbered(1);
	usleep(20000); // a sanitizer's allocator does not survive a fork while a thread is starting
	pid_t child = fork();
	disk_stalled = false;
	if (child == 0) {
		make_numbered(2);
		open_device(NULL, NULL);
		make_numbered(3);
		exit(0);
	}
	int status;
	CHECK(waitpid(child, &status, 0) == child && status == 0);
	make_numbered(4);
}

// Makes a module that takes 10 MiB in an archive.
static VkShaderModule make_large(uint32_t number)
{
	static uint32_t words[2 << 20] = {0x07230203, 0x10000};
	words[3] = number;
	for (size_t i = 5; !words[COUNT(words) - 1]; i++)
		words[i] = ~0u;
	VkShaderModule module;
	VK(CreateShaderModule, &(VkShaderModuleCreateInfo){TYPE(SHADER_MODULE_CREATE_INFO), .codeSize = sizeof words, .pCode = words}, NULL, &module);
	return module;
}

SCENARIO(memory_runs_out)
{
	disk_stalled = true;
	make_numbered(1);
	for (uint32_t number = 2; number < 32; number++)
		make_large(number);
	make_compute(compute_info(make_large(32), make_layout(0, NULL)));
	// The disk comes back with no room, which spares the test from writing all that.
	CHECK(setrlimit(RLIMIT_FSIZE, &(struct rlimit){1 << 20, 1 << 20}) == 0);
	disk_stalled = false;
}

SCENARIO(many_idle_modules)
{
	for (uint32_t number = 1; number < 8; number++)
		make_large(number);
}
