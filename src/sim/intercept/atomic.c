/* Atomic operations and fences. The compiler turns each into a call to ThreadSanitizer, which the
 * linker's --wrap redirects here. A hook ends in a tail call if it can, so that the sanitizer's
 * reports show the program's line and not the hook.
 *
 * src/sim/CMakeLists.txt lists the same operations for the linker. */
#include "sim/intercept/hook.h"
#include "sim/kernel/item_access.h"
#include "sim/kernel/unwritten.h"
#include "sim/memory/order_mutation.h"
#include "sim/memory/weak_memory.h"
#include "sim/sched/choice.h"
#include "sim/sched/spin_loop.h"

typedef uint8_t value8;
typedef uint16_t value16;
typedef uint32_t value32;
typedef uint64_t value64;
typedef sim_bits value128;

/* Declares the real operation, and begins the definition of its hook. */
#define WRAP(result, name, ...)                                                                    \
    result __real___tsan_atomic##name(__VA_ARGS__);                                                \
    result __wrap___tsan_atomic##name(__VA_ARGS__);                                                \
    result __wrap___tsan_atomic##name(__VA_ARGS__)

/* Takes a step, and then does `work`. No other thread can run between `work` and the real
 * operation. */
#define STEP(operation, object, operand, work)                                                     \
    do {                                                                                           \
        sim_thread *self = rondo__sim_self;                                                        \
        if (self) {                                                                                \
            sim_shadow_push(&self->calls, __builtin_return_address(0));                            \
            rondo__sim_step_with(operation, object, (uint64_t)(operand));                          \
            work;                                                                                  \
            sim_shadow_pop(&self->calls);                                                          \
        }                                                                                          \
    } while (0)

/* The same for an access to `at`, which the checks of kernels may keep to themselves. `performed`
 * is what the operation turns out to be. */
#define ACCESS(operation, at, operand, performed, work)                                            \
    do {                                                                                           \
        if (!sim_item_keeps(operation, at, sizeof *(at), sizeof *(at),                             \
                            __builtin_return_address(0))) {                                        \
            STEP(operation, at, operand, work);                                                    \
        }                                                                                          \
        if ((operation) != SIM_OP_LOAD) {                                                          \
            sim_unwritten_remove(at, sizeof *(at));                                                \
        }                                                                                          \
        SIM_ITEM_ATOMIC(performed, at, order);                                                     \
    } while (0)

#define ATOMIC(at) ((sim_atomic){(at), sizeof *(at), *(at)})

typedef struct outcome {
    sim_bits value;    /* what the program gets, if `is_simulated` */
    int order;         /* of the real operation */
    int failure_order; /* also of the load that replaces a simulated operation */
    bool is_simulated;
} outcome;

static outcome load(sim_atomic atomic, int order)
{
    sim_thread *self = rondo__sim_self;
    order = rondo__sim_mutate_order(self->fails_weakly ? SIM_OP_TRY : SIM_OP_LOAD, order);
    self->fails_weakly = false;
    const sim_store *stale = rondo__sim_memory_load_stale(atomic, order);
    if (stale) {
        return (outcome){stale->value, order, __ATOMIC_RELAXED, true};
    }
    return (outcome){.order = rondo__sim_memory_load(atomic, order)};
}

static int store(sim_atomic atomic, sim_bits value, int order)
{
    order = rondo__sim_mutate_order(SIM_OP_STORE, order);
    rondo__sim_memory_store(atomic, value, order);
    return order;
}

static int update(sim_atomic atomic, sim_bits value, int order)
{
    order = rondo__sim_mutate_order(SIM_OP_UPDATE, order);
    rondo__sim_memory_update(atomic, value, order);
    return order;
}

static int fence(int order)
{
    order = rondo__sim_mutate_order(SIM_OP_FENCE, order);
    rondo__sim_memory_fence(order);
    return order;
}

static bool fails_spuriously(const void *address)
{
    bool fails = rondo__sim_choose(SIM_CHOICE_SPURIOUS, 2);
    if (fails) {
        rondo__sim_emit_on(SIM_OP_FAILED_SPURIOUSLY, address);
        rondo__sim_spin_reset(); /* the retry is not a spin */
    }
    return fails;
}

static outcome compare(sim_atomic atomic, sim_bits expected, sim_bits desired, bool weak, int order,
                       int failure_order)
{
    order = rondo__sim_mutate_order(SIM_OP_UPDATE, order);
    failure_order = rondo__sim_mutate_order(SIM_OP_TRY, failure_order);
    const sim_store *stale = rondo__sim_memory_fail_stale(atomic, expected, failure_order);
    if (stale) {
        return (outcome){stale->value, order, __ATOMIC_RELAXED, true};
    }
    bool equal = atomic.current == expected;
    if (equal && !(weak && fails_spuriously(atomic.address))) {
        rondo__sim_memory_update(atomic, desired, order);
        return (outcome){0, order, failure_order, false};
    }
    rondo__sim_memory_fail_swap(atomic, failure_order);
    return (outcome){atomic.current, order, failure_order, equal};
}

/* prelude.h calls this, because clang's instrumentation makes every compare-and-swap a strong
 * one. */
int rondo__sim_weak_exchange_fails(void);
int rondo__sim_weak_exchange_fails(void)
{
    bool fails = false;
    STEP(SIM_OP_CHOOSE, NULL, 0, fails = self->fails_weakly = fails_spuriously(NULL));
    return fails;
}

/* prelude.h calls this before each store in C++20 or later. */
void rondo__sim_store_as_cxx20(void);
void rondo__sim_store_as_cxx20(void)
{
    if (rondo__sim_self) {
        rondo__sim_self->clocks.stores_as_cxx20 = true;
    }
}

/* A thread that acquires a write may free the atomic, as the last owner of a reference count does.
 * So ThreadSanitizer must not find that the write came after the release that it carries. A
 * releasing write is published once it is done. A relaxed write that carries a fence is hidden. */
static bool carries_release(void)
{
    const sim_thread *self = rondo__sim_self;
    return self && (self->clocks.unpublished || self->clocks.fenced_last);
}

static bool begin_write(void)
{
    bool is_hidden = !rondo__sim_self->clocks.unpublished;
    if (is_hidden) {
        AnnotateIgnoreWritesBegin(__FILE__, __LINE__);
    }
    return is_hidden;
}

static void end_write(const bool *is_hidden)
{
    if (*is_hidden) {
        AnnotateIgnoreWritesEnd(__FILE__, __LINE__);
    } else {
        rondo__sim_publish();
    }
}

/* Performs the real operation. `statement` returns from the hook. */
#define WRITE(statement)                                                                           \
    if (carries_release()) {                                                                       \
        SIM_PUSH_CALLER();                                                                         \
        __attribute__((cleanup(end_write), unused)) const bool is_hidden = begin_write();          \
        statement;                                                                                 \
    }                                                                                              \
    statement

/* A simulated operation performs a real load, so that ThreadSanitizer still checks the access. */
#define RETURN_IF_SIMULATED(bits, result)                                                          \
    if (got.is_simulated) {                                                                        \
        SIM_PUSH_CALLER();                                                                         \
        __real___tsan_atomic##bits##_load(at, got.failure_order);                                  \
        return result;                                                                             \
    }

#define UPDATE(bits, name, result)                                                                 \
    WRAP(value##bits, bits##_##name, value##bits *at, value##bits operand, int order)              \
    {                                                                                              \
        ACCESS(SIM_OP_UPDATE, at, operand, SIM_OP_UPDATE,                                          \
               order = update(ATOMIC(at), (value##bits)(result), order));                          \
        WRITE(return __real___tsan_atomic##bits##_##name(at, operand, order));                     \
    }

#define COMPARE(expected, weak)                                                                    \
    outcome got = {.order = order, .failure_order = failure_order};                                \
    ACCESS(SIM_OP_UPDATE, at, expected, *at == (expected) ? SIM_OP_UPDATE : SIM_OP_LOAD,           \
           got = compare(ATOMIC(at), expected, desired, weak, order, failure_order))

#define COMPARE_EXCHANGE(bits, strength, weak)                                                     \
    WRAP(int, bits##_compare_exchange_##strength, value##bits *at, value##bits *expected,          \
         value##bits desired, int order, int failure_order)                                        \
    {                                                                                              \
        COMPARE(*expected, weak);                                                                  \
        RETURN_IF_SIMULATED(bits, (*expected = (value##bits)got.value, 0))                         \
        WRITE(return __real___tsan_atomic##bits##_compare_exchange_##strength(                     \
            at, expected, desired, got.order, got.failure_order));                                 \
    }

#define ATOMICS(bits)                                                                              \
    WRAP(value##bits, bits##_load, const value##bits *at, int order)                               \
    {                                                                                              \
        outcome got = {.order = order};                                                            \
        ACCESS(SIM_OP_LOAD, at, 0, SIM_OP_LOAD, got = load(ATOMIC(at), order));                    \
        RETURN_IF_SIMULATED(bits, (value##bits)got.value)                                          \
        return __real___tsan_atomic##bits##_load(at, got.order);                                   \
    }                                                                                              \
    WRAP(void, bits##_store, value##bits *at, value##bits operand, int order)                      \
    {                                                                                              \
        ACCESS(SIM_OP_STORE, at, 0, SIM_OP_STORE, order = store(ATOMIC(at), operand, order));      \
        WRITE(__real___tsan_atomic##bits##_store(at, operand, order); return );                    \
    }                                                                                              \
    WRAP(value##bits, bits##_compare_exchange_val, value##bits *at, value##bits expected,          \
         value##bits desired, int order, int failure_order)                                        \
    {                                                                                              \
        COMPARE(expected, false);                                                                  \
        RETURN_IF_SIMULATED(bits, (value##bits)got.value)                                          \
        WRITE(return __real___tsan_atomic##bits##_compare_exchange_val(                            \
            at, expected, desired, got.order, got.failure_order));                                 \
    }                                                                                              \
    COMPARE_EXCHANGE(bits, strong, false)                                                          \
    COMPARE_EXCHANGE(bits, weak, true)                                                             \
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
    STEP(SIM_OP_FENCE, NULL, 0, order = fence(order));
    sim_item_fence(order, __builtin_return_address(0));
    __real___tsan_atomic_thread_fence(order);
}
