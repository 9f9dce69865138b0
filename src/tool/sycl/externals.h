/* SYCL_EXTERNAL functions, by which a kernel calls into another file.
 *
 * Most files get their images as they are compiled, and then any linker will do. A file whose
 * kernels need others, and a file that defines such functions, put their IR in a section of their
 * object. The host's linker thus chooses among the members of archives. `rondo sycl` then reads the
 * section of the linked file, builds the missing images, and links again. */
#ifndef RONDO_TOOL_SYCL_EXTERNALS_H
#define RONDO_TOOL_SYCL_EXTERNALS_H

#include "tool/sycl/embed.h"

/* Whether the kernels in the IR reach a function that another file must define. */
bool externals_are_needed(const char *ir);

/* Embeds the SYCL_EXTERNAL functions that the IR defines, if it has any. */
void externals_offer(embedding *into, const char *source, const char *form, const char *ir);

/* Embeds the kernels in the IR, for the link to build them into the set named `symbol`. */
void externals_defer(embedding *into, const char *source, const char *form, const char *ir,
                     const char *symbol);

/* Whether the linked file has kernels whose images were deferred. */
bool externals_are_deferred_in(const char *linked);

/* Builds those images, and gives the path of an object with them. `inputs` has a line for each file
 * that the linker read, among which shared libraries may define functions too. */
char *externals_link(const char *linked, char *inputs);

#endif
