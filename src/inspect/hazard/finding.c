#include "inspect/hazard/finding.h"

#include "core/memory/block.h"
#include "inspect/pending/event_info.h"
#include "inspect/report/site.h"
#include "inspect/report/wording.h"

#include <inttypes.h>
#include <string.h>
#include <unistd.h>

typedef struct finding {
    uint64_t key;
    rondo__access_ref refs[2]; /* in the order of submission; their records are references */
    rondo__span allocation;
} finding;

static uint64_t reported[RONDO__MAX_REPORTS];
static size_t reported_count;
static finding unreported[RONDO__MAX_REPORTS];
static size_t unreported_count;

static uint64_t key_of(const rondo__access_record *access_record)
{
    const void *site = rondo__access_record_site(access_record);
    uint64_t hash = rondo__hash(access_record->kind, &site, sizeof site);
    hash = rondo__hash(hash, access_record->kernel_name, strlen(access_record->kernel_name) + 1);
    return rondo__hash(hash, access_record->label, strlen(access_record->label) + 1);
}

static uint64_t key_of_pair(uint64_t a, uint64_t b)
{
    const uint64_t both[] = {a < b ? a : b, a < b ? b : a};
    return rondo__hash(0, both, sizeof both);
}

static bool may_report(uint64_t key)
{
    for (size_t i = 0; i < reported_count; i++) {
        if (reported[i] == key) {
            return false;
        }
    }
    return reported_count < RONDO__MAX_REPORTS;
}

static int count_guesses(const finding *found)
{
    return (found->refs[0].access->guess != RONDO__KNOWN) +
           (found->refs[1].access->guess != RONDO__KNOWN);
}

static void release_finding(const finding *found)
{
    rondo__access_record_release_locked(found->refs[0].access_record);
    rondo__access_record_release_locked(found->refs[1].access_record);
}

static rondo__span shared_bytes(const rondo__access *a, const rondo__access *b)
{
    return (rondo__span){a->begin > b->begin ? a->begin : b->begin,
                         a->end < b->end ? a->end : b->end};
}

void rondo__findings_add_locked(rondo__access_ref one, rondo__access_ref other)
{
    if (reported_count == RONDO__MAX_REPORTS) {
        return;
    }
    const bool in_order = one.access_record->at.serial < other.access_record->at.serial;
    finding found = {.key = key_of_pair(key_of(one.access_record), key_of(other.access_record)),
                     .refs = {in_order ? one : other, in_order ? other : one}};
    size_t place = 0;
    while (place < unreported_count && unreported[place].key != found.key) {
        place++;
    }
    const bool is_new = place == unreported_count;
    if (!may_report(found.key) || place == RONDO__MAX_REPORTS ||
        (!is_new && count_guesses(&unreported[place]) <= count_guesses(&found))) {
        return;
    }
    rondo__access_record_retain_locked(one.access_record);
    rondo__access_record_retain_locked(other.access_record);
    if (!is_new) {
        release_finding(&unreported[place]);
    }
    found.allocation = rondo__memory_around((void *)shared_bytes(one.access, other.access).begin);
    unreported[place] = found;
    unreported_count += is_new;
}

static rondo__name title_of(const rondo__access_record *access_record)
{
    return rondo__title_of(access_record->kind, access_record->kernel_name, access_record->label);
}

static void print_ref(FILE *file, const char *ordinal, rondo__access_ref ref)
{
    const rondo__access_record *access_record = ref.access_record;
    const rondo__origin *origin = &access_record->origin;
    fprintf(file, "  %-8s%s %s", ordinal, title_of(access_record).text,
            access_record->kind == RONDO__FREE ? "frees them"
            : ref.access->writes               ? "writes them"
                                               : "reads them");
    if (ref.access->through[0]) {
        fprintf(file, " through %s", ref.access->through);
    }
    if (access_record->node != RONDO__NO_NODE) {
        fprintf(file, "\n          node %" PRIu32 " of %s, recorded at %s", access_record->node,
                origin->graph ? origin->graph : "a graph",
                rondo__site_text_locked(access_record->node_site));
    }
    if (origin->queue) {
        fprintf(file, "\n          %scommand %" PRIu64 " of %s, submitted at %s",
                access_record->node == RONDO__NO_NODE ? "" : "launched by ", origin->number,
                rondo__one_line(origin->queue->name.text).text,
                rondo__site_text_locked(origin->site));
    }
    fputc('\n', file);
}

static void print_bytes(FILE *file, rondo__span bytes, rondo__span allocation)
{
    if (allocation.begin) {
        fprintf(file, "  bytes:  %zu to %zu of the allocation of %zu at %p\n",
                bytes.begin - allocation.begin, bytes.end - 1 - allocation.begin,
                allocation.end - allocation.begin, (void *)allocation.begin);
    } else {
        fprintf(file, "  bytes:  %zu at %p, which Rondo did not allocate\n",
                bytes.end - bytes.begin, (void *)bytes.begin);
    }
}

static void print_guess(FILE *file, const char *which, const rondo__access *access)
{
    if (access->guess == RONDO__ALL_ROWS) {
        fprintf(file,
                "  guess:  the %s has more than %d rows, and is taken to touch the gaps between "
                "them too\n",
                which, RONDO__MAX_ROWS);
    } else if (access->guess != RONDO__KNOWN) {
        fprintf(file,
                "  guess:  the %s is taken to touch %s %s; if it does not, give its regions in the "
                "options\n",
                which,
                access->guess == RONDO__TO_THE_END ? "the rest of the allocation behind"
                                                   : "the first byte at",
                access->through);
    }
}

static void print_fix(FILE *file, const rondo__access_record *first,
                      const rondo__access_record *second)
{
    const bool is_sycl = rondo__site_has_seen_sycl_locked();
    const bool first_is_node = first->node != RONDO__NO_NODE;
    if (first_is_node && first->origin.queue == second->origin.queue &&
        first->origin.number == second->origin.number) {
        fprintf(file, "  mend:   add an edge from node %" PRIu32 " to node %" PRIu32 ", by %s\n",
                first->node, second->node,
                is_sycl ? "depends_on or make_edge" : "RONDO_AFTER or rondo_graph_add_edge");
        return;
    }
    fprintf(file, "  mend:   submit %s%s with %s the event of %s%s%s\n",
            second->node != RONDO__NO_NODE ? "the launch of " : "", title_of(second).text,
            is_sycl ? "depends_on" : "RONDO_AFTER", first_is_node ? "the launch of " : "",
            title_of(first).text,
            is_sycl ? "; or wait for that event first, or give both an accessor" : "");
}

static void send(rondo__message *message, uint64_t key)
{
    reported[reported_count++] = key;
    if (reported_count == RONDO__MAX_REPORTS) {
        fprintf(message->file, "rondo: that makes %d reports; there will be no more\n",
                RONDO__MAX_REPORTS);
    }
    rondo__message_send(message);
}

static void report(const finding *found)
{
    const rondo__access_ref first = found->refs[0];
    const rondo__access_ref second = found->refs[1];
    const rondo__span bytes = shared_bytes(first.access, second.access);
    rondo__message message;
    FILE *file = rondo__message_begin(&message);
    fprintf(file, "rondo: hazard: two commands %s %zu byte%s, with no order between them\n",
            count_guesses(found) ? "may share" : "share", bytes.end - bytes.begin,
            bytes.end - bytes.begin == 1 ? "" : "s");
    print_ref(file, "first:", first);
    print_ref(file, "second:", second);
    print_bytes(file, bytes, found->allocation);
    print_guess(file, "first", first.access);
    print_guess(file, "second", second.access);
    print_fix(file, first.access_record, second.access_record);
    send(&message, found->key);
}

static bool is_awaited_for(const rondo__access_record *access_record,
                           const rondo__access_record *other)
{
    return other->behind_task && rondo__clock_entry_is_seen(access_record->at, RONDO__A_HOST_TASK);
}

void rondo__findings_report_locked(bool all)
{
    size_t kept = 0;
    for (size_t i = 0; i < unreported_count; i++) {
        const finding found = unreported[i];
        const rondo__access_record *a = found.refs[0].access_record;
        const rondo__access_record *b = found.refs[1].access_record;
        const uint64_t task = a->behind_task > b->behind_task ? a->behind_task : b->behind_task;
        if (!is_awaited_for(a, b) && !is_awaited_for(b, a) && may_report(found.key)) {
            if (!all && task && !a->origin.graph && rondo__event_infos_have_task_locked(task)) {
                unreported[kept++] = found;
                continue;
            }
            report(&found);
        }
        release_finding(&found);
    }
    unreported_count = kept;
}

void rondo__findings_report_free_locked(rondo__access_ref ref, const void *site)
{
    const uint64_t key = key_of_pair(key_of(ref.access_record), (uintptr_t)site);
    if (!may_report(key)) {
        return;
    }
    const rondo__span bytes = {ref.access->begin, ref.access->end};
    rondo__message message;
    FILE *file = rondo__message_begin(&message);
    fputs("rondo: hazard: a free of bytes that a pending command uses, or one that nobody has "
          "waited for\n",
          file);
    print_ref(file, "first:", ref);
    const bool is_sycl = rondo__site_has_seen_sycl_locked();
    fprintf(file, "  second: %s, called at %s\n", is_sycl ? "sycl::free" : "rondo_free",
            rondo__site_text_locked(site));
    print_bytes(file, bytes, rondo__memory_around((void *)bytes.begin));
    fprintf(file, "  mend:   wait for %s%s first%s\n",
            ref.access_record->node != RONDO__NO_NODE ? "the launch of " : "",
            title_of(ref.access_record).text, is_sycl ? "" : ", or use rondo_queue_free behind it");
    send(&message, key);
}

void rondo__findings_report_use_locked(rondo__access_ref ref, uintptr_t block, const void *site)
{
    const uint64_t key = key_of_pair(key_of(ref.access_record), ~(uintptr_t)site);
    if (!may_report(key)) {
        return;
    }
    rondo__message message;
    FILE *file = rondo__message_begin(&message);
    fputs("rondo: hazard: a command uses memory that has been freed\n", file);
    fprintf(file, "  first:  %s%s\n", site ? "it is freed at " : "its graph is released",
            site ? rondo__site_text_locked(site) : "");
    print_ref(file, "second:", ref);
    fprintf(file, "  bytes:  from %zu on, of the allocation that was at %p\n",
            ref.access->begin - block, (void *)block);
    fprintf(file, "  mend:   free it after %s\n", title_of(ref.access_record).text);
    send(&message, key);
}

void rondo__findings_note_forgetting_locked(void)
{
    static bool said;
    if (!said) {
        said = true;
        dprintf(STDERR_FILENO, "rondo: note: too many commands are unordered and unawaited for "
                               "RONDO_CHECK to remember; it forgets the oldest\n");
    }
}

bool rondo__findings_finish_locked(void)
{
    RONDO_ASSERT_HELD(&rondo__observer_lock);
    rondo__findings_report_locked(true);
    if (reported_count > 0) {
        dprintf(STDERR_FILENO, "rondo: RONDO_CHECK reported %zu hazard%s\n", reported_count,
                reported_count == 1 ? "" : "s");
    }
    return reported_count > 0;
}
