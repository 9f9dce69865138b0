#include "core/memory/registration.h"

#include "base/error.h"
#include "base/lock.h"
#include "core/device/device.h"
#include "core/device/process.h"
#include "core/memory/block.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

typedef struct registration {
    rondo__span span;
    rondo_device *device;
    bool is_read_only;
} registration;

static rondo__lock registry = RONDO_LOCK_INIT(RONDO__RANK_REGISTRY);
static rondo__ranges registrations; /* guard, for changes: registry */

/* Copies a registration that overlaps the range, and returns its place; or else returns NULL. */
static registration *find(const void *pointer, size_t bytes, registration *out_copy)
{
    const rondo__ranges_reader reader = rondo__ranges_enter(&registrations);
    registration *found = (registration *)rondo__ranges_find(reader, (uintptr_t)pointer, bytes);
    *out_copy = found ? *found : (registration){0};
    rondo__ranges_leave(reader);
    return found;
}

rondo_status rondo__registration_check(const char *call, const char *name, const void *pointer,
                                       size_t bytes, bool is_written)
{
    registration found;
    if (!find(pointer, bytes, &found)) {
        return RONDO_OK;
    }
    const size_t found_bytes = found.span.end - found.span.begin;
    if ((uintptr_t)pointer < found.span.begin || (uintptr_t)pointer + bytes > found.span.end) {
        return RONDO_REFUSE("%s: %s, %zu bytes at %p, is only partly within the %zu bytes "
                            "registered at %p; register all of it, or split the command",
                            call, name, bytes, pointer, found_bytes, (void *)found.span.begin);
    }
    if (is_written && found.is_read_only) {
        return RONDO_REFUSE(
            "%s: %s lies in the %zu bytes at %p, which were registered as read-only", call, name,
            found_bytes, (void *)found.span.begin);
    }
    return RONDO_OK;
}

static rondo_status check_unregistered(const char *call, const void *start, size_t bytes)
{
    registration found;
    if (find(start, bytes, &found)) {
        return RONDO_REFUSE(
            "%s: the %zu bytes at %p overlap the %zu bytes that are registered at %p already", call,
            bytes, start, (size_t)(found.span.end - found.span.begin), (void *)found.span.begin);
    }
    return RONDO_OK;
}

/* With MS_ASYNC, msync does nothing but look for holes. */
static bool is_mapped(const void *start, size_t bytes)
{
    const size_t offset = (uintptr_t)start % (size_t)sysconf(_SC_PAGESIZE);
    return msync((char *)start - offset, offset + bytes, MS_ASYNC) == 0 || errno != ENOMEM;
}

static rondo_status check_range(const char *call, rondo_device *device, const void *start,
                                size_t bytes)
{
    if (bytes == 0) {
        return RONDO_REFUSE("%s: the range is empty", call);
    }
    rondo__reach reach;
    RONDO_TRY(rondo__memory_check(call, device, "the range", start, bytes, &reach));
    RONDO_TRY(check_unregistered(call, start, bytes));
    if (reach.owner) {
        return RONDO_REFUSE("%s: %p is not ordinary host memory; %s knows it already", call, start,
                            reach.owner->id);
    }
    return is_mapped(start, bytes)
               ? RONDO_OK
               : RONDO_REFUSE("%s: not all of the %zu bytes at %p are mapped", call, bytes, start);
}

static rondo_status pin(const char *call, const registration *range)
{
    rondo_device *device = range->device;
    if (!device->backend->pin) {
        return RONDO_OK;
    }
    RONDO_RELAX_CAPTURE(device);
    const size_t bytes = range->span.end - range->span.begin;
    const rondo_status status =
        device->backend->pin(device, (void *)range->span.begin, bytes, range->is_read_only);
    if (status != RONDO_OK) {
        rondo__set_error(
            "%s: %s cannot pin the %zu bytes at %p: %s%s", call, device->id, bytes,
            (void *)range->span.begin, rondo_last_error(),
            range->is_read_only ? "" : "; a read-only mapping needs RONDO_REGISTER_READ_ONLY");
    }
    return status;
}

static void unpin(const registration *range)
{
    if (range->device->backend->unpin) {
        RONDO_RELAX_CAPTURE(range->device);
        range->device->backend->unpin(range->device, (void *)range->span.begin);
    }
}

/* Another thread may have registered the same memory since it was checked. */
static rondo_status insert(const char *call, registration *range)
{
    RONDO_LOCK(&registry);
    rondo_status status =
        check_unregistered(call, (void *)range->span.begin, range->span.end - range->span.begin);
    if (status == RONDO_OK && !rondo__ranges_insert(&registrations, &range->span)) {
        status = RONDO_OUT_OF_MEMORY(call);
    }
    RONDO_UNLOCK(&registry);
    return status;
}

rondo_status rondo_memory_register(rondo_device *device, const void *start, size_t bytes,
                                   uint32_t flags)
{
    RONDO_TRY(rondo__enter(__func__, device, "the device"));
    if (flags & ~(uint32_t)RONDO_REGISTER_READ_ONLY) {
        return RONDO_REFUSE("%s: the flags 0x%x have an unknown bit", __func__, flags);
    }
    RONDO_TRY(check_range(__func__, device, start, bytes));
    registration *range = malloc(sizeof *range);
    if (!range) {
        return RONDO_OUT_OF_MEMORY(__func__);
    }
    *range = (registration){
        {(uintptr_t)start, (uintptr_t)start + bytes}, device, flags & RONDO_REGISTER_READ_ONLY};
    rondo_status status = pin(__func__, range);
    if (status == RONDO_OK && (status = insert(__func__, range)) != RONDO_OK) {
        unpin(range);
    }
    if (status != RONDO_OK) {
        free(range);
    }
    return status;
}

rondo_status rondo_memory_unregister(rondo_device *device, const void *start)
{
    RONDO_TRY(rondo__enter(__func__, device, "the device"));
    registration found;
    RONDO_LOCK(&registry);
    registration *range = find(start, 1, &found);
    const bool matches = range && found.span.begin == (uintptr_t)start && found.device == device;
    if (matches) {
        rondo__ranges_remove(&registrations, &range->span);
    }
    RONDO_UNLOCK(&registry);
    if (!range) {
        return RONDO_REFUSE("%s: %p is not registered", __func__, start);
    }
    if (!matches) {
        return RONDO_REFUSE("%s: %p lies in a range that was registered at %p, with %s; pass those",
                            __func__, start, (void *)found.span.begin, found.device->id);
    }
    unpin(range);
    free(range);
    return RONDO_OK;
}
