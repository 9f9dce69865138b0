set(topics commands custom folds policies refusals searches sorts)
list(TRANSFORM topics APPEND .c OUTPUT_VARIABLE topic_sources)

rondo_test_program(algorithms trials.c numbers.c ${topic_sources})
target_link_libraries(algorithms PRIVATE conformance_harness m)
rondo_add_kernels(algorithms functions.h)

foreach(topic IN LISTS topics)
    add_test(NAME algorithms.${topic} COMMAND algorithms --only ${topic}.*)
    add_test(NAME algorithms.virtual.${topic} COMMAND algorithms --only ${topic}.* virtual:0)
    set_tests_properties(algorithms.${topic} PROPERTIES LABELS algorithms)
    set_tests_properties(algorithms.virtual.${topic} PROPERTIES LABELS "algorithms;virtual")
endforeach()
