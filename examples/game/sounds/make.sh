#!/usr/bin/env bash
# Makes the Ogg files here again from recipes.json, with jq, sox and the `bellcote` command: make.sh [COMMAND]
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
command=${1:-$here/../../../build/bellcote}
work=$(mktemp -d)
trap 'rm -r "$work"' EXIT

for sound in rumble:0.9 fanfare:2.3 lull:6 pad:8 tune:8; do
    name=${sound%:*}
    jq --arg name "$name" --argjson seconds "${sound#*:}" \
        '. + {seconds: $seconds, channels: 1, timeline: [{at: 0, play: $name}]}' "$here/recipes.json" >"$work/scene.json"
    "$command" render "$work/scene.json" -o "$work/sound.wav"
    sox -R -V1 "$work/sound.wav" -C 3 --comment "" "$here/$name.ogg"
done
