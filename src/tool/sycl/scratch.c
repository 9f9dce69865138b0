#include "tool/sycl/scratch.h"

#include "tool/support/support.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <signal.h>
#include <spawn.h>
#include <stdarg.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

static char *directory;
static bool is_kept;
static volatile sig_atomic_t stopped_by;

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place)
{
    (void)status, (void)kind, (void)place;
    return remove(path);
}

static void remove_directory(void)
{
    if (is_kept) {
        fprintf(stderr, "rondo: the temporary files are in %s\n", directory);
    } else {
        nftw(directory, remove_entry, 4, FTW_DEPTH | FTW_PHYS);
    }
}

void scratch_keep(void)
{
    is_kept = true;
}

static void note_signal(int number)
{
    stopped_by = number;
}

/* A signal that would end the command is put off until its files are gone. */
static void create_directory(void)
{
    const char *parent = getenv("TMPDIR");
    directory = text_format("%s/rondo-sycl-XXXXXX", parent && *parent ? parent : P_tmpdir);
    if (!mkdtemp(directory)) {
        fail("cannot create %s: %s", directory, strerror(errno));
    }
    atexit(remove_directory);
    static const int ending[] = {SIGHUP, SIGINT, SIGTERM};
    for (size_t i = 0; i < COUNT(ending); i++) {
        struct sigaction before;
        if (sigaction(ending[i], NULL, &before) == 0 && before.sa_handler != SIG_IGN) {
            sigaction(ending[i], &(struct sigaction){.sa_handler = note_signal}, NULL);
        }
    }
}

char *scratch_path(const char *suffix)
{
    static unsigned count;
    if (!directory) {
        create_directory();
    }
    return text_format("%s/%u%s", directory, count++, suffix);
}

FILE *scratch_open(const char *path)
{
    FILE *file = fopen(path, "we");
    if (!file) {
        fail("cannot create %s: %s", path, strerror(errno));
    }
    return file;
}

void scratch_close(FILE *file, const char *path)
{
    if (ferror(file) | fclose(file)) {
        fail("cannot write %s: %s", path, strerror(errno));
    }
}

char *scratch_write(const char *suffix, const char *text)
{
    char *path = scratch_path(suffix);
    FILE *file = scratch_open(path);
    fputs(text, file);
    scratch_close(file, path);
    return path;
}

char *scratch_read(const char *path)
{
    size_t size = 0;
    char *text = file_read(path, SIZE_MAX, &size);
    if (!text) {
        fail("cannot read %s: %s", path, strerror(errno));
    }
    return text;
}

static int wait_for(pid_t child)
{
    int status = 0;
    do {
        if (stopped_by) {
            kill(child, stopped_by);
        }
    } while (waitpid(child, &status, 0) < 0 && errno == EINTR);
    if (stopped_by) {
        remove_directory();
        signal(stopped_by, SIG_DFL);
        raise(stopped_by);
    }
    return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

int run_line(const command_line *line, const char *output, const char *messages)
{
    command_line ended = {0};
    line_extend(&ended, line);
    line_add(&ended, NULL);

    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    const char *const paths[] = {[STDOUT_FILENO] = output, [STDERR_FILENO] = messages};
    for (int file = STDOUT_FILENO; file <= STDERR_FILENO; file++) {
        if (paths[file]) {
            posix_spawn_file_actions_addopen(&actions, file, paths[file],
                                             O_WRONLY | O_CREAT | O_TRUNC, 0600);
        }
    }
    pid_t child = 0;
    const int error =
        posix_spawnp(&child, ended.words[0], &actions, NULL, (char **)ended.words, environ);
    if (error) {
        fail("cannot run %s: %s", ended.words[0], strerror(error));
    }
    posix_spawn_file_actions_destroy(&actions);
    free(ended.words);
    return wait_for(child);
}

void run_or_exit(const command_line *line, const char *step)
{
    const int status = run_line(line, NULL, NULL);
    if (status != 0) {
        if (step) {
            fprintf(stderr, "rondo: that was while %s\n", step);
        }
        exit(status);
    }
}

void fail_in(const char *file, const char *format, ...)
{
    va_list values;
    va_start(values, format);
    fprintf(stderr, "%s: error: ", file);
    vfprintf(stderr, format, values);
    fputc('\n', stderr);
    va_end(values);
    exit(EXIT_FAILURE);
}
