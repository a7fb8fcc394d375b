#!/usr/bin/env bash
# Compiles and links the core for both of macOS's processors, in build/macos, and looks into what comes out. Nothing is
# run. What needs other libraries is only compiled, against Debian's headers for them.
# Usage: test_macos.sh [FOLDER...]    More folders to compile so, such as tests/control.
set -euo pipefail
cd "$(dirname "$0")/.."
source scripts/steps.sh

folder=$PWD/build/macos
export PATH=$PATH:$PWD/build/tools/zig/bin
export ZIG_GLOBAL_CACHE_DIR=$folder/cache ZIG_LOCAL_CACHE_DIR=$folder/cache
unset CMAKE_C_COMPILER_LAUNCHER # zig has a cache of its own.
mapfile -t features < <(sed -En 's/^option\((BELL_WITH_[A-Z0-9]+) .*/\1/p' cmake/libraries.cmake)

build_for() {
    local switches=("${features[@]/#/-D}") link
    quietly cmake -S . -B "$folder/$1" -DCMAKE_TOOLCHAIN_FILE="$PWD/cmake/macos.cmake" -DBELL_MACOS_PROCESSOR="$1" \
        -DBELL_WARNINGS_AS_ERRORS=ON -DBELL_BUILD_PROGRAMS=OFF "${switches[@]/%/=OFF}"
    build_quietly "$folder/$1"
    link=(zig cc -target "${1/arm64/aarch64}-macos.11.0" -O2 -Wall -Wextra -Werror -Iinclude examples/hello.c)
    "${link[@]}" "$folder/$1/libbellcote.a" -o "$folder/$1/hello_static"
    "${link[@]}" "$folder/$1/libbellcote.dylib" -o "$folder/$1/hello_shared"
}

# Takes the processor, a kernel that it must have, and the processor's name in a Mach-O header.
check_files() {
    local static=$folder/$1/libbellcote.a shared=$folder/$1/libbellcote.dylib file found
    for file in "$static" "$shared" "$folder/$1"/hello_{static,shared}; do
        found=$(llvm-objdump --macho --private-header "$file" | awk '/^MH_MAGIC_64/ { print $2 }' | sort -u)
        [[ $found == "$3" ]] || fail "$file is for \"$found\", and should be for $3."
    done
    grep -q "_bell_mix_kernels_$2\$" < <(llvm-nm --defined-only "$folder/$1/hello_static") ||
        fail "The program for $1 has no $2 kernels."

    diff <(sed -En 's/^function ([a-z0-9_]+):.*/_\1/p' docs/api.txt | sort) <(exports_of "$shared" | sort) ||
        fail "$shared does not export exactly the functions of docs/api.txt."
    [[ $(libraries_of "$shared") == "/usr/lib/libSystem.B.dylib @rpath/libbellcote.0.dylib" ]] ||
        fail "$shared has the wrong install name, or needs more than macOS has: $(libraries_of "$shared")"
    [[ $(libraries_of "$folder/$1/hello_shared") == "$(libraries_of "$shared")" ]] ||
        fail "The program for $1 does not load the shared library by its install name."
}

exports_of() {
    llvm-objdump --macho --exports-trie "$1" | awk '/^0x/ && $2 !~ /^(___dso_handle|__mh_dylib_header)$/ { print $2 }'
}

libraries_of() {
    llvm-objdump --macho --dylibs-used "$1" | awk 'NR > 1 { print $1 }' | LC_ALL=C sort | xargs
}

# Only the libraries' own headers are on the path, so that none of Linux's can stand in for one that macOS lacks.
# SDL's are made for one system, so the example game is left out.
compile_the_rest() {
    local headers=$folder/headers switches=("${features[@]/#/-D}" -DBELL_WITH_PNG -DBELL_WITH_OPUS_ENCODER)
    mkdir -p "$headers"
    ln -sf /usr/include/{AL,FLAC,cubeb,libopenmpt,ogg,speex,vorbis,opus/*,libpng/*,jansson*.h} \
        /usr/include/{cmocka.h,ebur128.h,mysofa*.h,zconf.h,zlib.h} "$headers"
    find /usr/include -maxdepth 2 \( -name curl -o -name '*123.h' \) -exec ln -sf {} "$headers" \;
    {
        files 'src/.*\.c' | xargs grep -l BELL_WITH_
        files "($(IFS='|' && echo "$*"))/.*\\.c"
    } | grep -vE '/windows/|^examples/game/' |
        xargs -P "$JOBS" -I FILE zig cc -target aarch64-macos.11.0 -std=c11 -fno-sanitize=all -g0 -Wall -Wextra -Werror \
            -D_POSIX_C_SOURCE=200809L -D_DARWIN_C_SOURCE -DBELL_ON_LINUX=0 "${switches[@]}" -DTEST_DATA='""' \
            -DTEST_PROGRAMS='""' -Iinclude -Isrc -Icli -Itests -isystem "$headers" -c FILE -o "$folder/discarded.o"
}

command -v zig >/dev/null || fail "zig is missing. \`scripts/install.sh macos\` gets it."
build_for arm64
check_files arm64 neon ARM64
build_for x86_64
check_files x86_64 avx512 X86_64
compile_the_rest cli examples tools tests/support "$@"
echo "Compiled and linked for macOS on arm64 and x86_64."
