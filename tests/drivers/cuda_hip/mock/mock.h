/* A mock of AMD's runtime library, and its twin for NVIDIA's driver. It does copies and fills at
 * once and runs no kernels. It has the vendors' awkward habits, and where they would crash or
 * corrupt memory it aborts with a message. Its settings are variables, each an integer:
 *
 *     MOCK_GPU_VERSION        as the vendor numbers it; 70000000 for HIP and 13000 for CUDA
 *     MOCK_GPU_COUNT          of devices; 1
 *     MOCK_GPU_PEERS          whether the devices can have peer access; 1
 *     MOCK_GPU_CONCURRENT     whether the host may touch managed memory beside a kernel; 1
 *     MOCK_GPU_TAKEN_BYTES    of each device's 1 GiB, that other processes have; 0
 *     MOCK_GPU_SPOILS_BODIES  whether the capture of each conditional's body is invalidated; 0
 *     MOCK_GPU_ARCHITECTURE   CUDA's compute capability; 90
 *     MOCK_GPU_WAITS          whether modules have the mark of kernels that may start early; 1
 *
 * A test steers and watches it through the library's symbol `mock`. */
#ifndef GPU_MOCK_H
#define GPU_MOCK_H

#include <stdatomic.h>
#include <stdbool.h>

#define MOCK_AMD_TARGET "gfx90a:sramecc+:xnack-"

enum { MOCK_SHAPE_BYTES = 256 };

typedef struct mock_state {
    /* Set by the test */
    const char *_Atomic failing_call; /* a field of the tables, whose next call gives `failure` */
    atomic_int failure;
    atomic_int fault;            /* the error after a kernel's fault on device 0, or 0 */
    atomic_bool is_capturing;    /* other code is capturing a stream in the global mode */
    atomic_int unanswered_polls; /* so many more queries find the device still busy */

    /* Set by the mock */
    atomic_bool is_initialised;
    atomic_int capture_violations;
    atomic_int launches, graph_launches;
    atomic_int early_launches; /* programmatic ones, live or captured */
    atomic_int execs_created, kernel_nodes_set, updates_before_upload;
    atomic_bool loaded_waiting_ptx; /* the last module was PTX with a wait that is no comment */
    atomic_int argument_blocks;     /* of device memory, that executable graphs hold */
    atomic_int managed_allocations;
    atomic_int pinned_ranges, pin_flags; /* that are registered now, and of the latest */
    atomic_int prefetched_bytes;
    atomic_int peer_accesses; /* copies and fills that went straight to another device's memory */

    /* The latest executable's nodes, numbered from 1, each with those that it follows, and then the
     * bodies of its conditionals in braces: "kernel kernel<1 while<2 {kernel}". An early kernel is
     * "early". It is cut short if it is long. */
    char shape[MOCK_SHAPE_BYTES];

    /* For the calling thread */
    int (*capture_mode)(void);
} mock_state;

#endif
