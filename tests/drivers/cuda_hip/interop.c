/* A program that has its own CUDA code adopts Rondo piece by piece. HIP's NVIDIA platform has the
 * same streams and pointers, so these cases run there too. */
#include "kernels.h"
#include "runtime/conformance/graphs.h"

#include <cublas_v2.h>
#include <cuda.h>
#include <cuda_runtime_api.h>
#include <string.h>

#define assert_cuda(call) assert_int_equal((call), 0)

enum { SIDE = 64, COUNT = SIDE * SIDE, BYTES = COUNT * sizeof(float) };

static void submit_add(rondo_queue *queue, float amount, float *values)
{
    assert_ok(rondo_launch(queue, &add_to_each, RONDO_RANGE(COUNT),
                           RONDO_ARGS(add_to_each, amount, values), NULL, NULL));
}

static void assert_all(const float *values, int wanted)
{
    for (int i = 0; i < COUNT; i++) {
        assert_true(values[i] == (float)wanted);
    }
}

static void assert_works_on(cudaStream_t stream)
{
    static float result[COUNT];
    void *values;
    rondo_queue *queue;
    assert_cuda(cudaMalloc(&values, BYTES));
    assert_ok(rondo_queue_adopt(device, stream, 0, &queue));
    assert_cuda(cudaMemsetAsync(values, 0, BYTES, stream));
    submit_add(queue, 2, values);
    assert_ok(rondo_queue_flush(queue));
    assert_cuda(cudaMemcpyAsync(result, values, BYTES, cudaMemcpyDeviceToHost, stream));
    assert_cuda(cudaStreamSynchronize(stream));
    assert_all(result, 2);

    assert_ok(rondo_fill(queue, values, &(float){5}, sizeof(float), COUNT, NULL, NULL));
    submit_add(queue, 1, values);
    assert_ok(rondo_copy(queue, result, values, BYTES, NULL, NULL));
    assert_drains(RONDO_OK, queue);
    assert_all(result, 6);
    rondo_queue_release(queue);
    assert_cuda(cudaFree(values));
}

CASE(a_queue_adopts_the_runtimes_stream_and_uses_its_pointers, ONCE)
{
    cudaStream_t stream;
    assert_cuda(cudaStreamCreate(&stream));
    assert_works_on(stream);
    assert_cuda(cudaStreamDestroy(stream));
}

CASE(the_default_stream_can_be_adopted_but_not_the_per_thread_one, ONCE)
{
    rondo_queue *queue;
    assert_works_on(NULL);
    assert_works_on(cudaStreamLegacy);
    assert_refused(rondo_queue_adopt(device, cudaStreamPerThread, 0, &queue), "per-thread");
}

CASE(the_runtime_uses_rondos_pointers_and_sees_its_priorities, ONCE)
{
    static float result[COUNT];
    float *values = new_memory(RONDO_MEMORY_DEVICE, BYTES);
    int priorities[2];
    for (int i = 0; i < 2; i++) {
        void *stream;
        const uint32_t flags = i ? RONDO_QUEUE_HIGH_PRIORITY : RONDO_QUEUE_LOW_PRIORITY;
        assert_ok(rondo_queue_native(new_queue_with(RONDO_QUEUE_NATIVE | flags), &stream));
        assert_cuda(cudaStreamGetPriority(stream, &priorities[i]));
    }
    assert_true(priorities[1] < priorities[0]);

    assert_cuda(cudaMemset(values, 0, BYTES));
    assert_cuda(cudaDeviceSynchronize());
    submit_add(new_queue(), 3, values);
    finish();
    assert_cuda(cudaMemcpy(result, values, BYTES, cudaMemcpyDeviceToHost));
    assert_all(result, 3);
}

#define DRIVER_CALL(name, ...)                                                                     \
    do {                                                                                           \
        __typeof__(name) *call;                                                                    \
        assert_cuda(                                                                               \
            cudaGetDriverEntryPointByVersion(#name, (void **)&call, CUDA_VERSION, 0, NULL));       \
        assert_cuda(call(__VA_ARGS__));                                                            \
    } while (0)

CASE(a_context_of_the_callers_own_stays_current, ONCE)
{
    if (strcmp(rondo_device_id(device), "cuda:0") != 0) {
        skip();
    }
    CUcontext own;
    CUcontext current;
    DRIVER_CALL(cuCtxCreate, &own, NULL, 0, 0);
    float *values = new_host_memory(BYTES);
    submit_add(new_queue(), 3, values);
    finish();
    assert_all(values, 3);
    DRIVER_CALL(cuCtxGetCurrent, &current);
    assert_ptr_equal(current, own);
    DRIVER_CALL(cuCtxDestroy, own);
}

typedef struct product {
    cublasHandle_t blas;
    const float *a;
    float *c;
    float factor;
    int *calls;
} product;

static int enqueue_product(void *stream, const void *data)
{
    const product *p = data;
    ++*p->calls;
    return cublasSetStream(p->blas, stream) ||
           cublasSgemm(p->blas, CUBLAS_OP_N, CUBLAS_OP_N, SIDE, SIDE, SIDE, &p->factor, p->a, SIDE,
                       p->a, SIDE, &(float){0}, p->c, SIDE);
}

/* a += 1, and then result = factor * a * a + 1. Gives the product's event. */
static rondo_event *submit_step(rondo_queue *queue, const product *p, uint32_t flags, float *result)
{
    rondo_event **event = kept();
    submit_add(queue, 1, (float *)p->a);
    assert_ok(rondo_native_command(queue, enqueue_product, p, sizeof *p, flags, NULL, event));
    submit_add(queue, 1, p->c);
    assert_ok(rondo_copy(queue, result, p->c, BYTES, NULL, NULL));
    return *event;
}

CASE(cublas_runs_live_and_in_a_graph_that_is_updated, ONCE)
{
    for (uint32_t flags = 0; flags <= RONDO_NATIVE_CAPTURE; flags++) {
        int calls = 0;
        float *a = new_memory(RONDO_MEMORY_DEVICE, BYTES);
        float *result = new_host_memory(BYTES);
        product p = {NULL, a, new_memory(RONDO_MEMORY_DEVICE, BYTES), 1, &calls};
        rondo_queue *queue = new_queue();
        assert_cuda(cublasCreate(&p.blas));
        assert_ok(rondo_fill(queue, a, "", 1, BYTES, NULL, NULL));
        submit_step(queue, &p, flags, result);
        assert_drains(RONDO_OK, queue);
        assert_all(result, SIDE + 1);

        rondo_graph *graph = new_graph();
        rondo_event *node = submit_step(new_chain(graph), &p, flags, result);
        rondo_exec *exec = finalize(graph);
        for (int value = 2; value <= 4; value++) {
            run_exec(exec);
            assert_all(result, SIDE * value * value + 1);
        }
        assert_int_equal(calls, flags ? 2 : 4); /* so the driver's own graph ran */

        p.factor = 2;
        assert_ok(rondo_exec_set_native(exec, node, enqueue_product, &p, sizeof p, flags));
        run_exec(exec);
        assert_all(result, 2 * SIDE * 5 * 5 + 1);
        drop(exec);
        assert_cuda(cublasDestroy(p.blas));
    }
}

typedef struct clearing {
    uint32_t *condition;
    bool waits; /* which no capture allows */
} clearing;

static int enqueue_clearing(void *stream, const void *data)
{
    const clearing *c = data;
    return cudaMemsetAsync(c->condition, 0, sizeof *c->condition, stream) ||
           (c->waits && cudaStreamSynchronize(stream));
}

CASE(a_loop_takes_a_native_command_even_if_that_invalidates_its_capture, ONCE)
{
    for (int waits = 0; waits < 2; waits++) {
        const clearing c = {new_memory(RONDO_MEMORY_DEVICE, sizeof(uint32_t)), waits};
        float *values = new_host_memory(BYTES);
        rondo_graph *body = new_graph();
        rondo_queue *chain = new_chain(body);
        submit_add(chain, 1, values);
        assert_ok(rondo_native_command(chain, enqueue_clearing, &c, sizeof c, RONDO_NATIVE_CAPTURE,
                                       NULL, NULL));
        rondo_graph *graph = new_graph();
        chain = new_chain(graph);
        assert_ok(rondo_fill(chain, c.condition, "\1", 1, sizeof(uint32_t), NULL, NULL));
        assert_ok(rondo_while(chain, c.condition, finalize(body), NULL, NULL));
        run_graph(graph);
        assert_all(values, 1);
    }
}
