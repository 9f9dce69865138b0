// The algorithms under std::execution::par, which libstdc++ runs on oneTBB.
#include "../harness.h"
#include "../keys.h"

#include <algorithm>
#include <execution>
#include <numeric>
#include <vector>

#ifndef _PSTL_PAR_BACKEND_TBB
#error "this standard library would run std::execution::par on one thread"
#endif

namespace
{

std::vector<uint32_t> input, output;

void open_keys(const uint32_t *keys, size_t count)
{
    input.assign(keys, keys + count);
    output.assign(count, 0);
}

// std::sort works in place, and the copy that it needs first is not timed.
double run_once(keys_task task)
{
    const auto &par = std::execution::par;
    if (task == KEYS_SORT) {
        output = input;
    }
    const double start_ns = bench_now_ns();
    if (task == KEYS_REDUCE) {
        output[0] = std::reduce(par, input.begin(), input.end());
    } else if (task == KEYS_SCAN) {
        std::inclusive_scan(par, input.begin(), input.end(), output.begin());
    } else {
        std::sort(par, output.begin(), output.end());
    }
    return bench_now_ns() - start_ns;
}

double run_passes(keys_task task, int passes)
{
    double elapsed_ns = 0;
    for (int pass = 0; pass < passes; pass++) {
        elapsed_ns += run_once(task);
    }
    return elapsed_ns;
}

void read_keys(uint32_t *out_keys, size_t count)
{
    std::copy_n(output.begin(), count, out_keys);
}

template <keys_task task> double measure()
{
    const keys_side side = {open_keys, run_passes, read_keys};
    return keys_measure(&side, task, false);
}

} // namespace

int main(int argc, char **argv)
{
    static const bench_workload workloads[] = {
        {"reduce", measure<KEYS_REDUCE>, BENCH_ONCE},
        {"scan", measure<KEYS_SCAN>, BENCH_ONCE},
        {"sort", measure<KEYS_SORT>, BENCH_ONCE},
    };
    const bench_suite suite = {workloads, std::size(workloads), nullptr, nullptr, nullptr};
    return bench_main(argc, argv, &suite);
}
