// Music on the clock of its bus: a pause, and slow motion.
#include "support/band.h"

#include "base/random.h"

static void run_for(band *group, uint32_t frame_count) {
    band_run_to(group, group->scene->frame_count + frame_count);
}

static bell_music_options on_bar(bell_bus bus) {
    bell_music_options options = bell_music_defaults();
    options.sync = BELL_SYNC_BAR;
    options.crossfade_seconds = 0;
    options.bus = bus;
    return options;
}

// A song, and then on its bar a stinger and a crossfade through a bridge to a playlist that has an intro.
static void begin_all(band *group) {
    const char *const names[] = {"theme", "quarter"};
    band_declare(group);
    BAND_TRACK(group, "theme", track.intro = "quarter", track.source = "quarter",
               track.beats_per_minute = BPM);
    BAND_TRACK(group, "list", track.playlist = names, track.playlist_count = 2,
               track.crossfade_seconds = 0.1f);
    band_play(group, "song", BELL_SYNC_NOW, 0);
    run_for(group, TICK);
    bell_music_options options = on_bar(bell_music_bus);
    assert_ok(bell_music_play_stinger(group->engine, NULL, "half", &options));
    options.crossfade_seconds = 0.5f;
    options.bridge = "quarter";
    assert_ok(bell_music_play(group->engine, NULL, "list", &options));
}

static void after_a_pause_at_any_time_all_goes_on_as_if_nothing_had_happened(void **state) {
    band *steady = *state;
    const uint32_t length = 120 * TICK;
    begin_all(steady);
    band_run_to(steady, length);
    for (uint32_t pause = 2 * TICK, round = 0; pause < length - 10 * TICK; pause += 7 * TICK, round++) {
        band *group = band_open(BELL_OUTPUT_OFFLINE, RATE);
        begin_all(group);
        for (uint32_t step = 0; step < 2; step++) {
            band_run_to(group, pause + step * 40 * TICK);
            assert_int_equal(band_info(group).state == BELL_MUSIC_PAUSED, step);
            assert_ok(round % 2 ? bell_music_set_paused(group->engine, !step)
                                : bell_bus_set_paused(group->engine, bell_music_bus, !step, BELL_SMOOTH));
        }
        const uint32_t lost = 40 * TICK;
        band_run_to(group, length + 40 * TICK);
        assert_near(stage_peak(group->scene, LEFT, pause + TICK, pause + 40 * TICK), 0, 0);
        // The music's own pause lets a fade that is under way gain 10 ms, which music_hold_test measures.
        for (uint32_t frame = pause + (round % 2 ? RATE / 2 : 3 * TICK); frame < length; frame++)
            assert_near(stage_at(group->scene, frame + lost, LEFT), stage_at(steady->scene, frame, LEFT),
                        1e-6);
        assert_at_least(group->beat_count, steady->beat_count);
        for (uint32_t i = 0; i < steady->beat_count; i++) {
            const uint64_t frame = steady->beats[i].frame;
            if (frame < pause || frame > pause + TICK)
                assert_int_equal(group->beats[i].frame, frame + (frame < pause ? 0 : lost));
        }
        assert_string_equal(group->started, steady->started);
        band_close(group);
    }
}

static void the_menu_has_its_own_music_and_a_stop_ends_the_paused_track(void **state) {
    band *group = *state;
    band_play(group, "half", BELL_SYNC_NOW, 0);
    run_for(group, TICK);
    assert_ok(bell_bus_set_paused(group->engine, bell_music_bus, true, BELL_SMOOTH));
    const bell_music_options options = on_bar(bell_ui_bus);
    assert_ok(bell_music_play(group->engine, "menu", "stairs", &options));
    band_run_to(group, BAR);
    assert_ok(bell_music_stop(group->engine, NULL, 5));
    run_for(group, TICK);
    assert_ok(bell_bus_set_paused(group->engine, bell_music_bus, false, BELL_SMOOTH));
    band_run_to(group, 2 * BAR);
    band_expect_stairs(group, 3 * TICK, 2 * BAR, 2 * TICK, 1);
    assert_int_equal(stage_status(group->scene).playing_count, 1);
}

static void a_stinger_on_another_bus_waits_for_the_bar_of_paused_music(void **state) {
    band *group = *state;
    band_declare(group);
    band_play(group, "song", BELL_SYNC_NOW, 0);
    run_for(group, TICK);
    const bell_music_options options = on_bar(bell_ui_bus);
    assert_ok(bell_music_play_stinger(group->engine, NULL, "quarter", &options));
    for (uint32_t step = 0; step < 2; step++) {
        band_run_to(group, (2 + 50 * step) * TICK);
        assert_ok(bell_bus_set_paused(group->engine, bell_music_bus, !step, BELL_SMOOTH));
    }
    const uint32_t due = BAR + 50 * TICK;
    band_run_to(group, due + BEAT);
    assert_near(stage_peak(group->scene, LEFT, 4 * TICK, 52 * TICK), 0, 0);
    assert_near(stage_at(group->scene, due - 1, LEFT), STAIR(BAR - 1), 0);
    assert_near(stage_at(group->scene, due, LEFT), STAIR(BAR) + 0.25, 0);
}

// The staircase tells which of its frames is being played. A beat's event must be where that is the beat's,
// to within half a millisecond while the rate is ramping.
static void beats_and_changes_stay_on_the_sound_whatever_the_rate_does(void **state) {
    band *group = *state;
    band_declare(group);
    band_play(group, "song", BELL_SYNC_NOW, 0);
    band_await_start(group);
    random_source random = {1};
    while (group->beat_count < 18) {
        assert_ok(bell_bus_set_rate(group->engine, bell_master_bus, bell_random_between(&random, 0.4f, 1.5f),
                                    group->beat_count < 10 ? 0 : 0.3f));
        run_for(group, 3 * TICK);
    }
    for (uint32_t i = 1; i < 18; i++)
        assert_near(stage_at(group->scene, (uint32_t)group->beats[i].frame, LEFT), STAIR(i * BEAT),
                    STAIR(i < 10 ? 2 : RATE / 2000) - STAIR(0));

    assert_ok(bell_bus_set_rate(group->engine, bell_master_bus, 1, 0));
    const bell_music_options options = on_bar(bell_music_bus);
    assert_ok(bell_music_play(group->engine, NULL, "half", &options));
    run_for(group, 4 * TICK);
    assert_ok(bell_bus_set_rate(group->engine, bell_master_bus, 0.5f, 0));
    run_for(group, TICK);
    uint64_t due = band_info(group).start_frame;
    run_for(group, 2 * BAR);
    assert_near(band_info(group).start_frame, due, 2);
    due = group->start_frames[1];
    assert_near(stage_at(group->scene, (uint32_t)due - 3, LEFT), STAIR(6 * BAR - 2), STAIR(2) - STAIR(0));
    assert_near(stage_at(group->scene, (uint32_t)due + 100, LEFT), 0.5, 1e-3);
}

static void a_playlist_in_slow_motion_has_no_gaps(void **state) {
    band *group = *state;
    const char *const names[] = {"a", "b"};
    band_add_stairs(group, "a", 0, 7001);
    band_add_stairs(group, "b", 7001, 9000);
    BAND_TRACK(group, "list", track.playlist = names, track.playlist_count = 2);
    assert_ok(bell_bus_set_rate(group->engine, bell_music_bus, 0.3f, 0));
    band_play(group, "list", BELL_SYNC_NOW, 0);
    band_run_to(group, RATE);
    for (uint32_t frame = TICK; frame < RATE; frame++)
        assert_near(stage_at(group->scene, frame, LEFT), STAIR(0) + (STAIR(1) - STAIR(0)) * 0.3 * frame,
                    1e-5);
    assert_near(group->start_frames[1], 7001 / 0.3, 4);
}

static void a_track_whose_voice_is_moved_follows_its_new_bus(void **state) {
    band *group = *state;
    band_declare(group);
    assert_ok(bell_bus_set_paused(group->engine, bell_ui_bus, true, 0));
    band_play(group, "song", BELL_SYNC_NOW, 0);
    run_for(group, 5 * TICK);
    assert_ok(bell_bus_set_paused(group->engine, bell_ui_bus, false, 0));
    run_for(group, 5 * TICK);
    assert_ok(bell_voice_set_bus(group->engine, bell_kit_find_voice(group->engine, "music"), bell_ui_bus, 0));
    run_for(group, TICK);
    assert_ok(bell_bus_set_paused(group->engine, bell_music_bus, true, 0));
    const bell_music_options options = on_bar(bell_ui_bus);
    assert_ok(bell_music_play(group->engine, NULL, "half", &options));
    band_run_to(group, 2 * BAR);
    band_expect_stairs(group, 11 * TICK, BAR, 11 * TICK, 1);
    assert_near(stage_at(group->scene, BAR, LEFT), 0.5, 0);
    assert_int_equal(group->beats[2].frame, 2 * BEAT);
}

static const char *meddle(band *group, random_source *random, const char *wanted) {
    static const char *const tracks[] = {"song", "layers", "theme", "list"};
    bell_engine *engine = group->engine;
    bell_music_options options = on_bar(bell_random_below(random, 4) ? bell_music_bus : bell_ui_bus);
    options.sync = bell_random_below(random, BELL_SYNC_END);
    options.crossfade_seconds = 0.1f * (float)bell_random_below(random, 3);
    options.bridge = bell_random_below(random, 3) ? NULL : "quarter";
    const bool is_on = bell_random_below(random, 2);
    switch (bell_random_below(random, 12)) {
    case 0:
        assert_ok(bell_music_stop_with(engine, NULL, &options));
        return NULL;
    case 1:
        assert_ok(bell_music_set_paused(engine, is_on));
        return wanted;
    case 2:
        assert_ok(bell_bus_set_paused(engine, bell_music_bus, is_on, BELL_SMOOTH));
        return wanted;
    case 3:
        assert_ok(bell_bus_set_rate(engine, bell_music_bus, is_on ? 2 : 1, 0));
        return wanted;
    case 4:
        assert_int_equal(bell_music_seek(engine, NULL, 0.2, 0.05f) == BELL_OK, !!wanted);
        return wanted;
    case 5:
        assert_int_equal(bell_music_skip(engine, NULL, &options) == BELL_OK, wanted == tracks[3]);
        return wanted;
    case 6:
    case 7:
        wanted = tracks[bell_random_below(random, 4)];
        assert_ok(bell_music_play(engine, NULL, wanted, &options));
        return wanted;
    default:
        run_for(group, bell_random_below(random, 16) * TICK);
        return wanted;
    }
}

static void after_any_run_of_calls_only_what_was_last_asked_for_is_heard(void **state) {
    (void)state;
    // These two change their minds when it is just too late to call a track off.
    const uint64_t close_calls[] = {258, 951};
    for (uint64_t round = 0; round < 150; round++) {
        const uint64_t seed = round < 2 ? close_calls[round] : round;
        band *group = band_open(seed % 3 ? BELL_OUTPUT_OFFLINE : BELL_OUTPUT_CALLBACK, RATE);
        const char *const names[] = {"theme", "half"}, *wanted = NULL;
        mock_load(group->mock, "half", CLIP_OPTIONS(.stream = false));
        band_declare(group);
        BAND_TRACK(group, "theme", track.intro = "half", track.source = "half", track.beats_per_minute = BPM);
        BAND_TRACK(group, "list", track.playlist = names, track.playlist_count = 2);
        random_source random = {seed};
        for (int i = 0; i < 40; i++) {
            wanted = meddle(group, &random, wanted);
            const char *current = bell_music_get_track(group->engine, NULL);
            assert_string_equal(current ? current : "", wanted ? wanted : "");
        }
        assert_ok(bell_music_set_paused(group->engine, false));
        assert_ok(bell_bus_set_paused(group->engine, bell_music_bus, false, 0));
        assert_ok(bell_bus_set_rate(group->engine, bell_music_bus, 1, 0));
        run_for(group, 5 * BAR);
        const uint32_t end = group->scene->frame_count;
        if (wanted && (*wanted == 's' || strcmp(wanted, "layers") == 0)) {
            const uint32_t step = (uint32_t)lround(band_info(group).position_seconds * RATE) + 8 * BAR - 1;
            assert_near(stage_at(group->scene, end - 1, LEFT),
                        (*wanted == 's' ? 1 : 2) * STAIR(step % (8 * BAR)), 1e-5);
        } else {
            for (uint32_t frame = end - 2 * BAR; frame < end; frame++)
                assert_near(stage_at(group->scene, frame, LEFT), wanted ? 0.5 : 0, 1e-3);
        }
        assert_int_equal(group->ended_count + group->failed_count, 0);
        band_close(group);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        band_test(after_a_pause_at_any_time_all_goes_on_as_if_nothing_had_happened),
        band_test(the_menu_has_its_own_music_and_a_stop_ends_the_paused_track),
        band_test(a_stinger_on_another_bus_waits_for_the_bar_of_paused_music),
        band_test(beats_and_changes_stay_on_the_sound_whatever_the_rate_does),
        band_live_test(beats_and_changes_stay_on_the_sound_whatever_the_rate_does),
        band_test(a_playlist_in_slow_motion_has_no_gaps),
        band_test(a_track_whose_voice_is_moved_follows_its_new_bus),
        cmocka_unit_test(after_any_run_of_calls_only_what_was_last_asked_for_is_heard),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
