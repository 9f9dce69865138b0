#include "base/thread_pool.h"
#include "unit.h"

#include <pthread.h>

enum { THREADS = 4, EACH = 20000 };

typedef struct item {
    rondo__link link;
    int taken; /* plain, so that ThreadSanitizer checks the hand-over */
} item;

static bool is_not(const rondo__link *link, const void *unwanted)
{
    return link != unwanted;
}

TEST(a_run_queue_is_first_in_first_out)
{
    static item items[1000];
    static rondo__run_queue run_queue;
    uint64_t seed = 1;
    for (size_t pushed = 0, taken = 0; taken < 1000;) {
        assert_int_equal(rondo__run_queue_has_work(&run_queue), taken < pushed);
        if (pushed < 1000 && next_random(&seed) % 2) {
            rondo__run_queue_push(&run_queue, &items[pushed++].link);
        } else {
            assert_null(rondo__run_queue_take(&run_queue, is_not, &items[taken].link));
            assert_ptr_equal(rondo__run_queue_take(&run_queue, NULL, NULL),
                             taken < pushed ? &items[taken].link : NULL);
            taken += taken < pushed;
        }
    }
}

static rondo__run_queue run_queues[THREADS];
static rondo__thread_pool thread_pool = {.run_queues = run_queues, .run_queue_count = THREADS};
static item items[THREADS][EACH];

/* Pushes all its items, and takes as many of anyone's. */
static void *push_and_take(void *own)
{
    const uint32_t index = (uint32_t)((item(*)[EACH])own - items);
    rondo__worker member = {.thread_pool = &thread_pool, .run_queue = index};
    for (uint32_t i = 0; i < EACH; i += 2) {
        rondo__thread_pool_push(&thread_pool, (index + i) % THREADS, &items[index][i].link);
        rondo__thread_pool_push(&thread_pool, index, &items[index][i + 1].link);
        ((item *)rondo__worker_find(&member))->taken++;
        ((item *)rondo__worker_find(&member))->taken++;
    }
    return NULL;
}

TEST(a_thread_pool_takes_each_item_once)
{
    pthread_t threads[THREADS];
    for (size_t i = 0; i < THREADS; i++) {
        assert_int_equal(pthread_create(&threads[i], NULL, push_and_take, &items[i]), 0);
    }
    for (size_t i = 0; i < THREADS; i++) {
        pthread_join(threads[i], NULL);
    }
    for (size_t i = 0; i < (size_t)THREADS * EACH; i++) {
        assert_int_equal(items[i / EACH][i % EACH].taken, 1);
    }
}

/* An exhaustive search cannot reach a scan, since its clock ends each timed spin at once. */
TEST(a_search_leaves_the_count_of_scanners_as_it_was)
{
    for (uint32_t others = 0; others <= THREADS / 2; others++) {
        rondo__thread_pool pool = {
            .run_queues = run_queues, .run_queue_count = THREADS, .scanners = others};
        assert_null(rondo__worker_find_until(&(rondo__worker){.thread_pool = &pool}, 0));
        assert_int_equal(pool.scanners, others);
        assert_int_equal(pool.state, 0);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_search_leaves_the_count_of_scanners_as_it_was),
        cmocka_unit_test(a_run_queue_is_first_in_first_out),
        cmocka_unit_test(a_thread_pool_takes_each_item_once)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
