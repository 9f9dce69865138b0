# The hazard check's reports, on DEVICE (host:0).
# shellcheck shell=bats
load ../../support/helpers

setup() {
    use_build
    export RONDO_DEVICE=${DEVICE:-host:0} RONDO_CHECK=hazards,leaks
}

# finds CASE: it gives one report and goes on, and none once it is mended.
finds() {
    exits 0 inspect_subject "$1" mended
    never_says '^rondo: (hazard|leak)'
    exits 67 inspect_subject "$1"
    says_times 1 '^rondo: hazard'
    says '^the end$' '^rondo: RONDO_CHECK reported 1 hazard$'
}

@test "a report names both commands, the bytes and the remedy, on standard error" {
    finds far_apart
    says '^rondo: hazard: two commands share 8 bytes, with no order between them$' \
        'first: +fill "early" writes them' 'second: copy "late" reads them' \
        "command 1 of queue \"left\", submitted at .*$(line_of '"early"' hazard_cases.c) in far_apart" \
        "command 1 of queue \"right\", submitted at .*$(line_of 'the late copy' hazard_cases.c)" \
        'bytes: +100 to 107 of the allocation of 256 ' \
        'mend: +submit copy "late" with RONDO_AFTER the event of fill "early"'
    never_says 'guess'
    [[ $(inspect_subject far_apart 2>/dev/null) == 'the end' ]] || fail "a report is on standard output"
}

@test "a program's own failing status is kept" {
    exits 3 inspect_subject own_status
    says '^rondo: hazard'
}

@test "a guess about a kernel's accesses is marked as one" {
    finds halves
    says 'may share 128 bytes' 'kernel carry writes them through to' \
        'guess: +the first is taken to touch the rest of the allocation behind to; .* give its regions'
}

@test "a repeated hazard is reported once, and reports stop after 100" {
    exits 67 inspect_subject in_a_loop
    says_times 1 '^rondo: hazard'
    exits 67 inspect_subject many_different
    says_times 100 '^rondo: hazard'
    says 'there will be no more'
}

@test "a free that is not ordered after a use is reported" {
    finds free_under
    says '^rondo: hazard: a free' 'host task "user" reads them' 'mend: +wait for host task "user"' \
        "second: rondo_free, called at .*$(line_of 'the early free' hazard_cases.c)"
    finds free_unawaited
    finds free_on_other_queue
    says 'second: free frees them'
}

@test "a missing edge in a graph is reported, also after an update" {
    for name in finalized updated; do
        finds $name
        says "node 0 of graph \"step\", recorded at .*$(line_of 'first branch' hazard_cases.c)" \
            'mend: +add an edge from node 0 to node 1'
    done
    finds updated_by_node
    says 'launched by command 1 of queue "left"'
}

@test "a loop's condition and its body are checked like other nodes" {
    finds beside_condition
    says 'share 4 bytes' 'condition "solve" reads them'
    finds beside_body
    says 'fill "inside" writes them'
}

@test "a missing edge is found across 5,000 nodes" {
    finds reversed_chain
    says 'add an edge from node 0 to node 4999'
}

@test "a wait in a host task orders commands, and one that timed out does not" {
    finds task_waits
    finds timed_out
}

@test "a free in a cleanup and an update to NULL give no report" {
    for name in freed_by_cleanup updated_to_null; do
        exits 0 inspect_subject "$name"
        never_says '^rondo'
    done
}

@test "invalid regions are refused with their cause" {
    exits 0 inspect_subject bad_regions
    says 'regions is NULL' 'past the limit of 1024' 'bytes at NULL' 'overflows' 'rows of region 0 overlap'
}

@test "nothing is reported without RONDO_CHECK" {
    exits 0 env -u RONDO_CHECK inspect_subject far_apart
    never_says '^rondo'
}
