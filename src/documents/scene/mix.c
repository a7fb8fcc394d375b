// The actions that change the mix: buses, effects, snapshots, panning and the voice budget.
#include "documents/scene/state.h"

#define BUS_VERB(verb)                                                                                       \
    { verb, RULE_NAME, .is_required = true, .check = bell_check_bus_name }

static bell_result find_bus(const field *object, const char *name, bell_bus *bus) {
    return bell_bus_find(bell_engine_of(object), bell_string_in(object->value, name), bus);
}

static const struct {
    const char *name;
    bell_result (*set)(bell_engine *engine, bell_bus bus, float value, float seconds);
} levels[] = {{"volume", bell_bus_set_volume}, {"user_volume", bell_bus_set_user_volume},
              {"trim", bell_bus_set_trim},     {"wet", bell_bus_set_wet},
              {"dry", bell_bus_set_dry},       {"rate", bell_bus_set_rate}};

static bell_result set_bus(bell_scene *scene, const field *action, uint64_t frame) {
    const float fade = bell_fade_of(action);
    const field sends = bell_field(action, "sends"), muted = bell_field(action, "muted"),
                paused = bell_field(action, "paused");
    bell_bus bus, other;
    BELL_TRY(find_bus(action, "set_bus", &bus));
    for (size_t i = 0; i < BELL_COUNT_OF(levels); i++) {
        const bell_value *level = bell_value_get_field(action->value, levels[i].name);
        if (level)
            BELL_TRY(levels[i].set(scene->engine, bus, (float)bell_value_get_number(level), fade));
    }
    EACH_ITEM (item, &sends) {
        bell_send send = {.gain = 1};
        bell_shape_read(item.value, &bell_send_shape, &send);
        BELL_TRY(find_bus(&item, "to", &other));
        BELL_TRY(bell_bus_set_send(scene->engine, bus, other, send.gain, send.pre_fader, fade));
    }
    if (bell_value_get_field(action->value, "parent")) {
        BELL_TRY(find_bus(action, "parent", &other));
        BELL_TRY(bell_bus_set_parent(scene->engine, bus, other, fade));
    }
    // From here on, a fade may take longer than it says.
    if (bell_number_in(action->value, "rate", 1) < 1)
        bell_scene_stay_busy(scene, scene->frame_count);
    if (paused.value) {
        BELL_TRY(bell_kit_set_bus_paused(scene->engine, bus, bell_value_get_flag(paused.value), fade, frame));
        bell_scene_follow_pause(scene, bell_value_get_flag(paused.value));
    }
    return muted.value ? bell_bus_set_muted(scene->engine, bus, bell_value_get_flag(muted.value), fade)
                       : BELL_OK;
}

const scene_action bell_set_bus_action = {
    {RULES(BUS_VERB("set_bus"),
           {OPTIONS(bell_bus_table), .lacks_default = true,
            ONLY("volume", "muted", "trim", "wet", "dry", "parent")},
           {"user_volume", RULE_FLOAT, WITHIN(GAIN_RANGE)}, {"paused", .kind = RULE_FLAG},
           {"rate", RULE_FLOAT, WITHIN(RATE_RANGE)}, {"parent", RULE_AMEND, .check = bell_check_bus_name},
           {"sends", RULE_LIST, FROM(0, BELL_MAX_SENDS), OF(.kind = RULE_OBJECT, .shape = &bell_send_shape)},
           FADE_RULE, )},
    .run = set_bus,
};

static bell_result stop_bus(bell_scene *scene, const field *action, uint64_t frame) {
    (void)frame;
    bell_bus bus;
    BELL_TRY(find_bus(action, "stop_bus", &bus));
    return bell_bus_stop_voices(scene->engine, bus, bell_fade_of(action));
}

const scene_action bell_stop_bus_action = {{RULES(BUS_VERB("stop_bus"), FADE_RULE, )}, .run = stop_bus};

// Null if the key's voice has ended, or has no such effect at present.
static bell_effect find_voice_effect(bell_engine *engine, bell_voice voice, const char *name) {
    bell_effect chain[BELL_MAX_EFFECTS];
    size_t count;
    if (bell_voice_list_effects(engine, voice, chain, BELL_MAX_EFFECTS, &count) != BELL_OK)
        return (bell_effect){0};
    for (uint32_t i = 0; i < count; i++) {
        bell_effect_options options = {.size = sizeof options};
        if (bell_effect_get_options(engine, chain[i], &options) == BELL_OK && options.name &&
            strcmp(options.name, name) == 0)
            return chain[i];
    }
    return (bell_effect){0};
}

static bell_result set_effect(bell_scene *scene, const field *action, uint64_t frame) {
    (void)frame;
    const char *name = bell_string_in(action->value, "set_effect");
    const scene_key *key = bell_key_in(scene, action, "key");
    bell_effect effect;
    bell_bus bus;
    if (key) {
        effect = find_voice_effect(scene->engine, key->voice, name);
    } else {
        BELL_TRY(find_bus(action, "bus", &bus));
        BELL_TRY(bell_bus_find_effect(scene->engine, bus, name, &effect));
    }
    for (bell_parameter parameter = 0; effect.id && bell_parameter_describe(parameter); parameter++) {
        const bell_value *value =
            bell_value_get_field(action->value, bell_parameter_describe(parameter)->name);
        if (value)
            BELL_TRY(bell_effect_set(scene->engine, effect, parameter, (float)bell_value_get_number(value),
                                     bell_fade_of(action)));
    }
    return BELL_OK;
}

static void check_set_effect(const field *action) {
    const char *name = bell_string_in(action->value, "set_effect"),
               *bus = bell_string_in(action->value, "bus"), *key = bell_string_in(action->value, "key");
    if (!bus == !key)
        bell_complain(action, BELL_ERROR_FORMAT, NULL, "it needs either the effect's \"bus\" or its \"key\"");
    else if (name && bus)
        bell_check_bus_effect(action, bus, name, false);
    else if (name)
        bell_check_key_effect(action, key, name);
}

const scene_action bell_set_effect_action = {
    {RULES({"set_effect", RULE_NAME, .is_required = true}, {"bus", RULE_NAME, .check = bell_check_bus_name},
           {"key", RULE_NAME, .check = bell_check_key_name}, FADE_RULE,
           {.kind = RULE_INCLUDE, .shape = &bell_parameters_shape}, ),
     .check = check_set_effect},
    .run = set_effect,
};

static bell_result blend(bell_scene *scene, const field *action, uint64_t frame) {
    (void)frame;
    bell_snapshot snapshot;
    BELL_TRY(bell_snapshot_find(scene->engine, bell_string_in(action->value, "snapshot"), &snapshot));
    return bell_snapshot_set_weight(scene->engine, snapshot,
                                    (float)bell_number_in(action->value, "weight", 1), bell_fade_of(action));
}

const scene_action bell_snapshot_action = {
    {RULES({"snapshot", RULE_NAME, .is_required = true, .check = bell_check_snapshot_name},
           {"weight", RULE_FLOAT, WITHIN(UNIT_RANGE), DEFAULT(1)}, FADE_RULE, )},
    .run = blend,
};

static bell_result set_panning(bell_scene *scene, const field *action, uint64_t frame) {
    (void)frame;
    uint32_t choice = 0;
    bell_shape_read(action->value, &bell_set_panning_action.shape, &choice);
    return bell_set_panning(scene->engine, BELL_PANNING_HRTF + choice);
}

const scene_action bell_set_panning_action = {
    {RULES({"set_panning", RULE_CHOICE, .is_required = true, .is_stored = true,
            .choices = bell_panning_names + 1}, )},
    .run = set_panning,
};

static bell_result set_voice_budget(bell_scene *scene, const field *action, uint64_t frame) {
    (void)frame;
    return bell_set_voice_budget(scene->engine,
                                 (uint32_t)bell_number_in(action->value, "set_voice_budget", 0));
}

const scene_action bell_set_voice_budget_action = {
    {RULES({"set_voice_budget", RULE_WHOLE, .is_required = true, WITHIN(VOICE_BUDGET_RANGE)}, )},
    .run = set_voice_budget,
};
