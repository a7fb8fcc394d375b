// The mixer's state, which its parts share. capture/mixer_state.c lists what lasts between blocks, for
// captures.
#ifndef BELL_RENDER_STATE_H
#define BELL_RENDER_STATE_H

#include "dsp/output_limiter.h"
#include "dsp/resampler.h"
#include "dsp/space/muffle.h"
#include "render/bus.h"
#include "render/mixer.h"
#include "render/tap.h"
#include "wire/slot.h"

/// A block of planar channels: channel c starts at c * BELL_BLOCK_FRAMES.
typedef float planar_block[BELL_MAX_CHANNELS * BELL_BLOCK_FRAMES];

/// The most clip frames that one block can read.
enum {
    MIXER_SPAN_FRAMES = BELL_BLOCK_FRAMES * (BELL_MAX_STEP >> 32) + 2 * BELL_MAX_REACH + 1
};

typedef struct slot_page {
    char *memory;
    /// A bit for each slot that plays, for each that plays a stream, and for each that is a group.
    uint32_t used_bits, feed_bits, group_bits;
} slot_page;

struct mixer {
    _Alignas(64) planar_block output;

    // Scratch memory, which holds nothing between one block and the next.
    _Alignas(64) planar_block voice_samples;
    planar_block spare_samples;
    float gains[BELL_BLOCK_FRAMES];
    binaural_block ears;
    /// The blocks of voices that were low-passed ahead of their turn.
    float muffled[BELL_LOWPASS_SIGNALS * BELL_BLOCK_FRAMES];
    float span[MIXER_SPAN_FRAMES];

    uint32_t frames_in_hand; ///< Of `output`.
    output_limiter limiter;
    wire_config config;
    kernel_table kernels;
    muffle_batch muffles; ///< Empty between voices.
    const sinc_bank *sinc;
    const hrtf *head;
    mixer_observer *_Atomic observer;
    uint64_t frame; ///< The first of the block being mixed, or of the next.
    uint64_t sequence, clipped_block_count, fault_count;
    bus_schedule buses;
    bool has_new_entries;  ///< A bus's BUS_ENTRY may have left 1 since the last block.
    bool has_new_clocks;   ///< A clock has changed for this block.
    mix_clock plain_clock; ///< For a slot whose bus has gone.
    uint32_t group_count;
    struct slot *first_group; ///< During a block: the groups, each before the one that it is a part of.
    tap_list taps;
    void **resources; ///< By id. Entry 0 is NULL.
    uint32_t resource_room, page_count;
    slot_page pages[WIRE_MAX_SLOTS / WIRE_PAGE_SLOTS];
    void *first_resources[WIRE_FIRST_RESOURCES];
};

#endif
