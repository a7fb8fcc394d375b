#!/usr/bin/env bash
# `make dist`: makes the downloads in build/dist. To make only some, name them: scripts/dist.sh linux
# The Windows one is packed from what `make windows` has built, and the npm one from `make web`.
set -euo pipefail
cd "$(dirname "$0")/.."
source scripts/steps.sh

all_steps=(linux windows debian npm)
dist=$PWD/build/dist
stage=$PWD/build/stage
version=$(sed -En 's/^#define BELL_VERSION "(.*)".*/\1/p' include/bellcote/base.h)

# Builds the libraries and the command in a folder. The other arguments are for CMake.
build_product() {
    cmake -S . -B "$1" --log-level=NOTICE -DBELL_REQUIRE_ALL=ON -DBELL_BUILD_PROGRAMS=OFF -DBELL_BUILD_COMMAND=ON \
        -DBELL_DOWNLOADS="$PWD/build/downloads" "${@:2}"
    build_quietly "$1"
}

build_linux() {
    build_product build/linux -DBELL_FROM_SOURCE=ALL -DCMAKE_INSTALL_LIBDIR=lib
}

# The example's sound is the demo, made by the command that runs here.
make_sound() {
    [[ -x build/linux/bellcote ]] || build_linux
    mkdir -p "$stage/masters"
    quietly build/linux/bellcote render examples/demo.json -o "$stage/masters/demo.wav"
    quietly build/linux/bellcote cook "$stage/masters" -o "$stage/pack" --encoding opus --stream-encoding opus
    cp "$stage"/pack/artifacts/* "$stage/demo.opus"
}

# Installs a build as the folder that a download unpacks to.
lay_out() {
    local folder=$stage/$2
    quietly cmake --install "$1" --prefix "$folder" --strip
    [[ -f $stage/demo.opus ]] || make_sound
    mkdir "$folder/example"
    cp examples/hello.c examples/download/CMakeLists.txt "$stage/demo.opus" "$folder/example"
    cp examples/download/README.txt "$folder"
    cp -r docs examples README.md CHANGELOG.md "$folder/share/doc/bellcote"
}

step_linux() {
    local name
    name=bellcote-$version-linux-$(uname -m)
    build_linux
    lay_out build/linux "$name"
    tar --create --gzip --file "$dist/$name.tar.gz" --directory "$stage" --owner=0 --group=0 --sort=name "$name"
}

step_windows() {
    local name=bellcote-$version-windows-x86_64
    lay_out build/windows "$name"
    # Parts of MinGW's runtime are linked in.
    install -D -m 644 /usr/share/doc/mingw-w64-common/copyright "$stage/$name/share/doc/bellcote/licences/mingw-w64/copyright"
    cmake -E chdir "$stage" cmake -E tar cf "$dist/$name.zip" --format=zip "$name"
}

step_debian() {
    build_product build/debian
    quietly cpack --config build/debian/CPackConfig.cmake -B "$stage/debian"
    cp "$stage"/debian/*.deb "$dist"
}

step_npm() {
    quietly npm pack ./web --pack-destination "$dist"
}

choose_steps "$@"
(($#)) || rm -rf "$dist"
rm -rf "$stage"
mkdir -p "$dist"
run_steps
rm -rf "$stage"
ls -sh1 "$dist"
