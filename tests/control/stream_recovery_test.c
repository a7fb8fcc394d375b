// Streams and loads whose files fail: what passes is not heard, and what lasts is reported everywhere.
#include "support/band.h"

#include "host/host.h"

#define STREAM CLIP_OPTIONS(.stream = true)

static worker_pool *pool_of(const band *group) {
    return &group->engine->host->workers;
}

static bell_explanation explain(const band *group, bell_voice voice) {
    bell_explanation answer = {.size = sizeof answer};
    assert_ok(bell_voice_explain(group->engine, voice, &answer));
    return answer;
}

static bell_stream_info stream_of(const band *group, bell_voice voice) {
    bell_stream_info info = {.size = sizeof info};
    assert_ok(bell_voice_get_stream_info(group->engine, voice, &info));
    return info;
}

static void run_for(band *group, uint32_t frame_count) {
    band_run_to(group, group->scene->frame_count + frame_count);
}

// A file that cannot be read from its third second on, with little patience for it.
static mock_file *add_broken(band *group) {
    pool_of(group)->stream_limits.file_seconds = 0.02;
    mock_file *file = mock_add(group->mock, "broken", 10 * RATE, 0.5f);
    file->first_bad = 2 * RATE;
    return file;
}

static float last_sample(const band *group) {
    return stage_at(group->scene, group->scene->frame_count - 1, LEFT);
}

static void failures_that_pass_leave_no_mark_on_the_sound(void **state) {
    band *group = *state;
    mock_file *file = mock_add(group->mock, "a", 10 * RATE, 0);
    const bell_voice voice = stage_play(group->scene, mock_load(group->mock, "a", STREAM), NULL);
    file->failing_open_count = 2;
    run_for(group, 4 * TICK);
    const uint32_t first = group->scene->frame_count;
    const double step = stream_of(group, voice).position_seconds * RATE;
    for (uint32_t count = 1; count <= 4; count++) {
        const uint32_t open_count = file->open_count;
        file->failing_read_count = count;
        run_for(group, RATE / 2);
        // A handle that has failed is not used again.
        assert_int_equal(file->open_count, open_count + count);
    }
    for (uint32_t i = first; i < group->scene->frame_count; i++)
        assert_near(stage_at(group->scene, i, LEFT), STAIR(step + i - first), 1e-9);
    assert_int_equal(stream_of(group, voice).underrun_count, 0);
    assert_int_equal(group->mock->event_counts[BELL_EVENT_STREAM_FAILED], 0);
}

static void a_stream_starts_though_no_two_reads_in_a_row_succeed(void **state) {
    band *group = *state;
    mock_file *file = mock_add(group->mock, "a", 10 * RATE, 0.5f);
    const bell_clip clip = mock_load(group->mock, "a", STREAM);
    file->good_read_period = 3;
    bell_play_options options = bell_play_defaults();
    options.offset_seconds = 6;
    stage_play(group->scene, clip, &options);
    run_for(group, 4 * TICK);
    assert_near(last_sample(group), 0.5, 0);
}

static void a_load_survives_a_failure_that_passes_and_not_one_that_lasts(void **state) {
    band *group = *state;
    mock_file *file = mock_add(group->mock, "a", RATE, 0.5f);
    for (int background = 0; background < 2; background++) {
        file->failing_open_count = file->failing_read_count = 1;
        const bell_clip clip = mock_load(group->mock, "a", CLIP_OPTIONS(.background = background));
        assert_ok(bell_clips_wait(group->engine, &clip, 1));
        assert_near(stage_hear(group->scene, clip), 0.5, 0);
        assert_ok(bell_clip_release(group->engine, clip));
    }
    bell_clip clip;
    file->failing_read_count = 100;
    assert_result(bell_clip_load(group->engine, "a", NULL, &clip), BELL_ERROR_IO);
    // After 10, 20 and 40 ms.
    assert_between(100 - file->failing_read_count, 2, 4);
}

static void a_long_fault_is_an_underrun_with_growing_pauses_that_hold_up_no_other_stream(void **state) {
    band *group = *state;
    mock_file *file = mock_add(group->mock, "a", 10 * RATE, 1.0f / 64);
    const bell_clip clip = mock_load(group->mock, "a", STREAM),
                    other = mock_load(group->mock, "half", STREAM);
    enum {
        VOICE_COUNT = 2 * TURNS_MAX_READS,
        MANY = 1000000
    };
    file->failing_read_count = MANY;
    const double start = bell_monotonic_seconds();
    bell_voice voice;
    for (int i = 0; i < VOICE_COUNT; i++)
        voice = stage_loop(group->scene, clip);
    stage_loop(group->scene, other);
    AWAIT((stage_run(group->scene, BELL_BLOCK_FRAMES), last_sample(group) == 0.5f));
    AWAIT(MANY - file->failing_read_count >= 6 * VOICE_COUNT);
    // Some voice has made six tries, and its five pauses take 310 ms.
    assert_at_least(bell_monotonic_seconds() - start, 0.31);
    assert_int_equal(explain(group, voice).reason, BELL_SILENCE_BUFFERING);
    file->failing_read_count = 0;
    run_for(group, 4 * TICK);
    assert_near(last_sample(group), 0.5 + VOICE_COUNT / 64.0, 0);
    assert_int_equal(group->mock->event_counts[BELL_EVENT_STREAM_FAILED], 0);
}

static void a_voice_that_is_given_up_says_so_and_a_play_on_its_key_replaces_it(void **state) {
    band *group = *state;
    add_broken(group);
    const bell_clip clip = mock_load(group->mock, "broken", STREAM);
    bell_play_options options = bell_play_defaults();
    options.key = "wind";
    options.loop = true;
    const bell_voice voice = stage_play(group->scene, clip, &options);
    run_for(group, 3 * RATE);
    assert_near(last_sample(group), 0, 0);
    assert_int_equal(stage_voice(group->scene, voice).state, BELL_VOICE_FAILED);
    const bell_explanation answer = explain(group, voice);
    assert_int_equal(answer.reason, BELL_SILENCE_FAILED);
    assert_contains(answer.text, "broken: cannot read the file");
    assert_ok(bell_update(group->engine, 100));
    assert_true(bell_voice_is_alive(group->engine, voice));

    assert_true(stage_play(group->scene, clip, &options).id != voice.id);
    run_for(group, RATE / 4);
    assert_near(last_sample(group), 0.5, 0);
    assert_int_equal(group->scene->last_ended.voice.id, voice.id);
    assert_int_equal(group->scene->last_ended.reason, BELL_END_FAILED);
}

static void a_failed_one_shot_never_counts_as_finished_and_does_not_stay_for_good(void **state) {
    band *group = *state;
    add_broken(group);
    const bell_clip clip = mock_load(group->mock, "broken", STREAM);
    bell_play_options options = bell_play_defaults();
    for (options.keep_time = 0; options.keep_time < 2; options.keep_time++) {
        const bell_voice voice = stage_play(group->scene, clip, &options);
        run_for(group, 3 * RATE);
        assert_true(bell_voice_is_alive(group->engine, voice));
        group->mock->last_error = (bell_error){0};
        if (options.keep_time)
            run_for(group, 8 * RATE);
        else
            assert_ok(bell_update(group->engine, 60));
        run_for(group, 2 * TICK);
        assert_false(bell_voice_is_alive(group->engine, voice));
        assert_int_equal(group->scene->last_ended.reason, BELL_END_FAILED);
        assert_contains(group->mock->last_error.message, "broken: cannot read the file");
        assert_int_equal(stage_status(group->scene).clip_bytes, 0);
    }
}

static void a_cues_loop_ends_with_the_cause_and_can_be_started_again(void **state) {
    band *group = *state;
    add_broken(group);
    const bell_clip clip = mock_load(group->mock, "broken", STREAM);
    bell_cue_options cue = bell_cue_defaults();
    cue.takes = &clip;
    cue.take_count = 1;
    assert_ok(bell_cue_declare(group->engine, "wind", &cue));
    for (int round = 0; round < 2; round++) {
        assert_ok(bell_cue_loop(group->engine, "wind", NULL, NULL));
        run_for(group, 3 * RATE / 2);
        assert_at_least(last_sample(group), 0.1);
        run_for(group, RATE);
        bell_explanation answer = {.size = sizeof answer};
        assert_ok(bell_cue_explain(group->engine, "wind", &answer));
        assert_int_equal(answer.reason, BELL_SILENCE_FAILED);
        assert_contains(answer.text, "broken: cannot read the file");
        assert_false(bell_voice_is_alive(group->engine, answer.voice));
    }
}

static void music_that_is_given_up_stops_with_its_cause_and_can_be_played_again(void **state) {
    band *group = *state;
    add_broken(group);
    bell_track_options track = bell_track_defaults();
    track.stems = (bell_stem[]){{"low", "sound", 1}, {"high", "broken", 1}};
    track.stem_count = 2;
    mock_add(group->mock, "sound", 10 * RATE, 0.25f);
    assert_ok(bell_track_declare(group->engine, "layers", &track));
    for (uint32_t round = 1; round <= 2; round++) {
        band_play(group, round == 1 ? "broken" : "layers", BELL_SYNC_NOW, 0);
        assert_ok(band_info(group).error.code);
        run_for(group, RATE / 2);
        assert_near(last_sample(group), round == 1 ? 0.5 : 0.75, 0);
        run_for(group, 2 * RATE);
        assert_near(last_sample(group), 0, 0);
        assert_int_equal(group->failed_count, round);
        assert_contains(group->failure.message, "broken: cannot read the file");
        const bell_music_info info = band_info(group);
        assert_int_equal(info.state, BELL_MUSIC_STOPPED);
        assert_string_equal(info.error.message, group->failure.message);
        assert_null(bell_music_get_track(group->engine, NULL));
    }
    assert_ok(bell_music_stop(group->engine, NULL, 0));
    assert_ok(band_info(group).error.code);

    band_play(group, "quarter", BELL_SYNC_NOW, 0);
    assert_ok(bell_music_play_stinger(group->engine, NULL, "broken", NULL));
    run_for(group, 5 * RATE / 2);
    assert_int_equal(group->failed_count, 3);
    assert_near(last_sample(group), 0.25, 0);
    assert_ok(band_info(group).error.code);
    assert_int_equal(group->ended_count, 0);
}

static void streams_that_wait_behind_reads_that_hang_are_given_up_too(void **state) {
    band *group = *state;
    mock_file *file = mock_add(group->mock, "a", RATE, 0.5f);
    const bell_clip clip = mock_load(group->mock, "a", STREAM);
    pool_of(group)->timeout_seconds = 0.05;
    file->is_stalled = true;
    for (int i = 0; i < TURNS_MAX_READS + 2; i++)
        stage_loop(group->scene, clip);
    AWAIT((stage_run(group->scene, 1),
           group->mock->event_counts[BELL_EVENT_STREAM_FAILED] == TURNS_MAX_READS + 2));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        band_test(failures_that_pass_leave_no_mark_on_the_sound),
        band_live_test(failures_that_pass_leave_no_mark_on_the_sound),
        band_live_test(a_stream_starts_though_no_two_reads_in_a_row_succeed),
        band_test(a_load_survives_a_failure_that_passes_and_not_one_that_lasts),
        band_live_test(a_long_fault_is_an_underrun_with_growing_pauses_that_hold_up_no_other_stream),
        band_live_test(a_voice_that_is_given_up_says_so_and_a_play_on_its_key_replaces_it),
        band_test(a_failed_one_shot_never_counts_as_finished_and_does_not_stay_for_good),
        band_test(a_cues_loop_ends_with_the_cause_and_can_be_started_again),
        band_test(music_that_is_given_up_stops_with_its_cause_and_can_be_played_again),
        band_live_test(music_that_is_given_up_stops_with_its_cause_and_can_be_played_again),
        band_live_test(streams_that_wait_behind_reads_that_hang_are_given_up_too),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
