// The decoder's matrix-vector product, as nvcc compiles it from the dialect and as written in CUDA.
// Both run in CUDA's own graphs with programmatic dependent launch, which needs sm_90, so the
// figures compare the kernels alone. They are in nanoseconds a product.
#include "../../examples/decoder/kernels.h"
#include "../harness.h"

#include <cuda_fp16.h>
#include <iterator>
#include <random>
#include <vector>

namespace
{

// As in the dialect, only a launch of so few groups starts early.
constexpr unsigned most_early_groups = 1024;

__global__ __launch_bounds__(GROUP) void multiply_by_hand(uint32_t length,
                                                          const uint4 *__restrict__ blocks,
                                                          const __half *__restrict__ scales,
                                                          const float4 *__restrict__ x, bool adds,
                                                          float *__restrict__ y)
{
    const uint32_t row = blockIdx.y * (GROUP / LANES) + threadIdx.y;
    blocks += size_t{row} * length;
    scales += size_t{row} * length;
    if (gridDim.y <= most_early_groups) {
        cudaGridDependencySynchronize();
        cudaTriggerProgrammaticLaunchCompletion();
    }
    float sum = 0;
    for (uint32_t i = threadIdx.x; i < length; i += LANES) {
        const uint4 packed = blocks[i];
        const float scale = __half2float(scales[i]);
#pragma unroll
        for (int k = 0; k < 8; k++) {
            const auto weight = [=](uint32_t word) {
                return fmaf(static_cast<float>(static_cast<int>(word >> 4 * k & 15)), scale,
                            -8 * scale);
            };
            const float4 part = x[k * length + i];
            sum = fmaf(weight(packed.x), part.x, sum);
            sum = fmaf(weight(packed.y), part.y, sum);
            sum = fmaf(weight(packed.z), part.z, sum);
            sum = fmaf(weight(packed.w), part.w, sum);
        }
    }
    for (int step = LANES / 2; step > 0; step /= 2) {
        sum += __shfl_xor_sync(~0U, sum, step);
    }
    if (threadIdx.x == 0) {
        y[row] = (adds ? y[row] : 0) + sum;
    }
}

void must(cudaError_t error)
{
    if (error != cudaSuccess) {
        bench_exit(BENCH_EXIT_FAILED, "%s", cudaGetErrorString(error));
    }
}

// Together the copies of a large matrix are several times the size of the GPU's cache.
constexpr size_t copies = 16, launches = 20 * copies;

template <typename T> T *upload(const std::vector<T> &values, size_t times)
{
    T *memory;
    must(cudaMalloc(&memory, times * values.size() * sizeof(T)));
    for (size_t i = 0; i < times; i++) {
        must(cudaMemcpy(memory + i * values.size(), values.data(), values.size() * sizeof(T),
                        cudaMemcpyHostToDevice));
    }
    return memory;
}

struct problem {
    uint32_t rows, length;
    std::vector<float> expected;
    block *blocks;
    __half *scales;
    float *x, *y;
};

// The values are small integers, so that sums are exact in any order.
problem make_problem(uint32_t rows, uint32_t columns)
{
    std::mt19937 random;
    const uint32_t length = columns / BLOCK;
    std::vector<block> blocks(size_t{rows} * length);
    std::vector<__half> scales(blocks.size());
    std::vector<float> x(columns), expected(rows);
    for (float &value : x) {
        value = static_cast<float>(random() % 9) - 4;
    }
    for (size_t i = 0; i < blocks.size(); i++) {
        const float scale = static_cast<float>(random() % 7) - 3;
        scales[i] = scale;
        for (uint32_t &word : blocks[i].words) {
            word = random();
        }
        for (int k = 0; k < BLOCK; k++) {
            const float number = static_cast<float>(blocks[i].words[k % 4] >> k / 4 * 4 & 15);
            expected[i / length] +=
                scale * (number - 8) * x[4 * (k / 4 * length + i % length) + k % 4];
        }
    }
    return {rows,
            length,
            expected,
            upload(blocks, copies),
            upload(scales, copies),
            upload(x, 1),
            upload(std::vector<float>(rows), 1)};
}

void launch(const problem &p, bool by_hand, size_t copy)
{
    cudaLaunchAttribute early{cudaLaunchAttributeProgrammaticStreamSerialization};
    const dim3 group(LANES, GROUP / LANES), groups(1, p.rows / group.y);
    early.val.programmaticStreamSerializationAllowed = groups.y <= most_early_groups;
    const cudaLaunchConfig_t how{groups, group, 0, cudaStreamPerThread, &early, 1};
    block *blocks = p.blocks + copy * p.rows * p.length;
    __half *scales = p.scales + copy * p.rows * p.length;
    if (by_hand) {
        must(cudaLaunchKernelEx(&how, multiply_by_hand, p.length, reinterpret_cast<uint4 *>(blocks),
                                scales, reinterpret_cast<float4 *>(p.x), false, p.y));
    } else {
        must(cudaLaunchKernelEx(&how, multiply__rondo, rondo__sizes{LANES, p.rows, 1}, p.length,
                                blocks, reinterpret_cast<rondo_half *>(scales),
                                reinterpret_cast<quad *>(p.x), REPLACE, p.y));
    }
}

cudaGraphExec_t record(const problem &p, bool by_hand)
{
    cudaGraph_t graph;
    cudaGraphExec_t exec;
    must(cudaStreamBeginCapture(cudaStreamPerThread, cudaStreamCaptureModeGlobal));
    for (size_t i = 0; i < launches; i++) {
        launch(p, by_hand, i % copies);
    }
    must(cudaStreamEndCapture(cudaStreamPerThread, &graph));
    must(cudaGraphInstantiate(&exec, graph));
    return exec;
}

// A workload has a process to itself, and sets up once.
template <uint32_t rows, uint32_t columns, bool by_hand> double matvec()
{
    static const problem p = make_problem(rows, columns);
    static const cudaGraphExec_t exec = record(p, by_hand);
    const double start_ns = bench_now_ns();
    must(cudaGraphLaunch(exec, cudaStreamPerThread));
    must(cudaStreamSynchronize(cudaStreamPerThread));
    const double elapsed_ns = bench_now_ns() - start_ns;

    std::vector<float> y(rows);
    must(cudaMemcpy(y.data(), p.y, rows * sizeof(float), cudaMemcpyDeviceToHost));
    if (y != p.expected) {
        bench_exit(BENCH_EXIT_FAILED, "the product differs from a plain loop's");
    }
    return elapsed_ns / launches;
}

} // namespace

// The small matrix is the largest in a layer of the decoder as it runs by default, and the large
// one is the same at a width of 4,096.
int main(int argc, char **argv)
{
    static const bench_workload workloads[] = {
        {"matvec_small", matvec<1536, 256, false>, BENCH_REPEATED},
        {"raw_matvec_small", matvec<1536, 256, true>, BENCH_REPEATED},
        {"matvec_large", matvec<24576, 4096, false>, BENCH_REPEATED},
        {"raw_matvec_large", matvec<24576, 4096, true>, BENCH_REPEATED},
    };
    const bench_suite suite = {workloads, std::size(workloads), nullptr, nullptr, nullptr};
    return bench_main(argc, argv, &suite);
}
