# rondo_add_kernels(TARGET HEADER... [FORMS FORM...]
#                   [CUDA_OPTIONS WORD...] [HIP_OPTIONS WORD...] [OPENCL_OPTIONS WORD...])
#
# Gives the kernels in each header their GPU forms, in a program or library. The headers see the
# target's include directories and definitions. FORMS is as for `rondo kernels --forms`, and defaults
# to the variable RONDO_KERNEL_FORMS. The options go to those languages' compilers. Call it in the
# directory that made the target.
function(rondo_add_kernels target)
    cmake_parse_arguments(PARSE_ARGV 1 ARG "" "" "FORMS;CUDA_OPTIONS;HIP_OPTIONS;OPENCL_OPTIONS")
    if(NOT TARGET ${target} OR NOT ARG_UNPARSED_ARGUMENTS)
        message(FATAL_ERROR "rondo_add_kernels takes a target and then headers of kernels")
    endif()
    if(NOT ARG_FORMS)
        set(ARG_FORMS ${RONDO_KERNEL_FORMS})
    endif()
    list(JOIN ARG_FORMS "," forms)
    list(TRANSFORM ARG_CUDA_OPTIONS PREPEND --cuda-option=)
    list(TRANSFORM ARG_HIP_OPTIONS PREPEND --hip-option=)
    list(TRANSFORM ARG_OPENCL_OPTIONS PREPEND --opencl-option=)
    get_property(program GLOBAL PROPERTY RONDO_KERNELS_PROGRAM)
    get_target_property(type ${target} TYPE)
    set(directories "$<TARGET_PROPERTY:${target},INCLUDE_DIRECTORIES>")
    set(definitions "$<TARGET_PROPERTY:${target},COMPILE_DEFINITIONS>")
    set(folder ${CMAKE_CURRENT_BINARY_DIR}/${target}.kernels)
    file(MAKE_DIRECTORY ${folder})

    foreach(header IN LISTS ARG_UNPARSED_ARGUMENTS)
        cmake_path(ABSOLUTE_PATH header NORMALIZE)
        cmake_path(RELATIVE_PATH header BASE_DIRECTORY ${PROJECT_SOURCE_DIR} OUTPUT_VARIABLE name)
        string(MAKE_C_IDENTIFIER "${PROJECT_NAME}_${name}" name)
        set(output ${folder}/${name}.cpp)
        set(language CXX)
        # Not ENABLED_LANGUAGES, which has C as soon as any subproject does, such as Rondo itself.
        if(header MATCHES "\\.h$" AND CMAKE_C_COMPILER_LOADED)
            set(output ${folder}/${name}.c)
            set(language C)
        endif()
        separate_arguments(compiler UNIX_COMMAND "${CMAKE_${language}_COMPILER_ARG1}")
        list(PREPEND compiler ${CMAKE_${language}_COMPILER})
        list(TRANSFORM compiler PREPEND --compiler=)
        add_custom_command(
            OUTPUT ${output}
            COMMAND ${program} ${header} -o ${output} --forms=${forms} --depfile ${output}.d
                    --anchor rondo__kernels_${name} ${compiler}
                    ${ARG_CUDA_OPTIONS} ${ARG_HIP_OPTIONS} ${ARG_OPENCL_OPTIONS}
                    "$<$<BOOL:${directories}>:-I$<JOIN:${directories},;-I>>"
                    "$<$<BOOL:${definitions}>:-D$<JOIN:${definitions},;-D>>"
            DEPENDS ${header} ${program}
            DEPFILE ${output}.d
            COMMAND_EXPAND_LISTS VERBATIM)
        target_sources(${target} PRIVATE ${output})
        if(type STREQUAL STATIC_LIBRARY) # a kernel's weak reference takes nothing from an archive
            target_link_options(${target} INTERFACE LINKER:-u,rondo__kernels_${name})
        endif()
    endforeach()
endfunction()
