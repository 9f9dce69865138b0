/* Call stacks in source terms. */
#ifndef RONDO_SIM_STACK_H
#define RONDO_SIM_STACK_H

/* Prints the caller's stack, without the frames of the scheduler and the sanitizer. In a signal
 * handler, `handler_return` is the handler's return address; otherwise it is NULL. */
void rondo__sim_print_stack(const void *handler_return);

#endif
