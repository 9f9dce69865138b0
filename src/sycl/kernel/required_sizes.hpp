/* What a kernel's attributes require of its launch. */
#ifndef RONDO_SYCL_SRC_KERNEL_REQUIRED_SIZES_HPP
#define RONDO_SYCL_SRC_KERNEL_REQUIRED_SIZES_HPP

#include <optional>
#include <sycl/kernel/commands.hpp>

namespace sycl::detail
{

/* Gives the width that the kernel requires, or else the device's. Throws
 * errc::kernel_not_supported if there is no such width, or if it cannot be read. */
std::uint32_t sub_group_size_of(const launch_head &launch, const device &on);

/* Throws errc::nd_range if the kernel is known to require another size. */
void check_group_size(const launch_head &launch, const xyz &size);

/* Gives the size that the kernel requires, if any. Throws errc::kernel_not_supported if it cannot
 * be read. */
std::optional<xyz> required_group_size(const launch_head &launch);

} // namespace sycl::detail

#endif
