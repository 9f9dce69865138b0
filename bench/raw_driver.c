#include "raw_driver.h"

#include "fixture.h"

#include <dlfcn.h>
#include <string.h>

enum { NON_BLOCKING = 1, UNTIMED = 2 };

raw_driver raw;

#define PTX_HEAD ".version 7.0\n.target sm_50\n.address_size 64\n"

/* *count += *count == turn. Each copy is loaded as a module of its own. */
static const char turn_kernel[] =
    PTX_HEAD ".visible .entry take_turn(.param .u64 count, .param .u64 turn) {\n"
             "  .reg .u64 p, n, t;\n"
             "  .reg .pred due;\n"
             "  ld.param.u64 p, [count];\n"
             "  ld.param.u64 t, [turn];\n"
             "  ld.global.u64 n, [p];\n"
             "  setp.eq.u64 due, n, t;\n"
             "  @due add.u64 n, n, 1;\n"
             "  st.global.u64 [p], n;\n"
             "  ret;\n"
             "}\n";

/* ++*count, and a[i] = b[i] + 3 * c[i], in PTX, so that no compiler is needed. */
static const char kernels[] = PTX_HEAD ".visible .entry add_one(.param .u64 count) {\n"
                                       "  .reg .u64 p, n;\n"
                                       "  ld.param.u64 p, [count];\n"
                                       "  ld.global.u64 n, [p];\n"
                                       "  add.u64 n, n, 1;\n"
                                       "  st.global.u64 [p], n;\n"
                                       "  ret;\n"
                                       "}\n"
                                       ".visible .entry scale_add(.param .u64 a, .param .u64 b,\n"
                                       "                          .param .u64 c) {\n"
                                       "  .reg .u32 group, size, i;\n"
                                       "  .reg .u64 offset, p;\n"
                                       "  .reg .f32 x, y;\n"
                                       "  mov.u32 group, %ctaid.x;\n"
                                       "  mov.u32 size, %ntid.x;\n"
                                       "  mov.u32 i, %tid.x;\n"
                                       "  mad.lo.u32 i, group, size, i;\n"
                                       "  mul.wide.u32 offset, i, 4;\n"
                                       "  ld.param.u64 p, [b];\n"
                                       "  add.u64 p, p, offset;\n"
                                       "  ld.global.nc.f32 x, [p];\n"
                                       "  ld.param.u64 p, [c];\n"
                                       "  add.u64 p, p, offset;\n"
                                       "  ld.global.nc.f32 y, [p];\n"
                                       "  fma.rn.f32 x, y, 3.0, x;\n"
                                       "  ld.param.u64 p, [a];\n"
                                       "  add.u64 p, p, offset;\n"
                                       "  st.global.f32 [p], x;\n"
                                       "  ret;\n"
                                       "}\n";

void raw_check(int error, const char *call)
{
    if (error) {
        bench_exit(BENCH_EXIT_FAILED, "%s gave error %d", call, error);
    }
}

static void find(void *library, const char *name, void *out_function)
{
    void *address = dlsym(library, name);
    if (!address) {
        bench_exit(BENCH_EXIT_USAGE, "%s", dlerror());
    }
    memcpy(out_function, &address, sizeof address);
}

#define FIND(symbol, parameters) find(library, #symbol, &raw.symbol);

void raw_open(void)
{
    if (raw.scale_add) {
        return;
    }
    if (cuda_ordinal() < 0) {
        bench_exit(BENCH_EXIT_USAGE, "a raw workload needs a CUDA device; name one with --device");
    }
    void *library = dlopen("libcuda.so.1", RTLD_NOW);
    RAW_CALLS(FIND)

    void *module;
    CU(cuInit(0));
    CU(cuDevicePrimaryCtxRetain(&raw.context, cuda_ordinal()));
    CU(cuCtxSetCurrent(raw.context));
    for (int i = 0; i < SUBMITTERS; i++) {
        CU(cuStreamCreate(&raw.streams[i], NON_BLOCKING));
    }
    for (int i = 0; i < 2; i++) {
        CU(cuEventCreate(&raw.events[i], UNTIMED));
    }
    for (int i = 0; i < TURN_KERNELS; i++) {
        CU(cuModuleLoadData(&module, turn_kernel));
        CU(cuModuleGetFunction(&raw.turns[i], module, "take_turn"));
    }
    CU(cuModuleLoadData(&module, kernels));
    CU(cuModuleGetFunction(&raw.add_one, module, "add_one"));
    CU(cuModuleGetFunction(&raw.scale_add, module, "scale_add"));
}
