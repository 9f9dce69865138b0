# The kernels on the host device, in C and in C++.
foreach(language c cpp)
    rondo_test_program(dialect_${language} checks.${language} runner.c runner_host.c)
    target_link_libraries(dialect_${language} PRIVATE rondo_static m)
    add_test(NAME dialect.runs_on_host.${language} COMMAND dialect_${language})
endforeach()

# The rest brings its own compilers, so it is the same in every build: hence the label.
function(dialect_test name)
    add_test(NAME dialect.${name} COMMAND ${ARGN} WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
    set_tests_properties(dialect.${name} PROPERTIES LABELS toolchain SKIP_RETURN_CODE 77)
endfunction()

set(check ${CMAKE_CURRENT_SOURCE_DIR}/check)
foreach(language gcc clang g++ clang++ opencl1.2 opencl3.0 cuda)
    dialect_test(compiles.${language} ${check} compiles ${language})
    dialect_test(refuses_misuse.${language} ${check} refuses_misuse ${language})
endforeach()
foreach(compiler gcc clang)
    dialect_test(vectorises.${compiler} ${check} vectorises ${compiler})
endforeach()
dialect_test(runs_on_cuda ${check} runs_on_cuda)

find_package(OpenCL QUIET)
if(OpenCL_FOUND)
    add_executable(dialect_opencl checks.c runner.c runner_opencl.c)
    target_include_directories(dialect_opencl PRIVATE ${PROJECT_SOURCE_DIR}/include)
    target_link_libraries(dialect_opencl PRIVATE OpenCL::OpenCL m)
    set_target_properties(dialect_opencl PROPERTIES
                          RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)
    dialect_test(runs_on_opencl dialect_opencl)
    set_tests_properties(dialect.runs_on_opencl PROPERTIES
                         ENVIRONMENT POCL_CACHE_DIR=${CMAKE_CURRENT_BINARY_DIR}/pocl)
else()
    dialect_test(runs_on_opencl sh -c "echo skipped: install ocl-icd-opencl-dev && exit 77")
endif()
