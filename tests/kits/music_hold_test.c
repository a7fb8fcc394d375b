// Music through a pause, and through what the game does to a track's voices.
#include "support/band.h"

#include "base/random.h"

static void run_for(band *group, uint32_t frame_count) {
    band_run_to(group, group->scene->frame_count + frame_count);
}

static void begin(band *group, const char *track) {
    group->late_frames = bell_get_lead_frames(group->engine) ? 512 : 0;
    band_declare(group);
    band_play(group, track, BELL_SYNC_NOW, 0);
    do
        run_for(group, TICK);
    while (band_info(group).state != BELL_MUSIC_PLAYING);
    run_for(group, BEAT);
}

static bell_voice voice_of(band *group, const char *key) {
    bell_voice voice;
    assert_ok(bell_voice_find(group->engine, key, &voice));
    return voice;
}

// Every stem must have the beat's own sample on the frame of each beat.
static void expect_beats_on_the_sound(band *group, uint32_t stem_count) {
    run_for(group, BEAT);
    const uint32_t first = group->beat_count;
    run_for(group, 2 * BAR);
    assert_at_least(group->beat_count, first + 6);
    for (const bell_event *beat = group->beats + first; beat < group->beats + group->beat_count; beat++)
        assert_near(stage_at(group->scene, (uint32_t)beat->frame, LEFT),
                    stem_count * STAIR((beat->bar - 1) * BAR + (beat->beat - 1) * BEAT), 0);
}

static void expect_no_beat_lost(const band *group) {
    for (uint32_t i = 0; i < group->beat_count; i++)
        assert_int_equal((group->beats[i].bar - 1) * 3 + group->beats[i].beat - 1, i % 24);
}

static void pause_for_a_bar(band *group) {
    assert_ok(bell_music_set_paused(group->engine, true));
    run_for(group, BAR);
    assert_near(stage_peak(group->scene, LEFT, group->scene->frame_count - BEAT, group->scene->frame_count),
                0, 0);
    assert_ok(bell_music_set_paused(group->engine, false));
}

// The fades run on through the pause's own 10 ms.
static void a_crossfade_a_stop_a_stem_and_a_stinger_go_on_from_a_pause(void **state) {
    (void)state;
    for (int task = 0; task < 4; task++) {
        band *groups[2];
        uint32_t resumed = 0;
        for (int pauses = 0; pauses < 2; pauses++) {
            band *group = groups[pauses] = band_open(BELL_OUTPUT_OFFLINE, RATE);
            bell_track_options track = bell_track_defaults();
            track.stems = (bell_stem[]){{"low", "half", 1}, {"high", "half", 0}};
            track.stem_count = 2;
            assert_ok(bell_track_declare(group->engine, "chord", &track));
            begin(group, "chord");
            bell_music_options slow = bell_music_defaults();
            slow.crossfade_seconds = slow.fade_in_seconds = 0.75f;
            assert_ok(task == 0   ? bell_music_play(group->engine, NULL, "quarter", &slow)
                      : task == 1 ? bell_music_stop(group->engine, NULL, 0.75f)
                      : task == 2 ? bell_music_set_stem(group->engine, NULL, "high", 1, 0.75f)
                                  : bell_music_play_stinger(group->engine, NULL, "half", &slow));
            run_for(group, 2 * BEAT);
            if (pauses)
                pause_for_a_bar(group);
            resumed = group->scene->frame_count;
            run_for(group, 3 * BEAT);
        }
        const uint32_t delay = groups[1]->scene->frame_count - groups[0]->scene->frame_count - SMOOTH_FRAMES;
        for (uint32_t frame = resumed + TICK; frame < resumed + 2 * BEAT + 2 * TICK; frame++)
            assert_near(stage_at(groups[1]->scene, frame, LEFT),
                        stage_at(groups[0]->scene, frame - delay, LEFT), 1e-6);
        band_close(groups[0]);
        band_close(groups[1]);
    }
}

static void a_pause_keeps_the_voices_and_the_beat(void **state) {
    band *group = *state;
    begin(group, "layers");
    const bell_voice high = voice_of(group, "music/high");
    pause_for_a_bar(group);
    expect_beats_on_the_sound(group, 2);
    expect_no_beat_lost(group);
    assert_int_equal(voice_of(group, "music/high").id, high.id);
}

static void a_track_follows_a_pause_of_its_voice(void **state) {
    band *group = *state;
    begin(group, "song");
    const bell_voice voice = voice_of(group, "music");
    for (int is_slow = 0; is_slow < 2; is_slow++) {
        assert_ok(bell_voice_set_paused(group->engine, voice, true, is_slow ? 0.3f : BELL_SMOOTH));
        run_for(group, BAR);
        const uint32_t beat_count = group->beat_count;
        assert_int_equal(band_info(group).state, BELL_MUSIC_PAUSED);
        assert_near(band_info(group).position_seconds, stage_voice(group->scene, voice).position_seconds,
                    (group->late_frames + 0.01) / RATE);
        run_for(group, BAR + 1000);
        assert_int_equal(group->beat_count, beat_count);
        assert_ok(bell_voice_set_paused(group->engine, voice, false, BELL_SMOOTH));
        expect_beats_on_the_sound(group, 1);
    }
    expect_no_beat_lost(group);
}

static void a_stem_that_is_paused_alone_comes_back_in_time(void **state) {
    band *group = *state;
    begin(group, "layers");
    assert_ok(bell_voice_set_paused(group->engine, voice_of(group, "music/high"), true, BELL_SMOOTH));
    expect_beats_on_the_sound(group, 1);
    assert_ok(bell_voice_set_paused(group->engine, voice_of(group, "music/high"), false, BELL_SMOOTH));
    expect_beats_on_the_sound(group, 2);
    expect_no_beat_lost(group);
}

static void a_seek_of_one_stem_moves_the_others_and_the_beats(void **state) {
    band *group = *state;
    begin(group, "layers");
    assert_ok(
        bell_voice_seek(group->engine, voice_of(group, "music/high"), (4.0 * BAR + 1234) / RATE, 0.05f));
    stage_update(group->scene);
    assert_near(band_info(group).position_seconds * RATE, 4 * BAR + 1234, 1e-6);
    expect_beats_on_the_sound(group, 2);
}

static void a_queued_change_meets_its_bar_after_a_pause_or_a_seek_of_the_voice(void **state) {
    (void)state;
    for (int way = 1; way < 4; way++) {
        const bool pauses = way & 1, seeks = way & 2;
        band *group = band_open(BELL_OUTPUT_OFFLINE, RATE);
        begin(group, "song");
        const bell_voice voice = voice_of(group, "music");
        band_play(group, "half", BELL_SYNC_BAR, 0);
        run_for(group, TICK);
        assert_ok(bell_voice_set_paused(group->engine, voice, pauses, BELL_SMOOTH));
        run_for(group, TICK);
        assert_ok(seeks ? bell_voice_seek(group->engine, voice, (2.0 * BAR + 100) / RATE, 0) : BELL_OK);
        run_for(group, pauses ? 2 * BAR : 0);
        assert_ok(bell_voice_set_paused(group->engine, voice, false, BELL_SMOOTH));
        run_for(group, 2 * BAR);
        const uint32_t change = (uint32_t)band_info(group).start_frame;
        assert_near(stage_at(group->scene, change - 1, LEFT), STAIR((seeks ? 3 : 1) * BAR - 1), 0);
        assert_near(stage_at(group->scene, change, LEFT), 0.5, 0);
        band_close(group);
    }
}

static void a_new_track_replaces_one_whose_voice_is_paused(void **state) {
    band *group = *state;
    begin(group, "song");
    assert_ok(bell_voice_set_paused(group->engine, voice_of(group, "music"), true, BELL_SMOOTH));
    run_for(group, BEAT);
    band_play(group, "half", BELL_SYNC_BAR, 0);
    run_for(group, BEAT);
    assert_near(stage_at(group->scene, group->scene->frame_count - 1, LEFT), 0.5, 0);
    assert_int_equal(stage_status(group->scene).paused_count, 0);
}

static void meddle(band *group, random_source *random, const bell_voice *voices) {
    const bell_voice voice = voices[bell_random_below(random, 2)];
    const bool is_on = bell_random_below(random, 2);
    const float seconds = 0.01f * (float)bell_random_below(random, 4);
    switch (bell_random_below(random, 7)) {
    case 0:
        assert_ok(bell_music_set_paused(group->engine, is_on));
        break;
    case 1:
    case 2:
        assert_ok(bell_voice_set_paused(group->engine, voice, is_on, seconds));
        break;
    case 3:
        assert_ok(bell_voice_seek(group->engine, voice, (double)bell_random_below(random, 9 * BAR) / RATE,
                                  seconds));
        break;
    case 4:
        assert_ok(bell_set_voice_budget(group->engine, bell_random_below(random, 4)));
        break;
    default:
        run_for(group, bell_random_below(random, 4) * TICK);
    }
}

static void after_any_run_of_pauses_and_seeks_the_stems_are_on_the_beat(void **state) {
    (void)state;
    for (uint64_t seed = 0; seed < 120; seed++) {
        band *group = band_open(seed % 2 ? BELL_OUTPUT_CALLBACK : BELL_OUTPUT_OFFLINE, RATE);
        if (seed % 4 < 2) {
            mock_load(group->mock, "stairs", CLIP_OPTIONS(.stream = false));
            mock_load(group->mock, "stairs2", CLIP_OPTIONS(.stream = false));
        }
        begin(group, "layers");
        const bell_voice voices[] = {voice_of(group, "music/low"), voice_of(group, "music/high")};
        random_source random = {seed};
        for (int i = 0; i < 40; i++)
            meddle(group, &random, voices);
        assert_ok(bell_set_voice_budget(group->engine, 2));
        assert_ok(bell_music_set_paused(group->engine, false));
        for (int i = 0; i < 2; i++)
            assert_ok(bell_voice_set_paused(group->engine, voices[i], false, BELL_SMOOTH));
        expect_beats_on_the_sound(group, 2);
        band_close(group);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_crossfade_a_stop_a_stem_and_a_stinger_go_on_from_a_pause),
        band_test(a_pause_keeps_the_voices_and_the_beat),
        band_live_test(a_pause_keeps_the_voices_and_the_beat),
        band_test(a_track_follows_a_pause_of_its_voice),
        band_live_test(a_track_follows_a_pause_of_its_voice),
        band_test(a_stem_that_is_paused_alone_comes_back_in_time),
        band_live_test(a_stem_that_is_paused_alone_comes_back_in_time),
        band_test(a_seek_of_one_stem_moves_the_others_and_the_beats),
        band_live_test(a_seek_of_one_stem_moves_the_others_and_the_beats),
        cmocka_unit_test(a_queued_change_meets_its_bar_after_a_pause_or_a_seek_of_the_voice),
        cmocka_unit_test(after_any_run_of_pauses_and_seeks_the_stems_are_on_the_beat),
        band_test(a_new_track_replaces_one_whose_voice_is_paused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
