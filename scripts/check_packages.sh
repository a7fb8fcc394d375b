#!/usr/bin/env bash
# Builds examples/hello.c outside the checkout by each route of docs/reference/building.md, with that page's own samples, and has
# it play. Usage: check_packages.sh BUILD_FOLDER [install|debian|fetch...]. It reuses that build, or makes one there.
set -euo pipefail
given=$(realpath -m "${1:?give a build folder}")
cd "$(dirname "$0")/.."
source scripts/steps.sh
root=$PWD build=$given
routes=("${@:2}")
((${#routes[@]})) || routes=(install debian fetch)
export CMAKE_BUILD_PARALLEL_LEVEL=${CMAKE_BUILD_PARALLEL_LEVEL:-$(getconf _NPROCESSORS_ONLN)}
unset CMAKE_BUILD_TYPE DESTDIR
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# Makes a game's folder and goes there.
start_game() {
    mkdir "$scratch/$1"
    cd "$scratch/$1"
    cp "$root/examples/hello.c" "$root/tests/packages/render.c" .
}

# The linker is told to keep unused libraries, as some compilers do by default.
build_game() {
    quietly cmake -S . -B "$1" -DCMAKE_EXE_LINKER_FLAGS=-Wl,--no-as-needed "${@:2}"
    quietly cmake --build "$1"
}

expect_tone() {
    hear_hello "$build" "$PWD/$1"
    echo "${PWD#"$scratch"/}/$1 plays"
}

needed_by() {
    readelf --dynamic "$@" | sed -nE 's/.*\(NEEDED\).*\[(.*)\]/\1/p' | sort -u
}

expect_shared() {
    [[ $(needed_by "$1") == *libbellcote.so.* ]] || fail "$1 does not load the shared library."
}

# Prints what a game of clips and voices should be without.
extras_of() {
    { needed_by "$1" && nm --format=just-symbols "$1"; } |
        grep -iE 'libbellcote|curl|http|^socket|microphone|speex|voice_filter|echo_|jansson|json|sofa|sha256' || true
}

expect_lean() {
    local extras
    extras=$(extras_of "$1")
    [[ -z $extras ]] || fail "$1 should not link: ${extras//$'\n'/ }"
}

# Takes the folder of the libraries.
use_pkg_config() {
    PKG_CONFIG_PATH=$1/pkgconfig quietly bash -ec "$(grep '^cc hello.c' "$root/docs/reference/building.md")"
    expect_shared hello_shared
    LD_LIBRARY_PATH=$1 expect_tone hello_shared
    expect_lean hello_static
    expect_tone hello_static
}

use_find_package() {
    cp "$root/tests/packages/found/CMakeLists.txt" .
    build_game static -DCMAKE_PREFIX_PATH="$1"
    grep -q "^bellcote_DIR:PATH=$1/" static/CMakeCache.txt || fail "CMake found another Bellcote than that in $1."
    expect_lean static/hello
    expect_tone static/hello
    build_game shared -DCMAKE_PREFIX_PATH="$1" -DBELL_SHARED=ON
    expect_shared shared/hello
    expect_tone shared/hello
}

library_folder() {
    dirname "$(find "$1" -name libbellcote.a)"
}

# Links hello as if it also called every function of some headers.
link_all_of() {
    local names flags
    mapfile -t names < <(cd "$prefix/include/bellcote" && sed -nE 's/^BELL_API [^(]*(bell_\w+)\(.*/\1/p' "${@:2}")
    read -ra flags < <(PKG_CONFIG_PATH=$libraries/pkgconfig pkg-config --static --cflags --libs bellcote)
    cc hello.c -o "$1" "${names[@]/#/-Wl,--require-defined=}" -Wl,--as-needed -l:libbellcote.a "${flags[@]}"
}

route_install() {
    local prefix=$scratch/moved libraries file header
    quietly cmake --install "$build" --prefix "$scratch/installed"
    mv "$scratch/installed" "$prefix"
    libraries=$(library_folder "$prefix")
    ! grep -rIlF -e "$root" -e "$build" -e "$scratch" "$prefix" || fail "Those files name a folder of the build."
    for file in bellcote/bank.schema.json doc/bellcote/{LICENSE,NOTICES.md}; do
        [[ -s $prefix/share/$file ]] || fail "share/$file is not installed."
    done
    quietly "$prefix/bin/bellcote" info "$root/tests/data/audio-files/gapless/loop.wav"

    start_game install
    use_pkg_config "$libraries"
    use_find_package "$prefix"
    link_all_of clips_and_voices {base,engine,event,clip,stream,voice}.h
    expect_lean clips_and_voices
    for header in http microphone; do
        link_all_of $header $header.h
        [[ $(extras_of $header) ]] || fail "The check for extras misses the functions of $header.h."
    done
}

route_debian() {
    local prefix=$scratch/root/usr libraries depends file owner
    quietly cpack --config "$build/CPackConfig.cmake" -B "$scratch/package"
    dpkg-deb --extract "$scratch"/package/*.deb "$scratch/root"
    libraries=$(library_folder "$prefix")
    depends=$(dpkg-deb --field "$scratch"/package/*.deb Depends)
    dpkg-checkbuilddeps -I -d "$depends" /dev/null
    # Each library that the package loads, or that its archive links. Of libdl, glibc has only an archive.
    for file in $(needed_by "$libraries/libbellcote.so" "$prefix/bin/bellcote") \
        $(sed -n 's/^Libs.private://p' "$libraries/pkgconfig/bellcote.pc" | grep -oP ' -l\K\S+' |
            sed 's/.*/lib&.so/; s/^libdl.so$/libdl.a/'); do
        owner=$(dpkg --search "*/$(cc -print-multiarch)/$file" | cut -d: -f1)
        [[ ", $depends," =~ ", $owner"[,\ ] ]] || fail "The package needs $file, but does not depend on $owner."
    done

    start_game debian
    use_pkg_config "$libraries"
    use_find_package "$prefix"
}

# The game has no build type, and the flags that are worst for Bellcote.
route_fetch() {
    local git=(git --git-dir="$scratch/snapshot.git" --work-tree="$root" -c user.name=snapshot -c user.email=)
    git init --quiet --bare --initial-branch=main "$scratch/snapshot.git"
    "${git[@]}" add --all -- . ':!tests/data'
    "${git[@]}" commit --quiet --no-verify --no-gpg-sign --message "The working tree"

    start_game fetch
    sed "s|/path/to/bellcote|$scratch/snapshot.git|" "$root/tests/packages/fetched/CMakeLists.txt" >CMakeLists.txt
    build_game build -DCMAKE_C_FLAGS="-ffast-math -ffp-contract=fast -march=native" -DCMAKE_EXPORT_COMPILE_COMMANDS=ON \
        -DCMAKE_PROJECT_game_INCLUDE="$root/tests/packages/watch_parent.cmake"
    jq --exit-status '[.[] | select(.file | contains("/bellcote-src/"))] | length > 0 and all(
        (.file | contains("/bellcote-src/src/")) and (.command | contains(" -O2 ") and contains(" -ffp-contract=off ")))' \
        build/compile_commands.json >/dev/null || fail "More than the library is built, or not with its own flags."
    quietly cmake --install build --prefix "$PWD/installed"
    [[ ! -e installed ]] || fail "A game that fetches Bellcote installs: $(find installed -type f)"
    expect_lean build/hello
    expect_tone build/hello

    cc render.c -o reference -I"$root/include" -L"$build" -lbellcote -Wl,-rpath,"$build"
    ./reference "$root/examples/demo.json" >reference.raw
    build/render "$root/examples/demo.json" >fetched.raw || fail "The fetched library accepts NaN, or cannot render."
    cmp reference.raw fetched.raw || fail "The game's flags changed Bellcote's output."
}

for route in "${routes[@]}"; do
    [[ $(type -t "route_$route") ]] || fail "There is no route named $route. The routes are: install debian fetch"
done
if [[ ! -f $build/CMakeCache.txt ]]; then
    # Or CPack would first build every test.
    quietly cmake -S . -B "$build" -DBELL_REQUIRE_ALL=ON -DCMAKE_SKIP_INSTALL_ALL_DEPENDENCY=ON
fi
quietly cmake --build "$build" --target bellcote_shared bellcote_command device_test
for route in "${routes[@]}"; do
    cd "$root"
    "route_$route"
done
