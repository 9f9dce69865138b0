/* usage: rondo-models NAME | --quick | --full
 * Runs a harness once, or lists them with their bounds. */
#include "model.h"

#include "base/slab.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

enum {
    MAX_ROLES = 4,
    REST_SECONDS = 60, /* past --max-delay, so it ends only when every thread is at rest */
    STACK_BYTES = 64 << 10,
    UNPOOLED_BYTES = 9000,
};

typedef struct racer {
    role *play;
    int place;
    bool with_heap;
    struct timespec start;
    pthread_t thread;
} racer;

_Noreturn void check_failed(const char *condition, const char *file, int line)
{
    fprintf(stderr, "%s:%d: not true: %s\n", file, line, condition);
    abort();
}

void await_rest(void)
{
    sleep(REST_SECONDS);
}

static void *run_racer(void *argument)
{
    const racer *self = argument;
    if (self->with_heap) {
        rondo__slab_slot slot;
        void *block = rondo__slab_allocate(UNPOOLED_BYTES, &slot);
        rondo__slab_free(block, slot);
    }
    clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &self->start, NULL);
    self->play(self->place);
    return NULL;
}

void race(role *const *roles, bool with_heaps)
{
    racer racers[MAX_ROLES];
    struct timespec start;
    clock_gettime(CLOCK_MONOTONIC, &start);
    start.tv_sec += (time_t)(MAX_ROLES + 1) * REST_SECONDS;
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK_BYTES);
    int count = 0;
    for (; roles[count + 1]; count++) {
        CHECK(count < MAX_ROLES);
        racers[count] = (racer){roles[count], count, with_heaps, start, 0};
        CHECK(pthread_create(&racers[count].thread, &attributes, run_racer, &racers[count]) == 0);
        await_rest();
    }
    run_racer(&(racer){roles[count], count, with_heaps, start, 0});
    for (int i = 0; i < count; i++) {
        CHECK(pthread_join(racers[i].thread, NULL) == 0);
    }
}

rondo_queue *idle_queue(uint32_t flags)
{
    rondo_device *device;
    rondo_queue *queue;
    setenv("RONDO_THREADS", "1", 1);
    MUST(rondo_device_select("host:0", &device));
    MUST(rondo_queue_create(device, flags, &queue));
    await_rest();
    return queue;
}

rondo_event *user_event(void)
{
    rondo_event *event;
    MUST(rondo_user_event_create(&event));
    return event;
}

rondo_event *submit_nothing(rondo_queue *queue, rondo_event *after)
{
    rondo_event *event;
    MUST(rondo_copy(queue, NULL, NULL, 0, RONDO_AFTER(after), &event));
    return event;
}

int main(int argc, char **argv)
{
    static const harness *const tables[] = {
        batch_harnesses,  chain_harnesses,     thread_pool_harnesses, phase_harnesses,
        exit_harnesses,   first_use_harnesses, handle_harnesses,      launch_harnesses,
        lock_harnesses,   memory_harnesses,    slab_harnesses,        record_harnesses,
        stream_harnesses, tail_harnesses};
    CHECK(argc == 2);
    for (size_t i = 0; i < sizeof tables / sizeof *tables; i++) {
        for (const harness *entry = tables[i]; entry->name; entry++) {
            const char *bounds = strcmp(argv[1], "--full") == 0 ? entry->full : entry->quick;
            if (argv[1][0] == '-' && bounds) {
                printf("%s %s\n", entry->name, bounds);
            } else if (strcmp(argv[1], entry->name) == 0) {
                entry->run();
                return 0;
            }
        }
    }
    CHECK(argv[1][0] == '-');
    return 0;
}
