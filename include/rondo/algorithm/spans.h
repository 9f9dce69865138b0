/* What the kernels behind rondo/operator.h share. Nothing in this folder is for direct use.
 *
 * An array is divided into spans, one for each work-group, and no group waits for another. A
 * *serial* kernel has one item in a group, and is for the host. A *tiled* kernel has RONDO__GROUP
 * items, which process a span one tile at a time. The library chooses the length of a span, and any
 * length must work.
 *
 * These kernels are compiled into users' programs, so their parameters never change. Local names
 * end in an underscore, to stay clear of the user's. */
#ifndef RONDO_ALGORITHM_SPANS_H
#define RONDO_ALGORITHM_SPANS_H

#include <rondo/kernel.h>

#ifdef RONDO_KERNEL_HOST_H
#include <rondo/algorithm/descriptions.h>
#define RONDO__ON_HOST(...) __VA_ARGS__
#define RONDO__UNROLL
#define RONDO__UNROLL_BY_8
#define RONDO__SHORT
#else
#define RONDO__ON_HOST(...)
#define RONDO__UNROLL _Pragma("unroll")
#define RONDO__UNROLL_BY_8 _Pragma("unroll 8") /* where more would only take time to compile */
#define RONDO__SHORT _Pragma("unroll 1")       /* before a loop that seldom repeats */
#endif

#if !defined(__OPENCL_C_VERSION__) || defined(cl_khr_fp64) || defined(__opencl_c_fp64)
#define RONDO__WITH_DOUBLE(...) __VA_ARGS__
#else
#define RONDO__WITH_DOUBLE(...)
#endif

#define RONDO__INLINE RONDO_FUNCTION __attribute__((always_inline))
#define RONDO__UNUSED __attribute__((unused))

/* A group's items form a square, so that two short loops combine a value from each. */
#define RONDO__SIDE 16U
#define RONDO__GROUP 256U
#define RONDO__ITEM ((uint32_t)RONDO_LOCAL_ID(0))

/* The elements that each item takes from a tile: about 60 bytes. The number is odd, so that items
 * which read runs of that length from local memory use different banks. */
#define RONDO__RUN(element_bytes) ((uint32_t)(60 / (element_bytes)) | 1U)
#define RONDO__TILE(element_bytes) ((size_t)RONDO__GROUP * RONDO__RUN(element_bytes))

/* Where a table of one value for each item keeps item i's, so that its rows use different banks. */
#define RONDO__PADDED(i) ((i) + (i) / RONDO__SIDE)

enum {
    RONDO__FROM_INITIAL = 1, /* each span starts from `initial` */
    RONDO__FROM_CARRIES = 2, /* or from its entry in `carries`; else from the identity */
    RONDO__EXCLUSIVE = 4,
    RONDO__TOTALS_ONLY = 8, /* a scan writes only each span's total, as a reduction does */
    RONDO__INTERLEAVED =
        16, /* a reduction's groups may take the tiles in turn, in place of spans */
};

typedef struct rondo__spans {
    uint64_t count, length;
    uint32_t mode;
    uint32_t variant; /* which operator, for the library's kernels that serve several */
} rondo__spans;

RONDO_FUNCTION size_t rondo__span_begin(rondo__spans spans_, size_t span_)
{
    return span_ * spans_.length;
}

RONDO_FUNCTION size_t rondo__span_end(rondo__spans spans_, size_t span_)
{
    const size_t end_ = (span_ + 1) * spans_.length;
    return end_ < spans_.count ? end_ : spans_.count;
}

/* How many elements the tile at `begin` has. */
RONDO_FUNCTION uint32_t rondo__tile_count(size_t begin_, size_t end_, size_t tile_)
{
    return (uint32_t)(end_ - begin_ < tile_ ? end_ - begin_ : tile_);
}

/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types and declarators. */

#define RONDO__SPAN_PARAMS(From, T)                                                                \
    RONDO_VALUE(rondo__spans, spans_), RONDO_VALUE(T, initial_), RONDO_IN(From, from_),            \
        RONDO_OUT(T, to_), RONDO_IN(T, carries_)

/* An operator is a type, an identity and a function, all found by its name. */
#define RONDO__T(op) rondo__element_##op
#define RONDO__DECLARE_OPERATOR(op, T, ...)                                                        \
    typedef T RONDO__T(op);                                                                        \
    RONDO_FUNCTION T rondo__identity_##op(RONDO__UNUSED uint32_t variant_)                         \
    {                                                                                              \
        const T identity_ = __VA_ARGS__;                                                           \
        return identity_;                                                                          \
    }
#define RONDO__COMBINE(op, a, b)                                                                   \
    RONDO_FUNCTION RONDO__T(op)                                                                    \
        rondo__combine_##op(RONDO__UNUSED uint32_t variant_, RONDO__UNUSED RONDO__T(op) a,         \
                            RONDO__UNUSED RONDO__T(op) b)

/* Runs a statement with `variant_` as a constant. The library has a switch in its place. */
#define RONDO__ONLY_VARIANT(...) RONDO__AS_VARIANT(0, __VA_ARGS__)
#define RONDO__AS_VARIANT(variant, ...)                                                            \
    do {                                                                                           \
        const uint32_t variant_ = (variant);                                                       \
        __VA_ARGS__;                                                                               \
    } while (0)

/* These take "x, params...", and give the parameters with a comma before each: as those of a
 * kernel, as those of a function, and as arguments. */
#define RONDO__KERNEL_PARAMS(...) RONDO__EACH(RONDO__AS_KERNEL_PARAM, __VA_ARGS__)
#define RONDO__PARAMS(...) RONDO__EACH(RONDO__PARAMETER, __VA_ARGS__)
#define RONDO__PASS(...) RONDO__EACH(RONDO__AS_ARGUMENT, __VA_ARGS__)
#define RONDO__AS_KERNEL_PARAM(x, access, type, name) , (access, type, name)
#define RONDO__AS_ARGUMENT(x, access, type, name) , name

/* The head of the user's function of one element. */
#define RONDO__APPLY(name, Result, Element, ...)                                                   \
    RONDO_FUNCTION Result rondo__apply_##name(                                                     \
        RONDO__UNUSED Element RONDO__NAME(__VA_ARGS__),                                            \
        RONDO__UNUSED size_t rondo__index RONDO__PARAMS(__VA_ARGS__))

/* NOLINTEND(bugprone-macro-parentheses) */

#endif
