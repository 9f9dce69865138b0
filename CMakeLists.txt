cmake_minimum_required(VERSION 3.21)
project(Rondo VERSION 0.1.0 LANGUAGES C
        DESCRIPTION "Asynchronous compute, with a scheduler that finds and replays threading bugs")

option(RONDO_BUILD_TOOL "Build the rondo command, the scheduler, stress/ and bench/"
       ${PROJECT_IS_TOP_LEVEL})
option(RONDO_BUILD_TESTS "Build the tests and examples (needs CMocka and a C++ compiler)" OFF)
option(RONDO_BUILD_SYCL "Build the SYCL layer, if there is a C++ compiler" ${PROJECT_IS_TOP_LEVEL})
if(NOT RONDO_BUILD_TESTS)
    set(lto_default ON)
endif()
option(RONDO_LTO "Optimise the shared library at link time, which makes each relink slow" ${lto_default})
option(RONDO_WERROR "Treat warnings as errors" OFF)
option(RONDO_COVERAGE "Count the lines that the library and the tool run, for gcov" OFF)
set(RONDO_KERNEL_FORMS "" CACHE STRING "The forms of kernels, as for `rondo kernels --forms`")
set(RONDO_SANITIZE "" CACHE STRING "Sanitizers for the library and its tests, as for -fsanitize=")

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

include(GNUInstallDirs)
include(cmake/Compile.cmake)

add_subdirectory(src)

if(RONDO_BUILD_SYCL)
    include(CheckLanguage)
    check_language(CXX)
    if(CMAKE_CXX_COMPILER)
        enable_language(CXX)
        add_subdirectory(src/sycl)
    else()
        message(STATUS "Leaving out the SYCL layer, since there is no C++ compiler")
    endif()
endif()

# The scheduler and the runtime under it are left out, since counters would be steps of a schedule.
if(RONDO_COVERAGE)
    foreach(target rondo_objects rondo_tool)
        target_compile_options(${target} PRIVATE --coverage)
    endforeach()
    foreach(target rondo_static rondo_shared rondo_tool)
        target_link_options(${target} PUBLIC --coverage)
    endforeach()
endif()

if(RONDO_BUILD_TESTS)
    enable_language(CXX)
    enable_testing()
    add_subdirectory(tests)
    add_subdirectory(examples)
endif()

if(RONDO_BUILD_TOOL)
    add_subdirectory(src/launcher)
    add_subdirectory(bench)
endif()

if(RONDO_BUILD_TOOL AND RONDO_BUILD_TESTS)
    add_subdirectory(models/promela)
    add_subdirectory(models/source)
endif()

if(RONDO_BUILD_TOOL OR RONDO_BUILD_TESTS)
    add_subdirectory(stress)
endif()

if(PROJECT_IS_TOP_LEVEL)
    add_subdirectory(docs)
    include(cmake/Package.cmake)
endif()
