# The files by which other builds find an installed Rondo. None holds an absolute path.
include(CMakePackageConfigHelpers)

set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/Rondo)
install(EXPORT RondoTargets NAMESPACE Rondo:: DESTINATION ${package_dir})
# A program written against one release works with every later one.
write_basic_package_version_file(RondoConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
file(RELATIVE_PATH package_to_programs ${CMAKE_INSTALL_FULL_LIBDIR}/cmake/Rondo
     ${CMAKE_INSTALL_FULL_LIBEXECDIR}/rondo)
file(RELATIVE_PATH package_to_command ${CMAKE_INSTALL_FULL_LIBDIR}/cmake/Rondo
     ${CMAKE_INSTALL_FULL_BINDIR})
configure_file(RondoConfig.cmake.in RondoConfig.cmake @ONLY)
install(FILES RondoExplore.cmake ${CMAKE_CURRENT_BINARY_DIR}/RondoConfig.cmake
        ${CMAKE_CURRENT_BINARY_DIR}/RondoConfigVersion.cmake DESTINATION ${package_dir})

# For a project that has Rondo's source in its own build.
set_property(GLOBAL PROPERTY RONDO_COMMAND ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/rondo)
include(RondoExplore.cmake)

file(RELATIVE_PATH pc_to_include ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig
     ${CMAKE_INSTALL_FULL_INCLUDEDIR})
configure_file(rondo.pc.in rondo.pc @ONLY)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/rondo.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
