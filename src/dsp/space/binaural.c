// Aims voices, delays their far ears, and runs a bus's basis filters.
#include "dsp/space/binaural.h"

#include "dsp/kernels/quad.h"

#define WEIGHTS (2 * BELL_HRTF_FILTERS)

_Static_assert(WEIGHTS % BELL_QUAD_LANES == 0 && BELL_DELAY_TAPS % BELL_QUAD_LANES == 0,
               "both are worked in quads");

/// A fade between two delays dulls the highs as it passes its middle: by 0.3 dB at a third of the sample
/// rate when they are this many frames apart. A faster glide is cut into shorter fades.
#define MAX_FADE_FRAMES 0.25f

void bell_binaural_aim(binaural_voice *voice, const hrtf *head, bell_vec3 direction, float level,
                       float spread, uint32_t block_count) {
    const float length =
        sqrtf(direction.x * direction.x + direction.y * direction.y + direction.z * direction.z);
    const float focus = bell_minf(length, 1) * (1 - spread);
    const hrtf_cell cell = bell_hrtf_cell(direction);

    const hrtf_node *nodes[4];
    float scales[4], delay_frames = 0;
    for (uint32_t corner = 0; corner < 4; corner++) {
        const float share = cell.shares[corner] * focus;
        nodes[corner] = &head->nodes[cell.nodes[corner]];
        scales[corner] = share * level / BELL_HRTF_WEIGHT_ONE;
        delay_frames += share * head->frames_per_microsecond * (float)nodes[corner]->delay_microseconds;
    }
    const float middle = (1 - focus) * level * sqrtf(0.5f);
    const float unfiltered[WEIGHTS] = {[0] = middle, [BELL_HRTF_FILTERS] = middle};
    for (uint32_t i = 0; i < WEIGHTS; i += BELL_QUAD_LANES) {
        quad sum = bell_quad_load(unfiltered + i);
#pragma GCC unroll 4
        for (uint32_t corner = 0; corner < 4; corner++)
            sum += scales[corner] * bell_quad_load_int16(nodes[corner]->weights + i);
        bell_quad_store(voice->target.weights + i, sum);
    }
    voice->target.delay_frames = delay_frames;
    voice->blocks_left = block_count;
    if (block_count == 0)
        voice->now = voice->target;
}

/// Moves the pose on by a block, and gives `block` the weights from before and after.
static void glide(binaural_voice *voice, binaural_block *block) {
    binaural_pose *now = &voice->now;
    const binaural_pose *target = &voice->target;
    const bool moves = voice->blocks_left > 0;
    // Computed back from the target, so that it is met exactly.
    const float rest = moves ? 1 - 1 / (float)voice->blocks_left-- : 0;
    for (uint32_t i = 0; i < WEIGHTS; i += BELL_QUAD_LANES) {
        const quad first = bell_quad_load(now->weights + i);
        const quad next = moves ? bell_quad_blend(bell_quad_load(target->weights + i), first, rest) : first;
        bell_quad_store(block->first_weights + i, first);
        bell_quad_store(block->next_weights + i, next);
        bell_quad_store(now->weights + i, next);
    }
    if (moves)
        now->delay_frames = target->delay_frames + (now->delay_frames - target->delay_frames) * rest;
}

static inline void set_reader(delay_reader *reader, const hrtf *head, const float *present, float frames) {
    const float steps = bell_maxf(frames, 0) * BELL_DELAY_PHASES;
    const int32_t step = (int32_t)steps;
    const uint32_t phase = (uint32_t)step % BELL_DELAY_PHASES;
    const float *less = head->delay_taps[phase], *more = head->delay_taps[phase + 1];
    reader->source = present - (uint32_t)step / BELL_DELAY_PHASES - (BELL_DELAY_TAPS - 1);
    for (uint32_t tap = 0; tap < BELL_DELAY_TAPS; tap += BELL_QUAD_LANES)
        bell_quad_store(reader->taps + tap, bell_quad_blend(bell_quad_load(less + tap),
                                                            bell_quad_load(more + tap), steps - (float)step));
}

/// Returns the block at `present`, with a delay that glides from `first` to `next` frames. A negative delay
/// counts as none: that is the near ear, which only matches the latency of the far ear's interpolator.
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
                           const float *mono, float gain, binaural_block *block) {
    const float first_delay = voice->now.delay_frames;
    glide(voice, block);
    kernels->binaural.extend(block->line, voice->history, head->history_frames, mono, gain);
    const float *present = bell_binaural_input(head, block);
    block->ears[0] =
        delay_ear(kernels, head, block->delayed[0], present, first_delay, voice->now.delay_frames);
    block->ears[1] =
        delay_ear(kernels, head, block->delayed[1], present, -first_delay, -voice->now.delay_frames);
}

void bell_binaural_add(const kernel_table *kernels, const binaural_block *block, float first_gain,
                       float next_gain, binaural_bus *bus) {
    float weights[WEIGHTS], slopes[WEIGHTS];
    for (uint32_t i = 0; i < WEIGHTS; i += BELL_QUAD_LANES) {
        const quad first = bell_quad_load(block->first_weights + i) * first_gain;
        const quad next = bell_quad_load(block->next_weights + i) * next_gain;
        bell_quad_store(weights + i, first);
        bell_quad_store(slopes + i, (next - first) * (1.0f / BELL_BLOCK_FRAMES));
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
