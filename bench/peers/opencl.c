/* The workloads on the OpenCL API, as a careful program would write them: arguments are set once,
 * and no event is asked for that is not used. RONDO_DEVICE=opencl:N counts devices as Rondo does.
 */
#include "../harness.h"
#include "../problems.h"

#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl_ext.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_PLATFORMS = 16, MAX_DEVICES = 32 };

static cl_platform_id platform;
static cl_device_id device;
static cl_context context;
static cl_program program;

typedef struct counted_queue {
    cl_command_queue queue;
    cl_kernel kernel;
    uint64_t *count;
} counted_queue;

static void must(cl_int error)
{
    if (error != CL_SUCCESS) {
        bench_exit(BENCH_EXIT_FAILED, "OpenCL gave error %d", error);
    }
}

static void select_device(const char *selector)
{
    selector = selector ? selector : getenv("RONDO_DEVICE");
    const char *colon = selector ? strchr(selector, ':') : NULL;
    unsigned long number = colon ? strtoul(colon + 1, NULL, 10) : 0;
    cl_platform_id platforms[MAX_PLATFORMS];
    cl_uint count = 0;
    clGetPlatformIDs(MAX_PLATFORMS, platforms, &count);
    for (cl_uint i = 0; i < count && i < MAX_PLATFORMS; i++) {
        cl_device_id devices[MAX_DEVICES];
        cl_uint found = 0;
        clGetDeviceIDs(platforms[i], CL_DEVICE_TYPE_ALL, MAX_DEVICES, devices, &found);
        if (number < found && number < MAX_DEVICES) {
            platform = platforms[i];
            device = devices[number];
            return;
        }
        number -= found;
    }
    bench_exit(BENCH_EXIT_USAGE, "there is no such OpenCL device");
}

static void build_program(void)
{
    const char *source = "kernel void add_one(global ulong *count) { ++*count; }";
    cl_int error;
    context = clCreateContext(NULL, 1, &device, NULL, NULL, &error);
    must(error);
    program = clCreateProgramWithSource(context, 1, &source, NULL, &error);
    must(error);
    must(clBuildProgram(program, 1, &device, "", NULL, NULL));
}

static counted_queue counted_queue_open(void)
{
    if (!program) {
        build_program();
    }
    counted_queue counted;
    cl_int error;
    counted.queue = clCreateCommandQueueWithProperties(context, device, NULL, &error);
    must(error);
    counted.kernel = clCreateKernel(program, "add_one", &error);
    must(error);
    counted.count = clSVMAlloc(context, CL_MEM_READ_WRITE, sizeof *counted.count, 0);
    must(clEnqueueSVMMemcpy(counted.queue, CL_TRUE, counted.count, &(uint64_t){0}, sizeof(uint64_t),
                            0, NULL, NULL));
    must(clSetKernelArgSVMPointer(counted.kernel, 0, counted.count));
    return counted;
}

static void counted_queue_close(const counted_queue *counted, uint64_t expected)
{
    uint64_t count;
    must(clEnqueueSVMMemcpy(counted->queue, CL_TRUE, &count, counted->count, sizeof count, 0, NULL,
                            NULL));
    check_count(count, expected);
    clSVMFree(context, counted->count);
    must(clReleaseKernel(counted->kernel));
    must(clReleaseCommandQueue(counted->queue));
}

static const size_t one[3] = {1, 1, 1};

/* Gives the time of one kernel. */
static double launch_in_batches(int batches, int kernels)
{
    const counted_queue counted = counted_queue_open();
    const double start_ns = bench_now_ns();
    for (int batch = 0; batch < batches; batch++) {
        for (int i = 0; i < kernels; i++) {
            must(clEnqueueNDRangeKernel(counted.queue, counted.kernel, 1, NULL, one, one, 0, NULL,
                                        NULL));
        }
        must(clFinish(counted.queue));
    }
    const double elapsed_ns = bench_now_ns() - start_ns;
    counted_queue_close(&counted, (uint64_t)batches * (uint64_t)kernels);
    return elapsed_ns / batches / kernels;
}

static double chain(void)
{
    return launch_in_batches(1, CHAIN_TASKS);
}

static double roundtrip(void)
{
    return launch_in_batches(ROUNDTRIPS, 1);
}

static void hand_over(cl_command_queue from, cl_command_queue to)
{
    cl_event reached;
    must(clEnqueueBarrierWithWaitList(from, 0, NULL, &reached));
    must(clFlush(from));
    must(clEnqueueBarrierWithWaitList(to, 1, &reached, NULL));
    must(clReleaseEvent(reached));
}

static double barrier_pingpong(void)
{
    const counted_queue first = counted_queue_open();
    const counted_queue second = counted_queue_open();
    const double start_ns = bench_now_ns();
    for (int i = 0; i < BARRIER_ROUNDS; i++) {
        hand_over(first.queue, second.queue);
        hand_over(second.queue, first.queue);
    }
    must(clFinish(first.queue));
    const double elapsed_ns = bench_now_ns() - start_ns;
    counted_queue_close(&first, 0);
    counted_queue_close(&second, 0);
    return elapsed_ns / BARRIER_ROUNDS / BARRIERS_PER_ROUND;
}

static double graph_chain_replay(void)
{
    return launch_in_batches(GRAPH_CHAIN_REPLAYS, GRAPH_CHAIN_NODES);
}

static void (*extension(const char *name))(void)
{
    void *address = clGetExtensionFunctionAddressForPlatform(platform, name);
    if (!address) {
        bench_exit(BENCH_EXIT_FAILED, "the platform has no command buffers");
    }
    void (*function)(void);
    memcpy(&function, &address, sizeof function);
    return function;
}

#define EXTENSION(name) ((name##_fn)extension(#name))

/* The same as graph_chain_replay, to show whether a platform's command buffers are worth using. */
static double command_buffer_replay(void)
{
    const counted_queue counted = counted_queue_open();
    cl_int error;
    cl_command_buffer_khr buffer =
        EXTENSION(clCreateCommandBufferKHR)(1, &counted.queue, NULL, &error);
    must(error);
    for (int i = 0; i < GRAPH_CHAIN_NODES; i++) {
        must(EXTENSION(clCommandNDRangeKernelKHR)(buffer, NULL, NULL, counted.kernel, 1, NULL, one,
                                                  one, 0, NULL, NULL, NULL));
    }
    must(EXTENSION(clFinalizeCommandBufferKHR)(buffer));

    const clEnqueueCommandBufferKHR_fn enqueue = EXTENSION(clEnqueueCommandBufferKHR);
    const double start_ns = bench_now_ns();
    for (int i = 0; i < GRAPH_CHAIN_REPLAYS; i++) {
        must(enqueue(0, NULL, buffer, 0, NULL, NULL));
        must(clFinish(counted.queue));
    }
    const double elapsed_ns = bench_now_ns() - start_ns;
    must(EXTENSION(clReleaseCommandBufferKHR)(buffer));
    counted_queue_close(&counted, (uint64_t)GRAPH_CHAIN_NODES * GRAPH_CHAIN_REPLAYS);
    return elapsed_ns / GRAPH_CHAIN_REPLAYS / GRAPH_CHAIN_NODES;
}

int main(int argc, char **argv)
{
    static const bench_workload workloads[] = {
        {"chain", chain, BENCH_REPEATED},
        {"roundtrip", roundtrip, BENCH_REPEATED},
        {"barrier_pingpong", barrier_pingpong, BENCH_REPEATED},
        {"graph_chain_replay", graph_chain_replay, BENCH_REPEATED},
        {"command_buffer_replay", command_buffer_replay, BENCH_REPEATED},
    };
    const bench_suite suite = {workloads, sizeof workloads / sizeof workloads[0], NULL,
                               select_device, NULL};
    return bench_main(argc, argv, &suite);
}
