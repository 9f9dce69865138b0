/* What the mock's files share. The back end's own tables declare each call: `mock_FIELD` has the
 * table's parameters, and is exported under the vendor's name. */
#ifndef GPU_MOCK_LIBRARY_H
#define GPU_MOCK_LIBRARY_H

#include "backend/cuda_hip/calls.h"
#include "mock.h"

#include <stdint.h>

/* NOLINTBEGIN(bugprone-macro-parentheses): these are parts of a declarator. */
#define DECLARE_OWN(field, symbol, optional, parameters)                                           \
    int mock_##field parameters __asm__(#symbol);
#if MOCK_IS_CUDA
#define DECLARE(field, cuda, hip, parameters) DECLARE_OWN(field, cuda, false, parameters)
#else
#define DECLARE(field, cuda, hip, parameters) DECLARE_OWN(field, hip, false, parameters)
#endif
/* NOLINTEND(bugprone-macro-parentheses) */

RONDO__GPU_CALLS(DECLARE)
RONDO__GPU_COMPILER_CALLS(DECLARE)

enum { MAX_DEVICES = 4, INVALID_VALUE = 1, INVALID_CONFIGURATION = 9, INVALID_HANDLE = 400 };
enum { HIP_6_1 = 60100000, HIP_6_2 = 60200000, HIP_6_4 = 60400000, HIP_7 = 70000000 };

enum { MAX_BODIES = 4, MAX_ENDS = 8 };

/* A node's handle is its number. */
typedef struct graph_state {
    int kernels, boxes;
    uintptr_t node_count;
    char shape[MOCK_SHAPE_BYTES];
    void *bodies[MAX_BODIES];
    int body_count, handle_count;
    bool is_body, is_dangling; /* the second: a body that a failed capture has freed */
} graph_state;

typedef struct stream_state {
    atomic_bool is_live;
    int device;
    graph_state *capture; /* NULL unless it is capturing */
    void *ends[MAX_ENDS]; /* what its next captured node will follow */
    size_t end_count;
} stream_state;

/* devices.c */

extern mock_state mock;
extern _Thread_local int current_device, last_error;

int setting(const char *name, int otherwise);
int vendor_version(void);
_Noreturn void crash(const char *reason);

/* Gives `error`, and leaves it for hipGetLastError in the manner of this version. */
int answer(int error);

/* Each call starts with one of these, which returns if the call is to fail. The second is for the
 * calls that a capture in the global mode forbids on all threads that are not in the relaxed mode.
 */
#define BEGIN_CALL() RETURN_ON_ERROR(begin_call(__func__, false))
#define BEGIN_UNSAFE_CALL() RETURN_ON_ERROR(begin_call(__func__, true))
#define RETURN_ON_ERROR(call)                                                                      \
    do {                                                                                           \
        const int error_ = (call);                                                                 \
        if (error_) {                                                                              \
            return answer(error_);                                                                 \
        }                                                                                          \
    } while (0)
int begin_call(const char *function, bool is_unsafe);

/* A call of which no test needs more than that it can fail. */
/* NOLINTNEXTLINE(bugprone-macro-parentheses): these are parts of a declarator. */
#define TRIVIAL_CALL(field, parameters)                                                            \
    int mock_##field parameters                                                                    \
    {                                                                                              \
        BEGIN_CALL();                                                                              \
        return answer(0);                                                                          \
    }

/* memory.c */

int enable_access_to(int peer);
bool is_host_memory(const void *pointer); /* that is pinned or managed */
int enqueue_rows(void *to, size_t to_pitch, const void *from, size_t from_pitch, size_t width_bytes,
                 size_t rows, void *stream);

/* streams.c */

int launch_kernel(void *stream, const char *name);

/* The first crashes on a handle that is not a live stream, and the second gives -1. */
stream_state *stream_of(void *handle);
int device_of_stream(void *handle);

/* graphs.c */

graph_state *new_graph_state(void);
void *add_node(graph_state *graph, const char *name, void *const *after, size_t count);
void capture_node(stream_state *stream, const char *name);
void upload(void *exec);
bool is_uploaded(void *exec);
void release_destroyed_execs(void);

#endif
