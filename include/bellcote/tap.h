// Taps: meters that give the waveform, spectrum, level and loudness of a voice or a bus.
//
// A tap starts to listen with the next update, and ends with its voice or bus. Reads give the sound up to the
// last update, fill the caller's memory and allocate nothing. If the game stalls, the next read still gives
// the newest samples with no gap, and loudness and the largest peak include all that was mixed meanwhile.
//
// A voice that reaches a tap is mixed even if no speaker gets it, as long as it is within the voice budget. A
// paused or virtual voice reads as silence, and so does a block with NaN or infinity in it.
//
// Threads: call these on the game's thread.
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
    /// On a bus: what it passes on, after its mute and volume. On a voice: after its effects and gain, before
    /// distance and panning.
    BELL_TAP_AFTER_EFFECTS = 0,
    /// On a bus: its input, after the trim. On a voice: the clip, at the rate that it plays.
    BELL_TAP_BEFORE_EFFECTS = 1,
} bell_tap_point;

/// Where a tap listens, and how it analyses what it hears.
typedef struct bell_tap_options {
    uint32_t size;
    bell_tap_point point;   ///< Before or after the effects.
    int32_t channel;        ///< The one to listen to, counted from 0, or BELL_ALL_CHANNELS.
    uint32_t window_frames; ///< How many of the newest frames it analyses: a power of two.
    /// How much of the last spectrum each new one keeps. It is applied once for each read of the spectrum or
    /// the bands, unless no sound has come since the last read.
    float smoothing;
    /// Runs an EBU R 128 meter on the audio thread. A voice is measured as if it played direct to the output,
    /// so on a stereo output a mono clip reads 3 LU above its file. To measure it as one channel, set
    /// `channel` to 0.
    bell_bool measure_loudness;
    uint32_t band_count;        ///< How many bands, of equal width in octaves.
    float low_hz, high_hz;      ///< The bands' outer edges.
    float floor_db, ceiling_db; ///< Where a band reads 0 and 1. A full-scale sine is 0 dB.
    float attack_seconds;       ///< The time constant of a band's rise, on the audio clock.
    float release_seconds;      ///< The time constant of a band's fall.
} bell_tap_options;

/// A tap's level and loudness. Loudness is minus infinity in silence, and unless the tap measures it.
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

/// Changes a tap's settings. The smoothing and the bands change while it runs. A new point, channel, window
/// or `measure_loudness` starts it again from silence.
BELL_API bell_result bell_tap_set_options(bell_engine *engine, bell_tap tap, const bell_tap_options *options);

/// The present settings. Set `options->size` first.
BELL_API bell_result bell_tap_get_options(bell_engine *engine, bell_tap tap, bell_tap_options *options);

/// Starts a tap again from silence, with its loudness and largest peak.
BELL_API bell_result bell_tap_reset(bell_engine *engine, bell_tap tap);

/// Removes a tap.
BELL_API bell_result bell_tap_remove(bell_engine *engine, bell_tap tap);

/// Writes the newest `count` samples, mixed to mono, oldest first. `count` is at most the window.
BELL_API bell_result bell_tap_read_waveform(bell_engine *engine, bell_tap tap, float *samples, size_t count);

/// Writes the spectrum in dB, as Web Audio's analyser does, with a Blackman window. `count` must be half the
/// window, and bin i is at i * rate / window Hz. Silence is minus infinity, and a full-scale sine is -13.56
/// dB.
BELL_API bell_result bell_tap_read_spectrum(bell_engine *engine, bell_tap tap, float *bins_db, size_t count);

/// Writes each band's level, from 0 to 1, lowest first. `count` must be the tap's `band_count`.
BELL_API bell_result bell_tap_read_bands(bell_engine *engine, bell_tap tap, float *levels, size_t count);

/// Fills `levels`, whose size the caller has set.
BELL_API bell_result bell_tap_read_levels(bell_engine *engine, bell_tap tap, bell_levels *levels);

#endif
