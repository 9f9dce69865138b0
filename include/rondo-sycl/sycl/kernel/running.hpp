/* What code inside a kernel needs from the work-item engine of <rondo/items.h>. A GPU replaces this
 * header and walk.hpp, and keeps the classes that are built on them.
 *
 * Calling a body through the engine for each item would keep kernels from being vectorised. So a
 * body runs its group's items in a plain loop, and the engine hears of an item only when that item
 * first waits. Under `rondo c++` the engine starts every item itself, in the seed's order. */
#ifndef RONDO_SYCL_KERNEL_RUNNING_HPP
#define RONDO_SYCL_KERNEL_RUNNING_HPP

#include <cstddef>
#include <cstdint>
#include <rondo/items.h>

/* A report can name the program's line only if the calls between it and the layer were inlined. */
#ifdef RONDO__ITEMS_AS_THREADS
#define RONDO_SYCL_TRANSPARENT __attribute__((always_inline)) inline
#else
#define RONDO_SYCL_TRANSPARENT inline
#endif

namespace sycl::detail
{

/* Whether the scheduler checks this code. It would take the thread's own state for memory that the
 * items share, so checked code leaves that state to the library. */
#ifdef RONDO__ITEMS_AS_THREADS
inline constexpr bool is_checked = true;
#else
inline constexpr bool is_checked = false;
#endif

/* The start of every kernel's arguments. */
struct launch_head {
    rondo_args head;
    std::uint32_t local_bytes;
    std::uint16_t sub_group_items; /* 0 unless it is an nd_range kernel */
    std::uint8_t dimensions;       /* 0 unless it has a range or an nd_range */
    bool has_stream : 1;
    bool starts_each_item : 1; /* since a stream or a free function must know which one runs */
    bool has_reductions : 1;
    bool is_idle : 1; /* the range is empty, and the launch only initialises reductions */
};

/* The same for a kernel with a range. */
struct grid_head : launch_head {
    std::size_t offset[3]; /* in x, y and z; for a hierarchical kernel, the size of its groups */
};

/* It has a type of its own, so that the compiler knows that no store of a kernel's hits it. */
enum class has_waited : bool { no, yes };

/* The state of the kernel that the thread is running. */
struct running_kernel {
    const rondo_item *item; /* the engine's, which lags behind the loop until an item waits */
    has_waited waited;
    std::uint32_t polls; /* of atomics, modulo 2^32 */
    char *local_memory;
    struct kernel_frame *frame; /* the library's */
};

extern __thread running_kernel running;

/* Runs work-groups [first, end) of any SYCL kernel. */
bool run_groups(const rondo_args *args, const rondo_range *range, std::size_t first,
                std::size_t end, void *const *partials);

/* The last argument of run_groups. */
void *const *partial_results();

/* The running nd_range kernel, for the free functions. Throws anywhere else. */
const grid_head &queried_launch();

/* The address of a local accessor's memory, which this also declares to the scheduler's checks. */
void *checked_local_memory(std::size_t offset, std::size_t bytes);

/* More local memory, which lasts until the running group ends. */
void *allocate_local_memory(std::size_t bytes, std::size_t alignment);

RONDO_SYCL_TRANSPARENT void *local_memory(std::size_t offset, std::size_t bytes)
{
    if constexpr (is_checked) {
        return checked_local_memory(offset, bytes);
    } else {
        return running.local_memory + offset;
    }
}

/* Ends the program if the item has long been spinning, while others wait for its thread. */
void check_for_spin(const void *atomic, std::size_t bytes) noexcept;

/* Where an item waits, and the item's index in its work-group. */
struct meeting {
    rondo_scope scope;
    std::uint32_t index;
};

/* Brings the engine up to date before the running item waits. */
inline const rondo_item *prepare_to_wait([[maybe_unused]] meeting at)
{
    if constexpr (is_checked) {
        return rondo_item_running();
    } else {
        if (running.item->index != at.index) {
            rondo_item_advance(running.item, at.index);
        }
        return running.item;
    }
}

inline void set_running([[maybe_unused]] const rondo_item *item, [[maybe_unused]] has_waited waited)
{
    if constexpr (!is_checked) {
        running.item = item;
        running.waited = waited;
    }
}

/* As a default argument, this holds the line of the call, which tells one barrier from another. */
struct barrier_site {
    explicit constexpr barrier_site(int called_at = __builtin_LINE())
        : line(static_cast<std::uint32_t>(called_at))
    {
    }

    std::uint32_t line;
};

RONDO_SYCL_TRANSPARENT void barrier(meeting at, barrier_site site)
{
    const rondo_item *item = prepare_to_wait(at);
    rondo_item_barrier(item, at.scope, site.line);
    set_running(item, has_waited::yes);
}

/* The shares of a collective's items, in the order of their local ids. */
template <typename Share> struct shares {
    Share &operator[](std::size_t index) const
    {
        return *static_cast<Share *>(values[index]);
    }

    void *const *values;
    std::uint32_t count;
};

template <typename Share> void combine_shares(void *const *values, std::uint32_t count)
{
    Share::combine(shares<Share>{values, count});
}

/* Waits for the scope's items, and has the last of them call Share::combine on all their shares.
 * The combiner's address serves as the site, so items never meet with shares of different types. */
template <typename Share> RONDO_SYCL_TRANSPARENT void collect(meeting at, Share &own)
{
    rondo_combiner *const combiner = combine_shares<Share>;
    const auto site = static_cast<std::uint32_t>(reinterpret_cast<std::uintptr_t>(combiner));
    const rondo_item *item = prepare_to_wait(at);
    rondo_item_combine(item, at.scope, site, &own, combiner);
    set_running(item, has_waited::yes);
}

/* Each item gets the value of the item that it names, or keeps its own if there is no such item. */
template <typename T> struct shuffle_share {
    static void combine(shares<shuffle_share> all)
    {
        for (std::uint32_t i = 0; i < all.count; i++) {
            if (all[i].source < all.count) {
                /* A trivially copyable type need not be assignable. */
                __builtin_memcpy(static_cast<void *>(&all[i].result), &all[all[i].source].offered,
                                 sizeof(T));
            }
        }
    }

    T offered, result;
    std::size_t source;
};

template <typename T>
RONDO_SYCL_TRANSPARENT T shuffle(meeting at, const T &value, std::size_t source)
{
    shuffle_share<T> own{value, value, source};
    collect(at, own);
    return own.result;
}

} // namespace sycl::detail

#endif
