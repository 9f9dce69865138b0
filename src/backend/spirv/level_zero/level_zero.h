/* Level Zero, through its loader. A driver's devices share a context, and a stream is an immediate
 * command list. It needs API 1.4 at most, and uses what later ones add where the driver has it.
 *
 *     devices.c   finding devices, and errors
 *     memory.c    the three kinds of memory
 *     streams.c   command lists, and appending work to one
 *     fill.c      fills, by a kernel of Rondo's own
 *     events.c    pooled events, and their times
 *     graph.c     graphs, as closed command lists
 *     modules.c   building SPIR-V */
#ifndef RONDO_BACKEND_SPIRV_LEVEL_ZERO_LEVEL_ZERO_H
#define RONDO_BACKEND_SPIRV_LEVEL_ZERO_LEVEL_ZERO_H

#include "backend/spirv/common/common.h"
#include "backend/spirv/level_zero/newer.h"

#include <pthread.h>

/* clang-format off */
#define RONDO__ZE_CALLS(X)                                                                         \
    X(zeDriverGetApiVersion) X(zeDriverGetExtensionProperties)                                     \
    X(zeDeviceGet) X(zeDeviceGetProperties) X(zeDeviceGetComputeProperties)                        \
    X(zeDeviceGetModuleProperties) X(zeDeviceGetCommandQueueGroupProperties)                       \
    X(zeDeviceGetMemoryProperties) X(zeDeviceGetMemoryAccessProperties) X(zeDeviceCanAccessPeer)   \
    X(zeDeviceGetGlobalTimestamps) X(zeContextCreate)                                              \
    X(zeMemAllocDevice) X(zeMemAllocHost) X(zeMemAllocShared) X(zeMemFree)                         \
    X(zeMemGetAllocProperties)                                                                     \
    X(zeCommandQueueCreate) X(zeCommandQueueExecuteCommandLists)                                   \
    X(zeCommandListCreate) X(zeCommandListCreateImmediate) X(zeCommandListClose)                   \
    X(zeCommandListDestroy) X(zeCommandListAppendBarrier) X(zeCommandListAppendWaitOnEvents)       \
    X(zeCommandListAppendMemoryCopy) X(zeCommandListAppendMemoryCopyRegion)                        \
    X(zeCommandListAppendMemoryFill) X(zeCommandListAppendLaunchKernel)                            \
    X(zeCommandListAppendMemoryPrefetch) X(zeDriverGetExtensionFunctionAddress)                    \
    X(zeEventPoolCreate) X(zeEventCreate) X(zeEventHostReset) X(zeEventHostSynchronize)            \
    X(zeEventQueryStatus) X(zeEventQueryKernelTimestamp)                                           \
    X(zeFenceCreate) X(zeFenceHostSynchronize) X(zeFenceReset) X(zeFenceDestroy)                   \
    X(zeModuleCreate) X(zeModuleDestroy) X(zeModuleBuildLogGetString) X(zeModuleBuildLogDestroy)   \
    X(zeKernelCreate) X(zeKernelDestroy) X(zeKernelGetProperties) X(zeKernelSetGroupSize)          \
    X(zeKernelSetArgumentValue) X(zeKernelSetIndirectAccess)
/* clang-format on */

extern struct rondo__ze_calls {
    RONDO__ZE_CALLS(RONDO__CALL_FIELD)

    /* Each deprecated call, and then its successor. Any of these may be NULL. */
    RONDO__CALL_FIELD(zeInit)
    RONDO__CALL_FIELD(zeDriverGet)
    rondo__ze_init_drivers *init_drivers;
    rondo__ze_append_lists_exp *append_lists_exp;
    rondo__ze_append_lists *append_lists;
} rondo__ze;

typedef struct rondo__ze_event {
    struct rondo__ze_event *next; /* among the spare ones */
    ze_event_handle_t native;
} rondo__ze_event;

/* How a graph's closed list gets to the device; see graph.c. */
typedef enum rondo__ze_graph_launch {
    RONDO__ZE_ON_QUEUE,
    RONDO__ZE_APPENDED_BY_EXTENSION,
    RONDO__ZE_APPENDED,
} rondo__ze_graph_launch;

typedef struct rondo__ze_device {
    rondo__stream_device base;
    ze_driver_handle_t driver;
    ze_context_handle_t context;
    ze_device_handle_t native;
    char name[256];
    uint64_t max_allocation_bytes;
    uint32_t group; /* of queues that compute */
    bool uses_shared_memory, shares_concurrently, has_in_order_lists;
    rondo__ze_graph_launch graph_launch;

    rondo__once sought_fill_kernel;
    const rondo__function *fill_kernel; /* NULL if it does not load */

    double tick_ns;
    uint32_t time_bits; /* that the device's clock and its events' stamps both have */
    _Atomic uint64_t clock_offset;

    /* Guard: event_lock */
    rondo__lock event_lock;
    struct rondo__ze_event_pool {
        ze_event_pool_handle_t native;
        uint32_t room;
    } event_pools[2]; /* the latest plain and timed one */
    rondo__ze_event *spare_events;
} rondo__ze_device;

/* A command list: an immediate one, or a graph's while that is being built.
 *
 * A list takes one thread at a time. Its mutex has no rank, since a native command's callback runs
 * under it. It comes after `finishing` and before any ranked lock. */
typedef struct rondo__ze_stream {
    ze_command_list_handle_t list;
    uint32_t flags; /* of its queue */
    bool is_immediate, is_in_order;

    /* Guard: mutex */
    pthread_mutex_t mutex;
    bool is_lent;                          /* the user may have appended anything */
    bool at_barrier;                       /* the next command needs none before it */
    ze_command_queue_handle_t graph_queue; /* NULL until a graph needs it */

    /* Made with the stream, so that waiting for it never runs out of memory. Guard: finishing */
    pthread_mutex_t finishing;
    rondo__ze_event *finished;
    bool finished_is_pending; /* it was recorded, and the wait for it failed */
} rondo__ze_stream;

static inline rondo__ze_device *rondo__ze_of(const rondo_device *device)
{
    return (rondo__ze_device *)device;
}

extern const rondo__driver rondo__ze_driver;
extern const rondo__loader rondo__ze_loader;

/* devices.c */

/* Translates a driver's result into a status, and sets the thread's last error. */
__attribute__((cold)) rondo_status rondo__ze_failure(ze_result_t result);

static inline rondo_status rondo__ze_check(ze_result_t result)
{
    return result ? rondo__ze_failure(result) : RONDO_OK;
}

/* memory.c */

rondo_status rondo__ze_allocate(rondo_device *device, rondo_memory_kind kind, size_t bytes,
                                void **out_pointer);
void rondo__ze_deallocate(rondo_device *device, rondo_memory_kind kind, void *pointer);
rondo_status rondo__ze_pin(rondo_device *device, void *start, size_t bytes, bool is_read_only);
void rondo__ze_unpin(rondo_device *device, void *start);
bool rondo__ze_reaches(const rondo_device *device, const rondo_device *owner,
                       rondo_memory_kind kind);
rondo__pointer_kind rondo__ze_classify(const rondo_device *device, const void *pointer);

/* streams.c */

ze_command_queue_desc_t rondo__ze_queue_of(const rondo__ze_device *self, uint32_t flags);

/* Makes what is appended next follow all that is there. The stream's mutex is held. */
rondo_status rondo__ze_keep_order(rondo__ze_stream *stream);

/* Appends a kernel, a copy that the driver takes as one command, a fill with a pattern of one byte,
 * or a native command. */
rondo_status rondo__ze_append(rondo_device *device, rondo__ze_stream *stream, rondo__kind kind,
                              const rondo__work *work);

/* fill.c: appends any fill. */

rondo_status rondo__ze_fill(rondo_device *device, rondo__ze_stream *stream,
                            const rondo__work *work);

/* events.c. The first gives an untimed event, in any state, and the second takes it back once
 * nothing uses it. The rest are calls of rondo__ze_driver. */

rondo_status rondo__ze_borrow_event(rondo__ze_device *self, rondo__ze_event **out_event);
void rondo__ze_return_event(rondo__ze_device *self, rondo__ze_event *event);

rondo_status rondo__ze_create_event(rondo_device *device, bool timed, void **out_event);
rondo_status rondo__ze_record(rondo_device *device, void *stream, void *event);
rondo_status rondo__ze_wait(rondo_device *device, void *stream, void *event);
rondo_status rondo__ze_query(rondo_device *device, void *event);
rondo_status rondo__ze_finish_event(rondo_device *device, void *event);
rondo_status rondo__ze_finish_stream(rondo_device *device, void *stream);
uint64_t rondo__ze_event_time_ns(rondo_device *device, void *event);

/* graph.c */

rondo_status rondo__ze_create_graph(rondo_device *device, const rondo__graph_node *nodes,
                                    uint32_t count, void **out_graph);
rondo_status rondo__ze_launch_graph(rondo_device *device, void *stream, void *native);
void rondo__ze_destroy_graph(rondo_device *device, void *native);

#endif
