# The man page and each command's --help name exactly the options that the commands take.
# shellcheck shell=bats
load ../../support/helpers

setup() {
    use_build
    cd "$SOURCE" || return
    parsed=$(parsed_options)
    manual=$(sed 's/\\-/-/g' docs/rondo.1)
}

options_in() {
    grep -oE -- '--[a-z][a-z-]*' | sort -u
}

# The options of the table, and those of the programs that have their own parsers.
parsed_options() {
    {
        rondo --help
        sed -n '/^\/\* src\/kernels/q; s/^ *{\("--[a-z-]*"\).*/\1/p' src/tool/cli/interface.c
        sed -nE 's/.*\{"([a-z-]+)", [a-z]+_argument.*/--\1/p' bench/harness.c
        grep -E '^ +--[a-z| -]+\) ' src/kernels/rondo-kernels
    } | options_in
}

# With --help after it, an option that is taken starts nothing.
takes() {
    local answer
    answer=$(rondo "$1" "$2" --help 2>&1) || true
    [[ ! $answer =~ (unknown|unrecognized)\ option|takes\ no\ arguments ]]
}

is_documented() {
    local help listed option named taken
    grep -qF ".SS rondo $1" <<<"$manual" || fail "the man page lacks rondo $1"
    help=$(rondo "$1" --help)
    [[ $help == "usage: rondo "*$'\n\n'?* ]] || fail "rondo $1 --help explains nothing"
    # The compilers pass on whatever they do not know.
    if [[ $1 == cc || $1 == c++ ]]; then
        [[ $help == *--rondo-compiler* ]] || fail "rondo $1 --help lacks its option"
        return
    fi
    listed=$(sed -nE 's/^  (--[a-z-]+).*/\1/p' <<<"$help")
    if [[ $1 == sycl ]]; then
        for option in ${listed/--help/}; do
            grep -qF "\"$option\"" src/tool/sycl/request.c || fail "rondo sycl does not take $option"
        done
        return
    fi
    for option in $(printf '%s\n' "$parsed" "$listed" | sort -u | grep -vx -- --help); do
        named=no taken=no
        [[ $'\n'$listed$'\n' != *$'\n'$option$'\n'* ]] || named=yes
        case $1$option in
        audit--junit | audit--json | audit--html | audit--sequential | audit--ignore-races | \
            audit--no-spurious)
            ;; # read only to be refused with a reason
        *) ! takes "$1" "$option" || taken=yes ;;
        esac
        [[ $named == "$taken" ]] ||
            fail "rondo $1 $option: in the help: $named; taken: $taken"
    done
}

@test "docs/rondo.1 is up to date" {
    rondo --man-page | cmp - docs/rondo.1 || fail "run: rondo --man-page >docs/rondo.1"
}

@test "the man page names exactly the options that are parsed" {
    diff <(echo "$parsed") <(options_in <<<"$manual") ||
        fail "those are only in the code (<), or only in the man page (>)"
}

@test "each command's help names exactly the options that it takes" {
    mapfile -t commands < <(rondo --help | sed -nE 's/^  ([a-z+]+) .*/\1/p')
    [[ ${commands[*]} == *explore* ]] || fail "rondo --help lists no commands"
    for_each is_documented "${commands[@]}"
}
