// Keeps enough of each channel's past for the resampler to read across the joins.
#include "host/native/device/rate_changer.h"

#include "base/assert.h"
#include "base/maths.h"
#include "base/memory.h"
#include "dsp/resampler.h"

#include <string.h>

struct rate_changer {
    kernel_table kernels;
    const sinc_bank *bank;
    resampling how;
    uint32_t channel_count, held_frames;
    uint64_t position; ///< In `held`, of the next frame to give. It is never less than the filter's reach.
    float held[BELL_MAX_CHANNELS][2 * BELL_MAX_REACH + RATE_CHANGER_FRAMES];
};

rate_changer *bell_rate_changer_create(const bell_allocator *allocator, uint32_t channel_count,
                                       uint32_t from_rate, uint32_t to_rate) {
    const size_t bank_offset = bell_align(sizeof(rate_changer));
    rate_changer *changer = bell_allocate_zeroed(allocator, 1, bank_offset + bell_sinc_bank_bytes());
    if (!changer)
        return NULL;
    bell_kernels_init(&changer->kernels, BELL_ISA_BEST);
    changer->bank = bell_sinc_bank_init((char *)changer + bank_offset);
    changer->how = bell_resampling_for(BELL_RESAMPLER_SINC, from_rate * BELL_UNIT_STEP / to_rate);
    changer->channel_count = channel_count;
    changer->held_frames = changer->how.reach;
    changer->position = changer->how.reach * BELL_UNIT_STEP;
    return changer;
}

uint32_t bell_rate_changer_read(rate_changer *changer, float *samples, uint32_t capacity) {
    const uint64_t step = changer->how.step,
                   end = (changer->held_frames - changer->how.reach) * BELL_UNIT_STEP;
    if (changer->position >= end)
        return 0;
    const uint32_t count = (uint32_t)bell_min64((end - changer->position + step - 1) / step,
                                                bell_min32(capacity, BELL_BLOCK_FRAMES));
    for (uint32_t channel = 0; channel < changer->channel_count; channel++) {
        _Alignas(BELL_ALIGNMENT) float block[BELL_BLOCK_FRAMES];
        bell_resample(&changer->kernels, changer->bank, &changer->how, block,
                      changer->held[channel] + changer->position / BELL_UNIT_STEP,
                      (uint32_t)changer->position, count);
        for (uint32_t frame = 0; frame < count; frame++)
            samples[frame * changer->channel_count + channel] = block[frame];
    }
    changer->position += count * step;
    return count;
}

uint32_t bell_rate_changer_need(const rate_changer *changer, uint32_t frame_count) {
    const uint64_t last = (changer->position + (frame_count - 1) * changer->how.step) / BELL_UNIT_STEP;
    return (uint32_t)bell_min64(last + changer->how.reach + 1 - changer->held_frames, RATE_CHANGER_FRAMES);
}

void bell_rate_changer_write(rate_changer *changer, const float *samples, uint32_t frame_count) {
    const uint32_t spent = (uint32_t)(changer->position / BELL_UNIT_STEP) - changer->how.reach;
    const uint32_t kept = changer->held_frames - spent;
    BELL_ASSERT(kept <= 2 * BELL_MAX_REACH && frame_count <= RATE_CHANGER_FRAMES);
    for (uint32_t channel = 0; channel < changer->channel_count; channel++) {
        float *held = changer->held[channel];
        memmove(held, held + spent, kept * sizeof *held);
        for (uint32_t frame = 0; frame < frame_count; frame++)
            held[kept + frame] = samples[frame * changer->channel_count + channel];
    }
    changer->position -= spent * BELL_UNIT_STEP;
    changer->held_frames = kept + frame_count;
}
