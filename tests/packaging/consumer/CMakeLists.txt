# A user's project, in the one language that LANGUAGE names.
cmake_minimum_required(VERSION 3.21)
project(Consumer LANGUAGES ${LANGUAGE})

set(CMAKE_C_STANDARD 11)
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_${LANGUAGE}_EXTENSIONS OFF)
set_source_files_properties(app.c PROPERTIES LANGUAGE ${LANGUAGE})

find_package(Rondo 0.1 REQUIRED)

add_executable(shared app.c)
target_link_libraries(shared PRIVATE Rondo::rondo)

add_executable(static app.c)
target_link_libraries(static PRIVATE Rondo::rondo_static)

# Kernels in a static library keep their GPU forms, although only weak references name those.
set_source_files_properties(forms.c library.c PROPERTIES LANGUAGE ${LANGUAGE})
add_library(library STATIC library.c)
target_link_libraries(library PUBLIC Rondo::rondo)
target_compile_definitions(library PRIVATE FACTOR=3)
rondo_add_kernels(library scale.h FORMS spirv)
add_executable(forms forms.c)
target_link_libraries(forms PRIVATE library)
