/* Which commands last used each part of a buffer, and so what a new command must follow. A reader
 * follows the writers, and a writer follows the readers too.
 *
 * As the specification says, an accessor stands for its whole buffer or sub-buffer. A buffer is
 * therefore one segment until sub-buffers divide it. */
#ifndef RONDO_SYCL_MEMORY_HISTORY_HPP
#define RONDO_SYCL_MEMORY_HISTORY_HPP

#include <sycl/detail/owned.hpp>

#include <cstdint>
#include <map>
#include <vector>

namespace sycl::detail
{

struct byte_span {
    std::size_t begin, end;
};

/* Who uses a buffer. The uses of one in-order queue need no edges among themselves, and one
 * thread's host accessors do not wait for each other. */
struct user {
    enum { anyone, in_order_queue, host_thread } kind = anyone;
    std::uint64_t id = 0;

    bool is(const user &other) const
    {
        return kind != anyone && kind == other.kind && id == other.id;
    }
};

struct use {
    owned_event done;
    user by;
};

struct segment {
    std::size_t end;
    std::uint64_t valid_places; /* a bit for each copy that is up to date; see storage.hpp */

    /* Several writers only if one thread has several host accessors. */
    std::vector<use> writers, readers;
};

class history
{
  public:
    history(std::size_t bytes, std::uint64_t valid_places);

    /* Calls `visit(begin, segment)` for the segments that make up `span`. */
    template <typename Visit> void each_segment(byte_span span, Visit visit)
    {
        if (span.begin == span.end) {
            return;
        }
        if (segment &first = segments_.begin()->second; span.begin == 0 && span.end == first.end) {
            visit(span.begin, first);
            return;
        }
        split_at(span.end);
        for (auto at = split_at(span.begin); at != segments_.end() && at->first < span.end; ++at) {
            visit(at->first, at->second);
        }
    }

    /* Calls `follow(event)` for each earlier use that conflicts with a new one. */
    template <typename Follow>
    void each_conflict(byte_span span, bool writes, user by, Follow follow)
    {
        const auto follow_all = [&](const std::vector<use> &uses) {
            for (const use &earlier : uses) {
                if (!earlier.by.is(by)) {
                    follow(earlier.done);
                }
            }
        };
        each_segment(span, [&](std::size_t, const segment &part) {
            follow_all(part.writers);
            if (writes) {
                follow_all(part.readers);
            }
        });
    }

    /* Records a use that follows all that each_conflict gave. */
    void add(byte_span span, bool writes, user by, rondo_event *done);

  private:
    using segments = std::map<std::size_t, segment>; /* by their first byte */

    segments::iterator split_at(std::size_t byte);

    segments segments_;
};

} // namespace sycl::detail

#endif
