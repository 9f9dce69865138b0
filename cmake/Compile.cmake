# How every target of this project is compiled, and where it lands.

set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)

# The build tree has the layout of an installation, so the tool finds its parts the same way in both.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/${CMAKE_INSTALL_BINDIR})
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/${CMAKE_INSTALL_LIBDIR})
set(CMAKE_ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/${CMAKE_INSTALL_LIBDIR})
set(RONDO_PRIVATE_LIBDIR ${CMAKE_INSTALL_LIBDIR}/rondo)
set(RONDO_PRIVATE_BINDIR ${CMAKE_INSTALL_LIBEXECDIR}/rondo)

find_package(Threads REQUIRED)

add_compile_definitions(_GNU_SOURCE)
add_compile_options(
    -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wformat=2 -Wundef -Wvla -Wwrite-strings
    "$<$<COMPILE_LANGUAGE:C>:-Wstrict-prototypes;-Wmissing-prototypes>"
    "$<$<BOOL:${RONDO_WERROR}>:-Werror>")

# Applies RONDO_SANITIZE to a target. What runs under the scheduler always has ThreadSanitizer
# instead, and the scheduler itself has no sanitizer.
function(rondo_sanitize target)
    if(RONDO_SANITIZE)
        target_compile_options(${target} PRIVATE -fsanitize=${RONDO_SANITIZE}
                               -fno-sanitize-recover=all -fno-omit-frame-pointer)
        target_link_options(${target} PUBLIC -fsanitize=${RONDO_SANITIZE})
    endif()
endfunction()
