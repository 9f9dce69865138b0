/* A catch handler in C, by the Itanium C++ ABI, that links to no C++ library and no unwinder.
 *
 * The call goes through two frames. The outer one has a personality routine, which claims every C++
 * exception and has the unwinder resume that frame at its return address. The inner one sets a
 * callee-saved register once the function has returned, so the register is still zero if the
 * unwinder has skipped it. The frames are in assembly because C cannot name a personality routine,
 * and because ThreadSanitizer would not see an instrumented frame being skipped. */
#include "base/os/guard.h"

#include "base/os/exception.h"
#include "base/os/thread_text.h"

#include <stddef.h>

/* Under the scheduler, kernels run as fibers, which share their thread's variables. The sanitizer
 * would take that for a race. */
#define UNINSTRUMENTED __attribute__((no_sanitize("thread"), noinline))

enum { TEXT_BYTES = 512 };

static _Thread_local struct {
    struct _Unwind_Exception *exception;
    bool untaken;
} caught;

/* clang-format off */
#define GUARD_FRAMES(outer, inner)                                                                 \
    __asm__(".pushsection .text\n"                                                                 \
            ".p2align 4\n"                                                                         \
            ".globl rondo__guard_call\n"                                                           \
            ".hidden rondo__guard_call\n"                                                          \
            ".type rondo__guard_call, %function\n"                                                 \
            "rondo__guard_call:\n"                                                                 \
            ".cfi_startproc\n"                                                                     \
            ".cfi_personality 0x1b, rondo__guard_personality\n" /* as a 32-bit offset */           \
            outer                                                                                  \
            ".cfi_endproc\n"                                                                       \
            "1:\n"                                                                                 \
            ".cfi_startproc\n"                                                                     \
            inner                                                                                  \
            ".cfi_endproc\n"                                                                       \
            ".size rondo__guard_call, . - rondo__guard_call\n"                                     \
            ".popsection")

#if defined(__x86_64__)
GUARD_FRAMES("push %rbx\n"
             ".cfi_def_cfa_offset 16\n"
             ".cfi_offset %rbx, -16\n"
             "xor %ebx, %ebx\n"
             "call 1f\n"
             "mov %ebx, %edx\n"
             "pop %rbx\n"
             ".cfi_def_cfa_offset 8\n"
             ".cfi_restore %rbx\n"
             "ret\n",

             "sub $8, %rsp\n"
             ".cfi_def_cfa_offset 16\n"
             "call *%r8\n"
             "mov $1, %ebx\n"
             "add $8, %rsp\n"
             ".cfi_def_cfa_offset 8\n"
             "ret\n");
#elif defined(__aarch64__)
GUARD_FRAMES("stp x19, x30, [sp, -16]!\n"
             ".cfi_def_cfa_offset 16\n"
             ".cfi_offset x19, -16\n"
             ".cfi_offset x30, -8\n"
             "mov x19, 0\n"
             "bl 1f\n"
             "mov x1, x19\n"
             "ldp x19, x30, [sp], 16\n"
             ".cfi_def_cfa_offset 0\n"
             ".cfi_restore x19\n"
             ".cfi_restore x30\n"
             "ret\n",

             "str x30, [sp, -16]!\n"
             ".cfi_def_cfa_offset 16\n"
             ".cfi_offset x30, -16\n"
             "blr x4\n"
             "mov x19, 1\n"
             "ldr x30, [sp], 16\n"
             ".cfi_def_cfa_offset 0\n"
             ".cfi_restore x30\n"
             "ret\n");
/* clang-format on */
#else
rondo__guarded rondo__guard_call(uintptr_t a, uintptr_t b, uintptr_t c, uintptr_t d,
                                 void (*function)(void))
{
    typedef uintptr_t of_words(uintptr_t, uintptr_t, uintptr_t, uintptr_t);
    return (rondo__guarded){((of_words *)function)(a, b, c, d), true};
}
#endif

_Unwind_Reason_Code rondo__guard_personality(int version, _Unwind_Action actions,
                                             _Unwind_Exception_Class kind,
                                             struct _Unwind_Exception *exception,
                                             struct _Unwind_Context *context);

UNINSTRUMENTED __attribute__((used)) _Unwind_Reason_Code
rondo__guard_personality(int version, _Unwind_Action actions, _Unwind_Exception_Class kind,
                         struct _Unwind_Exception *exception, struct _Unwind_Context *context)
{
    (void)version;
    (void)context;
    if (actions & _UA_FORCE_UNWIND || !rondo__exception_is_cxx(kind)) {
        return _URC_CONTINUE_UNWIND;
    }
    if (actions & _UA_SEARCH_PHASE) {
        return _URC_HANDLER_FOUND;
    }
    caught.exception = exception;
    return _URC_INSTALL_CONTEXT;
}

UNINSTRUMENTED void rondo__guard_catch(void)
{
    char text[TEXT_BYTES] = "";
    rondo__exception_handle(caught.exception, text, sizeof text);
    rondo__thread_text_set(RONDO__LAST_EXCEPTION, text);
    caught.untaken = true;
}

UNINSTRUMENTED const char *rondo__exception_take(void)
{
    const bool untaken = caught.untaken;
    caught.untaken = false;
    return untaken ? rondo__thread_text(RONDO__LAST_EXCEPTION) : NULL;
}
