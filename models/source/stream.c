/* What src/backend/stream shares without its lock, over a driver that keeps one plain word. */
#include "model.h"

#include "backend/stream/segment.c" /* NOLINT(bugprone-suspicious-include) */

static int driver_graph;

static void destroy_graph(rondo_device *device, void *native)
{
    (void)device;
    *(int *)native = -1;
}

static rondo_status update_graph(rondo_device *device, void *native, const rondo__graph_node *nodes,
                                 uint32_t count, bool idle)
{
    (void)device, (void)nodes, (void)count;
    if (idle) {
        *(int *)native = 1;
    }
    return RONDO_OK;
}

static const rondo__driver driver = {.update_graph = update_graph, .destroy_graph = destroy_graph};
static rondo__stream_device gpu = {.device.backend = &(const rondo__backend){0},
                                   .driver = &driver,
                                   .lock = RONDO_LOCK_INIT(RONDO__RANK_POLLER)};
static rondo__shadow_graph shared_shadow_graph;

static void retire_launch(int place)
{
    (void)place;
    CHECK(driver_graph == 0);
    rondo__instance_release(&gpu, shared_shadow_graph.instance);
}

static void update_and_close(int place)
{
    (void)place;
    CHECK(update(&gpu, &(rondo__segment){.shadow_graph = &shared_shadow_graph}));
    rondo__instance_release(&gpu, shared_shadow_graph.instance);
}

/* A driver's graph is changed in place, or destroyed, only after its last launch has retired. */
static void update_vs_retire(void)
{
    shared_shadow_graph.instance = malloc(sizeof *shared_shadow_graph.instance);
    CHECK(shared_shadow_graph.instance);
    *shared_shadow_graph.instance = (rondo__instance){.references = 2, .native = &driver_graph};
    RACE_WITHOUT_HEAPS(retire_launch, update_and_close);
    CHECK(driver_graph == -1);
}

static void lose_device(int place)
{
    (void)place;
    rondo__stream_check(&gpu, RONDO_FAIL(RONDO_ERR_DEVICE, "on purpose"));
}

static void ask_health(int place)
{
    (void)place;
    CHECK(rondo__stream_health(__func__, &gpu.device) == RONDO_OK ||
          strstr(rondo_last_error(), "on purpose"));
}

static void health_vs_loss(void)
{
    RACE_WITHOUT_HEAPS(lose_device, ask_health);
}

const harness stream_harnesses[] = {
    HARNESS(update_vs_retire, ONE_MISHAP, ONE_MISHAP),
    HARNESS(health_vs_loss, ONE_MISHAP, ONE_MISHAP),
    {0},
};
