/* The library's half of the type checks in rondo/algorithm/typed.h. */
#ifndef RONDO_ALGO_MISMATCH_H
#define RONDO_ALGO_MISMATCH_H

#include <rondo/status.h>

/* Refuses `call` if a check of its arguments left a note on this thread, and clears the note. */
rondo_status rondo__refuse_noted_mismatch(const char *call);

#endif
