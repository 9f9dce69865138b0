# Tests of internals, which the static library does not hide.
function(rondo_unit_test name)
    cmake_parse_arguments(PARSE_ARGV 1 ARG "" "" "SOURCES;WRAP")
    rondo_test_program(unit_${name} ${name}.c child.c ${ARG_SOURCES})
    target_link_libraries(unit_${name} PRIVATE rondo_static)
    foreach(symbol ${ARG_WRAP})
        target_link_options(unit_${name} PRIVATE LINKER:--wrap=${symbol})
    endforeach()
    add_test(NAME unit.${name} COMMAND unit_${name} WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
    set_tests_properties(unit.${name} PROPERTIES LABELS unit)
endfunction()

set(supplies malloc calloc realloc reallocarray aligned_alloc posix_memalign strdup tsearch
    pthread_create rondo__lock_acquire rondo__pool_allocate)

rondo_unit_test(cpu_count)
rondo_unit_test(kernel_copy SOURCES kernel_copy_other.c)
rondo_unit_test(lane)
rondo_unit_test(lock)
rondo_unit_test(once)
rondo_unit_test(pool)
rondo_unit_test(ranges)
rondo_unit_test(faults SOURCES supply.c tour.c WRAP ${supplies})
rondo_unit_test(warm_paths SOURCES supply.c WRAP ${supplies})
