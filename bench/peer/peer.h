/* The program around a peer that the benchmarks compare with. A peer includes this and defines translate.
 *
 *   PEER try DIR FILE...   writes DIR/N.spv for the N-th file, if the peer accepts it
 *   PEER time FILE...      for each line of input, translates every file once and
 *                          prints the CPU nanoseconds that this took
 */
#define _POSIX_C_SOURCE 200809L
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

typedef struct blob {
    const void *code;
    size_t size;
} blob;

/* Returns whether the shader was accepted, and then writes its module to out unless that is NULL. */
static int translate(blob source, FILE *out);

static void die(const char *what)
{
    perror(what);
    exit(1);
}

static blob read_file(const char *path)
{
    FILE *file = fopen(path, "rb");
    if (!file || fseek(file, 0, SEEK_END))
        die(path);
    size_t size = (size_t)ftell(file);
    void *bytes = malloc(size);
    rewind(file);
    if (!bytes || fread(bytes, 1, size, file) != size)
        die(path);
    fclose(file);
    return (blob){bytes, size};
}

/* Each try has a process of its own, because a peer aborts on some shaders. */
static void try_each(const char *dir, char **paths, int count)
{
    for (int i = 0; i < count; i++) {
        pid_t child = fork();
        if (child < 0)
            die("fork");
        if (child > 0) {
            waitpid(child, NULL, 0);
            continue;
        }
        blob source = read_file(paths[i]);
        if (translate(source, NULL)) {
            char path[4096];
            snprintf(path, sizeof path, "%s/%d.spv", dir, i);
            FILE *out = fopen(path, "wb");
            if (!out || !translate(source, out) || ferror(out) || fclose(out))
                die(path);
        }
        _exit(0);
    }
}

static long long cpu_nanoseconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &now);
    return now.tv_sec * 1000000000LL + now.tv_nsec;
}

static void time_rounds(char **paths, int count)
{
    blob *sources = calloc((size_t)count, sizeof *sources);
    if (!sources)
        die("calloc");
    for (int i = 0; i < count; i++)
        sources[i] = read_file(paths[i]);
    for (char line[16]; fgets(line, sizeof line, stdin);) {
        long long start = cpu_nanoseconds();
        for (int i = 0; i < count; i++) {
            if (!translate(sources[i], NULL)) {
                fprintf(stderr, "the peer refuses %s\n", paths[i]);
                exit(1);
            }
        }
        printf("%lld\n", cpu_nanoseconds() - start);
        fflush(stdout);
    }
}

int main(int argc, char **argv)
{
    if (argc > 2 && !strcmp(argv[1], "try")) {
        try_each(argv[2], argv + 3, argc - 3);
    } else if (argc > 2 && !strcmp(argv[1], "time")) {
        time_rounds(argv + 2, argc - 2);
    } else {
        fprintf(stderr, "usage: %s try DIR FILE... | time FILE...\n", argv[0]);
        return 2;
    }
    return 0;
}
