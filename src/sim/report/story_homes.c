#include "sim/report/story_homes.h"

#include "sim/kernel/allocations.h"
#include "sim/report/unwind.h"
#include "sim/sched/run.h"

/* These two only read the sanitizer's records. The first returns 0 outside the heap. */
int __tsan_get_alloc_stack(const void *address, void **addresses, size_t capacity, int *thread,
                           uint64_t *kernel_id);
const char *__tsan_locate_address(const void *address, char *name, size_t name_size,
                                  uintptr_t *start, size_t *size);

static sim_run *const run = &rondo__sim_run;

enum { MAX_FRAMES = 48, HOME_SLOTS = 1 << 14 };

/* A thread's instrumented frames, innermost first. */
typedef struct frame_list {
    unsigned thread;
    uint32_t site; /* of its whole shadow stack */
    size_t count;
    sim_frame frames[MAX_FRAMES];
} frame_list;

/* A run that logs a full story has its process to itself, so these start as zero. */
static frame_list frame_lists[SIM_MAX_THREADS];
static sim_home homes[HOME_SLOTS];

static frame_list *frames_of(const sim_thread *thread)
{
    return &frame_lists[thread - run->thread_slots];
}

static uint32_t whole_site(const sim_thread *thread)
{
    return rondo__sim_site_within(&thread->calls, SIM_SHADOW_DEPTH);
}

static _Unwind_Reason_Code add_frame(struct _Unwind_Context *context, void *argument)
{
    static const int preserved[] = {SIM_PRESERVED_REGISTERS};
    frame_list *list = argument;
    if (list->count > 0 && !list->frames[list->count - 1].end) {
        list->frames[list->count - 1].end = _Unwind_GetCFA(context);
    }
    if (list->count == MAX_FRAMES) {
        return _URC_END_OF_STACK;
    }
    if (rondo__sim_is_instrumented((const void *)_Unwind_GetIP(context))) {
        list->frames[list->count++] =
            (sim_frame){.return_address = _Unwind_GetIP(context),
                        .stack_pointer = _Unwind_GetCFA(context),
                        .frame_pointer = _Unwind_GetGR(context, preserved[0])};
    }
    return _URC_NO_REASON;
}

void rondo__sim_homes_note_frames(void)
{
    const sim_thread *self = rondo__sim_self;
    frame_list *list = frames_of(self);
    uint32_t site = whole_site(self);
    if (list->site != site || list->thread != self->number) {
        list->thread = self->number;
        list->site = site;
        list->count = 0;
        sim_unwind(add_frame, list);
    }
}

/* The program knows nothing of the margins around a block from the runtime, nor of the calls below
 * its own. On the virtual device, such a block is not even in the heap. */
static bool find_allocation(uintptr_t address, sim_home *out_home)
{
    const sim_allocation *block = rondo__sim_allocation_around(address);
    if (!block || !block->site || address - block->start >= block->bytes) {
        return false;
    }
    out_home->start = block->start;
    out_home->size = block->bytes;
    out_home->allocated_at[0] = (void *)block->site;
    return true;
}

static bool find_block(const void *address, sim_home *out_home)
{
    int depth = find_allocation((uintptr_t)address, out_home);
    if (depth == 0) {
        depth = __tsan_get_alloc_stack(address, out_home->allocated_at, SIM_ALLOCATION_DEPTH,
                                       &(int){0}, &(uint64_t){0});
        if (depth > 0) {
            __tsan_locate_address(address, NULL, 0, &out_home->start, &out_home->size);
        }
    }
    for (int i = 0; i < depth; i++) {
        out_home->key = sim_mix(out_home->key) + (uintptr_t)out_home->allocated_at[i];
    }
    out_home->kind = SIM_ORIGIN_BLOCK;
    return depth > 0;
}

static bool find_frame(uintptr_t address, sim_home *out_home)
{
    for (size_t i = 0; i < run->threads.count; i++) {
        const sim_thread *thread = run->threads.items[i];
        const frame_list *list = frames_of(thread);
        for (const sim_frame *frame = list->frames; frame < list->frames + list->count; frame++) {
            if (address >= frame->stack_pointer && address < frame->end &&
                list->thread == thread->number && list->site == whole_site(thread)) {
                *out_home = (sim_home){.key = sim_mix(frame->return_address) + thread->number,
                                       .kind = SIM_ORIGIN_FRAME,
                                       .start = frame->stack_pointer,
                                       .size = frame->end - frame->stack_pointer,
                                       .thread = thread->number,
                                       .frame = *frame};
                return true;
            }
        }
    }
    return false;
}

sim_home_key rondo__sim_home_find(const void *address)
{
    sim_home home = {0};
    if (!address || !(find_block(address, &home) || find_frame((uintptr_t)address, &home))) {
        return 0;
    }
    home.key = sim_mix(sim_mix(home.key + home.size) + home.start) | 1;
    homes[home.key / 2 % HOME_SLOTS] = home;
    return home.key;
}

const sim_home *rondo__sim_home_at(sim_home_key key)
{
    const sim_home *home = &homes[key / 2 % HOME_SLOTS];
    return key && home->key == key ? home : NULL;
}
