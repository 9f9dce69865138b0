# What the scheduler reports about the mistakes in bugs.cpp.
# shellcheck shell=bats
load ../../support/helpers

setup() {
    use_build
    export RONDO_DEVICE=host
}

# at MARK: the place in bugs.cpp that has that mark.
at() {
    printf 'bugs.cpp:%s\\b' "$(grep -n "@$1 " "$BATS_TEST_DIRNAME/bugs.cpp" | cut -d: -f1)"
}

# reports BUG PATTERN...: in the first schedule.
reports() {
    RONDO_SEED=1 exits 1 sycl_kernel_bugs "$1"
    says "${@:2}"
}

@test "correct kernels explore clean on both devices" {
    for RONDO_DEVICE in host virtual; do
        exits 0 rondo explore --jobs 1 --seeds 12 -- sycl_kernel_bugs
    done
}

@test "a missing barrier is a race between the program's lines" {
    reports no_barrier 'data race in kernel reversal$' "writes at $(at write)" \
        "reads at $(at read)" 'put a group_barrier'
}

@test "a barrier that an item skips is named" {
    reports divergence "waits at $(at barrier)" 'item 5 .* has ended'
}

@test "an overrun of a local accessor does not reach the next" {
    reports overrun 'out of bounds' "item 7 .* writes at $(at write)" 'bytes: +32 to 35 of the local_accessor'
}

@test "a read of unwritten local memory is reported" {
    reports uninitialised 'uninitialised local memory' "item 4 .* reads at $(at read)"
}

@test "a race with an atomic gives the ids in SYCL's order" {
    reports plain_and_atomic 'in kernel lambda ' "atomically writes at $(at atomic)" \
        "item \(1, 2\) .* at $(at plain)"
}

@test "an access inside an operator of the layer is put at the program's line" {
    reports vector_overrun 'out of bounds' "item 4 .* at $(at vector)"
}

@test "two reductions into one variable need a wait between them" {
    exits 1 rondo explore --no-shrink --jobs 1 --seeds 100 -- sycl_kernel_bugs no_wait
    says "data race at $(at reduction) and $(at reduction)"
}

@test "the items of a hierarchical kernel race within one parallel_for_work_item" {
    reports one_phase "item 3 .* reads at $(at early)" "item 4 \(local 4 of group 0\) writes at $(at fill)" \
        "variable at the work-group's scope" 'launch: 24 items in groups of 8' 'next parallel_for_work_item'
    reports group_variable "item \(0, 0\) .* writes at $(at last)" "item \(0, 1\) .* writes at $(at last)"
}

@test "atomics race if the scope of one leaves out the other's item" {
    reports narrow_atomic "group 1\) atomically writes at $(at ticket)" \
        'atomic only for its own work-group' "mend: +give both atomics the device's scope"
    reports sub_group_atomic "item 32 .* atomically writes at $(at tally)" 'only for its own sub-group'
}

@test "a fence orders nothing outside its scope" {
    reports narrow_release "writes at $(at partial)" "scope: .* at $(at release) orders only its own work-group"
    reports narrow_acquire "writes at $(at partial)" "scope: .* at $(at acquire) orders only"
}

@test "a kernel's use of memory that nothing has written is reported" {
    reports unwritten '^rondo: use of uninitialised memory' "item 3 .* reads at $(at vector)" 'of the allocation of 32'
}
