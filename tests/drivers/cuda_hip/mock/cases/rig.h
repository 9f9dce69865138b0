/* What the cases on the mock share. Each runs in a fresh process, and sets the mock up first. */
#ifndef GPU_MOCK_RIG_H
#define GPU_MOCK_RIG_H

#include "backend/cuda_hip/calls.h"
#include "drivers/cuda_hip/kernels.h"
#include "mock.h"
#include "runtime/conformance/graphs.h"

#include <stdlib.h>

extern mock_state *mock;

/* Selects the device, and sets `mock`. `settings` are NAME=VALUE, separated by spaces. */
void start(const char *settings);

/* Device 1 of the same back end. */
rondo_device *second_device(void);

/* The mock's own function of that name, as the vendor's other users would call it. */
/* NOLINTNEXTLINE(bugprone-macro-parentheses): the parameters are part of a type. */
#define VENDOR_CALL(name, parameters) (__extension__(int(*) parameters) vendor_symbol(#name))
void *vendor_symbol(const char *name);

/* The next call of that field of the back end's tables gives `error`. */
void fail_next(const char *call, int error);

rondo_status try_kernel(rondo_queue *queue, rondo_event **out_event);

/* An executable of two kernels. `out_node` gets the second. */
rondo_exec *new_pair(rondo_event **out_node);

/* A kernel is accepted, reaches the driver and completes. */
void assert_runs_kernels(rondo_queue *queue);

/* A case that runs a function which other cases run with other settings. */
#define CASE_WITH(name, body, settings)                                                            \
    CASE(name, FRESH_PROCESS)                                                                      \
    {                                                                                              \
        start(settings);                                                                           \
        body();                                                                                    \
    }

#endif
