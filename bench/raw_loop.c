/* graph_loop on CUDA's own while node, whose one kernel sets the node's handle itself. */
#include "harness.h"
#include "problems.h"
#include "raw_driver.h"
#include "workloads.h"

enum { CAPTURE_RELAXED = 2, ASSIGN_DEFAULT = 1, CONDITIONAL_NODE = 13, WHILE = 1 };

/* CUgraphNodeParams */
typedef struct conditional_node {
    int node_type, reserved[3];
    unsigned long long handle;
    int type;
    unsigned body_count;
    void **bodies, *context;
    long long zeros[26];
} conditional_node;

/* cudaGraphSetConditional(handle, --*left != 0) */
static const char kernel[] =
    ".version 8.0\n.target sm_50\n.address_size 64\n"
    ".extern .func cudaGraphSetConditional(.param .b64 handle, .param .b32 value);\n"
    ".visible .entry count_down(.param .u64 left, .param .u64 handle) {\n"
    "  .reg .u64 p, h;\n"
    "  .reg .u32 value;\n"
    "  ld.param.u64 p, [left];\n"
    "  ld.param.u64 h, [handle];\n"
    "  ld.global.u32 value, [p];\n"
    "  sub.u32 value, value, 1;\n"
    "  st.global.u32 [p], value;\n"
    "  min.u32 value, value, 1;\n"
    "  call.uni cudaGraphSetConditional, (h, value);\n"
    "  ret;\n"
    "}\n";

static void *build_loop(void *left)
{
    static void *count_down;
    if (!count_down) {
        void *module;
        CU(cuModuleLoadData(&module, kernel));
        CU(cuModuleGetFunction(&count_down, module, "count_down"));
    }
    void *graph;
    void *node;
    conditional_node loop = {CONDITIONAL_NODE, .type = WHILE, .body_count = 1,
                             .context = raw.context};
    CU(cuGraphCreate(&graph, 0));
    CU(cuGraphConditionalHandleCreate(&loop.handle, graph, raw.context, 1, ASSIGN_DEFAULT));
    CU(cuGraphAddNode(&node, graph, NULL, 0, &loop));

    void *body = loop.bodies[0];
    CU(cuStreamBeginCaptureToGraph(raw.streams[0], body, NULL, NULL, 0, CAPTURE_RELAXED));
    CU(cuLaunchKernel(count_down, 1, 1, 1, 1, 1, 1, 0, raw.streams[0],
                      (void *[]){&left, &loop.handle}, NULL));
    CU(cuStreamEndCapture(raw.streams[0], &body));

    void *exec;
    CU(cuGraphInstantiateWithFlags(&exec, graph, 0));
    CU(cuGraphDestroy(graph));
    return exec;
}

double raw_graph_loop(void)
{
    uint32_t turns = GRAPH_LOOP_TURNS;
    void *left;
    raw_open();
    CU(cuMemAlloc_v2(&left, sizeof turns));
    CU(cuMemcpy(left, &turns, sizeof turns));
    CU(cuCtxSynchronize());
    void *exec = build_loop(left);

    const double start_ns = bench_now_ns();
    CU(cuGraphLaunch(exec, raw.streams[0]));
    CU(cuStreamSynchronize(raw.streams[0]));
    const double elapsed_ns = bench_now_ns() - start_ns;

    CU(cuMemcpy(&turns, left, sizeof turns));
    CU(cuGraphExecDestroy(exec));
    CU(cuMemFree_v2(left));
    check_count(GRAPH_LOOP_TURNS - turns, GRAPH_LOOP_TURNS);
    return elapsed_ns / GRAPH_LOOP_TURNS;
}
