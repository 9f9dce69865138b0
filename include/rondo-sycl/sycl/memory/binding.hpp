/* What buffers and accessors tell the library, with their types taken away. */
#ifndef RONDO_SYCL_MEMORY_BINDING_HPP
#define RONDO_SYCL_MEMORY_BINDING_HPP

#include <cstdint>
#include <functional>
#include <memory>
#include <sycl/core/property_list.hpp>
#include <sycl/detail/shared.hpp>
#include <sycl/memory/access.hpp>

namespace sycl::detail
{

class storage;

/* Part of a row-major array. The last index varies fastest, and unused dimensions come first. */
struct box {
    std::size_t element_bytes;
    std::size_t whole[3], offset[3], size[3];

    std::size_t bytes() const
    {
        return size[0] * size[1] * size[2] * element_bytes;
    }

    /* Where the box's nth byte lies in the array. */
    std::size_t place_of(std::size_t nth) const
    {
        const std::size_t row_bytes = size[2] * element_bytes;
        const std::size_t row = nth / row_bytes;
        const std::size_t line = (offset[0] + row / size[1]) * whole[1] + offset[1] + row % size[1];
        return (line * whole[2] + offset[2]) * element_bytes + nth % row_bytes;
    }

    bool is_contiguous() const
    {
        return bytes() == 0 || place_of(bytes() - 1) - place_of(0) == bytes() - 1;
    }

    /* Throws errc::invalid unless the box lies inside the array. `what` names it in the message. */
    void check_bounds(const char *what) const;
};

template <int Dimensions, typename Range, typename Id>
box box_of(std::size_t element_bytes, const Range &whole, const Id &offset, const Range &size)
{
    box made{element_bytes, {1, 1, 1}, {0, 0, 0}, {1, 1, 1}};
    for (int i = 0; i < Dimensions; i++) {
        made.whole[3 - Dimensions + i] = whole[i];
        made.offset[3 - Dimensions + i] = offset[i];
        made.size[3 - Dimensions + i] = size[i];
    }
    return made;
}

/* An accessor's tie to its buffer. It owns nothing, so that a closure with accessors is trivially
 * copyable, and costs no more to submit than one with pointers.
 *
 * A placeholder learns its address only when a command group requires it, and the kernel may hold a
 * copy from before then. The seal lets the library find such copies in the closure's bytes. */
struct binding {
    mutable void *data = nullptr; /* the buffer's first element, on the command's device */
    storage *memory = nullptr;
    std::uint64_t seal = 0; /* 0 unless it is a placeholder */
    std::uint64_t id = 0;   /* shared by the accessor's copies; odd if it has no_init */
    std::size_t origin = 0; /* of a sub-buffer in `memory`, in bytes */

    bool has_no_init() const
    {
        return id % 2 == 1;
    }
};

/* An accessor, as a command group or the host asks for it. */
struct access_request {
    const binding &bound;
    box part;
    access_mode mode;
    bool is_for_host_task = false;
};

/* The memory that a buffer is constructed from. */
struct buffer_source {
    std::size_t bytes = 0, alignment = 1;
    void *host = nullptr;
    bool is_read_only = false;
    std::shared_ptr<const void> host_owner;

    /* Allocates host memory, and gives its owner. Empty for the default allocator. */
    std::function<std::shared_ptr<void>()> allocate;
};

/* What the copies of a buffer share. A sub-buffer or a reinterpreted buffer has one of its own. */
class buffer_state : public counted
{
  public:
    using writer = std::function<void(const void *contents)>;

    static shared<buffer_state> create(buffer_source source, const property_list &properties);

    virtual shared<buffer_state> sub_buffer(const box &part) = 0;
    virtual shared<buffer_state> reinterpret(std::size_t bytes, std::size_t element_bytes) = 0;
    virtual bool is_sub_buffer() const = 0;
    virtual const property_list &properties() const = 0;

    /* Gives host memory for the first contents of a buffer that no other thread has yet. */
    virtual void *initial_contents() = 0;

    /* `write` is empty for no write-back at all. */
    virtual void set_final_data(writer write) = 0;
    virtual void set_write_back(bool is_on) = 0;

    virtual binding bind(const box &part, access_mode mode, const property_list &properties,
                         bool is_placeholder) = 0;
};

/* Waits for the commands that conflict with the request, and sets the binding's address. Later
 * commands that conflict with it wait until the result is released. */
shared<counted> acquire_on_host(const access_request &request);

} // namespace sycl::detail

#endif
