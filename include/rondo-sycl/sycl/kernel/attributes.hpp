/* The kernel attributes reqd_sub_group_size and reqd_work_group_size, which stock compilers drop.
 *
 * A macro of each name adds `regparm`, an attribute that 64-bit code generation ignores, but which
 * becomes part of the call operator's type. The library reads its argument from that type's name.
 * gcc keeps any negative number there. clang keeps only 1 to 6, too few for a work-group's size.
 * Neither compiler evaluates an argument in a lambda's type if it depends on a template parameter.
 *
 * Each macro also sets a compile-time flag, by friend injection. So a file without the attributes
 * pays nothing, and a kernel whose type cannot be read is refused only in a file that has them. */
#ifndef RONDO_SYCL_KERNEL_ATTRIBUTES_HPP
#define RONDO_SYCL_KERNEL_ATTRIBUTES_HPP

#include <cstddef>
#include <initializer_list>
#include <type_traits>
#include <typeinfo>

namespace sycl::detail
{

struct sub_group_flag {
    friend auto is_set(sub_group_flag);
};

struct work_group_flag {
    friend auto is_set(work_group_flag);
};

/* Taking its size sets the flag, and gives an alignment that does a function no harm. */
template <typename Flag> struct alignas(16) set_flag {
    friend auto is_set(Flag)
    {
    }
};

/* `Kernel` only puts off the question until there is a kernel. */
template <typename Flag, typename Kernel, typename = void> inline constexpr bool has_flag = false;
template <typename Flag, typename Kernel>
inline constexpr bool
    has_flag<Flag, Kernel, decltype(is_set(std::conditional_t<true, Flag, Kernel>()))> = true;

#define RONDO_SYCL_SET(flag) sizeof(::sycl::detail::set_flag<::sycl::detail::flag>)

/* clang-format off */
#if defined(__clang__) && (defined(__x86_64__) || defined(__aarch64__)) && !defined(__SYCL_DEVICE_ONLY__)

#define RONDO_SYCL_QUIETLY(...)                                                                    \
    _Pragma("clang diagnostic push")                                                               \
    _Pragma("clang diagnostic ignored \"-Wignored-attributes\"")                                   \
    _Pragma("clang diagnostic ignored \"-Wgcc-compat\"")                                           \
    __VA_ARGS__                                                                                    \
    _Pragma("clang diagnostic pop")

/* The size of the result is the width's logarithm. The last overload takes any other width, and one
 * that depends on a template parameter. */
RONDO_SYCL_QUIETLY(
auto width_code(std::size_t width) -> char (&)[2] __attribute__((enable_if(width == 4, "")));
auto width_code(std::size_t width) -> char (&)[3] __attribute__((enable_if(width == 8, "")));
auto width_code(std::size_t width) -> char (&)[4] __attribute__((enable_if(width == 16, "")));
auto width_code(std::size_t width) -> char (&)[5] __attribute__((enable_if(width == 32, "")));
auto width_code(std::size_t width) -> char (&)[6] __attribute__((enable_if(width == 64, "")));
auto width_code(std::size_t width) -> char (&)[1];
)

#define RONDO_SYCL_TYPE_NAME(type) __PRETTY_FUNCTION__
#define RONDO_SYCL_MARK_SUB_GROUP(...)                                                             \
    RONDO_SYCL_QUIETLY(gnu::regparm(0 * RONDO_SYCL_SET(sub_group_flag) +                           \
        sizeof(::sycl::detail::width_code(static_cast<::std::size_t>(__VA_ARGS__)))))
#define RONDO_SYCL_MARK_WORK_GROUP(...)                                                            \
    RONDO_SYCL_QUIETLY(gnu::aligned(RONDO_SYCL_SET(work_group_flag)))
/* clang-format on */

#elif !defined(__clang__) && defined(__x86_64__) && defined(__cpp_rtti) && __GNUC__ < 16

/* In decimal, the code is 77701 or 77702, and then four digits for each of three sizes. */
constexpr long size_code(long kind, std::size_t first, std::size_t second, std::size_t third)
{
    for (const std::size_t size : {first, second, third}) {
        kind = kind * 10000 + static_cast<long>(size < 9999 ? size : 9999);
    }
    return kind;
}

template <std::size_t Width> struct sub_group_code {
    enum : long { value = size_code(77701, Width, 0, 0) };
};

template <std::size_t First, std::size_t Second = 0, std::size_t Third = 0> struct work_group_code {
    enum : long { value = size_code(77702, First, Second, Third) };
};

#define RONDO_SYCL_TYPE_NAME(type) typeid(type).name()
#define RONDO_SYCL_MARK_SUB_GROUP(...)                                                             \
    gnu::aligned(RONDO_SYCL_SET(sub_group_flag)),                                                  \
        gnu::regparm(-::sycl::detail::sub_group_code<(__VA_ARGS__)>::value)
#define RONDO_SYCL_MARK_WORK_GROUP(...)                                                            \
    gnu::aligned(RONDO_SYCL_SET(work_group_flag)),                                                 \
        gnu::regparm(-::sycl::detail::work_group_code<__VA_ARGS__>::value)

#else

#define RONDO_SYCL_TYPE_NAME(type) nullptr
#define RONDO_SYCL_MARK_SUB_GROUP(...) gnu::aligned(RONDO_SYCL_SET(sub_group_flag))
#define RONDO_SYCL_MARK_WORK_GROUP(...) gnu::aligned(RONDO_SYCL_SET(work_group_flag))

#endif

template <typename T> const char *type_name()
{
    return RONDO_SYCL_TYPE_NAME(T);
}

/* gcc warns that template arguments lose `aligned`. They keep `regparm`. */
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wignored-attributes"

template <typename Kernel, typename...> using plain_call = decltype(&Kernel::operator());
template <typename Kernel, typename... Parameters>
using generic_call = decltype(&Kernel::template operator()<Parameters...>);

template <typename, template <typename...> class Call, typename... Arguments>
inline constexpr bool has_call = false;
template <template <typename...> class Call, typename... Arguments>
inline constexpr bool has_call<std::void_t<Call<Arguments...>>, Call, Arguments...> = true;

/* The name of the type of a kernel's call operator, or null if that is overloaded. A generic lambda
 * may have `auto` for its item, or only for its reducers. */
template <typename Kernel, typename Item, typename... Reducers> const char *call_type_name()
{
    if constexpr (has_call<void, plain_call, Kernel>) {
        return type_name<decltype(&Kernel::operator())>();
    } else if constexpr (has_call<void, generic_call, Kernel, Item, Reducers...>) {
        return type_name<decltype(&Kernel::template operator()<Item, Reducers...>)>();
    } else if constexpr (has_call<void, generic_call, Kernel, Reducers...>) {
        return type_name<decltype(&Kernel::template operator()<Reducers...>)>();
    } else {
        return nullptr;
    }
}

#pragma GCC diagnostic pop

/* Where the library finds a kernel's attributes. */
struct attribute_marks {
    bool file_has_sub_group, file_has_work_group;
    const char *(*call_type)(); /* null if the file has neither attribute */
};

/* `Item` is void for a kernel that has no work-groups, to which the attributes mean nothing. */
template <typename Kernel, typename Item, typename... Reducers> constexpr attribute_marks marks_of()
{
    constexpr bool sub_group = has_flag<sub_group_flag, Kernel>;
    constexpr bool work_group = has_flag<work_group_flag, Kernel>;
    if constexpr (!std::is_void_v<Item> && (sub_group || work_group)) {
        return {sub_group, work_group, call_type_name<Kernel, Item, Reducers...>};
    } else {
        return {};
    }
}

} // namespace sycl::detail

/* Some name must follow the program's `sycl::`. gcc can be told not to warn of it. */
#if !defined(__clang__) && __GNUC__ >= 12
#pragma GCC diagnostic ignored_attributes "sycl::read_by_rondo,intel::read_by_rondo"
#pragma GCC diagnostic ignored_attributes "cl::read_by_rondo"
#endif

#define reqd_sub_group_size(...) read_by_rondo, RONDO_SYCL_MARK_SUB_GROUP(__VA_ARGS__)
#define reqd_work_group_size(...) read_by_rondo, RONDO_SYCL_MARK_WORK_GROUP(__VA_ARGS__)

#endif
