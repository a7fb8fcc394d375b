// Runs a set of Web Audio reference cases through the public API, and judges each by its tolerance.
#include "trial.h"

#include "io/output_file.h"
#include "io/text.h"
#include "io/wav_writer.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static const char usage[] = "usage: conformance CASES_DIR [OUT_DIR]\n"
                            "Runs CASES_DIR/cases.json, and writes each result to OUT_DIR as NAME.wav, or\n"
                            "NAME.json for a spectrum.\n";

// `user` is what is left to write.
static bell_result give_samples(void *user, float *samples, uint32_t frame_count, bell_error *error) {
    (void)error;
    signal_buffer *rest = user;
    const size_t count = (size_t)frame_count * rest->channel_count;
    memcpy(samples, rest->samples, count * sizeof *samples);
    rest->samples += count;
    return BELL_OK;
}

static bool write_samples(const trial *run, const char *path, bell_error *error) {
    static const uint32_t speaker_masks[BELL_MAX_CHANNELS + 1] = {[4] = 0x33, [6] = 0x3F, [8] = 0x63F};
    signal_buffer rest = run->output;
    const wav_job job = {.activity = "Writing",
                         .rate = run->rate,
                         .channel_count = rest.channel_count,
                         .speaker_mask = speaker_masks[rest.channel_count],
                         .frame_count = rest.frame_count,
                         .fill = give_samples,
                         .user = &rest};
    return wav_write(path, &job, error);
}

static bool write_spectrum(const trial *run, const char *path, bell_error *error) {
    json_t *bins_db = json_array();
    for (uint32_t bin = 0; bin < run->bin_count; bin++)
        json_array_append_new(bins_db, isinf(run->bins_db[bin]) ? json_null() : json_real(run->bins_db[bin]));
    json_t *result = json_pack("{sfso}", "level", run->level, "frequencyDb", bins_db);
    char *text = json_dumps(result, JSON_COMPACT | JSON_REAL_PRECISION(9));
    json_decref(result);
    *error = (bell_error){.message = "the spectrum cannot be put into JSON"};
    output_file file;
    bool is_written = text && output_open(&file, path, error);
    if (is_written &&
        !(output_write(&file, text, strlen(text), error) && output_write(&file, "\n", 1, error))) {
        output_discard(&file);
        is_written = false;
    }
    free(text);
    return is_written && output_commit(&file, error);
}

static void write_result(trial *run, const char *folder, const char *name) {
    char path[OS_PATH_BYTES];
    bell_error error;
    if (strpbrk(name, os_slashes) ||
        snprintf(path, sizeof path, "%s/%s.%s", folder, name, run->bins_db ? "json" : "wav") >= OS_PATH_BYTES)
        trial_fail(run, "its name is not fit for a file");
    else if (!(run->bins_db ? write_spectrum : write_samples)(run, path, &error))
        trial_fail(run, "%s", error.message);
}

static bool passes(const char *folder, const char *out_folder, const json_t *entry, uint32_t rate) {
    trial run;
    trial_open(&run, folder, entry, rate);
    const char *name = trial_text(&run, entry, "name");
    trial_perform(&run);
    if (out_folder && trial_is_well(&run))
        write_result(&run, out_folder, name);
    trial_judge(&run);
    const bool has_passed = trial_is_well(&run);
    if (!has_passed)
        fprintf(stderr, "%s: %s\n", name, run.failure);
    trial_close(&run);
    return has_passed;
}

static int run_set(const char *folder, const char *out_folder, const json_t *set) {
    const json_t *cases = json_object_get(set, "cases");
    const uint32_t rate = (uint32_t)json_integer_value(json_object_get(set, "sampleRate"));
    if (!json_array_size(cases) || !rate) {
        fprintf(stderr, "conformance: %s/cases.json lacks \"cases\" or \"sampleRate\"\n", folder);
        return 1;
    }
    if (out_folder && !os_make_folder(out_folder)) {
        fprintf(stderr, "conformance: %s: %s\n", out_folder, last_reason().text);
        return 1;
    }
    size_t pass_count = 0;
    for (size_t i = 0; i < json_array_size(cases); i++)
        pass_count += passes(folder, out_folder, json_array_get(cases, i), rate);
    printf("%zu passed, %zu failed\n", pass_count, json_array_size(cases) - pass_count);
    return pass_count != json_array_size(cases);
}

int main(int argc, char **argv) {
    os_start(&argc, &argv);
    if (argc == 2 && strcmp(argv[1], "--help") == 0)
        return fputs(usage, stdout) < 0;
    if (argc < 2 || argc > 3 || argv[1][0] == '-') {
        fputs(usage, stderr);
        return 2;
    }
    char path[OS_PATH_BYTES];
    snprintf(path, sizeof path, "%s/cases.json", argv[1]);
    json_error_t error;
    json_t *set = json_read_file(path, &error);
    if (!set) {
        fprintf(stderr, "conformance: %s: %s\n", path, error.text);
        return 1;
    }
    const int status = run_set(argv[1], argc == 3 ? argv[2] : NULL, set);
    json_decref(set);
    return status;
}
