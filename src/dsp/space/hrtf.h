// A head-related transfer function (HRTF), which this code calls a head for short.
//
// The response of each ear in each direction is a weighted sum of a few basis filters, plus a delay between
// the ears. An hrtf_model is the compact, stored form, and an `hrtf` is that prepared for one sample rate.
#ifndef BELL_DSP_SPACE_HRTF_H
#define BELL_DSP_SPACE_HRTF_H

#include "dsp/kernels/binaural.h"
#include "dsp/space/hrtf_grid.h"

/// The sample rate of a model's filters, in Hz.
#define BELL_HRTF_MODEL_RATE 48000

/// The length of a model's filters.
#define BELL_HRTF_MODEL_TAPS 48

/// The stored value of a weight of 1.
#define BELL_HRTF_WEIGHT_ONE 512

/// The stored value of a tap of 1.
#define BELL_HRTF_TAP_ONE 8192

/// The longest delay between the ears. A human head's is about 700.
#define BELL_HRTF_MAX_DELAY_MICROSECONDS 1000

/// A fractional delay is tabulated at this many steps in a frame.
#define BELL_DELAY_PHASES 32

/// What one direction sounds like.
typedef struct hrtf_node {
    int16_t weights[2 * BELL_HRTF_FILTERS]; ///< The left ear's, then the right's.
    int16_t delay_microseconds;             ///< How much later the left ear hears than the right.
} hrtf_node;

/// A head, at no particular output rate.
typedef struct hrtf_model {
    /// The first basis filter passes its input unchanged, and is not stored.
    int16_t filters[BELL_HRTF_FILTERS - 1][BELL_HRTF_MODEL_TAPS];
    hrtf_node nodes[BELL_HRTF_NODES];
} hrtf_model;

/// A head, ready to render at one rate. Read-only once built, and free of pointers.
typedef struct hrtf {
    /// Each is `tap_count` long, last tap first.
    _Alignas(64) float filters[BELL_HRTF_FILTERS - 1][BELL_MAX_FILTER_TAPS];
    /// Row p delays by p / BELL_DELAY_PHASES of a frame more than row 0. Last tap first.
    float delay_taps[BELL_DELAY_PHASES + 1][BELL_DELAY_TAPS];
    float frames_per_microsecond;
    uint32_t tap_count;
    /// The delay that the filters have in common.
    uint32_t lead_frames;
    /// How far into the past a voice's delay may reach.
    uint32_t history_frames;
    hrtf_node nodes[BELL_HRTF_NODES];
} hrtf;

/// In place of a model: the KEMAR dummy head, measured by Bill Gardner and Keith Martin at the MIT Media Lab.
#define BELL_HRTF_BUILT_IN NULL

/// Prepares `model` for a `rate` from 8000 to 192000 Hz.
void bell_hrtf_init(hrtf *head, const hrtf_model *model, uint32_t rate);

#endif
