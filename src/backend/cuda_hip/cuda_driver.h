/* What the files that are only for CUDA share. */
#ifndef RONDO_BACKEND_CUDA_HIP_CUDA_DRIVER_H
#define RONDO_BACKEND_CUDA_HIP_CUDA_DRIVER_H

#include "backend/cuda_hip/cuda_calls.h"
#include "backend/cuda_hip/gpu.h"

/* Set by discovery. */
extern struct rondo__cuda_calls {
    RONDO__CUDA_CALLS(RONDO__GPU_FIELD)
} rondo__cuda;

/* cuda_overlap.c */

/* Gives a copy of the PTX, from malloc, in which the dialect's kernels wait for their predecessors.
 * NULL if they do so already or cannot, or when out of memory. */
char *rondo__cuda_ptx_with_overlap(const char *ptx);

/* Sets the limits below which a launch of the function starts early. */
rondo_status rondo__cuda_find_overlap(const rondo__gpu *gpu, void *module, int static_bytes,
                                      rondo__function *function);

int rondo__cuda_launch_early(rondo__gpu_launch *launch, void *stream);

#endif
