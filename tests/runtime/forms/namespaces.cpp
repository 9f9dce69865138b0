// usage: PROGRAM DEVICE
// Launches a kernel of namespaces.hpp by its qualified name.
#include "namespaces.hpp"
#include "../inspect/must.h"

int main(int argc, char **argv)
{
    rondo_device *device;
    rondo_queue *queue;
    void *memory;
    REQUIRE(argc == 2);
    MUST(rondo_device_select(argv[1], &device));
    MUST(rondo_queue_create(device, RONDO_QUEUE_IN_ORDER, &queue));
    MUST(rondo_malloc(device, RONDO_MEMORY_HOST, 4 * sizeof(int), &memory));
    int *values = static_cast<int *>(memory);
    for (int i = 0; i < 4; i++) {
        values[i] = i + 1;
    }
    MUST(rondo_launch(queue, &ops::squared_length, RONDO_RANGE(4),
                      RONDO_ARGS(ops::squared_length, values), nullptr, nullptr));
    MUST(rondo_queue_wait(queue));
    REQUIRE(values[0] == 1 + 4 + 9 + 16);
}
