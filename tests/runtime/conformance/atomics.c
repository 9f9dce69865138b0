/* The dialect's atomics, on each integer type and on floating-point ones, and their orders. */
#include "kernels/atomics.h"
#include "fixture.h"

enum { ITEMS = 4096 };

/* NOLINTBEGIN(bugprone-macro-parentheses): T is a type. */
#define CONTENTION_CASE(T)                                                                         \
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

CASE(adding_to_a_double_loses_nothing, SUBMIT_ONLY)
{
    double *total = new_host_memory(sizeof *total);
    run(&add_doubles, RONDO_GROUPED(RONDO_RANGE(ITEMS), 16), RONDO_ARGS(add_doubles, total));
    assert_true(*total == 1048577.0 * ITEMS * (ITEMS - 1) / 2);
}

enum { RELAYS = 50 };

/* Without the scheduler, ThreadSanitizer ignores fences, and would report a race whenever two
 * workers share the groups. */
#if defined(__SANITIZE_THREAD__) && !defined(RONDO__ITEMS_AS_THREADS)
enum { USES_FENCES = 0 };
#else
enum { USES_FENCES = 1 };
#endif

/* NOLINTBEGIN(bugprone-macro-parentheses): T is a type. */
#define RELAY_CASE(T)                                                                              \
    CASE(groups_pass_a_message_on_by_flags_of_##T, SUBMIT_ONLY)                                    \
    {                                                                                              \
        T *flags = new_host_memory((RELAYS + 1) * sizeof(T));                                      \
        uint32_t *tickets = new_host_memory(sizeof *tickets);                                      \
        int *messages = new_cells(RELAYS + 1);                                                     \
        flags[0] = ~(T)0;                                                                          \
        run(&relay_##T, RONDO_GROUPED(RONDO_RANGE(2 * RELAYS), 2),                                 \
            RONDO_ARGS(relay_##T, tickets, flags, messages, USES_FENCES));                         \
        assert_int_equal(messages[RELAYS], RELAYS);                                                \
    }
/* NOLINTEND(bugprone-macro-parentheses) */

RELAY_CASE(uint32_t)
RELAY_CASE(uint64_t)
