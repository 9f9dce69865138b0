set(runtime_sources
    base/array.c
    base/cpu_count.c
    base/crew.c
    base/error.c
    base/lane.c
    base/lock.c
    base/once.c
    base/os.c
    base/pool.c
    base/ranges.c
    base/text.c
    core/assist.c
    core/block.c
    core/block_pool.c
    core/chain.c
    core/commands.c
    core/device.c
    core/epoch.c
    core/event.c
    core/forms.c
    core/issue.c
    core/launch.c
    core/live.c
    core/memory.c
    core/module.c
    core/name.c
    core/native.c
    core/options.c
    core/outcome.c
    core/pieces.c
    core/process.c
    core/queue.c
    core/queue_wait.c
    core/resource.c
    core/selector.c
    core/submit.c
    core/tasks.c
    core/transfer.c
    core/user_event.c
    core/wait.c
    graph/add_edge.c
    graph/bindings.c
    graph/blocks.c
    graph/dynamic.c
    graph/edges.c
    graph/exec.c
    graph/externals.c
    graph/flatten.c
    graph/graph.c
    graph/launch.c
    graph/marker.c
    graph/outline.c
    graph/page.c
    graph/pair.c
    graph/plan.c
    graph/query.c
    graph/queue_memory.c
    graph/record.c
    graph/recording.c
    graph/replay.c
    graph/shape.c
    graph/snapshot.c
    graph/subgraph.c
    graph/update.c
    graph/update_node.c
    graph/view.c
    inspect/access.c
    inspect/clock.c
    inspect/deed.c
    inspect/dot.c
    inspect/finding.c
    inspect/hazard.c
    inspect/inspect.c
    inspect/leaks.c
    inspect/observe.c
    inspect/order.c
    inspect/pending.c
    inspect/record.c
    inspect/shadow.c
    inspect/site.c
    inspect/start.c
    inspect/steps.c
    inspect/trace.c
    inspect/trace_file.c
    inspect/words.c
    backend/backends.c
    backend/host/host.c
    backend/host/workers.c
    backend/stream/compose.c
    backend/stream/fence.c
    backend/stream/issue.c
    backend/stream/landing.c
    backend/stream/monitor.c
    backend/stream/segment.c
    backend/stream/stream.c
    backend/virtual/arena.c
    backend/virtual/driver.c
    backend/virtual/engine.c
    backend/virtual/graph.c
    backend/virtual/virtual.c
    algo/agenda.c
    algo/check.c
    algo/elementwise.c
    algo/extreme.c
    algo/fold.c
    algo/histogram.c
    algo/host_operators.c
    algo/host_sort.c
    algo/operators.c
    algo/policy.c
    algo/select.c
    algo/sort.c
    ${CMAKE_CURRENT_BINARY_DIR}/kernels/dialect.c)

# Their kernels' host forms serve only the virtual device, and are slow to optimise.
set_source_files_properties(algo/extreme.c algo/operators.c algo/sort.c PROPERTIES COMPILE_OPTIONS -Og)
if(RONDO_SANITIZE)
    set_source_files_properties(algo/host_operators.c PROPERTIES COMPILE_OPTIONS -O0)
endif()

# The build for the scheduler leaves these out.
set(driver_sources
    base/library.c
    backend/cuda/cuda.c
    backend/gpu/clock.c
    backend/gpu/device.c
    backend/gpu/graph.c
    backend/gpu/modules.c
    backend/gpu/streams.c
    backend/hip/hip.c
    backend/level_zero/devices.c
    backend/level_zero/events.c
    backend/level_zero/graph.c
    backend/level_zero/memory.c
    backend/level_zero/modules.c
    backend/level_zero/streams.c
    backend/opencl/devices.c
    backend/opencl/events.c
    backend/opencl/memory.c
    backend/opencl/modules.c
    backend/opencl/streams.c
    backend/portable/arguments.c
    backend/portable/clock.c
    backend/portable/exit.c
    backend/portable/kernels.c
    backend/portable/machine.c
    backend/portable/spirv.c)

# So that `rondo cc` and `rondo kernels` find the headers in the build tree too.
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/${CMAKE_INSTALL_INCLUDEDIR})
if(NOT EXISTS ${PROJECT_BINARY_DIR}/${CMAKE_INSTALL_INCLUDEDIR}/rondo)
    file(CREATE_LINK ${PROJECT_SOURCE_DIR}/include/rondo
         ${PROJECT_BINARY_DIR}/${CMAKE_INSTALL_INCLUDEDIR}/rondo SYMBOLIC)
endif()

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
foreach(module any_type family_f32 family_f64 family_u32 family_u64 sort)
    rondo_add_kernels(rondo_objects algo/kernels/${module}.h)
endforeach()

add_library(rondo_static STATIC $<TARGET_OBJECTS:rondo_objects>)
add_library(rondo_shared SHARED $<TARGET_OBJECTS:rondo_objects>)
foreach(library rondo_static rondo_shared)
    rondo_offer_runtime(${library})
    rondo_sanitize(${library})
    set_target_properties(${library} PROPERTIES OUTPUT_NAME rondo)
endforeach()
set_target_properties(rondo_shared PROPERTIES EXPORT_NAME rondo VERSION ${PROJECT_VERSION}
                      SOVERSION 0 LINK_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/rondo.map)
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
    add_library(rondo_instrumented STATIC ${runtime_sources} inspect/fibers.c inspect/logical.c)
    set_source_files_properties(inspect/fibers.c PROPERTIES COMPILE_OPTIONS -fno-sanitize=thread)
    rondo_compile_runtime(rondo_instrumented)
    rondo_offer_runtime(rondo_instrumented)
    target_compile_definitions(rondo_instrumented PRIVATE RONDO__SCHEDULED)
    target_compile_options(rondo_instrumented PRIVATE -fsanitize=thread -g -O1
                           -fdebug-prefix-map=${PROJECT_SOURCE_DIR}=/rondo-runtime)
    set_target_properties(rondo_instrumented PROPERTIES
                          ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/${RONDO_PRIVATE_LIBDIR})
    install(TARGETS rondo_instrumented ARCHIVE DESTINATION ${RONDO_PRIVATE_LIBDIR})

    add_subdirectory(sim)
    add_subdirectory(tool)
endif()
