#include "os.h"

#include <dlfcn.h>
#include <errno.h>
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

static sim_function as_function(void *address)
{
    union {
        void *object;
        sim_function function;
    } symbol = {.object = address};
    return symbol.function;
}

sim_function rondo__sim_libc(const char *name, const char *version)
{
    return as_function(dlvsym(RTLD_NEXT, name, version));
}

sim_function rondo__sim_next(const char *name, _Atomic(sim_function) *cache)
{
    /* relaxed: every thread finds the same address, and nothing is published with it. */
    sim_function function = atomic_load_explicit(cache, memory_order_relaxed);
    if (!function) {
        function = as_function(dlsym(RTLD_NEXT, name));
        atomic_store_explicit(cache, function, memory_order_relaxed);
    }
    return function;
}

long rondo__sim_syscall(long number, const long arguments[6])
{
    static _Atomic(sim_function) cache;
    int saved_errno = errno;
    long (*call)(long, ...) = (long (*)(long, ...))rondo__sim_next("syscall", &cache);
    long result = call(number, arguments[0], arguments[1], arguments[2], arguments[3], arguments[4],
                       arguments[5]);
    if (result == -1) {
        result = -errno;
    }
    errno = saved_errno;
    return result;
}

int rondo__sim_process_id(void)
{
    return (int)SIM_SYSCALL(SYS_getpid, 0);
}

int rondo__sim_thread_id(void)
{
    return (int)SIM_SYSCALL(SYS_gettid, 0);
}

void *rondo__sim_map(size_t size, int sharing)
{
    long address =
        SIM_SYSCALL(SYS_mmap, 0, (long)size, PROT_READ | PROT_WRITE, sharing | MAP_ANONYMOUS, -1);
    return address < 0 ? NULL : (void *)address;
}

void rondo__sim_say(const char *format, ...)
{
    char text[2048];
    va_list arguments;
    va_start(arguments, format);
    int length = vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    if (length >= (int)sizeof text) {
        length = sizeof text;
        text[length - 1] = '\n';
    }
    SIM_SYSCALL(SYS_write, STDERR_FILENO, (long)text, length);
}

_Noreturn void rondo__sim_exit(int status)
{
    for (;;) {
        SIM_SYSCALL(SYS_exit_group, status);
    }
}
