# The software Level Zero driver, which is never installed, and the tests of the driver itself.
find_library(ZE_LOADER ze_loader)
find_path(ZE_HEADERS level_zero/ze_ddi.h)
find_path(SPIRV_HEADERS spirv/unified1/OpenCL.std.h)
find_program(SPIRV_CLANG NAMES clang-14 clang)
find_program(SPIRV_TRANSLATOR NAMES llvm-spirv-14 llvm-spirv)
if(NOT (ZE_LOADER AND ZE_HEADERS AND SPIRV_HEADERS AND SPIRV_CLANG AND SPIRV_TRANSLATOR))
    add_test(NAME soft_ze COMMAND sh -c
             "echo skipped: install libze-dev, spirv-headers, clang and llvm-spirv-14 && exit 77")
    set_tests_properties(soft_ze PROPERTIES SKIP_RETURN_CODE 77)
    return()
endif()

# It has no sanitizer, for speed. Kernels' memory goes through memmove, which they all watch.
add_library(soft_spirv OBJECT spirv/arithmetic.c spirv/load.c spirv/run.c)
target_compile_options(soft_spirv PRIVATE -O2 -fvisibility=hidden)
target_include_directories(soft_spirv PRIVATE ${PROJECT_SOURCE_DIR}/include)

add_library(soft_ze MODULE driver/append.c driver/devices.c driver/engine.c driver/events.c
            driver/execute.c driver/kernels.c driver/lists.c driver/memory.c driver/objects.c
            driver/tables.c)
target_link_libraries(soft_ze PRIVATE soft_spirv Threads::Threads m)
target_compile_options(soft_ze PRIVATE -fvisibility=hidden)
# Its calls have the loader's names, and its threads outlive the loader's dlclose.
target_link_options(soft_ze PRIVATE LINKER:-Bsymbolic LINKER:-z,nodelete)
set_target_properties(soft_ze PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/lib)
rondo_sanitize(soft_ze)

# rondo_test_spirv(TARGET SOURCE) makes SPIR-V of the OpenCL C, and names the file in KERNELS_SPIRV.
function(rondo_test_spirv target source)
    set(out ${CMAKE_CURRENT_BINARY_DIR}/${target}.spv)
    add_custom_command(OUTPUT ${out} DEPENDS ${source} DEPFILE ${out}.d
        COMMAND ${SPIRV_CLANG} -x cl -cl-std=CL1.2 --target=spir64 -O2 -emit-llvm -c ${source}
                -I${PROJECT_SOURCE_DIR}/include -MD -MF ${out}.d -MT ${out} -o ${out}.bc
        COMMAND ${SPIRV_TRANSLATOR} ${out}.bc -o ${out})
    target_sources(${target} PRIVATE ${out})
    target_compile_definitions(${target} PRIVATE KERNELS_SPIRV="${out}")
endfunction()

if(RONDO_SANITIZE)
    return() # the rest tests no code of Rondo's
endif()

function(driver_test target kernels)
    rondo_test_spirv(${target} ${kernels})
    add_test(NAME soft_ze.${target} COMMAND ${target})
    set_tests_properties(soft_ze.${target} PROPERTIES LABELS toolchain
                         ENVIRONMENT ZE_ENABLE_ALT_DRIVERS=$<TARGET_FILE:soft_ze>)
endfunction()

foreach(name rules behaviour)
    rondo_test_program(ze_${name} checks/${name}.c checks/rig.c ../../runtime/unit/child.c)
    target_link_libraries(ze_${name} PRIVATE rondo_static ${ZE_LOADER})
    add_dependencies(ze_${name} soft_ze)
    driver_test(ze_${name} ${CMAKE_CURRENT_SOURCE_DIR}/checks/kernels.cl)
endforeach()

rondo_test_program(ze_dialect checks/runner_spirv.c ../../runtime/dialect/checks.c ../../runtime/dialect/runner.c)
target_link_libraries(ze_dialect PRIVATE soft_spirv rondo_static)
driver_test(ze_dialect ${PROJECT_SOURCE_DIR}/tests/runtime/dialect/every_feature.h)
