// Commands for buses, and the gains that both halves keep for them.
#ifndef BELL_WIRE_BUS_H
#define BELL_WIRE_BUS_H

#include "wire/packet.h"

#include <bellcote/bus.h>

enum {
    WIRE_MAX_BUSES = BELL_MAX_BUSES,
    /// A parent and the sends, and as many again that are fading out.
    WIRE_MAX_OUTLETS = 2 * (1 + BELL_MAX_SENDS),
    /// A bus is a zeroed resource: this many bytes, then a binaural_bus.
    WIRE_BUS_BYTES = 64 * (2 * 64 + 11) + 80 * WIRE_MAX_OUTLETS + 32,
    /// A clock stops for whole blocks. To lose a few frames more or fewer, it slips: it goes on at another
    /// rate, which comes back to its own over this many frames of running.
    WIRE_SLIP_FRAMES = 4 * BELL_BLOCK_FRAMES,
};

/// The target is the bus's resource.
typedef enum wire_bus_operation {
    WIRE_BUS_STATE, ///< wire_bus_state. The first one adds the bus.
    WIRE_BUS_SET,   ///< wire_bus_set
    WIRE_BUS_SORT,  ///< No target. It ends the commands of a packet that changed the graph's shape.
} wire_bus_operation;

/// The gains of a bus's channel strip. The first four are in the order of bell_setting.
typedef enum bus_value {
    BUS_VOLUME,
    BUS_TRIM,
    BUS_WET,
    BUS_DRY,
    BUS_UNMUTED,
    BUS_ENTRY,    ///< The user volumes that its own voices get as they come in. Only its LINE_OWN counts.
    BUS_UNPAUSED, ///< Once it has reached 0, the bus's clock stops. Likewise.
    BUS_RATE,     ///< No gain, but the rate of its clock. Its LINE_SHARE is a slip: see WIRE_SLIP_FRAMES.
    BUS_VALUE_COUNT,
} bus_value;

/// An outlet is a connection from one bus into another: to its parent, or a send.
typedef enum outlet_kind {
    OUTLET_PARENT,
    OUTLET_POST_FADER,
    OUTLET_PRE_FADER,
} outlet_kind;

/// A level's gain is gate * (own * share + offset) * user. Each of these ramps, its lines, moves by itself,
/// so that fades of the game's value, of snapshots, of the graph's shape and of the player's sliders do not
/// disturb each other.
typedef enum level_line {
    LINE_GATE, ///< Brings an outlet in and out. One that is shut ceases to exist.
    LINE_OWN,
    LINE_SHARE,
    LINE_OFFSET,
    LINE_USER, ///< The user volumes that take effect here. control/buses/sliders.c says where each does.
    LINE_COUNT,
} level_line;

typedef struct wire_level {
    ramp lines[LINE_COUNT];
    /// A bit for each line whose ramp is a fade that runs on the bus's clock, or for BUS_RATE on its
    /// parent's. The rest run on the audio clock.
    uint32_t clocked_bits;
} wire_level;

typedef enum bus_life {
    BUS_NOT_ADDED,
    BUS_LIVE,
    BUS_FADING, ///< It has been removed, and its outlets are shutting.
    BUS_GONE,   ///< Its resource is unbound with this packet.
} bus_life;

typedef struct wire_bus_state {
    wire_command command;
    bus_life life;
    uint32_t taps_resource;
    uint32_t index;       ///< By which a report names it.
    uint32_t drops_tails; ///< It forgets them once its pause has silenced it.
} wire_bus_state;

/// A change to one line of a level. Opening the gate of an outlet that is not there makes it.
typedef struct wire_bus_set {
    wire_command command;
    wire_change change;
    uint32_t to_resource; ///< The bus that an outlet leads to, or 0 for a level of the strip.
    uint16_t outlet;      ///< An outlet_kind, if there is such a bus.
    uint16_t value;       ///< A bus_value, if there is none.
    uint16_t line;
    uint8_t has_quiet_value; ///< If no sound is passing, the line jumps to `quiet_value` first.
    uint8_t is_clocked;      ///< The line's bit in `clocked_bits`.
    float quiet_value;
} wire_bus_set;

static inline wire_level bell_level_still(float gate, float own) {
    return (wire_level){{bell_ramp_still(gate), bell_ramp_still(own), bell_ramp_still(1), bell_ramp_still(0),
                         bell_ramp_still(1)},
                        0};
}

static inline bool bell_line_is_clocked(const wire_level *level, level_line line) {
    return level->clocked_bits >> line & 1;
}

static inline void bell_line_set_clocked(wire_level *level, level_line line, bool is_clocked) {
    level->clocked_bits = (level->clocked_bits & ~(1U << line)) | (uint32_t)is_clocked << line;
}

/// A level of the strip as a new bus has it.
static inline wire_level bell_level_default(bus_value value) {
    return bell_level_still(1, value != BUS_DRY);
}

/// The gain `frames_ahead` frames from now.
static inline float bell_level_at(const wire_level *level, uint32_t frames_ahead) {
    float at[LINE_COUNT];
    for (int line = 0; line < LINE_COUNT; line++)
        at[line] = bell_ramp_at(&level->lines[line], frames_ahead);
    return at[LINE_GATE] * (at[LINE_OWN] * at[LINE_SHARE] + at[LINE_OFFSET]) * at[LINE_USER];
}

static inline bool bell_level_is_moving(const wire_level *level) {
    uint32_t frames_left = 0;
    for (int line = 0; line < LINE_COUNT; line++)
        frames_left |= level->lines[line].frames_left;
    return frames_left != 0;
}

/// Whether an outlet is open or opening.
static inline bool bell_level_is_open(const wire_level *level) {
    return level->lines[LINE_GATE].target != 0;
}

static inline bool bell_level_is_shut(const wire_level *level) {
    return !bell_level_is_open(level) && !level->lines[LINE_GATE].frames_left;
}

#endif
