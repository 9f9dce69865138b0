#include "sim/kernel/shadow.h"

#include "protocol/splitmix.h"
#include "sim/kernel/unwritten.h"
#include "sim/process/raw_system.h"

enum { BLOCK_BYTES = 128, REGION_BLOCKS = 64, WORD_SHIFT = 2, WORD_BYTES = 1 << WORD_SHIFT };

/* The shadow of BLOCK_BYTES. It has a plane of stamps for each kind of access, from the first such
 * access on, so an input that is only read has one. A cell of a plane stands for a word until
 * something touches only a part of one, and from then on for a byte. */
typedef struct sim_shadow_block {
    uintptr_t number;
    unsigned cell_shift;
    sim_stamp *planes[SIM_USE_COUNT];
    sim_item_clock *released; /* for each word, or NULL */
    struct sim_shadow_block *older;
} block;

/* Neighbouring blocks. Regions form a digital search tree by their numbers. */
typedef struct sim_shadow_region {
    uintptr_t number;
    struct sim_shadow_region *children[4];
    block *blocks[REGION_BLOCKS];
} region;

#define BIT(use) (1U << (use))

static const unsigned conflicts[SIM_USE_COUNT] = {
    [SIM_USE_READ] = BIT(SIM_USE_WRITE) | BIT(SIM_USE_ATOMIC_WRITE),
    [SIM_USE_WRITE] = BIT(SIM_USE_COUNT) - 1,
    [SIM_USE_ATOMIC_READ] = BIT(SIM_USE_WRITE) | BIT(SIM_USE_ATOMIC_WRITE),
    [SIM_USE_ATOMIC_WRITE] = BIT(SIM_USE_COUNT) - 1,
};

static size_t stamps_in_cell(sim_use use)
{
    return use == SIM_USE_WRITE ? 1 : 2;
}

static sim_stamp *cell_at(const block *in, sim_use use, size_t offset)
{
    return &in->planes[use][(offset >> in->cell_shift) * stamps_in_cell(use)];
}

static region **link_to(sim_shadow *shadow, uintptr_t number)
{
    region **link = &shadow->tree;
    for (uint64_t path = sim_mix(number); *link && (*link)->number != number; path >>= 2) {
        link = &(*link)->children[path & 3];
    }
    return link;
}

static block *find_or_add(sim_shadow *shadow, uintptr_t number)
{
    region **around = link_to(shadow, number / REGION_BLOCKS);
    if (!*around) {
        *around = rondo__sim_arena_take(&shadow->arena, sizeof **around);
        (*around)->number = number / REGION_BLOCKS;
    }
    block **found = &(*around)->blocks[number % REGION_BLOCKS];
    if (!*found) {
        *found = rondo__sim_arena_take(&shadow->arena, sizeof **found);
        **found = (block){.number = number, .cell_shift = WORD_SHIFT, .older = shadow->newest};
        shadow->newest = *found;
    }
    return *found;
}

/* The multiplication spreads arrays that lie a power of two apart over the cache. */
static inline block *block_at(sim_shadow *shadow, uintptr_t address)
{
    const uintptr_t number = address / BLOCK_BYTES;
    block **cached =
        &shadow->cache[((uint32_t)number * UINT32_C(0x9e3779b1) >> 24) % SIM_SHADOW_CACHE_SLOTS];
    if (!*cached || (*cached)->number != number) {
        *cached = find_or_add(shadow, number);
    }
    return *cached;
}

static sim_stamp *make_plane(sim_shadow *shadow, const block *in, sim_use use)
{
    const size_t cells = (size_t)BLOCK_BYTES >> in->cell_shift;
    return rondo__sim_arena_take(&shadow->arena, cells * stamps_in_cell(use) * sizeof(sim_stamp));
}

static void split_into_bytes(sim_shadow *shadow, block *in)
{
    const block words = *in;
    in->cell_shift = 0;
    for (sim_use use = 0; use < SIM_USE_COUNT; use++) {
        in->planes[use] = words.planes[use] ? make_plane(shadow, in, use) : NULL;
        for (size_t offset = 0; in->planes[use] && offset < BLOCK_BYTES; offset++) {
            for (size_t i = 0; i < stamps_in_cell(use); i++) {
                cell_at(in, use, offset)[i] = cell_at(&words, use, offset)[i];
            }
        }
    }
}

/* Two atomic accesses do not race if the scope of each includes the other's item. */
static inline bool is_in_scope(const sim_group_order *order, sim_stamp earlier)
{
    const sim_scope narrower = earlier.scope > order->scope ? earlier.scope : order->scope;
    return narrower == SIM_SCOPE_DEVICE || narrower <= sim_order_common_scope(order, earlier);
}

static inline bool find_rival(const block *in, size_t offset, const sim_group_order *order,
                              sim_use own, sim_rival *out_rival)
{
    for (unsigned left = conflicts[own]; left; left &= left - 1) {
        const sim_use use = (sim_use)__builtin_ctz(left);
        const bool are_atomic = sim_use_is_atomic(own) && sim_use_is_atomic(use);
        for (size_t i = 0; in->planes[use] && i < stamps_in_cell(use); i++) {
            const sim_stamp earlier = cell_at(in, use, offset)[i];
            if (!(are_atomic && is_in_scope(order, earlier)) && !sim_order_covers(order, earlier)) {
                *out_rival = (sim_rival){earlier, use, in->number * BLOCK_BYTES + offset, 0};
                return true;
            }
        }
    }
    return false;
}

/* A later access may race with the narrower of two atomic ones alone. */
static inline bool supersedes(const sim_group_order *order, sim_stamp stamp, sim_stamp earlier)
{
    return stamp.scope >= earlier.scope && sim_order_covers(order, earlier);
}

/* The stamp replaces one that it supersedes. Failing that, it joins the pair only if it brings in a
 * second group or a narrower scope. */
static inline void keep(sim_stamp *cell, sim_use use, const sim_group_order *order, sim_stamp stamp)
{
    if (use == SIM_USE_WRITE || supersedes(order, stamp, cell[0])) {
        cell[0] = stamp;
    } else if (supersedes(order, stamp, cell[1]) || stamp.scope > cell[1].scope ||
               (cell[0].group == cell[1].group && cell[0].group != stamp.group)) {
        cell[1] = stamp;
    }
}

bool rondo__sim_shadow_add(sim_shadow *shadow, const sim_group_order *order,
                           const sim_item_access *access, uint32_t time, sim_rival *out_rival)
{
    const sim_use use = access->use;
    const sim_stamp stamp = {(uintptr_t)access->site & ((UINT64_C(1) << 50) - 1),
                             (sim_use_is_atomic(use) ? order->scope : SIM_SCOPE_DEVICE) & 3,
                             order->item & 0xfff, order->group, time};
    const uintptr_t end = access->address + access->bytes;
    bool races = false;
    for (uintptr_t address = access->address; address < end;) {
        block *in = block_at(shadow, address);
        if (in->cell_shift > 0 && (address % WORD_BYTES != 0 || end - address < WORD_BYTES)) {
            split_into_bytes(shadow, in);
        }
        if (!in->planes[use]) {
            in->planes[use] = make_plane(shadow, in, use);
        }
        const size_t offset = address % BLOCK_BYTES;
        if (!races && find_rival(in, offset, order, use, out_rival)) {
            out_rival->bytes = (size_t)1 << in->cell_shift;
            races = true;
        }
        keep(cell_at(in, use, offset), use, order, stamp);
        address += (size_t)1 << in->cell_shift;
    }
    return races;
}

static bool is_written(const block *in, size_t offset)
{
    return (in->planes[SIM_USE_WRITE] && cell_at(in, SIM_USE_WRITE, offset)->time) ||
           (in->planes[SIM_USE_ATOMIC_WRITE] && cell_at(in, SIM_USE_ATOMIC_WRITE, offset)->time);
}

bool rondo__sim_shadow_is_written(sim_shadow *shadow, uintptr_t address, size_t bytes)
{
    for (const uintptr_t end = address + bytes; address < end; address++) {
        if (is_written(block_at(shadow, address), address % BLOCK_BYTES)) {
            return true;
        }
    }
    return false;
}

sim_item_clock *rondo__sim_shadow_released(sim_shadow *shadow, uintptr_t address)
{
    block *in = block_at(shadow, address);
    if (!in->released) {
        in->released =
            rondo__sim_arena_take(&shadow->arena, BLOCK_BYTES / WORD_BYTES * sizeof *in->released);
    }
    return &in->released[address % BLOCK_BYTES / WORD_BYTES];
}

uint64_t rondo__sim_shadow_hash_written(const sim_shadow *shadow)
{
    uint64_t hash = 0;
    for (const block *in = shadow->newest; in; in = in->older) {
        for (size_t offset = 0; offset < BLOCK_BYTES; offset++) {
            const uint8_t *byte = (const uint8_t *)(in->number * BLOCK_BYTES + offset);
            if (is_written(in, offset)) {
                const uint8_t value = rondo__sim_unwritten_is_filling(*byte) ? 0 : *byte;
                hash += sim_mix((uintptr_t)byte << 8 | value);
            }
        }
    }
    return hash;
}

void rondo__sim_shadow_forget(sim_shadow *shadow, uintptr_t address, size_t bytes)
{
    for (const uintptr_t end = address + bytes; address < end;) {
        const region *around = *link_to(shadow, address / BLOCK_BYTES / REGION_BLOCKS);
        const block *in = around ? around->blocks[address / BLOCK_BYTES % REGION_BLOCKS] : NULL;
        const uintptr_t next = (address / BLOCK_BYTES + 1) * BLOCK_BYTES;
        for (; in && address < next && address < end; address++) {
            for (sim_use use = 0; use < SIM_USE_COUNT; use++) {
                for (size_t i = 0; in->planes[use] && i < stamps_in_cell(use); i++) {
                    cell_at(in, use, address % BLOCK_BYTES)[i] = (sim_stamp){0};
                }
            }
        }
        address = next;
    }
}

void rondo__sim_shadow_clear(sim_shadow *shadow)
{
    if (shadow->tree) {
        rondo__sim_arena_clear(&shadow->arena);
        *shadow = (sim_shadow){0};
    }
}
