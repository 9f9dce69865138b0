# Part of rondo-kernels: compiles the source to SPIR-V, through LLVM's IR as text.
# shellcheck shell=bash disable=SC2154 # rondo-kernels sets the variables

clang_version() {
    clang -dumpversion | cut -d. -f1
}

# Each llvm-spirv reads the output of its own version of clang.
translator() {
    command -v clang >/dev/null || return
    command -v "llvm-spirv-$(clang_version)" || command -v llvm-spirv
}

# The optimiser puts `freeze` on the operands of x / n beside x % n, and llvm-spirv takes that
# instruction only from version 17. No optimiser follows, so before 17 a plain copy replaces it.
replace_freeze() {
    if (($(clang_version) < 17)); then
        sed -E 's/^( +%[^ ]+ =) freeze (.*)/\1 select i1 true, \2, \2/'
    else
        cat
    fi
}

# translate IR OUTPUT
translate() {
    replace_freeze <"$1" |
        clang -target spir64 -emit-llvm -Xclang -disable-llvm-passes -c -o "$2.bc" -x ir - &&
        "$(translator)" "$2.bc" -o "$2"
}

# build_spirv OUTPUT. A GPU without `double` refuses a whole module for one use of it. So if only
# some kernels use it, OUTPUT-without-double gets the others.
build_spirv() {
    local given
    read -ra given <<<"${options[opencl]}"
    # A vectorised sum becomes an intrinsic that llvm-spirv refuses.
    clang -cl-std=CL1.2 -target spir64 -O2 -fno-vectorize -fno-slp-vectorize -emit-llvm "${given[@]}" \
        -Xclang -finclude-default-header -S -o "$1.ll" -I "$rondo_include" -x cl "$scratch/source" &&
        translate "$1.ll" "$1" &&
        awk -f "$here/without_double.awk" "$1.ll" >"$1-without-double.ll" || return
    if ! cmp -s "$1.ll" "$1-without-double.ll" &&
        grep -q '^define .*spir_kernel' "$1-without-double.ll"; then
        translate "$1-without-double.ll" "$1-without-double"
    fi
}
