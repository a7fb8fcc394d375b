#!/usr/bin/env bash
# Builds the core for 64-bit ARM in build/aarch64, with no optional library, and runs some tests there under QEMU.
# Usage: test_arm.sh [CMAKE_OPTION...]
set -euo pipefail
cd "$(dirname "$0")/.."

folder=build/aarch64
jobs=${JOBS:-$(getconf _NPROCESSORS_ONLN)}

fail() {
    echo "$*" >&2
    exit 1
}

for program in aarch64-linux-gnu-gcc qemu-aarch64; do
    command -v "$program" >/dev/null || fail "$program is missing. \`scripts/install.sh arm\` installs it."
done
mapfile -t switches < <(sed -En 's/^option\((BELL_WITH_[A-Z0-9]+) .*/-D\1=OFF/p' cmake/libraries.cmake)
cmake -S . -B $folder --log-level=WARNING -DCMAKE_TOOLCHAIN_FILE="$PWD/cmake/aarch64.cmake" \
    -DBELL_WARNINGS_AS_ERRORS=ON "${switches[@]}" "$@"
cmake --build $folder --parallel "$jobs" >$folder/build.log || fail "$(tail -n 40 $folder/build.log)"
ctest --test-dir $folder --parallel "$jobs" --timeout 300 --output-on-failure --no-tests=error
