#!/usr/bin/env bash
# Builds with every optional library off, in build/ci/bare, and runs the tests that need none. Arguments are for CMake.
set -euo pipefail
cd "$(dirname "$0")/.."
build=build/ci/bare
jobs=$(getconf _NPROCESSORS_ONLN)

mapfile -t switches < <(grep -ohE 'BELL_WITH_[A-Z0-9]+' -r src | sort -u | sed 's/.*/-D&=OFF/')
# -O1 is quick to compile, and the tests mix a lot of sound.
cmake -S . -B $build --log-level=ERROR -DBELL_WARNINGS_AS_ERRORS=ON -DCMAKE_BUILD_TYPE=None -DCMAKE_C_FLAGS=-O1 \
    "${switches[@]}" "$@"
cmake --build $build --parallel "$jobs" >/dev/null

others=$(readelf --dynamic $build/libbellcote.so | grep NEEDED | grep -vE '\[(lib(c|m|pthread)\.so|ld-)' || true)
if [[ $others ]]; then
    echo "The core should need libc alone, but it loads: $others" >&2
    exit 1
fi
ctest --test-dir $build --parallel "$jobs" --output-on-failure --no-tests=error
