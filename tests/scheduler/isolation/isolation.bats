# Runs do not see each other's files, and the user's files are as they were after any search.
# shellcheck shell=bats
load ../../support/helpers

setup() {
    use_build
    unset RONDO_KEEP_FILES
    export RONDO_UNDO_DIR=$SCRATCH/undo
    mkdir undo tree
    as_user=() # for whom permissions count
    ((EUID != 0)) || as_user=(setpriv --bounding-set '-dac_override,-dac_read_search')
}

teardown() {
    [[ ! -v search ]] || kill -KILL "$search" 2>/dev/null || true
    [[ ! -v elsewhere ]] || rm -rf "$elsewhere"
}

# explores STATUS ACTION...: with several jobs, and in `tree`.
explores() {
    exits "$1" "${as_user[@]}" rondo explore --seeds "${SEEDS:-12}" --jobs 3 -- file_user cd tree "${@:2}"
}

# Prints all that a rollback must restore.
describe() {
    find tree -mindepth 1 \( -type d -printf '%p %y %m\n' \) -o -printf '%p %y %m %n %s %T@ %l\n' | sort
    find tree -type f -exec cksum {} + | sort
}

has_no_saved_files() {
    [[ $(ls "$RONDO_UNDO_DIR"/*) == lock ]]
}

is_as_before() {
    describe | diff before - || fail "the files have changed"
    has_no_saved_files || fail "saved files were left behind"
}

# eventually COMMAND...
eventually() {
    local try
    for ((try = 0; try < 1000; try++)); do
        ! "$@" || return 0
        sleep 0.02
    done
    fail "this stays false: $*"
}

# Starts a search whose first run has changed the user's files, and never ends.
start_lingering() {
    echo old >tree/input
    echo old >tree/data
    describe >before
    RONDO_KEEP_FILES=started rondo explore --jobs 2 -- file_user cd tree remove input \
        overwrite data make new linger ../started >search.log 2>&1 3>&- 4>&- &
    search=$!
    eventually test -e started
}

# The search's children that are copies of it.
keepers() {
    local child
    for child in $(<"/proc/$search/task/$search/children"); do
        [[ $(<"/proc/$child/comm") != rondo ]] || echo "$child"
    done
}

moves_store_to_another_file_system() {
    elsewhere=$(mktemp -d -p /dev/shm)
    [[ $(stat -c %d "$elsewhere") != $(stat -c %d .) ]] || skip "/dev/shm is the same file system"
    RONDO_UNDO_DIR=$elsewhere
}

@test "each run finds the files as the first one did" {
    echo old >tree/input
    echo old >tree/data
    mkdir tree/spool
    describe >before
    inode=$(stat -c %i tree/input)
    explores 0 old input old data empty spool work 2000 make out mkdir db make db/log child forked \
        make spool/job remove input overwrite data bind socket bad-pointers - work 2000
    is_as_before
    [[ $(stat -c %i tree/input) == "$inode" ]] || fail "the input is a copy"
}

survives_random_changes() {
    mkdir -p tree/a/a tree/a/c
    echo one >tree/a/b
    echo two >tree/a/a/a
    echo old >tree/b
    ln -s a/a tree/c
    ln -s nowhere tree/a/a/c
    "$@"
    describe >before
    SEEDS=40 explores 0 old b plain b plain a empty a/c random 100
    never_says '^rondo:'
    is_as_before
}

@test "random changes are undone" {
    survives_random_changes ln tree/a/b tree/a/a/b
}

@test "random changes are undone from copies" {
    survives_random_changes moves_store_to_another_file_system
}

@test "a file that a copy could not replace is refused, and stays" {
    moves_store_to_another_file_system
    echo old >tree/input
    ln tree/input tree/twin
    describe >before
    explores 2 remove input
    says 'cannot be saved \(it has hard links'
    is_as_before
}

@test "a rename that cannot happen saves nothing" {
    mkdir tree/folder
    echo old >tree/folder/input
    describe >before
    ln tree/folder/input twin # which could not be saved
    moves_store_to_another_file_system
    explores 0 rename-in-vain folder
    rm twin
    is_as_before
}

@test "a directory that cannot hold saved files is refused before any change" {
    echo old >tree/input
    RONDO_UNDO_DIR=$SCRATCH/missing explores 2 remove input
    says 'RONDO_UNDO_DIR names a usable directory'
    [[ -e tree/input ]]
}

@test "ports, sockets, locks and IPC objects are each run's own" {
    touch tree/lock
    explores 0 serve "$(file_user free-port 0)" work 5000
    explores 0 bind "@rondo-test-$$" work 5000
    explores 0 lock lock work 5000
    explores 0 ipc $$ work 5000
    [[ ! -e /dev/shm/rondo-test-$$ ]]
}

@test "searches that take two files in opposite orders neither collide nor deadlock" {
    describe >before
    rondo explore --seeds 12 --jobs 2 -- file_user cd tree temporary t make b work 5000 make a \
        >other 2>&1 3>&- 4>&- &
    explores 0 temporary t make a work 5000 make b
    says '12 schedules'
    wait $! || fail "the other search failed: $(<other)"
    is_as_before
}

@test "a run that has waited does not go on in a directory that was removed meanwhile" {
    mkdir tree/spool
    describe >before
    explores 0 cd spool work 5000 make job remove job remove ../spool
    is_as_before
}

@test "a run with many files is kept apart too" {
    describe >before
    mapfile -t many < <(printf 'make\n%s\n' {1..300})
    SEEDS=8 explores 0 "${many[@]}"
    is_as_before
}

@test "a failure has the same schedule with one job, with several, and in a direct replay" {
    exits 1 rondo explore --jobs 1 --strategy pct -- file_user make tree/out bug -
    hash=$(grep -o 'schedule:\? [0-9a-f]\{16\}' output | head -n 1 | grep -o '[0-9a-f]*$')
    replay=$(sed -n 's/^ *replay: //p' output)
    exits 1 rondo explore --jobs 3 --strategy pct -- file_user make tree/out bug -
    says "$hash"
    exits 1 bash -c "$replay"
    says 'counter == 2' "$hash"
}

@test "a run waits past its timeout for the same files, and not at all for others" {
    start_lingering
    explores 0 make unrelated
    rondo explore --seeds 2 --timeout 1 -- file_user cd tree old input old data >output 2>&1 3>&- 4>&- &
    sleep 1.3
    kill -INT "$search"
    kill -TERM "$search"
    wait $! || fail "the waiting search failed: $(<output)"
    wait "$search" || true
    is_as_before
}

@test "the files come back when the command is killed" {
    start_lingering
    kill -KILL "$search"
    eventually has_no_saved_files
    is_as_before
}

@test "if the keeper is killed, the files are kept and the next search says where" {
    start_lingering
    mapfile -t victims < <(keepers)
    kill -KILL "${victims[@]}"
    wait "$search" && fail "the search passed"
    grep -q 'the process that restores files has died' search.log
    [[ $(cat undo/*/saved-*/1.link undo/*/saved-*/2.contents) == $'old\nold' ]]
    [[ $(readlink undo/*/saved-*/1.from) == $(realpath tree)/input ]]
    explores 0 make other
    says 'saved-.* has files that a run changed or removed'
}

@test "RONDO_KEEP_FILES and coverage counters add up over the runs" {
    RONDO_KEEP_FILES=$' ./tree/log : tree/results/ ::*.txt\r' SEEDS=1 explores 0 append log \
        mkdir results append results/a append b.txt mkdir deep append deep/c.gcda make gone
    [[ $(cd tree && find . -type f | sort | xargs) == './b.txt ./deep/c.gcda ./log ./results/a' ]]
    RONDO_KEEP_FILES=tree/log SEEDS=1 explores 0 append log
    [[ $(wc -l <tree/log) == 2 ]]
}

@test "a child that Rondo cannot see runs alone, with a note" {
    describe >before
    explores 0 sh 'mkdir busy && seq 200000 >/dev/null && rmdir busy && echo x >scratch' remove scratch make out
    says 'built with rondo cc, so any changes that it made to files were not undone'
    is_as_before
}

@test "the files that such a child makes and removes again do not come back" {
    echo old >fixture
    touch -d yesterday fixture
    describe >before
    SEEDS=3 explores 0 sh 'mkdir work && cp -p ../fixture work/' overwrite work/fixture sh 'rm -r work'
    is_as_before
}

@test "what such a child leaves behind is an error, and is not blamed on a schedule" {
    explores 2 sh 'mkdir left'
    says 'depend on what earlier runs left behind'
    never_says FAILED
}

@test "a user's file that such a child moves into the run's files is not deleted" {
    echo first >tree/one
    echo second >tree/two
    sleep 0.02 # a tick of the file system's clock
    SEEDS=1 explores 0 mkdir made make out sh 'mv one made/ && mv two out'
    says 'was moved into .*/rondo-leftovers instead of being deleted'
    [[ $(cat tree/rondo-leftovers/*/made/one tree/out) == $'first\nsecond' ]]
}

@test "beside such a child, a file to which the run gives an old time is still the run's" {
    describe >before
    SEEDS=3 explores 0 sh : make out backdate out
    is_as_before
}

@test "the program's own changes are undone behind a script" {
    describe >before
    printf '#!/bin/sh\nfile_user make tree/out && test -s tree/out\n' >script
    chmod +x script
    exits 0 rondo explore --seeds 6 --jobs 3 -- ./script
    is_as_before
}

@test "a program that uses no file, or keeps all, needs no directory" {
    RONDO_UNDO_DIR=$SCRATCH/missing exits 0 rondo explore --seeds 3 -- file_user work 1
    RONDO_UNDO_DIR=$SCRATCH/missing RONDO_KEEP_FILES='*' explores 0 append log
}

@test "tests that rondo test runs side by side do not see each other's files" {
    describe >before
    for name in one two; do
        echo "add_test($name \"$BUILD/tests/bin/file_user\" make \"$PWD/tree/out\" work 5000)"
    done >CTestTestfile.cmake
    exits 0 rondo test --seeds 6 --jobs 4 .
    says '2 tests: 2 passed'
    is_as_before
}
