# What the scheduler says of the kernels of findings.c, with and without their mistakes.
# shellcheck shell=bats
load ../../support/helpers

# finds NAME PATTERN...
finds() {
    RONDO_SEED=1 exits 1 ./findings "$1"
    says "${@:2}"
    exits 0 rondo explore --seeds 20 -- ./findings "$1" fixed
}

@test "each mistake is reported, and none of the corrected forms" {
    use_build
    rondo cc -O1 "$BATS_TEST_DIRNAME/findings.c" -o findings
    finds reduce_for_some 'only some items reach.*reduce_for_some' 'waits at findings.c:22'
    finds other_sub_group 'data race' 'local variable room'
    finds result_of_scan 'data race' 'local variable room'
    finds relaxed_flag 'data race'
    finds past_dynamic_local 'out of bounds' 'local variable room, which has 256'
}
