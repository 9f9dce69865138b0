// What the peers that use CUDA's runtime share.
#ifndef BENCH_PEERS_CUDA_RUNTIME_PEER_H
#define BENCH_PEERS_CUDA_RUNTIME_PEER_H

#include "../harness.h"

#include <cstdlib>
#include <cstring>
#include <cuda_runtime.h>

inline void must(cudaError_t error)
{
    if (error != cudaSuccess) {
        bench_exit(BENCH_EXIT_FAILED, "%s", cudaGetErrorString(error));
    }
}

// The one that RONDO_DEVICE names.
inline void use_named_gpu()
{
    const char *selector = getenv("RONDO_DEVICE");
    const char *colon = selector ? strchr(selector, ':') : nullptr;
    must(cudaSetDevice(colon ? atoi(colon + 1) : 0));
}

#endif
