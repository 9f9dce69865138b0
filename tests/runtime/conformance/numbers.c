/* The dialect's 16-bit floating-point types, its counts of bits, and constant tables. */
#include "kernels/numbers.h"
#include "fixture.h"

/* The value of a half's magnitude by the standard's formula, which makes infinity 2^16. */
static float half_value(uint32_t bits)
{
    const int exponent = (int)(bits >> 10);
    return ldexpf((float)(bits % 1024 + (exponent ? 1024 : 0)), (exponent ? exponent : 1) - 25);
}

static float bfloat16_value(uint32_t bits)
{
    const int exponent = (int)(bits >> 7);
    return ldexpf((float)(bits % 128 + (exponent ? 128 : 0)), (exponent ? exponent : 1) - 134);
}

/* Places between a number and the next: at the first, and before, at and after the midpoint. */
enum { EXACT, BELOW, TIE, ABOVE, PLACES, FINITE_HALVES = 0x7C00, STEP = 31 };

static float between(float low, float high, size_t place)
{
    const float tie = low + (high - low) / 2;
    return place == EXACT ? low : place == TIE ? tie : nextafterf(tie, place == BELOW ? low : high);
}

static uint32_t rounded(uint32_t low, size_t place)
{
    return low + (place == ABOVE || (place == TIE && low % 2));
}

/* The samples reach from the least subnormal half to the greatest finite one. */
static uint32_t sample(size_t i)
{
    return i < PLACES ? 0 : FINITE_HALVES - 1 - (uint32_t)(i / PLACES - 1) * STEP;
}

CASE(conversions_are_exact_or_round_to_nearest_even, SUBMIT_ONLY)
{
    enum { COUNT = (FINITE_HALVES / STEP + 1) * PLACES };
    conversions *all = new_host_memory((size_t)2 * COUNT * sizeof *all);
    for (size_t i = 0; i < COUNT; i++) {
        const uint32_t low = sample(i);
        const uint32_t normal = low + 0x100;
        all[i].narrow.bits = (uint16_t)(low | 0x8000);
        all[i].wide = -between(half_value(low), half_value(low + 1), i % PLACES);
        all[COUNT + i].brain.bits = (uint16_t)normal;
        all[COUNT + i].wide =
            between(bfloat16_value(normal), bfloat16_value(normal + 1), i % PLACES);
    }
    assert_ok(rondo_launch(new_queue(), &convert, RONDO_RANGE(2 * COUNT), RONDO_ARGS(convert, all),
                           NULL, NULL));
    finish();
    for (size_t i = 0; i < COUNT; i++) {
        const uint32_t low = sample(i);
        assert_true(all[i].from_half == -half_value(low) && signbit(all[i].from_half));
        assert_int_equal(all[i].narrow.bits, rounded(low, i % PLACES) | 0x8000);
        assert_true(all[COUNT + i].from_brain == bfloat16_value(low + 0x100));
        assert_int_equal(all[COUNT + i].brain.bits, rounded(low + 0x100, i % PLACES));
    }
}

CASE(conversions_keep_infinities_and_nans, SUBMIT_ONLY)
{
    const union {
        uint32_t bits;
        float value;
    } low_nan = {0x7F800001}; /* all of its payload is in the bits that are dropped */
    conversions *all = new_host_memory(2 * sizeof *all);
    all[0] = (conversions){.wide = -INFINITY, .narrow = {0x7C00}, .brain = {0x7F80}};
    all[1] = (conversions){.wide = low_nan.value, .narrow = {0x7C01}, .brain = {0x7F81}};
    assert_ok(
        rondo_launch(new_queue(), &convert, RONDO_RANGE(2), RONDO_ARGS(convert, all), NULL, NULL));
    finish();
    assert_true(all[0].from_half == INFINITY && all[0].from_brain == INFINITY);
    assert_true(all[0].narrow.bits == 0xFC00 && all[0].brain.bits == 0xFF80);
    assert_true(isnan(all[1].from_half) && isnan(all[1].from_brain));
    assert_true((all[1].narrow.bits & 0x7FFF) > 0x7C00 && (all[1].brain.bits & 0x7FFF) > 0x7F80);
}

CASE(bits_of_a_constant_table_are_counted, SUBMIT_ONLY)
{
    static const int wanted[COUNT_OF(patterns)] = {320032, 310100, 131, 80812, 3200};
    int *counts = new_cells(COUNT_OF(wanted));
    assert_ok(rondo_launch(new_queue(), &count_bits, RONDO_RANGE(COUNT_OF(wanted)),
                           RONDO_ARGS(count_bits, counts), NULL, NULL));
    finish();
    assert_memory_equal(counts, wanted, sizeof wanted);
}
