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
