# A project of a user's, which builds against an installed Rondo:
#
#     cmake -S examples/sycl -B build/sycl -DCMAKE_PREFIX_PATH=PREFIX
#     cmake --build build/sycl && ctest --test-dir build/sycl
#
# Add -DRONDO_SYCL_FORMS=ptx, or other forms, to build it for a GPU.
cmake_minimum_required(VERSION 3.21)
project(Normalize LANGUAGES CXX)

find_package(Rondo REQUIRED)
enable_testing()

# This is the spelling that other SYCL implementations use.
add_executable(normalize normalize.cpp)
target_compile_definitions(normalize PRIVATE FIXED)
add_sycl_to_target(TARGET normalize SOURCES normalize.cpp)
add_test(NAME normalize COMMAND normalize)

# The same program under the scheduler.
add_executable(explored normalize.cpp)
target_compile_definitions(explored PRIVATE FIXED)
target_link_libraries(explored PRIVATE Rondo::sycl)
rondo_add_explored_test(NAME explored COMMAND explored OPTIONS --seeds 20)
