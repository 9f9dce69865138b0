# Which devices a SYCL program sees, and what Rondo's checks say about it. CTest sets CXX.
# shellcheck shell=bats
load ../../support/helpers

setup() {
    use_build
    unset ONEAPI_DEVICE_SELECTOR RONDO_SUB_GROUP_SIZE
}

# explores STATUS PROGRAM [faulty]
explores() {
    exits "$1" rondo explore --seeds 10 --jobs 1 -- sycl_subject-sim "${@:2}"
}

names() {
    local text
    for text in "$@"; do
        says "$(line_of "// $text" subject.cpp)"
    done
}

@test "without a GPU, the error says how to get the virtual one" {
    exits 3 sycl_subject devices
    says '^cpu are seen' "ONEAPI_DEVICE_SELECTOR='virtual:\*'" 'rondo explore'
}

@test "ONEAPI_DEVICE_SELECTOR hides devices, and RONDO_DEVICE chooses the default" {
    ONEAPI_DEVICE_SELECTOR=' Virtual:* ' exits 0 sycl_subject devices
    says '^gpu gpu are seen' 'default is a gpu' 'sub-group has 32'
    ONEAPI_DEVICE_SELECTOR='host:*;virtual:1' exits 0 sycl_subject devices
    says '^cpu gpu are seen' 'default is a cpu'
    RONDO_DEVICE=virtual:0 exits 0 sycl_subject devices
    says '^gpu cpu are seen' 'default is a gpu'
    ONEAPI_DEVICE_SELECTOR='*:*' exits 3 sycl_subject devices
    says '^cpu are seen'
}

@test "finding the devices loads no vendor's driver" {
    RONDO_DEVICE=virtual LD_DEBUG=libs exits 0 sycl_subject devices
    says 'find library=librondo'
    never_says 'find library=lib(OpenCL|cuda|amdhip|ze_loader)'
}

@test "a selector variable that leaves no device is named, with the cause" {
    ONEAPI_DEVICE_SELECTOR=host:x exits 3 sycl_subject devices
    says '^are seen' 'ONEAPI_DEVICE_SELECTOR leaves none.*malformed'
    RONDO_DEVICE=virtual:7 exits 3 sycl_subject devices
    says '^are seen' 'RONDO_DEVICE leaves none'
}

@test "the scheduler's programs have the virtual GPU" {
    RONDO_SEED=1 exits 0 sycl_subject-sim devices
    says '^cpu gpu gpu are seen' 'default is a cpu'
    RONDO_SEED=1 ONEAPI_DEVICE_SELECTOR='cuda:*' exits 0 sycl_subject-sim devices
    says '^gpu are seen'
}

@test "a sub-group's size can be set" {
    export RONDO_DEVICE=virtual
    RONDO_SUB_GROUP_SIZE=$' 16\r' exits 0 sycl_subject devices
    says 'sub-group has 16'
    RONDO_SUB_GROUP_SIZE=24 exits 3 sycl_subject devices
    says 'RONDO_SUB_GROUP_SIZE is "24"'
}

@test "an asynchronous error that nothing handles ends the program" {
    exits 134 sycl_subject unhandled
    says 'asynchronous error.*lost'
}

@test "a missing dependency is found at the user's lines" {
    local device
    for device in host:0 virtual:0; do
        RONDO_DEVICE=$device explores 0 dependency
        RONDO_DEVICE=$device explores 1 dependency faulty
        names 'writes first' 'writes second'
        never_says 'rondo-sycl/|src/sycl/'
    done
}

@test "rondo c++ links the layer so that it casts no doubt on a race" {
    local example=../../../examples/sycl/normalize.cpp
    RONDO_CXX=${CXX:-c++} rondo c++ -std=c++17 "$BATS_TEST_DIRNAME/$example" \
        -I "$SOURCE/include/rondo-sycl" -L "$BUILD/lib" -lrondo-sycl -lrondo
    exits 1 rondo explore --seeds 1 -- ./a.out
    # Compilers place a call of two lines on either.
    says "race at ($(line_of sycl::reduction $example)|$(line_of 'sum += values' $example))" \
        "race at .* and $(line_of '/= *total' $example)"
}

@test "a free of what a pending kernel uses is found" {
    explores 0 early_free
    explores 1 early_free faulty
    names 'uses the freed' 'frees early'
}

@test "the layer's counts and locks hide no race, and make none" {
    explores 0 hidden_race
    explores 1 hidden_race faulty
    names 'before the layer' 'after the layer'
    explores 0 shared_objects
}

@test "a leak is reported where the user allocated it" {
    RONDO_CHECK=hazards,leaks exits 0 sycl_subject leak
    RONDO_CHECK=leaks exits 67 sycl_subject leak faulty
    names 'is leaked'
}

@test "an item that spins on one that cannot start ends the program, and does not hang it" {
    RONDO_THREADS=1 exits 134 sycl_subject latch
    says 'kernel "latch_kernel" has spun for 5 seconds'
}

@test "what is left out does not compile, and is named" {
    cat >left_out.cpp <<'END'
#include <sycl/core/left_out.hpp>
sycl::unsampled_image<2> picture(nullptr);
constexpr sycl::specialization_id<int> constant(1);
END
    exits 1 "${CXX:-c++}" -std=c++17 -fsyntax-only -I "$SOURCE/include/rondo-sycl" left_out.cpp
    says 'does not support images' 'does not support specialization constants'
}
