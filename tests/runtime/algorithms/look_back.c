/* Decoupled look-back, from states that only a busy GPU would otherwise produce. The kernel here
 * has no GPU form. */
#include "algo/kernels/digit_states.h"
#include "trials.h"

enum { TILES = 2 * RONDO__WINDOW };

/* The two integers compose like lines, and so show the order of the operands. The sum rounds, and
 * so shows their grouping. */
typedef struct probe {
    uint32_t scale, shift;
    float sum;
} probe;

RONDO_OPERATOR(chain, probe, a, b, {1, 0, 0})
{
    const probe both = {a.scale * b.scale, a.shift * b.scale + b.shift, a.sum + b.sum};
    return both;
}

static probe *input, *output;
static uint64_t *states;

/* Each tile has one element. On the host, the workers run them at the same time. */
static void scan_tiles(rondo_queue *queue, size_t first, size_t count)
{
    const rondo__spans spans = {.count = TILES, .length = 1};
    states[0] = first;
    assert_ok(rondo_launch(
        queue, &rondo__single_pass_scan_chain, RONDO_RANGE(count * RONDO__GROUP),
        RONDO_ARGS(rondo__single_pass_scan_chain, spans, *input, input, output, NULL, states), NULL,
        NULL));
    finish();
}

static void scan_all_tiles(rondo_queue *queue)
{
    input = new_host_memory(TILES * sizeof *input);
    output = new_host_memory(TILES * sizeof *output);
    states = new_host_memory((size_t)(TILES + 1) * RONDO__STATE_STRIDE * sizeof *states);
    for (size_t i = 0; i < TILES; i++) {
        input[i] = (probe){(uint32_t)random_bits() | 1, (uint32_t)random_bits(),
                           (float)random_below(1000) / 7 - 70};
    }
    scan_tiles(queue, 0, TILES);

    probe running = {1, 0, 0};
    size_t regrouped = 0;
    for (size_t i = 0; i < TILES; i++) {
        running = rondo__combine_chain(0, running, input[i]);
        assert_true(output[i].scale == running.scale && output[i].shift == running.shift);
        assert_true(fabsf(output[i].sum - running.sum) < 0.1F);
        regrouped += output[i].sum != running.sum;
    }
    assert_true(regrouped > TILES / 2); /* so the grouping does show */
}

/* Runs the last batch again and again, and each time takes back the nearest prefix. */
CASE(a_scan_gives_the_same_bits_from_any_prefix, ONCE)
{
    enum { LAST_BATCH = TILES - RONDO__SIDE };
    rondo_queue *queue = new_queue();
    scan_all_tiles(queue);
    probe wanted[RONDO__SIDE];
    memcpy(wanted, &output[LAST_BATCH], sizeof wanted);
    for (size_t batches = 0; batches < RONDO__BATCHES - 2; batches++) {
        const size_t tile = LAST_BATCH - 1 - batches * RONDO__SIDE;
        probe published;
        assert_int_equal(rondo__await_chain(states, tile, &published), RONDO__PREFIX);
        rondo__publish_chain(states, tile, RONDO__AGGREGATE, input[tile]);
        memset(&output[LAST_BATCH], 0, sizeof wanted);
        scan_tiles(queue, LAST_BATCH, RONDO__SIDE);
        assert_memory_equal(&output[LAST_BATCH], wanted, sizeof wanted);
    }
}

/* Tile t counts t + 1 keys. A prefix of 1,000 stands `distance` tiles back, unless that is before
 * the first. */
CASE(a_sweep_sums_the_counts_back_to_the_nearest_prefix, ONCE)
{
    enum { OWN = 2 * LOOK_BACK_LOADS + 2 };
    static uint64_t table[OWN + 1][DIGITS];
    for (size_t distance = 1; distance <= OWN + 1; distance++) {
        const sort_pass pass = {.shift = distance % 8 * 8};
        uint64_t wanted = 0;
        for (size_t tile = 0; tile < OWN; tile++) {
            const bool is_done = tile + distance == OWN;
            wanted = is_done ? 1000 : wanted + tile + 1;
            table[tile][9] = is_done ? sweep_state(pass, RONDO__PREFIX, 1000)
                                     : sweep_state(pass, RONDO__AGGREGATE, tile + 1);
        }
        assert_int_equal(look_back(pass, (uint64_t *)table + (size_t)OWN * DIGITS + 9, OWN),
                         wanted);
    }
}
