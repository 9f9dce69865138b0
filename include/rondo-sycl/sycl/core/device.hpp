/* Devices, their platforms, and the selectors that choose among them. Both live as long as the
 * process, so their classes are plain pointers. */
#ifndef RONDO_SYCL_CORE_DEVICE_HPP
#define RONDO_SYCL_CORE_DEVICE_HPP

#include <sycl/core/aspect.hpp>
#include <sycl/core/exception.hpp>
#include <sycl/core/info_values.hpp>

#include <string>
#include <vector>

namespace sycl
{
namespace detail
{

struct device_state;
struct platform_state;

template <typename Selector>
using if_selector =
    std::enable_if_t<std::is_invocable_r_v<int, const Selector &, const device &>, bool>;

/* A reference to any selector, so that the code that chooses is no template. */
using selector = std::function<int(const device &)>;

/* Gives the device with the highest score, or throws errc::runtime if all are negative. */
device select(const selector &score);

/* RONDO_SUB_GROUP_SIZE, or 0 if that is unset. */
uint32_t chosen_sub_group_size();

/* The items in a sub-group, unless the kernel requires another number. */
uint32_t sub_group_size(const device &of);

backend backend_of(const platform &subject) noexcept;
backend backend_of(const device &subject) noexcept;
backend backend_of(const context &subject) noexcept;
backend backend_of(const queue &subject) noexcept;
backend backend_of(const kernel &subject) noexcept;

namespace bases
{

/* The members that every class of the runtime has. A descriptor of info.hpp answers for itself. */
template <typename Derived> class with_info
{
  public:
    template <typename Descriptor> typename Descriptor::return_type get_info() const
    {
        return Descriptor::get(static_cast<const Derived &>(*this));
    }
    template <typename Descriptor> typename Descriptor::return_type get_backend_info() const
    {
        raise(errc::backend_mismatch, "get_backend_info: Rondo's back end has no descriptors");
    }
    backend get_backend() const noexcept
    {
        return backend_of(static_cast<const Derived &>(*this));
    }
};

} // namespace bases

using bases::with_info;

} // namespace detail

class device : public detail::with_info<device>
{
  public:
    device();
    template <typename Selector, detail::if_selector<Selector> = true>
    explicit device(const Selector &selector)
        : device(detail::select([&](const device &each) -> int { return selector(each); }))
    {
    }
    explicit device(const detail::device_state &state) noexcept : state_(&state)
    {
    }

    bool is_cpu() const;
    bool is_gpu() const;
    bool is_accelerator() const;
    bool has(aspect feature) const;
    bool has_extension(const std::string &extension) const;
    platform get_platform() const;

    /* SYCL 1.2.1's host device is gone, and Rondo's is a CPU device. */
    bool is_host() const
    {
        return false;
    }

    template <info::partition_property, typename How>
    std::vector<device> create_sub_devices(const How &) const
    {
        detail::unsupported("sub-devices");
    }

    static std::vector<device> get_devices(info::device_type type = info::device_type::all);

    rondo_device *rondo_handle() const noexcept;
    const detail::device_state &state() const noexcept
    {
        return *state_;
    }
    const void *identity() const noexcept
    {
        return state_;
    }
    friend bool operator==(const device &left, const device &right) noexcept
    {
        return left.state_ == right.state_;
    }
    friend bool operator!=(const device &left, const device &right) noexcept
    {
        return left.state_ != right.state_;
    }

  private:
    const detail::device_state *state_;
};

/* The devices of one of Rondo's back ends. */
class platform : public detail::with_info<platform>
{
  public:
    platform();
    template <typename Selector, detail::if_selector<Selector> = true>
    explicit platform(const Selector &selector) : platform(device(selector).get_platform())
    {
    }
    explicit platform(const detail::platform_state &state) noexcept : state_(&state)
    {
    }

    std::vector<device> get_devices(info::device_type type = info::device_type::all) const;
    bool has(aspect feature) const;
    bool has_extension(const std::string &extension) const;
    bool is_host() const
    {
        return false;
    }

    /* The context of each queue that was constructed without one. */
    context khr_get_default_context() const;
    context ext_oneapi_get_default_context() const;

    static std::vector<platform> get_platforms();

    const detail::platform_state &state() const noexcept
    {
        return *state_;
    }
    const void *identity() const noexcept
    {
        return state_;
    }
    friend bool operator==(const platform &left, const platform &right) noexcept
    {
        return left.state_ == right.state_;
    }
    friend bool operator!=(const platform &left, const platform &right) noexcept
    {
        return left.state_ != right.state_;
    }

  private:
    const detail::platform_state *state_;
};

int default_selector_v(const device &candidate);
int cpu_selector_v(const device &candidate);
int gpu_selector_v(const device &candidate);
int accelerator_selector_v(const device &candidate);

/* Chooses as the default selector does, among the devices that have each aspect of `wanted` and
 * none of `denied`. */
detail::selector aspect_selector(const std::vector<aspect> &wanted,
                                 const std::vector<aspect> &denied = {});

template <typename... Aspects> detail::selector aspect_selector(aspect first, Aspects... others)
{
    return aspect_selector(std::vector<aspect>{first, others...}, std::vector<aspect>());
}

template <aspect... Wanted> detail::selector aspect_selector()
{
    return aspect_selector(std::vector<aspect>{Wanted...});
}

/* The selectors of SYCL 1.2.1, which were classes. */
class device_selector
{
  public:
    virtual ~device_selector() = default;
    virtual int operator()(const device &candidate) const = 0;
    virtual device select_device() const
    {
        return device(*this);
    }
};

namespace detail
{
template <int (&Score)(const device &)> class selector_class : public device_selector
{
  public:
    int operator()(const device &candidate) const override
    {
        return Score(candidate);
    }
};
} // namespace detail

using default_selector = detail::selector_class<default_selector_v>;
using cpu_selector = detail::selector_class<cpu_selector_v>;
using gpu_selector = detail::selector_class<gpu_selector_v>;
using accelerator_selector = detail::selector_class<accelerator_selector_v>;
using host_selector = cpu_selector;

} // namespace sycl

RONDO_SYCL_HASH(sycl::device);
RONDO_SYCL_HASH(sycl::platform);

#define SYCL_KHR_DEFAULT_CONTEXT 1
#define SYCL_EXT_ONEAPI_DEFAULT_CONTEXT 1

#endif
