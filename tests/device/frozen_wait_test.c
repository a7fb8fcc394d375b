// Nothing times out because the process was frozen. Each wait is answered only some time after the thaw.
#include "freezer.h"

#include "host/host.h"
#include "support/mocks/mock_devices.h"
#include "support/mocks/mock_files.h"
#include "support/mocks/web_server.h"
#include "support/named_pipe.h"
#include "support/scene_rig.h"

// As long as a device's, so that a busy machine does not reach it.
#define TIMEOUT_SECONDS 3

/// Runs on a thread of its own, since the game's may be the one that waits.
typedef struct sleeper {
    void (*answer)(void *subject);
    void *subject;
    thread_handle thread;
} sleeper;

static void *freeze_and_answer(void *user) {
    const sleeper *self = user;
    bell_thread_sleep(0.1);
    freeze_process();
    bell_thread_sleep(0.2);
    self->answer(self->subject);
    return NULL;
}

static void start_sleeper(sleeper *self) {
    assert_true(bell_thread_start(&self->thread, freeze_and_answer, self));
}

static mock_stage *open_game(void) {
    bell_engine_options options = stage_defaults();
    options.output = BELL_OUTPUT_CALLBACK;
    return mock_open(options);
}

static void play_step(mock_stage *game) {
    AWAIT(mock_feeders_are_idle(game));
    stage_run(game->scene, TICK);
}

static void answer_read(void *file) {
    ((mock_file *)file)->is_stalled = false;
}

// As a network share's read does that was under way as the machine slept.
static void fail_read(void *file) {
    ((mock_file *)file)->failing_read_count = 3;
    answer_read(file);
}

static void a_stream_plays_on_whole_though_its_read_fails_at_first(void **state) {
    (void)state;
    mock_stage *game = open_game();
    game->engine->host->workers.timeout_seconds = TIMEOUT_SECONDS;
    game->engine->host->workers.stream_limits.file_seconds = TIMEOUT_SECONDS;
    mock_file *file = mock_add(game, "stairs.wav", 10 * RATE, 0);
    stage_play(game->scene, mock_load(game, "stairs.wav", CLIP_OPTIONS(.stream = true)), NULL);
    stage_update(game->scene);
    play_step(game);
    file->is_stalled = true;
    while (!file->waiting_count) {
        AWAIT(file->waiting_count || mock_feeders_are_idle(game));
        stage_run(game->scene, TICK);
    }
    sleeper other = {.answer = fail_read, .subject = file};
    start_sleeper(&other);
    bell_thread_join(other.thread);
    while (game->scene->frame_count < 3 * RATE)
        play_step(game);
    assert_int_equal(file->failing_read_count, 0);
    assert_int_equal(game->event_counts[BELL_EVENT_STREAM_FAILED], 0);
    for (uint32_t i = 0; i < game->scene->frame_count; i++)
        assert_near(stage_at(game->scene, i, LEFT), STAIR(i), 0);
    mock_close(game);
}

static void answer_request(void *server) {
    ((web_server *)server)->fault = WEB_HONEST;
}

static void a_download_finishes(void **state) {
    skip_without(HTTP);
    write_level(*state, "hit.wav", 0.25f, RATE);
    web_server *server = web_server_start(*state);
    server->fault = WEB_STALLS;
    stage *game = stage_open();
    bell_http_options http = bell_http_defaults();
    http.timeout_seconds = TIMEOUT_SECONDS;
    assert_ok(bell_enable_http(game->engine, &http));
    sleeper other = {.answer = answer_request, .subject = server};
    start_sleeper(&other);
    bell_clip clip;
    assert_ok(bell_clip_load(game->engine, web_server_url(server, "hit.wav").text, NULL, &clip));
    bell_thread_join(other.thread);
    assert_near(stage_hear(game, clip), 0.25, 0);
    stage_close(game);
    web_server_stop(server);
}

static void answer_call(void *devices) {
    ((mock_devices *)devices)->is_frozen = false;
}

static void a_microphone_opens(void **state) {
    (void)state;
    stage *game = stage_open();
    mock_devices *devices = mock_devices_open();
    mock_devices_attach(devices, game->engine);
    mock_plug(devices, BELL_DEVICE_INPUT, "webcam", RATE, 1, true);
    devices->is_frozen = true;
    bell_microphone_options raw = bell_microphone_defaults();
    raw.cancel_echo = raw.suppress_noise = raw.control_gain = false;
    sleeper other = {.answer = answer_call, .subject = devices};
    start_sleeper(&other);
    assert_ok(bell_microphone_open(game->engine, &raw, &(bell_microphone){0}));
    bell_thread_join(other.thread);
    stage_close(game);
    mock_devices_close(devices);
}

static void empty_pipe(void *disk) {
    while (!pipe_drain(disk))
        continue;
}

// The pipe is a disk that is slow to wake.
static void a_capture_is_written_to_its_end(void **state) {
    named_pipe disk = pipe_open(*state);
    stage *game = stage_open();
    stage_loop(game, stage_noise(game, 1, 10 * RATE));
    assert_ok(bell_capture_start(game->engine, disk.path.text, NULL));
    stage_run(game, TICK);
    sleeper other = {.answer = empty_pipe, .subject = &disk};
    start_sleeper(&other);
    assert_ok(bell_capture_stop(game->engine));
    bell_thread_join(other.thread);
    stage_close(game);
    pipe_close(&disk);
}

int main(void) {
    freezer_start();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_stream_plays_on_whole_though_its_read_fails_at_first),
        cmocka_unit_test_setup_teardown(a_download_finishes, temp_folder_setup, temp_folder_teardown),
        cmocka_unit_test(a_microphone_opens),
        cmocka_unit_test_setup_teardown(a_capture_is_written_to_its_end, temp_folder_setup,
                                        temp_folder_teardown),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
