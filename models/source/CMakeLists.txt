add_executable(rondo-models batch.c chain.c thread_pool.c phase.c exit.c first_use.c handle.c launch.c
               lock.c memory.c model.c slab.c record.c stream.c tail.c
               ${PROJECT_SOURCE_DIR}/stress/scheduled/scribble.c
               ${PROJECT_SOURCE_DIR}/stress/scheduled/real_threads.c)
target_include_directories(rondo-models PRIVATE ${PROJECT_SOURCE_DIR}/src)
# By that prefix the audit knows the runtime's inline functions as the runtime's.
target_compile_options(rondo-models PRIVATE -O1
                       -fdebug-prefix-map=${PROJECT_SOURCE_DIR}/src=/rondo-runtime/src)
target_link_libraries(rondo-models PRIVATE rondo_scheduled)
target_link_options(rondo-models PRIVATE LINKER:--wrap=rondo__slab_allocate,--wrap=rondo__slab_free)
# Some harnesses include a source of the runtime for its static functions, and so replace it.
target_link_options(rondo-models PRIVATE LINKER:--allow-multiple-definition)
set_target_properties(rondo-models PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

rondo_bats_test(models.source harnesses.bats LABELS models)
