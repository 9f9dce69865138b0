# Rondo's workloads on other runtimes. Each is built if it is found; CMAKE_PREFIX_PATH in the
# environment adds places to look.
cmake_minimum_required(VERSION 3.21)
project(RondoPeers LANGUAGES C CXX)

set(CMAKE_BUILD_TYPE Release)
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
add_compile_definitions(_GNU_SOURCE)
add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wconversion)

find_package(Threads REQUIRED)
add_library(harness STATIC ../harness.c ../problems.c)
target_link_libraries(harness PUBLIC Threads::Threads)

# peer(NAME SOURCE LIBRARY HOW_TO_GET_IT)
function(peer name source library advice)
    if(TARGET ${library})
        add_executable(${name} ${source})
        target_link_libraries(${name} PRIVATE harness ${library})
    else()
        message(NOTICE "${name} is absent: ${advice}")
        file(REMOVE ${PROJECT_BINARY_DIR}/${name})
    endif()
endfunction()

find_package(TBB QUIET)
peer(oneTBB tbb.cpp TBB::tbb "install Debian's libtbb-dev")

find_package(Taskflow 4 QUIET)
peer(Taskflow taskflow.cpp Taskflow::Taskflow
     "install conda-forge's taskflow=4.0.0 and name its prefix in CMAKE_PREFIX_PATH")

find_package(OpenCL QUIET)
peer(OpenCL opencl.c OpenCL::OpenCL "install Debian's ocl-icd-opencl-dev")

find_package(OpenMP QUIET COMPONENTS C)
peer(OpenMP openmp.c OpenMP::OpenMP_C "use a C compiler that has it")
