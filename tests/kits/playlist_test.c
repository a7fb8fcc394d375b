// Playlists: their order, their joints, skips, bad files and new declarations.
#include "support/band.h"

// The clips "a", "b" and "c" are pieces of one staircase, in that order.
enum {
    A = 7001,
    B = 5003,
    C = 9007,
    ROUND = A + B + C
};

static const char *const abc[] = {"a", "b", "c"};

static void add_clips(band *group) {
    band_add_stairs(group, "a", 0, A);
    band_add_stairs(group, "b", A, B);
    band_add_stairs(group, "c", A + B, C);
}

static void run_for(band *group, uint32_t frame_count) {
    band_run_to(group, group->scene->frame_count + frame_count);
}

static void tracks_join_to_the_sample_through_a_stall_and_each_has_its_event(void **state) {
    band *group = *state;
    add_clips(group);
    BAND_TRACK(group, "list", track.playlist = abc, track.playlist_count = 3);
    band_play(group, "list", BELL_SYNC_NOW, 0);
    const uint32_t start = band_await_start(group);
    stage_render(group->scene, RATE);
    while (group->scene->frame_count < start + 3 * ROUND - TICK) {
        band_play(group, "list", BELL_SYNC_NOW, 0);
        run_for(group, TICK);
    }
    for (uint32_t frame = start; frame < group->scene->frame_count; frame++)
        assert_near(stage_at(group->scene, frame, LEFT), STAIR((frame - start) % ROUND), 0);
    assert_string_equal(group->started, "a b c a b c a b c ");
    for (uint32_t i = 0; i < 9; i++)
        assert_int_equal(group->start_frames[i], start + i / 3 * ROUND + (i % 3 > 0) * A + (i % 3 > 1) * B);
    assert_string_equal(bell_music_get_track(group->engine, NULL), "list");
    assert_string_equal(bell_music_get_playing(group->engine, NULL), "c");
    assert_int_equal(group->ended_count, 0);
}

static void streams_join_too_and_a_list_that_does_not_loop_ends_once(void **state) {
    band *group = *state;
    const char *const files[] = {"half", "quarter", "half"};
    BAND_TRACK(group, "list", track.playlist = files, track.playlist_count = 3, track.loop = false,
               track.gain = 0.5f);
    band_play(group, "list", BELL_SYNC_NOW, 0);
    const uint32_t start = band_await_start(group);
    // This clock is faster than a real one, so it waits for the next track's headers.
    for (int i = 0; i < 20; i++) {
        bell_clip clips[2];
        assert_ok(bell_clips_wait(group->engine, clips, bell_list_clips(group->engine, clips, 2)));
        run_for(group, TICK);
    }
    band_run_to(group, start + 3 * RATE);
    for (uint32_t i = 0; i < 3 * RATE; i++)
        assert_near(stage_at(group->scene, start + i, LEFT),
                    i >= RATE * 9 / 4               ? 0
                    : i >= RATE && i < RATE * 5 / 4 ? 0.125
                                                    : 0.25,
                    0);
    assert_int_equal(group->ended_count, 1);
    assert_null(bell_music_get_track(group->engine, NULL));
    assert_int_equal(stage_status(group->scene).clip_count, 0);
}

static void a_gap_is_silent_and_a_crossfade_holds_its_power(void **state) {
    (void)state;
    const char *const files[] = {"half", "quarter"};
    for (int crosses = 0; crosses < 2; crosses++) {
        band *group = band_open(BELL_OUTPUT_OFFLINE, RATE);
        BAND_TRACK(group, "list", track.playlist = files, track.playlist_count = 2,
                   track.gap_seconds = crosses ? 0 : 0.125f, track.crossfade_seconds = crosses ? 9 : 0);
        band_play(group, "list", BELL_SYNC_NOW, 0);
        band_run_to(group, RATE + TICK);
        assert_string_equal(bell_music_get_track(group->engine, NULL), "list");
        band_run_to(group, 2 * RATE);
        // The crossfade is cut to half of the shorter track.
        const uint32_t length = RATE / 8, from = crosses ? RATE - length : RATE;
        for (uint32_t i = 0; i < length; i++) {
            const double angle = PI / 2 * i / length;
            assert_near(stage_at(group->scene, from + i, LEFT),
                        crosses ? 0.5 * cos(angle) + 0.25 * sin(angle) : 0, 2e-5);
        }
        assert_near(stage_at(group->scene, from + length, LEFT), 0.25, 0);
        assert_string_equal(group->started, crosses ? "half quarter half quarter " : "half quarter half ");
        assert_int_equal(group->ended_count, 0);
        band_close(group);
    }
}

// Writes the first letters of the first 48 tracks.
static void shuffle(const char *const *names, uint32_t count, uint64_t seed, char order[49]) {
    band *group = band_open(BELL_OUTPUT_OFFLINE, RATE);
    for (char name[] = "a"; *name <= 'f'; ++*name)
        band_add_stairs(group, name, 0, 1000);
    assert_ok(bell_set_cue_seed(group->engine, seed));
    BAND_TRACK(group, "list", track.playlist = names, track.playlist_count = count, track.shuffle = true);
    band_play(group, "list", BELL_SYNC_NOW, 0);
    band_run_to(group, 50000);
    for (int i = 0; i < 48; i++) {
        order[i] = group->started[2 * i];
        assert_int_equal(group->start_frames[i], 1000 * i);
        assert_true(!i || order[i] != order[i - 1]);
    }
    order[48] = 0;
    band_close(group);
}

static void a_shuffle_is_seeded_plays_all_in_each_round_and_never_repeats(void **state) {
    (void)state;
    const char *const names[] = {"a", "b", "c", "d", "e", "f"};
    char order[49], again[49];
    for (uint32_t count = 2; count <= 6; count++) {
        for (uint64_t seed = 0; seed < 4; seed++) {
            shuffle(names, count, seed, order);
            for (uint32_t round = 0; round < 48 / count; round++)
                for (uint32_t i = 0; i < count; i++)
                    assert_non_null(memchr(order + round * count, *names[i], count));
        }
    }
    shuffle(names, 6, 3, again);
    assert_string_equal(order, again);
    assert_memory_not_equal(order, order + 6, 12);
    shuffle(names, 6, 4, again);
    assert_string_not_equal(order, again);
    shuffle((const char *[]){"a", "a", "a", "b", "c"}, 5, 1, order);
    shuffle((const char *[]){"a", "gone", "b"}, 3, 1, order);
}

static void a_bad_file_is_passed_over_with_no_gap(void **state) {
    band *group = *state;
    add_clips(group);
    const char *const names[] = {"gone", "a", "b", "lost", "c"};
    BAND_TRACK(group, "list", track.playlist = names, track.playlist_count = 5, track.loop = false);
    band_play(group, "list", BELL_SYNC_NOW, 0);
    band_run_to(group, 2 * ROUND);
    band_expect_stairs(group, 0, ROUND, 0, 1);
    assert_int_equal(group->failed_count, 2);
    assert_contains(group->failure.message, "track \"lost\"");
    assert_int_equal(group->ended_count, 1);
    assert_int_equal(bell_last_error(group->engine)->code, BELL_OK);
}

static void a_stream_that_fails_midway_gives_way_to_the_next(void **state) {
    band *group = *state;
    const char *const names[] = {"stairs", "half"};
    group->mock->files[0].first_bad = 100000;
    BAND_TRACK(group, "list", track.playlist = names, track.playlist_count = 2, track.loop = false);
    band_play(group, "list", BELL_SYNC_NOW, 0);
    band_run_to(group, 4 * RATE);
    assert_string_equal(group->started, "stairs half ");
    assert_at_most(group->start_frames[1], 100000 + 2 * TICK);
    assert_int_equal(group->failed_count, 1);
    assert_int_equal(group->ended_count, 1);
}

static void a_list_of_only_bad_files_gives_up_and_leaves_the_old_track(void **state) {
    band *group = *state;
    mock_add(group->mock, "empty", 0, 0);
    const char *const names[] = {"gone", "list", "empty"};
    for (int shuffles = 0; shuffles < 2; shuffles++) {
        BAND_TRACK(group, "list", track.playlist = names, track.playlist_count = 3, track.shuffle = shuffles);
        band_play(group, "half", BELL_SYNC_NOW, 0);
        run_for(group, TICK);
        band_play(group, "list", BELL_SYNC_NOW, 0);
        run_for(group, BEAT);
        const uint32_t failed_count = group->failed_count;
        run_for(group, BEAT);
        assert_at_least(failed_count, 3);
        assert_int_equal(group->failed_count, failed_count);
        assert_int_not_equal(band_info(group).error.code, BELL_OK);
        assert_string_equal(bell_music_get_track(group->engine, NULL), "half");
    }
    assert_near(stage_step(group->scene, LEFT, 1, group->scene->frame_count), 0, 0);
}

static void a_skip_goes_on_and_after_the_last_track_ends_the_list(void **state) {
    band *group = *state;
    add_clips(group);
    bell_music_options cut = bell_music_defaults();
    cut.crossfade_seconds = 0;
    assert_result(bell_music_skip(group->engine, NULL, &cut), BELL_ERROR_STATE);
    BAND_TRACK(group, "list", track.playlist = abc, track.playlist_count = 3, track.loop = false);
    band_play(group, "list", BELL_SYNC_NOW, 0);
    band_run_to(group, TICK);
    assert_ok(bell_music_skip(group->engine, NULL, &cut));
    band_run_to(group, TICK + B + 2 * TICK);
    band_expect_stairs(group, TICK, TICK + B + 2 * TICK, A, 1);
    const uint32_t end = group->scene->frame_count;
    assert_ok(bell_music_skip(group->engine, NULL, &cut));
    run_for(group, 3 * TICK);
    assert_near(stage_peak(group->scene, LEFT, end, end + 3 * TICK), 0, 0);
    assert_string_equal(group->started, "a b c ");
    assert_int_equal(group->ended_count, 1);
}

static void a_list_starts_at_a_track_and_follows_seeks_levels_and_pauses(void **state) {
    band *group = *state;
    add_clips(group);
    BAND_TRACK(group, "list", track.playlist = abc, track.playlist_count = 3);
    bell_music_options options = bell_music_defaults();
    options.first_track = "bb";
    assert_result(bell_music_play(group->engine, NULL, "list", &options), BELL_ERROR_NOT_FOUND);
    assert_contains(bell_last_error(group->engine)->message, "the nearest is \"b\"");
    options.first_track = "b";
    assert_ok(bell_music_play(group->engine, NULL, "list", &options));
    band_run_to(group, TICK);
    assert_ok(bell_music_seek(group->engine, NULL, 100.0 / RATE, 0));
    band_run_to(group, 2 * TICK);
    options.gain = 0.5f;
    options.crossfade_seconds = 0;
    assert_ok(bell_music_play(group->engine, NULL, "list", &options));
    assert_ok(bell_music_set_paused(group->engine, true));
    band_run_to(group, 30 * TICK);
    assert_ok(bell_music_set_paused(group->engine, false));
    band_run_to(group, 31 * TICK + B + 2 * TICK);
    band_expect_stairs(group, 31 * TICK, 31 * TICK + B + 2 * TICK, A + 100 + 2 * TICK, 0.5);
    assert_string_equal(group->started, "b c ");
}

static void a_new_declaration_takes_effect_after_the_present_track(void **state) {
    band *group = *state;
    add_clips(group);
    BAND_TRACK(group, "list", track.playlist = abc, track.playlist_count = 3);
    band_play(group, "list", BELL_SYNC_NOW, 0);
    band_run_to(group, A + TICK);
    const char *const names[] = {"c", "c", "b", "a"};
    BAND_TRACK(group, "list", track.playlist = names, track.playlist_count = 4);
    band_run_to(group, 2 * A + B + TICK);
    assert_ok(bell_track_remove(group->engine, "list"));
    band_run_to(group, 3 * ROUND);
    assert_string_equal(group->started, "a b a c ");
    band_expect_stairs(group, 0, A + B, 0, 1);
    band_expect_stairs(group, A + B, 2 * A + B, 0, 1);
    assert_int_equal(group->ended_count, 1);
}

static void stopping_its_voices_ends_the_list(void **state) {
    band *group = *state;
    add_clips(group);
    BAND_TRACK(group, "list", track.playlist = abc, track.playlist_count = 3);
    for (uint32_t whole_bus = 0; whole_bus < 2; whole_bus++) {
        band_play(group, "list", BELL_SYNC_NOW, 0);
        run_for(group, A + TICK);
        const uint32_t stop = group->scene->frame_count;
        assert_ok(whole_bus ? bell_bus_stop_voices(group->engine, bell_music_bus, 0)
                            : bell_voice_stop(group->engine, bell_kit_find_voice(group->engine, "music"), 0));
        run_for(group, ROUND);
        assert_near(stage_peak(group->scene, LEFT, stop, stop + ROUND), 0, 0);
        assert_int_equal(group->ended_count, whole_bus + 1);
        assert_null(bell_music_get_track(group->engine, NULL));
    }
}

static void any_allocation_may_fail_and_a_list_can_still_be_played(void **state) {
    (void)state;
    for (size_t number = 1;; number++) {
        band *group = band_open(BELL_OUTPUT_OFFLINE, RATE);
        counting_allocator *memory = &group->scene->memory;
        const char *const names[] = {"theme", "half"};
        BAND_TRACK(group, "theme", track.intro = "quarter", track.source = "half");
        BAND_TRACK(group, "list", track.playlist = names, track.playlist_count = 2);
        bell_music_options options = bell_music_defaults();
        options.bridge = "quarter";
        memory->refuse_number = memory->allocation_count + number;
        bell_music_play(group->engine, NULL, "list", &options);
        bell_update(group->engine, 0);
        bell_music_skip(group->engine, NULL, NULL);
        bell_update(group->engine, 0);
        const bool has_refused = memory->allocation_count >= memory->refuse_number;
        memory->refuse_number = 0;
        assert_ok(bell_music_stop_all(group->engine, 0));
        run_for(group, TICK);
        band_play(group, "list", BELL_SYNC_NOW, 0);
        run_for(group, TICK);
        assert_near(stage_at(group->scene, group->scene->frame_count - 1, LEFT), 0.25, 0);
        band_close(group);
        if (!has_refused)
            break;
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        band_test(tracks_join_to_the_sample_through_a_stall_and_each_has_its_event),
        band_live_test(tracks_join_to_the_sample_through_a_stall_and_each_has_its_event),
        band_test(streams_join_too_and_a_list_that_does_not_loop_ends_once),
        band_live_test(streams_join_too_and_a_list_that_does_not_loop_ends_once),
        cmocka_unit_test(a_gap_is_silent_and_a_crossfade_holds_its_power),
        cmocka_unit_test(a_shuffle_is_seeded_plays_all_in_each_round_and_never_repeats),
        band_test(a_bad_file_is_passed_over_with_no_gap),
        band_test(a_stream_that_fails_midway_gives_way_to_the_next),
        band_test(a_list_of_only_bad_files_gives_up_and_leaves_the_old_track),
        band_test(a_skip_goes_on_and_after_the_last_track_ends_the_list),
        band_test(a_list_starts_at_a_track_and_follows_seeks_levels_and_pauses),
        band_test(a_new_declaration_takes_effect_after_the_present_track),
        band_test(stopping_its_voices_ends_the_list),
        cmocka_unit_test(any_allocation_may_fail_and_a_list_can_still_be_played),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
