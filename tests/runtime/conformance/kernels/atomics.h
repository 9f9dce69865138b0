/* The kernels of ../atomics.c. */
#ifndef CONFORMANCE_KERNELS_ATOMICS_H
#define CONFORMANCE_KERNELS_ATOMICS_H

#include <rondo/kernel.h>

enum { ADD, MIN, MAX, AND, OR, XOR, EXCHANGE, CAS, EXCHANGED_SUM, OPERATIONS };

/* Item i's operand. The multiplier spreads them over all bits, the sign included. */
#define OPERAND(T, i) ((T)(((uint64_t)(i) + 1) * 0x9e3779b97f4a7c15UL))

/* NOLINTBEGIN(bugprone-macro-parentheses): T is a type. */
#define CONTENTION_KERNEL(T)                                                                       \
    RONDO_KERNEL(contend_##T, RONDO_INOUT(T, cells))                                               \
    {                                                                                              \
        RONDO_FOR_EACH_ITEM(i) {                                                                   \
            const T operand = OPERAND(T, i);                                                       \
            RONDO_ATOMIC_ADD(&cells[ADD], (T)i);                                                   \
            RONDO_ATOMIC_MIN(&cells[MIN], operand);                                                \
            RONDO_ATOMIC_MAX(&cells[MAX], operand);                                                \
            RONDO_ATOMIC_AND(&cells[AND], operand | 0x55);                                         \
            RONDO_ATOMIC_OR(&cells[OR], operand & ~(T)0x55);                                       \
            RONDO_ATOMIC_XOR(&cells[XOR], operand);                                                \
            RONDO_ATOMIC_ADD(&cells[EXCHANGED_SUM],                                                \
                             RONDO_ATOMIC_EXCHANGE(&cells[EXCHANGE], (T)i));                       \
            T old;                                                                                 \
            do {                                                                                   \
                old = RONDO_ATOMIC_LOAD(&cells[CAS]);                                              \
            } while (RONDO_ATOMIC_CAS(&cells[CAS], old, old + 3) != old);                          \
        }                                                                                          \
    }

#define OLD_VALUE_KERNEL(T)                                                                        \
    RONDO_KERNEL(old_values_##T, RONDO_OUT(T, old))                                                \
    {                                                                                              \
        RONDO_LOCAL(T, cell);                                                                      \
        RONDO_LEADER {                                                                             \
            cell = 5;                                                                              \
            old[0] = RONDO_ATOMIC_ADD(&cell, 7);                                                   \
            old[1] = RONDO_ATOMIC_MIN(&cell, 9);                                                   \
            old[2] = RONDO_ATOMIC_MAX(&cell, 14);                                                  \
            old[3] = RONDO_ATOMIC_AND(&cell, 7);                                                   \
            old[4] = RONDO_ATOMIC_OR(&cell, 3);                                                    \
            old[5] = RONDO_ATOMIC_XOR(&cell, 5);                                                   \
            old[6] = RONDO_ATOMIC_EXCHANGE(&cell, 20);                                             \
            old[7] = RONDO_ATOMIC_CAS(&cell, 19, 1);                                               \
            old[8] = RONDO_ATOMIC_CAS(&cell, 20, 30);                                              \
            old[9] = RONDO_ATOMIC_LOAD(&cell);                                                     \
        }                                                                                          \
    }
/* NOLINTEND(bugprone-macro-parentheses) */

CONTENTION_KERNEL(int32_t)
CONTENTION_KERNEL(uint32_t)
CONTENTION_KERNEL(int64_t)
CONTENTION_KERNEL(uint64_t)
OLD_VALUE_KERNEL(int32_t)
OLD_VALUE_KERNEL(uint32_t)
OLD_VALUE_KERNEL(int64_t)
OLD_VALUE_KERNEL(uint64_t)

RONDO_KERNEL(draw_tickets, RONDO_INOUT(float, next), RONDO_INOUT(int32_t, drawn))
{
    RONDO_FOR_EACH_ITEM(i) {
        RONDO_ATOMIC_ADD(&drawn[(int)(2 * RONDO_ATOMIC_ADD(next, 0.5f))], 1);
    }
}

RONDO_KERNEL(add_doubles, RONDO_INOUT(double, total))
{
    RONDO_LOCAL(double, part);
    RONDO_LEADER {
        part = 0;
    }
    RONDO_FOR_EACH_ITEM(i) {
        RONDO_ATOMIC_ADD(&part, (double)i * 1048577);
    }
    RONDO_LEADER {
        RONDO_ATOMIC_ADD(total, part);
    }
}

/* Each group draws a ticket, waits for the holder of the one before, and continues its plain
 * message. Odd tickets order by fences, if `uses_fences`, and the rest by the accesses themselves.
 */
#define RELAY_KERNEL(T)                                                                            \
    RONDO_KERNEL(relay_##T, RONDO_INOUT(uint32_t, tickets), RONDO_INOUT(T, flags),                 \
                 RONDO_INOUT(int, messages), RONDO_VALUE(uint32_t, uses_fences))                   \
    {                                                                                              \
        RONDO_LEADER {                                                                             \
            const uint32_t ticket = RONDO_ATOMIC_ADD(tickets, 1U);                                 \
            if (ticket % 2 && uses_fences) {                                                       \
                while (RONDO_ATOMIC_LOAD(&flags[ticket]) != ~(T)0) {                               \
                }                                                                                  \
                RONDO_FENCE();                                                                     \
                messages[ticket + 1] = messages[ticket] + 1;                                       \
                RONDO_FENCE();                                                                     \
                RONDO_ATOMIC_STORE(&flags[ticket + 1], ~(T)0);                                     \
            } else {                                                                               \
                while (RONDO_ATOMIC_LOAD_ACQUIRE(&flags[ticket]) != ~(T)0) {                       \
                }                                                                                  \
                messages[ticket + 1] = messages[ticket] + 1;                                       \
                RONDO_ATOMIC_STORE_RELEASE(&flags[ticket + 1], ~(T)0);                             \
            }                                                                                      \
        }                                                                                          \
    }

/* NOLINTBEGIN(readability-non-const-parameter): clang-tidy misses the atomic stores. */
RELAY_KERNEL(uint32_t)
RELAY_KERNEL(uint64_t)
/* NOLINTEND(readability-non-const-parameter) */

#endif
