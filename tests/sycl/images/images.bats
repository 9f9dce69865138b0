# `rondo sycl` as its users meet it, and the programs that CMakeLists.txt builds with it. CXX is a
# compiler that knows nothing of it, and RONDO_OPENCL_PREFIX is where ci/install-opencl puts its driver.
# shellcheck shell=bats
load ../../support/helpers

suites=(buffers core devices drivers extensions kernels)

setup() {
    use_build
    needs clang++-22
    export TMPDIR=$PWD/temporary
    mkdir "$TMPDIR"
}

teardown() {
    ! compgen -G "$TMPDIR/rondo-sycl-*" # it has left no temporary files
}

# Intel's driver for the CPU needs a newer loader than Debian's, which lies beside it.
use_opencl() {
    local prefix=${RONDO_OPENCL_PREFIX:-$SOURCE/build/opencl}
    [[ -d $prefix/etc/OpenCL/vendors ]] || skip "Intel's OpenCL driver for the CPU is not installed"
    opencl=(env "LD_LIBRARY_PATH=$prefix/lib" "OCL_ICD_VENDORS=$prefix/etc/OpenCL/vendors" RONDO_DEVICE=opencl)
}

# program FILE BEFORE BODY: the program prints what one kernel with that body leaves in `*out`.
program() {
    cat >"$1" <<END
#include <sycl/sycl.hpp>
$2
int main(int count, char **)
{
    try {
        sycl::queue queue;
        int *out = sycl::malloc_host<int>(1, queue);
        *out = count;
        queue.single_task<class subject>([=] { $3; }).wait();
        std::printf("result %d\n", *out);
    } catch (const sycl::exception &error) {
        return std::printf("%s: %s\n", error.code().message().c_str(), error.what()), 3;
    }
}
END
}

# refused BEFORE BODY PATTERN
refused() {
    program app.cpp "$1" "$2"
    exits 1 rondo sycl --forms "${FORMS:-spirv}" "${@:4}" -c app.cpp
    says "$3"
    refute test -e app.o
}

# bats test_tags=command
@test "a missing or old clang is named" {
    program app.cpp '' ''
    exits 2 env RONDO_SYCL_CXX=no-such-clang rondo sycl app.cpp
    says 'need clang 22, and there is no "no-such-clang"'
    exits 2 env RONDO_SYCL_CXX=clang++-14 rondo sycl app.cpp
    says 'need clang 22, and "clang\+\+-14" is .*version 14'
    exits 2 env RONDO_SYCL_CXX='rondo sycl' rondo sycl app.cpp
}

# bats test_tags=command
@test "an unknown form or target is refused" {
    exits 2 rondo sycl --forms ptx,metal app.cpp
    says 'no form is named "metal"'
    exits 2 rondo sycl --forms sm_60 app.cpp
    says 'sm_70 or later'
    exits 2 rondo sycl -fsycl -fsycl-targets=spir64_fpga app.cpp
    says 'no form for "spir64_fpga"'
    exits 2 rondo sycl -fsycl -fsycl-targets=amdgcn-amd-amdhsa app.cpp
    says 'needs an architecture'
}

# bats test_tags=command
@test "DPC++'s options choose the same images as forms, however they are typed" {
    program 'my "app".cpp' '' '*out = 6'
    exits 0 rondo sycl --forms ' GFX90A, spirv,' -c 'my "app".cpp' -o forms.o
    printf '%s\r\n' "-fsycl -fsycl-unnamed-lambda '-fsycl-targets=spir64,amdgcn-amd-amdhsa'" '' \
        '-Xsycl-target-backend=amdgcn-amd-amdhsa --offload-arch=gfx90a -c my\ \"app\".cpp' >options
    exits 0 rondo sycl @options -o targets.o
    cmp forms.o targets.o
    grep -qa 'amdgcn-amd-amdhsa--gfx90a' forms.o
}

# bats test_tags=command
@test "a file without SYCL has no device's pass, and a dependency file names only the user's" {
    echo 'int main() { asm("pause"); }' >plain.cpp
    exits 0 rondo sycl --forms gfx90a plain.cpp -o plain
    ./plain
    touch own.h
    program app.cpp '#include "own.h"' ''
    exits 0 rondo sycl --forms spirv -MMD app.cpp -o app
    exits 0 cat app.d
    says '^app: app.cpp' own.h
    never_says "$TMPDIR"
}

# The command's own passes give no warnings, and no test's constructor runs on a device.
is_clean_for() {
    exits 0 clang++-22 -fsycl -fsycl-device-only --offload-targets=spirv64 -Xclang -triple -Xclang "$1" \
        -DRONDO_SYCL_IMAGES -DRONDO_SYCL_SM=90 -I"$SOURCE"/{include,include/rondo-sycl,tests} \
        -Wall -Wextra -Wshadow -Wconversion -Werror -Wno-unused-const-variable -fsyntax-only \
        "$SOURCE/tests/sycl/devices.cpp"
}

# bats test_tags=command
@test "the devices' headers pass strict warnings" {
    for_each is_clean_for spirv64 nvptx64-nvidia-cuda amdgcn-amd-amdhsa
}

# bats test_tags=refusals
@test "a kernel that calls what no device has is refused with its name" {
    refused '' '*out = printf("%d", *out)' 'app.cpp: error: kernel "subject" calls printf, but a device has no I/O'
    refused '' 'std::cout << 1' 'kernel "subject" uses the variable std::cout, but a device has no I/O'
    refused '' '*reinterpret_cast<int **>(out) = new int' 'kernel "subject" calls operator new.*no heap'
    refused '' 'if (*out) throw 1' 'kernel "subject" .*no exceptions'
    refused 'int elsewhere(int);' '*out = elsewhere(1)' 'calls elsewhere\(int\), .*declare it SYCL_EXTERNAL'
}

# bats test_tags=refusals
@test "so is one that would quietly differ there" {
    refused 'static int scale = 3;' '*out = scale' 'kernel "subject" uses the variable scale, which is in the host'
    refused 'int fib(int n) { return n < 2 ? n : fib(n - 1) + fib(n - 2); }' '*out = fib(*out)' 'fib\(int\), which is recursive'
    refused '' '(*reinterpret_cast<void (**)()>(out))()' 'through a pointer'
}

# bats test_tags=refusals
@test "a capture that cannot be copied is refused with its kernel and its type" {
    refused 'void f(sycl::queue q, std::vector<int> v) { auto in = [v] {}; q.single_task([in] { in(); }); }' '' \
        'lambda at app.cpp:2:[0-9]+\), std::vector<int.*cannot be copied to a device'
    refused 'void f(sycl::queue q, int n) { q.single_task([&] { n++; }); }' '' \
        'lambda at app.cpp:2:[0-9]+\), int>.*by reference'
    refused 'void f(sycl::queue q, std::array<int, 2> a, sycl::id<1> i) { q.single_task([&a] {}); }' '' 'by reference'
}

# bats test_tags=refusals
@test "a missing math library is named only if a kernel needs it" {
    mkdir empty
    FORMS=ptx refused '' '*out = sycl::sin(float(*out))' '__nv_sinf, which is in NVIDIA.s libdevice' --cuda-path=empty
    FORMS=gfx90a refused '' '*out = sycl::sin(float(*out))' 'install rocm-device-libs' --rocm-path empty
    program app.cpp 'struct bits { int low : 3, high : 5; };' '*out = sycl::sqrt(float(*out))'
    echo 'void f(sycl::queue q, bits b, int *p) { q.single_task([=] { *p = b.low; }); }' >>app.cpp
    exits 0 rondo sycl --forms ptx --cuda-path=empty -c app.cpp
}

# A kernel calls `outer`, which calls `inner` in a third file. Each of the two also has a kernel in a
# static function of the same name.
write_parts() {
    local own='static void own(sycl::queue q, int *p) { q.single_task([=] { *p += VALUE; }).wait(); }'
    printf '%s\n' '#include <sycl/sycl.hpp>' "${own/VALUE/100}" \
        'extern "C" SYCL_EXTERNAL int inner(int x) { return x + int(sycl::exp2(float(x))); }' \
        'void add_inner(sycl::queue q, int *p) { own(q, p); }' >inner.cpp
    printf '%s\n' '#include <sycl/sycl.hpp>' "${own/VALUE/1000}" 'SYCL_EXTERNAL extern "C" int inner(int);' \
        'std::size_t SYCL_EXTERNAL outer(int x) { return 10 * inner(x); }' \
        'void add_outer(sycl::queue q, int *p) { own(q, p); }' >outer.cpp
    program app.cpp 'extern SYCL_EXTERNAL std::size_t outer(int); void add_inner(sycl::queue, int *), add_outer(sycl::queue, int *);' \
        '*out = outer(*out)'
    sed -i 's/std::printf("result/add_inner(queue, out), add_outer(queue, out), &/' app.cpp
}

# bats test_tags=linking
@test "kernels call across objects, archives and shared libraries, in a parallel make" {
    use_opencl
    write_parts
    cat >Makefile <<'END'
all: from_archive from_shared
libparts.a: inner.o outer.o ; $(AR) rc $@ $^
libparts.so: inner.o outer.o ; $(CXX) -shared $^ -o $@
from_archive: app.o libparts.a ; $(CXX) -Wl,--gc-sections -s $^ -o $@
from_shared: app.o libparts.so ; $(CXX) app.o -L. -lparts -Wl,-rpath,$(CURDIR) -o $@
END
    exits 0 make -j 3 CXX='rondo sycl' CXXFLAGS='-fsycl -fsycl-targets=spir64 -fPIC -Wall -Wextra -Werror'
    local each
    for each in from_archive from_shared; do
        exits 0 "${opencl[@]}" ./$each
        says '^result 1130$'
        exits 0 ./$each
        says '^result 1130$'
    done

    # Another linker leaves out the images that had to wait for the link.
    c++ app.o libparts.a -L "$BUILD/lib" -Wl,-rpath,"$BUILD/lib" -lrondo-sycl -lrondo -o plainly
    exits 3 "${opencl[@]}" ./plainly
    says 'kernel "subject" has no image.*link the program with .rondo sycl'

    exits 0 rondo sycl --forms host -c inner.cpp
    exits 1 rondo sycl app.o inner.o outer.o -o lacking
    says 'app.cpp: error: kernel "subject" calls inner, which is SYCL_EXTERNAL, but which no file'
    refute test -e lacking
}

# bats test_tags=linking
@test "a device with no image refuses the kernel, and the host runs it" {
    use_opencl
    program app.cpp '' '*out = 6'
    exits 0 rondo sycl --forms gfx90a app.cpp
    exits 3 "${opencl[@]}" ./a.out
    says 'kernel "subject" of app.cpp has no form for opencl:0' 'rondo sycl --forms'
    exits 0 ./a.out
    says '^result 6$'
    exits 0 rondo sycl --forms host app.cpp
    exits 3 "${opencl[@]}" ./a.out
    says 'to run on opencl:0, build the program with .rondo sycl'
}

# bats test_tags=linking
@test "a failed assertion is reported and ends its item" {
    use_opencl
    program app.cpp '' 'assert(*out == 2); *out = 6'
    exits 0 rondo sycl --forms spirv app.cpp
    exits 0 "${opencl[@]}" ./a.out
    says 'assertion failed in a kernel, at line 9' '^result 1$'
    exits 0 "${opencl[@]}" ./a.out second
    says '^result 6$'
}

# bats test_tags=projects
@test "CMake takes it as its compiler" {
    use_opencl
    program app.cpp '' '*out = 6'
    printf '%s\n' 'cmake_minimum_required(VERSION 3.21)' 'project(App CXX)' 'add_executable(app app.cpp)' \
        'target_compile_options(app PRIVATE -fsycl -fsycl-targets=spir64)' \
        'target_precompile_headers(app PRIVATE <vector>)' >CMakeLists.txt
    exits 0 env CXX='rondo sycl' cmake -G Ninja -B build
    exits 0 ninja -C build
    exits 0 "${opencl[@]}" build/app
    says '^result 6$'
    exits 0 ninja -C build
    says 'no work to do'
}

# bats test_tags=projects
@test "a buffer moves only when its next user is elsewhere" {
    use_opencl
    exits 0 env RONDO_TRACE=trace.json "${opencl[@]}" sycl_devices-images 'a_buffer_follows*'
    # It starts on the device and visits the host's queue, a host task and a host accessor. The graph's
    # host tasks copy for themselves.
    holds trace.json '[.. | objects | select(.ph == "X") | .name] |
        (map(select(test("buffer to device"))) | length) == 2 and (map(select(test("buffer to host"))) | length) == 3'
}

# bats test_tags=mocks
@test "on the mocks of CUDA and HIP, the right image loads, and a chain is batched and overlapped" {
    local mocks=$BUILD/tests/drivers/cuda_hip/mock/lib
    cc -c "$BATS_TEST_DIRNAME/mock_counts.c"
    exits 0 rondo sycl --forms ptx,gfx1100,gfx90a "$BATS_TEST_DIRNAME/chain.cpp" mock_counts.o
    exits 0 env "LD_LIBRARY_PATH=$mocks" ./a.out libcuda.so.1
    says '^ext_oneapi_cuda: [1-9][0-9]* graphs, [1-9][0-9]* early launches, PTX that waits$'
    exits 0 env "LD_LIBRARY_PATH=$mocks" RONDO_DEVICE=hip ./a.out libamdhip64.so.7
    says '^ext_oneapi_hip: 0 graphs, 0 early launches$'
}

# bats test_tags=mocks
@test "a driver's device names its vendor and version, and claims double only if it has it" {
    local mocks=$BUILD/tests/drivers/cuda_hip/mock/lib
    exits 0 rondo sycl --forms spirv "$BATS_TEST_DIRNAME/identity.cpp"
    exits 0 env "LD_LIBRARY_PATH=$mocks" RONDO_DEVICE=cuda ./a.out
    says '^Rondo CUDA; NVIDIA Corporation; 9\.0; double: 111$'
    exits 0 env "LD_LIBRARY_PATH=$mocks" RONDO_DEVICE=hip ./a.out
    says '^Rondo HIP; Advanced Micro Devices, Inc\.; gfx90a; double: 111$'
    exits 0 env "ZE_ENABLE_ALT_DRIVERS=$BUILD/tests/lib/libsoft_ze.so" SOFT_ZE=no_double \
        RONDO_DEVICE=level_zero ./a.out
    says '^Rondo Level-Zero; Intel\(R\) Corporation; 1\.[0-9]+; double: 000$'
}

passes() {
    exits 0 "${runner[@]}" "sycl_$1-images"
}

# bats test_tags=intel
@test "the layer's tests pass from SPIR-V" {
    use_opencl
    runner=("${opencl[@]}")
    for_each passes "${suites[@]}"
}

# Skylake has `double`, and Tiger Lake lacks it.
# bats test_tags=intel
@test "Intel's compiler takes the SPIR-V for two GPUs" {
    needs ocloc spirv-val
    local name images
    for name in devices kernels; do
        exits 0 rondo sycl --forms spirv -save-temps -I "$SOURCE/tests" -c "$SOURCE/tests/sycl/$name.cpp"
        mapfile -t images < <(ls -v "$TMPDIR"/rondo-sycl-*/*.bin)
        ((${#images[@]} == 2)) || fail "there is no image without double"
        exits 0 spirv-val "${images[0]}"
        exits 0 spirv-dis "${images[0]}"
        says '^ *%sycl_.*__rondo_[0-9]+ = OpVariable .* Workgroup$' # as PoCL needs them named
        never_says '%_Z.* = OpVariable .* Workgroup$'
        exits 0 ocloc compile -spirv_input -device skl -file "${images[0]}"
        exits 0 ocloc compile -spirv_input -device tgllp -file "${images[1]}"
        rm -r "$TMPDIR"/rondo-sycl-*
    done
}

# bats test_tags=nvidia
@test "NVIDIA's assembler takes the PTX" {
    needs ptxas
    exits 0 rondo sycl --forms sm_90 -I "$SOURCE/tests" -c "$SOURCE/tests/sycl/devices.cpp"
}

# With thousands of items, a compare-and-swap loop takes minutes on pinned memory.
# bats test_tags=nvidia
@test "a pointer's atomic step is one instruction" {
    program app.cpp 'using sycl::memory_order, sycl::memory_scope;' \
        'sycl::atomic_ref<int *, memory_order::relaxed, memory_scope::device>(*(int **)out)--'
    exits 0 rondo sycl --forms ptx -c app.cpp
    exits 0 grep -a 'atom\.' app.o
    says 'atom.relaxed.gpu.add.u64'
    never_says '\.cas\.'
}

# bats test_tags=nvidia
@test "no store names a register wider than itself" {
    program app.cpp '' 'const auto bits = sycl::bit_cast<long>(*out * 0.1); out[1] = int(bits); ((char *)out)[9] = char(bits)'
    exits 0 rondo sycl --forms ptx -c app.cpp
    exits 0 grep -a 'st\.global' app.o
    says 'cvt.u32.u64 low.* st.global.b32' 'cvt.u8.u[0-9]+ low.* st.global.b8'
    never_says 'b(8|32)\s.*\], %r'
}

# bats test_tags=nvidia
@test "only a kernel with rows in local memory gets a twin" {
    program app.cpp 'void f(sycl::handler &h, sycl::local_accessor<float, 2> rows, float *out) {
        h.parallel_for(sycl::nd_range<1>(8, 8), [=](sycl::nd_item<1> item) {
            const auto row = rows[item.get_local_id(0)];
            *out = row[0] + row[1] + row[2] + row[3];
        }); }' ''
    exits 0 rondo sycl --forms ptx -c app.cpp
    exits 0 grep -a '^.visible .entry' app.o
    says 'lambda.*[0-9]__rondo' 'lambda.*_aligned__rondo' subject__rondo
    never_says subject_aligned
}
