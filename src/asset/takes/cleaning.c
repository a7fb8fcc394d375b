// Prepares a recording to be a take: mixes it to mono, trims silence from its ends, and normalizes its
// loudness.
#include "base/maths.h"
#include "dsp/space/speakers.h"

#include <bellcote/take.h>

#include <math.h>

// The share of the peak below which the ends count as silence.
#define SILENCE 0.01
#define LEAD_SECONDS 0.002
#define FADE_SECONDS 0.01
#define TARGET_RMS 0.16
#define MAX_PEAK 0.95f

// Leaves the mix in the first channel, and returns its peak.
static float mix_to_mono(const bell_clip_draft *draft) {
    float gains[BELL_MAX_CHANNELS], peak = 0;
    bell_matrix_direct(gains, (speaker_layout){draft->channel_count, draft->speaker_mask}, 1);
    for (uint32_t frame = draft->first_frame; frame < draft->first_frame + draft->frame_count; frame++) {
        double sum = 0;
        for (uint32_t channel = 0; channel < draft->channel_count; channel++)
            sum += (double)gains[channel] * draft->channels[channel][frame];
        draft->channels[0][frame] = (float)sum;
        peak = bell_maxf(peak, fabsf(draft->channels[0][frame]));
    }
    return peak;
}

static void trim(bell_clip_draft *draft, float peak) {
    float *samples = draft->channels[0] + draft->first_frame;
    uint32_t start = 0, end = draft->frame_count;
    while (fabsf(samples[start]) < SILENCE * peak)
        start++;
    while (fabsf(samples[end - 1]) < SILENCE * peak)
        end--;
    // A very short take keeps its attack.
    const uint32_t fade = bell_min32((uint32_t)(FADE_SECONDS * draft->sample_rate + 0.5), (end - start) / 2);
    for (uint32_t i = 0; i < fade; i++)
        samples[end - 1 - i] *= (float)i / (float)fade;
    start -= bell_min32(start, (uint32_t)(LEAD_SECONDS * draft->sample_rate + 0.5));
    draft->first_frame += start;
    draft->frame_count = end - start;
}

static void level(float *samples, uint32_t frame_count) {
    double energy = 0;
    float peak = 0;
    for (uint32_t frame = 0; frame < frame_count; frame++) {
        energy += (double)samples[frame] * samples[frame];
        peak = bell_maxf(peak, fabsf(samples[frame]));
    }
    const double gain = fmin(TARGET_RMS / sqrt(energy / frame_count), (double)MAX_PEAK / peak);
    for (uint32_t frame = 0; frame < frame_count; frame++)
        samples[frame] = (float)(samples[frame] * gain);
}

void bell_take_clean(bell_clip_draft *draft, void *user) {
    (void)user;
    const float peak = mix_to_mono(draft);
    draft->channel_count = 1;
    if (peak == 0)
        return;
    trim(draft, peak);
    level(draft->channels[0] + draft->first_frame, draft->frame_count);
}
