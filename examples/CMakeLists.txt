# Each example checks its own result.
foreach(example saxpy matmul stencil)
    add_executable(${example} ${example}.c)
    target_link_libraries(${example} PRIVATE rondo_shared)
    set_target_properties(${example} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
    rondo_sanitize(${example})
    add_test(NAME example.${example} COMMAND ${example})
endforeach()
