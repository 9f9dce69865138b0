# Known failures and kept schedules.
# shellcheck shell=bats disable=SC2016 # the ${variables} are CMake's
load common

@test "known failures do not fail the suite, however the file is typed" {
    cmake_project <<'END'
t("Net: two  words" exit 3)
t(Db.A exit 4)
t(Db.B exit 4)
t(pasted exit 5)
t(row exit 6)
t(fixed)
add_test(NAME script COMMAND true)
END
    exits 1 rondo test build
    {
        printf '\xef\xbb\xbf# until they are fixed\r\n\r\n\t net: TWO words \r\n'
        printf 'db.*  # see the tracker\nscript\nfixed\ngone\n'
        grep -E '^FAILED pasted:|^FAILED .* s  row:' output
    } >known
    exits 0 rondo test --known known --json r.json --junit r.xml build
    says 'known:7 names no test: gone' 'fixed: it is a known failure, but did not fail' \
        '1 passed, 6 known to fail'
    never_says '^FAILED|^replay'
    xml_says r.xml 'concat(//testsuite/@failures, //testsuite/@errors, //testsuite/@skipped)' 006
    result_holds r.json row '.outcome == "known" and .failure.known'

    printf 'db\nrow: exit status 60\n' >other
    exits 1 rondo test --known other --json r.json --filter 'Db.A|row' build
    outcomes r.json Db.A=failed row=failed
    iconv -f UTF-8 -t UTF-16 known >wide
    exits 2 rondo test --known wide build
    says 'not UTF-8'
    exits 2 rondo test --known absent build
}

@test "a known cause hides no new one, in shards too" {
    cmake_project <<<'t(both exit-if-lost 12 exit 1)'
    echo 'both: exit status 1' >known
    exits 1 rondo test --seeds 40 --known known build
    says '^FAILED both: exit status 12'
    says_times 1 '^replay: '
    echo 'both: exit status 12' >>known
    for shard in 0 1; do
        exits 0 rondo test --seeds 10 --known known --shard $shard/2 --json $shard.json build
    done
    exits 0 rondo merge 0.json 1.json
    says '1 known to fail'
}

@test "a kept schedule is tried first, also on a later build" {
    cp "$(command -v probe)" probe
    cmake_project <<<'set(PROBE ${CMAKE_SOURCE_DIR}/probe)
t(lost lose)'
    for seed in {1..20}; do
        ! rondo test --seeds 1 --first-seed "$seed" --save "unused/" build >output || break
    done
    passing=(--seeds 1 --first-seed "$seed" --json r.json)
    exits 1 rondo explore --save kept -- ./probe lose
    exits 0 rondo test "${passing[@]}" build
    exits 1 rondo test "${passing[@]}" --schedules kept build
    exits 1 rondo test "${passing[@]}" build # now from rondo-schedules
    result_holds r.json lost '.runs == 1'

    objcopy --remove-section .note.gnu.build-id "$(command -v probe)" probe
    exits 1 rondo test "${passing[@]}" build
    cmake_project <<<'t(lost meet)'
    exits 0 rondo test "${passing[@]}" --schedules kept build
    says 'kept schedules? passed' 'kept/.* belongs to no test'
    exits 2 rondo test --schedules absent build
}

@test "a kept schedule belongs to the case with its whole name" {
    cmake_project <<<'t(one file One/0)'
    exits 1 rondo explore --no-shrink --save kept -- probe file Other/0
    exits 1 rondo test --seeds 1 --no-shrink --schedules kept build
    says 'kept/.* belongs to no test'
}

@test "a kept schedule reports no race that uninstrumented code rules out" {
    cat >lock.c <<'END'
#include <sched.h>
#include <stdatomic.h>
static atomic_int held;
void lock(void) { while (WORKS && atomic_exchange(&held, 1)) sched_yield(); }
void unlock(void) { held = 0; }
END
    cat >count.c <<'END'
#include <pthread.h>
void lock(void), unlock(void);
int n;
static void *add(void *p) { lock(); n++; unlock(); return p; }
int main(void) { pthread_t t; pthread_create(&t, 0, add, 0); add(0); return pthread_join(t, 0); }
END
    exits 0 rondo cc -DWORKS=0 count.c lock.c -o count
    exits 1 rondo test --no-shrink -- ./count
    cc -DWORKS=1 -c lock.c
    exits 0 rondo cc count.c lock.o -o count
    exits 0 rondo test --no-shrink --seeds 4 -- ./count
    says 'not confirmed: data race'
}
