/* Local memory, barriers and collectives on the host. A collective suspends each item once. */
#ifndef RONDO_SYCL_HOST_GROUPS_HPP
#define RONDO_SYCL_HOST_GROUPS_HPP

#include <sycl/host/running.hpp>

namespace sycl::detail
{

RONDO_SYCL_TRANSPARENT void *local_memory(std::size_t offset, std::size_t bytes)
{
    if constexpr (is_checked) {
        return checked_local_memory(offset, bytes);
    } else {
        return running.local_memory + offset;
    }
}

template <typename> std::size_t local_row_length(std::size_t count)
{
    return count;
}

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

/* A shuffle in which all items name the same one. */
template <typename T>
RONDO_SYCL_TRANSPARENT T broadcast(meeting at, const T &value, std::size_t source)
{
    return shuffle(at, value, source);
}

/* A left fold over the items' values. Without an initial value, it starts with the first item's. */
template <fold Kind, bool HasInit, typename T, typename V, typename Operation> struct fold_share {
    static void combine(shares<fold_share> all)
    {
        T sum = all[0].result;
        for (std::uint32_t i = HasInit ? 0 : 1; i < all.count; i++) {
            const T before = sum;
            sum = static_cast<T>(all[0].operation(before, all[i].value));
            all[i].result = Kind == fold::exclusive ? before : sum;
        }
        for (std::uint32_t i = 0; Kind == fold::total && i < all.count; i++) {
            all[i].result = sum;
        }
    }

    V value;
    T result; /* at first, the initial value */
    Operation operation;
};

template <fold Kind, bool HasInit, typename V, typename T, typename Operation>
RONDO_SYCL_TRANSPARENT T fold_over(meeting at, const V &value, const T &init,
                                   const Operation &operation)
{
    fold_share<Kind, HasInit, T, V, Operation> own{value, init, operation};
    collect(at, own);
    return own.result;
}

/* The group's first item makes a whole copy. */
inline strided part_of_copy(meeting at)
{
    return {at.index == 0 ? 0 : SIZE_MAX, 1};
}

/* Local memory for one T, which the group's first item allocates and passes to `construct`. */
template <typename T, typename Construct>
RONDO_SYCL_TRANSPARENT void *new_local(meeting at, const Construct &construct)
{
    void *start = nullptr;
    if (at.index == 0) {
        start = allocate_local_memory(sizeof(T), alignof(T));
        construct(start);
    }
    return broadcast(at, start, 0);
}

} // namespace sycl::detail

#endif
