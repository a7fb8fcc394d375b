#!/usr/bin/env bash
# Plants one violation at a time in a small tree, and expects check_layers.sh to name it.
set -euo pipefail
check=$(realpath "$(dirname "$0")/check_layers.sh")
tree=$(mktemp -d)
trap 'rm -rf "$tree"' EXIT
cd "$tree"
mkdir -p src/{base,dsp,wire,render,asset,control,host,kits} include cli examples bench

compile() {
    echo "$1" | cc -fPIC -c -x c - -o library.o
}

expect_refusal() {
    if "$check" library.o 2>faults || ! grep -q "$1" faults; then
        echo "The layer check missed $1" >&2
        exit 1
    fi
}

plant_include() {
    echo "#include $2" >"$1"
    expect_refusal "$1"
    rm "$1"
}

compile 'const char *const names[] = {"a"};'
echo '#include "wire/packet.h"' >src/control/fine.c
"$check" library.o

plant_include src/control/planted.c '"render/mixer.h"'
plant_include src/control/planted.h '"../render/mixer.h"'
plant_include src/dsp/planted.c '<wire/packet.h>'
plant_include src/kits/planted.c '"base/memory.h"'
plant_include cli/planted.c '"../src/base/memory.h"'
plant_include bench/planted.cpp '"dsp/fft.h"'
for variable in 'int planted;' 'const char *planted = "a";' '_Thread_local int planted;' \
    'int next(void) { static int planted = 1; return planted++; }'; do
    compile "$variable"
    expect_refusal planted
done
mkdir src/stray
expect_refusal src/stray
