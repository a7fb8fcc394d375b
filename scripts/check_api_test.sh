#!/usr/bin/env bash
# Plants one change at a time in a small library, and expects check_api.sh to name it and to judge it rightly.
set -euo pipefail
check=$(realpath "$(dirname "$0")/check_api.sh")
tree=$(mktemp -d)
trap 'rm -rf "$tree"' EXIT
cd "$tree"
mkdir -p include/bellcote docs

header='#include <stdint.h>
#define BELL_API __attribute__((visibility("default")))
#define BELL_VERSION "1.0.0"
#define BELL_LIMIT 8
typedef enum bell_kind { BELL_FIRST, BELL_LAST } bell_kind;
typedef void bell_handler(int code);
typedef struct bell_point { float x; float y; } bell_point;
typedef struct bell_options { uint32_t size; float gain; const char *name; } bell_options;
typedef struct bell_spare { uint32_t size; uint32_t reserved; } bell_spare;
typedef struct bell_inner { uint32_t size; float depth; } bell_inner;
typedef struct bell_outer { uint32_t size; bell_inner inner; } bell_outer;
static const bell_point bell_origin = {0, 7};
BELL_API int bell_fade(float level, float seconds);
BELL_API int bell_stop(void);'
source='#include <bellcote/api.h>
int bell_fade(float level, float seconds) { return level > seconds; }
int bell_stop(void) { return 0; }
int bell_private(void) { return 1; }'

# Builds the library after some edits by sed, of both the header and the source.
build() {
    sed "$1" <<<"$header" >include/bellcote/api.h
    sed "$1" <<<"$source" | cc -fPIC -fvisibility=hidden -Iinclude -c -x c - -o library.o
    cc -shared -Wl,-soname,"${soname:-libbellcote.so.0}" library.o -o libbellcote.so
    ar rcs libbellcote.a library.o
}

# expect EDITS PATTERN...
expect() {
    build "$1"
    local pattern
    if "$check" . 2>faults; then
        echo "The API check missed $1" >&2
        exit 1
    fi
    for pattern in "${@:2}"; do
        grep -q "$pattern" faults || { echo "After $1, the API check did not say $pattern" && cat faults && exit 1; } >&2
    done
}
expect_break() { expect "$1" "^break: .*$2" "This breaks games"; }
expect_addition() { expect "$1" "^addition: .*$2" "only adds.*--update"; }

build ''
touch docs/api.txt
"$check" --update . 2>/dev/null
grep -qx 'field bell_options.name: const char \*, 8/4 bytes at 8' docs/api.txt
build 's/1.0.0/1.1.0/'
"$check" .

expect_break '/bell_stop/d' 'bell_stop is gone'
expect_break 's/float seconds/double seconds/' bell_fade
expect_break 's/float level, float seconds/float seconds, float level/' bell_fade
expect_break 's/BELL_LIMIT 8/BELL_LIMIT 9/' BELL_LIMIT
expect_break 's/BELL_FIRST,/BELL_FIRST, BELL_MIDDLE,/' BELL_LAST
expect_break 's/{0, 7}/{0, 6}/' bell_origin
expect_break 's/int code/long code/' bell_handler
expect_break 's/float x; float y;/float y; float x;/' bell_point.x
expect_break 's/float y;/float y; float z;/' bell_point.z
expect_break 's/float gain;/int gain;/' bell_options.gain
expect_break 's/float gain;/float gain; float pan;/' bell_options.pan
expect_break 's/float depth;/float depth; float width;/' bell_outer.inner
soname=libbellcote.so.1 expect_break '' soname

expect_addition 's/BELL_LAST/BELL_LAST, BELL_LATER/' BELL_LATER
expect_addition 's/seconds/fade_seconds/g' bell_fade
expect_addition 's/\*name;/*name; const char *path;/' bell_options.path
expect_addition 's/uint32_t reserved/float tilt/' bell_spare.tilt
expect_addition '/bell_stop/{p;s/bell_stop/bell_pause/}' bell_pause
"$check" --update . 2>/dev/null
"$check" .

expect 's/^int bell_private/BELL_API &/' 'bell_private is exported'
expect '/^int bell_stop/d' 'bell_stop is declared'
expect 's/^BELL_API int bell_stop/int bell_stop/' 'bell_stop is declared'
expect 's/bell_private/helper/' 'helper is global'
