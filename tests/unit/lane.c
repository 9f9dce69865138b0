#include "base/crew.h"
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

TEST(a_lane_is_first_in_first_out)
{
    static item items[1000];
    static rondo__lane lane;
    uint64_t seed = 1;
    for (size_t pushed = 0, taken = 0; taken < 1000;) {
        assert_int_equal(rondo__lane_has_work(&lane), taken < pushed);
        if (pushed < 1000 && next_random(&seed) % 2) {
            rondo__lane_push(&lane, &items[pushed++].link);
        } else {
            assert_null(rondo__lane_take(&lane, is_not, &items[taken].link));
            assert_ptr_equal(rondo__lane_take(&lane, NULL, NULL),
                             taken < pushed ? &items[taken].link : NULL);
            taken += taken < pushed;
        }
    }
}

static rondo__lane lanes[THREADS];
static rondo__crew crew = {.lanes = lanes, .lane_count = THREADS};
static item items[THREADS][EACH];

/* Pushes all its items, and takes as many of anyone's. */
static void *push_and_take(void *own)
{
    const uint32_t index = (uint32_t)((item(*)[EACH])own - items);
    rondo__member member = {.crew = &crew, .lane = index};
    for (uint32_t i = 0; i < EACH; i += 2) {
        rondo__crew_push(&crew, (index + i) % THREADS, &items[index][i].link);
        rondo__crew_push(&crew, index, &items[index][i + 1].link);
        ((item *)rondo__member_find(&member))->taken++;
        ((item *)rondo__member_find(&member))->taken++;
    }
    return NULL;
}

TEST(a_crew_takes_each_item_once)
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

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_lane_is_first_in_first_out),
                                       cmocka_unit_test(a_crew_takes_each_item_once)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
