/* Keeps the layer's own synchronisation from hiding the races of the user's program.
 *
 * The library is compiled without ThreadSanitizer, so its atomic operations order nothing for the
 * race detector. The detector still sees the calls that it intercepts: a mutex would order threads,
 * and memcpy or free would seem to race without that order. These classes turn both off. */
#ifndef RONDO_SYCL_CORE_QUIET_HPP
#define RONDO_SYCL_CORE_QUIET_HPP

#include <rondo/queue.h>

#include <atomic>
#include <mutex>

namespace sycl::detail
{

bool has_race_detector() noexcept;

/* While one exists, the race detector ignores this thread's accesses to memory. */
class unwatched
{
  public:
    unwatched() noexcept;
    unwatched(const unwatched &) = delete;
    unwatched &operator=(const unwatched &) = delete;
    ~unwatched();
};

/* A mutex that orders nothing for the race detector. Its holder is unwatched, and so must run none
 * of the user's code. */
class quiet_mutex
{
  public:
    void lock();
    void unlock();

  private:
    std::mutex mutex_;
};

/* Tell the race detector of an order that the program may rely on: all that a thread did before it
 * published `object` happens before what a thread does after it has received it. */
void publish(const void *object) noexcept;
void receive(const void *object) noexcept;

/* Tells the race detector that `function`, as called at `caller`, writes this memory. */
void count_as_write(const void *function, const void *caller, void *start, size_t bytes) noexcept;

/* While one exists, reports attribute this thread's calls of the C API to `caller`. */
class call_site
{
  public:
    explicit call_site(const void *caller) noexcept
    {
        if (may_be_wanted() && !rondo_set_call_site(caller)) {
            is_wanted.store(false, std::memory_order_relaxed);
        }
    }
    ~call_site()
    {
        if (may_be_wanted()) {
            rondo_set_call_site(nullptr);
        }
    }
    call_site(const call_site &) = delete;
    call_site &operator=(const call_site &) = delete;

    static bool may_be_wanted() noexcept
    {
        /* relaxed: it only saves calls that would have no effect. */
        return is_wanted.load(std::memory_order_relaxed);
    }

  private:
    static inline std::atomic<bool> is_wanted{true};
};

} // namespace sycl::detail

#endif
