/* Barriers, the events of in-order queues, a queue's graph, and the enqueue functions. */
#include "sycl/ext/graph_data.hpp"

#include <sycl/ext/oneapi/experimental/enqueue_functions.hpp>

#include <rondo/command.h>

namespace sycl::detail
{
namespace
{

void refuse_explicit_node(const submission &to)
{
    owned_graph graph;
    check(rondo_queue_graph(to.queue, nullptr, graph.out()));
    if (graph && graph_data::of(graph).builder.rondo_handle() == to.queue) {
        raise(errc::invalid, "a barrier cannot be added to a graph explicitly; add an empty node "
                             "with property::node::depends_on_all_leaves");
    }
}

} // namespace

void memory_commands::ext_oneapi_barrier()
{
    set_action([](submission &to) {
        refuse_explicit_node(to);
        check(rondo_barrier(to.queue, &to.options, to.out_event()));
    });
}

void memory_commands::ext_oneapi_barrier(const std::vector<event> &events)
{
    set_action([](submission &to) {
        refuse_explicit_node(to);
        check(rondo_partial_barrier(to.queue, &to.options, to.out_event()));
    });
    for (const event &each : events) {
        depend_on(each.rondo_handle());
    }
}

template <typename Queue> event bases::queue_shortcuts<Queue>::ext_oneapi_submit_barrier()
{
    const call_site site(RONDO_SYCL_CALLER);
    rondo_event *barrier = nullptr;
    check(rondo_barrier(handle_of_queue(), nullptr, &barrier));
    return {adopt, barrier, static_cast<const Queue &>(*this).get_backend()};
}

template <typename Queue>
event bases::queue_shortcuts<Queue>::ext_oneapi_submit_barrier(const std::vector<event> &events)
{
    if (events.size() != 1) {
        return submit_after(RONDO_SYCL_CALLER, {},
                            [&](handler &group) { group.ext_oneapi_barrier(events); });
    }
    /* The usual way to order two queues needs no command group. */
    const call_site site(RONDO_SYCL_CALLER);
    rondo_event *barrier = nullptr;
    check(
        rondo_partial_barrier(handle_of_queue(), RONDO_AFTER(events[0].rondo_handle()), &barrier));
    return {adopt, barrier, static_cast<const Queue &>(*this).get_backend()};
}

template <typename Queue> bool bases::queue_shortcuts<Queue>::ext_oneapi_empty() const
{
    return rondo_queue_is_empty(handle_of_queue());
}

template <typename Queue>
std::optional<event> bases::queue_shortcuts<Queue>::ext_oneapi_get_last_event() const
{
    rondo_event *last = nullptr;
    check(rondo_queue_last_event(handle_of_queue(), &last));
    return last ? std::optional(event(adopt, last, static_cast<const Queue &>(*this).get_backend()))
                : std::nullopt;
}

template <typename Queue>
void bases::queue_shortcuts<Queue>::ext_oneapi_set_external_event(const event &external)
{
    check(rondo_queue_set_external_event(handle_of_queue(), external.rondo_handle()));
}

template <typename Queue>
experimental::queue_state bases::queue_shortcuts<Queue>::ext_oneapi_get_state() const
{
    return rondo_queue_is_recording(handle_of_queue()) ? experimental::queue_state::recording
                                                       : experimental::queue_state::executing;
}

template <typename Queue>
modifiable_graph bases::queue_shortcuts<Queue>::ext_oneapi_get_graph() const
{
    owned_graph graph;
    if (rondo_queue_is_recording(handle_of_queue())) {
        check(rondo_queue_graph(handle_of_queue(), nullptr, graph.out()));
    }
    if (!graph) {
        raise(errc::invalid, "ext_oneapi_get_graph: the queue is not recording");
    }
    return {adopt, std::move(graph)};
}

template <typename Queue>
event bases::queue_shortcuts<Queue>::ext_oneapi_graph(const executable_graph &graph,
                                                      dependencies after)
{
    return submit_after(RONDO_SYCL_CALLER, after,
                        [&](handler &group) { group.ext_oneapi_graph(graph); });
}

template class bases::queue_shortcuts<queue>;

} // namespace sycl::detail

namespace sycl::ext::oneapi::experimental
{

using sycl::detail::destination;

void memcpy(destination to, void *into, const void *from, size_t bytes)
{
    to.enqueue(RONDO_SYCL_CALLER, [&](handler &group) { group.memcpy(into, from, bytes); });
}

void memset(destination to, void *start, int value, size_t bytes)
{
    to.enqueue(RONDO_SYCL_CALLER, [&](handler &group) { group.memset(start, value, bytes); });
}

void prefetch(destination to, const void *start, size_t bytes)
{
    to.enqueue(RONDO_SYCL_CALLER, [&](handler &group) { group.prefetch(start, bytes); });
}

void mem_advise(destination to, const void *start, size_t bytes, int advice)
{
    to.enqueue(RONDO_SYCL_CALLER, [&](handler &group) { group.mem_advise(start, bytes, advice); });
}

void barrier(destination to)
{
    to.enqueue(RONDO_SYCL_CALLER, [](handler &group) { group.ext_oneapi_barrier(); });
}

void partial_barrier(destination to, const std::vector<event> &events)
{
    to.enqueue(RONDO_SYCL_CALLER, [&](handler &group) { group.ext_oneapi_barrier(events); });
}

void execute_graph(destination to, const sycl::detail::executable_graph &graph)
{
    to.enqueue(RONDO_SYCL_CALLER, [&](handler &group) { group.ext_oneapi_graph(graph); });
}

} // namespace sycl::ext::oneapi::experimental
