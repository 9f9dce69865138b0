#include "sycl/core/quiet.hpp"

#include <sycl/detail/shared.hpp>

/* ThreadSanitizer's dynamic annotations, which are null in a program without it. */
extern "C" {
__attribute__((weak)) void AnnotateIgnoreWritesBegin(const char *file, int line);
__attribute__((weak)) void AnnotateIgnoreWritesEnd(const char *file, int line);
__attribute__((weak)) void AnnotateIgnoreSyncBegin(const char *file, int line);
__attribute__((weak)) void AnnotateIgnoreSyncEnd(const char *file, int line);
__attribute__((weak)) void AnnotateHappensBefore(const char *file, int line, const void *object);
__attribute__((weak)) void AnnotateHappensAfter(const char *file, int line, const void *object);
__attribute__((weak)) void __tsan_func_entry(void *caller);
__attribute__((weak)) void __tsan_func_exit();
__attribute__((weak)) void __tsan_write_range_pc(void *start, size_t bytes, const void *caller);
}

namespace sycl::detail
{
namespace
{

void annotate(void (*annotation)(const char *file, int line))
{
    if (annotation) {
        annotation(__FILE__, __LINE__);
    }
}

} // namespace

bool has_race_detector() noexcept
{
    return __tsan_write_range_pc != nullptr;
}

/* The detector has one switch for reads and writes. */
unwatched::unwatched() noexcept
{
    annotate(AnnotateIgnoreWritesBegin);
}

unwatched::~unwatched()
{
    annotate(AnnotateIgnoreWritesEnd);
}

void quiet_mutex::lock()
{
    annotate(AnnotateIgnoreWritesBegin);
    annotate(AnnotateIgnoreSyncBegin);
    mutex_.lock();
    annotate(AnnotateIgnoreSyncEnd);
}

void quiet_mutex::unlock()
{
    annotate(AnnotateIgnoreSyncBegin);
    mutex_.unlock();
    annotate(AnnotateIgnoreSyncEnd);
    annotate(AnnotateIgnoreWritesEnd);
}

void publish(const void *object) noexcept
{
    if (AnnotateHappensBefore) {
        AnnotateHappensBefore(__FILE__, __LINE__, object);
    }
}

void receive(const void *object) noexcept
{
    if (AnnotateHappensAfter) {
        AnnotateHappensAfter(__FILE__, __LINE__, object);
    }
}

void count_as_write(const void *function, const void *caller, void *start, size_t bytes) noexcept
{
    if (__tsan_write_range_pc) {
        __tsan_func_entry(const_cast<void *>(caller));
        /* The detector expects a return address, and names the byte before it. */
        __tsan_write_range_pc(start, bytes, static_cast<const char *>(function) + 1);
        __tsan_func_exit();
    }
}

void counted::retain() const noexcept
{
    /* relaxed: the caller already holds a reference. */
    __atomic_fetch_add(&references_, 1, __ATOMIC_RELAXED);
}

void counted::release() const noexcept
{
    /* acq_rel: every holder's use comes before the destruction by the last one. */
    if (__atomic_sub_fetch(&references_, 1, __ATOMIC_ACQ_REL) == 0) {
        const_cast<counted *>(this)->finish();
        const unwatched destruction;
        delete this;
    }
}

} // namespace sycl::detail
