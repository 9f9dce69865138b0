/* Happens-before, by vector clocks. The sanitizer has its own, but cannot be asked about them, and
 * knows no fences. All of this is about the calling thread.
 *
 * A stamp is a number that grows with each release in the run. A view has, for each lane, the last
 * stamp that is known of it. The first 16 threads have a lane each, and later ones share those.
 * That can only add order, so it may hide a bug but never invents one. */
#ifndef RONDO_SIM_ORDER_H
#define RONDO_SIM_ORDER_H

#include <stdbool.h>
#include <stdint.h>

enum { SIM_LANES = 16 };

typedef struct sim_view {
    uint32_t stamps[SIM_LANES];
} sim_view;

typedef struct sim_knowledge {
    sim_view view;     /* what happens before the thread's next operation */
    sim_view at_fence; /* its view at its last release fence, which its relaxed stores carry */
    sim_view loaded;   /* what its relaxed loads have brought, for its next acquire fence */
    sim_view told;     /* what the sanitizer has been told on its behalf */
    bool has_fenced;
} sim_knowledge;

static inline void sim_view_join(sim_view *into, const sim_view *other)
{
    for (int i = 0; i < SIM_LANES; i++) {
        into->stamps[i] = other->stamps[i] > into->stamps[i] ? other->stamps[i] : into->stamps[i];
    }
}

static inline unsigned sim_lane_of(unsigned thread_number)
{
    return thread_number % SIM_LANES;
}

void rondo__sim_order_start(void);

/* The stamp of what happens now. Never 0. */
uint32_t rondo__sim_stamp(void);

/* For operations whose order the sanitizer sees by itself, or should not see. */
void rondo__sim_release_into(sim_view *view);
void rondo__sim_acquire_from(const sim_view *view);

/* A release by an atomic or a fence, which the sanitizer may have to be told of later. */
void rondo__sim_publish_into(sim_view *view);

/* Makes the sanitizer order the caller after the publications in `view`. */
void rondo__sim_tell_sanitizer(const sim_view *view);

void rondo__sim_fence(bool acquire, bool release);

#endif
