/* Programs for checks.bats. The first argument names one, and a second gives its faulty form. */
#include <sycl/sycl.hpp>

#include <string>
#include <thread>

namespace
{

bool faulty;

void dependency()
{
    sycl::queue q;
    int *cell = sycl::malloc_shared<int>(1, q);
    const sycl::event first = q.single_task([=] { *cell = 1; });       // writes first
    q.single_task(faulty ? sycl::event() : first, [=] { *cell = 2; }); // writes second
    q.wait();
    sycl::free(cell, q);
}

void early_free()
{
    sycl::queue q;
    int *cell = sycl::malloc_shared<int>(1, q);
    const sycl::event written = q.single_task([=] { *cell = 1; }); // uses the freed
    if (!faulty) {
        written.wait();
    }
    sycl::free(cell, q); // frees early
    q.wait();
}

void leak()
{
    const sycl::queue q;
    int *cell = sycl::malloc_device<int>(1, q); // is leaked
    sycl::free(faulty ? nullptr : cell, q);
}

/* Between its two accesses lie the layer's counts and locks, and nothing else. */
void hidden_race()
{
    static int shared_cell;
    sycl::queue q;
    auto use_the_layer = [q]() mutable {
        const sycl::context copy = sycl::queue(q).get_context();
        (void)sycl::device();
        q.throw_asynchronous();
    };
    std::thread first([=]() mutable {
        shared_cell = 1; // before the layer
        use_the_layer();
    });
    std::this_thread::sleep_for(std::chrono::seconds(1));
    if (!faulty) {
        first.join();
    }
    use_the_layer();
    shared_cell++; // after the layer
    if (faulty) {
        first.join();
    }
}

/* Either thread may release last, and the errors are taken without a wait. */
void shared_objects()
{
    size_t errors = 0;
    sycl::queue q([&](const sycl::exception_list &list) {
        try {
            std::rethrow_exception(*list.begin());
        } catch (const sycl::exception &error) {
            errors += std::string(error.what()) == "thrown";
        }
    });
    std::thread other([q, own = sycl::context()]() mutable {
        q.submit([&](sycl::handler &group) {
            group.host_task([own] { throw sycl::exception(own, sycl::errc::runtime, "thrown"); });
        });
    });
    while (errors == 0) {
        q.throw_asynchronous();
        std::this_thread::yield();
    }
    other.join();
    q.wait();
}

void unhandled()
{
    sycl::queue q;
    q.submit(
        [](sycl::handler &group) { group.host_task([] { throw std::length_error("lost"); }); });
    q.wait();
}

/* With one thread, the second group cannot start while the first waits for it. */
void latch()
{
    sycl::queue q;
    int *arrived = sycl::malloc_shared<int>(1, q);
    *arrived = 0;
    q.parallel_for<class latch_kernel>(sycl::nd_range<1>(2, 1), [=](sycl::nd_item<1>) {
         const sycl::atomic_ref<int, sycl::memory_order::relaxed, sycl::memory_scope::device> count(
             *arrived);
         for (count++; count.load() < 2;) {
         }
     }).wait();
    sycl::free(arrived, q);
}

void devices()
{
    for (const sycl::device &each : sycl::device::get_devices()) {
        std::printf("%s ", each.is_gpu() ? "gpu" : "cpu");
    }
    std::printf("are seen\n");
    std::printf("the default is a %s\n", sycl::device().is_gpu() ? "gpu" : "cpu");
    const sycl::device gpu(sycl::gpu_selector_v);
    std::printf("a sub-group has %zu\n", gpu.get_info<sycl::info::device::sub_group_sizes>()[0]);
}

} // namespace

int main(int argc, char **argv)
try {
    const std::pair<std::string, void (*)()> programs[] = {
        {"dependency", dependency},
        {"early_free", early_free},
        {"leak", leak},
        {"hidden_race", hidden_race},
        {"shared_objects", shared_objects},
        {"unhandled", unhandled},
        {"devices", devices},
        {"latch", latch},
    };
    faulty = argc > 2;
    for (const auto &[name, run] : programs) {
        if (argc > 1 && name == argv[1]) {
            run();
            return 0;
        }
    }
    return 2;
} catch (const std::exception &error) {
    std::printf("%s\n", error.what());
    return 3;
}
