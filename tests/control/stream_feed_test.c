// Streams that are fed by other threads: starvation, failure, seeks, limits and memory.
#include "support/mocks/mock_files.h"

#include "host/host.h"

#include <stdio.h>

#define STREAM CLIP_OPTIONS(.stream = true)

static mock_stage *open_live(void) {
    bell_engine_options options = stage_defaults();
    options.output = BELL_OUTPUT_CALLBACK;
    return mock_open(options);
}

static int live_setup(void **state) {
    *state = open_live();
    return 0;
}

#define live_test(name) cmocka_unit_test_setup_teardown(name, live_setup, mock_teardown)

// Runs with feeders that always keep up. Returns the first frame.
static uint32_t run_fed(mock_stage *mock, uint32_t tick_count) {
    const uint32_t first = mock->scene->frame_count;
    for (uint32_t i = 0; i < tick_count; i++) {
        stage_run(mock->scene, TICK);
        AWAIT(mock_feeders_are_idle(mock));
    }
    stage_update(mock->scene);
    return first;
}

static bell_stream_info stream_of(mock_stage *mock, bell_voice voice) {
    bell_stream_info info = {.size = sizeof info};
    assert_ok(bell_voice_get_stream_info(mock->engine, voice, &info));
    return info;
}

static bell_stream_totals totals_of(mock_stage *mock) {
    bell_stream_totals totals = {.size = sizeof totals};
    assert_ok(bell_get_stream_totals(mock->engine, &totals));
    return totals;
}

static bell_voice play_stream(mock_stage *mock, const char *path) {
    return stage_play(mock->scene, mock_load(mock, path, STREAM), NULL);
}

static void a_stream_buffers_plays_pauses_and_ends(void **state) {
    mock_stage *mock = *state;
    const mock_file *file = mock_add(mock, "a", RATE / 2, 0);
    const bell_voice voice = play_stream(mock, "a");
    const uint32_t reads_to_load = file->read_count;
    assert_int_equal(stream_of(mock, voice).state, BELL_STREAM_BUFFERING);
    run_fed(mock, 4);
    const bell_stream_info info = stream_of(mock, voice);
    assert_int_equal(info.state, BELL_STREAM_PLAYING);
    assert_int_equal(info.read_count, file->read_count - reads_to_load);
    assert_between(info.byte_count, 0.5 * sizeof(float) * RATE, sizeof(float) * RATE);
    assert_near(stage_at(mock->scene, 4 * TICK - 1, LEFT), STAIR(info.position_seconds * RATE - 1), 1e-9);
    assert_int_equal(totals_of(mock).stream_count, 1);
    assert_int_equal(totals_of(mock).buffer_bytes, stage_status(mock->scene).clip_bytes);
    assert_ok(bell_voice_set_paused(mock->engine, voice, true, 0));
    assert_int_equal(stream_of(mock, voice).state, BELL_STREAM_PAUSED);
    assert_ok(bell_voice_set_paused(mock->engine, voice, false, 0));
    run_fed(mock, 34);
    assert_int_equal(stream_of(mock, voice).state, BELL_STREAM_ENDED);
    const bell_stream_totals totals = totals_of(mock);
    assert_int_equal(totals.byte_count, info.byte_count);
    assert_int_equal(totals.stream_count + totals.buffer_bytes + totals.underrun_count, 0);
    assert_int_equal(file->close_count, file->open_count);
    bell_stream_info other = {.size = sizeof other};
    const bell_voice plain = stage_loop(mock->scene, stage_constant(mock->scene, 1, 1));
    assert_result(bell_voice_get_stream_info(mock->engine, plain, &other), BELL_ERROR_STATE);
}

static void a_starved_stream_fades_holds_its_place_and_goes_on_by_itself(void **state) {
    mock_stage *mock = *state;
    stage *scene = mock->scene;
    mock_file *file = mock_add(mock, "a", 20 * RATE, 0);
    bell_play_options options = bell_play_defaults();
    options.placement = BELL_PLACEMENT_PANNED;
    options.pan = 1;
    stage_play(scene, stage_constant(scene, 0.25f, 5 * RATE), &options);
    options.pan = -1;
    options.offset_seconds = 10;
    const bell_voice voice = stage_play(scene, mock_load(mock, "a", STREAM), &options);
    run_fed(mock, 4);
    file->is_stalled = true;
    const uint32_t stalled = stage_run(scene, 2 * RATE);
    const bell_stream_info starved = stream_of(mock, voice);
    assert_int_equal(starved.state, BELL_STREAM_BUFFERING);
    assert_int_equal(totals_of(mock).buffering_count, 1);
    assert_near(stage_peak(scene, LEFT, stalled + 3 * RATE / 2, scene->frame_count), 0, 0);
    assert_at_least(stage_at(scene, stalled + RATE, LEFT), 0.4);

    file->is_stalled = false;
    AWAIT(mock_feeders_are_idle(mock));
    const uint32_t resumed = run_fed(mock, 4);
    assert_near(stage_at(scene, resumed + 1000, LEFT), STAIR(starved.position_seconds * RATE + 1000), 1e-7);
    // The last frame that was heard before the silence is the one before the first after it.
    uint32_t silent = stalled;
    while (stage_at(scene, silent, LEFT) > 1e-6)
        silent++;
    const double heard = stage_at(scene, stalled, LEFT) * (1 << 20) - 1 + (silent - stalled);
    assert_near(heard, starved.position_seconds * RATE, 1.1);
    assert_at_most(stage_step(scene, LEFT, stalled, scene->frame_count), 0.002);
    assert_at_most(stage_step(scene, RIGHT, 0, scene->frame_count), 1e-6);
    assert_int_equal(stream_of(mock, voice).underrun_count, 1);
    assert_int_equal(totals_of(mock).underrun_count, 1);
    assert_int_equal(stream_of(mock, voice).state, BELL_STREAM_PLAYING);
}

static void a_stream_does_not_start_on_the_last_scrap_of_a_window(void **state) {
    mock_stage *mock = *state;
    mock_add(mock, "a", 5 * RATE, 0.5f)->first_bad = 11 * WIRE_WINDOW_FRAMES + WIRE_WINDOW_FRAMES * 9 / 10;
    mock->files[0].channel_count = 2;
    const bell_voice voice = play_stream(mock, "a");
    assert_ok(bell_voice_seek(mock->engine, voice, (11.0 * WIRE_WINDOW_FRAMES - 1500) / RATE, 0));
    run_fed(mock, 5);
    assert_near(stage_peak(mock->scene, LEFT, 0, mock->scene->frame_count), 0, 0);
    assert_int_equal(stream_of(mock, voice).underrun_count, 0);
}

static void a_stream_goes_on_while_the_game_stalls(void **state) {
    mock_stage *mock = *state;
    mock_add(mock, "a", 5 * RATE, 0);
    play_stream(mock, "a");
    run_fed(mock, 2);
    for (int i = 0; i < 8; i++) {
        stage_render(mock->scene, RATE / 2);
        AWAIT(mock_feeders_are_idle(mock));
    }
    for (uint32_t i = 2 * TICK; i < mock->scene->frame_count; i++)
        assert_near(stage_at(mock->scene, i, LEFT) - stage_at(mock->scene, i - 1, LEFT), STAIR(0), 0);
}

static void a_failed_stream_says_why_once_and_only_a_seek_revives_it(void **state) {
    mock_stage *mock = *state;
    mock_file *file = mock_add(mock, "a", 20 * RATE, 0);
    file->first_bad = RATE;
    mock->engine->host->workers.stream_limits.file_seconds = 0.02;
    const bell_voice voice = play_stream(mock, "a");
    run_fed(mock, 3);
    assert_int_equal(stream_of(mock, voice).state, BELL_STREAM_FAILED);
    const bell_stream_info failed = stream_of(mock, voice);
    assert_contains(failed.error.message, "a: cannot read the file");
    assert_int_equal(totals_of(mock).failed_count, 1);
    const uint32_t read_count = file->read_count;
    // Neither time, a pause nor a spell as a virtual voice makes it try again.
    run_fed(mock, 70);
    for (int is_heard = 0; is_heard < 2; is_heard++) {
        assert_ok(bell_voice_set_gain(mock->engine, voice, (float)is_heard, 0));
        run_fed(mock, 4);
    }
    for (int is_paused = 1; is_paused >= 0; is_paused--) {
        assert_ok(bell_voice_set_paused(mock->engine, voice, is_paused, 0));
        run_fed(mock, 2);
    }
    assert_int_equal(file->read_count, read_count);
    assert_int_equal(stream_of(mock, voice).state, BELL_STREAM_FAILED);
    assert_int_equal(mock->event_counts[BELL_EVENT_STREAM_FAILED], 1);

    assert_ok(bell_voice_seek(mock->engine, voice, 10, 0));
    assert_true(stream_of(mock, voice).is_seek_pending);
    run_fed(mock, 3);
    const bell_stream_info info = stream_of(mock, voice);
    assert_true(info.state == BELL_STREAM_PLAYING && !info.is_seek_pending && !info.error.code);
    assert_at_least(stage_at(mock->scene, mock->scene->frame_count - 1, LEFT), STAIR(10 * RATE));
    assert_ok(bell_voice_seek(mock->engine, voice, 1, 0));
    run_fed(mock, 3);
    assert_int_equal(mock->event_counts[BELL_EVENT_STREAM_FAILED], 2);
}

static void a_file_that_has_gone_or_changed_fails_its_stream(void **state) {
    mock_stage *mock = *state;
    mock_file *file = mock_add(mock, "a", RATE, 0.5f);
    const bell_voice voice = play_stream(mock, "a");
    file->is_missing = true;
    run_fed(mock, 3);
    assert_result(stream_of(mock, voice).error.code, BELL_ERROR_NOT_FOUND);
    file->is_missing = false;
    file->channel_count = 2;
    assert_ok(bell_voice_seek(mock->engine, voice, 0, 0));
    run_fed(mock, 3);
    assert_contains(mock->last_error.message, "have changed since the clip was loaded");
    assert_near(stage_peak(mock->scene, LEFT, 0, mock->scene->frame_count), 0, 0);
}

static void a_read_that_takes_too_long_fails_the_stream(void **state) {
    mock_stage *mock = *state;
    mock_file *file = mock_add(mock, "a", RATE, 0.5f);
    const bell_voice voice = play_stream(mock, "a");
    worker_pool *pool = &mock->engine->host->workers;
    assert_near(pool->timeout_seconds, 20, 0);
    pool->timeout_seconds = 0.02;
    file->is_stalled = true;
    stage_run(mock->scene, TICK);
    AWAIT((stage_update(mock->scene), stream_of(mock, voice).state == BELL_STREAM_FAILED));
    assert_contains(mock->last_error.message, "a: a read brought nothing for 0.02 seconds");
    bell_monitor_enter(&pool->monitor);
    pool->timeout_seconds = 10;
    bell_monitor_leave(&pool->monitor);
    file->is_stalled = false;
    assert_ok(bell_voice_seek(mock->engine, voice, 0, 0));
    run_fed(mock, 3);
    assert_near(stage_at(mock->scene, mock->scene->frame_count - 1, LEFT), 0.5, 0);
}

static void rapid_seeks_cancel_the_read_under_way_and_do_not_pile_up(void **state) {
    mock_stage *mock = *state;
    mock_file *file = mock_add(mock, "a", 600 * RATE, 0);
    const bell_voice voice = play_stream(mock, "a");
    run_fed(mock, 3);
    const uint32_t reads_before = file->read_count;
    file->is_stalled = true;
    for (int i = 100; i > 0; i--) {
        assert_ok(bell_voice_seek(mock->engine, voice, 5.0 * i, BELL_SMOOTH));
        stage_run(mock->scene, TICK);
        AWAIT(file->waiting_count == 1);
        assert_true(stream_of(mock, voice).is_seek_pending);
    }
    AWAIT(mock->engine->streams.seats.items[0]->reader.watch.is_cancelled);
    file->is_stalled = false;
    AWAIT(mock_feeders_are_idle(mock));
    const uint32_t first = run_fed(mock, 2);
    assert_at_most(file->read_count - reads_before, 1 + WIRE_WINDOW_COUNT);
    assert_near(stage_at(mock->scene, first + 1000, LEFT), STAIR(5 * RATE + 1000), 0);
    assert_int_equal(stream_of(mock, voice).underrun_count, 0);
}

static void paused_seeks_and_virtual_streams_read_nothing(void **state) {
    mock_stage *mock = *state;
    const mock_file *file = mock_add(mock, "a", 20 * RATE, 0);
    const bell_voice voice = play_stream(mock, "a");
    run_fed(mock, 3);
    assert_ok(bell_voice_set_paused(mock->engine, voice, true, BELL_SMOOTH));
    run_fed(mock, 2);
    const uint32_t read_count = file->read_count;
    const uint64_t clip_bytes = stage_status(mock->scene).clip_bytes;
    bell_play_options silent = bell_play_defaults();
    silent.gain = 0;
    const bell_voice unheard = stage_play(mock->scene, mock_load(mock, "a", STREAM), &silent);
    for (int i = 1; i <= 10; i++) {
        assert_ok(bell_voice_seek(mock->engine, voice, i, BELL_SMOOTH));
        run_fed(mock, 1);
    }
    assert_int_equal(file->read_count, read_count);
    assert_int_equal(stage_status(mock->scene).clip_bytes, clip_bytes);
    assert_near(stream_of(mock, voice).position_seconds, 10, 0);
    assert_false(stream_of(mock, voice).is_seek_pending);

    // It has kept time, and keeps it while its buffer fills.
    const double began = mock->scene->frame_count - stream_of(mock, unheard).position_seconds * RATE;
    assert_near(began, 5 * TICK, TICK);
    assert_ok(bell_voice_set_gain(mock->engine, unheard, 1, 0));
    run_fed(mock, 4);
    const uint32_t last = mock->scene->frame_count - 1;
    assert_near(stage_at(mock->scene, last, LEFT), STAIR(last - began), 1e-9);
}

static void at_most_eight_reads_are_under_way_at_once(void **state) {
    mock_stage *mock = *state;
    mock_file *file = mock_add(mock, "a", RATE, 1.0f / 64);
    const bell_clip clip = mock_load(mock, "a", STREAM);
    file->is_stalled = true;
    for (int i = 0; i < 32; i++)
        stage_play(mock->scene, clip, NULL);
    mock_load(mock, "a", CLIP_OPTIONS(.background = true));
    stage_run(mock->scene, TICK);
    AWAIT(file->waiting_count >= 8);
    for (uint32_t i = 0; i < 100; i++) {
        mock_nap(i);
        assert_int_equal(file->waiting_count, 8);
    }
    file->is_stalled = false;
    run_fed(mock, 3);
    assert_near(stage_at(mock->scene, mock->scene->frame_count - 1, LEFT), 0.5, 0);
}

static void a_stream_that_cannot_fit_the_budget_is_refused_at_its_play(void **state) {
    (void)state;
    bell_engine_options options = stage_defaults();
    options.max_clip_bytes = 1000000;
    mock_stage *mock = mock_open(options);
    mock_add(mock, "theme", RATE, 0.5f)->channel_count = 2;
    const bell_clip clip = mock_load(mock, "theme", STREAM);
    const bell_voice voice = stage_play(mock->scene, clip, NULL);
    for (int i = 0; i < 2; i++) {
        assert_result(bell_play(mock->engine, clip, NULL, NULL), BELL_ERROR_LIMIT);
        assert_contains(bell_last_error(mock->engine)->message, "theme: ");
        assert_contains(bell_last_error(mock->engine)->message, "max_clip_bytes is 1000000");
        stage_run(mock->scene, TICK);
    }
    assert_ok(bell_voice_stop(mock->engine, voice, 0));
    stage_run(mock->scene, TICK);
    // Room that is taken between the play and the update ends the voice instead.
    stage_play(mock->scene, clip, NULL);
    stage_constant(mock->scene, 0, 200000);
    stage_run(mock->scene, TICK);
    assert_int_equal(mock->scene->last_ended.reason, BELL_END_FAILED);
    assert_contains(mock->last_error.message, "max_clip_bytes");
    mock_close(mock);
}

// The most memory that streams take as they play at the start, the middle and the end of a stereo file.
static size_t peak_bytes_of(uint32_t minutes, uint32_t stream_count) {
    mock_stage *mock = mock_open(stage_defaults());
    mock_add(mock, "a", minutes * 60 * RATE, 0.5f)->channel_count = 2;
    stage_hear(mock->scene, stage_constant(mock->scene, 1, 1));
    const size_t before = mock->scene->memory.live_bytes;
    mock->scene->memory.peak_bytes = before;
    const bell_clip clip = mock_load(mock, "a", STREAM);
    bell_voice voices[64];
    for (uint32_t i = 0; i < stream_count; i++)
        voices[i] = stage_loop(mock->scene, clip);
    for (int half = 0; half <= (stream_count == 1 ? 2 : 0); half++) {
        for (uint32_t i = 0; i < stream_count; i++)
            assert_ok(bell_voice_seek(mock->engine, voices[i], (minutes * 30 - 0.1) * half, 0));
        const uint32_t first = stage_run(mock->scene, stream_count == 1 ? 2 * RATE : TICK);
        assert_near(stage_at(mock->scene, first + 1, LEFT), 0.5 * stream_count, 0);
    }
    const size_t peak = mock->scene->memory.peak_bytes - before;
    assert_between(totals_of(mock).buffer_bytes, peak, 750000.0 * stream_count);
    printf("%u streams of %u minutes: %zu bytes, %zu in the budget\n", stream_count, minutes, peak,
           (size_t)totals_of(mock).buffer_bytes);
    mock_close(mock);
    return peak;
}

static void memory_does_not_grow_with_the_track_and_is_all_in_the_budget(void **state) {
    (void)state;
    const size_t one = peak_bytes_of(6, 1);
    assert_int_equal(peak_bytes_of(60, 1), one);
    assert_at_most(peak_bytes_of(60, 64), 64 * one);
}

typedef struct audio_thread {
    bell_engine *engine;
    atomic_bool must_stop;
    atomic_uint wrong_count, heard_count;
} audio_thread;

static void *render_until_stopped(void *user) {
    audio_thread *audio = user;
    while (!audio->must_stop) {
        float samples[2 * TICK];
        audio->wrong_count += bell_render(audio->engine, samples, TICK) != BELL_OK;
        for (int i = 0; i < 2 * TICK; i++)
            audio->wrong_count += !(samples[i] >= -0.1f && samples[i] < 4);
        audio->heard_count += samples[0] > 0;
        mock_nap(0);
    }
    return NULL;
}

// The allocator fills new memory with NaN, so a window that is read before it is written shows as a fault.
static void the_game_the_mixer_and_the_feeders_can_all_run_at_once(void **state) {
    mock_stage *mock = *state;
    bell_engine *engine = mock->engine;
    mock_file *file = mock_add(mock, "a", 30 * RATE, 0.125f);
    mock_add(mock, "b", RATE, 0.125f);
    const bell_clip stream = mock_load(mock, "a", STREAM);
    bell_clip pushed, loading = {0};
    assert_ok(bell_push_create(engine, NULL, &pushed));
    stage_play(mock->scene, pushed, NULL);
    audio_thread audio = {.engine = engine};
    thread_handle thread;
    assert_true(bell_thread_start(&thread, render_until_stopped, &audio));
    bell_voice voices[4] = {0};
    const float silence[480] = {0};
    for (uint32_t i = 0; i < 600 || audio.heard_count < 100; i++) {
        bell_voice *voice = &voices[i % 4];
        if (!bell_voice_is_alive(engine, *voice))
            *voice = stage_loop(mock->scene, stream);
        else if (i % 37 == 0)
            assert_ok(bell_voice_stop(engine, *voice, 0));
        else if (i % 7 == 0)
            assert_ok(bell_voice_seek(engine, *voice, i % 29, BELL_SMOOTH));
        file->first_bad = i % 200 > 150 ? 10 * RATE : 0;
        if (i % 5 == 0) {
            (void)bell_clip_release(engine, loading);
            loading = mock_load(mock, "b", CLIP_OPTIONS(.background = true));
        }
        (void)bell_push_write(engine, pushed, silence, 480);
        assert_ok(bell_update(engine, 0.001));
        stream_of(mock, *voice);
        mock_nap(i);
    }
    audio.must_stop = true;
    bell_thread_join(thread);
    assert_int_equal(audio.wrong_count, 0);
    assert_int_equal(stage_status(mock->scene).fault_count, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        live_test(a_stream_buffers_plays_pauses_and_ends),
        live_test(a_starved_stream_fades_holds_its_place_and_goes_on_by_itself),
        live_test(a_stream_does_not_start_on_the_last_scrap_of_a_window),
        live_test(a_stream_goes_on_while_the_game_stalls),
        live_test(a_failed_stream_says_why_once_and_only_a_seek_revives_it),
        mock_test(a_failed_stream_says_why_once_and_only_a_seek_revives_it),
        live_test(a_file_that_has_gone_or_changed_fails_its_stream),
        live_test(a_read_that_takes_too_long_fails_the_stream),
        live_test(rapid_seeks_cancel_the_read_under_way_and_do_not_pile_up),
        live_test(paused_seeks_and_virtual_streams_read_nothing),
        live_test(at_most_eight_reads_are_under_way_at_once),
        cmocka_unit_test(a_stream_that_cannot_fit_the_budget_is_refused_at_its_play),
        cmocka_unit_test(memory_does_not_grow_with_the_track_and_is_all_in_the_budget),
        live_test(the_game_the_mixer_and_the_feeders_can_all_run_at_once),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
