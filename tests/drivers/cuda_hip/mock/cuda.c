/* The calls that only CUDA has. Most of those that a driver may lack are left out. */
#include "backend/cuda_hip/cuda_calls.h"
#include "library.h"

#include <stdlib.h>
#include <string.h>

RONDO__CUDA_CALLS(DECLARE_OWN)

static char contexts[MAX_DEVICES];
static _Thread_local void *current_context;

int mock_describe(int error, const char **text)
{
    *text = "the mock's error";
    return 0;
}

int mock_version(int *version)
{
    *version = vendor_version();
    return 0;
}

int mock_retain_context(void **context, int device)
{
    *context = &contexts[device];
    return 0;
}

int mock_get_context(void **context)
{
    *context = current_context;
    return 0;
}

int mock_set_context(void *context)
{
    current_context = context;
    current_device = context ? (int)((char *)context - contexts) : 0;
    return 0;
}

int mock_enable_peer(void *peer_context, unsigned flags)
{
    BEGIN_UNSAFE_CALL();
    return peer_context ? enable_access_to((int)((char *)peer_context - contexts)) : INVALID_VALUE;
}

int mock_stream_context(void *stream, void **context)
{
    *context = &contexts[stream_of(stream)->device];
    return 0;
}

int mock_copy(void *to, const void *from, size_t bytes, void *stream)
{
    BEGIN_CALL();
    return enqueue_rows(to, 0, from, 0, bytes, 1, stream);
}

int mock_copy_box(const rondo__cuda_box *box, void *stream)
{
    BEGIN_CALL();
    if (box->slices != 1) {
        crash("the mock copies one slice at a time");
    }
    return enqueue_rows((void *)box->to.pointer, box->to.row_bytes, box->from.pointer,
                        box->from.row_bytes, box->width_bytes, box->rows, stream);
}

/* A driver loads no code from the compiler of a later major version. */
int mock_load(void **module, const void *image, unsigned count, int *options, void **values)
{
    static const char prefix[] = "mock code ";
    BEGIN_UNSAFE_CALL();
    if (strncmp(image, prefix, strlen(prefix)) == 0 &&
        strtol((const char *)image + strlen(prefix), NULL, 10) > vendor_version() / 1000) {
        return RONDO__GPU_NO_BINARY;
    }
    mock.loaded_waiting_ptx = strstr(image, "\n.target sm_90") &&
                              strstr(image, "griddepcontrol.wait") &&
                              !strstr(image, "// from sm_90");
    *module = &mock;
    return 0;
}

int mock_module_variable(void **pointer, size_t *bytes, void *module, const char *name)
{
    return setting("MOCK_GPU_WAITS", 1) ? 0 : RONDO__GPU_NOT_FOUND;
}

int mock_launch_with(const rondo__cuda_launch_config *config, void *function, void **values,
                     void **extra)
{
    RETURN_ON_ERROR(begin_call("mock_launch", false));
    const bool is_early = config->attributes[0].id == RONDO__CUDA_START_EARLY;
    mock.early_launches += is_early;
    return launch_kernel(config->stream, is_early ? "early" : "kernel");
}

int mock_set_kernel_node(void *exec, void *node, const rondo__cuda_kernel_node *values)
{
    BEGIN_CALL();
    mock.kernel_nodes_set++;
    mock.updates_before_upload += !is_uploaded(exec);
    return 0;
}

/* A handle names its graph. */
int mock_create_handle(unsigned long long *handle, void *graph, void *context, unsigned initial,
                       unsigned flags)
{
    BEGIN_CALL();
    *handle = (uintptr_t)graph + (unsigned)((graph_state *)graph)->handle_count++;
    return context == current_context ? 0 : INVALID_VALUE;
}

int mock_add_node(void **node, void *graph, void *const *after, size_t count,
                  rondo__cuda_conditional_node *values)
{
    BEGIN_CALL();
    graph_state *parent = graph;
    if (values->node_type != RONDO__CUDA_CONDITIONAL_NODE || values->body_count != 1 ||
        values->handle != (uintptr_t)graph + (unsigned)parent->body_count) {
        crash("a node is no conditional, or has no handle of its own");
    }
    if (parent->body_count == MAX_BODIES) {
        crash("a graph has too many conditionals; raise MAX_BODIES");
    }
    graph_state *body = new_graph_state();
    body->is_body = true;
    values->bodies = &parent->bodies[parent->body_count++];
    values->bodies[0] = body;
    *node = add_node(parent, values->type == RONDO__CUDA_WHILE ? "while" : "if", after, count);
    return 0;
}

int mock_capture_into(void *stream, void *graph, void *const *after, const void *edges,
                      size_t count, int mode)
{
    BEGIN_CALL();
    stream_of(stream)->capture = graph;
    return 0;
}

int mock_upload_exec(void *exec, void *stream)
{
    BEGIN_CALL();
    stream_of(stream);
    upload(exec);
    return 0;
}

int mock_pointer_attributes(unsigned count, int *attributes, void **values, const void *pointer)
{
    enum { HOST_MEMORY = 1 };
    BEGIN_CALL();
    for (unsigned i = 0; i < count; i++) {
        if (attributes[i] == RONDO__CUDA_POINTER_TYPE && is_host_memory(pointer)) {
            *(unsigned *)values[i] = HOST_MEMORY;
        }
    }
    return 0;
}

TRIVIAL_CALL(set_function_attribute, (void *function, int attribute, int value))
TRIVIAL_CALL(update_exec, (void *exec, void *graph, void **node, int *result))
