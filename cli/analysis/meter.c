// Measures a render by playing it through a tap on a second engine. A tap on the scene's own engine would
// need updates of its own, and those could change the sound.
#include "analysis/meter.h"

#include <bellcote/bellcote.h>

#include <math.h>
#include <stdlib.h>

#define WINDOW_FRAMES 2048
#define BIN_COUNT (WINDOW_FRAMES / 2)
#define LONGEST_HOP_FRAMES (WINDOW_FRAMES / 2)
// What a tap's spectrum shows for a full-scale sine.
#define SINE_DB (-13.56f)

struct render_meter {
    sound_chart chart;
    bell_engine *engine;
    bell_tap tap;
    uint64_t frame;
    uint32_t hop_frames, next_column;
    float peak;
    uint64_t clipped_count;
    float row_bins[CHART_ROWS + 1]; ///< The edges of the chart's rows, in bins.
};

render_meter *meter_open(uint32_t rate, uint32_t channel_count, uint64_t frame_count, bell_error *error) {
    render_meter *meter = calloc(1, sizeof *meter);
    if (!meter) {
        *error = (bell_error){BELL_ERROR_MEMORY, "no memory to measure the render", ""};
        return NULL;
    }
    meter->chart.rate = rate;
    meter->chart.channel_count = channel_count;
    meter->chart.frame_count = frame_count ? frame_count : 1;
    meter->hop_frames = BELL_BLOCK_FRAMES;
    while (meter->hop_frames < LONGEST_HOP_FRAMES && 2 * meter->hop_frames <= frame_count / CHART_COLUMNS)
        meter->hop_frames *= 2;
    for (int row = 0; row <= CHART_ROWS; row++)
        meter->row_bins[row] = (float)(chart_hz_at(&meter->chart, row) * WINDOW_FRAMES / rate);

    bell_engine_options options = bell_engine_defaults();
    options.output = BELL_OUTPUT_OFFLINE;
    options.sample_rate = rate;
    options.channel_count = channel_count;
    bell_tap_options tap = bell_tap_defaults();
    tap.window_frames = WINDOW_FRAMES;
    tap.smoothing = 0;
    tap.measure_loudness = true;
    if (bell_open(&options, &meter->engine, error) == BELL_OK) {
        if (bell_bus_add_tap(meter->engine, bell_master_bus, &tap, &meter->tap) == BELL_OK)
            return meter;
        *error = *bell_last_error(meter->engine);
    }
    meter_close(meter);
    return NULL;
}

static uint32_t column_of(const sound_chart *chart, uint64_t frame) {
    const uint64_t column = frame * CHART_COLUMNS / chart->frame_count;
    return column < CHART_COLUMNS ? (uint32_t)column : CHART_COLUMNS - 1;
}

static void add_waveform(render_meter *meter, const float *samples, uint32_t frame_count) {
    sound_chart *chart = &meter->chart;
    for (uint32_t i = 0; i < frame_count; i++) {
        const uint32_t column = column_of(chart, meter->frame + i);
        for (uint32_t channel = 0; channel < chart->channel_count; channel++, samples++) {
            chart_span *span = &chart->waveform[channel][column];
            span->low = *samples < span->low ? *samples : span->low;
            span->high = *samples > span->high ? *samples : span->high;
            meter->peak = fabsf(*samples) > meter->peak ? fabsf(*samples) : meter->peak;
            meter->clipped_count += fabsf(*samples) > 1;
        }
    }
}

// A row that is narrower than a bin lies between two, and a wider one shows its loudest.
static float row_level(const float *bins_db, float from_bin, float to_bin) {
    const float middle = fminf((from_bin + to_bin) / 2, WINDOW_FRAMES / 2.0f - 2),
                share = middle - floorf(middle);
    float db =
        (1 - share) * fmaxf(bins_db[(int)middle], -200) + share * fmaxf(bins_db[(int)middle + 1], -200);
    for (int bin = (int)ceilf(from_bin); (float)bin < to_bin && bin < BIN_COUNT; bin++)
        db = bins_db[bin] > db ? bins_db[bin] : db;
    return 1 - (db - SINE_DB) / CHART_FLOOR_DB;
}

// The spectrum belongs to the middle of its window, and also serves any columns since the last one.
static void add_spectrum(render_meter *meter) {
    float bins_db[BIN_COUNT];
    if (meter->frame < WINDOW_FRAMES / 2 ||
        bell_tap_read_spectrum(meter->engine, meter->tap, bins_db, BIN_COUNT) != BELL_OK)
        return;
    const uint32_t last = column_of(&meter->chart, meter->frame - WINDOW_FRAMES / 2);
    for (int row = 0; row < CHART_ROWS; row++) {
        const float level = row_level(bins_db, meter->row_bins[row], meter->row_bins[row + 1]);
        for (uint32_t column = meter->next_column < last ? meter->next_column : last; column <= last;
             column++)
            if (level > meter->chart.spectrogram[column][row])
                meter->chart.spectrogram[column][row] = level;
    }
    meter->next_column = last + 1;
}

static bell_result listen_for(render_meter *meter, uint32_t frame_count) {
    float discarded[BELL_BLOCK_FRAMES * BELL_MAX_CHANNELS];
    bell_result result = bell_update(meter->engine, 0);
    for (uint32_t done = 0; done < frame_count && result == BELL_OK; done += BELL_BLOCK_FRAMES) {
        bell_render(meter->engine, discarded, BELL_BLOCK_FRAMES);
        meter->frame += BELL_BLOCK_FRAMES;
        if (meter->frame % meter->hop_frames == 0) {
            result = bell_update(meter->engine, 0);
            add_spectrum(meter);
        }
    }
    return result;
}

bell_result meter_add(render_meter *meter, const float *samples, uint32_t frame_count, bell_error *error) {
    add_waveform(meter, samples, frame_count);
    bell_clip clip;
    if (bell_clip_load_pcm(meter->engine, samples, frame_count, meter->chart.channel_count, meter->chart.rate,
                           NULL, &clip) == BELL_OK &&
        bell_play(meter->engine, clip, NULL, NULL) == BELL_OK && listen_for(meter, frame_count) == BELL_OK &&
        bell_clip_release(meter->engine, clip) == BELL_OK)
        return BELL_OK;
    *error = *bell_last_error(meter->engine);
    return error->code;
}

void meter_print_levels(render_meter *meter, FILE *out) {
    bell_levels levels = {.size = sizeof levels};
    bell_update(meter->engine, 0);
    bell_tap_read_levels(meter->engine, meter->tap, &levels);
    fprintf(out, "peak      %.2f dBFS\nloudness  %.1f LUFS\nrange     %.1f LU\nclipped   %llu samples\n",
            20 * log10((double)meter->peak), levels.integrated_lufs, levels.range_lu,
            (unsigned long long)meter->clipped_count);
}

const sound_chart *meter_finish_chart(render_meter *meter) {
    listen_for(meter, WINDOW_FRAMES / 2 + meter->hop_frames);
    return &meter->chart;
}

void meter_close(render_meter *meter) {
    if (meter)
        bell_close(meter->engine);
    free(meter);
}
