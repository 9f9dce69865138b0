# The SYCL layer's non-template code.
#
# The library is static, since the layouts in its headers may change with each release. It is never
# built with ThreadSanitizer, so that its own counts and locks hide no race; see core/quiet.hpp. The
# same library therefore serves plain programs and those for the scheduler.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
set(headers ${PROJECT_SOURCE_DIR}/include/rondo-sycl)

add_library(rondo_sycl_library STATIC ${sources})
target_include_directories(rondo_sycl_library PRIVATE ${PROJECT_SOURCE_DIR}/src PUBLIC
                           $<BUILD_INTERFACE:${headers}> $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
                           $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}/rondo-sycl>)
target_compile_features(rondo_sycl_library PUBLIC cxx_std_17)
target_compile_options(rondo_sycl_library PRIVATE -fno-semantic-interposition
                       -fmacro-prefix-map=${PROJECT_SOURCE_DIR}/=)
# Reports know the layer's frames by this directory; see protocol/frame_filter.h.
target_compile_options(rondo_sycl_library PRIVATE
                       "-fdebug-prefix-map=${CMAKE_CURRENT_SOURCE_DIR}/=/rondo-sycl-library/")
set_target_properties(rondo_sycl_library PROPERTIES OUTPUT_NAME rondo-sycl EXPORT_NAME sycl_library)
if(NOT RONDO_SANITIZE MATCHES thread)
    rondo_sanitize(rondo_sycl_library)
endif()

# The layer together with a runtime.
add_library(rondo_sycl INTERFACE)
target_link_libraries(rondo_sycl INTERFACE rondo_sycl_library rondo_shared Threads::Threads)
set_target_properties(rondo_sycl PROPERTIES EXPORT_NAME sycl)
add_library(Rondo::sycl ALIAS rondo_sycl)

if(RONDO_BUILD_TOOL)
    add_library(rondo_sycl_scheduled INTERFACE)
    target_link_libraries(rondo_sycl_scheduled INTERFACE rondo_sycl_library rondo_scheduled
                          rondo_prelude)
endif()

install(TARGETS rondo_sycl_library rondo_sycl EXPORT RondoTargets)
install(DIRECTORY ${headers} TYPE INCLUDE)
install(FILES RondoSycl.cmake DESTINATION ${CMAKE_INSTALL_LIBDIR}/cmake/Rondo)
include(RondoSycl.cmake) # for a project that has Rondo's source in its own build

file(RELATIVE_PATH pc_to_include ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig
     ${CMAKE_INSTALL_FULL_INCLUDEDIR})
configure_file(rondo-sycl.pc.in rondo-sycl.pc @ONLY)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/rondo-sycl.pc
        DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
