#!/usr/bin/env bash
# Tests how libraries are found, refused and built from source, with libogg, and that the manual has their versions.
set -euo pipefail
cd "$(dirname "$0")/.."
source scripts/steps.sh
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# Configures in a folder, with the arguments after the second for CMake, and looks for a pattern in what that says.
expect() {
    local output
    output=$(cmake -S tests/packages/sources -B "$scratch/$1" --log-level=NOTICE "${@:3}" 2>&1 | tr -s ' \n' ' ') || true
    [[ $output =~ $2 ]] || fail "Case $1 should have said \"$2\", and said: $output"
}

expect installed '^Found: /usr/[^ ]*/libogg\.so' -DBELL_FROM_SOURCE=MISSING
expect cross '^Wanted: libogg-dev' -DBELL_FROM_SOURCE=NONE -DCMAKE_SYSTEM_NAME=Linux
expect misspelt 'must be NONE, MISSING or ALL' -DBELL_FROM_SOURCE=ON

mkdir "$scratch/modules"
printf 'Name: ogg\nDescription: old\nVersion: 1.2.2\nLibs: -logg\n' >"$scratch/modules/ogg.pc"
export PKG_CONFIG_PATH=$scratch/modules
expect old 'Wanted: libogg-dev 1\.3 or later \(the installed one is 1\.2\.2\)'
built='old and built'
expect "$built" "^Building libogg.* Found: $scratch/$built/libraries/lib/libogg\.a" -DBELL_FROM_SOURCE=MISSING \
    -DBELL_DOWNLOADS="$PWD/build/downloads"
quietly cmake --build "$scratch/$built"
"$scratch/$built/main"
expect "$built" '^Found: '
expect "$built" '^Building libogg' -DCMAKE_C_FLAGS=-mtune=generic

mirror=(-DBELL_DEBIAN_MIRROR="file://$scratch/mirror/")
expect offline 'Wanted: .*could not be downloaded.*BELL_DEBIAN_MIRROR' -DBELL_FROM_SOURCE=MISSING "${mirror[@]}"
expect offline 'Error.*Cannot build libogg-dev: its source could not be downloaded' -DBELL_FROM_SOURCE=ALL
archive=$(basename build/downloads/libogg_*.xz)
install -D README.md "$scratch/mirror/pool/main/libo/libogg/$archive"
expect offline 'Error.*is not the pinned source' -DBELL_FROM_SOURCE=MISSING
[[ -z $(ls "$scratch/offline/downloads") ]] || fail "A wrong download was kept."
cp "build/downloads/$archive" "$scratch/mirror/pool/main/libo/libogg"
expect offline '^Building libogg.* Found: '

# Each row of the manual's table gives a library's least version, and then the one that is built.
while read -r least pinned; do
    grep -qF "| $least | $pinned |" docs/reference/building.md || fail "building.md has no row for $least and $pinned."
done < <(sed '/^# The examples/,$d' cmake/sources/recipes.cmake | tr '\n' ' ' |
    grep -oP 'LEAST \S+ PACKAGE \S+ +ARCHIVE \S+' | sed -E 's/LEAST (\S+) .*(_|really)([0-9.]*[0-9])[.+].*/\1 \3/')
grep -qF "BELL_VERSION $(jq .version vcpkg.json)" include/bellcote/base.h || fail "vcpkg.json has another version."
