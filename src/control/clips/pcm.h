// Interleaved samples that the game gives, for a clip or for a pushed one's queue.
#ifndef BELL_CONTROL_CLIPS_PCM_H
#define BELL_CONTROL_CLIPS_PCM_H

#include "asset/decode/clip_data.h"

typedef struct given_pcm {
    const void *samples;
    sample_format format;
    uint32_t frame_count, channel_count;
} given_pcm;

/// Fails if a sample is NaN or beyond BELL_MAX_SAMPLE.
static inline bell_result bell_pcm_check(bell_error *error, const given_pcm *pcm) {
    return pcm->format == SAMPLES_FLOAT
               ? bell_check_samples(error, pcm->samples, pcm->frame_count, pcm->channel_count)
               : BELL_OK;
}

static inline float bell_pcm_sample(const given_pcm *pcm, size_t frame, size_t channel) {
    const size_t index = frame * pcm->channel_count + channel;
    return pcm->format == SAMPLES_FLOAT ? ((const float *)pcm->samples)[index]
                                        : (float)((const int16_t *)pcm->samples)[index] * 0x1p-15f;
}

#endif
