#!/bin/sh
# Makes files long enough that a decoder must search them to seek. They hold seeded noise. Needs ffmpeg.
set -eu
cd "$(dirname "$0")"

# Takes a rate, a length in seconds, and then ffmpeg's options and output.
encode() {
    source="anoisesrc=color=pink:seed=1:r=$1:d=$2,tremolo=f=3:d=1"
    shift 2
    ffmpeg -v error -y -f lavfi -i "$source" -fflags +bitexact "$@"
}

encode 44100 30 -c:a libvorbis -q:a 4 vorbis.ogg
encode 48000 20 -c:a libopus -b:a 96k music.opus
encode 48000 4 -c:a libopus -b:a 10k -application voip speech.opus
encode 22050 10 -sample_fmt s16 bare.flac
encode 22050 8 -sample_fmt s16 -frame_size 1000 -page_duration 200000 -c:a flac flac.oga
encode 44100 20 -ac 2 -c:a libmp3lame -q:a 5 -metadata LOOPSTART=0:01.5 -metadata LOOPEND=88200 vbr.mp3
encode 24000 20 -ac 2 -c:a libmp3lame -b:a 8k thin.mp3
# Bursts make frames lean hard on the bit reservoir.
encode 22050 8 -af 'volume=lt(mod(t\,0.11)\,0.04):eval=frame' -c:a libmp3lame -b:a 32k mono.mp3
encode 22050 0.3 -af 'pan=stereo|c0=c0|c1=-0.5*c0' -c:a libmp3lame -b:a 48k stereo.mp3
# WebM keeps time in milliseconds, so the granules of a file remuxed from it stray from its packets.
encode 44100 12 -c:a libvorbis -q:a 4 -f webm - | ffmpeg -v error -y -i - -c copy -fflags +bitexact remuxed.ogg
