#!/usr/bin/env bash
# Unpacks each download of build/dist somewhere else, builds its example there, and hears it. To try only some, name them.
set -euo pipefail
cd "$(dirname "$0")/.."
source scripts/steps.sh
source scripts/wine.sh

all_steps=(linux windows debian npm)
root=$PWD
listener=${BELL_BUILD:-$root/build}
sounds=$root/tests/data/audio-files
formats=("$sounds"/{vorbis/layout_stereo.ogg,opus/layout_stereo.opus,flac/layout_stereo.flac,mp3/vbr.mp3}
    "$root/tests/fuzz/seeds/module/song.xm")
scratch=$root/build/unpacked
place="$scratch/a game's liβraries"

# Sets `folder` to the one folder that was unpacked.
enter_download() {
    folder=$(echo "$place"/bellcote-*-"$1"-*)
    cd "$folder"
    for file in README.txt include/bellcote/bellcote.h lib/libbellcote.a example/{hello.c,demo.opus} \
        share/doc/bellcote/{LICENSE,NOTICES.md,docs/README.md} share/doc/bellcote/licences/mpg123/{COPYING,*.tar.*} \
        share/doc/bellcote/licences/{cubeb,curl,flac,jansson,libogg,libopenmpt,libvorbis,opus,speexdsp}/*; do
        [[ -s $file ]] || fail "The download lacks $file."
    done
    ! grep -rlF "$root" . || fail "Those files name the folder of the build."
}

# Takes a build folder's name, and options for CMake.
build_example() {
    quietly cmake -S "$folder/example" -B "$scratch/$1" "${@:2}"
    quietly cmake --build "$scratch/$1"
}

# Has a command play a tone, whose path is in $SOUND, to a PulseAudio server of the test's own.
expect_tone() {
    printf '#!/bin/sh\nexport SOUND="$%s"\n%s\n' 1 "$2" >"$scratch/hello"
    chmod +x "$scratch/hello"
    hear_hello "$listener" "$scratch/hello"
    echo "$1 plays"
}

# Takes a pattern, and a command that must fail and say that.
expect_failure() {
    local output
    ! output=$("${@:2}" 2>&1) || fail "This should have failed: ${*:2}"
    [[ $output =~ $1 ]] || fail "This should have said \"$1\": ${*:2}"$'\n'"$output"
}

# Takes libmpg123's file, and a command that runs `bellcote`. Each format must decode as with Debian's libraries.
try_formats() {
    for file in "${formats[@]}" "$folder/example/demo.opus"; do
        quietly "$listener/bellcote" convert "$file" -o "$scratch/expected.wav"
        quietly "${@:2}" convert "$file" -o "$scratch/out/decoded.wav"
        node "$root/tests/packages/compare.js" "$scratch/expected.wav" "$scratch/out/decoded.wav" || fail "$file differs."
    done
    mv "$1" "$1.gone"
    expect_failure "$(basename "$1") did not load" "${@:2}" info "$sounds/mp3/vbr.mp3"
    quietly "${@:2}" info "${formats[0]}"
    mv "$1.gone" "$1"
}

# Copies libraries of this machine to the bare root, with all that they load.
furnish() {
    { printf '%s\n' "$@" && ldd "$@" | grep -oP '/\S+(?= \()'; } | sort -u | xargs cp --parents -t "$scratch/bare"
}

# Takes a command that runs `bellcote` in the bare root, whose certificates alone it must trust.
try_https() {
    local port certificates=$scratch/bare/etc/ssl/certs
    mkdir -p "$certificates"
    quietly openssl req -x509 -newkey rsa:2048 -noenc -subj /CN=localhost -keyout "$scratch/key" -out "$scratch/certificate"
    read -r port < <(exec node "$root/tests/packages/serve_tls.js" <(cat "$scratch"/{key,certificate}) "${formats[0]}")
    local server=$!
    expect_failure certificate "$@" play "https://localhost:$port/sound"
    cp "$scratch/certificate" "$certificates/any-name.crt"
    expect_failure "no sound" "$@" play "https://localhost:$port/sound" # It has the file, and looks for a device.
    kill $server
}

step_linux() {
    tar --extract --file "$root"/build/dist/*.tar.gz --directory "$place"
    enter_download linux
    grep -q 'U pthread_mutex_lock' < <(nm lib/bellcote/libmbedcrypto.a) ||
        fail "Mbed TLS takes no locks, so two loads over HTTPS would share its keys."
    build_example static -DBELL_SHARED=OFF
    build_example shared
    quietly cc example/hello.c -o "$scratch/plain" -Iinclude -Llib -lbellcote

    # A root with the C library alone. It sees the tests' sounds and temporary files, but nothing of the build.
    local libraries bare temporary=${TMPDIR:-/tmp}
    libraries=/lib/$(cc -print-multiarch)
    mkdir "$scratch/bare"
    furnish "$libraries/libm.so.6"
    bare=(bwrap --bind "$scratch/bare" / --dev /dev --proc /proc --bind "$temporary" "$temporary"
        --tmpfs "$root/build" --bind "$scratch/out" "$scratch/out" --ro-bind "$root/tests" "$root/tests")
    try_formats lib/libmpg123.so.0 "${bare[@]}" --ro-bind "$folder" "$folder" "$folder/bin/bellcote"
    try_https "${bare[@]}" --ro-bind "$folder" "$folder" "$folder/bin/bellcote"
    bare+=(--ro-bind "$scratch/shared" /game)
    [[ $("${bare[@]}" /game/hello "$sounds/mp3/vbr.mp3" 2>&1) == *"no sound"* ]] ||
        fail "With no sound system the example should load its MP3, and say that there is none."
    furnish "$libraries/libstdc++.so.6"
    [[ $("${bare[@]}" --ro-bind "$scratch/static" /static --setenv PATH /static hello "$sounds/mp3/vbr.mp3" 2>&1) == *"no sound"* ]] ||
        fail "With the static library the example should find libmpg123 beside it, when the PATH has started it."

    furnish "$libraries/libpulse.so.0"
    expect_tone "The shared library, in a bare root," "${bare[*]@Q} /game/hello \"\$SOUND\""
    expect_tone "The static library" "'$scratch/static/hello' \"\$SOUND\""
}

# A game that ships these must not have to ship MinGW's DLLs too, nor any other.
check_imports() {
    local windows='advapi32|avrt|bcrypt|crypt32|iphlpapi|kernel32|msvcrt|ole32|secur32|shell32|shlwapi|user32|winmm|ws2_32'
    ! x86_64-w64-mingw32-objdump -p "$@" | awk '/DLL Name:/ { print tolower($3) }' | grep -vxE "($windows)\.dll" ||
        fail "Those are not Windows' own."
}

step_windows() {
    unzip -q "$root"/build/dist/*.zip -d "$place"
    enter_download windows
    local mingw=(-DCMAKE_TOOLCHAIN_FILE="$root/cmake/mingw64.cmake")
    build_example mingw_static "${mingw[@]}" -DBELL_SHARED=OFF
    build_example mingw_shared "${mingw[@]}"
    check_imports bin/* "$scratch/mingw_static/hello.exe"

    # Debian has clang-cl only with its version in its name.
    mkdir "$scratch/bin"
    ln -s "$(command -v clang)" "$scratch/bin/clang-cl"
    PATH=$scratch/bin:$PATH CMAKE_CXX_COMPILER_LAUNCHER='' quietly cmake -S "$root/tests/packages/msvc" -B "$scratch/msvc" \
        -DCMAKE_BUILD_TYPE=Release -DCMAKE_TOOLCHAIN_FILE=toolchain.cmake -DCMAKE_PREFIX_PATH="$folder"
    quietly cmake --build "$scratch/msvc"

    cd "$root"
    start_wine
    unset WINEPATH
    try_formats "$folder/bin/libmpg123-0.dll" wine "$folder/bin/bellcote.exe"
    expect_tone "The DLL" "wine '$scratch/mingw_shared/hello.exe' \"\$SOUND\""
    expect_tone "The static library" "wine '$scratch/mingw_static/hello.exe' \"\$SOUND\""
    expect_tone "The game that clang-cl built" "wine '$scratch/msvc/game.exe'"
    stop_wine
}

# scripts/check_packages.sh tries the same package in full.
step_debian() {
    dpkg-deb --extract "$root"/build/dist/*.deb "$place/debian"
    expect_tone "The command of the .deb" "${place@Q}/debian/usr/bin/bellcote play \"\$SOUND\""
}

# web/tests/package.test.js hears the same package in a browser.
step_npm() {
    cd "$place"
    echo '{}' >package.json
    quietly npm install --offline "$root"/build/dist/*.tgz
    node --input-type=module --eval 'import { open } from "bellcote"; process.exit(+(typeof open !== "function"));'
}

after_step() {
    cd "$root"
}

choose_steps "$@"
unset PULSE_SERVER
rm -rf "$scratch"
mkdir -p "$place" "$scratch/out"
[[ -f $listener/CMakeCache.txt ]] || quietly cmake -S . -B "$listener"
quietly cmake --build "$listener" --parallel "$JOBS" --target device_test bellcote_command
run_steps
rm -rf "$scratch"
