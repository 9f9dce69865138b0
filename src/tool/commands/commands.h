/* The subcommands of rondo. Each returns the exit status. */
#ifndef RONDO_TOOL_COMMANDS_H
#define RONDO_TOOL_COMMANDS_H

#include "tool/cli/arguments.h"

int command_audit(arguments *given);
int command_devices(arguments *given);
int command_explore(arguments *given);
int command_merge(arguments *given);
int command_replay(arguments *given);
int command_shrink(arguments *given);
int command_stress(arguments *given);
int command_test(arguments *given);

/* These pass their words on to another program, so they get all of them as operands. */
int command_bench(arguments *given);
int command_cc(arguments *given);
int command_cxx(arguments *given);
int command_kernels(arguments *given);
int command_sycl(arguments *given);

#endif
