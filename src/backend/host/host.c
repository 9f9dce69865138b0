#include "backend/host/host.h"

#include "backend/host/workers.h"
#include "base/error.h"
#include "base/os/cpu_count.h"
#include "base/text.h"
#include "core/memory/ordinary_memory.h"

#include <rondo/kernel.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    MAX_WORKERS = 4096,
    LOCAL_MEMORY_BYTES = 64 << 10, /* on the running thread's stack */

    /* For launches that give no work-group size. With smaller groups, distributing cheap items
     * costs more than running them. A kernel with heavy items can ask for smaller groups. */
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
    static rondo_device device = {.name = "Host CPU",
                                  .type = RONDO__CPU,
                                  .max_group_items = RONDO_MAX_GROUP_ITEMS,
                                  .sub_group_items = 1,
                                  .has_double = true,
                                  .local_memory_bytes = LOCAL_MEMORY_BYTES};
    device.memory_bytes = (uint64_t)sysconf(_SC_PHYS_PAGES) * (uint64_t)sysconf(_SC_PAGESIZE);
    RONDO_TRY(count_workers(&device.compute_units));
    *out_devices = &device;
    *out_count = 1;
    return RONDO_OK;
}

static rondo_status allocate(rondo_device *device, rondo_memory_kind kind, size_t bytes,
                             void **out_pointer)
{
    (void)device;
    (void)kind; /* all three kinds are ordinary memory here */
    return rondo__ordinary_allocate(bytes, out_pointer);
}

static void deallocate(rondo_device *device, rondo_memory_kind kind, void *pointer)
{
    (void)device;
    (void)kind;
    rondo__ordinary_free(pointer);
}

/* The kernel's estimate, which counts the caches that it would give up. */
static rondo_status free_memory(rondo_device *device, uint64_t *out_bytes)
{
    static const char key[] = "MemAvailable:";
    (void)device;
    FILE *file = fopen("/proc/meminfo", "re");
    bool found = false;
    char line[128];
    while (file && !found && fgets(line, sizeof line, file)) {
        found = strncmp(line, key, strlen(key)) == 0;
    }
    if (file) {
        fclose(file);
    }
    if (!found) {
        return RONDO_FAIL(RONDO_ERR_UNSUPPORTED, "/proc/meminfo gives no MemAvailable");
    }
    *out_bytes = strtoull(line + strlen(key), NULL, 10) << 10;
    return RONDO_OK;
}

static uint32_t group_items(const rondo_device *device, size_t items)
{
    const size_t groups = (size_t)device->compute_units * GROUPS_PER_WORKER;
    uint32_t room = LEAST_GROUP_ITEMS;
    while (room < RONDO_MAX_GROUP_ITEMS && groups * 2 * room <= items) {
        room *= 2;
    }
    return room;
}

const rondo__backend rondo__host_backend = {
    .discover = discover,
    .open = rondo__workers_start,
    .allocate = allocate,
    .deallocate = deallocate,
    .free_memory = free_memory,
    .group_items = group_items,
    .dispatch = rondo__workers_dispatch,
    .help = rondo__workers_help,
};
