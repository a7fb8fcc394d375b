// `bellcote render` and `bellcote check`, the example scene, and the JSON Schema.
// Needs: JSON
#include "support/decoded.h"
#include "support/program.h"
#include "support/scene_rig.h"

#define PROJECT TEST_DATA "/../../"
#define TONE                                                                                                 \
    "{'version': 1, 'seconds': 1.00001, 'timeline': [{'at': 0, 'play': 'tone'}],"                            \
    "'cues': {'tone': {'loop': true, 'recipe': {'layers': [{'freq': 1000, 'gain': 0.1}]}}}}"

static void render_writes_the_scenes_samples_whatever_its_options(void **state) {
    const test_path wav = path_join(*state, "out.wav");
    const char *scene = TEST_DATA "/banks-version-1/scene.json";
    stage *expected = render_file(scene, 128, BELL_ISA_BEST);
    const char *const options[] = {"--block=1", "--block=480", "--block=100000", "--isa=scalar", "--levels"};
    for (int i = 0; i < 5; i++) {
        assert_int_equal(run_bellcote("render", scene, "-o", wav.text, options[i]).exit_code, 0);
        const file_content content = file_read(wav.text);
        const size_t byte_count = sizeof(float) * 2 * expected->frame_count;
        assert_between(content.byte_count, byte_count + 44, byte_count + 100);
        assert_memory_equal(content.bytes + content.byte_count - byte_count, expected->samples, byte_count);
        free(content.bytes);
    }
    stage_close(expected);
}

// By EBU R 128, a 1 kHz sine on both channels is as many LUFS as its peak is dBFS.
static void render_prints_the_levels_and_draws_a_picture(void **state) {
    const test_path scene = write_json(*state, "tone.json", TONE), wav = path_join(*state, "out.wav"),
                    png = path_join(*state, "out.png");
    const program_result result =
        run_bellcote("render", scene.text, "-o", wav.text, "--levels", "--picture", png.text);
    assert_int_equal(result.exit_code, 0);
    assert_contains(result.output, "peak      -20.00 dBFS\nloudness  -20.0 LUFS");
    const file_content picture = file_read(png.text);
    assert_memory_equal(picture.bytes, "\x89PNG", 4);
    assert_memory_equal(picture.bytes + picture.byte_count - 8, "IEND", 4);
    free(picture.bytes);
    decoded *file = decode_path(wav.text);
    assert_int_equal(file->facts->frame_count, 48000);
    decoded_free(file);
}

static void the_levels_stay_out_of_a_wav_on_standard_output_by_any_of_its_names(void **state) {
    const test_path scene = write_json(*state, "tone.json", TONE);
    const size_t byte_count = run_bellcote("render", scene.text, "-o", "-").output_bytes;
    const char *const names[] = {"-", "/dev/stdout", "/dev/fd/1"};
    for (int i = 0; i < 3; i++) {
        const program_result result = run_bellcote("render", scene.text, "-o", names[i], "--levels");
        assert_int_equal(result.output_bytes, byte_count);
        assert_contains(result.errors, "LUFS");
    }
}

static void a_failed_render_names_the_cause_and_leaves_no_file(void **state) {
    const test_path wav = path_join(*state, "out.wav"), nowhere = path_join(*state, "no/out.png");
    test_path scene = write_json(*state, "scene.json", TONE);
    program_result result = run_bellcote("render", scene.text, "-o", wav.text, "--picture", nowhere.text);
    assert_int_equal(result.exit_code, 1);
    assert_contains(result.errors, "out.png");
    scene = write_json(
        *state, "scene.json",
        "{'version': 1, 'seconds': 1, 'timeline': [{'at': 0.5, 'set_bus': 'sfx', 'parent': 'sfx'}]}");
    result = run_bellcote("render", scene.text, "-o", wav.text);
    assert_int_equal(result.exit_code, 1);
    assert_contains(result.errors, "scene.json: timeline[0]: ");
    assert_int_equal(folder_entry_count(*state), 1);
}

static void a_picture_may_not_take_the_place_of_the_wav_however_it_is_spelled(void **state) {
    const test_path scene = write_json(*state, "scene.json", TONE), wav = path_join(*state, "out"),
                    same = path_join(*state, "./out");
    const char *const pairs[][2] = {{wav.text, wav.text}, {wav.text, same.text}, {"-", "/dev/stdout"}};
    for (int i = 0; i < 3; i++) {
        const program_result result =
            run_bellcote("render", scene.text, "-o", pairs[i][0], "--picture", pairs[i][1]);
        assert_int_equal(result.exit_code, 2);
        assert_contains(result.errors, "the same file");
    }
    assert_int_equal(folder_entry_count(*state), 1);
}

static void a_picture_that_does_not_fit_on_the_disk_says_so(void **state) {
    skip_on_windows("it has no device that is always full; held_files_test has a pipe that closes");
#ifdef __APPLE__ // Nor has macOS.
    skip();
#endif
    const test_path scene = write_json(*state, "scene.json", TONE);
    const program_result result = run_bellcote("render", scene.text, "-o", "-", "--picture", "/dev/full");
    assert_int_equal(result.exit_code, 1);
    assert_contains(result.errors, "/dev/full: cannot write the picture: No space left");
}

static void wrong_usage_exits_with_2(void **state) {
    const test_path scene = write_json(*state, "scene.json", TONE), wav = path_join(*state, "out.wav");
    const char *const options[] = {"--block=0", "--block=1.5", "--block=99999999999999999999", "--isa=mmx"};
    for (int i = 0; i < 4; i++) {
        const program_result result = run_bellcote("render", scene.text, "-o", wav.text, options[i]);
        assert_int_equal(result.exit_code, 2);
        assert_contains(result.errors, strchr(options[i], '=') + 1);
    }
}

static void check_lists_every_problem_of_every_file(void **state) {
    const test_path good = write_json(*state, "good.json", "{'version': 1, 'buses': {'cave': {}}}"),
                    level =
                        write_json(*state, "level.json", "{'version': 1, 'cues': {'a': {'bus': 'cave'}}}"),
                    bad = write_json(*state, "bad.json",
                                     "{'version': 1, 'cue': 1, 'clips': {'a': {'file': 'a.wav'}}}");
    const program_result result = run_bellcote("check", bad.text, good.text, level.text);
    assert_int_equal(result.exit_code, 1);
    assert_contains(result.errors, "bad.json: unknown field \"cue\"; the nearest is \"cues\"");
    assert_contains(result.errors, "bad.json: clips.a.file: ");
    assert_contains(result.errors, "level.json: cues.a.bus: ");
    assert_contains(result.output, "good.json: no problems");
    assert_int_equal(run_bellcote("check", level.text, "--with", good.text).exit_code, 0);
}

static void the_example_flies_from_left_to_right_and_drops_in_pitch(void **state) {
    (void)state;
    stage *out = render_file(PROJECT "examples/flyby.json", 4096, BELL_ISA_BEST);
    // Its fundamental is 110 Hz, and it comes and goes at 50 m/s.
    assert_at_least(stage_tone(out, LEFT, RATE, 2 * RATE, 128.5),
                    5 * stage_tone(out, LEFT, RATE, 2 * RATE, 96));
    assert_at_least(stage_tone(out, RIGHT, 6 * RATE, 7 * RATE, 96),
                    5 * stage_tone(out, RIGHT, 6 * RATE, 7 * RATE, 128.5));
    assert_at_least(stage_rms(out, LEFT, 3 * RATE, 7 * RATE / 2),
                    1.1 * stage_rms(out, RIGHT, 3 * RATE, 7 * RATE / 2));
    assert_at_least(stage_rms(out, RIGHT, 9 * RATE / 2, 5 * RATE),
                    1.1 * stage_rms(out, LEFT, 9 * RATE / 2, 5 * RATE));
    stage_close(out);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        temp_folder_test(render_writes_the_scenes_samples_whatever_its_options),
        temp_folder_test(render_prints_the_levels_and_draws_a_picture),
        temp_folder_test(the_levels_stay_out_of_a_wav_on_standard_output_by_any_of_its_names),
        temp_folder_test(a_failed_render_names_the_cause_and_leaves_no_file),
        temp_folder_test(a_picture_may_not_take_the_place_of_the_wav_however_it_is_spelled),
        temp_folder_test(a_picture_that_does_not_fit_on_the_disk_says_so),
        temp_folder_test(wrong_usage_exits_with_2),
        temp_folder_test(check_lists_every_problem_of_every_file),
        cmocka_unit_test(the_example_flies_from_left_to_right_and_drops_in_pitch),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
