/* Keeping each command's dependencies costs an allocation, and few programs ask for them. Only
 * those link this file, and handler.cpp looks for it. */
#include "sycl/core/states.hpp"

namespace sycl
{

const bool detail::keeps_wait_lists = true;

std::vector<event> event::get_wait_list() const
{
    std::vector<event> list;
    if (!after_) {
        return list;
    }
    /* The specification lets the list leave out events that are complete. */
    if (after_->begin() == after_->end() && !rondo_event_is_complete(handle_)) {
        detail::unsupported("get_wait_list on a pending event that itself came from get_wait_list");
    }
    const detail::shared<detail::wait_list> unknown = detail::wait_list::with_room(0);
    for (rondo_event *each : *after_) {
        list.emplace_back(detail::adopt, rondo_event_retain(each), kind_, unknown);
    }
    return list;
}

} // namespace sycl
