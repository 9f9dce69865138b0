/* Plain reads, wrapped like the atomics. They are no scheduling points, except that a long run of
 * them yields: a thread that spins on a volatile flag must let the writer run, so that the
 * sanitizer gets to see the race. */
#include "schedule.h"

/* Some tens of microseconds of computing, against a few for a step. */
enum { READS_PER_YIELD = 10000 };

static inline void count_read(void)
{
    sim_thread *self = rondo__sim_self;
    if (self && ++self->plain_reads == READS_PER_YIELD) {
        rondo__sim_step(SIM_OP_YIELD);
    }
}

#define READ(bytes)                                                                                \
    void __real___tsan_read##bytes(void *address);                                                 \
    void __wrap___tsan_read##bytes(void *address);                                                 \
    void __wrap___tsan_read##bytes(void *address)                                                  \
    {                                                                                              \
        count_read();                                                                              \
        __real___tsan_read##bytes(address);                                                        \
    }

READ(1)
READ(2)
READ(4)
READ(8)
