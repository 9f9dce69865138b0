# The observers. These programs need no CMocka, so that they can go to a machine with a GPU.

function(inspect_program name)
    add_executable(${name} ${ARGN})
    target_link_libraries(${name} PRIVATE rondo_shared Threads::Threads)
    target_compile_options(${name} PRIVATE -g -O0) # for the lines in reports
    set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)
    rondo_sanitize(${name})
endfunction()

inspect_program(inspect_property property.c generate.c model.c run.c)
rondo_add_kernels(inspect_property kernels.h)
