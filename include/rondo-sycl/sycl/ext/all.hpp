/* The extensions of DPC++ for queues, graphs and devices. */
#ifndef RONDO_SYCL_EXT_ALL_HPP
#define RONDO_SYCL_EXT_ALL_HPP

#include <sycl/ext/intel/free_memory.hpp>
#include <sycl/ext/oneapi/experimental/async_alloc/async_alloc.hpp>
#include <sycl/ext/oneapi/experimental/enqueue_functions.hpp>
#include <sycl/ext/oneapi/experimental/graph.hpp>

#endif
