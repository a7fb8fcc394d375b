// A game that declares its sounds by name, plays them from its ticks, and hears through its camera.
#include "support/cue_rig.h"
#include "support/scene_rig.h"

static void declare_level(stage *game, const char *name, float level) {
    cue_declare_constant(game, name, bell_cue_defaults(), level, RATE);
}

static void listen_from(stage *game, float x, bell_vec3 forward) {
    bell_listener camera = bell_listener_defaults();
    camera.position.x = x;
    camera.forward = forward;
    assert_ok(bell_set_listener(game->engine, &camera));
}

static const bell_vec3 ahead = {0, 0, -1}, behind = {0, 0, 1};

static void five_numbers_make_a_chime_that_rises_fades_and_ends(void **state) {
    stage *game = *state;
    const bell_layer chime = bell_bleep(BELL_WAVE_SINE, 400, 1200, 0.5f, 0.5f);
    assert_ok(bell_cue_declare_layer(game->engine, "chime", &chime));
    assert_ok(bell_cue_play(game->engine, "chime", NULL, NULL));

    stage_run(game, RATE);
    for (uint32_t frame = 0; frame < RATE / 2; frame += 97) {
        const double seconds = (double)frame / RATE, level = 0.5 * pow(0.0001 / 0.5, seconds / 0.5);
        assert_near(stage_at(game, frame, LEFT), level * sin(2 * PI * (400 + 800 * seconds) * seconds),
                    level * 0.06);
    }
    assert_near(stage_peak(game, LEFT, RATE / 2, RATE), 0, 0);
    assert_int_equal(game->ended_count, 1);
}

static void the_same_numbers_loop_as_a_drone_in_each_waveform(void **state) {
    stage *game = *state;
    const double fundamentals[] = {1, 4 / PI, 8 / (PI * PI), 2 / PI};
    for (bell_wave wave = BELL_WAVE_SINE; wave <= BELL_WAVE_SAW; wave++) {
        const bell_layer hum = bell_bleep(wave, 200, 50, 0.25f, 0.1f);
        assert_ok(bell_cue_declare_layer(game->engine, "hum", &hum));
        assert_ok(bell_cue_loop(game->engine, "hum", NULL, NULL));

        const uint32_t start = stage_run(game, RATE);
        assert_near(stage_tone(game, LEFT, start + RATE / 2, start + RATE, 200), 0.25 * fundamentals[wave],
                    0.002);
    }
}

static void a_recording_takes_a_placeholders_name_and_is_read_only_once(void **state) {
    stage *game = stage_open();
    const bell_layer placeholder = bell_bleep(BELL_WAVE_SQUARE, 300, 300, 0.1f, 0.1f);
    assert_ok(bell_cue_declare_layer(game->engine, "coin", &placeholder));
    write_level(*state, "coin.wav", 0.5f, RATE);
    assert_ok(bell_cue_declare_file(game->engine, "coin", path_join(*state, "coin.wav").text, NULL));
    write_level(*state, "coin.wav", 0.125f, RATE);

    assert_ok(bell_cue_play(game->engine, "coin", NULL, NULL));
    assert_near(stage_settle(game), 0.5, 0);
    stage_close(game);
}

static void a_level_brings_its_own_cues_from_its_folder_and_the_games_outlive_it(void **state) {
    skip_without(JSON);
    stage *game = stage_open();
    declare_level(game, "engine", 0.125f);
    assert_ok(bell_cue_loop(game->engine, "engine", NULL, NULL));
    write_level(*state, "gate.wav", 0.5f, 4 * TICK);
    const test_path path =
        write_json(*state, "level.json", "{'version': 1, 'cues': {'gate': {'file': 'gate.wav'}}}");

    bell_bank level;
    assert_ok(bell_bank_load(game->engine, path.text, NULL, &level));
    assert_ok(bell_cue_play(game->engine, "gate", NULL, NULL));
    stage_run(game, 4 * TICK);
    assert_near(stage_at(game, 0, LEFT), 0.625, 0);

    assert_ok(bell_bank_unload(game->engine, level));
    assert_near(stage_settle(game), 0.125, 0);
    assert_false(bell_cue_exists(game->engine, "gate"));
    stage_close(game);
}

static void a_recording_loops_with_no_seam(void **state) {
    stage *game = *state;
    const bell_clip bed = stage_stairs(game, 1001);
    bell_cue_options cue = bell_cue_defaults();
    cue.takes = &bed;
    cue.take_count = 1;
    assert_ok(bell_cue_declare(game->engine, "bed", &cue));
    assert_ok(bell_cue_loop(game->engine, "bed", NULL, NULL));

    stage_run(game, 5000);
    for (uint32_t frame = 0; frame < 5000; frame++)
        assert_near(stage_at(game, frame, LEFT), STAIR(frame % 1001), 0);
}

static void a_loop_is_driven_on_every_tick_and_announced_once_each_way(void **state) {
    stage *game = *state;
    static cue_log log;
    cue_log_start(&log, game);
    declare_level(game, "thruster", 0.25f);

    for (int tick = 0; tick < 12; tick++) {
        const bool is_thrusting = tick >= 4 && tick < 8;
        assert_ok(is_thrusting ? bell_cue_loop(game->engine, "thruster", NULL, NULL)
                               : bell_cue_stop(game->engine, "thruster", BELL_SMOOTH));
        assert_ok(bell_cue_place(game->engine, "thruster", (bell_vec3){0}));
        assert_int_equal(stage_settle(game) > 0, is_thrusting);
    }
    assert_int_equal(log.count, 2);
    assert_int_equal(log.entries[0].event.kind, BELL_EVENT_CUE_LOOPED);
    assert_int_equal(log.entries[1].event.kind, BELL_EVENT_CUE_STOPPED);
}

static void retuning_a_cue_stops_its_loop(void **state) {
    stage *game = *state;
    static cue_log log;
    declare_level(game, "hum", 0.25f);
    assert_ok(bell_cue_loop(game->engine, "hum", NULL, NULL));
    assert_near(stage_settle(game), 0.25, 0);

    cue_log_start(&log, game);
    declare_level(game, "hum", 0.5f);
    assert_int_equal(log.entries[0].event.kind, BELL_EVENT_CUE_STOPPED);
    assert_near(stage_settle(game), 0, 0);
    assert_ok(bell_cue_loop(game->engine, "hum", NULL, NULL));
    assert_near(stage_settle(game), 0.5, 0);
}

static void closing_the_engine_stops_every_loop_and_says_so(void **state) {
    (void)state;
    stage *game = stage_open();
    cue_log log;
    declare_level(game, "hum", 0.25f);
    declare_level(game, "wind", 0.25f);
    declare_level(game, "idle", 0.25f);
    assert_ok(bell_cue_loop(game->engine, "hum", NULL, NULL));
    assert_ok(bell_cue_loop(game->engine, "wind", NULL, NULL));

    cue_log_start(&log, game);
    stage_close(game);
    assert_int_equal(log.count, 2);
    for (uint32_t i = 0; i < log.count; i++)
        assert_int_equal(log.entries[i].event.kind, BELL_EVENT_CUE_STOPPED);
}

static void mute_silences_a_loop_and_gives_it_back_in_place(void **state) {
    stage *game = *state;
    declare_level(game, "hum", 0.25f);
    const bell_voice hum = cue_loop(game, "hum", NULL);

    assert_ok(bell_bus_set_muted(game->engine, bell_master_bus, true, BELL_SMOOTH));
    assert_near(stage_settle(game), 0, 0);
    assert_ok(bell_bus_set_muted(game->engine, bell_master_bus, false, BELL_SMOOTH));
    assert_near(stage_settle(game), 0.25, 0);
    assert_near(stage_voice(game, hum).position_seconds, (double)game->frame_count / RATE, 1e-6);
}

static void a_loop_asked_for_before_the_unlock_runs_and_sounds_from_then(void **state) {
    stage *game = *state;
    static cue_log log;
    cue_log_start(&log, game);
    declare_level(game, "bed", 0.25f);
    assert_ok(bell_set_locked(game->engine, true));
    assert_ok(bell_cue_loop(game->engine, "bed", NULL, NULL));
    assert_int_equal(log.entries[0].event.kind, BELL_EVENT_CUE_LOOPED);
    assert_near(stage_settle(game), 0, 0);

    assert_ok(bell_set_locked(game->engine, false));
    assert_ok(bell_set_locked(game->engine, false));
    assert_near(stage_settle(game), 0.25, 0);
    assert_int_equal(log.count, 2);
    assert_int_equal(log.entries[1].event.kind, BELL_EVENT_UNLOCKED);
}

static void a_silent_game_can_tell_muted_from_locked(void **state) {
    stage *game = *state;
    declare_level(game, "click", 0.25f);
    assert_ok(bell_set_locked(game->engine, true));
    assert_ok(bell_cue_play(game->engine, "click", NULL, NULL));
    assert_int_equal(cue_explain(game, "click").reason, BELL_SILENCE_LOCKED);

    assert_ok(bell_bus_set_muted(game->engine, bell_master_bus, true, 0));
    assert_ok(bell_set_locked(game->engine, false));
    assert_ok(bell_cue_play(game->engine, "click", NULL, NULL));
    assert_int_equal(cue_explain(game, "click").reason, BELL_SILENCE_MUTED_BUS);
    assert_false(bell_is_locked(game->engine));
}

// The level of a tone that is played at a point, once it is steady.
static double loudness_at(stage *game, bell_vec3 position, uint32_t channel) {
    bell_voice voice;
    assert_ok(bell_cue_play_at(game->engine, "tone", position, &voice));
    const uint32_t start = stage_run(game, 10 * TICK);
    assert_ok(bell_voice_stop(game->engine, voice, 0));
    return stage_tone(game, channel, start + 2 * TICK, start + 10 * TICK, 3000);
}

static void a_placed_cue_falls_with_distance_and_comes_from_its_side_of_the_camera(void **state) {
    stage *game = *state;
    bell_layer tone = bell_bleep(BELL_WAVE_SINE, 3000, 3000, 0.25f, 1);
    tone.decay = BELL_DECAY_NONE;
    assert_ok(bell_cue_declare_layer(game->engine, "tone", &tone));
    listen_from(game, 0, ahead);

    const double full = loudness_at(game, (bell_vec3){1, 0, 0}, RIGHT);
    assert_near(loudness_at(game, (bell_vec3){0.5f, 0, 0}, RIGHT) / full, 1, 1e-3);
    assert_near(loudness_at(game, (bell_vec3){4, 0, 0}, RIGHT) / full, 0.25, 1e-3);
    // A head shades the far ear, where plain panning would silence it.
    assert_between(loudness_at(game, (bell_vec3){1, 0, 0}, LEFT) / full, 0.02, 0.5);
    listen_from(game, 0, behind);
    assert_near(loudness_at(game, (bell_vec3){1, 0, 0}, LEFT) / full, 1, 0.05);
}

static void a_loop_moves_with_its_actor_and_a_one_shot_stays_where_it_was_played(void **state) {
    stage *game = *state;
    assert_ok(bell_set_panning(game->engine, BELL_PANNING_EQUAL_POWER));
    listen_from(game, 0, ahead);
    declare_level(game, "motor", 0.5f);
    const bell_play_options on_the_right = play_at(2);
    assert_ok(bell_cue_play(game->engine, "motor", &on_the_right, NULL));
    assert_ok(bell_cue_loop(game->engine, "motor", &on_the_right, NULL));

    assert_ok(bell_cue_place(game->engine, "motor", (bell_vec3){-4, 0, 0}));
    assert_near(stage_settle(game), 0.5 / 4, 1e-6);
    assert_near(stage_at(game, game->frame_count - 1, RIGHT), 0.5 / 2, 1e-6);

    // The next level's camera hears the loop from the same point.
    listen_from(game, -2, ahead);
    assert_near(stage_settle(game), 0.5 / 2, 1e-6);
}

static void a_mistyped_name_fails_in_every_call_even_while_all_is_silent(void **state) {
    stage *game = *state;
    declare_level(game, "pickup", 0.25f);
    assert_ok(bell_set_locked(game->engine, true));
    assert_ok(bell_bus_set_muted(game->engine, bell_master_bus, true, 0));

    assert_result(bell_cue_play(game->engine, "pikup", NULL, NULL), BELL_ERROR_NOT_FOUND);
    assert_result(bell_cue_loop(game->engine, "pikup", NULL, NULL), BELL_ERROR_NOT_FOUND);
    assert_result(bell_cue_stop(game->engine, "pikup", 0), BELL_ERROR_NOT_FOUND);
    assert_result(bell_cue_place(game->engine, "pikup", (bell_vec3){0}), BELL_ERROR_NOT_FOUND);
    assert_contains(bell_last_error(game->engine)->message, "\"pikup\"; the nearest is \"pickup\"");
}

static void a_play_is_announced_inside_the_call_whether_or_not_it_is_heard(void **state) {
    stage *game = *state;
    static cue_log log;
    bell_cue_options hit = bell_cue_defaults();
    hit.gain = 0.5f;
    cue_declare_constant(game, "hit", hit, 0.25f, RATE);
    listen_from(game, 0, ahead);
    cue_log_start(&log, game);

    assert_ok(bell_cue_play(game->engine, "hit", NULL, NULL));
    assert_string_equal(log.entries[0].name, "hit");
    assert_false(log.entries[0].event.has_position);
    assert_ok(bell_cue_play_at(game->engine, "hit", (bell_vec3){900, 0, 0}, NULL));
    assert_true(log.entries[1].event.has_position);
    assert_near(log.entries[1].event.position.x, 900, 0);
    assert_ok(bell_set_locked(game->engine, true));
    assert_ok(bell_cue_play(game->engine, "hit", NULL, NULL));
    assert_ok(bell_bus_set_muted(game->engine, bell_master_bus, true, BELL_SMOOTH));
    assert_ok(bell_cue_play(game->engine, "hit", NULL, NULL));

    assert_int_equal(log.count, 4);
    for (uint32_t i = 0; i < 4; i++)
        assert_near(log.entries[i].event.gain, i < 3 ? 0.5 : 0, 0);
}

static void a_scripted_run_stamps_cues_with_game_time_and_does_not_grow(void **state) {
    stage *game = *state;
    static cue_log log;
    cue_declare_constant(game, "tick", bell_cue_defaults(), 0.25f, 100);
    cue_log_start(&log, game);

    uint64_t early_bytes = 0;
    for (int frame = 1; frame <= 600; frame++) {
        assert_ok(bell_update(game->engine, 1.0 / 60));
        log.count = 0;
        assert_ok(bell_cue_play(game->engine, "tick", NULL, NULL));
        assert_near(log.entries[0].event.time_seconds, frame / 60.0, 1e-9);
        stage_render(game, BELL_BLOCK_FRAMES);
        early_bytes = frame == 50 ? stage_status(game).memory_bytes : early_bytes;
    }
    assert_int_equal(stage_status(game).memory_bytes, early_bytes);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        stage_test(five_numbers_make_a_chime_that_rises_fades_and_ends),
        stage_test(the_same_numbers_loop_as_a_drone_in_each_waveform),
        temp_folder_test(a_recording_takes_a_placeholders_name_and_is_read_only_once),
        temp_folder_test(a_level_brings_its_own_cues_from_its_folder_and_the_games_outlive_it),
        stage_test(a_recording_loops_with_no_seam),
        stage_test(a_loop_is_driven_on_every_tick_and_announced_once_each_way),
        stage_test(retuning_a_cue_stops_its_loop),
        cmocka_unit_test(closing_the_engine_stops_every_loop_and_says_so),
        stage_test(mute_silences_a_loop_and_gives_it_back_in_place),
        stage_test(a_loop_asked_for_before_the_unlock_runs_and_sounds_from_then),
        stage_test(a_silent_game_can_tell_muted_from_locked),
        stage_test(a_placed_cue_falls_with_distance_and_comes_from_its_side_of_the_camera),
        stage_test(a_loop_moves_with_its_actor_and_a_one_shot_stays_where_it_was_played),
        stage_test(a_mistyped_name_fails_in_every_call_even_while_all_is_silent),
        stage_test(a_play_is_announced_inside_the_call_whether_or_not_it_is_heard),
        stage_test(a_scripted_run_stamps_cues_with_game_time_and_does_not_grow),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
