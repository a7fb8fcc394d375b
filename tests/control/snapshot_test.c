// Snapshots: blending by weight over the explicit settings, and giving them back.
#include "support/desk.h"

static bell_snapshot_value volume_of(const char *bus, double value) {
    return (bell_snapshot_value){.bus = bus, .setting = BELL_SETTING_VOLUME, .value = value};
}

static bell_snapshot_value gain_of_effect(const char *bus, const char *effect, double value) {
    return (bell_snapshot_value){bus, effect, BELL_SETTING_EFFECT, BELL_PARAMETER_GAIN, value};
}

static bell_snapshot_options options_for(const bell_snapshot_value *values, uint32_t count) {
    bell_snapshot_options options = bell_snapshot_defaults();
    options.values = values;
    options.value_count = count;
    return options;
}

static bell_snapshot make(stage *scene, bell_snapshot_value value, int32_t priority, float weight) {
    bell_snapshot_options options = options_for(&value, 1);
    options.priority = priority;
    options.weight = weight;
    bell_snapshot snapshot;
    assert_ok(bell_snapshot_create(scene->engine, &options, &snapshot));
    return snapshot;
}

static void weigh(stage *scene, bell_snapshot snapshot, float weight, float seconds) {
    assert_ok(bell_snapshot_set_weight(scene->engine, snapshot, weight, seconds));
}

static void every_kind_of_setting_blends_in_and_comes_back_exactly(void **state) {
    stage *scene = *state;
    const bell_effect_options effect = desk_gain("level", 0.7f);
    bell_bus_options bus = desk_describe("sfx", NULL);
    bus.volume = 0.9f, bus.trim = 0.8f, bus.wet = 0.6f, bus.dry = 0.1f;
    bus.effects = &effect;
    bus.sends = &(bell_send){"ui", 0.3f, true};
    bus.effect_count = bus.send_count = 1;
    assert_ok(bell_buses_replace(scene->engine, &bus, 1));
    desk_hum(scene, bell_sfx_bus);
    const float before = desk_settle(scene);
    const double mixed = 0.6 * 0.7 + 0.1;
    const struct {
        bell_snapshot_value value;
        double expected;
    } rows[] = {
        {{"sfx", NULL, BELL_SETTING_VOLUME, 0, 0.2}, 0.8 * mixed * (0.2 + 0.3)},
        {{"sfx", NULL, BELL_SETTING_TRIM, 0, 0.2}, 0.2 * mixed * 1.2},
        {{"sfx", NULL, BELL_SETTING_WET, 0, 0.2}, 0.8 * (0.2 * 0.7 + 0.1) * 1.2},
        {{"sfx", NULL, BELL_SETTING_DRY, 0, 0.5}, 0.8 * (0.6 * 0.7 + 0.5) * 1.2},
        {{"sfx", "ui", BELL_SETTING_SEND, 0, 1}, 0.8 * mixed * (0.9 + 1)},
        {gain_of_effect("sfx", "level", 0.2), 0.8 * (0.6 * 0.2 + 0.1) * 1.2},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        const bell_snapshot snapshot = make(scene, rows[i].value, 0, 0);
        weigh(scene, snapshot, 1, 0.02f);
        desk_assert_line(scene, stage_run(scene, 2 * TICK), 960, before, rows[i].expected);
        weigh(scene, snapshot, 0.25f, 0);
        assert_near(desk_settle(scene), 0.75 * before + 0.25 * rows[i].expected, 1e-6);
        assert_true(desk_info(scene, bell_sfx_bus).volume == 0.9f);
        weigh(scene, snapshot, 0, 0.02f);
        assert_near(desk_settle(scene), before, 0);
    }
}

static void equals_share_and_a_higher_priority_lies_over_them(void **state) {
    stage *scene = *state;
    desk_hum(scene, bell_sfx_bus);
    const bell_snapshot paused = make(scene, volume_of("sfx", 0.1), 1, 0);
    const bell_snapshot cave = make(scene, volume_of("sfx", 0.5), 0, 0.5f);
    const bell_snapshot hall = make(scene, volume_of("sfx", 2), 0, 0.25f);
    stage_run(scene, TICK);
    assert_near(stage_at(scene, 0, LEFT), 0.25 + 0.25 + 0.5, 1e-6);
    weigh(scene, cave, 1, BELL_SMOOTH);
    weigh(scene, hall, 0.5f, 0);
    assert_near(desk_settle(scene), (0.5 + 0.5 * 2) / 1.5, 1e-6);
    weigh(scene, hall, 1, 0);
    weigh(scene, paused, 0.5f, BELL_SMOOTH);
    assert_near(desk_settle(scene), 0.5 * 1.25 + 0.5 * 0.1, 1e-6);
    weigh(scene, paused, 1, BELL_SMOOTH);
    assert_near(desk_settle(scene), 0.1f, 0);
}

static void a_weight_that_wavers_on_every_frame_still_arrives(void **state) {
    stage *scene = *state;
    const bell_snapshot snapshot = make(scene, volume_of("sfx", 0.5), 0, 0);
    for (int tick = 0; tick < 80; tick++) {
        stage_game_frame(scene);
        weigh(scene, snapshot, tick % 2 ? 1 : 0.999f, 0.16f);
    }
    bell_snapshot_info info = {.size = sizeof info};
    assert_ok(bell_snapshot_get_info(scene->engine, snapshot, &info));
    assert_near(info.audible_weight, 1, 0.002);
}

static void an_explicit_fade_and_a_blend_run_through_each_other(void **state) {
    stage *scene = *state;
    desk_hum(scene, bell_sfx_bus);
    const bell_snapshot snapshot = make(scene, volume_of("sfx", 0.5), 0, 0);
    assert_ok(bell_bus_set_volume(scene->engine, bell_sfx_bus, 0.2f, 0.2f));
    weigh(scene, snapshot, 0.5f, 0.05f);
    stage_update(scene);
    stage_render(scene, 12800);
    for (uint32_t frame = 0; frame < 12800; frame++) {
        const double own = 1 - 0.8 * fmin(frame / 9600.0, 1), weight = 0.5 * fmin(frame / 2400.0, 1);
        assert_near(stage_at(scene, frame, LEFT), own * (1 - weight) + 0.5 * weight, 1e-6);
    }
    weigh(scene, snapshot, 0, BELL_SMOOTH);
    assert_near(desk_settle(scene), 0.2f, 0);
}

static void an_effect_value_set_under_a_snapshot_shows_when_it_lifts(void **state) {
    stage *scene = *state;
    const bell_effect_options options = desk_gain("level", 1);
    bell_effect effect;
    assert_ok(bell_bus_add_effect(scene->engine, bell_sfx_bus, &options, &effect));
    desk_hum(scene, bell_sfx_bus);
    const bell_snapshot snapshot = make(scene, gain_of_effect("sfx", "level", 0.25), 0, 1);
    stage_run(scene, TICK);
    assert_ok(bell_effect_set(scene->engine, effect, BELL_PARAMETER_GAIN, 0.6f, 0));
    desk_settle(scene);
    desk_assert_line(scene, 0, scene->frame_count - 1, 0.25, 0.25);
    weigh(scene, snapshot, 0, 10);
    stage_run(scene, TICK);
    weigh(scene, snapshot, 0, 0);
    assert_near(stage_at(scene, stage_run(scene, TICK), LEFT), 0.6f, 0);
}

// A low shelf's gain is that of a constant. Unlike a gain effect's, its place in the table is not its number.
static void a_blend_of_a_filter_ends_and_follows_a_new_filter(void **state) {
    stage *scene = *state;
    bell_effect_options options = bell_effect_defaults(BELL_EFFECT_LOWSHELF);
    options.name = "shelf";
    options.gain_db = -20;
    bell_effect effect;
    assert_ok(bell_bus_add_effect(scene->engine, bell_sfx_bus, &options, &effect));
    desk_hum(scene, bell_sfx_bus);
    const bell_snapshot_value flat = {"sfx", "shelf", BELL_SETTING_EFFECT, BELL_PARAMETER_GAIN_DB, 0};
    const bell_snapshot under = make(scene, flat, 0, 1), over = make(scene, flat, 1, 1);
    stage_run(scene, 10 * TICK);
    assert_near(desk_settle(scene), 1, 1e-4);

    assert_ok(bell_effect_remove(scene->engine, effect, 0));
    assert_ok(bell_bus_add_effect(scene->engine, bell_sfx_bus, &options, &effect));
    stage_run(scene, 10 * TICK);
    assert_near(desk_settle(scene), 1, 1e-4);

    weigh(scene, under, 0, 0.05f);
    weigh(scene, over, 0, 0.2f);
    stage_run(scene, 30 * TICK);
    assert_near(desk_settle(scene), 0.1, 1e-4);
}

static void a_short_blend_does_not_hurry_a_long_one(void **state) {
    stage *scene = *state;
    desk_hum(scene, bell_sfx_bus);
    const bell_snapshot slow = make(scene, volume_of("sfx", 0), 0, 0),
                        fast = make(scene, volume_of("sfx", 0), 0, 0);
    weigh(scene, slow, 0.5f, 0.16f);
    stage_run(scene, 2 * TICK);
    weigh(scene, fast, 0.25f, 0.016f);
    stage_run(scene, 10 * TICK);
    desk_assert_line(scene, 0, 2 * TICK, 1, 0.9);
    desk_assert_line(scene, 2 * TICK, TICK, 0.9, 0.6);
    desk_assert_line(scene, 3 * TICK, 7 * TICK, 0.6, 0.25);
}

static void weights_set_on_every_frame_allocate_nothing_and_arrive(void **state) {
    stage *scene = *state;
    desk_hum(scene, bell_sfx_bus);
    const bell_snapshot snapshot = make(scene, volume_of("sfx", 0.2), 0, 0);
    size_t allocation_count = 0;
    for (int frame = 0; frame < 60; frame++) {
        weigh(scene, snapshot, frame < 50 ? (float)frame / 50 : 0, 0.05f);
        stage_update(scene);
        stage_render(scene, TICK);
        if (frame == 30)
            allocation_count = scene->memory.allocation_count;
    }
    assert_int_equal(scene->memory.allocation_count, allocation_count);
    assert_at_most(stage_step(scene, LEFT, 0, scene->frame_count), 0.8 / 2400);
    assert_at_most(stage_at(scene, 50 * TICK, LEFT), 0.3);
    assert_near(stage_at(scene, scene->frame_count - 1, LEFT), 1, 0);
}

static void a_snapshot_wakes_and_silences_voices(void **state) {
    stage *scene = *state;
    const bell_voice voice = desk_hum(scene, bell_sfx_bus);
    assert_ok(bell_bus_set_volume(scene->engine, bell_sfx_bus, 0, 0));
    const bell_snapshot snapshot = make(scene, volume_of("sfx", 0.5), 0, 1);
    assert_near(desk_settle(scene), 0.5, 0);
    assert_ok(bell_snapshot_remove(scene->engine, snapshot, 0.1f));
    assert_result(bell_snapshot_set_weight(scene->engine, snapshot, 1, 0), BELL_ERROR_STALE);
    desk_assert_line(scene, stage_run(scene, 8 * TICK), 4800, 0.5, 0);
    assert_true(stage_voice(scene, voice).is_virtual);
}

static void values_follow_their_names_through_edits(void **state) {
    stage *scene = *state;
    bell_effect_options effect = desk_gain("level", 1);
    bell_bus_options cave = desk_describe("cave", NULL);
    cave.effects = &effect;
    cave.sends = &(bell_send){"ui", 0, false};
    cave.effect_count = cave.send_count = 1;
    assert_ok(bell_buses_replace(scene->engine, &cave, 1));
    const bell_snapshot send =
        make(scene, (bell_snapshot_value){"cave", "ui", BELL_SETTING_SEND, 0, 2}, 0, 1);
    make(scene, gain_of_effect("cave", "level", 0.25), 0, 1);
    assert_ok(bell_buses_replace(scene->engine, NULL, 0));
    desk_settle(scene);

    assert_ok(bell_buses_replace(scene->engine, &cave, 1));
    const bell_bus bus = desk_find(scene, "cave");
    desk_hum(scene, bus);
    desk_assert_line(scene, stage_run(scene, 2 * TICK), TICK, 0.75, 0.75);
    assert_ok(bell_bus_set_send(scene->engine, bus, bell_ui_bus, 0, true, BELL_SMOOTH));
    desk_assert_line(scene, stage_run(scene, 2 * TICK), TICK, 0.75, 0.75);

    bell_effect handle;
    assert_ok(bell_bus_find_effect(scene->engine, bus, "level", &handle));
    effect.name = "renamed";
    assert_ok(bell_effect_set_options(scene->engine, handle, &effect, 0));
    assert_near(desk_settle(scene), 3, 0);
    assert_ok(bell_bus_remove_send(scene->engine, bus, bell_ui_bus, 10));
    assert_ok(bell_snapshot_remove(scene->engine, send, 0));
    stage_run(scene, TICK);
    assert_ok(bell_bus_set_send(scene->engine, bus, bell_ui_bus, 0.5f, true, BELL_SMOOTH));
    assert_near(desk_settle(scene), 1.5, 0);
}

static void a_snapshot_is_found_listed_and_described(void **state) {
    stage *scene = *state;
    bell_snapshot_options options = bell_snapshot_defaults();
    options.name = "underwater";
    bell_snapshot made, found;
    assert_desk_refuses(scene, bell_snapshot_find(scene->engine, "wet", &found), BELL_ERROR_NOT_FOUND,
                        "\"wet\"");
    assert_ok(bell_snapshot_create(scene->engine, &options, &made));
    assert_desk_refuses(scene, bell_snapshot_create(scene->engine, &options, NULL), BELL_ERROR_EXISTS,
                        "\"underwater\"");
    assert_desk_refuses(scene, bell_snapshot_find(scene->engine, "undrwater", &found), BELL_ERROR_NOT_FOUND,
                        "\"underwater\"");
    assert_ok(bell_snapshot_find(scene->engine, "underwater", &found));
    assert_int_equal(found.id, made.id);
    assert_int_equal(bell_list_snapshots(scene->engine, &found, 1), 1);
    assert_string_equal(bell_snapshot_get_name(scene->engine, found), "underwater");
    weigh(scene, made, 1, 0.064f);
    stage_run(scene, TICK);
    bell_snapshot_info info = {.size = sizeof info};
    assert_ok(bell_snapshot_get_info(scene->engine, made, &info));
    assert_near(info.weight, 1, 0);
    assert_near(info.audible_weight, 0.25, 1e-6);
    assert_ok(bell_snapshot_remove(scene->engine, made, 1));
    assert_ok(bell_snapshot_create(scene->engine, &options, NULL));
}

static void bad_values_and_weights_are_refused_and_change_nothing(void **state) {
    stage *scene = *state;
    bell_effect_options echo = desk_echo(0.1f, 0);
    echo.name = "echo";
    assert_ok(bell_bus_add_effect(scene->engine, bell_ui_bus, &echo, NULL));
    desk_hum(scene, bell_sfx_bus);
    const struct {
        bell_snapshot_value value;
        bell_result code;
        const char *part;
    } rows[] = {
        {volume_of("sfz", 1), BELL_ERROR_NOT_FOUND, "value 1: there is no bus \"sfz\""},
        {volume_of(NULL, 1), BELL_ERROR_ARGUMENT, "name"},
        {volume_of("sfx", 1), BELL_ERROR_EXISTS, "same setting"},
        {volume_of("ui", NAN), BELL_ERROR_ARGUMENT, "gain"},
        {{"ui", NULL, 6, 0, 1}, BELL_ERROR_ARGUMENT, "setting"},
        {{"ui", "music", BELL_SETTING_SEND, 0, 1}, BELL_ERROR_NOT_FOUND, "no send to \"music\""},
        {gain_of_effect("ui", "ecco", 1), BELL_ERROR_NOT_FOUND, "no effect \"ecco\""},
        {gain_of_effect("ui", "echo", 1), BELL_ERROR_ARGUMENT, "gain"},
        {{"ui", "echo", BELL_SETTING_EFFECT, BELL_PARAMETER_FEEDBACK, 1e300},
         BELL_ERROR_ARGUMENT,
         "feedback"},
        {{"ui", "echo", BELL_SETTING_EFFECT, BELL_PARAMETER_TIME, 0.2}, BELL_ERROR_ARGUMENT, "glide"},
        {{"ui", "echo", BELL_SETTING_EFFECT, BELL_PARAMETER_MAX_TIME, 1},
         BELL_ERROR_ARGUMENT,
         "does not ramp"},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        const bell_snapshot_value values[] = {volume_of("sfx", 0), rows[i].value};
        bell_snapshot_options options = options_for(values, 2);
        options.weight = 1;
        assert_desk_refuses(scene, bell_snapshot_create(scene->engine, &options, NULL), rows[i].code,
                            rows[i].part);
    }
    const bell_snapshot snapshot = make(scene, volume_of("sfx", 0), 0, 0.5f);
    assert_desk_refuses(scene, bell_snapshot_set_weight(scene->engine, snapshot, 1.5f, 0),
                        BELL_ERROR_ARGUMENT, "weight");
    assert_result(bell_snapshot_set_weight(scene->engine, snapshot, NAN, 0), BELL_ERROR_ARGUMENT);
    assert_near(desk_settle(scene), 0.5, 0);
}

static void a_snapshot_without_memory_leaves_no_trace(void **state) {
    stage *scene = *state;
    desk_hum(scene, bell_sfx_bus);
    const bell_snapshot_value values[] = {volume_of("sfx", 0.5), volume_of("master", 0.5)};
    bell_snapshot_options options = options_for(values, 2);
    options.name = "paused";
    options.weight = 1;
    for (size_t number = 1;; number++) {
        scene->memory.refuse_number = scene->memory.allocation_count + number;
        const bell_result result = bell_snapshot_create(scene->engine, &options, NULL);
        scene->memory.refuse_number = 0;
        if (result == BELL_OK)
            break;
        assert_result(result, BELL_ERROR_MEMORY);
        assert_near(desk_settle(scene), 1, 0);
    }
    assert_near(desk_settle(scene), 0.25, 0);
}

static void a_snapshot_that_goes_before_any_update_is_never_heard(void **state) {
    stage *scene = *state;
    desk_hum(scene, bell_sfx_bus);
    const float level = desk_settle(scene);
    assert_ok(bell_snapshot_remove(scene->engine, make(scene, volume_of("sfx", 0), 0, 1), 1));
    const uint32_t start = stage_run(scene, 4 * TICK);
    for (uint32_t frame = start; frame < scene->frame_count; frame++)
        assert_near(stage_at(scene, frame, LEFT), level, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        stage_test(every_kind_of_setting_blends_in_and_comes_back_exactly),
        stage_test(equals_share_and_a_higher_priority_lies_over_them),
        stage_test(a_weight_that_wavers_on_every_frame_still_arrives),
        stage_test(an_explicit_fade_and_a_blend_run_through_each_other),
        stage_test(an_effect_value_set_under_a_snapshot_shows_when_it_lifts),
        stage_test(a_blend_of_a_filter_ends_and_follows_a_new_filter),
        stage_test(a_short_blend_does_not_hurry_a_long_one),
        stage_test(weights_set_on_every_frame_allocate_nothing_and_arrive),
        stage_test(a_snapshot_wakes_and_silences_voices),
        stage_test(values_follow_their_names_through_edits),
        stage_test(a_snapshot_is_found_listed_and_described),
        stage_test(bad_values_and_weights_are_refused_and_change_nothing),
        stage_test(a_snapshot_that_goes_before_any_update_is_never_heard),
        stage_test(a_snapshot_without_memory_leaves_no_trace),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
