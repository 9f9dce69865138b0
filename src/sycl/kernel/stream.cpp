/* The streams of kernels on the host. */
#include "sycl/kernel/frame.hpp"
#include "sycl/kernel/item_text.hpp"

#include <map>
#include <sycl/kernel/stream.hpp>

namespace sycl::detail
{

namespace
{

class group_texts final : public stream_texts
{
  public:
    /* A map would destroy its texts in no useful order. */
    ~group_texts() override
    {
        while (!texts_.empty()) {
            texts_.erase(texts_.begin());
        }
    }

    item_text &of(std::uint32_t item, std::uint64_t stream_id)
    {
        return texts_[{item, stream_id}];
    }

  private:
    std::map<std::pair<std::uint32_t, std::uint64_t>, item_text> texts_;
};

item_text &text_of(std::uint64_t stream_id)
{
    const rondo_item *item = rondo_item_running();
    if (!item || !running.frame || !running.frame->launch.has_stream) {
        raise(errc::invalid, "a stream can be written only by the kernel of its own command group");
    }
    std::unique_ptr<stream_texts> &texts = frame_of_group(*item).texts;
    if (!texts) {
        texts = std::make_unique<group_texts>();
    }
    return static_cast<group_texts &>(*texts).of(item->index, stream_id);
}

} // namespace

template <typename T> void add_to_stream(std::uint64_t stream_id, T value)
{
    text_of(stream_id).add(value);
}

template void add_to_stream(std::uint64_t, bool);
template void add_to_stream(std::uint64_t, char);
template void add_to_stream(std::uint64_t, int);
template void add_to_stream(std::uint64_t, unsigned);
template void add_to_stream(std::uint64_t, long);
template void add_to_stream(std::uint64_t, unsigned long);
template void add_to_stream(std::uint64_t, long long);
template void add_to_stream(std::uint64_t, unsigned long long);
template void add_to_stream(std::uint64_t, float);
template void add_to_stream(std::uint64_t, double);
template void add_to_stream(std::uint64_t, const char *);
template void add_to_stream(std::uint64_t, const void *);
template void add_to_stream(std::uint64_t, stream_manipulator);
template void add_to_stream(std::uint64_t, precision);
template void add_to_stream(std::uint64_t, width);

} // namespace sycl::detail
