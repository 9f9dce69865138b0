# The program behind `rondo bench`. The peers are a project of their own, which ./compare builds.
function(bench_program name)
    add_executable(${name} ${ARGN} main.c harness.c problems.c fixture.c grid.c queues.c graphs.c
                   triad.c rms_norm.c algorithms.c keys.c footprint.c raw_cuda.c raw_driver.c
                   raw_loop.c)
    target_link_libraries(${name} PRIVATE rondo_shared Threads::Threads m ${CMAKE_DL_LIBS})
    set_target_properties(${name} PROPERTIES
                          RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/${RONDO_PRIVATE_BINDIR})
endfunction()

bench_program(rondo-bench-tenfold EXCLUDE_FROM_ALL)
target_compile_definitions(rondo-bench-tenfold PRIVATE SCALE=10)

bench_program(rondo-bench)
rondo_add_kernels(rondo-bench kernels.h rms_norm_kernel.h)
file(RELATIVE_PATH bench_to_library ${CMAKE_INSTALL_FULL_LIBEXECDIR}/rondo ${CMAKE_INSTALL_FULL_LIBDIR})
set_target_properties(rondo-bench PROPERTIES INSTALL_RPATH "$ORIGIN/${bench_to_library}")
install(TARGETS rondo-bench DESTINATION ${RONDO_PRIVATE_BINDIR})

# The peers' SYCL programs, on Rondo's own SYCL: for the host, and for a GPU.
if(TARGET rondo_sycl)
    foreach(name sycl sycl_features)
        add_executable(rondo-bench-${name} EXCLUDE_FROM_ALL peers/${name}.cpp harness.c problems.c)
        target_link_libraries(rondo-bench-${name} PRIVATE rondo_sycl)
        target_compile_options(rondo-bench-${name} PRIVATE -march=native) # as OpenMP and DPC++ are built
        add_executable(rondo-bench-gpu-${name} EXCLUDE_FROM_ALL peers/${name}.cpp harness.c problems.c)
        add_sycl_to_target(TARGET rondo-bench-gpu-${name} FORMS ptx spirv)
        set_target_properties(rondo-bench-${name} rondo-bench-gpu-${name} PROPERTIES
                              RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/${RONDO_PRIVATE_BINDIR})
    endforeach()
endif()

if(RONDO_BUILD_TESTS)
    add_test(NAME bench COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/test $<TARGET_FILE:rondo-bench>)
    add_test(NAME bench.publish COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/test-publish)
    set_tests_properties(bench bench.publish PROPERTIES LABELS bench)
endif()
