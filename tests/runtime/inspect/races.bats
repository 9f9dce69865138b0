# Commands as logical threads, on DEVICE (host:0), for SEEDS seeds (3).
# shellcheck shell=bats
load ../../support/helpers

setup() {
    use_build
    export RONDO_DEVICE=${DEVICE:-host:0}
    SEEDS=${SEEDS:-3}
}

# races CASE SEEDS: in every schedule.
races() {
    local seed
    for ((seed = 1; seed <= $2; seed++)); do
        exits 66 env RONDO_SEED=$seed TSAN_OPTIONS=symbolize=0 inspect_scheduled "$1"
        says 'ThreadSanitizer: data race'
    done
}

races_until_mended() {
    races "$1" "$SEEDS"
    exits 0 rondo explore --seeds $((3 * SEEDS)) --jobs 1 -- inspect_scheduled "$1" mended
}

@test "a missing dependency is a race in every schedule, and in none once it is added" {
    for_each races_until_mended one_byte far_apart early_read late_write in_a_graph idle_barrier \
        read_after_idle_barrier in_a_loop_of_a_graph ordinary_copy
}

@test "a random program with a missing dependency races, and its corrected form does not" {
    races random_program $((3 * SEEDS))
    exits 0 rondo explore --seeds $((10 * SEEDS)) --jobs 1 -- inspect_scheduled random_program mended
}

@test "a report names the kernel's line, and the call that launched it" {
    exits 66 env RONDO_SEED=1 TSAN_OPTIONS=symbolize=1 inspect_scheduled early_read
    says "$(line_of 'to[i] = from[i]' kernels.h)" "$(line_of 'reads the result' race_cases.c)" \
        'carry_bytes .*race_cases\.c'
    exits 66 env RONDO_SEED=1 TSAN_OPTIONS=symbolize=1 inspect_scheduled in_a_graph
    says "$(line_of 'records a copy' race_cases.c)"
    exits 66 env RONDO_SEED=1 TSAN_OPTIONS=symbolize=1 inspect_scheduled ordinary_copy
    says "$(line_of 'copies ordinary' race_cases.c)"
}

@test "the hazard check works under the scheduler too" {
    exits 67 env RONDO_SEED=1 RONDO_CHECK=hazards inspect_scheduled one_byte mended
    says '^rondo: hazard: two commands may share'
}
