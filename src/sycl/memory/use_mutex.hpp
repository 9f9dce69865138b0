/* property::buffer::use_mutex. The program may touch its memory whenever it holds the mutex. So
 * each command runs with the mutex locked, takes the contents from that memory, and puts them back.
 *
 * One thread must lock and unlock a mutex, so a host task holds it for the command. The task starts
 * only once the command waits for nothing else, since a dependency may need the same mutex. */
#ifndef RONDO_SYCL_MEMORY_USE_MUTEX_HPP
#define RONDO_SYCL_MEMORY_USE_MUTEX_HPP

#include "sycl/memory/requirements.hpp"

namespace sycl::detail
{

/* Brackets the submission of one command. The buffers' locks must be held throughout. */
class mutex_bracket
{
  public:
    /* `group` has all of the command's dependencies. Afterwards each buffer that has a mutex is up
     * to date only on the host, and its next user follows the locking. */
    mutex_bracket(command_group &group, const std::vector<requirement> &buffers);

    /* Brings the contents back to the host, and has the mutexes unlocked after that. */
    void close();

    mutex_bracket(const mutex_bracket &) = delete;
    mutex_bracket &operator=(const mutex_bracket &) = delete;

    /* Lets the task go on, whether or not the command was submitted. */
    ~mutex_bracket();

  private:
    struct holder;

    std::vector<requirement> buffers_; /* those with a mutex */
    shared<holder> holder_;
    owned_event unlocked_;
};

} // namespace sycl::detail

#endif
