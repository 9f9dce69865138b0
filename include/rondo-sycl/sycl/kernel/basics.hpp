/* What the kernels of the host and of devices have in common. */
#ifndef RONDO_SYCL_KERNEL_BASICS_HPP
#define RONDO_SYCL_KERNEL_BASICS_HPP

#include <cstddef>
#include <cstdint>
#include <rondo/items.h>
#include <sycl/core/memory_model.hpp>

/* A report can name the program's line only if the calls between it and the layer were inlined. A
 * device needs the same, to give each call of group_local_memory a variable of its own. */
#if defined(RONDO__ITEMS_AS_THREADS) || defined(__SYCL_DEVICE_ONLY__)
#define RONDO_SYCL_TRANSPARENT __attribute__((always_inline)) inline
#else
#define RONDO_SYCL_TRANSPARENT inline
#endif

namespace sycl::detail
{

/* Whether this is one of the passes in which `rondo sycl` compiles kernels for a device. */
#ifdef __SYCL_DEVICE_ONLY__
inline constexpr bool is_device = true;
#else
inline constexpr bool is_device = false;
#endif

/* Whether the scheduler checks this code. It would take the thread's own state for memory that the
 * items share, so checked code leaves that state to the library. */
#ifdef RONDO__ITEMS_AS_THREADS
inline constexpr bool is_checked = true;
#else
inline constexpr bool is_checked = false;
#endif

inline constexpr std::uint32_t max_group_items = 1024;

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

/* Where an item waits. */
struct meeting {
    rondo_scope scope;
    std::uint32_t index;           /* of the item in its work-group */
    std::uint32_t item_count;      /* of the work-group */
    std::uint32_t sub_group_items; /* 0 unless the scope is a sub-group */
};

/* As a default argument, this holds the line of the call, which tells one barrier from another. */
struct barrier_site {
    explicit constexpr barrier_site(int called_at = __builtin_LINE())
        : line(static_cast<std::uint32_t>(called_at))
    {
    }

    std::uint32_t line;
};

enum class fold { total, inclusive, exclusive };

/* The elements of a group's copy that fall to one item. */
struct strided {
    std::size_t first, step;
};

/* The atomic read-modify-write operations that hardware may have. */
enum class update { add, sub, bit_and, bit_or, bit_xor, min, max };

constexpr int builtin_order(memory_order order)
{
    return order == memory_order::relaxed   ? __ATOMIC_RELAXED
           : order == memory_order::acquire ? __ATOMIC_ACQUIRE
           : order == memory_order::release ? __ATOMIC_RELEASE
           : order == memory_order::acq_rel ? __ATOMIC_ACQ_REL
                                            : __ATOMIC_SEQ_CST;
}

constexpr std::size_t round_up(std::size_t bytes, std::size_t multiple)
{
    return (bytes + multiple - 1) / multiple * multiple;
}

} // namespace sycl::detail

#endif
