/* The work-item engine: a cooperative scheduler for the items of one work-group.
 *
 * A strand is a context that runs unstarted items, one after another. The first strand, `home`, is
 * the caller's own stack. When an item has to wait, its strand goes on the list of its barrier, and
 * the thread resumes a ready strand or, if there is none, starts a new one. So a kernel that never
 * waits never switches. The last item to arrive at a barrier makes the whole list ready, and goes
 * on without a switch. If nothing can run while strands wait, the items have diverged.
 *
 * After a failure the thread returns to `home`, which leaves its item by longjmp.
 *
 * This file is compiled without ThreadSanitizer. Its state belongs to one thread, but under the
 * scheduler that thread runs many commands, which the sanitizer takes for unordered threads. */
#include "core/item/engine.h"

#include "base/least.h"
#include "base/os/context.h"
#include "base/os/guard.h"
#include "core/command/footprint.h"
#include "core/item/stacks.h"
#include "core/upcalls/hooks.h"

#include <pthread.h>
#include <rondo/items.h>
#include <setjmp.h>

typedef struct strand {
    rondo_item item; /* first, so that the public calls can find the strand */
    rondo__context context;
    struct strand *next; /* on a barrier's list, or the ready list */
    uint32_t stack_number;
    uint32_t site;      /* of the barrier that it has arrived at */
    const void *caller; /* likewise, for reports */
    bool has_met;       /* its item has been at a barrier */
} strand;

typedef struct strand_list {
    strand *first, *last;
} strand_list;

typedef struct barrier {
    strand_list waiting;
    uint32_t arrived;
} barrier;

typedef struct engine {
    rondo_work_group group; /* first, so that the public calls can find the engine */
    const rondo_items *items;
    const rondo_args *args;
    bool is_checked;
    bool has_failed;
    bool holds_statics;
    enum { UNDECIDED, SKIPPED, KEPT } first_barrier;

    size_t next_group, groups_end; /* this thread's share of the launch */
    uint32_t started, ended;       /* items of this group */
    strand home;
    strand *running, *starter;
    strand_list ready;
    barrier whole;

    /* The arrays are initialised only as they come into use. */
    rondo__stacks *stacks;
    uint32_t used_stacks, idle_count, sub_group_count;
    uint16_t idle_stacks[RONDO_MAX_GROUP_ITEMS];
    barrier sub_groups[RONDO_MAX_GROUP_ITEMS];
    void *values[RONDO_MAX_GROUP_ITEMS];
    jmp_buf escape;
} engine;

/* The scheduler's checks, or NULL. In the shipped build this is a constant. */
#define CHECKER(self)                                                                              \
    (RONDO_HAS_HOOK(item_checker) && (self)->is_checked ? rondo__hooks.item_checker : NULL)

/* Without the scheduler, this keeps two threads from using a static local variable at once. It is
 * recursive because a kernel may wait for another, which the thread then runs itself. */
static pthread_mutex_t statics = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;

static _Thread_local struct {
    rondo_status status;
    const char *cause;
} failure;

static _Thread_local engine *innermost;

static engine *engine_of(const rondo_item *item)
{
    return (engine *)item->group;
}

static void push_back(strand_list *list, strand *added)
{
    added->next = NULL;
    *(list->first ? &list->last->next : &list->first) = added;
    list->last = added;
}

static void push_front(strand_list *list, strand *added)
{
    added->next = list->first;
    list->last = list->first ? list->last : added;
    list->first = added;
}

static void move_all(strand_list *to, strand_list *from)
{
    if (from->first) {
        *(to->first ? &to->last->next : &to->first) = from->first;
        to->last = from->last;
        from->first = NULL;
    }
}

/* Failure */

static void fail(engine *self, rondo_status status, const char *cause)
{
    self->has_failed = true;
    failure.status = status;
    failure.cause = cause;
}

const char *rondo__items_take_failure(rondo_status *out_status)
{
    const char *cause = failure.cause;
    *out_status = failure.status;
    failure.cause = NULL;
    return cause;
}

/* `other` waits at another barrier, or has ended if `its_barrier` is NULL. */
static void diverge(engine *self, const strand *waiting, uint32_t other, const void *its_barrier)
{
    if (CHECKER(self)) {
        CHECKER(self)->diverge(waiting->item.index, waiting->caller, other, its_barrier);
    }
    fail(self, RONDO_ERR_INVALID,
         "has a barrier that only some items reach; `rondo explore` names them and the line");
}

static const strand *find_in(const barrier *at, uint32_t index)
{
    const strand *each = at->waiting.first;
    while (each && each->item.index != index) {
        each = each->next;
    }
    return each;
}

/* Nothing can run. Finds a barrier that is waiting, and an item that it waits for. */
__attribute__((cold)) static void explain_deadlock(engine *self)
{
    const uint32_t width = self->group.sub_group_items;
    const barrier *stuck = &self->whole;
    uint32_t missing = 0;
    for (uint32_t i = 0; i < self->sub_group_count; i++) {
        if (self->sub_groups[i].arrived > 0) {
            stuck = &self->sub_groups[i];
            missing = i * width;
        }
    }
    while (find_in(stuck, missing)) {
        missing++;
    }
    const strand *elsewhere = find_in(&self->whole, missing);
    diverge(self, stuck->waiting.first, missing, elsewhere ? elsewhere->caller : NULL);
}

/* Choosing the next strand */

static void run_strand(void *argument);

/* The new strand lies at the top of its own stack. */
static strand *make_strand(engine *self)
{
    if (!self->stacks) {
        self->stacks = rondo__stacks_take(
            RONDO_ITEM_STACK_BYTES + rondo__kernel_memory_of(self->args->kernel).private_bytes);
    }
    const uint32_t number =
        self->idle_count > 0 ? self->idle_stacks[--self->idle_count] : self->used_stacks++;
    const rondo__stack stack =
        self->stacks ? rondo__stacks_at(self->stacks, number) : (rondo__stack){NULL, 0};
    if (!stack.start) {
        fail(self, RONDO_ERR_NO_MEMORY,
             "got no stack for an item that waits; the process is out of memory or past "
             "vm.max_map_count");
        return &self->home;
    }
    strand *made = (strand *)(void *)(stack.start + stack.bytes) - 1;
    made->item.group = &self->group;
    made->stack_number = number;
    rondo__context_make(&made->context, stack.start, stack.bytes - sizeof *made, run_strand, made);
    self->starter = self->running;
    return made;
}

static bool has_unstarted(const engine *self)
{
    return self->started < self->group.item_count;
}

/* Returns `home` once the group has ended or failed. */
static inline strand *next_strand(engine *self)
{
    strand *next = self->ready.first;
    if (self->has_failed) {
        return &self->home;
    }
    if (next) {
        self->ready.first = next->next;
        if (next->next) { /* each strand is on a page of its own, and likely to miss the TLB */
            __builtin_prefetch(next->next->context.stack_pointer);
            __builtin_prefetch(next->next->next);
        }
        return next;
    }
    if (has_unstarted(self)) {
        return make_strand(self);
    }
    if (self->ended < self->started) {
        explain_deadlock(self);
    }
    return &self->home;
}

/* Only `home` is resumed after a failure. So for the other strands the switch is a tail call, and
 * resumes them right in their kernels; see rondo__context_swap. */
static inline void switch_to(engine *self, strand *next)
{
    strand *own = self->running;
    self->running = next;
    if (own != &self->home) {
        if (next != own) {
            rondo__context_switch(&own->context, &next->context);
        }
        return;
    }
    if (next != own) {
        rondo__context_switch(&own->context, &next->context);
    }
    if (self->has_failed) {
        _longjmp(self->escape, 1);
    }
}

/* Running items */

/* Most groups have one dimension, and need no division. */
static void place(rondo_item *item, uint32_t index)
{
    const size_t *size = item->group->size;
    const uint32_t width = (uint32_t)size[0];
    const uint32_t height = (uint32_t)size[1];
    const uint32_t row = height == 1 && size[2] == 1 ? 0 : index / width;
    const uint32_t slice = size[2] == 1 ? 0 : row / height;
    item->index = index;
    item->local[0] = index - row * width;
    item->local[1] = row - slice * height;
    item->local[2] = slice;
}

/* A strand stops only if another is ready, or no item is unstarted. So next_strand makes no new
 * strand here, and cannot reuse the stack that is still in use. */
static _Noreturn void end_strand(engine *self, const strand *own)
{
    self->idle_stacks[self->idle_count++] = (uint16_t)own->stack_number;
    self->running = next_strand(self);
    rondo__context_end(&self->running->context);
}

const rondo_item *rondo_item_running(void)
{
    return innermost ? &innermost->running->item : NULL;
}

void rondo_item_advance(const rondo_item *item, uint32_t index)
{
    engine *self = engine_of(item);
    self->started += index - item->index;
    self->ended += index - item->index;
    place((rondo_item *)item, index);
}

/* Ready strands go first, so that their stacks are soon free again. */
static bool run_unstarted(strand *own)
{
    engine *self = engine_of(&own->item);
    const rondo__item_checker *checker = CHECKER(self);
    const void *stack_top = own == &self->home ? __builtin_frame_address(0) : own + 1;
    do {
        const uint32_t turn = self->started++;
        place(&own->item, checker ? checker->begin_item(turn, stack_top) : turn);
        own->has_met = false;
        if (!self->items->body(&own->item, self->args)) {
            return false;
        }
        if (checker) {
            checker->end_item();
        }
        self->ended++;
    } while (has_unstarted(self) && !self->ready.first);
    if (own != &self->home) {
        end_strand(self, own); /* after a switch, each return would be mispredicted */
    }
    return true;
}

static void run_guarded(engine *self, strand *own)
{
    const rondo__guarded call = RONDO_GUARDED_CALL(run_unstarted, own);
    if (!call.returned || !(uint8_t)call.result) {
        fail(self, RONDO_OK, NULL);
    }
}

static void run_strand(void *argument)
{
    strand *own = argument;
    engine *self = engine_of(&own->item);
    rondo__context_begin(&self->starter->context);
    run_guarded(self, own);
    end_strand(self, own);
}

/* The scheduler calls this inside an item, to interleave it with the others. */
static void yield(void *argument)
{
    engine *self = argument;
    push_back(&self->ready, self->running);
    switch_to(self, has_unstarted(self) ? make_strand(self) : next_strand(self));
}

static void locate_group(rondo_work_group *group, size_t index)
{
    for (int d = 0; d < 3; d++) {
        group->id[d] = index % group->count[d];
        index /= group->count[d];
    }
}

static void begin_group(engine *self)
{
    rondo_work_group *group = &self->group;
    const rondo__item_checker *checker = CHECKER(self);
    size_t index = self->next_group++;
    if (checker) {
        index = checker->begin_group(group->sub_group_items, self->items->is_sycl, yield, self);
        checker->add_constant(self, sizeof *self);
        checker->add_constant(self->args, self->args->kernel->args_bytes);
    }
    locate_group(group, index);
    self->first_barrier = checker && self->items->starts_uniform ? UNDECIDED : KEPT;
    self->started = self->ended = 0;
    self->used_stacks = self->idle_count = 0;
}

static void end_group(engine *self)
{
    if (CHECKER(self)) {
        CHECKER(self)->end_group(self->has_failed);
    }
    if (self->holds_statics) {
        self->holds_statics = false;
        pthread_mutex_unlock(&statics);
    }
}

/* With no stack in use and no lock held, there is nothing to end or to reset but the counts. */
bool rondo_item_next_group(const rondo_item *item)
{
    engine *self = engine_of(item);
    if (self->next_group == self->groups_end || self->is_checked || self->used_stacks > 0 ||
        self->holds_statics) {
        return false;
    }
    if (++self->group.id[0] == self->group.count[0]) {
        locate_group(&self->group, self->next_group);
    }
    self->next_group++;
    self->started = 1;
    self->ended = 0;
    self->home.item = (rondo_item){.group = &self->group};
    return true;
}

static void run_groups(engine *self)
{
    while (self->next_group < self->groups_end) {
        begin_group(self);
        run_guarded(self, &self->home);
        switch_to(self, next_strand(self));
        end_group(self);
    }
}

__attribute__((noinline)) static void run_until_failure(engine *self)
{
    if (_setjmp(self->escape) == 0) {
        run_groups(self);
    } else {
        end_group(self);
    }
}

static void initialise(engine *self, const rondo_items *items, const rondo_args *args,
                       const rondo_range *range)
{
    rondo_work_group *group = &self->group;
    for (int d = 0; d < 3; d++) {
        group->items[d] = range->items[d];
        group->size[d] = range->group[d];
        group->count[d] = (range->items[d] - 1) / range->group[d] + 1;
    }
    group->item_count = (uint32_t)(group->size[0] * group->size[1] * group->size[2]);
    group->sub_group_items = items->sub_group_items ? items->sub_group_items : group->item_count;
    self->items = items;
    self->args = args;
    self->is_checked = RONDO_HAS_HOOK(item_checker) && rondo__hooks.item_checker->are_checked();
    group->is_shuffled = self->is_checked;
    self->has_failed = self->holds_statics = false;
    self->home.item.group = group;
    self->home.context = (rondo__context){0};
    self->running = &self->home;
    self->ready.first = NULL;
    self->whole = (barrier){0};
    self->stacks = NULL;
    self->sub_group_count = 0;
}

bool rondo_items_run(const rondo_items *items, const rondo_args *args, const rondo_range *range,
                     size_t first, size_t end)
{
    engine self;
    engine *outer = innermost;
    initialise(&self, items, args, range);
    self.next_group = first;
    self.groups_end = end;
    innermost = &self;
    run_until_failure(&self);
    innermost = outer;
    if (self.stacks) {
        rondo__stacks_give_back(self.stacks, self.has_failed);
    }
    return !self.has_failed;
}

/* Barriers */

/* An item's arrival at a barrier. */
typedef struct arrival {
    engine *engine;
    barrier *at;
    uint32_t first, count; /* the items that take part */
    rondo_combiner *combiner;
} arrival;

static inline void arrive(void *argument)
{
    const arrival *own = argument;
    engine *self = own->engine;
    const rondo__item_checker *checker = CHECKER(self);
    barrier *at = own->at;
    const strand *earlier = at->waiting.first;
    if (earlier && earlier->site != self->running->site) {
        diverge(self, earlier, self->running->item.index, self->running->caller);
    } else if (++at->arrived == own->count) {
        at->arrived = 0;
        move_all(&self->ready, &at->waiting);
        if (checker) {
            checker->pass_barrier(own->first, own->count);
        }
        if (own->combiner) {
            own->combiner(&self->values[own->first], own->count);
        }
        return;
    } else if (checker && checker->draw_bit()) {
        push_front(&at->waiting, self->running);
    } else {
        push_back(&at->waiting, self->running);
    }
    switch_to(self, next_strand(self));
}

static barrier *barrier_of_sub_group(engine *self, uint32_t number)
{
    while (self->sub_group_count <= number) {
        self->sub_groups[self->sub_group_count++] = (barrier){0};
    }
    return &self->sub_groups[number];
}

/* A barrier before which the items have done nothing that they share orders nothing. Skipping it
 * lets most kernels of the dialect run without a switch. */
static bool is_skipped(engine *self, strand *own)
{
    if (self->first_barrier == UNDECIDED) {
        self->first_barrier = rondo__hooks.item_checker->have_shared() ? KEPT : SKIPPED;
    }
    const bool is_first = !own->has_met;
    own->has_met = true;
    return is_first && self->first_barrier == SKIPPED;
}

static inline void meet(strand *own, rondo_scope scope, rondo_combiner *combiner)
{
    engine *self = engine_of(&own->item);
    arrival meeting = {self, &self->whole, 0, self->group.item_count, combiner};
    if (scope == RONDO_SCOPE_SUB_GROUP) {
        const uint32_t width = self->group.sub_group_items;
        const uint32_t number = own->item.index / width;
        meeting.at = barrier_of_sub_group(self, number);
        meeting.first = number * width;
        meeting.count = (uint32_t)rondo__least(width, self->group.item_count - meeting.first);
    }
    if (!CHECKER(self)) {
        arrive(&meeting);
    } else if (!is_skipped(self, own) || combiner) {
        CHECKER(self)->step_aside(arrive, &meeting);
    }
}

void rondo_item_barrier(const rondo_item *item, rondo_scope scope, uint32_t site)
{
    strand *own = (strand *)item;
    own->site = site;
    own->caller = __builtin_return_address(0);
    meet(own, scope, NULL);
}

/* The site is inverted, so that a plain barrier with the same one counts as another barrier. */
void rondo_item_combine(const rondo_item *item, rondo_scope scope, uint32_t site, void *value,
                        rondo_combiner *combiner)
{
    strand *own = (strand *)item;
    own->site = ~site;
    own->caller = __builtin_return_address(0);
    engine_of(item)->values[item->index] = value;
    meet(own, scope, combiner);
}

void rondo_item_run_inner(const rondo_item *item, const size_t size[3],
                          void (*body)(uint32_t index, const void *data), const void *data)
{
    const rondo__item_checker *checker = CHECKER(engine_of(item));
    strand *own = (strand *)item;
    if (checker) {
        checker->begin_inner(size, __builtin_frame_address(0));
    }
    for (uint32_t turn = 0; turn < size[0] * size[1] * size[2]; turn++) {
        own->item.index = checker ? checker->begin_item(turn, __builtin_frame_address(0)) : turn;
        body(own->item.index, data);
    }
    own->item.index = 0;
    if (checker) {
        checker->end_inner();
    }
}

void rondo_item_set_memory_scope(rondo_memory_scope scope)
{
    if (innermost && CHECKER(innermost)) {
        CHECKER(innermost)->set_scope(scope);
    }
}

void rondo_item_declare_local(const rondo_item *item, const rondo_local *local)
{
    engine *self = engine_of(item);
    if (CHECKER(self)) {
        CHECKER(self)->add_local(local->name, local->start, local->bytes, local->margins,
                                 local->margin_bytes, local->is_static);
    } else if (local->is_static && !self->holds_statics) {
        pthread_mutex_lock(&statics);
        self->holds_statics = true;
    }
}
