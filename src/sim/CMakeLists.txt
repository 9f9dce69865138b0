# The deterministic scheduler, and the flags that put a program under it.

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
list(FILTER sources EXCLUDE REGEX "/(program_begin|program_end|library_mark).c$")
add_library(rondo_sim_begin STATIC memory/program_begin.c)
add_library(rondo_sim_mark STATIC memory/library_mark.c)
add_library(rondo_sim STATIC memory/program_end.c ${sources} $<TARGET_OBJECTS:rondo_protocol>)
rondo_compile_scheduler(rondo_sim_begin)
rondo_compile_scheduler(rondo_sim_mark)
rondo_compile_scheduler(rondo_sim)
add_dependencies(rondo_sim rondo_sim_begin rondo_sim_mark)
set_target_properties(rondo_sim rondo_sim_begin rondo_sim_mark PROPERTIES
    ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/${RONDO_PRIVATE_LIBDIR})
install(TARGETS rondo_sim rondo_sim_begin rondo_sim_mark ARCHIVE DESTINATION ${RONDO_PRIVATE_LIBDIR})
configure_file(intercept/prelude.h ${PROJECT_BINARY_DIR}/${RONDO_PRIVATE_LIBDIR}/prelude.h COPYONLY)
install(FILES intercept/prelude.h DESTINATION ${RONDO_PRIVATE_LIBDIR})
target_compile_options(rondo_instrumented PRIVATE -DRONDO__ITEMS_AS_THREADS
                       "SHELL:-include \"${CMAKE_CURRENT_SOURCE_DIR}/memory/runtime_prelude.h\"")

set(wrapped __tsan_init __tsan_atomic_thread_fence __tsan_func_entry __tsan_func_exit __libc_start_main
            __cxa_guard_acquire __cxa_guard_release __cxa_guard_abort
            __tsan_read1 __tsan_write1 __tsan_read_range __tsan_write_range __tsan_vptr_read
            __tsan_vptr_update memcpy memmove memset __tsan_memcpy __tsan_memmove __tsan_memset)
foreach(delete _ZdlPv _ZdaPv)
    list(APPEND wrapped ${delete} ${delete}m ${delete}St11align_val_t ${delete}mSt11align_val_t)
endforeach()
foreach(bytes 2 4 8 16)
    list(APPEND wrapped __tsan_read${bytes} __tsan_write${bytes} __tsan_unaligned_read${bytes}
                        __tsan_unaligned_write${bytes})
endforeach()
foreach(bits 8 16 32 64 128)
    foreach(operation load store exchange fetch_add fetch_sub fetch_and fetch_or fetch_xor
                      fetch_nand compare_exchange_strong compare_exchange_weak compare_exchange_val)
        list(APPEND wrapped __tsan_atomic${bits}_${operation})
    endforeach()
endforeach()
list(JOIN wrapped ",--wrap=" wrapped)

# `rondo cc` is generated from these properties, so it and the target cannot drift apart. Shared
# libraries, also those opened later, find the hooks and the runtime in the executable.
add_library(rondo_scheduled INTERFACE)
# gcc would expand a memcpy of constant size after it has instrumented the code, and so hide it.
target_compile_options(rondo_scheduled INTERFACE -g -fsanitize=thread -pthread -DRONDO__ITEMS_AS_THREADS
                       -fno-builtin-memcpy -fno-builtin-memmove -fno-builtin-memset)
target_link_options(rondo_scheduled INTERFACE -fsanitize=thread -pthread -lm -Wl,--build-id
                    "-Wl,--wrap=${wrapped}"
                    "-Wl,--export-dynamic-symbol=__wrap_*,--export-dynamic-symbol=rondo_*")
target_link_libraries(rondo_scheduled INTERFACE
                      -Wl,--whole-archive rondo_sim rondo_instrumented -Wl,--no-whole-archive)

# For programs of this project that use fences or weak compare-and-swaps.
add_library(rondo_prelude INTERFACE)
target_compile_options(rondo_prelude INTERFACE -include ${CMAKE_CURRENT_SOURCE_DIR}/intercept/prelude.h)
