/* Checks each kernel against a plain loop, on whichever runner is linked. It is C and C++, and
 * needs no CMocka, so that it builds on any machine with a GPU. */
#include "every_feature.h"
#include "runner.h"

#include <stdio.h>

/* NOLINTNEXTLINE(bugprone-macro-parentheses): T is a type. */
#define NEW(T, count) ((T *)buffer_new((count), sizeof(T)))
#define RUN(range, ...) runner_run(&RONDO__NAME(__VA_ARGS__), (range), RONDO_ARGS(__VA_ARGS__))
#define EXPECT(condition) ((condition) ? (void)0 : give_up("line %d: %s", __LINE__, #condition))

/* Scattered bits, the same in every run. */
static uint64_t scatter(size_t i)
{
    const uint64_t product = (i + 1) * UINT64_C(0x9e3779b97f4a7c15);
    return product ^ (product >> 29);
}

/* Whole numbers, so that sums are exact in any order. */
static float *small_floats(size_t count, size_t seed)
{
    float *values = NEW(float, count);
    for (size_t i = 0; i < count; i++) {
        values[i] = (float)(scatter(seed + i) % 17) - 8;
    }
    return values;
}

static uint32_t *words(size_t count)
{
    uint32_t *values = NEW(uint32_t, count);
    for (size_t i = 0; i < count; i++) {
        values[i] = (uint32_t)scatter(i);
    }
    return values;
}

static void check_saxpy(void)
{
    const size_t n = 10007;
    const size_t room = n + 64;
    const float *x = small_floats(room, 1);
    const float *before = small_floats(room, 2);
    float *y = small_floats(room, 2);
    RUN(RONDO_RANGE(n), saxpy, 3.0F, x, y);
    for (size_t i = 0; i < room; i++) {
        EXPECT(y[i] == (i < n ? before[i] + 3 * x[i] : before[i]));
    }
}

static void check_matmul(void)
{
    const size_t n = (size_t)5 * TILE;
    const float *a = small_floats(n * n, 1);
    const float *b = small_floats(n * n, 5000);
    float *c = NEW(float, n *n);
    RUN(RONDO_RANGE(n, n), matmul, a, b, c);
    for (size_t i = 0; i < n * n; i++) {
        float sum = 0;
        for (size_t k = 0; k < n; k++) {
            sum += a[i / n * n + k] * b[k * n + i % n];
        }
        EXPECT(c[i] == sum);
    }
}

static void check_group_scan(void)
{
    const size_t n = (size_t)9 * SCAN_GROUP;
    const uint32_t *before = words(n);
    uint32_t *values = words(n);
    uint32_t *total = NEW(uint32_t, 1);
    RUN(RONDO_RANGE(n), group_scan, values, total);
    uint32_t running = 0;
    uint32_t all = 0;
    for (size_t i = 0; i < n; i++) {
        running = (i % SCAN_GROUP ? running : 0) + before[i];
        all += before[i];
        EXPECT(values[i] == running);
    }
    EXPECT(*total == all);
}

static void check_places(void)
{
    const rondo_range range = RONDO_GROUPED(RONDO_RANGE(10, 9, 8), 2, 3, 4);
    const size_t n = 720;
    place *places = NEW(place, n);
    RUN(range, locate, places);
    for (size_t i = 0; i < n; i++) {
        const size_t id[3] = {i % 10, i / 10 % 9, i / 90};
        for (size_t d = 0; d < 3; d++) {
            EXPECT(places[i].range_size[d] == range.items[d]);
            EXPECT(places[i].group_count[d] == range.items[d] / range.group[d]);
            EXPECT(places[i].group_size[d] == range.group[d]);
            EXPECT(places[i].group_id[d] == id[d] / range.group[d]);
            EXPECT(places[i].local_id[d] == id[d] % range.group[d]);
        }
        EXPECT(places[i].local_index == (id[2] % 4 * 3 + id[1] % 3) * 2 + id[0] % 2);
    }
}

static void check_ragged_ranges(void)
{
    const rondo_range ranges[] = {RONDO_RANGE(1), RONDO_RANGE(4099), RONDO_RANGE(1031, 7),
                                  RONDO_RANGE(19, 23, 11), RONDO_RANGE(1, 1, 67)};
    for (size_t r = 0; r < sizeof ranges / sizeof ranges[0]; r++) {
        const size_t n = ranges[r].items[0] * ranges[r].items[1] * ranges[r].items[2];
        uint32_t *visits = NEW(uint32_t, 2 * n);
        RUN(ranges[r], visit, visits);
        for (size_t i = 0; i < 2 * n; i++) {
            EXPECT(visits[i] == (i < n ? 1U : 0U));
        }
    }
}

static void check_parameters(void)
{
    RUN(RONDO_RANGE(1), no_parameters);

    const padded pair = {200, -(INT64_C(1) << 40)};
    double *seen = NEW(double, 6);
    RUN(RONDO_RANGE(1), echo, -5, 0.1, 60000, pair, 2.5F, seen);
    EXPECT(seen[0] == -5 && seen[1] == 0.1 && seen[2] == 60000);
    EXPECT(seen[3] == pair.small && seen[4] == (double)pair.large && seen[5] == 2.5);

    int32_t *sum = NEW(int32_t, 1);
    RUN(RONDO_RANGE(1), most_parameters, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17,
        18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31, sum);
    EXPECT(*sum == 31 * 32 / 2);
}

static void check_break_and_continue(void)
{
    const size_t n = 1001;
    uint32_t *steps = NEW(uint32_t, n);
    RUN(RONDO_RANGE(n), leave_early, steps);
    for (size_t i = 0; i < n; i++) {
        EXPECT(steps[i] == 10 + i % 3);
    }
}

static void check_uniform_code(void)
{
    const size_t groups = 7;
    const uint32_t *values = words(groups * BRICK);
    uint32_t *gaps = NEW(uint32_t, groups * BRICK);
    uint32_t *peaks = NEW(uint32_t, groups);
    RUN(RONDO_RANGE(groups * BRICK_X, BRICK_Y, BRICK_Z), below_peak, values, gaps, peaks);
    for (size_t group = 0; group < groups; group++) {
        uint32_t peak = 0;
        for (size_t i = group * BRICK; i < (group + 1) * BRICK; i++) {
            peak = values[i] > peak ? values[i] : peak;
            EXPECT(gaps[i] == peaks[group] - values[i]);
        }
        EXPECT(peaks[group] == peak);
    }
}

enum { ATOMIC_GROUPS = 12, ATOMIC_GROUP = 64, ATOMIC_ITEMS = ATOMIC_GROUPS * ATOMIC_GROUP };

/* The values have either sign, so a signed and an unsigned minimum differ. One bit is always set
 * and one always clear, or AND and OR would have nothing to show. */
/* NOLINTBEGIN(bugprone-macro-parentheses): T is a type. */
#define DEFINE_ATOMICS_CHECK(kernel, T)                                                            \
    static void expect_##kernel(const T *slots, const T *values, size_t count)                     \
    {                                                                                              \
        uint64_t added = 0;                                                                        \
        T least = values[0], most = 0, anded = values[0], ored = 0, xored = 0;                     \
        for (size_t i = 0; i < count; i++) {                                                       \
            added += (uint64_t)values[i];                                                          \
            least = values[i] < least ? values[i] : least;                                         \
            most = values[i] > most ? values[i] : most;                                            \
            anded &= values[i];                                                                    \
            ored |= values[i];                                                                     \
            xored ^= values[i];                                                                    \
        }                                                                                          \
        EXPECT(slots[ADDED] == (T)added && slots[LEAST] == least && slots[MOST] == most);          \
        EXPECT(slots[ANDED] == anded && slots[ORED] == ored && slots[XORED] == xored);             \
        EXPECT(slots[SWAPPED] != 0 && (slots[SWAPPED] ^ slots[SWAPPED_OUT]) == xored);             \
        EXPECT(slots[RETRIED] == xored);                                                           \
    }                                                                                              \
    static void check_##kernel(void)                                                               \
    {                                                                                              \
        T *values = NEW(T, ATOMIC_ITEMS);                                                          \
        T *whole = NEW(T, SLOTS);                                                                  \
        T *parts = NEW(T, (size_t)ATOMIC_GROUPS * SLOTS);                                          \
        for (size_t i = 0; i < ATOMIC_ITEMS; i++) {                                                \
            values[i] = (T)((scatter(i) | 4) & ~UINT64_C(8));                                      \
        }                                                                                          \
        whole[LEAST] = whole[ANDED] = values[0];                                                   \
        for (size_t g = 0; g < ATOMIC_GROUPS; g++) {                                               \
            parts[g * SLOTS + LEAST] = parts[g * SLOTS + ANDED] = values[g * ATOMIC_GROUP];        \
        }                                                                                          \
        RUN(RONDO_GROUPED(RONDO_RANGE(ATOMIC_ITEMS), ATOMIC_GROUP), kernel, values, whole, parts); \
        expect_##kernel(whole, values, ATOMIC_ITEMS);                                              \
        for (size_t g = 0; g < ATOMIC_GROUPS; g++) {                                               \
            expect_##kernel(&parts[g * SLOTS], &values[g * ATOMIC_GROUP], ATOMIC_GROUP);           \
        }                                                                                          \
    }
/* NOLINTEND(bugprone-macro-parentheses) */

DEFINE_ATOMICS_CHECK(atomics_i32, int32_t)
DEFINE_ATOMICS_CHECK(atomics_u32, uint32_t)
DEFINE_ATOMICS_CHECK(atomics_i64, int64_t)
DEFINE_ATOMICS_CHECK(atomics_u64, uint64_t)

static void check_float_atomics(void)
{
    const size_t n = 5003;
    float *tickets = NEW(float, n);
    float *total = NEW(float, 1);
    bool *taken = NEW(bool, n);
    RUN(RONDO_RANGE(n), float_tickets, tickets, total);
    EXPECT(*total == (float)n);
    for (size_t i = 0; i < n; i++) {
        EXPECT(tickets[i] >= 0 && tickets[i] < (float)n && !taken[(size_t)tickets[i]]);
        taken[(size_t)tickets[i]] = true;
    }
}

static void check_mathematics(void)
{
    const float x = 0.375F;
    const float y = 2.5F;
    float whole;
    int exponent[2];
    const float expected[] = {ALL_MATH(x, y, whole, exponent)};
    static_assert(sizeof expected == MATH_RESULTS * sizeof(float), "one result for each function");
    float *results = NEW(float, MATH_RESULTS);
    RUN(RONDO_RANGE(MATH_RESULTS), mathematics, x, y, results);
    for (size_t i = 0; i < MATH_RESULTS; i++) {
        EXPECT(fabsf(results[i] - expected[i]) <= 1e-5F * fabsf(expected[i]));
    }
}

#define CHECK(name) (check_##name(), buffers_free(), puts("ok " #name))

int main(void)
{
    setvbuf(stdout, NULL, _IOLBF, 0);
    runner_open();
    CHECK(saxpy);
    CHECK(matmul);
    CHECK(group_scan);
    CHECK(places);
    CHECK(ragged_ranges);
    CHECK(parameters);
    CHECK(break_and_continue);
    CHECK(uniform_code);
    CHECK(atomics_i32);
    CHECK(atomics_u32);
    CHECK(atomics_i64);
    CHECK(atomics_u64);
    CHECK(float_atomics);
    CHECK(mathematics);
    return 0;
}
