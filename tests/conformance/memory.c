/* Allocating and freeing. */
#include "fixture.h"

static const rondo_memory_kind kinds[] = {RONDO_MEMORY_DEVICE, RONDO_MEMORY_HOST,
                                          RONDO_MEMORY_SHARED};

CASE(every_kind_is_aligned_and_counted, ONCE)
{
    static const size_t sizes[] = {1, 3, 63, 64, 65, 4097, 1 << 20, (5 << 20) + 1};
    for (size_t i = 0; i < COUNT_OF(kinds) * COUNT_OF(sizes); i++) {
        void *memory = new_memory(kinds[i % COUNT_OF(kinds)], sizes[i / COUNT_OF(kinds)]);
        assert_non_null(memory);
        assert_int_equal((uintptr_t)memory % 64, 0);
        assert_int_equal(rondo_live_count(RONDO_OBJECT_ALLOCATION), i + 1);
    }
}

CASE(kernels_reach_every_kind, SUBMIT_ONLY)
{
    rondo_queue *queue = new_queue();
    int *results = new_cells(COUNT_OF(kinds));
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        int *cell = new_memory(kinds[i], sizeof *cell);
        submit_command(FILL, queue, cell, NULL);
        submit_digit(queue, cell, 2, NULL);
        assert_ok(rondo_copy(queue, &results[i], cell, sizeof *cell, NULL, NULL));
    }
    finish();
    assert_memory_equal(results, ((int[]){12, 12, 12}), COUNT_OF(kinds) * sizeof(int));
}

CASE(the_host_reaches_shared_memory, SUBMIT_ONLY)
{
    int *cell = new_memory(RONDO_MEMORY_SHARED, sizeof *cell);
    *cell = 41;
    submit_bump(new_queue(), cell, NULL);
    finish();
    assert_int_equal(*cell, 42);
}

CASE(zero_bytes_give_null_and_freeing_null_does_nothing, ONCE)
{
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        void *memory = &memory;
        assert_ok(rondo_malloc(device, kinds[i], 0, &memory));
        assert_null(memory);
    }
    assert_ok(rondo_free(device, NULL));
    assert_int_equal(rondo_live_count(RONDO_OBJECT_ALLOCATION), 0);
}

CASE(allocation_refuses_bad_arguments, ONCE)
{
    void *memory = &memory;
    assert_refused(rondo_malloc(NULL, RONDO_MEMORY_HOST, 8, &memory), "device.*NULL");
    assert_null(memory);
    memory = &memory;
    assert_refused(rondo_malloc(device, (rondo_memory_kind)77, 8, &memory), "kind");
    assert_null(memory);
    assert_refused(rondo_malloc(device, RONDO_MEMORY_HOST, 8, NULL), "out_pointer.*NULL");
}

CASE(a_size_that_would_wrap_when_rounded_is_out_of_memory, ONCE)
{
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        void *memory = &memory;
        assert_status(RONDO_ERR_NO_MEMORY, rondo_malloc(device, kinds[i], SIZE_MAX - i, &memory));
        assert_null(memory);
        assert_message("bytes");
    }
}

CASE(freeing_an_unknown_inner_or_freed_pointer_is_refused, ONCE)
{
    int on_stack = 0;
    assert_refused(rondo_free(device, &on_stack), "alloc");
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        void *memory;
        assert_ok(rondo_malloc(device, kinds[i], 256, &memory));
        assert_refused(rondo_free(device, (char *)memory + 1), "inside|into|inner");
        assert_refused(rondo_free(device, (char *)memory + 255), "inside|into|inner");
        assert_refused(rondo_free(NULL, memory), "device.*NULL");
        assert_ok(rondo_free(device, memory));
        assert_refused(rondo_free(device, memory), "freed");
    }
}

CASE(freeing_another_devices_pointer_is_refused, ONCE)
{
    void *memory = new_memory(RONDO_MEMORY_DEVICE, 64);
    for (size_t i = 0; i < rondo_device_count(); i++) {
        rondo_device *other;
        assert_ok(rondo_device_at(i, &other));
        if (other != device) {
            assert_refused(rondo_free(other, memory), "device");
        }
    }
}

CASE(many_allocations_are_told_apart, ONCE)
{
    enum { BLOCKS = 2003, STRIDE = 769 }; /* both prime, so the stride visits every block */
    static void *blocks[BLOCKS];
    rondo_queue *queue = new_queue();
    for (size_t i = 0; i < BLOCKS; i++) {
        assert_ok(rondo_malloc(device, RONDO_MEMORY_DEVICE, i + 1, &blocks[i]));
    }
    for (size_t step = 0; step < BLOCKS; step++) {
        const size_t i = step * STRIDE % BLOCKS;
        assert_status(RONDO_ERR_INVALID, rondo_fill(queue, blocks[i], "", 1, i + 2, NULL, NULL));
        assert_ok(rondo_fill(queue, blocks[i], "", 1, i + 1, NULL, NULL));
        assert_ok(rondo_queue_wait(queue));
        assert_ok(rondo_free(device, blocks[i]));
    }
}
