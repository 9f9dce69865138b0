# add_sycl_to_target(TARGET target [SOURCES source...] [FORMS form...])
#
# Builds the target against Rondo's SYCL, by the call that other implementations offer. The sources
# need no step of their own, so their list may be left out.
#
# FORMS is as for `rondo sycl --forms`, and defaults to the variable RONDO_SYCL_FORMS. With any, that
# command compiles and links the target in place of the project's compiler, which needs a Makefile or
# Ninja generator. With none, the kernels run only on the host and the virtual GPU.
function(add_sycl_to_target)
    cmake_parse_arguments(PARSE_ARGV 0 sycl "" TARGET "SOURCES;FORMS")
    if(NOT DEFINED sycl_TARGET OR DEFINED sycl_UNPARSED_ARGUMENTS)
        message(FATAL_ERROR
                "usage: add_sycl_to_target(TARGET target [SOURCES source...] [FORMS form...])")
    endif()
    if(NOT TARGET ${sycl_TARGET})
        message(FATAL_ERROR "add_sycl_to_target: \"${sycl_TARGET}\" is not a target")
    endif()

    # Not target_link_libraries, whose two signatures must not be mixed on one target.
    set_property(TARGET ${sycl_TARGET} APPEND PROPERTY LINK_LIBRARIES Rondo::sycl)
    set_property(TARGET ${sycl_TARGET} APPEND PROPERTY INTERFACE_LINK_LIBRARIES Rondo::sycl)

    if(NOT sycl_FORMS)
        set(sycl_FORMS ${RONDO_SYCL_FORMS})
    endif()
    if(sycl_FORMS)
        list(JOIN sycl_FORMS "," forms)
        _rondo_build_with_forms(${sycl_TARGET} "${forms}")
    endif()
endfunction()

function(_rondo_build_with_forms target forms)
    if(CMAKE_CXX_COMPILER_ARG1 MATCHES "^ *sycl( |$)") # it is the project's compiler already
        target_compile_options(${target} PRIVATE "$<$<COMPILE_LANGUAGE:CXX>:--forms=${forms}>")
        return()
    endif()
    get_target_property(launcher ${target} CXX_COMPILER_LAUNCHER)
    if(launcher MATCHES "--rondo-compiler") # it is for the scheduler, which has only virtual GPUs
        return()
    endif()
    get_property(rondo GLOBAL PROPERTY RONDO_COMMAND)
    if(TARGET rondo_tool)
        add_dependencies(${target} rondo_tool)
    elseif(NOT EXISTS "${rondo}")
        message(FATAL_ERROR "add_sycl_to_target: forms need ${rondo}; build Rondo with "
                            "RONDO_BUILD_TOOL=ON")
    endif()
    if(NOT CMAKE_GENERATOR MATCHES "Makefiles|Ninja" OR CMAKE_CXX_COMPILER_ARG1)
        message(FATAL_ERROR "add_sycl_to_target: forms need a Makefile or Ninja generator, and a "
                            "C++ compiler whose command is one word")
    endif()
    # The flags are meant for the project's compiler, so clang may not know some of its warnings.
    set(launcher ${rondo} sycl --forms=${forms} -Wno-unknown-warning-option --in-place-of)
    set_target_properties(${target} PROPERTIES CXX_COMPILER_LAUNCHER "${launcher}"
                          CXX_LINKER_LAUNCHER "${launcher}" INTERPROCEDURAL_OPTIMIZATION OFF)
endfunction()
