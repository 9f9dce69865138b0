# `rondo sycl`, and the layer's tests as it builds them. They run from SPIR-V on Intel's OpenCL driver
# for the CPU, and from PTX where there is an NVIDIA GPU; ci/gpu takes them to one.
if(NOT RONDO_BUILD_TOOL OR RONDO_SANITIZE OR CMAKE_CROSSCOMPILING OR
   NOT CMAKE_C_COMPILER_ID STREQUAL GNU)
    return()
endif()

# It is declared here so that the linter has its flags.
add_library(sycl_images_lint OBJECT EXCLUDE_FROM_ALL chain.cpp drivers.cpp identity.cpp mock_counts.c)
target_link_libraries(sycl_images_lint PRIVATE sycl_harness)

foreach(tag command refusals linking projects mocks intel nvidia)
    rondo_bats_test(sycl.images.${tag} images.bats TAGS ${tag} LABELS sycl toolchain)
endforeach()

find_program(RONDO_CLANG_22 clang++-22)
if(NOT RONDO_CLANG_22)
    return()
endif()

# Every form needs a pass of its own, so only the two programs with many kernels get all of them.
find_package(CUDAToolkit QUIET)
set(usual_forms spirv)
if(CUDAToolkit_FOUND)
    list(APPEND usual_forms ptx)
endif()

add_custom_target(sycl_images)
foreach(source drivers.cpp ../buffers.cpp ../core.cpp ../devices.cpp ../extensions.cpp ../kernels.cpp)
    cmake_path(GET source STEM name)
    set(forms ${usual_forms})
    if(name MATCHES "devices|kernels")
        list(APPEND forms gfx90a gfx1100)
    endif()
    rondo_test_program(sycl_${name}-images ${source} $<TARGET_OBJECTS:sycl_harness>)
    add_sycl_to_target(TARGET sycl_${name}-images FORMS ${forms})
    target_compile_options(sycl_${name}-images PRIVATE -O0)
    add_dependencies(sycl_images sycl_${name}-images)
endforeach()

if(TARGET CUDA::cublas)
    rondo_test_program(sycl_cublas-images ../../drivers/cuda_hip/sycl_cublas.cpp
                       $<TARGET_OBJECTS:sycl_harness>)
    add_sycl_to_target(TARGET sycl_cublas-images FORMS ptx)
    target_link_libraries(sycl_cublas-images PRIVATE CUDA::cublas)
    set_target_properties(sycl_cublas-images PROPERTIES EXCLUDE_FROM_ALL ON)
    add_dependencies(sycl_images sycl_cublas-images)
endif()
