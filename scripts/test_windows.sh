#!/usr/bin/env bash
# Adds the tests to the build of `make windows`, and runs them under Wine.
# Usage: test_windows.sh [CTEST_OPTION...], such as -R pack_test
set -euo pipefail
cd "$(dirname "$0")/.."
source scripts/steps.sh
source scripts/wine.sh

folder=build/windows
exceptions=tests/platform/windows/left_out.txt

# Whether such a move crashes depends on where the stack happens to lie, so a run could miss it.
check_wide_moves() {
    local code
    code=$(x86_64-w64-mingw32-objdump -d --no-show-raw-insn $folder/bellcote.dll | grep '%[yz]mm')
    grep -q '%zmm' <<<"$code" || fail "The DLL has no AVX-512 kernels."
    if grep -E 'vmov(ap[sd]|dqa[0-9]*) ' <<<"$code" | grep -E '\(%r[sb]p'; then
        fail "These moves need a stack that is aligned to more than Windows' 16 bytes."
    fi
}

# The tests whose source is there and which this build lacks are the listed ones, no more and no fewer.
check_none_is_missing() {
    local names source
    names=$(ctest --test-dir $folder --show-only | awk '$1 == "Test" { print $NF }')
    diff <(awk '/^tests/ { print $1 }' $exceptions | sort) <(find tests -name '*_test.c' | sort | while read -r source; do
        grep -qx "$(basename "$source" .c)" <<<"$names" || echo "$source"
    done) || fail "A test marked > does not run on Windows, and $exceptions does not say why. One marked < is listed in vain."
}

list_skipped() {
    tr -d '\r' <$folder/Testing/Temporary/LastTest.log |
        awk '/^Not on Windows/ { reason = $0 } reason && /^\[  SKIPPED \]/ { print reason " (" $NF ")"; reason = "" }'
}

mkdir -p $folder
make --no-print-directory windows CMAKE_FLAGS="-DBELL_BUILD_PROGRAMS=ON -DBELL_WARNINGS_AS_ERRORS=ON ${CMAKE_FLAGS:-}" \
    >$folder/build.log || fail "$(tail -n 40 $folder/build.log)"
check_wide_moves
check_none_is_missing

trap stop_wine EXIT
start_wine
# The DLLs are in the top folder. Most tests spend much of their time waiting for Wine's server.
WINEPATH=$PWD/$folder ctest --test-dir $folder --parallel $((JOBS + 1)) --timeout 300 --output-on-failure --no-tests=error "$@"
list_skipped
