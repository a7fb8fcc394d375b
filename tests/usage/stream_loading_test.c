// A game that plays its clips without waiting for them, replaces them by name, and lives within budgets.
#include "support/cue_rig.h"
#include "support/mocks/mock_files.h"

static bell_clip request(mock_stage *disk, const char *path, const char *name) {
    return mock_load(disk, path, CLIP_OPTIONS(.background = true, .name = name));
}

static void a_file_is_decoded_once_however_often_it_is_asked_for(void **state) {
    mock_stage *disk = *state;
    mock_file *file = mock_add(disk, "hit.wav", RATE, 0.5f);
    file->is_stalled = true;
    const bell_clip first = request(disk, "hit.wav", NULL), second = request(disk, "hit.wav", NULL);
    file->is_stalled = false;
    const bell_clip third = mock_load(disk, "hit.wav", bell_clip_defaults());

    assert_true(first.id == second.id && second.id == third.id);
    assert_int_equal(file->open_count, 1);
    assert_near(stage_hear(disk->scene, third), 0.5, 0);
}

static void equal_bytes_under_two_names_are_decoded_and_paid_for_once(void **state) {
    mock_stage *disk = *state;
    size_t byte_count;
    void *bytes = mock_bytes(mock_add(disk, "hit.wav", RATE, 0.5f), &byte_count);
    bell_clip sword, axe;
    assert_ok(bell_clip_load_bytes(disk->engine, bytes, byte_count, &CLIP_OPTIONS(.name = "sword"), &sword));
    assert_ok(bell_clip_load_bytes(disk->engine, bytes, byte_count, &CLIP_OPTIONS(.name = "axe"), &axe));
    free(bytes);

    assert_near(stage_status(disk->scene).clip_bytes, RATE * sizeof(float), 1000);
    assert_ok(bell_clip_release(disk->engine, sword));
    assert_ok(bell_clip_find(disk->engine, "axe", &axe));
    assert_near(stage_hear(disk->scene, axe), 0.5, 0);
}

static void a_play_that_waits_starts_with_the_latest_of_every_control(void **state) {
    mock_stage *disk = *state;
    stage *game = disk->scene;
    mock_file *file = mock_add(disk, "line.wav", RATE, 0);
    file->is_stalled = true;
    const bell_clip line = request(disk, "line.wav", NULL);
    const bell_voice voice = stage_play(game, line, NULL);
    const bell_listener camera = bell_listener_defaults();
    assert_ok(bell_set_listener(game->engine, &camera));
    assert_ok(bell_set_panning(game->engine, BELL_PANNING_EQUAL_POWER));
    stage_run(game, TICK);
    assert_ok(bell_voice_set_gain(game->engine, voice, 0.5f, BELL_SMOOTH));
    assert_ok(bell_voice_set_rate(game->engine, voice, 2, BELL_SMOOTH));
    assert_ok(bell_voice_seek(game->engine, voice, 0.5, BELL_SMOOTH));
    assert_ok(bell_voice_set_position(game->engine, voice, (bell_vec3){-4, 0, 0}));
    assert_ok(bell_voice_set_paused(game->engine, voice, true, BELL_SMOOTH));

    file->is_stalled = false;
    assert_ok(bell_clips_wait(game->engine, &line, 1));
    assert_near(stage_settle(game), 0, 0);
    assert_ok(bell_voice_set_paused(game->engine, voice, false, 0));
    assert_near(stage_at(game, stage_run(game, TICK) + 100, LEFT), STAIR(RATE * 0.5 + 200) * 0.5 / 4, 2e-7);
}

static void a_load_that_ends_late_neither_revives_a_stopped_play_nor_beats_a_newer_load(void **state) {
    mock_stage *disk = *state;
    stage *game = disk->scene;
    mock_file *slow = mock_add(disk, "old.wav", RATE, 0.25f);
    mock_add(disk, "new.wav", RATE, 0.5f);
    slow->is_stalled = true;
    const bell_clip greeting = request(disk, "old.wav", "greeting");
    assert_ok(bell_voice_stop(game->engine, stage_loop(game, greeting), 0));
    stage_loop(game, greeting);
    AWAIT(slow->waiting_count);

    assert_int_equal(mock_load(disk, "new.wav", CLIP_OPTIONS(.name = "greeting")).id, greeting.id);
    slow->is_stalled = false;
    AWAIT(slow->close_count);
    assert_near(stage_settle(game), 0, 0);
    assert_int_equal(game->ended_count, 2);
    assert_near(stage_hear(game, greeting), 0.5, 0);
}

static void a_failure_stays_with_its_clip_until_that_clip_is_tried_again(void **state) {
    mock_stage *disk = *state;
    stage *game = disk->scene;
    mock_file *file = mock_add(disk, "door.wav", RATE, 0.5f);
    mock_add(disk, "key.wav", RATE, 0.25f);
    file->first_bad = 100;
    const bell_clip door = request(disk, "door.wav", NULL);
    assert_result(bell_clips_wait(game->engine, &door, 1), BELL_ERROR_IO);

    file->first_bad = 0;
    mock_load(disk, "key.wav", bell_clip_defaults());
    stage_run(game, TICK);
    assert_contains(stage_clip(game, door).error->message, "door.wav");
    assert_result(bell_play(game->engine, door, NULL, NULL), BELL_ERROR_IO);

    assert_ok(bell_clip_reload(game->engine, door, false));
    assert_null(stage_clip(game, door).error);
    assert_near(stage_hear(game, door), 0.5, 0);
}

static void each_budget_refuses_by_name_and_evicts_nothing(void **state) {
    (void)state;
    bell_engine_options options = stage_defaults();
    options.max_clip_bytes = 1 << 20;
    options.max_clips = 2;
    options.max_waiting_voices = 1;
    mock_stage *disk = mock_open(options);
    mock_add(disk, "step.wav", RATE, 0.5f);
    mock_add(disk, "epic.wav", 10 * RATE, 0.5f);
    mock_add(disk, "slow.wav", RATE, 0.5f)->is_stalled = true;
    const bell_clip step = mock_load(disk, "step.wav", bell_clip_defaults());
    bell_clip refused;

    assert_result(bell_clip_load(disk->engine, "epic.wav", NULL, &refused), BELL_ERROR_LIMIT);
    assert_contains(bell_last_error(disk->engine)->message, "max_clip_bytes");
    const bell_clip slow = request(disk, "slow.wav", NULL);
    assert_result(bell_clip_load(disk->engine, "epic.wav", NULL, &refused), BELL_ERROR_LIMIT);
    assert_contains(bell_last_error(disk->engine)->message, "max_clips");
    stage_play(disk->scene, slow, NULL);
    assert_result(bell_play(disk->engine, slow, NULL, NULL), BELL_ERROR_LIMIT);
    assert_contains(bell_last_error(disk->engine)->message, "max_waiting_voices");
    assert_near(stage_hear(disk->scene, step), 0.5, 0);

    // Closing with a load and a play outstanding tells of neither, and leaks nothing.
    stage_run(disk->scene, TICK);
    assert_int_equal(mock_close(disk), 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        mock_test(a_file_is_decoded_once_however_often_it_is_asked_for),
        mock_test(equal_bytes_under_two_names_are_decoded_and_paid_for_once),
        mock_test(a_play_that_waits_starts_with_the_latest_of_every_control),
        mock_test(a_load_that_ends_late_neither_revives_a_stopped_play_nor_beats_a_newer_load),
        mock_test(a_failure_stays_with_its_clip_until_that_clip_is_tried_again),
        cmocka_unit_test(each_budget_refuses_by_name_and_evicts_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
