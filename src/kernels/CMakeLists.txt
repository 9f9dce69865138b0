# What gives kernels their GPU forms: the program behind `rondo kernels`, the CMake function that
# calls it, and the dialect as text, for the library to put before source that it compiles.

set(programs ${PROJECT_BINARY_DIR}/${RONDO_PRIVATE_BINDIR})
file(RELATIVE_PATH kernels_to_include ${CMAKE_INSTALL_FULL_LIBEXECDIR}/rondo
     ${CMAKE_INSTALL_FULL_INCLUDEDIR})
configure_file(rondo-kernels ${programs}/rondo-kernels @ONLY)
install(PROGRAMS ${programs}/rondo-kernels DESTINATION ${RONDO_PRIVATE_BINDIR})
foreach(part reserved-names source.sh spirv.sh splice.awk without_double.awk)
    configure_file(${part} ${programs}/${part} COPYONLY)
    install(FILES ${part} DESTINATION ${RONDO_PRIVATE_BINDIR})
endforeach()
install(FILES RondoKernels.cmake DESTINATION ${CMAKE_INSTALL_LIBDIR}/cmake/Rondo)

set_property(GLOBAL PROPERTY RONDO_KERNELS_PROGRAM ${programs}/rondo-kernels)
include(RondoKernels.cmake)

set(text "#include <rondo/kernel.h>")
set(parts macros opencl cuda gpu threads opencl_atomic opencl_math lanes_in_memory cuda_atomic
          lanes_in_registers group numbers) # each after those that include it
list(TRANSFORM parts REPLACE .+ kernel/\\0.h)
foreach(part kernel.h ${parts})
    set(path ${PROJECT_SOURCE_DIR}/include/rondo/${part})
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${path})
    file(READ ${path} content)
    string(REPLACE "#include <rondo/${part}>" "${content}" text "${text}")
endforeach()
string(HEX "${text}" text)
string(REGEX REPLACE ".." "0x\\0," text "${text}")
file(CONFIGURE OUTPUT dialect.c CONTENT "const unsigned char rondo__dialect[] = {${text}0};\n")
