# rondo test follows what CMake, Meson and Automake say of each test.
# shellcheck shell=bats
load common

quickly=(--jobs 2 --seeds 20 --json r.json)

@test "a CMake test gets its arguments, environment and directory, in its replay too" {
    mkdir "some where"
    cmake_project <<'END'
t(plain directory build variable outer)
t(modified variable "<a:b" WITH ENVIRONMENT PROBE=a ENVIRONMENT_MODIFICATION
  "PROBE=set:x;PROBE=reset:;PROBE=path_list_append:b;PROBE=string_prepend:<")
t(unset variable unset WITH ENVIRONMENT_MODIFICATION PROBE=unset:)
t(lost directory "some where" variable "it's $x" lose
  WITH WORKING_DIRECTORY "${CMAKE_SOURCE_DIR}/some where" ENVIRONMENT "PROBE=it's $x")
END
    mkdir -p build/Testing/Temporary
    echo earlier >build/Testing/Temporary/LastTest.log
    PROBE=outer exits 1 rondo test "${quickly[@]}" build
    outcomes r.json plain=passed modified=passed unset=passed lost=failed
    schedule=$(saved_schedule)
    [[ $schedule == "$PWD"/rondo-schedules/* && $(<build/Testing/Temporary/LastTest.log) == earlier ]]
    replays_saying 'update was lost'
    exits 1 rondo replay "$schedule"
    says 'update was lost'
}

@test "a CMake test is judged as ctest judges it, in every schedule" {
    cmake_project <<'END'
t(code exit 9 WITH SKIP_RETURN_CODE 9)
t(not_77 exit 77 WITH SKIP_RETURN_CODE 9)
t(skip_text print "[ gone ]" exit 1 WITH SKIP_REGULAR_EXPRESSION "\\[ gone \\]")
t(will_fail meet exit 1 WITH WILL_FAIL ON)
t(may_pass exit-if-lost 0 exit 1 WITH WILL_FAIL ON)
t(crashes abort WITH WILL_FAIL ON)
t(pass_text flood print "a{2}" flood exit 5 WITH PASS_REGULAR_EXPRESSION "never;a{2}")
t(no_text print other WITH PASS_REGULAR_EXPRESSION fine)
t(fail_text flood print-if-lost oops flood WITH FAIL_REGULAR_EXPRESSION ".*o[o]ps")
t(races race print fine WITH PASS_REGULAR_EXPRESSION fine)
t(disabled abort WITH DISABLED ON)
END
    exits 1 rondo test "${quickly[@]}" --no-shrink --junit r.xml build
    outcomes r.json code=skipped not_77=failed skip_text=skipped will_fail=passed may_pass=failed \
        crashes=failed pass_text=passed no_text=failed fail_text=failed races=failed disabled=skipped
    says '^FAILED may_pass: it passed, but is expected to fail' \
        '^11 tests: 2 passed, 3 skipped, 6 failed'
    xml_says r.xml 'concat(count(//testcase), //testsuite/@failures, //testsuite/@skipped)' 1163
    exits 1 sh -c "$(jq -r '.results[8].failure.replay' r.json)"
    says 'its output matches'
    exits 77 rondo test --filter '^code$' --filter disabled build
}

@test "a test that cannot be run has its own row, and the others run" {
    cmake_project <<'END'
add_test(NAME foreign COMMAND true)
add_test(NAME missing COMMAND ./absent)
t(homeless WITH WORKING_DIRECTORY /absent)
t(needy WITH REQUIRED_FILES absent)
t(fine meet)
add_test(NAME scripted COMMAND ${CMAKE_COMMAND} -E env PROBE=x ${PROBE} variable x meet)
add_test(NAME wrapped COMMAND rondo explore --ignore-races -- ${PROBE} race)
END
    exits 2 rondo test "${quickly[@]}" --junit r.xml --html r.html build
    outcomes r.json foreign=error missing=error homeless=error needy=error fine=passed \
        scripted=passed wrapped=passed
    says 'foreign: .*rondo cc' 'missing: ctest cannot find' 'homeless: cannot enter' \
        'needy: it requires the file absent'
    result_holds r.json wrapped '.runs == 20 and (.notes | length == 1)'
    xml_says r.xml 'count(//error)' 4
    grep -q '<h1>4 of 7 tests could not be tested' r.html
}

fixture_project() {
    cmake_project <<'END'
function(sh name line)
    add_test(NAME ${name} COMMAND sh -c "echo ${name} >>../log; ${line}")
    set_tests_properties(${name} PROPERTIES ${ARGN})
endfunction()
sh(clean "rm -r data" FIXTURES_CLEANUP data)
t(user file data lose WITH FIXTURES_REQUIRED data)
t(slow slow WITH FIXTURES_REQUIRED data)
sh(make "mkdir data" FIXTURES_SETUP data)
sh(broken "echo no luck; exit 3" FIXTURES_SETUP other)
t(orphan WITH FIXTURES_REQUIRED other)
sh(stuck "sleep 60" FIXTURES_SETUP third TIMEOUT 0.1)
sh(loud "head -c 257M /dev/zero && sleep 60" FIXTURES_SETUP fourth)
sh(writer "touch written" LABELS script)
t(reader file written WITH DEPENDS writer)
END
}

@test "fixtures run once, for real, around the tests that need them" {
    fixture_project
    exits 1 rondo test "${quickly[@]}" --filter user build
    outcomes r.json clean=passed user=failed make=passed
    [[ $(<log) == $'make\nclean' && ! -e build/data ]]
    replays_saying 'update was lost'
    refute test -e build/data

    exits 2 rondo test "${quickly[@]}" --filter 'orphan|stuck|loud|reader' build
    outcomes r.json broken=error orphan=error stuck=error loud=error reader=passed
    says 'broken: this fixture failed: exit status 3' '^  no luck' 'stuck: .*its timeout' \
        'orphan: its fixture was not set up' 'loud: .*printed too much'
}

@test "an interrupt leaves a report, and still cleans up" {
    fixture_project
    rondo test --filter slow --json r.json build >output 3>&- &
    timeout 20 sh -c 'until [ -e build/data ]; do sleep 0.05; done; sleep 0.3'
    kill $!
    wait $! || ended=$?
    ((ended == 143))
    outcomes r.json clean=passed slow=interrupted make=passed
    refute test -e build/data
}

@test "a Meson test is run and judged as meson test would" {
    needs meson
    mkdir work
    cp "$(command -v probe)" gone
    cat >meson.build <<'END'
project('tests')
probe = find_program('probe')
appended = environment()
appended.append('PROBE', 'b')
test('plain', probe, args: ['directory', 'build', 'meet'])
test('set', probe, args: ['directory', 'work', 'variable', 'a:b'], env: appended,
     workdir: meson.current_source_dir() / 'work', suite: 'other')
test('twin', probe, args: ['exit', '77'])
test('twin', probe, args: ['abort'], should_fail: true, is_parallel: false)
test('passes', probe, should_fail: true)
test('hard', probe, args: ['exit', '99'], should_fail: true)
test('todo', probe, args: ['print', '1..1\nnot ok 1 # TODO later'], protocol: 'tap')
test('tap', probe, args: ['print', '1..1', 'print-if-lost', 'not ok 1'], protocol: 'tap')
test('none', probe, args: ['print', '1..0 # SKIP no disk'], protocol: 'tap')
test('unbuilt', find_program('./gone'))
END
    exits 0 meson setup build
    rm gone
    PROBE=a exits 1 rondo test "${quickly[@]}" --no-shrink build
    outcomes r.json plain=passed set=passed twin=skipped 'twin (2)=passed' passes=failed \
        hard=failed todo=passed tap=failed none=skipped unbuilt=error
}

@test "Automake's LOG_COMPILER line passes, skips and fails" {
    needs autoreconf automake make
    cat >configure.ac <<'END'
AC_INIT([tests], [1])
AM_INIT_AUTOMAKE([foreign])
AC_PROG_CC
AC_CONFIG_FILES([Makefile])
AC_OUTPUT
END
    cat >Makefile.am <<'END'
check_PROGRAMS = passes skips races
TESTS = $(check_PROGRAMS)
END
    echo 'int main(void) { return 0; }' >passes.c
    echo 'int main(void) { return 77; }' >skips.c
    cat >races.c <<'END'
#include <pthread.h>
static int n;
static void *add(void *p) { n++; return p; }
int main(void) { pthread_t t; pthread_create(&t, 0, add, 0); add(0); return pthread_join(t, 0); }
END
    exits 0 autoreconf --install
    exits 0 ./configure CC='rondo cc' --disable-dependency-tracking
    exits 2 make check LOG_COMPILER='rondo explore --seeds 5 --'
    says '^PASS: passes' '^SKIP: skips' '^FAIL: races'
    grep -q '^replay: ' races.log
    exits 2 rondo test .
    says LOG_COMPILER
}

@test "no match, no test and no build are wrong use" {
    cmake_project </dev/null
    exits 2 rondo test build
    says 'build has no tests'
    exits 2 rondo test .
    says 'not a build directory'
    exits 2 rondo test
    cmake_project <<<'t(a+b)
t(other)'
    exits 0 rondo test --json r.json --filter a+b build
    outcomes r.json a+b=passed
    exits 0 rondo test --list --exclude '^a' build
    [[ $(<output) == other ]]
    exits 2 rondo test --json r.json --filter other --filter typo build
    says '"typo" matches none of the 2 tests'
    outcomes r.json 'rondo test=error'
    exits 2 rondo test --exclude . build
    exits 2 rondo test --filter '(' build
    says 'nor a regular expression'
}
