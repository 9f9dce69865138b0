#include "environment.h"

#include "os.h"
#include "protocol.h"
#include "thread.h"

#include <inttypes.h>
#include <sys/mman.h>
#include <unistd.h>

/* Settings that would make a schedule depend on the machine or the shell. */
static char *const pinned[] = {(char[]){"RONDO_THREADS=2"}};
enum { PINNED_COUNT = sizeof pinned / sizeof *pinned };

/* Where the kernel put argc, which argv and the environment follow. */
extern long *__libc_stack_end;

/* The value in `entry`, if it is for `name`, which ends at its own end or at a '='. */
static char *value_for(char *entry, const char *name)
{
    for (; *name && *name != '='; name++, entry++) {
        if (*entry != *name) {
            return NULL;
        }
    }
    return *entry == '=' ? entry + 1 : NULL;
}

char *rondo__sim_setting(const char *name)
{
    char **arguments = (char **)(__libc_stack_end + 1);
    for (char **entry = arguments + *__libc_stack_end + 1; *entry; entry++) {
        char *value = value_for(*entry, name);
        if (value) {
            return value;
        }
    }
    return NULL;
}

uint64_t rondo__sim_number_setting(const char *name, uint64_t lowest, uint64_t otherwise)
{
    const char *text = rondo__sim_setting(name);
    uint64_t number = otherwise;
    if (text && (!sim_parse_number(text, &number) || number < lowest)) {
        rondo__sim_say("rondo: %s is \"%s\", but must be a whole number from %" PRIu64
                       " to %" PRIu64 "\n",
                       name, text, lowest, UINT64_MAX);
        rondo__sim_exit(SIM_EXIT_WRONG_USE);
    }
    return number;
}

static bool is_inherited(char *entry)
{
    for (size_t i = 0; i < PINNED_COUNT; i++) {
        if (value_for(entry, pinned[i])) {
            return false;
        }
    }
    return !value_for(entry, SIM_ENV_SERVER);
}

/* Not by setenv, which would let the size of the environment move the program's heap blocks. */
__attribute__((constructor(101))) static void pin_settings(void)
{
    enum { GRAIN = 1 << 20 };
    if (!rondo__sim_self) {
        return;
    }
    size_t count = 0;
    while (environ[count]) {
        count++;
    }
    size_t size = (count + PINNED_COUNT + 1) * sizeof(char *);
    char **entries = rondo__sim_map((size / GRAIN + 1) * GRAIN, MAP_PRIVATE);
    if (!entries) {
        rondo__sim_say("rondo: cannot start the scheduler: out of memory\n");
        rondo__sim_exit(SIM_EXIT_WRONG_USE);
    }
    char **next = entries;
    for (size_t i = 0; i < PINNED_COUNT; i++) {
        *next++ = pinned[i];
    }
    for (size_t i = 0; i < count; i++) {
        if (is_inherited(environ[i])) {
            *next++ = environ[i];
        }
    }
    environ = entries;
}
