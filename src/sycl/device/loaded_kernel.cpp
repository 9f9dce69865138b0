#include "sycl/device/loaded_kernel.hpp"

#include "sycl/core/quiet.hpp"

#include <algorithm>
#include <cstring>
#include <sycl/core/exception.hpp>

namespace sycl::detail
{
namespace
{

const image_entry &entry_of(const image_kernel &known)
{
    const image_set *images = *known.images;
    if (!images) {
        raise(
            errc::kernel_not_supported,
            "kernel \"%s\" has no image, since its file calls a SYCL_EXTERNAL function of another; "
            "link the program with `rondo sycl`",
            known.name);
    }
    const image_entry *end = images->entries + images->entry_count;
    const image_entry *found = std::lower_bound(images->entries, end, known.stable_name,
                                                [](const image_entry &each, const char *name) {
                                                    return std::strcmp(each.stable_name, name) < 0;
                                                });
    if (found == end || std::strcmp(found->stable_name, known.stable_name) != 0) {
        raise(errc::kernel_not_supported,
              "kernel \"%s\" is not in the images of %s; a kernel, its captures and the lambdas "
              "before it in its function must not depend on __SYCL_DEVICE_ONLY__",
              known.name, images->unit.name);
    }
    return *found;
}

loaded_kernel *describe(const image_kernel &known, const image_entry &entry, const char *name)
{
    auto *made = new loaded_kernel{};
    made->known = known;
    made->entry = &entry;
    made->param = {"closure", 0, static_cast<std::uint32_t>(known.args_bytes), RONDO_ACCESS_VALUE};
    made->forms = {&made->kernel, &(*known.images)->unit, nullptr, name};
    made->footprint.cached = known.has_groups ? RONDO__LACKS_SIZE : 0;

    rondo_kernel &kernel = made->kernel;
    kernel.size = sizeof kernel;
    kernel.name = known.name;
    kernel.line =
        reinterpret_cast<std::size_t>(made); /* unique, so that it is a copy of no other */
    kernel.params = &made->param;
    kernel.param_count = 1;
    kernel.args_bytes = made->param.bytes;
    kernel.forms = &made->forms;
    kernel.footprint = &made->footprint;
    return made;
}

} // namespace

const loaded_kernel &loaded_kernel::find(image_kernel &known)
{
    /* acquire and release: the description is complete before another thread finds it. */
    if (const loaded_kernel *found = __atomic_load_n(&known.loaded, __ATOMIC_ACQUIRE)) {
        return *found;
    }
    static quiet_mutex mutex;
    const std::lock_guard guard(mutex);
    if (!known.loaded) {
        const image_entry &entry = entry_of(known);
        loaded_kernel *made = describe(known, entry, entry.name);
        if (entry.twin_name) {
            made->twin = describe(known, entry, entry.twin_name);
            made->twin->kernel.params = &made->param;
        }
        __atomic_store_n(&known.loaded, made, __ATOMIC_RELEASE);
    }
    return *known.loaded;
}

} // namespace sycl::detail
