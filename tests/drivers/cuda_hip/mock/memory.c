/* Allocations, peer access, copies and fills. */
#include "library.h"

#include <pthread.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

enum { MEMORY_BYTES = 1 << 30, ALIGNMENT = 256, EVERY_DEVICE = -1 };

typedef struct allocation {
    struct allocation *next;
    void *start;
    size_t bytes;
    int owner;
    bool is_managed;
} allocation;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static allocation *allocations; /* Guard: lock */
static atomic_bool has_access[MAX_DEVICES][MAX_DEVICES];

static int add(allocation model)
{
    allocation *added = malloc(sizeof *added);
    if (!added) {
        crash("out of memory");
    }
    pthread_mutex_lock(&lock);
    *added = model;
    added->next = allocations;
    allocations = added;
    pthread_mutex_unlock(&lock);
    return answer(0);
}

static int allocate(void **pointer, size_t bytes, int owner, bool is_managed)
{
    if (posix_memalign(pointer, ALIGNMENT, bytes) != 0) {
        crash("out of memory");
    }
    return add((allocation){NULL, *pointer, bytes, owner, is_managed});
}

/* Gives the link to the allocation that holds `pointer`, or else the list's last link. */
static allocation **find_locked(const void *pointer)
{
    allocation **link = &allocations;
    while (*link && (uintptr_t)pointer - (uintptr_t)(*link)->start >= (*link)->bytes) {
        link = &(*link)->next;
    }
    return link;
}

static allocation find(const void *pointer)
{
    pthread_mutex_lock(&lock);
    const allocation *found = *find_locked(pointer);
    const allocation copy = found ? *found : (allocation){.owner = EVERY_DEVICE};
    pthread_mutex_unlock(&lock);
    return copy;
}

static void forget(void *pointer)
{
    pthread_mutex_lock(&lock);
    allocation **link = find_locked(pointer);
    allocation *found = *link;
    if (!found || found->start != pointer) {
        crash("a pointer was freed that is not an allocation");
    }
    *link = found->next;
    pthread_mutex_unlock(&lock);
    free(found);
}

static int deallocate(void *pointer)
{
    forget(pointer);
    free(pointer);
    return answer(0);
}

int mock_device_memory(size_t *bytes, int device)
{
    *bytes = MEMORY_BYTES;
    return answer(0);
}

int mock_memory_info(size_t *free_bytes, size_t *all_bytes)
{
    BEGIN_CALL();
    *all_bytes = MEMORY_BYTES;
    *free_bytes = MEMORY_BYTES - (size_t)setting("MOCK_GPU_TAKEN_BYTES", 0);
    return answer(0);
}

int mock_allocate_device(void **pointer, size_t bytes)
{
    BEGIN_UNSAFE_CALL();
    return bytes > MEMORY_BYTES ? answer(RONDO__GPU_OUT_OF_MEMORY)
                                : allocate(pointer, bytes, current_device, false);
}

int mock_allocate_host(void **pointer, size_t bytes, unsigned flags)
{
    BEGIN_UNSAFE_CALL();
    return allocate(pointer, bytes, EVERY_DEVICE, false);
}

int mock_allocate_shared(void **pointer, size_t bytes, unsigned flags)
{
    BEGIN_UNSAFE_CALL();
    mock.managed_allocations++;
    return allocate(pointer, bytes, EVERY_DEVICE, true);
}

int mock_free_device(void *pointer)
{
    BEGIN_UNSAFE_CALL();
    return deallocate(pointer);
}

int mock_free_host(void *pointer)
{
    BEGIN_UNSAFE_CALL();
    return deallocate(pointer);
}

int mock_pin(void *start, size_t bytes, unsigned flags)
{
    BEGIN_UNSAFE_CALL();
    mock.pinned_ranges++;
    mock.pin_flags = (int)flags;
    return add((allocation){NULL, start, bytes, EVERY_DEVICE, false});
}

int mock_unpin(void *start)
{
    BEGIN_UNSAFE_CALL();
    mock.pinned_ranges--;
    forget(start);
    return answer(0);
}

bool is_host_memory(const void *pointer)
{
    const allocation found = find(pointer);
    return found.start && found.owner == EVERY_DEVICE;
}

int mock_prefetch(const void *start, size_t bytes, int device, void *stream)
{
    BEGIN_CALL();
    if (stream_of(stream)->capture) {
        return answer(RONDO__GPU_REFUSED_IN_CAPTURE);
    }
    if (!find(start).is_managed || device != stream_of(stream)->device) {
        return answer(INVALID_VALUE);
    }
    mock.prefetched_bytes += (int)bytes;
    return answer(0);
}

int mock_can_access_peer(int *can_access, int device, int peer)
{
    BEGIN_CALL();
    *can_access = device != peer && setting("MOCK_GPU_PEERS", 1);
    return answer(0);
}

int enable_access_to(int peer)
{
    if (peer == current_device || !setting("MOCK_GPU_PEERS", 1)) {
        return answer(INVALID_VALUE);
    }
    return answer(atomic_exchange(&has_access[current_device][peer], true)
                      ? RONDO__GPU_PEER_ALREADY_ENABLED
                      : 0);
}

/* Whether the stream's device can touch the memory without going through the host. */
static bool touch(const stream_state *stream, const void *pointer)
{
    const int owner = find(pointer).owner;
    if (owner == EVERY_DEVICE || owner == stream->device) {
        return true;
    }
    const bool is_mapped = has_access[stream->device][owner];
    mock.peer_accesses += is_mapped;
    return is_mapped;
}

/* A copy works without peer access, since both vendors then go through the host themselves. */
int enqueue_rows(void *to, size_t to_pitch, const void *from, size_t from_pitch, size_t width_bytes,
                 size_t rows, void *stream)
{
    stream_state *state = stream_of(stream);
    if (state->capture) {
        state->capture->boxes += rows > 1;
        capture_node(state, "copy");
        return answer(0);
    }
    touch(state, to);
    touch(state, from);
    for (size_t row = 0; row < rows; row++) {
        memcpy((char *)to + row * to_pitch, (const char *)from + row * from_pitch, width_bytes);
    }
    return answer(0);
}

static int fill(void *to, const void *word, size_t word_bytes, size_t count, void *stream)
{
    stream_state *state = stream_of(stream);
    if (!touch(state, to)) {
        return answer(INVALID_VALUE);
    }
    if (state->capture) {
        capture_node(state, "fill");
    }
    for (size_t i = 0; !state->capture && i < count; i++) {
        memcpy((char *)to + i * word_bytes, word, word_bytes);
    }
    return answer(0);
}

#define FILL(field, type)                                                                          \
    int mock_##field(void *to, type value, size_t count, void *stream)                             \
    {                                                                                              \
        BEGIN_CALL();                                                                              \
        return fill(to, &value, sizeof value, count, stream);                                      \
    }

FILL(fill_8, unsigned char)
FILL(fill_16, unsigned short)
FILL(fill_32, unsigned)
