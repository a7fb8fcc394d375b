#!/usr/bin/env bash
# Installs the packages that are missing for some purposes, with apt or on a Mac with Homebrew. On other systems, or with
# BELL_NO_INSTALL set, it names them and fails. It must work with a Mac's bash 3.2, in which an empty array counts
# as unset.
set -euo pipefail
tools=$(cd "$(dirname "$0")/.." && pwd)/build/tools

has_command() { command -v "$1"; }
has_module() { pkg-config --exists "$1"; }
has_header() { echo "#include <$1>" | "${CXX:-c++}" -E -x c++ -; }
has_alsa_plugin() { test -e "$(pkg-config --variable=libdir alsa)/alsa-lib/libasound_module_pcm_$1.so"; }
has_gstreamer_plugin() { compgen -G "/usr/lib/*/gstreamer-1.0/libgst$1.so"; }
has_wasm_libc() { test -e /usr/lib/wasm32-wasi/libc.a; }
has_clang_runtime() { test -e "$(clang --rtlib=compiler-rt -print-libgcc-file-name "$@")"; }

# Each line is a package, and how to tell that what it gives is here already.

build() { # The library with all its features, and the command.
    need build-essential has_header stdio.h
    need cmake has_command cmake
    need pkg-config has_command pkg-config
    need libcubeb-dev has_header cubeb/cubeb.h
    need libpulse-dev has_module libpulse
    need libasound2-dev has_module alsa
    need libvorbis-dev has_module vorbis
    need libogg-dev has_module ogg
    need libopus-dev has_module opus
    need libflac-dev has_module flac
    need libmpg123-dev has_module libmpg123
    need libopenmpt-dev has_module libopenmpt
    need libjansson-dev has_module jansson
    need libcurl4-openssl-dev has_module libcurl
    need zlib1g-dev has_module zlib
    need libspeexdsp-dev has_module speexdsp
    need libpng-dev has_module libpng
}

game() { # The example game.
    need libsdl2-dev has_module sdl2
}

bench() { # The benchmark's peers.
    need libopenal-dev has_module openal
    need libzita-convolver-dev has_header zita-convolver.h
    need libsdl2-mixer-dev has_module SDL2_mixer
    need libjack-jackd2-dev has_module jack # Or apt gives SDL_mixer JACK 1, and removes the tests' JACK 2.
}

tests() { # The tests, the examples and the benchmark.
    need libcmocka-dev has_module cmocka
    need libebur128-dev has_module libebur128
    need libmysofa-dev has_module libmysofa
    game
    bench
    need openssl has_command openssl
    need locales test -e /usr/share/i18n/locales/ps_AF
    need pulseaudio has_command pulseaudio
    need pulseaudio-utils has_command parec
    need libasound2-plugins has_alsa_plugin pulse
    need jackd2 has_command jackd
    need wireplumber has_command wireplumber
    need pipewire-bin has_command pipewire
    has_alsa_plugin pipewire 2>/dev/null || unpack pipewire-alsa # Installing it would remove PulseAudio.
    wasm
}

wasm() { # The WebAssembly module.
    need clang has_command clang
    need lld has_command wasm-ld
    need llvm has_command llvm-ar
    need wasi-libc has_wasm_libc
    need libclang-rt-dev-wasm32 has_clang_runtime --target=wasm32-wasi
    need nodejs has_command node
}

web() { # The npm package.
    need build-essential has_header stdio.h
    need cmake has_command cmake
    wasm
    need libc++-dev-wasm32 test -e /usr/lib/wasm32-wasi/libc++.a
    need npm has_command npm
}

browser() { # Its tests.
    need chromium has_command chromium
}

engines() { # Those that also run in Firefox and WebKit.
    need firefox-esr has_command firefox-esr
    need webkit2gtk-driver has_command WebKitWebDriver
    need xvfb has_command Xvfb
    need gstreamer1.0-plugins-base has_gstreamer_plugin audioconvert
    need gstreamer1.0-plugins-good has_gstreamer_plugin pulseaudio
    need gstreamer1.0-plugins-bad has_gstreamer_plugin debugutilsbad
    need gstreamer1.0-libav has_gstreamer_plugin libav
    need pulseaudio has_command pulseaudio
    need pulseaudio-utils has_command parec
}

emscripten() { # The example game, for a browser.
    need make has_command make
    need cmake has_command cmake
    need emscripten has_command emcc
    need nodejs has_command node
    need npm has_command npm
}

lint() { # What `make check` adds.
    need git has_command git
    need ccache has_command ccache
    need ninja-build has_command ninja
    need clang-format has_command clang-format
    need clang-tidy has_command clang-tidy
    need mingw-w64-x86-64-dev test -e /usr/x86_64-w64-mingw32/include/windows.h
    need emscripten has_command em-config
    need shellcheck has_command shellcheck
    need jq has_command jq
}

checks() { # What .ci/run adds to that.
    need libclang-rt-dev has_clang_runtime
    dist
}

instructions() { # Counting the benchmark's.
    need git has_command git
    need ccache has_command ccache
    need valgrind has_command valgrind
}

arm() { # The core's tests for 64-bit ARM.
    need make has_command make
    need cmake has_command cmake
    need gcc-aarch64-linux-gnu has_command aarch64-linux-gnu-gcc
    need libc6-dev-arm64-cross test -e /usr/aarch64-linux-gnu/include/stdio.h
    need qemu-user has_command qemu-aarch64
}

macos() { # The build for macOS from another system.
    build
    need libcmocka-dev has_module cmocka
    need libebur128-dev has_module libebur128
    need libmysofa-dev has_module libmysofa
    need git has_command git
    need llvm has_command llvm-objdump
    has_command zig >/dev/null || [[ -x $tools/zig/bin/zig ]] || install_zig
}

mingw() { # The build for Windows.
    need make has_command make
    need cmake has_command cmake
    need pkg-config has_command pkg-config
    need g++-mingw-w64-x86-64-posix has_command x86_64-w64-mingw32-g++-posix
    need llvm has_command llvm-dlltool
}

dist() { # The downloads.
    need ccache has_command ccache
    need dpkg-dev has_command dpkg-shlibdeps
    need file has_command file
}

unpacked() { # The tests of the downloads.
    need openssl has_command openssl
    need unzip has_command unzip
    need bubblewrap has_command bwrap
    need lld has_command lld-link
}

windows() { # The tests under Wine.
    mingw
    need ccache has_command ccache
    need wine has_command wine
    need wine64 test -e /usr/lib/wine/wine64
    need libmysofa1 test -e /usr/share/libmysofa/MIT_KEMAR_normal_pinna.sofa
    need openssl has_command openssl
    need pulseaudio has_command pulseaudio
    need pulseaudio-utils has_command parec
}

install_zig() {
    local version=0.15.2
    has_command micromamba >/dev/null ||
        fail "This needs zig $version on the PATH, or else micromamba, with which it gets zig from conda-forge."
    echo "Installing zig $version in $tools"
    micromamba create --yes --quiet --prefix "$tools/zig" --override-channels --channel conda-forge "zig=$version"
}

# Prints nothing for what a Mac has already, for what is built from source there, and for what only Linux's tests use.
homebrew_name() {
    case $1 in
    cmake | ccache) echo "$1" ;;
    pkg-config) echo pkgconf ;;
    nodejs) echo node ;;
    libogg-dev | libvorbis-dev | libopenmpt-dev | libpng-dev | libebur128-dev | libmysofa-dev) echo "${1%-dev}" ;;
    libopus-dev | libflac-dev | libmpg123-dev | libjansson-dev | libspeexdsp-dev | libsdl2-dev | libcmocka-dev)
        local name=${1#lib}
        echo "${name%-dev}"
        ;;
    esac
}

install_with_homebrew() {
    local package name names=()
    for package in "$@"; do
        [[ $package != build-essential ]] || fail "There is no compiler. Run: xcode-select --install"
        name=$(homebrew_name "$package")
        [[ -z $name ]] || names+=("$name")
    done
    ((${#names[@]})) || return 0
    has_command brew >/dev/null || fail "These packages are missing, by their Homebrew names: ${names[*]}"
    echo "Installing ${names[*]}"
    brew install "${names[@]}"
}

fail() {
    echo "$*" >&2
    exit 1
}

missing=()
need() {
    "${@:2}" >/dev/null 2>&1 || missing+=("$1")
}

# For a package whose files go in build/tools/PACKAGE, and not into the system.
to_unpack=()
unpack() {
    [[ -d $tools/$1 ]] || to_unpack+=("$1")
}

for purpose in "${@:-}"; do
    if [[ $(uname) == Darwin && $purpose != build && $purpose != game && $purpose != tests ]]; then
        fail "On a Mac it can install for build, game and tests. \"$purpose\" needs Debian's tools."
    fi
    case $purpose in
    macos | mingw | dist | unpacked) "$purpose" ;;
    build | game | bench | tests | web | browser | engines | emscripten | lint | checks | instructions | arm | windows) "$purpose" ;;
    *)
        echo "Usage: $0 build|game|bench|tests|web|browser|engines|emscripten|lint|checks|instructions|arm|macos|mingw|windows|dist|unpacked..." >&2
        exit 2
        ;;
    esac
done
((${#missing[@]} + ${#to_unpack[@]})) || exit 0
[[ -z ${BELL_NO_INSTALL:-} ]] ||
    fail "These packages are missing, by their Debian names:" ${missing[@]+"${missing[@]}"} ${to_unpack[@]+"${to_unpack[@]}"}

if [[ $(uname) == Darwin ]]; then
    install_with_homebrew ${missing[@]+"${missing[@]}"}
    exit
fi
has_command apt-get >/dev/null ||
    fail "These packages are missing, by their Debian names:" "${missing[@]}" "${to_unpack[@]}"
as_root=(env DEBIAN_FRONTEND=noninteractive)
((EUID == 0)) || as_root=(sudo "${as_root[@]}")
"${as_root[@]}" apt-get update -qq
if ((${#missing[@]})); then
    echo "Installing ${missing[*]}"
    "${as_root[@]}" apt-get install -y -qq --no-install-recommends "${missing[@]}"
fi
for package in "${to_unpack[@]}"; do
    echo "Unpacking $package in $tools"
    mkdir -p "$tools"
    (cd "$tools" && apt-get download -qq "$package" && dpkg-deb -x "$package"_*.deb "$package" && rm "$package"_*.deb)
done
