// A track of two files: an intro, and then a loop.
#include "support/band.h"

// The intro is a streamed staircase of two bars, and the loop one of three.
enum {
    INTRO = 2 * BAR,
    LOOP = 3 * BAR
};

static void declare(band *group) {
    mock_add(group->mock, "intro", INTRO, 0);
    mock_add(group->mock, "loop", LOOP, 0);
    BAND_TRACK(group, "theme", track.intro = "intro", track.source = "loop", track.beats_per_minute = BPM,
               track.beats_per_bar = 3);
    const bell_stem stems[] = {{"low", "loop", 1}, {"high", "loop", 1}, {"late", "loop", 1}};
    const char *const intros[] = {"intro", "intro", NULL};
    BAND_TRACK(group, "layers", track.stems = stems, track.stem_intros = intros,
               track.stem_count = track.stem_intro_count = 3);
}

static double theme_at(uint32_t place) {
    return STAIR(place < INTRO ? place : (place - INTRO) % LOOP);
}

static void expect_theme(const band *group, uint32_t from, uint32_t to, uint32_t place) {
    assert_true(from < to);
    for (uint32_t frame = from; frame < to; frame++)
        assert_near(stage_at(group->scene, frame, LEFT), theme_at(place + frame - from), 0);
}

static bell_voice voice_of(band *group, const char *key) {
    bell_voice voice;
    assert_ok(bell_voice_find(group->engine, key, &voice));
    return voice;
}

static void the_loop_joins_the_intro_in_a_stall_and_the_beats_run_through_both(void **state) {
    band *group = *state;
    declare(group);
    band_play(group, "theme", BELL_SYNC_NOW, 0);
    const uint32_t start = band_await_start(group);
    band_run_to(group, start + BAR);
    assert_near(band_info(group).position_seconds * RATE, group->scene->frame_count - start, 1e-6);
    stage_render(group->scene, RATE);
    band_run_to(group, start + INTRO + LOOP + BAR);
    expect_theme(group, start, start + INTRO + LOOP + BAR, 0);
    assert_near(band_info(group).position_seconds * RATE, group->scene->frame_count - start - LOOP, 1e-6);
    for (uint32_t i = 0; i < 18; i++) {
        assert_int_equal(group->beats[i].frame, start + i * BEAT);
        assert_int_equal(group->beats[i].bar, i < 15 ? i / 3 + 1 : 3);
    }
    assert_true(stage_voice(group->scene, voice_of(group, "music")).loop);
    assert_string_equal(group->started, "theme ");
    assert_int_equal(group->ended_count, 0);
}

static void offsets_and_seeks_count_from_the_start_of_the_intro(void **state) {
    band *group = *state;
    declare(group);
    bell_music_options options = bell_music_defaults();
    options.offset_seconds = (INTRO + 1234.0) / RATE;
    assert_ok(bell_music_play(group->engine, NULL, "theme", &options));
    band_run_to(group, BAR);
    expect_theme(group, 0, BAR, INTRO + 1234);

    uint32_t from = group->scene->frame_count;
    assert_ok(bell_music_seek(group->engine, NULL, 777.0 / RATE, 0));
    band_run_to(group, from + BEAT);
    expect_theme(group, from, from + BEAT, 777);

    from = group->scene->frame_count;
    assert_ok(bell_voice_seek(group->engine, voice_of(group, "music"), (INTRO - 999.0) / RATE, 0));
    band_run_to(group, from + BAR);
    expect_theme(group, from, from + BAR, INTRO - 999);
    assert_string_equal(group->started, "theme ");
}

static void a_pause_anywhere_near_the_joint_loses_nothing(void **state) {
    (void)state;
    for (uint32_t before = 0; before < 4 * TICK; before += 250) {
        band *group = band_open(BELL_OUTPUT_OFFLINE, RATE);
        declare(group);
        bell_music_options options = bell_music_defaults();
        options.offset_seconds = (double)(INTRO - before) / RATE;
        assert_ok(bell_music_play(group->engine, NULL, "theme", &options));
        band_run_to(group, 2 * TICK);
        assert_ok(bell_music_set_paused(group->engine, true));
        band_run_to(group, 10 * TICK);
        assert_ok(bell_music_set_paused(group->engine, false));
        band_run_to(group, 20 * TICK);
        // If the loop has begun during the pause's fade, it goes on from the joint.
        const bool joins_in_fade = before > 2 * TICK && before <= 2 * TICK + SMOOTH_FRAMES;
        expect_theme(group, 11 * TICK, 20 * TICK, (joins_in_fade ? INTRO : INTRO - before + 2 * TICK) + TICK);
        assert_int_equal(group->ended_count, 0);
        band_close(group);
    }
}

static void a_dial_holds_a_stem_down_across_the_joint_in_a_stall(void **state) {
    band *group = *state;
    declare(group);
    const bell_curve_point curve[] = {{0, 0}, {1, 1}};
    const bell_drive drive = {
        .target = "music", .part = "high", .points = curve, .point_count = 2, .kind = BELL_DRIVE_STEM};
    bell_dial_options dial = bell_dial_defaults();
    dial.drives = &drive;
    dial.drive_count = 1;
    dial.value = 0.5f;
    assert_ok(bell_dial_declare(group->engine, "tension", &dial));
    band_play(group, "layers", BELL_SYNC_NOW, 0);
    assert_ok(bell_music_set_stem(group->engine, NULL, "low", 0.25f, 0));
    stage_update(group->scene);
    stage_render(group->scene, INTRO + BAR);
    for (uint32_t frame = 0; frame < INTRO + BAR; frame++)
        assert_near(stage_at(group->scene, frame, LEFT), theme_at(frame) * (frame < INTRO ? 0.75 : 1.75),
                    1e-7);
}

static void fades_run_across_the_joint(void **state) {
    (void)state;
    for (int task = 1; task < 4; task++) {
        const bool fades_in = task & 1, fades_out = task & 2;
        band *group = band_open(BELL_OUTPUT_OFFLINE, RATE);
        BAND_TRACK(group, "flat", track.intro = "half", track.source = "half");
        bell_music_options options = bell_music_defaults();
        options.fade_in_seconds = fades_in ? 2 : 0;
        assert_ok(bell_music_play(group->engine, NULL, "flat", &options));
        band_run_to(group, RATE / 2);
        const uint32_t stop = fades_out ? group->scene->frame_count : 3 * RATE;
        assert_ok(fades_out ? bell_music_stop(group->engine, NULL, 1) : BELL_OK);
        band_run_to(group, 2 * RATE);
        for (uint32_t frame = 0; frame < 2 * RATE; frame++) {
            const double in = fades_in ? sin(fmin(frame, stop) / (2.0 * RATE) * PI / 2) : 1;
            const double out = cos(fmin(fmax((double)frame - stop, 0) / RATE, 1) * PI / 2);
            assert_near(stage_at(group->scene, frame, LEFT), 0.5 * in * out, 2e-5);
        }
        band_close(group);
    }
}

static void stopping_the_voice_of_the_intro_ends_the_track(void **state) {
    band *group = *state;
    declare(group);
    band_play(group, "theme", BELL_SYNC_NOW, 0);
    band_run_to(group, BEAT);
    const uint32_t stop = group->scene->frame_count;
    assert_ok(bell_voice_stop(group->engine, voice_of(group, "music"), 0));
    band_run_to(group, INTRO + BAR);
    assert_near(stage_peak(group->scene, LEFT, stop, INTRO + BAR), 0, 0);
    assert_int_equal(group->ended_count, 1);
    assert_int_equal(stage_status(group->scene).clip_count, 0);
}

static void add_tone(band *group, const char *name, uint32_t first, uint32_t frame_count) {
    float samples[20000];
    for (uint32_t i = 0; i < frame_count; i++)
        samples[i] = (float)(0.5 * sin(2 * PI * 3000 * (first + i) / 44100));
    assert_ok(bell_clip_load_pcm(group->engine, samples, frame_count, 1, 44100, &CLIP_OPTIONS(.name = name),
                                 &(bell_clip){0}));
}

// The two files are cut from one tone, so the joint must sound as that does, also in a fade and after a
// pause.
static void files_at_another_rate_join_with_no_click(void **state) {
    (void)state;
    for (int way = 0; way < 4; way++) {
        band *groups[2];
        for (int is_cut = 0; is_cut < 2; is_cut++) {
            band *group = groups[is_cut] = band_open(BELL_OUTPUT_OFFLINE, RATE);
            add_tone(group, "whole", 0, 20000);
            add_tone(group, "head", 0, 10007);
            add_tone(group, "tail", 10007, 9993);
            const char *const parts[] = {"head", "tail"};
            if (!is_cut)
                BAND_TRACK(group, "tone", track.source = "whole", track.beats_per_minute = BPM);
            else if (way == 3)
                BAND_TRACK(group, "tone", track.playlist = parts, track.playlist_count = 2);
            else
                BAND_TRACK(group, "tone", track.intro = "head", track.source = "tail");
            bell_music_options options = bell_music_defaults();
            options.fade_in_seconds = way == 1 ? 0.4f : 0;
            assert_ok(bell_music_play(group->engine, NULL, "tone", &options));
            for (uint32_t step = 1; step < 3; step++) {
                band_run_to(group, 3 * step * TICK);
                assert_ok(bell_music_set_paused(group->engine, way >= 2 && step == 1));
            }
            band_run_to(group, 20000);
        }
        for (uint32_t frame = 7 * TICK; frame < 20000; frame++)
            assert_near(stage_at(groups[1]->scene, frame, LEFT), stage_at(groups[0]->scene, frame, LEFT),
                        1e-4);
        assert_at_least(stage_peak(groups[1]->scene, LEFT, 19000, 20000), 0.4);
        band_close(groups[0]);
        band_close(groups[1]);
    }
}

static void intros_that_do_not_fit_are_named(void **state) {
    band *group = *state;
    bell_track_options track = bell_track_defaults();
    track.stems = (bell_stem[]){{"a", "stairs", 1}, {"b", "stairs", 1}};
    track.stem_count = 2;
    track.intro = "half";
    assert_result(bell_track_declare(group->engine, "t", &track), BELL_ERROR_ARGUMENT);
    track.intro = NULL;
    track.stem_intros = (const char *[]){"half", "quarter"};
    track.stem_intro_count = 1;
    assert_result(bell_track_declare(group->engine, "t", &track), BELL_ERROR_ARGUMENT);
    track.stem_intro_count = 2;
    assert_ok(bell_track_declare(group->engine, "t", &track));
    assert_result(bell_music_play(group->engine, NULL, "t", NULL), BELL_ERROR_FORMAT);
    assert_contains(bell_last_error(group->engine)->message, "the intro of the stem \"b\" has 12000 frames");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        band_test(the_loop_joins_the_intro_in_a_stall_and_the_beats_run_through_both),
        band_live_test(the_loop_joins_the_intro_in_a_stall_and_the_beats_run_through_both),
        band_test(offsets_and_seeks_count_from_the_start_of_the_intro),
        cmocka_unit_test(a_pause_anywhere_near_the_joint_loses_nothing),
        band_test(a_dial_holds_a_stem_down_across_the_joint_in_a_stall),
        cmocka_unit_test(fades_run_across_the_joint),
        band_test(stopping_the_voice_of_the_intro_ends_the_track),
        cmocka_unit_test(files_at_another_rate_join_with_no_click),
        band_test(intros_that_do_not_fit_are_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
