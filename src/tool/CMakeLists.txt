# The rondo command.

find_package(PkgConfig REQUIRED)
pkg_check_modules(JANSSON REQUIRED IMPORTED_TARGET jansson)
pkg_check_modules(LIBDW REQUIRED IMPORTED_TARGET libdw)

# The command finds its parts relative to itself, so an installation can move.
function(relative_to_command out directory)
    cmake_path(ABSOLUTE_PATH directory BASE_DIRECTORY ${CMAKE_INSTALL_PREFIX})
    cmake_path(ABSOLUTE_PATH CMAKE_INSTALL_BINDIR BASE_DIRECTORY ${CMAKE_INSTALL_PREFIX}
               OUTPUT_VARIABLE bin)
    cmake_path(RELATIVE_PATH directory BASE_DIRECTORY ${bin})
    set(${out} ${directory} PARENT_SCOPE)
endfunction()
relative_to_command(include_dir ${CMAKE_INSTALL_INCLUDEDIR})
relative_to_command(lib_dir ${CMAKE_INSTALL_LIBDIR})
relative_to_command(private_lib_dir ${RONDO_PRIVATE_LIBDIR})
relative_to_command(private_bin_dir ${RONDO_PRIVATE_BINDIR})

get_target_property(compile_options rondo_scheduled INTERFACE_COMPILE_OPTIONS)
get_target_property(link_options rondo_scheduled INTERFACE_LINK_OPTIONS)
list(JOIN compile_options "\", \"" compile_options)
list(JOIN link_options "\", \"" link_options)
configure_file(config.h.in config.h @ONLY)

# The page's style sheet, as the elements of an array.
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS report/html.css)
file(READ report/html.css style HEX)
string(REGEX REPLACE ".." "0x\\0," style "${style}")
file(CONFIGURE OUTPUT html_style.inc CONTENT "${style}\n")

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
add_executable(rondo_tool ${sources} $<TARGET_OBJECTS:rondo_protocol>)
set_target_properties(rondo_tool PROPERTIES OUTPUT_NAME rondo)
target_include_directories(rondo_tool PRIVATE ${CMAKE_CURRENT_BINARY_DIR} ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(rondo_tool PRIVATE rondo_static PkgConfig::JANSSON PkgConfig::LIBDW m)
add_dependencies(rondo_tool rondo_sim rondo_instrumented)
install(TARGETS rondo_tool RUNTIME DESTINATION ${CMAKE_INSTALL_BINDIR})
install(FILES ${PROJECT_SOURCE_DIR}/docs/rondo.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
