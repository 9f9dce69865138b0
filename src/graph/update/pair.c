#include "graph/update/pair.h"

#include "graph/record/graph.h"

#include <stdlib.h>

#define UNPAIRED UINT32_MAX
#define MISMATCH(p, format, ...)                                                                   \
    RONDO_FAIL(RONDO_ERR_MISMATCH, "%s: " format "; finalize the new graph instead", (p)->call,    \
               __VA_ARGS__)

/* One side's steps, indexed by sequence and position, in CSR form. */
typedef struct sequence_index {
    const rondo__side *side;
    uint32_t *start; /* for each sequence and one more, into `steps` */
    uint32_t *steps;
    uint32_t *partner; /* for each sequence */
} sequence_index;

typedef struct keyed_sequence {
    uint64_t queue_id;
    uint32_t sequence;
} keyed_sequence;

typedef struct pairing {
    const char *call;
    sequence_index current, next;
    uint32_t *map;
    uint32_t *marks;       /* for each step of `next` */
    keyed_sequence *keyed; /* room for each sequence of `next` */
} pairing;

/* The sequences of one owner. */
typedef struct scope {
    uint32_t first, end;
} scope;

static const rondo__sequence *sequence_at(const sequence_index *r, uint32_t sequence)
{
    return &r->side->adjacency->sequences.items[sequence];
}

static uint32_t length_of(const sequence_index *r, uint32_t sequence)
{
    return r->start[sequence + 1] - r->start[sequence];
}

static rondo__name step_name(const sequence_index *r, uint32_t index)
{
    return r->side->step_name(r->side->context, index);
}

static rondo__name sequence_name(const sequence_index *r, uint32_t sequence)
{
    return rondo__sequence_name(sequence_at(r, sequence));
}

static bool build_index(sequence_index *r, const rondo__side *side)
{
    const rondo__adjacency *adjacency = side->adjacency;
    const size_t sequences = adjacency->sequences.count;
    const uint32_t size = rondo__adjacency_size(adjacency);
    r->side = side;
    r->start = reallocarray(NULL, 2 * sequences + 2 + size, sizeof *r->start);
    if (!r->start) {
        return false;
    }
    r->partner = r->start + sequences + 2;
    r->steps = r->partner + sequences;
    r->start[0] = r->start[1] = 0;
    for (size_t sequence = 0; sequence < sequences; sequence++) {
        r->start[sequence + 2] = 0;
        r->partner[sequence] = UNPAIRED;
    }
    for (uint32_t step = 0; step < size; step++) {
        r->start[adjacency->sequence_of.items[step] + 2]++;
    }
    for (size_t sequence = 0; sequence < sequences; sequence++) {
        r->start[sequence + 2] += r->start[sequence + 1];
    }
    for (uint32_t step = 0; step < size; step++) {
        r->steps[r->start[adjacency->sequence_of.items[step] + 1]++] = step;
    }
    return true;
}

static scope scope_from(const sequence_index *r, uint32_t first, uint32_t owner)
{
    uint32_t end = first;
    while (end < r->side->adjacency->sequences.count && sequence_at(r, end)->owner == owner) {
        end++;
    }
    return (scope){first, end};
}

static int compare_keys(const void *left, const void *right)
{
    const uint64_t a = ((const keyed_sequence *)left)->queue_id;
    const uint64_t b = ((const keyed_sequence *)right)->queue_id;
    return (a > b) - (a < b);
}

static void set_partners(pairing *p, uint32_t current, uint32_t next)
{
    p->current.partner[current] = next;
    p->next.partner[next] = current;
}

/* The first sequence from `sequence` on that recorded something and has no partner, or `end`. */
static uint32_t next_unpaired(const sequence_index *r, uint32_t sequence, uint32_t end)
{
    while (sequence < end && (length_of(r, sequence) == 0 || r->partner[sequence] != UNPAIRED)) {
        sequence++;
    }
    return sequence;
}

static rondo_status pair_sequences(pairing *p, scope current, scope next)
{
    size_t count = 0;
    for (uint32_t j = next.first; (j = next_unpaired(&p->next, j, next.end)) < next.end; j++) {
        p->keyed[count++] = (keyed_sequence){sequence_at(&p->next, j)->queue_id, j};
    }
    qsort(p->keyed, count, sizeof *p->keyed, compare_keys);
    uint32_t i = current.first;
    for (; (i = next_unpaired(&p->current, i, current.end)) < current.end; i++) {
        const keyed_sequence key = {sequence_at(&p->current, i)->queue_id, i};
        const keyed_sequence *same = bsearch(&key, p->keyed, count, sizeof key, compare_keys);
        if (same) {
            set_partners(p, i, same->sequence);
        }
    }

    i = next_unpaired(&p->current, current.first, current.end);
    uint32_t j = next_unpaired(&p->next, next.first, next.end);
    for (; i < current.end && j < next.end;
         i = next_unpaired(&p->current, i, current.end), j = next_unpaired(&p->next, j, next.end)) {
        set_partners(p, i, j);
    }
    if (i < current.end) {
        return MISMATCH(p, "the executable has %s, on %s, but the update has no such queue",
                        step_name(&p->current, p->current.steps[p->current.start[i]]).text,
                        sequence_name(&p->current, i).text);
    }
    if (j < next.end) {
        return MISMATCH(p, "the update has %s, on %s, but the executable has no such queue",
                        step_name(&p->next, p->next.steps[p->next.start[j]]).text,
                        sequence_name(&p->next, j).text);
    }
    return RONDO_OK;
}

static rondo__name place_name(const pairing *p, uint32_t next)
{
    const uint32_t sequence = p->next.side->adjacency->sequence_of.items[next];
    const rondo__name name = step_name(&p->next, next);
    return sequence_at(&p->next, sequence)->owner == RONDO__NO_STEP
               ? rondo__name_within(name, sequence_name(&p->next, sequence))
               : name;
}

/* The sizes that rondo_kernel_with_local gives one kernel all keep its table of parameters. */
static bool is_same_kernel(const rondo_kernel *a, const rondo_kernel *b)
{
    return a == b || (a->param_count > 0 && a->params == b->params) || rondo__kernel_is_copy(a, b);
}

static rondo_status check_content(const pairing *p, uint32_t current, uint32_t next)
{
    const rondo__step was = p->current.side->step(p->current.side->context, current);
    const rondo__step is = p->next.side->step(p->next.side->context, next);
    if (was.kind != is.kind) {
        return MISMATCH(p, "%s is %s, where the executable's %s is %s", place_name(p, next).text,
                        rondo__kind_name(is.kind), step_name(&p->current, current).text,
                        rondo__kind_name(was.kind));
    }
    const rondo_args *had = was.rest;
    const rondo_args *has = is.rest;
    if (is.kind == RONDO__KERNEL && !is_same_kernel(had->kernel, has->kernel)) {
        return MISMATCH(p, "%s runs kernel \"%s\", where the executable's %s runs another, \"%s\"",
                        place_name(p, next).text, has->kernel->name,
                        step_name(&p->current, current).text, had->kernel->name);
    }
    return RONDO_OK;
}

static rondo_status pair_by_position(pairing *p, uint32_t current, uint32_t next)
{
    const uint32_t *was = &p->current.steps[p->current.start[current]];
    const uint32_t *is = &p->next.steps[p->next.start[next]];
    const uint32_t had = length_of(&p->current, current);
    const uint32_t has = length_of(&p->next, next);
    for (uint32_t i = 0; i < had && i < has; i++) {
        RONDO_TRY(check_content(p, was[i], is[i]));
        p->map[was[i]] = is[i];
    }
    if (had != has) {
        return MISMATCH(
            p, "%s has a node count of %u, but %u in the executable, so %s has no partner",
            sequence_name(&p->next, next).text, has, had,
            (had > has ? step_name(&p->current, was[has]) : step_name(&p->next, is[had])).text);
    }
    return RONDO_OK;
}

/* An owner's sequence comes before the sequences that it owns, so the owner is paired before they
 * are reached. */
static rondo_status pair_steps(pairing *p)
{
    uint32_t *scope_start = p->marks; /* by owner; free until the edges are checked */
    for (uint32_t j = p->next.side->adjacency->sequences.count; j-- > 0;) {
        if (sequence_at(&p->next, j)->owner != RONDO__NO_STEP) {
            scope_start[sequence_at(&p->next, j)->owner] = j;
        }
    }
    scope current = scope_from(&p->current, 0, RONDO__NO_STEP);
    scope next = scope_from(&p->next, 0, RONDO__NO_STEP);
    for (;;) {
        RONDO_TRY(pair_sequences(p, current, next));
        for (uint32_t i = current.first; i < current.end; i++) {
            if (p->current.partner[i] != UNPAIRED) {
                RONDO_TRY(pair_by_position(p, i, p->current.partner[i]));
            }
        }
        if (current.end == p->current.side->adjacency->sequences.count) {
            return RONDO_OK;
        }
        const uint32_t owner = sequence_at(&p->current, current.end)->owner;
        current = scope_from(&p->current, current.end, owner);
        next = scope_from(&p->next, scope_start[p->map[owner]], p->map[owner]);
    }
}

static uint32_t owner_of(const rondo__side *side, uint32_t step)
{
    const rondo__adjacency *adjacency = side->adjacency;
    return adjacency->sequences.items[adjacency->sequence_of.items[step]].owner;
}

static rondo_status pair_by_number(pairing *p)
{
    const uint32_t had = rondo__adjacency_size(p->current.side->adjacency);
    const uint32_t has = rondo__adjacency_size(p->next.side->adjacency);
    uint32_t step = 0;
    for (; step < had && step < has; step++) {
        if (owner_of(p->current.side, step) != owner_of(p->next.side, step)) {
            break;
        }
        RONDO_TRY(check_content(p, step, step));
        p->map[step] = step;
    }
    if (step == had && step == has) {
        return RONDO_OK;
    }
    /* Owners never decrease within one level, and RONDO__NO_STEP + 1 is the least of them. */
    const bool update_has_more =
        step == had ||
        (step < has && owner_of(p->next.side, step) + 1 < owner_of(p->current.side, step) + 1);
    return MISMATCH(p, "the %s has %s, which has no partner in the %s",
                    update_has_more ? "update" : "executable",
                    step_name(update_has_more ? &p->next : &p->current, step).text,
                    update_has_more ? "executable" : "update");
}

/* Edges from a subgraph's entry and to its node are made by flattening. Such an edge differs only
 * if an edge between two nodes of the subgraph does, and the message should name the latter. */
static bool is_users_edge(const rondo__side *side, uint32_t from, uint32_t to)
{
    const rondo__adjacency *adjacency = side->adjacency;
    return adjacency->sequences.items[adjacency->sequence_of.items[from]].queue_id !=
               RONDO__ENTRY_ID &&
           !rondo__kind_has_child_graph(side->step(side->context, to).kind);
}

static rondo_status check_edges(const pairing *p)
{
    const uint32_t size = rondo__adjacency_size(p->current.side->adjacency);
    for (uint32_t step = 0; step < size; step++) {
        p->marks[step] = RONDO__NO_STEP;
    }
    for (uint32_t step = 0; step < size; step++) {
        const rondo__steps was = rondo__adjacency_preds(p->current.side->adjacency, step);
        const rondo__steps is = rondo__adjacency_preds(p->next.side->adjacency, p->map[step]);
        for (const uint32_t *pred = is.first; pred < is.end; pred++) {
            p->marks[*pred] = step;
        }
        for (const uint32_t *pred = was.first; pred < was.end; pred++) {
            if (p->marks[p->map[*pred]] != step && is_users_edge(p->current.side, *pred, step)) {
                return MISMATCH(p, "%s lacks the predecessor %s, which it has in the executable",
                                place_name(p, p->map[step]).text,
                                place_name(p, p->map[*pred]).text);
            }
            p->marks[p->map[*pred]] = RONDO__NO_STEP;
        }
        for (const uint32_t *pred = is.first; pred < is.end; pred++) {
            if (p->marks[*pred] == step && is_users_edge(p->next.side, *pred, p->map[step])) {
                return MISMATCH(p, "%s has the predecessor %s, which it lacks in the executable",
                                place_name(p, p->map[step]).text, place_name(p, *pred).text);
            }
        }
    }
    return RONDO_OK;
}

rondo_status rondo__pair(const char *call, const rondo__side *current, const rondo__side *next,
                         rondo__pairing_rule rule, uint32_t **out_map)
{
    pairing p = {
        .call = call,
        .map = calloc((size_t)rondo__adjacency_size(current->adjacency) + 1, sizeof *p.map),
        .marks = calloc((size_t)rondo__adjacency_size(next->adjacency) + 1, sizeof *p.marks),
        .keyed = calloc((size_t)next->adjacency->sequences.count + 1, sizeof *p.keyed)};
    rondo_status status;
    if (!p.map || !p.marks || !p.keyed || !build_index(&p.current, current) ||
        !build_index(&p.next, next)) {
        status = RONDO_OUT_OF_MEMORY(call);
    } else {
        status = rule == RONDO__BY_NUMBER ? pair_by_number(&p) : pair_steps(&p);
        status = status == RONDO_OK ? check_edges(&p) : status;
    }
    free(p.current.start);
    free(p.next.start);
    free(p.marks);
    free(p.keyed);
    if (status != RONDO_OK) {
        free(p.map);
        p.map = NULL;
    }
    *out_map = p.map;
    return status;
}
