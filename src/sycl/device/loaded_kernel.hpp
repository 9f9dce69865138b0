/* The runtime's description of a kernel that runs from an image. It is made at the kernel's first
 * launch on a driver's device, and lasts as long as the process. */
#ifndef RONDO_SYCL_SRC_DEVICE_LOADED_KERNEL_HPP
#define RONDO_SYCL_SRC_DEVICE_LOADED_KERNEL_HPP

#include <rondo/kernel/footprint.h>
#include <sycl/device/launch.hpp>

namespace sycl::detail
{

struct loaded_kernel {
    /* Throws errc::kernel_not_supported if the file's images lack the kernel. */
    static const loaded_kernel &find(image_kernel &known);

    /* Null for a kernel of the host, which has no parameters. A twin, and the copies that
     * rondo_kernel_with_local makes, keep the address of `param`. By that an update of a graph
     * knows them for one kernel. */
    static const loaded_kernel *of(const launch_head &launch)
    {
        return reinterpret_cast<const loaded_kernel *>(launch.head.kernel->params);
    }

    rondo_param param; /* all of the arguments, as one value */
    rondo_kernel kernel;
    rondo__forms forms;
    rondo__footprint footprint;
    image_kernel known;
    const image_entry *entry;
    loaded_kernel *twin; /* or null */
};

} // namespace sycl::detail

#endif
