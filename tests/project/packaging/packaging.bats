# The packages, as their users meet them. The first test builds a copy of the sources the plain way, makes
# the packages, deletes the copy and its build, and unpacks the tarball in PACKAGES. Most others use that.
# To save the time of that build, PACKAGED_BUILD may name a finished one to make the packages of.
# shellcheck shell=bats
load ../../support/helpers

setup() {
    enter_scratch
    cp "$BATS_TEST_DIRNAME"/consumer/* .
    PACKAGES=${PACKAGES:-$BATS_FILE_TMPDIR}
    mkdir -p "$PACKAGES"
    prefix="$PACKAGES/moved prefix"
    lib=$prefix/lib
}

sums_up() {
    local sum
    sum=$("$@")
    [[ $sum == 4950 ]] || fail "$* printed \"$sum\""
}

needed_by() {
    readelf --dynamic "$1" | sed -n 's/.*(NEEDED).*\[\(.*\)\]/\1/p'
}

links_shared() {
    [[ $(needed_by "$1") == *librondo.so.* ]] || fail "$1 does not use the shared library"
}

links_static() {
    [[ $(needed_by "$1") != *librondo* ]] || fail "$1 uses the shared library"
}

copy_sources() {
    mkdir "$SCRATCH/source copy"
    tar -C "$SOURCE" --exclude=./.git --exclude=./build --exclude-tag-all=CMakeCache.txt -c . |
        tar -C "$SCRATCH/source copy" -x
}

# pkg-config escapes the prefix's space for a shell, and xargs reads that the same way.
links_by_pkg_config() {
    export PKG_CONFIG_LIBDIR=$1/lib/pkgconfig
    pkg-config --cflags --libs rondo | xargs cc app.c -o shared
    links_shared shared
    sums_up ./shared
    pkg-config --static --cflags --libs rondo | xargs cc -static app.c -o static
    links_static static
    sums_up ./static
}

compiles_for_scheduler() {
    "$1/bin/rondo" cc app.c
    RONDO_SEED=7 sums_up ./a.out 2>errors
    grep '^schedule: ' errors || fail "it did not run under the scheduler: $(cat errors)"
}

# consume BUILD LANGUAGE COMPILER CMAKE_OPTION...
consume() {
    cmake -S . -B "$1" -G Ninja -DLANGUAGE="$2" -DCMAKE_"$2"_COMPILER="$3" "${@:4}"
    cmake --build "$1"
    links_shared "$1/shared"
    sums_up "$1/shared"
    links_static "$1/static"
    sums_up "$1/static"
    "$1/forms" || fail "a kernel of a static library has no GPU forms"
    if [[ $2 == C ]]; then
        plugs_in "$1" shared unloaded
        plugs_in "$1" static resident
    fi
}

# plugs_in BUILD KIND FATE: also with observers, which at exit speak of code that is gone.
plugs_in() {
    local expected printed host=("$1/plugin_host" "$1/lib$2_plugin.so")
    expected=$(printf '4950\n%.0s' {1..20})$'\n'$3
    printed=$("${host[@]}" && RONDO_CHECK=hazards,leaks RONDO_TRACE=trace.json "${host[@]}") ||
        fail "the $2 plug-in failed: $printed"
    [[ $printed == "$expected"$'\n'"$expected" ]] || fail "the $2 plug-in printed: $printed"
    jq -e '[.. | select(. == "add_ids")] | length == 20' trace.json
}

# fetch CMAKE_OPTION...
fetch() {
    copy_sources
    git -C "source copy" init --quiet --initial-branch=main
    git -C "source copy" add .
    git -C "source copy" -c user.name=test -c user.email=test commit --quiet --message=test
    consume fetched "$@" -DFETCH="file://$SCRATCH/source copy" -DRONDO_KERNEL_FORMS=spirv
}

# bats test_tags=installs
@test "the packages build, and hold no absolute path" {
    if [[ ! ${PACKAGED_BUILD:-} ]]; then
        copy_sources
        cmake -S "$SCRATCH/source copy" -B "$SCRATCH/build" -DCMAKE_INSTALL_LIBDIR=lib
        cmake --build "$SCRATCH/build" --parallel "$(nproc)"
    fi
    cpack --config "${PACKAGED_BUILD:-$SCRATCH/build}/CPackConfig.cmake" -B "$SCRATCH/build"
    rm -rf "$prefix"
    mkdir "$prefix"
    tar -C "$prefix" --strip-components=1 -xf "$SCRATCH"/build/rondo-*.tar.gz
    mv "$SCRATCH"/build/rondo_*.deb "$PACKAGES/rondo.deb"
    rm -rf "$SCRATCH/source copy" "$SCRATCH/build"
    local path_start='((?<![\w.}])|(?<=-[IL]))' # a checkout at /rondo is not in bin/rondo
    refute grep -rlIP "$path_start(\Q$SCRATCH\E|\Q$SOURCE\E)" "$prefix"
}

# bats test_tags=pkg_config
@test "pkg-config links a program with either library" {
    links_by_pkg_config "$prefix"
}

# bats test_tags=find_package
@test "find_package serves a project that gcc builds" {
    consume build C gcc -DCMAKE_PREFIX_PATH="$prefix"
}

# bats test_tags=find_package
@test "find_package serves a project that g++ builds" {
    consume build CXX g++ -DCMAKE_PREFIX_PATH="$prefix"
}

# bats test_tags=find_package
@test "find_package serves a project that clang builds" {
    consume build C clang -DCMAKE_PREFIX_PATH="$prefix"
}

# bats test_tags=find_package
@test "find_package serves a project that clang++ builds" {
    consume build CXX clang++ -DCMAKE_PREFIX_PATH="$prefix"
}

# bats test_tags=sycl
@test "pkg-config and find_package serve a SYCL program, plainly and for the scheduler" {
    PKG_CONFIG_LIBDIR=$lib/pkgconfig pkg-config --cflags --libs rondo-sycl |
        xargs clang++ -std=c++20 -DFIXED "$SOURCE/examples/sycl/normalize.cpp"
    ./a.out
    [[ $(PKG_CONFIG_LIBDIR=$lib/pkgconfig pkg-config --cflags rondo) != *sycl* ]] ||
        fail "a C program gets SYCL's headers"
    cmake -S "$SOURCE/examples/sycl" -B build -G Ninja -DCMAKE_PREFIX_PATH="$prefix"
    cmake --build build
    ctest --test-dir build --no-tests=error --output-on-failure
}

# bats test_tags=sycl
@test "with forms, the same project gets its images from the installed command" {
    needs clang++-22
    cmake -S "$SOURCE/examples/sycl" -B build -DCMAKE_PREFIX_PATH="$prefix" -DRONDO_SYCL_FORMS=gfx90a
    cmake --build build --target normalize
    grep -qa amdgcn-amd-amdhsa--gfx90a build/normalize
    build/normalize
}

# This build has debug information, so it serves the check of the ABI too.
# bats test_tags=fetch_content
@test "FetchContent builds the library inside a C project" {
    fetch C gcc -DCMAKE_BUILD_TYPE=Debug
    cp -L fetched/_deps/rondo-build/lib*/librondo.so "$PACKAGES/debug.so"
}

# bats test_tags=fetch_content_with_tool
@test "FetchContent builds the tool inside a C++ project, whose tests then pass" {
    fetch CXX clang++ -DCMAKE_C_COMPILER=clang -DRONDO_BUILD_TOOL=ON
    ctest --test-dir fetched --no-tests=error --output-on-failure
}

# Installing it for real would change this machine, so apt only says whether it could.
# bats test_tags=deb
@test "the Debian package names its dependencies, and its contents work" {
    apt-get --simulate --no-install-recommends install "$PACKAGES/rondo.deb"
    [[ $(dpkg-deb --field "$PACKAGES/rondo.deb" Depends) == *libc6*libjansson* ]] ||
        fail "the package does not name the libraries that it needs"
    dpkg-deb --extract "$PACKAGES/rondo.deb" root
    links_by_pkg_config "$SCRATCH/root/usr"
    compiles_for_scheduler "$SCRATCH/root/usr"
}

# The headers in rondo/kernel/ are parts of kernel.h, and not for direct use.
# bats test_tags=headers_stand_alone
@test "each header compiles alone and twice, as C and as C++" {
    local header name compiler
    local strict=(-fsyntax-only -I "$prefix/include" -Werror -Wall -Wextra -Wpedantic -Wshadow
        -Wconversion -Wsign-conversion -Wundef -Wcast-qual -Wcast-align -Wredundant-decls)
    diff <(ls "$SOURCE/include/rondo") <(ls "$prefix/include/rondo")
    for header in "$prefix"/include/rondo/*.h; do
        name=$(basename "$header" .h)
        printf '#include <rondo/%s.h>\n' "$name" "$name" >"only_$name.c"
    done
    for compiler in gcc clang; do
        $compiler -std=c11 -Wstrict-prototypes -Wmissing-prototypes "${strict[@]}" only_*.c app.c
    done
    for compiler in g++ clang++; do
        $compiler -std=c++17 -x c++ "${strict[@]}" only_*.c app.c
    done
}

# bats test_tags=exports
@test "the library exports exactly the declared functions, each with a version" {
    local declared symbols
    declared=$(cat "$prefix"/include/rondo/{,*/}*.h |
        grep -zoP '(?m)^RONDO_API [^(;]*?\K\w+(?=\()' |
        tr '\0' '\n' | sort)
    symbols=$(nm --dynamic --defined-only "$lib/librondo.so" | awk '$2 != "A" { print $3 }')
    diff <(echo "$declared") <(cut -d@ -f1 <<<"$symbols" | sort) ||
        fail "the headers (<) and the exports (>) differ"
    refute grep -v '@@RONDO_[0-9]' <<<"$symbols"
    echo "$(wc -l <<<"$declared") functions"
}

# The dynamic loader is part of libc.
# bats test_tags=needs_only_libc
@test "the library needs only libc" {
    local needed
    needed=$(needed_by "$lib/librondo.so" | grep -v '^ld-linux')
    [[ $needed == libc.so.6 ]] || fail "librondo.so needs: $needed"
}

# bats test_tags=loads_without_threads
@test "loading the library starts no thread" {
    cc -I "$prefix/include" load.c -o load
    ./load "$lib/librondo.so"
}

# bats test_tags=rondo_cc
@test "the installed rondo cc builds a program that runs under the scheduler" {
    compiles_for_scheduler "$prefix"
}

# bats test_tags=rondo_stress
@test "the installed rondo stress runs a scenario, scheduled and natively" {
    "$prefix/bin/rondo" stress empty_barriers --seeds 20
    "$prefix/bin/rondo" stress empty_barriers --native
}

# bats test_tags=rondo_bench
@test "the installed rondo bench prints a figure" {
    "$prefix/bin/rondo" bench startup_ms | grep -P '^startup_ms\t\d'
}
