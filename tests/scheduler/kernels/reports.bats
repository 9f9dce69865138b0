# What the scheduler finds inside kernels. BUGS and CASES may name other builds of the programs, and
# the corrected forms run for SEEDS schedules (4).
# shellcheck shell=bats
load ../../support/helpers

setup() {
    use_build
    BUGS=${BUGS:-kernel_bugs_sim} CASES=${CASES:-kernel_cases}
    export RONDO_DEVICE=host:0
}

# Looking up source lines takes most of a failing run's time.
without_lines() {
    export TSAN_OPTIONS=symbolize=0
}

# reports PROGRAM NAME PATTERN...: in the first schedule.
reports() {
    RONDO_SEED=1 exits 1 "$1" "$2"
    says "${@:3}"
}

declare -gA findings=(
    [items_add_to_local]='data race'
    [items_add_to_global]='data race'
    [groups_add_to_global]='data race'
    [group_clears_counter]='data race'
    [uniform_read]='data race'
    [rotate_local]='data race'
    [rotate_global]='data race'
    [barrier_for_some]='barrier that only some items reach'
    [two_barriers]='barrier that only some items reach'
    [return_from_loop]='the command failed: .* left an item loop'
    [outer_variable]='the result is wrong'
    [write_past_end]='access out of bounds'
    [read_past_end]='access out of bounds'
    [read_before_start]='access out of bounds'
    [write_past_pool_block]='access out of bounds'
    [write_past_local]='access out of bounds'
    [write_into_next_local]='access out of bounds'
    [misaligned_read]='misaligned access'
    [use_after_free]='use of freed memory'
    [use_after_queue_free]='use of freed memory'
    [use_after_free_in_graph]='use of freed memory'
    [uninitialised_tile]='use of uninitialised local memory'
    [uninitialised_counter]='use of uninitialised local memory'
    [uninitialised_global]='use of uninitialised memory'
)

# A kernel can overtake the free before it on the virtual device, so that takes a few schedules.
is_found() {
    local seed=1
    while ((seed < 50)) && RONDO_SEED=$seed "$BUGS" "$1" >output 2>&1 3>&-; do
        [[ $1 == use_after_queue_free ]] || fail "the first schedule misses it"
        seed=$((seed + 1))
    done
    says "^ *(rondo|$1): ${findings[$1]:?}"
}

@test "every bug is found on both devices" {
    without_lines
    mapfile -t names < <("$BUGS" --list)
    for RONDO_DEVICE in host:0 virtual:0; do
        for_each is_found "${names[@]}"
    done
}

@test "no corrected form gets a report, under the scheduler or without it" {
    for RONDO_DEVICE in host:0 virtual:0; do
        exits 0 rondo explore --no-shrink --jobs 1 --seeds "${SEEDS:-4}" -- "$BUGS" all fixed
        exits 0 rondo explore --no-shrink --jobs 1 --seeds "${SEEDS:-4}" -- "$CASES" all fixed
    done
    TSAN_OPTIONS=atexit_sleep_ms=0 RONDO_DEVICE=host:0 exits 0 "$BUGS" all fixed
}

@test "a race's report names the kernel, both items, their lines, the bytes and the remedy; and it replays" {
    exits 1 rondo explore --jobs 1 -- "$BUGS" uniform_read
    write=$(line_of 'fills the tile' bugs.h) read=$(line_of 'reads uniformly' bugs.h)
    says "^FAILED .*: data race in kernel uniform_read at $write and $read" \
        "first: +item 0 \(local 0 of group 0\) reads at $read" \
        "second: item 63 \(local 63 of group 0\) writes at $write" \
        'bytes: +252 to 255 of the local variable tile, which has 256$' \
        "launch: 256 items in groups of 64, submitted at $(line_of 'MUST(rondo_launch' bugs.c) in launch" \
        'mend: .*RONDO_BARRIER'
    schedule=$(grep '^schedule: ' output)
    exits 1 sh -c "$(sed -n 's/^replay: //p' output)"
    says "^$schedule\$" 'second: item 63 '
}

@test "a race between groups names the allocation, and an atomic's line is the kernel's" {
    reports "$BUGS" group_clears_counter "of group 0\) writes at $(line_of 'clears the counter' bugs.h)" \
        "of group [1-3]\) atomically writes at $(line_of '/* counts */' bugs.h)" \
        "bytes: +0 to 3 of the allocation of 1024 behind out, made at $(line_of 'allocates the output' bugs.c)" \
        'mend: +no barrier orders work-groups'
}

@test "the other reports name their items and lines" {
    reports "$BUGS" barrier_for_some "first: +item 0 .* waits at $(line_of 'for odd values' bugs.h)" \
        'second: item 1 .* has ended$'
    reports "$BUGS" two_barriers "item 0 .* waits at $(line_of 'one way' bugs.h)" \
        "item 1 .* waits at $(line_of 'the other way' bugs.h)"
    reports "$BUGS" write_past_end "item 255 \(local 63 of group 3\) writes at $(line_of 'writes one further' bugs.h)" \
        'bytes: +1024 to 1027 of the allocation of 1024 behind out'
    reports "$BUGS" use_after_free_in_graph "reads at $(line_of '/* accumulates' bugs.h)" \
        "freed: +at $(line_of 'frees in order' bugs.c)"
    reports "$BUGS" uninitialised_tile "item 63 .* reads at $(line_of 'reads the halo' bugs.h)" \
        'bytes: +256 to 259 of the local variable tile, which has 260$'
}

races() {
    reports "$CASES" "$1" '^rondo: data race in kernel'
}

@test "only releases, acquires and a barrier of both items give order" {
    without_lines
    for_each races last_group spin_lock spin_on_flag sub_groups
}

@test "races are exact to the byte, whatever form the compiler gives an access" {
    without_lines
    for_each races structs returned_struct library_calls constant_copy loop
    reports "$CASES" bytes 'first: +item 5 ' 'second: item 6 ' 'bytes: +5 to 5 of'
    reports "$CASES" plane 'first: +item \(2, 0\) ' 'second: item \(3, 21\) ' 'launch: \(13, 37\) items'
}

@test "copies, fills and later commands may not use freed memory either" {
    reports "$CASES" fill_after_free '^rondo: use of freed memory in a fill' \
        "submitted at $(line_of 'the late fill' cases.c)"
    without_lines
    reports "$CASES" after_graph '^rondo: use of freed memory in kernel mark_kernel'
}

@test "uninitialised local memory is reported only if it changes the result, and trying leaves no trace" {
    without_lines
    reports "$CASES" ignored_garbage '^rondo: use of uninitialised local memory'
    RONDO_SEED=1 exits 0 "$CASES" ignored_garbage fixed
    says_times 4 '^a group ends$'
}

@test "of global memory, only an unwritten cell that changes the result is reported" {
    reports "$CASES" unwritten_cell '^rondo: use of uninitialised memory in kernel gather' \
        "item 0 .* reads at $(line_of '/* gathers' cases.c)" \
        "bytes: +0 to 3 .* behind in, made at $(line_of 'makes the block' cases.c)"
    without_lines
    reports "$CASES" copied_cell '^rondo: use of uninitialised memory'
}

@test "a read that comes before its write is a race, whose report names the writer" {
    RONDO_SEED=1 exits 66 "$CASES" late_write
    says 'data race' "$(line_of 'writes too late' cases.c)"
    never_says uninitialised
}

@test "the seed orders groups and items, and interleaves items at atomics" {
    without_lines
    for seed in 1 2 3 4 6 7 8 10; do
        RONDO_SEED=$seed "$CASES" order 2>/dev/null
    done | sort -u >firsts
    (($(grep -c group firsts) >= 3 && $(grep -c item firsts) >= 4)) || fail "too few orders: $(cat firsts)"
    exits 1 rondo explore --no-shrink --jobs 1 --seeds 4 -- "$CASES" split_update
    says 'cells\[0\] == GROUP is false'
}

@test "--ignore-races covers the races of items too" {
    exits 0 rondo explore --jobs 1 --seeds 2 --ignore-races -- "$CASES" bytes
}

@test "a suppression of the sanitizer covers the kernel that it names, and no other" {
    echo race:bytes_kernel >suppressions
    export TSAN_OPTIONS=suppressions=suppressions
    RONDO_SEED=1 exits 0 "$CASES" bytes
    races structs
}
