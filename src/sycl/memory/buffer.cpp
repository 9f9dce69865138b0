/* A buffer's lifetime, and the host's access to it. */
#include "sycl/memory/requirements.hpp"

#include <atomic>
#include <cstdio>
#include <pthread.h>
#include <sycl/core/exception.hpp>
#include <sycl/memory/accessor_base.hpp>

namespace sycl::detail
{

std::size_t bytes_of(const box &whole)
{
    std::size_t bytes = whole.element_bytes;
    for (const std::size_t size : whole.size) {
        if (__builtin_mul_overflow(bytes, size, &bytes) || bytes > PTRDIFF_MAX) {
            raise(errc::memory_allocation,
                  "the size of a buffer of %zu x %zu x %zu elements overflows", whole.size[0],
                  whole.size[1], whole.size[2]);
        }
    }
    return bytes;
}

void box::check_bounds(const char *what) const
{
    for (int i = 0; i < 3; i++) {
        if (size[i] > whole[i] || offset[i] > whole[i] - size[i]) {
            raise(
                errc::invalid,
                "%s has a range of %zu at offset %zu, in a dimension where the buffer has only %zu "
                "elements",
                what, size[i], offset[i], whole[i]);
        }
    }
}

namespace
{

/* A use by the host, which is a user event that completes when the last accessor goes. */
class host_use : public counted
{
  public:
    /* Gives the address of the whole buffer. */
    char *acquire(storage &memory, byte_span span, bool writes, bool discards)
    {
        const unwatched events_of_other_threads;
        const user thread{user::host_thread, pthread_self()};
        std::vector<owned_event> earlier;
        char *address = nullptr;
        {
            const std::lock_guard guard(memory.lock);
            check(rondo_user_event_create(released_.out()));
            if (writes || !memory.host_is_current(span)) {
                memory.place_on_host();
            }
            if (!discards) {
                memory.fetch(span, storage::host_place);
            }
            memory.uses.each_conflict(span, writes, thread,
                                      [&](const owned_event &use) { earlier.push_back(use); });
            memory.add_use(span, storage::host_place, writes, thread, released_);
            address = memory.address(storage::host_place);
        }
        /* Even after a failure, wait for them all: later uses follow only this one. */
        rondo_event *failed = nullptr;
        for (rondo_event *use : earlier) {
            failed = rondo_event_wait(use) == RONDO_OK ? failed : use;
        }
        if (failed) {
            check(rondo_event_wait(failed));
        }
        return address;
    }

    /* Makes the buffer's write-back come after this use. */
    void keep_alive(buffer_state &buffer)
    {
        buffer_ = shared<counted>(buffer);
    }

  private:
    void finish() noexcept override
    {
        if (released_) {
            rondo_user_event_complete(released_);
        }
        buffer_ = {};
    }

    owned_event released_;
    shared<counted> buffer_;
};

class buffer_view : public buffer_state
{
  public:
    buffer_view(buffer_source source, const property_list &properties)
        : span_{0, source.bytes}, properties_(properties),
          has_own_destination_(source.host && !source.is_read_only), host_owner_(source.host_owner),
          memory_(make<storage>(std::move(source),
                                properties.has_property<property::buffer::use_host_ptr>()))
    {
        memory_->buffer = this;
        if (const auto *guard = properties.find<property::buffer::use_mutex>();
            guard && has_own_destination_) {
            memory_->users_mutex = guard->get_mutex_ptr();
        }
    }

    buffer_view(buffer_view &parent, byte_span span, bool is_sub_buffer)
        : span_(span), properties_(parent.properties_), memory_(parent.memory_), parent_(parent),
          is_alias_(!is_sub_buffer)
    {
    }

    shared<buffer_state> sub_buffer(const box &part) override
    {
        if (is_sub_buffer()) {
            raise(errc::invalid, "a sub-buffer cannot be made from another sub-buffer");
        }
        part.check_bounds("a sub-buffer");
        if (!part.is_contiguous()) {
            raise(errc::invalid, "a sub-buffer must be a contiguous part of its buffer; use an "
                                 "accessor with a range and an offset instead");
        }
        const std::size_t begin = part.bytes() == 0 ? 0 : part.place_of(0);
        return {adopt, new buffer_view(*this, {begin, begin + part.bytes()}, true)};
    }

    shared<buffer_state> reinterpret(std::size_t bytes, std::size_t element_bytes) override
    {
        if (bytes != span_.end - span_.begin) {
            raise(errc::invalid,
                  "a buffer of %zu bytes cannot be reinterpreted as %zu elements of %zu bytes",
                  span_.end - span_.begin, bytes / element_bytes, element_bytes);
        }
        return {adopt, new buffer_view(original(), span_, false)};
    }

    bool is_sub_buffer() const override
    {
        return static_cast<bool>(is_alias_ ? parent_->parent_ : parent_);
    }

    const property_list &properties() const override
    {
        return properties_;
    }

    void *initial_contents() override
    {
        const shared<host_use> use = make<host_use>();
        void *address = use->acquire(*memory_, span_, true, true);
        memory_->was_written = false;
        return address;
    }

    void set_final_data(writer write) override
    {
        const std::lock_guard guard(memory_->lock);
        original().has_own_destination_ = false;
        std::swap(original().write_, write);
    }

    void set_write_back(bool is_on) override
    {
        const std::lock_guard guard(memory_->lock);
        original().write_back_ = is_on ? always : never;
    }

    binding bind(const box &part, access_mode mode, const property_list &properties,
                 bool is_placeholder) override
    {
        static std::atomic<std::uint64_t> last_id;
        const bool has_no_init = properties.has_property<property::no_init>();
        if (has_no_init && mode == access_mode::read) {
            raise(errc::invalid, "an accessor that only reads cannot have the property no_init");
        }
        part.check_bounds("an accessor");
        /* relaxed: the id only has to be unique. */
        const std::uint64_t id = last_id.fetch_add(2, std::memory_order_relaxed) + 2;
        return {nullptr, &*memory_, is_placeholder ? new_seal(&*memory_) : 0,
                has_no_init ? id + 1 : id, span_.begin};
    }

  private:
    /* The buffer that this one reinterprets, or else itself. */
    buffer_view &original()
    {
        return is_alias_ ? *parent_ : *this;
    }

    void write_back()
    {
        const bool is_wanted =
            write_back_ == always || (write_back_ == if_written && memory_->was_written);
        /* This view and the storage each hold the user's shared pointer. */
        const bool is_abandoned = host_owner_.use_count() == 2;
        if (!is_wanted || !(write_ || (has_own_destination_ && !is_abandoned))) {
            return;
        }
        const shared<host_use> use = make<host_use>();
        const char *contents = use->acquire(*memory_, span_, false, false);
        if (write_) {
            std::unique_lock<std::mutex> users_lock;
            if (const auto *guard = properties_.find<property::buffer::use_mutex>()) {
                users_lock = std::unique_lock(*guard->get_mutex_ptr());
            }
            write_(contents + span_.begin);
        }
    }

    void wait_for_uses()
    {
        const unwatched events_of_other_threads;
        std::vector<owned_event> uses;
        {
            const std::lock_guard guard(memory_->lock);
            memory_->buffer = nullptr;
            if (memory_->has_host_memory()) {
                memory_->uses.each_conflict(span_, true, {},
                                            [&](const owned_event &use) { uses.push_back(use); });
            }
        }
        for (rondo_event *use : uses) {
            rondo_event_wait(use); /* a failure is its queue's to report */
        }
    }

    void finish() noexcept override
    {
        if (!parent_) {
            wait_for_uses();
            if (!has_own_destination_) {
                const std::lock_guard guard(memory_->lock);
                memory_->protect_host();
            }
        }
        try {
            write_back();
        } catch (const std::exception &error) {
            fprintf(stderr, "rondo: a buffer was not written back: %s\n", error.what());
        }
        memory_ = {};
        parent_ = {};
    }

    byte_span span_;
    property_list properties_;
    bool has_own_destination_ = false; /* it writes back to the memory that it was made from */
    std::shared_ptr<const void> host_owner_;
    shared<storage> memory_;
    shared<buffer_view> parent_;
    bool is_alias_ = false; /* a reinterpretation of the parent */

    /* Guard: the storage's lock */
    enum { if_written, always, never } write_back_ = if_written;
    writer write_;
};

void refuse_if_recorded(storage &memory)
{
    const unwatched events_of_other_threads;
    std::unique_lock guard(memory.lock);
    const auto graphs = memory.graphs;
    guard.unlock();
    for (const auto &[id, node] : graphs) {
        owned_graph graph;
        if (rondo_event_graph(node, graph.out()) == RONDO_OK && rondo_graph_is_recording(graph)) {
            raise(errc::invalid, "the host cannot access a buffer while a graph that uses it is "
                                 "being recorded; end the recording first");
        }
    }
}

} // namespace

shared<buffer_state> buffer_state::create(buffer_source source, const property_list &properties)
{
    return {adopt, new buffer_view(std::move(source), properties)};
}

shared<counted> acquire_on_host(const access_request &request)
{
    storage &memory = *request.bound.memory;
    refuse_if_recorded(memory);
    const shared<host_use> use = make<host_use>();
    use->keep_alive(*memory.buffer);
    const requirement wanted = requirement_of(request);
    request.bound.data =
        use->acquire(memory, wanted.span, wanted.writes, wanted.discards) + wanted.span.begin;
    return shared<counted>(*use);
}

} // namespace sycl::detail
