/* The atomic operations of target.hpp, for the targets on which clang's built-ins keep a scope. */
#ifndef RONDO_SYCL_DEVICE_SCOPED_ATOMICS_HPP
#define RONDO_SYCL_DEVICE_SCOPED_ATOMICS_HPP

namespace sycl::detail::isa
{

constexpr int builtin_scope(memory_scope scope)
{
    return scope == memory_scope::system   ? __MEMORY_SCOPE_SYSTEM
           : scope == memory_scope::device ? __MEMORY_SCOPE_DEVICE
                                           : __MEMORY_SCOPE_WRKGRP;
}

#define RONDO_SYCL_RELAXED(name, ...)                                                              \
    __scoped_atomic_##name(address, __VA_ARGS__, __ATOMIC_RELAXED, builtin_scope(scope))

template <typename T> T load(T *address, memory_scope scope)
{
    return __scoped_atomic_load_n(address, __ATOMIC_RELAXED, builtin_scope(scope));
}

template <typename T> void store(T *address, T value, memory_scope scope)
{
    RONDO_SYCL_RELAXED(store_n, value);
}

template <typename T> T exchange(T *address, T value, memory_scope scope)
{
    return RONDO_SYCL_RELAXED(exchange_n, value);
}

template <typename T> T compare_exchange(T *address, T expected, T value, memory_scope scope)
{
    RONDO_SYCL_RELAXED(compare_exchange_n, &expected, value, false, __ATOMIC_RELAXED);
    return expected;
}

template <update Kind, typename T> T fetch(T *address, T value, memory_scope scope)
{
    if constexpr (Kind == update::add) {
        return RONDO_SYCL_RELAXED(fetch_add, value);
    } else if constexpr (Kind == update::sub) {
        return RONDO_SYCL_RELAXED(fetch_sub, value);
    } else if constexpr (Kind == update::bit_and) {
        return RONDO_SYCL_RELAXED(fetch_and, value);
    } else if constexpr (Kind == update::bit_or) {
        return RONDO_SYCL_RELAXED(fetch_or, value);
    } else if constexpr (Kind == update::bit_xor) {
        return RONDO_SYCL_RELAXED(fetch_xor, value);
    } else if constexpr (Kind == update::min) {
        return RONDO_SYCL_RELAXED(fetch_min, value);
    } else {
        return RONDO_SYCL_RELAXED(fetch_max, value);
    }
}

#undef RONDO_SYCL_RELAXED

} // namespace sycl::detail::isa

#endif
