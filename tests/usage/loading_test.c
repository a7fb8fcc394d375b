// A game's use of clips: loading once, retrying, bytes from an archive, and letting a level's sounds go.
#include "support/mocks/mock_files.h"

static void a_clip_tells_its_name_length_channels_and_rate(void **state) {
    mock_stage *mock = *state;
    mock_add(mock, "door.wav", RATE / 2, 0.5f)->channel_count = 2;
    bell_clip door;
    assert_ok(bell_clip_load(mock->engine, "door.wav", NULL, &door));
    const bell_clip_info info = stage_clip(mock->scene, door);
    assert_string_equal(info.name, "door.wav");
    assert_int_equal(info.channel_count, 2);
    assert_int_equal(info.sample_rate, RATE);
    assert_near((double)info.frame_count / info.sample_rate, 0.5, 0);
}

static void a_path_is_read_once_and_always_gives_the_same_clip(void **state) {
    mock_stage *mock = *state;
    const mock_file *file = mock_add(mock, "door.wav", RATE, 0.5f);
    bell_clip first, second;
    assert_ok(bell_clip_load(mock->engine, "door.wav", NULL, &first));
    assert_ok(bell_clip_load(mock->engine, "door.wav", NULL, &second));
    assert_int_equal(first.id, second.id);
    assert_int_equal(file->open_count, 1);
}

static void a_trigger_that_races_the_loading_screen_shares_its_load(void **state) {
    mock_stage *mock = *state;
    mock_file *file = mock_add(mock, "door.wav", RATE, 0.5f);
    file->is_stalled = true;
    bell_clip_options options = bell_clip_defaults();
    options.background = true;
    bell_clip preloaded, triggered;
    assert_ok(bell_clip_load(mock->engine, "door.wav", &options, &preloaded));
    assert_ok(bell_clip_load(mock->engine, "door.wav", &options, &triggered));
    assert_int_equal(preloaded.id, triggered.id);
    assert_int_equal(stage_clip(mock->scene, triggered).state, BELL_CLIP_LOADING);

    file->is_stalled = false;
    assert_ok(bell_clips_wait(mock->engine, &triggered, 1));
    assert_near(stage_hear(mock->scene, triggered), 0.5, 0);
    assert_int_equal(file->open_count, 1);
}

static void a_batch_loads_side_by_side_and_reads_a_repeated_path_once(void **state) {
    mock_stage *mock = *state;
    mock_file *slow = mock_add(mock, "slow.wav", RATE, 0.25f);
    const mock_file *quick = mock_add(mock, "quick.wav", RATE, 0.5f);
    slow->is_stalled = true;
    const char *const paths[] = {"slow.wav", "quick.wav", "quick.wav"};
    bell_clip clips[3];
    bell_clip_options options = bell_clip_defaults();
    options.background = true;
    assert_ok(bell_clips_load(mock->engine, paths, 3, &options, clips));
    assert_ok(bell_clips_wait(mock->engine, &clips[1], 1));
    assert_int_equal(stage_clip(mock->scene, clips[0]).state, BELL_CLIP_LOADING);

    slow->is_stalled = false;
    assert_ok(bell_clips_wait(mock->engine, clips, 3));
    assert_int_equal(clips[1].id, clips[2].id);
    assert_int_equal(quick->open_count, 1);
    assert_near(stage_hear(mock->scene, clips[0]), 0.25, 0);
}

static void a_load_that_failed_names_its_file_and_can_be_tried_again(void **state) {
    mock_stage *mock = *state;
    mock_file *file = mock_add(mock, "door.wav", RATE, 0.5f);
    file->is_missing = true;
    bell_clip door;
    assert_result(bell_clip_load(mock->engine, "door.wav", NULL, &door), BELL_ERROR_NOT_FOUND);
    assert_contains(bell_last_error(mock->engine)->message, "door.wav");

    bell_clip_options options = bell_clip_defaults();
    options.background = true;
    assert_ok(bell_clip_load(mock->engine, "door.wav", &options, &door));
    assert_result(bell_clips_wait(mock->engine, &door, 1), BELL_ERROR_NOT_FOUND);

    file->is_missing = false;
    assert_ok(bell_clip_load(mock->engine, "door.wav", NULL, &door));
    assert_near(stage_hear(mock->scene, door), 0.5, 0);
}

static void bytes_from_an_archive_go_by_a_name_and_stay_the_games_own(void **state) {
    mock_stage *mock = *state;
    const mock_file *file = mock_add(mock, "packed", RATE, 0.5f);
    size_t byte_count;
    void *bytes = mock_bytes(file, &byte_count), *original = mock_bytes(file, &byte_count);
    bell_clip_options options = bell_clip_defaults();
    options.name = "sounds/door.wav";
    bell_clip door, found;
    assert_ok(bell_clip_load_bytes(mock->engine, bytes, byte_count, &options, &door));
    assert_memory_equal(bytes, original, byte_count);
    free(bytes);
    free(original);

    assert_ok(bell_clip_find(mock->engine, "sounds/door.wav", &found));
    assert_int_equal(found.id, door.id);
    assert_near(stage_hear(mock->scene, found), 0.5, 0);
}

static void a_clip_takes_four_bytes_a_sample_however_many_voices_play_it(void **state) {
    mock_stage *mock = *state;
    mock_add(mock, "rain.wav", RATE, 1.0f / 64)->channel_count = 2;
    const bell_clip rain = mock_load(mock, "rain.wav", bell_clip_defaults());
    for (int i = 0; i < 32; i++)
        stage_play(mock->scene, rain, NULL);
    assert_near(stage_settled(mock->scene, RIGHT), 0.5, 0);
    assert_between(stage_status(mock->scene).clip_bytes, 8 * RATE, 8 * RATE + 1024);
}

static void a_released_clip_keeps_its_memory_until_its_last_voice_ends(void **state) {
    mock_stage *mock = *state;
    const mock_file *file = mock_add(mock, "door.wav", RATE / 4, 0.5f);
    const bell_clip door = mock_load(mock, "door.wav", bell_clip_defaults());
    stage_play(mock->scene, door, NULL);
    assert_ok(bell_clip_release(mock->engine, door));
    assert_near(stage_settled(mock->scene, LEFT), 0.5, 0);
    assert_at_least(stage_status(mock->scene).clip_bytes, RATE);

    stage_run(mock->scene, RATE / 2);
    assert_int_equal(stage_status(mock->scene).clip_bytes, 0);
    mock_load(mock, "door.wav", bell_clip_defaults());
    assert_int_equal(file->open_count, 2);
}

static void a_level_lets_all_its_clips_go_without_having_kept_their_handles(void **state) {
    mock_stage *mock = *state;
    const char *const paths[] = {"a.wav", "b.wav", "c.wav", "d.wav"};
    for (size_t i = 0; i < 4; i++) {
        mock_add(mock, paths[i], RATE, 0.5f);
        mock_load(mock, paths[i], bell_clip_defaults());
    }
    bell_clip clips[4] = {0};
    assert_ok(bell_clip_find(mock->engine, "a.wav", &clips[0]));
    assert_ok(bell_clip_release(mock->engine, clips[0]));
    assert_int_equal(bell_list_clips(mock->engine, NULL, 0), 3);
    assert_int_equal(bell_list_clips(mock->engine, clips, 2), 3);
    assert_int_equal(clips[2].id, 0);

    const size_t count = bell_list_clips(mock->engine, clips, 4);
    for (size_t i = 0; i < count; i++)
        assert_ok(bell_clip_release(mock->engine, clips[i]));
    stage_run(mock->scene, 2 * TICK);
    assert_int_equal(stage_status(mock->scene).clip_count, 0);
    assert_int_equal(stage_status(mock->scene).clip_bytes, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        mock_test(a_clip_tells_its_name_length_channels_and_rate),
        mock_test(a_path_is_read_once_and_always_gives_the_same_clip),
        mock_test(a_trigger_that_races_the_loading_screen_shares_its_load),
        mock_test(a_batch_loads_side_by_side_and_reads_a_repeated_path_once),
        mock_test(a_load_that_failed_names_its_file_and_can_be_tried_again),
        mock_test(bytes_from_an_archive_go_by_a_name_and_stay_the_games_own),
        mock_test(a_clip_takes_four_bytes_a_sample_however_many_voices_play_it),
        mock_test(a_released_clip_keeps_its_memory_until_its_last_voice_ends),
        mock_test(a_level_lets_all_its_clips_go_without_having_kept_their_handles),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
