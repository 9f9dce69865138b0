# What the scheduler and the hazard check report about programs.cpp.
# shellcheck shell=bats
load ../../support/helpers

setup() {
    use_build
    export RONDO_DEVICE=host
}

# at MARK: the place in programs.cpp that has that mark.
at() {
    printf 'programs.cpp:%s\\b' "$(grep -n "@$1 " "$BATS_TEST_DIRNAME/programs.cpp" | cut -d: -f1)"
}

@test "buffers and graphs that threads share explore clean, with no hazard and no leak" {
    for RONDO_DEVICE in host virtual; do
        exits 0 rondo explore --jobs 1 --seeds 16 -- sycl_buffer_programs correct
        RONDO_CHECK=hazards,leaks RONDO_SEED=1 exits 0 sycl_buffer_programs correct
    done
}

@test "a buffer's lock hides no race" {
    RONDO_SEED=1 exits 66 sycl_buffer_programs race_beside_a_buffer
    says 'data race' "$(at before)" "$(at after)"
}

@test "readers of one buffer are not ordered" {
    RONDO_SEED=1 exits 66 sycl_buffer_programs two_readers
    says 'data race' "$(at sum)"
}

@test "an overrun of an accessor names the kernel's line" {
    RONDO_SEED=1 exits 1 sycl_buffer_programs overrun
    says 'out of bounds' "item 7 .* writes at $(at overrun)" "made at $(at first_use)"
}

@test "the hazard check knows exactly what an accessor covers" {
    export RONDO_CHECK=hazards RONDO_SEED=1
    exits 0 sycl_buffer_programs below_the_accessor
    never_says 'could not judge'
    exits 3 sycl_buffer_programs wrong_result
    says "pointers that they capture, first at .*$(at capture)"
    exits 67 sycl_buffer_programs inside_the_accessor
    says 'share 4 bytes' "$(at column)" "$(at escaped)" 'mend: .*depends_on'
    never_says RONDO_AFTER
    TSAN_OPTIONS=report_bugs=0 exits 67 sycl_buffer_programs early_free
    says "sycl::free, called at .*$(at free)"
    never_says 'rondo_(queue_)?free'
}

@test "a story has the program's names and lines, and none of the layer's" {
    exits 1 rondo explore --jobs 1 --seeds 1 -- sycl_buffer_programs wrong_result
    says "writes 7 to .totals#1\[1\].*$(at task)" "waits in sycl::queue::wait .*$(at wait)" \
        "allocated at $(at totals)"
    never_says 'detail|vtable|rondo_|takes|unlocks'
}

@test "a race is not set aside for the layer's code in a shared library, and its stacks are the program's" {
    rondo c++ -shared "$OBJECT" -L "$BUILD/lib" -lrondo-sycl -lrondo -o libprograms.so
    rondo c++ -L . -lprograms -Wl,-rpath,"$PWD"
    exits 1 rondo explore --no-shrink --jobs 1 --seeds 1 -- ./a.out early_free
    says "^FAILED .*data race at $(at fill) and $(at free)" '#0 sycl::free' 'command that was submitted at'
    never_says 'not built with|detail::|start_work|create_fiber'
}
