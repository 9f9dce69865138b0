/* The reports of the checks of kernels. Each prints what was found, records it for the rondo
 * command, and ends the run. In a twin it ends the twin instead. Needs the run token. */
#ifndef RONDO_SIM_KERNEL_REPORT_H
#define RONDO_SIM_KERNEL_REPORT_H

#include "sim/kernel/group.h"

/* These are about an access of the group's running item. The first returns if the sanitizer has
 * been told to report no races, as by `rondo explore --ignore-races`, or to suppress this one. */
void rondo__sim_report_race(const sim_group *group, const sim_item_access *access,
                            const sim_rival *rival);
_Noreturn void rondo__sim_report_out_of_bounds(const sim_group *group,
                                               const sim_item_access *access);
_Noreturn void rondo__sim_report_misaligned(const sim_group *group, const sim_item_access *access);
_Noreturn void rondo__sim_report_freed(const sim_group *group, const sim_item_access *access,
                                       const void *free_site);

/* If the memory is global, this returns and holds its report back until the run ends. A command or
 * a thread that the kernel should have waited for may yet write the bytes. That is a data race,
 * whose report is the better one, since it names the writer too. */
void rondo__sim_report_uninitialised(const sim_group *group, const sim_item_access *access);
bool rondo__sim_report_is_held(void);

/* For the end of a run. Makes the report that was held back, if there is one and the run has no
 * verdict. Otherwise it returns. */
void rondo__sim_report_held(void);

_Noreturn void rondo__sim_report_freed_transfer(const char *noun, const void *site,
                                                uintptr_t address, bool writes,
                                                const void *free_site);

/* See rondo__sim_items_diverge. */
_Noreturn void rondo__sim_report_divergence(const sim_group *group, uint32_t waiting,
                                            const void *barrier, uint32_t other,
                                            const void *its_barrier);

#endif
