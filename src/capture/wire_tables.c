// The name under which a capture stores each command, each of its members, and each value of an enum.
//
// Stored files rely on the names and the defaults, so those never change. All else may: the order of rows and
// members, a member's width, an enum's numbers. A new member's default is what the mixer did without it.
//
// A command or an enum's value that has no row does not compile. A member that has none fails format_test.
#include "capture/layout.h"

#include "wire/bus.h"
#include "wire/config.h"
#include "wire/effect.h"
#include "wire/slot.h"
#include "wire/tap.h"

// clang-format off

#define MEMBER(member) (((described *)0)->member)
#define AT(member) offsetof(described, member), sizeof MEMBER(member)
#define MOST(member) _Generic(MEMBER(member), bool: 1, uint8_t: UINT8_MAX, uint16_t: UINT16_MAX,             \
                              uint64_t: UINT64_MAX, default: UINT32_MAX)

/// A whole number, a flag, a float or a ramp, by the member's type. Floats are checked to be modest.
#define FIELD(name, member, default_value)                                                                   \
    {name, _Generic(MEMBER(member), float: CAPTURE_NUMBER, ramp: CAPTURE_RAMP, default: CAPTURE_WHOLE),      \
     AT(member), default_value, .most = MOST(member)}
#define BOUNDED(name, member, default_value, bound) {name, CAPTURE_WHOLE, AT(member), default_value, .most = (bound)}
#define FRAMES(name, member) BOUNDED(name, member, 0, BELL_BRIEF_FRAMES)
#define CHOICE(name, member, default_value, namer)                                                           \
    {name, CAPTURE_CHOICE, AT(member), default_value, .name_of = (namer)}
#define LIST(name, member, count, bound, layout)                                                             \
    {name, CAPTURE_LIST, offsetof(described, member), .most = (bound), .item = (layout),                     \
     .count_offset = offsetof(described, count)}
#define UNUSED(member) {NULL, CAPTURE_UNUSED, AT(member), .most = 0}
#define NO_FIELDS {0}

/// The default that stands for BELL_NEVER.
#define NEVER (-1)

#define LAYOUT(name, type, ...) {                                                                            \
        typedef type described;                                                                              \
        static const capture_field fields[] = {__VA_ARGS__, NO_FIELDS};                                      \
        static const capture_layout layout = {name, sizeof(described), fields};                              \
        return &layout;                                                                                      \
    }
#define COMMAND(operation, ...) case operation: LAYOUT(__VA_ARGS__)

CAPTURE_NAMER(bell_resource_kind_name, resource_kind,
    NAMED(RESOURCE_SAMPLES, "samples")
    NAMED(RESOURCE_WINDOWS, "windows")
    NAMED(RESOURCE_PUSHED, "pushed")
    NAMED(RESOURCE_EFFECT, "effect")
    NAMED(RESOURCE_HRTF, "hrtf")
    NAMED(RESOURCE_TAP, "tap")
    NAMED(RESOURCE_TAP_SET, "tap_set")
    NAMED(RESOURCE_SLOT_PAGE, "slot_page")
    NAMED(RESOURCE_BUS, "bus")
    NAMED(RESOURCE_CHAIN, "chain")
    NAMED(RESOURCE_BUS_OUTPUT, "bus_output")
    NAMED(RESOURCE_GROUP_INPUT, "group_input"))

static CAPTURE_NAMER(source_name, wire_source_kind,
    NAMED(WIRE_SOURCE_SAMPLES, "samples")
    NAMED(WIRE_SOURCE_WINDOWS, "windows")
    NAMED(WIRE_SOURCE_PUSHED, "pushed")
    NAMED(WIRE_SOURCE_GROUP, "group"))

CAPTURE_NAMER(bell_sample_format_name, sample_format,
    NAMED(SAMPLES_FLOAT, "float")
    NAMED(SAMPLES_INT16, "int16"))

CAPTURE_NAMER(bell_spread_name, wire_spread,
    NAMED(WIRE_DIRECT, "direct")
    NAMED(WIRE_PANNED, "panned")
    NAMED(WIRE_PLANAR, "planar")
    NAMED(WIRE_SPEAKERS, "speakers")
    NAMED(WIRE_BINAURAL, "binaural"))

static CAPTURE_NAMER(motion_value_name, motion_value,
    NAMED(MOTION_GAIN, "gain")
    NAMED(MOTION_RATE, "rate")
    NAMED(MOTION_DETUNE, "detune")
    NAMED(MOTION_PAN, "pan")
    NAMED(MOTION_VALUE_COUNT, NULL))

static CAPTURE_NAMER(curve_name, bell_fade_curve,
    NAMED(BELL_FADE_LINEAR, "linear")
    NAMED(BELL_FADE_EQUAL_POWER, "equal_power"))

CAPTURE_NAMER(bell_loop_mode_name, bell_loop_mode,
    NAMED(BELL_LOOP_FORWARD, "forward")
    NAMED(BELL_LOOP_PINGPONG, "pingpong")
    NAMED(BELL_LOOP_BACKWARD, "backward")
    NAMED(BELL_LOOP_AUTO, NULL))

static CAPTURE_NAMER(timing_name, stop_timing,
    NAMED(STOP_FIXED, "fixed")
    NAMED(STOP_HELD, "held")
    NAMED(STOP_LIMIT, "limit"))

static CAPTURE_NAMER(resampler_name, bell_resampler,
    NAMED(BELL_RESAMPLER_SINC, "sinc")
    NAMED(BELL_RESAMPLER_CUBIC, "cubic"))

static CAPTURE_NAMER(life_name, bus_life,
    NAMED(BUS_NOT_ADDED, NULL)
    NAMED(BUS_LIVE, "live")
    NAMED(BUS_FADING, "fading")
    NAMED(BUS_GONE, "gone"))

CAPTURE_NAMER(bell_bus_value_name, bus_value,
    NAMED(BUS_VOLUME, "volume")
    NAMED(BUS_TRIM, "trim")
    NAMED(BUS_WET, "wet")
    NAMED(BUS_DRY, "dry")
    NAMED(BUS_UNMUTED, "unmuted")
    NAMED(BUS_ENTRY, "entry")
    NAMED(BUS_UNPAUSED, "unpaused")
    NAMED(BUS_RATE, "rate")
    NAMED(BUS_VALUE_COUNT, NULL))

CAPTURE_NAMER(bell_outlet_kind_name, outlet_kind,
    NAMED(OUTLET_PARENT, "parent")
    NAMED(OUTLET_POST_FADER, "post_fader")
    NAMED(OUTLET_PRE_FADER, "pre_fader"))

CAPTURE_NAMER(bell_level_line_name, level_line,
    NAMED(LINE_GATE, "gate")
    NAMED(LINE_OWN, "own")
    NAMED(LINE_SHARE, "share")
    NAMED(LINE_OFFSET, "offset")
    NAMED(LINE_USER, "user")
    NAMED(LINE_COUNT, NULL))

static const char *parameter_name(uint32_t parameter) {
    const bell_parameter_info *info = bell_parameter_describe((bell_parameter)parameter);
    return info ? info->name : NULL;
}

// The structs that several commands hold.

#define CHANGE_FIELDS                                                                                        \
    FIELD("target", change.target, 0),                                                                       \
    FRAMES("frames", change.frame_count),                                                                    \
    FIELD("from", change.from, 0),                                                                           \
    FIELD("jumps", change.jumps, 0)

#define PLACEMENT_FIELDS                                                                                     \
    CHOICE("spread", placement.spread, WIRE_BINAURAL, bell_spread_name),                                     \
    FIELD("x", placement.direction.x, 0),                                                                    \
    FIELD("y", placement.direction.y, 0),                                                                    \
    FIELD("z", placement.direction.z, 0),                                                                    \
    FIELD("level", placement.level, 1),                                                                      \
    FIELD("cutoff", placement.cutoff_hz, 0),                                                                 \
    FIELD("doppler", placement.doppler_rate, 1),                                                             \
    BOUNDED("glide", placement.glide_blocks, 0, BELL_BRIEF_FRAMES / BELL_BLOCK_FRAMES)

#define SWITCH_FIELDS                                                                                        \
    FIELD("is_on", is_on, 0),                                                                                \
    FRAMES("fade_frames", fade_frames)

static const capture_layout *route_layout(void) LAYOUT("route", wire_route_share,
    FIELD("bus", bus_resource, 0),
    FIELD("weight", weight, 1))

static const capture_layout *send_layout(void) LAYOUT("send", wire_send_gain,
    FIELD("bus", bus_resource, 0),
    FIELD("is_pre_fader", is_pre_fader, 0),
    FIELD("from", from, 0),
    FIELD("target", target, 0))

static const capture_layout *member_layout(void) LAYOUT("member", wire_member,
    FIELD("effect", resource, 0),
    FIELD("group", group, 0),
    FIELD("side_chain", side_chain_resource, 0),
    FRAMES("fade_frames", fade_frames),
    FIELD("life_frames", life_frames, 0),
    FIELD("has_side_chain", has_side_chain, 0),
    FIELD("has_moved", has_moved, 0),
    FIELD("fades_slowly", fades_slowly, 0))

const capture_layout *bell_config_layout(void) LAYOUT("config", wire_config,
    FIELD("rate", rate, 0),
    FIELD("channel_count", channel_count, 0),
    FIELD("resource_capacity", resource_capacity, 0),
    FIELD("smooth_frames", smooth_frames, 0),
    FIELD("limits_output", limits_output, 0))

static const capture_layout *resource_command(wire_resource_operation operation) {
    switch (operation) {
    COMMAND(WIRE_BIND, "bind", wire_bind,
        FIELD("byte_count", byte_count, 0))
    COMMAND(WIRE_UNBIND, "unbind", wire_command, NO_FIELDS)
    }
    return NULL;
}

static const capture_layout *slot_command(wire_slot_operation operation) {
    switch (operation) {
    COMMAND(WIRE_ADD_PAGE, "add_page", wire_command, NO_FIELDS)
    COMMAND(WIRE_USE_HRTF, "use_hrtf", wire_command, NO_FIELDS)
    COMMAND(WIRE_START, "start", wire_start,
        FIELD("position", motion.position, 0),
        FIELD("start_frame", motion.start_frame, 0),
        FIELD("stop_frame", motion.stop_frame, NEVER),
        FIELD("loop_start", motion.loop.start, 0),
        FIELD("loop_end", motion.loop.end, 0),
        CHOICE("loop_mode", motion.loop.mode, BELL_LOOP_FORWARD, bell_loop_mode_name),
        FIELD("gain", motion.values[MOTION_GAIN], 1),
        FIELD("rate", motion.values[MOTION_RATE], 1),
        FIELD("detune", motion.values[MOTION_DETUNE], 0),
        FIELD("pan", motion.values[MOTION_PAN], 0),
        FIELD("fade_in", motion.fade_in, 1),
        FIELD("stop_fade_frames", motion.stop_fade_frames, 0),
        FIELD("stop_level", motion.stop_level, 1),
        CHOICE("fade_in_curve", motion.fade_in_curve, BELL_FADE_LINEAR, curve_name),
        CHOICE("stop_curve", motion.stop_curve, BELL_FADE_LINEAR, curve_name),
        CHOICE("stop_timing", motion.stop_timing, STOP_FIXED, timing_name),
        FIELD("clock_frames", motion.clock_frames, CLOCK_RUNS),
        FIELD("start_is_fixed", motion.start_is_fixed, 0),
        FIELD("paused", motion.paused, 0),
        FIELD("keeps_time", motion.keeps_time, 0),
        FIELD("continues", motion.continues, 0),
        FIELD("motion_frame", motion_frame, NEVER),
        FIELD("due_frame", due_frame, NEVER),
        PLACEMENT_FIELDS,
        FIELD("source", source_resource, 0),
        BOUNDED("frame_count", frame_count, 0, BELL_MAX_CLIP_FRAMES),
        BOUNDED("clip_rate", clip_rate, 0, BELL_MAX_CLIP_RATE),
        FIELD("bus", bus_resource, 0),
        FRAMES("fade_frames", fade_frames),
        CHOICE("source_kind", source_kind, WIRE_SOURCE_SAMPLES, source_name),
        BOUNDED("channel_count", channel_count, 1, BELL_MAX_CHANNELS),
        CHOICE("resampler", resampler, BELL_RESAMPLER_SINC, resampler_name),
        FIELD("is_seamless", is_seamless, 0),
        FIELD("speaker_mask", speaker_mask, 0),
        BOUNDED("group", group_slot, 0, WIRE_MAX_SLOTS),
        FIELD("starts_cold", starts_cold, 0),
        FIELD("ends_cold", ends_cold, 0),
        CHOICE("sample_format", sample_format, SAMPLES_FLOAT, bell_sample_format_name),
        UNUSED(unused),
        FIELD("group_tick", group_tick, 0))
    COMMAND(WIRE_RELEASE, "release", wire_command, NO_FIELDS)
    COMMAND(WIRE_SET, "set", wire_set,
        CHANGE_FIELDS,
        CHOICE("value", value, MOTION_GAIN, motion_value_name),
        FIELD("is_smoothing", is_smoothing, 0))
    COMMAND(WIRE_PLACE, "place", wire_place, PLACEMENT_FIELDS)
    COMMAND(WIRE_ROUTE, "route", wire_route,
        FRAMES("fade_frames", fade_frames),
        FIELD("own_bus", own_bus_resource, 0),
        UNUSED(unused),
        LIST("route", routes, route_count, BELL_MAX_ROUTES + 1, route_layout))
    COMMAND(WIRE_SEND, "send", wire_send,
        FIELD("own_bus", own_bus_resource, 0),
        FIELD("jumps", jumps, 0),
        FRAMES("fade_frames", fade_frames),
        LIST("send", sends, send_count, WIRE_MAX_SENDS, send_layout))
    COMMAND(WIRE_PLACE_SENDS, "place_sends", wire_place, PLACEMENT_FIELDS)
    COMMAND(WIRE_LOOP, "loop", wire_loop,
        FIELD("start", loop.start, 0),
        FIELD("end", loop.end, 0),
        CHOICE("mode", loop.mode, BELL_LOOP_FORWARD, bell_loop_mode_name),
        UNUSED(unused),
        FIELD("end_tick", end_tick, NEVER))
    COMMAND(WIRE_SEEK, "seek", wire_seek,
        FIELD("frame", frame, 0),
        FRAMES("fade_frames", fade_frames),
        FIELD("due_frame", due_frame, NEVER))
    COMMAND(WIRE_PAUSE, "pause", wire_pause,
        SWITCH_FIELDS,
        FIELD("stops_clock", stops_clock, 0),
        UNUSED(unused))
    COMMAND(WIRE_WITHDRAW, "withdraw", wire_switch, SWITCH_FIELDS)
    COMMAND(WIRE_STOP, "stop", wire_stop,
        FIELD("frame", frame, 0),
        FRAMES("fade_frames", fade_frames),
        CHOICE("curve", curve, BELL_FADE_LINEAR, curve_name),
        CHOICE("timing", timing, STOP_FIXED, timing_name),
        UNUSED(unused))
    COMMAND(WIRE_INSERT, "insert", wire_insert,
        FIELD("chain", chain_resource, 0),
        BOUNDED("channel_count", chain_channel_count, 0, BELL_MAX_CHANNELS),
        FIELD("taps", taps_resource, 0),
        FIELD("input", input_resource, 0),
        FIELD("takes_placed", takes_placed, 0),
        FIELD("is_over", is_over, 0))
    COMMAND(WIRE_RESAMPLE, "resample", wire_resample,
        CHOICE("resampler", resampler, BELL_RESAMPLER_SINC, resampler_name),
        UNUSED(unused))
    }
    return NULL;
}

static const capture_layout *bus_command(wire_bus_operation operation) {
    switch (operation) {
    COMMAND(WIRE_BUS_STATE, "bus_state", wire_bus_state,
        CHOICE("life", life, BUS_LIVE, life_name),
        FIELD("taps", taps_resource, 0),
        UNUSED(index),
        FIELD("drops_tails", drops_tails, 0))
    COMMAND(WIRE_BUS_SET, "bus_set", wire_bus_set,
        CHANGE_FIELDS,
        FIELD("to", to_resource, 0),
        CHOICE("outlet", outlet, OUTLET_PARENT, bell_outlet_kind_name),
        CHOICE("value", value, BUS_VOLUME, bell_bus_value_name),
        CHOICE("line", line, LINE_OWN, bell_level_line_name),
        FIELD("has_quiet_value", has_quiet_value, 0),
        FIELD("is_clocked", is_clocked, 0),
        FIELD("quiet_value", quiet_value, 0))
    COMMAND(WIRE_BUS_SORT, "bus_sort", wire_command, NO_FIELDS)
    }
    return NULL;
}

static const capture_layout *effect_command(wire_effect_operation operation) {
    switch (operation) {
    COMMAND(WIRE_ARRANGE, "arrange", wire_arrange,
        FIELD("bus", bus_resource, 0),
        FIELD("output", output_resource, 0),
        BOUNDED("channel_count", channel_count, 1, BELL_MAX_CHANNELS),
        FIELD("spreads_mono", spreads_mono, 0),
        FIELD("is_held", is_held, 0),
        LIST("member", members, member_count, WIRE_MAX_MEMBERS, member_layout))
    COMMAND(WIRE_EFFECT_SET, "effect_set", wire_effect_set,
        CHANGE_FIELDS,
        FIELD("effect", resource, 0),
        CHOICE("parameter", parameter, BELL_PARAMETER_WET, parameter_name))
    COMMAND(WIRE_SCALE_TAILS, "scale_tails", wire_scale_tails,
        FIELD("ratio", ratio, 0),
        FIELD("frame_count", frame_count, 0))
    }
    return NULL;
}

static const capture_layout *tap_command(wire_tap_operation operation) {
    switch (operation) {
    COMMAND(WIRE_TAP_PLACE, "tap_place", wire_tap_place,
        FIELD("tap", resource, 0),
        UNUSED(unused))
    COMMAND(WIRE_TAP_SEEN, "tap_seen", wire_tap_seen,
        FIELD("frame", frame, 0))
    }
    return NULL;
}

// clang-format on

const capture_layout *bell_command_layout(uint32_t family, uint32_t operation) {
    switch ((wire_family)family) {
    case WIRE_RESOURCES:
        return resource_command(operation);
    case WIRE_SLOTS:
        return slot_command(operation);
    case WIRE_BUSES:
        return bus_command(operation);
    case WIRE_EFFECTS:
        return effect_command(operation);
    case WIRE_TAPS:
        return tap_command(operation);
    }
    return NULL;
}
