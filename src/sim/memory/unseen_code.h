/* Probes a failing run for unseen code: code that synchronises threads, but was not built with the
 * sanitizer. Only such code can make a race report or a stale load false.
 *
 * Instrumented code has no atomic instructions, since it calls the sanitizer instead. The probe
 * puts a breakpoint on each one that it finds, and notes whether any is reached while the process
 * has several threads. So a library that has none, such as zlib, does not count. Nor does a test
 * framework that runs only between the tests.
 *
 * On x86 a release and an acquire need no atomic instruction. So as weaker evidence, the probe also
 * watches the uninstrumented functions that store to memory, except those of the system's
 * libraries.
 */
#ifndef RONDO_SIM_UNSEEN_CODE_H
#define RONDO_SIM_UNSEEN_CODE_H

#include <stddef.h>
#include <stdint.h>

/* Called at every step of a run that the command has asked to probe. */
void rondo__sim_unseen_set_breakpoints(void);

/* Takes in the stack of one access of a race, innermost first, up to `count` or a NULL. */
void rondo__sim_unseen_note_access(void *const *addresses, size_t count);

/* Never called. In the executable, the program's own code lies between these two. The sanitizer's
 * may lie before it, and the scheduler's follows. */
void rondo__sim_program_begin(void);
void rondo__sim_program_end(void);

/* In a shared library that has the SYCL layer in it, the library's own code lies between two
 * functions that return this. The layer's follows, and orders nothing that a program may rely on.
 */
#define SIM_LIBRARY_MARK UINT64_C(0x9d6b72616d4f444e)

#endif
