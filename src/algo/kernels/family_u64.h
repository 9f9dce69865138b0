/* A module of its own, so that a GPU compiles it only for a program that uses it. */
#include "family.h"

RONDO__DEFINE_FAMILY(rondo_u64, uint64_t, INTEGER, 64)
