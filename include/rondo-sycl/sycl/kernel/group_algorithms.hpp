/* The group functions and algorithms. In a joint algorithm on the host, the group's first item does
 * all the work between two barriers. On a device, the items share it. */
#ifndef RONDO_SYCL_KERNEL_GROUP_ALGORITHMS_HPP
#define RONDO_SYCL_KERNEL_GROUP_ALGORITHMS_HPP

#include <array>
#include <sycl/kernel/functional.hpp>
#include <sycl/kernel/nd_item.hpp>

#define SYCL_EXT_ONEAPI_COMPLEX_ALGORITHMS 1

namespace sycl
{

template <typename T> struct is_group : std::false_type {
};
template <int Dimensions> struct is_group<group<Dimensions>> : std::true_type {
};
template <> struct is_group<sub_group> : std::true_type {
};
template <typename T> inline constexpr bool is_group_v = is_group<T>::value;

namespace detail
{

template <typename Group, typename Result>
using if_group = std::enable_if_t<is_group_v<Group>, Result>;

template <typename Pointer>
using pointee = std::remove_cv_t<std::remove_reference_t<decltype(*std::declval<Pointer>())>>;

template <typename Operation, typename T> constexpr T required_identity()
{
    static_assert(has_known_identity_v<Operation, T>,
                  "this operation has no known identity for this type, so give an initial value");
    return known_identity_v<Operation, T>;
}

/* An item's place in its group, and the group's size, as distances between iterators. */
template <typename Group> std::array<std::ptrdiff_t, 2> place_and_step(const Group &g)
{
    return {static_cast<std::ptrdiff_t>(g.get_local_linear_id()),
            static_cast<std::ptrdiff_t>(g.get_local_linear_range())};
}

/* Whether the predicate gives `sought` for any element. */
template <typename Group, typename Pointer, typename Predicate>
RONDO_SYCL_TRANSPARENT bool joint_find(const Group &g, Pointer first, Pointer last,
                                       Predicate &predicate, bool sought)
{
    barrier(meeting_of(g), barrier_site());
    bool is_found = false;
    if constexpr (is_device) {
        const auto [own, step] = place_and_step(g);
        for (std::ptrdiff_t i = own; !is_found && i < last - first; i += step) {
            is_found = static_cast<bool>(predicate(first[i])) == sought;
        }
    } else {
        for (; g.leader() && !is_found && first != last; ++first) {
            is_found = static_cast<bool>(predicate(*first)) == sought;
        }
    }
    return fold_over<fold::total, false>(meeting_of(g), is_found, is_found, logical_or<bool>());
}

template <typename Group, typename Pointer, typename T, typename Operation>
RONDO_SYCL_TRANSPARENT T joint_total(const Group &g, Pointer first, Pointer last, T sum,
                                     const Operation &operation)
{
    const meeting at = meeting_of(g);
    barrier(at, barrier_site());
    if constexpr (is_device) {
        const auto [own, step] = place_and_step(g);
        const std::ptrdiff_t count = last - first;
        if (count == 0) {
            return sum;
        }
        /* There may be no identity. So an item without an element repeats one, and the total is the
         * scan's value at the last item that has any. */
        T part = static_cast<T>(first[own < count ? own : 0]);
        for (std::ptrdiff_t i = own + step; i < count; i += step) {
            part = static_cast<T>(operation(part, first[i]));
        }
        const T scanned = fold_over<fold::inclusive, true>(at, part, sum, operation);
        return broadcast(at, scanned, static_cast<std::size_t>(count < step ? count : step) - 1);
    } else {
        for (; g.leader() && first != last; ++first) {
            sum = static_cast<T>(operation(sum, *first));
        }
        return broadcast(at, sum, 0);
    }
}

/* The input and the output may be the same array. */
template <fold Kind, typename Group, typename In, typename Out, typename T, typename Operation>
RONDO_SYCL_TRANSPARENT Out joint_scan(const Group &g, In first, In last, Out result, T sum,
                                      const Operation &operation)
{
    const meeting at = meeting_of(g);
    const Out end = result + (last - first);
    barrier(at, barrier_site());
    if constexpr (is_device) {
        const auto [place, step] = place_and_step(g);
        const std::ptrdiff_t count = last - first;
        for (std::ptrdiff_t start = 0; start < count; start += step) {
            const std::ptrdiff_t i = start + place;
            const T own = i < count ? static_cast<T>(first[i]) : sum;
            const T before = fold_over<fold::exclusive, true>(at, own, sum, operation);
            const T after = static_cast<T>(operation(before, own));
            if (i < count) {
                result[i] = static_cast<pointee<Out>>(Kind == fold::exclusive ? before : after);
            }
            sum = broadcast(at, after, static_cast<std::size_t>(step) - 1);
        }
    } else {
        for (; g.leader() && first != last; ++first, ++result) {
            const T before = sum;
            sum = static_cast<T>(operation(before, *first));
            *result = static_cast<pointee<Out>>(Kind == fold::exclusive ? before : sum);
        }
    }
    barrier(at, barrier_site());
    return end;
}

} // namespace detail

/* A barrier also acts as a fence, which other groups see only if the scope is wide enough. */
template <typename Group>
RONDO_SYCL_TRANSPARENT detail::if_group<Group, void>
group_barrier(Group g, memory_scope scope = Group::fence_scope,
              detail::barrier_site site = detail::barrier_site())
{
    const bool is_wide = scope == memory_scope::device || scope == memory_scope::system;
    if (is_wide) {
        atomic_fence(memory_order::acq_rel, scope);
    }
    detail::barrier(meeting_of(g), site);
    if (is_wide) {
        atomic_fence(memory_order::acq_rel, scope);
    }
}

/* Broadcasts and shuffles */

template <typename Group, typename T>
RONDO_SYCL_TRANSPARENT detail::if_group<Group, T>
group_broadcast(Group g, T x, typename Group::linear_id_type source = 0)
{
    return detail::broadcast(meeting_of(g), x, source);
}

template <typename Group, typename T>
RONDO_SYCL_TRANSPARENT detail::if_group<Group, T> select_from_group(Group g, T x,
                                                                    typename Group::id_type source)
{
    return detail::shuffle(meeting_of(g), x, detail::linear_id(source, g.get_local_range()));
}

template <typename Group, typename T>
RONDO_SYCL_TRANSPARENT detail::if_group<Group, T> group_broadcast(Group g, T x,
                                                                  typename Group::id_type source)
{
    return detail::broadcast(meeting_of(g), x, detail::linear_id(source, g.get_local_range()));
}

template <typename Group, typename T>
RONDO_SYCL_TRANSPARENT detail::if_group<Group, T>
shift_group_left(Group g, T x, typename Group::linear_id_type delta = 1)
{
    return detail::shuffle(meeting_of(g), x, std::size_t{g.get_local_linear_id()} + delta);
}

template <typename Group, typename T>
RONDO_SYCL_TRANSPARENT detail::if_group<Group, T>
shift_group_right(Group g, T x, typename Group::linear_id_type delta = 1)
{
    return detail::shuffle(meeting_of(g), x, std::size_t{g.get_local_linear_id()} - delta);
}

template <typename Group, typename T>
RONDO_SYCL_TRANSPARENT detail::if_group<Group, T>
permute_group_by_xor(Group g, T x, typename Group::linear_id_type mask)
{
    return detail::shuffle(meeting_of(g), x, g.get_local_linear_id() ^ mask);
}

/* Reductions */

template <typename Group, typename T, typename Operation>
RONDO_SYCL_TRANSPARENT detail::if_group<Group, T> reduce_over_group(Group g, T x,
                                                                    Operation operation)
{
    return detail::fold_over<detail::fold::total, false>(meeting_of(g), x, x, operation);
}

template <typename Group, typename V, typename T, typename Operation>
RONDO_SYCL_TRANSPARENT detail::if_group<Group, T> reduce_over_group(Group g, V x, T init,
                                                                    Operation operation)
{
    return detail::fold_over<detail::fold::total, true>(meeting_of(g), x, init, operation);
}

template <typename Group, typename Pointer, typename T, typename Operation>
RONDO_SYCL_TRANSPARENT detail::if_group<Group, T> joint_reduce(Group g, Pointer first, Pointer last,
                                                               T init, Operation operation)
{
    return detail::joint_total(g, first, last, init, operation);
}

template <typename Group, typename Pointer, typename Operation>
RONDO_SYCL_TRANSPARENT detail::if_group<Group, detail::pointee<Pointer>>
joint_reduce(Group g, Pointer first, Pointer last, Operation operation)
{
    using T = detail::pointee<Pointer>;
    return joint_reduce(g, first, last, detail::required_identity<Operation, T>(), operation);
}

/* Votes. Each is decided by whether any item, or any element, gives `sought`. */

/* NOLINTBEGIN(bugprone-macro-parentheses): the first argument is a name. */
#define RONDO_SYCL_VOTE(name, sought, if_found)                                                    \
    template <typename Group>                                                                      \
    RONDO_SYCL_TRANSPARENT detail::if_group<Group, bool> name##_group(Group g, bool holds)         \
    {                                                                                              \
        return reduce_over_group(g, holds == sought, logical_or<bool>()) == if_found;              \
    }                                                                                              \
    template <typename Group, typename T, typename Predicate>                                      \
    RONDO_SYCL_TRANSPARENT detail::if_group<Group, bool> name##_group(Group g, T x,                \
                                                                      Predicate predicate)         \
    {                                                                                              \
        return name##_group(g, static_cast<bool>(predicate(x)));                                   \
    }                                                                                              \
    template <typename Group, typename Pointer, typename Predicate>                                \
    RONDO_SYCL_TRANSPARENT detail::if_group<Group, bool> joint_##name(                             \
        Group g, Pointer first, Pointer last, Predicate predicate)                                 \
    {                                                                                              \
        return detail::joint_find(g, first, last, predicate, sought) == if_found;                  \
    }
/* NOLINTEND(bugprone-macro-parentheses) */

RONDO_SYCL_VOTE(any_of, true, true)
RONDO_SYCL_VOTE(all_of, false, false)
RONDO_SYCL_VOTE(none_of, true, false)

#undef RONDO_SYCL_VOTE

/* Scans */

template <typename Group, typename V, typename T, typename Operation>
RONDO_SYCL_TRANSPARENT detail::if_group<Group, T> exclusive_scan_over_group(Group g, V x, T init,
                                                                            Operation operation)
{
    return detail::fold_over<detail::fold::exclusive, true>(meeting_of(g), x, init, operation);
}

template <typename Group, typename T, typename Operation>
RONDO_SYCL_TRANSPARENT detail::if_group<Group, T> exclusive_scan_over_group(Group g, T x,
                                                                            Operation operation)
{
    return exclusive_scan_over_group(g, x, detail::required_identity<Operation, T>(), operation);
}

template <typename Group, typename V, typename Operation, typename T>
RONDO_SYCL_TRANSPARENT detail::if_group<Group, T>
inclusive_scan_over_group(Group g, V x, Operation operation, T init)
{
    return detail::fold_over<detail::fold::inclusive, true>(meeting_of(g), x, init, operation);
}

template <typename Group, typename T, typename Operation>
RONDO_SYCL_TRANSPARENT detail::if_group<Group, T> inclusive_scan_over_group(Group g, T x,
                                                                            Operation operation)
{
    return detail::fold_over<detail::fold::inclusive, false>(meeting_of(g), x, x, operation);
}

template <typename Group, typename In, typename Out, typename T, typename Operation>
RONDO_SYCL_TRANSPARENT detail::if_group<Group, Out>
joint_exclusive_scan(Group g, In first, In last, Out result, T init, Operation operation)
{
    return detail::joint_scan<detail::fold::exclusive>(g, first, last, result, init, operation);
}

template <typename Group, typename In, typename Out, typename Operation>
RONDO_SYCL_TRANSPARENT detail::if_group<Group, Out>
joint_exclusive_scan(Group g, In first, In last, Out result, Operation operation)
{
    const auto identity = detail::required_identity<Operation, detail::pointee<Out>>();
    return joint_exclusive_scan(g, first, last, result, identity, operation);
}

template <typename Group, typename In, typename Out, typename Operation, typename T>
RONDO_SYCL_TRANSPARENT detail::if_group<Group, Out>
joint_inclusive_scan(Group g, In first, In last, Out result, Operation operation, T init)
{
    return detail::joint_scan<detail::fold::inclusive>(g, first, last, result, init, operation);
}

template <typename Group, typename In, typename Out, typename Operation>
RONDO_SYCL_TRANSPARENT detail::if_group<Group, Out>
joint_inclusive_scan(Group g, In first, In last, Out result, Operation operation)
{
    const auto identity = detail::required_identity<Operation, detail::pointee<Out>>();
    return joint_inclusive_scan(g, first, last, result, operation, identity);
}

} // namespace sycl

#endif
