/* The driver refuses one call while kernels go out in batches. If a kernel fails for it, then all
 * before that kernel have run and none after it. Either way the next batch has its own arguments.
 */
#include "stress.h"

#include <rondo/virtual.h>

enum { KERNELS = 4 }; /* one batch */

SCENARIO(batch_refused, STRESS_ONCE, "the driver refuses a call in the middle of a batch")
{
    OK(rondo_device_select("virtual:0", &stress_device));
    rondo_queue *queue = stress_queue();
    int *counter = stress_cells(1);
    for (int round = 0; round < stress_size(500, 4); round++) {
        const int first = *counter = round / 2 * KERNELS; /* each set of arguments comes twice */
        rondo_event *start = stress_user_event();
        rondo_event *last;
        for (int i = 0; i < KERNELS; i++) {
            OK(stress_turn(queue, counter, first + i, i ? NULL : RONDO_AFTER(start),
                           i + 1 < KERNELS ? NULL : &last));
        }
        OK(rondo_virtual_inject_fault(stress_device, RONDO_FAULT_REFUSE_CALL,
                                      round > 1 ? (uint64_t)stress_pick(KERNELS + 3) : UINT64_MAX));
        OK(rondo_user_event_complete(start));
        rondo_event_release(start);

        if (stress_finish_event(last) == RONDO_OK) {
            EQUAL(*counter, first + KERNELS);
        } else {
            EXPECT(RONDO_ERR_NO_MEMORY, stress_wait_queue(queue));
            CHECK(*counter >= first && *counter < first + KERNELS);
            OK(rondo_queue_clear_error(queue));
        }
        OK(rondo_virtual_inject_fault(stress_device, RONDO_FAULT_REFUSE_CALL, UINT64_MAX));
    }
    rondo_queue_release(queue);
    stress_free(counter);
}
