// Loops that turn round. Each must sound as a clip does that has the whole path written out.
#include "support/mocks/mock_files.h"

enum {
    CLIP_FRAMES = 120000,
    PATH_FRAMES = 500000
};

typedef struct course {
    bell_loop_mode mode;
    uint32_t start, end;
} course;

static const course courses[] = {
    {BELL_LOOP_PINGPONG, 1200, 4800},     {BELL_LOOP_BACKWARD, 1200, 4800},
    {BELL_LOOP_PINGPONG, 0, CLIP_FRAMES}, {BELL_LOOP_BACKWARD, 0, CLIP_FRAMES},
    {BELL_LOOP_PINGPONG, 8190, 8195},     {BELL_LOOP_BACKWARD, 8190, 8195},
    {BELL_LOOP_PINGPONG, 300, 301},       {BELL_LOOP_PINGPONG, 300, 302},
    {BELL_LOOP_BACKWARD, 300, 301},
};

// The frames of the clip in the order of playing, by walking them one at a time.
static const uint32_t *walk(course way) {
    static uint32_t frames[PATH_FRAMES];
    uint32_t frame = 0;
    bool goes_back = false;
    for (uint32_t i = 0; i < PATH_FRAMES; i++) {
        frames[i] = frame;
        goes_back |= frame == way.end - 1;
        if (!goes_back || frame > way.start) {
            frame += goes_back ? -1 : 1;
        } else if (way.mode == BELL_LOOP_BACKWARD) {
            frame = way.end - 1;
        } else if (way.end - way.start > 1) {
            goes_back = false;
            frame++;
        }
    }
    return frames;
}

static bell_play_options options_for(course way) {
    bell_play_options options = bell_play_defaults();
    options.loop = true;
    options.loop_mode = way.mode;
    options.loop_start_seconds = (double)way.start / RATE;
    options.loop_end_seconds = (double)way.end / RATE;
    return options;
}

static mock_stage *open_with_stairs(void) {
    mock_stage *mock = mock_open(stage_defaults());
    mock_add(mock, "stairs", CLIP_FRAMES, 0);
    return mock;
}

static void play_and_compare(course way, bool streams, float rate, bell_resampler resampler) {
    static float samples[PATH_FRAMES];
    const uint32_t *frames = walk(way);
    for (uint32_t i = 0; i < PATH_FRAMES; i++)
        samples[i] = (float)STAIR(frames[i]);
    stage *written = stage_open();
    bell_clip clip;
    assert_ok(bell_clip_load_pcm(written->engine, samples, PATH_FRAMES, 1, RATE, NULL, &clip));
    bell_play_options options = options_for(way);
    options.rate = rate;
    options.resampler = resampler;
    mock_stage *mock = open_with_stairs();
    stage_play(mock->scene, mock_load(mock, "stairs", CLIP_OPTIONS(.stream = streams)), &options);
    options.loop = false;
    stage_play(written, clip, &options);

    const uint32_t frame_count = (uint32_t)((float)(3 * way.end + 4000) / rate);
    stage_run(mock->scene, frame_count);
    stage_run(written, frame_count);
    assert_memory_equal(mock->scene->samples, written->samples, sizeof(float) * 2 * frame_count);
    mock_close(mock);
    stage_close(written);
}

static void each_course_has_the_bits_of_its_path_written_out(void **state) {
    (void)state;
    for (size_t i = 0; i < sizeof courses / sizeof *courses; i++) {
        for (int streams = 0; streams < 2; streams++) {
            play_and_compare(courses[i], streams, 1, BELL_RESAMPLER_SINC);
            play_and_compare(courses[i], streams, 3.37f, BELL_RESAMPLER_SINC);
            play_and_compare(courses[i], streams, 0.91f, BELL_RESAMPLER_CUBIC);
        }
    }
}

static void expect_path(const stage *scene, course way, uint32_t from, uint32_t to, uint32_t step) {
    const uint32_t *frames = walk(way);
    for (uint32_t frame = from; frame < to; frame++)
        assert_near(stage_at(scene, frame, LEFT), STAIR(frames[step + frame - from]), 0);
}

static void positions_seeks_and_virtual_voices_follow_the_path(void **state) {
    (void)state;
    for (size_t i = 0; i < 2; i++) {
        stage *scene = stage_open();
        const bell_play_options options = options_for(courses[i]);
        const bell_voice voice = stage_play(scene, stage_stairs(scene, CLIP_FRAMES), &options);
        for (uint32_t tick = 0; tick < 40; tick++) {
            assert_ok(bell_set_voice_budget(scene->engine, tick < 8 || tick > 30));
            stage_run(scene, TICK);
            assert_near(stage_voice(scene, voice).position_seconds * RATE,
                        walk(courses[i])[scene->frame_count], 1e-6);
        }
        expect_path(scene, courses[i], 32 * TICK, 40 * TICK, 32 * TICK);
        assert_ok(bell_voice_seek(scene->engine, voice, 6000.0 / RATE, 0));
        stage_run(scene, 10 * TICK);
        expect_path(scene, courses[i], 40 * TICK, 50 * TICK, 6000);
        stage_close(scene);
    }
}

static void a_voice_that_leaves_its_loop_going_backward_turns_round_and_ends(void **state) {
    (void)state;
    for (int streams = 0; streams < 2; streams++) {
        mock_stage *mock = open_with_stairs();
        stage *scene = mock->scene;
        const bell_play_options options = options_for(courses[0]);
        const bell_voice voice =
            stage_play(scene, mock_load(mock, "stairs", CLIP_OPTIONS(.stream = streams)), &options);
        stage_run(scene, 8 * TICK);
        assert_ok(
            bell_voice_set_loop(scene->engine, voice, false, BELL_CLIP_LOOP_POINT, BELL_CLIP_LOOP_POINT));
        stage_run(scene, CLIP_FRAMES);
        assert_false(bell_voice_is_alive(scene->engine, voice));
        assert_at_most(stage_step(scene, LEFT, 0, 20 * TICK), 3.1 * STAIR(0));
        assert_near(stage_at(scene, 9 * TICK, LEFT), STAIR(walk(courses[0])[8 * TICK] + TICK), 0);
        mock_close(mock);
    }
}

// A WAV file of a staircase, whose sampler chunk has one loop.
static bell_clip load_looped_file(stage *scene, course way) {
    static struct {
        uint32_t head[11];
        float samples[6000];
        uint32_t sampler[17];
    } file;
    memcpy(file.head,
           (uint32_t[]){0x46464952, sizeof file - 8, 0x45564157, 0x20746d66, 16, 0x10003, RATE, 4 * RATE,
                        0x200004, 0x61746164, sizeof file.samples},
           sizeof file.head);
    for (uint32_t i = 0; i < 6000; i++)
        file.samples[i] = (float)STAIR(i);
    memcpy(file.sampler, (uint32_t[17]){0x6c706d73, 60, [9] = 1, [12] = way.mode, way.start, way.end - 1},
           sizeof file.sampler);
    bell_clip clip;
    assert_ok(bell_clip_load_bytes(scene->engine, &file, sizeof file, NULL, &clip));
    return clip;
}

static void a_files_own_loop_plays_as_it_asks_unless_the_game_says_otherwise(void **state) {
    (void)state;
    for (size_t i = 0; i < 2; i++) {
        stage *scene = stage_open();
        const bell_voice voice = stage_loop(scene, load_looped_file(scene, courses[i]));
        stage_run(scene, 20 * TICK);
        expect_path(scene, courses[i], 0, 20 * TICK, 0);
        assert_result(bell_voice_set_loop_mode(scene->engine, voice, BELL_LOOP_AUTO + 1),
                      BELL_ERROR_ARGUMENT);
        assert_ok(bell_voice_set_loop_mode(scene->engine, voice, BELL_LOOP_FORWARD));
        stage_run(scene, 20 * TICK);
        const uint32_t turned = walk(courses[i])[20 * TICK] - 1200;
        for (uint32_t frame = TICK; frame < 20 * TICK; frame++)
            assert_near(stage_at(scene, 20 * TICK + frame, LEFT), STAIR(1200 + (turned + frame) % 3600), 0);
        stage_close(scene);
    }
}

static void a_track_keeps_its_direction_and_its_place_through_a_pause(void **state) {
    (void)state;
    for (size_t i = 0; i < 2; i++) {
        mock_stage *mock = open_with_stairs();
        stage *scene = mock->scene;
        bell_track_options track = bell_track_defaults();
        track.source = "stairs";
        track.beats_per_minute = 120;
        track.loop_mode = courses[i].mode;
        track.loop_start_seconds = 1200.0 / RATE;
        track.loop_end_seconds = 4800.0 / RATE;
        assert_ok(bell_track_declare(scene->engine, "song", &track));
        assert_ok(bell_music_play(scene->engine, NULL, "song", NULL));
        stage_run(scene, 8 * TICK);
        assert_ok(bell_music_set_paused(scene->engine, true));
        stage_run(scene, 4 * TICK);
        assert_ok(bell_music_set_paused(scene->engine, false));
        for (uint32_t tick = 9; tick < 30; tick++) {
            stage_run(scene, TICK);
            bell_music_info info = {.size = sizeof info};
            assert_ok(bell_music_get_info(scene->engine, NULL, &info));
            assert_near(info.position_seconds * RATE, walk(courses[i])[tick * TICK], 1e-3);
        }
        expect_path(scene, courses[i], 13 * TICK, 33 * TICK, 9 * TICK);
        mock_close(mock);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_course_has_the_bits_of_its_path_written_out),
        cmocka_unit_test(positions_seeks_and_virtual_voices_follow_the_path),
        cmocka_unit_test(a_voice_that_leaves_its_loop_going_backward_turns_round_and_ends),
        cmocka_unit_test(a_files_own_loop_plays_as_it_asks_unless_the_game_says_otherwise),
        cmocka_unit_test(a_track_keeps_its_direction_and_its_place_through_a_pause),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
