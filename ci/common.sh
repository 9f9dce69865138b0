# What the scripts here share. Sourcing it moves to the root of the checkout.
# shellcheck shell=bash disable=SC2034 # the lists are for the scripts that source this
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

jobs=$(nproc)

# Debian 12's names.
build_packages=(gcc libc6-dev cmake ninja-build pkgconf libjansson-dev libdw-dev libze-dev opencl-c-headers)
clang_packages=(clang libclang-rt-14-dev llvm-14) # the last turns addresses into source lines
test_packages=("${build_packages[@]}" "${clang_packages[@]}" g++ make libcmocka-dev libxml2-utils
    ocl-icd-opencl-dev pocl-opencl-icd llvm-spirv-14 spirv-headers libamdhip64-dev hipcc
    intel-opencl-icd)
test_packages+=(gdb openmpi-bin meson autoconf libconcurrentqueue-dev) # the tool
test_packages+=(automake libgtest-dev catch2 doctest-dev)              # rondo test
test_packages+=(libtbb-dev libomp-dev)                                 # task runtimes under it
test_packages+=(bats doxygen)                                          # shell tests, the reference
test_packages+=(spin patch)                                            # models, mutants
test_packages+=(strace jq graphviz valgrind)                           # policies, observers
test_packages+=(libopenmpi-dev)                                        # examples/heat
test_packages+=(git dpkg-dev file abigail-tools)                       # packages, the ABI
test_packages+=(clang-22 lld-22 rocm-device-libs spirv-tools)          # rondo sycl
lint_packages=("${test_packages[@]}" clang-format clang-tidy shellcheck)

fail() {
    echo "$0: $*" >&2
    exit 1
}

refuse() {
    echo "$0: $*" >&2
    exit 2
}

step() {
    printf '\n== %s\n' "$*"
}

# quietly COMMAND...: shows the output only if the command fails.
quietly() {
    local output
    output=$("$@" 2>&1) || {
        echo "$output" >&2
        fail "this failed: $*"
    }
}

# install_missing PACKAGE...
install_missing() {
    if ! command -v dpkg-query >/dev/null; then
        echo "This is not Debian, so see to these yourself: $*"
        return
    fi
    local package missing=() as_root=()
    for package in "$@"; do
        if [[ $(dpkg-query -W -f '${db:Status-Abbrev}' "$package" 2>/dev/null) != *i\ * ]]; then
            missing+=("$package")
        fi
    done
    ((${#missing[@]})) || return 0
    if ((EUID != 0)); then
        command -v sudo >/dev/null || fail "there is no sudo; as root, install: ${missing[*]}"
        as_root=(sudo)
    fi
    step "Installing ${missing[*]}"
    quietly "${as_root[@]}" apt-get update
    quietly "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
        apt-get install --yes --no-install-recommends "${missing[@]}"
}

# install_from_conda NAME PACKAGE PREFIX FILE: the file, under the prefix, shows that it is installed.
install_from_conda() {
    if [[ -e $3/$4 ]]; then
        return
    elif [[ $(uname -m) != x86_64 ]] || ! command -v micromamba >/dev/null; then
        echo "skipped: $1 needs micromamba and x86-64, so the tests with it will skip"
        return
    fi
    step "Installing $1"
    quietly micromamba create --yes --prefix "$3" --channel conda-forge "$2"
}

conformance_topics() {
    grep -l '^CASE' tests/runtime/conformance/*.c | xargs basename -s .c
}

build_preset() {
    local lto=OFF
    [[ $1 != release ]] || lto=ON
    quietly cmake --preset "$1" -DRONDO_LTO=$lto
    quietly cmake --build --preset "$1" --parallel "$jobs"
}

# run_tests PRESET CTEST_OPTION...
run_tests() {
    ctest --preset "$1" --parallel "$jobs" --output-junit "$PWD/build/$1/tests.xml" "${@:2}"
    ci/check-skips "build/$1/tests.xml" "build/$1/Testing/Temporary/LastTest.log"
}

# build_product DIRECTORY [CMAKE_OPTION...]: the libraries and the tool, without the tests.
build_product() {
    quietly cmake -S . -B "$1" -G Ninja "${@:2}"
    quietly cmake --build "$1" --parallel "$jobs"
}
