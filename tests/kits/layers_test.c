// The layers of a setting: the game's value, dials, regions and snapshots, on every kind of setting.
#include "support/stage.h"

// A constant 1 plays into "room", which has a gain-like effect and a send to "hall".
typedef struct mixer {
    stage *scene;
    bell_engine *engine;
    bell_bus room, hall;
    bell_effect echo;
    bell_setting setting;
} mixer;

static const bell_drive_kind kinds[] = {
    [BELL_SETTING_VOLUME] = BELL_DRIVE_BUS_VOLUME, [BELL_SETTING_TRIM] = BELL_DRIVE_BUS_TRIM,
    [BELL_SETTING_WET] = BELL_DRIVE_BUS_WET,       [BELL_SETTING_DRY] = BELL_DRIVE_BUS_DRY,
    [BELL_SETTING_SEND] = BELL_DRIVE_SEND,         [BELL_SETTING_EFFECT] = BELL_DRIVE_EFFECT,
};

// A delay with no wet sound, so that its dry gain is all that it does.
static bell_effect_options plain_gain(const char *name) {
    bell_effect_options options = bell_effect_defaults(BELL_EFFECT_DELAY);
    options.name = name;
    options.wet = 0;
    options.dry = 1;
    return options;
}

static mixer mixer_open(bell_setting setting) {
    mixer mix = {stage_open(), .setting = setting};
    mix.engine = mix.scene->engine;
    const bell_effect_options echo = plain_gain("echo");
    assert_ok(bell_bus_create(mix.engine, "room", bell_master_bus, &mix.room));
    assert_ok(bell_bus_create(mix.engine, "hall", bell_master_bus, &mix.hall));
    assert_ok(bell_bus_add_effect(mix.engine, mix.room, &echo, &mix.echo));
    assert_ok(bell_bus_set_send(mix.engine, mix.room, mix.hall, 0, false, 0));
    assert_ok(bell_set_listener(
        mix.engine, &(bell_listener){sizeof(bell_listener), .forward = {0, 0, -1}, .up = {0, 1, 0}}));
    assert_ok(bell_voice_set_bus(mix.engine, stage_loop(mix.scene, stage_constant(mix.scene, 1, 100)),
                                 mix.room, 0));
    return mix;
}

static float settled(const mixer *mix) {
    stage_run(mix->scene, 3 * TICK);
    return stage_at(mix->scene, mix->scene->frame_count - 1, LEFT);
}

// What is heard besides the setting's own value.
static double rest_of(const mixer *mix) {
    return mix->setting == BELL_SETTING_DRY || mix->setting == BELL_SETTING_SEND;
}

static void set_game(const mixer *mix, float value) {
    bell_result (*const setters[])(bell_engine *, bell_bus, float, float) = {
        bell_bus_set_volume, bell_bus_set_trim, bell_bus_set_wet, bell_bus_set_dry};
    if (mix->setting == BELL_SETTING_EFFECT)
        assert_ok(bell_effect_set(mix->engine, mix->echo, BELL_PARAMETER_DRY, value, 0));
    else if (mix->setting == BELL_SETTING_SEND)
        assert_ok(bell_bus_set_send(mix->engine, mix->room, mix->hall, value, false, 0));
    else
        assert_ok(setters[mix->setting](mix->engine, mix->room, value, 0));
}

static float get_game(const mixer *mix) {
    bell_bus_info info = {.size = sizeof info};
    bell_send send;
    float dry;
    assert_ok(bell_bus_get_info(mix->engine, mix->room, &info));
    assert_ok(bell_bus_list_sends(mix->engine, mix->room, &send, 1, &(size_t){0}));
    assert_ok(bell_effect_get(mix->engine, mix->echo, BELL_PARAMETER_DRY, &dry));
    return (float[]){info.volume, info.trim, info.wet, info.dry, (float)send.gain, dry}[mix->setting];
}

static bell_snapshot_value value_of(const mixer *mix, float value) {
    return (bell_snapshot_value){"room", mix->setting == BELL_SETTING_SEND ? "hall" : "echo", mix->setting,
                                 BELL_PARAMETER_DRY, value};
}

// Its output is its value.
static bell_result declare_drive(const mixer *mix, const char *name, bell_drive drive, float value) {
    drive.points = (bell_curve_point[]){{0, 0}, {1, 1}};
    drive.point_count = 2;
    return bell_dial_declare(mix->engine, name,
                             &(bell_dial_options){.size = sizeof(bell_dial_options), 1, &drive, value, 0});
}

static void declare_dial(const mixer *mix, const char *name, float value) {
    const bell_drive drive = {"room", value_of(mix, 0).target, .kind = kinds[mix->setting],
                              .parameter = BELL_PARAMETER_DRY};
    assert_ok(declare_drive(mix, name, drive, value));
}

// The listener is a quarter of the way into it.
static void declare_region(const mixer *mix, float value) {
    const bell_snapshot_value values = value_of(mix, value);
    bell_region_options options = bell_region_defaults();
    options.blend_distance = 4;
    options.values = &values;
    options.value_count = 1;
    assert_ok(bell_region_declare(mix->engine, "zone", &options));
}

static bell_snapshot create_snapshot(const mixer *mix, float value, float weight) {
    const bell_snapshot_value values = value_of(mix, value);
    const bell_snapshot_options options = {sizeof options, INT32_MIN, "mood", &values, 1, weight};
    bell_snapshot snapshot;
    assert_ok(bell_snapshot_create(mix->engine, &options, &snapshot));
    return snapshot;
}

enum {
    DIAL = 1,
    REGION = 2,
    SNAPSHOT = 4,
    ALL = 7
};

static void switch_layers(const mixer *mix, unsigned from, unsigned to) {
    if (to & ~from & DIAL)
        declare_dial(mix, "x", 0.7f);
    if (to & ~from & REGION)
        declare_region(mix, 0.1f);
    if (to & ~from & SNAPSHOT)
        create_snapshot(mix, 0.9f, 0.6f);
    if (from & ~to & DIAL)
        assert_ok(bell_dial_remove(mix->engine, "x"));
    if (from & ~to & REGION)
        assert_ok(bell_region_remove(mix->engine, "zone"));
    if (from & ~to & SNAPSHOT)
        assert_ok(
            bell_snapshot_remove(mix->engine, bell_kit_find_snapshot(mix->engine, "mood"), BELL_SMOOTH));
}

static double formula(unsigned layers) {
    double value = layers & DIAL ? 0.7 : 0.3;
    value = layers & REGION ? value * 0.75 + 0.25 * 0.1 : value;
    return layers & SNAPSHOT ? value * 0.4 + 0.6 * 0.9 : value;
}

// Each set of layers is first heard on an engine that has had no others, and then reached from every other
// set.
static void every_set_of_layers_sounds_the_same_however_it_was_reached(void **state) {
    (void)state;
    for (bell_setting setting = 0; setting <= BELL_SETTING_EFFECT; setting++) {
        float fresh[ALL + 1];
        for (unsigned layers = 0; layers <= ALL; layers++) {
            const mixer mix = mixer_open(setting);
            set_game(&mix, 0.3f);
            switch_layers(&mix, 0, layers);
            fresh[layers] = settled(&mix);
            assert_near(fresh[layers], rest_of(&mix) + formula(layers), 1e-6);
            stage_close(mix.scene);
        }
        const mixer mix = mixer_open(setting);
        set_game(&mix, 0.3f);
        for (unsigned pair = 0, present = 0; pair < 2 * 64; pair++) {
            const unsigned layers = (pair % 2 ? pair / 2 : pair / 16) & ALL;
            switch_layers(&mix, present, layers);
            present = layers;
            assert_near(settled(&mix), fresh[layers], 0);
            assert_near(get_game(&mix), 0.3f, 0);
        }
        assert_at_most(stage_step(mix.scene, LEFT, TICK, mix.scene->frame_count), 1.0 / SMOOTH_FRAMES);
        assert_int_equal(bell_last_error(mix.engine)->code, BELL_OK);
        stage_close(mix.scene);
    }
}

static void assert_steady(const mixer *mix, float level) {
    const uint32_t start = stage_run(mix->scene, 3 * TICK);
    for (uint32_t frame = start; frame < mix->scene->frame_count; frame++)
        assert_near(stage_at(mix->scene, frame, LEFT), level, 0);
}

static void what_the_game_sets_under_a_dial_is_heard_only_once_the_dial_goes(void **state) {
    (void)state;
    for (bell_setting setting = 0; setting <= BELL_SETTING_EFFECT; setting++) {
        const mixer mix = mixer_open(setting);
        declare_dial(&mix, "x", 0.5f);
        const float driven = settled(&mix);
        set_game(&mix, 0.25f);
        assert_steady(&mix, driven);
        assert_near(get_game(&mix), 0.25, 0);
        declare_dial(&mix, "x", 0.5f);
        assert_steady(&mix, driven);
        // A dial without the drive.
        assert_ok(bell_dial_declare(mix.engine, "x", NULL));
        assert_near(settled(&mix), rest_of(&mix) + 0.25, 0);
        stage_close(mix.scene);
    }
}

static void of_two_dials_the_later_name_counts_and_the_other_waits(void **state) {
    (void)state;
    const mixer mix = mixer_open(BELL_SETTING_VOLUME);
    declare_dial(&mix, "b", 0.5f);
    declare_dial(&mix, "a", 0.25f);
    assert_near(settled(&mix), 0.5, 0);
    assert_ok(bell_dial_set(mix.engine, "a", 0.125f, 0));
    assert_steady(&mix, 0.5f);
    assert_ok(bell_dial_remove(mix.engine, "b"));
    assert_near(settled(&mix), 0.125, 0);
    stage_close(mix.scene);
}

static void a_dial_lies_over_the_games_weight_of_a_snapshot(void **state) {
    (void)state;
    const mixer mix = mixer_open(BELL_SETTING_VOLUME);
    bell_snapshot mood = create_snapshot(&mix, 0, 0.25f);
    assert_ok(declare_drive(&mix, "x", (bell_drive){"mood", .kind = BELL_DRIVE_SNAPSHOT}, 0.5f));
    assert_near(settled(&mix), 0.5, 0);
    assert_ok(bell_snapshot_set_weight(mix.engine, mood, 1, 0));
    assert_steady(&mix, 0.5f);
    bell_snapshot_info info = {.size = sizeof info};
    assert_ok(bell_snapshot_get_info(mix.engine, mood, &info));
    assert_true(info.weight == 1 && info.audible_weight == 0.5f);

    assert_ok(bell_snapshot_remove(mix.engine, mood, 0));
    assert_near(settled(&mix), 1, 0);
    create_snapshot(&mix, 0, 0.125f);
    assert_near(settled(&mix), 0.5, 0);
    assert_ok(bell_dial_remove(mix.engine, "x"));
    assert_near(settled(&mix), 0.875, 0);
    stage_close(mix.scene);
}

static void a_drive_follows_its_names(void **state) {
    (void)state;
    mixer mix = mixer_open(BELL_SETTING_EFFECT);
    declare_dial(&mix, "x", 0.5f);
    assert_near(settled(&mix), 0.5, 0);
    const bell_effect_options other = plain_gain("other"), echo = plain_gain("echo");
    assert_ok(bell_effect_set_options(mix.engine, mix.echo, &other, 0));
    assert_near(settled(&mix), 1, 0);
    // The dial moves in the very update in which another effect takes the name.
    assert_ok(bell_effect_set_options(mix.engine, mix.echo, &echo, 0));
    assert_near(settled(&mix), 0.5, 0);
    assert_ok(bell_effect_set_options(mix.engine, mix.echo, &other, 0));
    assert_ok(bell_bus_add_effect(mix.engine, mix.room, &echo, NULL));
    assert_ok(bell_dial_set(mix.engine, "x", 0.25f, 0));
    assert_near(settled(&mix), 0.25, 0);
    stage_close(mix.scene);

    // A send that comes back while it fades out, and after the dial has gone.
    mix = mixer_open(BELL_SETTING_SEND);
    declare_dial(&mix, "x", 0.5f);
    assert_near(settled(&mix), 1.5, 0);
    for (int round = 0; round < 2; round++) {
        assert_ok(bell_bus_remove_send(mix.engine, mix.room, mix.hall, 10));
        if (round)
            assert_ok(bell_dial_remove(mix.engine, "x"));
        settled(&mix);
        set_game(&mix, 0.25f);
        assert_near(settled(&mix), round ? 1.25 : 1.5, 0);
    }
    stage_close(mix.scene);
}

static void a_dial_lengthens_a_delay_and_leaves_the_games_time(void **state) {
    stage *scene = *state;
    bell_effect_options options = plain_gain("echo");
    options.wet = 1;
    options.dry = options.feedback = 0;
    options.time_seconds = options.max_time_seconds = 0.125f;
    bell_effect echo;
    assert_ok(bell_bus_add_effect(scene->engine, bell_sfx_bus, &options, &echo));
    const bell_drive drive = {"sfx", "echo", .kind = BELL_DRIVE_EFFECT, .parameter = BELL_PARAMETER_TIME};
    assert_ok(declare_drive(&(mixer){.engine = scene->engine}, "x", drive, 0.25f));
    for (uint32_t delay = RATE / 4; delay >= RATE / 8; delay /= 2) {
        stage_run(scene, 40 * TICK);
        stage_play(scene, stage_constant(scene, 1, 1), NULL);
        assert_near(stage_at(scene, stage_run(scene, 20 * TICK) + delay, LEFT), 1, 1e-6);
        bell_dial_remove(scene->engine, "x");
    }
}

static void a_kit_overrides_a_setting_among_the_dials(void **state) {
    (void)state;
    const mixer mix = mixer_open(BELL_SETTING_TRIM);
    const bell_snapshot_value trim = value_of(&mix, 0);
    bell_override mine;
    declare_dial(&mix, "a", 0.5f);
    assert_ok(bell_kit_add_override(mix.engine, "weather", &trim, &mine));
    assert_near(settled(&mix), 0.5, 0);
    assert_ok(bell_kit_set_override(mix.engine, mine, 1.5f, 0.1f));
    const uint32_t start = stage_run(mix.scene, 10 * TICK);
    for (uint32_t i = 0; i < 10 * TICK; i++)
        assert_near(stage_at(mix.scene, start + i, LEFT), fmin(0.5 + i / (0.1 * RATE), 1.5), 1e-5);

    assert_result(bell_kit_set_override(mix.engine, mine, NAN, 0), BELL_ERROR_ARGUMENT);
    assert_result(bell_kit_set_override(mix.engine, mine, 1, -1), BELL_ERROR_ARGUMENT);
    assert_result(bell_kit_add_override(mix.engine, NULL, &trim, &mine), BELL_ERROR_ARGUMENT);
    assert_result(bell_kit_add_override(mix.engine, "k", NULL, &mine), BELL_ERROR_ARGUMENT);
    assert_result(declare_drive(&mix, "a", (bell_drive){"hall", "room", .kind = BELL_DRIVE_SEND}, 0),
                  BELL_ERROR_NOT_FOUND);
    assert_contains(bell_last_error(mix.engine)->message, "drive 0: bus \"hall\" has no send to \"room\"");
    const bell_snapshot_value weight = {.target = "mood", .setting = BELL_SETTING_WEIGHT};
    assert_result(bell_kit_add_override(mix.engine, "k", &weight, &mine), BELL_ERROR_NOT_FOUND);
    create_snapshot(&mix, 0, 0);
    const bell_snapshot_options nested = {sizeof nested, .values = &weight, .value_count = 1};
    assert_result(bell_snapshot_create(mix.engine, &nested, NULL), BELL_ERROR_ARGUMENT);
    assert_steady(&mix, 1.5f);

    assert_ok(bell_kit_remove_override(mix.engine, mine, 0));
    assert_steady(&mix, 0.5f);
    assert_result(bell_kit_remove_override(mix.engine, mine, 0), BELL_ERROR_STALE);
    // One that is left is freed with the engine.
    assert_ok(bell_kit_add_override(mix.engine, "k", &weight, &mine));
    stage_close(mix.scene);
}

static void a_regions_values_are_not_among_the_games_snapshots(void **state) {
    (void)state;
    const mixer mix = mixer_open(BELL_SETTING_VOLUME);
    declare_region(&mix, 0);
    const bell_snapshot mood = create_snapshot(&mix, 0, 0);
    bell_snapshot listed[2];
    assert_int_equal(bell_list_snapshots(mix.engine, listed, 2), 1);
    assert_int_equal(listed[0].id, mood.id);
    stage_close(mix.scene);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_set_of_layers_sounds_the_same_however_it_was_reached),
        cmocka_unit_test(what_the_game_sets_under_a_dial_is_heard_only_once_the_dial_goes),
        cmocka_unit_test(of_two_dials_the_later_name_counts_and_the_other_waits),
        cmocka_unit_test(a_dial_lies_over_the_games_weight_of_a_snapshot),
        cmocka_unit_test(a_drive_follows_its_names),
        stage_test(a_dial_lengthens_a_delay_and_leaves_the_games_time),
        cmocka_unit_test(a_kit_overrides_a_setting_among_the_dials),
        cmocka_unit_test(a_regions_values_are_not_among_the_games_snapshots),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
