# Holds the variables, limits, names and figures of the manual to their sources. CTest sets CC.
# shellcheck shell=bats disable=SC2016,SC2154 # the backquotes are Markdown's, and pages.bash sets `pages`

setup() {
    load pages
    settings=docs/reference/settings.md
}

# A string that is all one RONDO_ name, and no name of the headers, is taken for a variable.
variables() {
    grep -rhoE '"RONDO_[A-Z][A-Z_]+"' src | tr -d '"' |
        grep -vxFf <(grep -rhoE 'RONDO_[A-Z_]+' include)
    grep -rhoE '(getenv\(|ENV_[A-Z_]+ )"[A-Z_]+"' src | cut -d '"' -f 2 | grep -vx PATH
}

# Prints the constant and the value of each limit that has both.
limits() {
    sed -nE 's/^\|[^|]*\| ([0-9,^]+) \| `(RONDO_MAX_[A-Z_]+)` \|$/\2 \1/p' "$settings"
}

# ratio DEVICE WORKLOAD: prints that row's ratio on the performance page.
ratio() {
    awk -F ' *[|] *' -v device="$1" -v name="\`$2\`" '$2 == device && $3 == name { print $7 }' \
        docs/reference/performance.md
}

@test "every environment variable is listed" {
    [[ $(variables) ]]
    no_faults comm -23 <(variables | sort -u) <(grep -oE '`[A-Z_]+`' "$settings" | tr -d '`' | sort -u)
}

@test "every limit of the headers is listed" {
    diff <(grep -rhoE '\bRONDO_MAX_[A-Z_]+' include | sort -u) <(limits | cut -d ' ' -f 1 | sort -u)
}

@test "each listed limit has the value of its constant" {
    limits | sed -E 's/,//g; s/2\^/1ull << /; s/(\S+) (.*)/_Static_assert(\1 == (\2), "\1");/' |
        "$CC" -std=c11 -Iinclude -include rondo/rondo.h -include rondo/algorithm.h -fsyntax-only -x c -
}

@test "every name of Rondo's that a page uses exists" {
    local pattern='\b(rondo|RONDO)_[A-Za-z0-9_]+'
    no_faults awk -F : 'NR == FNR { known[$0]; next } !($3 in known)' \
        <(grep -rhoIE "$pattern" CMakeLists.txt bench ci cmake examples include models src stress tests \
            --exclude=README.md) \
        <(grep -HnoE "$pattern" "${pages[@]}")
}

@test "the README's ratios are those of the performance page" {
    diff <(sed -n '/^## Speed/,/^## Manual/p' README.md | grep -oE '[0-9]+\.[0-9]+') <(
        tr -d , <docs/reference/performance.md |
            awk -F ' *[|] *' '$2 == "cuda" && $3 ~ /^.decoder.$/ { printf "%.2f\n", $6 / $8 }'
        for workload in chain graph_chain_replay cross_queue reduce scan sort; do ratio cuda $workload; done
        ratio sycl-cuda chain | tail -n 1
        for workload in chain graph_grid_replay graph_grid_build; do ratio host $workload; done
        ratio sycl chain | tail -n 1
    )
}
