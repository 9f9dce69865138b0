# Level Zero over the software driver, and OpenCL on PoCL. docs/internals/backends.md is the guide.
find_package(OpenCL QUIET)
find_file(POCL_ICD pocl.icd PATHS /etc/OpenCL/vendors)
if(NOT (RONDO_WITH_LEVEL_ZERO AND RONDO_WITH_OPENCL AND TARGET soft_ze AND OpenCL_FOUND AND POCL_ICD))
    add_test(NAME portable COMMAND sh -c
             "echo skipped: it needs both back ends, soft_ze, ocl-icd-opencl-dev and pocl-opencl-icd && exit 77")
    set_tests_properties(portable PROPERTIES SKIP_RETURN_CODE 77)
    return()
endif()

add_library(opencl_shim MODULE opencl_shim/faults.c opencl_shim/fine.c opencl_shim/layer.c opencl_shim/usm.c)
target_link_libraries(opencl_shim PRIVATE Threads::Threads)
target_link_options(opencl_shim PRIVATE LINKER:-Bsymbolic)
set_target_properties(opencl_shim PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/lib)

rondo_test_program(portable_cases accepted.c coarse.c discovery.c fills.c level_zero.c opencl.c
                   spirv.c ../cuda_hip/modules.c ../cuda_hip/trouble.c)
target_link_libraries(portable_cases PRIVATE conformance_harness ${CMAKE_DL_LIBS} ${ZE_LOADER})
rondo_add_kernels(portable_cases ../cuda_hip/kernels.h ../../runtime/dialect/every_feature.h)
rondo_test_spirv(portable_cases ${CMAKE_CURRENT_SOURCE_DIR}/plain.cl)

foreach(name quiet injected_level_zero injected_opencl left_out)
    rondo_test_program(portable_${name} ${name}.c ../../runtime/unit/child.c)
    target_link_libraries(portable_${name} PRIVATE rondo_static)
endforeach()
target_sources(portable_left_out PRIVATE ${PROJECT_SOURCE_DIR}/src/backend/backends.c)
target_compile_definitions(portable_left_out PRIVATE RONDO__WITHOUT_LEVEL_ZERO RONDO__WITHOUT_OPENCL)

# The software driver has the loader's names, so it can stand in for a newer one than Debian's.
set(new_loader ${CMAKE_CURRENT_BINARY_DIR}/new_loader)
add_custom_target(new_ze_loader ALL COMMAND ${CMAKE_COMMAND} -E make_directory ${new_loader}
                  COMMAND ${CMAKE_COMMAND} -E create_symlink $<TARGET_FILE:soft_ze>
                          ${new_loader}/libze_loader.so.1)

set(validation ZE_ENABLE_VALIDATION_LAYER=1 ZE_ENABLE_PARAMETER_VALIDATION=1)
set(level_zero ZE_ENABLE_ALT_DRIVERS=$<TARGET_FILE:soft_ze> ${validation})
set(opencl OCL_ICD_VENDORS=${POCL_ICD})
set(both ${level_zero} ${opencl} "POCL_DEVICES=pthread pthread")
set(shimmed ${opencl} OPENCL_LAYERS=$<TARGET_FILE:opencl_shim>)
set(modern SOFT_ZE=modern LD_LIBRARY_PATH=${new_loader} ${opencl})
set(newest "SOFT_ZE=modern newest concurrent" LD_LIBRARY_PATH=${new_loader})

# portable_test(NAME LABEL ENVIRONMENT COMMAND...)
function(portable_test name label environment)
    add_test(NAME ${name} COMMAND ${ARGN})
    set_tests_properties(${name} PROPERTIES LABELS "portable;${label}" ENVIRONMENT "${environment}")
endfunction()

# portable_topics(NAME LABEL ENVIRONMENT PROGRAM DEVICE TOPIC...)
function(portable_topics name label environment program device)
    foreach(topic IN LISTS ARGN)
        portable_test(${name}.${topic} ${label} "${environment}" ${program} --only ${topic}.* ${device})
    endforeach()
endfunction()

get_directory_property(topics DIRECTORY ../../runtime/conformance DEFINITION topics)
file(GLOB scenarios CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/stress/scenarios/*/*.c)
list(TRANSFORM scenarios REPLACE ".*/(.*)\\.c$" "\\1")

foreach(backend level_zero opencl)
    portable_topics(conformance.${backend} suites "${both}" conformance ${backend}:0 ${topics})
    foreach(scenario IN LISTS scenarios)
        set(run rondo-stress ${scenario} --device ${backend}:0)
        set(name stress.${backend}.${scenario})
        portable_test(${name}.small suites "${level_zero};${opencl}" ${run} --small)
        portable_test(${name} long "${level_zero};${opencl}" ${run})
    endforeach()
    portable_test(${backend}.quiet cases "${both}" portable_quiet ${backend}:0)
    portable_test(${backend}.injected cases "${level_zero};${shimmed};SHIM=usm"
                  portable_injected_${backend})
endforeach()

# PoCL takes 15 seconds to compile these. Level Zero runs the same OpenCL C at once.
set_property(TEST conformance.opencl.groups APPEND PROPERTY LABELS long)

portable_topics(conformance.level_zero.modern variants "${modern}" conformance level_zero:0
                barriers boxes executables native profiling queues segments transfers update)
portable_topics(conformance.level_zero.no_peers variants "${both};SOFT_ZE=no_peers" conformance
                level_zero:1 across)
portable_topics(conformance.level_zero.old_loader variants "${both};SOFT_ZE=modern" conformance
                level_zero:0 segments)
portable_topics(conformance.level_zero.concurrent variants "${level_zero};SOFT_ZE=concurrent"
                conformance level_zero:0 host_memory)
portable_topics(conformance.opencl.usm variants "${shimmed};SHIM=usm" conformance opencl:0
                boxes launch memory transfers)
portable_topics(conformance.opencl.shared variants "${shimmed};SHIM=shared" conformance opencl:0
                host_memory)

portable_topics(level_zero cases "${level_zero}" portable_cases level_zero:0 fills level_zero spirv
                trouble)
portable_topics(level_zero.modern cases "${modern}" portable_cases level_zero:0 level_zero trouble)
portable_topics(level_zero.newest cases "${newest}" portable_cases level_zero:0 level_zero)
portable_test(level_zero.no_host_atomics cases "${level_zero};SOFT_ZE=no_host_atomics" portable_cases
              --only level_zero.shared_memory* level_zero:0)
portable_topics(level_zero.no_compiler cases "${level_zero};SOFT_ZE=no_compiler" portable_cases
                level_zero:0 fills)
portable_topics(opencl cases "${both}" portable_cases opencl:0 opencl modules)
portable_topics(opencl cases "${shimmed};SHIM=coarse" portable_cases opencl:0 coarse)
portable_test(opencl.lost cases "${shimmed};SHIM=faults" portable_cases --only *kernel_fault*
              opencl:0)
portable_test(opencl.expected_failure_passes cases "${shimmed};SHIM=named" conformance
              --only launch.a_group_may_reach* opencl:0)
set_tests_properties(opencl.expected_failure_passes PROPERTIES
                     PASS_REGULAR_EXPRESSION "passes now.*2 FAILED")
portable_topics(portable cases "${both};${shimmed}" portable_cases host:0 discovery)

portable_test(portable.left_out cases "" portable_left_out)

foreach(backend level_zero opencl)
    rondo_bats_test(${backend}.intel intel.bats LABELS portable toolchain
                    ENVIRONMENT DEVICE=${backend}:0)
endforeach()
