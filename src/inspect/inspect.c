#include "inspect/inspect.h"

#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

rondo__lock rondo__observer_lock = RONDO_LOCK_INIT(RONDO__RANK_OBSERVER);
static _Thread_local bool holding;

void rondo__inspect_lock(void)
{
    holding = true;
    RONDO_LOCK(&rondo__observer_lock);
}

void rondo__inspect_unlock(void)
{
    RONDO_UNLOCK(&rondo__observer_lock);
    holding = false;
}

bool rondo__inspect_is_holding(void)
{
    return holding;
}

void rondo__inspect_exhausted(void)
{
    dprintf(STDERR_FILENO, "rondo: out of memory for RONDO_CHECK or RONDO_TRACE\n");
    abort();
}

void *rondo__inspect_allocate(size_t bytes)
{
    void *block = malloc(bytes);
    if (!block) {
        rondo__inspect_exhausted();
    }
    return block;
}

FILE *rondo__message_begin(rondo__message *message)
{
    message->file = open_memstream(&message->text, &message->bytes);
    if (!message->file) {
        rondo__inspect_exhausted();
    }
    return message->file;
}

char *rondo__message_take(rondo__message *message)
{
    if (fclose(message->file) != 0) {
        rondo__inspect_exhausted();
    }
    return message->text;
}

void rondo__message_send(rondo__message *message)
{
    char *text = rondo__message_take(message);
    for (size_t sent = 0; sent < message->bytes;) {
        const ssize_t count = write(STDERR_FILENO, text + sent, message->bytes - sent);
        if (count < 0 && errno != EINTR) {
            break;
        }
        sent += count > 0 ? (size_t)count : 0;
    }
    free(text);
}

uint64_t rondo__hash(uint64_t hash, const void *bytes, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        hash = (hash ^ ((const unsigned char *)bytes)[i]) * UINT64_C(0x100000001B3);
    }
    return hash;
}

int rondo__inspect_thread(void)
{
    static _Thread_local int own;
    own = own ? own : gettid();
    return own;
}

rondo__observed_queue *rondo__observed_queue_retain_locked(rondo__observed_queue *queue)
{
    if (queue) {
        queue->references++;
    }
    return queue;
}

void rondo__observed_queue_release_locked(rondo__observed_queue *queue)
{
    if (queue && --queue->references == 0) {
        free(queue->tracks);
        free(queue);
    }
}
