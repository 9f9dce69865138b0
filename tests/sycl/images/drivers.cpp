/* What only a driver's device has: native handles, its limits, and printing through a log. */
#include "sycl/harness/harness.hpp"

#include <cstring>
#include <dlfcn.h>
#include <sycl/sycl.hpp>

#ifdef __clang__
#pragma clang diagnostic ignored "-Wunknown-attributes"
#endif

namespace
{

namespace ext = sycl::ext::oneapi::experimental;
using sycl::backend;
using sycl::errc;

bool contains(const std::string &text, const char *part)
{
    return text.find(part) != std::string::npos;
}

template <typename Function> Function *function_in(const char *library, const char *name)
{
    void *found = dlsym(dlopen(library, RTLD_NOW), name);
    CHECK(found != nullptr);
    return reinterpret_cast<Function *>(found);
}

/* Each of these has the driver itself copy, on one of its streams. */

int copy_natively(CUstream_st *stream, void *to, const void *from, size_t bytes)
{
    void *context = nullptr;
    CHECK_EQUAL(
        function_in<int(void *, void **)>("libcuda.so.1", "cuStreamGetCtx")(stream, &context), 0);
    CHECK_EQUAL(function_in<int(void *)>("libcuda.so.1", "cuCtxSetCurrent")(context), 0);
    using function = int(void *, const void *, size_t, void *);
    return function_in<function>("libcuda.so.1", "cuMemcpyAsync")(to, from, bytes, stream);
}

int copy_natively(_cl_command_queue *stream, void *to, const void *from, size_t bytes)
{
    using function = int(void *, unsigned, void *, const void *, size_t, unsigned, void *, void *);
    return function_in<function>("libOpenCL.so.1", "clEnqueueSVMMemcpy")(stream, 0, to, from, bytes,
                                                                         0, nullptr, nullptr);
}

template <backend Backend> void check_native_work()
{
    sycl::queue queue{sycl::property::queue::in_order()};
    int *cell = sycl::malloc_host<int>(4, queue);
    sycl::buffer<int> number{sycl::range(1)};
    const auto twice = [&] {
        queue.submit([&](sycl::handler &group) {
            group.single_task([value = sycl::accessor(number, group)] { value[0] *= 2; });
        });
    };
    const auto copy_out = [&](sycl::handler &group, int *to) {
        return [=, value = sycl::accessor(number, group, sycl::read_only)](
                   sycl::interop_handle handle) {
            const auto *from = reinterpret_cast<void *>(handle.get_native_mem<Backend>(value));
            CHECK_EQUAL(copy_natively(handle.get_native_queue<Backend>(), to, from, sizeof *to), 0);
        };
    };
    sycl::host_accessor(number, sycl::no_init)[0] = 3;
    twice();
    queue.submit([&](sycl::handler &group) {
        group.ext_codeplay_enqueue_native_command(copy_out(group, cell));
    });
    twice();
    queue.submit([&](sycl::handler &group) { group.host_task(copy_out(group, cell + 1)); });

    auto *const stream = sycl::get_native<Backend>(queue);
    queue.single_task([=] { cell[2] = cell[0] + cell[1]; });
    CHECK_EQUAL(copy_natively(stream, cell + 3, cell + 2, sizeof *cell), 0);
    queue.wait_and_throw();
    CHECK(std::vector(cell, cell + 4) == std::vector({6, 12, 18, 18}));
    CHECK(sycl::get_native<Backend>(sycl::context(queue.get_device())) != nullptr);
    sycl::free(cell, queue);
}

} // namespace

SYCL_TEST(every_object_names_the_back_end_of_its_device)
{
    sycl::queue queue;
    const backend own = queue.get_backend();
    CHECK(own != backend::ext_rondo);
    CHECK(queue.get_context().get_backend() == own &&
          queue.get_device().get_platform().get_backend() == own);
    CHECK(queue.single_task([] {}).get_backend() == own);
    CHECK(queue.ext_oneapi_submit_barrier().get_backend() == own);
    queue.wait();
    CHECK(!queue.get_device().has(sycl::aspect::usm_system_allocations));
    CHECK_THROWS(errc::backend_mismatch, sycl::get_native<backend::ext_oneapi_hip>(queue));
}

SYCL_TEST(a_program_can_tell_the_vendor_and_the_version)
{
    const sycl::device device;
    const bool is_opencl = device.get_backend() == backend::opencl;
    CHECK(contains(device.get_platform().get_info<sycl::info::platform::name>(),
                   is_opencl ? "OpenCL" : "CUDA"));
    CHECK(contains(device.get_info<sycl::info::device::vendor>(), is_opencl ? "Intel" : "NVIDIA"));
    CHECK(contains(device.get_info<sycl::info::device::version>(), is_opencl ? "OpenCL 3.0" : "."));
}

SYCL_TEST(only_the_host_promises_atomics_that_it_shares_with_kernels)
{
    for (const sycl::device &each : sycl::device::get_devices()) {
        const bool has_no_driver = each.get_backend() == sycl::backend::ext_rondo;
        CHECK(each.has(sycl::aspect::usm_atomic_host_allocations) == has_no_driver);
        CHECK(each.has(sycl::aspect::usm_atomic_shared_allocations) == has_no_driver);
    }
}

SYCL_TEST(the_drivers_own_work_takes_its_place_in_a_queue)
{
    if (sycl::device().get_backend() == backend::opencl) {
        check_native_work<backend::opencl>();
    } else {
        check_native_work<backend::ext_oneapi_cuda>();
    }
}

SYCL_TEST(the_host_has_no_native_commands)
{
    CHECK_THROWS(errc::feature_not_supported,
                 sycl::queue(harness::host_selector).submit([](sycl::handler &group) {
                     group.ext_codeplay_enqueue_native_command([](sycl::interop_handle) {});
                 }));
}

SYCL_TEST(printf_takes_each_conversion)
{
    sycl::queue queue;
    const std::string text = harness::output_of([&] {
        queue
            .single_task([] {
                ext::printf("%5d|%-4lx|%c|%.*f|%s|%%|%u\n", -12, 255L, 'x', 2, 1.5F, "text", -1);
                ext::printf("plain\n");
            })
            .wait();
    });
    CHECK_EQUAL(text, "  -12|ff  |x|1.50|text|%|4294967295\nplain\n");
}

SYCL_TEST(a_full_log_keeps_what_fits)
{
    sycl::queue queue;
    const std::string text = harness::output_of(
        [&] { queue.parallel_for(50000, [](size_t) { ext::printf("line\n"); }).wait(); });
    const size_t lines = text.size() / std::strlen("line\n");
    CHECK(lines > 20000 && lines < 50000);
    CHECK_EQUAL(std::count(text.begin(), text.end(), '\n'), lines);
}

SYCL_TEST(what_a_device_cannot_take_is_refused_by_name)
{
    sycl::queue queue;
    const std::array<char, 5000> table{};
    char *out = sycl::malloc_device<char>(1, queue);
    const auto large = [=] { *out = table[7]; };
    CHECK(contains(CHECK_THROWS(errc::kernel_argument, queue.single_task<class too_large>(large)),
                   "\"too_large\" captures 5008 bytes"));
    sycl::queue(harness::host_selector).single_task([=] { (void)table; }).wait();

    const auto wide = [](sycl::nd_item<1>) [[sycl::reqd_sub_group_size(64)]] {};
    CHECK(contains(CHECK_THROWS(errc::kernel_not_supported,
                                queue.parallel_for(sycl::nd_range<1>(64, 64), wide)),
                   "sub-groups of 64"));

    ext::command_graph graph(queue);
    CHECK(contains(CHECK_THROWS(errc::feature_not_supported, graph.add([](sycl::handler &group) {
                       group.single_task([] { ext::printf("node\n"); });
                   })),
                   "prints"));

    ext::node sum = graph.add([&](sycl::handler &group) {
        group.parallel_for(sycl::nd_range<1>(8, 4), sycl::reduction(out, sycl::plus<>()),
                           [](sycl::nd_item<1>, auto &) {});
    });
    CHECK(contains(CHECK_THROWS(errc::nd_range, sum.update_nd_range(sycl::nd_range<1>(12, 4))),
                   "cannot grow"));
    sycl::free(out, queue);
}
