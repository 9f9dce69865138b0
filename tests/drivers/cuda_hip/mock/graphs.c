/* Captures and graphs. A graph only counts its nodes, and a launch does none of their work. */
#include "library.h"

#include <stdlib.h>

typedef struct executable {
    node_counts nodes;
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

int mock_capture_begin(void *stream, int mode)
{
    BEGIN_CALL();
    stream_of(stream)->capture = allocate(sizeof(node_counts));
    return answer(0);
}

int mock_capture_info(void *stream, int *state, unsigned long long *id, void **graph,
                      void *const **nodes, size_t *count)
{
    static char node;
    static void *const ends[] = {&node};
    BEGIN_CALL();
    if (graph) {
        *graph = stream_of(stream)->capture;
    }
    if (nodes) {
        *nodes = ends;
        *count = 1;
    }
    return answer(0);
}

int mock_capture_end(void *stream, void **graph)
{
    *graph = stream_of(stream)->capture;
    stream_of(stream)->capture = NULL;
    const int error = begin_call(__func__, false);
    if (error) {
        free(*graph);
        *graph = &uninitialised;
    }
    return answer(error);
}

TRIVIAL_CALL(capture_follow, (void *stream, void **nodes, size_t count, unsigned flags))

int mock_graph_add_empty(void **node, void *graph, void *const *after, size_t count)
{
    BEGIN_CALL();
    *node = graph;
    return answer(0);
}

int mock_graph_destroy(void *graph)
{
    free(checked(graph));
    return answer(0);
}

static void take_argument_blocks(executable *exec)
{
    exec->argument_blocks += exec->nodes.kernels;
    mock.argument_blocks += exec->nodes.kernels;
}

int mock_exec_create(void **exec, void *source, unsigned long long flags)
{
    *exec = &uninitialised;
    BEGIN_UNSAFE_CALL();
    executable *created = *exec = allocate(sizeof *created);
    created->nodes = *(node_counts *)checked(source);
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
    if (updated->nodes.boxes != ((node_counts *)checked(source))->boxes) {
        crash("an update took the node of a plain copy for that of a box");
    }
    if (vendor_version() >= HIP_6_2) {
        take_argument_blocks(updated);
    }
    return answer(0);
}
#endif
