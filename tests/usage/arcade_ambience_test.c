// What plays on in a 2D game: music in channels, and sounds that sit in the world.
#include "support/cue_rig.h"
#include "support/mocks/mock_files.h"

// Each track is one level, so a sample tells which are playing and how loudly.
static stage *with_tracks(mock_stage *disk) {
    mock_add(disk, "woods.wav", RATE / 2, 0.5f);
    mock_add(disk, "duel.wav", RATE / 2, -0.25f);
    mock_add(disk, "rain.wav", RATE / 2, 0.125f);
    return disk->scene;
}

static float level_after(stage *game, double seconds) {
    stage_run(game, (uint32_t)(seconds * RATE));
    return stage_at(game, game->frame_count - 1, LEFT);
}

static bell_music_options linear_fade(float seconds) {
    bell_music_options options = bell_music_defaults();
    options.crossfade_seconds = options.fade_in_seconds = seconds;
    options.crossfade_curve = BELL_FADE_LINEAR;
    return options;
}

static void a_track_is_streamed_fades_in_and_loops(void **state) {
    stage *game = with_tracks(*state);
    const bell_music_options options = linear_fade(1.2f);
    assert_ok(bell_music_play(game->engine, NULL, "woods.wav", &options));
    assert_near(level_after(game, 0.6), 0.25, 0.015);
    assert_near(level_after(game, 1), 0.5, 0);
    assert_string_equal(bell_music_get_track(game->engine, NULL), "woods.wav");
    bell_stream_totals streams = {.size = sizeof streams};
    assert_ok(bell_get_stream_totals(game->engine, &streams));
    assert_int_equal(streams.stream_count, 1);
}

static void a_new_track_crossfades_its_own_channel_alone(void **state) {
    stage *game = with_tracks(*state);
    assert_ok(bell_music_play(game->engine, NULL, "woods.wav", NULL));
    assert_ok(bell_music_play(game->engine, "weather", "rain.wav", NULL));
    assert_near(level_after(game, 0.1), 0.5 + 0.125, 0);

    const bell_music_options options = linear_fade(0.6f);
    assert_ok(bell_music_play(game->engine, NULL, "duel.wav", &options));
    assert_near(level_after(game, 0.3), (0.5 - 0.25) / 2 + 0.125, 0.045);
    assert_near(level_after(game, 0.4), -0.25 + 0.125, 0);

    assert_ok(bell_music_stop_all(game->engine, 2));
    assert_null(bell_music_get_track(game->engine, NULL));
    assert_between(level_after(game, 1), -0.11, -0.05);
    assert_near(level_after(game, 1.1), 0, 0);
}

static double track_position(stage *game) {
    bell_music_info info = {.size = sizeof info};
    assert_ok(bell_music_get_info(game->engine, NULL, &info));
    return info.position_seconds;
}

static void the_same_track_again_changes_only_its_level(void **state) {
    stage *game = with_tracks(*state);
    assert_ok(bell_music_play(game->engine, NULL, "woods.wav", NULL));
    stage_run(game, 10 * TICK);
    const double position = track_position(game);

    bell_music_options quieter = linear_fade(0.1f);
    quieter.gain = 0.25f;
    assert_ok(bell_music_play(game->engine, NULL, "woods.wav", &quieter));
    assert_near(level_after(game, 0.16), 0.125, 0);
    assert_near(track_position(game), position + 0.16, 1e-6);
}

static void a_track_that_does_not_loop_leaves_its_channel_empty(void **state) {
    stage *game = with_tracks(*state);
    bell_music_options once = bell_music_defaults();
    once.loop = false;
    assert_ok(bell_music_play(game->engine, NULL, "woods.wav", &once));
    assert_near(level_after(game, 0.4), 0.5, 0);
    assert_near(level_after(game, 0.2), 0, 0);
    assert_null(bell_music_get_track(game->engine, NULL));
}

static void pausing_holds_every_channel_where_it_is(void **state) {
    stage *game = with_tracks(*state);
    assert_ok(bell_music_play(game->engine, NULL, "woods.wav", NULL));
    assert_ok(bell_music_play(game->engine, "weather", "rain.wav", NULL));
    stage_run(game, 10 * TICK);

    assert_ok(bell_music_set_paused(game->engine, true));
    assert_near(level_after(game, 0.2), 0, 0);
    assert_near(track_position(game), 0.16, 0.02);
    assert_ok(bell_music_set_paused(game->engine, false));
    assert_near(level_after(game, 0.1), 0.625, 0);
    assert_near(track_position(game), 0.26, 0.03);
}

static void music_asked_for_before_the_first_gesture_waits_for_it(void **state) {
    stage *game = with_tracks(*state);
    assert_ok(bell_set_locked(game->engine, true));
    assert_ok(bell_music_play(game->engine, NULL, "woods.wav", NULL));
    assert_near(level_after(game, 0.2), 0, 0);
    assert_ok(bell_set_locked(game->engine, false));
    assert_near(level_after(game, 0.1), 0.5, 0);
}

static void two_sliders_set_music_and_effects_apart(void **state) {
    stage *game = with_tracks(*state);
    assert_ok(bell_apply_preset(game->engine, BELL_PRESET_LEAN_2D));
    assert_near(bell_get_sfx_volume(game->engine), 1, 0);
    assert_near(bell_get_music_volume(game->engine), 1, 0);
    bell_music_options half = bell_music_defaults();
    half.gain = 0.5f;
    assert_ok(bell_music_play(game->engine, NULL, "woods.wav", &half));
    stage_loop(game, stage_constant(game, 1, 100));

    assert_ok(bell_set_sfx_volume(game->engine, 0));
    assert_ok(bell_set_music_volume(game->engine, 0.4f));
    assert_near(level_after(game, 0.1), 0.5 * 0.5 * 0.6 * 0.4, 1e-6);
    assert_ok(bell_set_sfx_volume(game->engine, 0.6f));
    assert_ok(bell_set_music_volume(game->engine, 0));
    assert_near(level_after(game, 0.1), 0.5 * 0.8 * 0.6, 1e-4);
}

static void walk_to(stage *game, float x) {
    bell_listener hero = bell_listener_defaults();
    hero.position.x = x;
    assert_ok(bell_set_listener(game->engine, &hero));
}

static bell_voice emit(stage *game, bell_clip clip, float x, bool loop) {
    bell_profile profile = bell_profile_planar(400);
    profile.muffle_distance = 0;
    bell_play_options options = play_at(x);
    options.profile = &profile;
    options.loop = loop;
    return stage_play(game, clip, &options);
}

static void the_mix_of_a_place_can_be_worked_out_with_no_engine(void **state) {
    (void)state;
    const bell_listener hero = bell_listener_defaults();
    const bell_source mill = {.position = {-120, 160, 0}};
    bell_profile profile = bell_profile_planar(400);
    bell_spatial_mix mix = {.size = sizeof mix};
    assert_ok(bell_compute_spatial_mix(&hero, &mill, &profile, &mix, NULL));
    assert_near(mix.gain, pow(0.5, 1.5), 1e-6);
    assert_near(mix.pan, -0.8 * 120 / 200, 1e-6);
    assert_near(mix.cutoff_hz, sqrt(18000 * 1800), 0.1);

    profile.rolloff = 1;
    profile.max_pan = 0.5f;
    profile.pan_width = 100;
    profile.muffle_distance = 0;
    assert_ok(bell_compute_spatial_mix(&hero, &mill, &profile, &mix, NULL));
    assert_near(mix.gain, 0.5, 1e-6);
    assert_near(mix.pan, -0.5, 1e-6);
    assert_near(mix.cutoff_hz, 0, 0);
}

static void an_emitter_moves_with_a_point_that_the_game_writes_and_does_not_click(void **state) {
    stage *game = *state;
    walk_to(game, 0);
    bell_vec3 boat = {-200, 0, 0};
    assert_ok(bell_voice_follow(game->engine, emit(game, stage_constant(game, 1, 100), boat.x, true), &boat));
    const double gain = pow(0.5, 1.5), near_side = cos(0.2 * PI / 4), far_side = sin(0.2 * PI / 4);
    assert_near(stage_settle(game), gain * near_side, 1e-5);

    boat.x = 200;
    const uint32_t jump = game->frame_count;
    assert_near(stage_settle(game), gain * far_side, 1e-5);
    assert_at_most(stage_step(game, LEFT, jump - 1, game->frame_count), 2 * gain / SMOOTH_FRAMES);
}

static void a_loop_out_of_range_costs_no_voice_and_seems_to_have_played_on(void **state) {
    stage *game = *state;
    walk_to(game, 0);
    emit(game, stage_stairs(game, 10000), 0, true);
    stage_run(game, 3 * TICK);

    walk_to(game, 500);
    assert_near(level_after(game, 0.48), 0, 0);
    assert_int_equal(stage_status(game).real_count, 0);
    walk_to(game, 0);
    const float level = stage_settle(game);
    assert_near(level, STAIR((game->frame_count - 1) % 10000) * sqrt(0.5), 1e-8);
}

static void a_one_shot_out_of_range_is_skipped(void **state) {
    stage *game = *state;
    const bell_clip splash = stage_constant(game, 1, RATE);
    walk_to(game, 0);
    assert_int_not_equal(emit(game, splash, 390, false).id, 0);
    assert_int_equal(emit(game, splash, 410, false).id, 0);
    assert_int_equal(bell_last_drop(game->engine), BELL_DROP_OUT_OF_RANGE);
}

static void emitters_share_a_bus_for_their_volume_and_to_end_together(void **state) {
    stage *game = *state;
    bell_play_options options = bell_play_defaults();
    options.loop = true;
    assert_ok(bell_bus_create(game->engine, "ambience", bell_sfx_bus, &options.bus));
    assert_ok(bell_bus_set_volume(game->engine, options.bus, 0.5f, 0));
    const bell_voice fire = stage_play(game, stage_constant(game, 0.5f, 100), &options);
    stage_play(game, stage_constant(game, 0.25f, 100), &options);
    stage_loop(game, stage_constant(game, 0.0625f, 100));
    assert_near(stage_settle(game), 0.375 + 0.0625, 0);

    assert_ok(bell_voice_stop(game->engine, fire, 0.32f));
    assert_near(level_after(game, 0.16), 0.25 + 0.0625, 1e-3);
    assert_ok(bell_bus_stop_voices(game->engine, options.bus, BELL_SMOOTH));
    assert_near(stage_settle(game), 0.0625, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        mock_test(a_track_is_streamed_fades_in_and_loops),
        mock_test(a_new_track_crossfades_its_own_channel_alone),
        mock_test(the_same_track_again_changes_only_its_level),
        mock_test(a_track_that_does_not_loop_leaves_its_channel_empty),
        mock_test(pausing_holds_every_channel_where_it_is),
        mock_test(music_asked_for_before_the_first_gesture_waits_for_it),
        mock_test(two_sliders_set_music_and_effects_apart),
        cmocka_unit_test(the_mix_of_a_place_can_be_worked_out_with_no_engine),
        stage_test(an_emitter_moves_with_a_point_that_the_game_writes_and_does_not_click),
        stage_test(a_loop_out_of_range_costs_no_voice_and_seems_to_have_played_on),
        stage_test(a_one_shot_out_of_range_is_skipped),
        stage_test(emitters_share_a_bus_for_their_volume_and_to_end_together),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
