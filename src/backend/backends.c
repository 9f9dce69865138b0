#include "backend/gpu/gpu.h"
#include "backend/host/host.h"
#include "backend/portable/portable.h"
#include "backend/virtual/virtual.h"

#ifdef RONDO__SCHEDULED
#define DRIVER(backend) NULL
const bool rondo__is_scheduled = true;
#else
#define DRIVER(backend) &(backend)
const bool rondo__is_scheduled = false;
#endif

const rondo__backend_entry rondo__backends[RONDO__BACKEND_COUNT] = {
    {"cuda", DRIVER(rondo__cuda_backend)},
    {"hip", DRIVER(rondo__hip_backend)},
    {"level_zero", DRIVER(rondo__level_zero_backend)},
    {"opencl", DRIVER(rondo__opencl_backend)},
    {"host", &rondo__host_backend},
    {"virtual", &rondo__virtual_backend},
};
