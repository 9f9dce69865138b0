/* Ranges, work-items, groups and all else that a kernel uses to run in parallel. */
#ifndef RONDO_SYCL_KERNEL_ALL_HPP
#define RONDO_SYCL_KERNEL_ALL_HPP

#include <climits> /* programs count on it */
#include <sycl/ext/oneapi/free_function_queries.hpp>
#include <sycl/ext/oneapi/group_local_memory.hpp>
#include <sycl/kernel/atomic_ref.hpp>
#include <sycl/kernel/commands.hpp>
#include <sycl/kernel/group_algorithms.hpp>
#include <sycl/kernel/local_accessor.hpp>
#include <sycl/kernel/older_names.hpp>
#include <sycl/kernel/reduction.hpp>
#include <sycl/kernel/stream.hpp>

#ifdef __SYCL_DEVICE_ONLY__
#include <sycl/device/reduction.hpp>
#endif

#endif
