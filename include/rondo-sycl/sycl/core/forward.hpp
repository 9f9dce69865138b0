/* Declarations of the runtime classes, which refer to each other. */
#ifndef RONDO_SYCL_CORE_FORWARD_HPP
#define RONDO_SYCL_CORE_FORWARD_HPP

#include <cstddef>
#include <cstdint>
#include <iosfwd>

/* Rondo's reports name the line that submitted a command or made an allocation. A function that
 * does either is never inlined, so that its return address is that line of the user's. */
#define RONDO_SYCL_ENTRY __attribute__((noinline))
#define RONDO_SYCL_CALLER __builtin_return_address(0)

namespace sycl
{

using std::size_t;

class context;
class device;
class event;
class handler;
class kernel;
class platform;
class property_list;
class queue;

enum class bundle_state { input, object, executable };
template <bundle_state State> class kernel_bundle;

/* The host and virtual devices belong to `ext_rondo`. Nothing belongs to the last. */
enum class backend {
    ext_rondo,
    opencl,
    ext_oneapi_level_zero,
    ext_oneapi_cuda,
    ext_oneapi_hip,
    ext_oneapi_native_cpu,
};

std::ostream &operator<<(std::ostream &to, backend which);

namespace detail
{

/* Selects a constructor that takes over the caller's reference. */
inline constexpr struct adopt_t {
} adopt;

/* The name of a kernel that was given none. */
class unnamed_kernel;

/* For a static_assert that fails only if its template is instantiated. */
template <typename...> inline constexpr bool always_false = false;

} // namespace detail
} // namespace sycl

#endif
