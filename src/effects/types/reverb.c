// The two reverbs: convolution with decaying noise.
#include "base/random.h"
#include "effects/types/response.h"

// The power gain that Web Audio's normalisation gives to each second of noise at 48 kHz.
#define POWER_PER_SECOND (NORMAL_RMS * NORMAL_RMS * 44100 * 44100 / 48000)

// Damping slides a low-pass from the first of these toward the second.
#define BRIGHT_HZ 16000.0
#define DULL_HZ 250.0

// The noise's envelope and low-pass are worked out this often.
enum {
    STEP_FRAMES = 16
};

static uint32_t noise_frames(const effect_design *design) {
    const bell_effect_options *options = design->options;
    return bell_frames_in(
        options->type == BELL_EFFECT_REVERB ? options->decay_seconds : options->length_seconds, design->rate);
}

static uint32_t pre_delay_frames(const effect_design *design) {
    return bell_frames_in(design->options->pre_delay_seconds, design->rate);
}

static uint32_t response_frames(const effect_design *design) {
    return pre_delay_frames(design) + noise_frames(design);
}

// The envelope at `share` of the way through the tail.
static double envelope_at(const bell_effect_options *options, double share) {
    return options->type == BELL_EFFECT_REVERB ? bell_gain_from_db(-60 * share)
                                               : bell_pow(fmax(1 - share, 0), options->exponent);
}

// How far a one-pole low-pass moves toward its input in a frame.
static double openness_at(const effect_design *design, double share) {
    if (design->options->type != BELL_EFFECT_REVERB)
        return 1;
    const double cutoff_hz = BRIGHT_HZ * bell_pow(DULL_HZ / BRIGHT_HZ, design->options->damping * share);
    return 1 - bell_exp(-2 * BELL_PI * cutoff_hz / design->rate);
}

// The level is set before the low-pass, so the bass is as loud at any damping and any rate.
static void write_noise(const effect_design *design, float *tail, uint32_t channel) {
    const uint32_t count = noise_frames(design);
    random_source random = {(uint64_t)design->options->seed * BELL_MAX_CHANNELS + channel};
    double energy = 0, filtered = 0, from = 1;
    for (uint32_t start = 0; start < count; start += STEP_FRAMES) {
        const double to = envelope_at(design->options, (double)(start + STEP_FRAMES) / count);
        const double openness = openness_at(design, (double)start / count);
        for (uint32_t i = 0; i < STEP_FRAMES && start + i < count; i++) {
            const double envelope = from + (to - from) * i / STEP_FRAMES;
            const double noise = bell_random_between(&random, -1, 1);
            filtered += openness * (noise - filtered);
            energy += noise * envelope * noise * envelope;
            tail[start + i] = envelope < BELL_EFFECT_QUIET ? 0 : (float)(filtered * envelope);
        }
        from = to;
    }
    bell_response_scale(tail, count, sqrt(POWER_PER_SECOND * count / design->rate / energy));
}

static bool write_response(const effect_design *design, float *samples) {
    for (uint32_t channel = 0; channel < design->channel_count; channel++)
        write_noise(design, samples + (size_t)channel * response_frames(design) + pre_delay_frames(design),
                    channel);
    return true;
}

static bell_result check_design(const effect_design *design, bell_error *error) {
    return bell_response_check_length(design, response_frames(design), error);
}

static size_t measure(const effect_design *design) {
    return bell_response_bytes(design, design->channel_count, response_frames(design));
}

static bool build(void *state, const effect_design *design) {
    return bell_response_build(state, design, design->channel_count, response_frames(design), write_response,
                               design->options->spread);
}

// Each channel has noise of its own.
static bool widens(const effect_design *design) {
    return design->channel_count > 1;
}

static const effect_parameter reverb_parameters[] = {
    MIX_PARAMETERS(0.3, 1),
    {PARAMETER(DECAY, decay_seconds, "decay", FROM(0.01, 10), .initial = 1.5)},
    {PARAMETER(PRE_DELAY, pre_delay_seconds, "pre_delay", FROM(0, 1), .initial = 0.02),
     .keeps_default_to_itself = true},
    {PARAMETER(DAMPING, damping, "damping", FROM(0, 1), .initial = 0.5)},
    {PARAMETER(SEED, seed, "seed", FROM(0, 1 << 24))},
    SPREAD_PARAMETER,
};

const effect_descriptor bell_reverb_effect = {
    .name = "reverb",
    PARAMETERS(reverb_parameters),
    .check_design = check_design,
    .measure = measure,
    .build = build,
    RUNS_CONVOLVER,
    .tail = response_frames,
    .widens = widens,
};

static const effect_parameter shaped_parameters[] = {
    MIX_PARAMETERS(0.3, 1),
    {PARAMETER(PRE_DELAY, pre_delay_seconds, "pre_delay", FROM(0, 1))},
    {PARAMETER(LENGTH, length_seconds, "length", FROM(0.01, 30), .initial = 2)},
    {PARAMETER(EXPONENT, exponent, "exponent", FROM(0, 100), .initial = 2)},
    {PARAMETER(SEED, seed, "seed", FROM(0, 1 << 24))},
    SPREAD_PARAMETER,
};

const effect_descriptor bell_shaped_reverb_effect = {
    .name = "shaped_reverb",
    PARAMETERS(shaped_parameters),
    .check_design = check_design,
    .measure = measure,
    .build = build,
    RUNS_CONVOLVER,
    .tail = response_frames,
    .widens = widens,
};
