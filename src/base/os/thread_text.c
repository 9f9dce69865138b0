#include "base/os/thread_text.h"

#include <pthread.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

#ifdef RONDO__STATIC_TLS

static _Thread_local struct {
    char (*texts)[RONDO__MESSAGE_BYTES];
    bool is_out_of_memory;
} own;

static pthread_once_t exit_key_once = PTHREAD_ONCE_INIT;
static pthread_key_t exit_key;
static bool have_exit_key;

static void free_texts(void *texts)
{
    own.texts = NULL;
    free(texts);
}

static void make_exit_key(void)
{
    have_exit_key = pthread_key_create(&exit_key, free_texts) == 0;
}

const char *rondo__thread_text(rondo__text_use use)
{
    if (own.texts) {
        return own.texts[use];
    }
    return own.is_out_of_memory ? "out of memory, even for a message" : "";
}

void rondo__thread_text_set(rondo__text_use use, const char *text)
{
    if (!own.texts && text[0]) {
        own.texts = calloc(RONDO__TEXT_USE_COUNT, sizeof *own.texts);
        pthread_once(&exit_key_once, make_exit_key);
        if (have_exit_key) {
            pthread_setspecific(exit_key, own.texts);
        }
    }
    own.is_out_of_memory = !own.texts && text[0];
    if (own.texts) {
        memcpy(own.texts[use], text, strlen(text) + 1);
    }
}

#else

static _Thread_local char texts[RONDO__TEXT_USE_COUNT][RONDO__MESSAGE_BYTES];

const char *rondo__thread_text(rondo__text_use use)
{
    return texts[use];
}

/* Under the scheduler, kernels run as fibers, which share their thread's variables. The sanitizer
 * would take that for a race, and it would see a memcpy. */
__attribute__((no_sanitize("thread"), noinline)) void rondo__thread_text_set(rondo__text_use use,
                                                                             const char *text)
{
    volatile char *to = texts[use];
    do {
        *to++ = *text;
    } while (*text++);
}

#endif
