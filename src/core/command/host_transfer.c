#include "core/command/host_transfer.h"

#include "base/error.h"
#include "base/least.h"
#include "core/command/pieces.h"
#include "core/device/device.h"
#include "core/upcalls/hooks.h"
#include "core/upcalls/replay.h"

#include <stdlib.h>

enum { STAGE_BYTES = 4 << 20 }; /* a millisecond of copying, so the two waits hardly count */

static rondo_device *device_of(uint8_t side)
{
    return side ? rondo__device_by_slot((uint8_t)(side - 1)) : NULL;
}

/* With no device, the host does it. */
static rondo_status transfer(rondo_device *device, rondo__kind kind, const rondo__work *work)
{
    if (!device) {
        rondo__pieces_run(kind, work, 0, rondo__pieces_count(kind, work));
        return RONDO_OK;
    }
    const rondo_status status = device->backend->streams->transfer(device, kind, work);
    if (status != RONDO_OK) {
        rondo__set_error("%s did not finish a %s: %s", device->id,
                         kind == RONDO__COPY ? "copy" : "fill", rondo_last_error());
    }
    return status;
}

static rondo_status stage_row(const rondo__copy_work *copy, size_t to_offset, size_t from_offset,
                              void *stage)
{
    char *to = (char *)copy->to + to_offset;
    const char *from = (const char *)copy->from + from_offset;
    for (size_t done = 0; done < copy->bytes; done += STAGE_BYTES) {
        const size_t bytes = rondo__least(copy->bytes - done, STAGE_BYTES);
        const rondo__work out = {.copy = {.to = stage, .from = from + done, .bytes = bytes}};
        const rondo__work in = {.copy = {.to = to + done, .from = stage, .bytes = bytes}};
        RONDO_TRY(transfer(device_of(copy->route.from_device), RONDO__COPY, &out));
        RONDO_TRY(transfer(device_of(copy->route.to_device), RONDO__COPY, &in));
    }
    return RONDO_OK;
}

static rondo_status copy_through_host(const rondo__work *work)
{
    const rondo__copy_work *copy = &work->copy;
    const rondo__box box = rondo__work_box(work);
    void *stage = malloc(rondo__least(copy->bytes, STAGE_BYTES));
    rondo_status status = stage ? RONDO_OK : RONDO_OUT_OF_MEMORY("a copy between devices");
    for (size_t row = 0; status == RONDO_OK && row < box.rows * box.slices; row++) {
        status = stage_row(copy, rondo__box_offset(&box, box.to, row),
                           rondo__box_offset(&box, box.from, row), stage);
    }
    free(stage);
    return status;
}

static rondo_status run(rondo_device *own, rondo__kind kind, const rondo__work *work)
{
    const rondo__route route = kind == RONDO__COPY ? work->copy.route : work->fill.route;
    rondo_device *to = device_of(route.to_device);
    rondo_device *from = device_of(route.from_device);
    RONDO_TRY(rondo__device_health(kind == RONDO__COPY ? "a copy" : "a fill", own));
    return route.staged ? copy_through_host(work) : transfer(to ? to : from, kind, work);
}

static rondo_status read_condition(rondo_device *own, rondo__job *step,
                                   const rondo__condition_work *condition)
{
    uint32_t value = 0;
    const rondo__work copy = {
        .copy = {&value, condition->value, sizeof value, .route = condition->route}};
    RONDO_TRY(run(own, RONDO__COPY, &copy));
    rondo__step_decide(step, value != 0);
    return RONDO_OK;
}

rondo__outcome rondo__host_transfer(rondo__job *job, rondo__kind kind, const rondo__work *work)
{
    rondo_device *own = rondo__device_by_slot(job->device);
    /* The scheduler's checks take the work for the command's, unless it uses this thread's memory.
     */
    if (kind == RONDO__FILL || (kind == RONDO__COPY && !work->copy.route.staged)) {
        RONDO_HOOK(issuing, job);
    }
    const rondo_status status = kind == RONDO__CONDITION
                                    ? read_condition(own, job, &work->condition)
                                    : run(own, kind, work);
    RONDO_HOOK(issuing, NULL);
    return status == RONDO_OK ? 0 : rondo__outcome_make(status, "%s", rondo_last_error());
}
