#include "fixture.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* In the order in which they are let go. */
typedef enum owned_kind { GATE, EVENT, WAITER, QUEUE, MEMORY, OWNED_KINDS } owned_kind;

struct waiter {
    pthread_t thread;
    rondo_queue *queue;
    rondo_status result;
    atomic_int thread_id;
    atomic_bool returned;
};

typedef struct owned {
    struct owned *next;
    union {
        gate gate;
        rondo_event *event;
        waiter waiter;
        rondo_queue *queue;
        void *memory;
    };
} owned;

uint32_t queue_kind;

static owned *possessions[OWNED_KINDS];
static bool submit_only;
static size_t live_before[RONDO_OBJECT_ALLOCATION + 1]; /* non-zero after a case that leaked */

RONDO_KERNEL(bump, RONDO_INOUT(int, cells))
{
    RONDO_FOR_EACH_ITEM(i) {
        cells[i] += 1;
    }
}

RONDO_KERNEL(append_digit, RONDO_INOUT(int, trace), RONDO_VALUE(int, digit))
{
    RONDO_LEADER {
        *trace = *trace * 10 + digit;
    }
}

static owned *own(owned_kind kind)
{
    owned *item = calloc(1, sizeof *item);
    if (!item) {
        abort();
    }
    item->next = possessions[kind];
    return possessions[kind] = item;
}

void fixture_begin(uint32_t kind, unsigned case_flags)
{
    queue_kind = kind;
    submit_only = case_flags & SUBMIT_ONLY;
}

static void let_go(owned_kind kind, owned *item)
{
    if (kind == GATE) {
        item->gate.open = true;
    } else if (kind == EVENT) {
        rondo_event_release(item->event);
    } else if (kind == WAITER) {
        pthread_join(item->waiter.thread, NULL);
    } else if (kind == QUEUE) {
        rondo_queue_wait_for(item->queue, PATIENCE_NS);
        rondo_queue_release(item->queue);
    } else {
        rondo_free(device, item->memory);
    }
}

static bool nothing_leaked(void)
{
    for (rondo_object_kind kind = 0; kind < COUNT_OF(live_before); kind++) {
        if (rondo_live_count(kind) > live_before[kind]) {
            return false;
        }
    }
    return true;
}

void fixture_end(void)
{
    /* An unsignalled user event in an external slot would hold up its queue for ever. */
    for (owned *item = possessions[EVENT]; item; item = item->next) {
        rondo_user_event_fail(item->event, "the case has ended");
    }
    for (owned_kind kind = 0; kind < OWNED_KINDS; kind++) {
        for (owned *item = possessions[kind]; item; item = item->next) {
            let_go(kind, item);
        }
    }
    for (owned_kind kind = 0; kind < OWNED_KINDS; kind++) {
        while (possessions[kind]) {
            owned *item = possessions[kind];
            possessions[kind] = item->next;
            free(item);
        }
    }
    const uint64_t deadline_ns = now_ns() + PATIENCE_NS;
    while (!nothing_leaked() && now_ns() < deadline_ns) {
        sleep_ns(50000);
    }
    const bool leaked = !nothing_leaked();
    for (rondo_object_kind kind = 0; leaked && kind < COUNT_OF(live_before); kind++) {
        live_before[kind] = rondo_live_count(kind);
    }
    assert_false(leaked);
}

rondo_queue *new_queue_with(uint32_t flags)
{
    owned *item = own(QUEUE);
    assert_ok(rondo_queue_create(device, flags, &item->queue));
    return item->queue;
}

rondo_queue *new_queue(void)
{
    return new_queue_with(queue_kind);
}

void finish(void)
{
    for (owned *item = possessions[QUEUE]; item; item = item->next) {
        assert_drains(RONDO_OK, item->queue);
    }
}

void *new_memory(rondo_memory_kind kind, size_t bytes)
{
    owned *item = own(MEMORY);
    assert_ok(rondo_malloc(device, kind, bytes, &item->memory));
    return item->memory;
}

void *new_host_memory(size_t bytes)
{
    return memset(new_memory(RONDO_MEMORY_HOST, bytes), 0, bytes);
}

int *new_cells(size_t count)
{
    return new_host_memory(count * sizeof(int));
}

rondo_event **kept(void)
{
    return &own(EVENT)->event;
}

rondo_event *new_user_event(void)
{
    rondo_event **event = kept();
    assert_false(submit_only);
    assert_ok(rondo_user_event_create(event));
    return *event;
}

rondo_event *new_failed_event(const char *reason)
{
    rondo_event *event = new_user_event();
    assert_ok(rondo_user_event_fail(event, reason));
    return event;
}

gate *new_gate(void)
{
    assert_false(submit_only);
    return &own(GATE)->gate;
}

int pass_gate(void *data)
{
    gate *self = data;
    self->arrivals++;
    for (long pause_ns = 100000; !self->open; pause_ns += pause_ns < 50000000 ? pause_ns : 0) {
        sleep_ns(pause_ns);
    }
    return 0;
}

int count_task(void *cell)
{
    ++*(int *)cell;
    return 0;
}

int failing_task(void *cell)
{
    ++*(int *)cell;
    return 1;
}

rondo_status try_command(command_kind kind, rondo_queue *queue, int *cell,
                         const rondo_options *options, rondo_event **out_event)
{
    static const int one = 1;
    const size_t count = does_work(kind);
    switch (kind) {
    case KERNEL:
    case EMPTY_KERNEL:
        return rondo_launch(queue, &bump, RONDO_RANGE(count), RONDO_ARGS(bump, cell), options,
                            out_event);
    case COPY:
    case EMPTY_COPY:
        return rondo_copy(queue, cell, &one, count * sizeof one, options, out_event);
    case FILL:
    case EMPTY_FILL:
        return rondo_fill(queue, cell, &one, sizeof one, count, options, out_event);
    case HOST_TASK:
        return rondo_host_task(queue, count_task, cell, options, out_event);
    case BARRIER:
        return rondo_barrier(queue, options, out_event);
    default:
        return rondo_partial_barrier(queue, options, out_event);
    }
}

rondo_event *submit_command(command_kind kind, rondo_queue *queue, int *cell,
                            const rondo_options *options)
{
    rondo_event **event = kept();
    assert_ok(try_command(kind, queue, cell, options, event));
    assert_non_null(*event);
    return *event;
}

rondo_event *submit_bump(rondo_queue *queue, int *cell, const rondo_options *options)
{
    return submit_command(KERNEL, queue, cell, options);
}

rondo_event *submit_barrier(rondo_queue *queue, const rondo_options *options)
{
    return submit_command(BARRIER, queue, NULL, options);
}

rondo_event *submit_partial_barrier(rondo_queue *queue, const rondo_options *options)
{
    return submit_command(PARTIAL_BARRIER, queue, NULL, options);
}

rondo_event *submit_task(rondo_queue *queue, int (*task)(void *), void *data,
                         const rondo_options *options)
{
    rondo_event **event = kept();
    assert_ok(rondo_host_task(queue, task, data, options, event));
    return *event;
}

rondo_event *submit_digit(rondo_queue *queue, int *trace, int digit, const rondo_options *options)
{
    rondo_event **event = kept();
    assert_ok(rondo_launch(queue, &append_digit, RONDO_RANGE(1),
                           RONDO_ARGS(append_digit, trace, digit), options, event));
    return *event;
}

rondo_event *submit_held(rondo_queue *queue, rondo_event *hold)
{
    return submit_bump(queue, new_cells(1), RONDO_AFTER(hold));
}

rondo_event *submit_failure(rondo_queue *queue, const char *label, rondo_event *after)
{
    return submit_task(queue, failing_task, new_cells(1),
                       RONDO_OPTIONS(.after = &after, .after_count = 1, .label = label));
}

static void *run_waiter(void *data)
{
    waiter *self = data;
    self->thread_id = gettid();
    self->result = rondo_queue_wait(self->queue);
    self->returned = true;
    return NULL;
}

static bool thread_is_asleep(int thread_id)
{
    char text[256] = "";
    snprintf(text, sizeof text, "/proc/self/task/%d/stat", thread_id);
    FILE *file = fopen(text, "r");
    bool asleep = file && fgets(text, sizeof text, file) && strstr(text, ") S ");
    if (file) {
        fclose(file);
    }
    return asleep;
}

waiter *start_waiter(rondo_queue *queue)
{
    waiter *self = &own(WAITER)->waiter;
    self->queue = queue;
    assert_int_equal(pthread_create(&self->thread, NULL, run_waiter, self), 0);

    /* A pause alone would not do on a busy machine, and one look may find it at a mere lock. */
    for (int look = 0; look < 3; look++) {
        sleep_ns(GRACE_NS / 3);
        assert_eventually(self->returned || thread_is_asleep(self->thread_id));
    }
    return self;
}

bool waiter_returned(const waiter *self)
{
    return self->returned;
}

rondo_status waiter_result(const waiter *self)
{
    assert_eventually(self->returned);
    return self->result;
}
