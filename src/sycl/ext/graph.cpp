/* Modifiable graphs, their nodes, and dynamic command groups. */
#include "sycl/ext/graph_data.hpp"

#include <rondo/inspect.h>

#include <set>
#include <string_view>

using sycl::detail::adopt;
using sycl::detail::check;
using sycl::detail::graph_data;
using sycl::detail::modifiable_graph;
using sycl::detail::owned_graph;

namespace sycl::ext::oneapi::experimental
{
namespace
{

/* Calls one of the C API's queries, as `list(nodes, capacity, &count)`. Another thread may add
 * nodes between the call that counts them and the call that gives them. */
template <typename List> std::vector<node> nodes_from(List list)
{
    size_t count = 0;
    check(list(nullptr, 0, &count));
    std::vector<rondo_event *> handles(count);
    std::vector<node> nodes;
    nodes.reserve(count);
    check(list(handles.data(), handles.size(), &count));
    for (size_t i = 0; i < std::min(count, handles.size()); i++) {
        nodes.emplace_back(adopt, event(adopt, handles[i]));
    }
    return nodes;
}

/* Several of SYCL's commands are one kind of Rondo's, and their labels tell them apart. */
node_type type_of(rondo_node_kind kind, std::string_view label)
{
    switch (kind) {
    case RONDO_NODE_KERNEL:
        return node_type::kernel;
    case RONDO_NODE_COPY:
        if (label == "prefetch") {
            return node_type::prefetch;
        }
        if (label == "mem_advise") {
            return node_type::memadvise;
        }
        return label == "empty" ? node_type::empty : node_type::memcpy;
    case RONDO_NODE_FILL:
        return label == "memset" ? node_type::memset : node_type::memfill;
    case RONDO_NODE_NATIVE:
        return node_type::native_command;
    case RONDO_NODE_HOST_TASK:
        return node_type::host_task;
    case RONDO_NODE_SUBGRAPH:
        return node_type::subgraph;
    case RONDO_NODE_MALLOC:
        return node_type::async_malloc;
    case RONDO_NODE_FREE:
        return node_type::async_free;
    default:
        return node_type::ext_oneapi_barrier;
    }
}

/* The predecessors that a node with this command would get. */
std::set<rondo_event *> predecessors_of(const sycl::detail::alternative &command, graph_data &data)
{
    sycl::detail::requirements required;
    command.buffers.add_to(required);
    std::set<rondo_event *> nodes(command.listed.begin(), command.listed.end());
    const std::lock_guard guard(data.lock);
    for (rondo_event *earlier : data.conflicts_locked(required.buffers)) {
        nodes.insert(earlier);
    }
    return nodes;
}

} // namespace

node_type node::get_type() const
{
    const owned_graph graph = sycl::detail::graph_of(rondo_handle());
    rondo_node_kind kind{};
    std::array<char, RONDO_MAX_LABEL_BYTES + 1> label{};
    check(rondo_graph_node_kind(graph, rondo_handle(), &kind));
    check(rondo_graph_node_label(graph, rondo_handle(), label.data(), label.size()));
    return type_of(kind, label.data());
}

std::vector<node> node::get_predecessors() const
{
    const owned_graph graph = sycl::detail::graph_of(rondo_handle());
    return nodes_from([&](rondo_event **nodes, size_t capacity, size_t *count) {
        return rondo_graph_predecessors(graph, rondo_handle(), nodes, capacity, count);
    });
}

std::vector<node> node::get_successors() const
{
    const owned_graph graph = sycl::detail::graph_of(rondo_handle());
    return nodes_from([&](rondo_event **nodes, size_t capacity, size_t *count) {
        return rondo_graph_successors(graph, rondo_handle(), nodes, capacity, count);
    });
}

node node::get_node_from_event(const event &recorded)
{
    sycl::detail::graph_of(recorded.rondo_handle());
    return {adopt, recorded};
}

static void change_range_of(rondo_event *kernel, int dimensions, const size_t *global,
                            const size_t *local, const size_t *offset)
{
    const owned_graph graph = sycl::detail::graph_of(kernel);
    alignas(RONDO_MAX_ARGS_ALIGNMENT) std::array<char, RONDO_MAX_ARGS_BYTES> room;
    auto *args = reinterpret_cast<rondo_args *>(room.data());
    check(rondo_graph_node_args(graph, kernel, args, room.size()));
    const rondo_range range = sycl::detail::change_range(
        args, graph_data::of(graph).builder.get_device(), dimensions, global, local, offset);
    check(rondo_graph_set_launch(graph, kernel, range, args), errc::nd_range);
}

void node::change_range(int dimensions, const sizes &global, const size_t *local,
                        const sizes &offset)
{
    const owned_graph graph = sycl::detail::graph_of(rondo_handle());
    graph_data &data = graph_data::of(graph);
    std::unique_lock guard(data.lock);
    const auto found = data.dynamic_nodes.find(rondo_handle());
    const auto group = found == data.dynamic_nodes.end()
                           ? sycl::detail::shared<sycl::detail::dynamic_group_state>()
                           : found->second;
    guard.unlock();
    if (!group) {
        change_range_of(rondo_handle(), dimensions, global.data(), local, offset.data());
        return;
    }
    /* The range belongs to the active command, and so to each node that shares it. */
    const std::lock_guard group_guard(group->lock);
    change_range_of(group->alternatives[group->active].node.rondo_handle(), dimensions,
                    global.data(), local, offset.data());
    group->apply_locked();
}

dynamic_command_group::dynamic_command_group(
    const modifiable_graph &graph, const std::vector<std::function<void(handler &)>> &functions)
{
    if (functions.empty()) {
        sycl::detail::raise(errc::invalid, "a dynamic_command_group needs at least one function");
    }
    const graph_data &data = graph_data::of(graph.rondo_handle());
    modifiable_graph spare(data.builder, data.properties);
    state_ = sycl::detail::make<sycl::detail::dynamic_group_state>(graph.get_id(), spare);
    std::set<node_type> types;
    for (const auto &function : functions) {
        sycl::detail::alternative &command = state_->alternatives.emplace_back();
        const node added = spare.add([&](handler &group) {
            group.required().recorded_as = &command;
            function(group);
        });
        command.node = event(adopt, rondo_event_retain(added.rondo_handle()));
        types.insert(added.get_type());
    }
    if (types != std::set{node_type::kernel} && types != std::set{node_type::host_task}) {
        sycl::detail::raise(errc::invalid, "the commands of a dynamic_command_group must be all "
                                           "kernels, or all host tasks");
    }
}

size_t dynamic_command_group::get_active_index() const
{
    const std::lock_guard guard(state_->lock);
    return state_->active;
}

void dynamic_command_group::set_active_index(size_t index)
{
    if (index >= state_->alternatives.size()) {
        sycl::detail::raise(errc::invalid, "set_active_index: there is no function %zu among %zu",
                            index, state_->alternatives.size());
    }
    const std::lock_guard guard(state_->lock);
    state_->active = index;
    state_->apply_locked();
}

modifiable_graph::command_graph(const context &within, const device &target,
                                const property_list &properties)
{
    if (!within.contains(target)) {
        sycl::detail::raise(errc::invalid,
                            "command_graph: the context does not contain the device");
    }
    rondo_queue *builder = nullptr;
    check(rondo_graph_create(target.rondo_handle(), handle_.out()));
    check(rondo_graph_builder(handle_, &builder));
    check(rondo_graph_set_data(
        handle_, new graph_data(handle_, queue(adopt, builder, within, target), properties),
        [](void *data) { delete static_cast<graph_data *>(data); }));
}

modifiable_graph::command_graph(const queue &like, const property_list &properties)
    : command_graph(like.get_context(), like.get_device(), properties)
{
}

modifiable_graph::command_graph(const device &target, const property_list &properties)
    : command_graph(target.get_platform().khr_get_default_context(), target, properties)
{
}

void modifiable_graph::begin_recording(const queue &recorder, const property_list & /*none*/)
{
    sycl::detail::graph_place{recorder.get_context(), recorder.get_device()}.check_user(
        graph_data::of(handle_).builder);
    check(rondo_graph_begin_recording(handle_, recorder.rondo_handle()));
}

void modifiable_graph::begin_recording(const std::vector<queue> &recorders,
                                       const property_list & /*none*/)
{
    for (const queue &recorder : recorders) {
        begin_recording(recorder);
    }
}

void modifiable_graph::end_recording()
{
    check(rondo_graph_end_recording(handle_));
}

void modifiable_graph::end_recording(const queue &recorder)
{
    check(rondo_graph_end_queue_recording(handle_, recorder.rondo_handle()));
}

void modifiable_graph::end_recording(const std::vector<queue> &recorders)
{
    for (const queue &recorder : recorders) {
        end_recording(recorder);
    }
}

queue &modifiable_graph::builder() const
{
    if (rondo_graph_is_recording(handle_)) {
        sycl::detail::raise(errc::invalid, "a graph takes no explicit node or edge while a queue "
                                           "records into it; end the recording first");
    }
    return graph_data::of(handle_).builder;
}

void modifiable_graph::add_dependencies(handler &group, const property_list &properties) const
{
    if (const auto *listed = properties.find<property::node::depends_on>()) {
        for (const node &each : listed->nodes) {
            group.depend_on(each.rondo_handle());
        }
    }
    if (properties.has_property<property::node::depends_on_all_leaves>()) {
        for (const node &each : get_nodes()) {
            size_t successors = 0;
            check(rondo_graph_successors(handle_, each.rondo_handle(), nullptr, 0, &successors));
            group.depend_on(successors == 0 ? each.rondo_handle() : nullptr);
        }
    }
}

node modifiable_graph::add(const property_list &properties)
{
    return add([](handler & /*empty*/) {}, properties);
}

/* The node starts empty, and uses the buffers of all the commands, since any may become active. */
node modifiable_graph::add(const dynamic_command_group &alternatives,
                           const property_list &properties)
{
    sycl::detail::dynamic_group_state &commands = alternatives.state();
    graph_data &data = graph_data::of(handle_);
    if (commands.graph_id != get_id()) {
        sycl::detail::raise(errc::invalid, "the dynamic_command_group was made for another graph");
    }
    const std::set<rondo_event *> predecessors = predecessors_of(commands.alternatives[0], data);
    node added = add(
        [&](handler &group) {
            for (const sycl::detail::alternative &command : commands.alternatives) {
                if (predecessors_of(command, data) != predecessors) {
                    sycl::detail::raise(errc::invalid, "the commands of a dynamic_command_group "
                                                       "must all depend on the same nodes");
                }
                command.buffers.add_to(group.required());
            }
            for (rondo_event *each : predecessors) {
                group.depend_on(each);
            }
        },
        properties);
    {
        const std::lock_guard guard(data.lock);
        data.dynamic_nodes.try_emplace(added.rondo_handle(), commands);
    }
    const std::lock_guard guard(commands.lock);
    commands.nodes.push_back(added);
    check(rondo_graph_set_command(handle_, added.rondo_handle(),
                                  commands.alternatives[commands.active].node.rondo_handle()));
    return added;
}

void modifiable_graph::make_edge(const node &from, const node &to)
{
    builder();
    check(rondo_graph_add_edge(handle_, from.rondo_handle(), to.rondo_handle()));
}

void modifiable_graph::print_graph(const std::string &path, bool /*verbose*/) const
{
    const std::string_view extension = ".dot";
    if (path.size() < extension.size() ||
        path.compare(path.size() - extension.size(), extension.size(), extension) != 0) {
        sycl::detail::raise(errc::invalid,
                            "print_graph: \"%s\" does not end in .dot, and DOT is the "
                            "only format",
                            path.c_str());
    }
    check(rondo_graph_write_dot(handle_, path.c_str()));
}

std::vector<node> modifiable_graph::get_nodes() const
{
    std::vector<node> nodes;
    for (size_t i = 0, count = rondo_graph_node_count(handle_); i < count; i++) {
        rondo_event *each = nullptr;
        check(rondo_graph_node(handle_, i, &each));
        nodes.emplace_back(adopt, event(adopt, each));
    }
    return nodes;
}

std::vector<node> modifiable_graph::get_root_nodes() const
{
    return nodes_from([&](rondo_event **nodes, size_t capacity, size_t *count) {
        return rondo_graph_roots(handle_, nodes, capacity, count);
    });
}

bool modifiable_graph::empty() const
{
    return rondo_graph_node_count(handle_) == 0;
}

size_t modifiable_graph::get_id() const noexcept
{
    return rondo_graph_id(handle_);
}

} // namespace sycl::ext::oneapi::experimental

void sycl::detail::dynamic_group_state::apply_locked() const
{
    for (const experimental::node &each : nodes) {
        check(rondo_graph_set_command(graph_of(each.rondo_handle()), each.rondo_handle(),
                                      alternatives[active].node.rondo_handle()));
    }
}
