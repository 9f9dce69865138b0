/* rondo bench: the workloads are a program of their own, which also answers --help. */
#include "config.h"
#include "tool.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

int command_bench(char **words)
{
    /* The word before the first is this command's name, and becomes the program's. */
    char **arguments = words - 1;
    arguments[0] = installed_path(TOOL_PRIVATE_BIN_DIR "/rondo-bench");
    execv(arguments[0], arguments);
    fail("cannot run %s: %s", arguments[0], strerror(errno));
}
