# find_package(Rondo) gives Rondo::rondo, the shared library, and Rondo::rondo_static.
include(CMakeFindDependencyMacro)
find_dependency(Threads)
include("${CMAKE_CURRENT_LIST_DIR}/RondoTargets.cmake")
