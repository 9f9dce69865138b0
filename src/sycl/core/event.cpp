#include "sycl/core/states.hpp"

#include <rondo/graph.h>

#include <algorithm>

namespace sycl
{

bool detail::is_node(rondo_event *handle)
{
    rondo_graph *graph;
    const bool is_live = rondo_event_graph(handle, &graph) == RONDO_OK && !graph;
    rondo_graph_release(graph);
    return !is_live;
}

event::event() : after_(detail::wait_list::with_room(0))
{
}

void event::wait() const
{
    const rondo_status status = handle_ ? rondo_event_wait(handle_) : RONDO_OK;
    if (status == RONDO_OK) {
        return;
    }
    const std::string message = rondo_last_error();
    if (status == RONDO_ERR_DEADLOCK || detail::is_node(handle_)) {
        throw invalid_object_error(message);
    }
    throw kernel_error(message);
}

void event::wait_and_throw() const
{
    wait();
    detail::error_handler::deliver_all();
}

void event::wait(const std::vector<event> &events)
{
    for (const event &each : events) {
        each.wait();
    }
}

void event::wait_and_throw(const std::vector<event> &events)
{
    wait(events);
    detail::error_handler::deliver_all();
}

detail::shared<detail::wait_list> detail::wait_list::with_room(size_t count)
{
    void *memory = ::operator new(sizeof(wait_list) + count * sizeof(rondo_event *));
    return {adopt, ::new (memory) wait_list};
}

void detail::wait_list::adopt_all(rondo_event *const *events, size_t count) noexcept
{
    std::uninitialized_copy_n(events, count, reinterpret_cast<rondo_event **>(this + 1));
    count_ = count;
}

detail::wait_list::~wait_list()
{
    std::for_each(begin(), end(), rondo_event_release);
}

} // namespace sycl
