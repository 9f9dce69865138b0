/* A suspended context is a frame of saved registers on its own stack. A new context gets such a
 * frame too, whose return address leads to rondo__context_entry.
 *
 * ThreadSanitizer needs no announcement: it takes all contexts of a thread for that thread, and
 * that is the order in which they really run. */
#include "base/os/context.h"

#include <stdint.h>
#include <stdlib.h>

__attribute__((weak, visibility("default"))) void
__sanitizer_finish_switch_fiber(void *fake_stack, const void **out_left, size_t *out_left_bytes);

/* Calls a new context's function. Its call frame information tells unwinders that the stack ends
 * here. */
void rondo__context_entry(void);

/* clang-format off */
#define DEFINE_FUNCTION(name, instructions)                                                        \
    __asm__(".pushsection .text\n"                                                                 \
            ".p2align 4\n"                                                                         \
            ".globl " #name "\n"                                                                   \
            ".hidden " #name "\n"                                                                  \
            ".type " #name ", %function\n"                                                         \
            #name ":\n"                                                                            \
            instructions                                                                           \
            ".size " #name ", . - " #name "\n"                                                     \
            ".popsection")

#if defined(__x86_64__)

/* Slots of the saved frame. */
enum { START_SLOT = 2, ARGUMENT_SLOT = 3, FRAME_POINTER_SLOT = 5, RETURN_SLOT = 6, SLOTS = 7 };

/* It ends in a jump. A return would be predicted to go to the barrier that the suspended item has
 * reached, but the resumed item is still at the one before. */
DEFINE_FUNCTION(rondo__context_swap,
                "push %rbp\n" "push %rbx\n" "push %r12\n" "push %r13\n" "push %r14\n" "push %r15\n"
                "mov %rsp, (%rdi)\n"
                "mov %rsi, %rsp\n"
                "pop %r15\n" "pop %r14\n" "pop %r13\n" "pop %r12\n" "pop %rbx\n" "pop %rbp\n"
                "pop %rcx\n"
                "jmp *%rcx\n");

DEFINE_FUNCTION(rondo__context_entry,
                ".cfi_startproc\n"
                ".cfi_undefined %rip\n"
                "mov %r12, %rdi\n"
                "call *%r13\n"
                "ud2\n"
                ".cfi_endproc\n");

#elif defined(__aarch64__)

enum { START_SLOT = 0, ARGUMENT_SLOT = 1, FRAME_POINTER_SLOT = 10, RETURN_SLOT = 11, SLOTS = 20 };

DEFINE_FUNCTION(rondo__context_swap,
                "stp x19, x20, [sp, -160]!\n" "stp x21, x22, [sp, 16]\n" "stp x23, x24, [sp, 32]\n"
                "stp x25, x26, [sp, 48]\n"    "stp x27, x28, [sp, 64]\n" "stp x29, x30, [sp, 80]\n"
                "stp d8, d9, [sp, 96]\n"      "stp d10, d11, [sp, 112]\n"
                "stp d12, d13, [sp, 128]\n"   "stp d14, d15, [sp, 144]\n"
                "mov x2, sp\n"
                "str x2, [x0]\n"
                "mov sp, x1\n"
                "ldp d14, d15, [sp, 144]\n"   "ldp d12, d13, [sp, 128]\n"
                "ldp d10, d11, [sp, 112]\n"   "ldp d8, d9, [sp, 96]\n"
                "ldp x29, x30, [sp, 80]\n"    "ldp x27, x28, [sp, 64]\n" "ldp x25, x26, [sp, 48]\n"
                "ldp x23, x24, [sp, 32]\n"    "ldp x21, x22, [sp, 16]\n" "ldp x19, x20, [sp], 160\n"
                "ret\n");

DEFINE_FUNCTION(rondo__context_entry,
                ".cfi_startproc\n"
                ".cfi_undefined x30\n"
                "mov x0, x20\n"
                "blr x19\n"
                "brk 0\n"
                ".cfi_endproc\n");
/* clang-format on */

#else

/* The rest of the library works on any processor, and only a kernel that waits comes here. */
#include "base/assert.h"

enum { START_SLOT, ARGUMENT_SLOT, FRAME_POINTER_SLOT, RETURN_SLOT, SLOTS };

void rondo__context_entry(void)
{
    rondo__assertion_failed(__FILE__, __LINE__, "work-items can wait only on x86-64 and AArch64");
}

void rondo__context_swap(void **out_suspended, void *resumed)
{
    *out_suspended = resumed;
    rondo__context_entry();
}

#endif

void rondo__context_make(rondo__context *out_context, char *stack, size_t stack_bytes,
                         void (*start)(void *argument), void *argument)
{
    char *top = stack + stack_bytes;
    uintptr_t *frame = (uintptr_t *)(void *)(top - (uintptr_t)top % 16) - SLOTS;
    frame[START_SLOT] = (uintptr_t)start;
    frame[ARGUMENT_SLOT] = (uintptr_t)argument;
    frame[FRAME_POINTER_SLOT] = 0;
    frame[RETURN_SLOT] = (uintptr_t)rondo__context_entry;
    *out_context = (rondo__context){frame, stack, stack_bytes};
}

/* Only AddressSanitizer knows the bounds of the thread's own stack, and it tells them here. */
void rondo__context_begin(rondo__context *starter)
{
    if (__sanitizer_start_switch_fiber) {
        __sanitizer_finish_switch_fiber(NULL, &starter->stack, &starter->stack_bytes);
    }
}

/* The announcement frees the context's fake stack, so `unused` must be on the real one. */
__attribute__((no_sanitize("address"))) void rondo__context_end(rondo__context *next)
{
    void *unused;
    void *resumed = next->stack_pointer;
    if (__sanitizer_start_switch_fiber) {
        __sanitizer_start_switch_fiber(NULL, next->stack, next->stack_bytes);
    }
    rondo__context_swap(&unused, resumed);
    abort();
}

void rondo__context_switch_announced(rondo__context *own, const rondo__context *next)
{
    void *fake_stack;
    __sanitizer_start_switch_fiber(&fake_stack, next->stack, next->stack_bytes);
    rondo__context_swap(&own->stack_pointer, next->stack_pointer);
    __sanitizer_finish_switch_fiber(fake_stack, NULL, NULL);
}
