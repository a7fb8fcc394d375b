// Commands for slots. A slot is the mixer's state for one real voice, like a channel in other engines.
#ifndef BELL_WIRE_SLOT_H
#define BELL_WIRE_SLOT_H

#include "wire/motion.h"
#include "wire/packet.h"
#include "wire/samples.h"

/// Slots come in pages, each a zeroed resource, so the mixer grows without allocating. There are more slots
/// than real voices because scheduled, paused and departing voices hold them too. A slot is an odd number of
/// cache lines long, so that the first lines of neighbours do not compete for the same cache sets.
enum {
    WIRE_SLOT_BYTES = 43 * 64,
    WIRE_ANNEX_BYTES = 16 * 64, ///< For a slot's sends. A page has these after all its slots.
    WIRE_PAGE_SLOTS = 32,
    WIRE_PAGE_BYTES = WIRE_PAGE_SLOTS * (WIRE_SLOT_BYTES + WIRE_ANNEX_BYTES),
    WIRE_MAX_SLOTS = 2 * BELL_MAX_REAL_VOICES,
    /// A voice's sends, and as many again that are fading away.
    WIRE_MAX_SENDS = 2 * BELL_MAX_VOICE_SENDS,
};

/// Each with the struct that it starts, if it is more than a wire_command.
typedef enum wire_slot_operation {
    WIRE_ADD_PAGE,    ///< The target is the page's resource.
    WIRE_USE_HRTF,    ///< The target is the resource of the HRTF for all slots.
    WIRE_START,       ///< wire_start
    WIRE_RELEASE,     ///< The slot falls silent at once and may be started again.
    WIRE_SET,         ///< wire_set
    WIRE_PLACE,       ///< wire_place
    WIRE_ROUTE,       ///< wire_route
    WIRE_LOOP,        ///< wire_loop
    WIRE_SEEK,        ///< wire_seek
    WIRE_PAUSE,       ///< wire_pause
    WIRE_WITHDRAW,    ///< wire_switch: fades to virtual, or back, while the position runs on.
    WIRE_STOP,        ///< wire_stop
    WIRE_INSERT,      ///< wire_insert
    WIRE_RESAMPLE,    ///< wire_resample
    WIRE_SEND,        ///< wire_send
    WIRE_PLACE_SENDS, ///< wire_place: the placement of its pre-fader sends, which is never binaural.
} wire_slot_operation;

/// What a slot's source resource holds.
typedef enum wire_source_kind {
    WIRE_SOURCE_SAMPLES, ///< The whole clip, as wire/samples.h lays it out.
    WIRE_SOURCE_WINDOWS, ///< A wire_windows.
    WIRE_SOURCE_PUSHED,  ///< A wire_pushed.
    WIRE_SOURCE_GROUP,   ///< Nothing: its sound is that of other slots, its parts. See render/group.h.
} wire_source_kind;

/// What a group's clock shows at its position 0. Parts may be timed from long before that.
#define WIRE_GROUP_FIRST_TICK ((uint64_t)1 << 48)

/// The size of a RESOURCE_GROUP_INPUT, apart from its binaural_bus.
#define WIRE_GROUP_INPUT_BYTES (65 * 64)

static inline bool bell_source_is_fed(uint32_t kind) {
    return kind == WIRE_SOURCE_WINDOWS || kind == WIRE_SOURCE_PUSHED;
}

/// How a slot is spread over the output.
typedef enum wire_spread {
    WIRE_DIRECT,
    WIRE_PANNED,   ///< By the slot's pan ramp.
    WIRE_PLANAR,   ///< By the pan in `direction.x`.
    WIRE_SPEAKERS, ///< By direction, at equal power.
    WIRE_BINAURAL,
} wire_spread;

typedef struct wire_placement {
    wire_spread spread;
    bell_vec3 direction; ///< In the listener's frame: of unit length, or shorter inside the head.
    float level;
    float cutoff_hz; ///< 0 for no low-pass.
    float doppler_rate;
    uint32_t glide_blocks;
} wire_placement;

typedef struct wire_start {
    wire_command command;
    voice_motion motion;
    uint64_t motion_frame; ///< When `motion` held, for a voice that comes back; BELL_NEVER for a new one.
    uint64_t due_frame; ///< For one that does not come back: when it would have begun, had the packet been on
                        ///< time.
    wire_placement placement;
    uint32_t source_resource, frame_count, clip_rate;
    uint32_t bus_resource;
    uint32_t fade_frames; ///< For a voice that comes back.
    uint8_t source_kind, channel_count, resampler;
    bool is_seamless; ///< As for bell_kit_start_voice.
    uint32_t speaker_mask;
    uint16_t group_slot; ///< For a part: its group's slot plus 1, which has been started. Otherwise 0.
    bool starts_cold,
        ends_cold;         ///< Although it is seamless, nothing sounds before its start, or after its end.
    uint8_t sample_format; ///< Of a clip in memory.
    uint8_t unused[7];
    uint64_t group_tick; ///< For a group: what its clock shows at the position in `motion`.
} wire_start;

typedef struct wire_set {
    wire_command command;
    wire_change change;
    motion_value value;
    uint32_t is_smoothing; ///< The ramp only avoids a click, so it ends at once if the bus's clock stops.
} wire_set;

typedef struct wire_place {
    wire_command command;
    wire_placement placement;
} wire_place;

typedef struct wire_route_share {
    uint32_t bus_resource;
    float weight;
} wire_route_share;

/// Buses that are not listed fade away.
typedef struct wire_route {
    wire_command command;
    uint32_t fade_frames, route_count;
    uint32_t own_bus_resource; ///< The voice's own bus. With 0, each route counts as its own.
    uint32_t unused;
    wire_route_share routes[BELL_MAX_ROUTES + 1];
} wire_route;

typedef struct wire_send_gain {
    uint32_t bus_resource, is_pre_fader;
    float from, target;
} wire_send_gain;

/// All of a voice's sends, in a command as long as its list. Those that are not listed fade away.
typedef struct wire_send {
    wire_command command;
    uint32_t own_bus_resource;
    uint32_t jumps; ///< Each gain starts from its `from`, and not from where it is.
    uint32_t fade_frames, send_count;
    wire_send_gain sends[];
} wire_send;

typedef struct wire_loop {
    wire_command command;
    loop_span loop;
    uint8_t unused[7];
    uint64_t end_tick; ///< The loop is taken off in the block that holds this tick, or BELL_NEVER.
} wire_loop;

typedef struct wire_seek {
    wire_command command;
    uint32_t frame, fade_frames;
    uint64_t due_frame; ///< A voice that keeps time skips what has passed since. BELL_NEVER for any other.
} wire_seek;

typedef struct wire_pause {
    wire_command command;
    uint32_t is_on, fade_frames;
    uint32_t stops_clock, unused;
} wire_pause;

typedef struct wire_switch {
    wire_command command;
    uint32_t is_on, fade_frames;
} wire_switch;

typedef struct wire_resample {
    wire_command command;
    uint32_t resampler, unused;
} wire_resample;

typedef struct wire_stop {
    wire_command command;
    uint64_t frame;
    uint32_t fade_frames;
    bell_fade_curve curve;
    stop_timing timing;
    uint32_t unused;
} wire_stop;

/// The effects and taps on a slot. The clip is mixed to `chain_channel_count` channels for the effects.
typedef struct wire_insert {
    wire_command command;
    uint32_t chain_resource, chain_channel_count, taps_resource;
    uint32_t input_resource; ///< Makes a group a submix.
    uint32_t takes_placed;   ///< Its parts pan themselves into that input.
    uint32_t is_over;        ///< It will get no more sound, and ends when its effects have rung out.
} wire_insert;

#endif
