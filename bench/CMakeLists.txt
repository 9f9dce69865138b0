# The program behind `rondo bench`. The peers are a project of their own, which ./compare builds.
add_executable(rondo-bench main.c harness.c problems.c fixture.c grid.c queues.c graphs.c
               triad.c algorithms.c keys.c footprint.c raw_cuda.c raw_driver.c)
target_link_libraries(rondo-bench PRIVATE rondo_static Threads::Threads ${CMAKE_DL_LIBS})
rondo_add_kernels(rondo-bench kernels.h)
set_target_properties(rondo-bench PROPERTIES
                      RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/${RONDO_PRIVATE_BINDIR})
install(TARGETS rondo-bench DESTINATION ${RONDO_PRIVATE_BINDIR})

if(RONDO_BUILD_TESTS)
    add_test(NAME bench COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/test $<TARGET_FILE:rondo-bench>)
    set_tests_properties(bench PROPERTIES LABELS bench)
endif()
