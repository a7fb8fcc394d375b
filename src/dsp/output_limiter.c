// Holds the output within full scale.
#include "dsp/output_limiter.h"

#include "base/maths.h"

#include <math.h>

#define HOLD_SECONDS 0.06
#define RELEASE_DB_PER_SECOND 60.0

// A peak that comes this near to full scale starts the hold again.
#define NEARLY_FULL 0.97f

// However deep the cut, the release starts from here, and so takes at most a second.
#define LOWEST_RELEASE 0.001f

output_limiter bell_output_limiter_for(uint32_t rate) {
    return (output_limiter){.gain = 1,
                            .hold_frames = (uint32_t)(HOLD_SECONDS * rate),
                            .release_factor =
                                (float)bell_gain_from_db(RELEASE_DB_PER_SECOND * BELL_BLOCK_FRAMES / rate)};
}

// The most gain that each frame can take. All channels share it, so that no sound moves among the speakers.
static void find_ceilings(float *ceilings, const float *samples, uint32_t channel_count) {
    for (uint32_t frame = 0; frame < BELL_BLOCK_FRAMES; frame++) {
        float peak = 1;
        for (uint32_t channel = 0; channel < channel_count; channel++)
            peak = bell_maxf(peak, fabsf(samples[channel * BELL_BLOCK_FRAMES + frame]));
        ceilings[frame] = 1 / peak;
    }
}

// Replaces the ceilings with gains that start from `gain` and head for `wanted`: a string pulled taut beneath
// them. Once a ceiling has stopped the gain, it rises no further in this block.
static void pull_taut(float *gains, float gain, float wanted) {
    for (uint32_t start = 0, end; start < BELL_BLOCK_FRAMES; start = end) {
        float reached = wanted, slope = (wanted - gain) / (float)(BELL_BLOCK_FRAMES - start);
        end = BELL_BLOCK_FRAMES;
        for (uint32_t frame = start; frame < BELL_BLOCK_FRAMES; frame++) {
            const float needed = (gains[frame] - gain) / (float)(frame + 1 - start);
            if (needed < slope) {
                slope = needed;
                reached = gains[frame];
                end = frame + 1;
            }
        }
        for (uint32_t frame = start; frame < end; frame++)
            gains[frame] = bell_minf(gains[frame], reached - slope * (float)(end - 1 - frame));
        gain = wanted = gains[end - 1];
    }
}

void bell_output_limit(output_limiter *limiter, float *samples, uint32_t channel_count, float peak) {
    if (peak <= 1 && limiter->gain == 1)
        return;
    const float released = bell_clampf(limiter->gain * limiter->release_factor, LOWEST_RELEASE, 1);
    float gains[BELL_BLOCK_FRAMES];
    find_ceilings(gains, samples, channel_count);
    pull_taut(gains, limiter->gain, limiter->held_frames ? limiter->gain : released);
    // The clamp is only for rounding.
    for (uint32_t i = 0; i < channel_count * BELL_BLOCK_FRAMES; i++)
        samples[i] = bell_clampf(samples[i] * gains[i % BELL_BLOCK_FRAMES], -1, 1);

    limiter->gain = gains[BELL_BLOCK_FRAMES - 1];
    if (peak > 1 && peak * limiter->gain > NEARLY_FULL)
        limiter->held_frames = limiter->hold_frames;
    else
        limiter->held_frames -= bell_min32(limiter->held_frames, BELL_BLOCK_FRAMES);
}
