/* Local memory, barriers and collectives on a device.
 *
 * A work-group is always launched as one row, so the lanes that run in step hold consecutive items.
 * A sub-group is all of those lanes or, if the kernel requires a smaller size, a part of them. */
#ifndef RONDO_SYCL_DEVICE_GROUPS_HPP
#define RONDO_SYCL_DEVICE_GROUPS_HPP

#include <sycl/device/target.hpp>

/* `rondo sycl` replaces each call with a variable of that size. */
extern "C" [[clang::nomerge]] RONDO_SYCL_LOCAL char *
rondo_sycl_new_local(std::size_t bytes, std::size_t alignment) noexcept;

/* A kernel that reads this gets a twin from `rondo sycl`, for launches in which each row of each
 * local accessor has a multiple of 16 bytes. It is 15 in the twin, and else 0. */
extern "C" const std::size_t rondo_sycl_row_zero_bits;

namespace sycl::detail
{

/* Gives `count` back. In a twin, the compiler learns that it can load several elements at once. */
template <typename T> RONDO_SYCL_TRANSPARENT std::size_t local_row_length(std::size_t count)
{
    return count & ~(rondo_sycl_row_zero_bits / sizeof(T));
}

/* The offset is a multiple of 16 already. A mask tells the back ends so, and an assumption does
 * not. */
inline void *local_memory(std::size_t offset, std::size_t)
{
    return (char *)isa::accessor_memory() + (offset & ~std::size_t{15});
}

/* The items of a sub-group of `width`. The work-group's last one may be short. */
struct lane_group {
    lane_group(meeting at, std::uint32_t width) : own(at.index % width)
    {
        const std::uint32_t first_item = at.index - own, rest = at.item_count - first_item;
        all = {first_item % isa::lane_count(), rest < width ? rest : width};
    }

    lanes all;
    std::uint32_t own; /* counted from the first of them */
};

inline void barrier(meeting at, barrier_site)
{
    if (at.scope == RONDO_SCOPE_SUB_GROUP) {
        isa::lanes_barrier(lane_group(at, at.sub_group_items).all);
    } else {
        isa::barrier();
    }
}

/* A value as the words in which it travels between items. T need not have a default constructor. */
template <typename T> struct words_of {
    static constexpr std::size_t count = (sizeof(T) + 3) / 4;

    words_of() = default;
    explicit words_of(const T &value) : words{}
    {
        __builtin_memcpy(words, &value, sizeof(T));
    }

    T value(T like) const
    {
        __builtin_memcpy(static_cast<void *>(&like), words, sizeof(T));
        return like;
    }

    std::uint32_t words[count];
};

/* `Count` values in local memory. All collectives with one type share them, so each ends with a
 * barrier. */
template <typename T, std::size_t Count> struct slots {
    static constexpr std::size_t width = words_of<T>::count;

    static RONDO_SYCL_LOCAL std::uint32_t *words_at(std::size_t slot)
    {
        static std::uint32_t RONDO_SYCL_LOCAL_VARIABLE words[Count * width];
        return words + slot * width;
    }

    static void put(std::size_t slot, const T &value)
    {
        const words_of<T> given(value);
        for (std::size_t i = 0; i < width; i++) {
            words_at(slot)[i] = given.words[i];
        }
    }

    static T get(std::size_t slot, const T &like)
    {
        words_of<T> found;
        for (std::size_t i = 0; i < width; i++) {
            found.words[i] = words_at(slot)[i];
        }
        return found.value(like);
    }
};

/* Each item gets the value of the item that it names, or keeps its own if there is no such item. */
template <typename T> T shuffle(lane_group among, const T &value, std::size_t source)
{
    const auto lane = static_cast<std::uint32_t>(source < among.all.count ? source : among.own);
    words_of<T> moved(value);
    for (std::uint32_t &word : moved.words) {
        word = isa::shuffle(among.all, word, among.all.first + lane);
    }
    return moved.value(value);
}

template <typename T>
RONDO_SYCL_TRANSPARENT T shuffle(meeting at, const T &value, std::size_t source)
{
    if (at.scope == RONDO_SCOPE_SUB_GROUP) {
        return shuffle(lane_group(at, at.sub_group_items), value, source);
    }
    words_of<T> moved(value);
    for (std::uint32_t &word : moved.words) {
        using shared = slots<std::uint32_t, max_group_items>;
        shared::put(at.index, word);
        isa::barrier();
        word = shared::get(source < at.item_count ? source : at.index, word);
        isa::barrier();
    }
    return moved.value(value);
}

/* A shuffle in which all items name the same one. */
template <typename T>
RONDO_SYCL_TRANSPARENT T broadcast(meeting at, const T &value, std::size_t source)
{
    if (at.scope == RONDO_SCOPE_SUB_GROUP) {
        return shuffle(lane_group(at, at.sub_group_items), value, source);
    }
    if (at.index == source) {
        slots<T, 1>::put(0, value);
    }
    isa::barrier();
    const T result = slots<T, 1>::get(0, value);
    isa::barrier();
    return result;
}

/* An inclusive Kogge-Stone scan. It keeps the operands in order, and needs no identity. */
template <typename T, typename Combine> T scan(lane_group among, T sum, const Combine &combine)
{
    for (std::uint32_t distance = 1; distance < isa::lane_count(); distance *= 2) {
        const T earlier = shuffle(among, sum, among.own - distance);
        if (among.own >= distance) {
            sum = combine(earlier, sum);
        }
    }
    return sum;
}

/* A fold over the items' values, in their order. Each run of lanes scans its own, and the runs of a
 * work-group pass on their totals through local memory. */
template <fold Kind, bool HasInit, typename V, typename T, typename Operation>
RONDO_SYCL_TRANSPARENT T fold_over(meeting at, const V &value, const T &init,
                                   const Operation &operation)
{
    const auto combine = [&](const T &a, const T &b) { return static_cast<T>(operation(a, b)); };
    const bool is_one_run = at.scope == RONDO_SCOPE_SUB_GROUP;
    const std::uint32_t width = is_one_run ? at.sub_group_items : isa::lane_count();
    const lane_group run(at, width);

    T sum = static_cast<T>(value);
    if (HasInit && (is_one_run ? run.own : at.index) == 0) {
        sum = combine(init, sum);
    }
    sum = scan(run, sum, combine);
    const bool starts_run = Kind == fold::exclusive && run.own == 0;
    T result = Kind == fold::exclusive             ? shuffle(run, sum, run.own - 1)
               : Kind == fold::total && is_one_run ? shuffle(run, sum, run.all.count - 1)
                                                   : sum;
    result = starts_run ? init : result;
    if (is_one_run) {
        return result;
    }

    using totals = slots<T, max_group_items / 32>;
    if (run.own == run.all.count - 1) {
        totals::put(at.index / width, sum);
    }
    isa::barrier();
    const std::uint32_t runs = (Kind == fold::total ? at.item_count + width - 1 : at.index) / width;
    if (runs > 0) {
        T before = totals::get(0, sum);
#pragma nounroll
        for (std::uint32_t i = 1; i < runs; i++) {
            before = combine(before, totals::get(i, sum));
        }
        result = Kind == fold::total || starts_run ? before : combine(before, result);
    }
    isa::barrier();
    return result;
}

/* A hierarchical kernel's group has one thread, whatever its size. */
inline strided part_of_copy(meeting)
{
    return {isa::local_id(0), isa::local_size(0)};
}

/* Local memory for one T, which the group's first item passes to `construct`. */
template <typename T, typename Construct>
RONDO_SYCL_TRANSPARENT void *new_local(meeting at, const Construct &construct)
{
    void *start = (char *)rondo_sycl_new_local(sizeof(T), alignof(T));
    if (at.index == 0) {
        construct(start);
    }
    isa::barrier();
    return start;
}

} // namespace sycl::detail

#endif
