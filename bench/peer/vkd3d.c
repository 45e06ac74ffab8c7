/* Calls vkd3d-shader in-process, as the peer that the benchmarks compare with.
 *
 *   vkd3d-peer try DIR FILE...   writes DIR/N.spv for the N-th file, if vkd3d accepts it
 *   vkd3d-peer time FILE...      for each line of input, translates every file once and
 *                                prints the CPU nanoseconds that this took
 */
#define _POSIX_C_SOURCE 200809L
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include <vkd3d_shader.h>

static void die(const char *what)
{
    perror(what);
    exit(1);
}

static struct vkd3d_shader_code read_file(const char *path)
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
    return (struct vkd3d_shader_code){bytes, size};
}

static int translate(struct vkd3d_shader_code source, struct vkd3d_shader_code *spirv)
{
    /* Our modules have no names either, and keep raw and structured UAVs in storage buffers. */
    static const struct vkd3d_shader_compile_option options[] = {
        {VKD3D_SHADER_COMPILE_OPTION_STRIP_DEBUG, 1},
        {VKD3D_SHADER_COMPILE_OPTION_BUFFER_UAV, VKD3D_SHADER_COMPILE_OPTION_BUFFER_UAV_STORAGE_BUFFER},
    };
    struct vkd3d_shader_compile_info info = {
        .type = VKD3D_SHADER_STRUCTURE_TYPE_COMPILE_INFO,
        .source = source,
        .source_type = VKD3D_SHADER_SOURCE_DXBC_TPF,
        .target_type = VKD3D_SHADER_TARGET_SPIRV_BINARY,
        .options = options,
        .option_count = sizeof options / sizeof *options,
        .log_level = VKD3D_SHADER_LOG_NONE,
    };
    return vkd3d_shader_compile(&info, spirv, NULL) == VKD3D_OK;
}

/* Each try has a process of its own, because vkd3d aborts on some shaders. */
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
        struct vkd3d_shader_code spirv;
        if (translate(read_file(paths[i]), &spirv)) {
            char path[4096];
            snprintf(path, sizeof path, "%s/%d.spv", dir, i);
            FILE *out = fopen(path, "wb");
            if (!out || fwrite(spirv.code, 1, spirv.size, out) != spirv.size || fclose(out))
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
    struct vkd3d_shader_code *sources = calloc((size_t)count, sizeof *sources);
    if (!sources)
        die("calloc");
    for (int i = 0; i < count; i++)
        sources[i] = read_file(paths[i]);
    for (char line[16]; fgets(line, sizeof line, stdin);) {
        long long start = cpu_nanoseconds();
        for (int i = 0; i < count; i++) {
            struct vkd3d_shader_code spirv;
            if (!translate(sources[i], &spirv)) {
                fprintf(stderr, "vkd3d refuses %s\n", paths[i]);
                exit(1);
            }
            vkd3d_shader_free_shader_code(&spirv);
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
