#include "sim/kernel/uninitialised.h"

#include "protocol/splitmix.h"
#include "sim/kernel/report.h"
#include "sim/process/watchdog.h"
#include "sim/sched/run.h"

#include <errno.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/time.h>
#include <sys/wait.h>

enum {
    SITE_SLOTS = 256,
    TWIN_SECONDS = 2, /* after which it is probably waiting for another thread, in vain */
    MAPS_BYTES = 16 << 20,
};

typedef struct outcome {
    sim_twin_ending ending;
    uint64_t hash;
} outcome;

/* Set only in a twin. */
static struct {
    outcome *outcome; /* in memory that it shares with its parent */
    const void *zeroed_site;
} twin;

bool rondo__sim_is_twin(void)
{
    return twin.outcome != NULL;
}

void rondo__sim_twin_end(sim_twin_ending ending, const sim_group *group)
{
    if (ending == SIM_TWIN_FINISHED) {
        twin.outcome->hash = rondo__sim_shadow_hash_written(&group->launch->shadow);
    }
    twin.outcome->ending = ending;
    for (;;) {
        SIM_SYSCALL(SYS_exit_group, 0);
    }
}

static uintptr_t read_hexadecimal(const char **text)
{
    uintptr_t number = 0;
    for (char digit; (digit = *(*text)++) > '-';) {
        number = number * 16 + (uintptr_t)(digit <= '9' ? digit - '0' : digit - 'a' + 10);
    }
    return number;
}

/* Each line of the file begins like "7f00-7f20 rw-s". Returns false if it cannot be read. */
static bool protect_shared_mappings(void)
{
    char *maps = rondo__sim_map(MAPS_BYTES, MAP_PRIVATE);
    const long bytes = maps ? rondo__sim_read_file("/proc/self/maps", maps, MAPS_BYTES) : 0;
    if (bytes <= 0 || bytes == MAPS_BYTES - 1) {
        return false;
    }
    for (const char *line = maps; line && *line; line = rondo__sim_text_after(line, "\n")) {
        const uintptr_t begin = read_hexadecimal(&line);
        const uintptr_t end = read_hexadecimal(&line);
        if (line[1] == 'w' && line[3] == 's' && begin != (uintptr_t)twin.outcome) {
            SIM_SYSCALL(SYS_mprotect, (long)begin, (long)(end - begin), PROT_READ);
        }
    }
    return true;
}

/* A twin must leave no trace, whatever the kernel does: no output, no write to memory that other
 * processes see, no core dump and no handler's work. */
static void isolate(const sim_group *group)
{
    static const int signals[] = {SIGABRT, SIGALRM, SIGBUS, SIGFPE, SIGILL, SIGSEGV, SIGTRAP};
    const long default_action[4] = {(long)SIG_DFL};
    const uint64_t all_but_alarm = ~(UINT64_C(1) << (SIGALRM - 1));
    rondo__sim_self = NULL;
    for (size_t i = 0; i < sizeof signals / sizeof *signals; i++) {
        SIM_SYSCALL(SYS_rt_sigaction, signals[i], (long)default_action, 0, sizeof(uint64_t));
    }
    SIM_SYSCALL(SYS_rt_sigprocmask, SIG_SETMASK, (long)&all_but_alarm, 0, sizeof all_but_alarm);
    SIM_SYSCALL(SYS_setitimer, ITIMER_REAL,
                (long)&(struct itimerval){.it_value.tv_sec = TWIN_SECONDS});
    if (!protect_shared_mappings() || SIM_SYSCALL(SYS_close_range, 0, ~0U) < 0) {
        rondo__sim_twin_end(SIM_TWIN_UNDECIDED, group);
    }
    SIM_SYSCALL(SYS_prctl, PR_SET_DUMPABLE, 0);
}

/* Returns in both processes, like fork. The twin runs no fork handler and sends no SIGCHLD, so the
 * program cannot notice it. */
static outcome run_twin(const sim_group *group, const void *zeroed_site)
{
    outcome *shared = rondo__sim_map(sizeof *shared, MAP_SHARED);
    const long child = shared ? SIM_SYSCALL(SYS_clone, 0) : -1;
    if (child == 0) {
        twin.outcome = shared;
        twin.zeroed_site = zeroed_site;
        isolate(group);
        return *shared;
    }
    const sim_call wait = {SYS_wait4, {child, 0, __WALL}};
    while (child > 0 && rondo__sim_perform_unwatched(&wait) == -EINTR) {
    }
    const outcome result = shared ? *shared : (outcome){SIM_TWIN_UNDECIDED, 0};
    SIM_SYSCALL(SYS_munmap, (long)shared, shared ? sizeof *shared : 0);
    rondo__sim_heartbeat();
    return result;
}

/* Twins take a few milliseconds. So the n-th group that reads unwritten bytes at a site is tried
 * with a probability of 1/n, and the seed decides which those are. */
static bool is_due(const sim_group *group, const void *site)
{
    static struct visits {
        const void *site;
        uint64_t last_group, count;
    } sites[SITE_SLOTS];
    struct visits *visits = &sites[sim_mix(rondo__sim_site_at(site)) % SITE_SLOTS];
    if (visits->site == site && visits->last_group == group->serial) {
        return false;
    }
    *visits = (struct visits){site, group->serial, visits->site == site ? visits->count + 1 : 1};
    return sim_mix(group->launch->seed + visits->count) % visits->count == 0;
}

void rondo__sim_read_uninitialised(sim_group *group, const sim_item_access *access)
{
    if (!rondo__sim_is_twin() && !rondo__sim_report_is_held() && is_due(group, access->site)) {
        const outcome filled = run_twin(group, NULL);
        const outcome zeroed = rondo__sim_is_twin() || filled.ending == SIM_TWIN_UNDECIDED
                                   ? filled
                                   : run_twin(group, access->site);
        if (!rondo__sim_is_twin() && zeroed.ending != SIM_TWIN_UNDECIDED &&
            (filled.ending != zeroed.ending || filled.hash != zeroed.hash)) {
            rondo__sim_report_uninitialised(group, access);
        }
    }
    if (access->site == twin.zeroed_site) {
        rondo__sim_fill((void *)access->address, 0, access->bytes);
    }
}
