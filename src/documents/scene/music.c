// The actions on music and dials.
#include "documents/scene/state.h"

#define AT(member) STORED_IN(bell_music_options, member)
#define CHANNEL_RULE(name, required)                                                                         \
    { name, RULE_NAME, .is_required = (required), .check = bell_check_music_name }
#define TRACK_VERB(verb)                                                                                     \
    { verb, RULE_NAME, .is_required = true, .check = bell_check_track_name }
#define BRIDGE_RULE                                                                                          \
    { "bridge", RULE_AMEND, .check = bell_check_track_name }
#define BUS_RULE                                                                                             \
    { "bus", RULE_NAME, .check = bell_check_bus_name }

// A stinger or a stop has no other track to cross with, so its crossfade is a plain fade.
static const field_shape fade_curve_shape = {
    RULES({"fade_curve", RULE_CHOICE, AT(crossfade_curve), CHOICES(bell_fade_curve_names),
           DEFAULT(BELL_FADE_EQUAL_POWER)}, ),
};

static const char *channel_of(const field *action) {
    return bell_string_in(action->value, "channel");
}

static bell_result play(bell_scene *scene, const field *action, uint64_t frame) {
    const char *track = bell_string_in(action->value, "play_music"),
               *bus = bell_string_in(action->value, "bus");
    bell_music_options options = bell_music_defaults();
    options.start_frame = frame;
    bell_shape_read(action->value, track ? &bell_play_music_action.shape : &bell_play_stinger_action.shape,
                    &options);
    if (bus)
        BELL_TRY(bell_bus_find(scene->engine, bus, &options.bus));
    if (track)
        return bell_music_play(scene->engine, channel_of(action), track, &options);
    return bell_music_play_stinger(scene->engine, channel_of(action),
                                   bell_string_in(action->value, "play_stinger"), &options);
}

const scene_action bell_play_music_action = {
    {RULES(TRACK_VERB("play_music"), CHANNEL_RULE("channel", false), BUS_RULE, {OPTIONS(bell_music_table)},
           BRIDGE_RULE, )},
    .run = play,
};

const scene_action bell_play_stinger_action = {
    {RULES(TRACK_VERB("play_stinger"), CHANNEL_RULE("channel", false), BUS_RULE,
           {.kind = RULE_INCLUDE, .shape = &fade_curve_shape},
           {OPTIONS(bell_music_table), WITHOUT("crossfade", "crossfade_curve", "loop", "restart", "bridge",
                                               "first_track", "ignore_transitions")}, )},
    .run = play,
};

static bell_result stop(bell_scene *scene, const field *action, uint64_t frame) {
    bell_music_options options = bell_music_defaults();
    options.start_frame = frame;
    bell_shape_read(action->value, &bell_stop_music_action.shape, &options);
    return bell_music_stop_with(scene->engine, bell_string_in(action->value, "stop_music"), &options);
}

const scene_action bell_stop_music_action = {
    {RULES(CHANNEL_RULE("stop_music", true),
           {"fade", RULE_FLOAT, AT(crossfade_seconds), WITHIN(SECONDS_RANGE),
            DEFAULT(DEFAULT_CROSSFADE_SECONDS)},
           {.kind = RULE_INCLUDE, .shape = &fade_curve_shape},
           {OPTIONS(bell_music_table), ONLY("sync", "marker", "bridge")}, BRIDGE_RULE, )},
    .run = stop,
};

static bell_result skip(bell_scene *scene, const field *action, uint64_t frame) {
    bell_music_options options = bell_music_defaults();
    options.start_frame = frame;
    bell_shape_read(action->value, &bell_skip_music_action.shape, &options);
    return bell_music_skip(scene->engine, bell_string_in(action->value, "skip_music"), &options);
}

const scene_action bell_skip_music_action = {
    {RULES(CHANNEL_RULE("skip_music", true),
           {OPTIONS(bell_music_table), ONLY("sync", "marker", "bridge", "crossfade", "fade_in",
                                            "crossfade_curve", "offset", "entry_marker")},
           BRIDGE_RULE, )},
    .run = skip,
};

static bell_result pause_all(bell_scene *scene, const field *action, uint64_t frame) {
    (void)frame;
    return bell_music_set_paused(scene->engine,
                                 bell_value_get_flag(bell_value_get_field(action->value, "pause_music")));
}

const scene_action bell_pause_music_action = {{RULES({"pause_music", RULE_FLAG, .is_required = true}, )},
                                              .run = pause_all};

static bell_result seek(bell_scene *scene, const field *action, uint64_t frame) {
    (void)frame;
    return bell_music_seek(scene->engine, bell_string_in(action->value, "seek_music"),
                           bell_number_in(action->value, "to", 0), bell_fade_of(action));
}

const scene_action bell_seek_music_action = {
    {RULES(CHANNEL_RULE("seek_music", true),
           {"to", RULE_DOUBLE, .is_required = true, WITHIN(CLIP_TIME_RANGE)}, FADE_RULE, )},
    .run = seek,
};

static bell_result set_stem(bell_scene *scene, const field *action, uint64_t frame) {
    (void)frame;
    return bell_music_set_stem(scene->engine, channel_of(action), bell_string_in(action->value, "set_stem"),
                               (float)bell_number_in(action->value, "gain", 1), bell_fade_of(action));
}

const scene_action bell_set_stem_action = {
    {RULES({"set_stem", RULE_NAME, .is_required = true}, CHANNEL_RULE("channel", false),
           {"gain", RULE_FLOAT, .is_required = true, WITHIN(GAIN_RANGE)}, FADE_RULE, )},
    .run = set_stem,
};

static bell_result set_dial(bell_scene *scene, const field *action, uint64_t frame) {
    const char *name = bell_string_in(action->value, "set_dial");
    if (bell_string_in(action->value, "value"))
        return bell_dial_set_state(scene->engine, name, bell_string_in(action->value, "value"));
    const double ease = bell_number_in(bell_revision_look_up(scene->bank, "dials", name), "ease", 0);
    const double seconds = bell_number_in(action->value, "fade", ease);
    bell_scene_stay_busy(scene, frame + bell_scene_frame_at(scene, seconds) + scene->glide_frames);
    return bell_dial_set(scene->engine, name, (float)bell_number_in(action->value, "value", 0),
                         (float)seconds);
}

static void check_dial_value(const field *at) {
    bell_check_state(at, bell_string_in(at->parent->value, "set_dial"));
}

const scene_action bell_set_dial_action = {
    {RULES({"set_dial", RULE_NAME, .is_required = true, .check = bell_check_dial_name},
           {"value", RULE_FLOAT, .is_required = true, WITHIN(FLOAT_RANGE), .may_be_name = true,
            .check = check_dial_value},
           FADE_RULE, )},
    .run = set_dial,
};
