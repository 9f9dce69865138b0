/* Reads of local or global memory that nothing has written.
 *
 * A correct kernel may make such a read and then ignore the value. So the read is reported only if
 * it changes the result, which differential execution decides. The process forks two *twins*. Each
 * runs the rest of the work-group alone, one with the memory's filling and one with zeros wherever
 * this site reads unwritten bytes. If they leave different values in global memory, or only one of
 * them faults, the result depends on the read. As for Valgrind and MemorySanitizer, copying
 * unwritten global memory is no use of it. Needs the run token. */
#ifndef RONDO_SIM_KERNEL_UNINITIALISED_H
#define RONDO_SIM_KERNEL_UNINITIALISED_H

#include "sim/kernel/group.h"

/* For a read of bytes that are all unwritten. It returns in the twins too. */
void rondo__sim_read_uninitialised(sim_group *group, const sim_item_access *access);

/* In a twin, the thread is not scheduled and the sanitizer sees none of an item's plain accesses.
 */
bool rondo__sim_is_twin(void);

typedef enum sim_twin_ending {
    SIM_TWIN_UNDECIDED, /* it has met a race, which is the better report; or it was killed */
    SIM_TWIN_FINISHED,
    SIM_TWIN_FAULTED,
} sim_twin_ending;

_Noreturn void rondo__sim_twin_end(sim_twin_ending ending, const sim_group *group);

#endif
