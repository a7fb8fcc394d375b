// The action "play", and the fields that "set" shares with it.
#include "documents/scene/state.h"

#include "base/maths.h"

#include <math.h>

static const field_shape route_shape = {
    "route",
    RULES({"bus", RULE_NAME, .is_required = true, .check = bell_check_bus_name},
          {"weight", RULE_DOUBLE, .is_required = true, WITHIN(UNIT_RANGE)}, ),
};

static void check_routes(const field *list) {
    double sum = 0;
    EACH_ITEM (route, list) {
        const bell_value *bus = bell_value_get_field(route.value, "bus");
        for (uint32_t i = 0; bell_value_get_string(bus) && i < route.index; i++)
            if (bell_value_equals(bus, bell_value_get_field(bell_value_get_item(list->value, i), "bus")))
                bell_complain(&route, BELL_ERROR_EXISTS, "Add their weights.",
                              "route %u also leads to \"%s\"", (unsigned)i, bell_value_get_string(bus));
        sum += bell_number_in(route.value, "weight", 0);
    }
    if (sum > 1 + 1e-6)
        bell_complain(list, BELL_ERROR_ARGUMENT, NULL, "the weights sum to %g, which is over 1", sum);
}

void bell_check_controls(const field *action) {
    if (bell_has(action, "pan") && bell_has(action, "position"))
        bell_complain(action, BELL_ERROR_ARGUMENT, "A voice is either panned or in the world.",
                      "it has both \"pan\" and \"position\"");
    bell_check_loop_points(action);
}

static void check_sound(const field *at) {
    const revision *bank = bell_revision_of(at);
    suggestion search = {.unknown = bell_value_get_string(at->value)};
    if (bell_revision_knows_cue(bank, search.unknown) || bell_revision_knows_clip(bank, search.unknown))
        return;
    bell_revision_suggest(bank, "cues", &search);
    bell_revision_suggest(bank, "clips", &search);
    bell_complain_unknown(at, "cue or clip", &search);
}

static void check_for_cue(const field *at) {
    const char *name = bell_string_in(at->parent->value, "play");
    if (name && !bell_revision_knows_cue(bell_revision_of(at), name) &&
        bell_revision_knows_clip(bell_revision_of(at), name))
        bell_complain(at, BELL_ERROR_ARGUMENT, NULL, "is for cues, but \"%s\" is a clip", name);
}

const field_shape bell_controls_shape = {
    RULES({.kind = RULE_INCLUDE, .shape = &bell_voice_shape},
          {"routes", RULE_LIST, FROM(0, BELL_MAX_ROUTES), OF(.kind = RULE_OBJECT, .shape = &route_shape),
           .check = check_routes},
          {"effects", RULE_LIST, FROM(0, BELL_MAX_EFFECTS),
           OF(.kind = RULE_OBJECT, .shape = &bell_effect_shape), .check = bell_check_chain}, ),
};

bell_result bell_read_bus(const field *object, bell_bus *bus) {
    const char *name = bell_string_in(object->value, "bus");
    return name ? bell_bus_find(bell_engine_of(object), name, bus) : BELL_OK;
}

static bell_result set_routes(const field *action, bell_voice voice, float seconds) {
    const field list = bell_field(action, "routes");
    bell_route routes[BELL_MAX_ROUTES];
    EACH_ITEM (route, &list) {
        routes[route.index].weight = bell_number_in(route.value, "weight", 0);
        BELL_TRY(bell_read_bus(&route, &routes[route.index].bus));
    }
    return list.value ? bell_voice_set_routes(bell_engine_of(action), voice, routes,
                                              bell_value_get_count(list.value), seconds)
                      : BELL_OK;
}

static bell_result set_effects(const field *action, bell_voice voice, float seconds) {
    const field list = bell_field(action, "effects");
    if (!list.value)
        return BELL_OK;
    arena memory = {.allocator = action->file->memory.allocator};
    const bell_effect_options *chain = bell_read_chain(&list, &memory);
    const bell_result result = chain ? bell_voice_set_effects(bell_engine_of(action), voice, chain,
                                                              bell_value_get_count(list.value), seconds)
                                     : BELL_ERROR_MEMORY;
    bell_arena_free(&memory);
    return result;
}

bell_result bell_set_routes_and_effects(const field *action, bell_voice voice, float seconds) {
    BELL_TRY(set_routes(action, voice, seconds));
    return set_effects(action, voice, seconds);
}

static void remember(scene_key *key, bell_voice voice, const bell_value *cue,
                     const bell_play_options *options) {
    const bell_source *source = &options->source;
    const bool is_listed = key->pose.is_moving;
    key->end_frame = voice.id == key->voice.id ? key->end_frame : UINT64_MAX;
    const uint64_t start_frame = voice.id == key->voice.id ? key->options.start_frame : options->start_frame;
    key->voice = voice;
    key->cue = cue;
    key->pose = bell_pose_still(source->position, source->direction, (bell_vec3){0, 0, 0}, source->velocity);
    key->pose.is_moving = is_listed;
    key->options = *options;
    key->options.start_frame = start_frame;
    key->options.profile = NULL;
    key->options.sends = NULL;
    key->options.dials = NULL;
    key->options.send_count = key->options.dial_count = 0;
}

static bell_result play(bell_scene *scene, const field *action, uint64_t frame) {
    const char *name = bell_string_in(action->value, "play");
    const field profile_name = bell_field(action, "profile");
    bell_profile profile;
    bell_send sends[BELL_MAX_VOICE_SENDS];
    bell_dial_value dials[BELL_MAX_PLAY_DIALS];
    bell_play_options options = bell_play_defaults();
    bell_shape_read(action->value, &bell_play_action.shape, &options);
    scene_key *key = bell_key_in(scene, action, "key");
    options.start_frame = frame;
    // The engine would keep a key's voice for the same sound, although it ends in this block before the play.
    options.restart |= key && bell_kit_voice_ends_by(scene->engine, key->voice, frame);
    options.profile = bell_read_profile(&profile_name, &profile);
    options.dials = dials;
    options.dial_count = bell_read_dial_values(action, dials);
    options.sends = sends;
    options.send_count = bell_read_sends(action->value, sends);
    options.placement = bell_has(action, "position") ? BELL_PLACEMENT_WORLD
                        : bell_has(action, "pan")    ? BELL_PLACEMENT_PANNED
                                                     : BELL_PLACEMENT_DIRECT;
    BELL_TRY(bell_read_bus(action, &options.bus));
    bell_voice voice;
    if (bell_cue_exists(scene->engine, name)) {
        BELL_TRY(bell_cue_play(scene->engine, name, &options, &voice));
    } else {
        bell_clip clip;
        BELL_TRY(bell_clip_find(scene->engine, name, &clip));
        BELL_TRY(bell_play(scene->engine, clip, &options, &voice));
    }
    if (!voice.id)
        return BELL_OK;
    if (key)
        remember(key, voice, bell_revision_look_up(scene->bank, "cues", name), &options);
    return bell_set_routes_and_effects(action, voice, BELL_SMOOTH);
}

static void dry_run_play(bell_scene *scene, const field *action) {
    const char *name = bell_string_in(action->value, "play");
    bell_clip clip;
    if (bell_has(action, "loop_start") && name && !bell_revision_knows_cue(scene->bank, name) &&
        bell_clip_find(scene->engine, name, &clip) == BELL_OK)
        bell_check_loop_start(action, clip);
}

const scene_action bell_play_action = {
    {RULES({"play", RULE_NAME, .is_required = true, .check = check_sound}, {OPTIONS(bell_play_table)},
           {"local", RULE_AMEND, .check = check_for_cue}, {"minor", RULE_AMEND, .check = check_for_cue},
           {"range", RULE_AMEND, .check = check_for_cue}, {"max_seconds", RULE_AMEND, .check = check_for_cue},
           {.kind = RULE_INCLUDE, .shape = &bell_controls_shape}, ),
     .check = bell_check_controls},
    play,
    dry_run_play,
};
