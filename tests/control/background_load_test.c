// Loads on other threads, and the plays that wait for them.
#include "support/mocks/mock_files.h"

#include "host/host.h"

#define BACKGROUND CLIP_OPTIONS(.background = true)

static uint32_t count_of(const mock_stage *mock, bell_event_kind kind) {
    return mock->event_counts[kind];
}

// Adds a file whose reads wait, and returns once its load has begun.
static mock_file *load_stalled(mock_stage *mock, const char *path, float level, const char *name,
                               bell_clip *clip) {
    mock_file *file = mock_add(mock, path, 2 * RATE, level);
    file->is_stalled = true;
    *clip = mock_load(mock, path, CLIP_OPTIONS(.background = true, .name = name));
    AWAIT(file->waiting_count);
    return file;
}

static void finish_all_loads(mock_stage *mock) {
    AWAIT((stage_update(mock->scene), !mock->engine->clips.jobs.count));
}

static void blocking_loads_and_offline_streams_start_no_thread(void **state) {
    mock_stage *mock = *state;
    mock_add(mock, "a", 1000, 0.5f);
    assert_near(stage_hear(mock->scene, mock_load(mock, "a", bell_clip_defaults())), 0.5, 0);
    assert_near(stage_hear(mock->scene, mock_load(mock, "a", CLIP_OPTIONS(.stream = true))), 0.5, 0);
    assert_int_equal(mock->engine->host->workers.thread_count, 0);
    assert_int_equal(count_of(mock, BELL_EVENT_CLIP_LOADED), 0);
}

static void loads_in_flight_share_one_decode_and_each_handle_has_one_event(void **state) {
    mock_stage *mock = *state;
    bell_clip clip;
    mock_file *file = load_stalled(mock, "a", 0.5f, NULL, &clip);
    assert_int_equal(mock_load(mock, "a", BACKGROUND).id, clip.id);
    const bell_clip named = mock_load(mock, "a", CLIP_OPTIONS(.background = true, .name = "other"));
    stage_update(mock->scene);
    assert_int_equal(stage_clip(mock->scene, named).state, BELL_CLIP_LOADING);
    assert_int_equal(stage_clip(mock->scene, named).frame_count, 0);
    file->is_stalled = false;
    assert_int_equal(mock_load(mock, "a", bell_clip_defaults()).id, clip.id);
    assert_int_equal(stage_clip(mock->scene, clip).state, BELL_CLIP_READY);
    assert_int_equal(count_of(mock, BELL_EVENT_CLIP_LOADED), 0);
    assert_near(stage_hear(mock->scene, named), 0.5, 0);
    assert_int_equal(count_of(mock, BELL_EVENT_CLIP_LOADED), 2);
    assert_int_equal(file->open_count, 1);
}

static void a_waiting_play_keeps_its_latest_controls(void **state) {
    mock_stage *mock = *state;
    bell_engine *engine = mock->engine;
    bell_clip clip;
    mock_file *file = load_stalled(mock, "a", 0, NULL, &clip);
    bell_play_options options = bell_play_defaults();
    options.loop = true;
    options.resampler = BELL_RESAMPLER_CUBIC; // It is exact on a straight line.
    const bell_voice voice = stage_play(mock->scene, clip, &options);
    assert_ok(bell_voice_set_gain(engine, voice, 0.1f, 1));
    assert_ok(bell_voice_set_gain(engine, voice, 0.5f, 1));
    assert_ok(bell_voice_set_rate(engine, voice, 2, 1));
    assert_ok(bell_voice_seek(engine, voice, 1, BELL_SMOOTH));
    assert_ok(bell_voice_set_paused(engine, voice, true, BELL_SMOOTH));
    assert_ok(bell_voice_set_position(engine, voice, (bell_vec3){-1, 0, 0}));
    assert_ok(bell_voice_set_panning(engine, voice, BELL_PANNING_EQUAL_POWER));
    const bell_listener listener = bell_listener_defaults();
    assert_ok(bell_set_listener(engine, &listener));
    stage_run(mock->scene, 32 * TICK);
    assert_int_equal(stage_voice(mock->scene, voice).state, BELL_VOICE_WAITING);
    file->is_stalled = false;
    finish_all_loads(mock);
    stage_run(mock->scene, TICK);
    assert_int_equal(stage_voice(mock->scene, voice).state, BELL_VOICE_PAUSED);
    assert_near(stage_peak(mock->scene, LEFT, 0, mock->scene->frame_count), 0, 0);
    assert_ok(bell_voice_set_paused(engine, voice, false, 0));
    const uint32_t first = stage_run(mock->scene, 2 * TICK);
    assert_near(stage_at(mock->scene, first + 1000, LEFT), 0.5 * STAIR(RATE + 2000), 1e-7);
    assert_near(stage_at(mock->scene, first + 1000, RIGHT), 0, 1e-6);
}

// Plays `clip` through a gain and, if asked, a pan, and then adds another gain. Returns a late frame.
static uint32_t play_through_effects(mock_stage *mock, bell_clip clip, mock_file *file, bool pans) {
    bell_effect_options half = bell_effect_defaults(BELL_EFFECT_GAIN);
    bell_effect_options pan = bell_effect_defaults(BELL_EFFECT_PAN);
    half.gain = pan.pan = 0.5f;
    bell_effect removed;
    const bell_voice voice = stage_loop(mock->scene, clip);
    assert_ok(bell_voice_add_effect(mock->engine, voice, &half, NULL));
    assert_ok(bell_voice_add_effect(mock->engine, voice, &half, &removed));
    if (pans)
        assert_ok(bell_voice_add_effect(mock->engine, voice, &pan, NULL));
    stage_run(mock->scene, TICK);
    assert_ok(bell_effect_remove(mock->engine, removed, BELL_SMOOTH));
    file->is_stalled = false;
    finish_all_loads(mock);
    stage_run(mock->scene, 2 * TICK);
    assert_ok(bell_voice_add_effect(mock->engine, voice, &half, NULL));
    const uint32_t frame = stage_run(mock->scene, 2 * TICK) + TICK;
    assert_ok(bell_voice_stop(mock->engine, voice, 0));
    stage_run(mock->scene, TICK);
    return frame;
}

static void effects_added_while_a_clip_loads_sound_as_if_it_had_been_ready(void **state) {
    (void)state;
    static const uint32_t counts[] = {1, 2, 6};
    for (uint32_t i = 0; i < 18; i++) {
        bell_engine_options options = stage_defaults();
        options.channel_count = counts[i % 3];
        mock_stage *mock = mock_open(options);
        mock_file *file = mock_add(mock, "a", RATE / 10, 0.5f);
        file->channel_count = counts[i / 3 % 3];
        file->is_stalled = true;
        const bell_clip clip = mock_load(mock, "a", CLIP_OPTIONS(.background = true));
        const uint32_t waited = play_through_effects(mock, clip, file, i >= 9);
        const uint32_t ready = play_through_effects(mock, clip, file, i >= 9);
        float sum = 0;
        for (uint32_t channel = 0; channel < options.channel_count; channel++) {
            assert_near(stage_at(mock->scene, waited, channel), stage_at(mock->scene, ready, channel), 0);
            sum += stage_at(mock->scene, ready, channel);
        }
        assert_true(sum > 0.05f);
        mock_close(mock);
    }
}

static void a_one_shot_gives_up_after_its_wait_but_a_stream_does_not(void **state) {
    mock_stage *mock = *state;
    bell_clip clip;
    mock_file *file = load_stalled(mock, "a", 0.5f, NULL, &clip);
    const bell_voice shot = stage_play(mock->scene, clip, NULL);
    stage_play(mock->scene, mock_load(mock, "a", CLIP_OPTIONS(.background = true, .stream = true)), NULL);
    stage_run(mock->scene, RATE / 5);
    assert_true(bell_voice_is_alive(mock->engine, shot));
    stage_run(mock->scene, RATE / 10);
    assert_int_equal(mock->scene->ended_count, 1);
    assert_int_equal(mock->scene->last_ended.voice.id, shot.id);
    assert_int_equal(mock->scene->last_ended.reason, BELL_END_UNLOADED);
    file->is_stalled = false;
    finish_all_loads(mock);
    assert_near(stage_at(mock->scene, stage_run(mock->scene, 2 * TICK) + TICK, LEFT), 0.5, 0);
}

static void a_stopped_waiting_play_never_sounds_and_frees_its_place_in_the_budget(void **state) {
    (void)state;
    bell_engine_options options = stage_defaults();
    options.max_waiting_voices = 1;
    mock_stage *mock = mock_open(options);
    bell_clip clip;
    mock_file *file = load_stalled(mock, "a", 0.5f, NULL, &clip);
    for (int i = 0; i < 2; i++) {
        const bell_voice voice = stage_loop(mock->scene, clip);
        assert_result(bell_play(mock->engine, clip, NULL, NULL), BELL_ERROR_LIMIT);
        assert_contains(bell_last_error(mock->engine)->message, "max_waiting_voices is 1");
        assert_ok(bell_voice_stop(mock->engine, voice, 1));
    }
    file->is_stalled = false;
    finish_all_loads(mock);
    stage_run(mock->scene, 2 * TICK);
    assert_near(stage_peak(mock->scene, LEFT, 0, 2 * TICK), 0, 0);
    mock_close(mock);
}

static void a_release_during_a_load_cancels_it_with_no_late_sound_or_event(void **state) {
    mock_stage *mock = *state;
    bell_clip clip;
    mock_file *file = load_stalled(mock, "a", 0.5f, NULL, &clip);
    stage_loop(mock->scene, clip);
    assert_ok(bell_clip_release(mock->engine, clip));
    stage_run(mock->scene, TICK);
    assert_int_equal(mock->scene->last_ended.reason, BELL_END_UNLOADED);
    file->is_stalled = false;
    finish_all_loads(mock);
    stage_run(mock->scene, TICK);
    assert_int_equal(file->read_count, 1);
    assert_near(stage_peak(mock->scene, LEFT, 0, 2 * TICK), 0, 0);
    assert_int_equal(count_of(mock, BELL_EVENT_CLIP_LOADED) + count_of(mock, BELL_EVENT_CLIP_FAILED), 0);
    assert_int_equal(stage_status(mock->scene).clip_bytes, 0);
}

static void an_older_load_that_ends_later_cannot_win(void **state) {
    mock_stage *mock = *state;
    bell_clip clip, same;
    mock_file *older = load_stalled(mock, "older", 0.25f, "hit", &clip);
    // Another name keeps the older load from being cancelled.
    const bell_clip other = mock_load(mock, "older", CLIP_OPTIONS(.background = true, .name = "other"));
    const bell_voice voided = stage_loop(mock->scene, clip);
    load_stalled(mock, "newer", 0.5f, "hit", &same)->is_stalled = false;
    assert_ok(bell_clips_wait(mock->engine, &same, 1));
    older->is_stalled = false;
    finish_all_loads(mock);
    assert_false(bell_voice_is_alive(mock->engine, voided));
    assert_near(stage_hear(mock->scene, clip), 0.5, 0);
    assert_near(stage_hear(mock->scene, other), 0.25, 0);
}

static void a_failure_is_announced_ends_its_plays_and_can_be_retried(void **state) {
    mock_stage *mock = *state;
    mock_file *file = mock_add(mock, "a", 1000, 0.5f);
    file->is_missing = true;
    const bell_clip clip = mock_load(mock, "a", BACKGROUND);
    stage_loop(mock->scene, clip);
    finish_all_loads(mock);
    assert_int_equal(count_of(mock, BELL_EVENT_CLIP_FAILED), 1);
    assert_contains(mock->last_error.message, "a: cannot open");
    assert_int_equal(mock->scene->last_ended.reason, BELL_END_UNLOADED);
    assert_int_equal(stage_clip(mock->scene, clip).state, BELL_CLIP_FAILED);
    assert_result(stage_clip(mock->scene, clip).error->code, BELL_ERROR_NOT_FOUND);
    assert_result(bell_play(mock->engine, clip, NULL, NULL), BELL_ERROR_NOT_FOUND);

    assert_ok(bell_clip_reload(mock->engine, clip, true));
    assert_result(bell_clips_wait(mock->engine, &clip, 1), BELL_ERROR_NOT_FOUND);
    file->is_missing = false;
    assert_int_equal(mock_load(mock, "a", BACKGROUND).id, clip.id);
    assert_ok(bell_clips_wait(mock->engine, &clip, 1));
    assert_null(stage_clip(mock->scene, clip).error);
    assert_near(stage_hear(mock->scene, clip), 0.5, 0);
}

static void a_replacement_that_fails_leaves_the_old_samples(void **state) {
    mock_stage *mock = *state;
    mock_add(mock, "old", 1000, 0.25f);
    bell_clip clip = mock_load(mock, "old", CLIP_OPTIONS(.name = "hit"));
    mock_file *file = load_stalled(mock, "new", 0.5f, "hit", &clip);
    assert_int_equal(stage_clip(mock->scene, clip).state, BELL_CLIP_LOADING);
    file->first_bad = RATE;
    file->is_stalled = false;
    finish_all_loads(mock);
    assert_int_equal(count_of(mock, BELL_EVENT_CLIP_FAILED), 1);
    assert_result(stage_clip(mock->scene, clip).error->code, BELL_ERROR_IO);
    assert_near(stage_hear(mock->scene, clip), 0.25, 0);
    file->first_bad = 0;
    assert_ok(bell_clip_reload(mock->engine, clip, false));
    assert_near(stage_hear(mock->scene, clip), 0.5, 0);
}

static void bytes_that_did_not_fit_are_kept_for_a_retry_and_freed_once_decoded(void **state) {
    (void)state;
    bell_engine_options options = stage_defaults();
    options.max_clip_bytes = 10000;
    mock_stage *mock = mock_open(options);
    const bell_clip hog = stage_constant(mock->scene, 1, 1000);
    size_t byte_count;
    void *bytes = mock_bytes(mock_add(mock, "a", 1000, 0.5f), &byte_count);
    bell_clip clip;
    assert_ok(bell_clip_load_bytes(mock->engine, bytes, byte_count, &BACKGROUND, &clip));
    free(bytes);
    assert_result(bell_clips_wait(mock->engine, &clip, 1), BELL_ERROR_LIMIT);
    assert_ok(bell_clip_release(mock->engine, hog));
    assert_ok(bell_clip_reload(mock->engine, clip, false));
    assert_near(stage_hear(mock->scene, clip), 0.5, 0);
    assert_int_equal(stage_status(mock->scene).clip_bytes, 4000);
    mock_close(mock);
}

static const char *const paths[] = {"a", "b", "c", "d", "e", "f", "g", "h", "i", "j"};

static bell_load_progress progress_of(mock_stage *mock, const bell_clip *clips, size_t count) {
    bell_load_progress progress = {.size = sizeof progress};
    stage_update(mock->scene);
    assert_ok(bell_clips_get_progress(mock->engine, clips, count, &progress));
    return progress;
}

static void a_batch_reports_progress_and_each_file_fails_by_itself(void **state) {
    mock_stage *mock = *state;
    for (int i = 0; i < 9; i++)
        mock_add(mock, paths[i], 1000, 0.5f)->is_stalled = i < 2;
    bell_clip clips[10];
    assert_ok(bell_clips_load(mock->engine, paths, 10, &BACKGROUND, clips));
    AWAIT(progress_of(mock, clips, 10).loading_count == 2);
    assert_near(progress_of(mock, clips, 10).fraction, 0.8, 1e-6);
    mock->files[0].is_stalled = mock->files[1].is_stalled = false;
    assert_result(bell_clips_wait(mock->engine, clips, 10), BELL_ERROR_NOT_FOUND);
    const bell_load_progress progress = progress_of(mock, clips, 10);
    assert_true(progress.ready_count == 9 && progress.failed_count == 1 && progress.fraction == 1);
    assert_int_equal(count_of(mock, BELL_EVENT_CLIP_LOADED), 9);
}

static void a_blocking_batch_keeps_all_or_nothing_and_has_no_events(void **state) {
    mock_stage *mock = *state;
    for (int i = 0; i < 9; i++)
        mock_add(mock, paths[i], 1000, (float)(i + 1) / 16);
    bell_clip clips[10];
    assert_result(bell_clips_load(mock->engine, paths, 10, NULL, clips), BELL_ERROR_NOT_FOUND);
    assert_contains(bell_last_error(mock->engine)->message, "j: ");
    assert_int_equal(
        stage_status(mock->scene).clip_count + stage_status(mock->scene).clip_bytes + clips[0].id, 0);
    assert_ok(bell_clips_load(mock->engine, paths, 9, NULL, clips));
    for (int i = 0; i < 9; i++)
        assert_near(stage_hear(mock->scene, clips[i]), (i + 1) / 16.0, 0);
    assert_int_equal(count_of(mock, BELL_EVENT_CLIP_LOADED) + count_of(mock, BELL_EVENT_CLIP_FAILED), 0);
}

static void a_blocking_load_does_not_queue_behind_background_ones(void **state) {
    mock_stage *mock = *state;
    bell_clip clip;
    for (int i = 0; i < TURNS_MAX_LOADS; i++)
        load_stalled(mock, paths[i], 0.25f, NULL, &clip);
    mock_add(mock, "urgent", 1000, 0.5f);
    clip = mock_load(mock, "urgent", BACKGROUND);
    assert_int_equal(mock_load(mock, "urgent", bell_clip_defaults()).id, clip.id);
    assert_near(stage_hear(mock->scene, clip), 0.5, 0);
}

static void release_and_load_again(bell_engine *engine, const bell_event *event, void *user) {
    bell_clip *clip = user;
    assert_ok(bell_clip_release(engine, event->clip));
    assert_ok(bell_clip_load(engine, event->name, &BACKGROUND, clip));
    assert_result(bell_clips_wait(engine, clip, 1), event->error->code);
}

static void a_handler_may_release_and_retry_without_stalling_the_update(void **state) {
    mock_stage *mock = *state;
    bell_clip clip = mock_load(mock, "missing", BACKGROUND);
    assert_ok(bell_subscribe(mock->engine, BELL_EVENT_CLIP_FAILED, release_and_load_again, &clip));
    assert_result(bell_clips_wait(mock->engine, &clip, 1), BELL_ERROR_NOT_FOUND);
    for (uint32_t i = 1; i <= 3; i++) {
        stage_update(mock->scene);
        assert_int_equal(count_of(mock, BELL_EVENT_CLIP_FAILED), i);
    }
}

static void closing_abandons_running_and_queued_loads_with_no_event(void **state) {
    (void)state;
    mock_stage *mock = mock_open(stage_defaults());
    for (int i = 0; i < 10; i++)
        mock_add(mock, paths[i], 100 * RATE, 0.5f)->is_stalled = true;
    bell_clip clips[10];
    assert_ok(bell_clips_load(mock->engine, paths, 10, &BACKGROUND, clips));
    stage_loop(mock->scene, clips[0]);
    AWAIT(mock->files[0].waiting_count);
    stage_update(mock->scene);
    assert_int_equal(mock_close(mock), 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        mock_test(blocking_loads_and_offline_streams_start_no_thread),
        mock_test(loads_in_flight_share_one_decode_and_each_handle_has_one_event),
        mock_test(a_waiting_play_keeps_its_latest_controls),
        cmocka_unit_test(effects_added_while_a_clip_loads_sound_as_if_it_had_been_ready),
        mock_test(a_one_shot_gives_up_after_its_wait_but_a_stream_does_not),
        cmocka_unit_test(a_stopped_waiting_play_never_sounds_and_frees_its_place_in_the_budget),
        mock_test(a_release_during_a_load_cancels_it_with_no_late_sound_or_event),
        mock_test(an_older_load_that_ends_later_cannot_win),
        mock_test(a_failure_is_announced_ends_its_plays_and_can_be_retried),
        mock_test(a_replacement_that_fails_leaves_the_old_samples),
        cmocka_unit_test(bytes_that_did_not_fit_are_kept_for_a_retry_and_freed_once_decoded),
        mock_test(a_batch_reports_progress_and_each_file_fails_by_itself),
        mock_test(a_blocking_batch_keeps_all_or_nothing_and_has_no_events),
        mock_test(a_blocking_load_does_not_queue_behind_background_ones),
        mock_test(a_handler_may_release_and_retry_without_stalling_the_update),
        cmocka_unit_test(closing_abandons_running_and_queued_loads_with_no_event),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
