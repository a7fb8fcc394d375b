// Draws the arguments that several families of calls need.
#include "invariants/game.h"

#include "support/effect_rig.h"

static bool is_bad(random_game *game) {
    return one_in(game, game->bad_odds);
}

float any_number(random_game *game, float low, float high) {
    static const float bad[] = {NAN, INFINITY, -INFINITY, -1e30f, 1e30f, -1};
    if (is_bad(game))
        return ONE_OF(game, bad);
    if (one_in(game, 8))
        return one_in(game, 2) ? low : high;
    return bell_random_between(&game->random, low, high);
}

uint32_t any_choice(random_game *game, uint32_t count) {
    return is_bad(game) ? count : below(game, count);
}

float any_seconds(random_game *game) {
    static const float common[] = {0, 0, BELL_SMOOTH, BELL_SMOOTH, 1e-6f, 1};
    if (one_in(game, 100))
        return BELL_MAX_SECONDS;
    return one_in(game, 2) ? ONE_OF(game, common) : any_number(game, 0, 0.1f);
}

float any_gain(random_game *game) {
    return any_number(game, 0, one_in(game, 30) ? BELL_MAX_GAIN : 1);
}

// From a little in the past to beyond the ranking's horizon.
uint64_t any_frame(random_game *game) {
    if (is_bad(game))
        return UINT64_MAX;
    const uint64_t frame = bell_get_frame(game->engine) + below(game, game->rate / 4);
    return frame > 500 ? frame - 500 : 0;
}

bell_vec3 any_position(random_game *game) {
    const float extent = one_in(game, 50) ? BELL_MAX_COORDINATE : one_in(game, 5) ? 300 : 8;
    bell_vec3 position = {0};
    position.x = any_number(game, -extent, extent);
    SOMETIMES(2, position.z, any_number(game, -extent, extent));
    SOMETIMES(10, position, (bell_vec3){0});
    return position;
}

const float *any_transform(random_game *game, float transform[16]) {
    const bell_vec3 at = any_position(game);
    const float moved[16] = {1, [5] = 1, [10] = 1, [12] = at.x, at.y, at.z, 1};
    memcpy(transform, moved, sizeof moved);
    const uint32_t index = below(game, 11);
    SOMETIMES(6, transform[index], any_number(game, 0, 2));
    return transform;
}

const char *any_name(random_game *game) {
    static const char *const good[] = {"a", "a", "b", "b", "c", "d"}, *const bad[] = {"", NULL};
    return is_bad(game) ? ONE_OF(game, bad) : ONE_OF(game, good);
}

const char *any_bus_name(random_game *game) {
    static const char *const built_in[] = {"master", "sfx", "sfx", "music", "ui"};
    return one_in(game, 2) ? ONE_OF(game, built_in) : any_name(game);
}

uint64_t any_handle(random_game *game, const recent_handles *recent) {
    static const uint64_t bad[] = {0, 1, UINT64_MAX, (uint64_t)1 << 50};
    if (is_bad(game) || !recent->count)
        return ONE_OF(game, bad);
    const uint32_t span = one_in(game, 2) ? 3 : RECENT_COUNT;
    const uint32_t age = below(game, span < recent->count ? span : recent->count);
    return recent->ids[(recent->count - 1 - age) % RECENT_COUNT];
}

void remember(recent_handles *recent, uint64_t id) {
    if (id)
        recent->ids[recent->count++ % RECENT_COUNT] = id;
}

static bell_bus any_bus(random_game *game) {
    if (one_in(game, 2) || !game->buses.count)
        return (bell_bus){bell_master_bus.id + below(game, 5)};
    return (bell_bus){any_handle(game, &game->buses)};
}

call any_call(random_game *game) {
    call it = {0};
    it.clip.id = any_handle(game, &game->clips);
    // Most voices end soon, so a stale one is given a second and a third chance.
    for (int i = 0; i < 3 && !bell_voice_is_alive(game->engine, it.voice); i++)
        it.voice.id = any_handle(game, &game->voices);
    it.bus = any_bus(game);
    it.other_bus = any_bus(game);
    it.effect.id = any_handle(game, &game->effects);
    it.tap.id = any_handle(game, &game->taps);
    it.snapshot.id = any_handle(game, &game->snapshots);
    it.bank.id = any_handle(game, &game->banks);
    it.name = any_name(game);
    it.other_name = any_name(game);
    it.seconds = any_seconds(game);
    it.gain = any_gain(game);
    it.fraction = any_number(game, 0, 1);
    it.position = any_position(game);
    it.frame = any_frame(game);
    it.count = below(game, MAX_ITEMS + 1);
    it.flag = one_in(game, 2);
    return it;
}

const bell_profile *any_profile(random_game *game, bell_profile *profile) {
    *profile = one_in(game, 4) ? bell_profile_planar(20) : bell_profile_defaults();
    SOMETIMES(2, profile->curve, any_choice(game, BELL_CURVE_POWER + 1));
    SOMETIMES(4, profile->reference_distance, any_number(game, 0.1f, 5));
    SOMETIMES(3, profile->max_distance, any_number(game, 6, 100));
    SOMETIMES(3, profile->rolloff, any_number(game, 0, 3));
    SOMETIMES(8, profile->cone_inner_degrees, any_number(game, 0, 360));
    SOMETIMES(8, profile->cone_outer_degrees, any_number(game, 0, 360));
    SOMETIMES(8, profile->panning, any_choice(game, BELL_PANNING_PLANAR + 1));
    SOMETIMES(8, profile->head_radius, any_number(game, 0, 4));
    SOMETIMES(6, profile->muffle_distance, any_number(game, 0, 30));
    SOMETIMES(6, profile->doppler_factor, any_number(game, 0, 100));
    return one_in(game, 6) ? NULL : profile;
}

static void draw_placement(random_game *game, play_arguments *room) {
    bell_play_options *options = &room->options;
    options->placement = any_choice(game, BELL_PLACEMENT_WORLD + 1);
    if (options->placement == BELL_PLACEMENT_PANNED)
        options->pan = any_number(game, -1, 1);
    if (options->placement == BELL_PLACEMENT_WORLD)
        options->source.position = any_position(game);
    SOMETIMES(8, options->source.velocity, any_position(game));
    SOMETIMES(8, options->source.occlusion, any_number(game, 0, 1));
    SOMETIMES(6, options->panning, any_choice(game, BELL_PANNING_PLANAR + 1));
    SOMETIMES(3, options->profile, any_profile(game, &room->profile));
}

const bell_play_options *any_play(random_game *game, play_arguments *room, bool is_for_cue) {
    bell_play_options *options = &room->options;
    *options = bell_play_defaults();
    options->user_data = below(game, 1000);
    SOMETIMES(3, options->loop, true);
    SOMETIMES(2, options->bus, any_bus(game));
    SOMETIMES(5, options->start_frame, any_frame(game));
    SOMETIMES(6, options->offset_seconds, any_number(game, 0, 0.3f));
    SOMETIMES(10, options->loop_start_seconds, any_number(game, 0, 0.05f));
    SOMETIMES(10, options->loop_end_seconds, any_number(game, 0, 0.2f));
    SOMETIMES(3, options->key, any_name(game));
    SOMETIMES(2, options->gain, any_gain(game));
    SOMETIMES(4, options->rate, one_in(game, 8) ? any_number(game, 0.001f, 64) : any_number(game, 0.5f, 2));
    SOMETIMES(8, options->detune_cents, any_number(game, -2400, 2400));
    SOMETIMES(2, options->resampler, any_choice(game, BELL_RESAMPLER_CUBIC + 1));
    SOMETIMES(4, options->priority, (int32_t)below(game, 5) - 2);
    SOMETIMES(10, options->paused, true);
    SOMETIMES(6, options->loop_mode, BELL_LOOP_PINGPONG);
    SOMETIMES(6, options->loop_mode, BELL_LOOP_BACKWARD);
    SOMETIMES(5, options->fade_in_seconds, any_seconds(game));
    SOMETIMES(5, options->restart, true);
    SOMETIMES(2, options->crossfade_seconds, any_seconds(game));
    SOMETIMES(6, options->wait_seconds, any_seconds(game));
    SOMETIMES(6, options->keep_time, true);
    room->send = (bell_send){any_bus_name(game), any_gain(game), one_in(game, 2)};
    options->sends = &room->send;
    options->send_count = one_in(game, 4);
    room->dial = (bell_dial_value){one_in(game, 2) ? "age" : any_name(game), NULL, 0.5};
    options->dials = &room->dial;
    options->dial_count = one_in(game, 8);
    draw_placement(game, room);
    if (is_for_cue || is_bad(game)) {
        SOMETIMES(6, options->local, true);
        SOMETIMES(6, options->minor, true);
        SOMETIMES(6, options->range, any_number(game, 0, 50));
        SOMETIMES(6, options->max_seconds, any_seconds(game));
    }
    options->size = is_bad(game) ? 1 : options->size;
    return one_in(game, 12) ? NULL : options;
}

bell_effect_options any_effect(random_game *game) {
    static const double numerator[] = {0.3, 0.2}, denominator[] = {1, -0.5};
    bell_effect_options options = bell_effect_defaults(any_choice(game, bell_effect_type_count()));
    options.curve = game->noise;
    options.curve_count = 2 + below(game, 3);
    options.numerator = numerator;
    options.denominator = denominator;
    options.numerator_count = options.denominator_count = 2;
    options.response.id = any_handle(game, &game->clips);
    options.process = halve_block;
    options.state_bytes = 16;
    const bell_parameter_info *info;
    for (bell_parameter parameter = 0; (info = bell_parameter_describe(parameter)); parameter++) {
        if (info->kind == BELL_PARAMETER_KIND_NUMBER && info->types >> options.type & 1 && one_in(game, 4))
            *(float *)((char *)&options + info->offset) = any_number(game, info->low, info->high);
    }
    // Long ones would take all of the test's time.
    options.max_time_seconds = 0.05f;
    options.time_seconds = any_number(game, 0, 0.05f);
    options.decay_seconds = options.length_seconds = 0.03f;
    options.pre_delay_seconds = one_in(game, 2) ? 0 : 0.01f;
    SOMETIMES(2, options.name, any_name(game));
    if (bell_parameter_describe(BELL_PARAMETER_SIDE_CHAIN)->types >> options.type & 1)
        SOMETIMES(2, options.side_chain, any_bus_name(game));
    return options;
}

// Usually one that the effect has.
bell_parameter any_parameter(random_game *game, bell_effect effect, float *value) {
    bell_effect_options options = {.size = sizeof options};
    (void)bell_effect_get_options(game->engine, effect, &options);
    bell_parameter parameter = 0;
    const bell_parameter_info *info = NULL;
    for (int i = 0; i < 16 && !(info && info->types >> options.type & 1); i++)
        info = bell_parameter_describe(parameter = below(game, BELL_PARAMETER_NORMALIZE + 1));
    *value = any_number(game, info->low, info->high);
    return parameter;
}

// Names that were drawn blindly would seldom all stand for something.
bell_snapshot_value any_setting(random_game *game) {
    bell_snapshot_value setting = {.bus = any_bus_name(game)};
    setting.setting = any_choice(game, BELL_SETTING_DRY + 1);
    setting.value = any_number(game, 0, 1);
    if (!bell_kit_find_bus(game->engine, setting.bus).id && !is_bad(game))
        setting.bus = "sfx";
    const bell_bus bus = bell_kit_find_bus(game->engine, setting.bus);
    const char *effect_name = NULL;
    bell_effect effect = {0};
    for (int tries = 0; tries < 3 && !effect.id; tries++)
        effect = bell_kit_find_effect(game->engine, bus, effect_name = any_name(game));
    bell_send send;
    size_t send_count = 0;
    (void)bell_bus_list_sends(game->engine, bus, &send, 1, &send_count);
    if (effect.id) {
        float value;
        const bell_parameter parameter = any_parameter(game, effect, &value);
        return (bell_snapshot_value){setting.bus, effect_name, BELL_SETTING_EFFECT, parameter, value};
    }
    if (send_count && one_in(game, 2))
        return (bell_snapshot_value){setting.bus, send.to, BELL_SETTING_SEND, 0, setting.value};
    return setting;
}

uint32_t any_snapshot_values(random_game *game, bell_snapshot_value *values) {
    const uint32_t count = 1 + below(game, MAX_ITEMS);
    for (uint32_t i = 0; i < count; i++)
        values[i] = any_setting(game);
    return count;
}
