/* `rondo c++` links this into a shared library twice, before and after the library's own objects:
 * see unseen_code.h. */
#include "sim/memory/unseen_code.h"

/* A version script may hide any name, so the function is known by the constant in its code. */
__attribute__((used, retain)) static uint64_t mark(void)
{
    return SIM_LIBRARY_MARK;
}
