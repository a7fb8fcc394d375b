// Responses: a clip brought to the mixer's rate and level, or decaying noise.
#include "effects/types/convolution.h"

#include "base/error.h"
#include "base/memory.h"
#include "base/random.h"
#include "dsp/convolver.h"
#include "effects/descriptor.h"

// Web Audio's normalisation: the RMS that a response gets at 44.1 kHz, and the least that it counts as
// having.
#define NORMAL_RMS 0.00125
#define LEAST_RMS 0.000125

// The power gain that this normalisation gives to each second of noise at 48 kHz.
#define POWER_PER_SECOND (NORMAL_RMS * NORMAL_RMS * 44100 * 44100 / 48000)

// Damping slides a low-pass from the first of these toward the second.
#define BRIGHT_HZ 16000.0
#define DULL_HZ 250.0

// The noise's envelope and low-pass are worked out this often.
enum {
    STEP_FRAMES = 16
};

static uint32_t tail_frames(const effect_design *design) {
    const bell_effect_options *options = design->options;
    return bell_frames_in(
        options->type == BELL_EFFECT_REVERB ? options->decay_seconds : options->length_seconds, design->rate);
}

static uint32_t pre_delay_frames(const effect_design *design) {
    return bell_frames_in(design->options->pre_delay_seconds, design->rate);
}

static bool is_clip(const effect_design *design) {
    return design->options->type == BELL_EFFECT_CONVOLUTION;
}

uint64_t bell_response_frames(const effect_design *design) {
    const effect_response *clip = &design->response;
    if (is_clip(design))
        return ((uint64_t)clip->frame_count * design->rate + clip->rate - 1) / clip->rate;
    const bool is_reverb = bell_effect_type_has(design->options->type, BELL_PARAMETER_PRE_DELAY);
    return is_reverb ? pre_delay_frames(design) + tail_frames(design) : 0;
}

uint32_t bell_response_channel_count(const effect_design *design) {
    return is_clip(design) ? bell_min32(design->response.channel_count, design->channel_count)
                           : design->channel_count;
}

static uint64_t step_for(const effect_design *design) {
    return ((uint64_t)design->response.rate * BELL_UNIT_STEP + design->rate / 2) / design->rate;
}

bell_result bell_response_check(const effect_design *design, bell_error *error) {
    if (is_clip(design) && design->response.frame_count == 0)
        return BELL_FAIL(error, BELL_ERROR_ARGUMENT, NULL, "the response is empty");
    if (is_clip(design) && step_for(design) > BELL_MAX_STEP)
        return BELL_FAIL(error, BELL_ERROR_LIMIT, "Convert the response to a lower rate.",
                         "the response's rate of %u Hz is too far above the mixer's %u Hz",
                         design->response.rate, design->rate);
    if (bell_response_frames(design) > BELL_MAX_RESPONSE_FRAMES)
        return BELL_FAIL(error, BELL_ERROR_LIMIT, "Shorten the response.",
                         "the response lasts %.1f s, but the most at %u Hz is %.1f s",
                         (double)bell_response_frames(design) / design->rate, design->rate,
                         (double)BELL_MAX_RESPONSE_FRAMES / design->rate);
    return BELL_OK;
}

static void scale(float *samples, size_t count, double gain) {
    for (size_t i = 0; i < count; i++)
        samples[i] = (float)(samples[i] * gain);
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
    const uint32_t count = tail_frames(design);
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
    scale(tail, count, sqrt(POWER_PER_SECOND * count / design->rate / energy));
}

// Keeps the filter's gain as it is at the clip's own rate: more frames each count for less.
static double clip_gain(const effect_design *design) {
    const effect_response *clip = &design->response;
    if (!design->options->normalize)
        return (double)clip->rate / design->rate;
    const size_t count = (size_t)clip->frame_count * clip->channel_count;
    double energy = 0;
    for (size_t i = 0; i < count; i++)
        energy += (double)clip->samples[i] * clip->samples[i];
    return NORMAL_RMS / fmax(sqrt(energy / (double)count), LEAST_RMS) * 44100 / design->rate;
}

static bool resample_clip(const effect_design *design, float *samples) {
    const effect_response *clip = &design->response;
    const uint32_t frame_count = (uint32_t)bell_response_frames(design);
    const resampling how = bell_resampling_for(BELL_RESAMPLER_SINC, step_for(design));
    void *bank_memory = bell_allocate(design->allocator, bell_sinc_bank_bytes());
    float *padded = bell_allocate_zeroed(design->allocator,
                                         (size_t)clip->frame_count + 2 * BELL_MAX_REACH + 2, sizeof(float));
    const sinc_bank *bank = bank_memory && padded ? bell_sinc_bank_init(bank_memory) : NULL;
    for (size_t channel = 0; bank && channel < bell_response_channel_count(design); channel++) {
        float *source = padded + BELL_MAX_REACH;
        memcpy(source, clip->samples + channel * clip->frame_count, clip->frame_count * sizeof(float));
        for (uint32_t start = 0; start < frame_count; start += BELL_BLOCK_FRAMES) {
            const uint64_t position = start * how.step;
            bell_resample(design->kernels, bank, &how, samples + channel * frame_count + start,
                          source + (position >> 32), (uint32_t)position,
                          bell_min32(BELL_BLOCK_FRAMES, frame_count - start));
        }
    }
    bell_free(design->allocator, padded);
    bell_free(design->allocator, bank_memory);
    return bank != NULL;
}

bool bell_response_write(const effect_design *design, float *samples) {
    const size_t frame_count = (size_t)bell_response_frames(design);
    const uint32_t channel_count = bell_response_channel_count(design);
    if (!is_clip(design)) {
        for (uint32_t channel = 0; channel < channel_count; channel++)
            write_noise(design, samples + channel * frame_count + pre_delay_frames(design), channel);
        return true;
    }
    if (design->response.rate == design->rate)
        memcpy(samples, design->response.samples, channel_count * frame_count * sizeof(float));
    else if (!resample_clip(design, samples))
        return false;
    scale(samples, channel_count * frame_count, clip_gain(design));
    return true;
}
