/* This file is compiled without the sanitizer, like the scheduler itself. So nothing here is a
 * scheduling point, the scheduler's run token guards all of its state, and it adds no
 * synchronisation that would hide a race.
 *
 * A fiber's vector clock never goes back, and a fiber is too costly to create for each logical
 * thread. So a logical thread reuses a fiber whose last work it follows anyway. Failing that it
 * takes a new one, or, once there are MAX_FIBERS, the least recently used. Only that last case can
 * hide a race. */
#include "inspect/tsan/fibers.h"

#include "protocol/runtime.h"

#include <search.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <ucontext.h>

/* gcc and clang ship different headers for these. */
void __tsan_acquire(void *address);
void __tsan_release(void *address);
void __tsan_func_entry(void *return_address);
void __tsan_func_exit(void);
void *__tsan_get_current_fiber(void);
void *__tsan_create_fiber(unsigned flags);
void __tsan_switch_to_fiber(void *fiber, unsigned flags);
void __tsan_set_fiber_name(void *fiber, const char *name);
void AnnotateIgnoreWritesBegin(const char *file, int line);
void AnnotateIgnoreWritesEnd(const char *file, int line);

/* A test of the runtime's own memory orders defines this, so that only they order its commands. */
extern const char rondo__real_threads_only __attribute__((weak));

enum { MAX_FIBERS = 32, STACK_BYTES = 4 << 20, GUARD_BYTES = 64 << 10, NO_SYNC = 1 };

/* What happens before some point. The sanitizer keeps its own vector clock under this object's
 * address. `turns` is a conservative copy, which only serves to choose a fiber. */
typedef struct sync_clock {
    uint64_t turns[MAX_FIBERS];
} sync_clock;

typedef struct logical_thread {
    rondo__logical_thread_name name;
    size_t references; /* its name, and those that follow it */
    const void *site;
    char title[64]; /* for stories; may be empty */
    sync_clock before, after;
    bool has_run;
    struct link *follows;        /* those that `before` does not have yet */
    struct logical_thread *next; /* on a stack */
    struct link *unsettled;      /* how far settle_earlier has got in `follows` */
} logical_thread;

typedef struct link {
    logical_thread *earlier;
    struct link *next;
} link;

typedef struct fiber {
    void *handle;
    char *stack;
    uint64_t turn; /* of its last work */
    const logical_thread *logical_thread;
    const void *runner;
    bool busy;
    sync_clock after;

    /* While it is busy */
    bool (*work)(const void *data);
    bool result;
    _Alignas(max_align_t) char data[RONDO__FIBER_DATA_BYTES];
} fiber;

/* A new fiber happens after its creator. So all are created by this one, which is made before the
 * first logical thread and does nothing else. */
static void *maker;

static void *threads;
static fiber fibers[MAX_FIBERS];
static size_t fiber_count;
static uint64_t last_turn;
static sync_clock before_all;
static _Thread_local sync_clock own;
static _Thread_local fiber *entered;

bool rondo__logical_threads_are_wanted(void)
{
    return !&rondo__real_threads_only;
}

bool rondo__logical_threads_are_on(void)
{
    return rondo__sim_is_scheduled() && rondo__logical_threads_are_wanted();
}

/* The sanitizer still watches libc's functions, such as free. */
static void end_unseen(const bool *unused)
{
    (void)unused;
    AnnotateIgnoreWritesEnd(__FILE__, __LINE__);
}

#define UNSEEN_TO_END_OF_BLOCK                                                                     \
    __attribute__((cleanup(end_unseen), unused)) const bool unseen =                               \
        (AnnotateIgnoreWritesBegin(__FILE__, __LINE__), true)

static void *obtained(void *memory)
{
    if (!memory || memory == MAP_FAILED) {
        fputs("rondo: out of memory for the logical threads of commands\n", stderr);
        abort();
    }
    return memory;
}

static void merge(sync_clock *into, const sync_clock *from)
{
    for (size_t i = 0; i < fiber_count; i++) {
        into->turns[i] = from->turns[i] > into->turns[i] ? from->turns[i] : into->turns[i];
    }
}

static void acquire(sync_clock *from)
{
    __tsan_acquire(from);
    merge(&own, from);
}

static void release(sync_clock *into)
{
    __tsan_release(into);
    merge(into, &own);
}

static int compare(const void *left, const void *right)
{
    const rondo__logical_thread_name *a = left;
    const rondo__logical_thread_name *b = right;
    if (a->object != b->object) {
        return (uintptr_t)a->object < (uintptr_t)b->object ? -1 : 1;
    }
    return (a->part > b->part) - (a->part < b->part);
}

static logical_thread *named(rondo__logical_thread_name name)
{
    UNSEEN_TO_END_OF_BLOCK;
    logical_thread **found = tfind(&name, &threads, compare);
    if (found) {
        return *found;
    }
    maker = maker ? maker : __tsan_create_fiber(0);
    logical_thread *made = obtained(calloc(1, sizeof *made));
    made->name = name;
    made->references = 1;
    obtained(tsearch(made, &threads, compare));
    return made;
}

/* Puts each logical thread that this frees on `garbage`. */
static logical_thread *unlink_all(logical_thread *later, logical_thread *garbage)
{
    while (later->follows) {
        link *gone = later->follows;
        later->follows = gone->next;
        if (--gone->earlier->references == 0) {
            gone->earlier->next = garbage;
            garbage = gone->earlier;
        }
        free(gone);
    }
    return garbage;
}

static void collect(logical_thread *garbage)
{
    while (garbage) {
        logical_thread *gone = garbage;
        garbage = unlink_all(gone, gone->next);
        for (size_t i = 0; i < fiber_count; i++) {
            fibers[i].logical_thread =
                fibers[i].logical_thread == gone ? NULL : fibers[i].logical_thread;
        }
        free(gone);
    }
}

static void *create_fiber(void)
{
    void *caller = __tsan_get_current_fiber();
    __tsan_switch_to_fiber(maker, NO_SYNC);
    void *made = __tsan_create_fiber(0);
    __tsan_switch_to_fiber(caller, NO_SYNC);
    return made;
}

/* NULL if all are busy. */
static fiber *choose(const logical_thread *runs)
{
    fiber *rested = NULL;
    for (size_t i = 0; i < fiber_count; i++) {
        fiber *each = &fibers[i];
        if (!each->busy && (runs->before.turns[i] == each->turn ||
                            (each->logical_thread == runs && each->runner == &own))) {
            return each;
        }
        rested = !each->busy && (!rested || each->turn < rested->turn) ? each : rested;
    }
    if (fiber_count == MAX_FIBERS) {
        return rested;
    }
    fiber *made = &fibers[fiber_count++];
    made->handle = create_fiber();
    __tsan_set_fiber_name(made->handle, "rondo command");
    return made;
}

static void start_work(void)
{
    fiber *self = entered;
    self->result = self->work(self->data);
}

/* Work of two logical threads on one stack would seem to race on it. */
static void call_on_own_stack(fiber *on)
{
    ucontext_t caller;
    ucontext_t callee;
    getcontext(&callee);
    callee.uc_stack = (stack_t){.ss_sp = on->stack, .ss_size = STACK_BYTES};
    callee.uc_link = &caller;
    makecontext(&callee, start_work, 0);
    entered = on;
    swapcontext(&caller, &callee);
}

static fiber *take_fiber(logical_thread *runs, bool (*work)(const void *), const void *data,
                         size_t bytes)
{
    UNSEEN_TO_END_OF_BLOCK;
    for (const link *each = runs->follows; each; each = each->next) {
        merge(&runs->before, &each->earlier->after);
    }
    fiber *taken = choose(runs);
    if (taken && work && !taken->stack) {
        taken->stack = obtained(mmap(NULL, STACK_BYTES, PROT_READ | PROT_WRITE,
                                     MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0));
        mprotect(taken->stack, GUARD_BYTES, PROT_NONE);
    }
    if (taken && work) {
        memcpy(taken->data, data, bytes);
    }
    return taken;
}

/* On whichever fiber or thread runs it. */
static void begin(logical_thread *runs)
{
    __tsan_acquire(&before_all);
    __tsan_acquire(&runs->before);
    for (const link *each = runs->follows; each; each = each->next) {
        __tsan_acquire(&each->earlier->after);
    }
    __tsan_release(&runs->before);
    runs->has_run = true;
    UNSEEN_TO_END_OF_BLOCK;
    collect(unlink_all(runs, NULL));
}

/* All that it follows is settled. `work` may be NULL. */
static bool run(logical_thread *runs, bool (*work)(const void *), const void *data, size_t bytes)
{
    fiber *on = take_fiber(runs, work, data, bytes);
    if (!on) {
        begin(runs);
        const bool result = !work || work(data);
        __tsan_release(&runs->after);
        return result;
    }
    void *caller = __tsan_get_current_fiber();
    on->busy = true;
    on->work = work;
    __tsan_switch_to_fiber(on->handle, NO_SYNC);
    begin(runs);
    if (work) {
        __tsan_func_entry((void *)runs->site);
        call_on_own_stack(on);
        __tsan_func_exit();
    }
    __tsan_release(&runs->after);
    __tsan_release(&on->after);
    __tsan_switch_to_fiber(caller, NO_SYNC);

    merge(&runs->after, &runs->before);
    runs->after.turns[on - fibers] = on->turn = ++last_turn;
    on->logical_thread = runs;
    on->runner = &own;
    on->busy = false;
    return on->result;
}

static bool is_settled(const logical_thread *each)
{
    return each->has_run && !each->follows;
}

/* A logical thread without work, such as a barrier, passes its order on by running an empty
 * function. */
static void settle_earlier(logical_thread *later)
{
    later->next = NULL;
    for (logical_thread *top = later; top;) {
        link *unsettled = top->unsettled ? top->unsettled : top->follows;
        while (unsettled && is_settled(unsettled->earlier)) {
            unsettled = unsettled->next;
        }
        top->unsettled = unsettled;
        logical_thread *next = unsettled ? unsettled->earlier : top->next;
        if (unsettled) {
            next->next = top;
        } else if (next) {
            run(top, NULL, NULL, 0);
        }
        top = next;
    }
}

static logical_thread *settled(rondo__logical_thread_name name)
{
    logical_thread *found = named(name);
    if (!is_settled(found)) {
        settle_earlier(found);
        run(found, NULL, NULL, 0);
    }
    return found;
}

void rondo__logical_thread_prepare(rondo__logical_thread_name name, const void *site)
{
    logical_thread *found = named(name);
    found->site = site;
    release(&found->before);
}

const void *rondo__logical_thread_site(rondo__logical_thread_name name)
{
    return named(name)->site;
}

void rondo__logical_thread_entitle(rondo__logical_thread_name name, const char *title)
{
    logical_thread *found = named(name);
    UNSEEN_TO_END_OF_BLOCK;
    snprintf(found->title, sizeof found->title, "%.*s", (int)sizeof found->title - 1, title);
}

void rondo__logical_thread_lend_title(rondo__logical_thread_name name, bool starts)
{
    rondo__sim_name_command(starts ? named(name)->title : NULL);
}

void rondo__logical_thread_follow(rondo__logical_thread_name name,
                                  rondo__logical_thread_name earlier)
{
    logical_thread *later = named(name);
    logical_thread *first = named(earlier);
    UNSEEN_TO_END_OF_BLOCK;
    link *added = obtained(malloc(sizeof *added));
    *added = (link){first, later->follows};
    first->references++;
    later->follows = added;
}

void rondo__logical_thread_renew(rondo__logical_thread_name name)
{
    logical_thread *old = named(name);
    UNSEEN_TO_END_OF_BLOCK;
    tdelete(&name, &threads, compare);
    link *added = obtained(malloc(sizeof *added));
    *added = (link){old, NULL}; /* it takes over the name's reference */
    logical_thread *made = named(name);
    made->follows = added;
    made->site = old->site;
    memcpy(made->title, old->title, sizeof made->title);
}

bool rondo__logical_thread_run(rondo__logical_thread_name name, bool (*work)(const void *data),
                               const void *data, size_t bytes)
{
    logical_thread *found = named(name);
    settle_earlier(found);
    rondo__sim_name_command(found->title);
    const bool result = run(found, work, data, bytes);
    rondo__sim_name_command(NULL);
    return result;
}

void rondo__logical_thread_settle(rondo__logical_thread_name name)
{
    settled(name);
}

void rondo__logical_thread_join(rondo__logical_thread_name name)
{
    acquire(&settled(name)->after);
}

void rondo__logical_thread_extend(rondo__logical_thread_name name)
{
    release(&named(name)->after);
}

void rondo__logical_thread_join_all(void)
{
    for (size_t i = 0; i < fiber_count; i++) {
        __tsan_acquire(&fibers[i].after);
    }
}

void rondo__logical_thread_extend_all(void)
{
    __tsan_release(&before_all);
}

void rondo__logical_thread_forget(const void *object)
{
    UNSEEN_TO_END_OF_BLOCK;
    logical_thread **found;
    for (rondo__logical_thread_name name = {object, 0}; (found = tfind(&name, &threads, compare));
         name.part++) {
        logical_thread *gone = *found;
        tdelete(&name, &threads, compare);
        gone->next = NULL;
        collect(--gone->references == 0 ? gone : NULL);
    }
}
