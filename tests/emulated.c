/* In a cross-build, a test that starts itself again has to start the emulator: the kernel need not
 * know what to do with the program. This is linked with --wrap. */
#include <errno.h>
#include <limits.h>
#include <spawn.h>
#include <stdlib.h>

enum { MAX_WORDS = 64 };

__typeof__(posix_spawn) __wrap_posix_spawn;
int __wrap_posix_spawn(pid_t *out_child, const char *path,
                       const posix_spawn_file_actions_t *actions,
                       const posix_spawnattr_t *attributes, char *const arguments[],
                       char *const environment[])
{
    char program[PATH_MAX]; /* in the child, /proc/self/exe would be the emulator */
    const char *words[MAX_WORDS] = {EMULATOR_WORDS, program};
    if (!realpath(path, program)) {
        return errno;
    }
    size_t count = 0;
    while (words[count]) {
        count++;
    }
    for (char *const *word = arguments + 1; *word; word++) {
        if (count + 1 == MAX_WORDS) {
            return E2BIG;
        }
        words[count++] = *word;
    }
    return posix_spawnp(out_child, words[0], actions, attributes, (char *const *)words,
                        environment);
}
