// The spectrum against Chromium's analyser.
#include "support/aligned.h"
#include "support/test.h"

#include "base/memory.h"
#include "dsp/analysis/spectrum.h"

#include <jansson.h>
#include <stdio.h>

static const char *path_of(char path[FILENAME_MAX], const json_t *name) {
    snprintf(path, FILENAME_MAX, "%s/webaudio/%s", TEST_DATA, json_string_value(name));
    return path;
}

static double number(const json_t *object, const char *key) {
    assert_true(json_is_number(json_object_get(object, key)));
    return json_number_value(json_object_get(object, key));
}

/// The start of a float WAV file, mixed to mono, after `lead_count` frames of silence.
static float *read_mono(const char *path, uint32_t lead_count, uint32_t frame_count) {
    FILE *file = fopen(path, "rb");
    assert_non_null(file);
    uint16_t header[12];
    assert_int_equal(fread(header, sizeof header, 1, file), 1);
    const uint32_t channel_count = header[11];
    uint32_t chunk[2] = {0, 12};
    for (rewind(file); memcmp(chunk, "data", 4) != 0;) {
        fseek(file, chunk[1], SEEK_CUR);
        assert_int_equal(fread(chunk, sizeof chunk, 1, file), 1);
    }
    float *mono = calloc(lead_count + frame_count, sizeof(float)), sample;
    for (uint32_t i = 0; i < frame_count * channel_count && fread(&sample, sizeof sample, 1, file); i++)
        mono[lead_count + i / channel_count] += sample / (float)channel_count;
    fclose(file);
    return mono;
}

static void compare_bins(const float *bins_db, uint32_t bin_count, const json_t *reference) {
    char path[FILENAME_MAX];
    json_t *expected = json_load_file(path_of(path, json_object_get(reference, "expected")), 0, NULL);
    const json_t *expected_db = json_object_get(expected, "frequencyDb");
    const json_t *tolerance = json_object_get(reference, "tolerance");
    assert_int_equal(json_array_size(expected_db), bin_count);
    const double relative = pow(10, number(tolerance, "binErrorDb") / 20) - 1;
    const double absolute = pow(10, number(tolerance, "floorDb") / 20);
    for (uint32_t bin = 0; bin < bin_count; bin++) {
        const double magnitude = pow(10, json_number_value(json_array_get(expected_db, bin)) / 20);
        assert_near(pow(10, bins_db[bin] / 20.0), magnitude, magnitude * relative + absolute);
    }
    json_decref(expected);
}

static void run_case(const json_t *reference) {
    char path[FILENAME_MAX];
    const json_t *params = json_object_get(reference, "params"),
                 *reads = json_object_get(params, "readFrames");
    const uint32_t point_count = number(params, "fftSize"), frame_count = number(reference, "frames");
    float *mono = read_mono(path_of(path, json_object_get(reference, "input")), point_count, frame_count);
    spectrum *analyser =
        bell_spectrum_init(aligned_take(BELL_ALIGNMENT, bell_spectrum_bytes(point_count)), point_count);
    kernel_table kernels;
    bell_kernels_init(&kernels, BELL_ISA_BEST);
    for (size_t i = 0; i < json_array_size(reads); i++) {
        const uint32_t frame = json_integer_value(json_array_get(reads, i));
        bell_spectrum_update(analyser, &kernels, mono + frame, frame,
                             (float)number(params, "smoothingTimeConstant"));
    }
    static float bins_db[BELL_MAX_SPECTRUM_POINTS / 2];
    bell_spectrum_read_db(analyser, bins_db);
    compare_bins(bins_db, point_count / 2, reference);
    aligned_give_back(analyser);
    free(mono);
}

static void every_analyser_case_matches(void **state) {
    (void)state;
    json_t *set = json_load_file(TEST_DATA "/webaudio/cases.json", 0, NULL);
    const json_t *cases = json_object_get(set, "cases");
    int run_count = 0;
    for (size_t i = 0; i < json_array_size(cases); i++) {
        const json_t *reference = json_array_get(cases, i);
        if (strcmp(json_string_value(json_object_get(reference, "kind")), "analyser") == 0) {
            run_case(reference);
            run_count++;
        }
    }
    assert_int_equal(run_count, 11);
    json_decref(set);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_analyser_case_matches)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
