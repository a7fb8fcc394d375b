#!/bin/sh
# Runs PipeWire as a desktop does, with WirePlumber and pipewire-pulse, on sockets in XDG_RUNTIME_DIR.
# sound_server.c sets the variables that keep all three away from the machine's own.

trap wait TERM
rm -f "$PIPEWIRE_REMOTE" # A server that was killed has left it.
pipewire &
until [ -S "$PIPEWIRE_REMOTE" ]; do sleep 0.01; done
wireplumber &
pipewire -c pipewire-pulse.conf &
wait
