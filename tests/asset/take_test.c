// Takes: finding them by name, cleaning them, and what plays while they load.
#include "support/cue_rig.h"
#include "support/mocks/mock_files.h"
#include "support/temp_folder.h"

#include <stdio.h>

static cue_log events;

static void note(const char *cue, const char *path, const bell_error *near_miss, void *user) {
    char *text = user;
    snprintf(text + strlen(text), 64, "%s%s%s ", path, near_miss ? "~" : "=", cue);
    if (near_miss)
        assert_contains(near_miss->message, path);
}

static bell_take_options listing(const char *const *files, uint32_t count) {
    bell_take_options options = bell_take_defaults();
    options.files = files;
    options.file_count = count;
    return options;
}

// Plays the cue by itself, and gives its first sample.
static float first_sample(stage *scene, const char *name) {
    const bell_voice voice = cue_play(scene, name, NULL);
    const float sample = stage_at(scene, stage_run(scene, 128), LEFT);
    assert_ok(bell_voice_stop(scene->engine, voice, 0));
    return sample;
}

static void takes_are_known_by_name_and_near_misses_are_reported(void **state) {
    stage *scene = *state;
    const char *const cues[] = {"hit", "hit_9", "Explosion", "né"};
    const char *const files[] = {
        "hit.ogg", "Hit_2.MP3",      "a\\HIT_03.wav", "hit_9.flac",   "hit2.mp3",      "hit (3).wav",
        "hti.ogg", "hit_b.ogg",      "hit.m4a",       "hit.ogg.meta", "._hit.ogg",     "music.ogg",
        "hit",     "explsoin_1.wav", "né_1.aiff",     "_.wav",        "explosion.opus"};
    const bell_take_options options = listing(files, sizeof files / sizeof *files);
    char text[1024] = "";
    assert_ok(bell_takes_find(scene->engine, &options, cues, 4, note, text));
    assert_string_equal(text,
                        "Hit_2.MP3=hit a\\HIT_03.wav=hit explosion.opus=Explosion explsoin_1.wav~Explosion "
                        "hit (3).wav~hit hit.m4a~hit hit.ogg=hit hit2.mp3~hit hit_9.flac=hit_9 "
                        "hit_b.ogg~hit hti.ogg~hit né_1.aiff=né ");
    assert_result(bell_takes_find(scene->engine, NULL, cues, 4, note, text), BELL_ERROR_ARGUMENT);
}

static void write_constant(const char *folder, const char *name, float level) {
    const mock_file file = {.frame_count = 1000, .channel_count = 1, .level = level};
    size_t byte_count;
    void *bytes = mock_bytes(&file, &byte_count);
    file_write(path_join(folder, name).text, bytes, byte_count);
    free(bytes);
}

static void a_folder_gives_takes_that_never_repeat_and_a_broken_one_is_skipped(void **state) {
    const char *folder = *state;
    write_constant(folder, "hit.wav", 0.125f);
    write_constant(folder, "Hit_2.WAV", 0.25f);
    write_constant(folder, "hit_3.wav", 0.375f);
    write_constant(folder, "hit4.wav", 0.5f);
    file_write(path_join(folder, "hit_5.wav").text, "nonsense", 8);
    stage *scene = stage_open();
    cue_log_start(&events, scene);
    assert_ok(bell_cue_declare(scene->engine, "hit", NULL));
    assert_int_equal(cue_drop(scene, "hit", NULL), BELL_DROP_NO_SOUND);
    bell_take_options options = bell_take_defaults();
    options.folder = folder;
    options.background = false;
    assert_ok(bell_takes_load(scene->engine, &options));
    assert_int_equal(events.count, 3);
    assert_contains(events.entries[1].error, "hit4.wav: it is not a take of cue \"hit\"");
    assert_contains(events.entries[2].error, "hit_5.wav");
    int counts[4] = {0}, last = 0;
    for (int i = 0; i < 300; i++) {
        events.count = 0;
        const int take = (int)(first_sample(scene, "hit") * 8);
        assert_true(take >= 1 && take <= 3 && take != last);
        counts[last = take]++;
    }
    for (int take = 1; take <= 3; take++)
        assert_between(counts[take], 80, 120);

    assert_ok(bell_cue_declare_file(scene->engine, "hit", path_join(folder, "hit4.wav").text, NULL));
    assert_result(bell_cue_declare_file(scene->engine, "hit", path_join(folder, "none.wav").text, NULL),
                  BELL_ERROR_NOT_FOUND);
    assert_true(first_sample(scene, "hit") == 0.5f);
    assert_int_equal(stage_status(scene).clip_count, 1);
    const test_path missing = path_join(folder, "missing");
    options.folder = missing.text;
    assert_result(bell_takes_load(scene->engine, &options), BELL_ERROR_NOT_FOUND);
    stage_close(scene);
}

static bool has_loaded(stage *scene, const char *name) {
    stage_update(scene);
    return !cue_info(scene, name).loading_take_count;
}

static void the_recipe_stands_in_while_takes_load(void **state) {
    (void)state;
    mock_stage *mock = mock_open(stage_defaults());
    mock_file *good = mock_add(mock, "sfx/hit.wav", 1000, 0.5f);
    good->is_stalled = true;
    const bell_layer layer = bell_bleep(BELL_WAVE_SINE, 440, 440, 0.2f, 0.1f);
    assert_ok(bell_cue_declare_layer(mock->engine, "hit", &layer));
    const char *const files[] = {"hit.wav", "hit_2.wav"};
    bell_take_options options = listing(NULL, 0);
    options.folder = "sfx";
    assert_result(bell_takes_load(mock->engine, &options), BELL_ERROR_UNSUPPORTED);
    options = listing(files, 2);
    options.folder = "sfx/";
    options.clean = true;
    assert_ok(bell_takes_load(mock->engine, &options));
    assert_true(first_sample(mock->scene, "hit") == 0);
    assert_between(stage_peak(mock->scene, LEFT, 0, 128), 0.18, 0.2);

    good->is_stalled = false;
    AWAIT(has_loaded(mock->scene, "hit"));
    const bell_cue_info info = cue_info(mock->scene, "hit");
    assert_true(info.ready_take_count == 1 && info.failed_take_count == 1);
    // The last 480 of its 1000 frames fade, and so have a third of the power.
    for (int i = 0; i < 3; i++)
        assert_near(first_sample(mock->scene, "hit"), 0.16 / sqrt(0.52 + 0.48 / 3), 1e-4);
    mock_close(mock);
}

static void without_a_recipe_a_loop_waits_and_a_failure_is_explained(void **state) {
    (void)state;
    mock_stage *mock = mock_open(stage_defaults());
    mock_file *wind = mock_add(mock, "wind.wav", 1000, 0.5f);
    wind->is_stalled = true;
    assert_ok(bell_cue_declare(mock->engine, "wind", NULL));
    assert_ok(bell_cue_declare(mock->engine, "rain", NULL));
    const bell_take_options options = listing((const char *const[]){"wind.wav", "rain.wav"}, 2);
    assert_ok(bell_takes_load(mock->engine, &options));
    cue_loop(mock->scene, "wind", NULL);
    cue_loop(mock->scene, "rain", NULL);
    assert_ok(bell_update(mock->engine, 10));
    assert_int_equal(cue_explain(mock->scene, "wind").reason, BELL_SILENCE_LOADING);
    wind->is_stalled = false;
    AWAIT(has_loaded(mock->scene, "wind") && has_loaded(mock->scene, "rain"));
    assert_true(stage_settle(mock->scene) == 0.5f);
    for (int i = 0; i < 2; i++) {
        const bell_explanation explanation = cue_explain(mock->scene, "rain");
        assert_int_equal(explanation.reason, BELL_SILENCE_FAILED);
        assert_contains(explanation.text, "rain.wav");
        assert_int_equal(cue_drop(mock->scene, "rain", NULL), BELL_DROP_NO_SOUND);
    }
    mock_close(mock);
}

static void cleaning_mixes_trims_fades_and_levels(void **state) {
    (void)state;
    static float left[RATE], right[RATE];
    const bell_clip_draft whole = {sizeof whole, RATE, 2, 0, RATE, 0, {left, right}};
    for (int i = 0; i < RATE; i++) {
        left[i] = i >= 1000 && i < 10000 ? (i % 2 ? 0.03f : -0.03f) : 0.0001f;
        right[i] = left[i] / 3;
    }
    bell_clip_draft draft = whole;
    bell_take_clean(&draft, NULL);
    assert_true(draft.channel_count == 1 && draft.first_frame == 1000 - 96 && draft.frame_count == 9096);
    const double level = 0.16 / sqrt((9000 - 480 + 160) / 9096.0);
    assert_near(left[1001], level, 1e-4);
    assert_near(left[9999 - 240], level / 2, 1e-4);
    assert_true(left[9999] == 0);

    // A lone click would need a peak far past full scale to reach the usual loudness.
    memset(left, 0, sizeof left);
    memset(right, 0, sizeof right);
    draft = whole;
    bell_take_clean(&draft, NULL);
    assert_true(draft.frame_count == RATE && left[0] == 0);
    left[500] = 0.01f;
    draft = whole;
    bell_take_clean(&draft, NULL);
    assert_true(draft.frame_count == 97 && left[500] == 0.95f);
}

static void cleaning_mixes_by_speaker(void **state) {
    (void)state;
    // The fourth channel is the LFE in 3.1, and the back centre in 4.0. Each channel sounds in its own frame.
    for (int has_lfe = 0; has_lfe < 2; has_lfe++) {
        float in[4][12] = {{1, [11] = 1}, {[1] = 1}, {[2] = 1}, {[3] = 1}};
        bell_clip_draft draft = {
            sizeof draft, RATE, 4, 0, 12, has_lfe ? 0xF : 0x107, {in[0], in[1], in[2], in[3]}};
        bell_take_clean(&draft, NULL);
        const double expected[] = {sqrt(0.5), sqrt(0.5), 1, has_lfe ? 0 : sqrt(0.5)};
        for (int i = 0; i < 4; i++)
            assert_near(in[0][i] / in[0][2], expected[i], 1e-6);
    }
}

static void running_out_of_memory_while_loading_takes_leaks_nothing(void **state) {
    (void)state;
    bool has_refused = true;
    for (size_t number = 1; has_refused; number++) {
        mock_stage *mock = mock_open(stage_defaults());
        mock_add(mock, "hit.wav", 100, 0.5f);
        cue_log_start(&events, mock->scene);
        assert_ok(bell_cue_declare(mock->engine, "hit", NULL));
        bell_take_options options = listing((const char *const[]){"hit.wav"}, 1);
        options.background = false;
        counting_allocator *memory = &mock->scene->memory;
        memory->refuse_number = memory->allocation_count + number;
        const bool has_failed = bell_takes_load(mock->engine, &options) != BELL_OK || events.count;
        assert_int_equal(cue_info(mock->scene, "hit").ready_take_count, !has_failed);
        has_refused = memory->refuse_number <= memory->allocation_count;
        mock_close(mock);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        stage_test(takes_are_known_by_name_and_near_misses_are_reported),
        temp_folder_test(a_folder_gives_takes_that_never_repeat_and_a_broken_one_is_skipped),
        cmocka_unit_test(the_recipe_stands_in_while_takes_load),
        cmocka_unit_test(without_a_recipe_a_loop_waits_and_a_failure_is_explained),
        cmocka_unit_test(cleaning_mixes_trims_fades_and_levels),
        cmocka_unit_test(cleaning_mixes_by_speaker),
        cmocka_unit_test(running_out_of_memory_while_loading_takes_leaks_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
