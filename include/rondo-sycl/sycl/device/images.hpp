/* The device code that `rondo sycl` embeds for one source file. The driver writes the definitions.
 */
#ifndef RONDO_SYCL_DEVICE_IMAGES_HPP
#define RONDO_SYCL_DEVICE_IMAGES_HPP

#include <rondo/kernel/forms.h>

namespace sycl::detail
{

struct image_entry {
    const char *stable_name; /* on which the host's pass and the devices' agree */
    const char *name;        /* in the images */
    const char *twin_name;   /* or null; see rondo_sycl_row_zero_bits */
    bool prints;
    bool uses_lanes; /* known only of SPIR-V */
};

struct image_set {
    rondo__unit unit;
    const image_entry *entries; /* in the order of their stable names */
    size_t entry_count;
};

} // namespace sycl::detail

/* Each file has its own. It is null if the kernels call functions of other files, and `rondo sycl`
 * did not link the program. */
extern "C" __attribute__((visibility("hidden"))) sycl::detail::image_set *const rondo_sycl_images;

#endif
