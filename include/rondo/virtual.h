/* The virtual device, "virtual:0" and "virtual:1": a GPU in software, for testing programs on
 * machines that have none. It finishes work in any legal order, and is as strict as a real one:
 *
 *   - host code that touches its RONDO_MEMORY_DEVICE memory is reported, and crashes;
 *   - a kernel that is given a pointer to ordinary host memory loses the device. */
#ifndef RONDO_VIRTUAL_H
#define RONDO_VIRTUAL_H

#include <rondo/status.h>

typedef enum rondo_fault {
    /* The device is lost as a kernel, copy or fill is about to run. Every pending command then
     * fails with RONDO_ERR_DEVICE, or is skipped, and so does every later one. */
    RONDO_FAULT_LOSE_DEVICE,

    /* One call that gives the driver something to do or make fails with RONDO_ERR_NO_MEMORY. */
    RONDO_FAULT_REFUSE_CALL,
} rondo_fault;

/* Makes the fault happen once, after `countdown` more chances for it have passed. It replaces an
 * earlier one of that kind. Gives RONDO_ERR_UNSUPPORTED on any other device. */
RONDO_API rondo_status rondo_virtual_inject_fault(rondo_device *device, rondo_fault fault,
                                                  uint64_t countdown);

/* The virtual device's "vendor API", for testing code that uses native.h: puts a call of
 * `work(data)` on one of its streams. The call may touch device memory, and must not block. */
RONDO_API rondo_status rondo_virtual_enqueue(void *stream, void (*work)(void *data), void *data);

#endif
