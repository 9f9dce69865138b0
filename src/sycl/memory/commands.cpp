/* Copies and fills of boxes, for accessors and for the two-dimensional extension. */
#include "sycl/memory/requirements.hpp"

#include <sycl/core/queue.hpp>

#include <rondo/command.h>
#include <rondo/memory.h>

#include <array>

namespace sycl::detail
{
namespace
{

rondo_extent extent_of(const box &part)
{
    return {part.size[2] * part.element_bytes, part.size[1], part.size[0]};
}

/* The box's pitch when it is copied as `extent`. A contiguous box can take any shape. */
rondo_pitch pitch_of(const box &part, rondo_extent extent)
{
    if (part.is_contiguous()) {
        return {extent.width_bytes, extent.width_bytes * extent.rows};
    }
    const size_t row_bytes = part.whole[2] * part.element_bytes;
    return {row_bytes, row_bytes * part.whole[1]};
}

char *first_byte(const located_box &of)
{
    return of.part.bytes() == 0 ? nullptr : of.array + of.part.place_of(0);
}

/* The one shape in which both boxes can be copied, if there is one. */
std::optional<rondo_extent> common_extent(const box &to, const box &from)
{
    if (from.is_contiguous() && (to.is_contiguous() || from.bytes() == 0)) {
        return rondo_extent{from.bytes(), 1, 1};
    }
    const rondo_extent source = extent_of(from);
    const rondo_extent destination = extent_of(to);
    if (to.is_contiguous()) {
        return source;
    }
    const bool have_one_shape =
        source.width_bytes == destination.width_bytes && source.rows == destination.rows;
    if (to.bytes() == from.bytes() && (from.is_contiguous() || have_one_shape)) {
        return destination;
    }
    return std::nullopt;
}

} // namespace

located_box memory_commands::rows_at(const void *first, size_t element_bytes, size_t pitch,
                                     size_t width, size_t height)
{
    if (width > pitch) {
        raise(errc::invalid,
              "a two-dimensional command has a width of %zu, which is more than its "
              "pitch of %zu",
              width, pitch);
    }
    bytes_of(height, bytes_of(pitch, element_bytes)); /* refuses an overflow */
    return {static_cast<char *>(const_cast<void *>(first)),
            {element_bytes, {1, height, pitch}, {0, 0, 0}, {1, height, width}}};
}

located_box memory_commands::locate(const access_request &request)
{
    add_requirement(request);
    /* Another thread may bind the same placeholder meanwhile, for another device. */
    for (const requirements::bound_accessor &bound : required().accessors) {
        if (bound.id == request.bound.id) {
            return {static_cast<char *>(bound.data), request.part};
        }
    }
    return {nullptr, request.part};
}

bool memory_commands::set_copy(const located_box &to, const located_box &from,
                               std::shared_ptr<const void> owner)
{
    if (to.part.bytes() < from.part.bytes()) {
        raise(errc::invalid, "copy: the source has %zu bytes, but the destination only %zu",
              from.part.bytes(), to.part.bytes());
    }
    const std::optional<rondo_extent> shape = common_extent(to.part, from.part);
    if (!shape) {
        return false;
    }
    set_action([to, from, extent = *shape, owner = std::move(owner)](submission &s) mutable {
        using keeper = std::shared_ptr<const void>;
        auto kept = owner ? std::make_unique<keeper>(owner) : nullptr;
        if (kept) {
            s.options.cleanup = [](void *data) { delete static_cast<keeper *>(data); };
            s.options.cleanup_data = kept.get();
        }
        check(rondo_copy_3d(s.queue, first_byte(to), pitch_of(to.part, extent), first_byte(from),
                            pitch_of(from.part, extent), extent, &s.options, &s.event));
        (void)kept.release(); /* NOLINT(bugprone-unused-return-value): the callback has it */
    });
    return true;
}

void memory_commands::set_fill(const located_box &to, const void *pattern)
{
    std::array<char, longest_pattern> bytes{};
    std::memcpy(bytes.data(), pattern, to.part.element_bytes);
    set_action([to, bytes](submission &s) {
        submit_fill(s, first_byte(to), bytes.data(), to.part.element_bytes,
                    to.part.bytes() / to.part.element_bytes);
    });
}

bool memory_commands::set_fill_by_copy(const located_box &to, const void *pattern)
{
    if (target_queue().get_device().is_cpu() && !needs_images()) {
        return false;
    }
    const size_t bytes = to.part.bytes();
    if (bytes == 0 || rondo_memory_find(first_byte(to), nullptr)) {
        return false;
    }
    const auto source = std::make_shared<std::vector<char>>(bytes);
    for (size_t start = 0; start < bytes; start += to.part.element_bytes) {
        std::memcpy(source->data() + start, pattern, to.part.element_bytes);
    }
    return set_copy(to, rows_at(source->data(), 1, bytes, bytes, 1), source);
}

/* The command itself is empty. It reads the buffer on the host, which brings that up to date. */
void memory_commands::set_update_host(const access_request &request)
{
    set_action([](submission &s) {
        s.options.label = "update_host";
        s.options.region_count = 0;
        check(rondo_copy(s.queue, nullptr, nullptr, 0, &s.options, &s.event));
    });
    add_requirement(request);
    required().updates_host = true;
    for (requirement &each : required().buffers) {
        if (each.memory == request.bound.memory) {
            const std::lock_guard guard(each.memory->lock);
            each = {each.memory, each.span, false, false, each.memory->place_on_host()};
        }
    }
}

void memory_commands::ext_oneapi_memcpy2d(void *to, size_t to_pitch, const void *from,
                                          size_t from_pitch, size_t width, size_t height)
{
    set_copy(rows_at(to, 1, to_pitch, width, height), rows_at(from, 1, from_pitch, width, height),
             nullptr);
}

} // namespace sycl::detail
