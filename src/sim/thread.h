/* The program's threads, and the baton that lets one of them run at a time.
 *
 * The baton guards all of the scheduler's state, unless a field says otherwise. It passes by a raw
 * futex that the sanitizer cannot see, so it orders nothing in the sanitizer's eyes. */
#ifndef RONDO_SIM_THREAD_H
#define RONDO_SIM_THREAD_H

#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { SIM_MAX_THREADS = 4096 };

typedef enum sim_wait_kind {
    SIM_WAIT_SLEEP,
    SIM_WAIT_THREAD,
    SIM_WAIT_ALL_THREADS,
    SIM_WAIT_ONCE,
    SIM_WAIT_MUTEX,
    SIM_WAIT_SPIN_LOCK,
    SIM_WAIT_RWLOCK,
    SIM_WAIT_CONDITION,
    SIM_WAIT_SEMAPHORE,
    SIM_WAIT_BARRIER,
    SIM_WAIT_FUTEX,
} sim_wait_kind;

/* What a blocked thread waits for. */
typedef struct sim_wait {
    sim_wait_kind kind;
    const void *object; /* only ever compared for equality: addresses must not steer a run */
    uint64_t deadline;
    uint32_t ignored_bits; /* a wake-up that has no other bits passes this waiter by */
    const int *holder;     /* optional: where the kernel's id of the thread in the way is kept */
} sim_wait;

typedef struct sim_thread {
    atomic_uint baton; /* 1 when the baton was passed to this thread and not yet taken */
    unsigned number;   /* in order of creation; the main thread is 0 */
    pthread_t handle;
    int kernel_id; /* 0 until it first runs */
    bool in_use;

    bool timed_out;
    const sim_wait *wait; /* NULL while it can run */
    uint64_t idle_steps;  /* its steps since it last made progress or gave way */
    uint64_t priority;    /* the strategy's to use */
    unsigned plain_reads; /* since its last step */

    unsigned destructor_rounds;
    void *(*start)(void *);
    void *argument;
    void *signal_stack; /* stays with the slot */
} sim_thread;

typedef struct sim_thread_list {
    size_t count;
    sim_thread *items[SIM_MAX_THREADS];
} sim_thread_list;

/* The calling thread; NULL if it is not being scheduled, and then every hook passes through. */
extern _Thread_local sim_thread *rondo__sim_self __attribute__((tls_model("local-exec")));

/* The threads that have not ended, in order of creation. */
extern sim_thread_list rondo__sim_threads;

/* Lists a new thread that can run. NULL past SIM_MAX_THREADS. */
sim_thread *rondo__sim_thread_add(void);
void rondo__sim_thread_remove(sim_thread *thread);

/* For the child of a fork, in which only the caller lives on. */
void rondo__sim_thread_forget_others(void);

void rondo__sim_baton_pass(sim_thread *to);
void rondo__sim_baton_await(sim_thread *self);

/* Passes the baton for the last time. The receiver goes on once the kernel has ended the caller, so
 * that what libc still does for it, such as recycling its stack, overlaps nothing. */
void rondo__sim_baton_bequeath(sim_thread *to);

/* The kernel's id of the thread that last took the baton. Needs no baton. */
int rondo__sim_baton_holder(void);

#endif
