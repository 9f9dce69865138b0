/* The functions of C's <math.h> in OpenCL C. Include rondo/kernel.h instead.
 *
 * OpenCL overloads its functions where C has a suffix. Going through a function converts the
 * arguments as C does, and works beside a variable named `exp` or `floor`. */
#ifndef RONDO_KERNEL_OPENCL_MATH_H
#define RONDO_KERNEL_OPENCL_MATH_H

#define RONDO__MATH(type, name, parameters, value)                                                 \
    RONDO__OVERLOAD __attribute__((always_inline)) type rondo__##name parameters                   \
    {                                                                                              \
        return value;                                                                              \
    }
#define RONDO__MATH_1(name) RONDO__MATH(float, name##f, (float x), name(x))
#define RONDO__MATH_2(name) RONDO__MATH(float, name##f, (float x, float y), name(x, y))

#define RONDO__MATH_WITH_RESULT_IN(space)                                                          \
    RONDO__MATH(float, frexpf, (float x, space int *out), frexp(x, out))                           \
    RONDO__MATH(float, modff, (float x, space float *out), modf(x, out))                           \
    RONDO__MATH(float, remquof, (float x, float y, space int *out), remquo(x, y, out))

/* OpenCL lacks these for both types. */
#define RONDO__MATH_BY_OTHER_NAMES(T, suffix)                                                      \
    RONDO__MATH(T, nearbyint##suffix, (T x), rint(x))                                              \
    RONDO__MATH(long, lrint##suffix, (T x), (long)rint(x))                                         \
    RONDO__MATH(long, lround##suffix, (T x), (long)round(x))                                       \
    RONDO__MATH(T, scalbln##suffix, (T x, long n),                                                 \
                ldexp(x, n > 9999    ? 9999                                                        \
                         : n < -9999 ? -9999                                                       \
                                     : (int)n))

/* clang-format off */
RONDO__MATH_1(acos) RONDO__MATH_1(acosh) RONDO__MATH_1(asin) RONDO__MATH_1(asinh)
RONDO__MATH_1(atan) RONDO__MATH_1(atanh) RONDO__MATH_1(cbrt) RONDO__MATH_1(ceil) RONDO__MATH_1(cos)
RONDO__MATH_1(cosh) RONDO__MATH_1(erf) RONDO__MATH_1(erfc) RONDO__MATH_1(exp) RONDO__MATH_1(exp2)
RONDO__MATH_1(expm1) RONDO__MATH_1(fabs) RONDO__MATH_1(floor) RONDO__MATH_1(lgamma)
RONDO__MATH_1(log) RONDO__MATH_1(log10) RONDO__MATH_1(log1p) RONDO__MATH_1(log2)
RONDO__MATH_1(logb) RONDO__MATH_1(rint) RONDO__MATH_1(round) RONDO__MATH_1(sin) RONDO__MATH_1(sinh)
RONDO__MATH_1(sqrt) RONDO__MATH_1(tan) RONDO__MATH_1(tanh) RONDO__MATH_1(tgamma)
RONDO__MATH_1(trunc)
RONDO__MATH_2(atan2) RONDO__MATH_2(copysign) RONDO__MATH_2(fdim) RONDO__MATH_2(fmax)
RONDO__MATH_2(fmin) RONDO__MATH_2(fmod) RONDO__MATH_2(hypot) RONDO__MATH_2(nextafter)
RONDO__MATH_2(pow) RONDO__MATH_2(remainder)
RONDO__MATH(float, fmaf, (float x, float y, float z), fma(x, y, z))
RONDO__MATH(int, ilogbf, (float x), ilogb(x))
RONDO__MATH_WITH_RESULT_IN(__private)
RONDO__MATH_WITH_RESULT_IN(__local)
RONDO__MATH_WITH_RESULT_IN(__global)
RONDO__MATH_BY_OTHER_NAMES(float, f)
#ifdef cl_khr_fp64
RONDO__MATH_BY_OTHER_NAMES(double, )
#endif
/* clang-format on */

#define acosf(...) rondo__acosf(__VA_ARGS__)
#define acoshf(...) rondo__acoshf(__VA_ARGS__)
#define asinf(...) rondo__asinf(__VA_ARGS__)
#define asinhf(...) rondo__asinhf(__VA_ARGS__)
#define atan2f(...) rondo__atan2f(__VA_ARGS__)
#define atanf(...) rondo__atanf(__VA_ARGS__)
#define atanhf(...) rondo__atanhf(__VA_ARGS__)
#define cbrtf(...) rondo__cbrtf(__VA_ARGS__)
#define ceilf(...) rondo__ceilf(__VA_ARGS__)
#define copysignf(...) rondo__copysignf(__VA_ARGS__)
#define cosf(...) rondo__cosf(__VA_ARGS__)
#define coshf(...) rondo__coshf(__VA_ARGS__)
#define erfcf(...) rondo__erfcf(__VA_ARGS__)
#define erff(...) rondo__erff(__VA_ARGS__)
#define exp2f(...) rondo__exp2f(__VA_ARGS__)
#define expf(...) rondo__expf(__VA_ARGS__)
#define expm1f(...) rondo__expm1f(__VA_ARGS__)
#define fabsf(...) rondo__fabsf(__VA_ARGS__)
#define fdimf(...) rondo__fdimf(__VA_ARGS__)
#define floorf(...) rondo__floorf(__VA_ARGS__)
#define fmaf(...) rondo__fmaf(__VA_ARGS__)
#define fmaxf(...) rondo__fmaxf(__VA_ARGS__)
#define fminf(...) rondo__fminf(__VA_ARGS__)
#define fmodf(...) rondo__fmodf(__VA_ARGS__)
#define frexpf(...) rondo__frexpf(__VA_ARGS__)
#define hypotf(...) rondo__hypotf(__VA_ARGS__)
#define ilogbf(...) rondo__ilogbf(__VA_ARGS__)
#define ldexpf(...) rondo__scalblnf(__VA_ARGS__)
#define lgammaf(...) rondo__lgammaf(__VA_ARGS__)
#define llrint(...) rondo__lrint(__VA_ARGS__)
#define llrintf(...) rondo__lrintf(__VA_ARGS__)
#define llround(...) rondo__lround(__VA_ARGS__)
#define llroundf(...) rondo__lroundf(__VA_ARGS__)
#define log10f(...) rondo__log10f(__VA_ARGS__)
#define log1pf(...) rondo__log1pf(__VA_ARGS__)
#define log2f(...) rondo__log2f(__VA_ARGS__)
#define logbf(...) rondo__logbf(__VA_ARGS__)
#define logf(...) rondo__logf(__VA_ARGS__)
#define lrint(...) rondo__lrint(__VA_ARGS__)
#define lrintf(...) rondo__lrintf(__VA_ARGS__)
#define lround(...) rondo__lround(__VA_ARGS__)
#define lroundf(...) rondo__lroundf(__VA_ARGS__)
#define modff(...) rondo__modff(__VA_ARGS__)
#define nearbyint(...) rondo__nearbyint(__VA_ARGS__)
#define nearbyintf(...) rondo__nearbyintf(__VA_ARGS__)
#define nextafterf(...) rondo__nextafterf(__VA_ARGS__)
#define powf(...) rondo__powf(__VA_ARGS__)
#define remainderf(...) rondo__remainderf(__VA_ARGS__)
#define remquof(...) rondo__remquof(__VA_ARGS__)
#define rintf(...) rondo__rintf(__VA_ARGS__)
#define roundf(...) rondo__roundf(__VA_ARGS__)
#define scalbln(...) rondo__scalbln(__VA_ARGS__)
#define scalblnf(...) rondo__scalblnf(__VA_ARGS__)
#define scalbn(...) rondo__scalbln(__VA_ARGS__)
#define scalbnf(...) rondo__scalblnf(__VA_ARGS__)
#define sinf(...) rondo__sinf(__VA_ARGS__)
#define sinhf(...) rondo__sinhf(__VA_ARGS__)
#define sqrtf(...) rondo__sqrtf(__VA_ARGS__)
#define tanf(...) rondo__tanf(__VA_ARGS__)
#define tanhf(...) rondo__tanhf(__VA_ARGS__)
#define tgammaf(...) rondo__tgammaf(__VA_ARGS__)
#define truncf(...) rondo__truncf(__VA_ARGS__)
#define nanf(tag) NAN

#endif
