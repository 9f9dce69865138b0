/* Random programs over several queues, against the model. User events hold parts of a program back,
 * so both kinds of mistake show: what must wait runs early, or what need not wait never ends. */
#include "fixture.h"
#include "model.h"

#include <stdlib.h>

enum { SEEDS = 400, BURST = 70 };
enum { NOT_RUN, RAN_IN_TURN, RAN_WRONGLY };

typedef struct step {
    int *marks;
    int node;
    node_set earlier; /* the nodes that must have left their marks by now */
    bool fails;
} step;

typedef struct program {
    model model;
    rondo_queue *queues[MODEL_QUEUES];
    rondo_event *events[MODEL_NODES]; /* NULL if submitted without one */
    step *steps;
    int *marks;
    node_set marking; /* nodes that leave a mark when they run */
    unsigned short random[3];
} program;

static int seed_under_test;

RONDO_FUNCTION void leave_mark(RONDO_GLOBAL_SPACE int *marks, int node, uint64_t earlier)
{
    bool in_turn = marks[node] == NOT_RUN;
    for (int other = 0; other < MODEL_NODES; other++) {
        in_turn = in_turn && (!(earlier >> other & 1) || marks[other] != NOT_RUN);
    }
    marks[node] = in_turn ? RAN_IN_TURN : RAN_WRONGLY;
}

RONDO_KERNEL(mark, RONDO_INOUT(int, marks), RONDO_VALUE(int, node), RONDO_VALUE(uint64_t, earlier))
{
    RONDO_LEADER {
        leave_mark(marks, node, earlier);
    }
}

static int mark_task(void *data)
{
    const step *self = data;
    leave_mark(self->marks, self->node, self->earlier);
    return self->fails;
}

static int pick(program *self, int count)
{
    return (int)(nrand48(self->random) / 16 % count);
}

/* Gives a node that has an event, or none. */
static node_set pick_event(program *self, rondo_event **out_event)
{
    const int node = pick(self, self->model.count + 1);
    *out_event = self->events[node];
    return *out_event ? only(node) : 0;
}

static rondo_status modelled_status(const program *self, int node)
{
    if (model_is_blocked(&self->model, only(node))) {
        return RONDO_NOT_READY;
    }
    if (model_is_skipped(&self->model, node)) {
        return RONDO_ERR_SKIPPED;
    }
    return self->model.failing & only(node) ? RONDO_ERR_TASK_FAILED : RONDO_OK;
}

static void expect(rondo_status wanted, rondo_status got, const char *what, int index)
{
    if (got != wanted) {
        fail_msg("seed %d: %s %d gave %s, not %s", seed_under_test, what, index,
                 rondo_status_name(got), rondo_status_name(wanted));
    }
}

static void submit_random_command(program *self, int queue)
{
    static const command_kind kinds[] = {KERNEL,    KERNEL,     KERNEL,  KERNEL,         HOST_TASK,
                                         HOST_TASK, EMPTY_COPY, BARRIER, PARTIAL_BARRIER};
    const command_kind kind = kinds[pick(self, COUNT_OF(kinds))];
    const node_role role = kind == BARRIER           ? ROLE_BARRIER
                           : kind == PARTIAL_BARRIER ? ROLE_PARTIAL_BARRIER
                                                     : ROLE_COMMAND;
    const bool fails = kind == HOST_TASK && pick(self, 8) == 0;
    rondo_event *list[3];
    const size_t count = pick(self, 2) ? 0 : (size_t)pick(self, COUNT_OF(list)) + 1;
    node_set listed = 0;
    for (size_t i = 0; i < count; i++) {
        listed |= pick_event(self, &list[i]);
    }

    const int node = model_add_command(&self->model, queue, role, listed, fails);
    const node_set earlier = self->model.ancestors[node] & self->marking;
    const rondo_options *options = RONDO_AFTER_N(list, count);
    rondo_event **event = pick(self, 4) ? kept() : NULL;
    rondo_queue *target = self->queues[queue];
    if (kind == KERNEL) {
        assert_ok(rondo_launch(target, &mark, RONDO_RANGE(1),
                               RONDO_ARGS(mark, self->marks, node, earlier), options, event));
    } else if (kind == HOST_TASK) {
        self->steps[node] = (step){self->marks, node, earlier, fails};
        assert_ok(rondo_host_task(target, mark_task, &self->steps[node], options, event));
    } else {
        assert_ok(try_command(kind, target, self->marks, options, event));
    }
    self->marking |= does_work(kind) ? only(node) : 0;
    self->events[node] = event ? *event : NULL;
}

/* Many commands that are alike, and so one node, to spread a program over the runtime's batches. */
static void submit_burst(program *self, int queue)
{
    model_add_command(&self->model, queue, ROLE_COMMAND, 0, false);
    for (int i = 1 + pick(self, BURST); i > 0; i--) {
        assert_ok(try_command(EMPTY_KERNEL, self->queues[queue], self->marks, NULL, NULL));
    }
}

static void set_random_external(program *self, int queue)
{
    if (self->model.queues[queue].in_order) {
        rondo_event *event;
        self->model.queues[queue].external = pick_event(self, &event);
        assert_ok(rondo_queue_set_external_event(self->queues[queue], event));
    }
}

static void signal_random_user_event(program *self)
{
    int node = pick(self, MODEL_NODES);
    while (!(self->model.unsignalled & only(node))) {
        node = (node + 1) % MODEL_NODES;
    }
    self->model.unsignalled &= ~only(node);
    assert_ok(self->model.failing & only(node) ? rondo_user_event_fail(self->events[node], NULL)
                                               : rondo_user_event_complete(self->events[node]));
}

static void check_events(const program *self)
{
    for (int pass = 0; pass < 2; pass++) { /* the blocked ones last, when they have had time */
        for (int node = 0; node < self->model.count; node++) {
            const rondo_status wanted = modelled_status(self, node);
            rondo_event *event = self->events[node];
            if (event && (wanted == RONDO_NOT_READY) == pass) {
                expect(wanted,
                       pass ? rondo_event_status(event) : rondo_event_wait_for(event, PATIENCE_NS),
                       "node", node);
            }
        }
    }
}

/* On an out-of-order queue any error may have come first, so `got` stands if some node has it. */
static rondo_status first_error(const program *self, node_set nodes, bool in_order,
                                rondo_status got)
{
    rondo_status first = RONDO_OK;
    for (int node = self->model.count - 1; node >= 0; node--) {
        const rondo_status status = nodes & only(node) ? modelled_status(self, node) : RONDO_OK;
        if (status != RONDO_OK && (in_order || first == RONDO_OK || status == got)) {
            first = status;
        }
    }
    return first;
}

static void check_queue(program *self, int queue)
{
    model_queue *own = &self->model.queues[queue];
    rondo_queue *target = self->queues[queue];
    if (model_is_blocked(&self->model, own->commands | own->external)) {
        expect(RONDO_ERR_TIMEOUT, rondo_queue_wait_for(target, 0), "waiting on queue", queue);
        expect(RONDO_ERR_INVALID, rondo_queue_clear_error(target), "clearing queue", queue);
        return;
    }
    const rondo_status got = rondo_queue_wait_for(target, PATIENCE_NS);
    const rondo_status error = first_error(self, own->commands, own->in_order, got);
    expect(error ? error : first_error(self, own->external, true, got), got, "waiting on queue",
           queue);
    own->external = 0;
    if (pick(self, 4)) {
        expect(RONDO_OK, rondo_queue_clear_error(target), "clearing queue", queue);
        model_clear_error(&self->model, queue);
    }
}

static void take_random_step(program *self)
{
    const int queue = pick(self, MODEL_QUEUES);
    const int choice = pick(self, 20);
    if (choice < 10) {
        submit_random_command(self, queue);
    } else if (choice < 12) {
        self->events[model_add_user_event(&self->model, pick(self, 8) == 0)] = new_user_event();
    } else if (choice < 14) {
        set_random_external(self, queue);
    } else if (choice < 15) {
        submit_burst(self, queue);
    } else if (choice < 16 && self->model.unsignalled) {
        signal_random_user_event(self);
    } else if (choice < 17) {
        check_events(self);
    } else {
        check_queue(self, queue);
    }
}

static void run_program(int seed)
{
    program self = {.steps = new_host_memory(MODEL_NODES * sizeof(step)),
                    .marks = new_cells(MODEL_NODES),
                    .random = {0x330e, (unsigned short)seed, (unsigned short)(seed * 40503)}};
    seed_under_test = seed;
    for (int queue = 0; queue < MODEL_QUEUES; queue++) {
        const bool in_order = self.model.queues[queue].in_order = pick(&self, 2);
        self.queues[queue] = new_queue_with(in_order ? 0 : RONDO_QUEUE_OUT_OF_ORDER);
    }
    while (self.model.count < MODEL_NODES) {
        take_random_step(&self);
    }
    while (self.model.unsignalled) {
        check_events(&self);
        signal_random_user_event(&self);
    }
    for (int queue = 0; queue < MODEL_QUEUES; queue++) {
        check_queue(&self, queue);
    }
    check_events(&self);
    for (int node = 0; node < MODEL_NODES; node++) {
        const bool runs = self.marking & only(node) && !model_is_skipped(&self.model, node);
        if (self.marks[node] != (runs ? RAN_IN_TURN : NOT_RUN)) {
            fail_msg("seed %d: node %d has mark %d", seed, node, self.marks[node]);
        }
    }
}

CASE(random_programs_are_ordered_and_skipped_as_the_model_says, ONCE)
{
    for (int seed = 0; seed < SEEDS; seed++) {
        run_program(seed);
        fixture_end();
    }
}
