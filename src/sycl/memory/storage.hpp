/* A buffer's memory. There is a copy in each place where the buffer has been used: the host, and
 * any devices. Copies stay coherent by write-invalidation. A use first brings its place up to date,
 * with an ordinary copy command, and a write makes every other place stale. A copy never moves, so
 * an accessor can hold a plain pointer.
 *
 * The host's place is the user's memory, if there is any. Even the CPU device then works on a copy,
 * unless the buffer has use_host_ptr, so that a program sees what it would see with a GPU.
 *
 * All the nodes of a graph work on their device's copy, so a launch needs transfers only before it
 * starts. That copy is device memory on a driver's device. On the others it is shared memory, which
 * host tasks use too. */
#ifndef RONDO_SYCL_MEMORY_STORAGE_HPP
#define RONDO_SYCL_MEMORY_STORAGE_HPP

#include "sycl/core/quiet.hpp"
#include "sycl/memory/history.hpp"

#include <sycl/memory/binding.hpp>

namespace sycl::detail
{

class storage : public counted
{
  public:
    static constexpr std::size_t host_place = 0;

    storage(buffer_source source, bool uses_host_pointer);
    ~storage() override;

    std::size_t bytes() const
    {
        return source_.bytes;
    }

    /* Set if the program shares its memory through one; see use_mutex.hpp. */
    std::mutex *users_mutex = nullptr;

    /* Guards all that follows. */
    quiet_mutex lock;

    history uses;
    buffer_state *buffer = nullptr; /* the first buffer, until it is destroyed */
    bool was_written = false;

    /* For each graph that uses the buffer, by its id: one of its nodes. */
    std::map<std::uint64_t, owned_event> graphs;

    /* Each of these gives a place that has memory, and may be written. */
    std::size_t place_on(rondo_device *device);
    std::size_t place_on_host();

    char *address(std::size_t place) const
    {
        return places_[place].address;
    }

    /* Whether pending commands may use memory that Rondo could not keep alive for them. */
    bool has_host_memory() const
    {
        return address(host_place) && !places_[host_place].allocation;
    }

    bool host_is_current(byte_span span);

    /* From now on the user's memory is only read. */
    void protect_host();

    /* Submits the copies that bring `place` up to date, as uses that later ones follow. */
    void fetch(byte_span span, std::size_t place);

    void add_use(byte_span span, std::size_t place, bool writes, user by, rondo_event *done);

  private:
    struct copy {
        rondo_device *device; /* NULL for the host, unless the CPU device shares it */
        char *address;
        void *allocation;  /* if it is Rondo's */
        owned_queue mover; /* for copies and joins; made on first use */
    };

    copy allocate_on(rondo_device *device) const;
    rondo_queue *mover(std::size_t place);
    void transfer(std::size_t begin, segment &part, std::size_t from, std::size_t to);
    void join_readers(segment &part, std::size_t place);

    buffer_source source_;
    bool uses_host_pointer_;
    std::shared_ptr<void> own_host_memory_;
    std::vector<copy> places_;
};

} // namespace sycl::detail

#endif
