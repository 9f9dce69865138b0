set(topics atomics barriers building cleanup devices dialect dynamic events examples executables
           external failure graph_cleanup graph_failure graph_handles graph_limits host_tasks
           launch markers memory options process profiling queries queue_memory queues
           random_graphs random_programs recording recording_refusals subgraphs transfers update
           update_node)
list(TRANSFORM topics APPEND .c OUTPUT_VARIABLE topic_sources)

rondo_test_program(conformance main.c checks.c fixture.c submit.c graphs.c model.c program.c
                   ${topic_sources})
target_link_libraries(conformance PRIVATE rondo_shared m)
file(GLOB kernel_headers CONFIGURE_DEPENDS kernels/*.h)
rondo_add_kernels(conformance ${kernel_headers})

foreach(topic IN LISTS topics)
    add_test(NAME conformance.${topic} COMMAND conformance --only ${topic}.*)
    add_test(NAME conformance.virtual.${topic} COMMAND conformance --only ${topic}.* virtual:0)
    set_tests_properties(conformance.${topic} conformance.virtual.${topic}
                         PROPERTIES LABELS conformance)
endforeach()
