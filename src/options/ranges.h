// The ranges and defaults that several options, calls and JSON fields share. A range is its two ends, so it
// serves both in a row, as WITHIN(RATE_RANGE), and as the last arguments of bell_check_range.
#ifndef BELL_OPTIONS_RANGES_H
#define BELL_OPTIONS_RANGES_H

#include "base/names.h"

#include <bellcote/voice.h>

#include <float.h>

#define MEBIBYTE 1048576

#define MIN_RATE 0.001f
#define MAX_RATE 64.0f
#define MAX_CLIP_SECONDS 1e9
#define MIN_DISTANCE 1e-9
#define MAX_FILTER_HZ 96000

#define GAIN_RANGE 0, BELL_MAX_GAIN
#define RATE_RANGE MIN_RATE, MAX_RATE
#define DETUNE_RANGE -9600, 9600
#define PAN_RANGE -1, 1
#define PRIORITY_RANGE INT32_MIN, INT32_MAX

/// A weight, an occlusion or any other share of a whole.
#define UNIT_RANGE 0, 1

/// The length of a fade or a ramp.
#define SECONDS_RANGE 0, BELL_MAX_SECONDS

/// A time within a clip, which may lie past its end.
#define CLIP_TIME_RANGE 0, MAX_CLIP_SECONDS

/// A frame on the audio clock. A double holds each of them exactly.
#define FRAME_RANGE 0, 0x1p53 - 1

/// Each part of a point, a direction or a velocity.
#define COORDINATE_RANGE -BELL_MAX_COORDINATE, BELL_MAX_COORDINATE

#define DISTANCE_RANGE 0, BELL_MAX_COORDINATE

/// A distance or a speed that something is divided by.
#define DIVISOR_RANGE MIN_DISTANCE, BELL_MAX_COORDINATE

/// The sample rate of an engine or a recipe.
#define ENGINE_RATE_RANGE 8000, 192000

#define CLIP_RATE_RANGE BELL_MIN_CLIP_RATE, BELL_MAX_CLIP_RATE
#define CHANNEL_COUNT_RANGE 1, BELL_MAX_CHANNELS
#define VOICE_BUDGET_RANGE 0, BELL_MAX_REAL_VOICES

/// The bytes in a name.
#define NAME_RANGE 1, MAX_NAME_BYTES

/// The longest name of a music channel or a stem. With two of them, "channel/stem" can be a key.
#define MUSIC_NAME_BYTES 127

// All that a type holds.
#define FLOAT_RANGE -FLT_MAX, FLT_MAX
#define UINT32_RANGE 0, UINT32_MAX
#define UINT64_RANGE 0, 0x1p64

#define DEFAULT_EFFECT_MEBIBYTES 256
#define DEFAULT_SAMPLE_RATE 48000
#define DEFAULT_CROSSFADE_SECONDS 1.2f
#define DEFAULT_MAX_FADE_SECONDS 0.08f

#endif
