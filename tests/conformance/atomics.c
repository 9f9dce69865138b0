/* The dialect's atomics, on each integer type and on float. */
#include "fixture.h"

enum { ITEMS = 4096 };
enum { ADD, MIN, MAX, AND, OR, XOR, EXCHANGE, CAS, EXCHANGED_SUM, OPERATIONS };

/* Item i's operand. The multiplier spreads them over all bits, the sign included. */
#define OPERAND(T, i) ((T)(((uint64_t)(i) + 1) * UINT64_C(0x9e3779b97f4a7c15)))

/* NOLINTBEGIN(bugprone-macro-parentheses): T is a type. */
#define CONTENTION_CASE(T)                                                                         \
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
    }                                                                                              \
                                                                                                   \
    CASE(contended_atomics_lose_nothing_on_##T, SUBMIT_ONLY)                                       \
    {                                                                                              \
        T *cells = new_host_memory(OPERATIONS * sizeof(T));                                        \
        T wanted[OPERATIONS] = {0};                                                                \
        cells[MIN] = wanted[MIN] = OPERAND(T, 0);                                                  \
        cells[AND] = wanted[AND] = ~(T)0;                                                          \
        for (int i = 0; i < ITEMS; i++) {                                                          \
            const T operand = OPERAND(T, i);                                                       \
            wanted[ADD] += (T)i;                                                                   \
            wanted[MIN] = operand < wanted[MIN] ? operand : wanted[MIN];                           \
            wanted[MAX] = operand > wanted[MAX] ? operand : wanted[MAX];                           \
            wanted[AND] &= operand | 0x55;                                                         \
            wanted[OR] |= operand & ~(T)0x55;                                                      \
            wanted[XOR] ^= operand;                                                                \
        }                                                                                          \
        run(&contend_##T, RONDO_GROUPED(RONDO_RANGE(ITEMS), 16), RONDO_ARGS(contend_##T, cells));  \
        assert_memory_equal(cells, wanted, EXCHANGE * sizeof(T));                                  \
        assert_int_equal(cells[EXCHANGED_SUM] + cells[EXCHANGE], wanted[ADD]);                     \
        assert_int_equal(cells[CAS], 3 * ITEMS);                                                   \
    }

#define OLD_VALUE_CASE(T)                                                                          \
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
    }                                                                                              \
                                                                                                   \
    CASE(local_atomics_give_the_old_value_on_##T, SUBMIT_ONLY)                                     \
    {                                                                                              \
        static const T wanted[] = {5, 12, 9, 14, 6, 7, 2, 20, 20, 30};                             \
        T *old = new_host_memory(sizeof wanted);                                                   \
        run(&old_values_##T, RONDO_RANGE(1), RONDO_ARGS(old_values_##T, old));                     \
        assert_memory_equal(old, wanted, sizeof wanted);                                           \
    }
/* NOLINTEND(bugprone-macro-parentheses) */

static void run(const rondo_kernel *kernel, rondo_range range, const rondo_args *args)
{
    assert_ok(rondo_launch(new_queue(), kernel, range, args, NULL, NULL));
    finish();
}

CONTENTION_CASE(int32_t)
CONTENTION_CASE(uint32_t)
CONTENTION_CASE(int64_t)
CONTENTION_CASE(uint64_t)
OLD_VALUE_CASE(int32_t)
OLD_VALUE_CASE(uint32_t)
OLD_VALUE_CASE(int64_t)
OLD_VALUE_CASE(uint64_t)

RONDO_KERNEL(draw_tickets, RONDO_INOUT(float, next), RONDO_INOUT(int32_t, drawn))
{
    RONDO_FOR_EACH_ITEM(i) {
        RONDO_ATOMIC_ADD(&drawn[(int)(2 * RONDO_ATOMIC_ADD(next, 0.5f))], 1);
    }
}

CASE(adding_to_a_float_gives_each_old_value_once, SUBMIT_ONLY)
{
    float *next = new_host_memory(sizeof *next);
    int *drawn = new_cells(ITEMS);
    run(&draw_tickets, RONDO_GROUPED(RONDO_RANGE(ITEMS), 16),
        RONDO_ARGS(draw_tickets, next, drawn));
    assert_int_equal((int)(2 * *next), ITEMS);
    for (int i = 0; i < ITEMS; i++) {
        assert_int_equal(drawn[i], 1);
    }
}
