# Gives the vendors' compilers exactly the text or SPIR-V that Rondo would, with no GPU. With EXTENT=all,
# it takes every shipped header of kernels and every listed architecture, and not only the first.
# shellcheck shell=bats
load ../../support/helpers

setup() {
    use_build
    cd "$SOURCE" || return
    hiprtc=${RONDO_HIP_PREFIX:-$SOURCE/build/hip}/lib/libhiprtc.so
    quick_headers=(tests/runtime/dialect/every_feature.h tests/runtime/conformance/kernels/names.h)
    all_headers=(src/algo/kernels/{any_type,family_[fu]{32,64},onesweep,sort}.h
        examples/*{kernel,kernels,functions}.h
        examples/*/kernels.h bench/kernels.h stress/harness/kernels.h tests/runtime/dialect/every_feature.h
        tests/runtime/conformance/kernels/{atomics,dialect,names}.h)
}

# make_forms HEADER FORMS
make_forms() {
    rondo kernels "$1" -I src -I examples --forms "$2" -o "$SCRATCH/forms.c"
    echo 'const rondo__unit *unit = &rondo__this_unit;' >>"$SCRATCH/forms.c"
    cc -shared -fPIC -I include "$SCRATCH/forms.c" -o "$SCRATCH/forms.so" -lm
}

# hand_over ARGUMENT...: the result is in $SCRATCH/out.
hand_over() {
    dialect_handover "$SCRATCH/forms.so" "$SCRATCH/out" "$@"
}

# expect_entries FILE [PREFIX]: the code has an entry point for every kernel that the host would look
# for. Those that start with rondo__PREFIX are left out.
expect_entries() {
    local name count=0
    for name in $(nm "$SCRATCH/forms.so" | sed -n 's/.* rondo__forms_//p'); do
        [[ $name =~ ^rondo__(serial|each${2:+|$2})_ ]] || grep -qa "${name}__rondo" "$1" ||
            fail "the code lacks the kernel $name"
        ((++count))
    done
    ((count > 0)) || fail "the header has no kernels"
}

# each_header FORMS COMMAND ARCHITECTURE...
each_header() {
    local header headers=("${all_headers[@]}") architecture architectures=("${@:3}")
    if [[ ${EXTENT:-quick} == quick ]]; then
        headers=("${quick_headers[@]}") architectures=("$3")
    fi
    for header in "${headers[@]}"; do
        make_forms "$header" "$1"
        for architecture in "${architectures[@]}"; do
            echo "$header for $architecture"
            "$2" "$architecture"
        done
    done
}

with_hiprtc() {
    hand_over "$hiprtc" hiprtc "--offload-arch=$1"
    expect_entries "$SCRATCH/out"
}

need_hiprtc() {
    [[ -e $hiprtc ]] || skip "there is no $hiprtc; run ci/install-hiprtc"
}

with_nvrtc() {
    hand_over "$NVRTC" nvrtc "--gpu-architecture=$1"
    expect_entries "$SCRATCH/out"
}

# run_ocloc DEVICE OPTION...: compiles $SCRATCH/out into $SCRATCH/code.
run_ocloc() {
    rm -f "$SCRATCH"/code*
    (cd "$SCRATCH" && ocloc compile -file out -output code -output_no_suffix -device "$@") \
        >"$SCRATCH/log" 2>&1
}

# DEVICE, or DEVICE/source for OpenCL C. A device without `double` gets the SPIR-V that has none.
# OpenCL promises no forward progress, and so has none of the kernels that look back.
with_ocloc() {
    [[ $header != */onesweep.h ]] || return 0
    if [[ $1 == */source ]]; then
        hand_over source
        run_ocloc "${1%/*}" || fail "$(cat "$SCRATCH/log")"
    else
        hand_over spirv
        run_ocloc "$1" -spirv_input || {
            [[ $1 != skl && $(cat "$SCRATCH/log") == *[Dd]ouble* ]] || fail "$(cat "$SCRATCH/log")"
            [[ $header != @(*_f64.h|*/solver/*) ]] || return 0 # all of their kernels use double
            hand_over spirv-without-double || fail "no kernel is left without double"
            run_ocloc "$1" -spirv_input || fail "$(cat "$SCRATCH/log")"
            return
        }
    fi
    expect_entries "$SCRATCH/code" single_pass
}

# expect_loops OBJECT: in global memory the five are compare-and-swap, and in local memory native.
expect_loops() {
    local type code
    for type in {,u}int{32,64}_t; do
        code=$(llvm-objdump-14 -d "--disassemble-symbols=global_${type}__rondo" --mcpu=gfx90a "$1")
        (($(grep -cE '(global|flat)_atomic_cmpswap' <<<"$code") >= 5)) ||
            fail "global_$type has fewer than five compare-and-swap loops"
        ! grep -E '(global|flat)_atomic_([su]m(in|ax)|and|x?or)' <<<"$code" ||
            fail "global_$type has an atomic that PCIe does not carry"
        code=$(llvm-objdump-14 -d "--disassemble-symbols=local_${type}__rondo" --mcpu=gfx90a "$1")
        (($(grep -cE 'ds_(min|max|and|x?or)_' <<<"$code") >= 5)) ||
            fail "local_$type lacks the native atomics"
    done
}

# bats test_tags=amd
@test "AMD's hiprtc compiles every kernel" {
    need_hiprtc
    each_header source with_hiprtc gfx90a:sramecc+:xnack- gfx942 gfx1030 gfx1100
}

# bats test_tags=nvidia
@test "NVIDIA's NVRTC compiles every kernel" {
    [[ -e ${NVRTC:-} ]] || skip "CMake found no CUDA toolkit with NVRTC"
    each_header source with_nvrtc sm_90 sm_75
}

# bats test_tags=intel
@test "Intel's ocloc compiles every kernel" {
    needs ocloc llvm-spirv-14
    each_header spirv with_ocloc tgllp skl acm-g10 skl/source
}

# bats test_tags=amd_atomics
@test "on AMD, global atomics that PCIe does not carry become compare-and-swap loops" {
    need_hiprtc
    needs llvm-objdump-14
    make_forms tests/runtime/dialect/five_atomics.h source
    with_hiprtc gfx90a
    expect_loops "$SCRATCH/out"

    # As OpenCL C, there is no AMD library of built-ins here, so the calls show the operations.
    hand_over source
    clang -x cl -cl-std=CL1.2 -target amdgcn-amd-amdhsa -nogpulib -O1 -S -emit-llvm \
        -Xclang -finclude-default-header "$SCRATCH/out" -o "$SCRATCH/out.ll"
    grep -q 'call.*_cmpxchgPU3AS1' "$SCRATCH/out.ll" || fail "OpenCL C has no compare-and-swap"
    refute grep -E 'call.*_(min|max|and|x?or)PU3AS1' "$SCRATCH/out.ll"
}

# Intel's driver acts as an Iris Xe with no hardware behind it, and writes into the current folder.
# bats test_tags=intel_without_double
@test "an Intel GPU without double refuses only the kernels that use it" {
    [[ -f /etc/OpenCL/vendors/intel.icd ]] || skip "intel-opencl-icd is not installed"
    needs llvm-spirv-14
    cd "$SCRATCH"
    NEOReadDebugKeys=1 SetCommandStreamReceiver=1 ProductFamilyOverride=tgllp \
        passes_or_skips dialect_without_double
}
