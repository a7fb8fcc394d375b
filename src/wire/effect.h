// Commands for chains of effects. A chain is a zeroed resource, and each of its members is an effect's state.
#ifndef BELL_WIRE_EFFECT_H
#define BELL_WIRE_EFFECT_H

#include "wire/packet.h"

#include <bellcote/effect.h>

/// Beside its effects, a chain holds the states that were removed or replaced and are ringing out.
enum {
    WIRE_MAX_MEMBERS = 2 * BELL_MAX_EFFECTS,
    WIRE_CHAIN_BYTES = 64 + 32 * WIRE_MAX_MEMBERS
};

/// The target is the chain's resource.
typedef enum wire_effect_operation {
    WIRE_ARRANGE,     ///< wire_arrange
    WIRE_EFFECT_SET,  ///< wire_effect_set
    WIRE_SCALE_TAILS, ///< wire_scale_tails
} wire_effect_operation;

/// A zeroed resource in which a bus leaves its output for side chains. They read it in the next block, so the
/// order in which voices and buses are mixed does not matter.
typedef struct wire_bus_output {
    float samples[2][BELL_MAX_CHANNELS * BELL_BLOCK_FRAMES];
    uint64_t end_frames[2]; ///< The frame that follows each half.
} wire_bus_output;

typedef struct wire_member {
    uint32_t resource;
    uint32_t group;               ///< The states of one effect share this, and run side by side.
    uint32_t side_chain_resource; ///< A wire_bus_output, or 0 for silence.
    uint32_t fade_frames;         ///< For coming in, if it is new, or for leaving.
    uint32_t life_frames;         ///< Not 0 if it leaves: by then it is faded away, even if it still rings.
    uint16_t has_side_chain;
    uint8_t has_moved;    ///< Whether it changed places among the others since the last arrangement.
    uint8_t fades_slowly; ///< It may still be loud at the end of its life, so that last fade takes a second.
} wire_member;

/// All of a chain's members, in order. Any others are dropped at once.
typedef struct wire_arrange {
    wire_command command;
    uint32_t bus_resource;    ///< Of the bus that runs the chain. 0 for a voice.
    uint32_t output_resource; ///< The wire_bus_output for that bus to write, or 0.
    uint16_t channel_count;
    uint8_t spreads_mono; ///< Whether the second channel starts as a copy of the first.
    uint8_t is_held;      ///< Its voice is paused, so its ramps move only in the blocks that it runs.
    uint32_t member_count;
    wire_member members[];
} wire_arrange;

typedef struct wire_effect_set {
    wire_command command;
    wire_change change;
    uint32_t resource;
    bell_parameter parameter;
} wire_effect_set;

/// See bell_effect_scale_tail. It applies to all of the chain's members.
typedef struct wire_scale_tails {
    wire_command command;
    float ratio;
    uint32_t frame_count;
} wire_scale_tails;

#endif
