/* Atomics. The compiler turns each into a call to the sanitizer, which the linker's --wrap sends
 * here. Each hook ends in a tail call, so that reports show the program's line and not the hook.
 *
 * CMakeLists.txt lists the same operations for the linker. */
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

/* `changes` is evaluated after the step, when nothing can come between it and the operation. A
 * write that leaves the value as it is, such as a failed test-and-set, is part of a spin. A store
 * always counts, because what it overwrites may be uninitialised and differ from run to run. */
#define STEP(operation, changes)                                                                   \
    do {                                                                                           \
        if (rondo__sim_self) {                                                                     \
            rondo__sim_step(operation);                                                            \
            if (changes) {                                                                         \
                rondo__sim_progress();                                                             \
            }                                                                                      \
        }                                                                                          \
    } while (0)

#define UPDATE(bits, name, result)                                                                 \
    WRAP(value##bits, bits##_##name, value##bits *at, value##bits operand, int order)              \
    {                                                                                              \
        STEP(SIM_OP_UPDATE, (value##bits)(result) != *at);                                         \
        return __real___tsan_atomic##bits##_##name(at, operand, order);                            \
    }

#define COMPARE_EXCHANGE(bits, name)                                                               \
    WRAP(int, bits##_##name, value##bits *at, value##bits *expected, value##bits desired,          \
         int order, int failure_order)                                                             \
    {                                                                                              \
        STEP(SIM_OP_UPDATE, *at == *expected && *at != desired);                                   \
        return __real___tsan_atomic##bits##_##name(at, expected, desired, order, failure_order);   \
    }

#define ATOMICS(bits)                                                                              \
    WRAP(value##bits, bits##_load, const value##bits *at, int order)                               \
    {                                                                                              \
        STEP(SIM_OP_LOAD, false);                                                                  \
        return __real___tsan_atomic##bits##_load(at, order);                                       \
    }                                                                                              \
    WRAP(void, bits##_store, value##bits *at, value##bits operand, int order)                      \
    {                                                                                              \
        STEP(SIM_OP_STORE, true);                                                                  \
        __real___tsan_atomic##bits##_store(at, operand, order);                                    \
    }                                                                                              \
    WRAP(value##bits, bits##_compare_exchange_val, value##bits *at, value##bits expected,          \
         value##bits desired, int order, int failure_order)                                        \
    {                                                                                              \
        STEP(SIM_OP_UPDATE, *at == expected && *at != desired);                                    \
        return __real___tsan_atomic##bits##_compare_exchange_val(at, expected, desired, order,     \
                                                                 failure_order);                   \
    }                                                                                              \
    COMPARE_EXCHANGE(bits, compare_exchange_strong)                                                \
    COMPARE_EXCHANGE(bits, compare_exchange_weak)                                                  \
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
    STEP(SIM_OP_FENCE, false);
    __real___tsan_atomic_thread_fence(order);
}
