#include "base/array.h"

#include "base/chunk_cache.h"
#include "base/inlining.h"

#include <stdlib.h>
#include <string.h>

enum { LEAST_CAPACITY = 8 };

RONDO__OUT_OF_LINE bool rondo__array_grow(void *items, uint32_t *capacity, size_t needed,
                                          size_t item_bytes)
{
    size_t grown = *capacity ? 2 * (size_t)*capacity : LEAST_CAPACITY;
    grown = grown < needed ? needed : grown;
    void *moved;
    memcpy(&moved, items, sizeof moved);
    moved = grown <= UINT32_MAX
                ? rondo__chunk_grow(moved, *capacity * item_bytes, grown * item_bytes)
                : NULL;
    if (moved) {
        memcpy(items, &moved, sizeof moved);
        *capacity = (uint32_t)grown;
    }
    return moved;
}

bool rondo__indices_copy(rondo__indices *to, const rondo__indices *from)
{
    to->count = 0;
    if (!RONDO_ARRAY_RESERVE(to, from->count)) {
        return false;
    }
    if (from->count > 0) {
        memcpy(to->items, from->items, from->count * sizeof *from->items);
    }
    to->count = from->count;
    return true;
}

int rondo__compare_index(const void *left, const void *right)
{
    const uint32_t a = *(const uint32_t *)left;
    const uint32_t b = *(const uint32_t *)right;
    return (a > b) - (a < b);
}

RONDO__OUT_OF_LINE static void sort_many(rondo__indices *indices)
{
    uint32_t *items = indices->items;
    qsort(items, indices->count, sizeof *items, rondo__compare_index);
    uint32_t kept = 1;
    for (uint32_t i = 1; i < indices->count; i++) {
        if (items[i] != items[kept - 1]) {
            items[kept++] = items[i];
        }
    }
    indices->count = kept;
}

void rondo__indices_sort(rondo__indices *indices)
{
    if (indices->count > 2) {
        sort_many(indices);
    } else if (indices->count == 2) {
        /* Most nodes have at most two predecessors, and qsort would double their cost. */
        const uint32_t first = indices->items[0];
        const uint32_t second = indices->items[1];
        if (first > second) {
            indices->items[0] = second;
            indices->items[1] = first;
        }
        indices->count -= first == second;
    }
}
