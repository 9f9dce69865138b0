/* Queue-ordered allocation, and the accounts of memory pools. */
#include "sycl/core/states.hpp"
#include "sycl/ext/graph_data.hpp"

#include <sycl/ext/oneapi/experimental/async_alloc/async_alloc.hpp>

#include <rondo/memory.h>

namespace sycl::detail
{

struct pool_state final : counted {
    pool_state(const device &its_device, usm::alloc its_kind, const property_list &properties)
        : target(its_device), kind(its_kind),
          is_zeroed(properties.has_property<experimental::zero_init>())
    {
        if (const auto *most = properties.find<experimental::maximum_size>()) {
            most_bytes = most->value;
        }
        if (const auto *initial = properties.find<experimental::initial_threshold>()) {
            threshold = initial->value;
        }
    }

    bool serves(const device &user) const
    {
        return kind == usm::alloc::host || user == target;
    }

    const device target;
    const usm::alloc kind;
    const bool is_zeroed;
    size_t most_bytes = SIZE_MAX;

    /* Guard: the lock of the accounts */
    size_t threshold = 0;
    size_t used_bytes = 0;
};

namespace
{

/* The pool of each live block that came from one. */
struct accounts {
    struct block {
        shared<pool_state> pool;
        size_t bytes;
    };

    /* Never destroyed, since a static object of the program may free a block at exit. */
    static accounts &all()
    {
        static auto *const instance = new accounts;
        return *instance;
    }

    quiet_mutex lock;
    std::map<void *, block> blocks;
};

rondo_memory_kind memory_kind(usm::alloc kind)
{
    if (kind == usm::alloc::unknown) {
        raise(errc::invalid, "usm::alloc::unknown is not a kind of memory that can be allocated");
    }
    if (kind == usm::alloc::device) {
        return RONDO_MEMORY_DEVICE;
    }
    return kind == usm::alloc::host ? RONDO_MEMORY_HOST : RONDO_MEMORY_SHARED;
}

void check_place(const context &within, const device &target, usm::alloc kind)
{
    memory_kind(kind);
    if (!within.contains(target)) {
        raise(errc::invalid, "memory_pool: the context does not contain the device");
    }
}

/* A pool of host memory serves all of a context's devices. */
const device &device_of_host_pool(const context &within, usm::alloc kind)
{
    if (kind != usm::alloc::host) {
        raise(errc::invalid, "memory_pool: only a pool of host memory has no device");
    }
    return within.state().devices.front();
}

/* The context keeps it alive. */
pool_state &default_pool(const context &within, const device &target, usm::alloc kind)
{
    check_place(within, target, kind);
    const std::lock_guard guard(accounts::all().lock);
    std::vector<shared<pool_state>> &pools = within.state().default_pools;
    for (const shared<pool_state> &each : pools) {
        if (each->serves(target) && each->kind == kind) {
            return *each;
        }
    }
    return *pools.emplace_back(make<pool_state>(target, kind, property_list()));
}

/* The command group function needs the pointer at once, so the allocation is submitted here, with
 * the dependencies so far. The action then only has to follow those that come later. */
void *allocate(const void *caller, handler &group, size_t bytes, pool_state &pool)
{
    if (group.action()) {
        group.set_action([](submission & /*refused*/) {});
    }
    const call_site site(caller);
    rondo_queue *queue = group.target_queue().rondo_handle();
    rondo_options options{};
    options.size = sizeof options;
    group.list_dependencies(options);
    owned_graph graph;
    check(rondo_queue_graph(queue, &options, graph.out()));
    if (graph) {
        if (pool.kind != usm::alloc::device) {
            raise(errc::invalid, "async_malloc: a graph can allocate only device memory");
        }
        graph_data &data = graph_data::of(graph);
        const std::lock_guard guard(data.lock);
        data.has_allocations = true;
    }

    std::unique_lock guard(accounts::all().lock, std::defer_lock);
    const bool is_counted = !graph && bytes > 0;
    if (is_counted) {
        guard.lock();
        if (bytes > pool.most_bytes - pool.used_bytes) {
            raise(errc::memory_allocation,
                  "the pool has given out %zu of its %zu bytes, and has no room for %zu more",
                  pool.used_bytes, pool.most_bytes, bytes);
        }
    }
    void *pointer = nullptr;
    owned_event allocated;
    check(rondo_queue_malloc(queue, memory_kind(pool.kind), bytes, &pointer, &options,
                             allocated.out()),
          errc::invalid);
    if (is_counted) {
        accounts::all().blocks[pointer] = {shared<pool_state>(pool), bytes};
        pool.used_bytes += bytes;
    }

    group.forget_dependencies();
    group.depend_on(allocated);
    group.set_action([pointer, zeroed_bytes = pool.is_zeroed ? bytes : 0](submission &to) {
        if (zeroed_bytes == 0 && to.options.after_count == 1) {
            to.event = to.wants_event ? rondo_event_retain(to.options.after[0]) : nullptr;
            return;
        }
        const char zero = 0;
        submit_fill(to, pointer, &zero, 1, zeroed_bytes);
    });
    return pointer;
}

void settle_account(void *pointer)
{
    accounts &all = accounts::all();
    const std::lock_guard guard(all.lock);
    if (const auto found = all.blocks.find(pointer); found != all.blocks.end()) {
        found->second.pool->used_bytes -= found->second.bytes;
        all.blocks.erase(found);
    }
}

} // namespace
} // namespace sycl::detail

namespace sycl::ext::oneapi::experimental
{

using sycl::detail::accounts;
using sycl::detail::destination;

void *async_malloc(destination to, usm::alloc kind, size_t bytes)
{
    const void *caller = RONDO_SYCL_CALLER;
    void *pointer = nullptr;
    to.enqueue(caller, [&](handler &group) {
        const sycl::detail::queue_state &user = group.target_queue().state();
        pointer = sycl::detail::allocate(
            caller, group, bytes, sycl::detail::default_pool(user.within, user.target, kind));
    });
    return pointer;
}

void *async_malloc_from_pool(destination to, size_t bytes, const memory_pool &pool)
{
    sycl::detail::pool_state &from = pool.state();
    const void *caller = RONDO_SYCL_CALLER;
    void *pointer = nullptr;
    to.enqueue(caller, [&](handler &group) {
        const queue &user = group.target_queue();
        if (user.get_context() != pool.get_context() || !from.serves(user.get_device())) {
            sycl::detail::raise(errc::invalid,
                                "the memory pool belongs to another context or device "
                                "than the queue");
        }
        pointer = sycl::detail::allocate(caller, group, bytes, from);
    });
    return pointer;
}

void async_free(destination to, void *pointer)
{
    to.enqueue(RONDO_SYCL_CALLER, [&](handler &group) {
        group.set_action([pointer](sycl::detail::submission &s) {
            sycl::detail::settle_account(pointer); /* first, as the address may be reused at once */
            sycl::detail::check(rondo_queue_free(s.queue, pointer, &s.options, s.out_event()));
        });
    });
}

memory_pool::memory_pool(const context &within, const device &target, usm::alloc kind,
                         const property_list &properties)
    : handle(sycl::detail::make<sycl::detail::pool_state>(target, kind, properties)),
      within_(within)
{
    sycl::detail::check_place(within, target, kind);
}

memory_pool::memory_pool(const context &within, usm::alloc kind, const property_list &properties)
    : memory_pool(within, sycl::detail::device_of_host_pool(within, kind), kind, properties)
{
}

memory_pool::memory_pool(const queue &like, usm::alloc kind, const property_list &properties)
    : memory_pool(like.get_context(), like.get_device(), kind, properties)
{
}

memory_pool::memory_pool(const context &within, void * /*memory*/, size_t /*bytes*/,
                         const property_list & /*properties*/)
    : within_(within)
{
    sycl::detail::unsupported("memory pools inside an existing allocation");
}

memory_pool::memory_pool(context within, sycl::detail::pool_state &state)
    : handle(sycl::detail::shared(state)), within_(std::move(within))
{
}

context memory_pool::get_context() const
{
    return within_;
}

device memory_pool::get_device() const
{
    return state_->target;
}

usm::alloc memory_pool::get_alloc_kind() const
{
    return state_->kind;
}

size_t memory_pool::get_threshold() const
{
    const std::lock_guard guard(accounts::all().lock);
    return state_->threshold;
}

void memory_pool::increase_threshold_to(size_t bytes)
{
    const std::lock_guard guard(accounts::all().lock);
    state_->threshold = std::max(state_->threshold, bytes);
}

size_t memory_pool::get_used_size_current() const
{
    const std::lock_guard guard(accounts::all().lock);
    return state_->used_bytes;
}

size_t memory_pool::get_reserved_size_current() const
{
    return get_used_size_current();
}

} // namespace sycl::ext::oneapi::experimental

namespace sycl
{

detail::experimental::memory_pool context::ext_oneapi_get_default_memory_pool(const device &target,
                                                                              usm::alloc kind) const
{
    return {*this, detail::default_pool(*this, target, kind)};
}

detail::experimental::memory_pool context::ext_oneapi_get_default_memory_pool(usm::alloc kind) const
{
    return ext_oneapi_get_default_memory_pool(detail::device_of_host_pool(*this, kind), kind);
}

} // namespace sycl
