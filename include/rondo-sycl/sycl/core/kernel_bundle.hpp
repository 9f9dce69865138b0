/* Trivial kernel bundles. Every kernel is compiled with the program and runs on every device, so a
 * bundle is a context, some of its devices, and either a list of names or all kernels. Only the
 * executable state exists. */
#ifndef RONDO_SYCL_CORE_KERNEL_BUNDLE_HPP
#define RONDO_SYCL_CORE_KERNEL_BUNDLE_HPP

#include <sycl/core/context.hpp>
#include <sycl/core/info.hpp>

namespace sycl
{

class kernel_id
{
  public:
    /* The name is the compiler's text for detail::kernel_name, whose address is the identity. */
    explicit kernel_id(const char *(*name)()) noexcept : name_(name)
    {
    }

    const char *get_name() const noexcept
    {
        return name_();
    }

    const void *identity() const noexcept
    {
        return reinterpret_cast<const void *>(name_);
    }
    friend bool operator==(const kernel_id &left, const kernel_id &right) noexcept
    {
        return left.name_ == right.name_;
    }
    friend bool operator!=(const kernel_id &left, const kernel_id &right) noexcept
    {
        return left.name_ != right.name_;
    }

  private:
    const char *(*name_)();
};

namespace detail
{

template <typename Name> const char *kernel_name()
{
    return __PRETTY_FUNCTION__;
}

struct bundle_contents final : counted {
    bundle_contents(context its_context, std::vector<device> its_devices,
                    std::optional<std::vector<kernel_id>> its_kernels);

    bool has(const kernel_id &id) const noexcept;
    bool has(const device &candidate) const noexcept;

    context within;
    std::vector<device> devices;
    std::optional<std::vector<kernel_id>> kernels; /* none stands for all */
};

/* Throws errc::invalid unless the list has devices, and only those of the context. */
void check_bundle_devices(const context &within, const std::vector<device> &devices);

shared<bundle_contents> make_bundle(bundle_state state, const context &within,
                                    const std::vector<device> &devices,
                                    std::optional<std::vector<kernel_id>> kernels);

shared<bundle_contents> join_bundles(const std::vector<const bundle_contents *> &parts);

[[noreturn]] void refuse_to_list_kernels();

} // namespace detail

template <typename Name> kernel_id get_kernel_id()
{
    return kernel_id(detail::kernel_name<Name>);
}

[[noreturn]] inline std::vector<kernel_id> get_kernel_ids()
{
    detail::refuse_to_list_kernels();
}

template <bundle_state State>
class kernel_bundle : public detail::handle<kernel_bundle<State>, detail::bundle_contents>
{
  public:
    explicit kernel_bundle(detail::shared<detail::bundle_contents> contents) noexcept
        : kernel_bundle::handle(std::move(contents))
    {
    }

    backend get_backend() const noexcept
    {
        return this->state().within.get_backend();
    }
    context get_context() const noexcept
    {
        return this->state().within;
    }
    std::vector<device> get_devices() const
    {
        return this->state().devices;
    }
    bool empty() const noexcept
    {
        return this->state().kernels && this->state().kernels->empty();
    }

    bool has_kernel(const kernel_id &id) const noexcept
    {
        return this->state().has(id);
    }
    bool has_kernel(const kernel_id &id, const device &on) const noexcept
    {
        return has_kernel(id) && this->state().has(on);
    }
    template <typename Name, typename... Device> bool has_kernel(const Device &...on) const noexcept
    {
        return has_kernel(get_kernel_id<Name>(), on...);
    }

    std::vector<kernel_id> get_kernel_ids() const
    {
        return this->state().kernels ? *this->state().kernels : sycl::get_kernel_ids();
    }

    kernel get_kernel(const kernel_id &id) const;
    template <typename Name> kernel get_kernel() const;

    bool contains_specialization_constants() const noexcept
    {
        return false;
    }
    bool native_specialization_constant() const noexcept
    {
        return false;
    }
};

/* It answers queries. It cannot be launched, since its name does not lead to its closure. */
class kernel : public detail::with_info<kernel>
{
  public:
    kernel(kernel_bundle<bundle_state::executable> bundle, const kernel_id &id);

    context get_context() const
    {
        return bundle_.get_context();
    }
    kernel_bundle<bundle_state::executable> get_kernel_bundle() const
    {
        return bundle_;
    }

    using with_info::get_info;
    template <typename Descriptor> typename Descriptor::return_type get_info(const device &on) const
    {
        detail::check_bundle_devices(get_context(), {on});
        return Descriptor::get(on);
    }

    /* The older form, for queries that took a work-group's size. No answer depends on it. */
    template <typename Descriptor>
    typename Descriptor::return_type get_info(const device &on, const range<3> &) const
    {
        return get_info<Descriptor>(on);
    }

    const void *identity() const noexcept
    {
        return id_.identity();
    }
    friend bool operator==(const kernel &left, const kernel &right) noexcept
    {
        return left.bundle_ == right.bundle_ && left.id_ == right.id_;
    }
    friend bool operator!=(const kernel &left, const kernel &right) noexcept
    {
        return !(left == right);
    }

  private:
    kernel_bundle<bundle_state::executable> bundle_;
    kernel_id id_;
};

template <bundle_state State> kernel kernel_bundle<State>::get_kernel(const kernel_id &id) const
{
    return {*this, id};
}

template <bundle_state State>
template <typename Name>
kernel kernel_bundle<State>::get_kernel() const
{
    return get_kernel(get_kernel_id<Name>());
}

template <bundle_state State>
kernel_bundle<State> get_kernel_bundle(const context &within, const std::vector<device> &devices)
{
    return kernel_bundle<State>(detail::make_bundle(State, within, devices, std::nullopt));
}

template <bundle_state State>
kernel_bundle<State> get_kernel_bundle(const context &within, const std::vector<device> &devices,
                                       const std::vector<kernel_id> &ids)
{
    return kernel_bundle<State>(detail::make_bundle(State, within, devices, ids));
}

template <bundle_state State> kernel_bundle<State> get_kernel_bundle(const context &within)
{
    return get_kernel_bundle<State>(within, within.get_devices());
}

template <bundle_state State>
kernel_bundle<State> get_kernel_bundle(const context &within, const std::vector<kernel_id> &ids)
{
    return get_kernel_bundle<State>(within, within.get_devices(), ids);
}

template <typename Name, bundle_state State>
kernel_bundle<State> get_kernel_bundle(const context &within, const std::vector<device> &devices)
{
    return get_kernel_bundle<State>(within, devices, {get_kernel_id<Name>()});
}

template <typename Name, bundle_state State>
kernel_bundle<State> get_kernel_bundle(const context &within)
{
    return get_kernel_bundle<Name, State>(within, within.get_devices());
}

template <bundle_state State>
bool has_kernel_bundle(const context &within, const std::vector<device> &devices,
                       const std::vector<kernel_id> & = {})
{
    detail::check_bundle_devices(within, devices);
    return State == bundle_state::executable;
}

template <bundle_state State>
bool has_kernel_bundle(const context &, const std::vector<kernel_id> & = {})
{
    return State == bundle_state::executable;
}

template <typename Name, bundle_state State>
bool has_kernel_bundle(const context &within, const std::vector<device> &devices)
{
    return has_kernel_bundle<State>(within, devices);
}

template <typename Name, bundle_state State> bool has_kernel_bundle(const context &within)
{
    return has_kernel_bundle<State>(within);
}

inline bool is_compatible(const std::vector<kernel_id> &, const device &)
{
    return true;
}

template <typename Name> bool is_compatible(const device &on)
{
    return is_compatible({get_kernel_id<Name>()}, on);
}

template <bundle_state State>
kernel_bundle<State> join(const std::vector<kernel_bundle<State>> &bundles)
{
    std::vector<const detail::bundle_contents *> parts;
    parts.reserve(bundles.size());
    for (const kernel_bundle<State> &each : bundles) {
        parts.push_back(&each.state());
    }
    return kernel_bundle<State>(detail::join_bundles(parts));
}

/* No bundle is in the states that these take, but a program may have a path that calls them. */

template <typename... Rest>
kernel_bundle<bundle_state::object> compile(const kernel_bundle<bundle_state::input> &,
                                            const Rest &...)
{
    detail::unsupported("compiling kernel bundles");
}

template <typename... Rest>
kernel_bundle<bundle_state::executable> link(const kernel_bundle<bundle_state::object> &,
                                             const Rest &...)
{
    detail::unsupported("linking kernel bundles");
}

template <typename... Rest>
kernel_bundle<bundle_state::executable> build(const kernel_bundle<bundle_state::input> &,
                                              const Rest &...)
{
    detail::unsupported("building kernel bundles");
}

} // namespace sycl

RONDO_SYCL_HASH(sycl::kernel_id);
RONDO_SYCL_HASH(sycl::kernel);

template <sycl::bundle_state State>
struct std::hash<sycl::kernel_bundle<State>> : sycl::detail::handle_hash {
};

#endif
