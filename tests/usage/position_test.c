// A game's use of sound in the world: distance, panning, following, and a listener on the camera.
#include "support/stage.h"

// A steady level, so that a sample is the gain of its side.
static bell_voice hum_at(stage *scene, bell_vec3 position, const bell_profile *profile) {
    bell_play_options options = bell_play_defaults();
    options.loop = true;
    options.placement = BELL_PLACEMENT_WORLD;
    options.source.position = position;
    options.profile = profile;
    options.panning = BELL_PANNING_EQUAL_POWER;
    return stage_play(scene, stage_constant(scene, 1, RATE), &options);
}

static bell_voice play_at(stage *scene, bell_clip clip, bell_vec3 position, bell_panning panning) {
    bell_play_options options = bell_play_defaults();
    options.loop = true;
    options.placement = BELL_PLACEMENT_WORLD;
    options.source.position = position;
    options.panning = panning;
    return stage_play(scene, clip, &options);
}

static int open_with_listener(void **state) {
    stage *scene = *state = stage_open();
    const bell_listener listener = bell_listener_defaults();
    return bell_set_listener(scene->engine, &listener);
}

#define world_test(name) cmocka_unit_test_setup_teardown(name, open_with_listener, stage_teardown)

static double gain_at(stage *scene, bell_voice voice, float distance) {
    assert_ok(bell_voice_set_position(scene->engine, voice, (bell_vec3){distance, 0, 0}));
    return stage_settled(scene, RIGHT);
}

static void one_profile_gives_the_whole_game_full_gain_within_five_metres(void **state) {
    stage *scene = *state;
    bell_profile profile = bell_profile_defaults();
    profile.reference_distance = 5;
    profile.max_distance = 50;
    assert_ok(bell_set_default_profile(scene->engine, &profile));
    const bell_voice beacon = hum_at(scene, (bell_vec3){1, 0, 0}, NULL);
    assert_near(gain_at(scene, beacon, 2), 1, 1e-6);
    assert_near(gain_at(scene, beacon, 10), 0.5, 1e-6);
    assert_near(gain_at(scene, beacon, 50), 0.1, 1e-6);
    // The inverse curve takes no notice of the maximum.
    assert_near(gain_at(scene, beacon, 200), 0.025, 1e-6);
}

static void each_distance_curve_follows_its_formula(void **state) {
    stage *scene = *state;
    bell_profile profile = bell_profile_defaults();
    profile.reference_distance = 4;
    profile.max_distance = 36;
    profile.rolloff = 0.5f;
    const bell_voice beacon = hum_at(scene, (bell_vec3){1, 0, 0}, &profile);
    assert_near(gain_at(scene, beacon, 16), 4 / (4 + 0.5 * 12), 1e-6);

    profile.curve = BELL_CURVE_EXPONENTIAL;
    assert_ok(bell_voice_set_profile(scene->engine, beacon, &profile));
    assert_near(gain_at(scene, beacon, 16), pow(4, -0.5), 1e-6);

    profile.curve = BELL_CURVE_LINEAR;
    assert_ok(bell_voice_set_profile(scene->engine, beacon, &profile));
    assert_near(gain_at(scene, beacon, 16), 1 - 0.5 * 12 / 32, 1e-6);
    assert_near(gain_at(scene, beacon, 99), 0.5, 1e-6);
}

static void a_linear_curve_cuts_a_sound_out_at_its_range(void **state) {
    stage *scene = *state;
    bell_profile profile = bell_profile_defaults();
    profile.curve = BELL_CURVE_LINEAR;
    profile.max_distance = 21;
    const bell_voice beacon = hum_at(scene, (bell_vec3){1, 0, 0}, &profile);
    assert_near(gain_at(scene, beacon, 20), 0.05, 1e-6);
    assert_near(gain_at(scene, beacon, 21), 0, 0);
    assert_true(stage_voice(scene, beacon).is_virtual);
}

static void a_game_asks_how_loud_a_far_shot_would_be_before_it_plays_it(void **state) {
    stage *scene = *state;
    bell_listener ears = {.size = sizeof ears};
    assert_ok(bell_get_listener(scene->engine, &ears));
    const bell_source shot = {.position = {40, 0, 0}};
    bell_spatial_mix mix = {.size = sizeof mix};
    assert_ok(bell_compute_spatial_mix(&ears, &shot, NULL, &mix, NULL));
    assert_near(mix.gain, 1.0 / 40, 1e-7);
    hum_at(scene, shot.position, NULL);
    assert_near(stage_settled(scene, RIGHT), mix.gain, 1e-6);
}

static void a_change_of_gain_leaves_the_direction_alone(void **state) {
    stage *scene = *state;
    const bell_voice beacon = hum_at(scene, (bell_vec3){1, 0, -1}, NULL);
    assert_ok(bell_voice_set_gain(scene->engine, beacon, 0.1f, 0.2f));
    stage_run(scene, RATE / 4);
    for (uint32_t i = 0; i < RATE / 4; i++)
        assert_near(stage_at(scene, i, LEFT) / stage_at(scene, i, RIGHT), tan(PI / 8), 1e-5);
}

// How much a hiss at `other` differs from one straight ahead, against its level.
static double difference_from_ahead(stage *scene, bell_vec3 other, bell_panning panning) {
    const bell_clip hiss = stage_noise(scene, 1, 4 * TICK);
    uint32_t starts[2];
    for (int i = 0; i < 2; i++) {
        const bell_voice voice = play_at(scene, hiss, i ? other : (bell_vec3){0, 0, -1}, panning);
        starts[i] = stage_run(scene, 4 * TICK);
        assert_ok(bell_voice_stop(scene->engine, voice, 0));
        stage_run(scene, 2 * TICK);
    }
    double sum = 0;
    for (uint32_t i = 0; i < 4 * TICK; i++)
        sum += pow(stage_at(scene, starts[0] + i, LEFT) - stage_at(scene, starts[1] + i, LEFT), 2);
    return sqrt(sum / (4 * TICK)) / stage_rms(scene, LEFT, starts[0], starts[0] + 4 * TICK);
}

static void the_default_panning_tells_behind_and_above_from_ahead_and_equal_power_does_not(void **state) {
    stage *scene = *state;
    const bell_vec3 behind = {0, 0, 1}, above = {0, 0.8f, -0.6f};
    assert_at_least(difference_from_ahead(scene, behind, BELL_PANNING_INHERIT), 0.3);
    assert_at_least(difference_from_ahead(scene, above, BELL_PANNING_INHERIT), 0.3);
    assert_at_most(difference_from_ahead(scene, behind, BELL_PANNING_EQUAL_POWER), 1e-6);
    assert_at_most(difference_from_ahead(scene, above, BELL_PANNING_EQUAL_POWER), 1e-6);
}

// A head lets a low tone on the right through to the left ear, and equal-power panning does not.
static bool reaches_the_far_ear(stage *scene, double hz) {
    stage_settled(scene, LEFT);
    const uint32_t from = stage_run(scene, RATE / 10);
    assert_at_least(stage_tone(scene, RIGHT, from, scene->frame_count, hz), 0.1);
    return stage_tone(scene, LEFT, from, scene->frame_count, hz) > 0.01;
}

static void a_phone_turns_to_cheap_panning_in_one_place_and_one_sound_keeps_its_own(void **state) {
    stage *scene = *state;
    assert_int_equal(bell_get_panning(scene->engine), BELL_PANNING_HRTF);
    assert_ok(bell_set_panning(scene->engine, BELL_PANNING_EQUAL_POWER));
    assert_int_equal(bell_get_panning(scene->engine), BELL_PANNING_EQUAL_POWER);
    const bell_vec3 right = {1, 0, 0};
    play_at(scene, stage_sine(scene, 300, 0.4f, RATE), right, BELL_PANNING_INHERIT);
    const bell_voice siren = play_at(scene, stage_sine(scene, 500, 0.4f, RATE), right, BELL_PANNING_HRTF);
    assert_false(reaches_the_far_ear(scene, 300));
    assert_true(reaches_the_far_ear(scene, 500));
    assert_int_equal(stage_voice(scene, siren).panning, BELL_PANNING_HRTF);

    assert_ok(bell_voice_set_panning(scene->engine, siren, BELL_PANNING_EQUAL_POWER));
    assert_false(reaches_the_far_ear(scene, 500));
    assert_int_equal(stage_voice(scene, siren).panning, BELL_PANNING_EQUAL_POWER);
}

static void a_sound_that_takes_the_panning_of_its_day_is_spared_a_later_change(void **state) {
    stage *scene = *state;
    const bell_vec3 right = {1, 0, 0};
    play_at(scene, stage_sine(scene, 300, 0.4f, RATE), right, BELL_PANNING_INHERIT);
    play_at(scene, stage_sine(scene, 500, 0.4f, RATE), right, bell_get_panning(scene->engine));
    assert_true(reaches_the_far_ear(scene, 300));
    assert_ok(bell_set_panning(scene->engine, BELL_PANNING_EQUAL_POWER));
    assert_false(reaches_the_far_ear(scene, 300));
    assert_true(reaches_the_far_ear(scene, 500));
}

static void unless_asked_a_source_has_no_cone_and_no_doppler(void **state) {
    stage *scene = *state;
    const bell_vec3 right = {1, 0, 0}, away = {1, 0, 0}, velocity = {100, 0, 0};
    const bell_voice car =
        play_at(scene, stage_sine(scene, 440, 0.5f, RATE), right, BELL_PANNING_EQUAL_POWER);
    assert_ok(bell_voice_set_pose(scene->engine, car, right, away, velocity));
    stage_run(scene, RATE / 4);
    assert_near(stage_frequency(scene, RIGHT, 0, RATE / 4), 440, 0.01);
    assert_near(stage_tone(scene, RIGHT, 0, RATE / 4, 440), 0.5, 1e-4);
}

static void a_voice_follows_an_object_until_it_is_let_go(void **state) {
    stage *scene = *state;
    bell_vec3 wasp = {2, 0, 0};
    const bell_voice drone = hum_at(scene, wasp, NULL);
    assert_ok(bell_voice_follow(scene->engine, drone, &wasp));
    assert_near(stage_settled(scene, RIGHT), 0.5, 1e-6);
    wasp.x = -4;
    assert_near(stage_settled(scene, LEFT), 0.25, 1e-6);
    assert_near(stage_settled(scene, RIGHT), 0, 1e-6);

    assert_ok(bell_voice_follow(scene->engine, drone, NULL));
    wasp.x = 1;
    assert_near(stage_settled(scene, LEFT), 0.25, 1e-6);
}

static void a_fast_source_that_brushes_past_the_listener_does_not_crackle(void **state) {
    stage *scene = *state;
    bell_vec3 arrow = {-5, 0, -0.2f};
    assert_ok(bell_voice_follow(scene->engine, hum_at(scene, arrow, NULL), &arrow));
    for (int frame = 0; frame < 12; frame++) {
        stage_game_frame(scene);
        arrow.x += 0.9f;
    }
    assert_at_least(stage_peak(scene, LEFT, 0, scene->frame_count), 0.9);
    // The largest change is from one side to the other, spread over a whole game frame.
    assert_at_most(stage_step(scene, LEFT, 0, scene->frame_count), 1.0 / TICK);
}

static void the_listener_takes_the_cameras_vectors_as_they_are(void **state) {
    stage *scene = *state;
    hum_at(scene, (bell_vec3){10, 0, -2}, NULL);
    bell_listener camera = bell_listener_defaults();
    camera.position = (bell_vec3){10, 0, 0};
    assert_ok(bell_set_listener(scene->engine, &camera));
    assert_near(stage_settled(scene, LEFT), 0.5 * sqrt(0.5), 1e-6);

    // It turns left and looks down, with the world's up, so what was ahead is on its right.
    camera.forward = (bell_vec3){-cosf(0.5f), -sinf(0.5f), 0};
    assert_ok(bell_set_listener(scene->engine, &camera));
    assert_near(stage_settled(scene, RIGHT), 0.5, 1e-6);
    assert_near(stage_settled(scene, LEFT), 0, 1e-6);
}

static void a_flat_sound_takes_no_notice_of_the_listener(void **state) {
    stage *scene = *state;
    bell_listener camera = bell_listener_defaults();
    camera.position = (bell_vec3){500, 0, 0};
    assert_ok(bell_set_listener(scene->engine, &camera));
    stage_loop(scene, stage_constant(scene, 0.5f, RATE));
    assert_near(stage_settled(scene, LEFT), 0.5, 0);
    assert_near(stage_settled(scene, RIGHT), 0.5, 0);
}

static void a_2d_world_pans_by_the_offset_and_fades_by_any_curve(void **state) {
    stage *scene = *state;
    bell_profile profile = bell_profile_defaults();
    profile.panning = BELL_PANNING_PLANAR;
    profile.reference_distance = 100;
    profile.pan_width = 600;
    profile.max_pan = 1;
    assert_ok(bell_set_default_profile(scene->engine, &profile));
    play_at(scene, stage_constant(scene, 1, RATE), (bell_vec3){300, 400, 0}, BELL_PANNING_INHERIT);
    assert_near(stage_settled(scene, LEFT), 0.2 * cos(0.75 * PI / 2), 1e-6);
    assert_near(stage_settled(scene, RIGHT), 0.2 * sin(0.75 * PI / 2), 1e-6);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        world_test(one_profile_gives_the_whole_game_full_gain_within_five_metres),
        world_test(each_distance_curve_follows_its_formula),
        world_test(a_linear_curve_cuts_a_sound_out_at_its_range),
        world_test(a_game_asks_how_loud_a_far_shot_would_be_before_it_plays_it),
        world_test(a_change_of_gain_leaves_the_direction_alone),
        world_test(the_default_panning_tells_behind_and_above_from_ahead_and_equal_power_does_not),
        world_test(a_phone_turns_to_cheap_panning_in_one_place_and_one_sound_keeps_its_own),
        world_test(a_sound_that_takes_the_panning_of_its_day_is_spared_a_later_change),
        world_test(unless_asked_a_source_has_no_cone_and_no_doppler),
        world_test(a_voice_follows_an_object_until_it_is_let_go),
        world_test(a_fast_source_that_brushes_past_the_listener_does_not_crackle),
        world_test(the_listener_takes_the_cameras_vectors_as_they_are),
        world_test(a_flat_sound_takes_no_notice_of_the_listener),
        world_test(a_2d_world_pans_by_the_offset_and_fades_by_any_curve),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
