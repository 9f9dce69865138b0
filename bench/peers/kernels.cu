// The kernels of sycl_features.cpp, in CUDA.
#include "../problems.h"
#include "cuda_runtime_peer.h"

#include <cub/block/block_reduce.cuh>
#include <iterator>
#include <vector>

namespace
{

constexpr int group_items = 256, tile = 16;

// Runs `launch` once to warm up, and then gives the time of `passes` more.
template <typename Launch> double time_ns(int passes, Launch launch)
{
    launch();
    must(cudaDeviceSynchronize());
    const double start_ns = bench_now_ns();
    for (int pass = 0; pass < passes; pass++) {
        launch();
    }
    must(cudaDeviceSynchronize());
    return bench_now_ns() - start_ns;
}

template <typename T> class on_gpu
{
  public:
    explicit on_gpu(const std::vector<T> &values) : count(values.size())
    {
        must(cudaMalloc(&start, count * sizeof(T)));
        must(cudaMemcpy(start, values.data(), count * sizeof(T), cudaMemcpyHostToDevice));
    }
    on_gpu(const on_gpu &) = delete;
    ~on_gpu()
    {
        cudaFree(start);
    }

    std::vector<T> read() const
    {
        std::vector<T> values(count);
        must(cudaMemcpy(values.data(), start, count * sizeof(T), cudaMemcpyDeviceToHost));
        return values;
    }

    T *start;
    size_t count;
};

__global__ void scale_add(float *a, const float *b, const float *c)
{
    const size_t i = size_t{blockIdx.x} * blockDim.x + threadIdx.x;
    a[i] = b[i] + float{TRIAD_SCALE} * c[i];
}

double triad()
{
    std::vector<float> b(TRIAD_FLOATS), c(TRIAD_FLOATS);
    for (size_t i = 0; i < TRIAD_FLOATS; i++) {
        b[i] = TRIAD_B(i);
        c[i] = TRIAD_C(i);
    }
    const on_gpu<float> sum(b), left(b), right(c);
    const double elapsed_ns = time_ns(TRIAD_PASSES, [&] {
        scale_add<<<TRIAD_FLOATS / group_items, group_items>>>(sum.start, left.start, right.start);
    });
    triad_check(sum.read().data());
    return triad_gb_per_second(elapsed_ns);
}

__global__ void add_up(const uint32_t *values, size_t count, uint32_t *total)
{
    uint32_t sum = 0;
    for (size_t i = size_t{blockIdx.x} * blockDim.x + threadIdx.x; i < count;
         i += size_t{gridDim.x} * blockDim.x) {
        sum += values[i];
    }
    sum = cub::BlockReduce<uint32_t, group_items>().Sum(sum);
    if (threadIdx.x == 0) {
        atomicAdd(total, sum);
    }
}

double reduction()
{
    constexpr size_t count = TRIAD_FLOATS;
    int device, units;
    must(cudaGetDevice(&device));
    must(cudaDeviceGetAttribute(&units, cudaDevAttrMultiProcessorCount, device));
    const on_gpu values(std::vector<uint32_t>(count, 1)), total(std::vector<uint32_t>(1, 0));
    const double elapsed_ns = time_ns(TRIAD_PASSES, [&] {
        add_up<<<8 * units, group_items>>>(values.start, count, total.start);
    });
    check_count(total.read()[0], count * (TRIAD_PASSES + 1));
    return TRIAD_PASSES * count * sizeof(uint32_t) / elapsed_ns;
}

__global__ void square_of(const float *input, float *square)
{
    constexpr size_t side = GPU_MATRIX_SIDE;
    __shared__ float left[tile][tile], right[tile][tile];
    const size_t y = threadIdx.y, x = threadIdx.x;
    const size_t row = blockIdx.y * tile + y, column = blockIdx.x * tile + x;
    float sum = 0;
    for (size_t start = 0; start < side; start += tile) {
        left[y][x] = input[row * side + start + x];
        right[y][x] = input[(start + y) * side + column];
        __syncthreads();
        for (size_t k = 0; k < tile; k++) {
            sum += left[y][k] * right[k][x];
        }
        __syncthreads();
    }
    square[row * side + column] = sum;
}

double tiled_matmul()
{
    constexpr size_t side = GPU_MATRIX_SIDE;
    const std::vector<float> twos(side * side, 2);
    const on_gpu input(twos), square(twos);
    const double elapsed_ns = time_ns(1, [&] {
        square_of<<<dim3(side / tile, side / tile), dim3(tile, tile)>>>(input.start, square.start);
    });
    check_count(static_cast<uint64_t>(square.read().back()), 4 * side);
    return elapsed_ns / (side * side * side);
}

// The GPU is opened by a workload, so that listing them needs none.
template <double (&Workload)()> double on_named_gpu()
{
    use_named_gpu();
    return Workload();
}

} // namespace

int main(int argc, char **argv)
{
    const bench_workload workloads[] = {
        {"triad_nd_range_GBps", on_named_gpu<triad>, BENCH_REPEATED},
        {"reduction_GBps", on_named_gpu<reduction>, BENCH_REPEATED},
        {"tiled_matmul", on_named_gpu<tiled_matmul>, BENCH_REPEATED},
    };
    const bench_suite suite = {workloads, std::size(workloads), nullptr, nullptr, nullptr};
    return bench_main(argc, argv, &suite);
}
