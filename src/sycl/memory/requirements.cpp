/* Turning a command group's accessors into dependencies. */
#include "sycl/memory/requirements.hpp"

#include "sycl/core/task.hpp"
#include "sycl/ext/graph_data.hpp"
#include "sycl/memory/use_mutex.hpp"

#include <sycl/core/info.hpp>

#include <climits>

namespace sycl::detail
{
namespace
{

std::uint64_t seal_of(const storage *memory)
{
    constexpr std::uint64_t arbitrary = 0xb5e1'7a3c'9d42'f068;
    return reinterpret_cast<std::uintptr_t>(memory) ^ arbitrary;
}

/* Gives each placeholder in a closure the address that this command group bound it to. */
void bind_placeholders(void *closure, size_t bytes, const requirements *required)
{
    for (size_t at = 0; at + sizeof(binding) <= bytes; at += alignof(binding)) {
        char *place = static_cast<char *>(closure) + at;
        binding found;
        std::memcpy(&found, place, sizeof found);
        if (found.seal != seal_of(found.memory)) {
            continue;
        }
        const requirements::bound_accessor *bound = nullptr;
        for (size_t i = 0; required && i < required->accessors.size(); i++) {
            bound = required->accessors[i].id == found.id ? &required->accessors[i] : bound;
        }
        if (!bound) {
            raise(errc::kernel_argument, "the kernel has a placeholder accessor that its command "
                                         "group did not require; call handler::require with it");
        }
        found.data = bound->data;
        std::memcpy(place, &found, sizeof found);
    }
}

/* Gives the closure's copies of an accessor another address. */
void rebind(const command_group &group, const storage *memory, std::uint64_t id, void *data)
{
    for (size_t at = 0; at + sizeof(binding) <= group.action_bytes(); at += alignof(binding)) {
        char *place = static_cast<char *>(group.action()) + at;
        binding found;
        std::memcpy(&found, place, sizeof found);
        if (found.memory == memory && found.id == id) {
            found.data = data;
            std::memcpy(place, &found, sizeof found);
        }
    }
}

/* A host task cannot touch a driver's memory, so its accessors get the host's copy. Those with
 * target::device stay on the device if the task can ask for their native memory. All nodes of a
 * graph use the device's copy, so there the task itself copies in and out. */
void move_to_host(const command_group &group, task_state &task, requirements &required,
                  bool is_recorded)
{
    for (size_t i = 0; i < required.accessors.size(); i++) {
        const requirements::bound_accessor &bound = required.accessors[i];
        requirement &need = required.buffers[i];
        if (task.kind != task_kind::plain && !bound.is_for_host_task) {
            task.device_addresses.emplace_back(bound.id, bound.data);
            continue;
        }
        const std::lock_guard guard(need.memory->lock);
        const size_t host = need.memory->place_on_host();
        char *const on_host = need.memory->address(host) + need.span.begin;
        rebind(group, need.memory, bound.id, on_host);
        if (is_recorded) {
            task.staged.push_back({need.memory->address(need.place) + need.span.begin, on_host,
                                   need.span.end - need.span.begin, need.writes});
        } else {
            need.place = host;
        }
    }
}

/* A box is one region for each slice, unless that would take too many. */
void add_regions(std::vector<rondo_region> &regions, const char *array, const box &part,
                 bool writes)
{
    if (part.bytes() == 0) {
        return;
    }
    const size_t row_bytes = part.size[2] * part.element_bytes;
    if (part.is_contiguous() || regions.size() + part.size[0] > RONDO_MAX_REGIONS / 2) {
        const size_t first = part.place_of(0);
        regions.push_back(
            {array + first, part.place_of(part.bytes() - 1) + 1 - first, writes, 1, 0});
        return;
    }
    for (size_t slice = 0; slice < part.size[0]; slice++) {
        regions.push_back({array + part.place_of(slice * part.size[1] * row_bytes), row_bytes,
                           writes, part.size[1], part.whole[2] * part.element_bytes});
    }
}

void check_alignment(const access_request &request, const queue_state &on)
{
    if (request.bound.origin != 0) {
        const size_t alignment = on.target.get_info<info::device::mem_base_addr_align>() / CHAR_BIT;
        if (request.bound.origin % alignment != 0) {
            raise(errc::invalid,
                  "a sub-buffer starts at byte %zu of its buffer, but a command can only use one "
                  "that "
                  "starts at a multiple of %zu; see info::device::mem_base_addr_align",
                  request.bound.origin, alignment);
        }
    }
}

/* Holds the locks of several buffers, which it takes in the order of their addresses. */
class buffer_locks
{
  public:
    explicit buffer_locks(std::vector<requirement> &buffers) : buffers_(buffers)
    {
        std::sort(buffers.begin(), buffers.end(), [](const requirement &a, const requirement &b) {
            return std::less<>()(a.memory, b.memory);
        });
        each_lock(&quiet_mutex::lock);
    }
    buffer_locks(const buffer_locks &) = delete;
    buffer_locks &operator=(const buffer_locks &) = delete;
    ~buffer_locks()
    {
        each_lock(&quiet_mutex::unlock);
    }

  private:
    void each_lock(void (quiet_mutex::*operation)())
    {
        const storage *previous = nullptr;
        for (const requirement &each : buffers_) {
            if (each.memory != std::exchange(previous, each.memory)) {
                (each.memory->lock.*operation)();
            }
        }
    }

    const std::vector<requirement> &buffers_;
};

/* Brings the buffers up to date, and makes the command follow their conflicting uses. */
void follow_earlier_uses(command_group &group, const std::vector<requirement> &buffers, user by)
{
    for (const requirement &each : buffers) {
        if (!each.discards) {
            each.memory->fetch(each.span, each.place);
        }
    }
    for (const requirement &each : buffers) {
        each.memory->uses.each_conflict(each.span, each.writes, by,
                                        [&](rondo_event *earlier) { group.depend_on(earlier); });
    }
}

/* The locks are held across the submission, so commands enter the histories in the order in which
 * they enter their queues. */
void submit_live(command_group &group, std::vector<requirement> &buffers, submission &to)
{
    const user by = group.target_queue().is_in_order()
                        ? user{user::in_order_queue, rondo_queue_id(to.queue)}
                        : user{};
    const buffer_locks locks(buffers);
    const borrowed_dependencies borrowed{group};
    follow_earlier_uses(group, buffers, by);
    std::optional<mutex_bracket> bracket;
    if (std::any_of(buffers.begin(), buffers.end(),
                    [](const requirement &each) { return each.memory->users_mutex; })) {
        bracket.emplace(group, buffers);
        follow_earlier_uses(group, buffers, by);
    }
    group.perform(to);
    for (const requirement &each : buffers) {
        each.memory->add_use(each.span, each.place, each.writes, by, to.event);
    }
    if (bracket) {
        bracket->close();
    }
}

} // namespace

std::uint64_t new_seal(const storage *memory)
{
    placeholders_exist.store(true, std::memory_order_relaxed);
    return seal_of(memory);
}

requirement requirement_of(const access_request &request)
{
    const box &part = request.part;
    const size_t bytes = part.whole[0] * part.whole[1] * part.whole[2] * part.element_bytes;
    const bool may_discard = request.bound.has_no_init() ||
                             request.mode == access_mode::discard_write ||
                             request.mode == access_mode::discard_read_write;
    return {request.bound.memory,
            {request.bound.origin, request.bound.origin + bytes},
            request.mode != access_mode::read,
            may_discard && part.bytes() == bytes};
}

void require(handler &group, const access_request &request)
{
    group.add_requirement(request);
}

requirements &memory_commands::required()
{
    if (!required_) {
        required_ = new requirements;
    }
    return *required_;
}

void memory_commands::drop_requirements() noexcept
{
    delete required_;
}

void memory_commands::add_requirement(const access_request &request)
{
    if (!request.bound.memory) {
        return; /* a default-constructed accessor */
    }
    requirements &all = required();
    for (const requirements::bound_accessor &earlier : all.accessors) {
        if (earlier.id == request.bound.id) {
            request.bound.data = earlier.data;
            return;
        }
    }
    check_alignment(request, target_queue().state());
    requirement added = requirement_of(request);
    char *data = nullptr;
    {
        const call_site site(submitted_at);
        const std::lock_guard guard(added.memory->lock);
        added.place = added.memory->place_on(device_handle());
        const bool is_on_host = request.is_for_host_task && needs_images();
        data = added.memory->address(is_on_host ? added.memory->place_on_host() : added.place) +
               added.span.begin;
        request.bound.data = data;
    }
    all.buffers.push_back(added);
    all.accessors.push_back(
        {request.bound.id, data, request.is_for_host_task, shared<counted>(*added.memory->buffer)});
    add_regions(all.regions, data, request.part, added.writes);
}

void memory_commands::finish(submission &to)
{
    if (placeholders_exist.load(std::memory_order_relaxed)) {
        bind_placeholders(action(), action_bytes(), required_);
    }
    if (!required_) {
        perform(to);
        return;
    }
    if (required_->regions.size() <= RONDO_MAX_REGIONS) {
        to.options.regions = required_->regions.data();
        to.options.region_count = required_->regions.size();
    }
    to.wants_event = true;
    list_dependencies(to.options);
    owned_graph graph;
    check(rondo_queue_graph(to.queue, &to.options, graph.out()));
    if (task_ && needs_images()) {
        move_to_host(*this, *task_, *required_, graph);
    }
    if (graph) {
        graph_data::of(graph).record(*this, *required_, to);
    } else {
        submit_live(*this, required_->buffers, to);
    }
}

} // namespace sycl::detail
