/* The members of sycl::handler that take accessors, and those of the extensions. */
#ifndef RONDO_SYCL_MEMORY_COMMANDS_HPP
#define RONDO_SYCL_MEMORY_COMMANDS_HPP

#include <sycl/core/event.hpp>
#include <sycl/ext/forward.hpp>
#include <sycl/kernel/commands.hpp>
#include <sycl/memory/accessor.hpp>

#include <cstring>

namespace sycl::detail
{

struct requirements;

/* A box, with the address of its array. */
struct located_box {
    char *array;
    box part;
};

class memory_commands : public kernel_commands
{
    template <typename T, int Dimensions, access_mode Mode, target Target>
    using any_accessor = accessor_base<T, Dimensions, Mode, Target>;

  public:
    template <typename T, int Dimensions, access_mode Mode, target Target>
    void require(const any_accessor<T, Dimensions, Mode, Target> &placeholder)
    {
        static_assert(Target != target::host_buffer, "a command cannot use a host accessor");
        add_requirement(placeholder.request());
    }

    template <typename T, int Dimensions, access_mode Mode, target Target, typename U>
    void copy(const any_accessor<T, Dimensions, Mode, Target> &from, U *to)
    {
        copy_out(from, to, nullptr);
    }

    template <typename T, int Dimensions, access_mode Mode, target Target, typename U>
    void copy(const any_accessor<T, Dimensions, Mode, Target> &from, std::shared_ptr<U> to)
    {
        copy_out(from, to.get(), {to, to.get()});
    }

    template <typename U, typename T, int Dimensions, access_mode Mode, target Target>
    void copy(const U *from, const any_accessor<T, Dimensions, Mode, Target> &to)
    {
        copy_in(from, to, nullptr);
    }

    template <typename U, typename T, int Dimensions, access_mode Mode, target Target>
    void copy(std::shared_ptr<U> from, const any_accessor<T, Dimensions, Mode, Target> &to)
    {
        copy_in(from.get(), to, {from, from.get()});
    }

    template <typename T, int Dimensions, access_mode Mode, target Target, typename U, int ToRank,
              access_mode ToMode, target ToTarget>
    void copy(const any_accessor<T, Dimensions, Mode, Target> &from,
              const any_accessor<U, ToRank, ToMode, ToTarget> &to)
    {
        const located_box source = readable(from), destination = writable(to);
        [[maybe_unused]] const bool is_set = set_copy(destination, source, nullptr);
        if constexpr (Dimensions > 1 || ToRank > 1) {
            if (!is_set) { /* no one copy command has that shape */
                constexpr size_t unit = std::min(alignof(T), alignof(U));
                parallel_for(range<1>(source.part.bytes() / unit), [=](id<1> nth) {
                    std::memcpy(destination.array + destination.part.place_of(nth[0] * unit),
                                source.array + source.part.place_of(nth[0] * unit), unit);
                });
            }
        }
    }

    template <typename T, int Dimensions, access_mode Mode, target Target>
    void fill(const any_accessor<T, Dimensions, Mode, Target> &to,
              const std::remove_const_t<T> &value)
    {
        fill_box<(Dimensions > 1)>(writable(to), value);
    }

    template <typename T, int Dimensions, access_mode Mode, target Target>
    void update_host(const any_accessor<T, Dimensions, Mode, Target> &of)
    {
        set_update_host(of.request());
    }

    /* sycl_ext_oneapi_memcpy2d. Pitches and widths are in bytes, or else in elements of T. */

    void ext_oneapi_memcpy2d(void *to, size_t to_pitch, const void *from, size_t from_pitch,
                             size_t width, size_t height);

    template <typename T>
    void ext_oneapi_copy2d(const T *from, size_t from_pitch, T *to, size_t to_pitch, size_t width,
                           size_t height)
    {
        set_copy(rows_at(to, sizeof(T), to_pitch, width, height),
                 rows_at(from, sizeof(T), from_pitch, width, height), nullptr);
    }

    template <typename T>
    void ext_oneapi_fill2d(void *to, size_t pitch, const T &pattern, size_t width, size_t height)
    {
        fill_box<true>(rows_at(to, sizeof(T), pitch, width, height), pattern);
    }

    /* A template, so that only its users compile its kernel. */
    template <typename Byte = unsigned char>
    void ext_oneapi_memset2d(void *to, size_t pitch, int value, size_t width, size_t height)
    {
        ext_oneapi_fill2d(to, pitch, static_cast<Byte>(value), width, height);
    }

    /* sycl_ext_oneapi_enqueue_barrier */
    void ext_oneapi_barrier();
    void ext_oneapi_barrier(const std::vector<event> &events);

    /* sycl_ext_oneapi_graph */
    void ext_oneapi_graph(const executable_graph &graph);

    /* For the library. */
    void add_requirement(const access_request &request);
    requirements &required();
    const void *submitted_at = nullptr; /* which reports also give as the origin of buffer memory */

  protected:
    using kernel_commands::kernel_commands;

    ~memory_commands()
    {
        if (required_) {
            drop_requirements();
        }
    }

    bool uses_buffers() const noexcept
    {
        return required_ != nullptr;
    }

    /* Submits the command, after the earlier users of its buffers. */
    void finish(submission &to);

    class task_state *task_ = nullptr; /* the action, if that is a host task or a native command */

  private:
    template <typename T, int Dimensions, access_mode Mode, target Target>
    located_box readable(const any_accessor<T, Dimensions, Mode, Target> &from)
    {
        static_assert(Mode == access_mode::read || Mode == access_mode::read_write,
                      "the source of a copy needs an accessor that reads");
        return locate(from.request());
    }

    template <typename T, int Dimensions, access_mode Mode, target Target>
    located_box writable(const any_accessor<T, Dimensions, Mode, Target> &to)
    {
        static_assert(Mode != access_mode::read,
                      "the destination of a copy or a fill needs an accessor that writes");
        return locate(to.request());
    }

    template <typename Accessor>
    void copy_out(const Accessor &from, void *to, std::shared_ptr<const void> owner)
    {
        set_copy(rows_at(to, 1, from.byte_size(), from.byte_size(), 1), readable(from),
                 std::move(owner));
    }

    template <typename Accessor>
    void copy_in(const void *from, const Accessor &to, std::shared_ptr<const void> owner)
    {
        set_copy(writable(to), rows_at(from, 1, to.byte_size(), to.byte_size(), 1),
                 std::move(owner));
    }

    /* A fill command takes only contiguous memory and a short pattern. The rest needs a kernel or,
     * where that cannot reach the memory, a copy. */
    template <bool MayHaveGaps, typename T> void fill_box(located_box to, const T &value)
    {
        const size_t count = to.part.bytes() / sizeof(T);
        if constexpr (MayHaveGaps || sizeof(T) > longest_pattern) {
            if (sizeof(T) > longest_pattern || !to.part.is_contiguous()) {
                if (!set_fill_by_copy(to, std::addressof(value))) {
                    parallel_for(range<1>(count), [=](id<1> nth) {
                        std::memcpy(to.array + to.part.place_of(nth[0] * sizeof(T)),
                                    static_cast<const void *>(std::addressof(value)), sizeof(T));
                    });
                }
                return;
            }
        }
        set_fill(to, std::addressof(value));
    }

    static constexpr size_t longest_pattern = 128;

    static located_box rows_at(const void *first, size_t element_bytes, size_t pitch, size_t width,
                               size_t height);
    located_box locate(const access_request &request);

    /* Sets no action, and gives false, if one copy command cannot do it. `owner` is kept until the
     * command is complete. */
    bool set_copy(const located_box &to, const located_box &from,
                  std::shared_ptr<const void> owner);

    /* Sets no action, and gives false, if a kernel can reach the memory. */
    bool set_fill_by_copy(const located_box &to, const void *pattern);

    void set_fill(const located_box &to, const void *pattern);
    void set_update_host(const access_request &request);
    void drop_requirements() noexcept;

    requirements *required_ = nullptr; /* null unless the command group uses buffers */
};

} // namespace sycl::detail

#define SYCL_EXT_ONEAPI_MEMCPY2D 1
#define SYCL_EXT_ONEAPI_ENQUEUE_BARRIER 1

#endif
