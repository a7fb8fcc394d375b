#!/usr/bin/env bash
# Builds fuzz targets and runs each in turn: scripts/fuzz.sh [-LIBFUZZER_FLAG...] [TARGET...]
# What a run learns stays in $FUZZ_CORPUS, by default build/fuzz/corpus. An input that fails is saved in build/fuzz.
set -euo pipefail
cd "$(dirname "$0")/.."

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
    pack) echo tests/data/pack-version-1 ;;
    *) [[ ! -d tests/fuzz/seeds/$1 ]] || echo "tests/fuzz/seeds/$1" ;;
    esac
}

CC=clang CXX=clang++ cmake -S . -B build/fuzz --log-level=WARNING -DBELL_BUILD_FUZZERS=ON -DCMAKE_BUILD_TYPE=None \
    -DCMAKE_C_FLAGS="-O1 -g1 -fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer"
cmake --build build/fuzz --parallel "$(getconf _NPROCESSORS_ONLN)" --target "${targets[@]/%/_fuzz}" >/dev/null

for target in "${targets[@]}"; do
    echo "-- $target"
    read -ra seeds <<<"$(seeds_of "$target")"
    corpus=${FUZZ_CORPUS:-build/fuzz/corpus}/$target
    mkdir -p "$corpus"
    "build/fuzz/${target}_fuzz" -max_len=12288 -timeout=60 -print_final_stats=1 -artifact_prefix="build/fuzz/$target-" \
        "${flags[@]}" "$corpus" "${seeds[@]}"
done
