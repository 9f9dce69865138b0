#include "sim/memory/unseen_code.h"

#include "sim/memory/x86_decode.h"
#include "sim/process/tsan_interface.h"
#include "sim/sched/run.h"

#include <link.h>
#include <sys/mman.h>
#include <ucontext.h>

#pragma weak rondo__sim_program_begin

extern const ElfW(Ehdr) __ehdr_start;
__typeof__(__tsan_func_entry) __wrap___tsan_func_entry;

enum { MAX_BREAKPOINTS = 1 << 20, INT3 = 0xcc, PAGE_BYTES = 4096 };

/* libc and the C++ library have atomic instructions that nearly every program reaches. They guard
 * only the library's own memory, so they count only for a race that involves the library. */
typedef enum module_kind { MODULE_OTHER, MODULE_SYSTEM, MODULE_LIBC, MODULE_CXX } module_kind;

typedef struct breakpoint {
    uint8_t *address;
    const struct link_map *module;
    uint8_t replaced;
    sim_unseen evidence;
} breakpoint;

/* The state of a process that is being probed, which has only that one run. */
static struct {
    breakpoint *breakpoints;
    size_t count;
    size_t scanned_modules;
    bool needs_arming;
    const struct link_map *cxx_library; /* once it has run an atomic instruction that counts */
} probe;

static module_kind kind_of(const struct link_map *module)
{
    static const struct {
        const char *name;
        module_kind kind;
    } known[] = {
        {"/libc.so", MODULE_LIBC},        {"/ld-linux", MODULE_LIBC},
        {"/libstdc++.so", MODULE_CXX},    {"/libc++.so", MODULE_CXX},
        {"/libc++abi.so", MODULE_CXX},    {"/libtsan.so", MODULE_SYSTEM},
        {"/libclang_rt.", MODULE_SYSTEM}, {"/libgcc_s.so", MODULE_SYSTEM},
        {"/libunwind.so", MODULE_SYSTEM}, {"linux-vdso.so", MODULE_SYSTEM},
    };
    for (size_t i = 0; i < sizeof known / sizeof *known; i++) {
        if (rondo__sim_text_after(module->l_name, known[i].name)) {
            return known[i].kind;
        }
    }
    return MODULE_OTHER;
}

static bool is_executable(const struct link_map *module)
{
    return module == _r_debug.r_map;
}

/* Of the modules with the strongest evidence, the first is named. */
static void found_in(const struct link_map *module, const void *instruction, sim_unseen evidence)
{
    sim_memory_report *report = &rondo__sim_control->memory;
    if (report->unseen >= evidence) {
        return;
    }
    const char *name = module->l_name;
    for (const char *rest; (rest = rondo__sim_text_after(name, "/"));) {
        name = rest;
    }
    report->unseen = evidence;
    rondo__sim_copy_text(report->unseen_code.text, sizeof report->unseen_code.text, name);
    report->unseen_offset = is_executable(module) ? (uintptr_t)instruction - module->l_addr : 0;
}

#ifdef __x86_64__

static void on_breakpoint(int number, siginfo_t *information, void *context)
{
    (void)information;
    greg_t *next = &((ucontext_t *)context)->uc_mcontext.gregs[REG_RIP];
    const breakpoint *hit = probe.breakpoints;
    while (hit < probe.breakpoints + probe.count && (greg_t)hit->address != *next - 1) {
        hit++;
    }
    if (hit == probe.breakpoints + probe.count) {
        rondo__sim_exit(128 + number); /* the program's own trap */
    }
    *hit->address = hit->replaced;
    --*next;
    if (rondo__sim_run.threads.count == 1) {
        probe.needs_arming = true;
    } else if (kind_of(hit->module) == MODULE_CXX) {
        probe.cxx_library = hit->module;
    } else {
        found_in(hit->module, hit->address, hit->evidence);
    }
}

/* An instruction that cannot get a breakpoint is assumed to be reached. */
static void add_breakpoint(const struct link_map *module, uint8_t *at, sim_unseen evidence)
{
    if (probe.breakpoints && probe.count < MAX_BREAKPOINTS &&
        SIM_SYSCALL(SYS_mprotect, (long)at / PAGE_BYTES * PAGE_BYTES, PAGE_BYTES,
                    PROT_READ | PROT_WRITE | PROT_EXEC) == 0) {
        probe.breakpoints[probe.count++] = (breakpoint){at, module, *at, evidence};
        probe.needs_arming = true;
    } else {
        found_in(module, at, evidence);
    }
}

static void scan_function(const struct link_map *module, uint8_t *start, size_t size,
                          bool watches_stores)
{
    bool stores = false;
    sim_instruction next;
    for (uint8_t *at = start; at < start + size && (next = rondo__sim_x86_decode(at)).length > 0;
         at += next.length) {
        if (next.is_atomic) {
            add_breakpoint(module, at, SIM_UNSEEN_ATOMICS);
        }
        stores |= next.stores;
        watches_stores &= (uintptr_t)next.callee != (uintptr_t)__wrap___tsan_func_entry &&
                          !(next.is_atomic && at == start);
    }
    if (stores && watches_stores) {
        add_breakpoint(module, start, SIM_UNSEEN_STORES);
    }
}

static bool is_of_system(const struct link_map *module)
{
    const char *path = module->l_name;
    return kind_of(module) != MODULE_OTHER ||
           rondo__sim_text_after(path, "/lib") == path + sizeof "/lib" - 1 ||
           rondo__sim_text_after(path, "/usr/lib") == path + sizeof "/usr/lib" - 1;
}

/* A library calls the sanitizer indirectly, so it is judged as a whole, by the names it imports. */
static bool is_instrumented_library(const struct link_map *module)
{
    const char *names = NULL;
    size_t size = 0;
    for (const ElfW(Dyn) *entry = module->l_ld; entry->d_tag != DT_NULL; entry++) {
        names = entry->d_tag == DT_STRTAB ? (const char *)entry->d_un.d_ptr : names;
        size = entry->d_tag == DT_STRSZ ? entry->d_un.d_val : size;
    }
    for (size_t at = 1; names && at < size && !is_executable(module); at++) {
        if (names[at - 1] == '\0' && rondo__sim_text_after(names + at, "__tsan_init")) {
            return true;
        }
    }
    return false;
}

/* The unwinder's search table lists the functions by address, so no data is mistaken for code. */
typedef struct table_entry {
    int32_t function, description; /* as offsets from the table's header */
} table_entry;

static size_t size_of_function(const uint8_t *header, table_entry entry)
{
    return ((const uint32_t *)(header + entry.description))[3];
}

static bool is_library_mark(const uint8_t *function, size_t size)
{
    enum { LONGEST_MARK = 32 };
    typedef uint64_t __attribute__((aligned(1), may_alias)) unaligned;
    bool is_mark = false;
    for (size_t at = 0; size <= LONGEST_MARK && at + sizeof(unaligned) <= size; at++) {
        is_mark |= *(const unaligned *)(function + at) == SIM_LIBRARY_MARK;
    }
    return is_mark;
}

/* The functions that may be unseen code lie strictly between these addresses. */
typedef struct bounds {
    uintptr_t begin, end;
} bounds;

static bounds own_code_of(const struct link_map *module, const uint8_t *header,
                          const table_entry *entries, size_t count)
{
    if (is_executable(module)) {
        uintptr_t begin = (uintptr_t)rondo__sim_program_begin;
        return (bounds){begin, begin ? (uintptr_t)rondo__sim_program_end : 0};
    }
    uintptr_t first_mark = 0;
    for (size_t i = 0; i < count; i++) {
        const uint8_t *function = header + entries[i].function;
        if (is_library_mark(function, size_of_function(header, entries[i]))) {
            if (first_mark) {
                return (bounds){first_mark, (uintptr_t)function};
            }
            first_mark = (uintptr_t)function;
        }
    }
    return (bounds){0, UINTPTR_MAX};
}

static void scan_functions(const struct link_map *module, uint8_t *header)
{
    enum { UDATA4 = 0x03, DATAREL_SDATA4 = 0x3b };
    if (header[2] != UDATA4 || header[3] != DATAREL_SDATA4) {
        return;
    }
    bool watches_stores = !is_of_system(module) && !is_instrumented_library(module);
    const size_t count = ((const uint32_t *)header)[2];
    const table_entry *entries = (const table_entry *)((const uint32_t *)header + 3);
    const bounds own = own_code_of(module, header, entries, count);
    for (size_t i = 0; i < count; i++) {
        uint8_t *function = header + entries[i].function;
        if ((uintptr_t)function > own.begin && (uintptr_t)function < own.end) {
            scan_function(module, function, size_of_function(header, entries[i]), watches_stores);
        }
    }
}

static void scan_module(const struct link_map *module)
{
    const ElfW(Ehdr) *file = is_executable(module) ? &__ehdr_start : (const void *)module->l_addr;
    const ElfW(Phdr) *segments = (const void *)((uintptr_t)file + file->e_phoff);
    for (size_t i = 0; i < file->e_phnum; i++) {
        if (segments[i].p_type == PT_GNU_EH_FRAME) {
            scan_functions(module, (uint8_t *)(module->l_addr + segments[i].p_vaddr));
        }
    }
}

static void scan_new_modules(void)
{
    if (probe.scanned_modules == 0) {
        probe.breakpoints = rondo__sim_map(MAX_BREAKPOINTS * sizeof(breakpoint), MAP_PRIVATE);
        __sigaction(SIGTRAP,
                    &(struct sigaction){.sa_sigaction = on_breakpoint, .sa_flags = SA_SIGINFO},
                    NULL);
    }
    size_t index = 0;
    for (const struct link_map *module = _r_debug.r_map; module; module = module->l_next) {
        if (index++ == probe.scanned_modules) {
            probe.scanned_modules++;
            module_kind kind = kind_of(module);
            if (kind == MODULE_OTHER || kind == MODULE_CXX) {
                scan_module(module);
            }
        }
    }
}

#else

static void scan_new_modules(void)
{
}

#endif

/* A breakpoint fires once. One that fired while there was only one thread is set again later. */
void rondo__sim_unseen_set_breakpoints(void)
{
    if (rondo__sim_run.threads.count == 1 ||
        rondo__sim_control->memory.unseen == SIM_UNSEEN_ATOMICS) {
        return;
    }
    scan_new_modules();
    for (size_t i = 0; probe.needs_arming && i < probe.count; i++) {
        *probe.breakpoints[i].address = INT3;
    }
    probe.needs_arming = false;
}

/* Linkers put the dynamic section after the code, so its address serves as the module's end. */
static const struct link_map *module_of(const void *address)
{
    const struct link_map *home = _r_debug.r_map;
    for (const struct link_map *module = home; module; module = module->l_next) {
        if (module->l_addr <= (uintptr_t)address && (uintptr_t)address < (uintptr_t)module->l_ld) {
            home = module;
        }
    }
    return home;
}

static bool is_in_sanitizer(const void *address)
{
    const struct link_map *home = module_of((const void *)(uintptr_t)__interceptor_free);
    return module_of(address) == home &&
           (!is_executable(home) || (uintptr_t)address < (uintptr_t)rondo__sim_program_begin);
}

/* A race can be confirmed only between accesses that have hooks. An allocation counts as a write,
 * but the program's own first write follows it. */
static bool has_hook(void *const *addresses)
{
    static const char *const hooked[] = {"memcpy", "memmove", "memset",
                                         "alloc",  "free",    "operator "};
    if (!is_in_sanitizer(addresses[0])) {
        return true;
    }
    sim_name function = {0};
    __sanitizer_symbolize_pc(addresses[0], "%f", function.text, sizeof function.text - 1);
    bool is_hooked = false;
    for (size_t i = 0; i < sizeof hooked / sizeof *hooked; i++) {
        is_hooked |= rondo__sim_text_after(function.text, hooked[i]) != NULL;
    }
    return is_hooked && rondo__sim_is_instrumented(addresses[1]);
}

/* The access is inside libc if libc called one of the sanitizer's interceptors, such as free. It
 * involves the C++ library if that is anywhere on the stack but at the thread's start: for example,
 * the last owner of an exception runs its destructor from there. */
void rondo__sim_unseen_note_access(void *const *addresses, size_t count)
{
    sim_memory_report *report = &rondo__sim_control->memory;
    report->is_unconfirmable |= !has_hook(addresses);
    for (size_t i = 0; i < count && addresses[i]; i++) {
        const struct link_map *module = module_of(addresses[i]);
        bool calls_interceptor = i == 1 && is_in_sanitizer(addresses[0]);
        bool is_outermost = i + 1 == count || !addresses[i + 1];
        if ((kind_of(module) == MODULE_LIBC && calls_interceptor) ||
            (module == probe.cxx_library && (calls_interceptor || !is_outermost))) {
            found_in(module, addresses[i], SIM_UNSEEN_ATOMICS);
        }
        /* The access itself may be below an interceptor and a hook. */
        if (i < SIM_RACE_FRAMES && report->site_count < 2 * SIM_RACE_FRAMES &&
            rondo__sim_is_instrumented(addresses[i])) {
            report->sites[report->site_count++] = rondo__sim_site_at(addresses[i]);
        }
    }
}
