// Reading a tap: its waveform, spectrum, bands and levels.
#include "base/maths.h"
#include "base/sized.h"
#include "control/engine.h"

#include <math.h>

static bool is_paused(const tap_record *tap) {
    const bool *flag = tap->group->holder->is_paused;
    return flag && *flag;
}

// The chunk that starts `age` chunks before now.
static const wire_chunk *chunk_at(const bell_engine *engine, const tap_record *tap, uint32_t age) {
    static const wire_chunk silence;
    const tap_history *history = tap->history;
    return is_paused(tap) ? &silence
                          : &history->chunks[bell_chunk_index(engine->frame, age, history->chunk_count)];
}

static void copy_newest(const bell_engine *engine, const tap_record *tap, float *samples, uint32_t count) {
    for (uint32_t age = 1; count; age++) {
        const uint32_t taken = bell_min32(count, WIRE_CHUNK_FRAMES);
        count -= taken;
        memcpy(samples + count, chunk_at(engine, tap, age)->mono + WIRE_CHUNK_FRAMES - taken,
               taken * sizeof *samples);
    }
}

static bell_result check_buffer(bell_engine *engine, const char *name, const float *buffer, size_t count,
                                uint32_t least, uint32_t most) {
    BELL_TRY(bell_check_given(&engine->error, name, buffer));
    if (least == most && count != most)
        return BELL_FAIL(&engine->error, BELL_ERROR_ARGUMENT, NULL, "count is %zu, but the tap gives %u",
                         count, most);
    return bell_check_range(&engine->error, "count", (double)count, least, most);
}

bell_result bell_tap_read_waveform(bell_engine *engine, bell_tap handle, float *samples, size_t count) {
    tap_record *tap;
    BELL_TRY(bell_tap_resolve(engine, handle, &tap));
    BELL_TRY(check_buffer(engine, "samples", samples, count, 0, tap->options.window_frames));
    copy_newest(engine, tap, samples, (uint32_t)count);
    return BELL_OK;
}

// A pause clears the smoothed spectrum. It is given frame 1, which no report can have, so that the analyser
// sees it as new even if no time has passed.
static const spectrum *analyse(const bell_engine *engine, const tap_record *tap) {
    tap_history *history = tap->history;
    copy_newest(engine, tap, history->window, tap->options.window_frames);
    bell_spectrum_update(history->analyser, &engine->kernels, history->window,
                         is_paused(tap) ? 1 : engine->frame, is_paused(tap) ? 0 : tap->options.smoothing);
    return history->analyser;
}

bell_result bell_tap_read_spectrum(bell_engine *engine, bell_tap handle, float *bins_db, size_t count) {
    tap_record *tap;
    BELL_TRY(bell_tap_resolve(engine, handle, &tap));
    const uint32_t bin_count = tap->options.window_frames / 2;
    BELL_TRY(check_buffer(engine, "bins_db", bins_db, count, bin_count, bin_count));
    bell_spectrum_read_db(analyse(engine, tap), bins_db);
    return BELL_OK;
}

bell_result bell_tap_read_bands(bell_engine *engine, bell_tap handle, float *levels, size_t count) {
    tap_record *tap;
    BELL_TRY(bell_tap_resolve(engine, handle, &tap));
    const bell_tap_options *options = &tap->options;
    BELL_TRY(check_buffer(engine, "levels", levels, count, options->band_count, options->band_count));
    const band_layout layout = {.band_count = options->band_count,
                                .low_hz = options->low_hz,
                                .high_hz = options->high_hz,
                                .floor_db = options->floor_db,
                                .ceiling_db = options->ceiling_db,
                                .attack_seconds = options->attack_seconds,
                                .release_seconds = is_paused(tap) ? 0 : options->release_seconds};
    tap_history *history = tap->history;
    const float elapsed_seconds = (float)(engine->frame - history->band_frame) / (float)engine->config.rate;
    history->band_frame = engine->frame;
    bell_spectrum_follow_bands(analyse(engine, tap), &layout, engine->config.rate, elapsed_seconds,
                               history->bands);
    memcpy(levels, history->bands, count * sizeof *levels);
    return BELL_OK;
}

bell_result bell_tap_read_levels(bell_engine *engine, bell_tap handle, bell_levels *out) {
    tap_record *tap;
    BELL_TRY(bell_tap_resolve(engine, handle, &tap));
    bell_levels levels = tap->history->levels;
    const uint32_t chunk_count = tap->options.window_frames / WIRE_CHUNK_FRAMES;
    double sum = 0;
    for (uint32_t age = 1; age <= chunk_count; age++) {
        const wire_chunk *chunk = chunk_at(engine, tap, age);
        sum += chunk->mean_square;
        levels.peak = bell_maxf(levels.peak, chunk->peak);
    }
    levels.rms = (float)sqrt(sum / chunk_count);
    if (is_paused(tap))
        levels.momentary_lufs = levels.short_term_lufs = -INFINITY;
    return bell_sized_write(out, &levels, "bell_levels", &engine->error);
}
