/* What only CUDA's driver API has; see calls.h. */
#ifndef RONDO_BACKEND_CUDA_HIP_CUDA_CALLS_H
#define RONDO_BACKEND_CUDA_HIP_CUDA_CALLS_H

#include <stddef.h>

/* CUDA_MEMCPY3D has two of these, and then the extent. */
typedef struct rondo__cuda_side {
    size_t x, y, z, level;
    int memory_type;
    const void *host, *pointer, *array, *reserved;
    size_t row_bytes, slice_rows;
} rondo__cuda_side;

typedef struct rondo__cuda_box {
    rondo__cuda_side from, to;
    size_t width_bytes, rows, slices;
} rondo__cuda_box;

/* CUDA_KERNEL_NODE_PARAMS_v1 */
typedef struct rondo__cuda_kernel_node {
    void *function;
    unsigned groups[3], group[3], local_bytes;
    void **values, **extra;
} rondo__cuda_kernel_node;

/* CUlaunchAttribute and CUlaunchConfig */
typedef struct rondo__cuda_launch_attribute {
    int id;
    union {
        int flag;
        long long room[8];
    } value;
} rondo__cuda_launch_attribute;

typedef struct rondo__cuda_launch_config {
    unsigned groups[3], group[3], local_bytes;
    void *stream;
    rondo__cuda_launch_attribute *attributes;
    unsigned attribute_count;
} rondo__cuda_launch_config;

/* CUgraphNodeParams, for a conditional node */
typedef struct rondo__cuda_conditional_node {
    int node_type, reserved[3];
    unsigned long long handle;
    int type;
    unsigned body_count;
    void **bodies; /* set by the driver */
    void *context;
    long long zeros[26];
} rondo__cuda_conditional_node;

/* X(field, symbol, whether a driver may lack it, parameters) */
#define RONDO__CUDA_CALLS(X)                                                                       \
    X(describe, cuGetErrorString, false, (int error, const char **text))                           \
    X(version, cuDriverGetVersion, false, (int *version))                                          \
    X(retain_context, cuDevicePrimaryCtxRetain, false, (void **context, int device))               \
    X(get_context, cuCtxGetCurrent, false, (void **context))                                       \
    X(set_context, cuCtxSetCurrent, false, (void *context))                                        \
    X(enable_peer, cuCtxEnablePeerAccess, false, (void *peer_context, unsigned flags))             \
    X(stream_context, cuStreamGetCtx, false, (void *stream, void **context))                       \
    X(pointer_attributes, cuPointerGetAttributes, false,                                           \
      (unsigned count, int *attributes, void **values, const void *pointer))                       \
    X(copy, cuMemcpyAsync, false, (void *to, const void *from, size_t bytes, void *stream))        \
    X(copy_box, cuMemcpy3DAsync_v2, false, (const rondo__cuda_box *box, void *stream))             \
    X(load, cuModuleLoadDataEx, false,                                                             \
      (void **module, const void *image, unsigned count, int *options, void **values))             \
    X(module_variable, cuModuleGetGlobal_v2, false,                                                \
      (void **pointer, size_t *bytes, void *module, const char *name))                             \
    X(set_function_attribute, cuFuncSetAttribute, false,                                           \
      (void *function, int attribute, int value))                                                  \
    X(set_kernel_node, cuGraphExecKernelNodeSetParams, false,                                      \
      (void *exec, void *node, const rondo__cuda_kernel_node *values))                             \
    X(upload_exec, cuGraphUpload, false, (void *exec, void *stream))                               \
    X(update_exec, cuGraphExecUpdate, false, (void *exec, void *graph, void **node, int *result))  \
    X(launch_with, cuLaunchKernelEx, true,                                                         \
      (const rondo__cuda_launch_config *config, void *function, void **values, void **extra))      \
    X(create_handle, cuGraphConditionalHandleCreate, true,                                         \
      (unsigned long long *handle, void *graph, void *context, unsigned initial, unsigned flags))  \
    X(add_node, cuGraphAddNode, true,                                                              \
      (void **node, void *graph, void *const *after, size_t count,                                 \
       rondo__cuda_conditional_node *values))                                                      \
    X(capture_into, cuStreamBeginCaptureToGraph, true,                                             \
      (void *stream, void *graph, void *const *after, const void *edges, size_t count, int mode))  \
    X(free_in_stream, cuMemFreeAsync, true, (void *pointer, void *stream))                         \
    X(parameter, cuFuncGetParamInfo, true,                                                         \
      (void *function, size_t index, size_t *offset, size_t *bytes))

/* X(name, value, CUDA's name) */
#define RONDO__CUDA_CONSTANTS(X)                                                                   \
    X(MAJOR, 75, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR)                                     \
    X(MINOR, 76, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR)                                     \
    X(MOST_LOCAL_BYTES, 97, CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN)                 \
    X(HAS_MEMORY_POOLS, 115, CU_DEVICE_ATTRIBUTE_MEMORY_POOLS_SUPPORTED)                           \
    X(DYNAMIC_LOCAL_BYTES, 8, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES)                     \
    X(FUNCTION_REGISTERS, 4, CU_FUNC_ATTRIBUTE_NUM_REGS)                                           \
    X(FUNCTION_ARCHITECTURE, 5, CU_FUNC_ATTRIBUTE_PTX_VERSION)                                     \
    X(START_EARLY, 6, CU_LAUNCH_ATTRIBUTE_PROGRAMMATIC_STREAM_SERIALIZATION)                       \
    X(POINTER_TYPE, 2, CU_POINTER_ATTRIBUTE_MEMORY_TYPE)                                           \
    X(POINTER_IS_MANAGED, 8, CU_POINTER_ATTRIBUTE_IS_MANAGED)                                      \
    X(DEVICE_MEMORY, 2, CU_MEMORYTYPE_DEVICE)                                                      \
    X(ANY_MEMORY, 4, CU_MEMORYTYPE_UNIFIED)                                                        \
    X(CONDITIONAL_NODE, 13, CU_GRAPH_NODE_TYPE_CONDITIONAL)                                        \
    X(IF, 0, CU_GRAPH_COND_TYPE_IF)                                                                \
    X(WHILE, 1, CU_GRAPH_COND_TYPE_WHILE)                                                          \
    X(LOG, 5, CU_JIT_ERROR_LOG_BUFFER)                                                             \
    X(LOG_BYTES, 6, CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES)                                            \
    X(LINK_FAULT, 220, CUDA_ERROR_NVLINK_UNCORRECTABLE)                                            \
    X(CONTAINED_FAULT, 226, CUDA_ERROR_CONTAINED)                                                  \
    X(TENSOR_FAULT, 721, CUDA_ERROR_TENSOR_MEMORY_LEAK)                                            \
    X(CLIENT_TERMINATED, 810, CUDA_ERROR_MPS_CLIENT_TERMINATED)                                    \
    X(EXTERNAL_FAULT, 911, CUDA_ERROR_EXTERNAL_DEVICE)                                             \
    X(PTX_TOO_NEW, 222, CUDA_ERROR_UNSUPPORTED_PTX_VERSION)

#define RONDO__CUDA_CONSTANT(name, value, cuda) RONDO__CUDA_##name = (value),
enum { RONDO__CUDA_CONSTANTS(RONDO__CUDA_CONSTANT) };

#endif
