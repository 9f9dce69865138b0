#include "graph/exec/partition.h"

#include "core/device/device.h"
#include "core/event/event.h"

#include <stdlib.h>

/* A step, with bit masks of the host steps that are its ancestors and its descendants. */
typedef struct reachability {
    uint64_t before, after;
    uint64_t own_bit; /* 0 unless it is a host step */
    uint32_t step, position;
} reachability;

typedef struct partitioner {
    const rondo__topology *topology;
    rondo__page *const *pages;
    uint32_t size;
    bool leaves_conditionals_to_host;
    rondo__partition *partition;
    reachability *masks; /* by step at first, and then by part */
    uint32_t *scratch;   /* a number for each step */
} partitioner;

static bool is_host_step(rondo__page *const *pages, uint32_t step)
{
    const rondo__kind kind = rondo__pages_entry(pages, step)->kind;
    return kind == RONDO__HOST_TASK || rondo__kind_is_external(kind) ||
           rondo__work_resists_capture(kind, rondo__pages_work(pages, step));
}

/* Marks a step that needs the host, and so every conditional that it lies in. */
static void mark_host_step(partitioner *p, uint32_t step)
{
    const rondo__jump *jumps = p->topology->jumps;
    p->masks[step].own_bit = 1;
    while (jumps && (step = rondo__topology_owner(p->topology, step)) != RONDO__NO_STEP) {
        if (jumps[step].target != RONDO__NO_STEP) {
            p->masks[step].own_bit = p->masks[jumps[step].target].own_bit = 1;
        }
    }
}

/* Gives each host step a bit. False if there are too many host steps. */
static bool find_host_steps(partitioner *p)
{
    rondo__partition *partition = p->partition;
    for (uint32_t step = 0; step < p->size; step++) {
        p->masks[step].step = step;
        if (is_host_step(p->pages, step) ||
            (p->leaves_conditionals_to_host &&
             rondo__pages_entry(p->pages, step)->kind == RONDO__CONDITION)) {
            mark_host_step(p, step);
        }
    }
    for (uint32_t step = 0; step < p->size; step++) {
        if (p->masks[step].own_bit) {
            if (partition->host_step_count == RONDO__MAX_PARTITION_HOST_STEPS) {
                return false;
            }
            p->masks[step].own_bit = UINT64_C(1) << partition->host_step_count;
            partition->host_steps[partition->host_step_count++] = step;
        }
    }
    return true;
}

/* Sorts the steps topologically with Kahn's algorithm, using a stack so that chains stay together,
 * and so do the steps of a conditional. Then propagates the host steps' bits forward and backward
 * along that order. */
static void compute_masks(partitioner *p)
{
    uint32_t *order = p->partition->steps; /* and, from its end, a stack of ready steps */
    uint32_t *visited_preds = p->scratch;
    uint32_t top = p->size;
    for (uint32_t i = p->topology->roots.count; i-- > 0;) {
        order[--top] = p->topology->roots.items[i];
    }
    for (uint32_t position = 0; position < p->size; position++) {
        reachability *own = &p->masks[order[top++]];
        order[position] = own->step;
        own->position = position;
        const rondo__steps succs = rondo__topology_succs(p->topology, own->step);
        for (const uint32_t *succ = succs.first; succ < succs.end; succ++) {
            const rondo__steps preds = rondo__adjacency_preds(&p->topology->adjacency, *succ);
            p->masks[*succ].before |= own->before | own->own_bit;
            if (++visited_preds[*succ] == preds.end - preds.first) {
                order[--top] = *succ;
            }
        }
    }
    for (uint32_t position = p->size; position-- > 0;) {
        const reachability *own = &p->masks[order[position]];
        const rondo__steps preds = rondo__adjacency_preds(&p->topology->adjacency, own->step);
        for (const uint32_t *pred = preds.first; pred < preds.end; pred++) {
            p->masks[*pred].after |= own->after | own->own_bit;
        }
    }
}

static int compare_parts(const reachability *a, const reachability *b)
{
    const uint64_t keys[][2] = {
        {a->own_bit, b->own_bit}, {a->before, b->before}, {a->after, b->after}};
    for (size_t i = 0; i < sizeof keys / sizeof *keys; i++) {
        if (keys[i][0] != keys[i][1]) {
            return keys[i][0] < keys[i][1] ? -1 : 1;
        }
    }
    return 0;
}

static int compare_masks(const void *left, const void *right)
{
    const reachability *a = left;
    const reachability *b = right;
    const int by_part = compare_parts(a, b);
    return by_part ? by_part : (a->position > b->position) - (a->position < b->position);
}

static void number_parts(partitioner *p)
{
    qsort(p->masks, p->size, sizeof *p->masks, compare_masks);
    uint32_t part = 0;
    for (uint32_t i = 0; i < p->size; i++) {
        part += i > 0 && compare_parts(&p->masks[i - 1], &p->masks[i]) != 0;
        p->partition->steps[i] = p->masks[i].step;
        p->partition->part_of[p->masks[i].step] = part;
    }
    p->partition->segment_count = part + 1 - p->partition->host_step_count;
}

/* Classifies the edges that enter the steps [first, end) of one part. Edges within the part go to
 * the partition's arrays, and the other parts that edges come from go to `outer`. */
static bool link_part(partitioner *p, uint32_t first, uint32_t end, rondo__indices *outer)
{
    rondo__partition *partition = p->partition;
    uint32_t *node_of = p->scratch;
    outer->count = 0;
    for (uint32_t i = first; i < end; i++) {
        const uint32_t step = partition->steps[i];
        const rondo__steps preds = rondo__adjacency_preds(&p->topology->adjacency, step);
        node_of[step] = i - first;
        partition->pred_start[i + 1] = partition->pred_start[i];
        for (const uint32_t *pred = preds.first; pred < preds.end; pred++) {
            if (partition->part_of[*pred] == partition->part_of[step]) {
                partition->preds[partition->pred_start[i + 1]++] = node_of[*pred];
            } else if (RONDO_ARRAY_RESERVE(outer, 1)) {
                RONDO_ARRAY_PUSH(outer, partition->part_of[*pred]);
            } else {
                return false;
            }
        }
    }
    rondo__indices_sort(outer);
    return true;
}

static rondo__segment segment_of(const partitioner *p, uint32_t first, uint32_t end)
{
    const rondo__partition *partition = p->partition;
    rondo__segment segment = {.count = end - first,
                              .steps = partition->steps + first,
                              .pred_start = partition->pred_start + first,
                              .preds = partition->preds,
                              .pages = p->pages,
                              .skipped = partition->skipped + first};
    for (uint32_t node = 0; node < segment.count; node++) {
        const rondo__kind kind = rondo__pages_entry(p->pages, segment.steps[node])->kind;
        segment.has_conditionals |= kind == RONDO__CONDITION;
        segment.has_work |= rondo__kind_is_device_work(kind) || kind == RONDO__CONDITION;
    }
    return segment;
}

static bool link_parts(partitioner *p, rondo__adjacency *adjacency)
{
    rondo__partition *partition = p->partition;
    rondo__indices outer = {0};
    bool whole = true;
    for (uint32_t part = 0, first = 0, end = 0; whole && first < p->size; part++, first = end) {
        while (end < p->size && partition->part_of[partition->steps[end]] == part) {
            end++;
        }
        whole =
            link_part(p, first, end, &outer) && rondo__adjacency_reserve(adjacency, 1, outer.count);
        for (uint32_t i = 0; whole && i < outer.count; i++) {
            RONDO_ARRAY_PUSH(&adjacency->preds, outer.items[i]);
        }
        if (whole) {
            rondo__adjacency_close_step(adjacency, 0);
        }
        if (part < partition->segment_count) {
            partition->segments[part] = segment_of(p, first, end);
        }
    }
    free(outer.items);
    return whole;
}

static bool is_chain(const rondo__segment *segment)
{
    bool chained = true;
    for (uint32_t node = 1; chained && node < segment->count; node++) {
        chained = false;
        for (uint32_t i = segment->pred_start[node]; i < segment->pred_start[node + 1]; i++) {
            chained |= segment->preds[i] == node - 1;
        }
    }
    return chained;
}

/* With no native graph a segment goes on one stream, where independent nodes would not overlap. */
static bool is_worthwhile(const rondo__partition *partition, const rondo_device *device)
{
    bool worthwhile = partition->segment_count > 0;
    for (uint32_t i = 0; !device->has_native_graphs && i < partition->segment_count; i++) {
        worthwhile &= is_chain(&partition->segments[i]);
    }
    return worthwhile;
}

static bool allocate(partitioner *p)
{
    rondo__partition *partition = p->partition;
    p->masks = calloc(p->size, sizeof *p->masks);
    p->scratch = calloc(p->size, sizeof *p->scratch);
    partition->part_of = calloc(p->size, sizeof *partition->part_of);
    partition->steps = calloc(p->size, sizeof *partition->steps);
    partition->pred_start = calloc((size_t)p->size + 1, sizeof *partition->pred_start);
    partition->preds =
        calloc((size_t)p->topology->adjacency.preds.count + 1, sizeof *partition->preds);
    partition->skipped = calloc(p->size, sizeof *partition->skipped);
    return p->masks && p->scratch && partition->part_of && partition->steps &&
           partition->pred_start && partition->preds && partition->skipped;
}

static bool divide(partitioner *p, rondo__garbage *garbage)
{
    rondo__partition *partition = p->partition;
    compute_masks(p);
    number_parts(p);
    rondo__adjacency adjacency = {0};
    partition->segments = calloc((size_t)partition->segment_count + 1, sizeof *partition->segments);
    if (partition->segments && link_parts(p, &adjacency)) {
        partition->parts =
            rondo__topology_create_of_parts(p->topology, partition, &adjacency, garbage);
    }
    rondo__adjacency_free(&adjacency);
    return partition->parts;
}

/* False if the driver refuses a segment that cannot run without a native graph. */
static bool open_segments(const rondo__partition *partition, rondo_device *device)
{
    for (uint32_t i = 0; i < partition->segment_count; i++) {
        rondo__segment *segment = &partition->segments[i];
        device->backend->streams->open_segment(device, segment);
        if (segment->has_conditionals && !segment->shadow_graph) {
            return false;
        }
    }
    return true;
}

static bool try_partition(const rondo__snapshot *snapshot, rondo_device *device,
                          bool leaves_conditionals_to_host)
{
    partitioner p = {snapshot->topology, snapshot->pages, rondo__snapshot_size(snapshot),
                     .leaves_conditionals_to_host = leaves_conditionals_to_host};
    rondo__garbage garbage = {0};
    p.partition = calloc(1, sizeof *p.partition);
    const bool whole =
        p.partition && allocate(&p) && (!find_host_steps(&p) || divide(&p, &garbage));
    free(p.masks);
    free(p.scratch);
    if (whole && is_worthwhile(p.partition, device) && open_segments(p.partition, device)) {
        snapshot->topology->partition = p.partition;
    } else {
        rondo__partition_destroy(p.partition, device, &garbage);
    }
    rondo__garbage_collect(&garbage);
    return whole;
}

bool rondo__partition_make(const rondo__snapshot *snapshot)
{
    const rondo__topology *topology = snapshot->topology;
    rondo_device *device = rondo__device_by_slot(topology->device);
    const uint32_t size = rondo__snapshot_size(snapshot);
    if (!rondo__device_has_streams(device) || size == 0 || size > RONDO__MAX_PARTITION_STEPS) {
        return true;
    }
    if (topology->jumps && device->has_native_conditionals &&
        !try_partition(snapshot, device, false)) {
        return false;
    }
    return topology->partition || try_partition(snapshot, device, true);
}

void rondo__partition_destroy(rondo__partition *partition, rondo_device *device,
                              rondo__garbage *garbage)
{
    if (!partition) {
        return;
    }
    for (uint32_t i = 0; partition->segments && i < partition->segment_count; i++) {
        device->backend->streams->close_segment(device, &partition->segments[i]);
    }
    rondo__resource_drop(partition->parts, garbage);
    free(partition->segments);
    free(partition->part_of);
    free(partition->steps);
    free(partition->pred_start);
    free(partition->preds);
    free(partition->skipped);
    free(partition);
}

const rondo__partition *rondo__partition_for(const rondo__snapshot *snapshot)
{
    const rondo__partition *partition = snapshot->topology->partition;
    for (uint32_t step = 0; partition && step < rondo__snapshot_size(snapshot); step++) {
        if (!snapshot->pages[step / RONDO__PAGE_STEPS]->resists_capture) {
            step |= RONDO__PAGE_STEPS - 1;
        } else if (partition->part_of[step] < partition->segment_count &&
                   is_host_step(snapshot->pages, step)) {
            return NULL;
        }
    }
    return partition;
}

rondo__kind rondo__segment_work(const rondo__segment *segment, uint32_t node,
                                const rondo__work **out_work)
{
    const rondo__page_entry *entry = rondo__pages_entry(segment->pages, segment->steps[node]);
    *out_work = rondo__pages_work(segment->pages, segment->steps[node]);
    const rondo__kind kind = entry->kind;
    const bool is_hint = kind == RONDO__COPY && (*out_work)->copy.is_prefetch;
    const bool acts = rondo__kind_is_device_work(kind)
                          ? !rondo__work_is_empty(kind, *out_work) && !is_hint
                          : kind == RONDO__CONDITION || rondo__kind_is_conditional(kind);
    return acts && !rondo__entry_is_disabled(entry) ? kind : RONDO__BARRIER;
}

uint64_t rondo__segment_stamp(const rondo__segment *segment, uint32_t node)
{
    return segment->pages[segment->steps[node] / RONDO__PAGE_STEPS]->stamp;
}

rondo__segment *rondo__job_segment(const rondo__job *job)
{
    rondo__segment *segment = NULL;
    if (job->kind == RONDO__GRAPH_LAUNCH) {
        const rondo__work *work = rondo__event_work((const rondo_event *)job);
        const rondo__snapshot *snapshot = (rondo__snapshot *)work->holder.held;
        segment = snapshot->topology->partition->segments;
        segment->pages = snapshot->pages;
    } else if (job->kind == RONDO__STEP) {
        const rondo__step_state *step = (const rondo__step_state *)job;
        const rondo__partition *partition = step->topology->parts_of;
        if (partition && step - step->topology->states < partition->segment_count) {
            segment = &partition->segments[step - step->topology->states];
            segment->pages = step->topology->pages;
        }
    }
    return segment;
}
