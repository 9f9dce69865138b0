# ci/soak runs the same check with --large.
file(GLOB models CONFIGURE_DEPENDS *.pml)
foreach(source IN LISTS models)
    cmake_path(GET source STEM model)
    add_test(NAME promela.${model} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/check ${model})
    set_tests_properties(promela.${model} PROPERTIES LABELS models)
endforeach()
