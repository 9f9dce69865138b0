/* hiprtc or NVRTC, of the version MOCK_MAJOR. It checks only the options for the architecture. Its
 * code and its log name its version, and the log also has that option. */
#include "library.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { TEXT_BYTES = 128, COMPILATION_FAILED = 6 };

int mock_create(void **program, const char *source, const char *name, int header_count,
                const char **headers, const char **header_names)
{
    *program = calloc(1, TEXT_BYTES);
    return !*program;
}

/* hiprtc needs the option wherever the runtime's development package is not installed. */
/* NVRTC needs more than 64 KiB for the dialect alone. */
__attribute__((noinline)) static void use_deep_stack(void)
{
    volatile char frames[256 << 10];
    for (size_t i = sizeof frames; i > 0; i -= 1024) {
        frames[i - 1] = 0;
    }
}

int mock_compile(void *program, int count, const char **options)
{
    use_deep_stack();
    const char *prefix = MOCK_IS_CUDA ? "--gpu-architecture=sm_" : "--offload-arch=";
    const char *target = "";
    int targets = 0;
    for (int i = 0; i < count; i++) {
        if (strncmp(options[i], prefix, strlen(prefix)) == 0) {
            target = options[i] + strlen(prefix);
            targets++;
        }
    }
    snprintf(program, TEXT_BYTES, "mock code %d for %s", MOCK_MAJOR, target);
    const bool is_too_old = MOCK_IS_CUDA && strtol(target, NULL, 10) < (MOCK_MAJOR >= 13 ? 75 : 50);
    return targets != 1 || is_too_old ? COMPILATION_FAILED : 0;
}

int mock_code_bytes(void *program, size_t *bytes)
{
    *bytes = TEXT_BYTES;
    return 0;
}

int mock_code(void *program, char *code)
{
    memcpy(code, program, TEXT_BYTES);
    return 0;
}

int mock_log_bytes(void *program, size_t *bytes)
{
    return mock_code_bytes(program, bytes);
}

int mock_log(void *program, char *log)
{
    return mock_code(program, log);
}

int mock_destroy(void **program)
{
    free(*program);
    return 0;
}
