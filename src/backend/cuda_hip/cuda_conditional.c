/* CUDA's conditional nodes. Such a node does not read memory: it tests a handle, which only a
 * kernel can set. So a kernel of one thread, the setter, copies Rondo's condition to the handle. It
 * runs before the node, and at the end of a loop's body.
 *
 * On an H200 an iteration of one kernel takes 4.39 microseconds if that kernel sets the handle
 * itself. The setter adds 0.29 if it starts early, as cuda_overlap.c describes, and otherwise 0.61.
 */
#include "backend/cuda_hip/cuda_driver.h"

/* The driver supplies cudaGraphSetConditional. The setter spares that call if the handle is known
 * to have the value already. Its load is volatile, since the host may end a loop. */
#define SETTER_PTX(target, prologue)                                                               \
    ".version 8.0\n"                                                                               \
    ".target " target "\n"                                                                         \
    ".address_size 64\n"                                                                           \
    ".extern .func cudaGraphSetConditional(.param .b64 handle, .param .b32 value);\n"              \
    ".visible .entry rondo_set_condition(.param .u64 handle, .param .u64 condition,\n"             \
    "                                    .param .u32 known) {\n"                                   \
    "  .reg .b64 h, p;\n"                                                                          \
    "  .reg .b32 k, value;\n"                                                                      \
    "  .reg .pred same;\n"                                                                         \
    "  ld.param.u64 h, [handle];\n"                                                                \
    "  ld.param.u64 p, [condition];\n"                                                             \
    "  ld.param.u32 k, [known];\n" prologue "  ld.volatile.global.u32 value, [p];\n"               \
    "  min.u32 value, value, 1;\n"                                                                 \
    "  setp.eq.u32 same, value, k;\n"                                                              \
    "  @same ret;\n"                                                                               \
    "  call.uni cudaGraphSetConditional, (h, value);\n"                                            \
    "  ret;\n"                                                                                     \
    "}\n"

static const char plain_setter[] = SETTER_PTX("sm_50", "");
static const char early_setter[] = SETTER_PTX("sm_90", "  griddepcontrol.wait;\n");

enum { UNKNOWN = 2 };

static rondo_status load_setter(void *data)
{
    rondo__gpu *gpu = data;
    void *module;
    RONDO_TRY(rondo__gpu_check(
        gpu, rondo__cuda.load(&module, gpu->overlaps_kernels ? early_setter : plain_setter, 0, NULL,
                              NULL)));
    return rondo__gpu_check(
        gpu, gpu->calls->module_function(&gpu->setter.native, module, "rondo_set_condition"));
}

rondo_status rondo__cuda_create_handle(rondo__gpu *gpu, void *graph,
                                       rondo__cuda_conditional *conditional)
{
    RONDO_TRY(rondo__once_run(&gpu->has_setter, load_setter, gpu));
    return rondo__gpu_check(
        gpu, rondo__cuda.create_handle(&conditional->handle, graph, gpu->context, 0, 0));
}

rondo_status rondo__cuda_launch_setter(const rondo__gpu *gpu, void *stream,
                                       const rondo__cuda_conditional *conditional,
                                       const rondo__graph_node *node, bool follows_kernel)
{
    uint32_t known = node->kind == RONDO__WHILE ? 1 : UNKNOWN;
    rondo__gpu_launch launch = {
        .function = &gpu->setter,
        .groups = {1, 1, 1},
        .group = {1, 1, 1},
        .may_start_early = gpu->overlaps_kernels && follows_kernel,
        .values = {(void *)&conditional->handle, (void *)&conditional->work->value, &known}};
    return rondo__gpu_check(gpu, rondo__gpu_launch_kernel(gpu, &launch, stream));
}

rondo_status rondo__cuda_add_conditional(const rondo__gpu *gpu, void *graph, void *setter,
                                         rondo__cuda_conditional *conditional, void **out_node)
{
    rondo__cuda_conditional_node node = {.node_type = RONDO__CUDA_CONDITIONAL_NODE,
                                         .handle = conditional->handle,
                                         .type = conditional->work->repeats ? RONDO__CUDA_WHILE
                                                                            : RONDO__CUDA_IF,
                                         .body_count = 1,
                                         .context = gpu->context};
    RONDO_TRY(rondo__gpu_check(gpu, rondo__cuda.add_node(out_node, graph, &setter, 1, &node)));
    conditional->body = node.bodies[0];
    return RONDO_OK;
}
