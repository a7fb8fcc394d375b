#!/usr/bin/env bash
# Holds the public headers to the record in docs/api.txt, and the libraries' symbols to the headers.
# Usage, from the project's root: check_api.sh [--update] FOLDER, which has libbellcote.so and libbellcote.a
set -euo pipefail
export LC_ALL=C
scripts=$(dirname "$0")
record=docs/api.txt

updates=false
[[ ${1:-} != --update ]] || { updates=true && shift; }
if (($# != 1)) || [[ ! -f $1/libbellcote.so || ! -f $1/libbellcote.a ]]; then
    echo "Usage: $0 [--update] FOLDER, which has libbellcote.so and libbellcote.a" >&2
    exit 2
fi
libraries=$1
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# Every header, so that one which bellcote.h forgets is held too.
printf '#include "%s"\n' "$PWD"/include/bellcote/*.h >"$scratch/all.h"

# Compiles standard input after the headers, for a target.
compile() {
    clang --target="$1" -ffreestanding -std=c11 -Iinclude -include "$scratch/all.h" "${@:2}" -x c -
}

facts() {
    jq --raw-output --argjson numbers "$1" --from-file "$scripts/api_facts.jq" "$scratch/tree.json"
}

numbers_for() {
    compile "$1" -S -emit-llvm -o - <"$scratch/numbers.c" | grep '^@numbers' | grep -oE 'i64 -?[0-9]+' | cut -c5- |
        paste -sd,
}

# The version is meant to change, and the other three depend on the compiler.
macros() {
    compile wasm32 -E -dM </dev/null | sed -nE 's/^#define (BELL_[^ ]*) ?/macro \1: /p' |
        sed -E 's/^(macro BELL_(VERSION|API|LINKAGE|PRINTF)[:(][^ ]*) .*/\1 (any)/' | sort
}

symbols() {
    nm --extern-only --defined-only "$@" | awk 'NF == 3 { print $3 }' | sort -u
}

compile x86_64-linux-gnu -fsyntax-only -Xclang -ast-dump=json </dev/null >"$scratch/tree.json"
facts '[]' >"$scratch/numbers.c"
wide=$(numbers_for x86_64-linux-gnu)
narrow=$(numbers_for wasm32)
{
    echo "# The public API, as scripts/check_api.sh writes and holds it. See reference/building.md."
    echo "# A number such as 16/12 is for 64-bit and then for 32-bit pointers."
    readelf --dynamic "$libraries/libbellcote.so" | sed -nE 's/.*\(SONAME\).*\[(.*)\]/library soname: \1/p'
    macros
    # By name, so that moving a declaration changes nothing. Fields and enumerators stay in their order.
    facts "[[$wide], [$narrow]]" | awk '!seen[$0]++ { name = $2; sub(/[.:].*/, "", name); print name "\t" $0 }' |
        sort --stable --key=1,1 | cut -f2
} >"$scratch/record"

sed -nE 's/^(function|variable) ([^:]*):.*/\2/p' "$scratch/record" | sort >"$scratch/declared"
symbols --dynamic "$libraries/libbellcote.so" >"$scratch/exported"
symbols "$libraries/libbellcote.a" >"$scratch/archived"
{
    comm -13 "$scratch/declared" "$scratch/exported" |
        sed 's/$/ is exported, but no public header declares it. Take BELL_API from it./'
    comm -23 "$scratch/declared" "$scratch/exported" |
        sed 's/$/ is declared, but the shared library does not export it. Define it, and declare it with BELL_API./'
    sed "/^bell_/d; s/\$/ is global in the static library, and could clash with a game's name. Start it with bell_./" \
        "$scratch/archived"
} >"$scratch/faults"
if [[ -s $scratch/faults ]]; then
    cat "$scratch/faults" >&2
    exit 1
fi

changes=$(awk -f "$scripts/api_compare.awk" "$record" "$scratch/record")
if $updates; then
    [[ -z $changes ]] || echo "$changes"
    cp "$scratch/record" "$record"
elif [[ $changes ]]; then
    echo "$changes"
    if grep -q '^break' <<<"$changes"; then
        echo "This breaks games that use the recorded API. Put back what was there, and add the new thing beside it."
    else
        echo "This only adds to the API. Once it is fit to keep for ever, run: $0 --update $libraries"
    fi
    exit 1
fi >&2
