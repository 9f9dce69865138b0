/* The handler's members that launch kernels. */
#ifndef RONDO_SYCL_KERNEL_COMMANDS_HPP
#define RONDO_SYCL_KERNEL_COMMANDS_HPP

#include <new>
#include <sycl/core/command_group.hpp>
#include <sycl/device/launch.hpp>
#include <tuple>
#include <utility>

#ifdef __SYCL_DEVICE_ONLY__
#include <sycl/device/captures.hpp>
#endif

namespace sycl::detail
{

/* A kernel with its reductions; see reduction.hpp. */
template <typename Kernel, typename... Reductions> struct reducing_kernel;

/* Sizes in Rondo's order of dimensions. */
struct xyz {
    std::size_t sizes[3];
};

/* For a graph's node: edits a copy of a kernel's arguments for another range, and returns the range
 * to launch. The arrays are in SYCL's order, and `local` is null for a plain range. */
rondo_range change_range(rondo_args *args, const device &on, int dimensions,
                         const std::size_t global[3], const std::size_t *local,
                         const std::size_t offset[3]);

/* A local accessor's memory. */
struct local_reservation {
    std::uint64_t owner; /* identifies the command group; 0 for none */
    std::size_t offset;
};

class kernel_commands : public command_group
{
  public:
    template <typename Name = unnamed_kernel, typename Kernel>
    void single_task(const Kernel &kernel)
    {
        store<Name, Kernel, task_walk, Kernel>(kernel);
        plan_task();
    }

    /* The range is followed by an offset or by reductions, if any, and then by the kernel. There is
     * an overload for each dimension, so that a number or a braced list makes a range. */
    template <typename Name = unnamed_kernel, typename... Rest>
    void parallel_for(range<1> size, const Rest &...rest)
    {
        launch_range<Name>(size, rest...);
    }

    template <typename Name = unnamed_kernel, typename... Rest>
    void parallel_for(range<2> size, const Rest &...rest)
    {
        launch_range<Name>(size, rest...);
    }

    template <typename Name = unnamed_kernel, typename... Rest>
    void parallel_for(range<3> size, const Rest &...rest)
    {
        launch_range<Name>(size, rest...);
    }

    template <typename Name = unnamed_kernel, int Dimensions, typename... Rest>
    void parallel_for(nd_range<Dimensions> size, const Rest &...rest)
    {
        store_last<Name, nd_range_walk<Dimensions>>(rest...);
        plan_nd_range(Dimensions, to_xyz(size.get_global_range(), 1),
                      to_xyz(size.get_local_range(), 1), to_xyz(size.get_offset(), 0));
    }

    template <typename Name = unnamed_kernel, typename Kernel, int Dimensions>
    void parallel_for_work_group(range<Dimensions> count, range<Dimensions> size,
                                 const Kernel &kernel)
    {
        store<Name, Kernel, hierarchical_walk<Dimensions>, Kernel>(kernel);
        plan_hierarchy(to_xyz(count, 1), to_xyz(size, 1));
    }

    template <typename Name = unnamed_kernel, typename Kernel, int Dimensions>
    void parallel_for_work_group(range<Dimensions> count, const Kernel &kernel)
    {
        /* The logical items of one physical item cannot race, so the checks need many of those. */
        constexpr std::size_t side = !is_checked       ? 1
                                     : Dimensions == 1 ? 256
                                     : Dimensions == 2 ? 16
                                                       : 8;
        store<Name, Kernel, hierarchical_walk<Dimensions>, Kernel>(kernel);
        plan_open_hierarchy(to_xyz(count, 1), to_xyz(range<Dimensions>() + side, 1));
    }

  protected:
    using command_group::command_group;
    ~kernel_commands()
    {
        delete box_;
    }

    /* Whether the device is a driver's. */
    bool needs_images() const noexcept;

    /* Whether there is a kernel, and it needs nothing but its range and its arguments. */
    bool has_plain_kernel() const noexcept
    {
        return is_planned_ && !has_stream_ && !serial_ && !box_ && !image_;
    }

    void launch(rondo_queue *queue, const rondo_options *options, rondo_event **out_event)
    {
        const rondo_args *args = &head().head;
        if (const rondo_status status =
                rondo_launch(queue, args->kernel, range_, args, options, out_event)) {
            refuse_launch(status);
        }
    }

  private:
    friend struct kernel_resources;

    template <typename T> static xyz to_xyz(const T &values, std::size_t unused)
    {
        xyz reversed = {{unused, unused, unused}};
        for (int d = 0; d < T::dimensions; d++) {
            reversed.sizes[d] = values[T::dimensions - 1 - d];
        }
        return reversed;
    }

    template <typename Name, int Dimensions, typename First, typename... Rest>
    void launch_range(range<Dimensions> size, const First &first, const Rest &...rest)
    {
        if constexpr (sizeof...(Rest) == 1 && std::is_convertible_v<First, id<Dimensions>>) {
            store_last<Name, range_walk<Dimensions>>(rest...);
            plan_range(Dimensions, to_xyz(size, 1), to_xyz(id<Dimensions>(first), 0));
        } else {
            store_last<Name, range_walk<Dimensions>>(first, rest...);
            plan_range(Dimensions, to_xyz(size, 1), {});
        }
    }

    template <typename Name, typename Walk, typename... Rest> void store_last(const Rest &...rest)
    {
        if constexpr (sizeof...(Rest) == 1) {
            store<Name, Rest..., Walk, Rest...>(rest...);
        } else {
            store_reducing<Name, Walk>(std::tie(rest...),
                                       std::make_index_sequence<sizeof...(Rest) - 1>());
        }
    }

    template <typename Name, typename Walk, typename... Rest, std::size_t... Index>
    void store_reducing(std::tuple<const Rest &...> rest, std::index_sequence<Index...>)
    {
        using types = std::tuple<Rest...>;
        using kernel = std::tuple_element_t<sizeof...(Index), types>;
        store<Name, kernel, Walk, reducing_kernel<kernel, std::tuple_element_t<Index, types>...>>(
            std::get<sizeof...(Index)>(rest), std::get<Index>(rest)...);
        head().has_reductions = true;
    }

    /* The payload starts with the kernel. */
    template <typename Name, typename Kernel, typename Walk, typename Payload, typename... Args>
    void store([[maybe_unused]] const Args &...args)
    {
        static_assert(std::is_class_v<Kernel>, "a kernel is a lambda or a function object");
        using named = std::conditional_t<std::is_same_v<Name, unnamed_kernel>, Kernel, Name>;
        claim_action();
#if defined(__SYCL_DEVICE_ONLY__)
        using known = described_for_devices<named, Walk, Payload>;
        check_captures<Kernel, Kernel>();
        entry<typename known::key, named, Walk, typename known::sent>::emit();
#elif defined(RONDO_SYCL_IMAGES)
        if (needs_images()) {
            const typename shipped<Payload>::type sent(args...);
            store_for_device(described_for_devices<named, Walk, Payload>::kernel,
                             std::addressof(sent), sizeof(Kernel));
        } else {
            store_for_host<named, Kernel, Walk, Payload>(args...);
        }
#else
        store_for_host<named, Kernel, Walk, Payload>(args...);
#endif
        set_call(submit_kernel, this);
    }

    template <typename Named, typename Kernel, typename Walk, typename Payload, typename... Args>
    void store_for_host(const Args &...args)
    {
        using stored = arguments<typename Walk::head, Payload>;
        typename Walk::head head{};
        head.head.kernel = &described<Named, Walk, Payload>::description.kernel;
        if constexpr (is_inline<Payload>) {
            set_captures(&(new (args_) stored{head, Payload(args...)})->stored, sizeof(Kernel));
        } else {
            auto *box = new boxed<Payload>(args...);
            box_ = box;
            set_captures(&box->payload, sizeof(Kernel));
            new (args_) stored{head, &box->payload};
        }
    }

    void store_for_device(image_kernel &kernel, const void *payload, std::size_t capture_bytes);

    void plan_task()
    {
        if (serial_) {
            refuse_local_memory("single_task");
        }
        range_ = {{1, 1, 1}, {0, 0, 0}};
        is_planned_ = true;
    }

    void plan_range(int dimensions, const xyz &items, const xyz &offset);
    void plan_nd_range(int dimensions, const xyz &items, const xyz &group_size, const xyz &offset);
    void plan_hierarchy(const xyz &count, const xyz &group_size);

    /* The groups have the size that the kernel requires, or else `usual_size`. */
    void plan_open_hierarchy(const xyz &count, const xyz &usual_size);

    void refuse_local_memory(const char *kind) const;
    [[noreturn]] void refuse_launch(rondo_status status);
    static void submit_kernel(void *self, submission &to);
    void launch_with_resources(submission &to);
    void launch_on_device(submission &to);

    launch_head &head()
    {
        return *std::launder(reinterpret_cast<launch_head *>(args_));
    }

    alignas(RONDO_MAX_ARGS_ALIGNMENT) unsigned char args_[RONDO_MAX_ARGS_BYTES];
    rondo_range range_;
    boxed_base *box_ = nullptr;
    const image_kernel *image_ = nullptr; /* set if the kernel runs from an image */
    std::uint64_t serial_ = 0;
    std::size_t local_bytes_ = 0; /* that the program asked for */
    std::size_t local_end_ = 0;   /* with padding and margins */
    std::size_t stream_bytes_ = 0;
    bool has_stream_ = false;
    bool has_odd_rows_ = false; /* see rondo_sycl_row_zero_bits */
    bool is_planned_ = false;
};

/* What local accessors and streams take from their command group. */
struct kernel_resources {
    static local_reservation reserve(kernel_commands &owner, std::size_t count,
                                     std::size_t element_bytes, std::size_t alignment,
                                     bool has_margins);

    static void note_row(kernel_commands &owner, std::size_t bytes)
    {
        owner.has_odd_rows_ |= bytes % 16 != 0;
    }

    /* Returns a number that no other stream has. */
    static std::uint64_t add_stream(kernel_commands &owner, std::size_t bytes);
};

} // namespace sycl::detail

#endif
