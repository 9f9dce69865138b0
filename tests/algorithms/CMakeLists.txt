set(topics commands custom folds policies refusals repeats searches sorts)
list(TRANSFORM topics APPEND .c OUTPUT_VARIABLE topic_sources)

rondo_test_program(algorithms trials.c numbers.c exhaustion.c ${topic_sources})
target_link_libraries(algorithms PRIVATE conformance_harness m)
rondo_add_kernels(algorithms functions.h)

foreach(topic IN LISTS topics)
    add_test(NAME algorithms.${topic} COMMAND algorithms --only ${topic}.*)
    add_test(NAME algorithms.virtual.${topic} COMMAND algorithms --only ${topic}.* virtual:0)
    set_tests_properties(algorithms.${topic} PROPERTIES LABELS algorithms)
    set_tests_properties(algorithms.virtual.${topic} PROPERTIES LABELS "algorithms;virtual")
endforeach()

rondo_test_program(algorithms_huge trials.c huge.c)
target_link_libraries(algorithms_huge PRIVATE conformance_harness)
rondo_add_kernels(algorithms_huge huge_kernels.h)
set_target_properties(algorithms_huge PROPERTIES EXCLUDE_FROM_ALL ON)
