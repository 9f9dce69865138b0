/* The SplitMix64 generator. */
#include "random.h"

static uint64_t state;

uint64_t rondo__sim_mix(uint64_t value)
{
    value = (value ^ (value >> 30)) * UINT64_C(0xbf58476d1ce4e5b9);
    value = (value ^ (value >> 27)) * UINT64_C(0x94d049bb133111eb);
    return value ^ (value >> 31);
}

void rondo__sim_random_start(uint64_t seed)
{
    state = rondo__sim_mix(seed);
}

uint64_t rondo__sim_random_below(uint64_t bound)
{
    state += UINT64_C(0x9e3779b97f4a7c15);
    return rondo__sim_mix(state) % bound;
}

uint64_t rondo__sim_random_scale(unsigned lowest, unsigned highest)
{
    return UINT64_C(1) << (lowest + rondo__sim_random_below(highest - lowest + 1));
}
