#!/usr/bin/env bash
# Builds the core for another platform in build/PLATFORM, and runs its tests there under QEMU or Wine.
# Usage: test_platform.sh aarch64|windows [CMAKE_OPTION...]
set -euo pipefail
cd "$(dirname "$0")/.."

case ${1:-} in
aarch64) toolchain=aarch64 programs=(aarch64-linux-gnu-gcc qemu-aarch64) ;;
windows) toolchain=mingw64 programs=(x86_64-w64-mingw32-gcc wine wineserver) ;;
*)
    echo "Usage: $0 aarch64|windows [CMAKE_OPTION...]" >&2
    exit 2
    ;;
esac
platform=$1
folder=$PWD/build/$platform
jobs=${JOBS:-$(getconf _NPROCESSORS_ONLN)}

fail() {
    echo "$*" >&2
    exit 1
}

# A game that ships the DLL must not have to ship MinGW's too.
check_imports() {
    local imports
    imports=$(x86_64-w64-mingw32-objdump -p "$folder/bellcote.dll" | awk '/DLL Name:/ { print $3 }' | sort | xargs)
    [[ $imports == "KERNEL32.dll msvcrt.dll" ]] || fail "The DLL needs more than Windows has: $imports"
}

# Whether such a move crashes depends on where the stack happens to lie, so a run could miss it.
check_wide_moves() {
    local code
    code=$(x86_64-w64-mingw32-objdump -d --no-show-raw-insn "$folder/bellcote.dll")
    grep -q '%zmm' <<<"$code" || fail "The DLL has no AVX-512 kernels."
    if grep -E 'vmov(ap[sd]|dqa[0-9]*) .*%[yz]mm' <<<"$code" | grep -E '\(%r[sb]p'; then
        fail "These moves need a stack that is aligned to more than Windows' 16 bytes."
    fi
}

# In a prefix of its own. Wine names its files on disk by the locale.
start_wine() {
    export WINEPREFIX=$PWD/build/wine WINEDEBUG=-all WINEDLLOVERRIDES="mscoree,mshtml,winemenubuilder.exe,winedbg.exe="
    export LC_ALL=C.UTF-8 DISPLAY=
    mkdir -p "$WINEPREFIX"
    trap 'wineserver -k || true' EXIT
    # Started by a test, the server and its services would hold that test's output open, and ctest would wait.
    wineserver -k || true
    wineserver -w
    wineserver -p >"$folder/wine.log" 2>&1
    wine wineboot >>"$folder/wine.log" 2>&1 || fail "Wine did not start. See $folder/wine.log."
}

for program in "${programs[@]}"; do
    command -v "$program" >/dev/null || fail "$program is missing. scripts/install.sh lists the packages."
done
mapfile -t switches < <(sed -En 's/^(bell_optional_library\(|option\(BELL_WITH_)([A-Z0-9]+) .*/-DBELL_WITH_\2=OFF/p' \
    cmake/libraries.cmake)
cmake -S . -B "$folder" --log-level=WARNING -DCMAKE_TOOLCHAIN_FILE="$PWD/cmake/$toolchain.cmake" \
    -DBELL_WARNINGS_AS_ERRORS=ON "${switches[@]}" "${@:2}"
cmake --build "$folder" --parallel "$jobs" >"$folder/build.log" || fail "$(tail -n 40 "$folder/build.log")"
if [[ $platform == windows ]]; then
    check_imports
    check_wide_moves
    start_wine
fi
ctest --test-dir "$folder" --parallel "$jobs" --timeout 300 --output-on-failure --no-tests=error
