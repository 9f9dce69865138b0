#include "solver.h"

#include "kernels.h"
#include "support/app.h"

#define LAUNCH(s, kernel, ...)                                                                     \
    must(rondo_launch((s)->queue, &(kernel), (s)->range, RONDO_ARGS(kernel, __VA_ARGS__), NULL,    \
                      NULL))

static void submit_start(const solver *s, uint32_t *goes_on)
{
    const linear_system *a = &s->system;
    LAUNCH(s, begin, a->rows, a->diagonal, a->b, s->x, s->r, s->p, s->parts);
    LAUNCH(s, set_limit, s->tolerance, s->parts, s->state, goes_on);
}

static rondo_graph *begin_graph(const solver *s)
{
    rondo_graph *graph = NULL;
    must(rondo_graph_create(rondo_queue_device(s->queue), &graph));
    must(rondo_graph_begin_recording(graph, s->queue));
    return graph;
}

static rondo_exec *end_graph(rondo_graph *graph)
{
    rondo_exec *exec = NULL;
    must(rondo_graph_finalize(graph, 0, &exec));
    rondo_graph_release(graph); /* which ends the recording */
    return exec;
}

static rondo_exec *record_iteration(const solver *s, uint32_t *goes_on)
{
    const linear_system *a = &s->system;
    const uint32_t most_iterations = 2 * a->rows; /* in exact arithmetic, half as many would do */
    rondo_graph *graph = begin_graph(s);
    LAUNCH(s, multiply, a->rows, a->row_starts, a->columns, a->values, s->p, s->q, s->parts,
           s->state);
    LAUNCH(s, advance, a->rows, a->diagonal, s->p, s->q, s->x, s->r, s->parts, s->state);
    LAUNCH(s, turn, a->rows, a->diagonal, s->r, s->p, s->parts, s->state, most_iterations, goes_on);
    return end_graph(graph);
}

static rondo_exec *record_whole(const solver *s, uint32_t *goes_on)
{
    rondo_exec *iteration = record_iteration(s, goes_on); /* its last kernel sets *goes_on */
    rondo_graph *graph = begin_graph(s);
    submit_start(s, goes_on);
    must(rondo_while(s->queue, goes_on, iteration, NULL, NULL));
    rondo_exec_release(iteration);
    return end_graph(graph);
}

void solve_in_one_launch(const solver *s)
{
    must(rondo_exec_launch(s->queue, s->whole, NULL, NULL));
    must(rondo_queue_wait(s->queue));
}

/* The best that the host can do: one launch for each iteration, and no copy of the condition. */
void solve_with_waits(const solver *s)
{
    submit_start(s, s->host_goes_on);
    must(rondo_queue_wait(s->queue));
    while (*s->host_goes_on) {
        must(rondo_exec_launch(s->queue, s->iteration, NULL, NULL));
        must(rondo_queue_wait(s->queue));
    }
}

uint32_t read_solution(const solver *s, double *out_x)
{
    progress state;
    must(rondo_copy(s->queue, out_x, s->x, s->system.rows * sizeof *out_x, NULL, NULL));
    must(rondo_copy(s->queue, &state, s->state, sizeof state, NULL, NULL));
    must(rondo_queue_wait(s->queue));
    return state.iterations;
}

static void *upload(rondo_queue *queue, const void *from, size_t count, size_t bytes)
{
    void *to = device_array(rondo_queue_device(queue), count, bytes);
    must(rondo_copy(queue, to, from, count * bytes, NULL, NULL));
    return to;
}

static linear_system upload_system(rondo_queue *queue, const linear_system *from)
{
    const size_t rows = from->rows;
    const size_t entries = from->row_starts[rows];
    return (linear_system){.rows = from->rows,
                           .row_starts =
                               upload(queue, from->row_starts, rows + 1, sizeof *from->row_starts),
                           .columns = upload(queue, from->columns, entries, sizeof *from->columns),
                           .values = upload(queue, from->values, entries, sizeof *from->values),
                           .diagonal = upload(queue, from->diagonal, rows, sizeof *from->diagonal),
                           .b = upload(queue, from->b, rows, sizeof *from->b)};
}

void open_solver(solver *s, rondo_device *device, const linear_system *system, double tolerance,
                 uint32_t group_items)
{
    const size_t rows = system->rows;
    const size_t wanted = (rows - 1) / group_items + 1;
    const size_t groups = wanted < group_items ? wanted : group_items;
    rondo_queue *queue = new_queue(device, "solver", RONDO_QUEUE_IN_ORDER);
    *s = (solver){.queue = queue,
                  .range = RONDO_GROUPED(RONDO_RANGE(groups * group_items), group_items),
                  .tolerance = tolerance,
                  .system = upload_system(queue, system),
                  .x = device_array(device, rows, sizeof *s->x),
                  .r = device_array(device, rows, sizeof *s->r),
                  .p = device_array(device, rows, sizeof *s->p),
                  .q = device_array(device, rows, sizeof *s->q),
                  .parts = device_array(device, 1, sizeof *s->parts),
                  .state = device_array(device, 1, sizeof *s->state),
                  .host_goes_on = pinned_array(device, 1, sizeof *s->host_goes_on)};
    s->whole = record_whole(s, device_array(device, 1, sizeof(uint32_t)));
    s->iteration = record_iteration(s, s->host_goes_on);
    must(rondo_queue_wait(queue));
}

void close_solver(solver *s)
{
    rondo_exec_release(s->whole);
    rondo_exec_release(s->iteration);
    rondo_queue_release(s->queue);
}
