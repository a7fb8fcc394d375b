// Music in time: beats, changes on the beat or bar, and stems in phase, all to the frame.
#include "support/band.h"

static uint32_t start_of(band *group) {
    return (uint32_t)band_info(group).start_frame;
}

// Returns the frame on which it started.
static uint32_t begin(band *group, const char *track) {
    band_declare(group);
    band_play(group, track, BELL_SYNC_NOW, 0);
    do
        band_run_to(group, group->scene->frame_count + TICK);
    while (band_info(group).state != BELL_MUSIC_PLAYING);
    return start_of(group);
}

static void expect_beat(const band *group, uint32_t index, uint64_t frame, uint32_t number) {
    assert_true(index < group->beat_count);
    assert_int_equal(group->beats[index].frame, frame);
    assert_int_equal(group->beats[index].bar, number / 3 + 1);
    assert_int_equal(group->beats[index].beat, number % 3 + 1);
}

static void beats_follow_the_intro_and_the_loop_and_none_is_lost_in_a_stall(void **state) {
    band *group = *state;
    bell_track_options track = bell_track_defaults();
    track.source = "stairs";
    track.beats_per_minute = BPM;
    track.beats_per_bar = 3;
    track.first_beat_seconds = 1000.0 / RATE;
    track.loop_start_seconds = (1000.0 + BAR) / RATE;
    track.loop_end_seconds = (1000.0 + 3 * BAR) / RATE;
    assert_ok(bell_track_declare(group->engine, "intro", &track));
    band_play(group, "intro", BELL_SYNC_NOW, 0);
    band_run_to(group, TICK);
    assert_int_equal(band_info(group).bar, 0);
    band_run_to(group, 2 * BAR);
    stage_render(group->scene, 8 * BAR);
    stage_update(group->scene);
    assert_int_equal(group->beat_count, 30);
    for (uint32_t i = 0; i < group->beat_count; i++) {
        const uint32_t number = i < 3 ? i : 3 + (i - 3) % 6;
        expect_beat(group, i, 1000 + i * BEAT, number);
        assert_near(stage_at(group->scene, 1000 + i * BEAT, LEFT), STAIR(1000 + number * BEAT), 0);
    }
    const bell_music_info info = band_info(group);
    assert_int_equal(info.bar * 10 + info.beat, 23);
    assert_near(info.beat_fraction, (double)((bell_get_frame(group->engine) - 1000) % BEAT) / BEAT, 1e-4);
}

// At 133 beats a minute a bar is 86616.54 frames, so the loop is a little long or a little short.
static void a_loop_cut_to_whole_frames_has_one_beat_at_its_seam_and_does_not_drift(void **state) {
    (void)state;
    for (uint32_t length = 86615; length <= 86618; length++) {
        band *group = band_open(BELL_OUTPUT_OFFLINE, 8000);
        bell_track_options track = bell_track_defaults();
        track.source = "stairs";
        track.beats_per_minute = 133;
        track.loop_end_seconds = (double)length / RATE;
        track.gain = 0;
        assert_ok(bell_track_declare(group->engine, "odd", &track));
        band_play(group, "odd", BELL_SYNC_NOW, 0);
        band_run_to(group, 20 * length / 6 - 2 * TICK);
        assert_int_equal(group->beat_count, 80);
        for (uint32_t i = 0, lap = 0; i < 80; i++, lap = i / 4) {
            assert_near(group->beats[i].frame, lap * (length / 6.0) + i % 4 * 8000 * 60 / 133.0, 0.5001);
            assert_int_equal(group->beats[i].beat, i % 4 + 1);
        }
        band_close(group);
    }
}

static void beats_stay_on_the_sound_across_pauses_and_seeks(void **state) {
    band *group = *state;
    begin(group, "song");
    for (uint32_t round = 0; round < 12; round++) {
        band_run_to(group, group->scene->frame_count + (3 + round) * TICK);
        assert_ok(bell_music_set_paused(group->engine, round % 2 == 0));
    }
    const uint32_t before_seek = group->beat_count;
    assert_ok(bell_music_seek(group->engine, NULL, 5.0 * BAR / RATE, 0));
    band_run_to(group, group->scene->frame_count + 4 * BAR);
    assert_at_least(before_seek, 4);
    assert_at_least(group->beat_count, before_seek + 12);
    for (uint32_t i = 0; i < group->beat_count; i++) {
        const uint32_t number = i < before_seek ? i : (15 + i - before_seek) % 24;
        const uint32_t frame = (uint32_t)group->beats[i].frame;
        expect_beat(group, i, frame, number);
        assert_near(stage_at(group->scene, frame, LEFT), STAIR(number * BEAT), 0);
    }
}

static void changes_land_on_the_frame_of_their_beat_whenever_they_are_asked(void **state) {
    (void)state;
    for (uint32_t asked = BEAT; asked < BEAT + BAR; asked += 2 * TICK) {
        band *group = band_open(BELL_OUTPUT_CALLBACK, RATE);
        group->late_frames = 1200;
        const uint32_t start = begin(group, "song"), step = asked / TICK % 4 < 2 ? BAR : BEAT;
        band_run_to(group, start + asked);
        band_play(group, "half", step == BAR ? BELL_SYNC_BAR : BELL_SYNC_BEAT, 0);
        const uint32_t now = group->scene->frame_count;
        band_run_to(group, now + 2 * BAR);
        const uint32_t change = start_of(group);
        assert_int_equal((change - start) % step, 0);
        assert_between(change, now, now + step + RATE / 4.0);
        band_expect_stairs(group, start, change, 0, 1);
        assert_near(stage_at(group->scene, change, LEFT), 0.5, 0);
        assert_near(stage_step(group->scene, LEFT, change, now + 2 * BAR), 0, 0);
        assert_int_equal(group->beat_count, (change - start) / BEAT);
        band_close(group);
    }
}

static void a_queued_change_happens_in_a_stall_and_a_stinger_plays_over_it(void **state) {
    band *group = *state;
    begin(group, "song");
    bell_music_options options = bell_music_defaults();
    options.sync = BELL_SYNC_BEAT;
    uint64_t frame;
    assert_ok(bell_music_get_next_frame(group->engine, NULL, BELL_SYNC_BAR, &frame));
    assert_int_equal(frame, BAR);
    assert_ok(bell_music_play_stinger(group->engine, NULL, "quarter", &options));
    band_play(group, "layers", BELL_SYNC_BAR, 0);
    stage_update(group->scene);
    stage_render(group->scene, 2 * BAR);
    stage_update(group->scene);
    for (uint32_t i = 0; i < 2 * BAR; i++)
        assert_near(stage_at(group->scene, i, LEFT),
                    (i < BAR ? STAIR(i) : 2 * STAIR(i - BAR)) + (i >= BEAT && i < BEAT + RATE / 4 ? 0.25 : 0),
                    0);
    assert_int_equal(group->beat_count, 7);
    for (uint32_t i = 0; i < 7; i++)
        expect_beat(group, i, (uint64_t)i * BEAT, i < 3 ? i : i - 3);
}

static void a_queued_change_can_be_replaced_or_called_off(void **state) {
    band *group = *state;
    const uint32_t start = begin(group, "song");
    band_play(group, "half", BELL_SYNC_BAR, 0);
    band_run_to(group, start + BEAT);
    assert_int_equal(start_of(group), start + BAR);
    band_play(group, "song", BELL_SYNC_BAR, 0);
    band_run_to(group, start + BAR + TICK);
    bell_music_options options = bell_music_defaults();
    options.sync = BELL_SYNC_BAR;
    options.crossfade_seconds = 0;
    assert_ok(bell_music_stop_with(group->engine, NULL, &options));
    band_run_to(group, start + BAR + BEAT);
    band_play(group, "quarter", BELL_SYNC_BAR, 0);
    band_run_to(group, start + 3 * BAR);
    band_expect_stairs(group, start, start + 2 * BAR, 0, 1);
    assert_near(stage_at(group->scene, start + 2 * BAR, LEFT), 0.25, 0);
    assert_int_equal(group->beat_count, 6);
    assert_int_equal(group->ended_count, 0);
}

static void a_change_that_waits_through_a_pause_still_meets_its_bar(void **state) {
    band *group = *state;
    const uint32_t start = begin(group, "song");
    band_play(group, "half", BELL_SYNC_BAR, 0);
    band_run_to(group, start + BEAT);
    assert_ok(bell_music_set_paused(group->engine, true));
    band_run_to(group, start + 2 * BAR);
    assert_ok(bell_music_set_paused(group->engine, false));
    band_run_to(group, start + 4 * BAR);
    assert_near(stage_at(group->scene, start_of(group) - 1, LEFT), STAIR(BAR - 1), 0);
    assert_near(stage_at(group->scene, start_of(group), LEFT), 0.5, 0);
    assert_int_equal(group->beat_count, 3);
}

static void stems_stay_in_phase_through_fades_silence_and_a_pause(void **state) {
    band *group = *state;
    group->late_frames = bell_get_lead_frames(group->engine) ? 512 : 0;
    uint32_t start = begin(group, "layers");
    assert_ok(bell_music_set_stem(group->engine, NULL, "high", 0, 0.1f));
    band_run_to(group, start + BAR);
    assert_int_equal(stage_status(group->scene).virtual_count, 1);
    band_expect_stairs(group, start + BEAT, start + BAR, BEAT, 1);
    assert_ok(bell_music_set_stem(group->engine, NULL, "high", 1, 0.1f));
    band_run_to(group, start + 2 * BAR);
    band_expect_stairs(group, start + BAR + BEAT, start + 2 * BAR, BAR + BEAT, 2);

    assert_ok(bell_music_set_stem(group->engine, NULL, "low", 0, 0));
    band_run_to(group, start + 3 * BAR);
    assert_ok(bell_music_set_paused(group->engine, true));
    band_run_to(group, start + 4 * BAR);
    const uint32_t position = (uint32_t)lround(band_info(group).position_seconds * RATE);
    assert_ok(bell_music_set_paused(group->engine, false));
    band_run_to(group, start + 5 * BAR);
    start = start_of(group);
    const uint32_t faded_in = group->late_frames + SMOOTH_FRAMES;
    band_expect_stairs(group, start + faded_in, start + BEAT, position + faded_in, 1);
    assert_ok(bell_music_set_stem(group->engine, NULL, "low", 1, 0.1f));
    band_run_to(group, start + 7 * BAR);
    band_expect_stairs(group, start + 2 * BAR, start + 7 * BAR, position + 2 * BAR, 2);
}

static void a_resampled_stem_comes_back_from_silence_with_the_same_bits(void **state) {
    (void)state;
    band *steady = band_open(BELL_OUTPUT_OFFLINE, 44100), *faded = band_open(BELL_OUTPUT_OFFLINE, 44100);
    begin(steady, "layers");
    begin(faded, "layers");
    assert_ok(bell_music_set_stem(faded->engine, NULL, "high", 0, 0.1f));
    band_run_to(faded, 8 * BAR);
    assert_int_equal(stage_status(faded->scene).virtual_count, 1);
    assert_ok(bell_music_set_stem(faded->engine, NULL, "high", 1, 0.1f));
    band_run_to(faded, 10 * BAR);
    band_run_to(steady, 10 * BAR);
    for (uint32_t frame = 9 * BAR; frame < 10 * BAR; frame++)
        assert_near(stage_at(faded->scene, frame, LEFT), stage_at(steady->scene, frame, LEFT), 0);
    band_close(steady);
    band_close(faded);
}

static void a_start_can_be_moved_until_it_has_come(void **state) {
    band *group = *state;
    bell_play_options options = bell_play_defaults();
    options.start_frame = 100 * (uint64_t)BAR;
    const bell_voice voice = stage_play(group->scene, stage_stairs(group->scene, BAR), &options);
    band_run_to(group, TICK);
    assert_ok(bell_voice_start_at(group->engine, voice, 1001));
    band_run_to(group, 3 * TICK);
    assert_result(bell_voice_start_at(group->engine, voice, BAR), BELL_ERROR_STATE);
    assert_near(stage_peak(group->scene, LEFT, 0, 1001), 0, 0);
    band_expect_stairs(group, 1001, 3 * TICK, 0, 1);
}

static void a_starved_stem_comes_back_in_phase_and_the_beats_go_on(void **state) {
    band *group = *state;
    const uint32_t start = begin(group, "layers");
    bell_voice high;
    assert_ok(bell_voice_find(group->engine, "music/high", &high));
    group->mock->files[1].is_stalled = true;
    stage_run(group->scene, 4 * BAR);
    group->mock->files[1].is_stalled = false;
    band_run_to(group, start + 7 * BAR);
    bell_stream_info stream = {.size = sizeof stream};
    assert_ok(bell_voice_get_stream_info(group->engine, high, &stream));
    assert_int_equal(stream.underrun_count, 1);
    band_expect_stairs(group, start + 5 * BAR, start + 7 * BAR, 5 * BAR, 2);
    for (uint32_t i = 0; i < 21; i++)
        expect_beat(group, i, start + i * BEAT, i);
}

static void a_start_that_arrives_too_late_joins_in_time(void **state) {
    band *group = *state;
    group->late_frames = 8192;
    const uint32_t start = begin(group, "layers");
    band_run_to(group, start + 2 * BAR);
    assert_near(stage_at(group->scene, start, LEFT), 0, 0);
    band_expect_stairs(group, start + BAR, start + 2 * BAR, BAR, 2);
}

static void change_everything(bell_engine *engine, const bell_event *event, void *user) {
    uint32_t *count = user;
    const char name[] = {(char)('a' + ++*count % 8), 0};
    assert_ok(bell_music_play_stinger(engine, name, "quarter", NULL));
    assert_ok(bell_music_play(engine, event->name, *count % 2 ? "layers" : "song", NULL));
    if (*count == 6)
        assert_ok(bell_music_stop_all(engine, 0));
}

static void a_beat_handler_may_change_the_music(void **state) {
    band *group = *state;
    uint32_t count = 0;
    assert_ok(bell_subscribe(group->engine, BELL_EVENT_BEAT, change_everything, &count));
    band_declare(group);
    band_play(group, "song", BELL_SYNC_NOW, 0);
    band_run_to(group, BAR);
    assert_int_equal(count, 6);
    assert_int_equal(stage_status(group->scene).playing_count, 0);
}

static uint32_t draw(uint32_t *seed, uint32_t count) {
    *seed = *seed * 1664525 + 1013904223;
    return (*seed >> 16) % count;
}

// Returns the track that the channel has been asked for, which was `wanted` before.
static const char *meddle(band *group, uint32_t *seed, const char *wanted) {
    static const char *const tracks[] = {"song", "layers", "half"};
    bell_music_options options = bell_music_defaults();
    options.sync = draw(seed, 3);
    options.crossfade_seconds = (float)draw(seed, 3) / 10;
    options.restart = !draw(seed, 4);
    switch (draw(seed, 9)) {
    case 0:
        assert_ok(bell_music_stop_with(group->engine, NULL, &options));
        return NULL;
    case 1:
        assert_ok(bell_music_set_paused(group->engine, draw(seed, 2)));
        return wanted;
    case 2:
        assert_int_equal(bell_music_seek(group->engine, NULL, draw(seed, 9), 0.05f) == BELL_OK, !!wanted);
        return wanted;
    case 3:
        assert_ok(bell_music_play_stinger(group->engine, NULL, "quarter", &options));
        return wanted;
    case 4:
    case 5:
        wanted = tracks[draw(seed, 3)];
        assert_ok(bell_music_play(group->engine, NULL, wanted, &options));
        return wanted;
    default:
        band_run_to(group, group->scene->frame_count + draw(seed, 8) * TICK);
        return wanted;
    }
}

static void after_any_run_of_calls_only_the_last_track_is_heard(void **state) {
    (void)state;
    for (uint32_t run = 0; run < 60; run++) {
        band *group = band_open(run % 2 ? BELL_OUTPUT_CALLBACK : BELL_OUTPUT_OFFLINE, RATE);
        band_declare(group);
        const char *wanted = NULL;
        for (uint32_t i = 0, seed = run; i < 40; i++) {
            wanted = meddle(group, &seed, wanted);
            const char *current = bell_music_get_track(group->engine, NULL);
            assert_string_equal(current ? current : "", wanted ? wanted : "");
        }
        assert_ok(bell_music_set_paused(group->engine, false));
        band_run_to(group, group->scene->frame_count + 3 * BAR);
        const uint32_t stem_count = !wanted ? 0 : strcmp(wanted, "layers") == 0 ? 2 : 1;
        assert_int_equal(stage_status(group->scene).playing_count, stem_count);
        const uint32_t step = (uint32_t)lround(band_info(group).position_seconds * RATE) + 8 * BAR - 1;
        assert_near(stage_at(group->scene, group->scene->frame_count - 1, LEFT),
                    wanted && strcmp(wanted, "half") == 0 ? 0.5 : stem_count * STAIR(step % (8 * BAR)), 0);
        for (uint32_t i = 1; i < group->beat_count; i++)
            assert_true(group->beats[i].frame > group->beats[i - 1].frame);
        assert_int_equal(group->ended_count + group->failed_count, 0);
        band_close(group);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        band_test(beats_follow_the_intro_and_the_loop_and_none_is_lost_in_a_stall),
        cmocka_unit_test(a_loop_cut_to_whole_frames_has_one_beat_at_its_seam_and_does_not_drift),
        band_test(beats_stay_on_the_sound_across_pauses_and_seeks),
        cmocka_unit_test(changes_land_on_the_frame_of_their_beat_whenever_they_are_asked),
        band_test(a_queued_change_happens_in_a_stall_and_a_stinger_plays_over_it),
        band_live_test(a_queued_change_can_be_replaced_or_called_off),
        band_live_test(a_change_that_waits_through_a_pause_still_meets_its_bar),
        band_test(stems_stay_in_phase_through_fades_silence_and_a_pause),
        band_live_test(stems_stay_in_phase_through_fades_silence_and_a_pause),
        cmocka_unit_test(a_resampled_stem_comes_back_from_silence_with_the_same_bits),
        band_test(a_start_can_be_moved_until_it_has_come),
        band_live_test(a_starved_stem_comes_back_in_phase_and_the_beats_go_on),
        band_live_test(a_start_that_arrives_too_late_joins_in_time),
        band_test(a_beat_handler_may_change_the_music),
        cmocka_unit_test(after_any_run_of_calls_only_the_last_track_is_heard),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
