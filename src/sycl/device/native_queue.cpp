/* get_native of a queue. Only a program that calls it links this file; see lends_streams. */
#include "sycl/core/states.hpp"
#include "sycl/device/interop.hpp"
#include "sycl/device/side_stream.hpp"

#include <rondo/native.h>

namespace sycl::detail
{

const bool lends_streams = true;

void *native_handle(backend wanted, const queue &of)
{
    const queue_state &state = of.state();
    check_backend(wanted, state.target);
    if (!of.is_in_order()) {
        return state.aside->get();
    }
    void *stream = nullptr;
    check(rondo_queue_native(state.handle, &stream));
    state.aside->mark_lent();
    state.aside->flush_if_lent(state.handle);
    return stream;
}

} // namespace sycl::detail
