/* What every model shares: variants, named faults, and how a run ends.
 *
 * A statement stands for one atomic operation of the C code, with the thread's private work on
 * either side folded into it. Memory is sequentially consistent. */

/* Variant 0 is the real code. Without -DVARIANT it comes from the environment, because compiling a
 * verifier takes longer than rejecting a variant does. */
#ifdef VARIANT
#define variant VARIANT
#define choose_variant() skip
#else
byte variant;
#define choose_variant() c_code { now.variant = (uchar)atoi(getenv("VARIANT")); }
#endif

#define BROKEN(which) (variant == which)

/* A fault is a variable that stays 0, so that Spin's message names it. */
#define FAULT hidden byte
#define FORBID(fault, condition) assert(fault || !(condition))

/* A model that never got here would pass for nothing, so one variant must fail here. */
FAULT reachable;
#define WITNESS(which) FORBID(reachable, variant == which)

byte unfinished; /* threads of the program */

/* Every run is finite, so progress is that there is no cycle at all, even with unfair scheduling.
 * The label makes any cycle an acceptance cycle. A search for those ignores invalid end states, so
 * a deadlock is asserted. */
FAULT deadlock;
#define await_the_end() accept_any_cycle: timeout; FORBID(deadlock, unfinished != 0)
