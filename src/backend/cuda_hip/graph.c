/* Native graphs for CUDA and HIP. They are built by stream capture, which accepts any work that a
 * stream does, on both vendors. One stream captures every node, and its capture dependencies are
 * set to each node's predecessors first.
 *
 * Only CUDA is given conditionals. The body of each is a graph of its own, which is captured after
 * the graph around it. */
#include "backend/cuda_hip/cuda_driver.h"

#include <stdlib.h>

/* What capture made of one of Rondo's nodes. */
typedef struct captured_node {
    void *last; /* the driver's node that its successors follow, or NULL if they follow nothing */
    rondo__kind kind;
    bool starts_early;                   /* its edge is programmatic */
    rondo__cuda_conditional conditional; /* for a RONDO__CONDITION */
} captured_node;

typedef struct graph {
    void *source, *exec;
    bool nodes_match; /* `captured` still names each kernel node of the executable */
    captured_node captured[];
} graph;

typedef struct capture {
    rondo__gpu *gpu;
    void *stream, *source;
    void *position; /* what the stream's next work would follow */
    void **after;   /* room for any node's predecessors */
    captured_node *captured;
} capture;

static int compare_pointers(const void *left, const void *right)
{
    const uintptr_t a = (uintptr_t) * (void *const *)left;
    const uintptr_t b = (uintptr_t) * (void *const *)right;
    return (a > b) - (a < b);
}

/* Fills `after`, without repeats, and gives their count. */
static size_t gather(const capture *c, const rondo__graph_node *node)
{
    for (uint32_t i = 0; i < node->pred_count; i++) {
        c->after[i] = c->captured[node->preds[i]].last;
    }
    qsort(c->after, node->pred_count, sizeof *c->after, compare_pointers);
    size_t count = 0;
    for (uint32_t i = 0; i < node->pred_count; i++) {
        if (c->after[i] && (count == 0 || c->after[i] != c->after[count - 1])) {
            c->after[count++] = c->after[i];
        }
    }
    return count;
}

/* Gives a single node that depends on all of `nodes`, so that the native graph has no more edges
 * than Rondo's. */
static rondo_status join(const capture *c, void *const *nodes, size_t count, void **out_node)
{
    *out_node = count == 1 ? nodes[0] : NULL;
    return count > 1 ? rondo__gpu_check(c->gpu, c->gpu->calls->graph_add_empty(out_node, c->source,
                                                                               nodes, count))
                     : RONDO_OK;
}

/* A programmatic edge has a kernel at both ends. */
static bool follows_one_kernel(const capture *c, const rondo__graph_node *node)
{
    return node->pred_count == 1 && c->captured[node->preds[0]].kind == RONDO__KERNEL;
}

static rondo_status capture_work(const capture *c, const rondo__graph_node *node,
                                 captured_node *out_captured)
{
    if (node->kind != RONDO__KERNEL) {
        return rondo__gpu_driver.enqueue(&c->gpu->base.device, c->stream, node->kind, node->work);
    }
    rondo__gpu_launch launch;
    rondo__gpu_launch_of(c->gpu, node->work, &launch);
    launch.may_start_early &= follows_one_kernel(c, node);
    out_captured->starts_early = launch.may_start_early;
    return rondo__gpu_check(c->gpu, rondo__gpu_launch_kernel(c->gpu, &launch, c->stream));
}

/* Makes the stream's next work follow the node's predecessors. */
static rondo_status move_behind(const capture *c, const rondo__graph_node *node)
{
    const size_t count = gather(c, node);
    if (count == 1 && c->after[0] == c->position) {
        return RONDO_OK;
    }
    return rondo__gpu_check(c->gpu,
                            c->gpu->calls->capture_follow(c->stream, count ? c->after : NULL, count,
                                                          RONDO__GPU_FOLLOW_ONLY));
}

/* Gives the driver's node that stands for all the work that has just been captured. */
static rondo_status find_last(capture *c, void **out_last)
{
    int state;
    void *const *ends;
    size_t count;
    RONDO_TRY(rondo__gpu_check(
        c->gpu, c->gpu->calls->capture_info(c->stream, &state, NULL, NULL, &ends, &count)));
    c->position = count == 1 ? ends[0] : NULL;
    return join(c, ends, count, out_last);
}

static rondo_status capture_node(capture *c, const rondo__graph_node *node,
                                 captured_node *out_captured)
{
    out_captured->kind = node->kind;
    if (node->kind == RONDO__BARRIER) {
        return join(c, c->after, gather(c, node), &out_captured->last);
    }
    RONDO_TRY(move_behind(c, node));
    RONDO_TRY(capture_work(c, node, out_captured));
    return find_last(c, &out_captured->last);
}

/* The RONDO__WHILE or RONDO__IF that belongs to a RONDO__CONDITION. */
static uint32_t end_of_conditional(const rondo__graph_node *nodes, uint32_t condition)
{
    uint32_t index = condition;
    for (int depth = 1; depth > 0;) {
        const rondo__kind kind = nodes[++index].kind;
        depth += (kind == RONDO__CONDITION) - rondo__kind_is_conditional(kind);
    }
    return index;
}

static rondo_status capture_setter(const capture *c, const rondo__cuda_conditional *conditional,
                                   const rondo__graph_node *node)
{
    RONDO_TRY(move_behind(c, node));
    return rondo__cuda_launch_setter(c->gpu, c->stream, conditional, node,
                                     follows_one_kernel(c, node));
}

/* The condition's `last` stays NULL, so the body's first nodes follow nothing. */
static rondo_status capture_conditional(capture *c, const rondo__graph_node *nodes, uint32_t first,
                                        uint32_t end)
{
    rondo__cuda_conditional *conditional = &c->captured[first].conditional;
    c->captured[first].kind = RONDO__CONDITION;
    c->captured[end].kind = nodes[end].kind;
    conditional->work = &nodes[first].work->condition;
    void *setter;
    RONDO_TRY(rondo__cuda_create_handle(c->gpu, c->source, conditional));
    RONDO_TRY(capture_setter(c, conditional, &nodes[first]));
    RONDO_TRY(find_last(c, &setter));
    return rondo__cuda_add_conditional(c->gpu, c->source, setter, conditional,
                                       &c->captured[end].last);
}

/* Captures the nodes [first, end), but for the bodies of their conditionals. */
static rondo_status capture_level(capture *c, const rondo__graph_node *nodes, uint32_t first,
                                  uint32_t end)
{
    for (uint32_t i = first; i < end; i++) {
        if (nodes[i].kind == RONDO__CONDITION) {
            const uint32_t condition = i;
            i = end_of_conditional(nodes, condition);
            RONDO_TRY(capture_conditional(c, nodes, condition, i));
        } else {
            RONDO_TRY(capture_node(c, &nodes[i], &c->captured[i]));
        }
    }
    return RONDO_OK;
}

/* If the capture has been invalidated, CUDA frees the body but leaves it in its node, and
 * destroying the outermost graph would crash. That graph is then abandoned. */
static rondo_status capture_body(capture *outermost, const rondo__graph_node *nodes,
                                 uint32_t condition)
{
    const rondo__cuda_conditional *conditional = &outermost->captured[condition].conditional;
    const uint32_t end = end_of_conditional(nodes, condition);
    capture c = *outermost;
    c.source = conditional->body;
    c.position = NULL;
    RONDO_TRY(rondo__gpu_check(c.gpu, rondo__cuda.capture_into(c.stream, c.source, NULL, NULL, 0,
                                                               RONDO__GPU_CAPTURE_RELAXED)));
    rondo_status status = capture_level(&c, nodes, condition + 1, end);
    if (status == RONDO_OK && nodes[end].kind == RONDO__WHILE) {
        status = capture_setter(&c, conditional, &nodes[end]);
    }
    const int error = c.gpu->calls->capture_end(c.stream, &c.source);
    if (error) {
        outermost->source = NULL;
    }
    return status == RONDO_OK ? rondo__gpu_check(c.gpu, error) : status;
}

static rondo_status capture_nodes(capture *c, const rondo__graph_node *nodes, uint32_t count)
{
    const rondo__gpu_calls *calls = c->gpu->calls;
    RONDO_TRY(
        rondo__gpu_check(c->gpu, calls->capture_begin(c->stream, RONDO__GPU_CAPTURE_RELAXED)));
    int state;
    rondo_status status = rondo__gpu_check(
        c->gpu, calls->capture_info(c->stream, &state, NULL, &c->source, NULL, NULL));
    status = status == RONDO_OK ? capture_level(c, nodes, 0, count) : status;
    const int error = calls->capture_end(c->stream, &c->source);
    if (error) {
        c->source = NULL; /* HIP stores an uninitialised pointer */
    }
    status = status == RONDO_OK ? rondo__gpu_check(c->gpu, error) : status;
    for (uint32_t i = 0; status == RONDO_OK && i < count; i++) {
        if (nodes[i].kind == RONDO__CONDITION) {
            status = capture_body(c, nodes, i);
        }
    }
    return status;
}

static void destroy(const rondo__gpu *gpu, graph *self)
{
    if (self && self->exec) {
        gpu->calls->exec_destroy(self->exec);
        if (gpu->vendor->release_destroyed_execs) {
            gpu->vendor->release_destroyed_execs(gpu);
        }
    }
    if (self && self->source) {
        gpu->calls->graph_destroy(self->source);
    }
    free(self);
}

/* Gives a graph to destroy, or NULL, whatever the result. */
static rondo_status build(rondo__gpu *gpu, const rondo__graph_node *nodes, uint32_t count,
                          graph **out_graph)
{
    graph *self = *out_graph = calloc(1, sizeof *self + count * sizeof *self->captured);
    capture c = {.gpu = gpu, .after = calloc((size_t)count + 1, sizeof *c.after)};
    rondo_status status =
        self && c.after ? rondo__gpu_check(
                              gpu, gpu->calls->stream_create(&c.stream, RONDO__GPU_NON_BLOCKING, 0))
                        : RONDO_FAIL(RONDO_ERR_NO_MEMORY, "out of memory");
    if (self && c.after && status == RONDO_OK) {
        c.captured = self->captured;
        status = capture_nodes(&c, nodes, count);
        gpu->calls->stream_destroy(c.stream);
        self->source = c.source;
        self->nodes_match = true;
    }
    free(c.after);
    return status;
}

rondo_status rondo__gpu_create_graph(rondo_device *device, const rondo__graph_node *nodes,
                                     uint32_t count, void **out_graph)
{
    rondo__gpu_scope scope;
    RONDO_TRY(rondo__gpu_enter(device, &scope));
    graph *self;
    rondo_status status = build(scope.gpu, nodes, count, &self);
    if (self && status == RONDO_OK) {
        void *exec = NULL;
        status = rondo__gpu_check(scope.gpu, scope.gpu->calls->exec_create(&exec, self->source, 0));
        self->exec = status == RONDO_OK ? exec : NULL; /* as after a failed capture */
    }
    if (status == RONDO_OK) {
        *out_graph = self;
    } else {
        destroy(scope.gpu, self);
    }
    return rondo__gpu_leave(scope, status);
}

static rondo_status set_kernels(const rondo__gpu *gpu, const graph *self,
                                const rondo__graph_node *nodes, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++) {
        if (nodes[i].changed) {
            rondo__gpu_launch launch;
            rondo__gpu_launch_of(gpu, nodes[i].work, &launch);
            if (self->captured[i].starts_early && !launch.may_start_early) {
                return RONDO_FAIL(RONDO_ERR_UNSUPPORTED, "a kernel may no longer start early");
            }
            RONDO_TRY(rondo__gpu_check(
                gpu, gpu->vendor->set_kernel_node(self->exec, self->captured[i].last, &launch)));
        }
    }
    return RONDO_OK;
}

static rondo_status capture_again(rondo__gpu *gpu, const graph *self,
                                  const rondo__graph_node *nodes, uint32_t count)
{
    graph *next;
    rondo_status status = build(gpu, nodes, count, &next);
    if (next && status == RONDO_OK) {
        status = rondo__gpu_check(gpu, gpu->vendor->update_exec(self->exec, next->source));
    }
    destroy(gpu, next);
    return status;
}

static rondo_status update(rondo__gpu *gpu, graph *self, const rondo__graph_node *nodes,
                           uint32_t count)
{
    bool only_kernels = true;
    for (uint32_t i = 0; i < count; i++) {
        if (nodes[i].kind != self->captured[i].kind) {
            return RONDO_FAIL(RONDO_ERR_UNSUPPORTED, "the graph's shape has changed");
        }
        only_kernels &= !nodes[i].changed || nodes[i].kind == RONDO__KERNEL;
    }
    if (only_kernels && self->nodes_match) {
        return set_kernels(gpu, self, nodes, count);
    }
    /* A native command may become another number of kernels, which shifts the others. */
    for (uint32_t i = 0; i < count; i++) {
        const rondo__graph_node *node = &nodes[i];
        if (node->kind == RONDO__CONDITION) {
            return RONDO_FAIL(RONDO_ERR_UNSUPPORTED, "a conditional node cannot get a new handle");
        }
        self->nodes_match &= !node->changed || node->kind != RONDO__NATIVE;
    }
    return capture_again(gpu, self, nodes, count);
}

rondo_status rondo__gpu_update_graph(rondo_device *device, void *native,
                                     const rondo__graph_node *nodes, uint32_t count, bool idle)
{
    (void)idle;
    if (!rondo__gpu_of(device)->vendor->update_exec) {
        return RONDO_FAIL(RONDO_ERR_UNSUPPORTED, "the driver's graphs are not changed in place");
    }
    rondo__gpu_scope scope;
    RONDO_TRY(rondo__gpu_enter(device, &scope));
    return rondo__gpu_leave(scope, update(scope.gpu, native, nodes, count));
}

rondo_status rondo__gpu_launch_graph(rondo_device *device, void *stream, void *native)
{
    RONDO__GPU_RETURN(device, exec_launch(((graph *)native)->exec, stream));
}

/* A launch uploads the graph if this has failed. */
void rondo__gpu_upload_graph(rondo_device *device, void *stream, void *native)
{
    rondo__gpu_scope scope;
    if (rondo__gpu_of(device)->vendor->upload_exec &&
        rondo__gpu_enter(device, &scope) == RONDO_OK) {
        scope.gpu->vendor->upload_exec(((graph *)native)->exec, stream);
        rondo__gpu_leave(scope, RONDO_OK);
    }
}

void rondo__gpu_destroy_graph(rondo_device *device, void *native)
{
    rondo__gpu_scope scope;
    if (rondo__gpu_enter(device, &scope) == RONDO_OK) {
        destroy(scope.gpu, native);
        rondo__gpu_leave(scope, RONDO_OK);
    } else {
        free(native);
    }
}
