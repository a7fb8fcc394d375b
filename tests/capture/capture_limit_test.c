// What happens when a capture cannot start, or cannot keep up.
#include "disk.h"

#include "support/mocks/mock_files.h"

// The game is told once, sounds on to the end, and what was stored replays.
static void assert_ends_early(stage *scene, disk *to, bell_result code, const char *reason,
                              const char *warning) {
    AWAIT((stage_update(scene), to->failure_count));
    stage_run(scene, 2 * TICK);
    assert_int_equal(to->failure_count, 1);
    assert_result(to->failure.code, code);
    assert_contains(to->failure.message, reason);
    bell_capture_info info = {.size = sizeof info};
    assert_ok(bell_capture_get_info(scene->engine, &info));
    assert_false(info.is_recording);
    assert_contains(info.error->message, reason);
    assert_at_least(stage_peak(scene, LEFT, scene->frame_count - 3 * TICK, scene->frame_count), 0.1);
    to->is_stalled = false;
    assert_result(bell_capture_stop(scene->engine), code);
    const replayed out = assert_replays_as(to->file, scene);
    assert_between(out.info.matched_frames, 4 * TICK, scene->frame_count - TICK);
    assert_contains(out.warning, warning);
    free(to->file.bytes);
    stage_close(scene);
}

static void a_full_disk_ends_only_the_capture(void **state) {
    (void)state;
    stage *scene = stage_open();
    disk to = {.limit_bytes = 200001};
    record(scene, &to, bell_capture_defaults());
    push_and_run(scene, open_ring(scene), 0.25f, 80);
    assert_ends_early(scene, &to, BELL_ERROR_IO, "writing failed", "cut short");
}

static void a_capture_ends_at_its_size_limit(void **state) {
    (void)state;
    stage *scene = stage_open();
    disk to = {.limit_bytes = 200000};
    bell_capture_options options = bell_capture_defaults();
    options.max_file_bytes = to.limit_bytes;
    record(scene, &to, options);
    push_and_run(scene, open_ring(scene), 0.25f, 80);
    assert_ends_early(scene, &to, BELL_ERROR_LIMIT, "max_file_bytes", "max_file_bytes");
}

static void a_stalled_disk_holds_up_neither_thread(void **state) {
    (void)state;
    stage *scene = stage_open_with(live_options());
    disk to = {.is_stalled = true};
    bell_capture_options options = bell_capture_defaults();
    options.buffer_bytes = 1 << 20;
    record(scene, &to, options);
    push_and_run(scene, open_ring(scene), 0.25f, 400);
    assert_ends_early(scene, &to, BELL_ERROR_LIMIT, "buffer_bytes", "buffer_bytes");
}

static void an_offline_engine_waits_for_the_writer(void **state) {
    stage *scene = *state;
    disk to = {0};
    bell_capture_options options = bell_capture_defaults();
    options.buffer_bytes = (1 << 20) + 3;
    record(scene, &to, options);
    push_and_run(scene, open_ring(scene), 0.25f, 1200);
    assert_ok(bell_capture_stop(scene->engine));
    assert_int_equal(assert_replays_as(to.file, scene).info.matched_frames, scene->frame_count);
    free(to.file.bytes);
}

static void a_clip_over_the_backlog_or_a_refused_allocation_ends_only_the_capture(void **state) {
    (void)state;
    for (int lacks_memory = 0; lacks_memory < 2; lacks_memory++) {
        stage *scene = stage_open();
        disk to = {0};
        bell_capture_options options = bell_capture_defaults();
        options.max_backlog_bytes = 300000;
        record(scene, &to, options);
        stage_loop(scene, stage_noise(scene, 1, 1000));
        stage_run(scene, 40 * TICK);
        if (lacks_memory)
            scene->memory.refuse_number = scene->memory.allocation_count + 1;
        else
            stage_noise(scene, 2, 100000);
        const char *reason = lacks_memory ? "no memory" : "max_backlog_bytes";
        assert_ends_early(scene, &to, lacks_memory ? BELL_ERROR_MEMORY : BELL_ERROR_LIMIT, reason, reason);
    }
}

static void a_start_that_fails_says_why_and_changes_nothing(void **state) {
    const test_path path = path_join(*state, "game.bellcap");
    stage *scene = stage_open();
    bell_engine *engine = scene->engine;
    assert_result(bell_capture_start(NULL, path.text, NULL), BELL_ERROR_ARGUMENT);
    assert_result(bell_capture_start(engine, NULL, NULL), BELL_ERROR_ARGUMENT);
    assert_result(bell_capture_stop(engine), BELL_ERROR_STATE);
    assert_result(bell_capture_start(engine, path_join(*state, "no/folder").text, NULL), BELL_ERROR_IO);
    assert_contains(bell_last_error(engine)->message, "no/folder: cannot create the file");
    bell_result result = BELL_ERROR_MEMORY;
    for (size_t number = 1; result == BELL_ERROR_MEMORY; number++) {
        assert_int_equal(folder_entry_count(*state), 0);
        scene->memory.refuse_number = scene->memory.allocation_count + number;
        result = bell_capture_start(engine, path.text, NULL);
    }
    assert_ok(result);
    assert_result(bell_capture_start(engine, path.text, NULL), BELL_ERROR_STATE);
    stage_close(scene);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_full_disk_ends_only_the_capture),
        cmocka_unit_test(a_capture_ends_at_its_size_limit),
        cmocka_unit_test(a_stalled_disk_holds_up_neither_thread),
        stage_test(an_offline_engine_waits_for_the_writer),
        cmocka_unit_test(a_clip_over_the_backlog_or_a_refused_allocation_ends_only_the_capture),
        temp_folder_test(a_start_that_fails_says_why_and_changes_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
