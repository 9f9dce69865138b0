/* The long texts that each thread keeps.
 *
 * With RONDO__STATIC_TLS the library uses the initial-exec model of thread-local storage, in which
 * an access is one instruction. dlopen must then fit all of the library's thread-local variables
 * into a reserve of about 1,600 bytes, which the whole process shares. So these texts lie on the
 * heap there, and no other thread-local variable may be large. */
#ifndef RONDO_BASE_OS_THREAD_TEXT_H
#define RONDO_BASE_OS_THREAD_TEXT_H

/* Room for two labels of the greatest length, and the words around them. */
enum { RONDO__MESSAGE_BYTES = 2560 };

typedef enum rondo__text_use {
    RONDO__LAST_ERROR,
    RONDO__LAST_EXCEPTION,
    RONDO__TEXT_USE_COUNT
} rondo__text_use;

/* Empty until it is set. */
const char *rondo__thread_text(rondo__text_use use);

/* Copies `text`, which with its terminator has at most RONDO__MESSAGE_BYTES. If there is no memory
 * for the copy, the thread's text says so instead. */
void rondo__thread_text_set(rondo__text_use use, const char *text);

#endif
