/* Ends a run in which the thread that holds the baton takes no more steps. */
#ifndef RONDO_SIM_WATCHDOG_H
#define RONDO_SIM_WATCHDOG_H

#include <stdbool.h>
#include <stdint.h>

/* False if its thread could not be created. */
bool rondo__sim_watchdog_start(uint64_t seconds);

#endif
