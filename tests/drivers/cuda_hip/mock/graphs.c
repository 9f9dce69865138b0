/* Captures and graphs. A graph only notes its shape, and a launch does none of their work. */
#include "library.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { CAPTURE_INVALIDATED = 901 };

typedef struct executable {
    graph_state nodes;
    int argument_blocks;
    atomic_bool was_launched, was_uploaded;
} executable;

static atomic_int unreleased_blocks; /* of executables that have been destroyed */

/* What a failed call of HIP leaves in its result. */
static char uninitialised;

static void *allocate(size_t bytes)
{
    void *object = calloc(1, bytes);
    if (!object) {
        crash("out of memory");
    }
    return object;
}

static void *checked(void *handle)
{
    if (handle == &uninitialised) {
        crash("the result of a failed call was used");
    }
    return handle;
}

static void append(char *shape, const char *text)
{
    const size_t length = strlen(shape);
    *(char *)mempcpy(shape + length, text, strnlen(text, MOCK_SHAPE_BYTES - 1 - length)) = '\0';
}

graph_state *new_graph_state(void)
{
    return allocate(sizeof(graph_state));
}

void *add_node(graph_state *graph, const char *name, void *const *after, size_t count)
{
    append(graph->shape, graph->node_count ? " " : "");
    append(graph->shape, name);
    for (size_t i = 0; i < count; i++) {
        if ((uintptr_t)after[i] - 1 >= graph->node_count) {
            crash("a node follows one that is not in its graph");
        }
        char number[24];
        snprintf(number, sizeof number, "<%zu", (size_t)after[i]);
        append(graph->shape, number);
    }
    return (void *)++graph->node_count;
}

void capture_node(stream_state *stream, const char *name)
{
    stream->ends[0] = add_node(stream->capture, name, stream->ends, stream->end_count);
    stream->end_count = 1;
}

int mock_capture_begin(void *stream, int mode)
{
    BEGIN_CALL();
    stream_of(stream)->capture = new_graph_state();
    return answer(0);
}

int mock_capture_info(void *stream, int *state, unsigned long long *id, void **graph,
                      void *const **nodes, size_t *count)
{
    BEGIN_CALL();
    if (graph) {
        *graph = stream_of(stream)->capture;
    }
    if (nodes) {
        *nodes = stream_of(stream)->ends;
        *count = stream_of(stream)->end_count;
    }
    return answer(0);
}

/* NOLINTNEXTLINE(misc-no-recursion): bodies nest */
static void destroy_graph(graph_state *graph)
{
    if (graph->is_dangling) {
        crash("the body that a failed capture has freed was freed again");
    }
    for (int i = 0; i < graph->body_count; i++) {
        destroy_graph(graph->bodies[i]);
    }
    free(graph);
}

int mock_capture_end(void *stream, void **graph)
{
    graph_state *captured = *graph = stream_of(stream)->capture;
    stream_of(stream)->capture = NULL;
    stream_of(stream)->end_count = 0;
    const int error = captured->is_body && setting("MOCK_GPU_SPOILS_BODIES", 0)
                          ? CAPTURE_INVALIDATED
                          : begin_call(__func__, false);
    if (error && captured->is_body) {
        captured->is_dangling = true;
    } else if (error) {
        destroy_graph(captured);
        *graph = &uninitialised;
    }
    return answer(error);
}

int mock_capture_follow(void *stream, void **nodes, size_t count, unsigned flags)
{
    BEGIN_CALL();
    if (count > MAX_ENDS) {
        crash("a node has too many predecessors; raise MAX_ENDS");
    }
    for (size_t i = 0; i < count; i++) {
        stream_of(stream)->ends[i] = nodes[i];
    }
    stream_of(stream)->end_count = count;
    return answer(0);
}

int mock_graph_add_empty(void **node, void *graph, void *const *after, size_t count)
{
    BEGIN_CALL();
    *node = add_node(graph, "empty", after, count);
    return answer(0);
}

int mock_graph_destroy(void *graph)
{
    destroy_graph(checked(graph));
    return answer(0);
}

static void take_argument_blocks(executable *exec)
{
    exec->argument_blocks += exec->nodes.kernels;
    mock.argument_blocks += exec->nodes.kernels;
}

/* NOLINTNEXTLINE(misc-no-recursion): bodies nest */
static void append_graph(char *shape, const graph_state *graph)
{
    append(shape, graph->shape);
    for (int i = 0; i < graph->body_count; i++) {
        append(shape, " {");
        append_graph(shape, graph->bodies[i]);
        append(shape, "}");
    }
}

static void publish_shape(const graph_state *graph)
{
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    pthread_mutex_lock(&lock);
    mock.shape[0] = '\0';
    append_graph(mock.shape, graph);
    pthread_mutex_unlock(&lock);
}

int mock_exec_create(void **exec, void *source, unsigned long long flags)
{
    *exec = &uninitialised;
    BEGIN_UNSAFE_CALL();
    executable *created = *exec = allocate(sizeof *created);
    created->nodes = *(graph_state *)checked(source);
    publish_shape(source);
    take_argument_blocks(created);
    mock.execs_created++;
    return answer(0);
}

int mock_exec_launch(void *exec, void *stream)
{
    BEGIN_CALL();
    stream_of(stream);
    ((executable *)checked(exec))->was_launched = true;
    mock.graph_launches++;
    return answer(0);
}

void upload(void *exec)
{
    ((executable *)checked(exec))->was_uploaded = true;
}

bool is_uploaded(void *exec)
{
    const executable *known = checked(exec);
    return known->was_uploaded || known->was_launched;
}

/* HIP 6.2 and 6.3 keep what has been launched until the next blocking wait. */
int mock_exec_destroy(void *exec)
{
    const executable *destroyed = checked(exec);
    if (destroyed->was_launched && vendor_version() >= HIP_6_2 && vendor_version() < HIP_6_4) {
        unreleased_blocks += destroyed->argument_blocks;
    } else {
        mock.argument_blocks -= destroyed->argument_blocks;
    }
    free(exec);
    return answer(0);
}

void release_destroyed_execs(void)
{
    mock.argument_blocks -= atomic_exchange(&unreleased_blocks, 0);
}

#if !MOCK_IS_CUDA
/* The back end must do without this call, and here is why. */
int hipGraphExecUpdate(void *exec, void *source, void **node, int *result);
int hipGraphExecUpdate(void *exec, void *source, void **node, int *result)
{
    executable *updated = checked(exec);
    if (updated->nodes.boxes != ((graph_state *)checked(source))->boxes) {
        crash("an update took the node of a plain copy for that of a box");
    }
    if (vendor_version() >= HIP_6_2) {
        take_argument_blocks(updated);
    }
    return answer(0);
}
#endif
