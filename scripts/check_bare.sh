#!/usr/bin/env bash
# Builds with every optional library off, in build/ci/bare, and runs the tests that need none. Arguments are for CMake.
set -euo pipefail
cd "$(dirname "$0")/.."
build=build/ci/bare
jobs=${JOBS:-$(getconf _NPROCESSORS_ONLN)}

mapfile -t switches < <(grep -ohE 'BELL_WITH_[A-Z0-9]+' -r src | sort -u | sed 's/.*/-D&=OFF/')
# With the flags of `make`, so that ccache has most of the objects already.
cmake -S . -B $build --log-level=ERROR -DBELL_WARNINGS_AS_ERRORS=ON -DCMAKE_BUILD_TYPE=Release "${switches[@]}" "$@"
cmake --build $build --parallel "$jobs" >$build/build.log || { tail -n 40 $build/build.log >&2 && exit 1; }

others=$(readelf --dynamic $build/libbellcote.so | grep NEEDED | grep -vE '\[(lib(c|m|pthread)\.so|ld-)' || true)
if [[ $others ]]; then
    echo "The core should need libc alone, but it loads: $others" >&2
    exit 1
fi
ctest --test-dir $build --parallel "$jobs" --output-on-failure --no-tests=error
