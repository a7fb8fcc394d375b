#!/usr/bin/env bash
# Checks that each folder includes only what it may use, and that the library has no mutable global state.
# Usage, from the project's root: check_layers.sh LIBRARY
set -euo pipefail
library=${1:?give the path of libbellcote.a}

# The folders of src/ whose headers a folder may include. All may include the public ones.
declare -A may_use=(
    [src/base]="base"
    [src/dsp]="base dsp"
    [src/wire]="base wire"
    [src/render]="base dsp wire render"
    [src/asset]="base dsp wire asset"
    [src/control]="base dsp wire asset control"
    [src/host]="base dsp wire asset control render host"
    [src/kits]="kits"
    [include]=""
    [cli]=""
    [examples]=""
    [bench]=""
)

# Prints the includes that reach a folder of src/ which is not allowed, or that climb with "..".
wrong_includes() {
    local folder=$1 forbidden='[^">]*\.\.|src' layer
    for layer in src/*/; do
        layer=$(basename "$layer")
        [[ " ${may_use[$folder]} " == *" $layer "* ]] || forbidden+="|$layer"
    done
    grep -rnE --include='*.[ch]' --include='*.cpp' "^\s*#\s*include\s*[\"<]($forbidden)/" "$folder" |
        sed "s|\$|: $folder may not use this|" || true
}

# Tables of constant pointers lie in .data.rel.ro, which is read-only once the program is loaded.
mutable_globals() {
    nm --format=sysv --print-file-name "$library" |
        awk -F' *[|] *' '$7 ~ /^(\.t?(data|bss)|\*COM\*)/ && $7 !~ /^\.data\.rel\.ro/ { print $1 ": a mutable global" }'
}

faults=$(
    for folder in src/*/ include/ cli/ examples/ bench/; do
        folder=${folder%/}
        if [[ -v may_use[$folder] ]]; then
            wrong_includes "$folder"
        else
            echo "$folder: not a known layer"
        fi
    done
    mutable_globals
)
if [[ $faults ]]; then
    echo "$faults" >&2
    exit 1
fi
