#include "sycl/memory/use_mutex.hpp"

#include <rondo/command.h>
#include <sycl/core/queue.hpp>

#include <set>

namespace sycl::detail
{

struct mutex_bracket::holder final : counted {
    static int run(void *data)
    {
        const holder &self = *static_cast<holder *>(data);
        for (std::mutex *each : self.mutexes) {
            each->lock();
        }
        rondo_user_event_complete(self.locked);
        bool has_failed = rondo_event_wait(self.submitted) != RONDO_OK;
        for (rondo_event *each : self.last_uses) {
            has_failed |= rondo_event_wait(each) != RONDO_OK;
        }
        for (std::mutex *each : self.mutexes) {
            each->unlock();
        }
        return has_failed;
    }

    /* If the task was skipped, this skips the command. Otherwise the signal is refused. */
    static void clean_up(void *data)
    {
        const shared<holder> self(adopt, static_cast<holder *>(data));
        rondo_user_event_fail(self->locked, "a dependency failed");
    }

    std::set<std::mutex *> mutexes; /* locked in the order of their addresses */
    owned_event locked, submitted;
    std::vector<owned_event> last_uses; /* constant once `submitted` is complete */
};

mutex_bracket::mutex_bracket(command_group &group, const std::vector<requirement> &buffers)
    : holder_(make<holder>())
{
    for (const requirement &each : buffers) {
        if (each.memory->users_mutex) {
            buffers_.push_back(each);
            holder_->mutexes.insert(each.memory->users_mutex);
            each.memory->uses.each_conflict(
                each.span, true, {}, [&](rondo_event *earlier) { group.depend_on(earlier); });
        }
    }
    check(rondo_user_event_create(holder_->locked.out()));
    check(rondo_user_event_create(holder_->submitted.out()));

    /* An empty command in the command's own queue also follows that queue's order. */
    rondo_options options{};
    options.size = sizeof options;
    options.label = "use_mutex";
    group.list_dependencies(options);
    owned_event ready;
    check(rondo_copy(group.target_queue().rondo_handle(), nullptr, nullptr, 0, &options,
                     ready.out()));

    owned_queue aside;
    check(rondo_queue_create(group.device_handle(), 0, aside.out()));
    rondo_event *const after = ready;
    options.after = &after;
    options.after_count = 1;
    options.cleanup = holder::clean_up;
    options.cleanup_data = holder_.get();
    shared<holder> for_task = holder_;
    check(rondo_host_task(aside, holder::run, holder_.get(), &options, unlocked_.out()));
    for_task.disown();

    for (const requirement &each : buffers_) {
        each.memory->add_use(each.span, storage::host_place, true, {}, holder_->locked);
    }
}

void mutex_bracket::close()
{
    for (const requirement &each : buffers_) {
        each.memory->fetch(each.span, storage::host_place);
        each.memory->uses.each_conflict(each.span, true, {}, [&](const owned_event &use) {
            holder_->last_uses.push_back(use);
        });
    }
    for (const requirement &each : buffers_) {
        each.memory->add_use(each.span, storage::host_place, true, {}, unlocked_);
    }
}

mutex_bracket::~mutex_bracket()
{
    rondo_user_event_complete(holder_->submitted);
}

} // namespace sycl::detail
