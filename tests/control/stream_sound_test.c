// A stream gives the bits of the same clip in memory.
#include "support/mocks/mock_files.h"

#include "base/memory.h"
#include "base/random.h"

#define FILES TEST_DATA "/audio-files/"

typedef void script(stage *scene, bell_clip clip, double setting);

// Runs a script on a file in memory and on its stream. Returns the peak.
static double compare(const char *path, script *run, double setting) {
    mock_stage *mocks[2] = {NULL, NULL};
    stage *scenes[2];
    for (int is_stream = 0; is_stream < 2; is_stream++) {
        if (path) {
            scenes[is_stream] = stage_open();
        } else {
            mocks[is_stream] = mock_open(stage_defaults());
            mock_add(mocks[is_stream], "long", 10 * RATE, 0)->channel_count = 2;
            scenes[is_stream] = mocks[is_stream]->scene;
        }
        bell_clip clip;
        assert_ok(bell_clip_load(scenes[is_stream]->engine, path ? path : "long",
                                 &CLIP_OPTIONS(.stream = is_stream), &clip));
        run(scenes[is_stream], clip, setting);
    }
    assert_int_equal(scenes[0]->frame_count, scenes[1]->frame_count);
    assert_int_equal(scenes[0]->ended_count, scenes[1]->ended_count);
    for (uint32_t i = 0; i < 2 * scenes[0]->frame_count; i++)
        if (scenes[0]->samples[i] != scenes[1]->samples[i])
            fail_msg("%s with %g: frame %u is %g in memory and %g streamed", path ? path : "long", setting,
                     i / 2, scenes[0]->samples[i], scenes[1]->samples[i]);
    bell_stream_totals totals = {.size = sizeof totals};
    assert_ok(bell_get_stream_totals(scenes[1]->engine, &totals));
    assert_int_equal(totals.underrun_count, 0);
    const double peak = stage_peak(scenes[1], LEFT, 0, scenes[1]->frame_count);
    for (int i = 0; i < 2; i++)
        if (path)
            stage_close(scenes[i]);
        else
            mock_close(mocks[i]);
    return peak;
}

// Loops, seeks back and forth, and then plays out.
static void loop_and_seek(stage *scene, bell_clip clip, double rate) {
    const bell_clip_info info = stage_clip(scene, clip);
    const double seconds = (double)info.frame_count / info.sample_rate;
    bell_play_options options = bell_play_defaults();
    options.loop = true;
    options.rate = (float)rate;
    const bell_voice voice = stage_play(scene, clip, &options);
    stage_run(scene, RATE / 2);
    const double places[] = {0.7, 0.1, 0.95, 0};
    for (size_t i = 0; i < BELL_COUNT_OF(places); i++) {
        assert_ok(bell_voice_seek(scene->engine, voice, seconds * places[i], i % 2 ? 0 : BELL_SMOOTH));
        stage_run(scene, 3 * TICK);
    }
    assert_ok(bell_voice_set_loop(scene->engine, voice, false, BELL_CLIP_LOOP_POINT, BELL_CLIP_LOOP_POINT));
    stage_run(scene, RATE / 2);
}

static void compare_each(const char *const *paths, size_t count) {
    for (size_t i = 0; i < count; i++) {
        assert_at_least(compare(paths[i], loop_and_seek, 1), 0.01);
        assert_at_least(compare(paths[i], loop_and_seek, 1.37), 0.01);
    }
}

static void wav_and_aiff_stream_as_they_load(void **state) {
    (void)state;
    const char *const paths[] = {FILES "gapless/loop.wav", FILES "aiff/loop_inst.aiff",
                                 FILES "aiff/ima4.aifc", FILES "damaged/nan_inf.wav",
                                 FILES "names/爆発 взрыв ß.wav"};
    compare_each(paths, BELL_COUNT_OF(paths));
}

static void every_other_format_streams_as_it_loads(void **state) {
    (void)state;
    skip_without(VORBIS);
    skip_without(OPUS);
    skip_without(FLAC);
    skip_without(MP3);
    const char *const paths[] = {
        FILES "gapless/loop.flac",         FILES "gapless/loop.ogg",      FILES "gapless/loop.opus",
        FILES "gapless/loop_vbr.mp3",      FILES "mp3/cbr_no_header.mp3", FILES "flac/loop_tags.flac",
        FILES "vorbis/loop_start_end.ogg", FILES "opus/loop_tags.opus",   FILES "vorbis/chained.ogg",
        FILES "opus/layout_7_1.opus",      FILES "damaged/truncated.mp3", FILES "flac/s24_192000.flac"};
    compare_each(paths, BELL_COUNT_OF(paths));
}

static void play_once(stage *scene, bell_clip clip, double loops) {
    bell_play_options options = bell_play_defaults();
    options.loop = loops != 0;
    stage_play(scene, clip, &options);
    stage_run(scene, 4 * TICK);
}

static void the_shortest_files_stream(void **state) {
    (void)state;
    for (int loops = 0; loops < 2; loops++) {
        assert_near(compare(FILES "tiny/zero_frames.wav", play_once, loops), 0, 0);
        compare(FILES "tiny/one_frame.wav", play_once, loops);
        if (BELL_WITH_MP3)
            assert_at_least(compare(FILES "tiny/100_frames.mp3", play_once, loops), 0.01);
    }
}

static void a_long_stream_is_the_same_at_any_rate(void **state) {
    (void)state;
    const double rates[] = {0.001, 0.5, 1, 7.9, 8.1, 64};
    for (size_t i = 0; i < BELL_COUNT_OF(rates); i++)
        assert_at_least(compare(NULL, loop_and_seek, rates[i]), 0.1);
}

static void steer_at_random(stage *scene, bell_clip clip, double seed) {
    random_source dice = {(uint64_t)seed};
    bell_engine *engine = scene->engine;
    bell_play_options options = bell_play_defaults();
    options.loop = true;
    options.key = "music";
    options.start_frame = 1000;
    options.offset_seconds = 3;
    bell_voice voice = stage_play(scene, clip, &options);
    for (int step = 0; step < 150; step++) {
        const double a = bell_random_between(&dice, 0, 1), b = bell_random_between(&dice, 0, 1);
        if (!bell_voice_is_alive(engine, voice))
            voice = stage_play(scene, clip, &options);
        switch (bell_random_below(&dice, 6)) {
        case 0:
            assert_ok(bell_voice_seek(engine, voice, 9 * a, b < 0.2 ? 0 : (float)(b * b / 5)));
            break;
        case 1:
            assert_ok(bell_voice_set_rate(engine, voice, (float)pow(30, 2 * a - 1), (float)(b / 20)));
            break;
        case 2:
            assert_ok(bell_voice_set_loop(engine, voice, b < 0.8, 7 * a, 7 * a + 0.0001 + 3 * b * b * b));
            break;
        case 3:
            assert_ok(bell_voice_set_gain(engine, voice, a < 0.2 ? 0 : 1, BELL_SMOOTH));
            break;
        default:
            assert_ok(bell_voice_set_pan(engine, voice, (float)a, BELL_SMOOTH));
        }
        stage_update(scene);
        stage_render(scene, 1 + bell_random_below(&dice, 1500));
    }
}

static void random_seeks_rates_loops_and_spells_as_a_virtual_voice_are_the_same(void **state) {
    (void)state;
    for (int seed = 1; seed <= 6; seed++)
        assert_at_least(compare(NULL, steer_at_random, seed), 0.1);
}

static void pause_and_go_on(stage *scene, bell_clip clip, double seconds) {
    const bell_voice voice = stage_play(scene, clip, NULL);
    stage_run(scene, 10 * TICK);
    assert_ok(bell_voice_set_paused(scene->engine, voice, true, (float)seconds));
    stage_run(scene, 10 * TICK);
    assert_ok(bell_voice_seek(scene->engine, voice, 6, 0));
    stage_run(scene, TICK);
    assert_ok(bell_voice_set_paused(scene->engine, voice, false, (float)seconds));
    stage_run(scene, 10 * TICK);
}

static void a_pause_and_a_seek_within_it_are_the_same(void **state) {
    (void)state;
    assert_at_least(compare(NULL, pause_and_go_on, 0), 0.1);
    assert_at_least(compare(NULL, pause_and_go_on, BELL_SMOOTH), 0.1);
}

static void play_in_a_cave(stage *scene, bell_clip clip, double distance) {
    bell_engine *engine = scene->engine;
    const bell_listener listener = bell_listener_defaults();
    assert_ok(bell_set_listener(engine, &listener));
    const bell_voice voice = stage_play(scene, clip, NULL);
    assert_ok(bell_voice_seek(engine, voice, 5, 0));
    assert_ok(bell_voice_set_position(engine, voice, (bell_vec3){(float)distance, 0, -1}));
    assert_ok(bell_voice_set_routes(engine, voice, &(bell_route){bell_music_bus, 0.5}, 1, BELL_SMOOTH));
    assert_ok(bell_voice_set_occlusion(engine, voice, 0.5f, 0.1f));
    const bell_effect_options echo = bell_effect_defaults(BELL_EFFECT_DELAY);
    assert_ok(bell_voice_add_effect(engine, voice, &echo, NULL));
    stage_run(scene, 10 * TICK);
    assert_ok(bell_voice_stop(engine, voice, 0.05f));
    stage_run(scene, 10 * TICK);
}

static void placement_routes_and_effects_are_the_same(void **state) {
    (void)state;
    assert_at_least(compare(NULL, play_in_a_cave, 1), 0.01);
}

static void a_loop_with_an_intro_has_no_gap_while_the_game_stalls(void **state) {
    (void)state;
    mock_stage *mock = mock_open(stage_defaults());
    mock_add(mock, "theme", 5 * RATE, 0);
    bell_play_options options = bell_play_defaults();
    options.loop = true;
    options.loop_start_seconds = 1;
    options.loop_end_seconds = 4;
    stage_play(mock->scene, mock_load(mock, "theme", CLIP_OPTIONS(.stream = true)), &options);
    stage_update(mock->scene);
    stage_render(mock->scene, 8 * RATE);
    for (uint32_t i = 0; i < 8 * RATE; i++)
        assert_near(stage_at(mock->scene, i, LEFT), STAIR(i < RATE ? i : RATE + (i - RATE) % (3 * RATE)), 0);
    mock_close(mock);
}

static void an_mp3_loop_has_the_period_of_its_length_or_of_the_points_given(void **state) {
    skip_without(MP3);
    (void)state;
    for (int i = 0; i < 4; i++) {
        const bool is_stream = i % 2, has_header = i / 2;
        bell_engine_options setup = stage_defaults();
        setup.sample_rate = 44100;
        stage *scene = stage_open_with(setup);
        bell_clip clip, source;
        assert_ok(bell_clip_load(scene->engine,
                                 has_header ? FILES "gapless/loop_cbr.mp3" : FILES "mp3/cbr_no_header.mp3",
                                 &CLIP_OPTIONS(.stream = is_stream), &clip));
        assert_ok(bell_clip_load(scene->engine, FILES "gapless/loop.wav", NULL, &source));
        assert_int_equal(stage_clip(scene, clip).sample_rate, setup.sample_rate);
        const uint32_t start = has_header ? 0 : 1105;
        const uint32_t period = has_header ? stage_clip(scene, source).frame_count : 9001;
        bell_play_options options = bell_play_defaults();
        options.loop = true;
        if (!has_header) {
            options.loop_start_seconds = (double)start / setup.sample_rate;
            options.loop_end_seconds = (double)(start + period) / setup.sample_rate;
        }
        stage_play(scene, clip, &options);
        stage_run(scene, start + 3 * period);
        for (uint32_t frame = start; frame < start + 2 * period; frame++)
            assert_near(stage_at(scene, frame + period, LEFT), stage_at(scene, frame, LEFT), 0);
        const uint32_t seam = start + period;
        const double level = stage_rms(scene, LEFT, start, seam);
        assert_at_least(stage_rms(scene, LEFT, seam - 200, seam), level / 4);
        assert_at_least(stage_rms(scene, LEFT, seam, seam + 200), level / 4);
        stage_close(scene);
    }
}

static void extreme_rates_are_refused_or_return_and_leave_the_stream_whole(void **state) {
    (void)state;
    mock_stage *mock = mock_open(stage_defaults());
    mock_add(mock, "theme", 5 * RATE, 0);
    const bell_voice voice = stage_loop(mock->scene, mock_load(mock, "theme", CLIP_OPTIONS(.stream = true)));
    const float refused[] = {0, 1e-9f, 1e9f}, allowed[] = {0.001f, 64, 1};
    for (int i = 0; i < 3; i++) {
        assert_result(bell_voice_set_rate(mock->engine, voice, refused[i], 0), BELL_ERROR_ARGUMENT);
        assert_ok(bell_voice_set_rate(mock->engine, voice, allowed[i], 0));
        assert_ok(bell_voice_set_detune(mock->engine, voice, i == 0 ? -9600 : i == 1 ? 9600 : 0, 0));
        stage_run(mock->scene, 8 * TICK);
    }
    assert_ok(bell_voice_seek(mock->engine, voice, 1, 0));
    const uint32_t first = stage_run(mock->scene, TICK);
    for (uint32_t i = 0; i < TICK; i++)
        assert_near(stage_at(mock->scene, first + i, LEFT), STAIR(RATE + i), 0);
    mock_close(mock);
}

static void bytes_can_be_streamed_after_the_game_has_freed_them(void **state) {
    (void)state;
    mock_stage *mock = mock_open(stage_defaults());
    size_t byte_count;
    void *bytes = mock_bytes(mock_add(mock, "theme", RATE, 0), &byte_count);
    bell_clip clip;
    assert_ok(bell_clip_load_bytes(mock->engine, bytes, byte_count, &CLIP_OPTIONS(.stream = true), &clip));
    free(bytes);
    assert_int_equal(stage_status(mock->scene).clip_bytes, byte_count);
    stage_play(mock->scene, clip, NULL);
    assert_ok(bell_clip_release(mock->engine, clip));
    stage_run(mock->scene, RATE + 4 * TICK);
    for (uint32_t i = 0; i < RATE; i++)
        assert_near(stage_at(mock->scene, i, LEFT), STAIR(i), 0);
    assert_int_equal(stage_status(mock->scene).clip_bytes, 0);
    mock_close(mock);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(wav_and_aiff_stream_as_they_load),
        cmocka_unit_test(every_other_format_streams_as_it_loads),
        cmocka_unit_test(the_shortest_files_stream),
        cmocka_unit_test(a_long_stream_is_the_same_at_any_rate),
        cmocka_unit_test(random_seeks_rates_loops_and_spells_as_a_virtual_voice_are_the_same),
        cmocka_unit_test(a_pause_and_a_seek_within_it_are_the_same),
        cmocka_unit_test(placement_routes_and_effects_are_the_same),
        cmocka_unit_test(a_loop_with_an_intro_has_no_gap_while_the_game_stalls),
        cmocka_unit_test(an_mp3_loop_has_the_period_of_its_length_or_of_the_points_given),
        cmocka_unit_test(extreme_rates_are_refused_or_return_and_leave_the_stream_whole),
        cmocka_unit_test(bytes_can_be_streamed_after_the_game_has_freed_them),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
