/* The one floating-point mode of kernels and callbacks, which is the mode that a C program starts
 * in: round to nearest, keep subnormals, trap nothing, and full precision on the x87.
 *
 * Changing a control register is slow, so each is written only if it differs. But on AMD's Zen,
 * reading MXCSR takes 17 cycles, and writing the value that it has takes 3. */
#ifndef RONDO_BASE_OS_FLOAT_MODE_H
#define RONDO_BASE_OS_FLOAT_MODE_H

#include <stdint.h>

/* For each processor:
 *
 * rondo__float_state      a thread's mode and its exception flags
 * rondo__float_save       gives the calling thread's state
 * rondo__float_restore    puts a state back
 * rondo__float_reset      sets the mode above, and may change the flags
 * rondo__float_reset_as   the same, given a state that was saved in that mode; for a series */

#if defined(__x86_64__)

enum { RONDO__MXCSR_DEFAULT = 0x1F80, RONDO__MXCSR_FLAGS = 0x3F, RONDO__X87_DEFAULT = 0x37F };

typedef struct rondo__float_state {
    uint32_t mxcsr;
    uint16_t x87_control, x87_status;
} rondo__float_state;

static inline rondo__float_state rondo__float_save(void)
{
    rondo__float_state state;
    __asm__ volatile("stmxcsr %0; fnstcw %1; fnstsw %2"
                     : "=m"(state.mxcsr), "=m"(state.x87_control), "=m"(state.x87_status));
    return state;
}

static inline void rondo__float_restore(rondo__float_state saved)
{
    const rondo__float_state now = rondo__float_save();
    if (now.mxcsr != saved.mxcsr) {
        __asm__ volatile("ldmxcsr %0" : : "m"(saved.mxcsr));
    }
    if (now.x87_control != saved.x87_control || now.x87_status != saved.x87_status) {
        uint32_t environment[7]; /* the status word can be written only as part of this */
        __asm__ volatile("fnstenv %0" : "=m"(environment));
        environment[0] = saved.x87_control;
        environment[1] = saved.x87_status;
        __asm__ volatile("fldenv %0" : : "m"(environment));
    }
}

static inline void rondo__x87_reset(void)
{
    uint16_t x87_control;
    __asm__ volatile("fnstcw %0" : "=m"(x87_control));
    if (x87_control != RONDO__X87_DEFAULT) { /* fldcw alone would raise a pending trap */
        __asm__ volatile("fnclex; fldcw %0" : : "m"((uint16_t){RONDO__X87_DEFAULT}));
    }
}

static inline void rondo__float_reset(void)
{
    uint32_t mxcsr;
    __asm__ volatile("stmxcsr %0" : "=m"(mxcsr));
    if ((mxcsr | RONDO__MXCSR_FLAGS) != (RONDO__MXCSR_DEFAULT | RONDO__MXCSR_FLAGS)) {
        __asm__ volatile("ldmxcsr %0" : : "m"((uint32_t){RONDO__MXCSR_DEFAULT}));
    }
    rondo__x87_reset();
}

static inline void rondo__float_reset_as(const rondo__float_state *saved)
{
    __asm__ volatile("ldmxcsr %0" : : "m"(saved->mxcsr));
    rondo__x87_reset();
}

#elif defined(__aarch64__)

typedef struct rondo__float_state {
    uint64_t control, status;
} rondo__float_state;

static inline rondo__float_state rondo__float_save(void)
{
    rondo__float_state state;
    __asm__ volatile("mrs %0, fpcr; mrs %1, fpsr" : "=r"(state.control), "=r"(state.status));
    return state;
}

static inline void rondo__float_restore(rondo__float_state saved)
{
    const rondo__float_state now = rondo__float_save();
    if (now.control != saved.control) {
        __asm__ volatile("msr fpcr, %0" : : "r"(saved.control));
    }
    if (now.status != saved.status) {
        __asm__ volatile("msr fpsr, %0" : : "r"(saved.status));
    }
}

static inline void rondo__float_reset(void)
{
    uint64_t control;
    __asm__ volatile("mrs %0, fpcr" : "=r"(control));
    if (control != 0) {
        __asm__ volatile("msr fpcr, xzr");
    }
}

#else

#include <fenv.h>

typedef fenv_t rondo__float_state;

static inline rondo__float_state rondo__float_save(void)
{
    fenv_t state;
    fegetenv(&state);
    return state;
}

static inline void rondo__float_restore(rondo__float_state saved)
{
    fesetenv(&saved);
}

static inline void rondo__float_reset(void)
{
    fesetenv(FE_DFL_ENV);
}

#endif

#ifndef __x86_64__
static inline void rondo__float_reset_as(const rondo__float_state *saved)
{
    (void)saved;
    rondo__float_reset();
}
#endif

#endif
