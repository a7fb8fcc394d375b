// Clips' names, holds, facts and budgets, with blocking loads.
#include "support/mocks/mock_files.h"

#define FILES TEST_DATA "/audio-files/"

static void info_and_samples_are_those_of_the_decoder(void **state) {
    skip_without(FLAC);
    skip_without(VORBIS);
    stage *scene = *state;
    const char *const paths[] = {FILES "wav/cue_markers.wav", FILES "flac/loop_tags.flac",
                                 FILES "damaged/truncated.wav", FILES "vorbis/layout_5_1.ogg"};
    uint32_t loop_count = 0, marker_count = 0, warning_count = 0;
    for (int i = 0; i < 8; i++) {
        const char *path = paths[i / 2];
        bell_decoder *decoder;
        bell_decoder_info facts = {.size = sizeof facts};
        assert_ok(bell_decoder_open(path, NULL, &decoder, NULL));
        assert_ok(bell_decoder_get_info(decoder, &facts, NULL));
        bell_clip clip;
        assert_ok(bell_clip_load(scene->engine, path,
                                 &CLIP_OPTIONS(.stream = i % 2, .storage = BELL_STORAGE_FLOAT), &clip));
        const bell_clip_info info = stage_clip(scene, clip);
        assert_int_equal(info.state, BELL_CLIP_READY);
        assert_int_equal(info.kind, i % 2 ? BELL_CLIP_STREAMED : BELL_CLIP_IN_MEMORY);
        assert_string_equal(info.name, path);
        assert_string_equal(info.format, facts.format);
        assert_string_equal(info.warning, facts.warning);
        assert_int_equal(info.sample_rate, facts.sample_rate);
        assert_int_equal(info.channel_count, facts.channel_count);
        assert_int_equal(info.frame_count, facts.frame_count);
        assert_int_equal(info.loop_count, facts.loop_count);
        assert_int_equal(info.marker_count, facts.marker_count);
        assert_memory_equal(info.loops, facts.loops, sizeof(bell_loop) * facts.loop_count);
        assert_memory_equal(info.markers, facts.markers, sizeof(bell_marker) * facts.marker_count);
        assert_int_equal(info.byte_count,
                         i % 2 ? 0 : sizeof(float) * facts.frame_count * facts.channel_count);
        loop_count += info.loop_count;
        marker_count += info.marker_count;
        warning_count += *info.warning != 0;

        float expected[100 * BELL_MAX_CHANNELS], samples[100 * BELL_MAX_CHANNELS];
        uint32_t frames_read;
        assert_ok(bell_decoder_seek(decoder, 500, NULL));
        assert_ok(bell_decoder_read(decoder, expected, 100, &frames_read, NULL));
        assert_result(bell_clip_read(scene->engine, clip, 500, 100, samples),
                      i % 2 ? BELL_ERROR_STATE : BELL_OK);
        if (i % 2 == 0) {
            assert_memory_equal(samples, expected, sizeof(float) * 100 * facts.channel_count);
            assert_result(bell_clip_read(scene->engine, clip, info.frame_count - 99, 100, samples),
                          BELL_ERROR_ARGUMENT);
        }
        bell_decoder_close(decoder);
    }
    assert_true(loop_count && marker_count && warning_count);
}

static void two_loaders_of_one_path_share_a_handle_until_both_release_it(void **state) {
    mock_stage *mock = *state;
    const mock_file *file = mock_add(mock, "hit.wav", 1000, 0.5f);
    const bell_clip first = mock_load(mock, "hit.wav", bell_clip_defaults());
    const bell_clip second = mock_load(mock, "hit.wav", bell_clip_defaults());
    assert_int_equal(first.id, second.id);
    assert_int_equal(file->open_count, 1);
    assert_ok(bell_clip_hold(mock->engine, first));
    for (uint32_t holds = 3; holds; holds--) {
        assert_int_equal(stage_clip(mock->scene, first).hold_count, holds);
        assert_int_equal(stage_status(mock->scene).clip_bytes, 4000);
        assert_ok(bell_clip_release(mock->engine, first));
    }
    assert_result(bell_clip_release(mock->engine, first), BELL_ERROR_STALE);
    assert_result(bell_clip_find(mock->engine, "hit.wav", &(bell_clip){0}), BELL_ERROR_NOT_FOUND);
    assert_int_equal(stage_status(mock->scene).clip_bytes, 0);
}

static void equal_content_under_two_names_is_decoded_and_paid_for_once(void **state) {
    mock_stage *mock = *state;
    const mock_file *file = mock_add(mock, "hit.wav", 1000, 0.5f);
    const bell_clip a = mock_load(mock, "hit.wav", CLIP_OPTIONS(.name = "a"));
    const bell_clip b = mock_load(mock, "hit.wav", CLIP_OPTIONS(.name = "b"));
    assert_int_not_equal(a.id, b.id);
    assert_int_equal(file->open_count, 1);
    assert_ok(bell_clip_release(mock->engine, a));
    assert_near(stage_hear(mock->scene, b), 0.5, 0);

    size_t byte_count;
    char *bytes = mock_bytes(file, &byte_count);
    bell_clip clips[3];
    assert_ok(bell_clip_load_bytes(mock->engine, bytes, byte_count, NULL, &clips[0]));
    assert_ok(bell_clip_load_bytes(mock->engine, bytes, byte_count, NULL, &clips[1]));
    assert_ok(bell_clip_load_bytes(mock->engine, bytes, byte_count, &CLIP_OPTIONS(.name = "c"), &clips[2]));
    assert_int_equal(clips[0].id, clips[1].id);
    assert_int_equal(stage_status(mock->scene).clip_bytes, 2 * 4000);
    // A change to any one bit of the last hundred bytes is other content.
    for (size_t i = byte_count - 100; i < byte_count; i++) {
        bytes[i] ^= 1 << i % 6;
        assert_ok(bell_clip_load_bytes(mock->engine, bytes, byte_count, NULL, &clips[1]));
        bytes[i] ^= 1 << i % 6;
    }
    assert_int_equal(stage_status(mock->scene).clip_bytes, 102 * 4000);
    free(bytes);
}

static void a_path_that_is_loaded_and_also_streamed_is_two_clips(void **state) {
    mock_stage *mock = *state;
    mock_add(mock, "theme", 1000, 0.5f);
    const bell_clip loaded = mock_load(mock, "theme", bell_clip_defaults());
    const bell_clip streamed = mock_load(mock, "theme", CLIP_OPTIONS(.stream = true));
    assert_int_equal(stage_clip(mock->scene, loaded).kind, BELL_CLIP_IN_MEMORY);
    assert_int_equal(stage_clip(mock->scene, streamed).kind, BELL_CLIP_STREAMED);
    assert_int_equal(mock_load(mock, "theme", CLIP_OPTIONS(.stream = true)).id, streamed.id);
    assert_int_equal(mock_load(mock, "theme", bell_clip_defaults()).id, loaded.id);
}

static void an_unknown_name_is_answered_with_the_nearest(void **state) {
    mock_stage *mock = *state;
    mock_add(mock, "a.wav", 10, 0.5f);
    const bell_clip door = mock_load(mock, "a.wav", CLIP_OPTIONS(.name = "door_open"));
    mock_load(mock, "a.wav", CLIP_OPTIONS(.name = "jump"));
    bell_clip found;
    assert_ok(bell_clip_find(mock->engine, "door_open", &found));
    assert_int_equal(found.id, door.id);
    assert_result(bell_clip_find(mock->engine, "dor_open", &found), BELL_ERROR_NOT_FOUND);
    assert_contains(bell_last_error(mock->engine)->message, "\"dor_open\"; the nearest is \"door_open\"");
    assert_int_equal(found.id, 0);
}

static void new_content_replaces_a_name_while_the_old_voice_plays_out(void **state) {
    mock_stage *mock = *state;
    mock_add(mock, "old", 4 * TICK, 0.25f);
    mock_add(mock, "new", 8 * TICK, 0.5f);
    const bell_clip clip = mock_load(mock, "old", CLIP_OPTIONS(.name = "hit"));
    stage_play(mock->scene, clip, NULL);
    stage_run(mock->scene, TICK);
    assert_int_equal(mock_load(mock, "new", CLIP_OPTIONS(.name = "hit")).id, clip.id);
    stage_play(mock->scene, clip, NULL);
    stage_run(mock->scene, 6 * TICK);
    assert_near(stage_at(mock->scene, 4 * TICK - 1, LEFT), 0.75, 0);
    assert_near(stage_at(mock->scene, 4 * TICK, LEFT), 0.5, 0);
    assert_int_equal(stage_status(mock->scene).clip_bytes, sizeof(float) * 8 * TICK);
    assert_int_equal(stage_status(mock->scene).clip_count, 1);
}

static void a_failed_load_names_its_file_and_changes_nothing(void **state) {
    mock_stage *mock = *state;
    mock_add(mock, "old", 1000, 0.25f);
    mock_file *file = mock_add(mock, "new", RATE, 0.5f);
    file->first_bad = RATE - 1;
    const bell_clip clip = mock_load(mock, "old", CLIP_OPTIONS(.name = "hit"));
    bell_clip failed = clip;
    assert_result(bell_clip_load(mock->engine, "new", &CLIP_OPTIONS(.name = "hit"), &failed), BELL_ERROR_IO);
    assert_contains(bell_last_error(mock->engine)->message, "new: cannot read");
    assert_int_equal(failed.id, 0);
    assert_int_equal(stage_clip(mock->scene, clip).hold_count, 1);
    assert_int_equal(stage_status(mock->scene).clip_bytes, 4000);
    assert_near(stage_hear(mock->scene, clip), 0.25, 0);
    file->first_bad = 0;
    assert_near(stage_hear(mock->scene, mock_load(mock, "new", CLIP_OPTIONS(.name = "hit"))), 0.5, 0);
}

static void a_reload_takes_in_a_changed_file_and_keeps_the_old_one_if_it_is_gone(void **state) {
    mock_stage *mock = *state;
    mock_file *file = mock_add(mock, "hit", 1000, 0.25f);
    const bell_clip clip = mock_load(mock, "hit", bell_clip_defaults());
    file->level = 0.5f;
    assert_ok(bell_clip_reload(mock->engine, clip, false));
    file->is_missing = true;
    assert_result(bell_clip_reload(mock->engine, clip, false), BELL_ERROR_NOT_FOUND);
    assert_near(stage_hear(mock->scene, clip), 0.5, 0);
    assert_int_equal(stage_clip(mock->scene, clip).hold_count, 1);
    assert_int_equal(mock_load(mock, "hit", bell_clip_defaults()).id, clip.id);
    assert_result(bell_clip_reload(mock->engine, stage_constant(mock->scene, 1, 1), false), BELL_ERROR_STATE);
}

static void budgets_refuse_by_name_and_admit_again_after_a_release(void **state) {
    (void)state;
    bell_engine_options options = stage_defaults();
    options.max_clip_bytes = 8000;
    options.max_clips = 2;
    mock_stage *mock = mock_open(options);
    mock_add(mock, "small", 1000, 0.5f);
    mock_add(mock, "twin", 1000, 0.5f);
    mock_add(mock, "over", 1001, 0.5f);
    const mock_file *huge = mock_add(mock, "huge", 1000000000, 0.5f);
    const bell_clip small = mock_load(mock, "small", bell_clip_defaults());
    bell_clip clip;
    assert_result(bell_clip_load(mock->engine, "over", NULL, &clip), BELL_ERROR_LIMIT);
    assert_contains(bell_last_error(mock->engine)->message,
                    "over: its samples would take 4004 bytes, but max_clip_bytes is 8000 and has 4000 left");
    const size_t live_bytes = mock->scene->memory.live_bytes;
    mock->scene->memory.peak_bytes = live_bytes;
    assert_result(bell_clip_load(mock->engine, "huge", NULL, &clip), BELL_ERROR_LIMIT);
    assert_at_most(mock->scene->memory.peak_bytes - live_bytes, 200000);
    assert_at_most(huge->read_count, 3);
    mock_load(mock, "twin", bell_clip_defaults());
    assert_result(bell_clip_load(mock->engine, "over", NULL, &clip), BELL_ERROR_LIMIT);
    assert_contains(bell_last_error(mock->engine)->message, "max_clips is 2");
    assert_ok(bell_clip_release(mock->engine, small));
    mock_load(mock, "small", bell_clip_defaults());
    mock_close(mock);
}

static void a_clip_takes_at_most_five_percent_more_than_its_samples(void **state) {
    mock_stage *mock = *state;
    enum {
        FRAMES = RATE / 10,
        COUNT = 10
    };
    static const char names[COUNT][2] = {"a", "b", "c", "d", "e", "f", "g", "h", "i", "j"};
    const size_t before = mock->scene->memory.live_bytes;
    for (int i = 0; i < COUNT; i++)
        mock_load(mock, mock_add(mock, names[i], FRAMES, 0.5f)->path, bell_clip_defaults());
    assert_at_most(mock->scene->memory.live_bytes - before, 1.05 * sizeof(float) * FRAMES * COUNT);
}

static void keep_part(bell_clip_draft *draft, void *user) {
    const uint32_t *span = user;
    draft->channel_count = 1;
    draft->first_frame = span[0];
    draft->frame_count = span[1];
    draft->channels[0][span[0]] = span[1] == 1 ? NAN : 0.75f;
}

static void an_editor_trims_a_clip_and_its_loop_moves_to_match(void **state) {
    skip_without(FLAC);
    stage *scene = *state;
    const char *path = FILES "flac/loop_tags.flac";
    bell_clip whole, part;
    assert_ok(bell_clip_load(scene->engine, path, NULL, &whole));
    const bell_clip_info before = stage_clip(scene, whole);
    uint32_t span[] = {10, before.loops[0].end_frame - 30};
    const bell_clip_options options = CLIP_OPTIONS(.edit = keep_part, .user = span);
    assert_ok(bell_clip_load(scene->engine, path, &options, &part));
    const bell_clip_info after = stage_clip(scene, part);
    assert_int_equal(after.channel_count, 1);
    assert_int_equal(after.loops[0].start_frame, before.loops[0].start_frame - 10);
    assert_int_equal(after.loops[0].end_frame, span[1]);
    float samples[2], original[BELL_MAX_CHANNELS];
    assert_ok(bell_clip_read(scene->engine, part, 0, 2, samples));
    assert_ok(bell_clip_read(scene->engine, whole, 11, 1, original));
    assert_near(samples[0], 0.75, 0);
    assert_near(samples[1], original[0], 0);
    assert_int_equal(stage_status(scene).clip_bytes, before.byte_count + 64 + sizeof(int16_t) * span[1]);

    assert_ok(bell_clip_release(scene->engine, part));
    const uint32_t bad_counts[] = {1, before.frame_count};
    for (int i = 0; i < 2; i++) {
        span[1] = bad_counts[i];
        assert_result(bell_clip_load(scene->engine, path, &options, &part), BELL_ERROR_ARGUMENT);
        assert_int_equal(stage_status(scene).clip_bytes, before.byte_count);
    }
}

static void senseless_options_are_refused(void **state) {
    mock_stage *mock = *state;
    mock_add(mock, "a", 10, 0.5f);
    bell_clip clip;
    const bell_clip_options refused[] = {CLIP_OPTIONS(.name = ""),
                                         CLIP_OPTIONS(.head_seconds = -2),
                                         CLIP_OPTIONS(.stream = true, .edit = keep_part),
                                         {0}};
    for (size_t i = 0; i < sizeof refused / sizeof *refused; i++)
        assert_result(bell_clip_load(mock->engine, "a", &refused[i], &clip), BELL_ERROR_ARGUMENT);
    assert_result(bell_clip_load(mock->engine, NULL, NULL, &clip), BELL_ERROR_ARGUMENT);
    assert_result(bell_clip_load(mock->engine, "a", NULL, NULL), BELL_ERROR_ARGUMENT);
    assert_result(bell_clip_load(NULL, "a", NULL, &clip), BELL_ERROR_ARGUMENT);
    assert_result(bell_clip_load_bytes(mock->engine, "", 0, NULL, &clip), BELL_ERROR_FORMAT);
    assert_result(bell_clip_load_pcm(mock->engine, &(float){NAN}, 1, 1, RATE, NULL, &clip),
                  BELL_ERROR_ARGUMENT);
    assert_result(
        bell_clip_load_pcm(mock->engine, &(float){0}, 1, 1, RATE, &CLIP_OPTIONS(.stream = true), &clip),
        BELL_ERROR_ARGUMENT);
    assert_int_equal(stage_status(mock->scene).clip_count, 0);
    assert_int_equal(stage_status(mock->scene).clip_bytes, 0);
}

// Every kind of load, with any call allowed to fail.
static void load_and_play_everything(mock_stage *mock, const void *bytes, size_t byte_count) {
    bell_engine *engine = mock->engine;
    bell_clip clips[8];
    uint32_t span[] = {1, 50};
    (void)bell_clip_load(engine, "a", &CLIP_OPTIONS(.name = "x", .edit = keep_part, .user = span), clips);
    (void)bell_clip_load(engine, "a", &CLIP_OPTIONS(.stream = true), &clips[1]);
    (void)bell_clip_load_bytes(engine, bytes, byte_count, &CLIP_OPTIONS(.name = "x", .background = true),
                               clips + 2);
    (void)bell_clips_wait(engine, &clips[2], 1);
    (void)bell_clip_load_pcm(engine, &(float){0}, 1, 1, RATE, &CLIP_OPTIONS(.name = "y"), &clips[3]);
    (void)bell_push_create(engine, NULL, &clips[4]);
    (void)bell_clips_load(engine, (const char *[]){"a", "b"}, 2, NULL, &clips[5]);
    (void)bell_clip_reload(engine, clips[1], false);
    clips[7] = clips[1];
    (void)bell_clip_hold(engine, clips[7]);
    float samples[2 * TICK];
    for (int i = 0; i < 8; i++) {
        (void)bell_play(engine, clips[i], NULL, NULL);
        (void)bell_update(engine, 0);
        (void)bell_clip_release(engine, clips[i]);
        assert_ok(bell_render(engine, samples, TICK));
    }
}

static void no_refused_allocation_leaks_memory_or_budget(void **state) {
    (void)state;
    size_t byte_count;
    void *bytes = mock_bytes(&(mock_file){.frame_count = 100, .channel_count = 2}, &byte_count);
    for (size_t number = 1, allocation_count = 1; number <= allocation_count; number++) {
        mock_stage *mock = mock_open(stage_defaults());
        mock_add(mock, "a", 100, 0.5f);
        mock_add(mock, "b", 100, 0.5f);
        counting_allocator *memory = &mock->scene->memory;
        const size_t before = memory->allocation_count;
        memory->refuse_number = before + number;
        load_and_play_everything(mock, bytes, byte_count);
        allocation_count = memory->allocation_count - before;
        memory->refuse_number = 0;
        assert_ok(bell_bus_stop_voices(mock->engine, bell_master_bus, 0));
        // A load that was abandoned gives its bytes back when its thread has noticed.
        AWAIT((stage_run(mock->scene, TICK), stage_status(mock->scene).clip_bytes == 0));
        assert_int_equal(stage_status(mock->scene).clip_count, 0);
        mock_close(mock);
    }
    free(bytes);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        stage_test(info_and_samples_are_those_of_the_decoder),
        mock_test(two_loaders_of_one_path_share_a_handle_until_both_release_it),
        mock_test(equal_content_under_two_names_is_decoded_and_paid_for_once),
        mock_test(a_path_that_is_loaded_and_also_streamed_is_two_clips),
        mock_test(an_unknown_name_is_answered_with_the_nearest),
        mock_test(new_content_replaces_a_name_while_the_old_voice_plays_out),
        mock_test(a_failed_load_names_its_file_and_changes_nothing),
        mock_test(a_reload_takes_in_a_changed_file_and_keeps_the_old_one_if_it_is_gone),
        cmocka_unit_test(budgets_refuse_by_name_and_admit_again_after_a_release),
        mock_test(a_clip_takes_at_most_five_percent_more_than_its_samples),
        stage_test(an_editor_trims_a_clip_and_its_loop_moves_to_match),
        mock_test(senseless_options_are_refused),
        cmocka_unit_test(no_refused_allocation_leaks_memory_or_budget),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
