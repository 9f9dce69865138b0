/* Turns addresses into source lines and variable names, through ThreadSanitizer's symbolizer. Only
 * for a thread that is not being scheduled. */
#ifndef RONDO_SIM_SYMBOLIZE_H
#define RONDO_SIM_SYMBOLIZE_H

#include "protocol/records.h"
#include "sim/sched/call_site.h"

#include <stddef.h>

/* Prints the caller's stack without the frames of the scheduler and the sanitizer, and records its
 * top in the control block. In a signal handler, `handler_return` is the handler's return address;
 * otherwise it is NULL. */
void rondo__sim_print_stack(const void *handler_return);

/* Prints a backtrace that was taken earlier, in the same form. */
void rondo__sim_print_backtrace(const sim_backtrace *backtrace);

/* Finds the innermost frame that is outside the system's headers and libraries. The first function
 * considers instrumented code only. The second takes return addresses up to `count` or a NULL. */
void rondo__sim_source_line_of(const sim_backtrace *backtrace, sim_source_line *out_line);
void rondo__sim_find_source_line(void *const *addresses, size_t count, sim_source_line *out_line);

/* The next six take return addresses likewise, and consider instrumented code only. */

/* The owner of that innermost frame. This is cached, and so much faster than finding its line. */
sim_owner rondo__sim_owner_of(void *const *addresses, size_t count);

/* Whether the C++ library has made the access for its own purposes. An operation on the program's
 * std::atomic does not count. */
bool rondo__sim_is_inside_cxx_library(void *const *addresses, size_t count);

/* Likewise for the SYCL layer. An access to the program's data by an atomic_ref or the like does
 * not count. */
bool rondo__sim_is_inside_sycl(void *const *addresses, size_t count);

/* Finds that frame, but passes over the runtime's too unless the story shows them. */
void rondo__sim_find_line_for_story(void *const *addresses, size_t count,
                                    sim_source_line *out_line);

/* The function of the runtime or of SYCL that the program's innermost frame has called, or else
 * "Rondo". */
sim_name rondo__sim_runtime_call(void *const *addresses, size_t count);

/* The program's outermost function, without its scope; or "" if it has none. */
sim_name rondo__sim_outermost_function(void *const *addresses, size_t count);

/* The function whose frame a return address belongs to, whatever has been inlined into it. */
sim_name rondo__sim_function_at(void *address);
bool rondo__sim_is_same_function(void *left, void *right);

/* Names the line that chose the memory order of an atomic operation: the first frame outside the
 * C++ library's atomic headers. `out_depth` is the index of its address in the backtrace. */
sim_owner rondo__sim_name_atomic_user(const sim_backtrace *backtrace, sim_name *out_name,
                                      unsigned *out_depth);

/* The first knows only static variables. In a run that logs a full story, the second also names
 * what lies in the heap or on a stack now. */
sim_object rondo__sim_name_variable(const void *address);
sim_object rondo__sim_name_object(const void *address);

#endif
