# How the applications are built and tested.

function(app_support name runtime)
    add_library(${name} OBJECT EXCLUDE_FROM_ALL support/app.c support/settings.c support/timing.c)
    target_include_directories(${name} PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
    target_link_libraries(${name} PUBLIC ${runtime} ${CMAKE_DL_LIBS})
endfunction()

app_support(app_support rondo_shared)
rondo_sanitize(app_support)
if(RONDO_BUILD_TOOL)
    app_support(app_support_sim rondo_scheduled)
endif()

# app_program(NAME LIBRARY...): links the objects of the libraries.
function(app_program name)
    add_executable(${name})
    target_link_libraries(${name} PRIVATE ${ARGN})
    set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
endfunction()

# app_objects(NAME SOURCE...): with the GPU forms of the folder's kernels.h.
function(app_objects name)
    add_library(${name} OBJECT ${ARGN})
    target_link_libraries(${name} PRIVATE app_support)
    rondo_add_kernels(${name} kernels.h)
    rondo_sanitize(${name})
endfunction()

# app_test(NAME LABELS ENVIRONMENT COMMAND...)
function(app_test name labels environment)
    add_test(NAME app.${name} COMMAND ${ARGN})
    set_tests_properties(app.${name} PROPERTIES LABELS "apps;${labels}" ENVIRONMENT "${environment}")
endfunction()

# app_tests(NAME COMMAND...): on each device. Those on a GPU skip where there is none.
function(app_tests name)
    app_test(${name} "" RONDO_DEVICE=host:0 ${ARGN})
    app_test(${name}.virtual virtual RONDO_DEVICE=virtual:0 ${ARGN})
    app_test(${name}.checked virtual "RONDO_DEVICE=virtual:0;RONDO_CHECK=hazards,leaks" ${ARGN})
    foreach(backend cuda hip)
        app_test(${name}.${backend} "gpu;toolchain" RONDO_DEVICE=${backend}:0 ${ARGN})
        set_tests_properties(app.${name}.${backend} PROPERTIES
                             SKIP_REGULAR_EXPRESSION "matches no device")
    endforeach()
    foreach(backend level_zero opencl) # on the software driver, and on PoCL
        get_directory_property(driver DIRECTORY ${PROJECT_SOURCE_DIR}/tests/drivers/spirv
                               DEFINITION ${backend})
        if(driver)
            app_test(${name}.${backend} long "RONDO_DEVICE=${backend}:0;${driver}" ${ARGN})
        endif()
    endforeach()
endfunction()

# app_variant(NAME COMMAND...): another size, on the host. A sanitizer would take seconds over it.
function(app_variant name)
    if(NOT RONDO_SANITIZE)
        app_test(${name} "" RONDO_DEVICE=host:0 ${ARGN})
    endif()
endfunction()

# app_says(NAME STATUS PATTERN TARGET ARGUMENT...): on the host, it says that and ends so. CTest
# ignores the status of a test that has a pattern, so the shell prints it.
function(app_says name status pattern target)
    app_test(${name} "" RONDO_DEVICE=host:0 sh -c [["$@" || echo "status $?"]] sh
             ${CMAKE_CROSSCOMPILING_EMULATOR} $<TARGET_FILE:${target}> ${ARGN})
    if(status EQUAL 0)
        set_tests_properties(app.${name} PROPERTIES FAIL_REGULAR_EXPRESSION "status [0-9]+\n$")
    else()
        string(APPEND pattern ".*status ${status}\n$")
    endif()
    set_tests_properties(app.${name} PROPERTIES PASS_REGULAR_EXPRESSION "${pattern}")
endfunction()

# app_explored(NAME SEEDS SOURCE...): the same sources under the scheduler, as `rondo cc` builds them.
function(app_explored name seeds)
    if(NOT RONDO_BUILD_TOOL OR NOT CMAKE_C_COMPILER_ID STREQUAL GNU) # one build of them is enough
        return()
    endif()
    app_program(${name}_sim app_support_sim)
    target_sources(${name}_sim PRIVATE ${ARGN})
    target_compile_options(${name}_sim PRIVATE -O1)
    foreach(device host virtual)
        set(run -- $<TARGET_FILE:${name}_sim> --small)
        app_test(${name}.explore.${device} explore RONDO_DEVICE=${device}:0
                 rondo_tool explore --seeds ${seeds} --jobs 1 ${run})
        app_test(${name}.explore.${device}.long long RONDO_DEVICE=${device}:0
                 rondo_tool explore --time 20 ${run})
    endforeach()
endfunction()
