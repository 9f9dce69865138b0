#include "engine.h"

#include "kernels.h"
#include "support/app.h"

#include <rondo/algorithm.h>
#include <stdlib.h>

#define LAUNCH(queue, count, kernel, ...)                                                          \
    must(rondo_launch(queue, &(kernel), RONDO_RANGE(count), RONDO_ARGS(kernel, __VA_ARGS__), NULL, \
                      NULL))

typedef struct state {
    vec *positions;
    motion *motions;
} state;

/* What local and non-local work each have. */
typedef struct locality {
    rondo_queue *queue;
    uint32_t *lists, *counts;
    pull *pulls;
} locality;

/* What the device tells the host, in pinned memory. */
typedef struct report {
    uint64_t border_count;
    uint32_t overflow;
    float energy, longest_travel;
} report;

struct engine {
    uint32_t count;
    box box;
    state now, spare; /* they change places at each search */
    locality local, nonlocal;
    uint32_t *cells, *order, *starts;
    int32_t *border_or_not, *border;
    float *travels, *energies;
    report *report;

    rondo_policy *policy; /* on the local queue */
    rondo_marker *positions_ready, *nonlocal_done;
    rondo_exec *step; /* NULL until it is first recorded */
};

static void submit_step(const engine *e)
{
    const locality local = e->local;
    const locality nonlocal = e->nonlocal;

    must(rondo_mark(local.queue, e->positions_ready, 0, NULL, NULL));

    must(rondo_wait_marker(nonlocal.queue, e->positions_ready, 0, NULL, NULL));
    LAUNCH(nonlocal.queue, e->report->border_count, nonlocal_forces, e->box.side, e->border,
           e->now.positions, nonlocal.lists, nonlocal.counts, nonlocal.pulls);
    must(rondo_mark(nonlocal.queue, e->nonlocal_done, 0, NULL, NULL));

    LAUNCH(local.queue, e->count, local_forces, e->now.positions, local.lists, local.counts,
           local.pulls);
    must(rondo_wait_marker(local.queue, e->nonlocal_done, 0, NULL, NULL));
    LAUNCH(local.queue, e->count, integrate, local.pulls, nonlocal.pulls, e->now.positions,
           e->now.motions, e->travels, e->energies);
}

/* A search moves the atoms to other arrays and changes the size of the border, but a step keeps its
 * shape. So recording it again can update the executable. The non-local queue joins the recording
 * as it waits for the marker. */
static void record_step(engine *e)
{
    rondo_graph *graph = NULL;
    must(rondo_graph_create(rondo_queue_device(e->local.queue), &graph));
    must(rondo_graph_begin_recording(graph, e->local.queue));
    submit_step(e);
    must(rondo_graph_end_recording(graph));
    must(e->step ? rondo_exec_update(e->step, graph) : rondo_graph_finalize(graph, 0, &e->step));
    rondo_graph_release(graph);
}

static uint32_t cell_count(box b)
{
    return b.cells * b.cells * b.cells;
}

static void submit_search(engine *e)
{
    rondo_queue *queue = e->local.queue;
    const uint32_t n = e->count;
    const state old = e->now;
    e->now = e->spare;
    e->spare = old;

    LAUNCH(queue, n, assign_cells, e->box, old.positions, e->cells, e->order);
    must(rondo_sort_pairs(e->policy, e->cells, e->order, e->cells, e->order, n, RONDO_U32,
                          sizeof *e->order, RONDO_ASCENDING, NULL, NULL));
    LAUNCH(queue, n, reorder, e->order, old.positions, old.motions, e->now.positions,
           e->now.motions);
    LAUNCH(queue, cell_count(e->box) + 1, find_starts, n, e->cells, e->starts);
    LAUNCH(queue, n, list_neighbours, e->box, e->now.positions, e->cells, e->starts, e->local.lists,
           e->local.counts, e->nonlocal.lists, e->nonlocal.counts, e->border_or_not,
           &e->report->overflow);
    must(rondo_copy_where(e->policy, e->border, &e->report->border_count, e->border_or_not, n,
                          RONDO_I32, RONDO_GREATER_EQUAL, &(int32_t){0}, NULL, NULL));

    must(rondo_fill(queue, e->nonlocal.pulls, &(float){0}, sizeof(float),
                    n * (sizeof(pull) / sizeof(float)), NULL, NULL));
    must(rondo_fill(queue, e->travels, &(float){0}, sizeof(float), n, NULL, NULL));
}

static void submit_interval(engine *e, method how, uint32_t steps)
{
    if (how == BY_GRAPH) {
        record_step(e);
    }
    for (uint32_t step = 0; step < steps; step++) {
        if (how == BY_GRAPH) {
            must(rondo_exec_launch(e->local.queue, e->step, NULL, NULL));
        } else {
            submit_step(e);
        }
    }
    must(rondo_reduce(e->policy, &e->report->energy, e->energies, e->count, &rondo_sum_f32, NULL,
                      NULL, NULL));
    must(rondo_reduce(e->policy, &e->report->longest_travel, e->travels, e->count, &rondo_max_f32,
                      NULL, NULL, NULL));
}

/* Waits, and fails unless the lists have held every pair within the cutoff. */
static report wait_for_report(const engine *e)
{
    must(rondo_queue_wait(e->local.queue));
    const report r = *e->report;
    if (r.longest_travel > SKIN / 2) {
        fail("an atom moved %.3f between two searches, past half of the skin of %g; search more "
             "often",
             r.longest_travel, SKIN);
    }
    if (r.overflow) {
        fail("an atom has more than %d neighbours", MOST_NEIGHBOURS);
    }
    return r;
}

/* The host waits once for each search, since the steps need the size of the border. */
void simulate(engine *e, method how, uint32_t searches, uint32_t interval, double *out_energies)
{
    submit_search(e);
    wait_for_report(e);
    for (uint32_t i = 0; i < searches; i++) {
        submit_interval(e, how, interval);
        if (i + 1 < searches) {
            submit_search(e);
        }
        out_energies[i] = (double)wait_for_report(e).energy / e->count;
    }
}

static void copy_state(const engine *e, state to, state from)
{
    rondo_queue *queue = e->local.queue;
    must(rondo_copy(queue, to.positions, from.positions, e->count * sizeof(vec), NULL, NULL));
    must(rondo_copy(queue, to.motions, from.motions, e->count * sizeof(motion), NULL, NULL));
    must(rondo_queue_wait(queue));
}

static vec narrow(const double v[3])
{
    return vec_of((float)v[0], (float)v[1], (float)v[2]);
}

void load_atoms(engine *e, const atom *atoms)
{
    const state host = {new_array(e->count, sizeof(vec)), new_array(e->count, sizeof(motion))};
    for (uint32_t i = 0; i < e->count; i++) {
        host.positions[i] = narrow(atoms[i].position);
        host.motions[i] = (motion){narrow(atoms[i].velocity), i};
    }
    copy_state(e, e->now, host);
    *e->report = (report){0};
    free(host.positions);
    free(host.motions);
}

void store_atoms(engine *e, atom *atoms)
{
    const state host = {new_array(e->count, sizeof(vec)), new_array(e->count, sizeof(motion))};
    copy_state(e, host, e->now);
    for (uint32_t i = 0; i < e->count; i++) {
        const vec p = host.positions[i];
        const vec v = host.motions[i].velocity;
        atoms[host.motions[i].id] = (atom){{p.x, p.y, p.z}, {v.x, v.y, v.z}};
    }
    free(host.positions);
    free(host.motions);
}

static state new_state(rondo_device *device, uint32_t count)
{
    return (state){device_array(device, count, sizeof(vec)),
                   device_array(device, count, sizeof(motion))};
}

static locality new_locality(rondo_device *device, uint32_t count, const char *name,
                             uint32_t priority)
{
    return (locality){
        .queue = new_queue(device, name, RONDO_QUEUE_IN_ORDER | priority),
        .lists = device_array(device, count + BLOCK, MOST_NEIGHBOURS * sizeof(uint32_t)),
        .counts = device_array(device, count, sizeof(uint32_t)),
        .pulls = device_array(device, count, sizeof(pull)),
    };
}

engine *new_engine(rondo_device *device, const liquid *l)
{
    const uint32_t n = l->count;
    const box b = {(float)l->side, (uint32_t)(l->side / REACH)};
    engine *e = new_array(1, sizeof *e);
    *e = (engine){
        .count = n,
        .box = b,
        .now = new_state(device, n),
        .spare = new_state(device, n),
        .local = new_locality(device, n, "local", RONDO_QUEUE_LOW_PRIORITY),
        .nonlocal = new_locality(device, n, "non-local", RONDO_QUEUE_HIGH_PRIORITY),
        .cells = device_array(device, n, sizeof(uint32_t)),
        .order = device_array(device, n, sizeof(uint32_t)),
        .starts = device_array(device, cell_count(b) + 1, sizeof(uint32_t)),
        .border_or_not = device_array(device, n, sizeof(int32_t)),
        .border = device_array(device, n, sizeof(int32_t)),
        .travels = device_array(device, n, sizeof(float)),
        .energies = device_array(device, n, sizeof(float)),
        .report = pinned_array(device, 1, sizeof(report)),
    };
    must(rondo_policy_from_queue(e->local.queue, &e->policy));
    must(rondo_marker_create(&e->positions_ready));
    must(rondo_marker_create(&e->nonlocal_done));
    return e;
}

void free_engine(engine *e)
{
    rondo_exec_release(e->step);
    rondo_marker_release(e->positions_ready);
    rondo_marker_release(e->nonlocal_done);
    rondo_policy_release(e->policy);
    rondo_queue_release(e->local.queue);
    rondo_queue_release(e->nonlocal.queue);
    free(e);
}
