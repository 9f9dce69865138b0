/* Reductions. A launch with reductions is still one command. The host combines values at three
 * levels: in a reducer, for the items that one body runs; in a partial result, for the groups that
 * one thread runs in a row; and in the program's variable, under a lock. */
#ifndef RONDO_SYCL_KERNEL_REDUCTION_HPP
#define RONDO_SYCL_KERNEL_REDUCTION_HPP

#include <cassert>
#include <mutex>
#include <optional>
#include <sycl/core/handler.hpp>
#include <sycl/core/property_list.hpp>
#include <sycl/kernel/functional.hpp>
#include <sycl/kernel/span.hpp>
#include <sycl/memory/access.hpp>
#include <vector>

namespace sycl
{

namespace detail
{
struct reduction_base {
};
} // namespace detail

namespace property::reduction
{
struct initialize_to_identity : detail::property_of<detail::reduction_base> {
};
} // namespace property::reduction

template <typename T, typename Operation, int Dimensions, typename Reduction> class reducer;

namespace detail
{

/* These copy and compare bytes where the scheduler's checks do not see it. */
void load_unchecked(void *to, const void *from, std::size_t bytes);
bool replace_unchecked(void *at, const void *expected, const void *desired, std::size_t bytes);

/* What sycl::reduction returns. `Dimensions` is 0 for one variable, and 1 for a span. */
template <typename T, typename Operation, int Dimensions, std::size_t Count, bool HasIdentity>
struct reduction_of : reduction_base {
    using reducer_type = reducer<T, Operation, Dimensions, reduction_of>;

    /* A value so far. Without an identity, it is empty at first. */
    struct partial {
        std::conditional_t<HasIdentity, T, std::optional<T>> value;
    };

    static constexpr std::size_t count = Count;
    static constexpr std::size_t result_bytes = round_up(Count * sizeof(partial), 8);

    void add(partial &sum, const T &more) const
    {
        if constexpr (HasIdentity) {
            sum.value = static_cast<T>(operation(sum.value, more));
        } else {
            sum.value = sum.value ? static_cast<T>(operation(*sum.value, more)) : more;
        }
    }

    void add(partial &sum, const partial &more) const
    {
        if constexpr (HasIdentity) {
            add(sum, more.value);
        } else if (more.value) {
            add(sum, *more.value);
        }
    }

    /* A thread's items all add to `sum`, which the checks would take for a race. Another item may
     * run during the program's operation, so this is a compare-and-swap loop. */
    template <typename More> void add_shared(partial &sum, const More &more) const
    {
        if constexpr (is_checked) {
            alignas(partial) unsigned char old[sizeof sum];
            for (bool is_done = false; !is_done;) {
                load_unchecked(old, &sum, sizeof sum);
                partial added = *std::launder(reinterpret_cast<partial *>(old));
                add(added, more);
                is_done = replace_unchecked(&sum, old, &added, sizeof sum);
            }
        } else {
            add(sum, more);
        }
    }

    std::vector<partial> make_partials() const
    {
        return std::vector<partial>(count, identity);
    }

    void merge(std::size_t index, const partial &more, bool is_first) const
    {
        partial sum = is_first && initializes ? identity : partial{variables[index]};
        add(sum, more);
        if constexpr (HasIdentity) {
            variables[index] = sum.value;
        } else {
            variables[index] = *sum.value;
        }
    }

    void merge_all(const std::vector<partial> &partials, bool is_first) const
    {
        for (std::size_t i = 0; i < count; i++) {
            merge(i, partials[i], is_first);
        }
    }

    T *variables;
    partial identity;
    Operation operation;
    bool initializes;
};

template <typename T> inline constexpr bool is_reduction = std::is_base_of_v<reduction_base, T>;

} // namespace detail

/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are operators and names. */
#define RONDO_SYCL_REDUCER_OPERATOR(op, family)                                                    \
    template <typename U = T, if_offered<U, family> = 0> reducer &operator op(const T &partial)    \
    {                                                                                              \
        return combine(partial);                                                                   \
    }
/* NOLINTEND(bugprone-macro-parentheses) */

template <typename T, typename Operation, int Dimensions, typename Reduction> class reducer
{
    using sum_type = typename Reduction::partial;

    /* SYCL offers the bitwise operators only for integers. DPC++ offers them for any type. */
    template <typename U, template <typename> class Family>
    using if_offered = std::enable_if_t<
        std::is_same_v<U, T> && Dimensions == 0 && detail::is_operation<Operation, Family>, int>;

    template <typename U>
    using if_countable =
        std::enable_if_t<std::is_integral_v<detail::element_t<U>> && !std::is_same_v<U, bool>,
                         if_offered<U, plus>>;

  public:
    using value_type = T;
    using binary_operation = Operation;
    static constexpr int dimensions = Dimensions;

    reducer(const reducer &) = delete;
    reducer &operator=(const reducer &) = delete;

    ~reducer()
    {
        if constexpr (Dimensions == 0) {
            reduction_.add_shared(*shared_, own_);
        }
    }

    template <int D = Dimensions, std::enable_if_t<D == 0, int> = 0>
    reducer &combine(const T &partial)
    {
        reduction_.add(own_, partial);
        return *this;
    }

    template <int D = Dimensions, std::enable_if_t<D == 1, int> = 0>
    reducer<T, Operation, 0, Reduction> operator[](std::size_t index)
    {
        if constexpr (detail::is_device) {
            assert(index < reduction_.count);
        } else if (index >= reduction_.count) {
            detail::raise(errc::invalid, "index %zu is outside a reduction's span of %zu", index,
                          reduction_.count);
        }
        return {reduction_, shared_ + index};
    }

    template <typename Sum = sum_type,
              std::enable_if_t<std::is_same_v<decltype(Sum::value), T>, int> = 0>
    T identity() const
    {
        return reduction_.identity.value;
    }

    RONDO_SYCL_REDUCER_OPERATOR(+=, plus)
    RONDO_SYCL_REDUCER_OPERATOR(*=, multiplies)
    RONDO_SYCL_REDUCER_OPERATOR(&=, bit_and)
    RONDO_SYCL_REDUCER_OPERATOR(|=, bit_or)
    RONDO_SYCL_REDUCER_OPERATOR(^=, bit_xor)

    template <typename U = T, if_countable<U> = 0> reducer &operator++()
    {
        return combine(T(1));
    }

    template <typename U = T, if_countable<U> = 0> void operator++(int)
    {
        combine(T(1));
    }

  private:
    friend detail::builder;
    template <typename, typename, int, typename> friend class reducer;

    reducer(const Reduction &owner, sum_type *shared)
        : reduction_(owner), shared_(shared), own_(owner.identity)
    {
    }

    const Reduction &reduction_;
    sum_type *shared_;
    sum_type own_;
};

#undef RONDO_SYCL_REDUCER_OPERATOR

namespace detail
{

/* Counts the groups whose results are in the variables. A graph runs its node many times, so the
 * count starts again after the last. The lock orders only the threads of this one command. */
class merge_turn
{
  public:
    struct progress {
        std::mutex lock;
        std::size_t merged_groups = 0;
    };

    merge_turn(progress &shared, const rondo_range &range, std::size_t group_count);

    bool is_first() const
    {
        return is_first_;
    }

  private:
    std::lock_guard<std::mutex> held_;
    bool is_first_;
};

template <typename Kernel, typename... Reductions> struct kernel_and_reductions {
    static_assert((is_reduction<Reductions> && ...),
                  "only results of sycl::reduction may stand between the range and the kernel");

    kernel_and_reductions(const Kernel &given, const Reductions &...all)
        : kernel(given), reductions(all...)
    {
    }

    Kernel kernel;
    std::tuple<Reductions...> reductions;
};

template <typename Kernel, typename... Reductions>
struct reducing_kernel : kernel_and_reductions<Kernel, Reductions...> {
    using kernel_and_reductions<Kernel, Reductions...>::kernel_and_reductions;

    mutable merge_turn::progress progress;
};

template <typename Kernel, typename... Reductions>
struct shipped<reducing_kernel<Kernel, Reductions...>> {
    using type = kernel_and_reductions<Kernel, Reductions...>;
    static constexpr std::size_t result_bytes = (Reductions::result_bytes + ...);
};

template <typename Kernel, typename... Reductions>
inline constexpr bool is_inline<reducing_kernel<Kernel, Reductions...>> = false;

template <typename Walk, typename Kernel, typename... Reductions>
struct runner<Walk, reducing_kernel<Kernel, Reductions...>> {
    using stored = arguments<grid_head, reducing_kernel<Kernel, Reductions...>>;
    using partials = std::tuple<std::vector<typename Reductions::partial>...>;
    using indices = std::index_sequence_for<Reductions...>;

    static constexpr attribute_marks marks =
        marks_of<Kernel, typename Walk::grouped_item, typename Reductions::reducer_type...>();

    static bool run(const rondo_args *args, const rondo_range *range, std::size_t first,
                    std::size_t end)
    {
        return run_each(args, range, first, end, indices());
    }

    RONDO_SYCL_VECTORISE static bool body(const rondo_item *item, const rondo_args *args)
    {
        body_each(item, stored::of(args), indices());
        return true;
    }

    template <std::size_t... Index>
    static bool run_each(const rondo_args *args, const rondo_range *range, std::size_t first,
                         std::size_t end, std::index_sequence<Index...>)
    {
        const auto &own = stored::of(args).payload();
        partials sums{std::get<Index>(own.reductions).make_partials()...};
        void *const starts[] = {std::get<Index>(sums).data()...};
        const bool succeeded = run_groups(args, range, first, end, starts);
        const merge_turn turn(own.progress, *range, end - first);
        (std::get<Index>(own.reductions).merge_all(std::get<Index>(sums), turn.is_first()), ...);
        return succeeded;
    }

    template <std::size_t... Index>
    RONDO_SYCL_VECTORISE static void body_each(const rondo_item *item, const stored &args,
                                               std::index_sequence<Index...>)
    {
        const auto &own = args.payload();
        void *const *sums = partial_results();
        Walk walk(item, args.head);
        walk.run(own.kernel, builder::make<typename Reductions::reducer_type>(
                                 std::get<Index>(own.reductions),
                                 static_cast<typename Reductions::partial *>(sums[Index]))...);
    }
};

template <int Dimensions, std::size_t Count, typename T, typename Operation>
reduction_of<T, Operation, Dimensions, Count, true>
make_reduction(T *variables, const property_list &properties, const Operation &operation,
               const T &identity)
{
    const bool initializes = properties.has_property<property::reduction::initialize_to_identity>();
    return {{}, variables, {identity}, operation, initializes};
}

template <int Dimensions, std::size_t Count, typename T, typename Operation>
auto make_reduction(T *variables, const property_list &properties, const Operation &operation)
{
    if constexpr (has_known_identity_v<Operation, T>) {
        return make_reduction<Dimensions, Count>(variables, properties, operation,
                                                 T(known_identity_v<Operation, T>));
    } else {
        if (properties.has_property<property::reduction::initialize_to_identity>()) {
            raise(errc::invalid, "initialize_to_identity needs an identity, and none is known for "
                                 "this operation and type; pass one to sycl::reduction");
        }
        return reduction_of<T, Operation, Dimensions, Count, false>{
            {}, variables, {}, operation, false};
    }
}

template <typename T, int Dimensions, typename Allocator>
T *reduction_variable(buffer<T, Dimensions, Allocator> &variable, handler &group_handler)
{
    if (variable.size() != 1) {
        raise(errc::invalid, "the buffer of a reduction must have one element, and this has %zu",
              variable.size());
    }
    return &*accessor<T, Dimensions, access_mode::read_write>(variable, group_handler).begin();
}

template <typename T, std::size_t Extent> T *reduction_variables(span<T, Extent> variables)
{
    static_assert(Extent != dynamic_extent, "the span of a reduction must have a static extent");
    return variables.data();
}

/* Keeps a parameter out of deduction. */
template <typename T> using exactly = std::enable_if_t<true, T>;

template <typename Operation>
using if_operation = std::enable_if_t<!std::is_convertible_v<Operation, property_list>, int>;

} // namespace detail

template <typename T, typename Operation>
auto reduction(T *variable, Operation operation, const property_list &properties = {})
{
    return detail::make_reduction<0, 1>(variable, properties, operation);
}

template <typename T, typename Operation, detail::if_operation<Operation> = 0>
auto reduction(T *variable, const detail::exactly<T> &identity, Operation operation,
               const property_list &properties = {})
{
    return detail::make_reduction<0, 1>(variable, properties, operation, identity);
}

template <typename T, std::size_t Extent, typename Operation>
auto reduction(span<T, Extent> variables, Operation operation, const property_list &properties = {})
{
    return detail::make_reduction<1, Extent>(detail::reduction_variables(variables), properties,
                                             operation);
}

template <typename T, std::size_t Extent, typename Operation, detail::if_operation<Operation> = 0>
auto reduction(span<T, Extent> variables, const detail::exactly<T> &identity, Operation operation,
               const property_list &properties = {})
{
    return detail::make_reduction<1, Extent>(detail::reduction_variables(variables), properties,
                                             operation, identity);
}

template <typename T, int Dimensions, typename Allocator, typename Operation>
auto reduction(buffer<T, Dimensions, Allocator> variable, handler &group_handler,
               Operation operation, const property_list &properties = {})
{
    return reduction(detail::reduction_variable(variable, group_handler), operation, properties);
}

template <typename T, int Dimensions, typename Allocator, typename Operation,
          detail::if_operation<Operation> = 0>
auto reduction(buffer<T, Dimensions, Allocator> variable, handler &group_handler,
               const detail::exactly<T> &identity, Operation operation,
               const property_list &properties = {})
{
    return reduction(detail::reduction_variable(variable, group_handler), identity, operation,
                     properties);
}

} // namespace sycl

#endif
