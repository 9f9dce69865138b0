# The kernel dialect under real compilers, with no build of Rondo. DIALECT is gcc (the default), clang,
# g++, clang++, opencl1.2, opencl3.0 or cuda.
# shellcheck shell=bats
load ../../support/helpers

setup() {
    enter_scratch
    choose "${DIALECT:-gcc}"
}

# Sets `compiler` to a language's command, and `strict` to the warnings that must stay silent.
choose() {
    strict=(-O2 -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wundef -Wvla -Werror)
    case $1 in
    gcc | clang) compiler=("$1" -x c -std=c11 -pedantic-errors) ;;
    g++ | clang++) compiler=("$1" -x c++ -std=c++17) ;;
    opencl1.2 | opencl3.0)
        compiler=(clang -x cl "-cl-std=CL${1#opencl}" --target=spir64 -emit-llvm)
        strict+=(-Wno-pedantic) # variadic macros are an extension there
        ;;
    cuda)
        compiler=(nvcc -x cu)
        strict=(-Werror all-warnings)
        ;;
    *) fail "no language is named \"$1\"" ;;
    esac
    needs "${compiler[0]}"
}

compile() {
    "${compiler[@]}" -I "$SOURCE/include" -I "$BATS_TEST_DIRNAME" -o out "$@"
}

# refuses MISTAKE PATTERN: the pattern keeps an unrelated error from passing for the right one.
refuses() {
    if compile -c "-D$1" "$BATS_TEST_DIRNAME/misuse.c" >log 2>&1; then
        fail "$1 compiles"
    fi
    grep -qE "$2" log || fail "$1 does not mention '$2': $(cat log)"
}

# bats test_tags=compiles
@test "every feature compiles without a warning" {
    echo '#include "every_feature.h"' >kernels.c
    compile "${strict[@]}" -c kernels.c
}

# bats test_tags=misuse
@test "misuse.c compiles when no mistake is selected" {
    compile -c "$BATS_TEST_DIRNAME/misuse.c"
}

# bats test_tags=misuse
@test "group-level constructs are refused inside an item loop" {
    for mistake in {BARRIER,LEADER,LOCAL}_IN_ITEM_LOOP NESTED_ITEM_LOOPS BARRIER_IN_LEADER; do
        refuses "$mistake" 'not_allowed_in_an_item_loop'
    done
}

# bats test_tags=group_misuse
@test "a group operation is refused where only some items could reach it" {
    for mistake in {REDUCE,SHUFFLE,CALL}_IN_ITEM_LOOP; do
        refuses "$mistake" 'not_allowed_in_an_item_loop'
    done
}

# bats test_tags=group_misuse
@test "what some form cannot have is refused in the others too" {
    refuses LANES=64 'error.*size must be 1, 2, 4, 8, 16 or 32'
    refuses NO_SUB_GROUPS 'error.*rondo_sub_groups_must_be_declared'
    refuses LOCAL_IN_GROUP_FUNCTION 'not_allowed_in_a_group_function'
}

# bats test_tags=opencl_misuse
@test "a device without 64-bit atomics says so" {
    compiler+=(-Xclang -cl-ext=-cl_khr_int64_extended_atomics)
    refuses LANES=32 'error.*RONDO_ATOMIC_ADD.*no 64-bit atomics'
    (($(grep -c error: log) == 1)) || fail "there should be no other error: $(cat log)"
}

# bats test_tags=misuse
@test "item-level constructs are refused outside an item loop" {
    refuses MINE_OUTSIDE_ITEM_LOOP 'error.*rondo__item_'
    refuses LOCAL_ID_OUTSIDE_ITEM_LOOP 'error.*rondo__item_'
}

# bats test_tags=misuse
@test "a subscript inside RONDO_MINE is refused" {
    refuses SUBSCRIPT_INSIDE_MINE 'rondo__private_type_pair|RONDO_MINE'
}

# bats test_tags=misuse
@test "a write through an input is refused" {
    refuses WRITE_THROUGH_IN 'error.*(read-only|modifiable)'
}

# bats test_tags=host_misuse
@test "a launch with the wrong number of arguments is refused" {
    refuses TOO_FEW_ARGUMENTS 'too few arguments|requires 4 arguments'
    refuses TOO_MANY_ARGUMENTS 'too many arguments|requires 4 arguments'
}

# bats test_tags=host_misuse
@test "a launch with an argument of the wrong type is refused" {
    for mistake in POINTER_FOR_VALUE WRONG_POINTER_TYPE CONST_FOR_OUT; do
        refuses "$mistake" 'error.*(incompatible|discards|conver|cannot initialize|no matching function)'
    done
}

# Looks for a packed multiplication, of x86-64 or AArch64. -O0 shows that the search can miss.
# bats test_tags=vectorises
@test "saxpy's item loop is vectorised at -O2" {
    local packed='mulps|fmadd[0-9]+ps|fm(la|ul)\s+v[0-9]+\.4s'
    printf '#include "../../../examples/kernels.h"\nconst rondo_kernel *kept = &saxpy;\n' >saxpy.c
    compile -O2 -S saxpy.c
    grep -E "$packed" out
    compile -O0 -S saxpy.c
    refute grep -E "$packed" out
}

# bats test_tags=vectorises
@test "loops over indices and a group's reduction are vectorised at -O2" {
    printf '#include "../../../bench/rms_norm_kernel.h"\nconst rondo_kernel *kept = &normalise_rows;\n' >norm.c
    compile -O2 -S norm.c
    (($(grep -cE 'addps|f(add|mla)\s+v[0-9]+\.4s' out) >= 2)) || fail "the two sums should be vector loops"
}

# bats test_tags=runs_on_cuda
@test "the kernels give the right results on a CUDA device" {
    needs nvcc
    nvcc -I "$SOURCE/include" -o checks "$BATS_TEST_DIRNAME"/{checks.c,runner.c,runner_cuda.cu}
    passes_or_skips ./checks
}

# bats test_tags=items
@test "every feature compiles without a warning in the form that rondo cc gives it" {
    echo '#include "every_feature.h"' >kernels.c
    for level in -O0 -O2; do
        compile "${strict[@]}" $level -DRONDO__ITEMS_AS_THREADS -c kernels.c
    done
}
