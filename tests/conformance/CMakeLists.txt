set(topics atomics barriers cleanup devices dialect events examples external failure host_tasks launch
           memory options process profiling queues random_programs transfers)
list(TRANSFORM topics APPEND .c OUTPUT_VARIABLE topic_sources)

rondo_test_program(conformance main.c checks.c fixture.c model.c ${topic_sources})
target_link_libraries(conformance PRIVATE rondo_shared m)

foreach(topic IN LISTS topics)
    add_test(NAME conformance.${topic} COMMAND conformance --only ${topic}.*)
    set_tests_properties(conformance.${topic} PROPERTIES LABELS conformance)
endforeach()
