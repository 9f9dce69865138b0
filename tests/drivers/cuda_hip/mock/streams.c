/* Streams, events and launches. All work is done by the time that its call returns. */
#include "library.h"

#include <stdint.h>

enum { MAX_STREAMS = 4096, HIP_7_17 = 71700000 };

static stream_state streams[MAX_STREAMS];
static atomic_int stream_count;

/* An event is one of these, for the device on which it was created. */
static char events[MAX_DEVICES];

static bool is_live(const void *handle)
{
    return (uintptr_t)handle - (uintptr_t)streams < sizeof streams &&
           ((const stream_state *)handle)->is_live;
}

stream_state *stream_of(void *handle)
{
    static _Thread_local stream_state legacy;
    if (!handle || (MOCK_IS_CUDA && (uintptr_t)handle == RONDO__GPU_LEGACY_STREAM)) {
        legacy.device = current_device;
        return &legacy;
    }
    if (!is_live(handle)) {
        crash("a handle that is not a live stream was dereferenced");
    }
    return handle;
}

/* HIP takes hipStreamLegacy as valid, and then dereferences it. */
int device_of_stream(void *handle)
{
    return (uintptr_t)handle <= RONDO__GPU_LEGACY_STREAM || is_live(handle)
               ? stream_of(handle)->device
               : -1;
}

int mock_priority_range(int *lowest, int *highest)
{
    BEGIN_CALL();
    *lowest = vendor_version() < HIP_7_17;
    *highest = -*lowest;
    return answer(0);
}

int mock_stream_create(void **stream, unsigned flags, int priority)
{
    BEGIN_CALL();
    const int index = stream_count++;
    if (index >= MAX_STREAMS) {
        crash("too many streams; raise MAX_STREAMS");
    }
    streams[index].device = current_device;
    streams[index].is_live = true;
    *stream = &streams[index];
    return answer(0);
}

int mock_stream_destroy(void *stream)
{
    BEGIN_CALL();
    stream_of(stream)->is_live = false;
    return answer(0);
}

int mock_stream_wait(void *stream, void *event, unsigned flags)
{
    BEGIN_CALL();
    stream_of(stream);
    return answer(0);
}

/* Before version 6.1, HIP's waits ignore the thread's capture mode. */
static int block(void)
{
    if (!MOCK_IS_CUDA && vendor_version() < HIP_6_1 && mock.is_capturing) {
        return answer(RONDO__GPU_REFUSED_IN_CAPTURE);
    }
    mock.unanswered_polls = 0;
    release_destroyed_execs();
    return answer(0);
}

int mock_stream_finish(void *stream)
{
    BEGIN_UNSAFE_CALL();
    stream_of(stream);
    return block();
}

int mock_event_finish(void *event)
{
    BEGIN_UNSAFE_CALL();
    return block();
}

int mock_event_query(void *event)
{
    BEGIN_UNSAFE_CALL();
    int polls = mock.unanswered_polls;
    while (polls > 0 && !atomic_compare_exchange_weak(&mock.unanswered_polls, &polls, polls - 1)) {
    }
    return answer(polls > 0 ? RONDO__GPU_NOT_READY : 0);
}

int mock_event_create(void **event, unsigned flags)
{
    BEGIN_CALL();
    *event = &events[current_device];
    return answer(0);
}

int mock_event_record(void *event, void *stream)
{
    BEGIN_CALL();
    return answer(event == &events[stream_of(stream)->device] ? 0 : INVALID_HANDLE);
}

int mock_event_elapsed(float *ms, void *from, void *to)
{
    BEGIN_CALL();
    *ms = 0;
    return answer(0);
}

TRIVIAL_CALL(event_destroy, (void *event))

int launch_kernel(void *stream, const char *name)
{
    stream_state *state = stream_of(stream);
    if (state->capture) {
        state->capture->kernels++;
        capture_node(state, name);
    } else {
        mock.launches++;
    }
    return answer(0);
}

int mock_launch(void *function, unsigned groups_x, unsigned groups_y, unsigned groups_z,
                unsigned group_x, unsigned group_y, unsigned group_z, unsigned local_bytes,
                void *stream, void **values, void **extra)
{
    BEGIN_CALL();
    if (!MOCK_IS_CUDA && (uint64_t)groups_x * group_x > UINT32_MAX) {
        return answer(INVALID_CONFIGURATION);
    }
    return launch_kernel(stream, "kernel");
}
