// Aims voices, delays their far ears, and runs a bus's basis filters.
#include "dsp/binaural.h"

#include <string.h>

#define WEIGHTS (2 * BELL_HRTF_FILTERS)

/// A fade between two delays dulls the highs as it passes its middle: by 0.3 dB at a third of the sample
/// rate when they are this many frames apart. A faster glide is cut into shorter fades.
#define MAX_FADE_FRAMES 0.25f

void bell_binaural_aim(binaural_voice *voice, const hrtf *head, bell_vec3 direction, float level,
                       float spread, uint32_t block_count) {
    const float length =
        sqrtf(direction.x * direction.x + direction.y * direction.y + direction.z * direction.z);
    const float focus = bell_minf(length, 1) * (1 - spread);
    const hrtf_cell cell = bell_hrtf_cell(direction);

    binaural_pose pose = {0};
    pose.weights[0] = pose.weights[BELL_HRTF_FILTERS] = (1 - focus) * level * sqrtf(0.5f);
    for (uint32_t corner = 0; corner < 4; corner++) {
        const hrtf_node *node = &head->nodes[cell.nodes[corner]];
        const float share = cell.shares[corner] * focus, scale = share * level / BELL_HRTF_WEIGHT_ONE;
        for (uint32_t i = 0; i < WEIGHTS; i++)
            pose.weights[i] += scale * (float)node->weights[i];
        pose.delay_frames += share * head->frames_per_microsecond * (float)node->delay_microseconds;
    }
    voice->target = pose;
    voice->blocks_left = block_count;
    if (block_count == 0)
        voice->now = pose;
}

static void glide(binaural_voice *voice) {
    if (voice->blocks_left == 0)
        return;
    // Reckoned back from the target, which is then met exactly.
    const float rest = 1 - 1 / (float)voice->blocks_left--;
    binaural_pose *now = &voice->now;
    const binaural_pose *target = &voice->target;
    for (uint32_t i = 0; i < WEIGHTS; i++)
        now->weights[i] = target->weights[i] + (now->weights[i] - target->weights[i]) * rest;
    now->delay_frames = target->delay_frames + (now->delay_frames - target->delay_frames) * rest;
}

static void set_reader(delay_reader *restrict reader, const hrtf *head, const float *present, float frames) {
    const float steps = bell_maxf(frames, 0) * BELL_DELAY_PHASES;
    const uint32_t step = (uint32_t)steps;
    const float between = steps - (float)step;
    const float *less = head->delay_taps[step % BELL_DELAY_PHASES];
    const float *more = head->delay_taps[step % BELL_DELAY_PHASES + 1];
    reader->source = present - step / BELL_DELAY_PHASES - (BELL_DELAY_TAPS - 1);
    for (uint32_t tap = 0; tap < BELL_DELAY_TAPS; tap++)
        reader->taps[tap] = less[tap] + (more[tap] - less[tap]) * between;
}

/// Gives the block at `present` with a delay that glides from `first` to `next` frames. Less than none is
/// none: that is the near ear, which only waits for the far ear's taps.
static const float *delay_ear(const kernel_table *kernels, const hrtf *head, float *out, const float *present,
                              float first, float next) {
    if (first <= 0 && next <= 0)
        return present - (BELL_DELAY_TAPS / 2 - 1);
    uint32_t run = BELL_BLOCK_FRAMES;
    const float slope = (next - first) / BELL_BLOCK_FRAMES;
    while (run > BELL_DELAY_RUN_FRAMES && fabsf(slope) * (float)run > MAX_FADE_FRAMES)
        run /= 2;
    for (uint32_t start = 0; start < BELL_BLOCK_FRAMES; start += run) {
        delay_reader from, to;
        set_reader(&from, head, present + start, first + slope * (float)start);
        set_reader(&to, head, present + start, first + slope * (float)(start + run));
        kernels->binaural.delay(out + start, &from, &to, run);
    }
    return out;
}

void bell_binaural_advance(const kernel_table *kernels, const hrtf *head, binaural_voice *voice,
                           const float *mono, binaural_block *block) {
    kernels->binaural.extend(block->line, voice->history, head->history_frames, mono);
    const float *present = block->line + head->history_frames;

    const float first_delay = voice->now.delay_frames;
    memcpy(block->first_weights, voice->now.weights, sizeof block->first_weights);
    glide(voice);
    memcpy(block->next_weights, voice->now.weights, sizeof block->next_weights);
    block->ears[0] =
        delay_ear(kernels, head, block->delayed[0], present, first_delay, voice->now.delay_frames);
    block->ears[1] =
        delay_ear(kernels, head, block->delayed[1], present, -first_delay, -voice->now.delay_frames);
}

void bell_binaural_add(const kernel_table *kernels, const binaural_block *block, float first_gain,
                       float next_gain, binaural_bus *bus) {
    float weights[WEIGHTS], slopes[WEIGHTS];
    for (uint32_t i = 0; i < WEIGHTS; i++) {
        weights[i] = block->first_weights[i] * first_gain;
        slopes[i] = (block->next_weights[i] * next_gain - weights[i]) / BELL_BLOCK_FRAMES;
    }
    for (uint32_t ear = 0; ear < 2; ear++)
        kernels->binaural.weigh(bus->rows[ear] + BELL_MAX_FILTER_TAPS, block->ears[ear],
                                weights + ear * BELL_HRTF_FILTERS, slopes + ear * BELL_HRTF_FILTERS);
    bus->fed = true;
}

static void finish_ear(const kernel_table *kernels, const hrtf *head, float *rows, float *out) {
    for (uint32_t filter = 0; filter < BELL_HRTF_FILTERS; filter++) {
        float *present = rows + filter * BELL_FILTER_ROW_FRAMES + BELL_MAX_FILTER_TAPS;
        float *past = present - head->tap_count;
        if (filter == 0)
            kernels->mix.add(out, present - head->lead_frames, 1, 0);
        else
            kernels->binaural.filter(out, past + 1, head->filters[filter - 1], head->tap_count);
        kernels->binaural.retire(past, head->tap_count);
    }
}

bool bell_binaural_finish(const kernel_table *kernels, const hrtf *head, binaural_bus *bus, float *stereo) {
    if (!bell_binaural_is_sounding(bus))
        return false;
    for (uint32_t ear = 0; ear < 2; ear++)
        finish_ear(kernels, head, bus->rows[ear], stereo + ear * BELL_BLOCK_FRAMES);
    const uint32_t ring_blocks = (head->tap_count + BELL_BLOCK_FRAMES - 1) / BELL_BLOCK_FRAMES;
    bus->blocks_left = bus->fed ? ring_blocks : bus->blocks_left - 1;
    bus->fed = false;
    return true;
}
