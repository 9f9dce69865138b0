/* sycl_ext_oneapi_accessor_properties. Both properties are promises, which change nothing here. */
#ifndef RONDO_SYCL_EXT_ONEAPI_ACCESSOR_PROPERTY_LIST_HPP
#define RONDO_SYCL_EXT_ONEAPI_ACCESSOR_PROPERTY_LIST_HPP

#include <sycl/core/property_list.hpp>

namespace sycl
{

namespace detail
{

/* The base of a property that is part of an accessor's type. */
template <typename Self> struct static_property {
    template <bool = true> struct instance : property_base {
        friend constexpr bool operator==(instance, instance)
        {
            return true;
        }
    };
};

} // namespace detail

namespace ext::oneapi
{

namespace property
{
struct no_alias : sycl::detail::static_property<no_alias> {
};
struct no_offset : sycl::detail::static_property<no_offset> {
};
} // namespace property

inline constexpr property::no_alias::instance<> no_alias;
inline constexpr property::no_offset::instance<> no_offset;

template <typename Property>
using is_compile_time_property = std::is_base_of<sycl::detail::static_property<Property>, Property>;

template <typename... Listed> class accessor_property_list : public property_list
{
  public:
    using property_list::property_list;

    accessor_property_list(const property_list &others) : property_list(others)
    {
    }

    template <typename Property>
    static constexpr bool lists = (std::is_same_v<Listed, typename Property::template instance<>> ||
                                   ...);
};

template <typename... Listed>
accessor_property_list(Listed...) -> accessor_property_list<Listed...>;

} // namespace ext::oneapi
} // namespace sycl

#endif
