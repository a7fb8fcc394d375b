// Music channels: crossfades, levels, stops, pauses, the lock, and what can go wrong.
#include "support/band.h"

static float heard(const band *group, uint32_t frame) {
    return stage_at(group->scene, frame, LEFT);
}

static float heard_last(const band *group) {
    return heard(group, group->scene->frame_count - 1);
}

static void run_for(band *group, uint32_t frame_count) {
    band_run_to(group, group->scene->frame_count + frame_count);
}

static void a_path_is_streamed_and_loops_on_the_music_bus(void **state) {
    band *group = *state;
    assert_null(bell_music_get_track(group->engine, NULL));
    assert_ok(bell_music_play(group->engine, NULL, "stairs", NULL));
    assert_string_equal(bell_music_get_track(group->engine, "music"), "stairs");
    band_run_to(group, 9 * BAR);
    band_expect_stairs(group, 0, 9 * BAR, 0, 1);
    bell_voice voice;
    assert_ok(bell_voice_find(group->engine, "music", &voice));
    assert_int_equal(stage_voice(group->scene, voice).bus.id, bell_music_bus.id);
    assert_int_equal(stage_clip(group->scene, stage_voice(group->scene, voice).clip).kind,
                     BELL_CLIP_STREAMED);
}

static void a_crossfade_is_equal_power_for_1200_ms_or_linear_on_request(void **state) {
    band *group = *state;
    bell_music_options options = bell_music_defaults();
    assert_ok(bell_music_play(group->engine, NULL, "half", NULL));
    const uint32_t length = RATE * 12 / 10;
    for (int linear = 0; linear < 2; linear++) {
        run_for(group, TICK);
        const uint32_t start = group->scene->frame_count;
        options.crossfade_curve = linear ? BELL_FADE_LINEAR : options.crossfade_curve;
        assert_ok(bell_music_play(group->engine, NULL, linear ? "half" : "quarter", &options));
        run_for(group, length + TICK);
        for (uint32_t i = 0; i < length + TICK; i++) {
            const double t = fmin((double)i / length, 1);
            assert_near(heard(group, start + i),
                        linear ? 0.25 + 0.25 * t : 0.5 * cos(t * PI / 2) + 0.25 * sin(t * PI / 2), 2e-5);
        }
        assert_int_equal(stage_status(group->scene).playing_count, 1);
        assert_int_equal(stage_status(group->scene).clip_count, 1);
    }
}

static void the_same_track_changes_only_its_level(void **state) {
    band *group = *state;
    band_play(group, "stairs", BELL_SYNC_NOW, 0);
    run_for(group, TICK);
    bell_music_options options = bell_music_defaults();
    options.gain = 0.5f;
    options.crossfade_seconds = 0.1f;
    const size_t allocation_count = group->scene->memory.allocation_count;
    assert_ok(bell_music_play(group->engine, NULL, "stairs", &options));
    assert_int_equal(group->scene->memory.allocation_count, allocation_count);
    while (group->scene->frame_count < RATE / 2) {
        assert_ok(bell_music_play(group->engine, NULL, "stairs", &options));
        run_for(group, TICK);
    }
    assert_near(heard(group, TICK + 2400), 0.75 * STAIR(TICK + 2400), 1e-6);
    band_expect_stairs(group, TICK + 4800, RATE / 2, TICK + 4800, 0.5);
}

static void channels_layer_and_stop_alone_or_together(void **state) {
    band *group = *state;
    assert_ok(bell_music_stop(group->engine, "nothing", 1));
    assert_ok(bell_music_play(group->engine, NULL, "half", NULL));
    assert_ok(bell_music_play(group->engine, "wind", "quarter", NULL));
    run_for(group, TICK);
    assert_near(heard_last(group), 0.75, 0);
    assert_ok(bell_music_stop(group->engine, "wind", 0.1f));
    assert_null(bell_music_get_track(group->engine, "wind"));
    band_run_to(group, 10 * TICK);
    assert_near(heard(group, TICK + 2400), 0.5 + 0.25 * sqrt(0.5), 1e-4);
    assert_near(heard(group, TICK + 4800), 0.5, 0);

    // The stop also hurries a track that is already on its way out.
    band_play(group, "quarter", BELL_SYNC_NOW, 10);
    assert_ok(bell_music_play_stinger(group->engine, "wind", "half", NULL));
    band_run_to(group, 11 * TICK);
    assert_ok(bell_music_stop_all(group->engine, 0.1f));
    band_run_to(group, 20 * TICK);
    assert_at_least(heard(group, 11 * TICK + 4700), 1e-3);
    assert_near(stage_peak(group->scene, LEFT, 11 * TICK + 4800, 20 * TICK), 0, 0);
    assert_int_equal(stage_status(group->scene).clip_count, 0);
    assert_int_equal(group->ended_count, 0);
}

static void a_pause_holds_every_channel_in_its_place(void **state) {
    band *group = *state;
    band_play(group, "stairs", BELL_SYNC_NOW, 0);
    band_run_to(group, 10 * TICK);
    assert_ok(bell_music_set_paused(group->engine, true));
    assert_ok(bell_music_play(group->engine, "wind", "quarter", NULL));
    band_run_to(group, 20 * TICK);
    assert_int_equal(band_info(group).state, BELL_MUSIC_PAUSED);
    assert_near(band_info(group).position_seconds * RATE, 10 * TICK, 1e-6);
    assert_near(stage_peak(group->scene, LEFT, 10 * TICK + SMOOTH_FRAMES, 20 * TICK), 0, 0);
    assert_ok(bell_music_stop(group->engine, "wind", 1));
    assert_ok(bell_music_set_paused(group->engine, false));
    band_run_to(group, 30 * TICK);
    band_expect_stairs(group, 21 * TICK, 30 * TICK, 11 * TICK, 1);
    assert_at_most(stage_step(group->scene, LEFT, 0, 30 * TICK), 1e-4);
}

static void a_pause_does_not_revive_a_track_that_was_just_stopped(void **state) {
    band *group = *state;
    band_play(group, "half", BELL_SYNC_NOW, 0);
    run_for(group, TICK);
    assert_ok(bell_music_stop(group->engine, NULL, 1));
    for (int step = 0; step < 4; step++) {
        stage_update(group->scene);
        assert_ok(bell_music_set_paused(group->engine, step == 1));
    }
    assert_null(bell_music_get_track(group->engine, NULL));
    run_for(group, RATE + TICK);
    assert_near(heard_last(group), 0, 0);
    assert_int_equal(stage_status(group->scene).playing_count, 0);
}

static void music_that_is_asked_for_while_locked_starts_at_the_unlock(void **state) {
    band *group = *state;
    bell_music_options once = bell_music_defaults();
    once.loop = false;
    mock_load(group->mock, "stairs", CLIP_OPTIONS(.name = "in memory"));
    assert_ok(bell_set_locked(group->engine, true));
    band_play(group, "half", BELL_SYNC_NOW, 1);
    assert_ok(bell_music_play(group->engine, NULL, "in memory", &once));
    band_run_to(group, 64 * TICK);
    assert_int_equal(band_info(group).state, BELL_MUSIC_WAITING);
    assert_near(stage_peak(group->scene, LEFT, 0, 64 * TICK), 0, 0);
    assert_ok(bell_set_locked(group->engine, false));
    band_run_to(group, 70 * TICK);
    band_expect_stairs(group, 64 * TICK, 70 * TICK, 0, 1);
}

static void the_old_track_holds_its_level_until_the_new_one_can_sound(void **state) {
    band *group = *state;
    mock_load(group->mock, "half", CLIP_OPTIONS(.name = "old"));
    band_play(group, "old", BELL_SYNC_NOW, 0);
    band_run_to(group, 10 * TICK);
    band_play(group, "quarter", BELL_SYNC_NOW, 0.1f);
    group->mock->files[3].is_stalled = true;
    stage_run(group->scene, RATE);
    assert_int_equal(band_info(group).state, BELL_MUSIC_WAITING);
    group->mock->files[3].is_stalled = false;
    run_for(group, RATE / 2);
    const uint32_t start = (uint32_t)band_info(group).start_frame;
    assert_at_least(start, RATE);
    for (uint32_t frame = 10 * TICK; frame < start + 6000; frame++) {
        const double t = fmax(fmin(((double)frame - start) / 4800, 1), 0);
        assert_near(heard(group, frame), 0.5 * cos(t * PI / 2) + 0.25 * sin(t * PI / 2), 2e-4);
    }
}

static void a_track_that_fails_leaves_the_old_one_playing(void **state) {
    band *group = *state;
    band_declare(group);
    band_play(group, "half", BELL_SYNC_NOW, 0);
    band_run_to(group, 10 * TICK);
    assert_result(bell_music_play(group->engine, NULL, "snog", NULL), BELL_ERROR_NOT_FOUND);
    assert_contains(bell_last_error(group->engine)->message, "the nearest is \"song\"");

    bell_music_options options = bell_music_defaults();
    options.background = true;
    assert_ok(bell_music_play(group->engine, NULL, "missing", &options));
    while (!group->failed_count)
        run_for(group, TICK);
    assert_contains(group->failure.message, "missing");

    band_play(group, "song", BELL_SYNC_NOW, 0);
    group->mock->files[0].first_bad = 100;
    run_for(group, 10 * TICK);
    assert_int_equal(group->failed_count, 2);
    assert_contains(group->failure.message, "track \"song\"");
    assert_string_equal(bell_music_get_track(group->engine, NULL), "half");
    assert_near(stage_step(group->scene, LEFT, 10 * TICK, group->scene->frame_count), 0, 0);
}

static void play_next(bell_engine *engine, const bell_event *event, void *user) {
    assert_ok(bell_music_play(engine, event->name, user, NULL));
}

static void a_track_that_runs_out_says_so_once_and_a_handler_may_play_on(void **state) {
    band *group = *state;
    bell_music_options once = bell_music_defaults();
    once.loop = false;
    assert_ok(bell_subscribe(group->engine, BELL_EVENT_MUSIC_ENDED, play_next, "half"));
    assert_ok(bell_music_play(group->engine, "radio", "quarter", &once));
    band_run_to(group, RATE);
    assert_int_equal(group->ended_count, 1);
    assert_near(heard(group, RATE / 4 - 1), 0.25, 0);
    assert_near(heard(group, RATE / 4 + TICK), 0.5, 0);
}

static void a_channel_is_a_key(void **state) {
    band *group = *state;
    band_play(group, "half", BELL_SYNC_NOW, 0);
    run_for(group, TICK);
    bell_play_options options = bell_play_defaults();
    options.key = "music";
    options.loop = true;
    options.crossfade_seconds = 0;
    stage_play(group->scene, stage_constant(group->scene, 0.125f, 100), &options);
    run_for(group, TICK);
    assert_near(heard_last(group), 0.125, 0);
    assert_null(bell_music_get_track(group->engine, NULL));
    assert_int_equal(group->ended_count, 1);
    band_play(group, "half", BELL_SYNC_NOW, 0);
    run_for(group, TICK);
    assert_near(heard_last(group), 0.5, 0);
}

static void a_play_that_fails_makes_no_channel(void **state) {
    band *group = *state;
    bell_play_options options = bell_play_defaults();
    options.key = "radio";
    options.loop = true;
    stage_play(group->scene, stage_constant(group->scene, 0.5f, 100), &options);
    assert_result(bell_music_play(group->engine, "radio", "missing", NULL), BELL_ERROR_NOT_FOUND);
    assert_result(bell_music_play_stinger(group->engine, "radio", "missing", NULL), BELL_ERROR_NOT_FOUND);
    assert_ok(bell_music_stop_all(group->engine, 0));
    run_for(group, 2 * TICK);
    assert_near(heard_last(group), 0.5, 0);
}

static void the_two_volumes_are_separate(void **state) {
    band *group = *state;
    band_play(group, "half", BELL_SYNC_NOW, 0);
    stage_loop(group->scene, stage_constant(group->scene, 0.125f, 100));
    assert_ok(bell_set_music_volume(group->engine, 0.5f));
    assert_ok(bell_set_sfx_volume(group->engine, 0.25f));
    assert_result(bell_set_sfx_volume(group->engine, NAN), BELL_ERROR_ARGUMENT);
    run_for(group, TICK);
    assert_near(heard_last(group), 0.5 * 0.5 + 0.125 * 0.25, 0);
    assert_near(bell_get_music_volume(group->engine), 0.5, 0);
    assert_near(bell_get_sfx_volume(group->engine), 0.25, 0);
}

static void expect_error(const band *group, bell_result result, const char *part) {
    assert_int_not_equal(result, BELL_OK);
    assert_int_equal(bell_last_error(group->engine)->code, result);
    assert_contains(bell_last_error(group->engine)->message, part);
}

static void mistakes_are_named(void **state) {
    band *group = *state;
    bell_engine *engine = group->engine;
    bell_track_options track = bell_track_defaults();
    expect_error(group, bell_track_declare(engine, "t", &track), "either a source or stems");
    track.stems = (bell_stem[]){{"a", "stairs", 1}, {"b", "half", 1}, {"a", "half", 1}};
    track.stem_count = 3;
    expect_error(group, bell_track_declare(engine, "t", &track), "stem \"a\": an earlier stem");
    track.stem_count = 2;
    track.beats_per_minute = NAN;
    expect_error(group, bell_track_declare(engine, "t", &track), "beats_per_minute");
    track.beats_per_minute = 0;
    assert_ok(bell_track_declare(engine, "t", &track));
    expect_error(group, bell_music_play(engine, NULL, "t", NULL), "the stem \"b\" has 48000 frames");
    expect_error(group, bell_music_play(engine, "", "half", NULL), "channel has 0 bytes");
    expect_error(group, bell_music_stop(engine, NULL, INFINITY), "seconds");
    expect_error(group, bell_music_seek(engine, NULL, 0, 0), "has no track");
    band_declare(group);
    band_play(group, "layers", BELL_SYNC_NOW, 0);
    expect_error(group, bell_music_set_stem(engine, NULL, "hgih", 0, 0), "the nearest is \"high\"");
    run_for(group, TICK);
    assert_contains(bell_last_error(engine)->message, "hgih");
    assert_result(bell_music_play(NULL, NULL, "half", NULL), BELL_ERROR_ARGUMENT);
    assert_result(bell_music_stop(NULL, NULL, 0), BELL_ERROR_ARGUMENT);
    assert_null(bell_music_get_track(NULL, NULL));
}

static void any_allocation_may_fail_and_the_music_can_still_be_played(void **state) {
    (void)state;
    for (size_t number = 1;; number++) {
        band *group = band_open(BELL_OUTPUT_OFFLINE, RATE);
        counting_allocator *memory = &group->scene->memory;
        band_declare(group);
        band_play(group, "half", BELL_SYNC_NOW, 0);
        run_for(group, TICK);
        memory->refuse_number = memory->allocation_count + number;
        bell_music_play(group->engine, NULL, "layers", NULL);
        bell_music_play_stinger(group->engine, "other", "quarter", NULL);
        bell_update(group->engine, 0);
        bell_music_stop_all(group->engine, 0);
        const bool has_refused = memory->allocation_count >= memory->refuse_number;
        memory->refuse_number = 0;
        assert_ok(bell_music_stop_all(group->engine, 0));
        run_for(group, TICK);
        band_play(group, "half", BELL_SYNC_NOW, 0);
        run_for(group, TICK);
        assert_near(heard_last(group), 0.5, 0);
        band_close(group);
        if (!has_refused)
            break;
    }
}

static bell_clip open_radio(const band *group) {
    bell_push_options options = bell_push_defaults();
    options.sample_rate = RATE;
    options.channel_count = 1;
    options.capacity_seconds = 2;
    bell_clip radio;
    assert_ok(bell_push_create(group->engine, &options, &radio));
    return radio;
}

static void push_steady(const band *group, bell_clip radio, float level, uint32_t frame_count) {
    for (uint32_t i = 0; i < frame_count; i++)
        assert_ok(bell_push_write(group->engine, radio, &level, 1));
}

static void a_pushed_clip_takes_over_once_it_has_samples_and_plays_to_its_marked_end(void **state) {
    band *group = *state;
    const bell_clip radio = open_radio(group);
    band_play(group, "half", BELL_SYNC_NOW, 0);
    run_for(group, TICK);
    bell_music_options options = bell_music_defaults();
    options.crossfade_seconds = 0.1f;
    options.crossfade_curve = BELL_FADE_LINEAR;
    assert_ok(bell_music_play_clip(group->engine, NULL, "radio", radio, &options));
    run_for(group, 10 * TICK);
    assert_string_equal(bell_music_get_track(group->engine, NULL), "radio");
    assert_int_equal(band_info(group).state, BELL_MUSIC_WAITING);
    assert_near(heard_last(group), 0.5, 0);

    push_steady(group, radio, 0.125f, RATE);
    const uint32_t start = band_await_start(group);
    band_run_to(group, start + RATE / 4);
    for (uint32_t i = 0; i < RATE / 4; i++)
        assert_near(heard(group, start + i), 0.5 - 0.375 * fmin(i / 4800.0, 1), 2e-5);
    assert_string_equal(group->started, "half radio ");

    assert_ok(bell_music_set_paused(group->engine, true));
    run_for(group, 10 * TICK);
    assert_near(heard_last(group), 0, 0);
    assert_ok(bell_music_set_paused(group->engine, false));
    run_for(group, 10 * TICK);
    assert_near(heard_last(group), 0.125, 0);
    assert_int_equal(bell_last_error(group->engine)->code, BELL_OK);

    assert_ok(bell_push_end(group->engine, radio));
    assert_ok(bell_clip_release(group->engine, radio));
    run_for(group, RATE);
    assert_int_equal(group->ended_count, 1);
    assert_int_equal(stage_status(group->scene).clip_count, 0);
}

static void a_pushed_clip_has_no_places_and_no_end_to_wait_for(void **state) {
    band *group = *state;
    const bell_clip radio = open_radio(group);
    push_steady(group, radio, 0.125f, RATE);
    bell_music_options options = bell_music_defaults();
    options.offset_seconds = 1;
    assert_int_equal(bell_music_play_clip(group->engine, NULL, "radio", radio, &options), BELL_ERROR_STATE);
    assert_ok(bell_music_play_clip(group->engine, NULL, "radio", radio, NULL));
    band_await_start(group);
    assert_int_equal(bell_music_seek(group->engine, NULL, 0, 0), BELL_ERROR_STATE);
    band_play(group, "half", BELL_SYNC_END, 0);
    run_for(group, 2 * TICK);
    assert_near(heard_last(group), 0.5, 0);
}

static void a_clip_plays_under_any_name_but_a_declared_one(void **state) {
    band *group = *state;
    bell_clip clip;
    band_declare(group);
    band_add_stairs(group, "steps", 0, 8 * BAR);
    assert_ok(bell_clip_find(group->engine, "steps", &clip));
    assert_int_equal(bell_music_play_clip(group->engine, NULL, "song", clip, NULL), BELL_ERROR_IN_USE);
    assert_int_not_equal(bell_music_play_clip(group->engine, NULL, "half", (bell_clip){0}, NULL), BELL_OK);
    assert_null(bell_music_get_track(group->engine, NULL));
    assert_ok(bell_music_play_clip(group->engine, NULL, "half", clip, NULL));
    assert_ok(bell_clip_release(group->engine, clip));
    band_run_to(group, 10 * TICK);
    assert_ok(bell_music_seek(group->engine, NULL, 0, 0));
    band_run_to(group, 20 * TICK);
    band_expect_stairs(group, 0, 10 * TICK, 0, 1);
    band_expect_stairs(group, 10 * TICK, 20 * TICK, 0, 1);
    assert_string_equal(group->started, "half ");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        band_test(a_path_is_streamed_and_loops_on_the_music_bus),
        band_test(a_crossfade_is_equal_power_for_1200_ms_or_linear_on_request),
        band_test(the_same_track_changes_only_its_level),
        band_test(channels_layer_and_stop_alone_or_together),
        band_test(a_pause_holds_every_channel_in_its_place),
        band_test(a_pause_does_not_revive_a_track_that_was_just_stopped),
        band_test(music_that_is_asked_for_while_locked_starts_at_the_unlock),
        band_live_test(the_old_track_holds_its_level_until_the_new_one_can_sound),
        band_live_test(a_track_that_fails_leaves_the_old_one_playing),
        band_test(a_track_that_runs_out_says_so_once_and_a_handler_may_play_on),
        band_test(a_channel_is_a_key),
        band_test(a_play_that_fails_makes_no_channel),
        band_test(a_pushed_clip_takes_over_once_it_has_samples_and_plays_to_its_marked_end),
        band_test(a_pushed_clip_has_no_places_and_no_end_to_wait_for),
        band_test(a_clip_plays_under_any_name_but_a_declared_one),
        band_test(the_two_volumes_are_separate),
        band_test(mistakes_are_named),
        cmocka_unit_test(any_allocation_may_fail_and_the_music_can_still_be_played),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
