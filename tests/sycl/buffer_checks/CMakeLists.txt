# What the scheduler and the hazard check find in programs with buffers and graphs.
if(RONDO_BUILD_TOOL)
    add_executable(sycl_buffer_programs programs.cpp)
    target_link_libraries(sycl_buffer_programs PRIVATE rondo_sycl_scheduled)
    target_compile_options(sycl_buffer_programs PRIVATE -O0 -fPIC) # a test links it as a library
    set_target_properties(sycl_buffer_programs PROPERTIES
                          RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)
    rondo_bats_test(sycl.buffer_checks reports.bats LABELS sycl ENVIRONMENT
                    RONDO_CXX=${CMAKE_CXX_COMPILER} OBJECT=$<TARGET_OBJECTS:sycl_buffer_programs>)
endif()
