# Mocks of the vendors' libraries, which are never installed, and the cases that run on them.
set(directory ${CMAKE_CURRENT_BINARY_DIR}/lib)

rondo_test_program(mock_cases cases/captures.c cases/compilers.c cases/conditionals.c
                   cases/faults.c cases/graphs.c
                   cases/launches.c cases/memory.c cases/rig.c cases/sharing.c)
target_link_libraries(mock_cases PRIVATE conformance_harness ${CMAKE_DL_LIBS})
target_include_directories(mock_cases PRIVATE .)
rondo_add_kernels(mock_cases ../kernels.h)

# mock_library(NAME VERSION IS_CUDA SOURCES...) makes libNAME.so.VERSION.
function(mock_library name version is_cuda)
    set(target mock_${name}_${version})
    add_library(${target} MODULE ${ARGN})
    target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR}/src)
    target_compile_definitions(${target} PRIVATE MOCK_IS_CUDA=${is_cuda} MOCK_MAJOR=${version})
    target_compile_options(${target} PRIVATE -Wno-unused-parameter)
    target_link_libraries(${target} PRIVATE Threads::Threads)
    target_link_options(${target} PRIVATE LINKER:-Bsymbolic LINKER:-soname,lib${name}.so.${version})
    set_target_properties(${target} PROPERTIES OUTPUT_NAME ${name} SUFFIX .so.${version}
                          LIBRARY_OUTPUT_DIRECTORY ${directory} C_VISIBILITY_PRESET default)
    rondo_sanitize(${target})
    add_dependencies(mock_cases ${target})
endfunction()

set(runtime devices.c graphs.c memory.c streams.c)
mock_library(amdhip64 6 0 ${runtime} hip.c)
mock_library(amdhip64 7 0 ${runtime} hip.c)
mock_library(cuda 1 1 ${runtime} cuda.c)
foreach(version 5 6 7)
    mock_library(hiprtc ${version} 0 compiler.c)
endforeach()
foreach(version 12 13)
    mock_library(nvrtc ${version} 1 compiler.c)
endforeach()

# A case's name starts with the vendor that it is about, or with "any".
foreach(backend cuda hip)
    foreach(subject ${backend} any)
        add_test(NAME gpu.mock.${backend}.${subject} COMMAND mock_cases --only *.${subject}_* ${backend}:0)
        set_tests_properties(gpu.mock.${backend}.${subject} PROPERTIES LABELS toolchain
                             ENVIRONMENT "LD_LIBRARY_PATH=${directory};RONDO_SHARED_MEMORY=")
    endforeach()
endforeach()
