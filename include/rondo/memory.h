/* Memory for kernels, as plain pointers. */
#ifndef RONDO_MEMORY_H
#define RONDO_MEMORY_H

#include <rondo/options.h>
#include <rondo/status.h>

/* Where an allocation lives, and who may access it. */
typedef enum rondo_memory_kind {
    RONDO_MEMORY_DEVICE, /* for kernels, copies and fills only */
    RONDO_MEMORY_HOST,   /* pinned on the host; kernels reach it too */
    RONDO_MEMORY_SHARED, /* moves to whichever side uses it, if the device can do so safely */
} rondo_memory_kind;

/* The least alignment of every allocation, in bytes. */
enum { RONDO_MEMORY_ALIGNMENT = 64 };

/* Gives uninitialised memory, aligned to at least 64 bytes. Zero bytes give NULL and RONDO_OK. If
 * there is no room while freed memory is held back for pending work, this and rondo_queue_malloc
 * wait for that memory, until none has come back for 5 seconds. An OpenCL device with only
 * coarse-grained SVM gives RONDO_ERR_UNSUPPORTED for every kind but RONDO_MEMORY_DEVICE. */
RONDO_API rondo_status rondo_malloc(rondo_device *device, rondo_memory_kind kind, size_t bytes,
                                    void **out_pointer);

/* Like rondo_malloc, with at least `alignment`. Refused unless that is 0 or a power of two. */
RONDO_API rondo_status rondo_aligned_malloc(rondo_device *device, rondo_memory_kind kind,
                                            size_t alignment, size_t bytes, void **out_pointer);

/* An allocation of Rondo's. Where pinned memory stands in for shared memory, `kind` says so. */
typedef struct rondo_allocation {
    void *start;
    size_t bytes;
    rondo_device *device;
    rondo_memory_kind kind;
} rondo_allocation;

/* Whether `pointer` lies in an allocation that has not been freed. `out_allocation` may be NULL,
 * and is all zeros if there is none. Never blocks. */
RONDO_API bool rondo_memory_find(const void *pointer, rondo_allocation *out_allocation);

/* Frees the memory once every command that is pending at the call, on any queue, is complete. It
 * does not wait for them, and with none it frees at once. Freeing NULL does nothing. An unknown,
 * inner or freed pointer is refused, as is another device's, or a graph's. */
RONDO_API rondo_status rondo_free(rondo_device *device, void *pointer);

/* Queue-ordered allocation: a command that gives its pointer at once, for the commands that follow
 * it. The block comes from the device's pool, and is one whose free is complete, or comes
 * before this command by the order of queues and events. RONDO_POOL_LIMIT bounds the idle blocks.
 *
 * A block allocated while recording belongs to the graph, and has the same address at each launch.
 * It lives until no graph, executable or launch uses it, and launches that share it never overlap.
 * It reuses the memory of a block that is large enough and whose free comes before it. */
RONDO_API rondo_status rondo_queue_malloc(rondo_queue *queue, rondo_memory_kind kind, size_t bytes,
                                          void **out_pointer, const rondo_options *options,
                                          rondo_event **out_event);

/* A command that frees `pointer` after every earlier command of the queue and the listed events,
 * even if those failed, and holds back no later command of an out-of-order queue. On a live queue
 * it takes any pointer that rondo_free does. While recording, it takes only that graph's blocks.
 * NULL makes a command that does nothing. */
RONDO_API rondo_status rondo_queue_free(rondo_queue *queue, void *pointer,
                                        const rondo_options *options, rondo_event **out_event);

/* A command that moves shared memory to the queue's device, so that kernels need not fault it in.
 * It changes no value. It only keeps order for any other memory, and where a graph's launch goes to
 * the driver as a whole. Its node counts as a copy. Refused if the range crosses the boundary of an
 * allocation that Rondo made. */
RONDO_API rondo_status rondo_prefetch(rondo_queue *queue, const void *pointer, size_t bytes,
                                      const rondo_options *options, rondo_event **out_event);

/* Flags for rondo_memory_register. */
enum {
    RONDO_REGISTER_READ_ONLY =
        1u << 0, /* no command will write it; needed for a read-only mapping */
};

/* Pins ordinary or mapped host memory, so that the device copies it as fast as RONDO_MEMORY_HOST. A
 * copy or fill must then lie wholly inside the range, or wholly outside. It does not make the
 * memory one that kernels can reach. Refused for an empty range, one that is not all mapped, and
 * one that overlaps an allocation of Rondo's or a registered range. After any failure the memory
 * can still be copied as before. */
RONDO_API rondo_status rondo_memory_register(rondo_device *device, const void *start, size_t bytes,
                                             uint32_t flags);

/* Undoes that. Call it before the memory is freed or unmapped, and only once no pending command and
 * no executable will use the range. The driver may wait for the device. Refused unless `start`
 * begins a range that was registered with `device`. */
RONDO_API rondo_status rondo_memory_unregister(rondo_device *device, const void *start);

/* Gives the pool's idle blocks, and all other freed memory that nothing uses, back to the system.
 * The driver may wait for the device meanwhile. Running out of memory does the same. */
RONDO_API rondo_status rondo_device_trim_pool(rondo_device *device);

#endif
