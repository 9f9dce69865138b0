# An optimised build fails where an array's type does not fit an algorithm, in C and in C++.
# shellcheck shell=bats
load ../../support/helpers

setup() {
    enter_scratch
    cat >call.c <<'END'
#include <rondo/algorithm.h>
RONDO_API rondo_status run(rondo_policy *policy, SUMMED *x, SORTED *keys, size_t n);
rondo_status run(rondo_policy *policy, SUMMED *x, SORTED *keys, size_t n)
{
    (void)rondo_sort(policy, keys, keys, n, RONDO_I32, RONDO_ASCENDING, NULL, NULL);
    return rondo_reduce(policy, x, x + 1, n, &rondo_sum_f32, NULL, NULL, NULL);
}
END
}

# builds LANGUAGE SUMMED SORTED
builds() {
    cc -x "$1" -O1 -Wall -Wextra -Wpedantic -Werror -I "$SOURCE/include" "-DSUMMED=$2" \
        "-DSORTED=$3" -c call.c 2>output
}

@test "a mismatch fails the build, and the right types pass" {
    for language in c c++; do
        builds $language float int || fail "$(<output)"
        refute builds $language double int
        says "type does not fit"
        refute builds $language float unsigned
        says "type does not fit"
    done
}
