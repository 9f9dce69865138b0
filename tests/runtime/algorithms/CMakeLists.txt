set(topics commands custom exhaustion folds look_back mismatches policies refusals repeats searches
           segments sorts)
list(TRANSFORM topics APPEND .c OUTPUT_VARIABLE topic_sources)

rondo_test_program(algorithms trials.c numbers.c ${topic_sources})
target_link_libraries(algorithms PRIVATE conformance_harness m)
rondo_add_kernels(algorithms functions.h)

# Each has its own copy of functions.h, which is slow to optimise. custom.c stands for a user's build.
set_source_files_properties(commands.c look_back.c mismatches.c refusals.c segments.c
                            PROPERTIES COMPILE_OPTIONS -O0)
if(RONDO_SANITIZE)
    set_source_files_properties(custom.c PROPERTIES COMPILE_OPTIONS -O0)
endif()

# algorithms_test(NAME LABELS ENVIRONMENT DEVICE PATTERN)
function(algorithms_test name labels environment device pattern)
    add_test(NAME algorithms.${name} COMMAND algorithms --only ${pattern} ${device})
    set_tests_properties(algorithms.${name} PROPERTIES LABELS "algorithms;${labels}"
                         ENVIRONMENT "${environment}")
endfunction()

# The label lets a slow build leave out the property tests, which check arithmetic more than threads.
set(trial_topics custom folds searches segments sorts)

foreach(topic IN LISTS topics)
    set(label "")
    if(topic IN_LIST trial_topics)
        set(label trials)
    endif()
    algorithms_test(${topic} "${label}" "" host:0 ${topic}.*)
    algorithms_test(virtual.${topic} "virtual;${label}" "" virtual:0 ${topic}.*)
endforeach()

# By default a sanitizer aborts when memory runs out, and ASan holds on to what is freed.
set(may_fail allocator_may_return_null=1)
set_property(TEST algorithms.exhaustion PROPERTY ENVIRONMENT
             ASAN_OPTIONS=${may_fail}:quarantine_size_mb=0 TSAN_OPTIONS=${may_fail})

# PoCL takes half a minute to compile these kernels, and the software driver to interpret them.
get_directory_property(level_zero DIRECTORY ../../drivers/spirv DEFINITION level_zero)
get_directory_property(opencl DIRECTORY ../../drivers/spirv DEFINITION opencl)
if(level_zero)
    foreach(topic commands custom folds refusals repeats searches segments sorts)
        algorithms_test(level_zero.${topic} long "${level_zero}" level_zero:0 ${topic}.*)
        algorithms_test(opencl.${topic} long "${opencl}" opencl:0 ${topic}.*)
    endforeach()
    algorithms_test(level_zero.no_double suites "${level_zero};SOFT_ZE=no_double" level_zero:0
                    refusals.*)
endif()

foreach(topic IN LISTS trial_topics)
    algorithms_test(rounds.${topic} long ALGORITHMS_ROUNDS=10 host:0 ${topic}.*)
    algorithms_test(rounds.virtual.${topic} long ALGORITHMS_ROUNDS=10 virtual:0 ${topic}.*)
    algorithms_test(million.${topic} long ALGORITHMS_COUNT=1000003 host:0 ${topic}.*/out_of_order)
endforeach()

if(NOT RONDO_SANITIZE)
    rondo_bats_test(algorithms.lazy lazy.bats LABELS algorithms toolchain
                    ENVIRONMENT LIBRARY_DIR=$<TARGET_FILE_DIR:rondo_shared>)
    rondo_bats_test(algorithms.mismatches.build mismatches.bats LABELS algorithms toolchain)
endif()

rondo_test_program(algorithms_huge trials.c huge.c)
target_link_libraries(algorithms_huge PRIVATE conformance_harness)
rondo_add_kernels(algorithms_huge huge_kernels.h)
set_target_properties(algorithms_huge PROPERTIES EXCLUDE_FROM_ALL ON)

# The checks inside kernels find nothing in the algorithms'. The count fills more than one tile.
if(RONDO_BUILD_TOOL AND CMAKE_C_COMPILER_ID STREQUAL GNU)
    get_target_property(harness conformance_harness SOURCES)
    list(FILTER harness INCLUDE REGEX "^[a-z_]+\\.c$")
    list(TRANSFORM harness PREPEND ../conformance/)
    rondo_test_program(algorithms-sim ${harness} trials.c numbers.c custom.c folds.c searches.c
                       segments.c sorts.c)
    target_link_libraries(algorithms-sim PRIVATE rondo_scheduled ${CMAKE_DL_LIBS})
    target_compile_options(algorithms-sim PRIVATE -O0)
    target_compile_definitions(algorithms-sim PRIVATE SCHEDULED=1)
    foreach(device host virtual)
        foreach(topic IN LISTS trial_topics)
            add_test(NAME explore.algorithms.${device}.${topic}
                     COMMAND rondo_tool explore --seeds 1 --jobs 1 --max-steps 1000000000 --
                             $<TARGET_FILE:algorithms-sim> --only ${topic}.*/out_of_order ${device}:0)
            set_tests_properties(explore.algorithms.${device}.${topic} PROPERTIES
                                 LABELS explore ENVIRONMENT ALGORITHMS_COUNT=5000)
        endforeach()
    endforeach()
endif()
