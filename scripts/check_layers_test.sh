#!/usr/bin/env bash
# Plants one violation at a time in a small tree, and expects check_layers.js to name it.
set -euo pipefail
check=$(realpath "$(dirname "$0")/check_layers.js")
tree=$(mktemp -d)
trap 'rm -rf "$tree"' EXIT
cd "$tree"
mkdir -p src/{base,dsp,kits,control/{buses,voices,cues}} include cli examples bench build

# Compiles every file of src/ that has no includes, and checks the tree.
check() {
    local file
    for file in src/*/*.c src/*/*/*.c; do
        grep -q -e '#include' -e 'engine->' "$file" && continue
        cc -fPIC -c "$file" -o "build/${file//\//_}.o"
        jq -n --arg file "$file" --arg object "${file//\//_}.o" \
            '{directory: "build", $file, command: "cc -o \($object)"}'
    done | jq -s . >build/compile_commands.json
    node "$check" build >/dev/null
}

expect_refusal() {
    if check 2>faults || ! grep -q "$1" faults; then
        echo "The layer check missed: $1" >&2
        exit 1
    fi
}

# Usage: plant FILE CONTENT FAULT
plant() {
    echo "$2" >"$1"
    expect_refusal "$1: $3"
    rm "$1"
}

echo 'const char *const names[] = {"a"};' >src/base/table.c
echo 'void bell_play(void);' >include/voice.h
echo 'void bell_play(void) {} void bell_voice_end(void) {}' >src/control/voices/voice.c
echo 'void bell_voice_end(void); void cue(void) { bell_voice_end(); }' >src/control/cues/cue.c
echo 'void bell_play(void); void kit(void) { bell_play(); }' >src/kits/kit.c
printf '#include "%s"\n' wire/packet.h control/engine.h control/buses/bus.h >src/control/voices/fine.c
echo 'engine->buses; engine->slots;' >>src/control/voices/fine.c
echo '#include "base/sha256.h"' >cli/fine.c
check

plant src/control/planted.c '#include "render/mixer.h"' 'may not include'
plant src/control/planted.h '#include "../render/mixer.h"' 'may not include'
plant src/control/buses/planted.c '#include "control/voices/voice.h"' 'may not include'
plant src/dsp/planted.c '#include <wire/packet.h>' 'may not include'
plant src/kits/planted.c '#include "control/engine.h"' 'may not include'
plant cli/planted.c '#include "../src/base/memory.h"' 'may not include'
plant cli/planted.c '#include "base/memory.h"' 'may not include'
plant examples/planted.c '#include "base/sha256.h"' 'may not include'
plant bench/planted.cpp '#include "dsp/fft.h"' 'may not include'
plant src/control/buses/planted.c 'engine->slots;' 'may not reach'
plant src/control/buses/planted.c 'void bell_play(void); void f(void) { bell_play(); }' 'may not call'
plant src/kits/planted.c 'void bell_voice_end(void); void f(void) { bell_voice_end(); }' 'may not call'
for variable in 'int planted;' 'const char *planted = "a";' '_Thread_local int planted;' \
    'int next(void) { static int planted = 1; return planted++; }'; do
    plant src/base/planted.c "$variable" '.* is a mutable global'
done
mkdir src/stray src/control/stray
plant src/stray/planted.h '' 'its folder has no place'
plant src/control/stray/planted.h '' 'its folder has no place'

for i in 0 1 2 3 4 5; do
    echo "void f$(((i + 1) % 6))(void); void f$i(void) { f$(((i + 1) % 6))(); }" >"src/dsp/ring_$i.c"
done
expect_refusal '6 files call each other'
