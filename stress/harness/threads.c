/* Gates, racing threads and child processes. */
#include "stress.h"

#include <limits.h>
#include <linux/futex.h>
#include <pthread.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

/* A relaxed word and a futex, because any lock or semaphore would order memory. */
void stress_gate_open(stress_gate *gate)
{
    atomic_store_explicit(&gate->open, 1, memory_order_relaxed);
    syscall(SYS_futex, &gate->open, FUTEX_WAKE_PRIVATE, INT_MAX, NULL, NULL, 0);
}

int stress_gate_pass(void *gate)
{
    atomic_uint *open = &((stress_gate *)gate)->open;
    while (!atomic_load_explicit(open, memory_order_relaxed)) {
        syscall(SYS_futex, open, FUTEX_WAIT_PRIVATE, 0, NULL, NULL, 0);
    }
    return 0;
}

typedef struct racer {
    pthread_t thread;
    stress_gate *start;
    void (*indexed_body)(int index); /* this, or the next */
    void (*body)(void);
    int index;
} racer;

static void *run_racer(void *data)
{
    const racer *self = data;
    stress_gate_pass(self->start);
    if (self->body) {
        self->body();
    } else {
        self->indexed_body(self->index);
    }
    return NULL;
}

/* Without a common start, a short body would end before the next thread exists. */
static void run_racers(racer *racers, int count)
{
    stress_gate start = {0};
    for (int i = 0; i < count; i++) {
        racers[i].start = &start;
        EQUAL(pthread_create(&racers[i].thread, NULL, run_racer, &racers[i]), 0);
    }
    stress_gate_open(&start);
    for (int i = 0; i < count; i++) {
        EQUAL(pthread_join(racers[i].thread, NULL), 0);
        racers[i].start = NULL;
    }
}

void stress_threads(int count, void (*body)(int index))
{
    racer racers[STRESS_MAX_THREADS];
    CHECK(count <= STRESS_MAX_THREADS);
    for (int i = 0; i < count; i++) {
        racers[i] = (racer){.indexed_body = body, .index = i};
    }
    run_racers(racers, count);
}

void stress_race(void (*const bodies[])(void))
{
    racer racers[STRESS_MAX_THREADS];
    int count = 0;
    for (; bodies[count]; count++) {
        CHECK(count < STRESS_MAX_THREADS);
        racers[count] = (racer){.body = bodies[count]};
    }
    run_racers(racers, count);
}

static bool in_child;

/* LeakSanitizer's check at exit can hang in a child, on a lock that another thread held at the
 * fork. */
int __lsan_is_turned_off(void);
int __lsan_is_turned_off(void)
{
    return in_child;
}

pid_t stress_fork(void (*body)(void))
{
    pid_t child = fork();
    CHECK(child >= 0);
    if (child == 0) {
        in_child = true;
        body();
        exit(EXIT_SUCCESS);
    }
    return child;
}

bool stress_child_succeeds(pid_t child)
{
    int status;
    return waitpid(child, &status, 0) == child && WIFEXITED(status) && WEXITSTATUS(status) == 0;
}
