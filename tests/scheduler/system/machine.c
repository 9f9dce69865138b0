/* Cores, randomness, inline assembly, and kernels that lack something. */
#include "system.h"

#include <fcntl.h>
#include <linux/seccomp.h>
#include <sched.h>
#include <stddef.h>
#include <sys/auxv.h>
#include <sys/prctl.h>
#include <sys/random.h>
#include <sys/sem.h>
#include <sys/syscall.h>
#include <ucontext.h>

static void needs_three_cores(void)
{
    CHECK(sysconf(_SC_NPROCESSORS_ONLN) < 3);
}

static void *expect_last_core(void *last)
{
    cpu_set_t cores;
    CHECK(sched_getaffinity(0, sizeof cores, &cores) == 0 && CPU_COUNT(&cores) == 1);
    CHECK(CPU_ISSET(*(size_t *)last, &cores) && sched_getcpu() == (int)*(size_t *)last);
    return NULL;
}

static void affinity(void)
{
    cpu_set_t cores;
    size_t last = (size_t)sysconf(_SC_NPROCESSORS_ONLN) - 1;
    CHECK(sched_getaffinity(0, sizeof cores, &cores) == 0 && CPU_COUNT(&cores) == (int)last + 1);
    CPU_ZERO(&cores);
    CPU_SET(last + 1, &cores);
    CHECK(sched_setaffinity(0, sizeof cores, &cores) == -1 && errno == EINVAL);
    CPU_ZERO(&cores);
    CPU_SET(last, &cores);

    pthread_t thread;
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setaffinity_np(&attributes, sizeof cores, &cores);
    CHECK(pthread_create(&thread, &attributes, expect_last_core, &last) == 0);
    join(thread);

    CHECK(pthread_setaffinity_np(pthread_self(), sizeof cores, &cores) == 0);
    CHECK(pthread_create(&thread, NULL, expect_last_core, &last) == 0);
    expect_last_core(&last);
    join(thread);
}

static void print_random(void)
{
    unsigned numbers[3];
    CHECK(getrandom(&numbers[0], sizeof *numbers, 0) > 0);
    CHECK(read(open("/dev/urandom", O_RDONLY), &numbers[1], sizeof *numbers) > 0);
    memcpy(&numbers[2], (void *)getauxval(AT_RANDOM), sizeof *numbers);
    printf("%u\n%u\n%u\n", numbers[0], numbers[1], numbers[2]);
}

#ifdef __x86_64__
static int gate;
static atomic_int inside;

/* Its only accesses are in assembly, so the sanitizer has no hook in it. */
static inline int peek(void)
{
    int value = 0;
    __asm__ volatile("movl %1, %0" : "=r"(value) : "m"(gate) : "memory");
    return value;
}

static inline int swap(int value)
{
    __asm__ volatile("lock; xchgl %0, %1" : "+r"(value), "+m"(gate) : : "memory");
    return value;
}

static void enter_gate(void)
{
    bool is_careless = buggy();
    while (peek() || (swap(1) && !is_careless)) {
        __asm__ volatile("pause");
    }
    CHECK(++inside == 1);
    inside--;
    __asm__ volatile("lock decl %0" : "+m"(gate) : : "memory", "cc");
}

static void assembly_lock(void)
{
    together(enter_gate, enter_gate);
}

static void open_gate_late(void)
{
    usleep(30);
    swap(!buggy());
}

static void spin_without_step(void)
{
    pthread_t other = spawn(open_gate_late);
    while (!peek()) {
    }
    join(other);
}

/* The registers stay the same, and only the frame shows progress. */
static void count_in_frame(void)
{
    long left = strtol(subject_arguments[0], NULL, 10);
    __asm__ volatile("1: decq %0; jnz 1b" : "+m"(left));
}

static void count_on_coroutine(void)
{
    static char stack[1 << 18];
    ucontext_t caller;
    ucontext_t coroutine;
    CHECK(getcontext(&coroutine) == 0);
    coroutine.uc_stack = (stack_t){.ss_sp = stack, .ss_size = sizeof stack};
    coroutine.uc_link = &caller;
    makecontext(&coroutine, count_in_frame, 0);
    CHECK(swapcontext(&caller, &coroutine) == 0);
}
#endif

static void block_in_kernel(void)
{
    int set = semget(IPC_PRIVATE, 1, 0600);
    printf("semaphore: %d\n", set);
    fflush(stdout);
    semop(set, &(struct sembuf){.sem_op = -1}, 1);
}

static void await_outside_signal(void)
{
    pause();
}

/* Runs its arguments as on a kernel without syscall user dispatch. */
static void without_dispatch(void)
{
    struct sock_filter filter[] = {
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_prctl, 0, 3),
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, args)),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, PR_SET_SYSCALL_USER_DISPATCH, 0, 1),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | EINVAL),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
    };
    run_arguments_under(filter, sizeof filter / sizeof *filter);
}

const behaviour machine_behaviours[] = {
    {"needs_three_cores", needs_three_cores},
    {"affinity", affinity},
    {"print_random", print_random},
#ifdef __x86_64__
    {"assembly_lock", assembly_lock},
    {"spin_without_step", spin_without_step},
    {"count_on_coroutine", count_on_coroutine},
#endif
    {"block_in_kernel", block_in_kernel},
    {"await_outside_signal", await_outside_signal},
    {"without_dispatch", without_dispatch},
    {0},
};
