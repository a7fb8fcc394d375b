// Taps: the waveform, spectrum, level and loudness of a voice or a bus.
//
// A tap starts to listen with the next update. Reads give the sound up to the last update, fill the caller's
// memory and allocate nothing. A paused voice reads as silence.
#ifndef BELLCOTE_TAP_H
#define BELLCOTE_TAP_H

#include <bellcote/base.h>

/// The most taps in an engine.
#define BELL_MAX_TAPS 1024

/// The most bands of a tap.
#define BELL_MAX_BANDS 1024

/// As a tap's channel: all of them. The waveform and the spectrum are then of a mix down to mono.
#define BELL_ALL_CHANNELS (-1)

/// A listening point. It goes with its bus or voice.
typedef struct bell_tap {
    uint64_t id;
} bell_tap;

/// Where a tap listens.
typedef enum bell_tap_point {
    /// On a bus: what it passes on, after its mute and volume. On a voice: after its gain, before its
    /// panning.
    BELL_TAP_AFTER_EFFECTS = 0,
    /// On a bus: its input, after the trim. On a voice: the clip, at the rate that it plays.
    BELL_TAP_BEFORE_EFFECTS = 1,
} bell_tap_point;

typedef struct bell_tap_options {
    uint32_t size;
    bell_tap_point point;       ///< Default BELL_TAP_AFTER_EFFECTS.
    int32_t channel;            ///< The one to listen to, from 0. Default BELL_ALL_CHANNELS.
    uint32_t window_frames;     ///< A power of two from 32 to 32768. Default 2048.
    float smoothing;            ///< How much of the last spectrum each new one keeps, 0 to 1. Default 0.8.
    bell_bool measure_loudness; ///< To EBU R 128, on the audio thread. Default false.
    uint32_t band_count;        ///< 1 to BELL_MAX_BANDS, of equal width in octaves. Default 32.
    float low_hz, high_hz;      ///< The bands' outer edges. Default 20 and 20000.
    float floor_db, ceiling_db; ///< Where a band reads 0 and 1. A full-scale sine is 0 dB. Default -70 and 0.
    float attack_seconds;       ///< The time constant of a band's rise. Default 0.02.
    float release_seconds;      ///< The time constant of a band's fall. Default 0.25.
} bell_tap_options;

/// Loudness is minus infinity in silence, and unless the tap measures it.
typedef struct bell_levels {
    uint32_t size;
    float rms;             ///< Over the window and the channels. A full-scale sine is 0.707.
    float peak;            ///< The largest sample of any channel in the window.
    float max_peak;        ///< The largest since the start.
    float momentary_lufs;  ///< Over the last 0.4 s.
    float short_term_lufs; ///< Over the last 3 s.
    float integrated_lufs; ///< Gated, since the start.
    float range_lu;        ///< Between the soft and the loud passages since the start.
} bell_levels;

/// Fills `size` bytes of options with the defaults. Call it through bell_tap_defaults.
BELL_API void bell_tap_options_init(bell_tap_options *options, size_t size);

/// The default options.
static inline bell_tap_options bell_tap_defaults(void) {
    bell_tap_options options;
    bell_tap_options_init(&options, sizeof options);
    return options;
}

/// Adds a tap to a bus. Voices that reach it count as heard, even if they reach no speaker.
BELL_API bell_result bell_bus_add_tap(bell_engine *engine, bell_bus bus, const bell_tap_options *options,
                                      bell_tap *tap);

/// Adds a tap to a voice, which then counts as heard however far away it is.
BELL_API bell_result bell_voice_add_tap(bell_engine *engine, bell_voice voice,
                                        const bell_tap_options *options, bell_tap *tap);

/// Changes a tap's settings. A new point, channel, window or `measure_loudness` starts it again from
/// silence.
BELL_API bell_result bell_tap_set_options(bell_engine *engine, bell_tap tap, const bell_tap_options *options);

/// The present settings. Set `options->size` first.
BELL_API bell_result bell_tap_get_options(bell_engine *engine, bell_tap tap, bell_tap_options *options);

/// Starts a tap again from silence, with its loudness and largest peak.
BELL_API bell_result bell_tap_reset(bell_engine *engine, bell_tap tap);

/// Removes a tap.
BELL_API bell_result bell_tap_remove(bell_engine *engine, bell_tap tap);

/// Writes the newest `count` samples, oldest first. `count` is at most the window.
BELL_API bell_result bell_tap_read_waveform(bell_engine *engine, bell_tap tap, float *samples, size_t count);

/// Writes the spectrum in dB. `count` must be half the window, and bin i is at i * rate / window Hz. Silence
/// is minus infinity, and a full-scale sine is -13.56 dB. Smoothing takes a step with each read of new sound.
BELL_API bell_result bell_tap_read_spectrum(bell_engine *engine, bell_tap tap, float *bins_db, size_t count);

/// Writes each band's level, from 0 to 1, lowest first. `count` must be the tap's `band_count`.
BELL_API bell_result bell_tap_read_bands(bell_engine *engine, bell_tap tap, float *levels, size_t count);

/// Fills `levels`, whose size the caller has set.
BELL_API bell_result bell_tap_read_levels(bell_engine *engine, bell_tap tap, bell_levels *levels);

#endif
