#include "stack.h"

#include "os.h"
#include "sanitizer.h"

#include <execinfo.h>
#include <stdbool.h>
#include <string.h>

enum { MAX_FRAMES = 48 };

/* libc's other name for it, which the sanitizer does not intercept. */
extern __typeof__(backtrace) __backtrace;

/* The scheduler, the sanitizer, and what libc runs before main or a thread's function. */
static bool is_machinery(const char *frame)
{
    static const char *const marks[] = {
        SIM_SOURCE_PREFIX, "libsanitizer/",      "libtsan.so", "__tsan",   "__interceptor_",
        "__libc_start",    "/pthread_create.c:", "/clone3.S:", "/clone.S:"};
    for (size_t i = 0; i < sizeof marks / sizeof *marks; i++) {
        if (strstr(frame, marks[i])) {
            return true;
        }
    }
    return strncmp(frame, "_start ", strlen("_start ")) == 0;
}

/* One address stands for several frames where calls were inlined. */
static void print_frames_at(void *return_address, unsigned *printed)
{
    char frames[4096];
    __sanitizer_symbolize_pc(return_address, "%f %L", frames, sizeof frames - 1);
    frames[sizeof frames - 1] = '\0';
    for (const char *frame = frames; *frame; frame += strlen(frame) + 1) {
        if (!is_machinery(frame)) {
            rondo__sim_say("    #%u %s\n", (*printed)++, frame);
        }
    }
}

void rondo__sim_print_stack(const void *handler_return)
{
    void *addresses[MAX_FRAMES];
    int count = __backtrace(addresses, MAX_FRAMES);
    int first = 0;
    for (int i = 0; i + 1 < count; i++) {
        if (addresses[i] == handler_return) {
            /* The symbolizer steps back from a return address, but this is the faulting
             * instruction itself. */
            first = i + 1;
            addresses[first] = (char *)addresses[first] + 1;
        }
    }
    unsigned printed = 0;
    for (int i = first; i < count; i++) {
        print_frames_at(addresses[i], &printed);
    }
}
