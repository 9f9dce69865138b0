/* What the host passes to a kernel of an image. Both kinds of pass compile this. */
#ifndef RONDO_SYCL_DEVICE_LAUNCH_HPP
#define RONDO_SYCL_DEVICE_LAUNCH_HPP

#include <algorithm>
#include <sycl/device/images.hpp>
#include <sycl/kernel/launch.hpp>

namespace sycl::detail
{

struct print_log;

/* The items of a work-group are launched as one row. A kernel recovers their places by dividing,
 * as (index * reciprocal) >> reciprocal_shift, which is exact for numbers up to 1,024. */
inline constexpr int reciprocal_shift = 20;

struct device_grid {
    std::size_t extent[3]; /* the count of work-groups or, for a plain range, of items */
    std::uint32_t reciprocals[2];
    std::uint16_t group_size[3];
    std::uint16_t sub_group_shift; /* the logarithm of a sub-group's size */
};

struct device_head : grid_head {
    device_grid grid;

    /* For reductions: a count of the groups that have ended, and then each group's results. */
    unsigned char *scratch;
    std::size_t scratch_groups; /* that it has room for */

    print_log *log;

    /* A plain range's threads: those along its slowest dimension or, with reductions, all. */
    std::size_t stride;
};

static_assert(sizeof(device_head) % RONDO_MAX_ARGS_ALIGNMENT == 0);

inline constexpr std::size_t scratch_header_bytes = 64;
inline constexpr std::size_t max_shipped_bytes = RONDO_MAX_ARGS_BYTES - 256;

/* What a device gets of a payload. Kernels with reductions specialise this. */
template <typename Payload> struct shipped {
    using type = Payload;
    static constexpr std::size_t result_bytes = 0; /* of one work-group */
};

/* The payload travels as bytes, so that the device runs no constructor or destructor for it. */
template <typename Payload> struct device_arguments {
    device_head head;
    alignas(std::min<std::size_t>(alignof(Payload),
                                  RONDO_MAX_ARGS_ALIGNMENT)) unsigned char payload[sizeof(Payload)];
};

/* A kernel as the host's pass knows it. */
struct image_kernel {
    const char *name, *stable_name;
    image_set *const *images;
    attribute_marks marks;
    std::size_t payload_bytes, args_bytes, result_bytes;
    bool has_groups;
    struct loaded_kernel *loaded; /* the library's */
};

/* The size is part of the name, so that two passes which disagree on it have no kernel in common.
 */
template <typename Named, typename Walk, typename Payload, std::size_t Bytes> class stable_name;

#ifdef RONDO_SYCL_IMAGES

/* The library shows a program the devices of drivers only if it finds this. */
__attribute__((used, visibility("default"))) inline extern const bool has_images = true;

template <typename Named, typename Walk, typename Payload> struct described_for_devices {
    using sent = typename shipped<Payload>::type;
    using key = stable_name<Named, Walk, sent, sizeof(sent)>;

    static inline image_kernel kernel = {readable_name<Named>.text,
                                         __builtin_sycl_unique_stable_name(key),
                                         &rondo_sycl_images,
                                         runner<Walk, Payload>::marks,
                                         sizeof(sent),
                                         sizeof(device_arguments<sent>),
                                         shipped<Payload>::result_bytes,
                                         !std::is_void_v<typename Walk::grouped_item>,
                                         nullptr};
};

#endif

/* Defined in entry.hpp. Instantiating it makes a device's pass emit the kernel. */
template <typename Key, typename Named, typename Walk, typename Payload> struct entry;

} // namespace sycl::detail

#endif
