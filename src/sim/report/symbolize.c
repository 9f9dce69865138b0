#include "sim/report/symbolize.h"

#include "protocol/frame_filter.h"
#include "sim/process/raw_system.h"
#include "sim/process/tsan_interface.h"
#include "sim/report/story_objects.h"
#include "sim/sched/run.h"

#include <dlfcn.h>
#include <execinfo.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_FRAMES = 48 };

/* libc's other name for it, which the sanitizer does not intercept. */
extern __typeof__(backtrace) __backtrace;

/* One address stands for several frames if calls were inlined. */
static void print_frames_at(void *return_address, unsigned *printed)
{
    char frames[4096];
    __sanitizer_symbolize_pc(return_address, "%f %L", frames, sizeof frames - 1);
    frames[sizeof frames - 1] = '\0';
    for (const char *frame = frames; *frame; frame += strlen(frame) + 1) {
        if (!sim_is_machinery(frame)) {
            rondo__sim_print("    #%u %s\n", (*printed)++, frame);
        }
    }
}

void rondo__sim_print_backtrace(const sim_backtrace *backtrace)
{
    unsigned printed = 0;
    for (size_t i = 0; i < SIM_BACKTRACE_DEPTH && backtrace->addresses[i]; i++) {
        print_frames_at(backtrace->addresses[i], &printed);
    }
}

typedef struct named_address {
    const void *address;
    sim_owner owner;
    bool has_library_frame; /* inside the owner's, and not of std::atomic */
    bool has_sycl_frame;    /* inside the owner's, and for the layer's bookkeeping */
    bool runs_commands;     /* of the owner's frame */
    sim_name name;
} named_address;

/* A frame is "path:line", a tab and the function. The path may contain tabs, so this finds the
 * last. */
static const char *end_of_line_number(const char *frame)
{
    return strrchr(frame, '\t');
}

static bool has_line(const char *frame)
{
    const char *tab = end_of_line_number(frame);
    return tab && tab - frame > 2 && strncmp(tab - 2, ":0", 2) != 0;
}

static bool is_in_sycl(const char *frame)
{
    const char *tab = end_of_line_number(frame);
    return tab && sim_is_in_sycl(frame, tab + 1, has_line(frame));
}

/* The layer's code for kernels and for arithmetic works on the program's data. All the rest keeps
 * the layer's own state. */
static bool is_sycl_bookkeeping(const char *frame)
{
    const bool is_for_kernels = strstr(frame, SIM_SYCL_HEADERS "sycl/kernel/") &&
                                !strstr(frame, "/commands.hpp:") && !strstr(frame, "/launch.hpp:");
    return is_in_sycl(frame) && !is_for_kernels && !strstr(frame, SIM_SYCL_HEADERS "sycl/math/");
}

static sim_owner classify(const char *frame)
{
    if (!has_line(frame) || sim_is_machinery(frame) || sim_is_in_system_header(frame)) {
        return SIM_OWNER_SYSTEM;
    }
    return sim_is_in_runtime(frame) ? SIM_OWNER_RUNTIME : SIM_OWNER_PROGRAM;
}

/* The length of a function's name without the parameters that C++ adds. */
static int name_length(const char *function)
{
    static const char call_operator[] = "operator";
    const char *end = function + (*function != '\0');
    for (; *end && *end != '<'; end++) {
        size_t length = (size_t)(end - function);
        bool is_operator =
            length >= strlen(call_operator) &&
            strncmp(end - strlen(call_operator), call_operator, strlen(call_operator)) == 0;
        if (*end == '(' && end[-1] != ':' && !is_operator) {
            break;
        }
    }
    return (int)(end - function);
}

/* Writes "file:line in function", without the directory or the parameters of a C++ function. */
static void shorten(const char *frame, sim_name *out_name)
{
    const char *tab = end_of_line_number(frame);
    const char *file = tab;
    while (file > frame && file[-1] != '/') {
        file--;
    }
    const char *function = tab + 1;
    snprintf(out_name->text, sizeof out_name->text, "%.*s in %.*s", (int)(tab - file), file,
             name_length(function), function);
}

enum { FRAMES_BYTES = 8192 };

/* Each frame ends in '\0', and an empty one follows the last. */
static void list_frames(void *address, char frames[FRAMES_BYTES])
{
    __sanitizer_symbolize_pc(address, "%s:%l\t%f", frames, FRAMES_BYTES - 1);
    frames[FRAMES_BYTES - 1] = '\0';
}

/* These headers only pass on an access that the program has asked for. */
static bool is_transparent(const char *frame)
{
    return sim_is_in_atomic_header(frame) || strstr(frame, "/move.h:") ||
           strstr(frame, "/utility:") || strstr(frame, "/unique_ptr.h:");
}

static const named_address *name_address(void *address)
{
    static named_address cache[4096];
    named_address *entry = &cache[sim_mix((uintptr_t)address) % (sizeof cache / sizeof *cache)];
    if (entry->address != address) {
        char frames[FRAMES_BYTES];
        list_frames(address, frames);
        *entry = (named_address){.address = address};
        for (const char *frame = frames; *frame && !entry->owner; frame += strlen(frame) + 1) {
            if ((entry->owner = classify(frame))) {
                shorten(frame, &entry->name);
                entry->runs_commands = sim_runs_commands(frame);
            }
            entry->has_sycl_frame |= is_sycl_bookkeeping(frame);
            entry->has_library_frame |= sim_is_in_cxx_library(frame) && !is_transparent(frame);
        }
    }
    return entry;
}

static const named_address *innermost_of(void *const *addresses, size_t count, sim_owner least)
{
    for (size_t i = 0; i < count && addresses[i]; i++) {
        const named_address *named =
            rondo__sim_is_instrumented(addresses[i]) ? name_address(addresses[i]) : NULL;
        if (named && named->owner >= least) {
            return named;
        }
    }
    return NULL;
}

sim_owner rondo__sim_owner_of(void *const *addresses, size_t count)
{
    const named_address *named = innermost_of(addresses, count, SIM_OWNER_RUNTIME);
    return named ? named->owner : SIM_OWNER_SYSTEM;
}

bool rondo__sim_is_inside_cxx_library(void *const *addresses, size_t count)
{
    for (size_t i = 0; i < count && rondo__sim_is_instrumented(addresses[i]); i++) {
        const named_address *named = name_address(addresses[i]);
        if (named->has_library_frame || named->owner != SIM_OWNER_SYSTEM) {
            return named->has_library_frame;
        }
    }
    return false;
}

bool rondo__sim_is_inside_sycl(void *const *addresses, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        const named_address *named =
            rondo__sim_is_instrumented(addresses[i]) ? name_address(addresses[i]) : NULL;
        if (named && (named->has_sycl_frame || named->owner != SIM_OWNER_SYSTEM)) {
            return named->has_sycl_frame;
        }
    }
    return false;
}

/* The cache holds no paths, since they are long and rarely needed. */
static void describe(const named_address *named, sim_source_line *out_line)
{
    *out_line = (sim_source_line){0};
    if (!named) {
        return;
    }
    out_line->owner = named->owner;
    out_line->place = named->name;
    char frames[FRAMES_BYTES];
    list_frames((void *)named->address, frames);
    const char *frame = frames;
    while (*frame && classify(frame) == SIM_OWNER_SYSTEM) {
        frame += strlen(frame) + 1;
    }
    const char *tab = end_of_line_number(frame);
    const char *colon = tab ? memrchr(frame, ':', (size_t)(tab - frame)) : NULL;
    if (colon) {
        snprintf(out_line->path, sizeof out_line->path, "%.*s", (int)(colon - frame), frame);
        out_line->line = (uint32_t)strtoul(colon + 1, NULL, 10);
    }
}

void rondo__sim_source_line_of(const sim_backtrace *backtrace, sim_source_line *out_line)
{
    describe(innermost_of(backtrace->addresses, SIM_BACKTRACE_DEPTH, SIM_OWNER_RUNTIME), out_line);
}

void rondo__sim_find_line_for_story(void *const *addresses, size_t count, sim_source_line *out_line)
{
    bool shows_runtime = rondo__sim_control->request.shows_runtime;
    describe(innermost_of(addresses, count, shows_runtime ? SIM_OWNER_RUNTIME : SIM_OWNER_PROGRAM),
             out_line);
}

/* The outermost of the functions at `address` whose owner is at least `least`, or "". */
static sim_name outermost_at(void *address, sim_owner least)
{
    char frames[FRAMES_BYTES];
    list_frames(address, frames);
    sim_name name = {0};
    for (const char *frame = frames; *frame; frame += strlen(frame) + 1) {
        if (end_of_line_number(frame) && classify(frame) >= least) {
            const char *function = end_of_line_number(frame) + 1;
            snprintf(name.text, sizeof name.text, "%.*s", name_length(function), function);
        }
    }
    return name;
}

sim_name rondo__sim_function_at(void *address)
{
    return outermost_at(address, SIM_OWNER_SYSTEM);
}

bool rondo__sim_is_same_function(void *left, void *right)
{
    return strcmp(rondo__sim_function_at(left).text, rondo__sim_function_at(right).text) == 0;
}

/* Names the outermost of the SYCL layer's functions at `address` that the program has called, if
 * there is one. One that the program cannot have called by name is just "SYCL". */
static void name_sycl_call(void *address, sim_name *name)
{
    char frames[FRAMES_BYTES];
    list_frames(address, frames);
    for (const char *frame = frames; *frame && classify(frame) != SIM_OWNER_PROGRAM;
         frame += strlen(frame) + 1) {
        if (is_in_sycl(frame)) {
            const char *function = end_of_line_number(frame) + 1;
            snprintf(name->text, sizeof name->text, "%.*s", name_length(function), function);
            if (strstr(name->text, "sycl::") != name->text || strstr(name->text, "detail::") ||
                strchr(name->text, ' ')) {
                *name = (sim_name){"SYCL"};
            }
        }
    }
}

sim_name rondo__sim_runtime_call(void *const *addresses, size_t count)
{
    sim_name called = {0};
    for (size_t i = 0; i < count; i++) {
        sim_owner owner = rondo__sim_owner_of(&addresses[i], 1);
        if (owner == SIM_OWNER_RUNTIME) {
            called = rondo__sim_function_at(addresses[i]);
        } else if (rondo__sim_is_instrumented(addresses[i])) {
            name_sycl_call(addresses[i], &called);
        }
        if (owner == SIM_OWNER_PROGRAM && *called.text) {
            return called;
        }
    }
    return (sim_name){"Rondo"};
}

sim_name rondo__sim_outermost_function(void *const *addresses, size_t count)
{
    while (count > 0 && rondo__sim_owner_of(&addresses[count - 1], 1) != SIM_OWNER_PROGRAM) {
        count--;
    }
    sim_name whole = count ? outermost_at(addresses[count - 1], SIM_OWNER_PROGRAM) : (sim_name){0};
    const char *scope_end = strrchr(whole.text, ':');
    const char *last = scope_end ? scope_end + 1 : whole.text;
    sim_name name;
    rondo__sim_copy_text(name.text, sizeof name.text, strstr(last, "operator()") ? "lambda" : last);
    return name;
}

/* An access by a copy, or by a kernel outside the program's own code, is put at its submission. */
void rondo__sim_find_source_line(void *const *addresses, size_t count, sim_source_line *out_line)
{
    const named_address *found = NULL;
    for (size_t i = 0; (!found || found->runs_commands) && i < count && addresses[i]; i++) {
        const named_address *named = name_address(addresses[i]);
        if (found ? named->owner == SIM_OWNER_PROGRAM : named->owner != SIM_OWNER_SYSTEM) {
            found = named;
        }
    }
    describe(found, out_line);
}

sim_owner rondo__sim_name_atomic_user(const sim_backtrace *backtrace, sim_name *out_name,
                                      unsigned *out_depth)
{
    *out_name = (sim_name){0};
    for (unsigned i = 0; i < SIM_SITE_DEPTH && backtrace->addresses[i]; i++) {
        char frames[FRAMES_BYTES];
        list_frames(backtrace->addresses[i], frames);
        *out_depth = i;
        for (const char *frame = frames; *frame; frame += strlen(frame) + 1) {
            sim_owner owner = classify(frame);
            if (owner != SIM_OWNER_SYSTEM) {
                shorten(frame, out_name);
            }
            if (!sim_is_in_atomic_header(frame)) {
                return owner;
            }
        }
    }
    return SIM_OWNER_SYSTEM;
}

static bool is_same_top(const sim_stack_top *left, const sim_stack_top *right)
{
    return strcmp(left->frames[0].text, right->frames[0].text) == 0 &&
           strcmp(left->frames[1].text, right->frames[1].text) == 0;
}

static void record_stack_top(void *const *address, void *const *end)
{
    const named_address *named = NULL;
    sim_stack_top top = {0};
    for (size_t found = 0; address < end && found < 2; address++) {
        if (rondo__sim_is_instrumented(*address) && (named = name_address(*address))->owner) {
            top.frames[found++] = named->name;
        }
    }
    sim_stack_top *tops = rondo__sim_control->stack_tops;
    uint32_t *count = &rondo__sim_control->reply.stack_top_count;
    bool is_new = named && *count < SIM_MAX_STACK_TOPS;
    for (uint32_t i = 0; is_new && i < *count; i++) {
        is_new = !is_same_top(&tops[i], &top);
    }
    if (is_new) {
        tops[(*count)++] = top;
    }
}

void rondo__sim_print_stack(const void *handler_return)
{
    void *addresses[MAX_FRAMES];
    int count = __backtrace(addresses, MAX_FRAMES);
    int first = 0;
    for (int i = 0; i + 1 < count; i++) {
        if (addresses[i] == handler_return) {
            /* The symbolizer subtracts 1 from a return address, but this address is the faulting
             * instruction itself. */
            first = i + 1;
            addresses[first] = (char *)addresses[first] + 1;
        }
    }
    unsigned printed = 0;
    for (int i = first; i < count; i++) {
        print_frames_at(addresses[i], &printed);
    }
    record_stack_top(addresses + first, addresses + count);
}

static bool name_variable(uintptr_t address, sim_name *out_name)
{
    __sanitizer_symbolize_global((void *)address, "%g", out_name->text, sizeof out_name->text / 2);
    return out_name->text[0] && out_name->text[0] != '<' && strcmp(out_name->text, "??") != 0;
}

sim_object rondo__sim_name_variable(const void *address)
{
    sim_object object = {.address = (uintptr_t)address};
    sim_name variable;
    /* Outside a module, LLVM's symbolizer would take a mapping such as "[stack]" for a file. */
    if (!dladdr(address, &(Dl_info){0}) || !name_variable(object.address, &variable)) {
        return object;
    }
    /* The symbolizer does not say where a variable begins, so a binary search finds that. */
    for (unsigned stride = 1 << 20; stride > 0; stride /= 2) {
        sim_name earlier;
        if (name_variable(object.address - object.offset - stride, &earlier) &&
            strcmp(earlier.text, variable.text) == 0) {
            object.offset += stride;
        }
    }
    /* gcc appends a number to the name of a function's static variable, as in "count.3". */
    char *dot = strchr(variable.text, '.');
    if (dot && dot[1] >= '0' && dot[1] <= '9') {
        *dot = '\0';
    }
    object.variable = variable;
    return object;
}

sim_object rondo__sim_name_object(const void *address)
{
    if (rondo__sim_control->request.story_level != SIM_STORY_FULL) {
        return rondo__sim_name_variable(address);
    }
    return rondo__sim_object_in(address, rondo__sim_home_at(rondo__sim_home_find(address)), NULL);
}
