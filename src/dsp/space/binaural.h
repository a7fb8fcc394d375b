// Placing voices around a listener's head, at the cost of a delay and a few gains each.
//
// Every response is a weighted sum of the same few filters. So a voice only delays its far ear and adds
// itself, weighted, to the filters' inputs, and a bus runs the filters once for all its voices. Each block:
//
//     for each voice:  bell_binaural_advance, then bell_binaural_add for each bus that it feeds
//     for each bus:    bell_binaural_finish
//
// Weights mean nothing to another `hrtf`: on a change of head, zero the buses and aim every voice at once.
#ifndef BELL_DSP_SPACE_BINAURAL_H
#define BELL_DSP_SPACE_BINAURAL_H

#include "dsp/kernels/table.h"
#include "dsp/space/hrtf.h"

/// The most of its past that a voice keeps: the longest delay at the highest rate, and the delay's taps.
#define BELL_BINAURAL_HISTORY_FRAMES 208

/// How a voice reaches the ears at one moment.
typedef struct binaural_pose {
    float weights[2 * BELL_HRTF_FILTERS]; ///< The left ear's, then the right's.
    float delay_frames;                   ///< How much later the left ear hears than the right.
} binaural_pose;

/// One mono source. All zero is a silent one with no past. Free of pointers.
typedef struct binaural_voice {
    binaural_pose now, target;
    uint32_t blocks_left;
    _Alignas(64) float history[BELL_BINAURAL_HISTORY_FRAMES];
} binaural_voice;

/// One block of a voice on its way to its buses. Scratch: one serves every voice in turn.
typedef struct binaural_block {
    _Alignas(64) float line[BELL_BINAURAL_HISTORY_FRAMES + BELL_BLOCK_FRAMES];
    float delayed[2][BELL_BLOCK_FRAMES];
    float first_weights[2 * BELL_HRTF_FILTERS], next_weights[2 * BELL_HRTF_FILTERS];
    const float *ears[2]; ///< What each ear hears, in `line` or in `delayed`.
} binaural_block;

/// The filters' inputs for one bus. All zero is a silent one. Free of pointers.
typedef struct binaural_bus {
    _Alignas(64) float rows[2][BELL_HRTF_FILTERS * BELL_FILTER_ROW_FRAMES];
    uint32_t blocks_left; ///< Until the filters have rung out.
    bool fed;             ///< Whether a voice was added in this block.
} binaural_bus;

/// Glides a voice to `direction` and `level` over `block_count` blocks, or at once if that is 0.
///
/// `direction` is finite and in the listener's space: x right, y up, -z forward. As its length falls from 1
/// to 0, or as `spread` rises from 0 to 1, the sound moves to the middle of the head, where each ear gets it
/// unfiltered at `level` / sqrt(2), as from equal-power panning.
void bell_binaural_aim(binaural_voice *voice, const hrtf *head, bell_vec3 direction, float level,
                       float spread, uint32_t block_count);

/// Takes a voice's next BELL_BLOCK_FRAMES frames from `mono` times `gain`, and moves its glide on by a block.
void bell_binaural_advance(const kernel_table *kernels, const hrtf *head, binaural_voice *voice,
                           const float *mono, float gain, binaural_block *block);

/// The frames that bell_binaural_advance last took, with their gain.
static inline const float *bell_binaural_input(const hrtf *head, const binaural_block *block) {
    return block->line + head->history_frames;
}

/// Adds a voice's block to a bus, at a gain that goes from `first_gain` on this block's first frame to
/// `next_gain` on the next block's.
void bell_binaural_add(const kernel_table *kernels, const binaural_block *block, float first_gain,
                       float next_gain, binaural_bus *bus);

/// Filters what was added in this block, and adds it to the left and right blocks that lie one after the
/// other at `stereo`. Call it on every block. Once the bus has rung out it does nothing and returns false.
bool bell_binaural_finish(const kernel_table *kernels, const hrtf *head, binaural_bus *bus, float *stereo);

/// Whether bell_binaural_finish has anything to add.
static inline bool bell_binaural_is_sounding(const binaural_bus *bus) {
    return bus->fed || bus->blocks_left;
}

/// How many blocks of silence bring out the end of a voice: 1, or 2 at rates above about 120 kHz. A voice
/// whose level has glided to 0 needs none.
static inline uint32_t bell_binaural_tail_blocks(const hrtf *head) {
    return (head->history_frames + BELL_BLOCK_FRAMES - 1) / BELL_BLOCK_FRAMES;
}

/// How late the nearer ear hears a voice: 3 frames at 48 kHz.
static inline uint32_t bell_binaural_latency_frames(const hrtf *head) {
    return BELL_DELAY_TAPS / 2 - 1 + head->lead_frames;
}

#endif
