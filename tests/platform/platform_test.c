// What a game needs of the system, through the public API alone: vector kernels, UTF-8 paths and threads.
#include "sounds.h"

#include "capture/session.h"

enum {
    SHORT_FRAMES = 600,
    /// More than a stream's buffer holds, so that its windows are filled more than once.
    LONG_FRAMES = 150000,
};

static void assert_plays(stage *scene, bell_clip clip, uint32_t seed, uint32_t frame_count) {
    stage_play(scene, clip, NULL);
    assert_heard(scene, stage_run(scene, (frame_count / TICK + 1) * TICK), seed, frame_count);
}

static void assert_loads(const char *path, uint32_t seed) {
    stage *scene = stage_open();
    bell_clip clip;
    if (bell_clip_load(scene->engine, path, NULL, &clip) != BELL_OK)
        fail_msg("%s", bell_last_error(scene->engine)->message);
    assert_plays(scene, clip, seed, SHORT_FRAMES);
    stage_close(scene);
}

// Without this, the tests that go through every instruction set could pass on plain C alone.
static void a_64_bit_processor_mixes_with_its_vectors(void **state) {
    const bell_isa isa = stage_status(*state).isa;
#if defined(__aarch64__)
    assert_string_equal(bell_isa_name(isa), "neon");
#elif defined(__x86_64__)
    assert_in_range(isa, BELL_ISA_SSE2, BELL_ISA_AVX512);
#else
    assert_string_equal(bell_isa_name(isa), "scalar");
#endif
    print_message("The best instruction set is %s.\n", bell_isa_name(isa));
}

static void the_stored_capture_replays_on_every_instruction_set(void **state) {
    const file_content file = file_read(TEST_DATA "/capture/version-1.bellcap");
    const test_path path = path_join(*state, FOREIGN ".bellcap");
    file_write(path.text, file.bytes, file.byte_count);
    free(file.bytes);
    for (bell_isa isa = BELL_ISA_SCALAR; bell_isa_name(isa); isa++) {
        if (!bell_isa_is_available(isa))
            continue;
        uint64_t frame_count;
        free(replay_whole(path.text, isa, &frame_count));
        assert_int_equal(frame_count, SESSION_FRAMES);
    }
}

static void files_load_in_the_background_and_again_after_a_change(void **state) {
    const test_path folder = foreign_folder(*state);
    // In a code page, the last two would be one name.
    const char *const names[] = {FOREIGN ".wav", "plain.wav", "爆.wav", "発.wav"};
    test_path files[4];
    const char *paths[4];
    for (uint32_t i = 0; i < 4; i++) {
        files[i] = sound_write(folder.text, names[i], i, SHORT_FRAMES);
        paths[i] = files[i].text;
    }
    stage *scene = stage_open();
    bell_clip_options options = bell_clip_defaults();
    options.background = true;
    bell_clip clips[4];
    assert_ok(bell_clips_load(scene->engine, paths, 4, &options, clips));
    assert_ok(bell_clips_wait(scene->engine, clips, 4));
    for (uint32_t i = 0; i < 4; i++)
        assert_plays(scene, clips[i], i, SHORT_FRAMES);

    sound_write(folder.text, names[0], 9, SHORT_FRAMES);
    assert_ok(bell_clip_reload(scene->engine, clips[0], true));
    assert_ok(bell_clips_wait(scene->engine, clips, 1));
    assert_plays(scene, clips[0], 9, SHORT_FRAMES);
    stage_close(scene);
}

static bell_clip stream_of(stage *scene, const char *path) {
    bell_clip_options options = bell_clip_defaults();
    options.stream = true;
    bell_clip clip;
    assert_ok(bell_clip_load(scene->engine, path, &options, &clip));
    return clip;
}

static void a_stream_plays_and_is_captured_over_an_older_file(void **state) {
    const test_path folder = foreign_folder(*state);
    const test_path sound = sound_write(folder.text, FOREIGN ".wav", 1, LONG_FRAMES);
    const test_path capture = sound_write(folder.text, FOREIGN ".bellcap", 2, 4 * LONG_FRAMES);
    stage *scene = stage_open();
    assert_ok(bell_capture_start(scene->engine, capture.text, NULL));
    assert_plays(scene, stream_of(scene, sound.text), 1, LONG_FRAMES);
    assert_ok(bell_capture_stop(scene->engine));

    bell_capture_info info = {.size = sizeof info};
    assert_ok(bell_capture_get_info(scene->engine, &info));
    const file_content file = file_read(capture.text);
    assert_int_equal(file.byte_count, info.byte_count);
    free(file.bytes);
    uint64_t frame_count;
    float *samples = replay_whole(capture.text, BELL_ISA_BEST, &frame_count);
    assert_int_equal(frame_count, scene->frame_count);
    assert_memory_equal(samples, scene->samples, sizeof *samples * 2 * frame_count);
    free(samples);
    stage_close(scene);
}

static void a_file_can_be_saved_again_while_it_streams(void **state) {
    const test_path path = sound_write(*state, FOREIGN ".wav", 1, LONG_FRAMES);
    stage *scene = stage_open();
    stage_play(scene, stream_of(scene, path.text), NULL);
    assert_heard(scene, stage_run(scene, TICK), 1, TICK);
    sound_write(*state, FOREIGN ".wav", 2, SHORT_FRAMES);
    assert_loads(path.text, 2);
    stage_close(scene);
}

static void a_stream_plays_on_when_its_file_is_renamed_and_removed(void **state) {
    const test_path path = sound_write(*state, "a.wav", 1, LONG_FRAMES), moved = path_join(*state, "b.wav");
    stage *scene = stage_open();
    stage_play(scene, stream_of(scene, path.text), NULL);
    const uint32_t from = stage_run(scene, RATE / TICK * TICK);
    assert_int_equal(rename(path.text, moved.text), 0);
    file_remove(moved.text);
    stage_run(scene, LONG_FRAMES / TICK * TICK);
    assert_heard(scene, from, 1, LONG_FRAMES);
    stage_close(scene);
}

static void note_take(const char *cue, const char *path, const bell_error *near_miss, void *user) {
    assert_string_equal(cue, FOREIGN);
    assert_null(near_miss);
    test_path *found = user;
    assert_string_equal(found->text, "");
    snprintf(found->text, sizeof found->text, "%s", path);
}

// The folder must hold one take, of seed 3. Returns the path that it was found by.
static test_path assert_gives_the_take(const char *folder) {
    stage *scene = stage_open();
    bell_take_options options = bell_take_defaults();
    options.folder = folder;
    test_path found = {""};
    assert_ok(bell_takes_find(scene->engine, &options, (const char *[]){FOREIGN}, 1, note_take, &found));
    assert_ok(bell_cue_declare(scene->engine, FOREIGN, NULL));
    options.background = false;
    assert_ok(bell_takes_load(scene->engine, &options));
    assert_ok(bell_cue_play(scene->engine, FOREIGN, NULL, NULL));
    assert_heard(scene, stage_run(scene, TICK), 3, SHORT_FRAMES);
    stage_close(scene);
    return found;
}

static void takes_are_found_in_a_folder_with_or_without_its_slash(void **state) {
    const test_path folder = foreign_folder(*state);
    const test_path take = sound_write(folder.text, FOREIGN "_1.wav", 3, SHORT_FRAMES);
    sound_write(folder.text, "другой.wav", 4, SHORT_FRAMES);
    assert_string_equal(assert_gives_the_take(folder.text).text, take.text);
    assert_string_equal(assert_gives_the_take(path_join(folder.text, "").text).text, take.text);
}

static void a_path_may_be_long_and_may_climb(void **state) {
    test_path folder = foreign_folder(*state);
    for (int depth = 0; depth < 20; depth++)
        folder = foreign_folder(folder.text);
    sound_write(folder.text, FOREIGN ".wav", 3, SHORT_FRAMES);
    assert_gives_the_take(folder.text);
    assert_loads(path_join(folder.text, "..//./" FOREIGN "/" FOREIGN ".wav").text, 3);
}

static void assert_refused(stage *scene, bell_result result, bell_result expected, const char *words) {
    assert_result(result, expected);
    assert_contains(bell_last_error(scene->engine)->message, words);
}

static void what_is_not_there_or_not_a_file_is_refused_by_name(void **state) {
    const test_path missing = path_join(*state, "нет"), file = sound_write(*state, "a.wav", 1, SHORT_FRAMES);
    stage *scene = stage_open();
    bell_engine *engine = scene->engine;
    bell_clip clip;
    assert_refused(scene, bell_clip_load(engine, missing.text, NULL, &clip), BELL_ERROR_NOT_FOUND, "нет");
    assert_refused(scene, bell_clip_load(engine, path_join(file.text, "b.wav").text, NULL, &clip),
                   BELL_ERROR_NOT_FOUND, "b.wav");
    assert_refused(scene, bell_clip_load(engine, path_join(*state, "\xFF.wav").text, NULL, &clip),
                   BELL_ERROR_NOT_FOUND, "cannot open");
    assert_refused(scene, bell_clip_load(engine, *state, NULL, &clip), BELL_ERROR_IO, "directory");
    assert_refused(scene, bell_capture_start(engine, path_join(missing.text, "a").text, NULL), BELL_ERROR_IO,
                   "нет");
    assert_ok(bell_cue_declare(engine, "hit", NULL));
    bell_take_options options = bell_take_defaults();
    options.folder = missing.text;
    assert_refused(scene, bell_takes_load(engine, &options), BELL_ERROR_NOT_FOUND, "нет");
    options.folder = file.text;
    assert_refused(scene, bell_takes_load(engine, &options), BELL_ERROR_NOT_FOUND, "a.wav");
    stage_close(scene);
}

static void a_bank_finds_its_files_beside_it_and_reloads(void **state) {
    skip_without(JSON);
    const test_path folder = foreign_folder(*state), path = path_join(*state, FOREIGN ".json");
    stage *scene = stage_open();
    bell_bank bank = {0};
    for (uint32_t seed = 1; seed <= 2; seed++) {
        char name[16], text[160];
        snprintf(name, sizeof name, "音%u.wav", seed);
        sound_write(folder.text, name, seed, SHORT_FRAMES);
        snprintf(text, sizeof text,
                 "{\"version\": 1,\r\n\"clips\": {\"a\": {\"file\": \"" FOREIGN "\\\\%s\"}}}", name);
        file_write(path.text, text, strlen(text));
        assert_ok(seed == 1 ? bell_bank_load(scene->engine, path.text, NULL, &bank)
                            : bell_bank_reload(scene->engine, bank));
        bell_clip clip;
        assert_ok(bell_clip_find(scene->engine, "a", &clip));
        assert_ok(bell_clips_wait(scene->engine, &clip, 1));
        assert_plays(scene, clip, seed, SHORT_FRAMES);
    }
    stage_close(scene);
}

#ifdef _WIN32
#include <direct.h>
#include <share.h>
#include <windows.h>

static test_path backslashed(const char *prefix, const char *path) {
    test_path changed;
    assert_true(snprintf(changed.text, sizeof changed.text, "%s%s", prefix, path) < (int)sizeof changed.text);
    for (char *slash; (slash = strchr(changed.text, '/'));)
        *slash = '\\';
    return changed;
}

static void assert_bank_plays(const char *path) {
    stage *scene = stage_open();
    bell_clip clip;
    if (bell_bank_load(scene->engine, path, NULL, NULL) != BELL_OK)
        fail_msg("%s", bell_last_error(scene->engine)->message);
    assert_ok(bell_clip_find(scene->engine, "a", &clip));
    assert_ok(bell_clips_wait(scene->engine, &clip, 1));
    assert_plays(scene, clip, 3, SHORT_FRAMES);
    stage_close(scene);
}

static test_path write_bank(const char *folder, const char *file) {
    const test_path path = path_join(folder, "bank.json");
    char text[2 * sizeof(test_path)], *next = text;
    next += sprintf(next, "{\"version\": 1, \"clips\": {\"a\": {\"file\": \"");
    for (; *file; file++)
        next += *file == '\\' ? sprintf(next, "\\\\") : sprintf(next, "%c", *file);
    next += sprintf(next, "\"}}}");
    file_write(path.text, text, (size_t)(next - text));
    return path;
}

static void a_bank_and_its_files_may_have_any_form_of_path(void **state) {
    skip_without(JSON);
    const test_path folder = foreign_folder(*state);
    const test_path sound = sound_write(*state, FOREIGN ".wav", 3, SHORT_FRAMES);
    assert_bank_plays(write_bank(folder.text, backslashed("", sound.text).text).text);
    assert_bank_plays(write_bank(folder.text, backslashed("\\\\?\\", sound.text).text).text);
    const test_path bank = write_bank(folder.text, "..\\" FOREIGN ".WAV");
    assert_bank_plays(backslashed("", bank.text).text);
    assert_bank_plays(backslashed("\\\\?\\", bank.text).text);

    // "C:bank.json" is in the current folder of C:. Wine reads that of any but the current drive unreliably.
    wchar_t wide[MAX_PATH], before[MAX_PATH];
    assert_true(GetCurrentDirectoryW(MAX_PATH, before));
    assert_true(MultiByteToWideChar(CP_UTF8, 0, backslashed("", folder.text).text, -1, wide, MAX_PATH));
    assert_true(SetCurrentDirectoryW(wide));
    assert_bank_plays(backslashed((char[]){bank.text[0], ':', '\0'}, "bank.json").text);
    assert_true(SetCurrentDirectoryW(before));
}

// As an editor holds a file while it saves.
static void a_file_that_another_program_holds_is_refused_until_it_lets_go(void **state) {
    const test_path path = sound_write(*state, "held.wav", 3, SHORT_FRAMES);
    FILE *holder = _fsopen(path.text, "r+b", _SH_DENYRW);
    assert_non_null(holder);
    stage *scene = stage_open();
    assert_refused(scene, bell_clip_load(scene->engine, path.text, NULL, &(bell_clip){0}), BELL_ERROR_IO,
                   "held.wav: cannot open the file: another program has it open");
    stage_close(scene);
    fclose(holder);
    assert_loads(path.text, 3);
}

static void every_form_of_a_windows_path_works(void **state) {
    const test_path folder = foreign_folder(*state);
    const test_path take = sound_write(folder.text, FOREIGN ".wav", 3, SHORT_FRAMES);
    assert_int_equal(folder.text[1], ':');
    assert_loads(backslashed("", take.text).text, 3);
    assert_gives_the_take(backslashed("\\\\?\\", folder.text).text);
    assert_string_equal(assert_gives_the_take(backslashed("", path_join(folder.text, "").text).text).text,
                        backslashed("", take.text).text);

    wchar_t *before = _wgetcwd(NULL, 0);
    assert_int_equal(_chdir(*state), 0);
    assert_int_equal(_wchdir(L"" FOREIGN), 0);
    assert_gives_the_take("");
    assert_gives_the_take((char[]){folder.text[0], ':', '\0'});
    assert_loads(backslashed("", take.text + 2).text, 3);
    assert_int_equal(_wchdir(before), 0);
    free(before);

    stage *scene = stage_open();
    bell_clip clip;
    assert_refused(scene, bell_clip_load(scene->engine, "NUL", NULL, &clip), BELL_ERROR_IO, "device");
    assert_refused(scene, bell_clip_load(scene->engine, "caf\xE9.wav", NULL, &clip), BELL_ERROR_NOT_FOUND,
                   "not UTF-8");
    stage_close(scene);
}
#endif

int main(void) {
    const struct CMUnitTest tests[] = {
        stage_test(a_64_bit_processor_mixes_with_its_vectors),
        temp_folder_test(the_stored_capture_replays_on_every_instruction_set),
        temp_folder_test(files_load_in_the_background_and_again_after_a_change),
        temp_folder_test(a_stream_plays_and_is_captured_over_an_older_file),
        temp_folder_test(a_file_can_be_saved_again_while_it_streams),
        temp_folder_test(a_stream_plays_on_when_its_file_is_renamed_and_removed),
        temp_folder_test(takes_are_found_in_a_folder_with_or_without_its_slash),
        temp_folder_test(a_path_may_be_long_and_may_climb),
        temp_folder_test(what_is_not_there_or_not_a_file_is_refused_by_name),
        temp_folder_test(a_bank_finds_its_files_beside_it_and_reloads),
#ifdef _WIN32
        temp_folder_test(a_bank_and_its_files_may_have_any_form_of_path),
        temp_folder_test(a_file_that_another_program_holds_is_refused_until_it_lets_go),
        temp_folder_test(every_form_of_a_windows_path_works),
#endif
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
