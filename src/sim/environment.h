/* The environment, from before libc has set up its own view of it. */
#ifndef RONDO_SIM_ENVIRONMENT_H
#define RONDO_SIM_ENVIRONMENT_H

#include <stdint.h>

/* The value that `name` had when the process started, or NULL. */
char *rondo__sim_setting(const char *name);

/* The same as a number, or `otherwise`. Exits with a message unless it is at least `lowest`. */
uint64_t rondo__sim_number_setting(const char *name, uint64_t lowest, uint64_t otherwise);

#endif
