# Part of rondo-kernels: turns a header into text that needs no other files, one for the host and
# one for the compilers of GPUs. The host's preprocessor does the work, posing as each of those.
# shellcheck shell=bash disable=SC2154 # rondo-kernels sets the variables

languages=(opencl hip cuda)

declare -A predefined=(
    [opencl]='__OPENCL_C_VERSION__=120 __OPENCL_VERSION__=120 cl_khr_fp64'
    [hip]='__cplusplus=201703L __HIP__ __HIPCC__ __HIP_DEVICE_COMPILE__ __AMDGCN__'
    [cuda]='__cplusplus=201703L __CUDACC__ __NVCC__ __CUDA_ARCH__=900'
    [c]=RONDO_KERNEL_HOST_H
    [c++]='RONDO_KERNEL_HOST_H __cplusplus=201703L'
)

declare -A condition=(
    [opencl]='#if defined(__OPENCL_C_VERSION__)'
    [hip]='#elif defined(__HIP__)'
    [cuda]='#else'
)

# preprocess ARGUMENT...: Rondo's headers come through a folder of their own, since the one that
# they are installed in may also hold the system's.
preprocess() {
    "${compiler[@]}" -E -w "${@:1:$#-1}" -I "$scratch/include" "${directories[@]/#/-I}" \
        -idirafter "$scratch/stubs" "${defines[@]/#/-D}" "${@: -1}"
}

# pose_as LANGUAGE ARGUMENT...: preprocesses with the language's macros and no system headers. An
# #error is left for the real compiler, which the program may never meet.
pose_as() {
    local macros
    read -ra macros <<<"${predefined[$1]}"
    preprocess -x c -undef -nostdinc "${macros[@]/#/-D}" -imacros "$scratch/constants" \
        "${@:2}" 2>/dev/null || true
}

# stub_missing_headers COMMAND...: makes an empty file for each header that the command does not
# find, so that the preprocessor can go on.
stub_missing_headers() {
    local name names
    # shellcheck disable=SC2162 # make's backslashes join lines and escape spaces
    read -a names < <("$@" -M -MG "$header" 2>/dev/null) || return 0
    for name in "${names[@]:1}"; do
        [[ $name == /* || $name == *..* || -e $scratch/stubs/$name ]] ||
            install -D -m 600 /dev/null "$scratch/stubs/$name" 2>/dev/null || true
    done
}

# splice TRACE...
splice() {
    HEADER=$header READ=$scratch/read STUBS=$scratch/stubs/ awk -f "$here/splice.awk" "$@"
}

words() {
    { grep -ohE '\b[A-Za-z_][A-Za-z0-9_]*' "$@" || true; } | sort -u
}

# Prints what the system's headers add to the host's text, with their definitions of macros.
system_text() {
    awk '/^# [0-9]+ "/ { is_system = / 3( 4)?$/ && $3 !~ /^"</; next } is_system' "$scratch/host.trace"
}

# Prints a definition of each macro of a system header whose value is a number on the host. The
# casts from `long double` and the suffix LL go, since GPUs lack such types or make them wider.
system_constants() {
    system_text | sed -nE 's/^#define ([A-Z_]\w*) .*/@"\1" \1/p' | sort -u >"$scratch/questions"
    { preprocess -x "$host_language" -P -imacros "$header" "$scratch/questions" 2>/dev/null || true; } |
        sed -nE '/double/ { s/\(double\)|double//; s/([0-9])L/\1/ }; s/([0-9a-fA-FU])LL\b/\1L/g
                 s/^@"(\w+)" (([-+*/<>|&~() ]|\b[0-9][0-9a-zA-Z.]*)+)$/#define \1 \2/p'
}

# used_constants FILE...
used_constants() {
    words "$@" | awk 'FILENAME == "-" { used[$0]; next }
                      $2 in used { print "#ifndef " $2 "\n" $0 "\n#endif" }' - "$scratch/constants"
}

# reserved CLASS...: passes on the names that reserved-names has in those classes.
reserved() {
    local IFS='|' classes
    classes="$*"
    grep -xEf <(sed -nE "s/^(${classes//+/[+]}) //p" "$here/reserved-names" | tr ' ' '\n') || true
}

# colliding_names LANGUAGE: the header's own names that the language has taken. A name on a line
# that the host reads differently may be meant as the language's, and a macro needs no renaming.
colliding_names() {
    local ours=$scratch/plain.$host_language theirs=$scratch/plain.$1 classes=(cuda)
    [[ $host_language == c++ ]] || classes+=(c++)
    [[ $1 != opencl ]] || classes=(opencl library)
    {
        sort -u "$ours" | sort - <(sort -u "$theirs") | uniq -u | words
        grep -ohE '^\s*#\s*define\s+\w+' "$scratch/text.$1" "$scratch/defines" | words
        grep -oE '\w+\s*\(' "$theirs" | words | reserved library
        system_text | grep -oE '\b[a-z_]+[1-4]\b' # as from a vendor's header of vector types
    } >"$scratch/spared" || true
    words "$theirs" | reserved "${classes[@]}" | grep -vxFf "$scratch/spared" || true
}

# renames LANGUAGE: macros that give those names a suffix. More macros take it out again wherever
# token pasting carries it into a longer name, such as a kernel's entry point.
renames() {
    colliding_names "$1" | sed 's/.*/#undef &\n#define & &__renamed/' >"$scratch/renames"
    [[ -s $scratch/renames ]] || return 0
    cat "$scratch/renames"
    { echo '#include <rondo/kernel.h>' && cat "$scratch/renames" "$scratch/text.$1"; } >"$scratch/renamed"
    pose_as "$1" -P "$scratch/renamed" | words | grep -vxFf <(words "$scratch/renames") |
        sed -n '/__renamed/ { h; s/__renamed//g; H; x; s/^/#define /; s/\n/ /p }' || true
}

# by_language PREFIX: prints the files PREFIX.LANGUAGE, under conditions unless they are the same.
by_language() {
    local language
    if cmp -s "$1.opencl" "$1.hip" && cmp -s "$1.hip" "$1.cuda"; then
        cat "$1.cuda"
        return
    fi
    for language in "${languages[@]}"; do
        echo "${condition[$language]}"
        cat "$1.$language"
    done
    echo '#endif'
}

# compiles_as LANGUAGE: whether the host's compiler takes what OpenCL's would see.
compiles_as() {
    "${compiler[@]}" -x "$1" -fsyntax-only -w -I "$scratch/include" -include rondo/kernel.h \
        -include rondo/operator.h "$scratch/plain.opencl" 2>/dev/null
}

# OpenCL C is C. A header that needs C++ is left out for it, and says so if a program tries.
leave_out_cpp() {
    if [[ $host_language == c++ ]] && ! compiles_as c && compiles_as c++; then
        # shellcheck disable=SC2034 # rondo-kernels reads it
        is_cpp=yes
        echo "rondo kernels: note: \"$header\" is C++, so it gets no forms for OpenCL and Level Zero" >&2
        echo '#error "these kernels are C++, which only the host, CUDA and HIP take"' >"$scratch/text.opencl"
    fi
}

# Writes $scratch/host and $scratch/source, and lists in $scratch/read the files that they hold.
write_sources() {
    local define language
    mkdir -p "$scratch"/{include,stubs,no_dialect/rondo}
    ln -s "$rondo_include/rondo" "$scratch/include/rondo"
    touch "$scratch"/no_dialect/rondo/{kernel,operator,rondo}.h
    for define in "${defines[@]}"; do
        [[ $define == *=* ]] || define+='=1'
        printf '#undef %s\n#define %s %s\n' "${define%%[=(]*}" "${define%%=*}" "${define#*=}"
    done >"$scratch/defines"

    stub_missing_headers preprocess -x "$host_language"
    preprocess -x "$host_language" -dI "$header" >"$scratch/host.includes" ||
        refuse "\"$header\" does not preprocess; give it the program's -I and -D options"
    splice "$scratch/host.includes" | cat "$scratch/defines" - >"$scratch/host"
    preprocess -x "$host_language" -dD "$header" >"$scratch/host.trace"
    system_constants >"$scratch/constants"

    for language in "$host_language" "${languages[@]}"; do
        stub_missing_headers pose_as "$language"
        pose_as "$language" -P -I "$scratch/no_dialect" "$header" >"$scratch/plain.$language"
    done
    for language in "${languages[@]}"; do
        pose_as "$language" -dI "$header" >"$scratch/includes"
        splice "$scratch"/{host.includes,includes} >"$scratch/text.$language" 2>>"$scratch/notes" ||
            { cat "$scratch/notes" >&2 && exit 2; }
        renames "$language" >"$scratch/renames.$language"
    done
    sort -u "$scratch/notes" >&2
    leave_out_cpp

    # Without the constants, the preprocessor shows those whose names are made by token pasting.
    preprocess -x c -undef -nostdinc -P -I "$scratch/no_dialect" "$header" \
        >"$scratch/unexpanded" 2>/dev/null || true
    {
        echo '#include <rondo/kernel.h>'
        used_constants "$scratch"/{text.*,defines,unexpanded}
        by_language "$scratch/renames"
        cat "$scratch/defines"
        by_language "$scratch/text"
    } >"$scratch/source"
}
