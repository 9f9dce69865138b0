file(GLOB_RECURSE runtime_sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}
     base/*.c core/*.c graph/*.c inspect/*.c backend/*.c algo/*.c)

# The build for the scheduler has no vendor's driver, and only that build has ThreadSanitizer's fibers.
set(drivers "^(base/os/library\.c|backend/(cuda_hip|spirv)/)")
set(driver_sources ${runtime_sources})
set(fiber_sources inspect/tsan/fibers.c inspect/tsan/logical.c inspect/tsan/kernel_checks.c)
list(FILTER driver_sources INCLUDE REGEX ${drivers})
list(REMOVE_ITEM runtime_sources ${driver_sources} ${fiber_sources})
list(APPEND runtime_sources ${CMAKE_CURRENT_BINARY_DIR}/kernels/dialect.c)

# Their kernels' host forms serve only the virtual device, and are slow to optimise.
set_source_files_properties(algo/extreme.c algo/operators.c algo/sort.c PROPERTIES COMPILE_OPTIONS -Og)
if(RONDO_SANITIZE)
    set_source_files_properties(algo/host_operators.c PROPERTIES COMPILE_OPTIONS -O0)
endif()

# The work-item engine switches stacks, and is no part of what ThreadSanitizer checks.
set_source_files_properties(base/os/context.c base/os/memory_tools.c core/item/engine.c core/item/stacks.c
                            PROPERTIES COMPILE_OPTIONS -fno-sanitize=thread)

# So that `rondo cc`, `rondo sycl` and `rondo kernels` find the headers in the build tree too.
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/${CMAKE_INSTALL_INCLUDEDIR})
foreach(folder rondo rondo-sycl)
    set(link ${PROJECT_BINARY_DIR}/${CMAKE_INSTALL_INCLUDEDIR}/${folder})
    if(NOT EXISTS ${link})
        file(CREATE_LINK ${PROJECT_SOURCE_DIR}/include/${folder} ${link} SYMBOLIC)
    endif()
endforeach()

add_subdirectory(kernels)

function(rondo_compile_runtime target)
    target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR}/include
                               ${PROJECT_SOURCE_DIR}/src)
    target_compile_options(${target} PRIVATE -fvisibility=hidden -fno-semantic-interposition
                           -fmacro-prefix-map=${PROJECT_SOURCE_DIR}/=)
endfunction()

# Kernels are compiled in the user's program, and may call <math.h>.
function(rondo_offer_runtime target)
    target_include_directories(${target} INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
                               $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
    target_link_libraries(${target} PRIVATE Threads::Threads ${CMAKE_DL_LIBS} INTERFACE m)
endfunction()

add_library(rondo_objects OBJECT ${runtime_sources} ${driver_sources})
rondo_compile_runtime(rondo_objects)
rondo_sanitize(rondo_objects)
foreach(module any_type family_f32 family_f64 family_u32 family_u64 onesweep sort)
    rondo_add_kernels(rondo_objects algo/kernels/${module}.h)
endforeach()
include(backend/spirv/Backends.cmake)

add_library(rondo_static STATIC $<TARGET_OBJECTS:rondo_objects>)
if(RONDO_LTO)
    # The sources that every command passes through are compiled again for the shared library. So
    # the static library holds plain objects, which any compiler can link into any plug-in.
    # base/os/thread_text.h explains the model of thread-local storage.
    set(hot "(base/|core/(command|event|queue)/|graph/(exec|launch|record)/|backend/(host|stream)/)")
    set(hot_sources ${runtime_sources} ${driver_sources})
    list(FILTER hot_sources INCLUDE REGEX "^${hot}")
    add_library(rondo_shared SHARED ${hot_sources}
                "$<FILTER:$<TARGET_OBJECTS:rondo_objects>,EXCLUDE,rondo_objects.dir/[./]*${hot}>")
    rondo_compile_runtime(rondo_shared)
    target_compile_definitions(rondo_shared PRIVATE RONDO__STATIC_TLS)
    target_compile_options(rondo_shared PRIVATE -ftls-model=initial-exec -fno-plt)
    if(CMAKE_C_COMPILER_ID STREQUAL GNU AND CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
        # gcc clears a request with `rep stos`, which alone takes a fifth of a submission's time.
        target_compile_options(rondo_shared PRIVATE -mmemset-strategy=vector_loop:256:noalign,libcall:-1:noalign)
    endif()
    set_target_properties(rondo_shared PROPERTIES INTERPROCEDURAL_OPTIMIZATION ON)
    # Across files, gcc finds paths on which a tail that cannot be NULL is, and warns of them.
    target_link_options(rondo_shared PRIVATE $<$<C_COMPILER_ID:GNU>:-Wno-stringop-overflow>)
    # The link-time optimiser cannot see the symbols of top-level assembly.
    set_property(SOURCE base/os/context.c base/os/guard.c APPEND PROPERTY COMPILE_OPTIONS -fno-lto)
else()
    add_library(rondo_shared SHARED $<TARGET_OBJECTS:rondo_objects>)
endif()
foreach(library rondo_static rondo_shared)
    rondo_offer_runtime(${library})
    rondo_sanitize(${library})
    set_target_properties(${library} PROPERTIES OUTPUT_NAME rondo)
endforeach()
set_target_properties(rondo_shared PROPERTIES EXPORT_NAME rondo SOVERSION 1
                      LINK_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/rondo.map)
# nodelete: Rondo's threads run its code for as long as the process lives, dlclose or not. That goes
# for a plug-in that holds the static library too.
target_link_options(rondo_static INTERFACE "LINKER:-z,nodelete")
target_link_options(rondo_shared PRIVATE "LINKER:-z,nodelete"
                    "LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/rondo.map")
add_library(Rondo::rondo ALIAS rondo_shared)
add_library(Rondo::rondo_static ALIAS rondo_static)

install(TARGETS rondo_shared rondo_static EXPORT RondoTargets)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/include/rondo TYPE INCLUDE)
add_subdirectory(cmake)

if(RONDO_BUILD_TOOL)
    # The same source, with every access and atomic operation visible to the scheduler.
    add_library(rondo_instrumented STATIC ${runtime_sources} ${fiber_sources})
    set_source_files_properties(inspect/tsan/fibers.c inspect/tsan/kernel_checks.c
                                PROPERTIES COMPILE_OPTIONS -fno-sanitize=thread)
    rondo_compile_runtime(rondo_instrumented)
    rondo_offer_runtime(rondo_instrumented)
    target_compile_definitions(rondo_instrumented PRIVATE RONDO__SCHEDULED)
    target_compile_options(rondo_instrumented PRIVATE -fsanitize=thread -g -O1
                           -fdebug-prefix-map=${PROJECT_SOURCE_DIR}=/rondo-runtime)
    set_target_properties(rondo_instrumented PROPERTIES
                          ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/${RONDO_PRIVATE_LIBDIR})
    install(TARGETS rondo_instrumented ARCHIVE DESTINATION ${RONDO_PRIVATE_LIBDIR})

    add_subdirectory(protocol)
    add_subdirectory(sim)
    add_subdirectory(tool)
endif()
