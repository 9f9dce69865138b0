/* Preprocessor tools for the kernel dialect. Nothing here is for direct use. */
#ifndef RONDO_KERNEL_MACROS_H
#define RONDO_KERNEL_MACROS_H

#define RONDO__CAT(a, b) RONDO__CAT_NOW(a, b)
#define RONDO__CAT_NOW(a, b) a##b
#define RONDO__STRING(a) RONDO__STRING_NOW(a)
#define RONDO__STRING_NOW(a) #a
#define RONDO__SPREAD(...) __VA_ARGS__
#define RONDO__CALL(macro, ...) macro(__VA_ARGS__)

#ifdef __cplusplus
#define RONDO__STATIC_ASSERT static_assert
#else
#define RONDO__STATIC_ASSERT _Static_assert
#endif

/* RONDO__TYPE_OF takes an expression, or a name that was declared behind RONDO__TYPEDEF. */
#ifdef __CUDACC_RTC__
#define RONDO__TYPE_OF decltype
#define RONDO__TYPEDEF __attribute__((unused))
#else
#define RONDO__TYPE_OF __typeof__
#define RONDO__TYPEDEF typedef
#endif

/* Most macros take "name, params..." as one list, because C11 wants "..." to be non-empty. */
#define RONDO__NAME(...) RONDO__FIRST(__VA_ARGS__, ~)
#define RONDO__FIRST(first, ...) first
#define RONDO__NAMED(part, ...) RONDO__CAT(rondo__##part##_, RONDO__NAME(__VA_ARGS__))

/* (x), (x, y) or (x, y, z) as "x, y, z". */
#define RONDO__XYZ(...) RONDO__XYZ_3(__VA_ARGS__, 1, 1, ~)
#define RONDO__XYZ_3(x, y, z, ...) (x), (y), (z)

/* A parameter is "(access, type, name)". This gives macro(kernel, access, type, name) for each. */
#define RONDO__EACH(macro, ...)                                                                    \
    RONDO__CAT(RONDO__EACH_, RONDO__COUNT(__VA_ARGS__))(macro, __VA_ARGS__)
#define RONDO__ONE(m, k, p) RONDO__CALL(m, k, RONDO__SPREAD p)
#define RONDO__PARAMETER(kernel, access, type, name) , __attribute__((unused)) type name

/* Gives one of two lists, which are in parentheses: the second for dynamic local memory, which a
 * launch does not pass, and the first for any other parameter. */
#define RONDO__IF_PASSED(access, passed, dynamic) RONDO__FOR_##access(passed, dynamic)
#define RONDO__FOR_RONDO_ACCESS_VALUE(passed, dynamic) RONDO__SPREAD passed
#define RONDO__FOR_RONDO_ACCESS_IN(passed, dynamic) RONDO__SPREAD passed
#define RONDO__FOR_RONDO_ACCESS_OUT(passed, dynamic) RONDO__SPREAD passed
#define RONDO__FOR_RONDO_ACCESS_INOUT(passed, dynamic) RONDO__SPREAD passed
#define RONDO__FOR_RONDO__DYNAMIC(passed, dynamic) RONDO__SPREAD dynamic
#define RONDO__PASSED_PARAMETER(kernel, access, type, name)                                        \
    RONDO__IF_PASSED(access, (RONDO__PARAMETER(kernel, access, type, name)), ())

#define RONDO__EACH_1(m, k)
#define RONDO__EACH_2(m, k, p) RONDO__ONE(m, k, p)
#define RONDO__EACH_3(m, k, p, ...) RONDO__ONE(m, k, p) RONDO__EACH_2(m, k, __VA_ARGS__)
#define RONDO__EACH_4(m, k, p, ...) RONDO__ONE(m, k, p) RONDO__EACH_3(m, k, __VA_ARGS__)
#define RONDO__EACH_5(m, k, p, ...) RONDO__ONE(m, k, p) RONDO__EACH_4(m, k, __VA_ARGS__)
#define RONDO__EACH_6(m, k, p, ...) RONDO__ONE(m, k, p) RONDO__EACH_5(m, k, __VA_ARGS__)
#define RONDO__EACH_7(m, k, p, ...) RONDO__ONE(m, k, p) RONDO__EACH_6(m, k, __VA_ARGS__)
#define RONDO__EACH_8(m, k, p, ...) RONDO__ONE(m, k, p) RONDO__EACH_7(m, k, __VA_ARGS__)
#define RONDO__EACH_9(m, k, p, ...) RONDO__ONE(m, k, p) RONDO__EACH_8(m, k, __VA_ARGS__)
#define RONDO__EACH_10(m, k, p, ...) RONDO__ONE(m, k, p) RONDO__EACH_9(m, k, __VA_ARGS__)
#define RONDO__EACH_11(m, k, p, ...) RONDO__ONE(m, k, p) RONDO__EACH_10(m, k, __VA_ARGS__)
#define RONDO__EACH_12(m, k, p, ...) RONDO__ONE(m, k, p) RONDO__EACH_11(m, k, __VA_ARGS__)
#define RONDO__EACH_13(m, k, p, ...) RONDO__ONE(m, k, p) RONDO__EACH_12(m, k, __VA_ARGS__)
#define RONDO__EACH_14(m, k, p, ...) RONDO__ONE(m, k, p) RONDO__EACH_13(m, k, __VA_ARGS__)
#define RONDO__EACH_15(m, k, p, ...) RONDO__ONE(m, k, p) RONDO__EACH_14(m, k, __VA_ARGS__)
#define RONDO__EACH_16(m, k, p, ...) RONDO__ONE(m, k, p) RONDO__EACH_15(m, k, __VA_ARGS__)
#define RONDO__EACH_17(m, k, p, ...) RONDO__ONE(m, k, p) RONDO__EACH_16(m, k, __VA_ARGS__)
#define RONDO__EACH_18(m, k, p, ...) RONDO__ONE(m, k, p) RONDO__EACH_17(m, k, __VA_ARGS__)
#define RONDO__EACH_19(m, k, p, ...) RONDO__ONE(m, k, p) RONDO__EACH_18(m, k, __VA_ARGS__)
#define RONDO__EACH_20(m, k, p, ...) RONDO__ONE(m, k, p) RONDO__EACH_19(m, k, __VA_ARGS__)
#define RONDO__EACH_21(m, k, p, ...) RONDO__ONE(m, k, p) RONDO__EACH_20(m, k, __VA_ARGS__)
#define RONDO__EACH_22(m, k, p, ...) RONDO__ONE(m, k, p) RONDO__EACH_21(m, k, __VA_ARGS__)
#define RONDO__EACH_23(m, k, p, ...) RONDO__ONE(m, k, p) RONDO__EACH_22(m, k, __VA_ARGS__)
#define RONDO__EACH_24(m, k, p, ...) RONDO__ONE(m, k, p) RONDO__EACH_23(m, k, __VA_ARGS__)
#define RONDO__EACH_25(m, k, p, ...) RONDO__ONE(m, k, p) RONDO__EACH_24(m, k, __VA_ARGS__)
#define RONDO__EACH_26(m, k, p, ...) RONDO__ONE(m, k, p) RONDO__EACH_25(m, k, __VA_ARGS__)
#define RONDO__EACH_27(m, k, p, ...) RONDO__ONE(m, k, p) RONDO__EACH_26(m, k, __VA_ARGS__)
#define RONDO__EACH_28(m, k, p, ...) RONDO__ONE(m, k, p) RONDO__EACH_27(m, k, __VA_ARGS__)
#define RONDO__EACH_29(m, k, p, ...) RONDO__ONE(m, k, p) RONDO__EACH_28(m, k, __VA_ARGS__)
#define RONDO__EACH_30(m, k, p, ...) RONDO__ONE(m, k, p) RONDO__EACH_29(m, k, __VA_ARGS__)
#define RONDO__EACH_31(m, k, p, ...) RONDO__ONE(m, k, p) RONDO__EACH_30(m, k, __VA_ARGS__)
#define RONDO__EACH_32(m, k, p, ...) RONDO__ONE(m, k, p) RONDO__EACH_31(m, k, __VA_ARGS__)
#define RONDO__EACH_33(m, k, p, ...) RONDO__ONE(m, k, p) RONDO__EACH_32(m, k, __VA_ARGS__)

#define RONDO__COUNT(...)                                                                          \
    RONDO__34TH(__VA_ARGS__, 33, 32, 31, 30, 29, 28, 27, 26, 25, 24, 23, 22, 21, 20, 19, 18, 17,   \
                16, 15, 14, 13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1, 0)
#define RONDO__34TH(_1, _2, _3, _4, _5, _6, _7, _8, _9, _10, _11, _12, _13, _14, _15, _16, _17,    \
                    _18, _19, _20, _21, _22, _23, _24, _25, _26, _27, _28, _29, _30, _31, _32,     \
                    _33, n, ...)                                                                   \
    n

#endif
