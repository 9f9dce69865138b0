# Each example checks its own result.
foreach(example saxpy matmul stencil statistics halo)
    add_executable(${example} ${example}.c)
    target_link_libraries(${example} PRIVATE rondo_shared)
    set_target_properties(${example} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
    rondo_sanitize(${example})
    add_test(NAME example.${example} COMMAND ${example})
endforeach()
rondo_add_kernels(saxpy kernels.h)
rondo_add_kernels(matmul kernels.h)
rondo_add_kernels(stencil stencil_kernel.h)
rondo_add_kernels(statistics statistics_functions.h)
rondo_add_kernels(halo halo_kernel.h)
target_compile_options(halo PRIVATE -g) # for the lines in its reports

include(support/Applications.cmake)
add_subdirectory(decoder)
add_subdirectory(heat)
add_subdirectory(molecules)
