# The deterministic scheduler, and the flags that put a program under it.

add_library(rondo_sim STATIC
    audit.c choice.c clock.c crash.c descriptor.c environment.c harness.c history.c location.c
    memory.c moves.c note.c order.c os.c outside.c quote.c random.c run.c runnable.c saved.c
    schedule.c schedule_file.c server.c sharing.c site.c spin.c stack.c start.c story.c story_tell.c
    story_words.c stuck.c thread.c watchdog.c
    strategy.c strategy_contended.c strategy_pct.c strategy_pos.c strategy_random_walk.c
    strategy_reads_from.c strategy_script.c strategy_tour.c
    hook_atomic.c hook_barrier.c hook_c11.c hook_condition.c hook_cores.c hook_fortify.c
    hook_futex.c hook_library.c hook_memory.c hook_mutex.c hook_once.c hook_plain.c hook_poll.c
    hook_process.c hook_rwlock.c hook_semaphore.c hook_thread.c hook_time.c hook_timer.c
    hook_transfer.c)

# The same in every build type. -O2 makes the hooks' tail calls, -fno-builtin keeps loops from
# becoming calls that the sanitizer intercepts, and -fexceptions lets C++ unwind through a hook.
# Stacks leave out the scheduler's frames, which they know by the source prefix.
target_compile_options(rondo_sim PRIVATE -O2 -g -fno-builtin -fexceptions -fno-sanitize=all -fno-lto
                       "-ffile-prefix-map=${CMAKE_CURRENT_SOURCE_DIR}/=rondo-scheduler/"
                       -U_FORTIFY_SOURCE)
set_target_properties(rondo_sim PROPERTIES
    C_VISIBILITY_PRESET default
    ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/${RONDO_PRIVATE_LIBDIR})
install(TARGETS rondo_sim ARCHIVE DESTINATION ${RONDO_PRIVATE_LIBDIR})
configure_file(prelude.h ${PROJECT_BINARY_DIR}/${RONDO_PRIVATE_LIBDIR}/prelude.h COPYONLY)
install(FILES prelude.h DESTINATION ${RONDO_PRIVATE_LIBDIR})

set(wrapped __tsan_atomic_thread_fence __tsan_func_entry __tsan_func_exit __libc_start_main
            __cxa_guard_acquire __cxa_guard_release __cxa_guard_abort)
foreach(bytes 1 2 4 8 16)
    list(APPEND wrapped __tsan_read${bytes} __tsan_write${bytes})
endforeach()
foreach(bits 8 16 32 64 128)
    foreach(operation load store exchange fetch_add fetch_sub fetch_and fetch_or fetch_xor
                      fetch_nand compare_exchange_strong compare_exchange_weak compare_exchange_val)
        list(APPEND wrapped __tsan_atomic${bits}_${operation})
    endforeach()
endforeach()
list(JOIN wrapped ",--wrap=" wrapped)

# `rondo cc` is generated from these properties, so it and the target cannot drift apart. Shared
# libraries, also those opened later, find the hooks and the runtime in the executable. A program's
# own `send` or `time` comes first and wins over the hook, as it would over libc's.
add_library(rondo_scheduled INTERFACE)
target_compile_options(rondo_scheduled INTERFACE -g -fsanitize=thread -pthread)
target_link_options(rondo_scheduled INTERFACE -fsanitize=thread -pthread -lm -Wl,--build-id
                    -Wl,--allow-multiple-definition "-Wl,--wrap=${wrapped}"
                    "-Wl,--export-dynamic-symbol=__wrap_*,--export-dynamic-symbol=rondo_*")
target_link_libraries(rondo_scheduled INTERFACE
                      -Wl,--whole-archive rondo_sim rondo_instrumented -Wl,--no-whole-archive)

# For programs of this project that use fences or weak compare-and-swaps.
add_library(rondo_prelude INTERFACE)
target_compile_options(rondo_prelude INTERFACE -include ${CMAKE_CURRENT_SOURCE_DIR}/prelude.h)
