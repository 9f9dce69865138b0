#include "backend/host/host.h"

#include "backend/host/workers.h"
#include "base/cpu_count.h"
#include "base/error.h"
#include "base/text.h"

#include <rondo/kernel.h>
#include <stdlib.h>

enum {
    MAX_WORKERS = 4096,
    ALIGNMENT = 64,

    /* For launches that give no work-group size. Below the least, sharing out cheap items costs
     * more than running them; heavy ones can ask for smaller groups. */
    LEAST_GROUP_ITEMS = 64,
    GROUPS_PER_WORKER = 4,
};

static rondo_status count_workers(uint32_t *out_count)
{
    const rondo__text setting = rondo__text_of(getenv("RONDO_THREADS"));
    if (setting.length == 0) {
        const uint32_t cpus = rondo__cpu_count();
        *out_count = cpus < MAX_WORKERS ? cpus : MAX_WORKERS;
    } else if (!rondo__text_to_number(setting, out_count) || *out_count < 1 ||
               *out_count > MAX_WORKERS) {
        return RONDO_REFUSE(
            "RONDO_THREADS is \"%.*s\"; give a whole number from 1 to %d, or unset it",
            setting.length < 100 ? setting.length : 100, setting.start, MAX_WORKERS);
    }
    return RONDO_OK;
}

static rondo_status discover(rondo_device **out_devices, size_t *out_count)
{
    static rondo_device device = {
        .name = "Host CPU", .type = RONDO__CPU, .max_group_items = RONDO_MAX_GROUP_ITEMS};
    RONDO_TRY(count_workers(&device.compute_units));
    *out_devices = &device;
    *out_count = 1;
    return RONDO_OK;
}

static void *allocate(rondo_device *device, rondo_memory_kind kind, size_t bytes)
{
    (void)device;
    (void)kind; /* the three are one here */
    void *pointer;
    return posix_memalign(&pointer, ALIGNMENT, bytes) == 0 ? pointer : NULL;
}

static void deallocate(rondo_device *device, rondo_memory_kind kind, void *pointer)
{
    (void)device;
    (void)kind;
    free(pointer);
}

static void choose_group(const rondo_device *device, rondo__kernel_work *work)
{
    const size_t items = work->items[0] * work->items[1] * work->items[2];
    const size_t groups = (size_t)device->compute_units * GROUPS_PER_WORKER;
    size_t room = LEAST_GROUP_ITEMS;
    while (room < RONDO_MAX_GROUP_ITEMS && 2 * room * groups <= items) {
        room *= 2;
    }
    rondo__kernel_work_set_group(work, room);
}

const rondo__backend rondo__host_backend = {
    .discover = discover,
    .open = rondo__workers_start,
    .allocate = allocate,
    .deallocate = deallocate,
    .choose_group = choose_group,
    .dispatch = rondo__workers_dispatch,
    .help = rondo__workers_help,
};
