/* SYCL's common reference semantics, by an intrusive reference count.
 *
 * std::shared_ptr would not do. Its count is compiled into the user's program, where the race
 * detector takes each release as an ordering between threads, and then misses their races. This
 * count changes only inside the library, which is not instrumented. */
#ifndef RONDO_SYCL_DETAIL_SHARED_HPP
#define RONDO_SYCL_DETAIL_SHARED_HPP

#include <sycl/core/forward.hpp>

#include <functional>
#include <utility>

namespace sycl::detail
{

/* The base of all state that copies of a SYCL object share. It starts with one reference. */
class counted
{
  public:
    counted() = default;
    counted(const counted &) = delete;
    counted &operator=(const counted &) = delete;

#ifdef __SYCL_DEVICE_ONLY__
    /* A kernel may copy an object, but never reaches the state, which is in the host's memory. */
    void retain() const noexcept
    {
    }
    void release() const noexcept
    {
    }
#else
    void retain() const noexcept;
    void release() const noexcept;
#endif

  protected:
    /* The race detector ignores what the destructor does. */
    virtual ~counted() = default;

    /* Runs at the last release, before the destructor, and is checked for races. */
    virtual void finish() noexcept
    {
    }

  private:
    [[maybe_unused]] mutable size_t references_ = 1;
};

/* A counted reference. `State` may be incomplete wherever it is not dereferenced. */
template <typename State> class shared
{
  public:
    shared() = default;
    shared(adopt_t, State *state) noexcept : state_(state)
    {
    }
    explicit shared(State &state) noexcept : state_(&state)
    {
        state_->retain();
    }
    shared(const shared &other) noexcept : state_(other.state_)
    {
        if (state_) {
            state_->retain();
        }
    }
    shared(shared &&other) noexcept : state_(std::exchange(other.state_, nullptr))
    {
    }
    shared &operator=(shared other) noexcept
    {
        std::swap(state_, other.state_);
        return *this;
    }
    ~shared()
    {
        if (state_) {
            state_->release();
        }
    }

    State *get() const noexcept
    {
        return static_cast<State *>(const_cast<counted *>(state_));
    }
    State &operator*() const noexcept
    {
        return *get();
    }
    State *operator->() const noexcept
    {
        return get();
    }
    explicit operator bool() const noexcept
    {
        return state_ != nullptr;
    }

    /* Forgets the reference without releasing it, once something else has taken it over. */
    void disown() noexcept
    {
        state_ = nullptr;
    }

    /* The same for all copies, and for nothing else that is alive. */
    const void *identity() const noexcept
    {
        return state_;
    }

  private:
    const counted *state_ = nullptr;
};

template <typename State, typename... Arguments> shared<State> make(Arguments &&...arguments)
{
    return {adopt, new State(std::forward<Arguments>(arguments)...)};
}

/* The bases of public classes have a namespace of their own. Otherwise argument-dependent lookup
 * would bring all of `detail` into a program's calls of its own functions. */
namespace bases
{

/* The base of a SYCL class whose copies share a `State`. */
template <typename Derived, typename State> class handle
{
  public:
    State &state() const noexcept
    {
        return *state_;
    }
    const void *identity() const noexcept
    {
        return state_.identity();
    }

    friend bool operator==(const Derived &left, const Derived &right) noexcept
    {
        return left.identity() == right.identity();
    }
    friend bool operator!=(const Derived &left, const Derived &right) noexcept
    {
        return left.identity() != right.identity();
    }

  protected:
    handle() = default;
    explicit handle(shared<State> state) noexcept : state_(std::move(state))
    {
    }

    shared<State> state_;
};

} // namespace bases

using bases::handle;

/* The base of std::hash for any class with `identity()`. */
struct handle_hash {
    template <typename Handle> size_t operator()(const Handle &object) const noexcept
    {
        return std::hash<const void *>()(object.identity());
    }
};

} // namespace sycl::detail

#define RONDO_SYCL_HASH(type)                                                                      \
    template <> struct std::hash<type> : sycl::detail::handle_hash {                               \
    }

#endif
