# Explores a project's own stress tests on GitHub Actions. Copy it to .github/workflows/rondo.yml,
# set the variables below, and change the step "Build the tests" if you do not use CMake.
name: rondo

on:
  push:
  pull_request:

permissions:
  contents: read

env:
  RONDO_REPOSITORY: OWNER/rondo # where you get Rondo
  RONDO_REF: main # better a commit, so that your schedules stay the same
  PROGRAMS: build/stress_* # executables with distinct names; a status other than 0 is a failure
  SECONDS_EACH: 60

jobs:
  explore:
    # Not in a container, which by default forbids the personality(2) that fixes addresses.
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4

      - uses: actions/checkout@v4
        with:
          repository: ${{ env.RONDO_REPOSITORY }}
          ref: ${{ env.RONDO_REF }}
          path: .rondo

      - name: Install packages
        run: sudo apt-get update && sudo apt-get install --yes cmake pkgconf libjansson-dev

      - name: Install Rondo
        run: |
          cmake -S .rondo -B "$RUNNER_TEMP/rondo-build"
          cmake --build "$RUNNER_TEMP/rondo-build" --parallel "$(nproc)"
          cmake --install "$RUNNER_TEMP/rondo-build" --prefix "$RUNNER_TEMP/rondo"
          echo "$RUNNER_TEMP/rondo/bin" >>"$GITHUB_PATH"

      - name: Build the tests
        run: |
          CC="rondo cc" CXX="rondo c++" cmake -B build -DCMAKE_PREFIX_PATH="$RUNNER_TEMP/rondo"
          cmake --build build --parallel "$(nproc)"

      # Each run of the workflow takes new seeds. A schedule replays only with the very executable
      # that failed, so that is kept too:
      #     chmod +x NAME && rondo replay schedules/FILE --program NAME
      - name: Explore
        run: |
          mkdir -p rondo-reports
          status=0
          for program in $PROGRAMS; do
            report=rondo-reports/$(basename "$program")
            if ! rondo explore --time "$SECONDS_EACH" --first-seed "${GITHUB_RUN_NUMBER}000000000" \
              --html "$report.html" --junit "$report.xml" --save rondo-reports/schedules \
              -- "./$program"; then
              status=1
              cp "$program" "$report"
            fi
          done
          exit $status

      - uses: actions/upload-artifact@v4
        if: always()
        with:
          name: rondo-reports
          path: rondo-reports
