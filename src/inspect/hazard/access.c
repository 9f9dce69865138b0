#include "inspect/hazard/access.h"

#include "base/os/memory_tools.h"
#include "core/memory/block.h"
#include "inspect/hazard/blind_spots.h"

#include <stdlib.h>
#include <string.h>

/* A command, live or recorded. */
typedef struct source {
    rondo__kind kind;
    const rondo__work *work;
    const void *rest;
    const void *freed;
    const rondo_region *regions;
    size_t region_count;
} source;

static void add(rondo__accesses *accesses, rondo__access access)
{
    if (access.begin < access.end) {
        RONDO_INSPECT_PUSH(accesses, access);
    }
}

static void add_box(rondo__accesses *accesses, const void *start, size_t bytes,
                    const rondo__box *box, rondo_pitch pitch, bool writes)
{
    const uintptr_t first = (uintptr_t)start;
    const size_t rows = box->rows * box->slices;
    const uintptr_t end = first + (rows > 1 ? rondo__box_offset(box, pitch, rows - 1) : 0) + bytes;
    const bool has_gaps = bytes > 0 && end - first > rows * bytes;
    if (!has_gaps || rows > RONDO__MAX_ROWS) {
        add(accesses, (rondo__access){first, bytes > 0 ? end : first, NULL, writes,
                                      has_gaps ? RONDO__ALL_ROWS : RONDO__KNOWN});
        return;
    }
    for (size_t row = 0; row < rows; row++) {
        const uintptr_t begin = first + rondo__box_offset(box, pitch, row);
        add(accesses, (rondo__access){begin, begin + bytes, NULL, writes, RONDO__KNOWN});
    }
}

static void add_region(rondo__accesses *accesses, const rondo_region *region)
{
    const rondo__box box = {.rows = region->rows ? region->rows : 1, .slices = 1};
    add_box(accesses, region->start, region->bytes, &box, (rondo_pitch){region->row_bytes, 0},
            region->written);
}

static void add_copy(rondo__accesses *accesses, const source *from)
{
    const rondo__copy_work *copy = &from->work->copy;
    const rondo__box box =
        copy->is_box ? *(const rondo__box *)from->rest : (rondo__box){.rows = 1, .slices = 1};
    add_box(accesses, copy->from, copy->bytes, &box, box.from, false);
    add_box(accesses, copy->to, copy->bytes, &box, box.to, true);
}

/* 0 for a value. */
static uintptr_t pointer_of(const rondo_args *args, uint32_t index)
{
    const rondo_param *param = &args->kernel->params[index];
    uintptr_t pointer = 0;
    if (param->access != RONDO_ACCESS_VALUE) {
        memcpy(&pointer, (const char *)args + param->offset, sizeof pointer);
    }
    return pointer;
}

/* Whether the region tells what a kernel does with a pointer into `allocation`. All ordinary memory
 * counts as one. */
static bool speaks_for(const rondo_region *region, rondo__span allocation)
{
    const uintptr_t start = (uintptr_t)region->start;
    if (allocation.begin) {
        return start >= allocation.begin && start <= allocation.end;
    }
    return !rondo__memory_around(region->start).begin;
}

static bool is_spoken_for(const source *from, rondo__span allocation)
{
    for (size_t i = 0; i < from->region_count; i++) {
        if (speaks_for(&from->regions[i], allocation)) {
            return true;
        }
    }
    return false;
}

static void add_guesses(rondo__accesses *accesses, const source *from)
{
    const rondo_args *args = from->rest;
    for (uint32_t i = 0; i < args->kernel->param_count; i++) {
        const uintptr_t pointer = pointer_of(args, i);
        if (!pointer) {
            continue;
        }
        const rondo__span allocation = rondo__memory_around((const void *)pointer);
        const rondo_param *param = &args->kernel->params[i];
        if (!is_spoken_for(from, allocation)) {
            add(accesses,
                (rondo__access){pointer, allocation.begin ? allocation.end : pointer + 1,
                                param->name, param->access != RONDO_ACCESS_IN,
                                allocation.begin ? RONDO__TO_THE_END : RONDO__FIRST_BYTE});
        }
    }
}

static void gather(rondo__accesses *accesses, const source *from)
{
    accesses->count = 0;
    const rondo__work *work = from->work;
    if (from->kind == RONDO__KERNEL && rondo__work_is_empty(RONDO__KERNEL, work)) {
        return;
    }
    for (size_t i = 0; i < from->region_count; i++) {
        add_region(accesses, &from->regions[i]);
    }
    if (from->kind == RONDO__KERNEL) {
        add_guesses(accesses, from);
    } else if (from->kind == RONDO__COPY && !work->copy.is_prefetch) {
        add_copy(accesses, from);
    } else if (from->kind == RONDO__CONDITION) {
        const uint32_t *value = work->condition.value;
        add_region(accesses, &(rondo_region)RONDO_READS(value, sizeof *value));
    } else if (from->kind == RONDO__FILL) {
        const size_t bytes = work->fill.pattern_bytes * work->fill.count;
        add_region(accesses, &(rondo_region)RONDO_WRITES(work->fill.to, bytes));
    } else if (from->freed) {
        const rondo__span whole = rondo__memory_around(from->freed);
        add(accesses, (rondo__access){whole.begin, whole.end, NULL, true, RONDO__KNOWN});
    }
}

/* Whether a word among these bytes of the arguments points into an allocation that no region speaks
 * for. */
static bool has_unknown_pointer(const source *from, size_t offset, size_t end)
{
    for (const void *word; offset + sizeof word <= end; offset += sizeof word) {
        memcpy(&word, (const char *)from->rest + offset, sizeof word);
        rondo__tools_define(&word, sizeof word); /* it may be a struct's padding */
        const rondo__span allocation = word ? rondo__memory_around(word) : (rondo__span){0};
        if (allocation.begin && !is_spoken_for(from, allocation)) {
            return true;
        }
    }
    return false;
}

/* A binding's kernel describes no parameters, and its arguments are a closure. */
static rondo__blind_spot blind_spot_of_kernel(const source *from)
{
    const rondo_kernel *kernel = ((const rondo_args *)from->rest)->kernel;
    if (kernel->param_count == 0 &&
        has_unknown_pointer(from, sizeof(rondo_args), kernel->args_bytes)) {
        return RONDO__CAPTURED_POINTER;
    }
    for (uint32_t i = 0; i < kernel->param_count && from->region_count == 0; i++) {
        const rondo_param *param = &kernel->params[i];
        if (param->access == RONDO_ACCESS_VALUE &&
            has_unknown_pointer(from, param->offset, param->offset + param->bytes)) {
            return RONDO__POINTER_IN_VALUE;
        }
    }
    return RONDO__NO_BLIND_SPOT;
}

static rondo__blind_spot blind_spot_of(const source *from)
{
    if (from->kind == RONDO__KERNEL) {
        return blind_spot_of_kernel(from);
    }
    if (from->region_count > 0) {
        return RONDO__NO_BLIND_SPOT;
    }
    return from->kind == RONDO__HOST_TASK ? RONDO__OPAQUE_TASK
           : from->kind == RONDO__NATIVE  ? RONDO__OPAQUE_NATIVE_COMMAND
                                          : RONDO__NO_BLIND_SPOT;
}

static source source_of(const rondo__request *request, const rondo_options *options)
{
    return (source){request->kind,  &request->work,   request->rest,
                    request->freed, options->regions, options->region_count};
}

void rondo__accesses_of_request(rondo__accesses *accesses, const rondo__request *request,
                                const rondo_options *options)
{
    const source from = source_of(request, options);
    gather(accesses, &from);
    rondo__blind_spots_add_locked(blind_spot_of(&from), request->site);
}

/* A node's regions outlast an update that only moves its kernel's pointers, and move with those. */
typedef struct kept_region {
    rondo_region region;
    uint32_t param;
    uintptr_t pointer; /* that parameter's, when it was recorded; 0 if the region belongs to none */
} kept_region;

typedef struct note {
    rondo__resource resource;
    const void *site;
    const void *allocated, *freed;
    uint64_t fingerprint;
    size_t region_count;
    kept_region regions[];
} note;

/* A hash of everything that decides what the command touches, except a kernel's pointers. */
static uint64_t fingerprint_of(const source *from)
{
    const rondo__work *work = from->work;
    if (from->kind == RONDO__HOST_TASK) {
        return rondo__hash(0, &work->task, sizeof work->task);
    }
    if (from->kind != RONDO__KERNEL) {
        return from->kind == RONDO__NATIVE ? work->native.serial : 0;
    }
    const rondo_kernel *kernel = ((const rondo_args *)from->rest)->kernel;
    uint64_t hash = rondo__hash(kernel->line, kernel->name, strlen(kernel->name));
    hash = rondo__hash(hash, work->kernel.items, sizeof work->kernel.items);
    for (uint32_t i = 0; i < kernel->param_count; i++) {
        const rondo_param *param = &kernel->params[i];
        if (param->access == RONDO_ACCESS_VALUE) {
            hash = rondo__hash(hash, (const char *)from->rest + param->offset, param->bytes);
        }
    }
    return hash;
}

/* Ties the region to the nearest pointer argument that it describes. */
static kept_region keep(const source *from, const rondo_region *region)
{
    const rondo_args *args = from->rest;
    const uintptr_t start = (uintptr_t)region->start;
    kept_region kept = {.region = *region};
    uintptr_t nearest = UINTPTR_MAX;
    for (uint32_t i = 0; from->kind == RONDO__KERNEL && i < args->kernel->param_count; i++) {
        const uintptr_t pointer = pointer_of(args, i);
        const uintptr_t distance = start - pointer; /* so that one from below comes first */
        if (pointer && distance <= nearest &&
            speaks_for(region, rondo__memory_around((const void *)pointer))) {
            nearest = distance;
            kept = (kept_region){*region, i, pointer};
        }
    }
    return kept;
}

static void destroy_note(rondo__resource *resource, rondo__garbage *garbage)
{
    (void)garbage;
    free(resource);
}

rondo__resource *rondo__note_create(const rondo__request *request, const rondo_options *options)
{
    const source from = source_of(request, options);
    note *made = rondo__inspect_allocate(sizeof *made + from.region_count * sizeof *made->regions);
    *made = (note){.site = request->site,
                   .allocated = request->allocated,
                   .freed = from.freed,
                   .fingerprint = from.region_count ? fingerprint_of(&from) : 0,
                   .region_count = from.region_count};
    rondo__resource_init(&made->resource, destroy_note);
    for (size_t i = 0; i < from.region_count; i++) {
        made->regions[i] = keep(&from, &from.regions[i]);
    }
    return &made->resource;
}

void rondo__note_drop(rondo__resource *resource)
{
    rondo__garbage garbage = {0};
    rondo__resource_drop(resource, &garbage);
    free(garbage.plain); /* if it was refused */
}

const void *rondo__step_block(const rondo__step_view *step)
{
    const note *kept = step->disabled ? NULL : (const note *)step->note;
    return !kept ? NULL : kept->freed ? kept->freed : kept->allocated;
}

const void *rondo__note_site(const rondo__resource *resource)
{
    return resource ? ((const note *)resource)->site : NULL;
}

void rondo__accesses_of_step(rondo__accesses *accesses, const rondo__step_view *step)
{
    const note *kept = (const note *)step->note;
    if (!kept || step->disabled) {
        accesses->count = 0;
        return;
    }
    source from = {step->kind, step->work, rondo__work_rest(step->work), .freed = kept->freed};
    rondo_region *regions = NULL;
    if (kept->region_count > 0 && fingerprint_of(&from) == kept->fingerprint) {
        from.regions = regions = rondo__inspect_allocate(kept->region_count * sizeof *regions);
    }
    for (size_t i = 0; regions && i < kept->region_count; i++) {
        const kept_region *old = &kept->regions[i];
        const uintptr_t pointer = old->pointer ? pointer_of(from.rest, old->param) : 0;
        if (pointer || !old->pointer) { /* one whose pointer has become NULL is gone */
            rondo_region *moved = &regions[from.region_count++];
            *moved = old->region;
            moved->start = (const void *)((uintptr_t)moved->start + (pointer - old->pointer));
        }
    }
    gather(accesses, &from);
    rondo__blind_spots_add_locked(blind_spot_of(&from), kept->site);
    free(regions);
}
