/* Small programs for reports.bats, chosen by the argument. A comment with @ marks a line that a
 * report must name. */
#include <sycl/sycl.hpp>

#include <map>
#include <thread>

namespace
{

namespace ext = sycl::ext::oneapi::experimental;

void increment(sycl::handler &group, sycl::buffer<int> &buffer)
{
    sycl::accessor cells(buffer, group);
    group.single_task([=] { cells[0]++; });
}

template <typename Function> void on_two_threads(Function function)
{
    std::thread other(function, 1);
    function(0);
    other.join();
}

/* Only the buffer orders these, and either thread may destroy it. */
bool shared_buffer()
{
    int cell = 0;
    std::array<std::optional<sycl::buffer<int>>, 2> copies;
    copies.fill(sycl::buffer<int>(&cell, 1));
    on_two_threads([&](size_t thread) {
        sycl::queue queue;
        sycl::buffer<int> &buffer = *copies[thread];
        queue.submit([&](sycl::handler &group) { increment(group, buffer); });
        buffer.get_host_access()[0]++;
        queue.submit([&](sycl::handler &group) {
            sycl::accessor cells(buffer, group, sycl::read_write_host_task);
            group.host_task([=] { cells[0]++; });
        });
        copies[thread].reset();
    });
    return cell == 6;
}

bool shared_graph()
{
    sycl::queue queue;
    sycl::buffer<int> buffer(1);
    buffer.get_host_access()[0] = 0;
    ext::command_graph graph(queue, ext::property::graph::assume_buffer_outlives_graph());
    on_two_threads(
        [&](size_t) { graph.add([&](sycl::handler &group) { increment(group, buffer); }); });
    auto launched = graph.finalize(ext::property::graph::updatable());
    on_two_threads([&](size_t thread) {
        queue.ext_oneapi_graph(launched);
        if (thread == 0) {
            launched.update(graph);
        } else {
            queue.submit([&](sycl::handler &group) { increment(group, buffer); });
        }
    });
    return buffer.get_host_access()[0] == 5;
}

/* Two halves of one allocation, and no order between their kernels. */
bool halves()
{
    sycl::queue queue;
    sycl::buffer<int> whole(512), low(whole, 0, 256), high(whole, 256, 256);
    whole.get_host_access()[256] = whole.get_host_access()[0] = 1;
    queue.submit([&](sycl::handler &group) { increment(group, low); });
    queue.submit([&](sycl::handler &group) { increment(group, high); });
    const sycl::host_accessor cells(whole);
    return cells[0] + cells[256] == 4;
}

/* Both threads take the buffer's lock, which must not order their other accesses. */
bool race_beside_a_buffer()
{
    const int constant = 0;
    sycl::buffer<int> buffer(&constant, 1);
    const sycl::queue started; /* first use of the runtime does order threads */
    int plain = 0;
    on_two_threads([&](size_t thread) {
        if (thread == 0) {
            plain = 1; /* @before */
        } else {
            std::this_thread::sleep_for(std::chrono::seconds(1));
        }
        buffer.get_host_access(sycl::read_only);
        if (thread == 1) {
            plain = 2; /* @after */
        }
    });
    return plain != 0;
}

/* Two readers of a buffer are not ordered, so they race on the memory that they write. */
bool two_readers()
{
    sycl::queue queue;
    const int constant = 1;
    sycl::buffer<int> buffer(&constant, 1);
    int *sum = sycl::malloc_shared<int>(1, queue);
    *sum = 0;
    for (int i = 0; i < 2; i++) {
        queue.submit([&](sycl::handler &group) {
            sycl::accessor cells(buffer, group, sycl::read_only);
            group.single_task([=] { *sum += cells[0]; }); /* @sum */
        });
    }
    queue.wait();
    sycl::free(sum, queue);
    return true;
}

bool overrun()
{
    sycl::buffer<int> buffer(8);
    const auto shifted = [&](sycl::handler &group) {
        sycl::accessor cells(buffer, group);
        group.parallel_for(8, [=](sycl::id<1> i) { cells[i + 1] = 1; }); /* @overrun */
    };
    sycl::queue().submit(shifted); /* @first_use */
    return buffer.get_host_access()[1] == 1;
}

/* A pointer that escapes from an accessor takes no part in the buffer's order. */
bool escaped_pointer(size_t row)
{
    sycl::queue queue;
    sycl::buffer<int, 2> buffer({4, 4});
    int *escaped = nullptr;
    const auto write_column = [&](sycl::handler &group) {
        sycl::accessor column(buffer, group, sycl::range(2, 1), sycl::id(1, 2));
        escaped = column.get_pointer();
        group.single_task([=] { column[0][0] = 1; });
    };
    queue.submit(write_column);                          /* @column */
    queue.memset(escaped + 4 * row, 0, 2 * sizeof(int)); /* beside the column */
    queue.memset(escaped + 4 * row + 2, 0, sizeof(int)); /* @escaped */
    queue.wait();
    return true;
}

/* It has all that a story might show of the layer's insides: locks, a vtable and a copy. */
bool wrong_result()
{
    sycl::queue queue;
    sycl::buffer<int> buffer(1);
    buffer.get_host_access()[0] = 0;
    int *totals = sycl::malloc_shared<int>(32, queue); /* @totals */
    const sycl::event cleared = queue.memset(totals, 0, 32 * sizeof(int));
    queue.submit([&](sycl::handler &group) {
        const sycl::accessor cells(buffer, group, sycl::read_only_host_task);
        group.depends_on(cleared);
        group.host_task([=] { totals[1] = cells[0] + 7; }); /* @task */
    });
    queue.single_task(cleared, [=] { totals[2] = 1; }); /* @capture */
    queue.wait();                                       /* @wait */
    return totals[1] == 0;
}

bool early_free()
{
    sycl::queue queue;
    int *cells = sycl::malloc_shared<int>(8, queue);
    queue.memset(cells, 0, 8 * sizeof(int)); /* @fill */
    sycl::free(cells, queue);                /* @free */
    queue.wait();
    return true;
}

} // namespace

int main(int argc, char **argv)
{
    const std::map<std::string, bool (*)()> programs = {
        {"correct", [] { return shared_buffer() && shared_graph() && halves(); }},
        {"race_beside_a_buffer", race_beside_a_buffer},
        {"two_readers", two_readers},
        {"overrun", overrun},
        {"wrong_result", wrong_result},
        {"early_free", early_free},
        {"below_the_accessor", [] { return escaped_pointer(3); }},
        {"inside_the_accessor", [] { return escaped_pointer(2); }},
    };
    return argc == 2 && programs.at(argv[1])() ? 0 : 3;
}
