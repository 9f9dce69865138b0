#include "ring.h"

#include "support/app.h"

#include <mpi.h>

enum { UPWARD, DOWNWARD };

static int above, below;

ring join_ring(void)
{
    /* Host tasks run on any of Rondo's threads, and their queue keeps them apart. */
    int provided = 0;
    MPI_Init_thread(NULL, NULL, MPI_THREAD_SERIALIZED, &provided);
    if (provided < MPI_THREAD_SERIALIZED) {
        fail("this MPI takes calls only from the main thread");
    }
    int rank = 0;
    int size = 1;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    above = (rank + size - 1) % size;
    below = (rank + 1) % size;
    return (ring){(uint32_t)rank, (uint32_t)size};
}

void leave_ring(void)
{
    MPI_Finalize();
}

void meet_ranks(void)
{
    MPI_Barrier(MPI_COMM_WORLD);
}

int exchange_rows(const float *sent, float *received, uint32_t width)
{
    const int n = (int)width;
    const int error = MPI_Sendrecv(sent, n, MPI_FLOAT, above, UPWARD, received + n, n, MPI_FLOAT,
                                   below, UPWARD, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    return error ? error
                 : MPI_Sendrecv(sent + n, n, MPI_FLOAT, below, DOWNWARD, received, n, MPI_FLOAT,
                                above, DOWNWARD, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
}
