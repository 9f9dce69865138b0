/* How the library learns a kernel's local and private memory before it runs the kernel on a CPU's
 * stack. Include rondo/kernel.h instead.
 *
 * The declarations are inside the body, where the kernel's description cannot see them. So each
 * one adds a record to a linker set: a section whose bounds the linker defines as symbols. */
#ifndef RONDO_KERNEL_FOOTPRINT_H
#define RONDO_KERNEL_FOOTPRINT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* One RONDO_LOCAL or RONDO_PRIVATE. */
typedef struct rondo__variable {
    const void *file;     /* identifies the translation unit */
    const char *function; /* the name of the kernel's body */
    size_t bytes;
    bool is_private;
} rondo__variable;

typedef struct rondo__footprint {
    const void *file;
    const rondo__variable *first, *end; /* of the whole program or shared library */
    uint64_t cached;                    /* the library's; it starts as 0 or RONDO__LACKS_SIZE */

    /* For a kernel with RONDO_DYNAMIC_LOCAL. */
    struct rondo__sized_kernel *sized; /* what rondo_kernel_with_local has made of it */
    size_t dynamic_bytes;              /* in one of those */
} rondo__footprint;

enum { RONDO__LACKS_SIZE = 1 };

__attribute__((weak, visibility("hidden"))) extern rondo__variable
    rondo__first_variable[] __asm__("__start_rondo_variables"),
    rondo__end_of_variables[] __asm__("__stop_rondo_variables");

__attribute__((unused)) static char rondo__this_file;

#define RONDO__MARK_DYNAMIC(kernel, access, type, name)                                            \
    RONDO__IF_PASSED(access, (), (| RONDO__LACKS_SIZE))
#define RONDO__DEFINE_FOOTPRINT(...)                                                               \
    static rondo__footprint RONDO__NAMED(footprint, __VA_ARGS__) = {                               \
        &rondo__this_file,                                                                         \
        rondo__first_variable,                                                                     \
        rondo__end_of_variables,                                                                   \
        0 RONDO__EACH(RONDO__MARK_DYNAMIC, __VA_ARGS__),                                           \
        NULL,                                                                                      \
        0}

/* Without `retain`, lld's --gc-sections drops a linker set. */
#if __has_attribute(retain) && !defined(__NVCC__)
#define RONDO__KEEP used, retain
#else
#define RONDO__KEEP used
#endif

/* The stated alignment keeps the compiler from padding between records. */
/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types and declarators. */
#define RONDO__COUNT_BYTES(type, declarator, is_private)                                           \
    {                                                                                              \
        struct rondo__measured {                                                                   \
            type declarator;                                                                       \
        };                                                                                         \
        __attribute__((RONDO__KEEP, section("rondo_variables"),                                    \
                       aligned(sizeof(void *)))) static rondo__variable rondo__record = {          \
            &rondo__this_file, __func__, sizeof(struct rondo__measured), is_private};              \
    }
/* NOLINTEND(bugprone-macro-parentheses) */

#endif
