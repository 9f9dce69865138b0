/* Programmatic dependent launch: a kernel is started while the one before it in its stream still
 * runs, which hides about 350 ns of each launch. The stream's order stands, since a small kernel of
 * the dialect begins by waiting for its predecessor; see rondo/kernel/cuda.h. */
#include "backend/cuda_hip/cuda_driver.h"

#include "base/least.h"

#include <stdlib.h>
#include <string.h>

enum {
    /* What one multiprocessor holds at once, from sm_90 on. */
    UNIT_GROUPS = 24,
    UNIT_ITEMS = 1536,
    UNIT_REGISTERS = 65536,

    /* A kernel that starts early occupies the GPU for as long as its predecessor runs, and a large
     * one would shut other queues out. So only one that needs at most a third of it does. */
    SHARE = 3,

    MOST_WAITING_GROUPS = 1024, /* as in rondo/kernel/cuda.h: a larger launch does not wait */
};

char *rondo__cuda_ptx_with_overlap(const char *ptx)
{
    static const char comment[] = "// from sm_90:";
    static const char target[] = "\n.target sm_";
    char *copy = strstr(ptx, comment) ? strdup(ptx) : NULL;
    char *number = copy ? strstr(copy, target) : NULL;
    if (!number) {
        free(copy);
        return NULL;
    }
    number += strlen(target);
    if (strtol(number, NULL, 10) < 70) { /* such code may count on a warp running in lockstep */
        free(copy);
        return NULL;
    }
    number[0] = '9';
    number[1] = '0';
    for (char *at = copy; (at = strstr(at, comment));) {
        memset(at, ' ', strlen(comment));
    }
    return copy;
}

rondo_status rondo__cuda_find_overlap(const rondo__gpu *gpu, void *module, int static_bytes,
                                      rondo__function *function)
{
    void *mark;
    size_t bytes;
    if (!gpu->overlaps_kernels || !function->takes_range ||
        rondo__cuda.module_variable(&mark, &bytes, module, "rondo__kernels_wait") != 0) {
        return RONDO_OK;
    }
    int architecture;
    int registers;
    RONDO_TRY(rondo__gpu_check(
        gpu, gpu->calls->function_attribute(&architecture, RONDO__CUDA_FUNCTION_ARCHITECTURE,
                                            function->native)));
    RONDO_TRY(rondo__gpu_check(gpu, gpu->calls->function_attribute(&registers,
                                                                   RONDO__CUDA_FUNCTION_REGISTERS,
                                                                   function->native)));
    if (architecture >= 90) {
        const size_t units = gpu->base.device.compute_units;
        const size_t local_bytes = (size_t)static_bytes + function->local_bytes;
        const size_t groups = rondo__least(UNIT_GROUPS, gpu->most_local_bytes / (local_bytes + 1));
        const size_t items = rondo__least(UNIT_ITEMS, UNIT_REGISTERS / ((size_t)registers + 1));
        function->max_early_groups =
            (uint32_t)rondo__least(units * groups / SHARE, MOST_WAITING_GROUPS);
        function->max_early_items = (uint32_t)(units * items / SHARE);
    }
    return RONDO_OK;
}

int rondo__cuda_launch_early(rondo__gpu_launch *launch, void *stream)
{
    rondo__cuda_launch_attribute early = {.id = RONDO__CUDA_START_EARLY, .value.flag = 1};
    const rondo__cuda_launch_config config = {
        {launch->groups[0], launch->groups[1], launch->groups[2]},
        {launch->group[0], launch->group[1], launch->group[2]},
        launch->function->local_bytes,
        stream,
        &early,
        1};
    return rondo__cuda.launch_with(&config, launch->function->native, launch->values, NULL);
}
