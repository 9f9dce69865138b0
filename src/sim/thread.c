#include "thread.h"

#include "os.h"

#include <linux/futex.h>

_Thread_local sim_thread *rondo__sim_self;
sim_thread_list rondo__sim_threads;

static sim_thread slots[SIM_MAX_THREADS];
static unsigned created;
static int departing_id;
static atomic_int holder_id;

sim_thread *rondo__sim_thread_add(void)
{
    if (rondo__sim_threads.count == SIM_MAX_THREADS) {
        return NULL;
    }
    sim_thread *thread = slots;
    while (thread->in_use) {
        thread++;
    }
    thread->in_use = true;
    thread->number = created++;
    thread->kernel_id = 0;
    thread->wait = NULL;
    thread->idle_steps = 0;
    thread->plain_reads = 0;
    thread->destructor_rounds = 0;
    rondo__sim_threads.items[rondo__sim_threads.count++] = thread;
    return thread;
}

void rondo__sim_thread_remove(sim_thread *thread)
{
    sim_thread_list *all = &rondo__sim_threads;
    size_t kept = 0;
    for (size_t i = 0; i < all->count; i++) {
        if (all->items[i] != thread) {
            all->items[kept++] = all->items[i];
        }
    }
    all->count = kept;
    thread->in_use = false;
}

void rondo__sim_thread_forget_others(void)
{
    sim_thread_list *all = &rondo__sim_threads;
    for (size_t i = 0; i < all->count; i++) {
        all->items[i]->in_use = all->items[i] == rondo__sim_self;
    }
    all->items[0] = rondo__sim_self;
    all->count = 1;
    rondo__sim_self->kernel_id = rondo__sim_thread_id();
}

void rondo__sim_baton_pass(sim_thread *to)
{
    /* release: publishes all that the holder did to the acquire in rondo__sim_baton_await. */
    atomic_store_explicit(&to->baton, 1, memory_order_release);
    SIM_SYSCALL(SYS_futex, (long)&to->baton, FUTEX_WAKE_PRIVATE, 1);
}

void rondo__sim_baton_bequeath(sim_thread *to)
{
    /* The kernel keeps a process's first thread until the last has ended. */
    int id = rondo__sim_thread_id();
    departing_id = id == rondo__sim_process_id() ? 0 : id;
    rondo__sim_baton_pass(to);
}

static void await_departure(void)
{
    while (SIM_SYSCALL(SYS_tgkill, rondo__sim_process_id(), departing_id, 0) == 0) {
        SIM_SYSCALL(SYS_sched_yield, 0);
    }
    departing_id = 0;
}

void rondo__sim_baton_await(sim_thread *self)
{
    while (!atomic_exchange_explicit(&self->baton, 0, memory_order_acquire)) {
        SIM_SYSCALL(SYS_futex, (long)&self->baton, FUTEX_WAIT_PRIVATE, 0);
    }
    if (!self->kernel_id) {
        self->kernel_id = rondo__sim_thread_id();
    }
    /* relaxed: the watchdog reads it only after it has stood still for a long time. */
    atomic_store_explicit(&holder_id, self->kernel_id, memory_order_relaxed);
    if (departing_id) {
        await_departure();
    }
}

int rondo__sim_baton_holder(void)
{
    return atomic_load_explicit(&holder_id, memory_order_relaxed);
}
