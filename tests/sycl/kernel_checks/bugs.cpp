/* usage: sycl_kernel_bugs [BUG]
 *
 * Correct kernels, in each of which an argument turns on one mistake. A comment of the form "@NAME"
 * marks a line that a report must name. */
#include <string_view>
#include <sycl/sycl.hpp>

namespace
{

constexpr size_t items = 24, group_items = 8;
const sycl::nd_range<1> groups(items, group_items);

std::string_view chosen;

template <typename T>
using relaxed = sycl::atomic_ref<T, sycl::memory_order::relaxed, sycl::memory_scope::device>;

void reverse(sycl::queue &queue, int *out)
{
    const bool waits = chosen != "no_barrier", diverges = chosen == "divergence";
    const size_t shift = chosen == "overrun", unwritten = chosen == "uninitialised" ? 3 : items;
    queue.submit([&](sycl::handler &group) {
        const sycl::local_accessor<int> tile(group_items, group), next(group_items, group);
        const sycl::stream log(256, 64, group);
        group.parallel_for<class reversal>(groups, [=](sycl::nd_item<1> item) {
            const size_t i = item.get_local_id(0);
            log << 0.5 << sycl::endl; /* must hide no race */
            next[i] = 0;
            if (i != unwritten) {
                tile[i + shift] = 1; /* @write */
            }
            if (diverges && i == 5) {
                return;
            }
            if (waits) {
                sycl::group_barrier(item.get_group()); /* @barrier */
            }
            out[item.get_global_id()] = tile[group_items - 1 - i] + next[i]; /* @read */
        });
    });
}

void count(sycl::queue &queue, int *counter)
{
    const bool is_mixed = chosen == "plain_and_atomic";
    queue.parallel_for(sycl::range(2, 3), [=](sycl::id<2> index) {
        if (is_mixed && index == sycl::id(1, 2)) {
            *counter += 1; /* @plain */
        } else {
            relaxed<int>(*counter) += 1; /* @atomic */
        }
    });
}

void add_vectors(sycl::queue &queue, sycl::int2 *out)
{
    const size_t count = chosen == "vector_overrun" ? 5 : 4;
    queue.parallel_for(count, [=](size_t i) {
        out[i] += 1; /* @vector */
    });
}

/* The layer's own state, which all of these share between items, must raise no alarm. */
void use_everything(sycl::queue &queue, int *sums)
{
    const sycl::property_list anew{sycl::property::reduction::initialize_to_identity()};
    queue.submit([&](sycl::handler &group) {
        group.parallel_for(
            groups, sycl::reduction(sums, sycl::plus<>(), anew),
            sycl::reduction(sycl::span<int, 2>(sums + 1, 2), sycl::plus<>(), anew),
            [=](sycl::nd_item<1> item, auto &total, auto &halves) {
                int &arrived = *sycl::ext::oneapi::group_local_memory<int>(item.get_group());
                relaxed<int>(arrived)++;
                const auto again = sycl::ext::oneapi::this_work_item::get_nd_item<1>();
                total +=
                    reduce_over_group(again.get_sub_group(), again == item ? 1 : 0, sycl::plus<>());
                item.barrier();
                halves[item.get_global_id(0) % 2] += arrived;
            });
    });
    queue.submit([&](sycl::handler &group) {
        group.parallel_for_work_group(sycl::range(2), sycl::range(4), [=](sycl::group<1> all) {
            int seen = 0;
            all.parallel_for_work_item([&](sycl::h_item<1>) { relaxed<int>(seen)++; });
            relaxed<int>(sums[3]) += seen;
        });
    });
}

void reverse_in_phases(sycl::queue &queue, int *out)
{
    const bool is_one_phase = chosen == "one_phase", shares = chosen == "group_variable";
    queue.submit([&](sycl::handler &group) {
        const sycl::stream log(256, 64, group);
        group.parallel_for_work_group(sycl::range(3), sycl::range(group_items), [=](auto all) {
            int tile[group_items] = {};
            sycl::private_memory<int> rounds(all);
            all.parallel_for_work_item([&](sycl::h_item<1> item) {
                const size_t i = item.get_local_id(0);
                log << i << sycl::endl; /* must make no race */
                rounds(item) = 0;
                tile[i] = 1; /* @fill */
                if (is_one_phase) {
                    out[item.get_global_id()] = tile[group_items - 1 - i]; /* @early */
                }
            });
            all.parallel_for_work_item(sycl::range(2 * group_items + 1),
                                       [&](sycl::h_item<1> item) { rounds(item)++; });
            all.parallel_for_work_item([&](sycl::h_item<1> item) {
                const size_t i = item.get_local_id(0);
                out[item.get_global_id()] *=
                    tile[group_items - 1 - i] * (rounds(item) - (i == 0)) / 2;
            });
        });
    });
    queue.submit([&](sycl::handler &group) {
        group.parallel_for_work_group(sycl::range(1, 1), [=](sycl::group<2> all) {
            int last = 0;
            all.parallel_for_work_item(sycl::range(2, 3), [&](sycl::h_item<2> item) {
                if (shares || item.get_logical_local_id() == sycl::id(1, 2)) {
                    last = 1; /* @last */
                }
            });
            *out *= last;
        });
    });
}

/* The last group to finish adds up what all have written. Each scope is the narrowest that will do,
 * or with a mistake one narrower. */
void sum_by_last_group(sycl::queue &queue, int *cells)
{
    using sycl::memory_order, sycl::memory_scope;
    const auto scope = [](std::string_view mistake) {
        return chosen == mistake ? memory_scope::work_group : memory_scope::device;
    };
    const auto ticket = scope("narrow_atomic"), release = scope("narrow_release"),
               acquire = scope("narrow_acquire");
    const auto tally =
        chosen == "sub_group_atomic" ? memory_scope::sub_group : memory_scope::work_group;
    queue.parallel_for(sycl::nd_range<1>(120, 40), [=](sycl::nd_item<1> item) {
        relaxed<int> count(cells[2 + item.get_group(0)]);
        if (count.fetch_add(1, memory_order::acq_rel, tally) < 39) { /* @tally */
            return;
        }
        cells[2 + item.get_group(0)] += 1;                  /* @partial */
        sycl::atomic_fence(memory_order::release, release); /* @release */
        if (relaxed<int>(cells[0]).fetch_add(1, memory_order::relaxed, ticket) == 2) { /* @ticket */
            sycl::atomic_fence(memory_order::acquire, acquire); /* @acquire */
            cells[1] = cells[2] + cells[3] + cells[4];
        }
    });
}

/* The lock of a reduction's threads must not order two launches. */
void reduce_twice(sycl::queue &first, sycl::queue &second, int *sum)
{
    for (sycl::queue *queue : {&first, &second}) {
        const auto total = sycl::reduction(sum, sycl::plus<>());
        queue->parallel_for(200, total, [](auto, auto &own) { ++own; }); /* @reduction */
        if (chosen != "no_wait") {
            queue->wait();
        }
    }
}

} // namespace

int main(int argc, char **argv)
{
    chosen = argc > 1 ? argv[1] : "";
    sycl::queue queue{sycl::property::queue::in_order()};
    sycl::queue other(queue.get_context(), queue.get_device());
    int *out = sycl::malloc_shared<int>(items + 11, queue);
    auto *vectors = sycl::malloc_shared<sycl::int2>(4, queue);
    int *sums = out + items;
    std::fill_n(sums, 11, 0);
    std::fill_n(vectors, chosen == "unwritten" ? 3 : 4, sycl::int2(0));

    reverse(queue, out);
    reverse_in_phases(queue, out);
    sum_by_last_group(queue, sums + 6);
    use_everything(queue, sums);
    count(queue, sums + 4);
    add_vectors(queue, vectors);
    reduce_twice(queue, other, sums + 5);
    queue.wait();
    other.wait();

    const int expected[] = {192, 96, 96, 8, 6, 400, 3, 123};
    const bool is_right = std::equal(sums, sums + 8, expected) && vectors[3].y() == 1 &&
                          std::count(out, out + items, 1) == items;
    sycl::free(out, queue);
    sycl::free(vectors, queue);
    return is_right ? 0 : 2;
}
