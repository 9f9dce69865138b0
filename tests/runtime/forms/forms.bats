# `rondo kernels`, on headers as users write them, in a directory with an awkward name.
# shellcheck shell=bats
load ../../support/helpers

setup() {
    use_build
    mkdir "a \"place\" \$here"
    cd a* || return
    write_headers
}

strict=(-I "$SOURCE/include" -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Werror)

# refused CAUSE ARGUMENT...
refused() {
    local cause=$1 message actual=0
    shift
    echo untouched >out.c
    message=$(rondo kernels "$@" 2>&1) || actual=$?
    [[ $actual == 2 && $message == *"$cause"* && $(cat out.c) == untouched ]] ||
        fail "'$*' should exit 2, write nothing and name '$cause'; it gave $actual and: $message"
}

# forms_of HEADER OPTION...: prints how many images the kernel `scale` has, and the last, its source.
forms_of() {
    rondo kernels "$@" -o forms.c
    cc -std=c11 "${strict[@]}" -I . -I far -DFACTOR=3 forms.c "$SOURCE/tests/runtime/forms/show.c" -o show
    ./show
}

write_headers() {
    mkdir far
    printf '#pragma once\nenum { OFFSET = 7 };\n' >far/offset.h
    cat >scale.h <<'END'
#ifndef SCALE_H
#define SCALE_H
#include "offset.h"
#include <offset.h>
#include <rondo/kernel.h>
#include <stdint.h>
RONDO_KERNEL(scale, RONDO_INOUT(int32_t, values))
{
    RONDO_FOR_EACH_ITEM(i) {
        values[i] = values[i] * FACTOR + OFFSET;
    }
}
#endif
END
}

# as_gpu LANGUAGE_MACRO: the source in `shown`, as a compiler with no files would preprocess it.
as_gpu() {
    tail -n +3 shown | cc -E -P -undef -nostdinc -Werror "-D$1" -x c -
}

# builds FORMS TOOL IMAGES
builds() {
    needs "$2"
    [[ $(forms_of scale.h -I far -DFACTOR=3 --forms "$1" | sed -n 1p) == "$3" ]] ||
        fail "there should be $3 images"
    sed -i 's/+ OFFSET/+ OFSET/' scale.h
    refused "does not build as" scale.h -I far -DFACTOR=3 --forms "$1" -o out.c
    rondo kernels scale.h -I far -DFACTOR=3 --forms "$1" -o out.c 2>log || true
    grep -qE 'scale\.h[:(]10[:)].*OFSET' log || fail "the log should give the user's line: $(cat log)"
}

# bats test_tags=embeds_the_header_with_its_includes_and_macros
@test "it embeds the header with its includes and macros" {
    forms_of scale.h -I far -DFACTOR=3 --forms source --depfile forms.d >shown
    [[ $(head -n 1 shown) == 1 ]] || fail "there should be one image"
    [[ $(grep -c 'OFFSET = 7' shown) == 1 ]] || fail "offset.h should be there once"
    grep -q '^#define FACTOR 3$' shown || fail "the macro is missing"
    [[ $(cat forms.d) == 'forms.c : far/offset.h scale.h ' ]] || fail "it lists $(cat forms.d)"
    c++ -std=c++17 "${strict[@]}" -x c++ -c forms.c
}

# bats test_tags=takes_crlf_and_a_byte_order_mark
@test "it takes CRLF and a byte order mark" {
    forms_of scale.h -I far -DFACTOR=3 --forms source >clean
    sed -i 's/$/\r/; 1s/^/\xEF\xBB\xBF/' scale.h far/offset.h
    forms_of scale.h -I far -DFACTOR=3 --forms ' Source, ' | diff clean -
}

# Once with each compiler, since their preprocessors' outputs differ.
# bats test_tags=follows_includes_as_the_compiler_does
@test "it follows includes as the compiler does" {
    echo 'enum { FOR_OPENCL };' >opencl.h
    echo 'enum { FOR_OTHERS };' >others.h
    printf '#pragma once\n#include "../all.h"\nenum { BY_MACRO };' >'far/ä b.h'
    echo 'enum { REPEATED };' >repeated.h
    cat >all.h <<'END'
#ifndef ALL_H
#define ALL_H
#define NAME "ä b.h"
#include NAME /* a comment that
                 goes on */
#include \
    NAME
/*
#include "absent.h"
*/
#ifdef __OPENCL_C_VERSION__
#include "opencl.h"
#else
#include "others.h"
#endif
#define REPEATED FIRST
#include "repeated.h"
#undef REPEATED
#include "repeated.h"
#include "scale.h"
enum { LINE = __LINE__ };
#endif
END
    local compiler
    for compiler in gcc clang; do
        forms_of all.h -I far -DFACTOR=3 --forms source --compiler $compiler >shown
        [[ $(as_gpu __OPENCL_C_VERSION__ | grep -o 'enum {.*}' | tr -d '\n') == \
            'enum { BY_MACRO }enum { FOR_OPENCL }enum { FIRST }enum { REPEATED }'*'LINE = 21 }' ]] ||
            fail "with $compiler, OpenCL gets: $(as_gpu __OPENCL_C_VERSION__)"
        [[ $(as_gpu __CUDACC__) == *FOR_OTHERS* ]] || fail "with $compiler, CUDA lacks its include"
    done
}

# bats test_tags=carries_the_constants_of_system_headers
@test "it carries the constants of system headers" {
    cat >all.h <<'END'
#include "scale.h"
#include <errno.h>
#include <float.h>
#ifdef __HIP__
#include <hip/hip_fp16.h>
#endif
#if DBL_MANT_DIG == 53
#define VALUES FLT_MAX, DBL_EPSILON, ERANGE
#endif
static const double values[] = {VALUES};
END
    local compiler expected='3\.4028234[0-9]*e\+38F, \(?2\.220446[0-9]*e-16\)?, 34'
    for compiler in gcc clang; do
        forms_of all.h -I far -DFACTOR=3 --forms source --compiler $compiler >shown 2>log
        as_gpu __CUDACC__ | grep -qE "$expected" || fail "$compiler gives: $(as_gpu __CUDACC__)"
        [[ $(cat log) == *'all.h:2: note: '*'<errno.h>'* && $(wc -l <log) == 1 ]] ||
            fail "only errno.h should get a note: $(cat log)"
        grep -q '^#include <hip/hip_fp16.h>' shown || fail "the include for HIP alone is gone"
    done
}

# The program's build may find a header in angle brackets by flags that `rondo kernels` never sees.
# bats test_tags=leaves_an_unknown_system_header_to_the_host
@test "it leaves an unknown system header to the host" {
    printf '#include <elsewhere/types.h>\n#include "scale.h"\n' >all.h
    rondo kernels all.h -I far --forms source --compiler "$BUILD/bin/rondo" --compiler cc -o forms.c 2>log
    grep -q '^#include <elsewhere/types.h>' forms.c || fail "the host's include is gone"
    grep -q 'note: .*<elsewhere/types.h>' log || fail "there is no note: $(cat log)"
}

# A header may define a name for the host alone, and mean the vendor's on a GPU.
# bats test_tags=leaves_a_vendors_names_where_they_are_meant
@test "it leaves a vendor's names where they are meant" {
    cat >all.h <<'END'
#include "scale.h"
#ifndef __CUDACC__
typedef struct { float x, y; } float2;
#endif
#ifndef min
#define min(a, b) ((a) < (b) ? (a) : (b))
#endif
RONDO_FUNCTION float max(float2 min) { return min(min.x, min.y); }
END
    forms_of all.h -I far -DFACTOR=3 --forms source >shown
    as_gpu __CUDACC__ | grep -qF 'max__renamed(float2 min)' || fail "CUDA gets: $(as_gpu __CUDACC__)"
}

# bats test_tags=builds_spirv
@test "it builds SPIR-V, and an error names the user's line" {
    builds SPIRV llvm-spirv-14 2
}

# bats test_tags=builds_ptx_and_cubins
@test "it builds PTX and cubins, and an error names the user's line" {
    builds 'ptx, sm_90' nvcc 3
}

# bats test_tags=builds_a_cpp_header
@test "it builds a C++ header for the forms that take it, and says which it leaves out" {
    needs nvcc llvm-spirv-14
    local tests=$SOURCE/tests/runtime/forms
    rondo kernels "$tests/namespaces.hpp" --forms ptx,spirv -o forms.cpp 2>log
    grep -q 'namespaces.hpp" is C++, so it gets no forms for OpenCL' log || fail "it said: $(cat log)"
    grep -q RONDO__PTX forms.cpp
    refute grep RONDO__SPIRV forms.cpp
    c++ -std=c++17 "${strict[@]}" forms.cpp "$tests/namespaces.cpp" -o app \
        -L "$BUILD/lib" -lrondo "-Wl,-rpath,$BUILD/lib"
    ./app host:0
    if rondo devices | grep -q opencl:0; then
        exits 134 ./app opencl:0
        says 'these kernels are C\+\+'
    fi

    rondo kernels scale.h -I far -DFACTOR=3 --forms spirv -o forms.cpp 2>log
    [[ ! -s log ]] && grep -q RONDO__SPIRV forms.cpp || fail "a header in C should keep its SPIR-V"
}

# bats test_tags=passes_options_to_the_compilers
@test "it passes options to the compilers, here and at the first launch" {
    needs nvcc llvm-spirv-14
    printf '#ifndef FACTOR\n#define FACTOR no_factor\n#endif\n' >>far/offset.h
    refused 'as ptx' scale.h -I far --forms ptx --opencl-option -DFACTOR=3 -o out.c
    refused 'as spirv' scale.h -I far --forms spirv --cuda-option -DFACTOR=3 -o out.c
    refused 'has a space' scale.h --hip-option '-a -b' -o out.c
    rondo kernels scale.h -I far --forms ptx,spirv -o forms.c --cuda-option -DFACTOR=3 \
        --opencl-option -w --opencl-option -DFACTOR=5

    rondo devices | grep -q opencl:0 || skip "there is no OpenCL device"
    cat >app.c <<'END'
#include "runtime/inspect/must.h"
#include "scale.h"
int main(void)
{
    rondo_device *device;
    rondo_queue *queue;
    void *memory;
    MUST(rondo_device_select("opencl:0", &device));
    MUST(rondo_queue_create(device, RONDO_QUEUE_IN_ORDER, &queue));
    MUST(rondo_malloc(device, RONDO_MEMORY_HOST, 4, &memory));
    *(int32_t *)memory = 10;
    MUST(rondo_launch(queue, &scale, RONDO_RANGE(1), RONDO_ARGS(scale, memory), NULL, NULL));
    MUST(rondo_queue_wait(queue));
    REQUIRE(*(int32_t *)memory == 10 * 5 + OFFSET);
}
END
    cc -I "$SOURCE/include" -I "$SOURCE/tests" -I far -DFACTOR=3 forms.c app.c -o app \
        -L "$BUILD/lib" -lrondo "-Wl,-rpath,$BUILD/lib"
    ./app
}

# bats test_tags=refuses_wrong_use
@test "it refuses wrong use, names the cause and writes nothing" {
    refused absent.h absent.h -o out.c
    refused 'one header' scale.h scale.h -o out.c
    refused -o scale.h
    refused 'header itself' scale.h -o ./scale.h
    refused '"cuda"' scale.h --forms cuda -o out.c
    refused --fast scale.h --fast -o out.c
    refused 'no symbol' scale.h --anchor 'a;b' -o out.c
    refused '"offset.h" was not found' scale.h -DFACTOR=3 --forms source -o out.c
    refused '"no-cc"' scale.h --compiler no-cc -o out.c
    echo '#include "endless.h"' >endless.h
    refused nested endless.h --forms source -o out.c
    printf '#line 40\n#include "far/offset.h"\n' >moved.h
    refused '#line' moved.h --forms source -o out.c
}
