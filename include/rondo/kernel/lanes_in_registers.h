/* The operations among a warp's lanes that threads.h needs, by the shuffles and ballots of CUDA and
 * HIP. Include rondo/kernel.h instead.
 *
 * Each turns rondo__own into its result. A wavefront of 64 lanes counts as two warps. */
#ifndef RONDO_KERNEL_LANES_IN_REGISTERS_H
#define RONDO_KERNEL_LANES_IN_REGISTERS_H

#define RONDO__DECLARE_SLOTS __attribute__((unused)) __shared__ uint64_t rondo__slots[RONDO__WARP];
#define RONDO__SUB_GROUP_BARRIER() rondo__warp_barrier()

#ifdef __HIP__
#define RONDO__NATIVE_SHUFFLE(kind, ...) __shfl##kind(__VA_ARGS__)

RONDO__BUILT_IN void rondo__warp_barrier(void)
{
    __builtin_amdgcn_fence(__ATOMIC_RELEASE, "wavefront");
    __builtin_amdgcn_wave_barrier();
    __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "wavefront");
}

RONDO__BUILT_IN uint32_t rondo__warp_ballot(bool condition)
{
    return (uint32_t)(__ballot(condition) >> (__lane_id() & 32));
}
#else
#define RONDO__NATIVE_SHUFFLE(kind, ...) __shfl##kind##_sync(~0U, __VA_ARGS__)

RONDO__BUILT_IN void rondo__warp_barrier(void)
{
    __syncwarp();
}

RONDO__BUILT_IN uint32_t rondo__warp_ballot(bool condition)
{
    return __ballot_sync(~0U, condition);
}
#endif

/* The sub-group's part of a ballot of the warp. */
RONDO__BUILT_IN uint32_t rondo__own_lanes(uint32_t ballot, uint32_t me, uint32_t width)
{
    return ballot >> (me % 32 & ~(width - 1)) & ~0U >> (32 - width);
}

/* A ballot for each bit, which for a radix sort's digits is faster than CUDA's match.any. */
RONDO__BUILT_IN uint32_t rondo__warp_match(bool has_item, uint32_t value, uint32_t bits)
{
    uint32_t peers = rondo__warp_ballot(has_item);
#pragma unroll
    for (uint32_t bit = 0; bit < bits; bit++) {
        const bool is_set = value & 1U << bit;
        peers &= rondo__warp_ballot(is_set) ^ (is_set ? 0 : ~0U);
    }
    return peers;
}

/* A butterfly. A short sub-group lacks some partners, so that only its first lane has the whole. */
#define RONDO__LANES_REDUCE(op, width, is_needed)                                                  \
    rondo__warp_barrier();                                                                         \
    for (uint32_t rondo__step = (width) / 2; rondo__step > 0; rondo__step /= 2) {                  \
        const rondo__T rondo__theirs = RONDO__NATIVE_SHUFFLE(_xor, rondo__own, rondo__step);       \
        if (rondo__all % (width) == 0 || (rondo__me ^ rondo__step) < rondo__all) {                 \
            rondo__own = op(rondo__own, rondo__theirs);                                            \
        }                                                                                          \
    }                                                                                              \
    if (rondo__all % (width) != 0) {                                                               \
        rondo__own = RONDO__NATIVE_SHUFFLE(, rondo__own, 0, width);                                \
    }

/* Hillis and Steele's inclusive scan, and then a shift by one lane. */
#define RONDO__LANES_SCAN(op, width)                                                               \
    rondo__warp_barrier();                                                                         \
    for (uint32_t rondo__step = 1; rondo__step < (width); rondo__step *= 2) {                      \
        const rondo__T rondo__theirs = RONDO__NATIVE_SHUFFLE(_up, rondo__own, rondo__step, width); \
        if (rondo__me % (width) >= rondo__step) {                                                  \
            rondo__own = op(rondo__theirs, rondo__own);                                            \
        }                                                                                          \
    }                                                                                              \
    rondo__own = RONDO__NATIVE_SHUFFLE(_up, rondo__own, 1, width);                                 \
    if (rondo__me % (width) == 0) {                                                                \
        rondo__own = op##_IDENTITY(rondo__T);                                                      \
    }

#define RONDO__LANES_SHUFFLE(lane)                                                                 \
    rondo__warp_barrier();                                                                         \
    rondo__own = RONDO__NATIVE_SHUFFLE(, rondo__own, lane, rondo__width);

#define RONDO__LANES_BALLOT                                                                        \
    rondo__warp_barrier();                                                                         \
    rondo__own = rondo__own_lanes(rondo__warp_ballot(rondo__own), rondo__me, rondo__width);

#define RONDO__LANES_MATCH(bits)                                                                   \
    rondo__warp_barrier();                                                                         \
    rondo__own = rondo__own_lanes(rondo__warp_match(RONDO__HAS_ITEM, rondo__own, bits), rondo__me, \
                                  rondo__width);

#endif
