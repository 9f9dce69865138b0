/* The dialect's 16-bit floating-point types and its counts of bits. The host may use them too.
 * Include rondo/kernel.h instead. */
#ifndef RONDO_KERNEL_NUMBERS_H
#define RONDO_KERNEL_NUMBERS_H

/* IEEE 754's binary16, and the upper half of a float. Both are for storage alone. */
typedef struct rondo_half {
    uint16_t bits;
} rondo_half;

typedef struct rondo_bfloat16 {
    uint16_t bits;
} rondo_bfloat16;

typedef union rondo__word {
    uint32_t bits;
    float value;
} rondo__word;

RONDO__BUILT_IN float rondo__float_of(uint32_t bits)
{
    const rondo__word word = {bits};
    return word.value;
}

RONDO__BUILT_IN uint32_t rondo__bits_of(float value)
{
    rondo__word word;
    word.value = value;
    return word.bits;
}

/* A choice without a branch, which would keep gcc from vectorising the loop around it. */
RONDO__BUILT_IN uint32_t rondo__choose(bool condition, uint32_t yes, uint32_t no)
{
    return no ^ ((no ^ yes) & (0U - (uint32_t)condition));
}

/* Exact. */
RONDO__BUILT_IN float rondo_half_to_float(rondo_half number)
{
#if defined(__OPENCL_C_VERSION__)
    return vload_half(0, (const half *)&number.bits);
#elif defined(RONDO_KERNEL_CUDA_H) && defined(__HIP__)
    return (float)__builtin_bit_cast(_Float16, number.bits);
#elif defined(RONDO_KERNEL_CUDA_H)
    float value;
    asm("cvt.f32.f16 %0, %1;" : "=f"(value) : "h"(number.bits));
    return value;
#else
    const uint32_t magnitude = number.bits & 0x7FFFU;
    const uint32_t bias = rondo__choose(magnitude >= 0x7C00, 255 - 31, 127 - 15);
    const uint32_t subnormal = rondo__bits_of((float)(int32_t)magnitude / (1 << 24));
    return rondo__float_of(
        (number.bits & 0x8000U) << 16 |
        rondo__choose(magnitude < 0x400, subnormal, (magnitude << 13) + (bias << 23)));
#endif
}

/* Rounds to nearest, ties to even. From 65,520 on that gives infinity. */
RONDO__BUILT_IN rondo_half rondo_half_from_float(float value)
{
    rondo_half number;
#if defined(__OPENCL_C_VERSION__)
    vstore_half_rte(value, 0, (half *)&number.bits);
#elif defined(RONDO_KERNEL_CUDA_H) && defined(__HIP__)
    number.bits = __builtin_bit_cast(uint16_t, (_Float16)value);
#elif defined(RONDO_KERNEL_CUDA_H)
    asm("cvt.rn.f16.f32 %0, %1;" : "=h"(number.bits) : "f"(value));
#else
    const uint32_t magnitude = rondo__bits_of(value) & 0x7FFFFFFF;
    /* Beside 0.5, a float's last bit is worth as much as a subnormal half's. */
    const uint32_t subnormal = rondo__bits_of(rondo__float_of(magnitude) + 0.5F) - (126U << 23);
    const uint32_t normal = (magnitude - (112U << 23) + 0xFFF + (magnitude >> 13 & 1)) >> 13;
    const uint32_t finite = rondo__choose(magnitude < 113U << 23, subnormal, normal);
    const uint32_t other = rondo__choose(magnitude > 255U << 23, 0x7E00, 0x7C00);
    number.bits = (uint16_t)((rondo__bits_of(value) >> 16 & 0x8000) |
                             rondo__choose(magnitude < 143U << 23, finite, other));
#endif
    return number;
}

/* Exact. */
RONDO__BUILT_IN float rondo_bfloat16_to_float(rondo_bfloat16 number)
{
    return rondo__float_of((uint32_t)number.bits << 16);
}

/* Rounds to nearest, ties to even. A NaN stays one. */
RONDO__BUILT_IN rondo_bfloat16 rondo_bfloat16_from_float(float value)
{
    const uint32_t bits = rondo__bits_of(value);
    const uint32_t rounded = rondo__choose((bits & 0x7FFFFFFF) > 255U << 23, bits | 1U << 22,
                                           bits + 0x7FFF + (bits >> 16 & 1));
    const rondo_bfloat16 number = {(uint16_t)(rounded >> 16)};
    return number;
}

RONDO__BUILT_IN uint32_t rondo_count_ones(uint32_t bits)
{
#if defined(__OPENCL_C_VERSION__)
    return popcount(bits);
#elif defined(RONDO_KERNEL_CUDA_H)
    return (uint32_t)__popc(bits);
#else
    return (uint32_t)__builtin_popcount(bits);
#endif
}

/* These two give 32 for zero. */
RONDO__BUILT_IN uint32_t rondo_leading_zeros(uint32_t bits)
{
#if defined(__OPENCL_C_VERSION__)
    return clz(bits);
#elif defined(RONDO_KERNEL_CUDA_H)
    return (uint32_t)__clz((int)bits);
#else
    return bits ? (uint32_t)__builtin_clz(bits) : 32;
#endif
}

RONDO__BUILT_IN uint32_t rondo_trailing_zeros(uint32_t bits)
{
    return 32 - rondo_leading_zeros(~bits & (bits - 1));
}

#endif
