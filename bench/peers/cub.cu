// The algorithms in CUB, on the GPU that RONDO_DEVICE names. Its scratch memory is allocated once,
// outside the timing.
#include "../keys.h"
#include "cuda_runtime_peer.h"

#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_reduce.cuh>
#include <cub/device/device_scan.cuh>
#include <iterator>

namespace
{

uint32_t *input, *output;
int key_count;
void *scratch;
size_t scratch_bytes;

void open_keys(const uint32_t *keys, size_t count)
{
    use_named_gpu();
    key_count = static_cast<int>(count);
    must(cudaMalloc(&input, count * sizeof *input));
    must(cudaMalloc(&output, count * sizeof *output));
    must(cudaMemset(output, 0, count * sizeof *output));
    must(cudaMemcpy(input, keys, count * sizeof *input, cudaMemcpyHostToDevice));
}

// With no scratch memory, a call only says how much it needs.
cudaError_t submit(keys_task task)
{
    if (task == KEYS_REDUCE) {
        return cub::DeviceReduce::Sum(scratch, scratch_bytes, input, output, key_count);
    }
    if (task == KEYS_SCAN) {
        return cub::DeviceScan::InclusiveSum(scratch, scratch_bytes, input, output, key_count);
    }
    return cub::DeviceRadixSort::SortKeys(scratch, scratch_bytes, input, output, key_count);
}

double run_passes(keys_task task, int passes)
{
    if (!scratch) {
        must(submit(task));
        must(cudaMalloc(&scratch, scratch_bytes));
    }
    const double start_ns = bench_now_ns();
    for (int pass = 0; pass < passes; pass++) {
        must(submit(task));
    }
    must(cudaDeviceSynchronize());
    return bench_now_ns() - start_ns;
}

void read_keys(uint32_t *out_keys, size_t count)
{
    must(cudaMemcpy(out_keys, output, count * sizeof *output, cudaMemcpyDeviceToHost));
}

template <keys_task task> double measure()
{
    const keys_side side = {open_keys, run_passes, read_keys};
    return keys_measure(&side, task, true);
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
