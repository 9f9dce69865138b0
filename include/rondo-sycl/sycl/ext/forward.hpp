/* What the members of queue and handler need to know of the extensions' classes. */
#ifndef RONDO_SYCL_EXT_FORWARD_HPP
#define RONDO_SYCL_EXT_FORWARD_HPP

#include <sycl/core/forward.hpp>

namespace sycl::ext::oneapi::experimental
{

enum class graph_state { modifiable, executable };
enum class queue_state { executing, recording };

template <graph_state State = graph_state::modifiable> class command_graph;
template <typename T> class dynamic_parameter;
class memory_pool;

} // namespace sycl::ext::oneapi::experimental

namespace sycl::detail
{
namespace experimental = ext::oneapi::experimental;
using modifiable_graph = experimental::command_graph<experimental::graph_state::modifiable>;
using executable_graph = experimental::command_graph<experimental::graph_state::executable>;
} // namespace sycl::detail

#endif
