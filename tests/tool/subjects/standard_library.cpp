// Correct use of the C++ library's threads, much of which lives in libstdc++.so.
#include <chrono>
#include <condition_variable>
#include <future>
#include <mutex>
#include <shared_mutex>
#include <thread>

namespace
{

int slow_one()
{
    std::this_thread::yield();
    return 1;
}

int initialised_once()
{
    static const int local = slow_one();
    static std::once_flag flag;
    static int value;
    try {
        std::call_once(flag, [] { throw std::exception(); });
    } catch (const std::exception &) {
        std::this_thread::yield();
    }
    std::call_once(flag, [] { value += slow_one(); });
    return local + value;
}

int shared_count()
{
    static std::shared_mutex mutex;
    static int count;
    std::unique_lock lock(mutex);
    return ++count;
}

} // namespace

int main()
{
    std::mutex mutex;
    std::condition_variable changed;
    bool ready = false;

    auto future =
        std::async(std::launch::async, [] { return initialised_once() + shared_count(); });
    std::thread notifier([&] {
        std::lock_guard lock(mutex);
        ready = true;
        changed.notify_one();
    });
    int total = initialised_once() + shared_count();

    std::unique_lock lock(mutex);
    bool notified = changed.wait_for(lock, std::chrono::hours(1), [&] { return ready; });
    lock.unlock();
    notifier.join();
    return notified && total + future.get() == 7 ? 0 : 1;
}
