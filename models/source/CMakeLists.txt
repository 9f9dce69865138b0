add_executable(rondo-models chain.c crew.c epoch.c handle.c lock.c model.c pool.c tail.c)
target_include_directories(rondo-models PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(rondo-models PRIVATE rondo_scheduled)
set_target_properties(rondo-models PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
