/* Postponed frees. A driver's free waits until the whole device is idle, and meanwhile blocks every
 * thread's launches: on an H200, 172 ms beside a kernel of 200 ms. So a block that is freed while
 * the device has work goes on a list, which is freed once the device has none.
 *
 * `gate` makes sure that it still has none when the driver is called. It counts the threads that
 * are adding work, and those that are freeing. A free starts only while nobody adds, and a thread
 * that comes to add waits for the frees, as it would in the driver. */
#include "backend/stream/stream.h"

#include "base/least.h"
#include "core/memory/system_memory.h"

enum { ADDER = 1, FREER = 1 << 16 };

/* A device that is never idle stalls once for each such amount, or a quarter of its memory. A small
 * block counts as more, which bounds the length of the list. */
#define MAX_POSTPONED_BYTES (UINT64_C(4) << 30)
enum { LEAST_WEIGHT_BYTES = 64 << 10 };

void rondo__stream_begin_adding(rondo__stream_device *device)
{
    /* relaxed: the gate only orders calls of the driver, which has its own locks. */
    uint32_t gate = atomic_fetch_add_explicit(&device->gate, ADDER, memory_order_relaxed) + ADDER;
    for (; gate >= FREER; gate = atomic_load_explicit(&device->gate, memory_order_relaxed)) {
        rondo__futex_wait(&device->gate, gate, RONDO__NO_DEADLINE);
    }
}

void rondo__stream_end_adding(rondo__stream_device *device)
{
    /* relaxed: the op was added under its stream's lock, which a freer takes after the gate. */
    atomic_fetch_sub_explicit(&device->gate, ADDER, memory_order_relaxed);
}

static void end_freeing(rondo__stream_device *device)
{
    if (atomic_fetch_sub_explicit(&device->gate, FREER, memory_order_relaxed) % FREER > 0) {
        rondo__futex_wake_all(&device->gate);
    }
}

static bool is_idle_locked(const rondo__stream_device *device)
{
    bool idle = true;
    for (rondo__stream *s = device->active_streams; s && idle; s = s->next_active) {
        RONDO_LOCK(&s->lock);
        idle = !s->first_op;
        RONDO_UNLOCK(&s->lock);
    }
    return idle;
}

/* It looks before it takes the gate too, so that it does not hold up a busy device's adders. */
static bool try_begin_freeing_locked(rondo__stream_device *device)
{
    if (!is_idle_locked(device)) {
        return false;
    }
    uint32_t gate = 0;
    while (!atomic_compare_exchange_weak_explicit(&device->gate, &gate, gate + FREER,
                                                  memory_order_relaxed, memory_order_relaxed)) {
        if (gate % FREER > 0) {
            return false;
        }
    }
    const bool idle = is_idle_locked(device);
    if (!idle) {
        end_freeing(device);
    }
    return idle;
}

/* The largest block is left out, so that no single free makes the device stall. */
static bool is_overdue_locked(const rondo__stream_device *device)
{
    return device->postponed.weight_bytes - device->postponed.largest_bytes >
           rondo__least(device->device.memory_bytes / 4, MAX_POSTPONED_BYTES);
}

static void free_and_unlock(rondo__stream_device *device)
{
    rondo__block *block = device->postponed.newest;
    device->postponed = (rondo__postponed){0};
    RONDO_UNLOCK(&device->lock);
    while (block) {
        rondo__block *older = block->older;
        rondo__system_free(block);
        block = older;
    }
}

static void postpone_locked(rondo__postponed *list, rondo__block *block)
{
    const size_t weight =
        block->capacity > LEAST_WEIGHT_BYTES ? block->capacity : LEAST_WEIGHT_BYTES;
    block->older = list->newest;
    list->newest = block;
    list->weight_bytes += weight;
    list->largest_bytes = weight > list->largest_bytes ? weight : list->largest_bytes;
}

void rondo__stream_free_when_idle(rondo_device *device, rondo__block *block)
{
    rondo__stream_device *self = rondo__stream_device_of(device);
    RONDO_LOCK(&self->lock);
    postpone_locked(&self->postponed, block);
    if (try_begin_freeing_locked(self)) {
        free_and_unlock(self);
        end_freeing(self);
        return;
    }
    const bool wake = rondo__poller_notify_locked(self, is_overdue_locked(self));
    RONDO_UNLOCK(&self->lock);
    if (wake) {
        rondo__poller_wake(self);
    }
}

void rondo__stream_free_postponed(rondo_device *device)
{
    rondo__stream_device *self = rondo__stream_device_of(device);
    RONDO_LOCK(&self->lock);
    free_and_unlock(self);
}

void rondo__stream_free_if_due(rondo__stream_device *device)
{
    RONDO_LOCK(&device->lock);
    if (device->postponed.newest && try_begin_freeing_locked(device)) {
        free_and_unlock(device);
        end_freeing(device);
    } else if (is_overdue_locked(device)) {
        free_and_unlock(device);
    } else {
        RONDO_UNLOCK(&device->lock);
    }
}
