/* Reads the marks that <sycl/kernel/attributes.hpp> leaves in the name of a call operator's type.
 */
#include "sycl/kernel/required_sizes.hpp"

#include "sycl/device/loaded_kernel.hpp"
#include "sycl/kernel/frame.hpp"

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <sycl/core/device.hpp>

namespace sycl::detail
{
namespace
{

const attribute_marks &marks_of(const launch_head &launch)
{
    const loaded_kernel *loaded = loaded_kernel::of(launch);
    return loaded ? loaded->known.marks : description_of(&launch.head).marks;
}

/* An attribute's arguments in SYCL's order, with 0 for each that it lacks. */
struct attribute {
    enum { absent, known, unreadable } state = absent;
    std::size_t sizes[3] = {};
};

/* gcc's mangled name has a number that starts with `code`, or else the expression for it, which
 * names `maker`. */
attribute read_from_gcc(const char *type, const char *code, const char *maker)
{
    const char *digits = std::strstr(type, code);
    if (!digits) {
        return {std::strstr(type, maker) ? attribute::unreadable : attribute::absent};
    }
    attribute found{attribute::known};
    unsigned long long fields = std::strtoull(digits, nullptr, 10);
    for (int d = 2; d >= 0; d--, fields /= 10000) {
        found.sizes[d] = fields % 10000;
    }
    return found;
}

bool is_from_clang(const char *type)
{
    return std::strstr(type, "[T = ") != nullptr;
}

attribute required_sub_group(const attribute_marks &marks)
{
    const char *type = marks.call_type();
    if (!type) {
        return {attribute::unreadable};
    }
    if (!is_from_clang(type)) {
        return read_from_gcc(type, "77701", "sub_group_code");
    }
    static constexpr char opening[] = "regparm (";
    const char *mark = std::strstr(type, opening);
    if (!mark) {
        return {};
    }
    const int log = mark[sizeof opening - 1] - '0';
    return {log == 1 ? attribute::unreadable : attribute::known, {std::size_t{1} << log}};
}

/* Gives the sizes as x, y and z. */
attribute required_work_group(const attribute_marks &marks)
{
    if (!marks.file_has_work_group) {
        return {};
    }
    const char *type = marks.call_type();
    if (!type || is_from_clang(type)) {
        return {attribute::unreadable};
    }
    attribute found = read_from_gcc(type, "77702", "work_group_code");
    std::size_t *const unused = std::find(found.sizes, found.sizes + 3, 0);
    std::reverse(found.sizes, unused);
    std::fill(unused, found.sizes + 3, 1);
    return found;
}

} // namespace

std::uint32_t sub_group_size_of(const launch_head &launch, const device &on)
{
    const attribute_marks &marks = marks_of(launch);
    const attribute required = marks.file_has_sub_group ? required_sub_group(marks) : attribute();
    if (required.state == attribute::unreadable && !chosen_sub_group_size()) {
        raise(errc::kernel_not_supported,
              "cannot read the reqd_sub_group_size of kernel \"%s\"; give it a power of two from 4 "
              "to 64 that depends on no template parameter, on a call operator that is not "
              "overloaded, or else set RONDO_SUB_GROUP_SIZE to the width that it needs",
              launch.head.kernel->name);
    }
    if (required.state != attribute::known) {
        return sub_group_size(on);
    }
    const std::size_t width = required.sizes[0];
    if (width == 0 || width > 64 || (width & (width - 1)) != 0) {
        raise(errc::kernel_not_supported,
              "the reqd_sub_group_size of kernel \"%s\" must be 1, 2, 4, 8, 16, 32 or 64",
              launch.head.kernel->name);
    }
    return static_cast<std::uint32_t>(width);
}

void check_group_size(const launch_head &launch, const xyz &size)
{
    const attribute required = required_work_group(marks_of(launch));
    if (required.state == attribute::known &&
        !std::equal(size.sizes, size.sizes + 3, required.sizes)) {
        raise(errc::nd_range,
              "kernel \"%s\" has a reqd_work_group_size of %zu x %zu x %zu, but is launched in "
              "groups of %zu x %zu x %zu",
              launch.head.kernel->name, required.sizes[2], required.sizes[1], required.sizes[0],
              size.sizes[2], size.sizes[1], size.sizes[0]);
    }
}

std::optional<xyz> required_group_size(const launch_head &launch)
{
    const attribute required = required_work_group(marks_of(launch));
    if (required.state == attribute::unreadable) {
        raise(errc::kernel_not_supported,
              "cannot read the reqd_work_group_size of kernel \"%s\"; pass the size of its groups "
              "to parallel_for_work_group",
              launch.head.kernel->name);
    }
    const auto &[x, y, z] = required.sizes;
    return required.state == attribute::known ? std::optional(xyz{{x, y, z}}) : std::nullopt;
}

} // namespace sycl::detail
