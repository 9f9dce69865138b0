/* SYCL 2020 on Rondo. docs/runtime/sycl.md says what is supported. */
#ifndef RONDO_SYCL_SYCL_HPP
#define RONDO_SYCL_SYCL_HPP

#ifndef SYCL_LANGUAGE_VERSION
#define SYCL_LANGUAGE_VERSION 202012L
#endif
#define SYCL_IMPLEMENTATION_RONDO 1
#define SYCL_FEATURE_SET_FULL 1

/* By the section, `rondo sycl` tells such a function from one that no device has. */
#ifdef __SYCL_DEVICE_ONLY__
#define SYCL_EXTERNAL [[clang::sycl_external, gnu::section("rondo_sycl_external")]]
#else
#define SYCL_EXTERNAL
#endif

/* Many programs use these without including them, since other implementations bring them in. */
#include <algorithm>
#include <array>
#include <bitset>
#include <cassert>
#include <cfloat>
#include <climits>
#include <cmath>
#include <complex>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <iostream>
#include <memory>
#include <optional>

#include <sycl/core/all.hpp>
#include <sycl/ext/all.hpp>
#include <sycl/kernel/all.hpp>
#include <sycl/math/all.hpp>
#include <sycl/memory/all.hpp>

#endif
