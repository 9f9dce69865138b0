/* usage: PROGRAM NAME [fixed]
 * Mistakes with group operations, orders and dynamic local memory, for findings.bats. */
#include "../inspect/must.h"

#include <string.h>

enum { GROUP = 64, ITEMS = 2 * GROUP };

#define MISTAKE(name)                                                                              \
    RONDO_SIZED_KERNEL((GROUP), name, RONDO_VALUE(int, fixed), RONDO_DYNAMIC_LOCAL(int, room),     \
                       RONDO_INOUT(int, cells))

/* Only the leader's copy of `wanted` changes. */
MISTAKE(reduce_for_some)
{
    RONDO_SUB_GROUPS(32);
    bool wanted = fixed;
    RONDO_LEADER {
        wanted = true;
    }
    if (wanted) {
        RONDO_SUB_GROUP_REDUCE(ADD, room[RONDO_LOCAL_INDEX], 1);
    }
}

/* Neither a sub-group's operation nor a loop over lanes waits for another sub-group. */
MISTAKE(other_sub_group)
{
    RONDO_SUB_GROUPS(32);
    RONDO_SUB_GROUP_SCAN(ADD, room[RONDO_LOCAL_INDEX], 1);
    RONDO_FOR_EACH_LANE(i) {
        cells[i] = room[RONDO_LOCAL_INDEX ^ (fixed ? 31 : 32)];
    }
}

/* A scan delivers its results after its last barrier. */
MISTAKE(result_of_scan)
{
    RONDO_SUB_GROUPS(32);
    (void)RONDO_GROUP_SCAN(ADD, room[RONDO_LOCAL_INDEX], 1);
    if (fixed) {
        RONDO_BARRIER();
    }
    const int last = room[GROUP - 1];
    RONDO_LEADER {
        cells[RONDO_GROUP_ID(0)] = last;
    }
}

MISTAKE(relaxed_flag)
{
    RONDO_LEADER {
        if (RONDO_ATOMIC_ADD(&cells[0], 1) == 0) {
            cells[2] = 1;
            RONDO_ATOMIC_STORE_RELEASE(&cells[1], 1);
        } else {
            while (!(fixed ? RONDO_ATOMIC_LOAD_ACQUIRE(&cells[1]) : RONDO_ATOMIC_LOAD(&cells[1]))) {
            }
            cells[3] = cells[2];
        }
    }
}

MISTAKE(past_dynamic_local)
{
    RONDO_FOR_EACH_INDEX(i, GROUP + (size_t)!fixed) {
        room[i] = 0;
    }
}

int main(int argc, char **argv)
{
    const rondo_kernel *kernels[] = {&reduce_for_some, &other_sub_group,    &result_of_scan,
                                     &relaxed_flag,    &past_dynamic_local, NULL};
    const rondo_kernel **named = kernels;
    while (*named && strcmp((*named)->name, argc > 1 ? argv[1] : "") != 0) {
        named++;
    }
    const rondo_kernel *kernel;
    rondo_device *device;
    rondo_queue *queue;
    void *cells;
    MUST(rondo_kernel_with_local(*named, GROUP * sizeof(int), &kernel));
    MUST(rondo_device_select("host:0", &device));
    MUST(rondo_queue_create(device, RONDO_QUEUE_IN_ORDER, &queue));
    MUST(rondo_malloc(device, RONDO_MEMORY_HOST, ITEMS * sizeof(int), &cells));
    memset(cells, 0, ITEMS * sizeof(int));
    MUST(rondo_launch(queue, kernel, RONDO_RANGE(ITEMS),
                      RONDO_ARGS_FOR(kernel, relaxed_flag, argc > 2, cells), NULL, NULL));
    MUST(rondo_queue_wait(queue));
    rondo_queue_release(queue);
    MUST(rondo_free(device, cells));
}
