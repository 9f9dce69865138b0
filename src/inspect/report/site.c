#include "inspect/report/site.h"

#include "core/queue/call_site.h"
#include "core/upcalls/backend.h"
#include "inspect/inspect.h"
#include "inspect/report/symbols.h"

#include <limits.h>
#include <link.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>

typedef struct known_site {
    const void *site;
    char *text;
} known_site;

static RONDO_ARRAY(known_site) known;
static bool has_seen_sycl;

typedef struct location {
    uintptr_t address; /* in the process, and then in the file */
    char path[PATH_MAX];
    FILE *text;
} location;

static int locate(struct dl_phdr_info *object, size_t bytes, void *data)
{
    (void)bytes;
    location *call = data;
    const uintptr_t address = call->address - object->dlpi_addr;
    for (size_t i = 0; i < object->dlpi_phnum; i++) {
        const ElfW(Phdr) *segment = &object->dlpi_phdr[i];
        if (segment->p_type == PT_LOAD && address - segment->p_vaddr < segment->p_memsz) {
            const char *name = object->dlpi_name[0] ? object->dlpi_name : "/proc/self/exe";
            if (!realpath(name, call->path)) {
                snprintf(call->path, sizeof call->path, "%s", name);
            }
            call->address = address;
            return true;
        }
    }
    return false;
}

static void *print_location(void *data)
{
    const location *call = data;
    rondo__symbols_print(call->text, call->path, call->address);
    return NULL;
}

/* libdw needs more stack than a user's thread may have, and LeakSanitizer can crash on the
 * thread-local storage that it leaves behind. So it gets a thread that ends, and takes no signal.
 * Under the scheduler, that thread would change the schedule. */
static void print_on_own_thread(location *call)
{
    sigset_t all;
    sigset_t before;
    pthread_t thread;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    if (!rondo__is_scheduled && pthread_create(&thread, NULL, print_location, call) == 0) {
        pthread_join(thread, NULL);
    } else {
        print_location(call);
    }
    pthread_sigmask(SIG_SETMASK, &before, NULL);
}

/* Not dladdr, which waits for a thread in dlopen, whose constructors may wait for our lock. */
static void describe(FILE *file, const void *site)
{
    /* The return address itself may belong to the next line. */
    location call = {.address = (uintptr_t)site - 1, .text = file};
    if (dl_iterate_phdr(locate, &call)) {
        print_on_own_thread(&call);
    } else {
        fprintf(file, "%p", site);
    }
}

const char *rondo__site_text_locked(const void *site)
{
    RONDO_ASSERT_HELD(&rondo__observer_lock);
    for (uint32_t i = 0; i < known.count; i++) {
        if (known.items[i].site == site) {
            return known.items[i].text;
        }
    }
    rondo__message message;
    describe(rondo__message_begin(&message), site);
    const known_site added = {site, rondo__message_take(&message)};
    RONDO_INSPECT_PUSH(&known, added);
    return added.text;
}

void rondo__site_note_binding_locked(void)
{
    RONDO_ASSERT_HELD(&rondo__observer_lock);
    has_seen_sycl |= rondo__call_site_or(NULL) != NULL;
}

bool rondo__site_has_seen_sycl_locked(void)
{
    RONDO_ASSERT_HELD(&rondo__observer_lock);
    return has_seen_sycl;
}
