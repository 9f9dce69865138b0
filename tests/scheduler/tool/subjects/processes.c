/* Behaviours of the process as a whole: how it ends, forks, and what it sees and prints. */
#include "subject.h"

#include <errno.h>
#include <linux/seccomp.h>
#include <rondo/rondo.h>
#include <rondo/sim.h>
#include <sched.h>
#include <signal.h>
#include <stddef.h>
#include <sys/resource.h>
#include <sys/syscall.h>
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

static int interleave_anew(void *unused)
{
    (void)unused;
    ticket = 0;
    interleave();
    return 0;
}

/* The same for as many seeds as the argument says. */
static void interleave_in_process(void)
{
    exit(rondo_sim_explore(interleave_anew, NULL, 1, strtoull(subject_arguments[0], NULL, 10)));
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
    CHECK(workers == 2);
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

static void flood_for_ever(void)
{
    for (;;) {
        puts("more");
    }
}

static void fork_for_ever(void)
{
    for (;;) {
        if (fork() == 0) {
            _exit(0);
        }
        wait(NULL);
    }
}

/* Its child leaves the process group, and would outlive the run. */
static void leave_a_daemon(void)
{
    int ends[2];
    CHECK(pipe(ends) == 0);
    if (fork() == 0) {
        setsid();
        FILE *log = fopen(subject_arguments[0], "a");
        CHECK(log && fprintf(log, "%d\n", getpid()) > 0 && fclose(log) == 0);
        close(ends[1]);
        execlp("sleep", "sleep", "600", NULL);
    }
    close(ends[1]);
    CHECK(read(ends[0], &(char){0}, 1) == 0);
}

/* Takes as many steps as the file that the argument names has bytes, and then makes it longer. With
 * a second argument, it fails. */
static void depend_on_file(void)
{
    FILE *file = fopen(subject_arguments[0], "a");
    CHECK(file && fputc('.', file) == '.');
    for (long steps = ftell(file); steps > 0; steps--) {
        sched_yield();
    }
    fclose(file);
    CHECK(!subject_arguments[1]);
}

/* Fails after steps that spell out an address. */
static void depend_on_address(void)
{
    for (uintptr_t bits = (uintptr_t)&ticket; bits > 0; bits /= 2) {
        CHECK((bits % 2 ? sched_yield() : atomic_load(&ticket)) == 0);
    }
    exit(1);
}

/* Runs its arguments as a container would, where addresses cannot be fixed. */
static void forbid_personality(void)
{
    struct sock_filter filter[] = {
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_personality, 0, 1),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | EPERM),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
    };
    run_arguments_under(filter, sizeof filter / sizeof *filter);
}

/* Each of its steps is on another location. Prints its peak memory in MiB. */
static void take_many_steps(void)
{
    enum { LOCATIONS = 100000 };
    static atomic_int counters[LOCATIONS];
    long steps = strtol(subject_arguments[0], NULL, 10);
    pthread_t other = spawn(take_as_a);
    for (long i = 0; i < steps; i++) {
        atomic_fetch_add_explicit(&counters[i % LOCATIONS], 1, memory_order_relaxed);
    }
    join(other);
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    printf("peak: %ld\n", usage.ru_maxrss / 1024);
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
    /* A child without the scheduler is waited for in real time. */
    /* NOLINTNEXTLINE(cert-env33-c) */
    CHECK(system("sleep 600") == 0);
}

static void fail_then_linger(void)
{
    const char *seed = getenv("RONDO_SEED");
    if (seed && *seed == '1') {
        exit(1);
    }
    linger();
}

const behaviour process_behaviours[] = {
    {"interleave", interleave},
    {"interleave_in_process", interleave_in_process},
    {"use_runtime", use_runtime},
    {"exit_while_busy", exit_while_busy},
    {"main_leaves_first", main_leaves_first},
    {"forks", forks},
    {"child_aborts", child_aborts},
    {"fail_showing_arguments", fail_showing_arguments},
    {"log_seed", log_seed},
    {"flood", flood},
    {"flood_for_ever", flood_for_ever},
    {"fork_for_ever", fork_for_ever},
    {"leave_a_daemon", leave_a_daemon},
    {"depend_on_file", depend_on_file},
    {"depend_on_address", depend_on_address},
    {"forbid_personality", forbid_personality},
    {"take_many_steps", take_many_steps},
    {"linger", linger},
    {"fail_then_linger", fail_then_linger},
    {0},
};
