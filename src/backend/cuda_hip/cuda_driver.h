/* What the files that are only for CUDA share. */
#ifndef RONDO_BACKEND_CUDA_HIP_CUDA_DRIVER_H
#define RONDO_BACKEND_CUDA_HIP_CUDA_DRIVER_H

#include "backend/cuda_hip/cuda_calls.h"
#include "backend/cuda_hip/gpu.h"

/* Set by discovery. */
extern struct rondo__cuda_calls {
    RONDO__CUDA_CALLS(RONDO__GPU_FIELD)
} rondo__cuda;

/* cuda_conditional.c */

typedef struct rondo__cuda_conditional {
    const rondo__condition_work *work;
    unsigned long long handle;
    void *body; /* the driver's graph */
} rondo__cuda_conditional;

/* Sets `handle`, for a node of `graph`. */
rondo_status rondo__cuda_create_handle(rondo__gpu *gpu, void *graph,
                                       rondo__cuda_conditional *conditional);

/* Launches the kernel that sets the handle, for the conditional's first or last node. */
rondo_status rondo__cuda_launch_setter(const rondo__gpu *gpu, void *stream,
                                       const rondo__cuda_conditional *conditional,
                                       const rondo__graph_node *node, bool follows_kernel);

/* Adds the driver's node behind its setter, and sets `body`, which is still empty. */
rondo_status rondo__cuda_add_conditional(const rondo__gpu *gpu, void *graph, void *setter,
                                         rondo__cuda_conditional *conditional, void **out_node);

/* cuda_overlap.c */

/* Gives a copy of the PTX, from malloc, in which the dialect's kernels wait for their predecessors.
 * NULL if they do so already or cannot, or when out of memory. */
char *rondo__cuda_ptx_with_overlap(const char *ptx);

/* Sets the limits below which a launch of the function starts early. */
rondo_status rondo__cuda_find_overlap(const rondo__gpu *gpu, void *module, int static_bytes,
                                      rondo__function *function);

int rondo__cuda_launch_early(rondo__gpu_launch *launch, void *stream);

#endif
