# The Promela models under Spin: those that MODELS names, or all. A search takes at most MEMORY_MB (4000).
# shellcheck shell=bats
load ../../tests/support/helpers

setup() {
    enter_scratch
    cp "$BATS_TEST_DIRNAME"/*.{pml,inc} .
    read -ra models <<<"${MODELS:-$(basename -s .pml ./*.pml | xargs)}"
}

# A model says "models FILE: FUNCTION..." in its comments. Definitions start in the first column.
check_names() {
    local model=$1 file names name
    while read -r file names; do
        for name in $names; do
            grep -qE "^([A-Za-z_].*[ *])?$name\(.*[^;]$" "$SOURCE/$file" ||
                fail "it models $name, which $file does not define"
        done
    done < <(sed -nE 's|.* models (src/[^:]+):([a-z0-9_ ]+).*|\1 \2|p' "$model.pml" ./*.inc)
    grep -q ' models src/' "$model.pml" || fail "it names no function"
}

# build OPTIMISATION SPIN_OPTION...
build() {
    {
        spin "${@:2}" -a "$model.pml" &&
            "${CC:-cc}" "$1" -w -DMEMLIM="${MEMORY_MB:-4000}" -DNFAIR=3 -DNOCLAIM pan.c -o pan
    } >output 2>&1 || fail "its verifier does not build: $(cat output)"
}

# verdict VARIANT PAN_OPTION...: "holds", "cut short", or the fault.
verdict() {
    local code=0
    VARIANT=$1 ./pan -a -n -m10000 "${@:2}" >output 2>&1 || code=$?
    if grep -qE 'depth too small|out of memory|MEMLIM|VECTORSZ' output; then
        echo "cut short"
    elif grep -q '^pan:1: acceptance cycle' output; then
        echo cycle
    elif grep -q '^pan:1: assertion violated' output; then
        sed -nE 's/^pan:1: assertion violated \(*([a-z_]+)\|\|.*/\1/p' output | grep . ||
            echo "an unnamed assertion"
    elif ((code == 0)) && grep -q 'errors: 0$' output && ! grep -q 'not completed' output; then
        echo holds
    else
        echo "cut short"
    fi
}

# expect WANTED LABEL VARIANT PAN_OPTION...
expect() {
    local got
    got=$(verdict "${@:3}")
    [[ $got == "$1" ]] || fail "$2: the verdict is \"$got\", not \"$1\""$'\n'"$(grep -v ^Depth= output)"
}

# expect_to_hold LABEL PAN_OPTION...
expect_to_hold() {
    expect holds "$1" 0 "${@:2}"
    echo "$model: $1: no fault in all $(awk '/states, stored/ {print $1}' output) states"
}

check_variants() {
    local name number reason options count=0
    while read -r name number reason; do
        # The real code has no cycle under any scheduler. A broken one must have it under a fair one.
        options=(-w18)
        [[ $reason != cycle ]] || options+=(-f)
        expect "$reason" "$name" "$number" "${options[@]}"
        echo "  $name: $reason"
        count=$((count + 1))
    done < <(sed -nE 's|^#define (\w+) ([0-9]+) +/\* rejected: (\w+) \*/$|\1 \2 \3|p' "$model.pml")
    ((count > 0 && count == $(grep -c 'rejected:' "$model.pml"))) ||
        fail "it has no variant, or one that is not written as: #define NAME N /* rejected: WHY */"
}

check_small_bounds() {
    local model=$1
    build -Og
    expect "cut short" "a search of depth 20" 0 -w18 -m20
    expect_to_hold "small bounds" -w22
    check_variants
}

check_large_bounds() {
    local model=$1
    build -O2 -DLARGE -DVARIANT=0
    expect_to_hold "large bounds" -w26
}

# bats test_tags=small
@test "the functions that a model names exist" {
    for_each check_names "${models[@]}"
}

# bats test_tags=small
@test "a model holds within small bounds, and each broken variant fails for its stated reason" {
    for_each check_small_bounds "${models[@]}"
}

# bats test_tags=large
@test "a model holds within large bounds" {
    for_each check_large_bounds "${models[@]}"
}
