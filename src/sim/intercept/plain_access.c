/* Plain reads and writes, which are wrapped like the atomics. sim/memory/race_sites.h decides which
 * of them are steps. A long series of reads also yields: a thread that spins on a volatile flag
 * must let the writer run, so that ThreadSanitizer sees the race.
 *
 * Each hook ends in a tail call, so that the sanitizer's reports show the program's line. */
#include "sim/kernel/item_access.h"
#include "sim/kernel/unwritten.h"
#include "sim/memory/race_sites.h"
#include "sim/sched/progress.h"
#include "sim/sched/run.h"
#include "sim/sched/scheduler.h"

/* That many reads take tens of microseconds, so the few microseconds of a step add little. */
enum { READS_PER_YIELD = 10000 };

static sim_run *const run = &rondo__sim_run;

static void yield_from(void *caller)
{
    sim_shadow_stack *calls = &rondo__sim_self->calls;
    sim_shadow_push(calls, caller);
    rondo__sim_step(SIM_OP_YIELD, NULL);
    sim_shadow_pop(calls);
}

static void check_freed_from(void *caller, sim_operation operation, const void *address)
{
    sim_shadow_stack *calls = &rondo__sim_self->calls;
    sim_shadow_push(calls, caller);
    rondo__sim_check_not_freed(address, sim_verb_of(operation));
    sim_shadow_pop(calls);
}

/* Returns false if the memory is private to a kernel's item or group, and so none of the
 * sanitizer's business. */
__attribute__((always_inline)) static inline bool
access_value(sim_operation operation, const void *address, unsigned size, unsigned alignment)
{
    sim_thread *self = rondo__sim_self;
    if (self && operation == SIM_OP_READ && ++self->plain_reads == READS_PER_YIELD) {
        yield_from(__builtin_return_address(0));
    }
    if (self && operation == SIM_OP_WRITE) {
        sim_note_write(self, address);
    }
    if (operation == SIM_OP_WRITE) {
        sim_unwritten_remove(address, size);
    }
    if (sim_item_keeps(operation, address, size, alignment, __builtin_return_address(0))) {
        return false;
    }
    if (!self) {
        return true;
    }
    if (run->memory.plain_accesses.is_watched) {
        rondo__sim_plain_access(operation, address, size, __builtin_return_address(0));
    }
    if (sim_freed_block_at(&run->tables.memory.quarantine, address)) {
        check_freed_from(__builtin_return_address(0), operation, address);
    }
    return true;
}

__attribute__((always_inline)) static inline bool access_range(sim_operation operation,
                                                               const void *start, size_t size)
{
    if (rondo__sim_self && size > 0 && operation == SIM_OP_WRITE) {
        sim_note_write(rondo__sim_self, start);
    }
    if (operation == SIM_OP_WRITE) {
        sim_unwritten_remove(start, size);
    }
    if (sim_item_keeps(operation, start, size, 1, __builtin_return_address(0))) {
        return false;
    }
    if (!rondo__sim_self || size == 0) {
        return true;
    }
    if (run->memory.plain_accesses.is_watched) {
        rondo__sim_range_access(operation, start, size, sim_verb_of(operation),
                                __builtin_return_address(0));
    }
    if (sim_freed_block_at(&run->tables.memory.quarantine, start)) {
        check_freed_from(__builtin_return_address(0), operation, start);
    }
    return true;
}

/* Declares the real function, and begins the definition of its hook. Not every version of the
 * sanitizer has all of them. */
#define WRAP(result, name, ...)                                                                    \
    result __real_##name(__VA_ARGS__) __attribute__((weak));                                       \
    result __wrap_##name(__VA_ARGS__);                                                             \
    result __wrap_##name(__VA_ARGS__)

#define ACCESS(name, operation, size, alignment)                                                   \
    WRAP(void, __tsan_##name, void *address)                                                       \
    {                                                                                              \
        if (access_value(operation, address, size, alignment)) {                                   \
            __real___tsan_##name(address);                                                         \
        }                                                                                          \
    }

#define ACCESSES(prefix, size, alignment)                                                          \
    ACCESS(prefix##read##size, SIM_OP_READ, size, alignment)                                       \
    ACCESS(prefix##write##size, SIM_OP_WRITE, size, alignment)

ACCESSES(, 1, 1)
ACCESSES(, 2, 2)
ACCESSES(, 4, 4)
ACCESSES(, 8, 8)
ACCESSES(, 16, 8)
ACCESSES(unaligned_, 2, 1)
ACCESSES(unaligned_, 4, 1)
ACCESSES(unaligned_, 8, 1)
ACCESSES(unaligned_, 16, 1)
ACCESS(vptr_read, SIM_OP_READ, sizeof(void *), 1)

/* A destructor stores its class's table again, which is no write if it is already there. */
WRAP(void, __tsan_vptr_update, void **address, void *table)
{
    if (*address != table) {
        access_value(SIM_OP_WRITE, address, sizeof table, 1);
    }
    __real___tsan_vptr_update(address, table);
}

WRAP(void, __tsan_read_range, void *start, size_t size)
{
    if (access_range(SIM_OP_READ, start, size)) {
        __real___tsan_read_range(start, size);
    }
}

WRAP(void, __tsan_write_range, void *start, size_t size)
{
    if (access_range(SIM_OP_WRITE, start, size)) {
        __real___tsan_write_range(start, size);
    }
}

#define COPY(name)                                                                                 \
    WRAP(void *, name, void *to, const void *from, size_t size)                                    \
    {                                                                                              \
        access_range(SIM_OP_READ, from, size);                                                     \
        access_range(SIM_OP_WRITE, to, size);                                                      \
        return __real_##name(to, from, size);                                                      \
    }

#define FILL(name)                                                                                 \
    WRAP(void *, name, void *to, int byte, size_t size)                                            \
    {                                                                                              \
        access_range(SIM_OP_WRITE, to, size);                                                      \
        return __real_##name(to, byte, size);                                                      \
    }

/* From version 16 on, clang calls the second of each pair. */
COPY(memcpy)
COPY(__tsan_memcpy)
COPY(memmove)
COPY(__tsan_memmove)
FILL(memset)
FILL(__tsan_memset)
