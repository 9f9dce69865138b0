# Tests that drive the real rondo command, as a user would, over the programs in subjects/.

pkg_check_modules(JANSSON REQUIRED IMPORTED_TARGET jansson)

set(subjects ${CMAKE_CURRENT_SOURCE_DIR}/subjects)
set(subject_sources subject.c buggy.c primitives.c processes.c)
list(TRANSFORM subject_sources PREPEND ${subjects}/)

# The tests compile these with rondo cc too. Here they try out rondo_scheduled, and meet the linter.
add_executable(subject ${subject_sources})
add_executable(subject_cxx EXCLUDE_FROM_ALL subjects/standard_library.cpp)
add_executable(fake_stress subjects/fake_stress.c)
foreach(program subject subject_cxx fake_stress)
    target_link_libraries(${program} PRIVATE rondo_scheduled)
    set_target_properties(${program} PROPERTIES
                          RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
endforeach()

foreach(part scheduler cc explore commands)
    rondo_test_program(test_tool_${part} test_${part}.c session.c)
    add_dependencies(test_tool_${part} rondo_tool subject fake_stress)
endforeach()
target_link_libraries(test_tool_explore PRIVATE PkgConfig::JANSSON)

# The tests' shell lines name everything through these variables, and those in ARGN.
function(tool_test name part)
    add_test(NAME tool.${name} COMMAND test_tool_${part})
    set(environment RONDO=$<TARGET_FILE:rondo_tool> SOURCE=${PROJECT_SOURCE_DIR}
        BUILD=${PROJECT_BINARY_DIR} BIN_DIR=${CMAKE_INSTALL_BINDIR} LIB_DIR=${CMAKE_INSTALL_LIBDIR}
        INCLUDE_DIR=${CMAKE_INSTALL_INCLUDEDIR} PRIVATE_BIN_DIR=${RONDO_PRIVATE_BINDIR} ${ARGN})
    set_tests_properties(tool.${name} PROPERTIES LABELS tool ENVIRONMENT "${environment}")
endfunction()

tool_test(explore explore SUBJECT=$<TARGET_FILE:subject>)
tool_test(commands commands FAKE_STRESS=$<TARGET_FILE:fake_stress>)

# Whichever compiler built the archives, they must work with the sanitizers of both.
set(gcc_cxx g++)
set(clang_cxx clang++)
foreach(compiler gcc clang)
    find_program(RONDO_TEST_${compiler} ${compiler})
    foreach(part scheduler cc)
        tool_test(${part}.${compiler} ${part} RONDO_CC=${compiler} RONDO_CXX=${${compiler}_cxx})
        if(NOT RONDO_TEST_${compiler})
            set_tests_properties(tool.${part}.${compiler} PROPERTIES DISABLED ON)
        endif()
    endforeach()
endforeach()
