/* Atomics. The compiler turns each into a call to the sanitizer, which the linker's --wrap sends
 * here. Each hook ends in a tail call, so that reports show the program's line and not the hook.
 *
 * CMakeLists.txt lists the same operations for the linker. */
#include "choice.h"
#include "memory.h"
#include "note.h"
#include "schedule.h"

typedef uint8_t value8;
typedef uint16_t value16;
typedef uint32_t value32;
typedef uint64_t value64;
__extension__ typedef unsigned __int128 value128;

/* Declares the real operation, and begins the definition of its hook. */
#define WRAP(result, name, ...)                                                                    \
    result __real___tsan_atomic##name(__VA_ARGS__);                                                \
    result __wrap___tsan_atomic##name(__VA_ARGS__);                                                \
    result __wrap___tsan_atomic##name(__VA_ARGS__)

/* Takes a step, and then does `work`, when nothing can come between it and the real operation. */
#define STEP(operation, object, work)                                                              \
    do {                                                                                           \
        sim_thread *self = rondo__sim_self;                                                        \
        if (self) {                                                                                \
            sim_calls_push(&self->calls, __builtin_return_address(0));                             \
            rondo__sim_step(operation, object);                                                    \
            work;                                                                                  \
            sim_calls_pop(&self->calls);                                                           \
        }                                                                                          \
    } while (0)

#define ATOMIC(at) ((sim_atomic){(at), sizeof *(at), (uint64_t) * (at)})

/* A store always counts as progress, because what it overwrites may be uninitialised and differ
 * from run to run. */
static void store(sim_atomic atomic, uint64_t value, int order)
{
    rondo__sim_progress();
    rondo__sim_memory_store(atomic, value, order);
}

/* One that leaves the value as it is, such as a failed test-and-set, is part of a spin. */
static void update(sim_atomic atomic, value128 before, value128 after, int order)
{
    if (before != after) {
        rondo__sim_progress();
    }
    rondo__sim_memory_update(atomic, (uint64_t)after, order);
}

static bool fails_spuriously(const void *address)
{
    bool fails = rondo__sim_choose(SIM_CHOICE_SPURIOUS, 2);
    if (fails) {
        rondo__sim_note_on(SIM_OP_FAILED_SPURIOUSLY, address);
    }
    return fails;
}

/* For prelude.h, since clang makes every compare-and-swap a strong one. */
int rondo__sim_weak_exchange_fails(void);
int rondo__sim_weak_exchange_fails(void)
{
    bool fails = false;
    STEP(SIM_OP_CHOOSE, NULL, fails = fails_spuriously(NULL));
    return fails;
}

#define UPDATE(bits, name, result)                                                                 \
    WRAP(value##bits, bits##_##name, value##bits *at, value##bits operand, int order)              \
    {                                                                                              \
        STEP(SIM_OP_UPDATE, at, update(ATOMIC(at), *at, (value##bits)(result), order));            \
        return __real___tsan_atomic##bits##_##name(at, operand, order);                            \
    }

#define COMPARE(succeeds)                                                                          \
    STEP(SIM_OP_UPDATE, at,                                                                        \
         (succeeds) ? update(ATOMIC(at), *at, desired, order)                                      \
                    : rondo__sim_memory_fail_swap(ATOMIC(at), failure_order))

#define COMPARE_EXCHANGES(bits)                                                                    \
    WRAP(value##bits, bits##_compare_exchange_val, value##bits *at, value##bits expected,          \
         value##bits desired, int order, int failure_order)                                        \
    {                                                                                              \
        COMPARE(*at == expected);                                                                  \
        return __real___tsan_atomic##bits##_compare_exchange_val(at, expected, desired, order,     \
                                                                 failure_order);                   \
    }                                                                                              \
    WRAP(int, bits##_compare_exchange_strong, value##bits *at, value##bits *expected,              \
         value##bits desired, int order, int failure_order)                                        \
    {                                                                                              \
        COMPARE(*at == *expected);                                                                 \
        return __real___tsan_atomic##bits##_compare_exchange_strong(at, expected, desired, order,  \
                                                                    failure_order);                \
    }                                                                                              \
    WRAP(int, bits##_compare_exchange_weak, value##bits *at, value##bits *expected,                \
         value##bits desired, int order, int failure_order)                                        \
    {                                                                                              \
        bool spurious = false;                                                                     \
        COMPARE(*at == *expected && !(spurious = fails_spuriously(at)));                           \
        if (spurious) {                                                                            \
            __real___tsan_atomic##bits##_load(at, failure_order);                                  \
            return 0;                                                                              \
        }                                                                                          \
        return __real___tsan_atomic##bits##_compare_exchange_weak(at, expected, desired, order,    \
                                                                  failure_order);                  \
    }

#define ATOMICS(bits)                                                                              \
    WRAP(value##bits, bits##_load, const value##bits *at, int order)                               \
    {                                                                                              \
        STEP(SIM_OP_LOAD, at, rondo__sim_memory_load(ATOMIC(at), order));                          \
        return __real___tsan_atomic##bits##_load(at, order);                                       \
    }                                                                                              \
    WRAP(void, bits##_store, value##bits *at, value##bits operand, int order)                      \
    {                                                                                              \
        STEP(SIM_OP_STORE, at, store(ATOMIC(at), (uint64_t)operand, order));                       \
        __real___tsan_atomic##bits##_store(at, operand, order);                                    \
    }                                                                                              \
    COMPARE_EXCHANGES(bits)                                                                        \
    UPDATE(bits, exchange, operand)                                                                \
    UPDATE(bits, fetch_add, (*at + operand))                                                       \
    UPDATE(bits, fetch_sub, (*at - operand))                                                       \
    UPDATE(bits, fetch_and, (*at & operand))                                                       \
    UPDATE(bits, fetch_or, (*at | operand))                                                        \
    UPDATE(bits, fetch_xor, (*at ^ operand))                                                       \
    UPDATE(bits, fetch_nand, ~(*at & operand))

ATOMICS(8)
ATOMICS(16)
ATOMICS(32)
ATOMICS(64)
ATOMICS(128)

WRAP(void, _thread_fence, int order)
{
    STEP(SIM_OP_FENCE, NULL, rondo__sim_memory_fence(order));
    __real___tsan_atomic_thread_fence(order);
}
