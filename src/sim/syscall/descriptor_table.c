#include "sim/syscall/descriptor_table.h"

#include "sim/sched/run.h"

#include <sys/stat.h>

static uint8_t *const origins = rondo__sim_run.descriptor_origins;

static bool was_inherited(const sim_file_id *file)
{
    for (size_t i = 0; i < SIM_MAX_INHERITED; i++) {
        const sim_file_id *inherited = &rondo__sim_control->inherited[i];
        if (inherited->device == file->device && inherited->inode == file->inode) {
            return true;
        }
    }
    return false;
}

void rondo__sim_descriptors_prepare(bool is_first_process)
{
    struct pollfd list[SIM_MAX_INHERITED];
    for (int i = 0; i < SIM_MAX_INHERITED; i++) {
        list[i] = (struct pollfd){.fd = i};
    }
    SIM_SYSCALL(SYS_ppoll, (long)list, SIM_MAX_INHERITED, (long)&(struct timespec){0});
    for (int i = 0; i < SIM_MAX_INHERITED; i++) {
        struct stat status = {0};
        bool is_open =
            !(list[i].revents & POLLNVAL) && SIM_SYSCALL(SYS_fstat, i, (long)&status) == 0;
        sim_file_id file = {status.st_dev, status.st_ino};
        if (is_first_process) {
            rondo__sim_control->inherited[i] = file;
        }
        bool is_inherited = is_open && (S_ISCHR(status.st_mode) || was_inherited(&file));
        origins[i] = is_inherited ? SIM_FROM_PARENT : SIM_FROM_PROGRAM;
    }
}

sim_descriptor_origin rondo__sim_origin_of(int descriptor)
{
    return (unsigned)descriptor < SIM_TRACKED_DESCRIPTORS ? origins[descriptor] : SIM_FROM_PROGRAM;
}

void rondo__sim_set_origin(int descriptor, sim_descriptor_origin origin)
{
    if ((unsigned)descriptor < SIM_TRACKED_DESCRIPTORS) {
        origins[descriptor] = (uint8_t)origin;
    }
}

/* The loader and the sanitizer's symbolizer open these, the latter with its locks held. */
static bool is_code(const char *path)
{
    const char *name = path;
    for (const char *rest; (rest = rondo__sim_text_after(name, "/"));) {
        name = rest;
    }
    for (const char *rest = name; (rest = rondo__sim_text_after(rest, ".so"));) {
        if (!*rest || *rest == '.') {
            return true;
        }
    }
    return rondo__sim_text_after(name, ".debug") || rondo__sim_text_after(name, ".dwz") ||
           rondo__sim_text_after(path, "/.debug/") || rondo__sim_text_after(path, "/.dwz/");
}

sim_descriptor_origin rondo__sim_origin_of_path(int directory, const char *path)
{
    static const struct {
        const char *prefix;
        sim_descriptor_origin origin;
    } places[] = {
        {"/dev/urandom", SIM_FROM_SEED},  {"/dev/random", SIM_FROM_SEED},
        {"/dev/tty", SIM_FROM_PARENT},    {"/dev/std", SIM_FROM_PARENT},
        {"/proc", SIM_FROM_SYSTEM},       {"/sys/", SIM_FROM_SYSTEM},
        {"/etc/", SIM_FROM_SYSTEM},       {"/usr/lib", SIM_FROM_SYSTEM},
        {"/usr/share/", SIM_FROM_SYSTEM}, {"/lib", SIM_FROM_SYSTEM},
    };
    if (!path) {
        return SIM_FROM_SYSTEM;
    }
    for (size_t i = 0; i < sizeof places / sizeof *places; i++) {
        if (rondo__sim_begins_with(path, places[i].prefix)) {
            return places[i].origin;
        }
    }
    bool is_in_system = *path != '/' && rondo__sim_origin_of(directory) == SIM_FROM_SYSTEM;
    return is_in_system || is_code(path) ? SIM_FROM_SYSTEM : SIM_FROM_PROGRAM;
}
