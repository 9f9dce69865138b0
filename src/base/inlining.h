/* Marks that shape the paths which every command takes. With link-time optimisation they reach
 * across files, so each such path becomes one function while its source stays in small ones. */
#ifndef RONDO_BASE_INLINING_H
#define RONDO_BASE_INLINING_H

/* Inlines all that the function calls, to any depth, except what is out of line. */
#define RONDO__FLATTEN __attribute__((flatten))

/* For a large function that a flattened one calls, but seldom. */
#define RONDO__OUT_OF_LINE __attribute__((noinline))

#endif
