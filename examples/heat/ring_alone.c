/* One rank, which is its own neighbour. This runs under the scheduler and the sanitizers, where MPI
 * does not. */
#include "ring.h"

#include <string.h>

ring join_ring(void)
{
    return (ring){0, 1};
}

void leave_ring(void)
{
}

void meet_ranks(void)
{
}

int exchange_rows(const float *sent, float *received, uint32_t width)
{
    memcpy(received + width, sent, width * sizeof *sent);
    memcpy(received, sent + width, width * sizeof *sent);
    return 0;
}
