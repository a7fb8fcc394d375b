// Dials: curves, easing, and each thing that they can drive.
#include "support/band.h"

#define CURVE(...)                                                                                           \
    .points = (bell_curve_point[]){__VA_ARGS__},                                                             \
    .point_count = sizeof((bell_curve_point[]){__VA_ARGS__}) / sizeof(bell_curve_point)
#define IDENTITY CURVE({0, 0}, {1, 1})

static bell_result declare(band *group, const char *name, bell_drive drive, float value, float ease_seconds) {
    const bell_dial_options options = {.size = sizeof options, 1, &drive, value, ease_seconds};
    return bell_dial_declare(group->engine, name, &options);
}

static void declare_cue(band *group, bell_clip take) {
    bell_cue_options cue = bell_cue_defaults();
    cue.takes = &take;
    cue.take_count = 1;
    assert_ok(bell_cue_declare(group->engine, "hum", &cue));
}

static bell_voice play_on_key(band *group, float level) {
    bell_play_options options = bell_play_defaults();
    options.key = "fan";
    options.loop = true;
    return stage_play(group->scene, stage_constant(group->scene, level, 100), &options);
}

static float settle(band *group) {
    stage_run(group->scene, 3 * TICK);
    return stage_at(group->scene, group->scene->frame_count - 1, LEFT);
}

static void a_curve_is_piecewise_with_steps_and_level_ends(void **state) {
    band *group = *state;
    play_on_key(group, 1);
    assert_ok(declare(
        group, "x",
        (bell_drive){"fan", .kind = BELL_DRIVE_KEY_GAIN, CURVE({-2, 0.5f}, {0, 1}, {4, 0}, {4, 0.25f})}, 0,
        0));
    const bell_curve_point expected[] = {{-9, 0.5f},     {-1, 0.75f}, {0, 1},        {3, 0.25f},
                                         {3.5f, 0.125f}, {4, 0.25f},  {3e38f, 0.25f}};
    for (size_t i = 0; i < sizeof expected / sizeof *expected; i++) {
        assert_ok(bell_dial_set(group->engine, "x", expected[i].input, BELL_INHERIT));
        assert_near(settle(group), expected[i].output, 1e-6);
    }
    assert_at_most(stage_step(group->scene, LEFT, 0, group->scene->frame_count), 0.75 / SMOOTH_FRAMES);
}

static void it_eases_and_setting_it_every_frame_neither_delays_it_nor_allocates(void **state) {
    band *group = *state;
    play_on_key(group, 1);
    assert_ok(declare(group, "x", (bell_drive){"fan", .kind = BELL_DRIVE_KEY_GAIN, IDENTITY}, 0.5f, 0.32f));
    // Each place in the queue of packets gets its memory on first use.
    stage_run(group->scene, 64 * TICK);
    const size_t allocation_count = group->scene->memory.allocation_count;
    const uint32_t start = group->scene->frame_count;
    for (int tick = 0; tick < 25; tick++) {
        assert_ok(bell_dial_set(group->engine, "x", 1, BELL_INHERIT));
        assert_ok(bell_update(group->engine, (double)TICK / RATE));
        stage_render(group->scene, TICK);
    }
    for (uint32_t i = 0; i < 25 * TICK; i++)
        assert_near(stage_at(group->scene, start + i, LEFT), fmin(0.5 + 0.5 * i / (0.32 * RATE), 1), 1e-5);
    assert_int_equal(group->scene->memory.allocation_count, allocation_count);
}

static void play_hum(bell_engine *engine, const bell_event *event, void *user) {
    assert_ok(bell_cue_play(engine, "hum", NULL, NULL));
    assert_ok(bell_unsubscribe(engine, event->kind, play_hum, user));
}

static void every_voice_of_a_cue_is_scaled_from_its_first_frame(void **state) {
    band *group = *state;
    declare_cue(group, stage_constant(group->scene, 0.25f, RATE));
    assert_ok(bell_cue_loop(group->engine, "hum", NULL, NULL));
    assert_ok(declare(group, "x", (bell_drive){"hum", .kind = BELL_DRIVE_CUE_GAIN, IDENTITY}, 0.5f, 0));
    assert_near(settle(group), 0.125, 0);
    assert_ok(bell_cue_play(group->engine, "hum", NULL, NULL));
    assert_ok(bell_subscribe(group->engine, BELL_EVENT_UPDATE, play_hum, NULL));
    assert_near(stage_at(group->scene, stage_run(group->scene, TICK), LEFT), 0.375, 0);
    assert_ok(bell_dial_set(group->engine, "x", 0, BELL_INHERIT));
    assert_near(settle(group), 0, 0);
    assert_int_equal(stage_status(group->scene).virtual_count, 3);
    assert_ok(bell_dial_remove(group->engine, "x"));
    assert_near(settle(group), 0.75, 0);
}

static void a_rate_sets_the_pitch_and_the_pace_of_a_virtual_voice(void **state) {
    band *group = *state;
    declare_cue(group, stage_sine(group->scene, 200, 0.5f, 2 * RATE));
    assert_ok(declare(group, "rpm",
                      (bell_drive){"hum", .kind = BELL_DRIVE_CUE_RATE, CURVE({0, 1}, {8000, 3})}, 2000, 0));
    bell_voice voice;
    assert_ok(bell_cue_loop(group->engine, "hum", NULL, &voice));
    stage_run(group->scene, 10 * TICK);
    assert_near(stage_frequency(group->scene, LEFT, TICK, 10 * TICK), 300, 0.01);
    assert_ok(bell_voice_set_gain(group->engine, voice, 0, 0));
    stage_run(group->scene, 10 * TICK);
    assert_true(stage_voice(group->scene, voice).is_virtual);
    assert_near(stage_voice(group->scene, voice).position_seconds * RATE, 1.5 * 20 * TICK, 1e-3);
}

static void dials_multiply_each_other_and_a_fade_also_once_the_key_is_lost(void **state) {
    band *group = *state;
    const bell_voice voice = play_on_key(group, 1);
    assert_ok(declare(group, "a", (bell_drive){"fan", .kind = BELL_DRIVE_KEY_GAIN, IDENTITY}, 0.5f, 0));
    assert_ok(declare(group, "b", (bell_drive){"fan", .kind = BELL_DRIVE_KEY_GAIN, IDENTITY}, 0.5f, 0));
    assert_near(settle(group), 0.25, 0);
    assert_ok(bell_voice_stop(group->engine, voice, 1));
    assert_near(settle(group), 0.25 * (1 - (3.0 * TICK - 1) / RATE), 1e-5);
    assert_ok(bell_dial_set(group->engine, "b", 1, BELL_INHERIT));
    assert_near(settle(group), 0.5 * (1 - (6.0 * TICK - 1) / RATE), 1e-5);
}

static void it_drives_a_stem_of_a_track_that_starts_later(void **state) {
    band *group = *state;
    band_declare(group);
    assert_ok(
        declare(group, "tension", (bell_drive){"music", "high", .kind = BELL_DRIVE_STEM, IDENTITY}, 0, 0.1f));
    band_play(group, "layers", BELL_SYNC_NOW, 0);
    band_run_to(group, BAR);
    const uint32_t start = (uint32_t)band_info(group).start_frame;
    band_expect_stairs(group, start, BAR, 0, 1);
    assert_ok(bell_dial_set(group->engine, "tension", 1, BELL_INHERIT));
    band_run_to(group, 2 * BAR);
    band_expect_stairs(group, BAR + BEAT, 2 * BAR, BAR + BEAT - start, 2);
}

static void it_drives_a_cutoff_by_ratios_and_finds_a_new_filter(void **state) {
    band *group = *state;
    bell_effect_options filter = bell_effect_defaults(BELL_EFFECT_LOWPASS);
    filter.name = "dull";
    filter.q = 0.5f;
    bell_effect effect;
    assert_ok(bell_bus_add_effect(group->engine, bell_sfx_bus, &filter, &effect));
    assert_ok(
        declare(group, "x",
                (bell_drive){"sfx", "dull", .kind = BELL_DRIVE_EFFECT, .parameter = BELL_PARAMETER_FREQUENCY,
                             .geometric = true, CURVE({0, 100}, {3, 12500})},
                1, 0));
    stage_loop(group->scene, stage_sine(group->scene, 500, 1, RATE));
    for (int round = 0; round < 2; round++) {
        const uint32_t start = stage_run(group->scene, 20 * TICK);
        // At its cutoff, a low-pass has the gain Q.
        assert_near(stage_tone(group->scene, LEFT, start + 10 * TICK, start + 20 * TICK, 500), 0.5, 1e-3);
        assert_ok(bell_effect_remove(group->engine, effect, 0));
        settle(group);
        assert_ok(bell_bus_add_effect(group->engine, bell_sfx_bus, &filter, &effect));
    }
    assert_int_equal(bell_last_error(group->engine)->code, BELL_OK);
}

static void it_drives_a_bus_volume_and_a_snapshot(void **state) {
    band *group = *state;
    play_on_key(group, 1);
    bell_snapshot_options snapshot = bell_snapshot_defaults();
    snapshot.name = "under";
    snapshot.values = &(bell_snapshot_value){"master", .setting = BELL_SETTING_VOLUME, .value = 0};
    snapshot.value_count = 1;
    assert_ok(bell_snapshot_create(group->engine, &snapshot, NULL));
    assert_ok(declare(group, "a", (bell_drive){"sfx", .kind = BELL_DRIVE_BUS_VOLUME, IDENTITY}, 0.5f, 0));
    assert_ok(declare(group, "b", (bell_drive){"under", .kind = BELL_DRIVE_SNAPSHOT, IDENTITY}, 0, 0));
    assert_near(stage_at(group->scene, stage_run(group->scene, TICK), LEFT), 0.5, 0);
    assert_ok(bell_dial_set(group->engine, "b", 0.75f, BELL_INHERIT));
    assert_near(settle(group), 0.125, 1e-6);
}

static void mistakes_are_named_and_change_nothing(void **state) {
    band *group = *state;
    const bell_error *error = bell_last_error(group->engine);
    play_on_key(group, 1);
    assert_ok(declare(group, "rpm", (bell_drive){"fan", .kind = BELL_DRIVE_KEY_GAIN, IDENTITY}, 0.5f, 0));
    const struct {
        bell_drive drive;
        const char *message;
    } cases[] = {
        {{"fan", .kind = BELL_DRIVE_KEY_GAIN, CURVE({1, 0}, {0, 1})}, "drive 0: the input 0 comes after 1"},
        {{"fan", .kind = BELL_DRIVE_KEY_GAIN, CURVE({0, NAN})}, "an output is"},
        {{"fan", .kind = BELL_DRIVE_KEY_RATE, IDENTITY}, "an output is 0"},
        {{"fan", .kind = BELL_DRIVE_KEY_GAIN, .geometric = true, IDENTITY}, "above 0"},
        {{"fan", .kind = BELL_DRIVE_KEY_GAIN}, "point_count"},
        {{"hum", .kind = BELL_DRIVE_CUE_GAIN, IDENTITY}, "hum"},
        {{"sfz", .kind = BELL_DRIVE_BUS_VOLUME, IDENTITY}, "\"sfx\""},
        {{"sfx", "room", .kind = BELL_DRIVE_EFFECT, .parameter = BELL_PARAMETER_DECAY, IDENTITY}, "ramps"},
        {{"music", .kind = BELL_DRIVE_STEM, IDENTITY}, "part is NULL"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        assert_int_not_equal(declare(group, "rpm", cases[i].drive, 1, 0), BELL_OK);
        assert_contains(error->message, cases[i].message);
    }
    assert_result(bell_dial_set(group->engine, "rpm", INFINITY, BELL_INHERIT), BELL_ERROR_ARGUMENT);
    assert_result(bell_dial_set(group->engine, "rmp", 1, BELL_INHERIT), BELL_ERROR_NOT_FOUND);
    assert_contains(error->message, "the nearest is \"rpm\"");
    assert_result(bell_dial_set(NULL, "rpm", 1, BELL_INHERIT), BELL_ERROR_ARGUMENT);
    assert_near(settle(group), 0.5, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        band_test(a_curve_is_piecewise_with_steps_and_level_ends),
        band_test(it_eases_and_setting_it_every_frame_neither_delays_it_nor_allocates),
        band_test(every_voice_of_a_cue_is_scaled_from_its_first_frame),
        band_test(a_rate_sets_the_pitch_and_the_pace_of_a_virtual_voice),
        band_test(dials_multiply_each_other_and_a_fade_also_once_the_key_is_lost),
        band_test(it_drives_a_stem_of_a_track_that_starts_later),
        band_live_test(it_drives_a_stem_of_a_track_that_starts_later),
        band_test(it_drives_a_cutoff_by_ratios_and_finds_a_new_filter),
        band_test(it_drives_a_bus_volume_and_a_snapshot),
        band_test(mistakes_are_named_and_change_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
