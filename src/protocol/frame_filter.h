/* Classifies a stack frame by the symbolizer's text for it, so that reports can show the program's
 * own frames. */
#ifndef RONDO_PROTOCOL_FRAME_FILTER_H
#define RONDO_PROTOCOL_FRAME_FILTER_H

#include "protocol/runtime.h"

#include <stdbool.h>
#include <string.h>

/* The directory of the scheduler's sources in its debug information; CMakeLists.txt sets it. */
#define SIM_SOURCE_PREFIX "rondo-scheduler/"

/* Whether a frame is the scheduler's, the sanitizer's, or one that libc runs before main or a
 * thread's function, or inside abort. */
static inline bool sim_is_machinery(const char *frame)
{
    static const char *const marks[] = {
        SIM_SOURCE_PREFIX, "libsanitizer/",      "libtsan.so",   "__tsan",     "__interceptor_",
        "__libc_start",    "/pthread_create.c:", "/clone3.S:",   "/clone.S:",  "/pthread_kill.c:",
        "/posix/raise.c:", "__assert_fail_base", "__restore_rt", "rondo__sim_"};
    for (size_t i = 0; i < sizeof marks / sizeof *marks; i++) {
        if (strstr(frame, marks[i])) {
            return true;
        }
    }
    return strncmp(frame, "_start ", strlen("_start ")) == 0;
}

/* `frame` must begin with its path. If clang compiled the runtime, gcc's symbolizer puts the build
 * directory in front of the path. */
static inline bool sim_is_in_runtime(const char *frame)
{
    return strstr(frame, SIM_RUNTIME_PREFIX) == frame || strstr(frame, "/" SIM_RUNTIME_PREFIX);
}

/* The runtime's frames that lie between a command's own work and the line that submitted it. */
static inline bool sim_runs_commands(const char *frame)
{
    return strstr(frame, SIM_RUNTIME_PREFIX "src/inspect/tsan/") ||
           strstr(frame, SIM_RUNTIME_PREFIX "src/core/item/engine.c:") ||
           strstr(frame, SIM_RUNTIME_PREFIX "src/core/command/pieces.c:");
}

#define SIM_SYCL_HEADERS "/include/rondo-sycl/"

/* The directory of the SYCL library's sources in its debug information; CMakeLists.txt sets it. */
#define SIM_SYCL_SOURCES "/rondo-sycl-library/"

/* Whether the frame is the SYCL layer's. If its library has no lines, the function's name tells. */
static inline bool sim_is_in_sycl(const char *frame, const char *function, bool has_line)
{
    return has_line ? strstr(frame, SIM_SYCL_HEADERS) || strstr(frame, SIM_SYCL_SOURCES)
                    : strncmp(function, "sycl::", strlen("sycl::")) == 0;
}

/* The C++ library's headers are in directories such as include/c++/12, include/TRIPLE/c++/12 and
 * include/c++/v1. A program may have directories called include and c++ too, but hardly one with a
 * version number below them. */
static inline bool sim_is_in_cxx_library(const char *frame)
{
    for (const char *at = strstr(frame, "/include/"); at && (at = strstr(at + 1, "/c++/"));) {
        const char *version = at + strlen("/c++/");
        version += *version == 'v';
        if (*version >= '0' && *version <= '9') {
            return true;
        }
    }
    return false;
}

static inline bool sim_is_in_atomic_header(const char *frame)
{
    return sim_is_in_cxx_library(frame) &&
           (strstr(frame, "/atomic:") || strstr(frame, "/atomic_base.h:") ||
            strstr(frame, "/__atomic/"));
}

/* Whether the frame is in a header of the system, of the compiler or of the kernel dialect, or
 * in the SYCL layer. */
static inline bool sim_is_in_system_header(const char *frame)
{
    return strstr(frame, "/usr/include/") || strstr(frame, "/include/rondo/kernel/") ||
           strstr(frame, SIM_SYCL_HEADERS) || strstr(frame, SIM_SYCL_SOURCES) ||
           strstr(frame, "/lib/clang/") || strstr(frame, "/lib/gcc/") ||
           sim_is_in_cxx_library(frame);
}

#endif
