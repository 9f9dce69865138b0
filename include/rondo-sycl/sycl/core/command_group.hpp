/* What a command group collects: its dependencies, and its one action.
 *
 * Dependencies may still be added after the action, and the command group function may throw. So
 * the action is kept as a function that makes the call of the C API, and runs once the command
 * group function has returned. An ordinary command group allocates nothing. */
#ifndef RONDO_SYCL_CORE_COMMAND_GROUP_HPP
#define RONDO_SYCL_CORE_COMMAND_GROUP_HPP

#include <rondo/event.h>
#include <rondo/options.h>
#include <sycl/core/exception.hpp>

#include <new>
#include <type_traits>

namespace sycl::detail
{

class wait_list;

/* The arguments that every command of the C API takes. */
struct submission {
    rondo_queue *queue;
    rondo_options options;
    rondo_event *event; /* the result, which the caller of `perform` owns */
    bool wants_event;   /* a command without one is cheaper */

    rondo_event **out_event() noexcept
    {
        return wants_event ? &event : nullptr;
    }
};

class command_group
{
  public:
    command_group(const command_group &) = delete;
    command_group &operator=(const command_group &) = delete;

    queue &target_queue() const noexcept
    {
        return queue_;
    }
    rondo_device *device_handle() const noexcept;

    /* Makes the command follow `dependency`, unless that is null. */
    void depend_on(rondo_event *dependency)
    {
        if (dependency) {
            if (after_count_ >= few) {
                grow_dependencies();
            }
            after_[after_count_++] = rondo_event_retain(dependency);
        }
    }

    /* Keeps `action`, which is called with a `submission &`. */
    template <typename Action> void set_action(Action &&action)
    {
        using type = std::decay_t<Action>;
        claim_action();
        if constexpr (sizeof(type) <= sizeof room_ && alignof(type) <= alignof(std::max_align_t)) {
            action_ = new (room_) type(std::forward<Action>(action));
            if constexpr (!std::is_trivially_destructible_v<type>) {
                destroy_ = [](void *kept) { static_cast<type *>(kept)->~type(); };
            }
        } else {
            action_ = new type(std::forward<Action>(action));
            destroy_ = [](void *kept) { delete static_cast<type *>(kept); };
        }
        set_captures(action_, sizeof(type));
        call_ = [](void *kept, submission &to) { (*static_cast<type *>(kept))(to); };
    }

    /* The kernel, or else the object that holds all that the action captured. Null if there is no
     * action. */
    void *action() const noexcept
    {
        return captures_;
    }
    size_t action_bytes() const noexcept
    {
        return capture_bytes_;
    }

    bool has_dependencies() const noexcept
    {
        return after_count_ > 0;
    }
    void list_dependencies(rondo_options &options) const noexcept
    {
        options.after = after_;
        options.after_count = after_count_;
    }
    void forget_dependencies() noexcept
    {
        release_dependencies();
        after_ = few_after_;
        after_count_ = 0;
    }

    /* Adds the dependencies to the options, and calls the action. */
    void perform(submission &to)
    {
        list_dependencies(to.options);
        (call_ ? call_ : submit_nothing)(action_, to);
    }

  protected:
    explicit command_group(queue &target) noexcept : queue_(target)
    {
    }
    ~command_group()
    {
        if (destroy_) {
            destroy_(action_);
        }
        if (has_dependencies()) {
            release_dependencies();
        }
    }

    /* Moves the dependencies into a list for the command's event. Null if there are none, or if the
     * program never asks for such lists. */
    shared<wait_list> take_wait_list();

    void claim_action() const
    {
        if (captures_) {
            refuse_second_action();
        }
    }

    /* For an action that keeps nothing here. `call` is given `state`. */
    void set_call(void (*call)(void *state, submission &to), void *state) noexcept
    {
        call_ = call;
        action_ = state;
    }

    /* For an action that keeps the user's function elsewhere. */
    void set_captures(void *start, size_t bytes) noexcept
    {
        captures_ = start;
        capture_bytes_ = bytes;
    }

  private:
    static constexpr size_t few = 8;

    [[noreturn]] static void refuse_second_action();
    static void submit_nothing(void *, submission &to);
    void grow_dependencies();
    void release_dependencies() noexcept;

    queue &queue_;

    void *action_ = nullptr;
    void *captures_ = nullptr;
    size_t capture_bytes_ = 0;
    void (*call_)(void *action, submission &to) = nullptr;
    void (*destroy_)(void *action) = nullptr;

    rondo_event **after_ = few_after_; /* on the heap once there are more than `few` */
    size_t after_count_ = 0;
    rondo_event *few_after_[few];

    alignas(std::max_align_t) unsigned char room_[256];
};

} // namespace sycl::detail

#endif
