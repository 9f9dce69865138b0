/* Kernels and callbacks have one floating-point mode, whatever the program's threads have. */
#include "unit.h"

#include <fenv.h>
#include <float.h>
#include <rondo/rondo.h>

#if defined(__x86_64__)
#include <xmmintrin.h>
static void flush_subnormals(void)
{
    _mm_setcsr(_mm_getcsr() | 0x8040);
}
#elif defined(__aarch64__)
static void flush_subnormals(void)
{
    __asm__ volatile("msr fpcr, %0" : : "r"(UINT64_C(1) << 24));
}
#else
static void flush_subnormals(void)
{
}
#endif

enum { ROUNDED_UP = 1, FLUSHED = 2, LONG_ROUNDED_UP = 4, ROUNDS = 200, CHAIN_NODES = 4 };

/* What differs from the default mode. It also raises the flags of underflow and inexactness. */
static int oddities(void)
{
    volatile float tiny = FLT_MIN;
    volatile long double long_tiny = LDBL_MIN;
    volatile float third = tiny / 3;
    return (1 + tiny > 1 ? ROUNDED_UP : 0) | (third == 0 ? FLUSHED : 0) |
           (1 + long_tiny > 1 ? LONG_ROUNDED_UP : 0);
}

static void spoil_mode(void)
{
    flush_subnormals();
    REQUIRE(fesetround(FE_UPWARD) == 0);
}

static int probe_task(void *seen)
{
    *(int *)seen |= oddities();
    spoil_mode(); /* which must not reach the next command on this thread */
    return 0;
}

RONDO_KERNEL(probe, RONDO_INOUT(int, seen))
{
    RONDO_LEADER {
        probe_task(seen);
    }
}

/* A replay runs a chain of small kernels by a path of its own. */
static rondo_exec *record_probes(rondo_queue *queue, int *seen)
{
    rondo_graph *graph;
    rondo_exec *exec;
    REQUIRE(rondo_graph_create(rondo_queue_device(queue), &graph) == RONDO_OK);
    REQUIRE(rondo_graph_begin_recording(graph, queue) == RONDO_OK);
    for (int i = 0; i < CHAIN_NODES; i++) {
        REQUIRE(rondo_launch(queue, &probe, RONDO_RANGE(1), RONDO_ARGS(probe, seen), NULL, NULL) ==
                RONDO_OK);
    }
    REQUIRE(rondo_graph_end_recording(graph) == RONDO_OK);
    REQUIRE(rondo_graph_finalize(graph, 0, &exec) == RONDO_OK);
    rondo_graph_release(graph);
    return exec;
}

static int probe_each_thread(void *selector)
{
    rondo_device *device;
    rondo_queue *queue;
    void *seen;
    spoil_mode();
    const int own = oddities();
    REQUIRE(own & ROUNDED_UP);
    REQUIRE(rondo_device_select(selector, &device) == RONDO_OK);
    REQUIRE(rondo_queue_create(device, RONDO_QUEUE_IN_ORDER, &queue) == RONDO_OK);
    REQUIRE(rondo_malloc(device, RONDO_MEMORY_HOST, sizeof(int), &seen) == RONDO_OK);
    *(int *)seen = 0;
    rondo_exec *exec = record_probes(queue, seen);
    for (int round = 0; round < ROUNDS; round++) {
        feclearexcept(FE_ALL_EXCEPT);
        feraiseexcept(FE_DIVBYZERO);
        REQUIRE((round % 4 == 3 ? rondo_host_task(queue, probe_task, seen, NULL, NULL)
                                : rondo_launch(queue, &probe, RONDO_RANGE(1),
                                               RONDO_ARGS(probe, seen), NULL, NULL)) == RONDO_OK);
        if (round % 3 == 0) {
            REQUIRE(rondo_exec_launch(queue, exec, NULL, NULL) == RONDO_OK);
        }
        /* Only an untimed wait may run the kernel itself. */
        REQUIRE((round % 4 ? rondo_queue_wait(queue) : rondo_queue_wait_for(queue, UINT64_MAX)) ==
                RONDO_OK);
        REQUIRE(*(int *)seen == 0);
        REQUIRE(fetestexcept(FE_ALL_EXCEPT) == FE_DIVBYZERO);
        REQUIRE(oddities() == own);
    }
    rondo_exec_release(exec);
    rondo_queue_release(queue);
    return (int)rondo_free(device, seen);
}

TEST(every_thread_has_the_default_mode_and_a_waiter_keeps_its_own)
{
    assert_child_passes(probe_each_thread, (char[]){"host:0"});
    assert_child_passes(probe_each_thread, (char[]){"virtual:0"});
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_thread_has_the_default_mode_and_a_waiter_keeps_its_own)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
