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

function(dialect_compilers_test name dialect)
    rondo_bats_test(dialect.${name} compilers.bats TAGS ${ARGN} LABELS toolchain
                    ENVIRONMENT DIALECT=${dialect})
endfunction()

foreach(dialect gcc clang g++ clang++)
    dialect_compilers_test(compiles.${dialect} ${dialect} compiles items)
    dialect_compilers_test(refuses_misuse.${dialect} ${dialect} misuse host_misuse)
endforeach()
foreach(dialect opencl1.2 opencl3.0 cuda)
    dialect_compilers_test(compiles.${dialect} ${dialect} compiles)
    dialect_compilers_test(refuses_misuse.${dialect} ${dialect} misuse)
endforeach()
dialect_compilers_test(refuses_group_misuse.gcc gcc group_misuse)
dialect_compilers_test(refuses_group_misuse.opencl1.2 opencl1.2 group_misuse opencl_misuse)
foreach(dialect gcc clang)
    dialect_compilers_test(vectorises.${dialect} ${dialect} vectorises)
endforeach()
dialect_compilers_test(runs_on_cuda cuda runs_on_cuda)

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

# The vendors' own compilers, which need no GPU. ci/install-hiprtc fetches AMD's.
if(RONDO_BUILD_TOOL AND NOT RONDO_SANITIZE AND NOT CMAKE_CROSSCOMPILING)
    rondo_test_program(dialect_handover handover.c)
    target_link_libraries(dialect_handover PRIVATE rondo_static ${CMAKE_DL_LIBS})
    rondo_test_program(dialect_without_double without_double.c)
    target_link_libraries(dialect_without_double PRIVATE rondo_shared)
    rondo_add_kernels(dialect_without_double some_double.h)

    rondo_bats_test(dialect.findings findings.bats LABELS toolchain)

    find_package(CUDAToolkit QUIET)
    foreach(tag amd intel nvidia amd_atomics intel_without_double)
        rondo_bats_test(dialect.vendors.${tag} vendors.bats TAGS ${tag} LABELS toolchain
                        ENVIRONMENT NVRTC=${CUDA_nvrtc_LIBRARY})
    endforeach()
    foreach(vendor amd intel nvidia)
        rondo_bats_test(dialect.vendors.${vendor}.all vendors.bats TAGS ${vendor}
                        LABELS toolchain long ENVIRONMENT EXTENT=all NVRTC=${CUDA_nvrtc_LIBRARY}
                        PROPERTIES TIMEOUT 3600)
    endforeach()
endif()
