#include "sim/kernel/unwritten.h"

#include "protocol/kernel.h"
#include "sim/kernel/uninitialised.h"

enum {
    PAGE_BYTES = SIM_UNWRITTEN_PAGE_BYTES,
    LINE_BYTES = 64, /* that one word of a bitmap stands for */
    WORD_BYTES = sizeof(uint64_t),
    MAX_PAGES = (128 << 20) / PAGE_BYTES,
};

typedef uint64_t __attribute__((may_alias)) any_word;

/* The bitmaps are relaxed: only a program that races can miss a change to one. */
typedef struct sim_unwritten_page {
    uintptr_t number;
    struct sim_unwritten_page *next; /* in the bucket */
    _Atomic uint64_t lines[PAGE_BYTES / LINE_BYTES];
} page;

page *_Atomic rondo__sim_unwritten_buckets[SIM_UNWRITTEN_BUCKETS];

static page pages[MAX_PAGES];
static atomic_size_t pages_taken;
static _Atomic uint64_t known_filling;

static page *find(uintptr_t address)
{
    /* acquire: pairs with the release in find_or_add. */
    page *each = atomic_load_explicit(sim_unwritten_bucket(address), memory_order_acquire);
    while (each && each->number != address / PAGE_BYTES) {
        each = each->next;
    }
    return each;
}

/* Returns NULL once all records are taken. */
static page *find_or_add(uintptr_t address)
{
    page *found = find(address);
    const size_t index =
        found ? MAX_PAGES : atomic_fetch_add_explicit(&pages_taken, 1, memory_order_relaxed);
    if (index >= MAX_PAGES) {
        return found;
    }
    page *added = &pages[index];
    added->number = address / PAGE_BYTES;
    while (!atomic_compare_exchange_weak_explicit(sim_unwritten_bucket(address), &added->next,
                                                  added, memory_order_release,
                                                  memory_order_relaxed)) {
    }
    return added;
}

static _Atomic uint64_t *line_of(page *in, uintptr_t address)
{
    return &in->lines[address % PAGE_BYTES / LINE_BYTES];
}

/* The bits for the bytes from `address` up to `end`, as far as they lie in its line. */
static uint64_t mask_of(uintptr_t address, uintptr_t end)
{
    const uint64_t bits =
        end - address < LINE_BYTES ? (UINT64_C(1) << (end - address)) - 1 : UINT64_MAX;
    return bits << address % LINE_BYTES;
}

static uintptr_t next_multiple(uintptr_t address, uintptr_t of)
{
    return (address / of + 1) * of;
}

void rondo__sim_allocation_watch(const void *start, size_t bytes, uint64_t filling)
{
    atomic_store_explicit(&known_filling, filling, memory_order_relaxed);
    const uintptr_t end = (uintptr_t)start + bytes;
    page *in;
    for (uintptr_t at = (uintptr_t)start; at < end && (in = find_or_add(at));
         at = next_multiple(at, LINE_BYTES)) {
        atomic_fetch_or_explicit(line_of(in, at), mask_of(at, end), memory_order_relaxed);
    }
}

void rondo__sim_unwritten_remove(uintptr_t address, size_t bytes)
{
    for (const uintptr_t end = address + bytes; address < end;) {
        page *in = find(address);
        const uint64_t mask = mask_of(address, end);
        if (in && atomic_load_explicit(line_of(in, address), memory_order_relaxed) & mask) {
            atomic_fetch_and_explicit(line_of(in, address), ~mask, memory_order_relaxed);
        }
        address = next_multiple(address, in ? LINE_BYTES : PAGE_BYTES);
    }
}

static uint8_t filling_at(uintptr_t address)
{
    const uint64_t word = atomic_load_explicit(&known_filling, memory_order_relaxed);
    return (uint8_t)(word >> address % WORD_BYTES * 8);
}

bool rondo__sim_unwritten_is_filling(uint8_t byte)
{
    bool is_found = false;
    for (uintptr_t at = 0; at < WORD_BYTES; at++) {
        is_found |= byte == filling_at(at);
    }
    return is_found;
}

/* A twin has put zeros in some bytes. */
static bool holds_filling(uintptr_t address)
{
    const uint8_t byte = *(const uint8_t *)address;
    return byte == filling_at(address) || (byte == 0 && rondo__sim_is_twin());
}

/* For the bytes of the range that lie in one word. The rest of the word is compared too, so that a
 * short value is not mistaken for the filling. */
static bool is_unwritten_in(uintptr_t word, uintptr_t address, uintptr_t end)
{
    page *in = find(word);
    if (!in ||
        *(const any_word *)word == atomic_load_explicit(&known_filling, memory_order_relaxed)) {
        return in != NULL;
    }
    const uint64_t marks = atomic_load_explicit(line_of(in, word), memory_order_relaxed);
    const uint64_t read =
        mask_of(address > word ? address : word, end) & mask_of(word, word + WORD_BYTES);
    bool is_unwritten = (marks & read) == read;
    for (uintptr_t at = word; is_unwritten && at < word + WORD_BYTES; at++) {
        is_unwritten = !(marks & mask_of(at, at + 1)) || holds_filling(at);
    }
    return is_unwritten;
}

bool rondo__sim_unwritten_has(uintptr_t address, size_t bytes)
{
    for (uintptr_t word = address - address % WORD_BYTES; word < address + bytes;
         word += WORD_BYTES) {
        if (!is_unwritten_in(word, address, address + bytes)) {
            return false;
        }
    }
    return true;
}
