/* Behaviours of the process as a whole: how it ends, forks, and what it sees and prints. */
#include "subject.h"

#include <rondo/rondo.h>
#include <sched.h>
#include <signal.h>
#include <sys/wait.h>

static atomic_int ticket;
static char order[49];

static void take_tickets(char letter)
{
    for (int i = 0; i < 16; i++) {
        order[atomic_fetch_add(&ticket, 1)] = letter;
        sched_yield();
    }
}

static void take_as_a(void)
{
    take_tickets('a');
}

static void take_as_b(void)
{
    take_tickets('b');
}

/* Three threads and about a hundred steps. Prints the order in which they ran. */
static void interleave(void)
{
    pthread_t threads[] = {spawn(take_as_a), spawn(take_as_b)};
    take_tickets('m');
    join(threads[0]);
    join(threads[1]);
    puts(order);
}

static int count_task(void *unused)
{
    (void)unused;
    atomic_fetch_add(&ticket, 1);
    return 0;
}

static void use_runtime(void)
{
    rondo_device *device = NULL;
    rondo_queue *queue = NULL;
    uint64_t workers = 0;
    CHECK(rondo_device_select("host:*", &device) == RONDO_OK);
    CHECK(rondo_queue_create(device, RONDO_QUEUE_OUT_OF_ORDER, &queue) == RONDO_OK);
    for (int i = 0; i < 4; i++) {
        CHECK(rondo_host_task(queue, count_task, NULL, NULL, NULL) == RONDO_OK);
    }
    CHECK(rondo_queue_wait(queue) == RONDO_OK && ticket == 4);
    rondo_queue_release(queue);
    CHECK(rondo_device_query(device, RONDO_DEVICE_COMPUTE_UNITS, &workers) == RONDO_OK);
    CHECK(workers == 2 && sysconf(_SC_NPROCESSORS_ONLN) == 2);
}

static void count_for_ever(void)
{
    for (;;) {
        atomic_fetch_add(&ticket, 1);
        sched_yield();
    }
}

static void await_more_tickets(void)
{
    for (int start = ticket; ticket < start + 3;) {
    }
}

static void exit_while_busy(void)
{
    pthread_detach(spawn(count_for_ever));
    atexit(await_more_tickets);
}

static void expect_all_tickets(void)
{
    CHECK(ticket == 16);
}

static void main_leaves_first(void)
{
    pthread_detach(spawn(take_as_a));
    atexit(expect_all_tickets);
    pthread_exit(NULL);
}

static int status_of_child(void (*function)(void))
{
    int status = 0;
    pid_t child = fork();
    if (child == 0) {
        function();
        _exit(0);
    }
    CHECK(waitpid(child, &status, 0) == child);
    return status;
}

static void forks(void)
{
    CHECK(status_of_child(interleave) == 0);
    pthread_t thread = spawn(take_as_a);
    CHECK(status_of_child(take_as_b) == 0);
    join(thread);
}

static void child_aborts(void)
{
    int status = status_of_child(abort);
    CHECK(WIFSIGNALED(status) && WTERMSIG(status) == SIGABRT);
}

static void fail_showing_arguments(void)
{
    for (char **argument = subject_arguments; *argument; argument++) {
        printf("[%s]\n", *argument);
    }
    exit(1);
}

/* Appends its seed to the file that the argument names. */
static void log_seed(void)
{
    FILE *log = fopen(subject_arguments[0], "a");
    CHECK(log);
    fprintf(log, "%s\n", getenv("RONDO_SEED"));
    fclose(log);
}

static void flood(void)
{
    puts("the first line");
    for (int i = 0; i < 200000; i++) {
        puts("replay: a line that only looks like the tool's");
    }
    puts("the last line");
    exit(1);
}

/* Forks, writes both process ids to the file that the argument names, and never ends. */
static void linger(void)
{
    pid_t child = fork();
    if (child != 0) {
        FILE *log = fopen(subject_arguments[0], "w");
        CHECK(log);
        fprintf(log, "%d %d\n", getpid(), child);
        fclose(log);
    }
    pause();
}

const behaviour process_behaviours[] = {
    {"interleave", interleave},
    {"use_runtime", use_runtime},
    {"exit_while_busy", exit_while_busy},
    {"main_leaves_first", main_leaves_first},
    {"forks", forks},
    {"child_aborts", child_aborts},
    {"fail_showing_arguments", fail_showing_arguments},
    {"log_seed", log_seed},
    {"flood", flood},
    {"linger", linger},
    {0},
};
