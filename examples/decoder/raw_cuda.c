#include "raw_cuda.h"

#include "support/app.h"

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { NON_BLOCKING = 1, MOST_PARAMS = 32 };

/* CUDA_KERNEL_NODE_PARAMS_v1 */
typedef struct node_params {
    void *function;
    unsigned groups[3], group[3], local_bytes;
    void **values, **extra;
} node_params;

/* X(symbol, parameters) */
#define CALLS(X)                                                                                   \
    X(cuCtxSetCurrent, (void *context))                                                            \
    X(cuModuleLoad, (void **module, const char *file))                                             \
    X(cuModuleGetFunction, (void **function, void *module, const char *name))                      \
    X(cuModuleUnload, (void *module))                                                              \
    X(cuStreamCreate, (void **stream, unsigned flags))                                             \
    X(cuStreamSynchronize, (void *stream))                                                         \
    X(cuStreamDestroy_v2, (void *stream))                                                          \
    X(cuGraphCreate, (void **graph, unsigned flags))                                               \
    X(cuGraphAddKernelNode,                                                                        \
      (void **node, void *graph, void *const *after, size_t count, const node_params *params))     \
    X(cuGraphInstantiateWithFlags, (void **exec, void *graph, unsigned long long flags))           \
    X(cuGraphExecKernelNodeSetParams, (void *exec, void *node, const node_params *params))         \
    X(cuGraphUpload, (void *exec, void *stream))                                                   \
    X(cuGraphLaunch, (void *exec, void *stream))                                                   \
    X(cuGraphExecDestroy, (void *exec))                                                            \
    X(cuGraphDestroy, (void *graph))

/* NOLINTNEXTLINE(bugprone-macro-parentheses): these are parts of a declarator. */
#define FIELD(symbol, parameters) int(*symbol) parameters;
#define FIND(symbol, parameters) find(library, #symbol, &driver.symbol);
#define CU(call) check(driver.call, #call)

static struct {
    CALLS(FIELD)
} driver;

typedef struct node {
    struct node *next; /* among those that take the position */
    void *handle;
    node_params params;
    void *values[1 + MOST_PARAMS];
    rondo_range range;
    char args[];
} node;

struct raw_graph {
    void *module, *stream, *graph, *exec;
    void *last_node;
    node *moving;      /* the nodes that take the position */
    uint32_t position; /* their values point here */
};

static void check(int error, const char *call)
{
    if (error) {
        fail("%s gave error %d", call, error);
    }
}

static void find(void *library, const char *name, void *out_function)
{
    void *address = library ? dlsym(library, name) : NULL;
    if (!address) {
        fail("%s", dlerror());
    }
    memcpy(out_function, &address, sizeof address);
}

/* A kernel of the dialect is called NAME__rondo, and takes its range first. */
static void add_node(void *target, rondo_range range, const rondo_args *args)
{
    raw_graph *raw = target;
    const rondo_kernel *kernel = args->kernel;
    node *n = new_array(1, sizeof *n + kernel->args_bytes);
    memcpy(n->args, args, kernel->args_bytes);
    n->range = range;

    char entry[100];
    snprintf(entry, sizeof entry, "%s__rondo", kernel->name);
    CU(cuModuleGetFunction(&n->params.function, raw->module, entry));
    for (int d = 0; d < 3; d++) {
        n->params.group[d] = (unsigned)kernel->group[d];
        n->params.groups[d] = (unsigned)(range.items[d] / kernel->group[d]);
    }
    bool moves = false;
    n->params.values = n->values;
    n->values[0] = n->range.items;
    for (uint32_t i = 0; i < kernel->param_count; i++) {
        const bool is_position = strcmp(kernel->params[i].name, "position") == 0;
        n->values[1 + i] =
            is_position ? (char *)&raw->position : n->args + kernel->params[i].offset;
        moves |= is_position;
    }

    void *const *after = raw->last_node ? &raw->last_node : NULL;
    CU(cuGraphAddKernelNode(&n->handle, raw->graph, after, after ? 1 : 0, &n->params));
    raw->last_node = n->handle;
    if (moves) {
        n->next = raw->moving;
        raw->moving = n;
    } else {
        free(n);
    }
}

raw_graph *new_raw_graph(rondo_device *device, const char *ptx_file, const decoder *d)
{
    if (strncmp(rondo_device_id(device), "cuda:", strlen("cuda:")) != 0) {
        refuse("--raw needs a CUDA device, not %s; set RONDO_DEVICE", rondo_device_id(device));
    }
    void *library = dlopen("libcuda.so.1", RTLD_NOW);
    CALLS(FIND)

    raw_graph *raw = new_array(1, sizeof *raw);
    void *context = NULL;
    must(rondo_device_native(device, NULL, &context));
    CU(cuCtxSetCurrent(context));
    if (driver.cuModuleLoad(&raw->module, ptx_file) != 0) {
        refuse("\"%s\" does not load; make it from kernels.h with nvcc -ptx", ptx_file);
    }
    CU(cuStreamCreate(&raw->stream, NON_BLOCKING));
    CU(cuGraphCreate(&raw->graph, 0));
    submit_token(d, 0, (sink){add_node, raw});
    CU(cuGraphInstantiateWithFlags(&raw->exec, raw->graph, 0));
    CU(cuGraphUpload(raw->exec, raw->stream)); /* an update before this would slow every launch */
    return raw;
}

void raw_launch(raw_graph *raw, uint32_t position)
{
    raw->position = position;
    for (const node *n = raw->moving; n; n = n->next) {
        CU(cuGraphExecKernelNodeSetParams(raw->exec, n->handle, &n->params));
    }
    CU(cuGraphLaunch(raw->exec, raw->stream));
}

void raw_wait(raw_graph *raw)
{
    CU(cuStreamSynchronize(raw->stream));
}

void free_raw_graph(raw_graph *raw)
{
    CU(cuGraphExecDestroy(raw->exec));
    CU(cuGraphDestroy(raw->graph));
    CU(cuStreamDestroy_v2(raw->stream));
    CU(cuModuleUnload(raw->module));
    for (node *n = raw->moving, *next; n; n = next) {
        next = n->next;
        free(n);
    }
    free(raw);
}
