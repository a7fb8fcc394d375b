// A game's use of background music: one track at a time, with crossfades.
#include "support/mocks/mock_files.h"

static void a_track_plays_by_its_path_and_loops_on_the_music_bus(void **state) {
    mock_stage *mock = *state;
    mock_add(mock, "meadow.wav", RATE / 10, 0.5f);
    bell_music_options options = bell_music_defaults();
    options.gain = 0.5f;
    assert_ok(bell_bus_set_volume(mock->engine, bell_music_bus, 0.3f, 0));
    assert_ok(bell_music_play(mock->engine, NULL, "meadow.wav", &options));
    stage_run(mock->scene, RATE / 2);
    assert_near(stage_settled(mock->scene, LEFT), 0.5 * 0.5 * 0.3, 1e-6);
}

static void a_track_that_is_already_loaded_plays_once_if_asked(void **state) {
    mock_stage *mock = *state;
    const mock_file *file = mock_add(mock, "fanfare.wav", RATE / 5, 0.5f);
    mock_load(mock, "fanfare.wav", bell_clip_defaults());
    bell_music_options options = bell_music_defaults();
    options.loop = false;
    assert_ok(bell_music_play(mock->engine, NULL, "fanfare.wav", &options));
    assert_near(stage_settled(mock->scene, LEFT), 0.5, 0);
    stage_run(mock->scene, RATE / 4);
    assert_near(stage_settled(mock->scene, LEFT), 0, 0);
    assert_null(bell_music_get_track(mock->engine, NULL));
    assert_int_equal(file->open_count, 1);
}

// Crossfades between two tones over 0.8 s, and returns the frame at which that began.
static uint32_t crossfade(mock_stage *mock, bell_fade_curve curve) {
    const char *const names[] = {"day", "night"};
    bell_music_options options = bell_music_defaults();
    options.crossfade_seconds = 0.8f;
    options.crossfade_curve = curve;
    uint32_t from = 0;
    for (int track = 0; track < 2; track++) {
        float samples[RATE / 100];
        for (int i = 0; i < RATE / 100; i++)
            samples[i] = (float)(0.5 * sin(2 * PI * (track + 1) * 1000 * i / RATE));
        bell_clip_options named = bell_clip_defaults();
        named.name = names[track];
        bell_clip clip;
        assert_ok(bell_clip_load_pcm(mock->engine, samples, RATE / 100, 1, RATE, &named, &clip));
        assert_ok(bell_music_play(mock->engine, NULL, names[track], &options));
        from = stage_run(mock->scene, 64 * TICK);
    }
    return from;
}

static double level_at(const mock_stage *mock, uint32_t frame, double hz) {
    return stage_tone(mock->scene, LEFT, frame - 480, frame + 480, hz) / 0.5;
}

static void a_linear_crossfade_moves_both_tracks_over_the_same_frames(void **state) {
    mock_stage *mock = *state;
    const uint32_t from = crossfade(mock, BELL_FADE_LINEAR);
    for (uint32_t quarter = 1; quarter < 4; quarter++) {
        assert_near(level_at(mock, from + quarter * RATE / 5, 1000), 1 - quarter / 4.0, 1e-3);
        assert_near(level_at(mock, from + quarter * RATE / 5, 2000), quarter / 4.0, 1e-3);
    }
    // The old track's end must not be taken for the new one's.
    assert_string_equal(bell_music_get_track(mock->engine, NULL), "night");
    assert_int_equal(stage_status(mock->scene).playing_count, 1);
}

static void an_equal_power_crossfade_has_no_dip(void **state) {
    mock_stage *mock = *state;
    const uint32_t middle = crossfade(mock, BELL_FADE_EQUAL_POWER) + RATE * 2 / 5;
    assert_near(level_at(mock, middle, 1000), sqrt(0.5), 1e-3);
    assert_near(level_at(mock, middle, 2000), sqrt(0.5), 1e-3);
}

static void the_first_track_fades_in_and_a_stop_fades_it_out(void **state) {
    mock_stage *mock = *state;
    mock_add(mock, "meadow.wav", RATE, 1);
    bell_music_options options = bell_music_defaults();
    options.fade_in_seconds = 0.4f;
    options.crossfade_curve = BELL_FADE_LINEAR;
    assert_ok(bell_music_play(mock->engine, NULL, "meadow.wav", &options));
    stage_run(mock->scene, 32 * TICK);
    assert_near(stage_at(mock->scene, RATE / 5, LEFT), 0.5, 1e-3);

    options.crossfade_seconds = 0.4f;
    assert_ok(bell_music_stop_with(mock->engine, NULL, &options));
    const uint32_t from = stage_run(mock->scene, RATE / 2);
    assert_near(stage_at(mock->scene, from + RATE / 5, LEFT), 0.5, 1e-3);
    assert_near(stage_settled(mock->scene, LEFT), 0, 0);
}

static void the_same_track_again_plays_on_or_restarts_and_never_doubles(void **state) {
    mock_stage *mock = *state;
    mock_add(mock, "meadow.wav", RATE, 0);
    for (int frame = 0; frame < 4; frame++) {
        assert_ok(bell_music_play(mock->engine, NULL, "meadow.wav", NULL));
        stage_run(mock->scene, TICK);
    }
    assert_near(stage_at(mock->scene, 4 * TICK - 1, LEFT), STAIR(4 * TICK - 1), 0);

    bell_music_options options = bell_music_defaults();
    options.restart = true;
    options.crossfade_seconds = 0;
    assert_ok(bell_music_play(mock->engine, NULL, "meadow.wav", &options));
    const uint32_t from = stage_run(mock->scene, 2 * TICK);
    assert_near(stage_at(mock->scene, from + TICK, LEFT), STAIR(TICK), 0);
}

static void music_that_is_asked_for_before_the_unlock_starts_with_it(void **state) {
    mock_stage *mock = *state;
    mock_add(mock, "meadow.wav", RATE, 0);
    assert_ok(bell_set_locked(mock->engine, true));
    assert_ok(bell_music_play(mock->engine, NULL, "meadow.wav", NULL));
    assert_near(stage_settled(mock->scene, LEFT), 0, 0);
    assert_ok(bell_set_locked(mock->engine, false));
    const uint32_t from = stage_run(mock->scene, 2 * TICK);
    assert_near(stage_at(mock->scene, from + TICK, LEFT), STAIR(TICK), 0);
}

static void a_track_under_a_key_is_an_ordinary_voice_to_steer(void **state) {
    stage *scene = ((mock_stage *)*state)->scene;
    bell_play_options options = bell_play_defaults();
    options.key = "soundtrack";
    options.bus = bell_music_bus;
    options.loop = true;
    options.crossfade_seconds = 0.1f;
    stage_play(scene, stage_sine(scene, 300, 0.5f, RATE), &options);
    stage_run(scene, TICK);
    const bell_voice chase = stage_play(scene, stage_sine(scene, 1000, 0.5f, RATE), &options);
    assert_ok(bell_voice_set_rate(scene->engine, chase, 1.25f, BELL_SMOOTH));
    stage_run(scene, RATE / 5);
    const uint32_t from = stage_run(scene, RATE / 5);
    assert_near(stage_tone(scene, LEFT, from, scene->frame_count, 1250), 0.5, 1e-3);
    assert_at_most(stage_tone(scene, LEFT, from, scene->frame_count, 300), 1e-5);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        mock_test(a_track_plays_by_its_path_and_loops_on_the_music_bus),
        mock_test(a_track_that_is_already_loaded_plays_once_if_asked),
        mock_test(a_linear_crossfade_moves_both_tracks_over_the_same_frames),
        mock_test(an_equal_power_crossfade_has_no_dip),
        mock_test(the_first_track_fades_in_and_a_stop_fades_it_out),
        mock_test(the_same_track_again_plays_on_or_restarts_and_never_doubles),
        mock_test(music_that_is_asked_for_before_the_unlock_starts_with_it),
        mock_test(a_track_under_a_key_is_an_ordinary_voice_to_steer),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
