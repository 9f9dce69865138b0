/* The workloads on OpenMP: tasks with `depend` clauses, and a parallel loop. Dependencies hold only
 * among the tasks that one thread makes, and there are no events and no graphs. */
#include "../harness.h"
#include "../problems.h"
#include "../rows.h"

#include <stdlib.h>

static double count_in_tasks(uint64_t tasks, bool wait_for_each)
{
    _Alignas(64) uint64_t count = 0;
    const double start_ns = bench_now_ns();
#pragma omp parallel
#pragma omp single
    for (uint64_t i = 0; i < tasks; i++) {
#pragma omp task depend(inout : count)
        count++;
        if (wait_for_each) {
#pragma omp taskwait
        }
    }
    const double elapsed_ns = bench_now_ns() - start_ns;
    check_count(count, tasks);
    return elapsed_ns / (double)tasks;
}

static double chain(void)
{
    return count_in_tasks(CHAIN_TASKS, false);
}

static double roundtrip(void)
{
    return count_in_tasks(ROUNDTRIPS, true);
}

static double wavefront(void)
{
    uint32_t grid[GRID_WORDS];
    grid_start(grid);
    const double start_ns = bench_now_ns();
#pragma omp parallel
#pragma omp single
    for (size_t i = 0; i < GRID_CELLS; i++) {
        uint32_t *cell = grid_cell(grid, i / GRID_SIDE, i % GRID_SIDE);
#pragma omp task depend(in : cell[-1], cell[-GRID_STRIDE]) depend(inout : cell[0])
        grid_step(cell);
    }
    const double elapsed_ns = bench_now_ns() - start_ns;
    grid_check(grid, 1);
    return elapsed_ns / GRID_CELLS;
}

static void scale_add(float *restrict a, const float *restrict b, const float *restrict c)
{
#pragma omp parallel for simd schedule(static)
    for (size_t i = 0; i < TRIAD_FLOATS; i++) {
        a[i] = b[i] + TRIAD_SCALE * c[i];
    }
}

static double triad(void)
{
    float *a = triad_array();
    float *b = triad_array();
    float *c = triad_array();
#pragma omp parallel for schedule(static)
    for (size_t i = 0; i < TRIAD_FLOATS; i++) {
        b[i] = TRIAD_B(i);
        c[i] = TRIAD_C(i);
    }
    scale_add(a, b, c);

    const double start_ns = bench_now_ns();
    for (int pass = 0; pass < TRIAD_PASSES; pass++) {
        scale_add(a, b, c);
    }
    const double elapsed_ns = bench_now_ns() - start_ns;

    triad_check(a);
    free(a);
    free(b);
    free(c);
    return triad_gb_per_second(elapsed_ns);
}

static uint32_t sum(const uint32_t *values)
{
    uint32_t total = 0;
#pragma omp parallel for simd schedule(static) reduction(+ : total)
    for (size_t i = 0; i < TRIAD_FLOATS; i++) {
        total += values[i];
    }
    return total;
}

static double reduction(void)
{
    uint32_t *values = (void *)triad_array();
#pragma omp parallel for schedule(static)
    for (size_t i = 0; i < TRIAD_FLOATS; i++) {
        values[i] = 1;
    }
    uint64_t total = sum(values);

    const double start_ns = bench_now_ns();
    for (int pass = 0; pass < TRIAD_PASSES; pass++) {
        total += sum(values);
    }
    const double elapsed_ns = bench_now_ns() - start_ns;

    check_count(total, (uint64_t)TRIAD_FLOATS * (TRIAD_PASSES + 1));
    free(values);
    return (double)TRIAD_PASSES * TRIAD_FLOATS * sizeof(uint32_t) / elapsed_ns;
}

static void normalise_rows(const float *restrict gain, const float *restrict x, float *restrict y)
{
#pragma omp parallel for schedule(static)
    for (size_t first = 0; first < ROWS_FLOATS; first += ROW_FLOATS) {
        float squares = 0;
#pragma omp simd reduction(+ : squares)
        for (size_t i = 0; i < ROW_FLOATS; i++) {
            squares += x[first + i] * x[first + i];
        }
        const float scale = 1 / sqrtf(squares / ROW_FLOATS + ROWS_EPSILON);
        for (size_t i = 0; i < ROW_FLOATS; i++) {
            y[first + i] = x[first + i] * scale * gain[i];
        }
    }
}

static double rms_norm(void)
{
    float *x = rows_input();
    float *y = rows_input();
    normalise_rows(x, x, y);

    const double start_ns = bench_now_ns();
    for (int pass = 0; pass < ROWS_PASSES; pass++) {
        normalise_rows(x, x, y);
    }
    const double elapsed_ns = bench_now_ns() - start_ns;

    rows_check(x, y);
    free(x);
    free(y);
    return elapsed_ns / ROWS_PASSES / ROWS_FLOATS;
}

static void first_task(void)
{
    count_in_tasks(1, false);
    bench_started();
}

int main(int argc, char **argv)
{
    static const bench_workload workloads[] = {
        {"chain", chain, BENCH_REPEATED},
        {"roundtrip", roundtrip, BENCH_REPEATED},
        {"wavefront", wavefront, BENCH_REPEATED},
        {"triad_GBps", triad, BENCH_REPEATED},
        {"triad_nd_range_GBps", triad, BENCH_REPEATED},
        {"reduction_GBps", reduction, BENCH_REPEATED},
        {"rms_norm", rms_norm, BENCH_REPEATED},
        {"startup_ms", bench_startup_ms, BENCH_REPEATED},
        {"startup_KiB", bench_startup_kib, BENCH_REPEATED},
    };
    const bench_suite suite = {workloads, sizeof workloads / sizeof workloads[0], first_task, NULL,
                               NULL};
    return bench_main(argc, argv, &suite);
}
