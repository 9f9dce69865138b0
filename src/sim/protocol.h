/* What the scheduler and the rondo command agree on.
 *
 * The command starts the program once for each job, with SIM_ENV_SERVER naming a socket. Before any
 * constructor runs, the program answers with SIM_GREETING and becomes a server: for each seed that
 * it receives, as a uint64_t, it forks one run and answers with a sim_reply. When the socket
 * closes, it kills the run in progress and exits. */
#ifndef RONDO_SIM_PROTOCOL_H
#define RONDO_SIM_PROTOCOL_H

#include <stdbool.h>
#include <stdint.h>

#define SIM_ENV_SEED "RONDO_SEED"
#define SIM_ENV_MAX_STEPS "RONDO_MAX_STEPS"
#define SIM_ENV_WATCHDOG "RONDO_WATCHDOG_SECONDS"
#define SIM_ENV_SERVER "RONDO_SERVER_FD"

/* Also marks an executable as built with the scheduler. Change it when anything here changes. */
#define SIM_GREETING "rondo scheduler, protocol 1"

/* The value of SIM_ENV_SEED for a server: room for each run to write its own seed. */
#define SIM_BLANK_SEED "00000000000000000000"

#define SIM_DEFAULT_MAX_STEPS UINT64_C(1000000)

enum { SIM_EXIT_BUG = 1, SIM_EXIT_WRONG_USE = 2 };

/* Why the scheduler ended a run. With no verdict, the exit status tells. */
typedef enum sim_verdict {
    SIM_NO_VERDICT,
    SIM_SANITIZER_REPORT,
    SIM_DEADLOCK,
    SIM_LIVELOCK,
    SIM_UNSUPPORTED,
} sim_verdict;

typedef struct sim_reply {
    uint64_t hash;
    uint64_t steps;
    int32_t verdict;
    int32_t wait_status;
} sim_reply;

static inline const char *sim_skip_spaces(const char *text)
{
    while (*text == ' ' || (*text >= '\t' && *text <= '\r')) {
        text++;
    }
    return text;
}

/* Reads a decimal number, with any spaces around it. Unlike strtoull it refuses a sign, and it
 * works before libc is initialised. */
static inline bool sim_parse_number(const char *text, uint64_t *out_number)
{
    const char *digits = sim_skip_spaces(text);
    uint64_t number = 0;
    for (text = digits; *text >= '0' && *text <= '9'; text++) {
        if (__builtin_mul_overflow(number, 10U, &number) ||
            __builtin_add_overflow(number, (unsigned)(*text - '0'), &number)) {
            return false;
        }
    }
    *out_number = number;
    return text != digits && *sim_skip_spaces(text) == '\0';
}

#endif
