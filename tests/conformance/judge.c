// Holds a result against its reference. Every comparison is written so that NaN fails it.
#include "trial.h"

#include <math.h>
#include <stdlib.h>

static double gain_of(double db) {
    return pow(10, db / 20);
}

static double dot(const float *a, const float *b, size_t count) {
    double sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += (double)a[i] * b[i];
    return sum;
}

static void compare_samples(trial *run, const float *expected, const json_t *tolerance) {
    const float *mine = run->output.samples;
    const size_t channel_count = run->output.channel_count, count = run->output.frame_count * channel_count;
    const double allowed = json_object_get(tolerance, "maxError")
                               ? trial_number(run, tolerance, "maxError")
                               : sqrt(dot(expected, expected, count) / (double)count) *
                                     gain_of(trial_number(run, tolerance, "maxErrorDb"));
    const double slack = gain_of(json_number_value(json_object_get(tolerance, "gainDb")));
    const double scale = fmin(fmax(dot(mine, expected, count) / dot(mine, mine, count), 1 / slack), slack);
    for (size_t i = 0; i < count && trial_is_well(run); i++)
        if (!(fabs(mine[i] * scale - expected[i]) <= allowed))
            trial_fail(run, "frame %zu of channel %zu is %.7g, but must be within %.3g of %.7g",
                       i / channel_count, i % channel_count, mine[i] * scale, allowed, expected[i]);
}

static void judge_samples(trial *run) {
    const signal_buffer expected = trial_read(run, run->entry, "expected");
    if (expected.frame_count != run->output.frame_count ||
        expected.channel_count != run->output.channel_count)
        trial_fail(run, "the expected file has another length or number of channels");
    if (trial_is_well(run))
        compare_samples(run, expected.samples, json_object_get(run->entry, "tolerance"));
    free(expected.samples);
}

static void judge_facts(trial *run) {
    const json_t *facts = json_object_get(run->entry, "facts");
    if (!json_array_size(facts))
        trial_fail(run, "there are no facts");
    for (size_t i = 0; i < json_array_size(facts); i++) {
        const json_t *fact = json_array_get(facts, i);
        const double value = trial_measure(run, fact);
        const double low = trial_number(run, fact, "min"), high = trial_number(run, fact, "max");
        if (!(value >= low && value <= high))
            trial_fail(run, "%s from frame %u is %.7g, but must be from %.7g to %.7g",
                       trial_text(run, fact, "measure"), trial_count(run, fact, "start"), value, low, high);
    }
}

static void compare_spectrum(trial *run, const json_t *expected, const json_t *tolerance) {
    const json_t *bins_db = json_object_get(expected, "frequencyDb");
    if (!run->bin_count || json_array_size(bins_db) != run->bin_count)
        trial_fail(run, "there are %u bins, but %zu are expected", run->bin_count, json_array_size(bins_db));
    const double share = gain_of(trial_number(run, tolerance, "binErrorDb")) - 1;
    const double noise_floor = gain_of(trial_number(run, tolerance, "floorDb"));
    for (uint32_t bin = 0; bin < run->bin_count && trial_is_well(run); bin++) {
        const json_t *value = json_array_get(bins_db, bin);
        const double db = json_is_null(value) ? -INFINITY : json_number_value(value);
        if (!(fabs(gain_of(run->bins_db[bin]) - gain_of(db)) <= gain_of(db) * share + noise_floor))
            trial_fail(run, "bin %u is %.3f dB, but must be %.3f dB", bin, run->bins_db[bin], db);
    }
    const double level = trial_number(run, expected, "level");
    if (!(fabs(run->level - level) <= trial_number(run, tolerance, "levelError")))
        trial_fail(run, "the level is %.7g, but must be %.7g", run->level, level);
}

static void judge_spectrum(trial *run) {
    char path[OS_PATH_BYTES];
    trial_path(run, run->entry, "expected", path);
    json_error_t error;
    json_t *expected = json_read_file(path, &error);
    if (expected)
        compare_spectrum(run, expected, json_object_get(run->entry, "tolerance"));
    else
        trial_fail(run, "%s: %s", path, error.text);
    json_decref(expected);
}

void trial_judge(trial *run) {
    static const char *const names[] = {"samples", "facts", "spectrum", NULL};
    static void (*const judges[])(trial * run) = {judge_samples, judge_facts, judge_spectrum};
    const int choice = trial_choice(run, run->entry, "compare", names);
    if (trial_is_well(run))
        judges[choice](run);
}
