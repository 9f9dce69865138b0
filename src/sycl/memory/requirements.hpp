/* What a command, or the launch of a graph, needs of its buffers. */
#ifndef RONDO_SYCL_MEMORY_REQUIREMENTS_HPP
#define RONDO_SYCL_MEMORY_REQUIREMENTS_HPP

#include "sycl/memory/storage.hpp"

#include <sycl/core/command_group.hpp>

namespace sycl::detail
{

struct requirement {
    storage *memory;
    byte_span span; /* the buffer or sub-buffer */
    bool writes;
    bool discards = false; /* it needs none of the earlier contents */
    std::size_t place = 0;
};

requirement requirement_of(const access_request &request);

struct requirements {
    struct bound_accessor {
        std::uint64_t id;
        void *data;
        bool is_for_host_task;
        shared<counted> buffer; /* so that no write-back comes before the submission */
    };

    std::vector<requirement> buffers;
    std::vector<bound_accessor> accessors;
    std::vector<rondo_region> regions; /* exactly what the accessors cover */

    /* Keeps the buffers of a graph's launch alive until it is submitted. */
    std::vector<shared<storage>> launched;

    bool updates_host = false;

    /* Set by a dynamic command group, which takes the dependencies and buffers for its nodes. */
    struct alternative *recorded_as = nullptr;
};

/* Drops a command group's dependencies before the lock under which they were added is released. A
 * buffer passes events from thread to thread with no order that the race detector can see, so they
 * may be touched only while it is not watching. */
struct borrowed_dependencies {
    ~borrowed_dependencies()
    {
        group.forget_dependencies();
    }

    command_group &group;
};

/* Until a program makes a placeholder, no closure is searched for one.
 * relaxed: a thread that was given a placeholder has synchronised with its maker. */
inline std::atomic<bool> placeholders_exist;

/* The seal of a placeholder accessor; see `binding`. */
std::uint64_t new_seal(const storage *memory);

} // namespace sycl::detail

#endif
