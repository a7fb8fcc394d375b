#!/usr/bin/env bash
# Builds the library and the example game with the Emscripten that is on the PATH, and hears them in Chromium.
# Usage: test_emscripten.sh [CMAKE_OPTION...]
set -euo pipefail
cd "$(dirname "$0")/.."
# ccache would start the compiler twice for each file, and starting is most of what it costs.
export CMAKE_C_COMPILER_LAUNCHER=
source scripts/steps.sh
export MAKEFLAGS=--no-print-directory
export BELL_BUILD=${BELL_BUILD:-$PWD/build/emscripten}
# Debian's Emscripten has its modules where only Debian's own Node.js looks.
export NODE_PATH=${NODE_PATH:+$NODE_PATH:}/usr/share/nodejs

# SDL is built too, since Emscripten would download its own.
emcmake cmake -S . -B "$BELL_BUILD" --log-level=WARNING -DBELL_FROM_SOURCE=ALL -DBELL_REQUIRE_ALL=ON \
    -DBELL_DOWNLOADS="$PWD/build/downloads" "$@"
build_quietly "$BELL_BUILD"

quietly cmake --install "$BELL_BUILD" --prefix "$BELL_BUILD/installed"
quietly emcmake cmake -S tests/emscripten/project -B "$BELL_BUILD/project" -Dbellcote_DIR="$BELL_BUILD/installed/lib/cmake/bellcote"
build_quietly "$BELL_BUILD/project"

scripts/test_web.sh tests/emscripten/*.test.js
