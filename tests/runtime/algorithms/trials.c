#include "core/upcalls/backend.h" /* first, since the suite has a global named `device` */

#include "trials.h"

#include <inttypes.h>
#include <stdlib.h>

enum { GUARD_BYTES = 64, GUARD = 0xA5, MOST_ARRAYS = 16 };

rondo_policy *policy;

static bool promises_progress, is_overridden; /* see look_back_if */
static uint64_t state;
static struct {
    uint64_t seed;
    size_t count, turn;
} current;

/* What the running trial has allocated. */
static struct {
    unsigned char *block;
    size_t offset, bytes;
    bool is_rondos;
} arrays[MOST_ARRAYS];
static size_t array_count;

uint64_t random_bits(void)
{
    state = state * UINT64_C(6364136223846793005) + UINT64_C(1442695040888963407);
    const uint64_t mixed = (state ^ state >> 31) * UINT64_C(0xBF58476D1CE4E5B9);
    return mixed ^ mixed >> 29;
}

size_t random_below(size_t limit)
{
    return random_bits() % limit;
}

static void free_arrays(void)
{
    for (; array_count > 0; array_count--) {
        if (arrays[array_count - 1].is_rondos) {
            assert_ok(rondo_free(device, arrays[array_count - 1].block));
        } else {
            free(arrays[array_count - 1].block);
        }
    }
}

rondo_queue *open_policy(void)
{
    rondo_queue *queue = new_queue();
    if (!is_overridden) {
        promises_progress = device->groups_make_progress;
    }
    assert_ok(rondo_policy_from_queue(queue, &policy));
    return queue;
}

/* The host and the virtual device promise nothing, but do keep a started work-group running. */
void look_back_if(bool is_wanted)
{
    const bool can = promises_progress || device_is_host() || strstr(device->id, "virtual");
    device->groups_make_progress = can && is_wanted;
    is_overridden = true;
}

void close_policy(void)
{
    if (is_overridden) {
        device->groups_make_progress = promises_progress;
        is_overridden = false;
    }
    free_arrays();
    rondo_policy_release(policy);
}

static void *new_guarded(size_t bytes, size_t offset, bool is_rondos)
{
    void *block = NULL;
    const size_t total = offset + bytes + GUARD_BYTES;
    if (is_rondos) {
        assert_ok(rondo_malloc(device, RONDO_MEMORY_HOST, total, &block));
    } else {
        block = malloc(total);
    }
    if (!block || array_count == MOST_ARRAYS) {
        abort();
    }
    arrays[array_count].block = memset(block, GUARD, total);
    arrays[array_count].offset = offset;
    arrays[array_count].bytes = bytes;
    arrays[array_count++].is_rondos = is_rondos;
    return (char *)block + offset;
}

void *new_array(size_t count, size_t element_bytes)
{
    const size_t bytes = count * element_bytes;
    char *array = new_guarded(bytes, GUARD_BYTES + random_below(4) * element_bytes, true);
    size_t i = 0;
    for (; bytes - i >= sizeof(uint64_t); i += sizeof(uint64_t)) {
        memcpy(array + i, &(uint64_t){random_bits()}, sizeof(uint64_t));
    }
    memcpy(array + i, &(uint64_t){random_bits()}, bytes - i);
    return array;
}

void *copy_of(const void *array, size_t bytes)
{
    return memcpy(new_guarded(bytes, GUARD_BYTES, false), array, bytes);
}

void *new_result(size_t count, size_t element_bytes)
{
    return new_guarded(count * element_bytes, GUARD_BYTES, random_below(2));
}

void finish_trial(void)
{
    unsigned char guard[GUARD_BYTES];
    memset(guard, GUARD, sizeof guard);
    finish();
    for (size_t i = 0; i < array_count; i++) {
        const unsigned char *array = arrays[i].block + arrays[i].offset;
        assert_same(array - GUARD_BYTES, guard, GUARD_BYTES, 1);
        assert_same(array + arrays[i].bytes, guard, GUARD_BYTES, 1);
    }
}

void check_same(const void *got, const void *wanted, size_t count, size_t element_bytes,
                const char *file, int at_line)
{
    if (memcmp(got, wanted, count * element_bytes) != 0) {
        size_t byte = 0;
        while (((const char *)got)[byte] == ((const char *)wanted)[byte]) {
            byte++;
        }
        print_error("element %zu of %zu differs, with a count of %zu in turn %zu of seed %" PRIu64
                    "\n",
                    byte / element_bytes, count, current.count, current.turn, current.seed);
        _fail(file, at_line);
    }
}

static size_t list_counts(rondo__tiling cut, size_t counts[])
{
    const size_t unit = device_is_host() ? cut.host_length : cut.tile_length;
    const size_t many = device_is_host() ? 2 : RONDO__CPU_SPANS_PER_UNIT;
    const size_t boundaries[] = {1, 32, 256, unit, many * unit};
    size_t listed = 0;
    for (size_t i = 0; i < COUNT_OF(boundaries); i++) {
        for (size_t count = boundaries[i] - 1; count <= boundaries[i] + 1; count++) {
            counts[listed++] = count;
        }
    }
    counts[listed++] = many * unit + random_below(unit);
    return listed;
}

static uint64_t setting(const char *name, uint64_t otherwise)
{
    const char *text = getenv(name);
    return text ? strtoull(text, NULL, 10) : otherwise;
}

void run_trials(void (*trial)(size_t count, size_t turn), rondo__tiling cut, size_t least_trials)
{
    const bool recorded = rondo_queue_is_recording(open_policy());
    const size_t fixed_count = setting("ALGORITHMS_COUNT", 0);

    /* A real GPU has spans of several tiles only past some 16 million elements. As a CPU of one
     * unit, it has them past four tiles. */
    const bool shims = !device_is_host() && !fixed_count;
    const uint32_t units = device->compute_units;
    const rondo__device_type type = device->type;
    if (shims) {
        device->compute_units = 1;
        device->type = RONDO__CPU;
    }
    for (uint64_t round = 0; round < setting("ALGORITHMS_ROUNDS", 1); round++) {
        current.seed = setting("ALGORITHMS_SEED", 1) + round;
        state = current.seed << 8 | queue_kind << 1 | recorded;
        size_t counts[16];
        const size_t listed = list_counts(cut, counts);
        const size_t trials = fixed_count ? TYPES : listed > least_trials ? listed : least_trials;
        current.turn = random_below(1000);
        for (size_t i = 0; i < trials; i++, current.turn++) {
            current.count = fixed_count ? fixed_count : i < listed ? counts[i] : random_below(600);
            look_back_if(fixed_count ? promises_progress || random_below(2)
                                     : recorded == !queue_kind);
            trial(current.count, current.turn);
            free_arrays();
        }
    }
    if (shims) {
        device->compute_units = units;
        device->type = type;
    }
    close_policy();
}
