#!/usr/bin/env bash
# Runs a test program once for each sound system that sound_server.h names. They mostly wait, so they run side by side.
# Usage: each_system.sh PROGRAM SYSTEM...
set -u

logs=$(mktemp -d)
trap 'rm -r "$logs"' EXIT
for system in "${@:2}"; do
    { SOUND_SYSTEM=$system "$1" || touch "$logs/failed"; } >"$logs/$system" 2>&1 &
done
wait
for system in "${@:2}"; do
    echo "== $system"
    cat "$logs/$system"
done
[[ ! -e $logs/failed ]]
