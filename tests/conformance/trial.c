// What every kind of case needs: its engine, its fields and its files.
#include "trial.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

// An hour at 48 kHz.
#define LARGEST_COUNT 172800000

void trial_fail(trial *run, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    if (trial_is_well(run))
        vsnprintf(run->failure, sizeof run->failure, format, arguments);
    va_end(arguments);
}

void trial_check(trial *run, bell_result result) {
    if (result != BELL_OK)
        trial_fail(run, "%s", bell_last_error(run->engine)->message);
}

void *trial_allocate(trial *run, size_t count, size_t item_bytes) {
    void *memory = trial_is_well(run) ? calloc(count + 1, item_bytes) : NULL;
    if (!memory)
        trial_fail(run, "out of memory");
    return memory;
}

double trial_number(trial *run, const json_t *object, const char *key) {
    const json_t *value = json_object_get(object, key);
    if (!json_is_number(value))
        trial_fail(run, "\"%s\" is not a number", key);
    return json_number_value(value);
}

uint32_t trial_count_of(trial *run, const json_t *value, const char *what) {
    const json_int_t count = json_integer_value(value);
    if (json_is_integer(value) && count >= 0 && count <= LARGEST_COUNT)
        return (uint32_t)count;
    trial_fail(run, "\"%s\" is not a whole number from 0 to %d", what, LARGEST_COUNT);
    return 0;
}

uint32_t trial_count(trial *run, const json_t *object, const char *key) {
    return trial_count_of(run, json_object_get(object, key), key);
}

const char *trial_text(trial *run, const json_t *object, const char *key) {
    const char *text = json_string_value(json_object_get(object, key));
    if (!text)
        trial_fail(run, "\"%s\" is not a string", key);
    return text ? text : "";
}

int trial_choice(trial *run, const json_t *object, const char *key, const char *const *names) {
    const char *text = trial_text(run, object, key);
    for (int i = 0; names[i]; i++)
        if (strcmp(names[i], text) == 0)
            return i;
    trial_fail(run, "\"%s\" is \"%s\", which is unknown", key, text);
    return 0;
}

void trial_path(trial *run, const json_t *object, const char *key, char path[OS_PATH_BYTES]) {
    if (snprintf(path, OS_PATH_BYTES, "%s/%s", run->folder, trial_text(run, object, key)) >= OS_PATH_BYTES)
        trial_fail(run, "the path of \"%s\" is too long", key);
}

signal_buffer trial_read(trial *run, const json_t *object, const char *key) {
    char path[OS_PATH_BYTES];
    trial_path(run, object, key, path);
    bell_error error;
    bell_decoder *decoder = NULL;
    bell_decoder_info info = {.size = sizeof info};
    if (bell_decoder_open(path, NULL, &decoder, &error) != BELL_OK ||
        bell_decoder_get_info(decoder, &info, &error) != BELL_OK)
        trial_fail(run, "%s", error.message);
    signal_buffer read = {trial_allocate(run, (size_t)info.frame_count * info.channel_count, sizeof(float)),
                          0, info.channel_count};
    if (read.samples &&
        bell_decoder_read(decoder, read.samples, info.frame_count, &read.frame_count, &error) != BELL_OK)
        trial_fail(run, "%s", error.message);
    bell_decoder_close(decoder);
    return read;
}

void trial_open(trial *run, const char *folder, const json_t *entry, uint32_t rate) {
    *run =
        (trial){.folder = folder, .entry = entry, .params = json_object_get(entry, "params"), .rate = rate};
    run->output.frame_count = trial_count(run, entry, "frames");
    run->output.channel_count = trial_count(run, entry, "channels");
    bell_engine_options options = bell_engine_defaults();
    options.output = BELL_OUTPUT_OFFLINE;
    options.sample_rate = rate;
    options.channel_count = run->output.channel_count;
    bell_error error;
    if (bell_open(&options, &run->engine, &error) != BELL_OK)
        trial_fail(run, "%s", error.message);
    run->output.samples =
        trial_allocate(run, (size_t)run->output.frame_count * options.channel_count, sizeof(float));
}

void trial_close(trial *run) {
    bell_close(run->engine);
    free(run->output.samples);
    free(run->bins_db);
}

void trial_run_to(trial *run, uint32_t frame) {
    if (frame < run->rendered_count || frame > run->output.frame_count)
        trial_fail(run, "frame %u is out of order, or past the end", frame);
    if (!trial_is_well(run) || frame == run->rendered_count)
        return;
    const uint32_t count = frame - run->rendered_count;
    float *samples = run->output.samples + (size_t)run->rendered_count * run->output.channel_count;
    trial_check(run, bell_update(run->engine, 0));
    trial_check(run, bell_render(run->engine, samples, count));
    trial_check(run, bell_update(run->engine, (double)count / run->rate));
    run->rendered_count = frame;
}
