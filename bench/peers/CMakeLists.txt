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
add_library(harness STATIC ../harness.c ../problems.c ../keys.c)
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
peer(ParallelSTL parallel_stl.cpp TBB::tbb "install Debian's libtbb-dev")

find_package(Taskflow 4 QUIET)
peer(Taskflow taskflow.cpp Taskflow::Taskflow
     "install conda-forge's taskflow=4.0.0 and name its prefix in CMAKE_PREFIX_PATH")

find_package(OpenCL QUIET)
peer(OpenCL opencl.c OpenCL::OpenCL "install Debian's ocl-icd-opencl-dev")

find_package(OpenMP QUIET COMPONENTS C)
peer(OpenMP openmp.c OpenMP::OpenMP_C "use a C compiler that has it")
if(TARGET OpenMP)
    target_compile_options(OpenMP PRIVATE -march=native)
    target_link_libraries(OpenMP PRIVATE m)
endif()

# Only on request, since nvcc takes ten seconds over it. CUB is tuned for each architecture.
set(CUB_ARCHITECTURE sm_90 CACHE STRING "The GPU that the CUB peer is built for")
find_program(NVCC nvcc PATHS /usr/local/cuda/bin)
if(NVCC)
    foreach(peer CUB:cub Nvcc:kernels)
        string(REPLACE : ";" peer ${peer})
        list(POP_FRONT peer name source)
        add_custom_command(OUTPUT ${name} DEPENDS ${source}.cu cuda_runtime_peer.h harness VERBATIM
                           COMMAND ${NVCC} -O3 -std=c++17 -arch=${CUB_ARCHITECTURE} -o ${name}
                                   ${PROJECT_SOURCE_DIR}/${source}.cu $<TARGET_FILE:harness>)
    endforeach()
    add_custom_target(cub_peer DEPENDS CUB Nvcc)
    add_custom_command(OUTPUT matvec DEPENDS matvec.cu ../../examples/decoder/kernels.h harness VERBATIM
                       COMMAND ${NVCC} -O3 -std=c++17 -arch=${CUB_ARCHITECTURE} -o matvec
                               -I${PROJECT_SOURCE_DIR}/../../include ${PROJECT_SOURCE_DIR}/matvec.cu
                               $<TARGET_FILE:harness>)
    add_custom_target(matvec_peer DEPENDS matvec)
else()
    add_custom_target(cub_peer COMMAND ${CMAKE_COMMAND} -E echo "CUB is absent: install nvcc")
endif()

# DPC++ has a compiler of its own. Its prefix also holds a TBB and an OpenCL, which the other peers
# must not find, so it has a variable to itself.
find_program(ICPX icpx HINTS ENV DPCPP PATH_SUFFIXES bin)
if(ICPX)
    cmake_path(GET ICPX PARENT_PATH icpx_directory)
    foreach(part "" _features)
        add_custom_command(OUTPUT DPC++${part} DEPENDS sycl${part}.cpp harness VERBATIM
                           COMMAND ${ICPX} -fsycl -O3 -std=c++20 -Wall -Wextra -Werror -o DPC++${part}
                                   -Wl,-rpath,${icpx_directory}/../lib
                                   ${PROJECT_SOURCE_DIR}/sycl${part}.cpp $<TARGET_FILE:harness>)
    endforeach()
    add_custom_target(dpcpp_peer ALL DEPENDS DPC++ DPC++_features)
else()
    message(NOTICE "DPC++ is absent: install conda-forge's dpcpp_linux-64=2025.3.2 and "
                   "intel-opencl-rt=2025.3.2, and name their prefix in DPCPP")
    file(REMOVE ${PROJECT_BINARY_DIR}/DPC++ ${PROJECT_BINARY_DIR}/DPC++_features)
endif()
