/* Turns a kernel's type into a rondo_kernel, and its value into that kernel's arguments. */
#ifndef RONDO_SYCL_KERNEL_LAUNCH_HPP
#define RONDO_SYCL_KERNEL_LAUNCH_HPP

#include <sycl/host/walk.hpp>
#include <sycl/kernel/attributes.hpp>

namespace sycl::detail
{

/* Names */

/* The name of a kernel that was given none. */
class unnamed_kernel;

struct fixed_name {
    char text[96];
};

/* Takes T's name out of the signature of name_of<T>. gcc calls a closure "f(int)::<lambda(...)>",
 * which becomes "lambda in f". clang calls it "(lambda at DIRECTORY/FILE:LINE:COLUMN)". */
constexpr fixed_name shorten_name(const char *signature)
{
    const auto starts_with = [](const char *text, const char *prefix) {
        for (; *prefix && *text == *prefix; prefix++) {
            text++;
        }
        return !*prefix;
    };
    const char *first = signature;
    while (!starts_with(first, "T = ")) {
        first++;
    }
    first += sizeof "T = " - 1;
    const char *end = first;
    while (end[1]) {
        end++;
    }
    const char *prefix = "";
    if (starts_with(first, "(lambda at ")) {
        prefix = "lambda at ";
        first += sizeof "(lambda at " - 1;
        for (const char *each = first; each < end; each++) {
            first = *each == '/' ? each + 1 : first;
        }
        end--;
    } else if (starts_with(end - 2, ")>")) {
        prefix = "lambda in ";
        first += starts_with(first, "{anonymous}::") ? sizeof "{anonymous}::" - 1 : 0;
        for (end = first + 1; *end != '(' && *end != '<';) {
            end++;
        }
    } else {
        /* A name that is declared inside a function comes after that function's. */
        int depth = 0;
        for (const char *each = first; each < end; each++) {
            depth += (*each == '<' || *each == '(') - (*each == '>' || *each == ')');
            first =
                depth == 0 && (*each == ')' || *each == '>') && each[1] == ':' ? each + 3 : first;
        }
    }
    fixed_name name{};
    std::size_t length = 0;
    while (*prefix) {
        name.text[length++] = *prefix++;
    }
    while (first < end && length + 2 < sizeof name.text) {
        name.text[length++] = *first++;
    }
    /* clang would write a name with many zeros after it as numbers, which `rondo sycl` cannot read.
     */
    name.text[sizeof name.text - 1] = '.';
    return name;
}

template <typename T> constexpr auto name_of()
{
    return shorten_name(__PRETTY_FUNCTION__);
}

template <typename Named> inline constexpr fixed_name readable_name = name_of<Named>();

/* Arguments */

/* A kernel that cannot be copied as bytes lives on the heap, until its command's cleanup. */
class boxed_base
{
  public:
    boxed_base() = default;
    boxed_base(const boxed_base &) = delete;
    boxed_base &operator=(const boxed_base &) = delete;
    virtual ~boxed_base() = default;
};

template <typename Payload> struct boxed final : boxed_base {
    template <typename... Args> explicit boxed(const Args &...args) : payload(args...)
    {
    }

    Payload payload;
};

inline constexpr std::size_t max_inline_bytes = 1024;

template <typename Payload>
inline constexpr bool is_inline = std::conjunction_v<std::is_trivially_copy_constructible<Payload>,
                                                     std::is_trivially_destructible<Payload>> &&
                                  sizeof(Payload) <= max_inline_bytes &&
                                  alignof(Payload) <= RONDO_MAX_ARGS_ALIGNMENT;

template <typename Head, typename Payload> struct arguments {
    static const arguments &of(const rondo_args *args)
    {
        return *static_cast<const arguments *>(static_cast<const void *>(args));
    }

    const Payload &payload() const
    {
        if constexpr (is_inline<Payload>) {
            return stored;
        } else {
            return *stored;
        }
    }

    Head head;
    std::conditional_t<is_inline<Payload>, Payload, const Payload *> stored;
};

/* Descriptions */

struct kernel_description {
    rondo_kernel kernel; /* first, so that run_groups can find the rest */
    bool (*body)(const rondo_item *item, const rondo_args *args);
    attribute_marks marks;
};

bool run_grid(const rondo_args *args, const rondo_range *range, std::size_t first, std::size_t end);
bool run_task(const rondo_args *args, const rondo_range *range, std::size_t first, std::size_t end);

/* How a kernel without reductions runs. */
template <typename Walk, typename Payload> struct runner {
    static constexpr auto run =
        std::is_same_v<Walk, task_walk> && !is_checked ? run_task : run_grid;
    static constexpr attribute_marks marks = marks_of<Payload, typename Walk::grouped_item>();

    RONDO_SYCL_VECTORISE static bool body(const rondo_item *item, const rondo_args *args)
    {
        const auto &own = arguments<typename Walk::head, Payload>::of(args);
        Walk(item, own.head).run(own.payload());
        return true;
    }
};

/* Rondo takes two kernels with one name and line for copies of each other, but two closures may
 * have the same name. So the address of the name stands for the line. It is a constant to
 * the linker, and needs no guard, which would order the program's threads. */
template <typename Named, typename Walk, typename Payload> struct described {
    static constexpr fixed_name name = name_of<Named>();
    static inline const kernel_description description = {
        {sizeof(rondo_kernel),
         name.text,
         reinterpret_cast<std::size_t>(&name),
         nullptr,
         0,
         sizeof(arguments<typename Walk::head, Payload>),
         {0, 0, 0},
         runner<Walk, Payload>::run,
         nullptr,
         nullptr},
        runner<Walk, Payload>::body,
        runner<Walk, Payload>::marks};
};

} // namespace sycl::detail

#endif
