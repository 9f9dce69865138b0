# `cpack` in the build directory makes a tarball that works wherever it is unpacked, and a .deb.

set(CPACK_GENERATOR TGZ DEB)
set(CPACK_PACKAGE_NAME rondo)
set(CPACK_PACKAGE_CONTACT "The Rondo project")
set(CPACK_PACKAGE_DESCRIPTION "\
A C11 runtime with queues, events and command graphs, for the CPU and GPUs,
SYCL 2020 on top of it for any C++17 compiler,
and a deterministic scheduler that runs any C or C++ program under ThreadSanitizer.")
set(CPACK_PACKAGE_FILE_NAME rondo-${PROJECT_VERSION}-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION libdevel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "gcc | clang, libc6-dev")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "clang-22, cmake, g++ | clang, gdb, pkgconf")
include(CPack)
