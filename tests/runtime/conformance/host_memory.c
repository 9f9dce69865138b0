/* Registering host memory, prefetching, and the amount of free memory. */
#include "fixture.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { BYTES = 1 << 16 };

static uint64_t query(rondo_device_property property)
{
    uint64_t value;
    assert_ok(rondo_device_query(device, property, &value));
    return value;
}

CASE(free_memory_is_part_of_the_total_and_falls_with_an_allocation, ONCE)
{
    enum { TAKEN = 32 << 20 };
    assert_ok(rondo_device_trim_pool(device));
    const uint64_t before = query(RONDO_DEVICE_FREE_MEMORY_BYTES);
    assert_in_range(before, TAKEN, query(RONDO_DEVICE_MEMORY_BYTES));
    const char *id = rondo_device_id(device);
    if (device_is_host() || strstr(id, "cuda") || strstr(id, "hip")) {
        return; /* other processes change their figures too; the mock drivers cover the last two */
    }
    void *block;
    assert_ok(rondo_malloc(device, RONDO_MEMORY_DEVICE, TAKEN, &block));
    const uint64_t during = query(RONDO_DEVICE_FREE_MEMORY_BYTES);
    assert_ok(rondo_free(device, block));
    assert_ok(rondo_device_trim_pool(device));
    assert_true(during <= before - TAKEN);
    assert_true(query(RONDO_DEVICE_FREE_MEMORY_BYTES) >= during + TAKEN);
}

static char *map(int protection, int file)
{
    char *pages =
        mmap(NULL, BYTES, protection, MAP_PRIVATE | (file < 0 ? MAP_ANONYMOUS : 0), file, 0);
    assert_ptr_not_equal(pages, MAP_FAILED);
    return pages;
}

CASE(registered_memory_is_copied_and_filled_in_order, BOTH_KINDS | SUBMIT_ONLY)
{
    enum { OFFSET = 24, SIZE = 10000 };
    char *ordinary = calloc(1, BYTES);
    assert_non_null(ordinary);
    char *start = ordinary + OFFSET;
    char *on_device = new_memory(RONDO_MEMORY_DEVICE, SIZE);
    assert_ok(rondo_memory_register(device, start, 2 * (size_t)SIZE, 0));

    rondo_queue *queue = new_queue();
    rondo_event **events[] = {kept(), kept(), kept()};
    assert_ok(rondo_fill(queue, start, "ab", 2, SIZE / 2, NULL, events[0]));
    assert_ok(rondo_copy(queue, on_device, start, SIZE, RONDO_AFTER(*events[0]), events[1]));
    assert_ok(rondo_copy(queue, start + SIZE, on_device, SIZE, RONDO_AFTER(*events[1]), events[2]));
    assert_ok(rondo_copy(queue, ordinary, on_device, OFFSET, RONDO_AFTER(*events[2]), NULL));
    finish();
    assert_ok(rondo_memory_unregister(device, start));
    for (int i = 0; i < BYTES; i++) {
        assert_int_equal(ordinary[i], i < OFFSET + 2 * SIZE ? "ab"[i % 2] : 0);
    }
    free(ordinary);
}

CASE(a_file_that_is_mapped_for_reading_can_be_registered, ONCE)
{
    const int file = memfd_create("weights", MFD_CLOEXEC);
    assert_int_equal(pwrite(file, "end", 4, BYTES - 4), 4);
    char *weights = map(PROT_READ, file);
    close(file);
    assert_ok(rondo_memory_register(device, weights, BYTES, RONDO_REGISTER_READ_ONLY));

    rondo_queue *queue = new_queue();
    char *on_device = new_memory(RONDO_MEMORY_DEVICE, BYTES);
    char end[4];
    assert_ok(rondo_copy(queue, on_device, weights, BYTES, NULL, NULL));
    assert_ok(rondo_copy(queue, end, on_device + BYTES - 4, 4, NULL, NULL));
    assert_refused(rondo_copy(queue, weights, on_device, 8, NULL, no_event()), "as read-only");
    assert_refused(rondo_fill(queue, weights + 8, "a", 1, 8, NULL, no_event()), "as read-only");
    finish();
    assert_string_equal(end, "end");
    assert_ok(rondo_memory_unregister(device, weights));
    munmap(weights, BYTES);
}

CASE(misuse_of_registering_is_refused, ONCE)
{
    char *pages = map(PROT_READ | PROT_WRITE, -1);
    char *own = new_memory(RONDO_MEMORY_DEVICE, BYTES);
    assert_refused(rondo_memory_register(NULL, pages, BYTES, 0), "device is NULL");
    assert_refused(rondo_memory_register(device, NULL, BYTES, 0), "range is NULL");
    assert_refused(rondo_memory_register(device, pages, 0, 0), "empty");
    assert_refused(rondo_memory_register(device, pages, SIZE_MAX, 0), "overflows");
    assert_refused(rondo_memory_register(device, pages, BYTES, 2), "unknown bit");
    assert_refused(rondo_memory_register(device, own, BYTES, 0), "not ordinary host memory");
    assert_refused(rondo_memory_register(device, (void *)4096, 8, 0), "not all .* are mapped");
    assert_refused(rondo_memory_unregister(device, pages), "not registered");

    assert_ok(rondo_memory_register(device, pages + 64, 128, 0));
    rondo_queue *queue = new_queue();
    assert_refused(rondo_memory_register(device, pages, 65, 0), "overlap the 128 bytes");
    assert_refused(rondo_copy(queue, own, pages, 65, NULL, no_event()), "only partly within");
    assert_refused(rondo_copy(queue, pages + 64, own, 129, NULL, no_event()), "only partly within");
    assert_refused(rondo_memory_unregister(device, pages + 65), "was registered at");
    assert_ok(rondo_memory_unregister(device, pages + 64));
    assert_refused(rondo_memory_unregister(device, pages + 64), "not registered");

    assert_ok(rondo_copy(queue, own, pages, BYTES, NULL, NULL));
    finish();
    munmap(pages, BYTES);
}

CASE(a_prefetch_keeps_order_and_changes_no_value, BOTH_KINDS | SUBMIT_ONLY)
{
    static const int ordinary[4];
    rondo_queue *queue = new_queue();
    int *trace = memset(new_memory(RONDO_MEMORY_SHARED, sizeof ordinary), 0, sizeof ordinary);
    const void *ranges[] = {trace, ordinary, new_cells(4),
                            new_memory(RONDO_MEMORY_DEVICE, sizeof ordinary)};
    rondo_event *last = NULL;
    for (size_t i = 0; i < COUNT_OF(ranges); i++) {
        rondo_event **prefetched = kept();
        assert_ok(rondo_prefetch(queue, ranges[i], sizeof ordinary, RONDO_AFTER(last), prefetched));
        last = submit_digit(queue, trace, (int)i + 1, RONDO_AFTER(*prefetched));
    }
    assert_ok(rondo_prefetch(queue, NULL, 0, NULL, NULL));
    assert_refused(rondo_prefetch(queue, NULL, 1, NULL, no_event()), "range is NULL");
    assert_refused(rondo_prefetch(queue, trace + 1, sizeof ordinary, NULL, no_event()), "overruns");
    finish();
    assert_int_equal(*trace, 1234);
}
