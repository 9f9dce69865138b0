#include "sycl/memory/storage.hpp"

#include "sycl/core/states.hpp"

#include <algorithm>
#include <cstring>
#include <rondo/rondo.h>
#include <sycl/core/exception.hpp>

namespace sycl::detail
{

/* What rondo_malloc guarantees. */
constexpr std::size_t rondo_alignment = 64;

/* More readers than this are joined into one event, so that a buffer that is only ever read does
 * not keep every command alive. */
constexpr std::size_t most_readers = 64;

static std::uint64_t bit(std::size_t place)
{
    return std::uint64_t{1} << place;
}

static bool is_cpu(rondo_device *device)
{
    return std::strncmp(rondo_device_id(device), "host:", std::strlen("host:")) == 0;
}

static rondo_options after(const std::vector<rondo_event *> &events, const char *label)
{
    rondo_options options{};
    options.size = sizeof options;
    options.after = events.data();
    options.after_count = events.size();
    options.label = label;
    return options;
}

storage::storage(buffer_source source, bool uses_host_pointer)
    : uses(source.bytes, source.host ? bit(host_place) : 0), source_(std::move(source)),
      uses_host_pointer_(uses_host_pointer && source_.host)
{
    places_.push_back({nullptr, static_cast<char *>(source_.host), nullptr, {}});
}

storage::~storage()
{
    for (const copy &each : places_) {
        if (each.allocation) {
            rondo_free(each.device, each.allocation); /* once the pending commands are complete */
        }
    }
}

storage::copy storage::allocate_on(rondo_device *device) const
{
    const std::size_t slack = source_.alignment > rondo_alignment ? source_.alignment : 0;
    void *allocation = nullptr;
    const rondo_memory_kind kind = has_driver(device) ? RONDO_MEMORY_DEVICE : RONDO_MEMORY_SHARED;
    check(rondo_malloc(device, kind, bytes() + slack, &allocation), errc::memory_allocation);
    void *first = allocation;
    std::size_t room = bytes() + slack;
    std::align(source_.alignment, bytes(), first, room);
    return {device, static_cast<char *>(first), allocation, {}};
}

std::size_t storage::place_on(rondo_device *device)
{
    for (std::size_t place = 0; place < places_.size(); place++) {
        if (places_[place].device == device) {
            return place;
        }
    }
    copy &host = places_[host_place];
    if (is_cpu(device) && uses_host_pointer_ && !source_.is_read_only) {
        host.device = device;
        return host_place;
    }
    if (is_cpu(device) && !host.address && !source_.allocate) {
        host = allocate_on(device);
        return host_place;
    }
    if (places_.size() == 64) {
        raise(errc::memory_allocation, "a buffer can be used on at most 63 devices");
    }
    places_.reserve(places_.size() + 1);
    places_.push_back(allocate_on(device));
    return places_.size() - 1;
}

std::size_t storage::place_on_host()
{
    char *&host = places_[host_place].address;
    if (bytes() == 0 || (host && !source_.is_read_only)) {
        return host_place;
    }
    const std::align_val_t alignment{std::max(source_.alignment, rondo_alignment)};
    try {
        own_host_memory_ =
            source_.allocate
                ? source_.allocate()
                : std::shared_ptr<void>(operator new(bytes(), alignment),
                                        [alignment](void *p) { operator delete(p, alignment); });
    } catch (const std::bad_alloc &) {
        own_host_memory_ = nullptr;
    }
    if (!own_host_memory_) {
        raise(errc::memory_allocation, "there is no host memory for a buffer of %zu bytes",
              bytes());
    }
    if (host) {
        std::memcpy(own_host_memory_.get(), host, bytes());
    }
    host = static_cast<char *>(own_host_memory_.get());
    source_.is_read_only = false;
    return host_place;
}

bool storage::host_is_current(byte_span span)
{
    bool is_current = true;
    uses.each_segment(span, [&](std::size_t, const segment &part) {
        is_current &= (part.valid_places & bit(host_place)) != 0;
    });
    return is_current;
}

void storage::protect_host()
{
    source_.is_read_only = source_.host && address(host_place) == source_.host;
}

rondo_queue *storage::mover(std::size_t place)
{
    copy &at = places_[place];
    if (!at.mover) {
        check(rondo_queue_create(at.device, RONDO_QUEUE_OUT_OF_ORDER, at.mover.out()));
        check(rondo_queue_set_label(at.mover, "a buffer's transfers"));
    }
    return at.mover;
}

void storage::transfer(std::size_t begin, segment &part, std::size_t from, std::size_t to)
{
    std::vector<rondo_event *> writers;
    for (const use &writer : part.writers) {
        writers.push_back(writer.done);
    }
    const rondo_options options =
        after(writers, to == host_place ? "buffer to host" : "buffer to device");
    owned_event copied;
    check(rondo_copy(mover(to == host_place ? from : to), address(to) + begin,
                     address(from) + begin, part.end - begin, &options, copied.out()));
    part.writers = {{std::move(copied), {}}};
    part.valid_places |= bit(to);
}

void storage::fetch(byte_span span, std::size_t place)
{
    uses.each_segment(span, [&](std::size_t begin, segment &part) {
        if (part.valid_places == 0 || (part.valid_places & bit(place)) != 0) {
            return;
        }
        auto from = static_cast<std::size_t>(__builtin_ctzll(part.valid_places));
        /* A driver's device exchanges memory with another device by way of the host. */
        if (from != host_place && place != host_place &&
            (has_driver(places_[from].device) || has_driver(places_[place].device))) {
            transfer(begin, part, from, place_on_host());
            from = host_place;
        }
        transfer(begin, part, from, place);
    });
}

void storage::join_readers(segment &part, std::size_t place)
{
    const auto commands =
        std::partition(part.readers.begin(), part.readers.end(),
                       [](const use &u) { return u.by.kind == user::host_thread; });
    std::vector<rondo_event *> events;
    for (auto reader = commands; reader != part.readers.end(); ++reader) {
        events.push_back(reader->done);
    }
    const rondo_options options = after(events, "readers of a buffer");
    owned_event joined;
    if (rondo_copy(mover(place), nullptr, nullptr, 0, &options, joined.out()) == RONDO_OK) {
        part.readers.erase(commands, part.readers.end());
        part.readers.push_back({std::move(joined), {}});
    }
}

void storage::add_use(byte_span span, std::size_t place, bool writes, user by, rondo_event *done)
{
    was_written |= writes;
    uses.add(span, writes, by, done);
    uses.each_segment(span, [&](std::size_t, segment &part) {
        if (writes) {
            part.valid_places = bit(place);
        } else if (part.readers.size() > most_readers && places_[place].device) {
            join_readers(part, place);
        }
    });
}

} // namespace sycl::detail
