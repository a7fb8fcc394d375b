#!/usr/bin/env bash
# Runs a Windows test under Wine, which plays into a private PulseAudio server. A Windows program cannot wait for a
# Linux one, so the test asks: a line of its output that starts with @ is a request, and is answered on its input.
# Usage: with_sound_server.sh COMMAND...
set -euo pipefail
: "${WINEPREFIX:?The tests change the default device in Wine, so give them a prefix of their own.}"

folder=$(mktemp -d)
server='' recorder=''
# Without that server Wine tries ALSA, which has no devices if its settings are empty.
export PULSE_SERVER=unix:$folder/socket PULSE_COOKIE=$folder/cookie ALSA_CONFIG_PATH=/dev/null LC_ALL=C.UTF-8
unset PULSE_SINK PULSE_SOURCE

# Waits for at most 20 s until a command succeeds.
await() {
    for _ in {1..1000}; do
        "$@" &>/dev/null && return
        sleep 0.02
    done
    echo "Gave up on: $*" >&2
    return 1
}

end() {
    [[ $1 ]] || return 0
    kill "$1" 2>/dev/null || true
    wait "$1" || true
}

# A null sink that may rewind stalls each new stream for two seconds.
start_server() {
    local sink="module-null-sink format=float32le norewinds=1 sink_name"
    HOME=$folder XDG_RUNTIME_DIR=$folder XDG_CONFIG_HOME=$folder DBUS_SESSION_BUS_ADDRESS=disabled: \
        timeout 300 pulseaudio -n --daemonize=no --exit-idle-time=-1 --use-pid-file=no --disable-shm=yes \
        --realtime=no --high-priority=no \
        -L "$sink=speakers rate=48000 channels=2 sink_properties=device.description=Speakers" \
        -L "$sink=headset rate=16000 channels=1 sink_properties=device.description=Наушники耳機🎧" \
        -L "$sink=cinema rate=44100 channels=6 sink_properties=device.description=Cinema \
            channel_map=front-left,front-right,front-center,lfe,rear-left,rear-right" \
        -L "$sink=room rate=44100 channels=1" -L "module-sine sink=room frequency=1000" \
        -L "module-remap-source source_name=microphone master=room.monitor source_properties=device.description=マイク" \
        -L "module-native-protocol-unix auth-anonymous=1 socket=$folder/socket" &>"$folder/log" </dev/null &
    server=$!
    await pactl set-default-sink speakers || { cat "$folder/log" >&2 && return 1; }
    pactl set-default-source microphone
}

# In the sink's own order of channels, at 48 kHz.
record() {
    end "$recorder"
    rm -f "$folder/recording"
    timeout 300 parec -d "$1.monitor" --raw --format=float32le --rate=48000 --fix-channels --latency-msec=50 \
        "$folder/recording" </dev/null &
    recorder=$!
    await test -s "$folder/recording"
}

answer() {
    case $1 in
    @start) start_server && echo started ;;
    @stop) end "$recorder" && end "$server" && recorder='' server='' && echo stopped ;;
    @record) record "$2" && echo "Z:$folder/recording" ;;
    @streams) pactl list short sink-inputs | wc -l ;;
    *) return 1 ;;
    esac
}

trap 'end "$recorder"; end "$server"; rm -rf "$folder"' EXIT
mkfifo "$folder/answers" "$folder/output"
timeout 280 "$@" <"$folder/answers" >"$folder/output" &
test=$!
exec 3>"$folder/answers"
while IFS= read -r line; do
    if [[ $line == @* ]]; then
        read -ra words <<<"${line%$'\r'}"
        answer "${words[@]}" >&3 || echo failed >&3
    else
        echo "$line"
    fi
done <"$folder/output"
wait "$test"
