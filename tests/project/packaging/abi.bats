# Programs that were built against the recorded release still work with LIBRARY, a librondo.so that gcc
# built with -g. Additions pass.
# shellcheck shell=bats
load ../../support/helpers

setup() {
    enter_scratch
    released=$BATS_TEST_DIRNAME/released
    now=$BATS_FILE_TMPDIR/released
}

setup_file() {
    "$BATS_TEST_DIRNAME/abi" record "${LIBRARY:?}" "$BATS_FILE_TMPDIR"
}

# keeps RECORD
keeps() {
    abidiff --no-added-syms --no-default-suppression "$1" "$now.abi"
}

# notices SED_SCRIPT PATTERN: the comparison fails against a record that was changed so.
notices() {
    sed -E "$1" "$now.abi" >changed.abi
    ! keeps changed.abi >output || fail "abidiff did not notice $1"
    says "$2"
}

@test "no constant has changed" {
    refute grep -vxFf "$now.constants" "$released.constants"
}

@test "no function or type has changed" {
    keeps "$released.abi"
}

@test "the comparison notices a function that is gone" {
    notices 's/rondo_barrier/rondo_gone/g' '1 Removed'
}

@test "the comparison notices a field that has moved" {
    notices "/class-decl name='rondo_range'/,/<.class-decl/s/offset-in-bits='192'/offset-in-bits='128'/" \
        'offset changed'
}
