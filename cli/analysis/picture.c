// Lays out and draws the picture of a sound.
#include "analysis/picture.h"

#include "analysis/canvas.h"
#include "io/output_file.h"

#include <math.h>
#include <stdlib.h>

#define LOWEST_HZ 30.0
#define LEFT 104
#define RIGHT (LEFT + CHART_COLUMNS)
#define WIDTH (RIGHT + 136)
#define GAP 24
#define LANE 121
#define TICK 5
#define BOTTOM_MARGIN 40

static const colour paper = {18, 18, 22}, panel = {30, 31, 38}, grid = {58, 60, 72}, text = {205, 207, 215},
                    wave = {104, 184, 240}, clipped = {250, 84, 72};

double chart_hz_at(const sound_chart *chart, double row) {
    return LOWEST_HZ * pow(chart->rate / 2.0 / LOWEST_HZ, row / CHART_ROWS);
}

static uint8_t blend(uint8_t from, uint8_t to, float share) {
    return (uint8_t)lroundf((float)from + (float)(to - from) * share);
}

// Each stop is brighter than the one before, so the picture also reads in grey.
static colour heat(float level) {
    static const colour stops[] = {{0, 0, 6},     {44, 18, 96},   {140, 38, 118},
                                   {228, 88, 60}, {250, 184, 48}, {255, 252, 214}};
    const float place = fminf(fmaxf(level, 0), 0.9999f) * 5, share = place - floorf(place);
    const colour from = stops[(int)place], to = stops[(int)place + 1];
    return (colour){blend(from.red, to.red, share), blend(from.green, to.green, share),
                    blend(from.blue, to.blue, share)};
}

static void mark_left(canvas *page, int y, double value, const char *unit) {
    char label[32];
    snprintf(label, sizeof label, "%g%s", value, unit);
    canvas_fill(page, LEFT - TICK, y, TICK, 1, text);
    canvas_label(page, LEFT - 2 * TICK, y, 1, label, text);
}

// The least of 1, 2 and 5 times a power of ten that is no less than `value`.
static double round_up(double value) {
    const double power = pow(10, floor(log10(value)));
    return power * (value <= power ? 1 : value <= 2 * power ? 2 : value <= 5 * power ? 5 : 10);
}

static double waveform_scale(const sound_chart *chart) {
    float peak = 0.001f;
    for (uint32_t channel = 0; channel < chart->channel_count; channel++)
        for (int column = 0; column < CHART_COLUMNS; column++)
            peak = fmaxf(peak,
                         fmaxf(chart->waveform[channel][column].high, -chart->waveform[channel][column].low));
    return round_up(peak);
}

static void draw_waveform(canvas *page, const sound_chart *chart, uint32_t channel, int top, double scale) {
    const int half_height = LANE / 2, middle = top + half_height;
    char name[16];
    snprintf(name, sizeof name, "ch %u", channel + 1);
    canvas_label(page, RIGHT + 16, middle, 0, name, text);
    canvas_fill(page, LEFT, top, CHART_COLUMNS, LANE, panel);
    for (int side = -1; side <= 1; side++) {
        canvas_fill(page, LEFT, middle - side * half_height, CHART_COLUMNS, 1, grid);
        mark_left(page, middle - side * half_height, side * scale, "");
    }
    for (int column = 0; column < CHART_COLUMNS; column++) {
        const chart_span span = chart->waveform[channel][column];
        const int high = (int)lround(span.high / scale * half_height),
                  low = (int)lround(span.low / scale * half_height);
        canvas_fill(page, LEFT + column, middle - high, 1, high - low + 1,
                    span.high > 1 || span.low < -1 ? clipped : wave);
    }
}

static void draw_spectrogram(canvas *page, const sound_chart *chart, int bottom) {
    for (int row = 0; row < CHART_ROWS; row++) {
        for (int column = 0; column < CHART_COLUMNS; column++)
            canvas_fill(page, LEFT + column, bottom - row, 1, 1, heat(chart->spectrogram[column][row]));
        canvas_fill(page, RIGHT + 16, bottom - row, 16, 1, heat((float)row / CHART_ROWS));
    }
    for (int hz = 50; hz < (int)chart->rate / 2; hz = (int)lround(round_up(hz + 1))) {
        const double row = CHART_ROWS * log(hz / LOWEST_HZ) / log(chart->rate / 2.0 / LOWEST_HZ);
        mark_left(page, bottom - (int)row, hz < 1000 ? hz : hz / 1000.0, hz < 1000 ? " Hz" : " kHz");
    }
    for (int db = 0; db >= CHART_FLOOR_DB; db -= 20) {
        char label[16];
        snprintf(label, sizeof label, "%d dB", db);
        canvas_label(page, RIGHT + 40, bottom - (CHART_ROWS - 1) * (CHART_FLOOR_DB - db) / CHART_FLOOR_DB, 0,
                     label, text);
    }
}

static void draw_times(canvas *page, const sound_chart *chart, int top) {
    const double seconds = (double)chart->frame_count / chart->rate, step = round_up(seconds / 10);
    for (int i = 0; i * step <= seconds * 1.000001; i++) {
        const int x = LEFT + (int)lround(i * step / seconds * (CHART_COLUMNS - 1));
        char label[32];
        snprintf(label, sizeof label, "%.*f s", (int)fmax(0, ceil(-log10(step))), i * step);
        canvas_fill(page, x, top, 1, TICK, text);
        canvas_label(page, x, top + 4 * TICK, 0.5, label, text);
    }
}

bool picture_can_write(const char *path, bell_error *error) {
    output_file file;
    if (!canvas_can_write(error) || !output_open(&file, path, error))
        return false;
    output_discard(&file);
    return true;
}

bool picture_write(const char *path, const sound_chart *chart, bell_error *error) {
    const int chart_end = GAP + (int)chart->channel_count * (LANE + GAP) + CHART_ROWS;
    canvas page = {WIDTH, chart_end + BOTTOM_MARGIN,
                   malloc(sizeof(colour) * WIDTH * (size_t)(chart_end + BOTTOM_MARGIN))};
    if (!page.pixels) {
        *error = (bell_error){BELL_ERROR_MEMORY, "no memory for the picture", ""};
        return false;
    }
    canvas_fill(&page, 0, 0, page.width, page.height, paper);
    const double scale = waveform_scale(chart);
    for (uint32_t channel = 0; channel < chart->channel_count; channel++)
        draw_waveform(&page, chart, channel, GAP + (int)channel * (LANE + GAP), scale);
    draw_spectrogram(&page, chart, chart_end - 1);
    draw_times(&page, chart, chart_end);
    const bool is_written = canvas_write(&page, path, error);
    free(page.pixels);
    return is_written;
}
