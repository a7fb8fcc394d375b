// The conformance program passes a right result, fails a wrong one, and writes what it rendered.
#include "support/file_names.h"
#include "support/program.h"
#include "support/temp_folder.h"
#include "support/test.h"

#include <bellcote/decoder.h>

#include <jansson.h>

#define CONFORMANCE (TEST_PROGRAMS "/conformance")
#define CASES TEST_DATA "/webaudio"

// Runs one case of the real set with a parameter changed, so that the engine renders something else.
static program_result run_changed(const char *folder, const char *name, const char *key, const char *value) {
    json_t *set = json_load_file(CASES "/cases.json", 0, NULL), *cases = json_object_get(set, "cases");
    for (size_t i = json_array_size(cases); i-- > 0;)
        if (strcmp(json_string_value(json_object_get(json_array_get(cases, i), "name")), name) != 0)
            json_array_remove(cases, i);
    assert_int_equal(json_array_size(cases), 1);
    if (key)
        assert_int_equal(json_object_set_new(json_object_get(json_array_get(cases, 0), "params"), key,
                                             json_loads(value, JSON_DECODE_ANY, NULL)),
                         0);
    assert_int_equal(json_dump_file(set, path_join(folder, "cases.json").text, 0), 0);
    json_decref(set);
    if (folder_entry_count(path_join(folder, "inputs").text) < 0) {
        folder_copy(CASES "/inputs", path_join(folder, "inputs").text);
        folder_copy(CASES "/expected", path_join(folder, "expected").text);
    }
    return run_program(CONFORMANCE, folder, path_join(folder, "out").text);
}

static void a_slightly_wrong_result_fails_by_every_kind_of_comparison(void **state) {
    static const struct {
        const char *name, *key, *value, *complaint;
    } changes[] = {
        {"gain_constant", "gain", "0.50001", "must be within"},
        {"biquad_lowpass_1", "frequency", "1001", "must be within"},
        {"convolver_mono_to_mono_normalized", "wet", "1.03", "must be within"},
        {"convolver_mono_to_mono_normalized", "wet", "0", "must be within"},
        {"analyser_2048_smoothed", "smoothingTimeConstant", "0.79", "bin "},
        {"playback_faster", "detune", "2", "frequency from"},
        {"playback_loop_region", "loopStart", "0.031", "mean from"},
        {"compressor_curve_limiter", "threshold", "-15", "rmsDb from"},
        {"waveshaper_4x_high_hard", "oversample", "\"none\"", " from frame"},
        {"waveshaper_4x_mid_mild", "oversample", "\"none\"", "aliasDb from"},
        {"oscillator_held_sine", "gain", "0.46", "toneDb from"},
        {"oscillator_rising_sine", "duration", "0.202", "lastAbove from"},
        {"hrtf_side", "position", "[-1, 0, 0]", "itdMs from"},
        {"hrtf_front", "position", "[0, 0, -3]", "powerDb from"},
        {"gain_constant", "gain", "\"loud\"", "\"gain\" is not a number"},
        {"gain_constant", "gain", "-1", "gain is -1"},
    };
    for (size_t i = 0; i < sizeof changes / sizeof *changes; i++) {
        const program_result result = run_changed(*state, changes[i].name, changes[i].key, changes[i].value);
        assert_contains(result.errors, changes[i].name);
        assert_contains(result.errors, changes[i].complaint);
        assert_string_equal(result.output, "0 passed, 1 failed\n");
        assert_int_equal(result.exit_code, 1);
    }
}

static void a_right_result_passes_and_is_written(void **state) {
    const program_result result = run_changed(*state, "mix_mono_to_5_1", NULL, NULL);
    assert_string_equal(result.output, "1 passed, 0 failed\n");
    assert_int_equal(result.exit_code, 0);
    bell_decoder *decoder;
    bell_decoder_info info = {.size = sizeof info};
    assert_ok(bell_decoder_open(path_join(*state, "out/mix_mono_to_5_1.wav").text, NULL, &decoder, NULL));
    assert_ok(bell_decoder_get_info(decoder, &info, NULL));
    assert_int_equal(info.channel_count, 6);
    assert_int_equal(info.frame_count, 2400);
    bell_decoder_close(decoder);
}

static void a_silent_spectrum_is_written_as_nulls(void **state) {
    assert_int_equal(run_changed(*state, "analyser_stereo", "readFrames", "[0]").exit_code, 1);
    json_t *written = json_load_file(path_join(*state, "out/analyser_stereo.json").text, 0, NULL);
    const json_t *bins_db = json_object_get(written, "frequencyDb");
    assert_int_equal(json_array_size(bins_db), 256);
    assert_true(json_is_null(json_array_get(bins_db, 255)));
    assert_true(json_is_number(json_object_get(written, "level")));
    json_decref(written);
}

static void wrong_usage_and_a_missing_set_are_told_apart(void **state) {
    assert_int_equal(run_program(CONFORMANCE).exit_code, 2);
    const program_result result = run_program(CONFORMANCE, *state);
    assert_int_equal(result.exit_code, 1);
    assert_contains(result.errors, "cases.json");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        temp_folder_test(a_slightly_wrong_result_fails_by_every_kind_of_comparison),
        temp_folder_test(a_right_result_passes_and_is_written),
        temp_folder_test(a_silent_spectrum_is_written_as_nulls),
        temp_folder_test(wrong_usage_and_a_missing_set_are_told_apart),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
