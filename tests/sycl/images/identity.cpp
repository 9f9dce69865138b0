/* Prints what programs ask when they choose a device. */
#include <sycl/sycl.hpp>

int main() /* NOLINT(bugprone-exception-escape): an exception fails the test */
{
    namespace info = sycl::info;
    const sycl::device gpu(sycl::gpu_selector_v);
    std::cout << gpu.get_platform().get_info<info::platform::name>() << "; "
              << gpu.get_info<info::device::vendor>() << "; "
              << gpu.get_info<info::device::version>()
              << "; double: " << gpu.has(sycl::aspect::fp64) << gpu.has_extension("cl_khr_fp64")
              << !gpu.get_info<info::device::double_fp_config>().empty() << "\n";
}
