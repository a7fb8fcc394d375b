// Closing while a disk hangs. A call that waited for it would never return, since only the test can free it.
#include "support/mocks/mock_devices.h"
#include "support/mocks/mock_files.h"
#include "support/named_pipe.h"

#include "host/host.h"

// The disk is a pipe that nobody reads.
static void a_capture_leaves_a_disk_that_hangs_behind(void **state) {
    const named_pipe disk = pipe_open(*state);
    stage *scene = stage_open();
    stage_loop(scene, stage_noise(scene, 1, 10 * RATE));
    assert_ok(bell_capture_start(scene->engine, disk.path.text, NULL));
    stage_run(scene, TICK);
    assert_result(bell_capture_stop(scene->engine), BELL_ERROR_IO);
    assert_contains(bell_last_error(scene->engine)->message, "the disk has not answered for 3 s");
    stage_close(scene);

    // What was left behind closes the file once the disk moves, with nothing of the engine's.
    AWAIT(pipe_drain(&disk));
    pipe_close(&disk);
}

static atomic_bool has_read_begun, may_read_end;
static bell_engine *left_engine;

static int64_t hang(void *user, void *file, void *bytes, size_t byte_count) {
    (void)user, (void)file, (void)bytes, (void)byte_count;
    has_read_begun = true;
    while (!may_read_end)
        bell_thread_sleep(0.001);
    return -1;
}

static void closing_leaves_a_read_that_hangs_behind_and_releases_the_microphone(void **state) {
    const test_path path = path_join(*state, "far.wav");
    file_write(path.text, "RIFF", 4);
    bell_engine_options options = bell_engine_defaults();
    options.output = BELL_OUTPUT_CALLBACK;
    assert_ok(bell_open(&options, &left_engine, NULL));
    // As if the operating system's own read hung.
    left_engine->host->files.read = hang;
    mock_devices *mock = mock_devices_open();
    mock_devices_attach(mock, left_engine);
    mock_plug(mock, BELL_DEVICE_INPUT, "webcam", RATE, 1, true);
    bell_microphone_options raw = bell_microphone_defaults();
    raw.cancel_echo = raw.suppress_noise = raw.control_gain = false;
    assert_ok(bell_microphone_open(left_engine, &raw, &(bell_microphone){0}));
    assert_ok(bell_clip_load(left_engine, path.text, &CLIP_OPTIONS(.background = true), &(bell_clip){0}));
    AWAIT(has_read_begun);
    const load_job *job = left_engine->clips.jobs.items[0];
    bell_close(left_engine);
    assert_false(mock_is_in_use(mock, "webcam"));
    mock_devices_close(mock);

    // The sanitizers would catch a thread that came back to freed memory.
    may_read_end = true;
    AWAIT(job->is_done);
}

#define PATIENCE_SECONDS 0.1

typedef struct slow_editor {
    bell_engine *engine;
    atomic_bool has_begun, has_ended;
    const load_job *_Atomic job;
} slow_editor;

static void edit_past_the_close(bell_clip_draft *draft, void *user) {
    (void)draft;
    slow_editor *editor = user;
    editor->has_begun = true;
    while (!editor->job || !editor->job->watch.is_cancelled)
        bell_thread_sleep(0.001);
    bell_thread_sleep(4 * PATIENCE_SECONDS);
    editor->has_ended = true;
}

static void closing_waits_for_the_games_editor_however_long_it_takes(void **state) {
    (void)state;
    static slow_editor editor;
    bell_engine_options options = bell_engine_defaults();
    options.output = BELL_OUTPUT_CALLBACK;
    assert_ok(bell_open(&options, &editor.engine, NULL));
    editor.engine->host->workers.closing_seconds = PATIENCE_SECONDS;
    size_t byte_count;
    void *bytes = mock_bytes(&(mock_file){.frame_count = 100, .channel_count = 1}, &byte_count);
    const bell_clip_options edited =
        CLIP_OPTIONS(.background = true, .edit = edit_past_the_close, .user = &editor);
    assert_ok(bell_clip_load_bytes(editor.engine, bytes, byte_count, &edited, &(bell_clip){0}));
    free(bytes);
    editor.job = editor.engine->clips.jobs.items[0];
    AWAIT(editor.has_begun);
    bell_close(editor.engine);
    assert_true(editor.has_ended);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        temp_folder_test(a_capture_leaves_a_disk_that_hangs_behind),
        temp_folder_test(closing_leaves_a_read_that_hangs_behind_and_releases_the_microphone),
        cmocka_unit_test(closing_waits_for_the_games_editor_however_long_it_takes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
