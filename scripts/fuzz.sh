#!/usr/bin/env bash
# Builds fuzz targets and runs them, one to a core: scripts/fuzz.sh [-LIBFUZZER_FLAG...] [TARGET...]
# What a run learns stays in $FUZZ_CORPUS, by default build/fuzz/corpus. An input that fails is saved in build/fuzz.
set -euo pipefail
cd "$(dirname "$0")/.."
jobs=${JOBS:-$(getconf _NPROCESSORS_ONLN)}

flags=() targets=()
for argument; do
    if [[ $argument == -* ]]; then flags+=("$argument"); else targets+=("$argument"); fi
done
((${#targets[@]})) || mapfile -t targets < <(basename -s _fuzz.c tests/fuzz/*_fuzz.c)

seeds_of() {
    case $1 in
    wav | aiff | mp3) echo tests/data/audio-files/{"$1",tiny} ;;
    ogg) echo tests/data/audio-files/{vorbis,opus,flac} ;;
    tags) echo tests/data/audio-files/mp3 tests/fuzz/seeds/tags ;;
    capture) echo tests/data/capture tests/fuzz/seeds/capture ;;
    sofa) echo tests/data/sofa ;;
    pack) echo tests/data/pack-version-{1,2} ;;
    *) [[ ! -d tests/fuzz/seeds/$1 ]] || echo "tests/fuzz/seeds/$1" ;;
    esac
}

CC=clang CXX=clang++ cmake -S . -B build/fuzz --log-level=WARNING -DBELL_BUILD_FUZZERS=ON -DCMAKE_BUILD_TYPE=None \
    -DCMAKE_C_FLAGS="-O1 -g1 -fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer"
cmake --build build/fuzz --parallel "$jobs" --target "${targets[@]/%/_fuzz}" >build/fuzz/build.log ||
    { tail -n 40 build/fuzz/build.log >&2 && exit 1; }

# Its output is held back until it ends, so that it is not mixed with another's.
run_target() {
    local seeds corpus=${FUZZ_CORPUS:-build/fuzz/corpus}/$1 log=build/fuzz/$1.log status=0
    read -ra seeds <<<"$(seeds_of "$1")"
    mkdir -p "$corpus"
    echo "-- $1" >"$log"
    "build/fuzz/$1_fuzz" -max_len=12288 -timeout=60 -print_final_stats=1 -artifact_prefix="build/fuzz/$1-" \
        "${@:2}" "$corpus" "${seeds[@]}" >>"$log" 2>&1 || status=1
    cat "$log"
    return $status
}

export -f seeds_of run_target
printf '%s\n' "${targets[@]}" | xargs -P "$jobs" -I TARGET bash -c 'run_target "$@"' - TARGET "${flags[@]}"
