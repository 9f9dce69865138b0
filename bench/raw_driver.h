/* CUDA's driver API for raw_cuda.c, opened at run time so that the benchmarks build without it. */
#ifndef BENCH_RAW_DRIVER_H
#define BENCH_RAW_DRIVER_H

#include "sizes.h"

#include <stddef.h>

/* X(symbol, parameters) */
#define RAW_CALLS(X)                                                                               \
    X(cuInit, (unsigned flags))                                                                    \
    X(cuDevicePrimaryCtxRetain, (void **context, int device))                                      \
    X(cuCtxSetCurrent, (void *context))                                                            \
    X(cuCtxSynchronize, (void))                                                                    \
    X(cuModuleLoadData, (void **module, const void *image))                                        \
    X(cuModuleGetFunction, (void **function, void *module, const char *name))                      \
    X(cuMemAlloc_v2, (void **pointer, size_t bytes))                                               \
    X(cuMemFree_v2, (void *pointer))                                                               \
    X(cuMemcpy, (void *to, const void *from, size_t bytes))                                        \
    X(cuStreamCreate, (void **stream, unsigned flags))                                             \
    X(cuStreamSynchronize, (void *stream))                                                         \
    X(cuStreamWaitEvent, (void *stream, void *event, unsigned flags))                              \
    X(cuEventCreate, (void **event, unsigned flags))                                               \
    X(cuEventRecord, (void *event, void *stream))                                                  \
    X(cuLaunchKernel, (void *function, unsigned groups_x, unsigned groups_y, unsigned groups_z,    \
                       unsigned group_x, unsigned group_y, unsigned group_z, unsigned local_bytes, \
                       void *stream, void **values, void **extra))                                 \
    X(cuLaunchHostFunc, (void *stream, void (*task)(void *data), void *data))                      \
    X(cuStreamBeginCapture_v2, (void *stream, int mode))                                           \
    X(cuStreamEndCapture, (void *stream, void **graph))                                            \
    X(cuGraphCreate, (void **graph, unsigned flags))                                               \
    X(cuGraphConditionalHandleCreate,                                                              \
      (unsigned long long *handle, void *graph, void *context, unsigned initial, unsigned flags))  \
    X(cuGraphAddNode, (void **node, void *graph, void *const *after, size_t count, void *values))  \
    X(cuStreamBeginCaptureToGraph,                                                                 \
      (void *stream, void *graph, void *const *after, const void *edges, size_t count, int mode))  \
    X(cuGraphInstantiateWithFlags, (void **exec, void *graph, unsigned long long flags))           \
    X(cuGraphExecUpdate, (void *exec, void *graph, void **node, int *result))                      \
    X(cuGraphLaunch, (void *exec, void *stream))                                                   \
    X(cuGraphExecDestroy, (void *exec))                                                            \
    X(cuGraphDestroy, (void *graph))

/* NOLINTNEXTLINE(bugprone-macro-parentheses): these are parts of a declarator. */
#define RAW_FIELD(symbol, parameters) int(*symbol) parameters;

typedef struct raw_driver {
    RAW_CALLS(RAW_FIELD)
    void *context;
    void *streams[SUBMITTERS], *events[2]; /* non-blocking, and untimed */
    void *add_one, *scale_add; /* as in kernels.h; the second takes one float for each thread */
    void *turns[TURN_KERNELS];
} raw_driver;

extern raw_driver raw;

/* Sets `raw` up on the selected device, once, or ends the process. */
void raw_open(void);

void raw_check(int error, const char *call);
#define CU(call) raw_check(raw.call, #call)

#endif
