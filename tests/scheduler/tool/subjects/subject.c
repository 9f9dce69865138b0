#include "subject.h"

#include <linux/seccomp.h>
#include <stdint.h>
#include <string.h>
#include <sys/prctl.h>

char **subject_arguments;

_Noreturn void check_failed(const char *condition, const char *file, int line)
{
    fprintf(stderr, "%s:%d: not true: %s\n", file, line, condition);
    abort();
}

static void *call(void *function)
{
    ((void (*)(void))(uintptr_t)function)();
    return NULL;
}

pthread_t spawn(void (*function)(void))
{
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, (size_t)64 * 1024);
    pthread_t thread;
    CHECK(pthread_create(&thread, &attributes, call, (void *)(uintptr_t)function) == 0);
    pthread_attr_destroy(&attributes);
    return thread;
}

void join(pthread_t thread)
{
    CHECK(pthread_join(thread, NULL) == 0);
}

void together(void (*first)(void), void (*second)(void))
{
    pthread_t threads[] = {spawn(first), spawn(second)};
    join(threads[0]);
    join(threads[1]);
}

struct timespec seconds_from_now(clockid_t clock, time_t seconds)
{
    struct timespec time;
    clock_gettime(clock, &time);
    time.tv_sec += seconds;
    return time;
}

void run_arguments_under(struct sock_filter *filter, unsigned short length)
{
    CHECK(prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0);
    CHECK(prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &(struct sock_fprog){length, filter}) == 0);
    CHECK(execvp(subject_arguments[0], subject_arguments) == 0);
}

/* `--list` names them all. */
int main(int argc, char **argv)
{
    CHECK(argc > 1);
    subject_arguments = argv + 2;
    bool lists = strcmp(argv[1], "--list") == 0;
    for (const behaviour *const *table = behaviour_tables; *table; table++) {
        for (const behaviour *entry = *table; entry->name; entry++) {
            if (lists) {
                puts(entry->name);
            } else if (strcmp(entry->name, argv[1]) == 0) {
                entry->run();
                return 0;
            }
        }
    }
    CHECK(lists);
    return 0;
}
