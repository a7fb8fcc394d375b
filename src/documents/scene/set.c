// The action "set", which gives a key's voice the fields of a play.
#include "documents/scene/state.h"

#include <math.h>
#include <string.h>

// A play's option is taken here only once this file acts on it. The last five mean nothing to a voice that
// has begun, and are passed over with a warning.
#define SET_FIELDS                                                                                           \
    "gain", "rate", "detune", "pan", "offset", "loop", "loop_start", "loop_end", "loop_mode", "paused",      \
        "fade", "occlusion", "panning", "priority", "position", "direction", "velocity", "resampler",        \
        "fade_curve", "restart", "local", "max_seconds", "key", "crossfade", "crossfade_curve", "minor",     \
        "range"

static bell_result set_levels(const scene_key *key, const field *action) {
    bell_engine *engine = bell_engine_of(action);
    const bell_play_options *to = &key->options;
    const float fade = bell_fade_of(action);
    float gain = to->gain, rate = to->rate;
    BELL_TRY(bell_cue_combine(engine, key->voice, to->local, &gain, &rate));
    if (bell_has(action, "gain") || bell_has(action, "local"))
        BELL_TRY(bell_voice_set_gain(engine, key->voice, gain, fade));
    if (bell_has(action, "rate"))
        BELL_TRY(bell_voice_set_rate(engine, key->voice, rate, fade));
    if (bell_has(action, "detune"))
        BELL_TRY(bell_voice_set_detune(engine, key->voice, to->detune_cents, fade));
    if (bell_has(action, "resampler"))
        BELL_TRY(bell_voice_set_resampler(engine, key->voice, to->resampler));
    if (!bell_has(action, "priority"))
        return BELL_OK;
    const double priority = to->priority + bell_number_in(key->cue, "priority", 0);
    return bell_voice_set_priority(engine, key->voice, (int32_t)fmax(fmin(priority, INT32_MAX), INT32_MIN));
}

static bell_result set_course(const scene_key *key, const field *action) {
    bell_engine *engine = bell_engine_of(action);
    const bell_play_options *to = &key->options;
    const float fade = bell_fade_of(action);
    if (bell_has(action, "loop_mode"))
        BELL_TRY(bell_voice_set_loop_mode(engine, key->voice, to->loop_mode));
    if (bell_has(action, "loop") || bell_has(action, "loop_start") || bell_has(action, "loop_end"))
        BELL_TRY(
            bell_voice_set_loop(engine, key->voice, to->loop, to->loop_start_seconds, to->loop_end_seconds));
    if (bell_has(action, "offset") || to->restart)
        BELL_TRY(bell_voice_seek(engine, key->voice, to->offset_seconds, fade));
    if (bell_has(action, "fade_curve"))
        BELL_TRY(bell_voice_set_fade_curve(engine, key->voice, to->fade_curve));
    return bell_has(action, "paused") ? bell_voice_set_paused(engine, key->voice, to->paused, fade) : BELL_OK;
}

static bell_result set_place(const scene_key *key, const field *action) {
    bell_engine *engine = bell_engine_of(action);
    const bell_play_options *to = &key->options;
    const float fade = bell_fade_of(action);
    const field profile_name = bell_field(action, "profile");
    bell_profile profile;
    bell_bus bus = {0};
    BELL_TRY(bell_read_bus(action, &bus));
    if (bus.id)
        BELL_TRY(bell_voice_set_bus(engine, key->voice, bus, fade));
    if (bell_has(action, "pan"))
        BELL_TRY(bell_voice_set_pan(engine, key->voice, to->pan, fade));
    if (bell_has(action, "occlusion"))
        BELL_TRY(bell_voice_set_occlusion(engine, key->voice, to->source.occlusion, fade));
    if (profile_name.value)
        BELL_TRY(bell_voice_set_profile(engine, key->voice, bell_read_profile(&profile_name, &profile)));
    return bell_has(action, "panning") ? bell_voice_set_panning(engine, key->voice, to->panning) : BELL_OK;
}

// The index of the send to a bus, or `count`.
static size_t find_send(const bell_send *sends, size_t count, const char *bus) {
    size_t index = 0;
    while (index < count && strcmp(sends[index].to, bus) != 0)
        index++;
    return index;
}

// As on a bus, it adds or moves the sends that it names and leaves the others. A send keeps its kind unless
// it is given one.
static bell_result set_sends(const scene_key *key, const field *action) {
    if (!bell_has(action, "sends"))
        return BELL_OK;
    bell_engine *engine = bell_engine_of(action);
    bell_send named[BELL_MAX_VOICE_SENDS], sends[2 * BELL_MAX_VOICE_SENDS];
    const size_t named_count = bell_read_sends(action->value, named);
    if (!named_count)
        return bell_voice_set_sends(engine, key->voice, sends, bell_read_sends(key->cue, sends),
                                    bell_fade_of(action));
    size_t present_count, count = 0;
    BELL_TRY(bell_voice_list_sends(engine, key->voice, sends, BELL_MAX_VOICE_SENDS, &present_count));
    const bell_value *list = bell_value_get_field(action->value, "sends");
    for (size_t i = 0; i < present_count; i++) {
        const size_t index = find_send(named, named_count, sends[i].to);
        if (index == named_count)
            sends[count++] = sends[i];
        else if (!bell_value_get_field(bell_value_get_item(list, index), "pre_fader"))
            named[index].pre_fader = sends[i].pre_fader;
    }
    for (size_t i = 0; i < named_count; i++)
        if (named[i].gain > 0)
            sends[count++] = named[i];
    return bell_voice_set_sends(engine, key->voice, sends, count, bell_fade_of(action));
}

static bell_result set_dials(const scene_key *key, const field *action) {
    bell_engine *engine = bell_engine_of(action);
    const field dials = bell_field(action, "dials");
    const float seconds = (float)bell_number_in(action->value, "fade", BELL_INHERIT);
    EACH_FIELD (dial, &dials)
        BELL_TRY(
            bell_value_get_string(dial.value)
                ? bell_voice_set_dial_state(engine, key->voice, dial.name, bell_value_get_string(dial.value))
                : bell_voice_set_dial(engine, key->voice, dial.name, (float)bell_value_get_number(dial.value),
                                      seconds));
    return BELL_OK;
}

// A local voice has no place in the world, but keeps its position for when it is local no more.
static bell_result set_pose(bell_scene *scene, scene_key *key, const field *action, bell_placement present,
                            uint64_t frame) {
    bell_play_options *to = &key->options;
    to->placement = bell_has(action, "position") ? BELL_PLACEMENT_WORLD
                    : bell_has(action, "pan")    ? BELL_PLACEMENT_PANNED
                                                 : to->placement;
    const bool is_placed = to->placement == BELL_PLACEMENT_WORLD,
               enters = is_placed && !to->local && present != BELL_PLACEMENT_WORLD;
    if (is_placed && to->local)
        BELL_TRY(bell_voice_set_placement(scene->engine, key->voice, BELL_PLACEMENT_DIRECT));
    if (enters)
        BELL_TRY(bell_voice_set_position(scene->engine, key->voice, key->pose.position.to));
    if (enters || bell_has(action, "position") || bell_has(action, "direction") ||
        bell_has(action, "velocity"))
        bell_scene_start_move(scene, key, action, &to->source, frame);
    return BELL_OK;
}

static bell_result set(bell_scene *scene, const field *action, uint64_t frame) {
    scene_key *key = bell_key_in(scene, action, "set");
    bell_voice_info info = {.size = sizeof info};
    if (bell_voice_get_info(scene->engine, key->voice, &info) != BELL_OK)
        return BELL_OK;
    key->options.loop = info.loop;
    key->options.restart = false;
    key->options.offset_seconds = 0;
    bell_shape_read(action->value, &bell_set_action.shape, &key->options);
    if (key->options.paused && bell_has(action, "paused"))
        key->end_frame = UINT64_MAX; // Its stop is put off.
    BELL_TRY(set_levels(key, action));
    BELL_TRY(set_course(key, action));
    BELL_TRY(set_place(key, action));
    BELL_TRY(set_pose(scene, key, action, info.placement, frame));
    BELL_TRY(set_sends(key, action));
    BELL_TRY(set_dials(key, action));
    BELL_TRY(bell_set_routes_and_effects(action, key->voice, bell_fade_of(action)));
    if (!bell_has(action, "max_seconds") || key->end_frame != UINT64_MAX)
        return BELL_OK;
    return bell_kit_limit_voice(scene->engine, key->voice, key->options.start_frame,
                                key->options.max_seconds);
}

static void check_set(const field *action) {
    const char *held = bell_string_in(action->value, "set"), *key = bell_string_in(action->value, "key");
    if (held && key && strcmp(held, key) != 0)
        bell_complain(action, BELL_ERROR_ARGUMENT, "A voice keeps the key of its play.",
                      "it sets \"%s\", but its \"key\" is \"%s\"", held, key);
    bell_check_controls(action);
    bell_warn_of_idle_change(action);
}

const scene_action bell_set_action = {
    {RULES({"set", RULE_NAME, .is_required = true, .check = bell_check_key_name},
           {OPTIONS(bell_play_table), .lacks_default = true, ONLY(SET_FIELDS)},
           {.kind = RULE_INCLUDE, .shape = &bell_controls_shape}, ),
     .check = check_set},
    .run = set,
};
