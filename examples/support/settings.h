/* The command line: `--NAME VALUE` for each setting, `--small` and `--help`. */
#ifndef EXAMPLES_SUPPORT_SETTINGS_H
#define EXAMPLES_SUPPORT_SETTINGS_H

#include <stddef.h>
#include <stdint.h>

typedef struct setting {
    const char *name, *meaning;
    uint32_t *number;
    uint32_t usual, small; /* its value if it is not given: without `--small`, and with it */
    uint32_t least, most, multiple_of;
    const char **file; /* instead of a number; stays as it is if it is not given */
} setting;

/* Sets them all, or ends the process. */
void read_settings(int argc, char **argv, const setting settings[], size_t count);

#endif
