/* A slab allocator with per-thread heaps and magazines.
 *
 * A slab is 64 blocks of one size class, and a bitmap of the free ones. Each thread has a heap, and
 * a slab belongs to the heap that created it for life. A magazine is a set of one slab's blocks
 * that a thread holds privately.
 *
 * Allocating. The owner fills a magazine by taking all of a slab's free bits with one exchange. It
 * hands out those blocks in address order, and keeps the slab on no list meanwhile.
 *
 * Freeing. Any thread may free. It batches consecutive frees to one slab in a magazine, and returns
 * them with one atomic operation. The thread that sets the first bit pushes the slab on its heap's
 * `returned` list, a Treiber stack. So a slab is listed exactly while it has bits set, and freeing
 * never writes to a block or to a cache line that all threads share.
 *
 * ABA. `returned` is pushed one slab at a time but only ever emptied whole, so no pop compares a
 * stale pointer. Heaps are never freed: the next new thread adopts the heap of a thread that has
 * ended.
 *
 * Progress. Lock-free, apart from malloc when a heap grows or shrinks. */
#include "base/slab.h"

#include "base/inlining.h"
#include "base/os/os.h"

#include <malloc.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#if defined(__has_feature)
#if __has_feature(address_sanitizer)
#define __SANITIZE_ADDRESS__ 1
#endif
#endif
#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/asan_interface.h>
#else
#define ASAN_POISON_MEMORY_REGION(block, bytes) ((void)0)
#define ASAN_UNPOISON_MEMORY_REGION(block, bytes) ((void)0)
#endif

enum {
    SLAB_BLOCKS = 64,
    CLASS_COUNT = 9,
    LINEAR_CLASSES = 4, /* the first classes, which grow by one cache line each */
    OVERSIZED = CLASS_COUNT,
    PREFETCHED_BLOCKS = 3, /* a streamed command takes that many, perhaps all of one size */
    /* In blocks. A cache miss between chiplets takes as long as submitting eight commands. */
    PREFETCH_DISTANCE = 8,
    /* Wholly free slabs that a heap keeps of each class: 131,072 commands of the common size. */
    CACHED_BYTES = 16 << 20,
};

static const uint16_t class_bytes[CLASS_COUNT] = {64, 128, 192, 256, 512, 1024, 2048, 4096, 8192};

typedef struct slab {
    _Alignas(RONDO__CACHE_LINE) _Atomic uint64_t free_bits;
    struct slab *next; /* in `returned` or `usable` */
    struct heap *home;
} slab;

/* Some blocks of one slab that a thread holds privately. */
typedef struct magazine {
    slab *slab;
    uint64_t bits;
} magazine;

typedef struct heap {
    /* Any thread */
    _Atomic(slab *) returned[CLASS_COUNT];
    _Atomic bool owned;
    struct heap *next; /* in `heaps`; set once */

    /* The owner */
    _Alignas(RONDO__CACHE_LINE) _Atomic size_t balance; /* allocated less freed; others read it */
    struct {
        magazine allocating, freeing;
        slab *usable;
    } classes[CLASS_COUNT];
} heap;

static _Atomic(heap *) heaps;
static _Atomic size_t freed_without_heap;
static _Thread_local heap *own_heap;

static pthread_once_t exit_key_once = PTHREAD_ONCE_INIT;
static pthread_key_t exit_key;
static bool have_exit_key;

static void give_up_heap(void *mine)
{
    own_heap = NULL;
    /* release: hands the owner's fields to the exchange in adopt_heap. */
    atomic_store_explicit(&((heap *)mine)->owned, false, memory_order_release);
}

static void make_exit_key(void)
{
    have_exit_key = pthread_key_create(&exit_key, give_up_heap) == 0;
}

static heap *adopt_heap(void)
{
    /* acquire: pairs with the push in make_heap. */
    for (heap *h = atomic_load_explicit(&heaps, memory_order_acquire); h; h = h->next) {
        /* acquire: pairs with give_up_heap. The load only spares a write. */
        if (!atomic_load_explicit(&h->owned, memory_order_relaxed) &&
            !atomic_exchange_explicit(&h->owned, true, memory_order_acquire)) {
            return h;
        }
    }
    return NULL;
}

static heap *make_heap(void)
{
    heap *made = aligned_alloc(RONDO__CACHE_LINE, sizeof *made);
    if (made) {
        memset(made, 0, sizeof *made);
        atomic_init(&made->owned, true);
        made->next = atomic_load_explicit(&heaps, memory_order_relaxed);
        /* release: publishes the heap to the loads of `heaps`. */
        while (!atomic_compare_exchange_weak_explicit(&heaps, &made->next, made,
                                                      memory_order_release, memory_order_relaxed)) {
        }
    }
    return made;
}

__attribute__((cold)) RONDO__OUT_OF_LINE static heap *take_heap(void)
{
    heap *taken = adopt_heap();
    own_heap = taken ? taken : make_heap();
    pthread_once(&exit_key_once, make_exit_key);
    if (own_heap && have_exit_key) {
        pthread_setspecific(exit_key, own_heap); /* if it fails, the heap is just never reused */
    }
    return own_heap;
}

static void add_to_balance(heap *mine, size_t change)
{
    /* relaxed: a statistic with one writer. */
    const size_t balance = atomic_load_explicit(&mine->balance, memory_order_relaxed);
    atomic_store_explicit(&mine->balance, balance + change, memory_order_relaxed);
}

/* Makes the returned slabs usable, in the order of their return, and frees the surplus. */
static void collect_returned(heap *mine, unsigned size_class)
{
    size_t spare = CACHED_BYTES / ((size_t)SLAB_BLOCKS * class_bytes[size_class]);
    /* acquire: pairs with the push in return_blocks. */
    slab *next = atomic_exchange_explicit(&mine->returned[size_class], NULL, memory_order_acquire);
    while (next) {
        slab *returned = next;
        next = returned->next;
        if (spare > 0) {
            spare--;
            /* acquire: every block's last use comes before the free; see return_blocks. */
        } else if (atomic_load_explicit(&returned->free_bits, memory_order_acquire) == UINT64_MAX) {
            free(returned);
            continue;
        }
        returned->next = mine->classes[size_class].usable;
        mine->classes[size_class].usable = returned;
    }
}

RONDO__OUT_OF_LINE static magazine take_blocks(heap *mine, unsigned size_class)
{
    if (!mine->classes[size_class].usable) {
        collect_returned(mine, size_class);
    }
    slab *from = mine->classes[size_class].usable;
    if (from) {
        mine->classes[size_class].usable = from->next;
        /* acquire: receives the blocks from return_blocks. release: hands the slab's `next` field
         * over to return_blocks. */
        return (magazine){from,
                          atomic_exchange_explicit(&from->free_bits, 0, memory_order_acq_rel)};
    }
    const size_t block_bytes = (size_t)SLAB_BLOCKS * class_bytes[size_class];
    from = aligned_alloc(RONDO__CACHE_LINE, sizeof *from + block_bytes);
    if (!from) {
        return (magazine){NULL, 0};
    }
    atomic_init(&from->free_bits, 0);
    from->home = mine;
    ASAN_POISON_MEMORY_REGION(from + 1, block_bytes);
    return (magazine){from, UINT64_MAX};
}

RONDO__OUT_OF_LINE static void return_blocks(magazine blocks, unsigned size_class)
{
    slab *to = blocks.slab;
    /* release: hands the blocks to take_blocks. acquire: receives the slab's `next` field from
     * take_blocks. The bits are clear, so adding sets them, and an add is one instruction where a
     * fetch-or is a loop. */
    if (atomic_fetch_add_explicit(&to->free_bits, blocks.bits, memory_order_acq_rel) == 0) {
        _Atomic(slab *) *list = &to->home->returned[size_class];
        slab *top = atomic_load_explicit(list, memory_order_relaxed);
        do {
            to->next = top;
            /* release: publishes `next` to collect_returned. */
        } while (!atomic_compare_exchange_weak_explicit(list, &top, to, memory_order_release,
                                                        memory_order_relaxed));
    }
}

static unsigned class_for(size_t bytes)
{
    if (bytes - 1 < (size_t)LINEAR_CLASSES * RONDO__CACHE_LINE) {
        return (unsigned)((bytes - 1) / RONDO__CACHE_LINE);
    }
    unsigned size_class = 0;
    while (size_class < CLASS_COUNT && class_bytes[size_class] < bytes) {
        size_class++;
    }
    return size_class;
}

static char *block_at(slab *in, unsigned size_class, unsigned index)
{
    return (char *)(in + 1) + (size_t)index * class_bytes[size_class];
}

static void prefetch_block(const char *block, size_t bytes)
{
    for (size_t offset = 0; offset < bytes; offset += RONDO__CACHE_LINE) {
        rondo__prefetch_for_writing(block + offset);
    }
}

/* Prefetches the magazine's first blocks, which another core has probably freed. */
static void prefetch_blocks(magazine blocks, unsigned size_class, int count, size_t bytes)
{
    for (int i = 0; i < count && blocks.bits; i++, blocks.bits &= blocks.bits - 1) {
        prefetch_block(block_at(blocks.slab, size_class, (unsigned)__builtin_ctzll(blocks.bits)),
                       bytes);
    }
}

RONDO__OUT_OF_LINE static void *allocate_oversized(heap *mine, size_t bytes)
{
    void *block;
    if (posix_memalign(&block, RONDO__CACHE_LINE, bytes) != 0) {
        return NULL;
    }
    add_to_balance(mine, 1);
    return block;
}

RONDO__OUT_OF_LINE static bool refill(heap *mine, unsigned size_class, size_t bytes)
{
    const magazine blocks = take_blocks(mine, size_class);
    mine->classes[size_class].allocating = blocks;
    prefetch_blocks(blocks, size_class, PREFETCH_DISTANCE, bytes);
    return blocks.bits;
}

void *rondo__slab_allocate(size_t bytes, rondo__slab_slot *out_slot)
{
    heap *mine = own_heap ? own_heap : take_heap();
    if (!mine) {
        return NULL;
    }
    const unsigned size_class = class_for(bytes);
    if (size_class == OVERSIZED) {
        *out_slot = (rondo__slab_slot){OVERSIZED, 0};
        return allocate_oversized(mine, bytes);
    }
    magazine *allocating = &mine->classes[size_class].allocating;
    if (!allocating->bits && !refill(mine, size_class, bytes)) {
        return NULL;
    }
    const uint64_t bits = allocating->bits;
    const unsigned index = (unsigned)__builtin_ctzll(bits);
    allocating->bits = bits & (bits - 1);
    char *block = block_at(allocating->slab, size_class, index);
    ASAN_UNPOISON_MEMORY_REGION(block, bytes);
    if (bits >> index >> PREFETCH_DISTANCE & 1) { /* that block will probably be like this one */
        prefetch_block(block + (size_t)PREFETCH_DISTANCE * class_bytes[size_class], bytes);
    }
    add_to_balance(mine, 1);
    *out_slot = (rondo__slab_slot){(uint8_t)size_class, (uint8_t)index};
    return block;
}

void rondo__slab_prefetch(rondo__slab_slot like)
{
    if (!own_heap || like.size_class == OVERSIZED) {
        return;
    }
    prefetch_blocks(own_heap->classes[like.size_class].allocating, like.size_class,
                    PREFETCHED_BLOCKS, class_bytes[like.size_class]);
}

void rondo__slab_free(void *block, rondo__slab_slot slot)
{
    heap *mine = own_heap ? own_heap : take_heap();
    if (mine) {
        add_to_balance(mine, (size_t)-1);
    } else {
        atomic_fetch_add_explicit(&freed_without_heap, 1, memory_order_relaxed); /* a statistic */
    }
    if (slot.size_class == OVERSIZED) {
        free(block);
        return;
    }

    const size_t bytes = class_bytes[slot.size_class];
    const magazine freed = {(slab *)(void *)((char *)block - slot.index * bytes) - 1,
                            UINT64_C(1) << slot.index};
    ASAN_POISON_MEMORY_REGION(block, bytes);
    if (!mine) {
        return_blocks(freed, slot.size_class);
        return;
    }
    magazine *freeing = &mine->classes[slot.size_class].freeing;
    if (freeing->slab == freed.slab) {
        freeing->bits |= freed.bits;
        return;
    }
    if (freeing->slab) {
        return_blocks(*freeing, slot.size_class);
    }
    *freeing = freed;
}

size_t rondo__slab_bytes_of(void *block, rondo__slab_slot slot)
{
    return slot.size_class == OVERSIZED ? malloc_usable_size(block) : class_bytes[slot.size_class];
}

size_t rondo__slab_live_count(void)
{
    /* relaxed: statistics. acquire: pairs with the push in make_heap. */
    size_t live = 0 - atomic_load_explicit(&freed_without_heap, memory_order_relaxed);
    for (heap *h = atomic_load_explicit(&heaps, memory_order_acquire); h; h = h->next) {
        live += atomic_load_explicit(&h->balance, memory_order_relaxed);
    }
    return live > PTRDIFF_MAX ? 0 : live; /* a free was counted before its allocation */
}
