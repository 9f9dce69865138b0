/* Shared and registered memory, and the memory of a second device. */
#include "rig.h"

/* Allocates shared memory in each of the three ways, and gives how often that was managed memory.
 */
static int count_managed_allocations(const char *settings)
{
    start(settings);
    void *blocks[3];
    rondo_queue *queue = new_queue();
    blocks[2] = new_memory(RONDO_MEMORY_SHARED, 64);
    assert_ok(rondo_queue_malloc(queue, RONDO_MEMORY_SHARED, 64, &blocks[0], NULL, NULL));
    assert_ok(rondo_queue_malloc(new_chain(new_graph()), RONDO_MEMORY_SHARED, 64, &blocks[1], NULL,
                                 NULL));
    for (int i = 0; i < 3; i++) {
        rondo_allocation found;
        assert_true(rondo_memory_find(blocks[i], &found));
        assert_int_equal(found.kind, RONDO_MEMORY_SHARED);
    }
    assert_ok(rondo_queue_free(queue, blocks[0], NULL, NULL));
    assert_ok(rondo_queue_wait(queue));
    return mock->managed_allocations;
}

CASE(any_gpu_with_concurrent_access_gets_managed_memory, FRESH_PROCESS)
{
    assert_int_equal(count_managed_allocations(""), 3);
}

CASE(any_gpu_without_concurrent_access_gets_none, FRESH_PROCESS)
{
    assert_int_equal(count_managed_allocations("MOCK_GPU_CONCURRENT=0"), 0);
}

CASE(any_gpu_gets_none_if_shared_memory_is_set_to_pinned, FRESH_PROCESS)
{
    assert_int_equal(count_managed_allocations("RONDO_SHARED_MEMORY=pinned"), 0);
}

/* Fills memory of device 1 and copies it to device 0, all on a queue of device 0. */
static void use_remote_memory(void)
{
    void *remote;
    int *local = new_memory(RONDO_MEMORY_DEVICE, sizeof *local);
    int *result = new_cells(1);
    rondo_queue *queue = new_queue();
    assert_ok(rondo_malloc(second_device(), RONDO_MEMORY_DEVICE, sizeof *local, &remote));
    assert_ok(rondo_fill(queue, remote, &(int){42}, sizeof *local, 1, NULL, NULL));
    assert_ok(rondo_copy(queue, local, remote, sizeof *local, NULL, NULL));
    assert_ok(rondo_copy(queue, result, local, sizeof *local, NULL, NULL));
    assert_drains(RONDO_OK, queue);
    assert_int_equal(*result, 42);
    assert_ok(rondo_free(second_device(), remote));
}

CASE(any_peers_reach_each_other_directly, FRESH_PROCESS)
{
    start("MOCK_GPU_COUNT=2");
    use_remote_memory();
    assert_int_equal(mock->peer_accesses, 2);
}

CASE(any_devices_that_cannot_be_peers_go_through_the_host, FRESH_PROCESS)
{
    start("MOCK_GPU_COUNT=2 MOCK_GPU_PEERS=0");
    use_remote_memory();
    assert_int_equal(mock->peer_accesses, 0);
}

CASE(any_device_with_too_many_peers_goes_through_the_host, FRESH_PROCESS)
{
    enum { TOO_MANY_PEERS = 711 };
    start("MOCK_GPU_COUNT=2");
    fail_next("enable_peer", TOO_MANY_PEERS);
    use_remote_memory();
    assert_null(mock->failing_call);
}

CASE(hip_uses_peer_access_that_the_program_has_enabled, FRESH_PROCESS)
{
    start("MOCK_GPU_COUNT=2");
    assert_int_equal(VENDOR_CALL(hipDeviceEnablePeerAccess, (int, unsigned))(1, 0), 0);
    use_remote_memory();
    assert_int_equal(mock->peer_accesses, 2);
    assert_int_equal(VENDOR_CALL(hipGetLastError, (void))(), 0);
}

CASE(any_free_memory_is_what_the_driver_says, FRESH_PROCESS)
{
    start("MOCK_GPU_TAKEN_BYTES=4096");
    uint64_t bytes;
    assert_ok(rondo_device_query(device, RONDO_DEVICE_FREE_MEMORY_BYTES, &bytes));
    assert_int_equal(bytes, (1 << 30) - 4096);
    fail_next("memory_info", RONDO__GPU_OUT_OF_MEMORY);
    assert_status(RONDO_ERR_NO_MEMORY,
                  rondo_device_query(device, RONDO_DEVICE_FREE_MEMORY_BYTES, &bytes));
    assert_message("does not tell its free memory");
}

CASE(any_prefetch_moves_only_managed_memory, FRESH_PROCESS)
{
    static char ordinary[64];
    start("");
    char *shared = new_memory(RONDO_MEMORY_SHARED, 1000);
    rondo_queue *queue = new_queue();
    assert_ok(rondo_prefetch(queue, shared + 100, 900, NULL, NULL));
    assert_ok(rondo_prefetch(queue, new_memory(RONDO_MEMORY_HOST, 64), 64, NULL, NULL));
    assert_ok(rondo_prefetch(queue, new_memory(RONDO_MEMORY_DEVICE, 64), 64, NULL, NULL));
    assert_ok(rondo_prefetch(queue, ordinary, 64, NULL, NULL));
    finish();
    assert_int_equal(mock->prefetched_bytes, 900);

    rondo_graph *graph = new_graph();
    rondo_queue *chain = new_chain(graph);
    assert_ok(rondo_prefetch(chain, shared, 1000, NULL, NULL));
    assert_ok(try_kernel(chain, NULL));
    run_graph(graph);
    assert_int_equal(mock->graph_launches, 1);
}

/* A copy of ordinary memory would split the graph in two. */
CASE(any_registered_memory_is_pinned_and_its_copies_join_the_drivers_graph, FRESH_PROCESS)
{
    static char ordinary[64];
    start("");
    fail_next("pin", RONDO__GPU_OUT_OF_MEMORY);
    assert_status(RONDO_ERR_NO_MEMORY, rondo_memory_register(device, ordinary, 64, 0));
    assert_message("cannot pin the 64 bytes");
    assert_ok(rondo_memory_register(device, ordinary, 64, 0));
    assert_int_equal(mock->pinned_ranges, 1);

    rondo_graph *graph = new_graph();
    rondo_queue *chain = new_chain(graph);
    assert_ok(try_kernel(chain, NULL));
    assert_ok(rondo_copy(chain, new_memory(RONDO_MEMORY_DEVICE, 64), ordinary, 64, NULL, NULL));
    assert_ok(try_kernel(chain, NULL));
    run_graph(graph);
    assert_int_equal(mock->graph_launches, 1);

    assert_ok(rondo_memory_unregister(device, ordinary));
    assert_int_equal(mock->pinned_ranges, 0);
}

CASE(any_driver_is_told_that_a_registered_range_is_read_only, FRESH_PROCESS)
{
    static const char constant[64] = "constant";
    start("");
    assert_ok(rondo_memory_register(device, constant, 64, RONDO_REGISTER_READ_ONLY));
    assert_true(mock->pin_flags & RONDO__GPU_PIN_READ_ONLY);
    assert_ok(rondo_memory_unregister(device, constant));
}
