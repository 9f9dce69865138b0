#include "backend/host/host.h"
#include "backend/virtual/virtual.h"

const rondo__backend_entry rondo__backends[RONDO__BACKEND_COUNT] = {
    {"cuda", NULL},
    {"hip", NULL},
    {"level_zero", NULL},
    {"opencl", NULL},
    {"host", &rondo__host_backend},
    {"virtual", &rondo__virtual_backend},
};
