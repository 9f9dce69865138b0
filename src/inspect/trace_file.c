#include "inspect/trace_file.h"

#include "inspect/inspect.h"
#include "inspect/words.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

enum {
    TEXT_BYTES = (RONDO_MAX_LABEL_BYTES + 1) * RONDO__ESCAPE_GROWTH,
    EVENT_BYTES = 2 * TEXT_BYTES + 512,
    FLUSH_BYTES = 64 << 10,
};

static int file = -1;
static char *path;
static char *buffer;
static size_t used_bytes;
static char process[32]; /* the part of each event that names it */
static size_t process_bytes;

static void give_up(void)
{
    dprintf(STDERR_FILENO,
            "rondo: RONDO_TRACE: cannot write \"%s\": %s; going on without a trace\n", path,
            strerror(errno));
    if (file >= 0) {
        close(file);
    }
    file = -1;
}

void rondo__trace_flush_locked(void)
{
    for (size_t sent = 0; file >= 0 && sent < used_bytes;) {
        const ssize_t count = write(file, buffer + sent, used_bytes - sent);
        if (count >= 0) {
            sent += (size_t)count;
        } else if (errno != EINTR) {
            give_up();
        }
    }
    used_bytes = 0;
}

static char *expand(rondo__text pattern)
{
    rondo__message name;
    FILE *text = rondo__message_begin(&name);
    for (int i = 0; i < pattern.length; i++) {
        if (pattern.start[i] == '%' && i + 1 < pattern.length && pattern.start[i + 1] == 'p') {
            fprintf(text, "%d", getpid());
            i++;
        } else {
            fputc(pattern.start[i], text);
        }
    }
    return rondo__message_take(&name);
}

bool rondo__trace_open(rondo__text pattern)
{
    path = expand(pattern);
    file = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
    if (file < 0) {
        give_up();
        return false;
    }
    buffer = rondo__inspect_allocate(FLUSH_BYTES + EVENT_BYTES);
    process_bytes = (size_t)snprintf(process, sizeof process, "\",\"pid\":%d,\"tid\":", getpid());
    char *at = rondo__trace_begin_locked('M', (uint32_t)getpid());
    buffer[0] = '[';
    at = RONDO_PUT(at, ",\"name\":\"process_name\",\"args\":{\"name\":\"");
    rondo__trace_end_locked(RONDO_PUT(rondo__put_text(at, program_invocation_short_name), "\"}"));
    rondo__trace_flush_locked();
    return file >= 0;
}

void rondo__trace_close_locked(void)
{
    if (file >= 0) {
        used_bytes = (size_t)(RONDO_PUT(buffer + used_bytes, "\n]\n") - buffer);
        rondo__trace_flush_locked();
    }
    if (file >= 0 && close(file) != 0) {
        file = -1;
        give_up();
    }
    file = -1;
}

char *rondo__trace_begin_locked(char phase, uint32_t track)
{
    char *at = RONDO_PUT(buffer + used_bytes, ",\n{\"ph\":\"");
    *at++ = phase;
    memcpy(at, process, sizeof process);
    return rondo__put_number(at + process_bytes, track);
}

void rondo__trace_end_locked(char *at)
{
    *at++ = '}';
    used_bytes = (size_t)(at - buffer);
    if (used_bytes >= FLUSH_BYTES) {
        rondo__trace_flush_locked();
    }
}

char *rondo__put_number(char *at, uint64_t number)
{
    enum { MAX_DIGITS = 20 };
    char digits[2 * MAX_DIGITS] = "";
    char *first = digits + MAX_DIGITS;
    do {
        *--first = (char)('0' + number % 10);
        number /= 10;
    } while (number > 0);
    memcpy(at, first, MAX_DIGITS); /* a fixed size needs no call */
    return at + (digits + MAX_DIGITS - first);
}

char *rondo__put_time(char *at, uint64_t ns)
{
    const uint32_t fraction = (uint32_t)(ns % 1000);
    at = rondo__put_number(at, ns / 1000);
    *at++ = '.';
    *at++ = (char)('0' + fraction / 100);
    *at++ = (char)('0' + fraction / 10 % 10);
    *at++ = (char)('0' + fraction % 10);
    return at;
}

char *rondo__put_text(char *at, const char *text)
{
    return rondo__escape(at, at + TEXT_BYTES, &text, RONDO__JSON);
}
